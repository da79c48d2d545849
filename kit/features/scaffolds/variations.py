"""Varies the values in a sample message, to reach what the follower didn't foresee.

Nothing is predicted for a variation. The test records what the application does with it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import chain, product, zip_longest
from typing import NamedTuple

from kit.features.scaffolds.attempts import Attempt
from kit.features.scaffolds.samples.conditions import is_number
from kit.features.scaffolds.samples.sample import Kind, Sample
from kit.features.scaffolds.samples.texts import items_of
from kit.features.scaffolds.vocabulary import Vocabulary

_SMALL = (37, 12, 58, 23, 41, 16, 29)
_LARGE = (12345, 870, 4321, 196, 2750)
_TEXTS = ("Blue Door", "green", "RED-7")
_NAMES = ("bravo", "Alfa", "delta", "Cora")
_LINES = ("csv", "separated")
_ITEMS = 3
_DAY = re.compile(r"(?<=^\d{4}-\d\d-)\d\d|15")

Values = dict[int, str | None]
"""The new values of some leaves, by their position in the message."""


class Limits(NamedTuple):
    """Some routes would run long, or for ever, on some values."""

    lowest: int
    highest: int
    takes_any_word: bool


class _Leaf(Sample):
    """A plain value that has been decided."""

    def __init__(self, original: Sample, text: str | None, is_text: bool) -> None:
        vars(self).update(vars(original))
        self._text = text
        if is_text and original.kind is None and original.depth == 0:
            self.kind = Kind.TEXT

    @property
    def value(self) -> str | None:
        return self._text


class Variations:
    def __init__(self, attempt: Attempt, vocabulary: Vocabulary, limits: Limits) -> None:
        self._samples, self._vocabulary, self._limits = attempt.samples, vocabulary, limits
        self._is_lost = attempt.run.is_lost
        formats = (it.format for each in self._samples for it in each.parts())
        self._separators = {it.separator for it in formats if it and it.name in _LINES} - {""}
        self.leaves: list[Sample] = []

        def note(leaf: Sample) -> Sample:
            self.leaves.append(leaf)
            return leaf

        for each in self._samples:
            _rebuilt(each, note)

    def varied(self, values: Values, as_text: bool) -> dict[Sample, Sample]:
        """Returns a copy of each sample. With `as_text`, a lone number is sent as its digits."""
        positions = iter(range(len(self.leaves)))

        def decided(leaf: Sample) -> Sample:
            return _Leaf(leaf, values.get(next(positions), leaf.value), as_text)

        return {each: _rebuilt(each, decided) for each in self._samples}

    def along_the_path(self) -> Values:
        """Gives the leaves values that differ from each other, and keep each known condition."""
        return self._each(lambda at, leaf: self._like(at, leaf, _SMALL), keeps_path=True)

    def others(self, is_guess: bool) -> Iterator[Values]:
        """Yields the kinds of variation in turn, so that any first few have each kind."""
        kinds = [self._general(), self._boundaries(), self._known_values()]
        if is_guess:
            words = self._words()
            kinds += [words, self._numbers(), words]
        return filter(None, chain.from_iterable(zip_longest(*kinds)))

    def _general(self) -> Iterator[Values]:
        yield self._each(lambda at, leaf: self._like(-at, leaf, _LARGE))
        if self._limits.takes_any_word:
            texts = self._each(lambda at, leaf: [_TEXTS[at % len(_TEXTS)]] * _may_be_text(leaf))
            yield texts
            if re.search(r"trim|strip|normalize-space", self._vocabulary.text):
                yield {at: f" {text} " for at, text in texts.items()}

    def _like(self, at: int, leaf: Sample, numbers: Sequence[int]) -> list[str]:
        """Returns values of the same form as the leaf's own."""
        value, known = leaf.value or "", leaf.known_values
        if day := _DAY.search(value) if "24" in value and not is_number(value) else None:
            later = f"{value[: day.start()]}{16 + at * 5 % 12}{value[day.end() :]}"
            return [later.replace("10:", f"{11 + at % 9}:")]
        if value.startswith("10:30"):
            return [f"{11 + at * 2 % 11}:45{value[5:]}"]
        if leaf.name.startswith("Camel"):
            return []
        if _has_known_values(leaf):
            return [known[(at + 1) % len(known)]]

        digits = re.sub(r"\d", lambda it: str((int(it[0]) + at + it.start()) % 9 + 1), value)
        if is_number(value):
            cents = ".35" * (leaf.kind in (Kind.DECIMAL, Kind.BIG_DECIMAL))
            number = min(numbers[at % len(numbers)], self._limits.highest - at % 3)
            return [f"{number}{cents}", digits, value[:-1] + digits[-1]]
        is_name = value in ("test", "Ann") and not known
        return [_NAMES[at % len(_NAMES)] if is_name else digits]

    def _boundaries(self) -> Iterator[Values]:
        seen = set()
        for at, leaf in enumerate(self.leaves):
            for each in leaf.conditions if leaf not in seen else ():
                if each.operator in ("<", "<=", ">", ">=", "range", "in", "=="):
                    limits = re.split(r",|\.\.", each.operand)
                    yield from (
                        {at: it} for it in limits if it != leaf.value and self._fits(leaf, it)
                    )
            if leaf.name == "CamelTimerCounter":
                for count in "324":
                    yield {at: count}
            if leaf.value is None and leaf not in seen:
                yield {at: "1"}
            seen.add(leaf)

    def _known_values(self) -> Iterator[Values]:
        columns = [each.known_values for each in self.leaves]
        for row in zip_longest(*columns):
            yield {at: it for at, it in enumerate(row) if it not in (None, self.leaves[at].value)}

    def _numbers(self) -> Iterator[Values]:
        """A number in the code may be a limit, of one value or of a result."""
        limits = sorted(each for each in self._vocabulary.numbers if each > 1)[::-1]
        numbers = [*(each + 1 for each in limits[:3]), 0, *limits[:3], -3, 150, *limits[3:]]
        numeric = [at for at, it in enumerate(self.leaves) if is_number(it.value or "")]
        leaves = [
            at for at in numeric if self._matters(self.leaves[at]) and not self.leaves[at].is_key
        ]
        if len(leaves) > 1:
            yield {at: "7" for at in leaves if self._is_free(self.leaves[at], "7")}
        for turn in range(len(numbers)):
            given = ((at, str(numbers[(turn + n) % len(numbers)])) for n, at in enumerate(leaves))
            yield {at: it for at, it in given if self._is_free(self.leaves[at], it)}

    def _words(self) -> Iterator[Values]:
        """One leaf changes at a time, since a word may be what makes the message fail."""
        leaves = list(filter(self._matters, dict.fromkeys(self.leaves)))
        likely = [it for it in leaves if it.is_inspected or it.name == "body"]
        words = self._vocabulary.words if self._limits.takes_any_word else []
        tried = (*words[:3], "12", *words[3:])
        others = [each for each in leaves if each not in likely]
        for word, leaf in chain(product(tried, likely), product(words[:3], others)):
            is_same_form = word == "12" and is_number(leaf.value or "")
            if self._is_free(leaf, word) and not is_same_form:
                yield {at: word for at, it in enumerate(self.leaves) if it is leaf}

    def _matters(self, leaf: Sample) -> bool:
        return leaf.is_inspected or leaf.is_numeric or self._is_lost

    def _is_free(self, leaf: Sample, value: str) -> bool:
        """Whether kit knows of no values that suit the leaf better."""
        is_decided = leaf.name.startswith("Camel") or (_has_known_values(leaf) and leaf.allowed)
        is_decided = is_decided or any(it.wanted and it.operator == "==" for it in leaf.conditions)
        is_torn = any(each in value for each in self._separators if leaf.depth)
        return not (is_decided or is_torn) and self._fits(leaf, value)

    def _each(
        self, candidates: Callable[[int, Sample], list[str]], keeps_path: bool = False
    ) -> Values:
        found: Values = {}
        for at, leaf in enumerate(self.leaves):
            fitting = (it for it in candidates(at, leaf) if self._fits(leaf, it, keeps_path))
            if leaf.value is not None and (value := next(fitting, None)):
                found[at] = value
        return found

    def _fits(self, leaf: Sample, value: str, keeps_path: bool = False) -> bool:
        if is_number(value) and not self._limits.lowest <= float(value) <= self._limits.highest:
            return False
        kept = (it for it in leaf.conditions if keeps_path or it.operator.startswith("length"))
        is_moment = len(leaf.allowed) == 1 and len(value) == len(leaf.allowed[0]) > 4
        is_moment = is_moment and re.sub(r"\d", "", value) == re.sub(r"\d", "", leaf.allowed[0])
        is_typed = (is_moment or leaf.can_be(value)) and leaf.may_show(value)
        return is_typed and all(each.holds_for(value) for each in kept)


def _has_known_values(leaf: Sample) -> bool:
    """Digits are only what the follower gives to a text that must have some length."""
    is_long = any(each.operator.startswith("length") for each in leaf.conditions)
    return len(leaf.known_values) > is_number(leaf.value or "") and not is_long


def _may_be_text(leaf: Sample) -> bool:
    is_free = not any(it.wanted and it.operator in ("==", "=~", "in") for it in leaf.conditions)
    return is_free and not leaf.name.startswith("Camel")


def _rebuilt(sample: Sample, replace: Callable[[Sample], Sample], repeats: int = _ITEMS) -> Sample:
    """Copies a sample, with a sample of its own for each item of a list."""
    if sample.is_plain:
        return replace(sample)
    other, items = copy(sample), items_of(sample)
    if sample.is_iterated and len(items) > 1:
        items, repeats = items[:1] * max(len(items), repeats), 2
    other.is_iterated = False
    other.fields = {key: _rebuilt(it, replace, repeats) for key, it in sample.fields.items()}
    other.items = [_rebuilt(each, replace, repeats) for each in items]
    if sample.content and not sample.content.is_plain:
        other.content = _rebuilt(sample.content, replace, repeats)
    return other
