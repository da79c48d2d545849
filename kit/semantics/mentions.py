"""Finds words in an application's files, in whatever role they stand there."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from kit.sources.source import Source

# About as many searches as building the index costs.
_SEARCHES_WITHOUT_INDEX = 25

_ONLY_NAMES = re.sub(rb"[^\w.-]", b" ", bytes(range(256)))


class Mentions:
    """Rules ask about each name that they miss, so a large application gets an index of names."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._answers: dict[str, bool] = {}
        self._holders: dict[bytes, list[Source]] = {}

    def is_mentioned(self, words: str) -> bool:
        if words not in self._answers:
            self._answers[words] = any(self.files_with(words))
        return self._answers[words]

    def files_with(self, words: str) -> Iterator[Source]:
        wanted = words.encode(errors="replace")
        names = wanted.translate(_ONLY_NAMES).split()
        is_indexed = names and len(self._answers) >= _SEARCHES_WITHOUT_INDEX
        candidates = self._holding(max(names, key=len)) if is_indexed else self._sources
        return (source for source in candidates if wanted in source.data)

    def _holding(self, part: bytes) -> list[Source]:
        """The files in which some name has this part."""
        if part not in self._holders:
            numbers: set[int] = set()
            names, end = self._all_names, 0
            while (found := names.find(part, end)) >= 0:
                end = names.index(b" ", found)
                numbers.update(self._index[names[names.rindex(b" ", 0, found) + 1 : end]])
            self._holders[part] = [self._sources[number] for number in sorted(numbers)]
        return self._holders[part]

    @cached_property
    def _index(self) -> dict[bytes, list[int]]:
        index = defaultdict(list)
        for number, source in enumerate(self._sources):
            for name in set(source.data.translate(_ONLY_NAMES).split()):
                index[name].append(number)
        return index

    @cached_property
    def _all_names(self) -> bytes:
        return b" ".join((b"", *self._index, b""))
