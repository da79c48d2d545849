"""Gives each subject of an application to the rules that are about it."""

import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind, Option
from kit.catalog_data.option_quirks import is_read_late
from kit.errors import KitError, TemporaryError, described
from kit.routes.model import ParseError
from kit.routes.walk import Expression, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.bound_property import BoundProperty
from kit.semantics.injected_properties import giving_entries
from kit.semantics.llm_tools.model import Wiring
from kit.semantics.llm_tools.wiring import llm_wiring
from kit.semantics.model import Semantics
from kit.semantics.property_values import Resolved
from kit.semantics.route_loading import why_not_loaded_as_written
from kit.semantics.setting import Place, Setting
from kit.semantics.whole_application import (
    BoundFile,
    WholeApplication,
    bound_properties,
    per_file,
    whole_application,
)
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, Registration, Skip, all_rules, checks_for
from kit.workspace.query_group import memoised

_Checks = list[Registration]

# Camel keeps these as they are written.
_PROSE = frozenset({"description", "note"})


def run_rules(semantics: Semantics) -> list[Finding]:
    """Returns the findings in all of the application's files, each with its rule and level.

    Which paths were asked for makes no difference here, so a run on some of them can only give
    what the whole run gives.
    """
    whole = semantics.once(whole_application)
    findings: list[Finding] = []
    for file in whole.files:
        findings += _findings_in(file, semantics)
    findings += _findings_in_properties(semantics)

    runner = _RuleRunner(semantics)
    runner.check_errors(semantics.contents.errors)
    runner.apply(_checks(WholeApplication), whole, None)
    if wiring := semantics.once(llm_wiring):
        runner.apply(_checks(Wiring), wiring, None)
    return [_softened(each, whole, semantics) for each in findings + runner.findings]


def run_rules_on(semantics: Semantics, path: Path) -> list[Finding]:
    """Returns what the rules on one route file find, which is a part of what `run_rules` finds."""
    whole = semantics.once(whole_application)
    file = whole.by_path.get(str(path))
    return [_softened(it, whole, semantics) for it in _findings_in(file, semantics)] if file else []


def _softened(finding: Finding, whole: WholeApplication, semantics: Semantics) -> Finding:
    """Makes a likely failure unverified if Camel may never get its file as it is written."""
    is_failure = finding.level is Level.ERROR or (
        finding.level is Level.WARNING and all_rules()[finding.rule].level is Level.ERROR
    )
    file = whole.by_path.get(str(finding.at.source.path)) if is_failure else None
    if file and (reason := why_not_loaded_as_written(file.file, semantics)):
        message = f"{finding.message}; this is not certain, because {reason}"
        return replace(finding, message=message, level=Level.UNVERIFIED)
    return finding


@per_file
def _findings_in(file: BoundFile, semantics: Semantics) -> list[Finding]:
    runner = _RuleRunner(semantics)
    runner.check_file(file)
    return runner.findings


@memoised
def _findings_in_properties(semantics: Semantics) -> list[Finding]:
    runner = _RuleRunner(semantics)
    for entry in bound_properties(semantics):
        runner.check_property(entry)
    return runner.findings


@lru_cache(maxsize=4096)
def _checks(subject: type, name: str = "", catalog: Catalog | None = None) -> _Checks:
    """With a catalog, the rules' `when` tests the step's model or the endpoint's component."""
    kind = Kind.MODEL if subject is Visit else Kind.COMPONENT
    return checks_for(subject, name, catalog and catalog.entry(kind, name))


@lru_cache(maxsize=4096)
def _option_checks(option: Option) -> _Checks:
    return checks_for(Setting, option.name, option)


