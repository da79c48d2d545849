"""Rules about the values that a framework injects into a member, or binds to a whole class."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from kit.project.application import Property
from kit.project.binding import Runtime
from kit.routes.code_records import ManagedClass
from kit.semantics.container import Container, Presence, container
from kit.semantics.missing_keys import (
    injected_classes,
    is_only_missing_key,
    is_set_elsewhere,
    may_be_defined_outside,
)
from kit.semantics.model import Semantics
from kit.semantics.property_sources import (
    is_deployment_setting,
    may_come_from_deployment,
    may_load_unseen_keys,
)
from kit.semantics.property_types import (
    PLAIN_TYPES,
    expected_instead,
    fixed_entry,
    has_method_bodies,
    is_never_assigned,
    short_type,
)
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import Text
from kit.spellings import folded, unseparated, words_of
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted
from kit.workspace.query_group import memoised

if TYPE_CHECKING:
    from kit.class_path.model import JavaClass
    from kit.routes.java_dsl.annotated_classes import Annotation

# Any other annotation may change a member's key, or the way in which its value is converted.
_PLAIN = {"Value", "ConfigProperty", "PropertyInject", "Inject", "Autowired", "WithDefault"}
_PLAIN |= {"DefaultValue", "NotNull", "NotBlank", "NotEmpty", "Min", "Max", "Positive", "Override"}
_SPRINGS_KEY = re.compile(r"\$\{([\w.-]+)(?::([^{}]*))?\}")
_PRIMITIVES = ("int", "long", "short", "double", "float")


@also("invalid-value")
def invalid_injected_value(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    return iter(() if semantics.is_snippet else _invalid_injections(semantics))


@memoised
def _invalid_injections(semantics: Semantics) -> list[Finding]:
    found: list[Finding] = []
    for declared in (each for each in injected_classes(semantics) if not each.is_conditional):
        for member in declared.members:
            if member.annotations and all(each.name in _PLAIN for each in member.annotations):
                java_type = _full_type(member.type, semantics)
                for annotation in member.annotations:
                    found += _injected(annotation, java_type, semantics)
    return found


def _full_type(written: str, semantics: Semantics) -> str:
    """Only a type of the sources is looked up, so that no jar is opened."""
    names = semantics.facts.classes_named(written) if written not in PLAIN_TYPES else ()
    return names[0] if len(names) == 1 else written


def _injected(given: "Annotation", java_type: str, semantics: Semantics) -> Iterator[Finding]:
    runtime, defaults = semantics.runtime, given.values.get("defaultValue", ())
    if given.name == "Value" and runtime is Runtime.SPRING_BOOT:
        for at in given.values.get("value", ()):
            yield from _by_spring(at, java_type, semantics)
    elif given.name == "ConfigProperty" and runtime is Runtime.QUARKUS:
        for at in given.values.get("name", ()):
            yield from _of_key(at, at.value, java_type, semantics, has_default=bool(defaults))
            if defaults:
                yield from _of_default(at, at.value, defaults[0].value, java_type, semantics)
    elif given.name == "PropertyInject" and runtime is Runtime.MAIN and not defaults:
        for at in given.values.get("value", ()) if java_type in _PRIMITIVES else ():
            yield from _of_key(at, at.value, java_type, semantics)


def _by_spring(at: Text, java_type: str, semantics: Semantics) -> Iterator[Finding]:
    found = _SPRINGS_KEY.fullmatch(at.value)
    if found is None:
        if expected := expected_instead(at.value, java_type, semantics):
            message = f"Spring injects {quoted(at.value)} as it is, but it must be {expected}"
            yield Finding(at, message, "${" + at.value.strip("{}$") + "}", subject=at.value)
        elif re.fullmatch(r"#\{[\w.-]+\.[\w-]+\}", at.value):
            yield from _as_expression(at, at.value[2:-1], semantics)
        return

    key, default = found.groups()
    yield from _of_key(at, key, java_type, semantics)
    if default is not None:
        yield from _of_default(at, key, default, java_type, semantics)
    elif _is_list(key, semantics):
        message = f"{quoted(key)} is a list, and @Value only finds a single value"
        yield Finding(at, message, "join the items with commas", subject=key)


def _of_default(
    at: Text, key: str, default: str, java_type: str, semantics: Semantics
) -> list[Finding]:
    found = list(_unconverted(at, key, default, java_type, semantics))
    return found if found and _is_unset(key, semantics) else []


def _is_list(key: str, semantics: Semantics) -> bool:
    """YAML also reads a stand-in such as `[QUEUE_NAME]` as a list."""
    is_long = bool(semantics.properties.definitions(f"{key}[1]"))
    return is_long and fixed_entry(f"{key}[0]", semantics) is not None and _is_unset(key, semantics)


def _as_expression(at: Text, key: str, semantics: Semantics) -> Iterator[Finding]:
    known = container(semantics) if fixed_entry(key, semantics) else None
    root = key.partition(".")[0]
    if known and not known.listed and all(each.name != root for each in known.beans):
        message = f"Spring reads {quoted(at.value)} as an expression, and has no bean {root}"
        yield Finding(at, message, f"${{{key}}}", subject=key)


def _is_unset(key: str, semantics: Semantics) -> bool:
    if folded(key) in semantics.properties.folded_main_names() or is_deployment_setting(key):
        return False
    is_open = may_be_defined_outside(semantics) or may_load_unseen_keys(semantics)
    return not is_open and not is_set_elsewhere(key, semantics.facts, semantics)


def _of_key(
    at: Text, key: str, java_type: str, semantics: Semantics, has_default: bool = False
) -> Iterator[Finding]:
    # Whether something else may set the key takes many searches, so it is asked last.
    entry = semantics.properties.effective(key, None)
    found = list(_of_entry(at, key, entry, java_type, semantics, has_default)) if entry else []
    return iter(found if found and fixed_entry(key, semantics) else ())


def _of_entry(
    at: Text, key: str, entry: Property, java_type: str, semantics: Semantics, has_default: bool
) -> Iterator[Finding]:
    value = semantics.properties.value_of(entry).written.value
    for finding in _unconverted(at, key, value, java_type, semantics):
        yield replace(finding, related=((entry.value, "the value"),))

    if semantics.runtime is Runtime.QUARKUS:
        is_needed = short_type(java_type) in PLAIN_TYPES and not has_default
    else:
        is_needed = semantics.runtime is Runtime.SPRING_BOOT and java_type in _PRIMITIVES
    if is_needed and not entry.value.value and not _is_left_blank(entry, semantics):
        message = f"{quoted(key)} is empty, which counts as no value for this type"
        yield Finding(at, message, subject=key, related=((entry.key, "the definition"),))


def _is_left_blank(entry: Property, semantics: Semantics) -> bool:
    """Whether an empty value is likely to be a form that the deployment fills in."""
    entries = (it for it in semantics.properties.entries() if not semantics.in_tests(it.key))
    is_one_of_many = sum(not each.value.value for each in entries) > 1
    is_open = is_deployment_setting(entry.key.value) or may_load_unseen_keys(semantics)
    return is_one_of_many or is_open


def _unconverted(
    at: Text, key: str, value: str, java_type: str, semantics: Semantics
) -> Iterator[Finding]:
    if expected := expected_instead(value, java_type, semantics):
        # A placeholder such as `<port>` shows that the deployment gives the real value.
        is_stand_in = re.search(r"[<>]|^[A-Z]+_[A-Z_]+$|(?i:change|todo|override|xxx)", value)
        is_number = short_type(java_type) in PLAIN_TYPES
        is_stand_in = is_stand_in or (re.fullmatch("[A-Z]+", value) if is_number else None)
        message = f"the value of {quoted(key)} must be {expected}"
        yield Finding(at, message, level=Level.WARNING if is_stand_in else None, subject=key)


@also("refused-configuration")
def refused_binding(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    return iter(_refused_bindings(semantics))


@memoised
def _refused_bindings(semantics: Semantics) -> list[Finding]:
    name = "ConfigMapping" if semantics.runtime is Runtime.QUARKUS else "ConfigurationProperties"
    known = container(semantics) if semantics.facts.has_annotation(name) else None
    if known is None:
        return []
    from kit.semantics.classes import source_class

    found: list[Finding] = []
    for owner in (each.owner for each in known.beans if not each.producer):
        prefix = owner.annotations.get(name, "")
        is_bound = re.fullmatch(r"[a-z][a-z\d.-]*", prefix) and _is_needed(owner, known)
        declared = source_class(semantics, owner.full_name, False) if is_bound else None
        settings = (it for it in declared.annotations if it.type.endswith(name)) if declared else ()
        if declared and all(each.values.keys() <= {"prefix", "value"} for each in settings):
            check = _mapped if semantics.runtime is Runtime.QUARKUS else _bound
            found += check(owner, declared, prefix, semantics)
    return found


def _is_needed(owner: ManagedClass, known: Container) -> bool:
    certain = [each for each in known.beans if each.presence is Presence.CERTAIN]
    points = (point for bean in certain for point in bean.points)
    return any(it.owner is owner for it in certain) or any(
        each.type == owner.full_name and not each.annotations.get("Autowired") for each in points
    )


def _key_of(prefix: str, member: str, semantics: Semantics) -> str | None:
    """Returns the one key that names the member, in any spelling."""
    wanted = unseparated(f"{prefix}.{member}")
    keys = [key for key in semantics.properties.names if unseparated(key) == wanted]
    return keys[0] if len(keys) == 1 else None


def _bound(
    owner: ManagedClass, declared: "JavaClass", prefix: str, semantics: Semantics
) -> Iterator[Finding]:
    taken = _bound_members(declared)
    for name, java_type in taken.items():
        key = _key_of(prefix, name, semantics)
        if key and (entry := fixed_entry(key, semantics)) and owner.inner_annotations <= _PLAIN:
            yield from _of_key(entry.key, key, _full_type(java_type, semantics), semantics)

    plain = {"ConfigurationProperties", "Component", "Configuration", "Validated"}
    if owner.constructors or len(owner.types) > 1 or owner.annotations.keys() - plain:
        return
    if owner.inner_annotations - (_PLAIN - {"Value"}):
        return
    setters = {each.name for each in declared.methods if each.name.startswith("set")}
    for getter in (it for it in declared.methods if short_type(it.return_type) in PLAIN_TYPES):
        stem = re.sub("^(get|is)", "", getter.name)
        key = _key_of(prefix, stem, semantics) if stem != getter.name else None
        entry = fixed_entry(key, semantics) if key and f"set{stem}" not in setters else None
        if key and entry and not getter.parameters and not getter.is_private:
            # Spring Boot needs no setter for a value that the getter already returns.
            is_default = re.fullmatch(r"(?i)[0.]*|false|off|no|.*[$@].*", entry.value.value.strip())
            if not is_default and is_never_assigned(owner.full_name, stem, semantics):
                message = f"{owner.name.value} has no setter for {quoted(key)}"
                related = ((entry.key, "the property"),)
                yield Finding(owner.name, message, f"add set{stem}", subject=key, related=related)


def _bound_members(declared: "JavaClass") -> dict[str, str]:
    """Returns the type of each component of a record, or of each property with one setter."""
    constructors = [each for each in declared.methods if each.name == "<init>"]
    if declared.superclass == "java.lang.Record":
        parameters = constructors[0].parameters if len(constructors) == 1 else ()
        return {each.name: each.type for each in parameters if each.name}
    if any(each.parameters for each in constructors):
        return {}

    names = [each.name for each in declared.methods]
    setters = (it for it in declared.methods if it.name.startswith("set") and not it.is_private)
    single = (it for it in setters if len(it.parameters) == 1 and names.count(it.name) == 1)
    return {each.name.removeprefix("set"): each.parameters[0].type for each in single}


def _mapped(
    owner: ManagedClass, declared: "JavaClass", prefix: str, semantics: Semantics
) -> Iterator[Finding]:
    missing = []
    for method in () if has_method_bodies(owner.full_name, semantics) else declared.methods:
        names = {each.type.rpartition(".")[2] for each in method.annotations}
        if names - _PLAIN or re.search(r"\d|[A-Z]{2}|_", method.name):
            continue
        key = f"{prefix}.{'-'.join(words_of(method.name))}"
        java_type, has_default = _full_type(method.return_type, semantics), "WithDefault" in names
        if entry := fixed_entry(key, semantics):
            yield from _of_key(entry.key, key, java_type, semantics, has_default)
        elif not has_default and short_type(java_type) in PLAIN_TYPES:
            missing += [key] if _is_unset(key, semantics) else []

    # Several missing keys show that the deployment supplies them.
    if len(missing) != 1:
        return
    key = missing[0]
    if not may_come_from_deployment(semantics, key) and is_only_missing_key(semantics, key):
        message = f"no properties file defines {quoted(key)}, which {owner.name.value} needs"
        yield Finding(owner.name, message, "define it, or add @WithDefault", subject=key)
