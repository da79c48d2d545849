"""Rules about the properties that routes and classes need: their keys, values and files."""

import re
from collections.abc import Iterator

from kit.project.binding import Runtime
from kit.routes.walk import Expression
from kit.secrets.names import is_secret_name
from kit.semantics.absence import runs_by_itself
from kit.semantics.missing_keys import (
    inactive_definitions,
    injected_classes,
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
)
from kit.semantics.property_values import Resolved
from kit.semantics.route_loading import is_never_loaded
from kit.semantics.simple_texts import SIMPLE_LANGUAGES
from kit.semantics.whole_application import WholeApplication, route_file_at
from kit.sources.text import COMPUTED, Text
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, also, misspelt, quoted, rule
from kit.workspace.query_group import memoised

_WHOLE_NUMBER = (r"[+-]?(?:\d+|(?:0[xX]|#)[\da-fA-F]+)", "a whole number")
_SPRINGS_BOOLEAN = (r"(?i:true|false|on|off|yes|no|1|0)", "true or false")
_TYPES = dict.fromkeys(("int", "Integer", "long", "Long", "short", "Short"), _WHOLE_NUMBER)


@rule("undefined-placeholder", Level.WARNING)
def undefined_placeholder(resolved: Resolved, semantics: Semantics) -> Iterator[Finding]:
    """No properties file defines a key that is needed, and it has no default.

    kit checks `{{key}}`, `${properties:key}`, `@Value`, `@ConfigProperty` and `@PropertyInject`.
    The application fails unless the environment, a system property or code supplies the key. Keys
    in capitals, which are meant to come from the environment, are not reported.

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
    """Several such keys, a secret or an address show that the deployment supplies them."""
    inactive = inactive_definitions(semantics)
    if list(inactive) != [key] or is_deployment_setting(key):
        return
    if not _is_always_needed(at, semantics) or not is_only_missing_key(semantics, key):
        return
    if not _is_conditional(at, semantics) and not is_set_elsewhere(key, semantics.facts, semantics):
        message = f"only a profile that is not active defines {quoted(key)}, and it has no default"
        advice, related = "define it for all profiles", ((inactive[key], "the definition"),)
        yield Finding(at, message, advice, level=Level.ERROR, subject=key, related=related)


def _is_conditional(at: Text, semantics: Semantics) -> bool:
    """Whether a profile, a precondition or a branch in code may keep the text from being used."""
    facts = semantics.facts_in(at.source)
    return (
        facts.uses_name("Profile", "Conditional", "IfBuild", "UnlessBuild", "LookupIf")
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
        if not is_defined_as_written(key, semantics):
            may_be_outside = may_come_from_deployment(semantics, key) and (
                is_secret_name(key) or not is_only_missing_key(semantics, key)
            )
            for finding in _undefined(key, at, may_be_outside, semantics):
                if is_in_builder or finding.level is not Level.UNVERIFIED:
                    findings.append(finding)
    return findings


def _undefined(
    key: str, within: Text, may_be_outside: bool, semantics: Semantics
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
    is_needed = _is_always_needed(within, semantics)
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


@also("invalid-value")
def invalid_injected_value(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    return iter(() if semantics.is_snippet else _invalid_injections(semantics))


@memoised
def _invalid_injections(semantics: Semantics) -> list[Finding]:
    """Quarkus takes any text for a boolean, and Spring Boot only a few words."""
    types, findings = dict(_TYPES), []
    if semantics.runtime is Runtime.SPRING_BOOT:
        types |= dict.fromkeys(("boolean", "Boolean"), _SPRINGS_BOOLEAN)

    classes = (each for each in injected_classes(semantics) if not each.is_conditional)
    for member in (it for each in classes for it in each.members if it.type in types):
        for annotation in member.annotations:
            if annotation.name == "Value" and semantics.runtime is Runtime.SPRING_BOOT:
                texts = annotation.values.get("value", ())
                values = [(it, _springs_value(it.value, semantics)) for it in texts]
            elif annotation.name == "ConfigProperty" and semantics.runtime is Runtime.QUARKUS:
                texts = annotation.values.get("name", ())
                values = [(it, _value_of(it.value, semantics)) for it in texts]
            else:
                continue

            pattern, expected = types[member.type]
            for at, value in values:
                is_known = value.strip() and not re.search(rf"[$#]\{{|{COMPUTED}", value)
                if is_known and not re.fullmatch(pattern, value.strip()):
                    findings.append(_invalid_injection(at, value, expected))
    return findings


def _invalid_injection(at: Text, value: str, expected: str) -> Finding:
    if value != at.value:
        message = f"the value of {quoted(at.value)} must be {expected}"
        # A placeholder such as `<port>` shows that the deployment gives the real value.
        is_stand_in = re.search(r"[<>]|^[A-Z_]+$|(?i:change|todo|override)", value)
        return Finding(at, message, level=Level.WARNING if is_stand_in else None, subject=at.value)
    message = f"Spring injects {quoted(value)} as it is, but it must be {expected}"
    return Finding(at, message, "${" + value.strip("{}$") + "}", subject=value)


def _springs_value(written: str, semantics: Semantics) -> str:
    found = re.fullmatch(r"\$\{([\w.-]+)(?::[^{}]*)?\}", written)
    return _value_of(found[1], semantics) if found else written


def _value_of(key: str, semantics: Semantics) -> str:
    """Returns the empty text unless the key has one value, which nothing overrides."""
    properties = semantics.properties
    entry = properties.effective(key, None)
    in_main = [each for each in properties.definitions(key) if not semantics.in_tests(each.key)]
    is_fixed = len(in_main) == 1 and not is_set_elsewhere(key, semantics.facts, semantics)
    is_fixed = is_fixed and not may_be_defined_outside(semantics)
    return properties.value_of(entry).written.value if entry and is_fixed else ""
