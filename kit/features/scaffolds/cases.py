"""Finds a few sample messages for each entry, which together take every branch that they can."""

import re
from collections.abc import Hashable, Iterator
from functools import partial
from typing import NamedTuple

from kit.features.scaffolds.entries import Entry, entries, first_message, is_bound
from kit.features.scaffolds.isolation import Isolation
from kit.features.scaffolds.samples.eips import Eips
from kit.features.scaffolds.samples.run import Plan, Received, Run
from kit.features.scaffolds.samples.sample import Kind
from kit.features.scaffolds.samples.texts import Data, data_of, is_consistent
from kit.routes.model import RouteFile, Step

_MAX_RUNS = 40
_MAX_CASES = 8
_IDENTIFYING = re.compile(r"(?i:.*(?<![a-z])id)|.*(Id|ID)")

# These change a message at places that the follower doesn't see.
_INTERFERING = ("intercept", "interceptFrom", "interceptSendToEndpoint", "inputType", "outputType")

_HANDLERS = ("onException", "doCatch", "deadLetterChannel")
_HOOKS = ("onRedelivery", "onExceptionOccurred", "routePolicy", "addInterceptStrategy")


class Payload(NamedTuple):
    body: Data
    headers: dict[str, Data]


class Case(NamedTuple):
    entry: Entry
    message: Payload
    sendings: int
    answers: dict[str, list[Payload]]
    sent: list[tuple[str, str]]
    """Each destination that the message is certain to reach, with a pattern for the body."""

    failures: list[str]
    """The exceptions with which the routes reject the message on purpose."""

    steps: list[Step]


class _Attempt:
    """One run of the follower, with a plan for the forks."""

    def __init__(self, isolation: Isolation, entry: Entry, plan: Plan) -> None:
        self.entry, self.run = entry, Run(plan, bool(isolation.named(*_HANDLERS)))
        self.eips = eips = Eips(isolation, self.run, entry.visit)
        self.received, message = first_message(entry, eips.types)

        def follow() -> None:
            for each in isolation.named(*_INTERFERING):
                with self.run.unsure():
                    eips.follow_all(each.step.children, message)
                message.loosen()
            if entry.consumer:
                eips.enter(entry.consumer, message)
            elif endpoint := isolation.endpoint_of(entry.visit.step):
                eips.send(endpoint, message)
            else:
                eips.follow_all(entry.visit.step.children, message)

        is_sure = eips.apart(follow, entry.visit, message)
        is_output = is_sure and (entry.expects_reply or not self.run.sent)
        if is_output and not (is_bound(entry, eips.types) or isolation.named("onCompletion")):
            eips.record("reply", message)
        for each in isolation.named("onCompletion"):
            with self.run.unsure():
                eips.follow_all(each.step.children, message.copy())

        answers = [it for each in self.run.answers.values() for it in each.values()]
        self.samples = [it for each in (self.received, *answers) for it in each.samples()]
        self._try_large_numbers()
        self.is_consistent = all(map(is_consistent, self.samples))
        has_hooks = isolation.semantics.facts.uses_name(*_HOOKS) or any(
            option.startswith(_HOOKS) for each in isolation.visits for option in each.step.options
        )
        if has_hooks and self.run.failures:
            # The hook may mend the message for its redelivery.
            self.run.is_doubtful, self.run.failures = True, []
        is_disturbed = has_hooks or isolation.named(*_INTERFERING)
        self.is_predictable = self.is_consistent and not is_disturbed

    def _try_large_numbers(self) -> None:
        """A fork on a computed value, such as a total, often goes the other way for these."""
        waits = any(each.name in ("loop", "delay", "throttle") for each in self.eips.steps)
        is_harmless = self.run.open_forks and not (any(self.run.open_forks) or waits)
        if is_harmless and self.run.tries("large numbers"):
            for part in (it for each in self.samples for it in each.parts()):
                is_number = part.is_numeric or part.kind not in (None, Kind.TEXT, Kind.BOOLEAN)
                if is_number and not part.width and not part.name.startswith("Camel"):
                    part.prefer(f"{part.value}00")

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """An ordinary message comes before one that is rejected, or that lacks a value."""
        parts = (it for each in self.samples for it in each.parts() if it.is_plain)
        is_usable = self.is_consistent and not self.run.is_doubtful
        return not is_usable, bool(self.run.failures), sum(not it.value for it in parts)

    def fingerprint(self) -> str:
        return repr([data_of(each) for each in self.samples])

    def case(self, number: int) -> Case:
        parts = (it for each in self.samples for it in each.parts())
        for each in (*self.run.keys, *(it for it in parts if _IDENTIFYING.fullmatch(it.name))):
            each.prefer(str(number))

        answers = {mock: list(map(_payload, it.values())) for mock, it in self.run.answers.items()}
        sent = ((each.to, each.body.pattern()) for each in self.run.sent)
        return Case(
            self.entry,
            _payload(self.received),
            self.eips.sendings,
            {mock: it for mock, it in answers.items() if any(one != (None, {}) for one in it)},
            list(dict.fromkeys(it for it in sent if self.is_predictable and it != ("reply", "*"))),
            list(dict.fromkeys(self.run.failures)),
            self.eips.steps,
        )


