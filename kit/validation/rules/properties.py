"""Rules about the keys of `camel.*` properties."""

from collections.abc import Iterator

from msgspec.structs import replace

from kit.catalog_data import behaviours
from kit.catalog_data.entries import Entry, Kind
from kit.catalog_data.option_quirks import has_setter
from kit.project.binding import Runtime
from kit.semantics.bound_property import BoundProperty
from kit.semantics.llm_tools.wiring import is_misplaced_mcp_key
from kit.semantics.model import Semantics
from kit.semantics.setting import find_option
from kit.validation.report import Level
from kit.validation.rule import Finding, also, misspelt, quoted, rule
from kit.validation.unknown_names import unknown_name
from kit.workspace.query_group import memoised


@also("unknown-component")
def unknown_component(entry: BoundProperty, semantics: Semantics) -> Iterator[Finding]:
    return _unknown_owner(Kind.COMPONENT, entry, semantics)


@also("unknown-language")
def unknown_language(entry: BoundProperty, semantics: Semantics) -> Iterator[Finding]:
    return _unknown_owner(Kind.LANGUAGE, entry, semantics)


@rule("unknown-data-format", Level.ERROR)
def unknown_data_format(entry: BoundProperty, semantics: Semantics) -> Iterator[Finding]:
    """The bound Camel version has no data format of this name.

    ```properties wrong
    camel.dataformat.jakson.prettyPrint = true
    ```
    ```properties right
    camel.dataformat.jackson.prettyPrint = true
    ```
    """
    return _unknown_owner(Kind.DATA_FORMAT, entry, semantics)


def _unknown_owner(kind: Kind, entry: BoundProperty, semantics: Semantics) -> Iterator[Finding]:
    name = entry.owner_name
    if entry.kind is kind and name and not entry.owner and not semantics.declares(kind, name.value):
        yield from _as_runtime_takes_it(unknown_name(kind, name, semantics), entry, semantics)


@also("unknown-option")
def unknown_option(entry: BoundProperty, semantics: Semantics) -> Iterator[Finding]:
    owner, name = entry.owner, entry.option_name
    if owner is None or name is None or _has_moved(entry, semantics):
        return
    if is_misplaced_mcp_key(entry.entry, semantics):
        return
    if not name.value:
        message = f"{quoted(entry.entry.key.value)} names no option of {owner.name}"
        is_ignored = owner.kind is Kind.PROPERTY_GROUP and not entry.entry.key.value.endswith(".")
        finding = Finding(entry.entry.key, message, level=Level.WARNING if is_ignored else None)
        yield from _as_runtime_takes_it(finding, entry, semantics)
        return

    message = f"{owner.name} has no option {quoted(name.value)} in {semantics.camel}"
    if entry.setting:
        on_spring = semantics.runtime is Runtime.SPRING_BOOT
        if on_spring or has_setter(owner, entry.setting.option.name, semantics.release):
            return
        finding = Finding(name, f"{message}: set it where it is used", subject=name.value)
    elif _is_known_to_jars(entry, owner, name.value, semantics):
        return
    elif owner.kind is Kind.COMPONENT and find_option(owner.options, name.value):
        message += ": it is an endpoint option, so set it in the URI"
        finding = Finding(name, message, subject=name.value)
    elif owner.kind is Kind.PROPERTY_GROUP and semantics.catalog.keys_caveat:
        message += f", unless it is Spring Boot's own: {semantics.catalog.keys_caveat}"
        finding = misspelt(name, message, entry.options, Level.UNVERIFIED)
    else:
        finding = _in_same_style(misspelt(name, message, entry.options))
        if _may_be_starters_own(owner, semantics) and not finding.replacement:
            message += ", unless its starter adds it"
            finding = replace(finding, message=message, level=Level.UNVERIFIED)
    yield from _as_runtime_takes_it(finding, entry, semantics)


def _may_be_starters_own(owner: Entry, semantics: Semantics) -> bool:
    """Starters of their own bind these groups, and only their jars list all of the keys."""
    is_starters = owner.name.startswith(("camel.metrics", "camel.cluster.", "camel.opentelemetry"))
    on_spring = semantics.runtime is Runtime.SPRING_BOOT
    return is_starters and on_spring and not semantics.jars().is_complete


def _is_known_to_jars(
    entry: BoundProperty, owner: Entry, option: str, semantics: Semantics
) -> bool:
    """Spring Boot's starters list their own keys, and Camel Main uses any setter of a component."""
    from kit.semantics.component_classes import component_takes, is_starters_key

    if semantics.runtime is Runtime.SPRING_BOOT:
        return is_starters_key(semantics, entry.entry.key.value)
    return component_takes(owner, option, semantics)


