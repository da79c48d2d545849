"""Rules about XPath, XSLT, JSONPath and regular expressions, and Simple in other languages."""

import re
from collections.abc import Iterator

from kit.catalog_data.schemes import is_file_component
from kit.routes.code_records import Use
from kit.routes.languages.java_regex import regex_error
from kit.routes.languages.jsonpath import jsonpath_error
from kit.routes.languages.xpath import xpath_error
from kit.routes.model import ParseError
from kit.routes.simple.parser import parse_simple
from kit.routes.walk import Expression, Role, Visit, is_set_to
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.java_sources import value_uses
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, file_settings, simple_of
from kit.semantics.step_content import namespace_prefixes
from kit.semantics.whole_application import BoundFile
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_SCRIPTS = ("groovy", "jactl", "jq", "js", "mvel", "ognl", "python", "spel", "xpath")
_SETTERS = {"setBody", "setHeader", "setProperty", "setVariable", "transform"}
_TAKING_CONSTANTS = {*_SETTERS, "correlationExpression", "idempotentConsumer", "split"}
_TAKING_CONSTANTS |= {"filter", "when", "onWhen", "validate", "completionPredicate"}
_TAKING_NUMBERS = ("delay", "throttle")
_TAKING_CONSTANTS |= {*_TAKING_NUMBERS, "loop"}

# Components evaluate what these headers hold, and SQL has parameters such as `:#${body}`.
_EVALUATED_LATER = re.compile("template|script|query|expression", re.IGNORECASE)

# A prefix, or else a string, a comment or a braced URI, whose colons mean nothing.
_PREFIX = r""""[^"]*"|'[^']*'|\(:.*:\)|\{.*\}|(?<![\w.-])([A-Za-z_][\w.-]*):(?=[A-Za-z_*])"""

# Camel's own, then those that Saxon declares.
_BUILT_IN_PREFIXES = (
    "xml", "in", "out", "env", "system", "function",
    "fn", "xs", "xsi", "xsl", "math", "map", "array", "err", "saxon",
)  # fmt: skip


def _known(text: Text) -> Text | None:
    """Returns the trimmed text, or None if part of it is computed or it is in another file."""
    start = len(text.value) - len(text.value.lstrip())
    trimmed = text.part(start, len(text.value.rstrip()))
    return None if COMPUTED in text.value or trimmed.value.startswith("resource:") else trimmed


def _finding(language: str, text: Text, error: ParseError) -> Finding:
    return Finding(error.place_in(text), f"invalid {language}: {error.message}")


