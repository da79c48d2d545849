"""Reads an XML schema: what the JDK refuses in it, and which namespace it gives a document."""

import re
from collections.abc import Iterator
from pathlib import Path

from kit.semantics.xslt import has_doctype, root_of
from kit.sources.source import UnreadableError
from kit.sources.xml_tree import Element, parse
from kit.workspace.workspace import Workspace, query

_XSD = "http://www.w3.org/2001/XMLSchema"
_BUILT_IN = """
    ENTITIES ENTITY ID IDREF IDREFS NCName NMTOKEN NMTOKENS NOTATION Name QName anySimpleType
    anyType anyURI base64Binary boolean byte date dateTime decimal double duration float gDay gMonth
    gMonthDay gYear gYearMonth hexBinary int integer language long negativeInteger
    nonNegativeInteger nonPositiveInteger normalizedString positiveInteger short string time token
    unsignedByte unsignedInt unsignedLong unsignedShort
"""
_OF_VERSION_1_1 = ("assert", "assertion", "alternative", "openContent", "override")
_GROUPS = ("schema", "sequence", "choice", "all")


@query
def schema_error(workspace: Workspace, path: Path) -> str | None:
    """Describes the first error. There is none for a file that kit can't or won't read."""
    try:
        source = workspace.read(path)
    except UnreadableError:
        return None
    try:
        root = None if has_doctype(source) else parse(source)
    except UnreadableError as error:
        return None if "limit of" in error.cause else f"line {error.line}: {error.cause}"

    causes = _causes(root) if root and root.namespace == _XSD else iter(())
    return next((f"line {element.at.line}: {cause}" for element, cause in causes), None)


def _causes(root: Element) -> Iterator[tuple[Element, str]]:
    kinds = {each.at.value for each in root.children}
    is_whole = kinds.isdisjoint(("include", "import", "redefine"))
    named = (each for each in root.children if each.at.value.endswith("Type"))
    own = {(_text(root, "targetNamespace"), _text(each, "name")) for each in named}

    waiting = [(root, each) for each in root.children]
    for parent, element in waiting:
        name = element.at.value
        is_conditional = any("-versioning " in key for key in element.attributes)
        if element.namespace != _XSD or name == "annotation" or is_conditional:
            continue
        waiting += [(element, each) for each in element.children]

        if name in _OF_VERSION_1_1:
            yield element, f"<{name}> is XML Schema 1.1, and the JDK has only 1.0"
        elif name == "element" and parent.at.value not in _GROUPS:
            yield element, f"an <element> in a <{parent.at.value}> needs a <sequence> around it"

        written = _text(element, "type") or _text(element, "base")
        prefix, _, local = written.rpartition(":")
        namespace = element.prefixes.get(prefix, "")
        is_own = (namespace, local) in own or (namespace != _XSD and not is_whole)
        is_known = is_own or (namespace == _XSD and local in _BUILT_IN.split())
        if re.fullmatch(r"[\w.:-]+", written) and not is_known:
            yield element, f"there is no type '{written}'"


def _text(element: Element, attribute: str) -> str:
    return element.attributes[attribute].value.strip() if attribute in element.attributes else ""


@query
def target_namespace(workspace: Workspace, path: Path) -> str | None:
    """Returns the namespace of the root of every document that the schema accepts."""
    root = root_of(workspace, path)
    return _text(root, "targetNamespace") if root and not root.find_all("import") else None


@query
def included_files(workspace: Workspace, path: Path) -> tuple[str, ...]:
    """Returns the relative paths that a schema includes, or a stylesheet includes or imports."""
    root = root_of(workspace, path)
    children = [it for it in root.children if it.namespace == root.namespace] if root else []
    # A schema's `import` may be left unresolved.
    kinds = ("include",) if root and root.namespace == _XSD else ("include", "import")
    used = (it for it in children if it.at.value in kinds and "use-when" not in it.attributes)
    paths = (_text(each, "href") or _text(each, "schemaLocation") for each in used)
    return tuple(each for each in paths if re.fullmatch(r"\w[\w./-]*", each))
