"""A `camel.*` property, matched to the component, data format, language or group it sets."""

import re

from kit.catalog_data.entries import Entry, Kind, Option
from kit.catalog_data.option_quirks import FREE_FORM_GROUPS, SWITCH_KEYS
from kit.errors import TemporaryError
from kit.project.application import Need, Property
from kit.project.binding import Runtime
from kit.project.classpath import classpath
from kit.record import Record
from kit.routes.uri import without_raw
from kit.semantics.model import Semantics
from kit.semantics.property_values import Resolved
from kit.semantics.setting import Place, Setting, find_option
from kit.sources.text import Text
from kit.spellings import folded
from kit.workspace.query_group import memoised

_KINDS = {kind.value: kind for kind in (Kind.COMPONENT, Kind.DATA_FORMAT, Kind.LANGUAGE)}
_WORD_START = re.compile(r"(?<=[^A-Z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])")


class BoundProperty(Record, frozen=True):
    entry: Property
    resolved: Resolved
    kind: Kind | None = None
    """None for a key that is free-form, or is one of Camel's switches."""

    owner_name: Text | None = None
    owner: Entry | None = None
    options: dict[str, Option] = {}
    option_name: Text | None = None
    setting: Setting | None = None
    lacking_starter: str | None = None
    """The starter that would bind the key. Without it, the key is an ordinary property."""


def bind_property(entry: Property, semantics: Semantics) -> BoundProperty:
    """Takes an entry whose key starts with `camel.`."""
    resolved = semantics.properties.value_of(entry)
    rest = entry.key.part(len("camel."))
    group = re.split(r"[.\[]", rest.value, maxsplit=1)[0]
    if folded(group) in FREE_FORM_GROUPS:
        return BoundProperty(entry, resolved)

    if kind := _KINDS.get(group):
        rest = rest.part(len(group) + 1)
        name = rest.part(0, len(rest.value.partition(".")[0]))
        is_pattern = "*" in name.value or name.value.startswith("?")
        if is_pattern or rest.value.lower() in SWITCH_KEYS or name.value == "properties":
            return BoundProperty(entry, resolved)
        owner = _catalog_entry(kind, name.value, semantics)
        if owner and kind is not Kind.LANGUAGE and _lacks_starter(semantics, owner.artifact_id):
            return BoundProperty(entry, resolved, lacking_starter=owner.artifact_id)
    else:
        kind = Kind.PROPERTY_GROUP
        name, owner = _group(rest, semantics)

    option_name = rest.part(len(name.value) + 1)
    is_switch = kind is not Kind.PROPERTY_GROUP and option_name.value.lower() in SWITCH_KEYS
    # Camel passes over a key marked with `?` if it can't bind it.
    if is_switch or option_name.value.startswith("?"):
        return BoundProperty(entry, resolved)
    if owner is None:
        return BoundProperty(entry, resolved, kind, name, option_name=option_name)

    options = owner.component_options if kind is Kind.COMPONENT else owner.options
    on_spring = semantics.runtime is Runtime.SPRING_BOOT
    setting = None
    if found := _option(option_name.value, owner, options, on_spring):
        place = Place.SPRING_PROPERTY if on_spring else Place.PROPERTY
        text = resolved.text
        value = without_raw(text.part(0, len(text.value.rstrip())))
        setting = Setting(owner, found[0], option_name, value, place, found[1], resolved)
    return BoundProperty(entry, resolved, kind, name, owner, options, option_name, setting)


@memoised
def _lacks_starter(semantics: Semantics, artifact: str) -> bool:
    """Returns whether a Spring Boot application certainly doesn't depend on the starter."""
    build = semantics.application.build
    if build is None or semantics.is_snippet or not artifact.endswith("-starter"):
        return False
    if any(each.artifact == artifact for each in build.dependencies):
        return False

    try:
        tree = classpath(semantics.application, semantics.repositories, [Need((artifact,))])
    except TemporaryError:
        semantics.queries.expire()
        return False
    # A module without Camel's own starter is a library, whose user may bring the others.
    present = {each.artifact for each in tree.artifacts}
    return tree.complete and artifact not in present and "camel-spring-boot-starter" in present


def _option(
    name: str, owner: Entry, options: dict[str, Option], on_spring: bool
) -> tuple[Option, bool] | None:
    if found := find_option(options, name.replace("_", "") if on_spring else name):
        return found
    if owner.kind is Kind.PROPERTY_GROUP and not on_spring:
        # Camel Main's own groups also take `uuid.generator` for `uuidGenerator`, spelt just so.
        found = find_option(options, name.replace(".", ""))
        return found if found and _WORD_START.sub(".", found[0].name).lower() == name else None
    if owner.name == "camel.rest" and on_spring:
        # Spring Boot names the maps in the singular, as the model does: `api-property.api.title`.
        return find_option(options, re.sub(r"(?i)property(?=[.\[])", "properties", name, count=1))
    if owner.kind is Kind.DATA_FORMAT and folded(name).endswith("typename"):
        # The classes have `unmarshalTypeName` beside the model's `unmarshalType`.
        return find_option(options, folded(name).removesuffix("name"))
    return None


def _catalog_entry(kind: Kind, name: str, semantics: Semantics) -> Entry | None:
    catalog = semantics.catalog
    found = semantics.component(name) if kind is Kind.COMPONENT else catalog.entry(kind, name)
    if found or semantics.declares(kind, name):
        return found

    # Spring Boot names a starter's prefix for its class: `mail` sets smtp, imap and the rest.
    if semantics.runtime is not Runtime.SPRING_BOOT:
        return None

    for other in catalog.summaries(kind):
        class_name = other.java_type.rpartition(".")[2].lower().removesuffix(kind.value)
        if folded(name) in (folded(other.name), class_name):
            return catalog.entry(kind, other.name)
    return None


def _group(rest: Text, semantics: Semantics) -> tuple[Text, Entry | None]:
    """Returns the longest group that the key starts with: `vault.aws` rather than `vault`."""
    groups = _groups_by_spelling(semantics)
    words = rest.value.split(".", 3)
    for count in (3, 2, 1):
        name = ".".join(words[:count])
        if len(words) >= count and (group := groups.get(folded(name))):
            return rest.part(0, len(name)), semantics.catalog.entry(Kind.PROPERTY_GROUP, group)
    return rest.part(0, len(words[0])), None


@memoised
def _groups_by_spelling(semantics: Semantics) -> dict[str, str]:
    names = semantics.catalog.names(Kind.PROPERTY_GROUP)
    return {folded(name.removeprefix("camel.")): name for name in names}