@also("invalid-value")
def empty_value(entry: BoundProperty, semantics: Semantics) -> Iterator[Finding]:
    setting = entry.setting
    if setting and not entry.entry.value.value.strip() and semantics.runtime is Runtime.MAIN:
        message = f"{quoted(entry.entry.key.value)} has no value, which Camel Main refuses"
        finding = Finding(setting.name, message, subject=setting.option.name)
        yield from _as_runtime_takes_it(finding, entry, semantics)


@rule("ignored-property", Level.WARNING)
def ignored_property(entry: BoundProperty, semantics: Semantics) -> Iterator[Finding]:
    """A `camel.*` key is not in any group that the bound version reads, so it has no effect.

    On Spring Boot, the same holds for a component's key if the build lacks the component's
    starter. Keys that the project uses as its own placeholders are not reported.

    ```properties wrong
    camel.mian.name = orders
    ```
    ```properties right
    camel.main.name = orders
    ```
    """
    name, key = entry.owner_name, entry.entry.key
    if entry.kind is not Kind.PROPERTY_GROUP or name is None or entry.setting:
        return
    if entry.owner and not _has_moved(entry, semantics):
        return
    if not semantics.properties.is_loaded(key.source.path) or _is_used(entry, semantics):
        return
    if is_misplaced_mcp_key(entry.entry, semantics):
        return

    if name.value == "springboot":
        if _has_moved(entry, semantics):
            message = f"{semantics.camel} ignores {quoted(key.value)}: it has moved to camel.main"
            key_now = "camel.main" + key.value.removeprefix("camel.springboot")
            yield Finding(name, message, key_now, subject=key.value)
        return

    message = f"{semantics.camel} reads no properties under {quoted('camel.' + name.value)}"
    groups = [group.split(".")[1] for group in semantics.catalog.names(Kind.PROPERTY_GROUP)]
    finding = misspelt(name, message, [*groups, "component", "dataformat", "language", "beans"])
    # Starters and extensions bring groups of their own, which no catalog lists.
    if semantics.runtime is Runtime.MAIN or finding.replacement:
        yield replace(finding, subject=key.value)


@also("ignored-property")
def key_without_starter(entry: BoundProperty, semantics: Semantics) -> Iterator[Finding]:
    key, starter = entry.entry.key, entry.lacking_starter
    is_read = starter and semantics.properties.is_loaded(key.source.path)
    if is_read and not _is_used(entry, semantics):
        message = f"Spring Boot ignores {quoted(key.value)}: {starter} is not a dependency"
        yield Finding(key, message, subject=key.value)


def _as_runtime_takes_it(
    finding: Finding, entry: BoundProperty, semantics: Semantics
) -> Iterator[Finding]:
    """Camel Main refuses a key that it can't bind. Spring Boot, up to 4.22, ignores it."""
    key = entry.entry.key
    fail_fast = _fails_fast(semantics)
    is_lenient = semantics.release in behaviours.SPRING_BOOT_IGNORES_UNKNOWN_KEYS
    is_ignored = semantics.runtime is Runtime.SPRING_BOOT and is_lenient
    if key.value.startswith("camel.component.stub."):
        is_ignored |= semantics.release in behaviours.STUB_IGNORES_UNKNOWN_PROPERTIES
    if fail_fast and not is_ignored and semantics.properties.is_loaded(key.source.path):
        yield finding
    elif not _is_used(entry, semantics):
        yield replace(finding, level=finding.level or Level.WARNING)


def _has_moved(entry: BoundProperty, semantics: Semantics) -> bool:
    is_dropped = semantics.release in behaviours.SPRING_BOOT_DROPS_OWN_KEYS
    is_gone = semantics.runtime is not Runtime.SPRING_BOOT or is_dropped
    return is_gone and entry.entry.key.value.startswith("camel.springboot.")


@memoised
def _fails_fast(semantics: Semantics) -> bool:
    spellings = ("autoConfigurationFailFast", "auto-configuration-fail-fast")
    entries = (semantics.properties.effective(f"camel.main.{each}", None) for each in spellings)
    return not any(entry and entry.value.value.lower() == "false" for entry in entries)


def _is_used(entry: BoundProperty, semantics: Semantics) -> bool:
    """Whether the project uses the key as `{{key}}`, as `${key}` or as a string in Java."""
    key, facts = entry.entry.key.value, semantics.facts_for(entry.entry.key)
    return facts.has_text(f"{{{key}", f"{{?{key}") or facts.has_string(key)


def _in_same_style(finding: Finding) -> Finding:
    """Someone who writes `max-poll-records` wants the suggestion with dashes."""
    if "-" not in finding.at.value or finding.suggestion is None:
        return finding
    dashed = "".join(f"-{each.lower()}" if each.isupper() else each for each in finding.suggestion)
    return replace(finding, suggestion=dashed, replacement=finding.replacement and dashed)
