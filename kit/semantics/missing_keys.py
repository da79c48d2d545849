"""The property keys that code needs, and what shows that a missing one is a mistake."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kit.near_names import misspelt_name, reworded_names
from kit.project.binding import Runtime
from kit.secrets.names import is_secret_name
from kit.semantics.absence import runs_by_itself
from kit.semantics.facts import Facts
from kit.semantics.libraries import dependent_modules
from kit.semantics.model import Semantics
from kit.semantics.own_names import names_to_compare
from kit.semantics.property_sources import (
    has_outside_source,
    is_deployment_setting,
    may_load_unseen_keys,
)
from kit.sources.text import Text
from kit.spellings import folded, words_of
from kit.workspace.query_group import memoised

if TYPE_CHECKING:
    from kit.routes.java_dsl.annotated_classes import AnnotatedClass

_INJECTIONS = {
    Runtime.MAIN: ("PropertyInject",),
    Runtime.SPRING_BOOT: ("PropertyInject", "Value", "PropertySource"),
    Runtime.QUARKUS: ("PropertyInject", "ConfigProperty"),
}
_KEEPING = ("Named", "Startup", "Unremovable", "Path", "Produces", "Observes", "Scheduled")
_SETTERS = ("setProperty", "put", "addInitialProperty", "addOverrideProperty")
_PROFILE_KEY = re.compile(r"spring\.profiles\.|quarkus\.(config\.)?profile")
_FRAMEWORKS = ("camel.", "spring.", "quarkus.", "server.", "management.", "logging.", "mp.")
# So many other addresses show that the repository is meant to define all of them.
_FEW_KEYS = 2


@memoised
def injected_classes(semantics: Semantics) -> list["AnnotatedClass"]:
    """Returns the classes of the main sources that the runtime fills with properties."""
    return list(_injected_classes(semantics))


def _injected_classes(semantics: Semantics) -> Iterator["AnnotatedClass"]:
    names = list(filter(semantics.facts.has_annotation, _INJECTIONS[semantics.runtime]))
    if not names or semantics.application.build is None:
        return
    from kit.semantics.registration import classes_in, is_managed

    sources = {source for name in names for source in semantics.facts.sources_naming(name)}
    for source in sorted(sources, key=lambda each: each.path.parts):
        for declared in filter(is_managed, classes_in(source, semantics)):
            if semantics.runtime is not Runtime.QUARKUS or _is_kept(declared, semantics):
                yield declared


def _is_kept(declared: "AnnotatedClass", semantics: Semantics) -> bool:
    """Quarkus removes a bean that nothing uses, and then doesn't need its keys."""
    is_marked = any(each.name in _KEEPING for each in declared.all_annotations())
    is_used = len(semantics.facts.sources_naming(declared.name.value)) > 1
    return declared.is_builder or is_marked or is_used


@memoised
def injected_keys(semantics: Semantics) -> list[tuple[Text, bool]]:
    """Returns each injected key that has no default, and whether a route builder needs it."""
    names = _INJECTIONS[semantics.runtime]
    classes = injected_classes(semantics)
    return [(key, each.is_builder) for each in classes for key in each.required_keys(names)]


def is_defined_as_written(key: str, semantics: Semantics, in_tests: bool = False) -> bool:
    """Only Spring Boot finds a key in another spelling, and only if it is asked in lower case."""
    properties = semantics.properties
    entries = (*properties.definitions(key), *properties.definitions(f"{key}[0]"))
    if any(in_tests or not semantics.in_tests(each.key) for each in entries):
        return True
    names = properties.folded_names() if in_tests else properties.folded_main_names()
    is_relaxed = semantics.runtime is Runtime.SPRING_BOOT and key == key.lower()
    is_respelt = is_relaxed and not names.isdisjoint((folded(key), folded(f"{key}[0]")))
    return is_respelt or properties.is_predefined(key)


@memoised
def unloaded_definition(semantics: Semantics, key: str) -> Text | None:
    """Returns the key's place if only resources that nothing loads define it."""
    properties, resources = semantics.properties, semantics.application.root / "src/main/resources"
    places = [each.key for each in properties.definitions(key) if not semantics.in_tests(each.key)]
    paths = [each.source.path for each in places]
    if not paths or any(properties.is_loaded(it) or it.parent != resources for it in paths):
        return None
    # Code may put a file's name together, as ResourceBundle does.
    is_named = any(semantics.facts.has_string(each.stem.partition("-")[0]) for each in paths)
    is_closed = runs_by_itself(semantics) and not may_be_defined_outside(semantics)
    return places[0] if is_closed and not is_named else None


@memoised
def inactive_definitions(semantics: Semantics) -> dict[str, Text]:
    """Returns the application's keys that only profiles define which it doesn't start with."""
    active, properties = active_profiles(semantics), semantics.properties
    found = {}
    for key in properties.names if active else ():
        entries = [it for it in properties.definitions(key) if not semantics.in_tests(it.key)]
        is_inactive = all(it.profiles and active.isdisjoint(it.profiles) for it in entries)
        is_named = all(re.fullmatch(r"[\w-]+", name) for it in entries for name in it.profiles)
        if entries and is_inactive and is_named and not key.startswith(_FRAMEWORKS):
            found[key] = entries[0].key
    return found


