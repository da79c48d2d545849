"""Decides which of the replacements that rules and readers propose are safe fixes.

A fix is safe if its result can only be what the author meant. Every proposal passes through
`is_safe`, and one that fails is shown as a suggestion only.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import zip_longest
from typing import NamedTuple

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind
from kit.near_names import within_edits
from kit.project.application import Property
from kit.project.layout import TRANSLATED_SUFFIXES
from kit.routes.shape_errors import FORMER_NAMES
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.conversions import letters_of
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, files_with_steps, per_file
from kit.sources.source import Source
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding

# These rules know the replacement. All others guess it from the spelling.
_EXACT_RULES = (
    "deprecated-simple-operator",
    "deprecated-syntax",
    "missing-class",
    "stale-config",
    "tool-allow-list",
)

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (x + y / 2, y) for y, row in enumerate(_KEYBOARD) for x, key in enumerate(row)}

# Short words lie close together, so a wrong letter is more likely to give another word.
_ACRONYM_LETTERS = 4
_SHORT_WORD_LETTERS = 5
_LONG_NAME_LETTERS = 10


def is_safe(finding: Finding, semantics: Semantics) -> bool:
    """Whether `--fix` may put the finding's replacement in place of its text."""
    written, meant = finding.at.value, finding.replacement
    if meant is None or finding.secret or finding.level is Level.UNVERIFIED:
        return False

    # In a string of Kotlin or Groovy, these characters would need an escape.
    is_translated = finding.at.source.path.suffix in TRANSLATED_SUFFIXES
    if is_translated and any(meant.count(sign) > written.count(sign) for sign in "$'"):
        return False

    is_renamed = meant in (FORMER_NAMES.get(written), written.removeprefix("consumer."))
    is_known = is_renamed or finding.rule in _EXACT_RULES
    if not is_known and not is_typing_error(written, meant, semantics.catalog):
        return False
    return not semantics.once(_Surroundings).clashes(finding.at, meant)


def is_typing_error(written: str, meant: str, catalog: Catalog) -> bool:
    """Whether `written` can only be `meant` mistyped, and not another name that looks like it."""
    typed, right = letters_of(written), letters_of(meant)
    if re.findall("[0-9]+", typed) != re.findall("[0-9]+", right):
        return False
    if typed == right:
        return True

    typed_word, right_word = _differing_words(typed, meant)
    is_long = len(right) >= _LONG_NAME_LETTERS and right_word != right
    if not (
        _has_doubled_letter(typed, right)
        or _is_keyboard_error(typed_word, right_word)
        or (is_long and len(right_word) > 2 and _has_neighbouring_key(typed, right))
    ):
        return False

    words = catalog.derived("vocabulary", partial(_vocabulary, catalog), frozenset[str])
    forms = (typed, typed_word, f"{typed_word}s", typed_word.removesuffix("s"))
    return words.isdisjoint(form for form in forms if form != right_word)


def _differing_words(typed: str, meant: str) -> tuple[str, str]:
    """Drops the words that are right at both ends: `maxrelay`, `maxDelay` give `relay`, `delay`."""
    words = [word.lower() for word in _WORD.findall(meant)]
    while len(words) > 1 and typed.startswith(words[0]):
        typed = typed.removeprefix(words.pop(0))
    while len(words) > 1 and typed.endswith(words[-1]):
        typed = typed.removesuffix(words.pop())
    return typed, "".join(words)


def _first_difference(typed: str, right: str) -> int:
    pairs = enumerate(zip_longest(typed, right))
    return next((at for at, (a, b) in pairs if a != b), len(typed))


def _has_doubled_letter(typed: str, right: str) -> bool:
    at = _first_difference(typed, right)
    is_secure_scheme = typed == f"{right}s" and len(right) <= _ACRONYM_LETTERS
    return typed == right[:at] + right[at - 1 :] and at > 0 and not is_secure_scheme


def _has_neighbouring_key(typed: str, right: str) -> bool:
    wrong = [(a, b) for a, b in zip(typed, right, strict=False) if a != b]
    return len(typed) == len(right) and len(wrong) == 1 and _is_beside(*wrong[0])


def _is_keyboard_error(typed: str, right: str) -> bool:
    """Whether the two differ by one edit, of a kind that people don't use to form new words."""
    at = _first_difference(typed, right)
    if len(typed) == len(right) and typed[at:] == right[at : at + 2][::-1] + right[at + 2 :]:
        return True
    if typed[at:] == right[at + 1 :]:
        return at > 0 and right[at:] != "s"

    # Another letter at either end gives another meaning: `async`, `amqps`, `consumed`.
    if at in (0, len(typed) - 1) or len(right) <= _ACRONYM_LETTERS:
        return False
    is_added = typed[at + 1 :] == right[at:]
    if not is_added and typed[at + 1 :] != right[at + 1 :]:
        return False
    neighbours = right[at - 1 : at + 1] if is_added else right[at]
    return len(right) > _SHORT_WORD_LETTERS or any(_is_beside(typed[at], it) for it in neighbours)


def _is_beside(key: str, other: str) -> bool:
    if key not in _KEYS or other not in _KEYS:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEYS[key], _KEYS[other], strict=True))


