"""Keeps the last turns of each conversation in SQLite, and runs the loop with them."""

import asyncio
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import WeakValueDictionary

import anyio
import msgspec
from msgspec.structs import replace
from platformdirs import user_data_path

from kit.errors import UsageError
from kit.record import Record, refuse_newer_format
from kit.tool_calling.conversation import (
    CallObserver,
    Conversation,
    Message,
    Stop,
    clipped,
    new_conversation,
)
from kit.tool_calling.loop import Loop

_FORMAT_VERSION = 1
"""It is stored as SQLite's `user_version`, where the default of 0 also means version 1."""

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS turns (
    number INTEGER PRIMARY KEY,
    memory_id TEXT NOT NULL,
    turn TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS turns_by_id ON turns (memory_id, number);
"""
_LAST = "FROM turns WHERE memory_id = :id ORDER BY number DESC LIMIT :turns"


class Turn(Record, frozen=True):
    """A question, its tool calls and its answer. They are kept and deleted together."""

    messages: tuple[Message, ...]
    found: tuple[str, ...] = ()

    @property
    def is_whole(self) -> bool:
        """Says whether every call has its result. Providers refuse any other history."""
        calls = [call.id for message in self.messages for call in message.tool_calls]
        return calls == [each.tool_call_id for each in self.messages if each.role == "tool"]


def default_memory_file() -> Path:
    """Returns a file in the user's data folder, because it can't be rebuilt like a cache."""
    return user_data_path("kit-for-camel", appauthor=False) / "chat.sqlite3"


class Memory:
    """A thread-safe store. An unusable file causes a UsageError, and is left unchanged."""

    def __init__(self, file: Path, turns: int) -> None:
        self._file = file
        self._turns = turns
        self._lock = threading.Lock()
        with self._access():
            file.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                file.touch(mode=0o600, exist_ok=False)
            self._database = sqlite3.connect(file, timeout=30, check_same_thread=False)
            try:
                self._check_version()
                self._database.executescript(_SCHEMA)
                with self._transaction() as transaction:
                    transaction.execute(f"PRAGMA user_version = {_FORMAT_VERSION}")
            except BaseException:
                self._database.close()
                raise

    def recall(self, memory_id: str) -> list[Turn]:
        """Returns the turns oldest first. A damaged turn is skipped, and stays in the file."""
        with self._access(), self._transaction() as transaction:
            # As text, a row with a byte that isn't UTF-8 would fail the whole query.
            query = f"SELECT number, CAST(turn AS BLOB) {_LAST}"
            rows = transaction.execute(query, {"id": memory_id, "turns": self._turns}).fetchall()
        return [turn for row in reversed(rows) if (turn := self._decoded(*row))]

    def remember(self, memory_id: str, turn: Turn) -> None:
        values = {"id": memory_id, "turns": self._turns, "turn": msgspec.json.encode(turn).decode()}
        with self._access(), self._transaction() as transaction:
            transaction.execute("INSERT INTO turns (memory_id, turn) VALUES (:id, :turn)", values)
            transaction.execute(
                "DELETE FROM turns WHERE memory_id = :id "
                f"AND number NOT IN (SELECT number {_LAST})",
                values,
            )

    def close(self) -> None:
        with self._access():
            self._database.close()

    def _check_version(self) -> None:
        [version] = self._database.execute("PRAGMA user_version").fetchone()
        refuse_newer_format(f"the chat memory {self._file}", version, newest=_FORMAT_VERSION)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """Checks the version again, because a later release may share the file and upgrade it."""
        with self._database:
            self._database.execute("BEGIN IMMEDIATE")
            self._check_version()
            yield self._database

    def _decoded(self, number: int, data: bytes) -> Turn | None:
        with suppress(ValueError, RecursionError):
            if (turn := msgspec.json.decode(data, type=Turn)).is_whole:
                return turn
        print(f"kit: skipped turn {number} in {self._file}, which is damaged", file=sys.stderr)
        return None

    @contextmanager
    def _access(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError) as error:
            raise UsageError(
                f"the chat memory {self._file} can't be used: {error}. --memory names another file"
            ) from None


class Assistant:
    def __init__(self, loop: Loop, memory: Memory) -> None:
        self._loop = loop
        self._memory = memory
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def answer(self, memory_id: str, question: str) -> Conversation:
        """Answers a question. Questions with the same id are handled in order of arrival."""
        async with self._locks.setdefault(memory_id, asyncio.Lock()):
            turns = await anyio.to_thread.run_sync(self._memory.recall, memory_id)
            history = [message for turn in turns for message in turn.messages]
            found = [name for turn in turns for name in turn.found]

            conversation = new_conversation(question, history, found)
            finished = await self._loop.run(conversation, CallObserver())
            if turn := self._turn(finished, len(history)):
                await anyio.to_thread.run_sync(self._memory.remember, memory_id, turn)
            return finished

    def _turn(self, finished: Conversation, start: int) -> Turn | None:
        """Returns the turn to store. One with no answer is stored only if it called tools."""
        assert finished.ending
        if not (finished.ending.is_answer or finished.outcomes):
            return None

        text = finished.ending.text if finished.ending.is_answer else "[no answer]"
        messages = list(finished.messages[start:])
        # The model's own answer is the last message, and may carry its reasoning.
        last = messages.pop() if finished.ending.stop is Stop.ANSWER else Message("assistant", None)
        closing = replace(last, content=clipped(text, self._loop.limits.max_result_bytes))
        found = tuple(name for outcome in finished.outcomes for name in outcome.found)
        return Turn((*messages, closing), found)
