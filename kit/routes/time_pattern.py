"""Reads `1h30m` and its like the way Camel's TimeUtils does, mistakes included."""

import re

from kit.catalog_data import behaviours

_LONG = range(-(2**63), 2**63)
_MILLISECONDS = {"d": 86_400_000, "h": 3_600_000, "m": 60_000, "s": 1_000, "ms": 1}

_PLAIN = re.compile(
    r"[-+]?(?:\d+d(?:ays?)?)?(?:\d+h(?:ours?|rs?)?)?(?:\d+m(?:ins?|inutes?)?)?"
    r"(?:\d+s(?:ecs?|econds?)?)?(?:\d+ms)?"
)
_GROUP = re.compile(
    r"(\d{1,18}) ?(ms|millis?|d(?:ays?)?|h(?:ours?)?|m(?:ins?|inutes?)?|s(?:ecs?|econds?)?) *",
    re.IGNORECASE,
)


def parse_long(text: str) -> int | None:
    """Parses a number like Java's Long.parseLong, or returns None."""
    if re.fullmatch(r"[-+]?0*[0-9]{1,19}", text) and len(text) < 99 and int(text) in _LONG:
        return int(text)
    return None


def to_milliseconds(text: str, release: tuple[int, ...]) -> int | None:
    """Returns the duration that Camel reads from the text, or None if Camel refuses it."""
    if re.fullmatch("-?[0-9]*", text):
        return parse_long(text)
    return _strictly(text) if release in behaviours.STRICT_DURATIONS else _leniently(text)


def is_read_as_meant(text: str, release: tuple[int, ...]) -> bool:
    """Returns False if Camel drops part of the text: `5S` is 0, and `60darn` is 60 days."""
    if release in behaviours.STRICT_DURATIONS:
        return True
    return bool(re.fullmatch("-?[0-9]+", text) or _PLAIN.fullmatch(text))


def _leniently(text: str) -> int | None:
    # The text before the first of each unit letter must be a number. What is left is dropped.
    total = 0
    for unit, milliseconds in _MILLISECONDS.items():
        at = text.find(unit)
        in_ms = text[at : at + 2] == "ms" if unit == "m" else text[at - 1 : at + 1] == "ms"
        if at < 0 or (in_ms and unit in ("m", "s")):
            continue
        number = parse_long(text[:at])
        if number is None:
            return None
        total += number * milliseconds
        text = text[at + 1 :]
    return total


def _strictly(text: str) -> int | None:
    if _GROUP.sub("", text).strip():
        return None
    return sum(
        int(number) * _MILLISECONDS["ms" if unit[:3] in ("ms", "mil") else unit[0]]
        for number, unit in _GROUP.findall(text.lower())
    )
