"""Rules about the properties that routes and classes need: their keys, values and files."""

import re
from collections.abc import Iterator

from kit.catalog_data.frameworks import CONDITION_PREFIXES
from kit.project.binding import Runtime
from kit.routes.walk import Expression
from kit.secrets.names import is_secret_name
from kit.semantics.absence import runs_by_itself
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.missing_keys import (
    inactive_definitions,
    injected_keys,
    is_defined_as_written,
    is_forgotten,
    is_only_missing_key,
    is_set_elsewhere,
    keys_to_compare,
    may_be_defined_outside,
    misspelt_key,
    similar_key,
    unloaded_definition,
)
from kit.semantics.model import Semantics
from kit.semantics.property_sources import (
    is_defined_nearby,
    is_deployment_setting,
    may_come_from_deployment,
    may_load_unseen_keys,
)
from kit.semantics.property_types import fixed_entry
from kit.semantics.property_values import Resolved
from kit.semantics.route_loading import is_never_loaded
from kit.semantics.simple_texts import SIMPLE_LANGUAGES
from kit.semantics.whole_application import WholeApplication, route_file_at
from kit.sources.text import Text
from kit.spellings import folded, words_of
from kit.validation.report import Level
from kit.validation.rule import Finding, also, misspelt, quoted, rule
from kit.workspace.query_group import memoised

# Spring Boot and Quarkus expand these in a property's value, before Camel sees it.
_REFERENCE = re.compile(r"(?<![\\$])\$\{([a-z][\w.-]*)\}")
_OF_SIMPLE = re.compile(r"(body|headers?|exchangeProperty|variable|exception)(\..+)?|routeId")


@rule("undefined-placeholder", Level.WARNING)
def undefined_placeholder(resolved: Resolved, semantics: Semantics) -> Iterator[Finding]:
    """No properties file defines a key that is needed, and it has no default.

    kit checks `{{key}}`, `${properties:key}`, `@Value`, `@ConfigProperty` and `@PropertyInject`.
    The application fails unless the environment, a system property or code supplies the key. Keys
    in capitals, which are meant to come from the environment, are not reported.

    Spring Boot and Quarkus also need each `${key}` in the value of such a key, so a Simple function
    there must be written as `$simple{body}`. An optional `{{?key}}` can't be a whole endpoint.

    It is an error if the key misspells one of yours. It is also an error if it is the only key
    that is missing, and no deployment seems meant to supply it: see
    [Properties](validating.md#a-missing-key). If the application takes keys from its deployment,
    a key that is like no other is unverified.

    ```properties
    orders.topic = orders
    ```
    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: log:{{order.topic}}
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - to: log:{{orders.topic}}
    ```
    """
    written = resolved.written
    facts, in_tests = semantics.facts_for(written), semantics.in_tests(written)
    for placeholder in resolved.resolution.placeholders if resolved.resolution else ():
        key, whole = placeholder.key, written.part(placeholder.start, placeholder.end)
        if whole.value == f"{{{{{key}}}}}" and not in_tests and not placeholder.undefined:
            yield from _only_in_unloaded_file(whole, key, semantics)
            yield from _only_in_other_profiles(whole, key, semantics)
            yield from _unexpanded(whole, key, semantics)
        is_respelt = whole.value == f"{{{{{key}}}}}" and _is_respelt(key, in_tests, semantics)
        if not (placeholder.undefined or is_respelt) or facts.has_string(key):
            continue
        if not _is_for_tests(key, semantics) or not may_come_from_deployment(semantics, key):
            # `name={{other}}` in a properties file is how an application asks for an outside value.
            is_asked_for = key not in whole.value and _is_whole_value(semantics, key)
            may_be_outside = is_asked_for or may_be_defined_outside(semantics)
            yield from _undefined(key, whole, may_be_outside, semantics)


@memoised
def _is_whole_value(semantics: Semantics, key: str) -> bool:
    return any(it.value.value.strip() == f"{{{{{key}}}}}" for it in semantics.properties.entries())


def _only_in_unloaded_file(at: Text, key: str, semantics: Semantics) -> Iterator[Finding]:
    place = None if semantics.is_snippet else unloaded_definition(semantics, key)
    if place and not is_set_elsewhere(key, semantics.facts, semantics):
        message = f"only {place.source.path.name} defines {quoted(key)}, and nothing loads it"
        yield Finding(at, message, subject=key, related=((place, "the definition"),))


