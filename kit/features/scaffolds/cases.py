"""Decides which messages a test sends, and what it expects of each."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from kit.catalog_data.schemes import CLOCKS
from kit.features.scaffolds.attempts import Attempt, attempts_by_entry, covering
from kit.features.scaffolds.batches import Batch, batches
from kit.features.scaffolds.entries import Entry
from kit.features.scaffolds.isolation import Isolation
from kit.features.scaffolds.payloads import Inputs, inputs_of
from kit.features.scaffolds.samples.sample import DATE
from kit.features.scaffolds.samples.texts import data_of
from kit.features.scaffolds.vocabulary import Vocabulary
from kit.routes.model import Step

_IDENTIFYING = re.compile(r"(?i:.*(?<![a-z])id)|.*(Id|ID)")
_MAX_VARIATIONS = 80
_MAX_UNSEEN_HEADERS = 6


class Case(NamedTuple):
    entry: Entry
    inputs: Inputs
    sendings: int
    sent: list[tuple[str, str]]
    """Each destination that the message is certain to reach, with a pattern for the body."""

    failures: list[str]
    """The exceptions with which the routes reject the message on purpose."""

    steps: list[Step]
    is_guess: bool


class Suite(NamedTuple):
    cases: list[Case]
    variations: list[Batch]


def suite(isolation: Isolation) -> Suite:
    """Returns the tests of the entries whose messages get to the file under test."""
    found, numbers = Suite([], []), count(1)
    by_entry = attempts_by_entry(isolation)
    seen = {it.name.lower() for each in by_entry for one in each for it in one.samples}
    keys: set[str] = set()
    for attempts in by_entry:
        vocabulary = Vocabulary(isolation, (it for each in attempts for it in each.run.sources))
        unseen = [each for each in vocabulary.headers if each.lower() not in seen]
        for attempt in attempts:
            _fill_in(attempt, unseen[:_MAX_UNSEEN_HEADERS], vocabulary.keys)

        chosen = covering(attempts)
        found.cases.extend(_cases(chosen, numbers, keys))
        others = [each for each in attempts if each not in chosen]
        room = _MAX_VARIATIONS // len(by_entry)
        found.variations.extend(batches(chosen, others, vocabulary, room, numbers))
    return found


def _fill_in(attempt: Attempt, headers: list[str], keys: list[str]) -> None:
    """Adds what the application may need where the follower couldn't follow it."""
    parts = [it for sample in attempt.samples for it in sample.parts()]
    for each in (*parts, *(piece for it in parts for piece in it.pieces.values())):
        if each.is_key and not each.known_values:
            each.prefer(*keys[:3])

    # Of two dates, the second is most often the end of a period.
    dates = [it for it in parts if len(it.allowed) == 1 and it.allowed[0].startswith(DATE)]
    for at, each in enumerate(dates[:5]):
        if all(it.operator == "null" for it in each.conditions):
            each.allowed = [each.allowed[0].replace("-15", f"-{15 + 3 * at}")]
    if attempt.run.is_lost and attempt.entry.scheme not in CLOCKS:
        for name in headers:
            attempt.received.header(name).is_inspected = True


def _cases(attempts: list[Attempt], numbers: Iterator[int], keys: set[str]) -> Iterator[Case]:
    for attempt, number in zip(attempts, numbers, strict=False):
        run = attempt.run
        parts = (it for each in attempt.samples for it in each.parts())
        for each in (*run.keys, *(it for it in parts if _IDENTIFYING.fullmatch(it.name))):
            each.prefer(str(number))

        # An idempotent consumer would drop a message whose key an earlier test has used.
        key = repr([data_of(each) for each in run.keys])
        if run.keys and key in keys:
            continue
        keys.add(key)

        sent = ((each.to, each.body.pattern()) for each in run.sent if attempt.is_predictable)
        yield Case(
            attempt.entry,
            inputs_of(attempt),
            attempt.eips.sendings,
            list(dict.fromkeys(each for each in sent if each != ("reply", "*"))),
            list(dict.fromkeys(run.failures)),
            attempt.eips.steps,
            attempt.is_guess,
        )
