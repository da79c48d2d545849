"""Asks rules about a subject, but not those that are sure to pass it."""

import os
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeVar, cast

from kit.catalog_data.catalog import Catalog
from kit.errors import KitError, described
from kit.project.binding import Runtime
from kit.routes.walk import Visit
from kit.sources.text import Text
from kit.validation.analysis.quirks import is_read_late
from kit.validation.context import Context
from kit.validation.finding import Level
from kit.validation.rule import Problem, Registration, all_rules
from kit.validation.subjects.forms import Form

T = TypeVar("T")
Checks = list[Registration]

_MAX_FORMS = 5000


class Found(NamedTuple):
    rule_id: str
    level: Level
    problem: Problem


class Asker:
    """Once a subject has passed, others of its form aren't given to the rules that go by form.

    That holds for other applications too, if the rule looked at nothing but the catalog.
    """

    def __init__(self, context: Context) -> None:
        self.found: list[Found] = []
        self._context = context
        self._watched = _Watched(context)
        self._left_here: dict[Form, Checks] = {}
        self._left_anywhere = _left_anywhere(context.catalog, context.runtime)

    def ask_alike(
        self, checks: Checks, form: Form | None, alike: list[T], visit_of: Callable[[T], Visit]
    ) -> None:
        for subject in alike:
            self.ask_by_form(checks, form, subject, visit_of(subject))
            if form and self._left_here.get(form) == []:
                break

    def ask_by_form(
        self, checks: Checks, form: Form | None, subject: object, visit: Visit | None
    ) -> None:
        if form is None:
            self.ask(checks, subject, visit)
        elif (left := self._left_here.get(form)) is None:
            self._ask_first(self._left_anywhere.get(form, checks), form, subject, visit)
        elif left:
            self.ask(left, subject, visit)

    def _ask_first(self, checks: Checks, form: Form, subject: object, visit: Visit | None) -> None:
        before, watched = len(self.found), self._watched
        left_here, left_anywhere = [], []
        for each in checks:
            watched.is_application_used = False
            self.ask([each], subject, visit, cast("Context", watched) if each.by_form else None)
            if not each.by_form:
                left_here.append(each)
            if not each.by_form or watched.is_application_used:
                left_anywhere.append(each)

        if len(self.found) == before:
            self._left_here[form] = left_here
            if len(self._left_anywhere) > _MAX_FORMS:
                self._left_anywhere.clear()
            self._left_anywhere[form] = left_anywhere

    def ask(
        self, checks: Checks, subject: object, visit: Visit | None, context: Context | None = None
    ) -> None:
        context = context or self._context
        for each in checks:
            try:
                for problem in each.check(subject, context):
                    self._note(each.rule_id, problem, visit)
            except KitError:
                raise
            except Exception as error:
                # A fault in one rule must not hide what the others find.
                if os.environ.get("KIT_DEBUG"):
                    raise
                at = visit.step.at if visit else self._anywhere()
                message = f"this rule could not be applied: {described(error)}"
                self._note(each.rule_id, Problem(at, message, level=Level.UNVERIFIED), None)

    def _note(self, rule_id: str, problem: Problem, visit: Visit | None) -> None:
        level = problem.level or all_rules()[rule_id].level
        is_spared = visit and (visit.disabled or is_read_late(visit, problem.subject))
        if level is Level.ERROR and is_spared:
            level = Level.WARNING
        self.found.append(Found(rule_id, level, problem))

    def _anywhere(self) -> Text:
        starts = [Text("", source, 1, 1, 1) for source in self._context.contents.sources]
        return next(filter(self._context.is_reported, starts), starts[0])


class _Watched:
    """Stands in for a context, and notes whether more of it is used than its binding."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.catalog, self.runtime = context.catalog, context.runtime
        self.release, self.camel = context.release, context.camel
        self.is_application_used = False

    def __getattr__(self, name: str) -> object:
        self.is_application_used = True
        return getattr(self._context, name)


@lru_cache(maxsize=4)
def _left_anywhere(catalog: Catalog, runtime: Runtime) -> dict[Form, Checks]:
    """By form, the rules that each application must still ask."""
    return {}