def _only_in_other_profiles(at: Text, key: str, semantics: Semantics) -> Iterator[Finding]:
    """Several such keys, a secret or a lone address show that the deployment supplies them."""
    inactive = inactive_definitions(semantics)
    if list(inactive) != [key] or is_secret_name(key):
        return
    if is_deployment_setting(key) and not _has_defined_neighbour(key, semantics):
        return
    if not _is_always_needed(at, semantics) or not is_only_missing_key(semantics, key):
        return
    if not _is_conditional(at, semantics) and not is_set_elsewhere(key, semantics.facts, semantics):
        message = f"only a profile that is not active defines {quoted(key)}, and it has no default"
        advice, related = "define it for all profiles", ((inactive[key], "the definition"),)
        yield Finding(at, message, advice, level=Level.ERROR, subject=key, related=related)


def _has_defined_neighbour(key: str, semantics: Semantics) -> bool:
    """Whether all profiles share an address of the same group, with the same last word."""
    group, properties = key.rpartition(".")[0], semantics.properties
    alike = (it for it in properties.names if words_of(it)[-1:] == words_of(key)[-1:])
    return any(it.rpartition(".")[0] == group and properties.effective(it, None) for it in alike)


def _unexpanded(at: Text, key: str, semantics: Semantics) -> Iterator[Finding]:
    """Yields the references in a needed key's value that the framework can't expand."""
    if semantics.runtime is Runtime.MAIN or not _has_reference(semantics, key):
        return
    entry = fixed_entry(key, semantics)
    if entry is None or not _is_always_needed(at, semantics) or _is_conditional(at, semantics):
        return
    if semantics.facts.uses_name("ignoreUnresolvable", "IgnoreUnresolvable", "Placeholder"):
        return

    for found in _REFERENCE.finditer(entry.value.value):
        name, part = found[1], entry.value.part(*found.span())
        # What is in another reference's default may never be needed.
        before = entry.value.value[: found.start()]
        if before.count("{") > before.count("}") or is_defined_as_written(name, semantics):
            continue
        if _OF_SIMPLE.fullmatch(name):
            message = f"the framework takes {quoted(part.value)} for a property, and finds none"
            advice, related = f"$simple{{{name}}}", ((at, "this needs the value"),)
            yield Finding(part, message, advice, level=Level.ERROR, subject=name, related=related)
        elif misspelt_key(semantics, name) not in (None, key):
            yield from _undefined(name, part, False, semantics, is_needed=True)


@memoised
def _has_reference(semantics: Semantics, key: str) -> bool:
    return any(_REFERENCE.search(it.value.value) for it in semantics.properties.definitions(key))


