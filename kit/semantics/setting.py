"""An option that is given a value, wherever that is written."""

from collections.abc import Mapping
from enum import IntEnum, auto

from kit.catalog_data.entries import Entry, Option
from kit.record import Record
from kit.semantics.property_values import Resolved
from kit.sources.text import Text
from kit.spellings import folded


class Place(IntEnum):
    """Where a setting is written, which decides the code that converts its value."""

    PATH = auto()
    QUERY = auto()
    PARAMETERS = auto()
    PROPERTY = auto()
    SPRING_PROPERTY = auto()
    STEP = auto()


class Setting(Record, frozen=True, gc=False):
    owner: Entry
    option: Option
    name: Text
    value: Text
    """With its placeholders resolved, and without `RAW()`."""

    place: Place
    nested: bool = False
    """Whether the name continues into the option, as a map's key or an object's property."""

    resolved: Resolved | None = None
    """What the value was resolved as part of, if placeholders gave any of it."""

    @property
    def at(self) -> Text:
        """The place for a finding: the value, or the name if the value is defined elsewhere."""
        resolution = self.resolved and self.resolved.resolution
        if self.value.value and not (resolution and resolution.placeholders):
            return self.value
        return self.name


def find_option(options: Mapping[str, Option], name: str) -> tuple[Option, bool] | None:
    """Returns the option that a name binds to, and whether the name continues into it."""
    if option := options.get(name):
        return option, False

    wanted = folded(name)
    head = wanted.replace("[", ".").partition(".")[0]
    under_prefix = within = None
    for option in options.values():
        known = option.name.lower()
        if known == wanted:
            return option, False
        if option.prefix and wanted.startswith(folded(option.prefix)):
            under_prefix = option
        elif known == head and option.type in ("object", "array"):
            within = option

    found = under_prefix or within
    return (found, True) if found else None


def required_options(entry: Entry) -> list[Option]:
    """Returns the required options that have no default."""
    return [each for each in entry.options.values() if each.required and not each.default_value]
