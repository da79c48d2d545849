"""Remembers each result with what was read to get it, and computes it again only if that changed.

This is the scheme of rust-analyzer's salsa, made small. An *input* asks the outside world, at most
once per revision. Any other query is a pure function of inputs and of other queries.
"""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")

_MIN_SWEEP_SIZE = 10_000
_NO_VALUE: Any = object()


class _Memo(Generic[T]):
    __slots__ = ("compute", "given", "is_input", "reads", "revision", "value")

    def __init__(self, compute: Callable[[], T], given: object, is_input: bool) -> None:
        self.compute = compute
        self.given = given
        self.is_input = is_input
        self.value: T = _NO_VALUE
        self.reads: _Reads = {}
        self.revision = -1
        """The last revision in which the value was known to be current."""


_Reads = dict[_Memo[Any], object]
"""The memos that a computation used, in order, each with the very object that it gave."""


class _Running(threading.local):
    def __init__(self) -> None:
        self.stack: list[_Reads] = []


class Queries:
    """A table of memoised results. It can be used from several threads at once."""

    def __init__(self) -> None:
        self._memos: dict[Hashable, _Memo[Any]] = {}
        self._revision = 0
        self._running = _Running()
        self._last_sweep = 0
        self._sweep_size = _MIN_SWEEP_SIZE

    def refresh(self) -> None:
        """Starts a new revision, in which every input is asked again when it is next needed."""
        self._revision += 1
        if len(self._memos) > self._sweep_size:
            memos = list(self._memos.items())
            self._memos = {key: memo for key, memo in memos if memo.revision >= self._last_sweep}
            self._last_sweep = self._revision
            self._sweep_size = max(_MIN_SWEEP_SIZE, 2 * len(self._memos))

    def get(
        self, key: Hashable, compute: Callable[[], T], given: object = None, is_input: bool = False
    ) -> T:
        """Returns the current result for a key. An exception is raised and is never remembered.

        `given` holds the arguments that are too large or too changeable to be part of the key.
        When they differ from last time, the new result replaces the old one.
        """
        memo = self._memos.get(key)
        if memo is None or (memo.given is not given and memo.given != given):
            memo = self._memos[key] = _Memo(compute, given, is_input)

        value = self._current(memo)
        if stack := self._running.stack:
            stack[-1].setdefault(memo, value)
        return cast("T", value)

    def expire_in(self, seconds: float) -> None:
        """Limits how long the running queries are remembered. With 0, it is for this revision."""
        deadline = time.monotonic() + seconds
        if stack := self._running.stack:
            stack[-1][_Memo(lambda: time.monotonic() >= deadline, None, is_input=True)] = False

    def _current(self, memo: _Memo[T]) -> T:
        revision = self._revision
        if memo.revision == revision:
            return memo.value

        if memo.is_input or memo.value is _NO_VALUE or self._has_changed(memo.reads):
            self._compute(memo)
        memo.revision = revision
        return memo.value

    def _has_changed(self, reads: _Reads) -> bool:
        try:
            return any(self._current(memo) is not seen for memo, seen in reads.items())
        except Exception:
            return True  # Computing again raises it where the query can handle it.

    def _compute(self, memo: _Memo[T]) -> None:
        stack = self._running.stack
        reads: _Reads = {}
        stack.append(reads)
        try:
            value = memo.compute()
        except BaseException:
            # A caller that handles the exception depends on whatever led to it.
            memo.value = _NO_VALUE
            if len(stack) > 1:
                stack[-2].update(reads | stack[-2])
            raise
        finally:
            stack.pop()

        # An equal result keeps its identity, so the queries that used it stay current.
        memo.reads = reads
        if memo.value is _NO_VALUE or (memo.value is not value and memo.value != value):
            memo.value = value