class _RuleRunner:
    def __init__(self, semantics: Semantics) -> None:
        self.findings: list[Finding] = []
        self._semantics = semantics

    def check_errors(self, errors: Iterable[ParseError]) -> None:
        for error in errors:
            self.apply(_checks(ParseError, error.kind), error, None)

    def check_file(self, file: BoundFile) -> None:
        self.check_errors((*file.file.errors, *file.file.call_errors))
        for visit in file.visits:
            self._step(visit)
        for endpoint in file.endpoints:
            self._endpoint(endpoint)
        for expression in file.expressions:
            self.apply(_checks(Expression, expression.language), expression, expression.visit)
        self.apply(_checks(BoundFile), file, None)

    def check_property(self, entry: BoundProperty) -> None:
        self.apply(_checks(BoundProperty), entry, None)
        if entry.setting:
            self.apply(_option_checks(entry.setting.option), entry.setting, None)
            self.apply(_checks(Resolved), entry.resolved, None)

    def _step(self, visit: Visit) -> None:
        step = visit.step
        self.apply(_checks(Visit, step.name, self._semantics.catalog), visit, visit)

        for name, text in step.options.items():
            if name not in _PROSE:
                self._option(name, text, visit)
        for parameter in step.parameters:
            self._resolved(parameter.value, visit, visit)
        if step.value and step.name not in _PROSE:
            self._resolved(step.value, visit, visit)

    def _option(self, name: str, text: Text, visit: Visit) -> None:
        # Camel must read the switch even of a step that it then leaves out.
        holder = visit.parent if name == "disabled" else visit
        for resolved in self._resolved(text, visit, holder):
            if (model := visit.model) and (option := model.options.get(name)):
                setting = Setting(model, option, text, resolved.text, Place.STEP, False, resolved)
                self.apply(_option_checks(option), setting, holder)

    def _resolved(self, text: Text, visit: Visit, holder: Visit | None) -> list[Resolved]:
        variants = self._semantics.resolve(text, visit)
        for resolved in variants:
            if resolved.resolution:
                self.apply(_checks(Resolved), resolved, holder)
        return variants

    def _endpoint(self, bound: BoundEndpoint) -> None:
        name, visit = bound.component.name if bound.component else "", bound.endpoint.visit
        self.apply(_checks(BoundEndpoint, name, self._semantics.catalog), bound, visit)
        for setting in bound.settings:
            self.apply(_option_checks(setting.option), setting, visit)

    def apply(self, checks: _Checks, subject: object, visit: Visit | None) -> None:
        for each in checks:
            try:
                for finding in each.check(subject, self._semantics):
                    self._add(each.rule_id, self._with_properties(finding, subject), visit)
            except TemporaryError as error:
                self._fail(each.rule_id, str(error), visit)
            except KitError:
                raise
            except Exception as error:
                # A failure in one rule must not hide what the others find.
                if os.environ.get("KIT_DEBUG"):
                    raise
                self._fail(each.rule_id, described(error), visit)

    def _with_properties(self, finding: Finding, subject: object) -> Finding:
        """Points a finding at the properties that gave the text which it is about."""
        words, resolved = [finding.at.value], None
        if isinstance(subject, Expression):
            step = subject.visit.step
            written = step.value or step.options.get("message") or step.options.get("uri")
            variants = self._semantics.resolve(written, subject.visit) if written else []
            resolved = next((it for it in variants if it.text.value == subject.text.value), None)
        elif isinstance(subject, BoundEndpoint | Setting):
            settings = [subject] if isinstance(subject, Setting) else subject.settings
            about = [it for it in settings if it is subject or it.name == finding.at]
            words += (each.value.value for each in about)
            resolved = (about[0].resolved if about else None) or subject.resolved
        if resolved is None or finding.secret:
            return finding

        if finding.at.is_spelt_out() and not resolved.written.injected:
            del words[0]  # The route itself has this text.
        related = tuple(
            (entry.value, f"the value of {entry.key.value}")
            for entry in giving_entries(resolved, self._semantics.properties)
            if any(word in entry.value.value or entry.value.value in word for word in words if word)
            if entry.value.value and entry.value.source is not finding.at.source
        )
        return replace(finding, related=finding.related + related)

    def _fail(self, rule_id: str, reason: str, visit: Visit | None) -> None:
        self._semantics.queries.expire()  # The next run tries again.
        at = visit.step.at if visit else self._start_of_application()
        skip = Skip(reason, is_failure=True)
        self._add(rule_id, Finding(at, reason, level=Level.UNVERIFIED, skip=skip), None)

    def _add(self, rule_id: str, finding: Finding, visit: Visit | None) -> None:
        level = finding.level or all_rules()[rule_id].level
        parent = visit.parent.step.name if visit and visit.parent else None
        is_late = visit and is_read_late(visit.step.name, parent, finding.subject)
        is_spared = visit and (visit.disabled or is_late)
        if level is Level.ERROR and is_spared:
            level = Level.WARNING
        self.findings.append(replace(finding, rule=rule_id, level=level))

    def _start_of_application(self) -> Text:
        contents = self._semantics.contents
        # A snippet comes after the files of its project.
        if self._semantics.is_snippet:
            return Text("", contents.sources[-1], 1, 1, 1)
        first = min(contents.camel_files(), default=contents.sources[0].path)
        return Text("", next(it for it in contents.sources if it.path == first), 1, 1, 1)
