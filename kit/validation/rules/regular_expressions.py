"""Rules about regular expressions, in Java's dialect."""

import re
from collections.abc import Iterator

from kit.catalog_data.schemes import is_file_component
from kit.routes.languages.java_regex import regex_error
from kit.routes.walk import Expression, Role, Visit, is_set_to
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, file_settings, simple_of
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, rule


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
    for setting in _filters(endpoint):
        pattern = setting.value
        is_wildcard = re.fullmatch(r"\*[\w.*-]*", pattern.value)
        instead = f"ant{setting.option.name.title()}={pattern.value}" if is_wildcard else None
        yield from _findings(pattern, instead)


@also("invalid-regex", only=SIMPLE_LANGUAGES)
def invalid_operand(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    for each in simple_of(expression, semantics).comparisons:
        if each.literal is not None and each.operator.endswith("regex"):
            end = each.literal_start + len(each.literal)
            yield from _findings(expression.text.part(each.literal_start, end))


@also("invalid-regex", only=["tokenize"])
def invalid_token(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    step = visit.step
    is_pair = "endToken" in step.options or "xml" in step.options
    if is_set_to(step, "regex", "true") and "token" in step.options and not is_pair:
        for resolved in semantics.resolve(step.options["token"], visit):
            yield from _findings(resolved.text)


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
    for setting in _filters(endpoint):
        if doubled := re.search(r"(?<!\\)\\\\[.dws]", setting.value.value):
            at = setting.value.part(*doubled.span())
            message = f"{at.value} matches a backslash, which a file's name doesn't have"
            yield Finding(at, message, at.value[1:])


def _filters(endpoint: BoundEndpoint) -> Iterator[Setting]:
    if endpoint.endpoint.role is Role.CONSUMER:
        yield from file_settings(endpoint, ("include", "exclude"))


def _findings(pattern: Text, suggestion: str | None = None) -> Iterator[Finding]:
    is_known = COMPUTED not in pattern.value and "${" not in pattern.value
    if is_known and (error := regex_error(pattern.value)):
        at = error.place_in(pattern)
        yield Finding(at, f"invalid regular expression: {error.message}", suggestion)
