"""One sample message's way through the routes: the branches that it takes, and what it causes."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from kit.features.scaffolds.samples.message import Message, Value
from kit.features.scaffolds.samples.sample import Sample
from kit.sources.source import Source

_MAX_WORK = 5_000

Plan = dict[Hashable, int]
"""The branch to take at each fork."""


class Thrown(Exception):
    """The message fails with an exception of this simple class name."""

    def __init__(self, name: str) -> None:
        self.name = name


class Stopped(Exception):
    """The message ends without a failure."""


class Sent(NamedTuple):
    to: str
    body: Value


class Received:
    """A message from outside: the test's own, or a mock's answer."""

    def __init__(self, body: Sample | None) -> None:
        self.body = body
        self.headers: dict[str, Sample] = {}

    def header(self, name: str) -> Sample:
        return self.headers.setdefault(name.lower(), Sample(name))

    def samples(self) -> list[Sample]:
        return [*filter(None, [self.body]), *self.headers.values()]


class Run:
    def __init__(self, plan: Plan, has_handlers: bool) -> None:
        self._has_handlers = has_handlers
        self._plan = plan
        self.work = 0
        """The number of steps and statements that have been followed."""

        self.is_sure = True
        """The message is certain to get to the current step."""

        self.is_doubtful = False
        """The sample is meant for a branch that fails, but may not take it."""

        self.is_guess = False
        """The message passes something that isn't understood, and that may reject it."""

        self.is_lost = False
        """The message passes something that may read any part of it."""

        self.taken: Plan = {}
        self.branch_counts: Plan = {}
        self.sent: list[Sent] = []
        self.failures: list[str] = []
        """The exceptions that are certain, followed by those that their handlers may add."""

        self.answers: dict[str, dict[int, Received]] = {}
        """What each mock answers, by the step that asks."""

        self.keys: list[Sample] = []
        """The values that must be new to the application, which may remember earlier tests."""

        self.correlations: list[Sample] = []
        """The values that put messages into the same group of an aggregator."""

        self.sources: dict[Source, None] = {}
        """The files of the steps and the code on the way."""

        self.texts: set[str] = set()
        """The string constants of the code on the way."""

    def has_time(self) -> bool:
        """Bounds the work on code and routes that call each other many times."""
        self.work += 1
        return self.work < _MAX_WORK

    def choose(
        self, fork: Hashable, tests: Sequence[Callable[[], Value]], throwing: Sequence[bool]
    ) -> list[int]:
        """Steers the sample into a branch, and returns those that it may take, the wanted first.

        There is a branch for each test, and a last one for when none passes. A branch that is
        known to throw is only returned if it is wanted or certain.
        """
        usual = next((at for at, throws in enumerate(throwing) if not throws), 0)
        wanted = self.taken.setdefault(fork, self._plan.get(fork, usual))
        self.branch_counts[fork] = len(throwing)

        possible = []
        for at, test in enumerate(tests):
            passes = test().steer(at == wanted)
            possible += [at] * (passes is not False)
            if passes:
                break
        else:
            possible.append(len(tests))

        if len(possible) > 1:
            self.is_guess = True
            self.is_doubtful |= wanted in possible and throwing[wanted]
            possible = [at for at in possible if not throwing[at]] or possible
        return sorted(possible, key=lambda at: at != wanted)

    def try_malformed(self, fork: Hashable, text: Value, exception: str) -> None:
        """Where an error handler could take over, one run gives a parser text that it rejects."""
        sample = text.sample
        is_free = sample and sample.name and sample.is_untouched and text.is_exact
        is_handled = self._has_handlers and self.is_sure and not self.failures
        if sample and is_free and is_handled and self._tries(fork):
            sample.allowed = ["not valid"]
            raise Thrown(exception)

    def _tries(self, fork: Hashable) -> bool:
        """Offers a variation of the sample, and returns whether this run is the one to try it."""
        self.branch_counts[fork] = 2
        return bool(self.taken.setdefault(fork, self._plan.get(fork, 0)))

    @contextmanager
    def unsure(self, is_unsure: bool = True) -> Iterator[None]:
        """Follows steps that the message may not get to. The test expects them not to fail."""
        was_sure, self.is_sure = self.is_sure, self.is_sure and not is_unsure
        self.is_guess |= is_unsure
        try:
            yield
        except Thrown as thrown:
            if not is_unsure:
                raise
            if self.failures:
                self.failures.append(thrown.name)
            else:
                self.is_doubtful = True
        except Stopped:
            if not is_unsure:
                raise
            was_sure = False
        finally:
            self.is_sure = was_sure and (is_unsure or self.is_sure)

    def perhaps(self, message: Message, branches: Sequence[Callable[[Message], object]]) -> None:
        """Follows alternatives, of which the message takes one."""
        if len(branches) == 1:
            branches[0](message)
            return
        ends = [message.copy() for _ in branches]
        for branch, end in zip(branches, ends, strict=True):
            with self.unsure():
                branch(end)
        message.become(ends[0])
        for end in ends[1:]:
            message.join(end)
