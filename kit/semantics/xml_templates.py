"""Reads XML that a route writes, in which `COMPUTED` stands for what differs between messages."""

import re
from pathlib import Path

from lxml import etree

from kit.semantics.xslt import root_of
from kit.sources.text import COMPUTED
from kit.workspace.workspace import Workspace

_FILLER = "computed-part"
_OF_STRUCTURE = ("CVC_ELT_1", "ELEMENT_CONTENT", "CVC_COMPLEX_TYPE_4", "CVC_COMPLEX_TYPE_3_2_1")

# A computed part in a tag, but outside an attribute's quotes, may be any markup.
_IN_MARKUP = re.compile(rf"""<(?:[^<>"'{COMPUTED}]|"[^"<]*"|'[^'<]*')*+{COMPUTED}|&{COMPUTED}""")


def _parsed(text: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, encoding="utf-8")
    return etree.fromstring(text.replace(COMPUTED, _FILLER).encode(errors="replace"), parser)


def _is_readable(text: str) -> bool:
    is_whole = text.rstrip().endswith(">") and text.startswith("<")
    return is_whole and "<!DOCTYPE" not in text and "{{" not in text and not _IN_MARKUP.search(text)


def syntax_error(text: str) -> str | None:
    """Describes tags that don't match, or a bare ampersand."""
    try:
        if _is_readable(text):
            _parsed(text)
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_TAG_NAME_MISMATCH:
            return "an end tag doesn't match its start tag"
        if error.code in (
            etree.ErrorTypes.ERR_NAME_REQUIRED,
            etree.ErrorTypes.ERR_ENTITYREF_SEMICOL_MISSING,
        ):
            return "it has a '&' or a '<' that is not escaped"
    return None


def schema_violation(text: str, workspace: Workspace, path: Path) -> str | None:
    """Describes the first element or attribute that is missing, or that the schema forbids."""
    root = root_of(workspace, path)
    # libxml2 would open the files that a schema names.
    others = ("include", "import", "redefine", "override")
    if root is None or any(each.at.value in others for each in root.children):
        return None
    if not _is_readable(text) or "xsi:" in text:
        return None
    try:
        document, schema = _parsed(text), etree.XMLSchema(_parsed(workspace.read(path).text))
    except etree.LxmlError:
        return None

    # A computed part between elements may add more of them.
    texts = ((it.tail or "") + ((it.text or "") if len(it) else "") for it in document.iter())
    if any(_FILLER in each for each in texts) or schema.validate(document):
        return None
    for error in schema.error_log:
        may_be_filled = "Missing child" in error.message and _FILLER in _text_at(
            document, error.path
        )
        if error.type_name.endswith(_OF_STRUCTURE) and not may_be_filled:
            return str(error.message).rstrip(".")
    return None


def _text_at(document: etree._Element, path: str | None) -> str:
    tree = document.getroottree()
    return "".join(it.text or "" for it in document.iter() if tree.getpath(it) == path)
