"""Says what to change, from the finding that explains a failure or else from its cause."""

import re
from collections.abc import Iterable

from kit.catalog_data.entries import Kind
from kit.class_path.model import Access
from kit.features.diagnosis.advice import BY_CAUSE, BY_MESSAGE, BY_RULE
from kit.features.diagnosis.causes import Cause, CauseKind
from kit.features.diagnosis.clues import Clues
from kit.features.diagnosis.steps import address_of
from kit.features.diagnosis.traces import Chain
from kit.near_names import near_names
from kit.record import Record
from kit.semantics.classes import source_class
from kit.semantics.model import Semantics
from kit.spellings import words_of
from kit.validation.report import Fix, Insertion, RelatedPlace, ReportedFinding

_MAX_CHOICES = 8
_OWNER = re.compile(r" of type: (?!java\.|org\.apache\.camel\.)([\w.$]+)")
_SETTING = re.compile(r"\w+(?:: |=)\w+")
_SENTENCE = re.compile(r"[a-z]+ [^=]")


class Remedy(Record, frozen=True):
    action: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    rule: str | None = None
    """The rule whose finding explains the failure. Without one, only the log was the evidence."""

    related: tuple[RelatedPlace, ...] = ()
    """The places that explain the finding, such as the step that replaced the body."""

    choices: tuple[str, ...] = ()
    """The names that exist where the wrong one was used."""

    fix: Fix | None = None
    """A replacement at this place that `kit validate --fix` would make."""

    insertion: Insertion | None = None


def action_for(cause: Cause, chain: Chain, finding: ReportedFinding | None) -> str | None:
    if finding and finding.suggestion:
        if _SETTING.fullmatch(finding.suggestion):
            return f"set {finding.suggestion}"
        is_sentence = _SENTENCE.match(finding.suggestion)
        return finding.suggestion if is_sentence else f"write '{finding.suggestion}' instead"

    text = "\n".join(f"{thrown.type}: {thrown.message}" for thrown in chain)
    for kind, pattern, action in BY_MESSAGE:
        if kind is cause.kind and (match := re.search(pattern, text)):
            return action.format(*match.groups())
    if finding and finding.rule in BY_RULE:
        return BY_RULE[finding.rule]
    if cause.kind is CauseKind.OTHER:
        return None
    return BY_CAUSE[cause.kind].format(f" '{cause.subject}'" if cause.subject else "")


def choices_for(cause: Cause, chain: Chain, clues: Clues, semantics: Semantics) -> tuple[str, ...]:
    """Returns the options or methods that exist in place of an unknown one."""
    names: Iterable[str] = ()
    subject, catalog = cause.subject or "", semantics.catalog
    if cause.kind is CauseKind.UNKNOWN_OPTION and clues.endpoint:
        component = catalog.entry(Kind.COMPONENT, address_of(clues.endpoint)[0])
        options = component.options if component else {}
        words = {word for word in words_of(subject) if len(word) > 2}
        alike = (name for name in options if words & set(words_of(name)))
        names = (*near_names(subject, options), *sorted(alike, key=len))
    elif cause.kind in (CauseKind.UNKNOWN_METHOD, CauseKind.UNKNOWN_MEMBER):
        owner = _OWNER.search(chain[-1].message)
        found = source_class(semantics, owner[1], in_tests=False) if owner else None
        public = (it for it in (found.methods if found else ()) if Access.PUBLIC in it.access)
        names = (it.name for it in public if not it.name.startswith(("<", "set")))
    return tuple(dict.fromkeys(names))[:_MAX_CHOICES]
