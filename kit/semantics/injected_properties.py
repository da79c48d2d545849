"""Gives a Java value the properties that `@Value` and similar annotations put into it."""

import re
from functools import partial

from msgspec.structs import replace

from kit.project.application import Property
from kit.routes.placeholders import Placeholder, Resolution
from kit.semantics.property_values import PropertyValues, Resolved
from kit.sources.text import COMPUTED, INJECTION, Text
from kit.spellings import unseparated
from kit.workspace.query_group import memoised

_MAX_PROFILES = 16


def resolve_injected(
    text: Text, properties: PropertyValues, parameters: frozenset[str]
) -> list[Resolved]:
    """Returns the text's value with no profile, then in each profile that changes it."""
    keys = [key for key, _ in INJECTION.findall(text.injected)]
    entries = (each for key in keys for each in _definitions(properties, key))
    profiles = list(dict.fromkeys(name for entry in entries for name in entry.profiles))
    as_written = properties.resolve(text, parameters)[0].resolution or Resolution(text.value)

    variants: dict[str, Resolved] = {}
    for profile in (None, *profiles[:_MAX_PROFILES]):
        used: list[Property] = []
        value = INJECTION.sub(partial(_value, text, properties, profile, used), text.injected)
        found = properties.resolve(text.becomes(value), parameters)
        if profile:
            found = [replace(it, profile=profile) for it in found if it.profile in (None, profile)]
            found = found[-1:]

        # The places of placeholders are those in the text as it is written.
        injected = (Placeholder(each.key.value, 0, 0, undefined=False) for each in used)
        placeholders = (*as_written.placeholders, *injected)
        for each in found:
            if profile or each.profile not in profiles:
                resolution = replace(as_written, value=each.text.value, placeholders=placeholders)
                variant = Resolved(each.text, text, resolution, each.profile)
                variants.setdefault(each.text.value, variant)
    return list(variants.values())


def giving_entries(resolved: Resolved, properties: PropertyValues) -> list[Property]:
    """Returns the entries that gave a value its injected parts and its placeholders."""
    keys = [key for key, _ in INJECTION.findall(resolved.written.injected)]
    keys += (each.key for each in resolved.resolution.placeholders) if resolved.resolution else ()
    entries = (_effective(properties, key, resolved.profile, resolved.written) for key in keys)
    return list(dict.fromkeys(filter(None, entries)))


def _value(
    text: Text,
    properties: PropertyValues,
    profile: str | None,
    used: list[Property],
    mark: re.Match[str],
) -> str:
    key, default = mark.groups()
    if entry := _effective(properties, key, profile, text):
        used.append(entry)
        value = properties.value_of(entry).written.value
    else:
        # A default such as `none` only shows that the deployment must give the real value.
        is_token = mark.start() == 0 and text.value[1:2] != ":" and ":" not in default
        is_unusable = is_token and not default.isdigit() and default not in ("true", "false")
        value = "" if is_unusable or _definitions(properties, key) else default
    return value if value.strip() else COMPUTED


def _effective(
    properties: PropertyValues, key: str, profile: str | None, at: Text
) -> Property | None:
    spellings = _spellings(properties, key)
    found = (properties.effective(each, profile, properties.in_tests(at)) for each in spellings)
    return max(filter(None, found), key=lambda entry: bool(entry.profiles), default=None)


def _definitions(properties: PropertyValues, key: str) -> list[Property]:
    return [entry for each in _spellings(properties, key) for entry in properties.definitions(each)]


@memoised
def _spellings(properties: PropertyValues, key: str) -> list[str]:
    """Returns the keys that bind to a name: `order-queue` fills the field `orderQueue`."""
    found = _by_letters(properties).get(unseparated(key), [])
    return sorted(found, key=lambda each: each != key)


@memoised
def _by_letters(properties: PropertyValues) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for name in properties.names:
        keys.setdefault(unseparated(name), []).append(name)
    return keys
