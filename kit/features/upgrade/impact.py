"""Everything that an upgrade does to one application, as findings.

The two catalogs name most changes. The rest, such as those of the DSLs and of Simple, are what
the validator finds in the target version and not in the current one.
"""

import os
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from msgspec.structs import asdict, replace

from kit.catalog_data.entries import Option
from kit.catalog_data.upgrades import RENAMED
from kit.features.upgrade.artifacts import became
from kit.features.upgrade.change import Change, owner_of
from kit.features.upgrade.guides import section_url
from kit.features.upgrade.rewriting.edits import Edits, added_lines, replaced
from kit.knowledge_index.upgrade_guides import UpgradeGuides
from kit.routes.shape_errors import FORMER_NAMES
from kit.secrets.names import is_secret_name
from kit.semantics.model import Semantics
from kit.semantics.usage import uses
from kit.semantics.whole_application import whole_application
from kit.sources.text import Text
from kit.spellings import folded
from kit.validation.checking import check, to_finding
from kit.validation.redaction import Redaction
from kit.validation.report import ChangeKind, Fix, Level, ReportedFinding, shown_path
from kit.validation.rule import Finding
from kit.validation.suppression import Suppression

# Other warnings depend on how detailed a catalog is, and not on what Camel does.
_RELEVANT_WARNINGS = ("deprecated-", "ignored-", "misread-", "unknown-", "invalid-", "misplaced-")
_SYNTAX_RULES = (
    "unknown-key",
    "unknown-data-format",
    "unknown-language",
    "misplaced-key",
    "missing-key",
    "wrong-type",
    "refused-call",
)
_NEWLY_REQUIRED = ("missing-key", "missing-option")

# The build still has the current version's dependencies, and other modules compare the headers.
_COMPARED_ELSEWHERE = ("missing-dependency", "unknown-header", "ignored-header")

Line = tuple[str, int]


class Impact(ReportedFinding, frozen=True):
    guide: str | None = None
    """The address of the upgrade guide's section about it."""

    is_fixable: bool = False
    """Whether `kit upgrade --fix` makes the change, for a default only with `--keep-defaults`."""


def impacts(
    changes: Iterable[Change],
    before: Semantics | None,
    after: Semantics,
    guides: UpgradeGuides,
    base: Path,
) -> dict[Impact, Edits]:
    """Returns what the upgrade breaks, with the edits that mend it.

    Without `before`, that includes every error in the target.
    """
    former_secrets = secrets_of(before) if before else []
    redaction = Redaction(before or after, secrets_of(after) + former_secrets)
    suppression = Suppression(after.application.config)

    unexplained: dict[Line, list[ReportedFinding]] = {}
    for finding in _new_findings(before, after, base):
        unexplained.setdefault((finding.file, finding.line), []).append(finding)

    found: dict[object, tuple[ReportedFinding, str, Edits]] = {}
    explained: set[ReportedFinding] = set()
    for change in changes:
        raw = Finding(change.at, change.message, change.suggestion, subject=change.subject)
        finding = to_finding(change.kind.value, change.level, raw, base, redaction)

        duplicates = _same_change(finding, change, unexplained)
        explained.update(duplicates)
        if duplicates:
            # The validator's level fits the runtime. For example, Spring Boot ignores a bad key.
            finding = replace(finding, level=duplicates[0].level)
        is_wanted = _is_reported(change, after) and (duplicates or not change.needs_proof)
        if is_wanted and not suppression.covers(finding.rule, change.at.source, finding.line):
            identity = finding.file, finding.line, finding.column, finding.subject
            # The catalogs and the jars can show the same change, and only one may have its edit.
            if identity not in found or (change.edits and not found[identity][2]):
                found[identity] = finding, change.owner, change.edits

    owners = _owners(before or after, base) if unexplained else {}
    hidden = _lines_of(former_secrets, base)
    for line, findings in unexplained.items():
        for finding in (each for each in findings if each not in explained):
            # The target's catalog may no longer know that the line holds a secret.
            shown = replace(finding, fix=None, excerpt=None if line in hidden else finding.excerpt)
            found[finding] = shown, owners.get(line, ""), edits_of(finding, after, base)

    url_about = cache(partial(section_url, guides))
    return {
        Impact(
            **asdict(finding),
            guide=url_about(owner, finding.subject) if finding.subject else None,
            is_fixable=bool(edits),
        ): edits
        for finding, owner, edits in found.values()
    }


def edits_of(finding: ReportedFinding, after: Semantics, base: Path) -> Edits:
    """Returns the validator's own safe fix for a finding."""
    lines, fix = finding.insertion, finding.fix
    if not (lines or fix):
        return ()

    path = Path(os.path.normpath(base / (lines or finding).file))
    source = after.application.workspace.read(path)
    if lines:
        return added_lines(source, lines.line, lines.text)
    assert fix
    return replaced(Text(fix.old, source, finding.line, finding.column, finding.line), fix.new)


def _is_reported(change: Change, after: Semantics) -> bool:
    """A place in a parent POM or a version catalog counts as one in the application's build."""
    build, path = after.application.build, change.at.source.path
    is_above = build and not path.is_relative_to(after.application.root)
    return after.reports(build.file if build and is_above else path)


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
    name = finding.subject or ""
    former = next((new for old, new in FORMER_NAMES.items() if folded(old) == folded(name)), None)
    if finding.rule == "unknown-key" and former and former == finding.suggestion:
        return replace(finding, fix=Fix(name, former))

    successor = became(name, after.catalog) if finding.rule == "unknown-component" else None
    if successor is None:
        return finding
    fix = Fix(name, successor) if name in RENAMED else None
    return replace(finding, suggestion=successor or None, fix=fix)


def _same_change(
    finding: ReportedFinding, change: Change, others: dict[Line, list[ReportedFinding]]
) -> list[ReportedFinding]:
    """Returns the validator's findings about the same change, which the change replaces."""
    if change.kind is ChangeKind.CHANGED_SYNTAX:
        numbers = [finding.line, *(at[0] for edit in change.edits for at in (edit.start, edit.end))]
        lines = range(min(numbers), max(max(numbers), finding.line + 1) + 1)
        found = (each for line in lines for each in others.get((finding.file, line), ()))
        return [each for each in found if each.rule in _SYNTAX_RULES]
    if not change.kind.startswith("removed-"):
        return []
    return [
        other
        for other in others.get((finding.file, finding.line), ())
        if other.column == finding.column
        # A key of a property is reported at the part that is unknown.
        or (change.subject.startswith("camel.") and other.rule.startswith("unknown-"))
        # The readers go on as if the successor had been written, and check the value against it.
        or (change.suggestion is not None and other.subject == change.suggestion)
        or (
            other.rule.startswith("unknown-")
            and folded(other.subject or "") == folded(change.subject)
        )
    ]


def secrets_of(semantics: Semantics) -> list[Text]:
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
