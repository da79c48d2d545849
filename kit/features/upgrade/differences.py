"""Compares options and headers between two catalogs, ignoring differences in spelling."""

import re
from collections.abc import Iterator, Mapping

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind, Option
from kit.catalog_data.upgrades import MISSTATED_DEFAULTS, RENAMED_OPTIONS
from kit.near_names import near_names
from kit.semantics.conversions import is_listed
from kit.spellings import folded

Options = Mapping[str, Option]

_MILLISECONDS = {"": 1, "ms": 1, "milli": 1, "s": 1000, "second": 1000, "m": 60_000}
_MILLISECONDS |= {"minute": 60_000, "h": 3_600_000, "hour": 3_600_000}
_AMOUNT = re.compile(r"(-?[0-9]+(?:\.[0-9]+)?)[lfd]? ?(ms|milli|second|minute|hour|[smh]|)s?")


def changed_defaults(
    old: Entry, before: Options, after: Options, catalog: Catalog
) -> Iterator[tuple[Option, Option]]:
    """Compares the defaults that both sides state. `catalog` is the old version's."""
    for name, was in before.items():
        now = after.get(name)
        if now is None or was.default_value == now.default_value:
            continue
        if not (was.default_value and now.default_value):
            continue

        is_respelt = _meaning(was.default_value) == _meaning(now.default_value)
        # For example, the default of avro's `library` was given as the name of a data format.
        was_misstated = bool(was.enum) and not is_listed(was.default_value, was)
        if (owners := MISSTATED_DEFAULTS.get((name, was.default_value))) is not None:
            was_misstated = not owners or old.name in owners
        if not (is_respelt or was_misstated or went_to_milliseconds(old, was, now, catalog)):
            yield was, now


def went_to_milliseconds(old: Entry, was: Option, now: Option, catalog: Catalog) -> bool:
    """Whether a number of seconds became a duration. The default then only looks different."""
    if not (was.default_value and was.default_value.isdecimal() and now.default_value):
        return False
    if not 0 < int(was.default_value) * 1000 == _meaning(now.default_value):
        return False

    described = catalog.described(old.kind, old.name) or old
    option = (described.component_options | described.options).get(was.name, was)
    return re.search(r"\bseconds\b", option.description) is not None


def _meaning(default: str) -> float | str:
    """Normalises a default, so that `3 minutes` equals `180000` and `A-B` equals `A_B`."""
    text = default.strip().lower()
    if amount := _AMOUNT.fullmatch(text):
        return float(amount[1]) * _MILLISECONDS[amount[2]]
    return re.sub(r"[-_/ ]", "", text) if re.search("[a-z]", text) else text


def new_name(name: str, after: Options) -> str | None:
    """Returns what a removed option is certainly called now, such as `key` for `keyRef`."""
    renamed = RENAMED_OPTIONS.get(name) or re.sub("(Ref|Name)$", "", name)
    return renamed if renamed in after else None


def successor(name: str, before: Options, after: Options) -> str | None:
    """Returns a removed option's new name, or else the new option that resembles it."""
    added = {each: after[each] for each in after.keys() - before.keys()}
    renamed = new_name(name, after if name in RENAMED_OPTIONS else added)
    return renamed or next(iter(near_names(name, added.keys())), None)


def keys_in_groups(name: str, target: Catalog) -> list[str]:
    """Returns the keys that a moved option may have: `traceEnabled` is `camel.trace.enabled`."""
    groups = (target.entry(Kind.PROPERTY_GROUP, it) for it in target.names(Kind.PROPERTY_GROUP))
    return [
        f"{group.name}.{option}"
        for group in filter(None, groups)
        for option in group.options
        if folded(name) in (folded(option), folded(group.name.removeprefix("camel.") + option))
    ]


def changed_headers(old: Entry, new: Entry) -> dict[str, str | None]:
    """Maps each removed header to the new value of its Java constant, if there is one."""
    by_constant = {_field_of(header): header.name for header in new.headers.values()}
    by_constant.pop("", None)
    # Camel finds a header whatever its case.
    kept = {name.lower() for name in new.headers}
    return {
        name: by_constant.get(_field_of(header))
        for name, header in old.headers.items()
        if name.lower() not in kept
    }


def _field_of(header: Option) -> str:
    return header.constant_name.rpartition("#")[2]
