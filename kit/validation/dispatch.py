"""Gives each subject to the rules that are about it."""

from collections.abc import Callable
from functools import lru_cache, partial
from operator import attrgetter
from typing import NamedTuple, TypeVar

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind, Option, Provenance
from kit.cores import results_of
from kit.routes.model import Fault
from kit.routes.walk import Expression, Visit
from kit.sources.text import Text
from kit.validation.asking import Asker, Checks, Found
from kit.validation.context import Context
from kit.validation.inputs.property_values import Resolved
from kit.validation.rule import checks_for
from kit.validation.subjects.bound_endpoint import BoundEndpoint
from kit.validation.subjects.bound_property import BoundProperty
from kit.validation.subjects.forms import form_of_setting
from kit.validation.subjects.setting import Place, Setting
from kit.validation.subjects.whole_application import WholeApplication, whole_application

T = TypeVar("T")

# Camel keeps these as they are written.
_PROSE = frozenset({"description", "note"})

_MANY_STEPS = 10_000

_VISIT_OF_ENDPOINT, _VISIT_OF_EXPRESSION = attrgetter("endpoint.visit"), attrgetter("visit")


class _Outcome(NamedTuple):
    found: list[Found]
    provenance: tuple[Provenance, ...]
    """Rules add to the context's, which another process can only do in its own copy."""


def find_problems(context: Context) -> list[Found]:
    """Some may be in files that weren't asked for."""
    whole = context.once(whole_application)

    def outcome(ask: Callable[[WholeApplication], list[Found]]) -> _Outcome:
        return _Outcome(ask(whole), context.provenance)

    jobs = [partial(outcome, _Dispatch(context).whole), partial(outcome, _Dispatch(context).parts)]
    in_whole, in_parts = results_of(jobs, is_worth_it=len(whole.visits) > _MANY_STEPS)

    context.provenance = tuple(dict.fromkeys(in_whole.provenance + in_parts.provenance))
    return in_parts.found + in_whole.found


@lru_cache(maxsize=4096)
def _checks(subject: type, name: str = "", catalog: Catalog | None = None) -> Checks:
    """With a catalog, the rules' `when` is asked about the component."""
    return checks_for(subject, name, catalog and catalog.entry(Kind.COMPONENT, name))


@lru_cache(maxsize=4096)
def _option_checks(option: Option) -> Checks:
    return checks_for(Setting, option.name, option)


@lru_cache(maxsize=4096)
def _step_checks(step: str, catalog: Catalog) -> tuple[Checks, dict[str, Checks]]:
    """Those on a kind of step, and on each of its options that has any."""
    model = catalog.entry(Kind.MODEL, step)
    options = (each for each in model.options.values() if each.name not in _PROSE) if model else ()
    on_options = {each.name: checks for each in options if (checks := _option_checks(each))}
    return checks_for(Visit, step, model), on_options


class _Dispatch:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._asker = Asker(context)

        # These files are only there for what the rules on the whole application need.
        files = context.contents.files if context.unreported else ()
        self._unreported = {id(file) for file in files if file.source.path in context.unreported}

    def whole(self, whole: WholeApplication) -> list[Found]:
        self._asker.ask(_checks(WholeApplication), whole, None)
        return self._asker.found

    def parts(self, whole: WholeApplication) -> list[Found]:
        ask = self._asker.ask
        for fault in self._context.contents.all_faults():
            ask(_checks(Fault, fault.kind), fault, None)

        self._steps(self._reported(whole.visits, lambda visit: visit))
        self._endpoints(whole)
        self._expressions(whole)
        for entry in whole.properties:
            ask(_checks(BoundProperty), entry, None)
            if entry.setting:
                self._setting(_option_checks(entry.setting.option), entry.setting, None)
                ask(_checks(Resolved), entry.resolved, None)
        return self._asker.found

    def _reported(self, subjects: list[T], visit_of: Callable[[T], Visit]) -> list[T]:
        if not self._unreported:
            return subjects
        return [each for each in subjects if id(visit_of(each).file) not in self._unreported]

    def _steps(self, visits: list[Visit]) -> None:
        ask = self._asker.ask
        by_name: dict[str, tuple[Checks, dict[str, Checks]]] = {}
        for visit in visits:
            step = visit.step
            if step.name not in by_name:
                by_name[step.name] = _step_checks(step.name, self._context.catalog)
            on_step, on_options = by_name[step.name]
            if on_step:
                ask(on_step, visit, visit)

            for name in step.options:
                if name in on_options or ("{{" in step.options[name].value and name not in _PROSE):
                    self._option(on_options.get(name), name, visit)
            for parameter in step.parameters:
                if "{{" in parameter.value.value:
                    self._resolved(parameter.value, visit, visit)
            if step.value and "{{" in step.value.value and step.name not in _PROSE:
                self._resolved(step.value, visit, visit)

    def _option(self, checks: Checks | None, name: str, visit: Visit) -> None:
        text, model = visit.step.options[name], visit.model

        # Camel must read the switch even of a step that it then leaves out.
        holder = visit.parent if name == "disabled" else visit
        for resolved in self._resolved(text, visit, holder):
            if model and checks:
                option = model.options[name]
                setting = Setting(model, option, text, resolved.text, Place.STEP, False, resolved)
                self._setting(checks, setting, holder)

    def _resolved(self, text: Text, visit: Visit, holder: Visit | None) -> list[Resolved]:
        variants = self._context.resolve(text, visit)
        for resolved in variants:
            if resolved.resolution:
                self._asker.ask(_checks(Resolved), resolved, holder)
        return variants

    def _endpoints(self, whole: WholeApplication) -> None:
        for form, alike in whole.alike_endpoints:
            if endpoints := self._reported(alike, _VISIT_OF_ENDPOINT):
                first = endpoints[0]
                name = first.component.name if first.component else ""
                checks = _checks(BoundEndpoint, name, self._context.catalog)
                self._asker.ask_alike(checks, form, endpoints, _VISIT_OF_ENDPOINT)

                for index, setting in enumerate(first.settings):
                    checks = _option_checks(setting.option)
                    for bound in endpoints if checks else ():
                        self._setting(checks, bound.settings[index], bound.endpoint.visit)

    def _expressions(self, whole: WholeApplication) -> None:
        for form, alike in whole.alike_expressions:
            if expressions := self._reported(alike, _VISIT_OF_EXPRESSION):
                checks = _checks(Expression, expressions[0].language)
                self._asker.ask_alike(checks, form, expressions, _VISIT_OF_EXPRESSION)

    def _setting(self, checks: Checks, setting: Setting, visit: Visit | None) -> None:
        self._asker.ask_by_form(checks, form_of_setting(setting), setting, visit)
