"""Rules about XPath that starts at another root than the body has."""

import re
from collections.abc import Iterator

from kit.routes.languages.xpath import (
    ELEMENT_PATH,
    without_strings,
)
from kit.routes.walk import Expression, Visit
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.layout import Layout, layout_of
from kit.semantics.java_types.syntaxes import root_of_text
from kit.semantics.model import Semantics
from kit.semantics.step_order import earlier_steps, later_steps, leaves_the_body
from kit.semantics.whole_application import bound_file
from kit.semantics.xml_resources import resource_of
from kit.sources.text import COMPUTED, Text
from kit.validation.rule import Finding, also, quoted

_ROOT = re.compile(r"\s*(?:\w+\()?/(/?)([A-Za-z_][\w.-]*+)(?![:(])")
_UNPREFIXED_CHILD = re.compile(r"\s*((?:/+(\w+):[\w.-]+)+/)([A-Za-z_][\w.-]*+)(?![:(])")
_READING_XML = ("validator", "xslt", "xslt-saxon")


@also("misread-xpath", only=["xpath"])
def path_from_another_root(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    text, visit = expression.text, expression.visit
    if COMPUTED in text.value or not visit.step.options.keys().isdisjoint(("source", "headerName")):
        return

    layout = layout_of(bound_file(visit.file, semantics), semantics)
    found = _wrong_root(text, without_strings(text.value), visit, layout)
    yield from list(found) or _without_prefix(expression, layout)
    yield from _child_without_prefix(expression, layout)


def _child_without_prefix(expression: Expression, layout: Layout) -> Iterator[Finding]:
    """Another path in the route may show that the children of the same element have a namespace."""
    text, found = expression.text, _UNPREFIXED_CHILD.match(expression.text.value)
    if found is None:
        return
    others = (
        it.step.value for it in layout.file.named("xpath") if it.route is expression.visit.route
    )
    prefixed = f"{found[1]}{found[2]}:"
    if other := next((each for each in others if each and prefixed in each.value), None):
        at, related = text.part(*found.span(3)), ((other, "this path has the prefix"),)
        message = f"{quoted(at.value)} has no prefix, but its siblings have a namespace"
        yield Finding(at, message, f"{found[2]}:{at.value}", subject=at.value, related=related)


def _without_prefix(expression: Expression, layout: Layout) -> Iterator[Finding]:
    """Another path in the route may show that the same root has a namespace."""
    text, route = expression.text, expression.visit.route
    first = _ROOT.match(text.value)
    if first is None or "|" in text.value or layout.file.of_component("xslt", "xslt-saxon"):
        return

    prefixed = re.compile(rf"\s*//?(\w+):{re.escape(first[2])}(?![\w.-])")
    others = (it for it in layout.file.named("xpath") if it.route is route)
    for other in filter(None, (each.step.value for each in others)):
        if found := prefixed.match(other.value):
            at, related = text.part(*first.span(2)), ((other, "this path has the prefix"),)
            message = f"{quoted(at.value)} has no prefix, but has a namespace in another path"
            yield Finding(at, message, f"{found[1]}:{at.value}", subject=at.value, related=related)
            return


@also("misread-xpath", only=["xpath"])
def text_read_as_xml(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """The text of an element is XML only if the document holds XML in escaped form."""
    text, setter = expression.text, expression.visit.parent
    kind = expression.visit.step.options.get("resultType")
    if setter is None or setter.step.name not in ("setBody", "transform"):
        return
    elements = text.value.removesuffix("/text()")
    if not (kind and kind.value.endswith("String") and ELEMENT_PATH.fullmatch(elements)):
        return

    layout, names = layout_of(bound_file(setter.file, semantics), semantics), elements.split("/")
    roots = tuple(f"/{each}/" for each in (*names[1:2], names[-1]) if each)
    for later in later_steps(setter, layout):
        language, schemes = layout.language(later), {it.scheme for it in layout.endpoints(later)}
        path = language.step.value if language and language.step.name == "xpath" else None
        if (path and path.value.startswith(roots)) or not schemes.isdisjoint(_READING_XML):
            message = "with the result type String, the body is the element's text without its tags"
            related = ((later.step.at, "this step needs XML"),)
            yield Finding(text, message, "leave out the result type", related=related)
            return
        if not leaves_the_body(later, layout):
            return


def _wrong_root(text: Text, code: str, visit: Visit, layout: Layout) -> Iterator[Finding]:
    first = _ROOT.match(code)
    if first is None or "|" in code or (visit.parent is None):
        return
    owner = visit.parent
    while owner.parent and not (owner.model and "disabled" in owner.model.options):
        owner = owner.parent
    for source in earlier_steps(owner, layout):
        if (root := _root_after(source, visit, layout)) or not leaves_the_body(source, layout):
            break
    else:
        return
    if root is None:
        return

    at, related = text.part(*first.span(2)), ((source.step.at, "this step shows what the root is"),)
    if root[0] and not first[1]:
        message = f"the root has the namespace {root[0]}, so {quoted(at.value)} needs a prefix"
        yield Finding(at, message, "declare the namespace", subject=at.value, related=related)
    elif not first[1] and root[1] not in ("", at.value):
        message = f"the body's root is <{root[1]}>, so a path from /{at.value} selects nothing"
        yield Finding(at, message, f"start at /{root[1]}", subject=at.value, related=related)


def _root_after(source: Visit, user: Visit, layout: Layout) -> tuple[str, str] | None:
    """Returns the namespace and the name of the root after a step such as `xslt` or `split`."""
    semantics, endpoints = layout.semantics, layout.endpoints(source)
    if len(endpoints) == 1 and endpoints[0].scheme in ("xslt", "xslt-saxon"):
        from kit.semantics.xslt import written_root

        path = resource_of(endpoints[0], semantics)
        is_body = source.step.name == "to" and "variableReceive" not in source.step.options
        return written_root(semantics.application.workspace, path) if path and is_body else None

    if source.step.name in ("setBody", "transform"):
        after = flow_at(source, semantics).after(source)
        text = (after.body.text if after else None) or ""
        name = root_of_text(text)
        return ("", name) if name and "xmlns" not in text else None

    if len(endpoints) == 1 and endpoints[0].scheme == "validator":
        from kit.semantics.xml_schemas import target_namespace

        path = resource_of(endpoints[0], semantics)
        namespace = path and target_namespace(semantics.application.workspace, path)
        return (namespace, "") if namespace and not endpoints[0].value_of("headerName") else None

    around: Visit | None = user
    while around and around is not source:
        around = around.parent
    language = layout.language(source) if around and source.step.name == "split" else None
    path_text = language.step.value if language and language.step.name == "xpath" else None
    if path_text is None or not ELEMENT_PATH.fullmatch(path_text.value):
        return None
    last = re.sub(r"\[[^\[\]]*\]", "", path_text.value).rpartition("/")[2]
    return None if ":" in last or last.startswith(".") else ("", last)
