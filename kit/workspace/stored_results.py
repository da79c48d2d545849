"""Lets a later run, or another process of this run, reuse what was computed from one file.

A result may depend on other files too. It is stored with the *checkpoints* that it called, which
are queries with plain arguments and answers. Another run calls them again, and can only decrypt
the result if they and the file itself are unchanged. A result that read the workspace in any other
way is not stored, so a forgotten checkpoint costs time but never gives a stale result.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, partial
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from msgspec import msgpack

from kit.sources.source import Source
from kit.workspace.encryption import decrypted, encrypted
from kit.workspace.result_files import ResultFiles, StoredResult
from kit.workspace.workspace import Workspace, query

P = ParamSpec("P")
T = TypeVar("T")

NewResults = list[tuple[bytes, bytes, StoredResult]]
"""Results, each after the path of its file and its own name."""

_CHECKPOINTS: dict[tuple[str, str], Callable[..., Any]] = {}


class _Computed(NamedTuple):
    compute: partial[Any]
    name: bytes
    value: object
    answers: list[tuple[partial[Any], object]]


def checkpoint(
    function: Callable[Concatenate[Workspace, P], T],
) -> Callable[Concatenate[Workspace, P], T]:
    """Works like `query`, for a function that a stored result may depend on.

    Each argument is a string, a path, None, or an argument of the stored function. The answer is
    plain data, which may hold paths and sources.
    """
    memoised = _CHECKPOINTS[_name_of(function)] = query(function)
    return memoised


def stored(
    workspace: Workspace,
    kind: type[T],
    compute: partial[T],
    is_final: Callable[[T], bool] = lambda value: True,
) -> T:
    """Returns the result of `compute`, from an earlier run if possible. Call it within a query.

    The first argument of `compute` is a `Source`. The `repr` of every other argument shows all
    that the result depends on.
    """
    results = stored_results(workspace)
    return results.get(workspace, kind, compute, is_final) if results else compute()


class StoredResults:
    """The per-file results of one short run, during which the files are taken to be unchanged."""

    def __init__(self, *, uses_disk: bool) -> None:
        self._files = ResultFiles(uses_disk=uses_disk)
        self._computed: list[_Computed] = []

    def get(
        self,
        workspace: Workspace,
        kind: type[T],
        compute: partial[T],
        is_final: Callable[[T], bool],
    ) -> T:
        source, *arguments = compute.args
        described = ascii((_name_of(compute.func), workspace, arguments))
        name = blake2b(described.encode(), digest_size=12).digest()

        result = self._files.of_file(source.path).get(name)
        if result and result.size == len(source.data):
            with suppress(Exception):  # Whatever is wrong with it, computing again settles that.
                answers = [_call(each, workspace, compute) for each in result.calls]
                if plain := decrypted(result.encrypted, _inputs(source, name, answers)):
                    sources = _sources_among(source, answers)
                    return msgpack.decode(plain, type=kind, dec_hook=lambda _, at: sources[at])

        def is_checkpoint(call: partial[Any]) -> bool:
            return _name_of(call.func) in _CHECKPOINTS and call.args[0] is workspace

        value, used = workspace.queries.traced(compute, is_checkpoint)
        if used is not None and is_final(value):
            self._computed.append(_Computed(compute, name, value, used))
        return value

    def has_any(self, path: Path) -> bool:
        """Returns whether the file has results, although they may be out of date."""
        return bool(self._files.of_file(path))

    def take_new(self) -> NewResults:
        """Returns the results that were computed since the last call, for another process."""
        computed, self._computed = self._computed, []
        return list(filter(None, map(_encoded, computed)))

    def add(self, results: NewResults) -> None:
        for result in results:
            self._files.add(*result)

    def save(self) -> None:
        if self._files.uses_disk:
            self.add(self.take_new())
            self._files.save()


def keep_results(workspace: Workspace, *, uses_disk: bool) -> None:
    """Switches stored results on for a short run. A server has its results in memory."""
    workspace.queries.store = StoredResults(uses_disk=uses_disk)


def stored_results(workspace: Workspace) -> StoredResults | None:
    store = workspace.queries.store
    return store if isinstance(store, StoredResults) else None


def _encoded(computed: _Computed) -> tuple[bytes, bytes, StoredResult] | None:
    source = computed.compute.args[0]
    if source.encoding.lower() != "utf-8":  # Parsing has changed the source.
        return None

    answers = [answer for _, answer in computed.answers]
    positions = {id(each): at for at, each in enumerate(_sources_among(source, answers))}
    with suppress(KeyError, TypeError, UnicodeError, OverflowError, RecursionError):
        plain = msgpack.encode(computed.value, enc_hook=lambda other: positions[id(other)])
        calls = [_encoded_call(call, computed.compute) for call, _ in computed.answers]
        data = encrypted(plain, _inputs(source, computed.name, answers))
        return os.fsencode(source.path), computed.name, StoredResult(len(source.data), calls, data)
    return None


def _sources_among(own: Source, answers: list[object]) -> list[Source]:
    """Returns the sources that a result can hold. It names each by its position here."""
    return [own, *(each for each in answers if isinstance(each, Source))]


def _inputs(source: Source, name: bytes, answers: Iterable[object]) -> bytes:
    return msgpack.encode((source, name, *answers), enc_hook=_content, order="deterministic")


def _content(value: Path | Source) -> bytes:
    return os.fsencode(value.path) + value.digest if isinstance(value, Source) else bytes(value)


def _name_of(function: Callable[..., object]) -> tuple[str, str]:
    return function.__module__, function.__qualname__


def _encoded_call(call: partial[Any], caller: partial[Any]) -> bytes:
    """A path is written as bytes, and an argument of the caller as its position."""

    def written(argument: object) -> str | bytes | int | None:
        if argument is None or isinstance(argument, str):
            return argument
        if isinstance(argument, Path):
            return bytes(argument)
        if argument in caller.args:
            return caller.args.index(argument)
        raise TypeError("a checkpoint has an argument that can't be stored")

    return msgpack.encode((*_name_of(call.func), *map(written, call.args[1:])))


def _call(encoded: bytes, workspace: Workspace, caller: partial[Any]) -> object:
    function, arguments = _decoded_call(encoded)
    return function(workspace, *[caller.args[it] if type(it) is int else it for it in arguments])


@lru_cache(maxsize=8192)  # The files of an application make much the same calls.
def _decoded_call(encoded: bytes) -> tuple[Callable[..., object], list[Any]]:
    module, name, *arguments = msgpack.decode(encoded)
    if module.startswith("kit."):
        import_module(module)
    return _CHECKPOINTS[module, name], [_path(it) if type(it) is bytes else it for it in arguments]


@lru_cache(maxsize=8192)  # A key with the very same path is found without comparing paths.
def _path(name: bytes) -> Path:
    return Path(os.fsdecode(name))
