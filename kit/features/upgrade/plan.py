"""Works out a whole upgrade in memory, and writes all of its files or none.

The version is set first. Then each round compares the edited application with the target again and
makes the edits that it finds, so the last round's findings are what is left for a person.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from kit.errors import UsageError
from kit.features.upgrade.drafts import Drafts, diff_of
from kit.features.upgrade.impact import Impact, edits_of, secrets_of
from kit.features.upgrade.report import Comparison, Outcome, has_camel, in_order, report_of
from kit.features.upgrade.rewriting.edits import Edits
from kit.features.upgrade.versions import is_bound_to, version_edits
from kit.maven.repositories import Repositories
from kit.project.application import Application
from kit.project.binding import Binding, BindingRequest, BindingSource
from kit.project.config import CONFIG_FILE
from kit.project.discovery import find_applications, listed_application
from kit.project.layout import root_of
from kit.sources.source import Source
from kit.validation.checking import check
from kit.validation.redaction import Redaction, masked_line
from kit.validation.report import ChangeKind, Level, ReportedFinding, shown_path
from kit.workspace.rewriting import NotWrittenError

_MAX_ROUNDS = 5

# These edits add text, and would add it again if the next round didn't see their effect.
_MADE_ONCE = (
    ChangeKind.CHANGED_UNIT,
    ChangeKind.CHANGED_DEFAULT,
    ChangeKind.DISABLED_BEHAVIOUR,
    ChangeKind.CHANGED_SYNTAX,
    ChangeKind.MOVED_ARTIFACT,
    "missing-dependency",
)

Identity = tuple[str, str, str | None]


class _Upgrade:
    """One application, with the errors that it had before any edit."""

    def __init__(self, application: Application, comparison: Comparison, base: Path) -> None:
        self.comparison = comparison
        self.root = root_of(application.root, application.workspace)
        before, _ = comparison.sides(application)
        findings = check(before, base).findings if before else ()
        self.former = Counter(_identity(it) for it in findings if it.level is not Level.UNVERIFIED)


class UpgradePlan:
    """Planning changes no file. It raises UsageError or UnavailableError if nothing can be done."""

    def __init__(
        self,
        applications: Sequence[Application],
        version: str,
        repositories: Repositories,
        base: Path,
        keeps_defaults: bool = False,
    ) -> None:
        self.notes: list[str] = []
        self._version = version
        self._repositories = repositories
        self._base = base
        self._drafts = Drafts()
        self._upgrades: dict[Path, _Upgrade] = {}
        self._fixed: list[Impact] = []
        try:
            self._set_versions([_whole(each) for each in applications if has_camel(each)])
            outcomes = self._edit(keeps_defaults)
            self._new_lines = self._masked_lines(self._drafts.contents, side=1)
        finally:
            self._drafts.withdraw()

        files = tuple(sorted(shown_path(path, base) for path in self._drafts.contents))
        self.report = replace(report_of(outcomes), fixed=in_order(self._fixed), changed_files=files)

    def apply(self) -> None:
        try:
            self._drafts.write()
        except NotWrittenError as error:
            raise UsageError(f"the upgrade was not made: {error}") from error

    def diff(self) -> str:
        old, new = self._masked_lines(self._drafts.originals, side=0), self._new_lines
        return "".join(
            diff_of(shown_path(path, self._base), self._drafts.hunks(path), old[path], new[path])
            for path in sorted(self._drafts.contents)
        )

    def _set_versions(self, named: list[Application]) -> None:
        """Also upgrades the other applications that take their version from the same place."""
        bound = [each for each in named if each.binding.source is not BindingSource.DEFAULT]
        for application in (each for each in named if bound and each not in bound):
            path = shown_path(application.root, self._base)
            self.notes.append(f"{path} is left as it is, because no file names its Camel version")

        named = bound or named
        edits = {each.root: self._start(each) for each in named}
        others = [each for each in self._around(named, edits) if each.root not in self._upgrades]
        while others:
            for application in self._affected(named, others, edits):
                edits[application.root] = self._start(application)
                named.append(application)
                path = shown_path(application.root, self._base)
                self.notes.append(f"{path} is upgraded too, because it shares the version")
            if all(each.root not in edits for each in others):
                break
            others = [each for each in others if each.root not in edits]

        for application in named:
            self._drafts.add(edits[application.root], application.workspace)
        self._drafts.make_pending()
        for root, upgrade in self._upgrades.items():
            self._check_version(root, self._now(upgrade).binding, upgrade.comparison)

    def _start(self, application: Application) -> Edits:
        if application.binding.source is BindingSource.DEFAULT or application.binding.problem:
            cause = application.binding.problem or "Give it with --from."
            path = shown_path(application.root, self._base)
            raise UsageError(f"the current Camel version of {path} isn't known. {cause}")
        comparison = Comparison(application, self._version, self._repositories)
        self._upgrades[application.root] = _Upgrade(application, comparison, self._base)
        return version_edits(application, comparison.target, self._repositories)

    def _around(self, named: list[Application], edits: dict[Path, Edits]) -> list[Application]:
        """Returns the applications below the folders of the files that define the versions."""
        paths = {edit.source.path for each in edits.values() for edit in each}
        folders = {it.parent.parent if it.parent.name in _SETTINGS else it.parent for it in paths}
        if not folders:
            return []
        found = find_applications(
            sorted(folders), BindingRequest(), self._repositories, named[0].workspace
        )
        return [_whole(each) for each in found if has_camel(each)]

    def _affected(
        self, named: list[Application], others: list[Application], edits: dict[Path, Edits]
    ) -> list[Application]:
        """Tries the edits, and returns the other applications whose version they change."""
        trial = Drafts()
        try:
            for application in named:
                trial.add(edits[application.root], application.workspace)
            trial.make_pending()
            roots = (root_of(each.root, each.workspace) for each in others)
            now = [listed_application(it, BindingRequest(), self._repositories) for it in roots]
        finally:
            trial.withdraw()
        return [old for old, new in zip(others, now, strict=True) if old.binding != new.binding]

    def _check_version(self, root: Path, binding: Binding, comparison: Comparison) -> None:
        path, target = shown_path(root, self._base), comparison.target
        if binding.source is BindingSource.DEFAULT:
            self.notes.append(f"no file of {path} names a Camel version, so none was set")
        elif not is_bound_to(binding, target):
            current = comparison.current.camel_version
            raise UsageError(
                f"the upgrade was not made, because kit can't set the Camel version of {path}. It"
                " may come from a parent or a BOM outside the repository, or be computed. Set it"
                f" yourself, and then run this command with --from {current}."
            )

    def _edit(self, keeps_defaults: bool) -> list[Outcome]:
        made: set[Identity] = set()
        for rounds_left in reversed(range(_MAX_ROUNDS + 1)):
            outcomes, earlier = [], frozenset(made)
            for upgrade in self._upgrades.values():
                application = self._now(upgrade)
                outcome = self._outcome(upgrade, application, earlier)
                outcomes.append(outcome)
                for finding, edits in outcome.findings.items() if rounds_left else ():
                    is_wanted = keeps_defaults or finding.rule != ChangeKind.CHANGED_DEFAULT
                    is_repeated = finding.rule in _MADE_ONCE and _identity(finding) in earlier
                    if (
                        is_wanted
                        and not is_repeated
                        and self._drafts.add(edits, application.workspace)
                    ):
                        self._fixed.append(finding)
                        made.add(_identity(finding))
            if not self._drafts.make_pending():
                break
        return outcomes

    def _outcome(
        self, upgrade: _Upgrade, application: Application, made: frozenset[Identity]
    ) -> Outcome:
        """Compares the edited application, and adds the errors that it didn't have before."""
        outcome = upgrade.comparison.outcome(application, self._base)
        # A number that is now in milliseconds looks like one in seconds again.
        findings = {
            finding: edits
            for finding, edits in outcome.findings.items()
            if not (
                edits and finding.rule == ChangeKind.CHANGED_UNIT and _identity(finding) in made
            )
        }

        before, after = upgrade.comparison.sides(application)
        former, lines = upgrade.former.copy(), {(each.file, each.line) for each in findings}
        for error in check(after, self._base).findings:
            if error.level is Level.ERROR and (before or error.insertion):
                former[_identity(error)] -= 1
                if former[_identity(error)] < 0 and (error.file, error.line) not in lines:
                    edits = edits_of(error, after, self._base) if error.insertion else ()
                    findings[Impact(**asdict(replace(error, fix=None)))] = edits
        return replace(outcome, findings=findings)

    def _now(self, upgrade: _Upgrade) -> Application:
        """Returns the application as the edits so far have left it, bound by its own files."""
        return _whole(listed_application(upgrade.root, BindingRequest(), self._repositories))

    def _masked_lines(self, sources: dict[Path, Source], side: int) -> dict[Path, dict[int, str]]:
        """Returns the changed lines without the secrets that either version knows of."""
        redactions: dict[Path, list[Redaction]] = {}
        for upgrade in self._upgrades.values():
            application = self._now(upgrade)
            sides = list(filter(None, upgrade.comparison.sides(application)))
            both = [Redaction(each, secrets_of(each)) for each in sides]
            redactions = dict.fromkeys(sources, both) | redactions
            redactions |= {each.path: both for each in application.files}

        return {
            path: {
                number: masked_line(source, number, redactions[path])
                for hunk in self._drafts.hunks(path)
                for number in hunk[side]
            }
            for path, source in sources.items()
        }


_SETTINGS = (CONFIG_FILE.parent.name, ".mvn", "gradle")
"""The folders whose files hold for the folder above them."""


def _whole(application: Application) -> Application:
    """A version holds for all files of an application, whichever of them were named."""
    return replace(application, selected=(application.root,))


def _identity(finding: ReportedFinding) -> Identity:
    return finding.rule, finding.file, finding.subject
