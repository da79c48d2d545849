"""What common pages, sections and options are for, in the words of someone new to Camel.

A model wrote the sentences in this folder. They only help to rank, and are never shown. Each page
has a table under its name, with these keys:

- `page`: the purposes of the whole page.
- `parts.TERM`: the purposes of one part. The term is an option's name, some words of a heading, or
  a name in the text. It has no effect in a version whose page lacks it.
- `like`: another page that has the same options. Its `parts` help to choose a passage of this
  page, but not to choose the page.
"""

import tomllib
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

import msgspec

from kit.knowledge_index.chunks import Chunk
from kit.knowledge_index.pages import without_major_version
from kit.knowledge_index.words import is_mentioned
from kit.record import Record

FILES = tuple(sorted(Path(__file__).parent.glob("*.toml")))


class Purposes(Record, frozen=True, forbid_unknown_fields=True):
    page: tuple[str, ...] = ()
    parts: dict[str, tuple[str, ...]] = {}
    like: str = ""


class Tie(IntEnum):
    """How a chunk belongs to a term."""

    ROW = 0
    HEADING = 1
    MENTION = 2
    """Its text names the term, or it is in a subsection of the term's section."""


@cache
def all_purposes() -> dict[str, Purposes]:
    text = "\n".join(file.read_text("utf-8") for file in FILES)
    return msgspec.convert(tomllib.loads(text), dict[str, Purposes])


def purposes_of(name: str) -> Purposes:
    known = all_purposes()
    return known.get(name) or known.get(without_major_version(name)) or Purposes()


def borrowed_parts(purposes: Purposes) -> dict[str, tuple[str, ...]]:
    if not purposes.like:
        return {}
    other = purposes_of(purposes.like)
    return borrowed_parts(other) | other.parts


def ties_of(term: str, chunks: Sequence[Chunk]) -> Iterator[tuple[int, Tie]]:
    """Yields the number of each chunk that belongs to the term, and how it does."""
    is_word = term.isalpha() and term.islower()
    for at, chunk in enumerate(chunks):
        if chunk.is_row:
            if f".{chunk.text.split()[0]}".endswith(f".{term}"):
                yield at, Tie.ROW
            continue

        headings = [each == term if is_word else term in each for each in chunk.headings]
        if any(headings[-1:]):
            yield at, Tie.HEADING
        elif any(headings) or is_mentioned(term, chunk.text):
            yield at, Tie.MENTION
