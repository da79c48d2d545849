"""Reads XML that a route writes, in which `COMPUTED` stands for what differs between messages."""

import re
from itertools import islice
from pathlib import Path

from lxml import etree

from kit.semantics.xslt import root_of
from kit.sources.text import COMPUTED
from kit.workspace.workspace import Workspace

_FILLER = "computed-part"
_MAX_FILLED = 200  # The path of an element takes time for each of its siblings.
_MAX_PARTICLES = 300  # libxml2 takes cubic time to compile a sequence.
_OF_STRUCTURE = ("CVC_ELT_1", "ELEMENT_CONTENT", "CVC_COMPLEX_TYPE_4", "CVC_COMPLEX_TYPE_3_2_1")

# A computed part in a tag, but outside an attribute's quotes, may be any markup.
_IN_MARKUP = re.compile(rf"""<(?:[^<>"'{COMPUTED}]|"[^"<]*"|'[^'<]*')*+{COMPUTED}|&{COMPUTED}""")
_IN_NAMESPACE = re.compile(rf"""\sxmlns[\w:.-]*+\s*+=\s*+["'][^"'{COMPUTED}]*+{COMPUTED}""")


def _parsed(text: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, encoding="utf-8")
    return etree.fromstring(text.replace(COMPUTED, _FILLER).encode(errors="replace"), parser)


def _is_readable(text: str) -> bool:
    is_whole = text.rstrip().endswith(">") and text.startswith("<")
    # Simple replaces an escape such as `\n`, and Camel a placeholder.
    is_plain = not any(each in text for each in ("<!DOCTYPE", "{{", "\\"))
    return is_whole and is_plain and not _IN_MARKUP.search(text)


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


def _may_gain_elements(document: etree._Element) -> bool:
    """Whether a computed part stands between elements."""
    texts = ((it.tail or "") + ((it.text or "") if len(it) else "") for it in document.iter())
    return any(_FILLER in each for each in texts)


def schema_violation(text: str, workspace: Workspace, path: Path) -> str | None:
    """Describes the first element or attribute that is missing, or that the schema forbids."""
    root = root_of(workspace, path)
    # libxml2 would open the files that a schema names.
    others = ("include", "import", "redefine", "override")
    if root is None or any(each.at.value in others for each in root.children):
        return None
    if not _is_readable(text) or "xsi:" in text or _IN_NAMESPACE.search(text):
        return None
    try:
        document, definitions = _parsed(text), _parsed(workspace.read(path).text)
        is_huge = any(len(each) > _MAX_PARTICLES for each in definitions.iter("{*}sequence"))
        if is_huge or _may_gain_elements(document):
            return None
        schema = etree.XMLSchema(definitions)
        schema.validate(document)
    except etree.LxmlError:
        return None  # libxml2 also gives up on a pattern that takes too many steps.

    tree = document.getroottree()
    filled = (each for each in document.iter() if _FILLER in (each.text or ""))
    paths = set(map(tree.getpath, islice(filled, _MAX_FILLED)))
    for error in schema.error_log:
        may_be_filled = error.path in paths or len(paths) == _MAX_FILLED
        is_open = may_be_filled and "Missing child" in error.message
        if error.type_name.endswith(_OF_STRUCTURE) and not is_open:
            return str(error.message).rstrip(".")
    return None