@also("undefined-placeholder")
def optional_endpoint(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """Camel leaves out an option whose optional key is missing, but not a whole endpoint."""
    at, visit = endpoint.endpoint.uri, endpoint.endpoint.visit
    found = re.fullmatch(r"\{\{\?([\w.-]+)\}\}", at.value)
    if not found or visit.step.name not in ("from", "to") or visit.template or visit.disabled:
        return

    key = found[1]
    if is_defined_as_written(key, semantics, semantics.in_tests(at)) or semantics.is_snippet:
        return
    if is_set_elsewhere(key, semantics.facts_for(at), semantics):
        return
    is_open = may_be_defined_outside(semantics) or may_load_unseen_keys(semantics)
    is_open = is_open or "disabled" in visit.step.options or _is_conditional(at, semantics)
    level = Level.ERROR if _is_always_needed(at, semantics) and not is_open else None
    message = f"no properties file defines {quoted(key)}, and a whole endpoint can't be optional"
    yield Finding(at, message, "give it a default", level=level, subject=key)


def _is_conditional(at: Text, semantics: Semantics) -> bool:
    """Whether a profile, a precondition or a branch in code may keep the text from being used."""
    facts = semantics.facts_in(at.source)
    return (
        facts.uses_name(*CONDITION_PREFIXES)
        or facts.has_name("precondition")
        or facts.calls("precondition")
        or (at.source.path.suffix == ".java" and facts.may_be_skipped(at))
    )


def _is_respelt(key: str, in_tests: bool, semantics: Semantics) -> bool:
    """Whether the properties only have the key in a spelling that the runtime doesn't match."""
    is_built = semantics.application.build and not semantics.is_snippet
    if not is_built or is_defined_as_written(key, semantics, in_tests):
        return False
    # A template's parameter, for one, is no property.
    return "." in key and folded(key) in semantics.properties.folded_main_names()


@also("undefined-placeholder", only=SIMPLE_LANGUAGES)
def undefined_in_simple(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    text, facts = expression.text, semantics.facts_for(expression.text)
    if "properties:" not in text.value or expression.visit.template or semantics.is_snippet:
        return
    for found in re.finditer(r"\$\{properties:([\w.-]+)\}", text.value):
        key = found[1]
        is_defined = is_defined_as_written(key, semantics, semantics.in_tests(text))
        if not (is_defined or facts.has_string(key) or facts.has_text(f"propertiesExist:{key}")):
            at = text.part(*found.span())
            yield from _undefined(key, at, may_be_defined_outside(semantics), semantics)


@also("undefined-placeholder")
def undefined_in_code(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    return iter(() if semantics.is_snippet else _undefined_in_code(semantics))


@memoised
def _undefined_in_code(semantics: Semantics) -> list[Finding]:
    keys, findings = list(injected_keys(semantics)), list[Finding]()
    if semantics.facts.calls("resolvePropertyPlaceholders"):
        for at, call in semantics.facts.placed_literals("{{"):
            found = re.fullmatch(r"\{\{([\w.-]+)\}\}", at.value)
            if found and call.endswith("resolvePropertyPlaceholders"):
                keys.append((at.part(*found.span(1)), False))

    for at, is_in_builder in keys:
        key = at.value
        findings += _only_in_unloaded_file(at, key, semantics)
        findings += _only_in_other_profiles(at, key, semantics)
        findings += _unexpanded(at, key, semantics)
        if not is_defined_as_written(key, semantics):
            may_be_outside = may_come_from_deployment(semantics, key) and (
                is_secret_name(key) or not is_only_missing_key(semantics, key)
            )
            for finding in _undefined(key, at, may_be_outside, semantics):
                if is_in_builder or finding.level is not Level.UNVERIFIED:
                    findings.append(finding)
    return findings


def _undefined(
    key: str, within: Text, may_be_outside: bool, semantics: Semantics, is_needed: bool = False
) -> Iterator[Finding]:
    in_tests = semantics.in_tests(within)
    if is_set_elsewhere(key, semantics.facts_for(within), semantics):
        return
    if is_defined_nearby(semantics, key, in_tests):
        return

    start = within.value.find(key)
    at = within.part(start, start + len(key)) if start >= 0 else within
    if _is_for_tests(key, semantics):
        message = f"only the tests define {quoted(key)}, and it has no default"
        yield Finding(at, message, level=Level.UNVERIFIED if may_be_outside else None, subject=key)
        return

    # The environment may well define the key as it stands, so nothing is replaced.
    message = f"no properties file defines {quoted(key)}, and it has no default"
    is_needed = is_needed or _is_always_needed(within, semantics)
    if is_needed and (meant := misspelt_key(semantics, key)):
        yield Finding(at, message, meant, level=Level.ERROR, subject=key)
    elif is_needed and is_forgotten(semantics, key) and not _is_conditional(within, semantics):
        yield Finding(at, message, similar_key(semantics, key), level=Level.ERROR, subject=key)
    else:
        near = misspelt(at.becomes(key), message, keys_to_compare(semantics))
        level = Level.UNVERIFIED if may_be_outside and not near.replacement else None
        yield Finding(at, message, near.suggestion if start >= 0 else None, None, level, key)


def _is_always_needed(at: Text, semantics: Semantics) -> bool:
    """Whether the text is in a class or a route file that the application is sure to load."""
    is_main = at.source.path.is_relative_to(semantics.application.root / "src" / "main")
    if semantics.is_snippet or not (is_main and runs_by_itself(semantics)):
        return False
    if at.source.path.suffix in (".java", ".kt", ".groovy"):
        return True
    file = route_file_at(semantics, str(at.source.path))
    return file is not None and not is_never_loaded(semantics, file)


def _is_for_tests(key: str, semantics: Semantics) -> bool:
    """Returns whether the tests define a key that the main sources lack."""
    properties = semantics.properties
    return folded(key) in properties.folded_names() - properties.folded_main_names()