def active_profiles(semantics: Semantics) -> frozenset[str]:
    """Returns nothing if the profiles are left to whoever starts the application."""
    properties = semantics.properties
    keys = [key for key in properties.names if _PROFILE_KEY.match(key)]
    if semantics.facts.uses_name(
        "setAdditionalProfiles", "ActiveProfile", "SpringApplicationBuilder"
    ):
        return frozenset()
    if semantics.runtime is Runtime.QUARKUS and not keys:
        named = {name for each in properties.entries() for name in each.profiles}
        return frozenset({"prod"} if named <= {"dev", "test", "prod"} else ())

    is_plain = semantics.runtime is Runtime.SPRING_BOOT and keys == ["spring.profiles.active"]
    entry = properties.effective(keys[0], None) if is_plain else None
    is_literal = entry and re.fullmatch(r"[\w, -]+", entry.value.value)
    return frozenset(re.findall(r"[\w-]+", entry.value.value) if entry and is_literal else ())


def is_set_elsewhere(key: str, facts: Facts, semantics: Semantics) -> bool:
    """Returns whether code, a command line, a Compose file or a Kubernetes file may set the key."""
    variable = key.upper().replace(".", "_").replace("-", "_")
    is_named = facts.has_entry(key) or facts.has_text(f"{key}=")
    if key.isupper() or is_named or facts.sets_variable(variable):
        return True
    settings = (f"-D{key}=", f"--{key}=", f"{variable}=")
    is_launched_with = any(it in each for each in launch_commands(semantics) for it in settings)
    return is_launched_with or any(facts.calls(each, key) for each in _SETTERS)


@memoised
def launch_commands(semantics: Semantics) -> tuple[str, ...]:
    return semantics.resources.launch_commands()


@memoised
def may_be_defined_outside(semantics: Semantics) -> bool:
    """A module that others depend on gets its properties from wherever they are launched."""
    is_used = semantics.application.build and any(dependent_modules(semantics))
    return bool(is_used) or has_outside_source(semantics)


@memoised
def is_only_missing_key(semantics: Semantics, key: str) -> bool:
    """Whether the application's own files, or its tests, define every other key that it needs."""
    if not runs_by_itself(semantics) or may_be_defined_outside(semantics):
        return False
    return all(
        is_defined_as_written(each, semantics, in_tests=True)
        or is_set_elsewhere(each, semantics.facts, semantics)
        for each in _needed_keys(semantics) - {key}
    )


@memoised
def _needed_keys(semantics: Semantics) -> frozenset[str]:
    # Helm's `{{.Values.name}}` starts with a dot.
    written = re.findall(r"\{\{(\w[\w.-]*)\}\}", "\n".join(semantics.facts.lines_with("{{")))
    return frozenset((*written, *(each.value for each, _ in injected_keys(semantics))))


@memoised
def misspelt_key(semantics: Semantics, key: str) -> str | None:
    """Returns the key that this one misspells, so that no deployment will define this one."""
    meant = misspelt_name(key, keys_to_compare(semantics) - {key})
    if meant is None:
        return None

    changed = sorted(set(words_of(key)) ^ set(words_of(meant)), key=len)
    is_respelt = folded(key) == folded(meant)
    # `host` and `post`, or `topic` and `topics`, may both be keys.
    is_garbled = changed and len(changed[-1]) > 4 and not changed[-1].startswith(changed[0])
    if is_garbled or (is_respelt and not may_be_defined_outside(semantics)):
        return meant
    return meant if _is_unused(meant, semantics) and is_only_missing_key(semantics, key) else None


@memoised
def is_forgotten(semantics: Semantics, key: str) -> bool:
    """Whether the repository supplies all other keys, and has one that is like this one."""
    if is_secret_name(key) or not is_only_missing_key(semantics, key):
        return False
    if may_load_unseen_keys(semantics):
        return False

    similar, others = similar_key(semantics, key), _needed_keys(semantics) - {key}
    if is_deployment_setting(key):
        is_as_long = similar and len(words_of(similar)) == len(words_of(key))
        is_renamed = similar and is_as_long and _is_unused(similar, semantics)
        addresses = [it for it in others if is_deployment_setting(it) and not is_secret_name(it)]
        return bool(is_renamed or (similar and len(addresses) >= _FEW_KEYS))

    return similar is not None


@memoised
def similar_key(semantics: Semantics, key: str) -> str | None:
    """Returns one of the application's own keys that has nearly this name, an unused one first."""
    known = keys_to_compare(semantics) - {key}
    own = [each for each in known if not each.startswith(_FRAMEWORKS)]
    words, unused, used = set(words_of(key)), [], []
    for each in reworded_names(key, own):
        others = set(words_of(each))
        is_varied = len(words & others) >= 2 and max(len(words - others), len(others - words)) <= 1
        # Two keys that only share their first part may have nothing to do with each other.
        is_related = words & others != set(words_of(key.partition(".")[0])) or "." not in key
        if is_related and _is_unused(each, semantics):
            unused.append(each)
        elif is_varied or (len(words & others) >= 2 and (words < others or words > others)):
            used.append(each)
    return next(iter(unused), None) or misspelt_name(key, known) or next(iter(used), None)


def keys_to_compare(semantics: Semantics) -> frozenset[str]:
    return names_to_compare(semantics, "keys", _defined_keys(semantics))


@memoised
def _defined_keys(semantics: Semantics) -> frozenset[str]:
    return frozenset(semantics.properties.names)


def _is_unused(key: str, semantics: Semantics) -> bool:
    facts, parts = semantics.facts, key.split(".")
    if key.startswith(_FRAMEWORKS) or not semantics.properties.effective(key, None):
        return False
    # A class can be bound to all keys under a prefix.
    is_bound = any(map(facts.has_annotation, ("ConfigurationProperties", "ConfigMapping")))
    if is_bound and any(facts.has_string(".".join(parts[:end])) for end in range(1, len(parts))):
        return False
    whole_key = re.compile(rf"(?<![\w.-]){re.escape(key)}(?![\w.-])")
    return not any(map(whole_key.search, facts.lines_with(key)))
