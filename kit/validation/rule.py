"""What a rule is, and where rules register.

A rule is a function of a subject and the context, and yields problems. The annotation of its first
parameter says which subjects it is given: see `semantics/whole_application.py`. Its docstring is
what `kit explain` and docs/rules.md show, and the tests run the examples in it.
"""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from kit.near_names import certain_name, near_names
from kit.record import Record
from kit.sources.text import Text
from kit.validation.report import Level

if TYPE_CHECKING:
    from kit.semantics.model import Semantics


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
    """Where it differs from the rule's."""

    subject: str | None = None
    """The name that it is about, which stays the same when lines move."""

    secret: bool = False
    """`at` is a secret, or part of one, so no source line may show it."""

    related: tuple[tuple[Text, str], ...] = ()
    """Other places that explain the finding, each with a few words on what is there."""

    skip: Skip | None = None
    """Set if the finding only says why a check was not made. The coverage statement lists it."""

    rule: str = ""
    """The rule's id. The rule runner fills it in, and `level` too."""


Check = Callable[[Any, "Semantics"], Iterable[Finding]]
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
    id: str,
    level: Level,
    *,
    only: Iterable[str] = (),
    when: When | None = None,
) -> Callable[[CheckT], CheckT]:
    """Declares a rule. The keywords spare it the subjects that it can have nothing to say on.

    `only` names the steps, components, languages or options that it is about. `when` is asked
    once for each step's model, endpoint's component or setting's option.
    """

    def declare(check: CheckT) -> CheckT:
        _rules[id] = Rule(id, level, check.__doc__ or "")
        return also(id, only=only, when=when)(check)

    return declare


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
    """`described` is what the catalog has on the subject, for the rules' `when`."""
    all_rules()
    return [
        each
        for each in _checks.get(subject, ())
        if (not each.only or name in each.only)
        and (each.when is None or (described is not None and each.when(described)))
    ]


def misspelt(at: Text, message: str, known: Iterable[str], level: Level | None = None) -> Finding:
    """A problem with a name, which suggests the nearest known one and fixes a sure slip."""
    names = frozenset(known)
    certain = certain_name(at.value, names)
    suggestion = certain or next(iter(near_names(at.value, names)), None)
    return Finding(at, message, suggestion, certain, level, at.value)


def skipped(at: Text, reason: str, subject: str | None = None) -> Finding:
    """Says that a rule can't make its check, for want of something that no run could know."""
    return Finding(at, reason, level=Level.UNVERIFIED, subject=subject, skip=Skip(reason))


def quoted(value: str) -> str:
    """A user's word, as a message shows it."""
    return f"'{value}'" if len(value) <= 80 else f"'{value[:77]}...'"
