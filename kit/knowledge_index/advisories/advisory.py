"""An advisory, as the catalog jar or a page of the site gives it."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import pairwise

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
