"""Every component, EIP, data format, language and Kamelet that an application names."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from kit.catalog_data.entries import Entry, Kind
from kit.record import Record
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.templates import Templates
from kit.semantics.usage import uses
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.reporting.redaction import Redaction
from kit.validation.rule import Finding
from kit.validation.rule_runner import run_rules

Proof = Literal["VERIFIED", "NOT_FOUND", "UNVERIFIED"]

KAMELET = "kamelet"
_KINDS = (Kind.COMPONENT, Kind.MODEL, Kind.DATA_FORMAT, Kind.LANGUAGE, KAMELET)
_KINDS_BY_RULE = {
    "unknown-component": Kind.COMPONENT,
    "unknown-data-format": Kind.DATA_FORMAT,
    "unknown-language": Kind.LANGUAGE,
    "unknown-kamelet": KAMELET,
}


class Item(Record, frozen=True):
    kind: str
    name: str
    status: Proof
    at: Text
    entry: Entry | None = None
    reason: str | None = None
    candidate: str | None = None


def own_files(semantics: Semantics) -> set[Path]:
    """The Camel files that were asked about. A Citrus test names nothing of Camel's catalog."""
    contents = semantics.contents
    tests = {source.path for source in contents.citrus_tests}
    return contents.camel_files() - tests - semantics.unreported


def inventory(semantics: Semantics) -> list[list[Item]]:
    """The uses of each name, by kind and name. A suppressed finding hides nothing here."""
    endpoints = semantics.once(whole_application).endpoints
    redaction = Redaction(semantics, [])
    items = [
        *(
            Item(use.entry.kind, use.entry.name, "VERIFIED", use.at, use.entry)
            for use in uses(semantics)
        ),
        *_absent(semantics, redaction),
        *filter(None, (_outside_catalog(endpoint, semantics) for endpoint in endpoints)),
    ]

    # Profiles give one use several times.
    by_name: dict[tuple[int, str], dict[tuple[Path, int, int, int], Item]] = {}
    for item in items:
        if semantics.is_reported(item.at):
            place = (item.at.source.path, item.at.line, item.at.column, item.at.offset)
            by_name.setdefault((_KINDS.index(item.kind), item.name), {}).setdefault(place, item)
    return [[places[place] for place in sorted(places)] for _, places in sorted(by_name.items())]


def _absent(semantics: Semantics, redaction: Redaction) -> Iterator[Item]:
    languages = semantics.catalog.names(Kind.LANGUAGE)
    for problem in run_rules(semantics):
        kind = _KINDS_BY_RULE.get(problem.rule)
        if problem.rule == "unknown-key" and problem.message.startswith("there is no step "):
            kind = Kind.MODEL
        # Where a language may stand, so may the step's own options.
        is_option = kind is Kind.LANGUAGE and problem.suggestion not in (None, *languages)
        if kind and not is_option:
            yield _item(kind, problem, redaction)


def _item(kind: str, problem: Finding, redaction: Redaction) -> Item:
    at = problem.at
    status: Proof = "UNVERIFIED" if problem.level is Level.UNVERIFIED else "NOT_FOUND"
    name = redaction.sentence((problem.subject or at.value)[:80], at)
    # Further sentences name this machine's folders, and a record is meant to be passed on.
    reason = redaction.sentence(problem.message.partition(". ")[0], at)
    return Item(kind, name, status, at, None, reason, problem.suggestion)


def _outside_catalog(endpoint: BoundEndpoint, semantics: Semantics) -> Item | None:
    """A Kamelet that exists, or a component about which the catalog can't be asked."""
    scheme = endpoint.uri.scheme
    if endpoint.component is None:
        if COMPUTED in scheme.value:
            reason = "its scheme is only known at run time"
            return Item(Kind.COMPONENT, "(computed)", "UNVERIFIED", scheme, reason=reason)
        if semantics.declares(Kind.COMPONENT, scheme.value):
            reason = "the application's own"
            return Item(Kind.COMPONENT, scheme.value, "UNVERIFIED", scheme, reason=reason)
        return None

    name = endpoint.value_of("templateId") if endpoint.component.name == KAMELET else None
    if name is None or name.value in ("source", "sink"):
        return None
    if COMPUTED in name.value:
        reason = "its name is only known at run time"
        return Item(KAMELET, "(computed)", "UNVERIFIED", name, reason=reason)

    templates = semantics.once(Templates)
    if templates.parameters(name.value) is None:
        return None
    is_own = name.value in templates.own
    return Item(
        KAMELET, name.value, "VERIFIED", name, reason="the application's own" if is_own else None
    )
