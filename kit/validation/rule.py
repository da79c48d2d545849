"""Defines rules and their findings, and keeps the registry of rules.

A rule is a function that takes a subject and the semantic model, and yields findings. The type of
its first parameter decides which subjects it is given: see `semantics/whole_application.py`.
`kit explain` and docs/rules.md show its docstring, and the tests run the examples in it.
"""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from kit.catalog_data.entries import Entry, Option
from kit.near_names import certain_name, near_names
from kit.record import Record
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import Level


class Skip(Record, frozen=True):
    """Why a check was not made."""

    reason: str
    is_failure: bool = False
    """The rule or a download failed, so the run is incomplete. Otherwise no run could know."""


class Finding(Record, frozen=True):
    at: Text
    message: str
    suggestion: str | None = None
    replacement: str | None = None
    """The text to put in place of `at`. It becomes a fix if `fix_safety` finds it safe."""

    level: Level | None = None
    """Set only if it differs from the rule's level."""

    subject: str | None = None
    """The name that it is about, which stays the same when lines move."""

    secret: bool = False
    """`at` is a secret, or part of one, so no source line may show it."""

    related: tuple[tuple[Text, str], ...] = ()
    """Other places that explain the finding, each with a few words on what is there."""

    insertion: Text | None = None
    """Whole lines that fix it, placed before the line of the build file where they belong."""

    skip: Skip | None = None
    """Set if the finding only says why a check was not made. The coverage statement lists it."""

    rule: str = ""
    """The rule's id. The rule runner fills it in, and `level` too."""


Check = Callable[[Any, Semantics], Iterable[Finding]]
When = Callable[[Any], object]
CheckT = TypeVar("CheckT", bound=Check)


class Rule(Record, frozen=True):
    id: str
    level: Level
    documentation: str


class Registration(Record, frozen=True):
    rule_id: str
    check: Check
    only: frozenset[str]
    when: When | None


_rules: dict[str, Rule] = {}
_checks: dict[type, list[Registration]] = {}


def rule(
    id: str, level: Level, *, only: Iterable[str] = (), when: When | None = None
) -> Callable[[CheckT], CheckT]:
    """Declares a rule. The keywords limit the subjects that it is given.

    `only` names the steps, components, languages or options that it applies to. `when` tests the
    catalog's entry for the subject: a step's model, an endpoint's component or a setting's option.
    """

    def register(check: CheckT) -> CheckT:
        declare(id, level, check.__doc__ or "")
        return also(id, only=only, when=when)(check)

    return register


def declare(id: str, level: Level, documentation: str) -> None:
    """Declares a rule without giving it any subject."""
    _rules[id] = Rule(id, level, documentation)


def also(
    id: str, *, only: Iterable[str] = (), when: When | None = None
) -> Callable[[CheckT], CheckT]:
    """Applies a rule, declared in any module, to another kind of subject."""

    def register(check: CheckT) -> CheckT:
        subject = next(iter(check.__annotations__.values()))
        registration = Registration(id, check, frozenset(only), when)
        _checks.setdefault(subject, []).append(registration)
        return check

    return register


@cache
def all_rules() -> dict[str, Rule]:
    for path in sorted(Path(__file__).with_name("rules").glob("[a-z]*.py")):
        import_module(f"kit.validation.rules.{path.stem}")
    return dict(sorted(_rules.items()))


def checks_for(subject: type, name: str, described: object = None) -> list[Registration]:
    """Returns the checks for a subject. `described` is its catalog entry, which `when` tests."""
    all_rules()
    return [
        each
        for each in _checks.get(subject, ())
        if (not each.only or name in each.only)
        and (each.when is None or (described is not None and each.when(described)))
    ]


def misspelt(at: Text, message: str, known: Iterable[str], level: Level | None = None) -> Finding:
    """Returns a finding that suggests the nearest known name, and corrects a certain typo."""
    names = frozenset(known)
    certain = certain_name(at.value, names)
    return Finding(at, message, certain or nearest(at.value, names), certain, level, at.value)


def nearest(name: str, known: Iterable[str]) -> str | None:
    return next(iter(near_names(name, known)), None)


def deprecated(at: Text, named: str, entry: Entry | Option, camel: str) -> Finding:
    note = f": {entry.deprecation_note}" if entry.deprecation_note else ""
    return Finding(at, f"{named} is deprecated in {camel}{note}", subject=entry.name)


def skipped(at: Text, reason: str, subject: str | None = None) -> Finding:
    """Returns a finding that says that a check was skipped, for a reason that no run can remove."""
    return Finding(at, reason, level=Level.UNVERIFIED, subject=subject, skip=Skip(reason))


def quoted(value: str) -> str:
    """Quotes a user's text for a message, and shortens it if it is long."""
    return f"'{value}'" if len(value) <= 80 else f"'{value[:77]}...'"
