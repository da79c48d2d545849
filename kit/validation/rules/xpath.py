"""Rules about XPath and XSLT that the JDK can't run, or that select something other than meant."""

import re
from collections.abc import Iterator

from kit.routes.code_records import Use
from kit.routes.languages.xpath import (
    ELEMENT_PATH,
    later_feature,
    scalar_type,
    without_strings,
    xpath_error,
)
from kit.routes.walk import Expression, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.java_sources import value_uses
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, is_predicate, simple_of
from kit.semantics.whole_application import BoundFile, bound_file
from kit.semantics.xml_resources import resource_of
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule
from kit.workspace.query_group import memoised

_NAMED_SETTERS = {
    "setHeader": "header",
    "setProperty": "exchangeProperty",
    "setVariable": "variable",
}
_SETTERS = (*_NAMED_SETTERS, "setBody", "transform")
_RESULT_OPTIONS = ("resultType", "resultQName")


@memoised
def _lacks_saxon(semantics: Semantics, in_tests: bool) -> bool:
    """Whether the whole class path is known, and has only the processors for XPath 1.0."""
    if semantics.application.build is None or semantics.is_snippet:
        return False
    jars = semantics.jars(in_tests)
    return jars.is_complete and not jars.has_package("net.sf.saxon")


def _is_plain(expression: Expression) -> bool:
    value = expression.text.value
    is_known = COMPUTED not in value and not value.lstrip().startswith("resource:")
    return is_known and xpath_error(value) is None


def _has_result_type(expression: Expression, semantics: Semantics) -> bool:
    if not expression.visit.step.options.keys().isdisjoint(_RESULT_OPTIONS):
        return True
    facts = semantics.facts_for(expression.text)
    is_in_code = facts.uses_name("esultQName", "setResultType", "XPathLanguage")
    return is_in_code or facts.sets_option("language.xpath.result")


@also("invalid-xpath", only=["xpath"])
def beyond_the_jdk(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    text, parent = expression.text, expression.visit.parent
    if not _is_plain(expression):
        return

    if found := later_feature(text.value):
        if _lacks_saxon(semantics, semantics.in_tests(text)):
            at = text.part(*found.span(found.lastindex or 0))
            message = f"{quoted(at.value)} is XPath 2.0, and the JDK has only XPath 1.0"
            yield Finding(at, message, "add camel-saxon", subject=at.value)
        return

    kind = scalar_type(text.value) if parent and parent.step.name in _SETTERS else None
    if kind and not _has_result_type(expression, semantics):
        message = f"Camel asks XPath for nodes, but this expression gives a {kind}"
        level = None if _lacks_saxon(semantics, semantics.in_tests(text)) else Level.WARNING
        yield Finding(text, message, f"resultType: {kind}", level=level, subject=kind)


@also("invalid-stylesheet", only=["xslt"])
def stylesheet_beyond_the_jdk(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    from kit.semantics.xslt import later_xslt

    name, path = endpoint.value_of("resourceUri"), resource_of(endpoint, semantics)
    found = path and later_xslt(semantics.application.workspace, path)
    if name and path and found and _lacks_saxon(semantics, semantics.in_tests(name)):
        message = f"{quoted(path.name)} has {found[0]}, but the JDK has only XSLT 1.0"
        level = None if found[1] else Level.WARNING
        yield Finding(name, message, "use xslt-saxon", level=level, subject=name.value)


@rule("misread-xpath", Level.WARNING, only=["xpath"])
def misread_xpath(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """An XPath expression selects nothing, or gives elements where the route uses text.

    Positions start at 1, and text needs quotes. After a `split`, the root is the element that
    was split off. A name without a prefix never matches an element that a stylesheet or a schema
    puts in a namespace. Without a `resultType`, an element keeps its tags.

    ```yaml wrong
    - from:
        uri: file:orders
        steps:
          - setHeader: {name: id, xpath: /order/id}
          - log: "Order ${header.id}"
    ```
    ```yaml right
    - from:
        uri: file:orders
        steps:
          - setHeader: {name: id, xpath: {expression: /order/id, resultType: String}}
          - log: "Order ${header.id}"
    ```
    """
    text, visit = expression.text, expression.visit
    if not _is_plain(expression):
        return

    code = without_strings(text.value)
    if found := re.search(r"\[0\]", code):
        yield Finding(text.part(*found.span()), "positions in XPath start at 1", "[1]")
    elif found := re.search(r"@[\w-]+ ?!?= ?([A-Za-z]\w*) ?(?:\]|$)", code):
        message = f"without quotes, {quoted(found[1])} is the name of an element"
        yield Finding(text.part(*found.span(1)), message, f"'{found[1]}'")
    elif found := re.search(r"(?<!simple\(['\"])\$\{[^}]*\}", text.value):
        if found.start() and "simple(" not in text.value:
            message = f"{quoted(found[0])} is Simple, which XPath doesn't evaluate"
            yield Finding(text.part(*found.span()), message, "read a header as $name")
    elif visit.step.options.keys().isdisjoint(("source", "headerName")):
        file = bound_file(visit.file, semantics)
        yield from _elements_as_text(expression, file, semantics)


@also("misread-xpath")
def elements_compared(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for use in value_uses(file, semantics, Use.NODES_COMPARED):
        if ELEMENT_PATH.fullmatch(use.at.value):
            message = f"{use.taker} compares the element with its tags, and not its text"
            yield Finding(use.at, message, "give xpath the type String.class", subject=use.at.value)


def _elements_as_text(
    expression: Expression, file: BoundFile, semantics: Semantics
) -> Iterator[Finding]:
    text, setter = expression.text, expression.visit.parent
    name = setter.step.options.get("name") if setter else None
    if setter is None or name is None or setter.step.name not in _NAMED_SETTERS:
        return
    if not ELEMENT_PATH.fullmatch(text.value.strip()) or _has_result_type(expression, semantics):
        return

    kind = _NAMED_SETTERS[setter.step.name]
    uses = _uses_as_text(kind, name.value, setter, file, semantics)
    use = name if name.value == "CamelFileName" else next(uses, None)
    if use:
        message = f"{quoted(name.value)} gets elements, which become text with their tags"
        related = ((use, "it is used as text here"),)
        yield Finding(text, message, "resultType: String", subject=name.value, related=related)


def _uses_as_text(
    kind: str, name: str, setter: Visit, file: BoundFile, semantics: Semantics
) -> Iterator[Text]:
    """Yields the later reads in the route, except those that build XML or call a method."""
    for each in file.expressions:
        if each.visit.route is not setter.route or each.visit.order <= setter.order:
            continue
        parent = each.visit.parent
        if each.language == kind and each.text.value == name:
            if parent and parent.step.name == "javaCode":
                yield each.text
        elif each.language in SIMPLE_LANGUAGES:
            for read in simple_of(each, semantics).functions:
                is_whole = read.end - read.start == len(each.text.value)
                is_text = is_predicate(each) or not (is_whole or "<" in each.text.value)
                if read.name == kind and read.argument == name and is_text:
                    yield each.text.part(read.start, read.end)

    for endpoint in file.endpoints:
        uri, visit = endpoint.endpoint.uri, endpoint.endpoint.visit
        if visit.route is setter.route and f"${{{kind}.{name}}}" in uri.value:
            yield uri
