"""An advisory from the catalog jar or the site, and the version ranges in its free text."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from kit.errors import UsageError
from kit.knowledge_index.pages import Block, Page, Section, name_of, url_of
from kit.record import Record

CVE_ID = re.compile(r"CVE-[0-9]{4}-[0-9]{4,9}")

_LABELS = ("Severity", "Versions affected", "Versions fixed", "Published")
_ARTIFACT = re.compile(r"(?<![\w/-])camel-[a-z][a-z0-9]*(?:-[a-z0-9]+)*", re.IGNORECASE)
_NOT_AN_ARTIFACT = re.compile(r"camel-([a-z]+ed|namespace|specific|internal|level|case)\b")
_SUBJECT_FIRST = re.compile(r"(?:Apache Camel: )?((?:Camel-[\w-]++(?:, | and | / |/)?)+):", re.I)

# These number their releases apart from Camel's.
_OTHER_PRODUCT = r"(K|Karavan|Quarkus|Kafka Connector)\b"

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


class Advisory(Record, frozen=True):
    cve: str
    severity: str = ""
    summary: str = ""
    affected: str = ""
    fixed: str = ""
    mitigation: str = ""
    date: str = ""
    components: tuple[str, ...] = ()
    """Every `camel-*` word of the text, so also those that are only mentioned."""

    description: str = ""

    @property
    def path(self) -> str:
        return f"security/{self.cve}.html"

    @property
    def url(self) -> str:
        return url_of(self.path)

    @property
    def product(self) -> str:
        """Returns `Camel`, or the subproject whose versions the ranges refer to."""
        named = (
            re.search(f"Camel {_OTHER_PRODUCT}", self.affected)
            or re.search(f"affects Apache Camel {_OTHER_PRODUCT}", self.description)
            or re.match(f"(?:Apache )?(?:Camel[ -])?{_OTHER_PRODUCT}", self.summary)
        )
        return f"Camel {named[1]}" if named else "Camel"

    @property
    def subjects(self) -> tuple[str, ...]:
        """Returns the components in its summary, or else all that it mentions."""
        first = _SUBJECT_FIRST.match(self.summary)
        return artifacts_in(first[1] if first else self.summary) or self.mentioned

    @property
    def mentioned(self) -> tuple[str, ...]:
        return artifacts_in(" ".join(self.components))


def checked_cve(text: str) -> str:
    if not CVE_ID.fullmatch(cve := text.strip().upper()):
        raise UsageError(f"{text[:40]!r} is not a CVE id, such as CVE-2025-27636")
    return cve


def artifacts_in(text: str) -> tuple[str, ...]:
    words = {word.lower() for word in _ARTIFACT.findall(text)}
    return tuple(sorted(word for word in words if not _NOT_AN_ARTIFACT.match(word)))


def advisory_in(page: Page) -> Advisory | None:
    """Reads both layouts: a heading for each field, or label and value paragraphs at the end."""
    cve = name_of(page.path)
    if not CVE_ID.fullmatch(cve):
        return None

    fields: dict[str, str] = {}
    for section in page.sections:
        name = section.headings[-1] if section.headings else "Summary"
        fields[name.lower()] = section.text
        for label, value in pairwise(block.text for block in section.blocks):
            if label in _LABELS and value not in _LABELS:
                fields[label.lower()] = value

    date = ""
    with suppress(ValueError):
        date = datetime.strptime(fields.get("published", ""), "%B %d, %Y").date().isoformat()

    prose = [fields.get(name, "") for name in ("summary", "description", "mitigation")]
    return Advisory(
        cve,
        severity=fields.get("severity", "").upper(),
        summary=prose[0],
        affected=fields.get("versions affected", ""),
        fixed=fields.get("versions fixed", ""),
        mitigation=prose[2],
        date=date,
        components=artifacts_in(" ".join(prose)),
        description=prose[1],
    )


def page_of(advisory: Advisory) -> Page:
    """Turns an advisory from the jar into a page that can be searched."""
    fields = {
        "Summary": advisory.summary,
        "Severity": advisory.severity,
        "Versions affected": advisory.affected,
        "Versions fixed": advisory.fixed,
        "Mitigation": advisory.mitigation,
    }
    sections = (Section((name,), "", (Block(text),)) for name, text in fields.items() if text)
    return Page(advisory.path, f"Apache Camel security advisory: {advisory.cve}", tuple(sections))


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