def _vocabulary(catalog: Catalog) -> frozenset[str]:
    """Returns every name in the catalog, and every word of its names and descriptions."""
    names: set[str] = set()
    prose: set[str] = set()
    for kind in Kind:
        for entry in filter(None, map(partial(catalog.described, kind), catalog.names(kind))):
            names.add(entry.name)
            prose.add(entry.description)
            for options in (entry.options, entry.component_options, entry.headers):
                for option in options.values():
                    names.update((option.name, *option.enum))
                    prose.add(option.description)

    words = set(_WORD.findall(" ".join(names | prose)))
    return frozenset(map(letters_of, names | words))


class _Endpoints(NamedTuple):
    by_name: dict[Text, list[BoundEndpoint]]
    """Each endpoint is under its scheme and under the name of each option."""

    sources: set[Source]
    """The files in which those names are written."""

    consumers: dict[int, set[tuple[str, str]]]
    """The scheme and the path that each route consumes from, by the route's id."""


@per_file
def _indexed_endpoints(file: BoundFile, semantics: Semantics) -> _Endpoints:
    by_name: dict[Text, list[BoundEndpoint]] = {}
    consumers: dict[int, set[tuple[str, str]]] = {}
    for bound in file.endpoints:
        for name in (bound.uri.scheme, *_option_names(bound)):
            by_name.setdefault(name, []).append(bound)
        if bound.endpoint.visit.step.name == "from":
            addresses = consumers.setdefault(id(bound.endpoint.visit.route), set())
            addresses.add((bound.scheme, bound.uri.path.value))
    return _Endpoints(by_name, {name.source for name in by_name}, consumers)


class _Surroundings:
    """Finds what stands around a name, to see whether the corrected name would clash with it."""

    def __init__(self, semantics: Semantics) -> None:
        self._yaml_siblings = cache(_yaml_siblings)
        self._properties: dict[tuple[Source, int], list[Property]] = {}
        self._by_key: dict[str, list[Property]] = {}
        for entry in semantics.contents.properties:
            self._properties.setdefault((entry.key.source, entry.key.line), []).append(entry)
            self._by_key.setdefault(letters_of(entry.key.value), []).append(entry)

        # A constant puts the text of one file into the endpoints of others.
        self._indexes: dict[Source, list[_Endpoints]] = {}
        for file in files_with_steps(semantics):
            index = _indexed_endpoints(file, semantics)
            for source in index.sources:
                self._indexes.setdefault(source, []).append(index)

    def clashes(self, at: Text, meant: str) -> bool:
        return (
            any(
                self._clashes_in_endpoint(at, meant, bound, index)
                for index in self._indexes.get(at.source, ())
                for bound in index.by_name.get(at, ())
            )
            or self._repeats_property(at, meant)
            or _repeats(at.value, meant, self._yaml_siblings(at.source).get(at.position(), []))
        )

    def _clashes_in_endpoint(
        self, at: Text, meant: str, bound: BoundEndpoint, index: _Endpoints
    ) -> bool:
        if at == bound.uri.scheme:
            # The route would send its messages to itself.
            own = index.consumers.get(id(bound.endpoint.visit.route), ())
            return (meant, bound.uri.path.value) in own

        names = [name.value for name in _option_names(bound)]
        if letters_of(at.value) == letters_of(meant):
            return _repeats(at.value, meant, names)
        on_component = letters_of(f"camel.component.{bound.scheme}.{meant}") in self._by_key
        is_set = bound.partial or on_component or bound.value_of(meant) is not None
        return is_set or _repeats(at.value, meant, names)

    def _repeats_property(self, at: Text, meant: str) -> bool:
        for entry in self._properties.get((at.source, at.line), ()):
            key, start = entry.key.value, at.offset - entry.key.offset
            if not key.startswith(at.value, start):
                continue
            fixed = letters_of(key[:start] + meant + key[start + len(at.value) :])
            for name in within_edits(fixed, self._by_key, 1):
                if any(it is not entry and _share_profile(it, entry) for it in self._by_key[name]):
                    return True
        return False


def _share_profile(one: Property, other: Property) -> bool:
    return one.profiles == other.profiles or not set(one.profiles).isdisjoint(other.profiles)


def _option_names(bound: BoundEndpoint) -> Iterator[Text]:
    return (pair.name for pair in (*bound.uri.query, *bound.endpoint.parameters))


def _repeats(written: str, meant: str, siblings: list[str]) -> bool:
    """Whether a key beside the written one is the meant key too, in any spelling.

    A second misspelling counts, since both would be corrected to the same key.
    """
    others = Counter(siblings) - Counter([written])
    return bool(others and within_edits(letters_of(meant), map(letters_of, others), 1))


def _yaml_siblings(source: Source) -> dict[tuple[int, int], list[str]]:
    """Returns the keys of each map in a YAML file, by the place of each of those keys."""
    if source.path.suffix not in (".yaml", ".yml"):
        return {}
    from kit.sources.yaml_tree import keys_of_maps

    siblings: dict[tuple[int, int], list[str]] = {}
    for keys in keys_of_maps(source):
        names = [key.value for key in keys]
        siblings |= {key.position(): names for key in keys}
    return siblings