def cases(isolation: Isolation) -> Iterator[Case]:
    """Yields the cases of the entries whose messages get to the file under test."""
    keys: set[str] = set()
    number = 0
    for attempts in _of_outermost_entries(isolation):
        for attempt in _covering(attempts):
            case = attempt.case(number := number + 1)
            # An idempotent consumer would drop a message whose key an earlier test has used.
            key = repr([data_of(each) for each in attempt.run.keys])
            if key not in keys or not attempt.run.keys:
                keys.add(key)
                yield case


def _of_outermost_entries(isolation: Isolation) -> list[list[_Attempt]]:
    """A route that gets its messages from other routes may rely on what those have done."""
    found: dict[int, list[_Attempt]] = {}
    entered: set[int] = set()
    for entry in entries(isolation):
        is_inner = entry.is_called and any(map(partial(_gets_to, isolation.file), found.values()))
        if is_inner or (
            id(entry.consumer) in entered and entry.consumer and entry.consumer.is_in_memory
        ):
            continue
        attempts = _attempts(isolation, entry)
        for consumer in (it for each in attempts for it in each.eips.entered):
            entered.add(id(consumer))
            found.pop(id(consumer), None)
        found[id(entry.consumer or entry.visit)] = attempts
    return [each for each in found.values() if _gets_to(isolation.file, each)]


def _gets_to(file: RouteFile, attempts: list[_Attempt]) -> bool:
    routes = (it.route for each in attempts for it in each.eips.entered)
    return any(each.file is file for each in (attempts[0].entry.visit, *routes))


def _attempts(isolation: Isolation, entry: Entry) -> list[_Attempt]:
    """Tries each branch once, after the choices of the run that came across it."""
    attempts: list[_Attempt] = []
    plans: list[Plan] = [{}]
    planned: set[tuple[Hashable, int]] = set()
    while plans and len(attempts) < _MAX_RUNS:
        attempts.append(attempt := _Attempt(isolation, entry, plans.pop(0)))
        taken = list(attempt.run.taken.items())
        planned.update(taken)
        for at, (fork, _) in enumerate(taken):
            for branch in range(attempt.run.branch_counts[fork]):
                if (fork, branch) not in planned:
                    planned.add((fork, branch))
                    plans.append(dict(taken[:at]) | {fork: branch})
    return attempts


def _covering(attempts: list[_Attempt]) -> list[_Attempt]:
    chosen: dict[str, _Attempt] = {}
    covered: set[tuple[Hashable, int]] = set()
    for each in sorted(attempts, key=lambda it: it.rank):
        is_new = not covered.issuperset(each.run.taken.items()) and not each.rank[0]
        if (is_new or not chosen) and each.fingerprint() not in chosen:
            chosen[each.fingerprint()] = each
            covered.update(each.run.taken.items())
    return list(chosen.values())[:_MAX_CASES]


def _payload(received: Received) -> Payload:
    headers = {each.name: data_of(each) for each in received.headers.values()}
    body = data_of(received.body) if received.body else None
    return Payload(body, {name: value for name, value in headers.items() if value is not None})
