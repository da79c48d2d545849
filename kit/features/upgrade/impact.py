"""Everything that an upgrade does to one application, as findings.

The two catalogs name most changes. The rest, such as those of the DSLs and of Simple, are what
the validator finds in the target version and not in the current one.
"""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from msgspec.structs import asdict, replace

from kit.catalog_data.entries import Option
from kit.features.upgrade.artifacts import became
from kit.features.upgrade.build import build_changes
from kit.features.upgrade.change import Change, owner_of
from kit.features.upgrade.defaults import Defaults
from kit.features.upgrade.guides import section_url
from kit.features.upgrade.headers import header_changes
from kit.features.upgrade.removals import removals
from kit.knowledge_index.upgrade_guides import UpgradeGuides
from kit.secrets.names import is_secret_name
from kit.semantics.model import Semantics
from kit.semantics.usage import uses
from kit.semantics.whole_application import whole_application
from kit.sources.text import Text
from kit.spellings import folded
from kit.validation.checking import check, to_finding
from kit.validation.redaction import Redaction
from kit.validation.report import Level, ReportedFinding, shown_path
from kit.validation.rule import Finding
from kit.validation.suppression import Suppression

# Other warnings depend on how detailed a catalog is, and not on what Camel does.
_RELEVANT_WARNINGS = ("deprecated-", "ignored-", "misread-", "unknown-", "invalid-", "misplaced-")
_NEWLY_REQUIRED = ("missing-key", "missing-option")

# The build still has the current version's dependencies, and `headers.py` compares the headers.
_COMPARED_ELSEWHERE = ("missing-dependency", "unknown-header")

Line = tuple[str, int]


class Impact(ReportedFinding, frozen=True):
    guide: str | None = None
    """The address of the upgrade guide's section about it."""


def impacts(
    before: Semantics | None, after: Semantics, guides: UpgradeGuides, base: Path
) -> list[Impact]:
    """Returns what the upgrade breaks. Without `before`, that is every error in the target."""
    former_secrets = _secrets(before) if before else []
    redaction = Redaction(before or after, _secrets(after) + former_secrets)
    suppression = Suppression(after.application.config)

    unexplained: dict[Line, list[ReportedFinding]] = {}
    for finding in _new_findings(before, after, base):
        unexplained.setdefault((finding.file, finding.line), []).append(finding)

    found: dict[object, tuple[ReportedFinding, str]] = {}
    explained: set[ReportedFinding] = set()
    for change in _changes(before, after):
        raw = Finding(change.at, change.message, change.suggestion, subject=change.subject)
        finding = to_finding(change.kind.value, change.level, raw, base, redaction)

        duplicates = _same_removal(finding, change, unexplained)
        explained.update(duplicates)
        if duplicates:
            # The validator's level fits the runtime. For example, Spring Boot ignores a bad key.
            finding = replace(finding, level=duplicates[0].level)
        is_wanted = after.is_reported(change.at) and (duplicates or not change.needs_proof)
        if is_wanted and not suppression.covers(finding.rule, change.at.source, finding.line):
            identity = finding.file, finding.line, finding.rule, finding.subject, finding.column
            found.setdefault(identity, (finding, change.owner))

    owners = _owners(before or after, base) if unexplained else {}
    hidden = _lines_of(former_secrets, base)
    for line, findings in unexplained.items():
        for finding in (each for each in findings if each not in explained):
            # The target's catalog may no longer know that the line holds a secret.
            shown = replace(finding, fix=None, excerpt=None if line in hidden else finding.excerpt)
            found[finding] = shown, owners.get(line, "")

    url_about = cache(partial(section_url, guides))
    return [
        Impact(
            **asdict(finding), guide=url_about(owner, finding.subject) if finding.subject else None
        )
        for finding, owner in found.values()
    ]


