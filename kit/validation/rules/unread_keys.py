"""Rules about a property that is defined, but that the place which was meant to read it doesn't."""

import re
from collections.abc import Iterator

from kit.near_names import misspelt_name
from kit.routes.walk import Expression
from kit.semantics.missing_keys import injected_classes, is_defined_as_written, keys_to_compare
from kit.semantics.model import Semantics
from kit.semantics.property_values import Resolved
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule
from kit.workspace.query_group import memoised

_KEY = r"[A-Za-z][\w-]*(?:\.[\w-]+)+"


@rule("unread-property", Level.WARNING)
def misspelt_with_default(resolved: Resolved, semantics: Semantics) -> Iterator[Finding]:
    """A property is defined, but a slip keeps a route or a `@Value` from reading it.

    A key with a default may be misspelt, so that the default always applies. Or the key is written
    as `${key}` in a constant, or without `${...}` in a `@Value`, where it is plain text.

    ```properties
    orders.greeting = Dear customer
    ```
    ```yaml wrong
    - from: {uri: "timer:tick", steps: [log: "{{orders.greting:Hello}}"]}
    ```
    ```yaml right
    - from: {uri: "timer:tick", steps: [log: "{{orders.greeting:Hello}}"]}
    ```
    """
    return _misspelt(resolved.written, rf"\{{\{{({_KEY}):", semantics)


def _misspelt(text: Text, pattern: str, semantics: Semantics) -> Iterator[Finding]:
    for found in re.finditer(pattern, text.value) if not semantics.in_tests(text) else ():
        if meant := _unused_key_like(semantics, found[1]):
            message = f"nothing defines {quoted(found[1])}, so its default always applies"
            yield _finding(text.part(*found.span(1)), message, meant, meant, semantics)


@memoised
def _unused_key_like(semantics: Semantics, key: str) -> str | None:
    if is_defined_as_written(key, semantics):
        return None
    meant = misspelt_name(key, keys_to_compare(semantics) - {key})
    is_own = meant and semantics.properties.effective(meant, None)
    return meant if meant and is_own and not semantics.facts.has_text(meant) else None


def _finding(at: Text, message: str, advice: str, key: str, semantics: Semantics) -> Finding:
    entries = semantics.properties.definitions(key)[:1]
    related = tuple((each.key, "the property") for each in entries)
    return Finding(at, message, advice, subject=key, related=related)


@also("unread-property", only=["constant"])
def dollar_in_constant(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    # Spring fills in its own `${...}` in XML.
    text = expression.text
    for found in (
        () if expression.visit.camel_context else re.finditer(rf"\$\{{({_KEY})\}}", text.value)
    ):
        at = text.part(*found.span())
        if semantics.properties.definitions(found[1]) and not semantics.resources.is_filled_in(at):
            message = f"{quoted(at.value)} is plain text to Camel"
            yield _finding(at, message, f"{{{{{found[1]}}}}}", found[1], semantics)


@also("unread-property")
def unread_in_code(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    return iter(() if semantics.is_snippet else _unread_in_code(semantics))


@memoised
def _unread_in_code(semantics: Semantics) -> list[Finding]:
    found: list[Finding] = []
    for given in (it for each in injected_classes(semantics) for it in each.all_annotations()):
        if given.name == "ConfigProperty" and "defaultValue" in given.values:
            for name in given.values.get("name", ()):
                found += _misspelt(name, f"^({_KEY})$", semantics)

        for text in given.values.get("value", ()) if given.name == "Value" else ():
            found += _misspelt(text, rf"\$\{{({_KEY}):", semantics)
            if re.fullmatch(_KEY, text.value) and semantics.properties.definitions(text.value):
                message = f"without ${{...}}, Spring injects the text {quoted(text.value)} itself"
                found.append(_finding(text, message, f"${{{text.value}}}", text.value, semantics))
    return found
