"""Finds what is wrong with a stylesheet in XSLT 1.0, 2.0 and 3.0 alike.

Nothing is compiled: Saxon may be on a class path that kit can't see, and a compiler would follow
the stylesheet's imports and entities.
"""

from pathlib import Path

from kit.routes.languages.xpath import xpath_error
from kit.sources.source import Source, UnreadableError, without_xml_comments
from kit.sources.xml_tree import Element, parse
from kit.workspace.workspace import Workspace, query

_XSLT = "http://www.w3.org/1999/XSL/Transform"
_ELEMENTS = (
    "accept accumulator accumulator-rule analyze-string apply-imports apply-templates assert "
    "attribute attribute-set break call-template catch character-map choose comment "
    "context-item copy copy-of decimal-format document element evaluate expose fallback "
    "for-each for-each-group fork function global-context-item if import import-schema include "
    "iterate key map map-entry matching-substring merge merge-action merge-key merge-source "
    "message mode namespace namespace-alias next-iteration next-match non-matching-substring "
    "number on-completion on-empty on-non-empty otherwise output output-character override "
    "package param perform-sort preserve-space processing-instruction result-document sequence "
    "sort source-document strip-space stylesheet template text transform try use-package "
    "value-of variable when where-populated with-param "
)
_REQUIRED = {
    **dict.fromkeys(("if", "when"), "test"),
    **dict.fromkeys(("for-each", "for-each-group", "copy-of"), "select"),
    **dict.fromkeys(("variable", "param", "with-param", "call-template"), "name"),
    **dict.fromkeys(("element", "attribute"), "name"),
    **dict.fromkeys(("import", "include"), "href"),
}


@query
def stylesheet_error(workspace: Workspace, path: Path) -> str | None:
    """Describes the first error. There is none for a file that kit can't or won't read."""
    try:
        source = workspace.read(path)
    except UnreadableError:
        return None
    error = _first_error(source)
    return f"line {error.line}: {error.cause}" if error else None


def _first_error(source: Source) -> UnreadableError | None:
    if "<!DOCTYPE" in without_xml_comments(source.data.replace(b"\0", b"").decode("latin-1")):
        return None

    try:
        root = parse(source)
    except UnreadableError as error:
        return None if "limit of" in error.cause else error

    if root.namespace != _XSLT and f"{_XSLT} version" not in root.attributes:
        return UnreadableError(f"<{root.at.value}> is not in XSLT's namespace", root.at.line)

    waiting = [root]
    while waiting:
        element = waiting.pop()
        if _is_conditional(element):
            continue
        if element.namespace == _XSLT and (cause := _cause(element)):
            return UnreadableError(cause, element.at.line)
        waiting += reversed(element.children)
    return None


def _is_conditional(element: Element) -> bool:
    """Whether the element may be left out, or belongs to a later XSLT than kit knows."""
    version = element.attributes.get("version") if element.namespace == _XSLT else None
    is_later = version is not None and element.at.value != "output" and version.value >= "4"
    has_fallback = any(child.at.value == "fallback" for child in element.children)
    return is_later or has_fallback or any(key.endswith("use-when") for key in element.attributes)


def _cause(element: Element) -> str | None:
    name, attributes = element.at.value, element.attributes
    if f" {name} " not in f" {_ELEMENTS}":
        return f"XSLT has no element '{name}'"

    required = _REQUIRED.get(name)
    if required and required not in attributes and f"_{required}" not in attributes:
        return f"<xsl:{name}> needs the attribute '{required}'"
    if name == "template" and not {"match", "name", "_match", "_name"} & set(attributes):
        return "<xsl:template> needs 'match' or 'name'"

    paths = filter(None, map(attributes.get, ("select", "test", "match")))
    return next((error.message for path in paths if (error := xpath_error(path.value))), None)