def _changes(before: Semantics | None, after: Semantics) -> Iterator[Change]:
    if before:
        yield from removals(before, after)
        yield from Defaults(before, after.catalog).changes()
        yield from header_changes(before, after.catalog)
    if build := after.application.build:
        yield from build_changes(build, before, after)


def _new_findings(
    before: Semantics | None, after: Semantics, base: Path
) -> Iterator[ReportedFinding]:
    findings = check(after, base).findings
    # An unverified endpoint cannot be compared, so it is always reported.
    yield from (each for each in findings if each.rule == "unverified-endpoint")
    found = list(filter(_may_be_caused_by_upgrade, findings))

    known: dict[object, Level] = {}
    for each in check(before, base).findings if before and found else ():
        known[each.file, each.line, each.column, each.rule, each.subject] = each.level
        if each.level is Level.ERROR:
            known[each.file, each.line, each.column, each.subject] = each.level

    # A key that the current catalog doesn't describe hasn't become unknown.
    properties = before.once(whole_application).properties if before else []
    undescribed = _lines_of([it.entry.key for it in properties if it.setting is None], base)

    for each in found:
        if each.rule.startswith("unknown-") and (each.file, each.line) in undescribed:
            continue
        place = each.file, each.line, each.column
        levels = known.get((*place, each.rule, each.subject)), known.get((*place, each.subject))
        if each.level in levels or Level.ERROR in levels:
            continue
        if before and each.rule in _NEWLY_REQUIRED:
            # Later catalogs also mark what Camel has always required.
            message = f"{each.message}, which the catalog of {before.camel} didn't ask for"
            yield replace(each, level=Level.WARNING, message=message)
        elif _is_relevant(each):
            yield _with_successor(each, after)


def _may_be_caused_by_upgrade(finding: ReportedFinding) -> bool:
    is_of_interest = _is_relevant(finding) or finding.rule in _NEWLY_REQUIRED
    return is_of_interest and finding.rule not in _COMPARED_ELSEWHERE


def _is_relevant(finding: ReportedFinding) -> bool:
    if finding.level is Level.WARNING:
        return finding.rule.startswith(_RELEVANT_WARNINGS)
    return finding.level is Level.ERROR


def _with_successor(finding: ReportedFinding, after: Semantics) -> ReportedFinding:
    is_scheme = finding.rule == "unknown-component" and finding.subject
    successor = became(finding.subject or "", after.catalog) if is_scheme else None
    return finding if successor is None else replace(finding, suggestion=successor or None)


def _same_removal(
    finding: ReportedFinding, change: Change, others: dict[Line, list[ReportedFinding]]
) -> list[ReportedFinding]:
    """Returns the validator's findings about the same removal, which the change replaces."""
    if not change.kind.startswith("removed-"):
        return []
    return [
        other
        for other in others.get((finding.file, finding.line), ())
        if other.column == finding.column
        # The readers go on as if the successor had been written, and check the value against it.
        or (change.suggestion is not None and other.subject == change.suggestion)
        or (
            other.rule.startswith("unknown-")
            and folded(other.subject or "") == folded(change.subject)
        )
    ]


def _secrets(semantics: Semantics) -> list[Text]:
    whole = semantics.once(whole_application)
    of_properties = (entry.setting for entry in whole.properties if entry.setting)
    settings = whole.settings(_is_secret) + [it for it in of_properties if _is_secret(it.option)]
    return [setting.value for setting in settings]


def _is_secret(option: Option) -> bool:
    """Whether an option is secret. Its name counts too, as older catalogs mark fewer secrets."""
    return option.secret or is_secret_name(option.name)


def _lines_of(texts: list[Text], base: Path) -> set[Line]:
    return {
        (shown_path(text.source.path, base), line)
        for text in texts
        for line in range(text.line, text.last_line + 1)
    }


def _owners(semantics: Semantics, base: Path) -> dict[Line, str]:
    return {
        (shown_path(use.at.source.path, base), use.at.line): owner_of(use.entry)
        for use in semantics.once(uses)
    }
