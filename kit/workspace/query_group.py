"""Queries about one subject, such as an application, which are forgotten together."""

from collections.abc import Callable, Hashable
from functools import partial, wraps
from typing import Concatenate, Generic, ParamSpec, Protocol, TypeVar

from kit.workspace.queries import Memo, Queries

P = ParamSpec("P")
T = TypeVar("T")


class QueryGroup:
    def __init__(self, queries: Queries, name: Hashable, subject: object) -> None:
        """The results under `name` are kept for as long as `subject` stays equal."""
        self._queries = queries
        self._name = queries.get((QueryGroup, name), object)
        self.version = queries.get(self._name, object, subject)
        """It is another object when the results are forgotten."""

        self.value_of = queries.value_of

    def get(self, key: Hashable, compute: Callable[[], T], given: object = None) -> T:
        """Works like `Queries.get`. The result must be immutable, and must read nothing later."""
        subject = self.version if given is None else (self.version, given)
        return self._queries.get((self._name, key), compute, subject)

    def known(self, key: Hashable) -> Memo | None:
        """Returns the memo that `get` has made for a key with no `given`."""
        memo = self._queries.memos.get((self._name, key))
        return memo if memo and memo.given is self.version else None

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keeps a result for this revision only, so it may do its own reading lazily."""
        memo = self.known(key)
        unique: _Unique[T] = (
            self.value_of(memo)
            if memo
            else self.get(key, partial(self._for_this_revision, compute))
        )
        return unique.value

    def expire(self) -> None:
        """Makes the queries that are running compute their results again in the next revision."""
        self._queries.expire_in(0)

    def _for_this_revision(self, compute: Callable[[], T]) -> "_Unique[T]":
        self.expire()
        return _Unique(compute())


class _Unique(Generic[T]):
    """Never equals an earlier result, whatever it holds."""

    def __init__(self, value: T) -> None:
        self.value = value


class _HasQueries(Protocol):
    @property
    def queries(self) -> QueryGroup: ...


OwnerT = TypeVar("OwnerT", bound=_HasQueries)


def memoised(
    function: Callable[Concatenate[OwnerT, P], T],
) -> Callable[Concatenate[OwnerT, P], T]:
    """Makes a function or a method a query of the group that its first argument has.

    The other arguments must be positional, small and hashable. While the result stays equal, an
    edit doesn't affect the queries that use it.
    """

    @wraps(function)
    def ask(owner: OwnerT, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        group, key = owner.queries, (function, *arguments)
        if memo := group.known(key):
            return group.value_of(memo)  # type: ignore[no-any-return]
        return group.get(key, partial(function, owner, *arguments, **keywords))

    return ask
