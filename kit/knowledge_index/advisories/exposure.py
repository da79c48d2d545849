"""Whether an advisory affects a Camel version and a set of components."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache

from kit.catalog_data.entries import Entry
from kit.knowledge_index.advisories.advisory import (
    Advisory,
    Range,
    Version,
    parse_affected,
    parse_fixed,
)
from kit.record import Record

SEVERITIES = ("CRITICAL", "HIGH", "MEDIUM", "LOW")

# Every application has these.
_CORE = re.compile(r"camel-(core(-.*)?|api|base(-engine)?|support|util)$")

# An advisory about injected headers lists these as what such a header could steer.
_TARGETS = {f"camel-{it}" for it in ("bean", "exec", "file", "freemarker", "sql", "velocity")}


class Verdict(StrEnum):
    AFFECTED = "affected"
    UNVERIFIED = "unverified"
    """The ranges can't be parsed, or they contradict each other."""

    POSSIBLE = "possible"
    """The advisory omits the version's line, or only mentions the component."""

    NOT_AFFECTED = "not-affected"


class Exposure(Record, frozen=True):
    advisory: Advisory
    verdict: Verdict
    reason: str | None = None
    fixed_in: str | None = None
    """The lowest later release that has the fix."""

    components: tuple[str, ...] = ()
    """The requested components that it names. Empty if it concerns every application."""


def exposures(
    advisories: Iterable[Advisory], version: str, components: Iterable[str] | None = None
) -> list[Exposure]:
    """Returns the advisories that may apply, the most certain and most severe first.

    `components` are schemes or artifact ids, and None stands for all. An advisory about the core,
    or one that names no component, always counts.
    """
    used = None if components is None else set(map(artifact_name, components))
    found = (exposure(advisory, version, used) for advisory in advisories)
    return sorted(
        (each for each in found if each.verdict is not Verdict.NOT_AFFECTED),
        key=lambda each: (list(Verdict).index(each.verdict), severity_order(each.advisory)),
    )


def exposure(advisory: Advisory, version: str, used: set[str] | None = None) -> Exposure:
    verdict, reason, fixed_in = _of_version(advisory, Version.of(version))
    subjects = set(advisory.subjects)
    if advisory.product == "Camel Quarkus":
        subjects = {"camel-quarkus"}
    if used is None or not subjects or any(map(_CORE.match, subjects)):
        return Exposure(advisory, verdict, reason, fixed_in)

    named = subjects & used or used.intersection(advisory.mentioned) - _TARGETS
    if not named:
        return Exposure(advisory, Verdict.NOT_AFFECTED, "it is about other components")
    if not subjects & used and verdict is not Verdict.NOT_AFFECTED:
        verdict = Verdict.POSSIBLE
        reason = f"it is about {', '.join(sorted(subjects))}, and mentions {min(named)}"
    return Exposure(advisory, verdict, reason, fixed_in, tuple(sorted(named)))


def severity_order(advisory: Advisory) -> tuple[int, list[int]]:
    """Returns a key that sorts by severity, then the newest first."""
    rank = SEVERITIES.index(advisory.severity) if advisory.severity in SEVERITIES else 2
    return rank, [-int(number) for number in advisory.cve.split("-")[1:]]


def artifact_name(component: str) -> str:
    """Returns `camel-kafka` for `kafka`, `camel-kafka-starter` and `camel-quarkus-kafka`."""
    name = component.strip().lower().removesuffix("-starter")
    return "camel-" + re.sub("^camel-(quarkus-)?", "", name)


def artifacts_of(entry: Entry) -> set[str]:
    """Returns the names that advisories may use for an entry and the components it extends.

    Its options' types show which it extends: `activemq` has a `...component.jms.JmsConfiguration`.
    """
    types = " ".join(option.java_type for option in entry.component_options.values())
    bases = re.findall(r"\borg\.apache\.camel\.component\.(\w+)\.[A-Z]", types)
    families = re.findall(r"^camel-(cxf)-", artifact_name(entry.artifact_id))
    own = [entry.name, entry.artifact_id] if entry.artifact_id else [entry.name]
    return set(map(artifact_name, (*own, *bases, *families)))


@lru_cache(maxsize=1024)  # The modules of a repository all ask about one version.
def _of_version(advisory: Advisory, version: Version) -> tuple[Verdict, str | None, str | None]:
    if advisory.product == "Camel Quarkus":
        return Verdict.UNVERIFIED, "its ranges are versions of Camel Quarkus", None
    if advisory.product != "Camel":
        return Verdict.NOT_AFFECTED, f"it is about {advisory.product}", None

    ranges = parse_affected(advisory.affected)
    if ranges is None:
        return Verdict.UNVERIFIED, "its affected versions can't be parsed", None

    fixes = {Version.of(fix): fix for fix in parse_fixed(advisory.fixed)}
    remedies = (fix for fix in fixes if fix > version and not _is_in(fix, ranges))
    remedy = next(remedies, None)
    fixed_in = fixes[remedy] if remedy else None

    if _is_in(version, ranges):
        if version in fixes:
            return Verdict.UNVERIFIED, "it lists this version as affected and as fixed", fixed_in
        return Verdict.AFFECTED, None, fixed_in

    earlier = [each for each in ranges if each.start < version]
    if not earlier or any(fix.line == version.line and fix <= version for fix in fixes):
        return Verdict.NOT_AFFECTED, None, None
    if remedy and remedy.line == version.line:
        return Verdict.UNVERIFIED, "it lists this version as neither affected nor fixed", fixed_in
    # Advisories often assess only the lines that are still supported.
    if any(each.start > version for each in ranges):
        reason = "it omits this line, and lists earlier and later ones as affected"
        return Verdict.POSSIBLE, reason, fixed_in
    return Verdict.NOT_AFFECTED, None, None


def _is_in(version: Version, ranges: tuple[Range, ...]) -> bool:
    return any(version in each for each in ranges)
