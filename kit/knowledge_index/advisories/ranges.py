"""Reads the free text in which advisories say which versions are affected and fixed."""

import re
from typing import NamedTuple

from kit.record import Record

_STAGES = {"m": 0, "rc": 1, "snapshot": 2}
_FINAL = 3

_VERSION = r"[0-9]{1,4}\.[0-9]{1,4}(?:\.(?:[0-9]{1,4}|x))?(?:-(?:m|rc)[0-9]{1,3})?(?![\w-]|\.\w)"
_EXCLUDING = r"(?:before|prior to|earlier than|below|<)"
_INCLUDING = r"(?:up to and including|up to|through|to|-|<=)"
_RANGE = re.compile(
    rf"(?:from |>= ?)?(?P<start>{_VERSION})"
    rf"(?: (?:{_EXCLUDING} (?P<before>{_VERSION})|{_INCLUDING} (?P<last>{_VERSION}))"
    rf"|(?P<onwards> (?:(?:and|or) (?:newer|later|above)|onwards?)))?"
    rf"|{_EXCLUDING} (?P<all_before>{_VERSION})"
    rf"|(?:up to and including|up to|through) (?P<all_through>{_VERSION})"
)
_NOISE = re.compile(
    r"\([0-9.x]+ (lts )?(line|lts|stream)\)|\(lts\)|this issue affects"
    r"|(apache )?camel( k\b| [a-z]+(?=:))?:?|\b(all )?versions?\b"
)
_SEPARATORS = re.compile(r"(?:[\s,.;]|and\b)*+")


class Version(NamedTuple):
    """A version that sorts as Camel's do: milestones, release candidates, then the release."""

    major: int
    minor: int
    patch: int = 0
    stage: int = _FINAL
    number: int = 0

    @classmethod
    def of(cls, text: str) -> "Version":
        """Parses a version. A vendor's build, such as 4.8.3.redhat-00004, counts as 4.8.3."""
        numbers = re.match(r"([0-9]+)(?:\.([0-9]+))?(?:\.([0-9]+))?", text)
        if not numbers:
            raise ValueError(f"{text!r} is not a version")

        major, minor, patch = (int(number or 0) for number in numbers.groups())
        if stage := re.fullmatch(r"[.-](m|rc|snapshot)([0-9]*)", text[numbers.end() :].lower()):
            return cls(major, minor, patch, _STAGES[stage[1]], int(stage[2] or 0))
        return cls(major, minor, patch)

    @property
    def line(self) -> tuple[int, int]:
        return self.major, self.minor


_FIRST = Version(0, 0, 0, 0)
_ENDLESS = Version(10_000, 0)


class Range(Record, frozen=True):
    start: Version
    end: Version
    """The first version after the range."""

    def __contains__(self, version: Version) -> bool:
        return self.start <= version < self.end


def parse_affected(text: str) -> tuple[Range, ...] | None:
    """Returns the ranges, or None if any word is unknown, since it could widen a range."""
    text = " ".join(_NOISE.sub(" ", " ".join(text.lower().split())).split())
    ranges = []
    position = _skip(text, 0)
    while position < len(text):
        found = _RANGE.match(text, position)
        if not found or (parsed := _range(found)).end < parsed.start:
            return None
        ranges.append(parsed)
        position = _skip(text, found.end())
    return tuple(ranges) or None


def parse_fixed(text: str) -> tuple[str, ...]:
    """Returns the versions that the text lists, in order."""
    found = {match.upper() for match in re.findall(_VERSION, text.lower()) if "x" not in match}
    return tuple(sorted(found, key=Version.of))


def _skip(text: str, position: int) -> int:
    separators = _SEPARATORS.match(text, position)
    return separators.end() if separators else position


def _range(found: re.Match[str]) -> Range:
    start = Version.of(found["start"]) if found["start"] else _FIRST
    if before := found["before"] or found["all_before"]:
        return Range(start, Version.of(before))
    if last := found["last"] or found["all_through"]:
        return Range(start, _after(last))
    if found["onwards"] or not found[0][0].isdigit():
        return Range(start, _ENDLESS)
    return Range(start, _after(found["start"]))


def _after(text: str) -> Version:
    """Returns the next version. `2.22.x` and `2.22` stand for the whole line."""
    version = Version.of(text)
    if text.endswith("x") or text.count(".") == 1:
        return Version(version.major, version.minor + 1, 0, 0)
    return version._replace(number=version.number + 1)
