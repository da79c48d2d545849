"""Matches a header's name with the one that a component knows it by in the bound version."""

from collections.abc import Iterable
from functools import lru_cache

from kit.catalog_data.message_effects import ONCE_UNPREFIXED
from kit.semantics.flow.names import Named, Names
from kit.spellings import unseparated


def meant_header(name: str, listed: Iterable[str], scheme: str = "") -> str | None:
    """Returns the listed header that `name` is an earlier, a later or a shortened name of.

    For `CamelKafkaKey`, such names are `kafka.KEY`, `kafkaKey` and `KafkaConstants.KEY`.
    """
    spelling = _spelling(name)
    wanted = {spelling, f"{scheme}{spelling}" if scheme in ONCE_UNPREFIXED else spelling}
    others = (each for each in listed if each.lower() != name.lower() and _is_prefixed(each))
    return next((each for each in others if _spelling(each) in wanted), None)


def listed_name_for(name: str, headers: Names) -> Named | None:
    """Returns the header that a component has set, if `name` is another name for it."""
    listed = {each.name: each for each in headers.present() if each.is_from_component}
    return listed.get(meant_header(name, listed) or "") if listed else None


def _is_prefixed(name: str) -> bool:
    return name.startswith("Camel") or "." in name


@lru_cache(maxsize=4096)
def _spelling(name: str) -> str:
    return unseparated(name.replace("Constants.", "").replace(".", "")).removeprefix("camel")
