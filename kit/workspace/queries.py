"""Remembers each result with what was read to get it, and computes it again only if that changed.

This is the scheme of rust-analyzer's salsa, made small. An *input* asks the outside world, at most
once after each refresh. Any other query is a pure function of inputs and of other queries.
"""

import threading
import time
from collections.abc import Callable, Hashable
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar, cast

T = TypeVar("T")

_MIN_SWEEP_SIZE = 10_000
_NO_VALUE = object()
_FOR_EVER = 2**30 - 1
"""The revision of a result that read nothing, which no change can affect."""

_Reads = dict["Memo", object]
"""The memos that a computation used, in order, each with the very object that it gave."""

_UNKNOWN: tuple[object, _Reads] = (_NO_VALUE, {})
_checked = attrgetter("checked")


class Memo:
    __slots__ = ("checked", "compute", "given", "is_input", "state")

    def __init__(
        self, compute: Callable[[], object], given: object = None, is_input: bool = False
    ) -> None:
        self.compute = compute
        self.given = given
        self.is_input = is_input
        self.checked = -1
        """The last revision for which the value is known to hold. It is set after `state`."""

        self.state: tuple[Any, _Reads] = _UNKNOWN
        """The value, and what was read for it.

        They are replaced together, so that no thread pairs a value with another thread's reads.
        """


class _Running(threading.local):
    def __init__(self) -> None:
        self.stack: list[_Reads] = []


class Queries:
    """A table of memoised results. It can be used from several threads at once.

    A query depends only on what it reads in its own thread.
    """

    def __init__(self) -> None:
        self.memos: dict[Hashable, Memo] = {}
        self._revision = 0
        self._span = 0, 0, 0
        """The first, the current and the last of the revisions that have the same inputs."""

        self.lasting_revisions = 0
        """For how many calls of `revise` the inputs are taken to be unchanged."""

        self._running = _Running()
        self._lock = threading.Lock()
        self._last_sweep = 0
        self._sweep_size = _MIN_SWEEP_SIZE
        self.store: object = None
        """Where `stored_results` keeps results for other runs, if this is a short run."""

    def refresh(self) -> None:
        """Starts a new revision, in which every input is asked again when it is next needed."""
        with self._lock:
            first = self._span[2] + 1
            self._span, self._revision = (first, first, first + self.lasting_revisions), first
            if len(self.memos) > self._sweep_size:
                self.drop_unused()

    def revise(self) -> None:
        """Starts a new revision, in which only the results that expire at once must have changed.

        Whatever depends on none of those needs no confirming. This is salsa's durability, and it
        is only for a table that one thread uses.
        """
        first, revision, until = self._span
        if revision < until:
            self._span, self._revision = (first, revision + 1, until), revision + 1
        else:
            self.refresh()

    def get(
        self, key: Hashable, compute: Callable[[], T], given: object = None, is_input: bool = False
    ) -> T:
        """Returns the current result for a key. An exception is raised and is never remembered.

        `given` holds the arguments that are too large or too changeable to be part of the key.
        When they differ from last time, the new result replaces the old one.
        """
        memo = self.memos.get(key)
        if memo is None or (memo.given is not given and memo.given != given):
            memo = self.memos[key] = Memo(compute, given, is_input)
        memo.given = given  # Comparing is quicker next time if its parts are the same objects.
        return self.value_of(memo)  # type: ignore[no-any-return]

    def value_of(self, memo: Memo) -> Any:
        """Works like `get`, for a memo that the caller keeps."""
        value = memo.state[0] if memo.checked >= self._revision else self._current(memo)
        if memo.checked == _FOR_EVER:
            return memo.state[0]  # Nothing has to confirm it, so it doesn't count as a read.
        if (stack := self._running.stack) and stack[-1].setdefault(memo, value) is not value:
            _note(stack[-1], memo, value)
        return value

    def traced(
        self, compute: Callable[[], T], is_wanted: Callable[[partial[Any]], bool]
    ) -> tuple[T, list[tuple[partial[Any], object]] | None]:
        """Returns a result, and each wanted query that it used at any depth, with its answer.

        The list is None if the result also depends on an input that none of those covers.
        """
        value, reads = self._compute(Memo(compute))
        for memo, answer in reads.items() if self._running.stack else ():
            _note(self._running.stack[-1], memo, answer)

        used, waiting = [], list(reads.items())
        for memo, answer in waiting:
            if memo.is_input:
                return cast("T", value), None
            if isinstance(memo.compute, partial) and is_wanted(memo.compute):
                used.append((memo.compute, answer))
            else:
                waiting += [it for it in memo.state[1].items() if it[0] not in reads]
                reads |= memo.state[1]
        return cast("T", value), used

    def expire_in(self, seconds: float) -> None:
        """Limits how long the running queries are remembered. With 0, it is for this revision."""
        deadline = time.monotonic() + seconds
        if stack := self._running.stack:
            stack[-1][Memo(lambda: time.monotonic() >= deadline, is_input=True)] = False

    def drop_unused(self) -> None:
        """Forgets the results that nothing has asked for since the last call."""
        memos = self.memos.copy().items()
        self.memos = {key: memo for key, memo in memos if memo.checked >= self._last_sweep}
        for memo in self.memos.copy().values():
            if memo.checked == _FOR_EVER:  # Its next use shows that it is still needed.
                memo.checked = self._revision - 1
        self._last_sweep = self._revision
        self._sweep_size = _MIN_SWEEP_SIZE + len(self.memos) * 3 // 2

    def _current(self, memo: Memo) -> Any:
        """Brings a memo up to date that has not been checked in this revision."""
        first, revision, until = self._span
        old, reads = memo.state
        if memo.is_input:
            value = memo.compute()
        else:
            # This loop is most of what a server does after an edit, so it avoids calls.
            try:
                for read, seen in reads.items():
                    now = read.state[0] if read.checked >= revision else self._current(read)
                    if now is not seen:
                        break
                else:
                    if old is not _NO_VALUE:
                        if memo.checked < revision:
                            # A result that didn't last in this span won't last now either.
                            is_brief = reads and (first == until or memo.checked >= first)
                            memo.checked = revision if is_brief else _end_of(reads, revision, until)
                        return old
            except Exception:
                pass  # Computing again raises it where the query can handle it.
            value, reads = self._compute(memo)

        # An equal result keeps its identity, so the queries that used it stay current.
        if value is not old and old is not _NO_VALUE and value == old:
            value = old
        if memo.checked < revision:  # Else another thread was quicker.
            memo.state = value, reads
            memo.checked = until if memo.is_input else _end_of(reads, revision, until)
        return value

    def _compute(self, memo: Memo) -> tuple[object, _Reads]:
        stack = self._running.stack
        reads: _Reads = {}
        stack.append(reads)
        try:
            return memo.compute(), reads
        except Exception:
            # A caller that handles the exception depends on whatever led to it.
            for read, value in reads.items() if len(stack) > 1 else ():
                _note(stack[-2], read, value)
            raise
        finally:
            stack.pop()


def _end_of(reads: _Reads, revision: int, until: int) -> int:
    """Returns the last revision for which a result is known to hold."""
    if reads and until > revision:
        return max(revision, min(until, *map(_checked, reads)))
    return revision if reads else _FOR_EVER


def _note(reads: _Reads, memo: Memo, value: object) -> None:
    if reads.setdefault(memo, value) is not value:
        reads[memo] = _NO_VALUE  # Another thread refreshed, and this query saw both values.
