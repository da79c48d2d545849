"""Follows a sample message from each entry, once for each branch that a message can choose."""

from collections.abc import Hashable
from functools import partial

from kit.features.scaffolds.entries import Entry, entries, first_message, is_bound
from kit.features.scaffolds.isolation import Isolation
from kit.features.scaffolds.samples.eips import Eips
from kit.features.scaffolds.samples.run import Plan, Run
from kit.features.scaffolds.samples.sample import Sample
from kit.features.scaffolds.samples.texts import data_of, is_consistent
from kit.routes.model import REST_VERBS, RouteFile
from kit.routes.walk import Visit

_MAX_RUNS = 40
_MAX_WORK = 5_000
_MAX_CHOSEN = 8
_FEW_ENTRIES = 20
_MAX_CALLERS = 3

# These change a message at places that the follower doesn't see.
_INTERFERING = ("intercept", "interceptFrom", "interceptSendToEndpoint", "inputType", "outputType")

HANDLERS = ("onException", "doCatch", "deadLetterChannel")
_HOOKS = ("onRedelivery", "onExceptionOccurred", "routePolicy", "addInterceptStrategy")


class Attempt:
    """One run of the follower, with a plan for the forks."""

    def __init__(self, isolation: Isolation, entry: Entry, plan: Plan) -> None:
        self.entry, self.run = entry, Run(plan, bool(isolation.named(*HANDLERS)))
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

        self.is_consistent = all(map(is_consistent, self.samples))
        has_hooks = isolation.semantics.facts.uses_name(*_HOOKS) or any(
            option.startswith(_HOOKS) for each in isolation.visits for option in each.step.options
        )
        if has_hooks and self.run.failures:
            # The hook may mend the message for its redelivery.
            self.run.is_doubtful, self.run.failures = True, []
        is_disturbed = has_hooks or isolation.named(*_INTERFERING)
        self.is_predictable = self.is_consistent and not is_disturbed
        self.is_guess = self.run.is_guess or self.run.is_lost or not self.is_predictable

    @property
    def samples(self) -> list[Sample]:
        """The bodies and headers of the message and of the mocks' answers."""
        answers = [it for each in self.run.answers.values() for it in each.values()]
        return [it for each in (self.received, *answers) for it in each.samples()]

    def passes(self, *names: str) -> bool:
        return any(each.name in names for each in self.eips.steps)

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """An ordinary message comes before one that is rejected, or that lacks a value."""
        parts = (it for each in self.samples for it in each.parts() if it.is_plain)
        is_usable = self.is_consistent and not self.run.is_doubtful
        return not is_usable, bool(self.run.failures), sum(not it.value for it in parts)

    def fingerprint(self) -> str:
        return repr([data_of(each) for each in self.samples])


def attempts_by_entry(isolation: Isolation) -> list[list[Attempt]]:
    """A route that gets its messages from other routes may rely on what those have done."""
    found: dict[int, list[Attempt]] = {}
    entered: set[int] = set()
    for entry in _near_entries(isolation):
        is_inner = entry.is_called and any(map(partial(_gets_to, isolation.file), found.values()))
        if is_inner or (
            id(entry.consumer) in entered and entry.consumer and entry.consumer.is_in_memory
        ):
            continue
        attempts = _attempts(isolation, entry)
        for consumer in (it for each in covering(attempts) for it in each.eips.entered):
            entered.add(id(consumer))
            found.pop(id(consumer), None)
        found[id(entry.consumer or entry.visit)] = attempts
    return [each for each in found.values() if _gets_to(isolation.file, each)]


def _near_entries(isolation: Isolation) -> list[Entry]:
    """In a large application, keeps the file's own entries and the nearest that call its routes."""
    found = list(entries(isolation))
    if len(found) <= _FEW_ENTRIES:
        return found

    callers: dict[str, list[Visit]] = {}
    for each in isolation.endpoints:
        owner = each.endpoint.visit
        while owner.parent and owner.step.name not in ("route", *REST_VERBS):
            owner = owner.parent
        callers.setdefault(isolation.address(each), []).append(owner)
    addresses = {id(it.route): it.address for it in isolation.consumers if it.is_in_memory}

    near = {id(it.visit): None for it in found if it.visit.file is isolation.file}
    waiting = list(near)
    for route in waiting:
        new = [id(it) for it in callers.get(addresses.get(route, ""), ()) if id(it) not in near]
        near |= dict.fromkeys(new)
        waiting += new

    outer = {
        id(it.visit) for it in found if it.visit.file is not isolation.file and not it.is_called
    }
    nearest = [each for each in near if each in outer][:_MAX_CALLERS]
    return [it for it in found if it.visit.file is isolation.file or id(it.visit) in nearest]


def _gets_to(file: RouteFile, attempts: list[Attempt]) -> bool:
    routes = (it.route for each in attempts for it in each.eips.entered)
    return any(each.file is file for each in (attempts[0].entry.visit, *routes))


def _attempts(isolation: Isolation, entry: Entry) -> list[Attempt]:
    """Tries each branch once, after the choices of the run that came across it."""
    attempts: list[Attempt] = []
    plans: list[Plan] = [{}]
    planned: set[tuple[Hashable, int]] = set()
    while plans and len(attempts) < _MAX_RUNS and sum(it.run.work for it in attempts) < _MAX_WORK:
        attempts.append(attempt := Attempt(isolation, entry, plans.pop(0)))
        taken = list(attempt.run.taken.items())
        planned.update(taken)
        for at, (fork, _) in enumerate(taken):
            for branch in range(attempt.run.branch_counts[fork]):
                if (fork, branch) not in planned:
                    planned.add((fork, branch))
                    plans.append(dict(taken[:at]) | {fork: branch})
    return attempts


def covering(attempts: list[Attempt]) -> list[Attempt]:
    """Returns a few of the attempts, which together take every branch that kit is sure of."""
    chosen: dict[str, Attempt] = {}
    covered: set[tuple[Hashable, int]] = set()
    for each in sorted(attempts, key=lambda it: it.rank):
        is_new = not covered.issuperset(each.run.taken.items()) and not each.rank[0]
        if (is_new or not chosen) and each.fingerprint() not in chosen:
            chosen[each.fingerprint()] = each
            covered.update(each.run.taken.items())
    return list(chosen.values())[:_MAX_CHOSEN]
