"""Reads a stylesheet: what is wrong with it, what it needs, and what it writes.

Nothing is compiled: Saxon may be on a class path that kit can't see, and a compiler would follow
the stylesheet's imports and entities.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kit.routes.languages.xpath import later_feature, without_strings, xpath_error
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
_LATER_ELEMENTS = (
    "analyze-string for-each-group function iterate next-match perform-sort result-document "
    "sequence try"
)
_PATHS = ("select", "test", "match")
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
    if has_doctype(source):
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
    return next(_undeclared_names(root), None)


def has_doctype(source: Source) -> bool:
    return "<!DOCTYPE" in without_xml_comments(source.data.replace(b"\0", b"").decode("latin-1"))


def root_of(workspace: Workspace, path: Path) -> Element | None:
    with suppress(UnreadableError):
        source = workspace.read(path)
        return None if has_doctype(source) else parse(source)
    return None


def _within(root: Element) -> Iterator[tuple[Element, tuple[Element, ...]]]:
    """Yields each element that is certain to be compiled, with the elements around it."""
    waiting: list[tuple[Element, tuple[Element, ...]]] = [(root, ())]
    while waiting:
        element, around = waiting.pop()
        is_data = len(around) == 1 and root.namespace == _XSLT and element.namespace != _XSLT
        if not _is_conditional(element) and not is_data:
            yield element, around
            waiting += ((child, (*around, element)) for child in reversed(element.children))


def _paths(element: Element) -> list[str]:
    """Returns the XPath expressions in an instruction, or in the braces of a literal element."""
    attributes = element.attributes
    if element.namespace == _XSLT:
        return [attributes[key].value for key in _PATHS if key in attributes]
    templates = (text.value for text in attributes.values() if "{{" not in text.value)
    return [path for each in templates for path in re.findall(r"\{([^{}]+)\}", each)]


def _undeclared_names(root: Element) -> Iterator[UnreadableError]:
    elements = [element for element, _ in _within(root)]
    declared: dict[str, set[str]] = {}
    for element in (waiting := [root]):
        waiting += element.children
        name = element.attributes.get("name")
        declared.setdefault(element.at.value, set()).add(name.value if name else "")
    is_whole = declared.keys().isdisjoint(("import", "include", "use-package"))
    variables = declared.get("variable", set()) | declared.get("param", set())

    for element in elements:
        line, name = element.at.line, element.attributes.get("name")
        is_call = element.namespace == _XSLT and element.at.value == "call-template"
        if is_whole and is_call and name and name.value not in declared.get("template", ()):
            yield UnreadableError(f"there is no template named '{name.value}'", line)

        for path in map(without_strings, _paths(element)):
            # From XPath 2.0 on, an expression can declare variables itself.
            if re.search(r"\(:|\{|\b(?:for|let|some|every|function)\b", path):
                continue
            for prefix in re.findall(r"(?<![\w.:$-])([A-Za-z_][\w.-]*):(?=[A-Za-z_*])", path):
                if prefix != "xml" and prefix not in element.prefixes:
                    yield UnreadableError(f"the namespace prefix '{prefix}' isn't declared", line)
            for variable in re.findall(r"\$([\w.-]++)(?!:)", path):
                if is_whole and variable not in variables and "accumulator" not in declared:
                    cause = f"no <xsl:param> or <xsl:variable> declares ${variable}"
                    yield UnreadableError(cause, line)


@query
def later_xslt(workspace: Workspace, path: Path) -> tuple[str, bool] | None:
    """Describes the first use of what XSLT 1.0 lacks, and says whether it certainly fails.

    The JDK compiles an unknown element of a later version, and fails only when it runs it.
    """
    root, doubtful = root_of(workspace, path), None
    version = root.attributes.get("version") if root else None
    for element, around in _within(root) if root else ():
        name, line = element.at.value, element.at.line
        is_guarded = any("-available(" in it for each in around for it in _paths(each))
        if is_guarded:
            continue
        if element.namespace == _XSLT and name in _LATER_ELEMENTS.split():
            is_skippable = len(around) == 1 or any(
                each.at.value in ("if", "choose") or "mode" in each.attributes for each in around
            )
            if not is_skippable or (version and version.value == "1.0"):
                return f"<xsl:{name}> at line {line}", True
            doubtful = doubtful or (f"<xsl:{name}> at line {line}", False)
        elif found := next(filter(None, map(later_feature, _paths(element))), None):
            return f"'{found[found.lastindex or 0]}' at line {line}", doubtful is None
    return doubtful


@query
def written_root(workspace: Workspace, path: Path) -> tuple[str, str] | None:
    """Returns the namespace and the name of the output's root, if one literal element gives it."""
    root = root_of(workspace, path)
    if root is None or root.namespace != _XSLT:
        return None
    if any(each.at.value in ("import", "include") for each in root.children):
        return None

    # A template for the root element runs first only if no other can take its place.
    templates = root.find_all("template")
    pattern = r"/[\w:*-]*" if len(templates) == 1 else "/"
    matches = ((each, each.attributes.get("match")) for each in templates)
    first = [each for each, match in matches if match and re.fullmatch(pattern, match.value)]
    content = (child for each in first for child in each.children)
    output = [each for each in content if each.at.value not in ("variable", "param")]
    if len(first) != 1 or len(output) != 1 or output[0].namespace == _XSLT:
        return None
    return output[0].namespace, output[0].at.value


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

    return next((error.message for path in _paths(element) if (error := xpath_error(path))), None)
