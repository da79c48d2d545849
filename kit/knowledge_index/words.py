"""Turns pages and queries into the words that BM25 matches."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

_COMPOUND = re.compile(r"\b[A-Za-z][a-z0-9]*+(?:[A-Z_-][A-Za-z0-9]*+)++")
_PART = re.compile(r"[A-Z]{2,}(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[A-Z][0-9]*|[0-9]+")
_WORD = re.compile(r"[^\W_]+(?:[_-][^\W_]+)*")
_VERSION = re.compile(r"\b[0-9]+(?:\.[0-9]+){1,2}\b")
_STACK_FRAME = re.compile(r"\bat [\w$./<>@-]+\([^()\n]*\)( ~?\[[^\]\n]*\])?|\.\.\. [0-9]+ more")
_PACKAGE = re.compile(r"\b(?:[a-z][a-z0-9]*\.){2,12}(?=[A-Z])")
_GENERAL_PACKAGE = re.compile(r"\b(org|com|io|net|apache|camel|javax?|jakarta|lang|util)\.")
_GENERAL_EXCEPTION = re.compile(
    r"\b(Illegal(Argument|State)|Runtime(Camel|Exchange)?|IO|CamelExchange|CamelExecution"
    r"|Assertion|FailedTo(Create|Start)Route)(Exception|Error):"
)

_LONGEST_QUERY = 2000
_MOST_WORDS = 32
_STEM_SIZE = 5

_STOP_LIST = """
    a about after all also am an and any are as at be been before being but by can could did do
    does doing each for from had has have how i if in into is it its me my no not of on or our
    should so some than that the their them then there these they this those to us was we were
    what when where which while who why will with would you your
"""
_STOP_WORDS = frozenset(_STOP_LIST.split())


@lru_cache(maxsize=2**16)
def _spellings(compound: str) -> str:
    parts = _PART.findall(compound)
    return f"{''.join(parts)} {' '.join(parts)}" if len(parts) > 1 else compound


def indexed_words(text: str) -> str:
    """Writes each compound name both joined and apart, so that all its spellings match."""
    text = _VERSION.sub(lambda version: _version_words(version[0]), text)
    return _COMPOUND.sub(lambda compound: _spellings(compound[0]), text)


def _version_words(version: str) -> str:
    """Turns 4.8.1 into `4v8v1 4v8`, because the tokenizer would split it into common digits."""
    numbers = version.split(".")
    return " ".join("v".join(numbers[:end]) for end in range(len(numbers), 1, -1))


def without_trace_noise(query: str) -> str:
    """Removes what all stack traces have: frames, packages and wrapping exceptions."""
    text = _STACK_FRAME.sub(" ", query[: _LONGEST_QUERY * 20])
    text = _GENERAL_EXCEPTION.sub(" ", _PACKAGE.sub(lambda name: _library_in(name[0]), text))
    return " ".join((text if _WORD.search(text) else query).split())[:_LONGEST_QUERY]


def _library_in(package: str) -> str:
    """Returns `kafka` for `org.apache.kafka.common.errors.`, which hints at the component."""
    start = "".join(f"{name}." for name in package.split(".")[:3] if name)
    return _GENERAL_PACKAGE.sub("", start).replace(".", " ")


def spelled_out(text: str) -> str:
    """Splits camel-case names into words, because the embedding model knows only words."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text)


def query_terms(query: str) -> list[str]:
    """Returns the words to search for: the query's own words and the parts of its names."""
    words = [word.lower() for word in re.findall(r"[^\W_]+", indexed_words(query))]
    telling = [word for word in words if word not in _STOP_WORDS] or words
    return list(dict.fromkeys(telling))[:_MOST_WORDS]


def query_names(query: str) -> list[str]:
    """Returns the names that the query may mean: `maxpollrecords` for "max poll records"."""
    words = [re.sub("[_-]", "", word).lower() for word in _WORD.findall(query)][:_MOST_WORDS]
    runs = (words[start : start + size] for size in (2, 3, 4) for start in range(len(words)))
    joined = ("".join(run) for run in runs if len(run) > 1)
    return list(dict.fromkeys((*written_names(query), *joined)))


def written_names(query: str) -> list[str]:
    """Returns the compound names in the query, in lower case and without separators."""
    names = _COMPOUND.findall(query)[:_MOST_WORDS]
    return ["".join(_PART.findall(name)).lower() for name in names]


def query_phrases(query: str) -> list[str]:
    words = [word.lower() for word in re.findall(r"[^\W_]+", query)][:_MOST_WORDS]
    pairs = (pair for pair in pairwise(words) if not _STOP_WORDS.intersection(pair))
    return list(dict.fromkeys(map(" ".join, pairs)))


def is_mentioned(option: str, text: str) -> bool:
    """Says whether the text names the option. A plain word counts only where it is code."""
    if option not in text:
        return False
    name = re.escape(option)
    is_word = option.isalpha() and option.islower()
    return bool(re.search(rf"[`?&;]{name}\b|\s{name}[=:]" if is_word else rf"\b{name}\b", text))


def name_share(name: str, words: Iterable[str]) -> float:
    """Returns the share of an option's name that the words have, ignoring their endings."""
    parts = {part.lower()[:_STEM_SIZE] for part in _PART.findall(name)} - {"camel"}
    return len(parts.intersection(word[:_STEM_SIZE] for word in words)) / (len(parts) or 1)


def any_of(terms: Iterable[str]) -> str:
    """Builds an FTS5 query for any of the terms. Quoting keeps them from being read as syntax."""
    return " OR ".join(f'"{term}"' for term in terms)
