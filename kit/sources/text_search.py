"""Finds the sources that have a text."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from kit.sources.source import Source

_ONLY_WORDS = bytes(each if bytes([each]).isalnum() else ord(" ") for each in range(256))
_WORD = re.compile(rb"[A-Za-z0-9]{4,}")

_FEW = 20
"""The index costs about as much as this many searches, and doesn't pay for this many sources."""


class TextSearch:
    """Once it has been asked often, it only reads the sources that have the text's longest word."""

    def __init__(self, sources: Collection[Source]) -> None:
        self.sources = sources
        self._searches = 0

    def holding_all(self, texts: Sequence[str]) -> Collection[Source]:
        """It is quickest if the last text is the rarest."""
        *others, last = [each for each in texts if each] or [""]
        found = self.holding(last) if last else self.sources
        for text in others:
            found = TextSearch(found).holding(text)
        return found

    def holding(self, text: str) -> list[Source]:
        wanted, candidates = text.encode(errors="replace"), self.sources
        self._searches += 1
        if min(self._searches, len(candidates)) > _FEW and (words := _WORD.findall(wanted)):
            candidates = self._with_part_of_word(max(words, key=len))
        return [source for source in candidates if wanted in source.data]

    def _with_part_of_word(self, part: bytes) -> Collection[Source]:
        words, found, end = self._all_words, list[Source](), 0
        while (at := words.find(part, end)) >= 0:
            end = words.index(b" ", at)
            found += self._by_word[words[words.rfind(b" ", 0, at) + 1 : end]]
        return dict.fromkeys(found)

    @cached_property
    def _by_word(self) -> dict[bytes, list[Source]]:
        by_word = defaultdict(list)
        for source in self.sources:
            for word in set(source.data.translate(_ONLY_WORDS).split()):
                by_word[word].append(source)
        return by_word

    @cached_property
    def _all_words(self) -> bytes:
        return b" ".join(self._by_word) + b" "