@rule("invalid-xpath", Level.ERROR, only=["xpath"])
def invalid_xpath(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """An XPath expression is invalid in every version of XPath, with or without Saxon.

    An expression is also invalid if it uses a namespace prefix that its file does not declare.

    ```yaml wrong
    - from:
        uri: file:orders
        steps:
          - validate:
              xpath: "/order[@tier == 'gold']"
    ```
    ```yaml right
    - from:
        uri: file:orders
        steps:
          - validate:
              xpath: "/order[@tier = 'gold']"
    ```
    """
    if (text := _known(expression.text)) and (error := xpath_error(text.value)):
        yield _finding("XPath", text, error)


@also("invalid-xpath", only=["xpath"])
def undeclared_prefix(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    text, visit = _known(expression.text), expression.visit
    if text is None or (declared := namespace_prefixes(visit, semantics)) is None:
        return

    for match in re.finditer(_PREFIX, text.value):
        prefix = match[1]
        if prefix and prefix not in (*_BUILT_IN_PREFIXES, *declared):
            message = f"the namespace prefix '{prefix}' isn't declared"
            yield Finding(text.part(*match.span(1)), message, subject=prefix)
            return


@rule("invalid-jsonpath", Level.ERROR, only=["jsonpath"])
def invalid_jsonpath(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """A JSONPath expression doesn't compile in Jayway's dialect, which Camel uses.

    ```yaml wrong
    - from:
        uri: file:orders
        steps:
          - validate:
              jsonpath: "$.total > 100"
    ```
    ```yaml right
    - from:
        uri: file:orders
        steps:
          - validate:
              jsonpath: "$[?(@.total > 100)]"
    ```
    """
    if (text := _known(expression.text)) and (error := jsonpath_error(text.value)):
        yield _finding("JSONPath", text, error)


@rule("misread-jsonpath", Level.WARNING, only=["jsonpath"])
def misread_jsonpath(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """An index follows a filter, or Camel's short form of a comparison is used outside a predicate.

    Jayway applies the index to each match rather than to the list of matches. It throws for a
    missing field, so a route that tests the result for null needs `suppressExceptions`.

    ```yaml wrong
    - from:
        uri: file:orders
        steps:
          - setBody:
              jsonpath: "$.lines[?(@.sku == 'A1')][0]"
    ```
    ```yaml right
    - from:
        uri: file:orders
        steps:
          - setBody:
              jsonpath: "$.lines[?(@.sku == 'A1')]"
    ```
    """
    text = expression.text
    if "[?(" in text.value and (index := re.search(r"\)\](\[-?[0-9]+\])", text.value)):
        message = "an index after a filter applies to each match, and doesn't pick one of them"
        yield Finding(text.part(*index.span(1)), message)

    parent = expression.visit.parent
    comparison = re.match(r"\s*[\w.]+ ([=!<>]=|[<>]) ", text.value)
    if comparison and parent and parent.step.name in _SETTERS:
        message = "JSONPath takes a bare comparison only as a predicate"
        yield Finding(text.part(*comparison.span(1)), message)


@also("misread-jsonpath")
def optional_field(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A route that tests the result for null expects a path that may be missing."""
    for visit in file.named("jsonpath"):
        setter, path = visit.parent, visit.step.value
        name = setter.step.options.get("name") if setter else None
        if not (name and path and re.fullmatch(r"\$(?:\.\w+)+", path.value)):
            continue
        facts = semantics.facts_for(path)
        is_suppressed = (
            facts.sets_option("suppressExceptions") or facts.most_arguments("jsonpath") > 1
        )
        if is_suppressed or not visit.step.options.keys().isdisjoint(
            ("suppressExceptions", "option")
        ):
            continue

        tests = [
            it.at for it in value_uses(file, semantics, Use.NULL_TEST) if it.operand == name.value
        ]
        tested = re.compile(rf"\.{re.escape(name.value)}\}} [=!]= null")
        tests += (each.text for each in file.expressions if tested.search(each.text.value))
        if tests:
            message = "JSONPath throws if this field is missing, so the test for null never sees it"
            related = ((tests[0], "the route tests for null here"),)
            yield Finding(path, message, "suppressExceptions: true", related=related)


@rule("simple-in-other-language", Level.WARNING, only=["constant", *_SCRIPTS])
def simple_in_other_language(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """A constant or a script holds a Simple function, which that language doesn't evaluate.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setBody:
              constant: "Order ${header.id}"
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setBody:
              simple: "Order ${header.id}"
    ```
    """
    text, parent = expression.text, expression.visit.parent
    if "${" not in text.value or parent is None:
        return

    simple = parse_simple(text.value, semantics.catalog)
    if simple.errors or not simple.functions:
        return

    first = simple.functions[0]
    before = text.value[: first.start]
    if expression.language == "constant":
        name = parent.step.options.get("name")
        is_for_later = before.endswith(":#") or (name and _EVALUATED_LATER.search(name.value))
        if is_for_later or parent.step.name not in _TAKING_CONSTANTS:
            return
    elif before.strip():
        # Further on, it may be in one of the script's own template strings.
        return

    at = text.part(first.start, first.end)
    message = f"{quoted(at.value)} is Simple, which {expression.language} doesn't evaluate"
    level = Level.ERROR if parent.step.name in _TAKING_NUMBERS else None
    yield Finding(at, message, "simple", level=level, subject=at.value)


@rule("invalid-stylesheet", Level.ERROR, only=["xslt", "xslt-saxon", "xj"])
def invalid_stylesheet(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A stylesheet is not well-formed, or is invalid in every version of XSLT.

    This is a warning if the file has markers that the build may replace, such as `@name@`. A
    stylesheet that declares entities is not checked, because kit never fetches or expands them.

    ```yaml
    - from: {uri: "direct:orders", steps: [to: "xslt:order.xsl"]}
    ```
    ```xml wrong file=order.xsl
    <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
      <xsl:template match="/"><xsl:valueof select="order/@id"/></xsl:template>
    </xsl:stylesheet>
    ```
    ```xml right file=order.xsl
    <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
      <xsl:template match="/"><xsl:value-of select="order/@id"/></xsl:template>
    </xsl:stylesheet>
    ```
    """
    name = endpoint.value_of("resourceUri")
    if name is None or semantics.is_snippet or endpoint.value_of("uriResolver"):
        return

    path = semantics.resources.find(name.value, semantics.in_tests(name))
    if path and (found := semantics.resources.stylesheet_error(path)):
        error, may_be_filtered = found
        level = Level.WARNING if may_be_filtered else None
        message = f"{quoted(path.name)} is invalid at {error}"
        yield Finding(name, message, level=level, subject=name.value)


@rule("invalid-regex", Level.ERROR, when=is_file_component)
def invalid_regex(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """Java cannot compile the regular expression in `include`, `exclude`, `tokenize` or `regex`.

    `include` takes a regular expression. For a pattern such as `*.csv`, use `antInclude`.

    ```yaml wrong
    - from:
        uri: file:orders?include=*.csv
        steps:
          - log: Found
    ```
    ```yaml right
    - from:
        uri: file:orders?antInclude=*.csv
        steps:
          - log: Found
    ```
    """
    for setting in _file_filters(endpoint):
        pattern = setting.value
        is_wildcard = re.fullmatch(r"\*[\w.*-]*", pattern.value)
        instead = f"ant{setting.option.name.title()}={pattern.value}" if is_wildcard else None
        yield from _invalid_regex(pattern, instead)


@also("invalid-regex", only=SIMPLE_LANGUAGES)
def invalid_operand(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    for each in simple_of(expression, semantics).comparisons:
        if each.literal is not None and each.operator.endswith("regex"):
            end = each.literal_start + len(each.literal)
            yield from _invalid_regex(expression.text.part(each.literal_start, end))


@also("invalid-regex", only=["tokenize"])
def invalid_token(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    step = visit.step
    is_pair = "endToken" in step.options or "xml" in step.options
    if is_set_to(step, "regex", "true") and "token" in step.options and not is_pair:
        for resolved in semantics.resolve(step.options["token"], visit):
            yield from _invalid_regex(resolved.text)


@rule("over-escaped-regex", Level.WARNING, when=is_file_component)
def over_escaped_regex(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    r"""A file filter has a doubled backslash, as in a Java string, so it matches a real backslash.

    ```yaml wrong
    - from:
        uri: file:orders?include=.*\\.csv
        steps:
          - log: Found
    ```
    ```yaml right
    - from:
        uri: file:orders?include=.*\.csv
        steps:
          - log: Found
    ```
    """
    for setting in _file_filters(endpoint):
        if doubled := re.search(r"(?<!\\)\\\\[.dws]", setting.value.value):
            at = setting.value.part(*doubled.span())
            message = f"{at.value} matches a backslash, which a file's name doesn't have"
            yield Finding(at, message, at.value[1:])


def _file_filters(endpoint: BoundEndpoint) -> Iterator[Setting]:
    if endpoint.endpoint.role is Role.CONSUMER:
        yield from file_settings(endpoint, ("include", "exclude"))


def _invalid_regex(pattern: Text, suggestion: str | None = None) -> Iterator[Finding]:
    is_known = COMPUTED not in pattern.value and "${" not in pattern.value
    if is_known and (error := regex_error(pattern.value)):
        at = error.place_in(pattern)
        yield Finding(at, f"invalid regular expression: {error.message}", suggestion)
