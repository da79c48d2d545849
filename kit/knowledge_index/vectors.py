"""Keeps each vector under its model and the digest of its text, so that none is made twice."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from kit.knowledge_index.collection import knowledge_folder
from kit.knowledge_index.embedding import Embedder, Vectors

_SAVED_TOGETHER = 256
"""Vectors are saved in groups, so a killed process loses about a second of work."""


class VectorStore:
    def __init__(self, model: str) -> None:
        name = sha256(model.encode()).hexdigest()[:16]
        self.file = knowledge_folder() / "vectors" / f"{name}.sqlite"

    def digests(self) -> set[bytes]:
        return {digest for (digest,) in self._read("select digest from vectors")}

    def items(self) -> Iterator[tuple[bytes, bytes]]:
        return self._read("select digest, vector from vectors")

    def add(self, items: Iterable[tuple[bytes, bytes]]) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with self._connection() as connection, connection:
            connection.execute("create table if not exists vectors (digest blob unique, vector)")
            connection.executemany("insert or ignore into vectors values (?, ?)", items)

    def matrix(self, digests: Sequence[bytes], width: int) -> Vectors:
        """Returns a row for each digest, zero if unknown, and a last zero row for no text."""
        places = {digest: place for place, digest in enumerate(digests)}
        matrix = np.zeros((len(digests) + 1, width), np.float32)
        for digest, vector in self.items():
            if digest in places and len(vector) == 2 * width:
                matrix[places[digest]] = np.frombuffer(vector, "<f2")
        return matrix

    def _read(self, query: str) -> Iterator[Any]:
        if not self.file.is_file():
            return
        try:
            with self._connection() as connection:
                yield from connection.execute(query)
        except sqlite3.OperationalError:
            return  # The table isn't there yet.
        except sqlite3.DatabaseError:
            with suppress(OSError):  # On Windows, another process may have it open.
                self.file.unlink()

    def _connection(self) -> "closing[sqlite3.Connection]":
        return closing(sqlite3.connect(self.file, timeout=30))


def embed_index(index: Path, embedder: Embedder, progress: Callable[[int, int], None]) -> int:
    """Embeds the index's texts that have no vector yet, and counts them."""
    with closing(sqlite3.connect(index)) as connection:
        texts = connection.execute("select digest, text from meanings").fetchall()

    store = VectorStore(embedder.name)
    known = store.digests()
    waiting = [each for each in texts if each[0] not in known]

    for start in range(0, len(waiting), _SAVED_TOGETHER):
        progress(len(texts) - len(waiting) + start, len(texts))
        digests, group = zip(*waiting[start : start + _SAVED_TOGETHER], strict=True)
        vectors = embedder.embed(group).astype("<f2")
        store.add(zip(digests, (vector.tobytes() for vector in vectors), strict=True))

    progress(len(texts), len(texts))
    return len(waiting)
