"""Finds the classes whose profile or condition is off as the repository starts the application."""

import re

from kit.catalog_data.frameworks import CONDITION_PREFIXES
from kit.project.binding import Runtime
from kit.routes.java_dsl.annotated_classes import AnnotatedClass, Annotation
from kit.semantics.missing_keys import (
    active_profiles,
    is_set_elsewhere,
    launch_commands,
    may_be_defined_outside,
)
from kit.semantics.model import Semantics
from kit.semantics.property_sources import may_load_unseen_keys
from kit.semantics.property_types import fixed_entry
from kit.spellings import folded

_CONDITIONS = ("Profile", "IfBuildProfile", "ConditionalOnProperty")

_FOR_DEVELOPMENT = ("dev", "test")
"""A deployment may activate any other profile."""


def why_switched_off(declared: AnnotatedClass, semantics: Semantics) -> str | None:
    """Only judges the application's one condition, because a second may guard the class's users."""
    conditions = [each for each in declared.annotations if each.name in _CONDITIONS]
    if len(conditions) != 1 or _has_other_condition(declared, semantics):
        return None
    if may_be_defined_outside(semantics) or may_load_unseen_keys(semantics):
        return None

    is_property = conditions[0].name == "ConditionalOnProperty"
    cause = (_unmet_property if is_property else _inactive_profile)(conditions[0], semantics)
    return f"{declared.name.value} is only a bean {cause}" if cause else None


def _has_other_condition(declared: AnnotatedClass, semantics: Semantics) -> bool:
    facts, parts = semantics.facts, (*CONDITION_PREFIXES, "precondition")
    names = (name for part in parts for name in facts.names_with(part))
    if any(facts.sources_naming(name) - {declared.name.source} for name in names):
        return True
    sources = (each.source for each in semantics.contents.files if each.steps)
    return any(semantics.facts_in(each).uses_name("Environment", "enabled") for each in sources)


def _inactive_profile(condition: Annotation, semantics: Semantics) -> str | None:
    names = [each.value for each in condition.values.get("value", ())]
    if len(names) != 1 or not re.fullmatch(r"[\w-]+", names[0]) or names[0] == "default":
        return None
    facts, properties = semantics.facts, semantics.properties
    is_launched = any("profile" in each.lower() for each in launch_commands(semantics))
    if is_launched or facts.sets_variable("SPRING_PROFILES_ACTIVE") or facts.has_text("profiles"):
        return None

    active = active_profiles(semantics)
    if semantics.runtime is Runtime.QUARKUS:
        is_off = active and names[0] in _FOR_DEVELOPMENT
    elif active:
        is_off = names[0] not in active
    else:
        # Settings for the profile show that someone starts the application with it.
        is_named = any(
            each.profiles or "profiles" in each.key.value for each in properties.entries()
        )
        is_named = is_named or facts.uses_name("SpringApplicationBuilder", "Profiles")
        is_off = not is_named and names[0] in _FOR_DEVELOPMENT
    return f"in the profile '{names[0]}', which is not active" if is_off else None


def _unmet_property(condition: Annotation, semantics: Semantics) -> str | None:
    given = {name: [it.value for it in texts] for name, texts in condition.values.items()}
    names, wanted = given.get("name") or given.get("value", []), given.get("havingValue", [""])[0]
    key = ".".join([*(it.rstrip(".") for it in given.get("prefix", ())), *names])
    if len(names) != 1 or not re.fullmatch(r"[\w.-]+", key) or not re.fullmatch(r"[\w-]*", wanted):
        return None

    if entry := fixed_entry(key, semantics):
        value = entry.value.value.strip().lower()
        # YAML reads such words as `on` and `yes` as true.
        is_plain = re.fullmatch(r"[\w-]+", value) and value not in ("on", "off", "yes", "no")
        is_off = is_plain and (value != wanted.lower() if wanted else value == "false")
    else:
        is_defined = folded(key) in semantics.properties.folded_main_names()
        is_open = "matchIfMissing" in given or is_set_elsewhere(key, semantics.facts, semantics)
        is_off = not (is_defined or is_open)
    return f"if '{key}' is {wanted or 'set'}" if is_off else None
