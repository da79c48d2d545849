"""The one masker, for every output.

It reads text and not the route model, since a file that doesn't parse has secrets too. In doubt it
masks. A caller that has a catalog can say which query parameters are harmless.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from urllib.parse import quote, unquote
from weakref import WeakKeyDictionary

from kit.secrets.names import Span, named_values
from kit.secrets.shapes import IsHarmless, is_no_web_address, random_words, shaped_secrets
from kit.sources.source import Source

MASK = "******"

_PRIVATE_KEY = r"BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?s:.*?))(?:-----END|\Z)"
_REFERENCE = (
    r"""["']?(RAW[({])?(\{\{(env:|sys:|secret:)?[\w.?!/-]+\}\}|\$\{(env:|input:)?[\w.-]+(:-)?\})"""
    r"""[)}]?["']?\s*"""
)
_SIMPLE_FUNCTION = r"\$\{(?:body|header|variable|exchangeProperty)[\w.\[\]-]{0,80}+\}"
_FILE_PATH = r"""(?<![^\s'"(])(?:[A-Za-z]:|\.{0,2}|~)[/\\][^\s'"]*+"""

_named_in_file: WeakKeyDictionary[Source, dict[int, list[Span]]] = WeakKeyDictionary()


def masked(text: str, is_harmless: IsHarmless = is_no_web_address) -> str:
    """The text with every secret replaced by a mask, which doesn't tell its length."""
    return replaced(text, secret_spans(text, is_harmless))


def masked_lines(lines: Sequence[str]) -> list[str]:
    """Like `masked`, but a secret of several lines leaves as many lines."""
    spans = _by_line(secret_spans("\n".join(lines)), lines)
    return [replaced(line, spans.get(number, [])) for number, line in enumerate(lines, 1)]


def masked_message(text: str, is_harmless: IsHarmless = is_no_web_address) -> str:
    """Masks one of kit's own messages. `token: it has expired` is prose there, and paths stay."""
    spans = [*shaped_secrets(text, is_harmless)]
    spans += random_words(re.sub(_FILE_PATH, lambda path: " " * len(path[0]), text))
    if any(sign in text for sign in ("=", "@", "{", "--", "Bearer")):
        spans += _named(text)
    return replaced(text, _literal(text, spans))


def without(text: str, secrets: Iterable[str]) -> str:
    """Masks known secrets wherever they stand as whole words, also when they are escaped."""
    for secret in sorted(filter(None, set(secrets)), key=len, reverse=True):
        in_json = json.dumps(secret)[1:-1]
        escaped = (in_json, in_json.replace("/", "\\/"), quote(secret, safe="", errors="replace"))
        for spelling in dict.fromkeys((secret, *escaped, unquote(secret))):
            if spelling in text:
                # A short secret may also be part of an ordinary word.
                whole_word = rf"(?<![^\W_]){re.escape(spelling)}(?![^\W_])"
                text = re.sub(whole_word if len(spelling) < 8 else re.escape(spelling), MASK, text)
    return text


def secret_spans(text: str, is_harmless: IsHarmless = is_no_web_address) -> list[Span]:
    """Where a text of any number of lines holds what may be a secret."""
    spans, start = _named(text), 0
    for line in text.split("\n"):
        found = (*shaped_secrets(line, is_harmless), *random_words(line))
        spans += [(start + low, start + high) for low, high in found]
        start += len(line) + 1
    return _literal(text, spans)


def secrets_in(text: str, is_harmless: IsHarmless = is_no_web_address) -> set[str]:
    """The secrets themselves, for `without`. The shortest are left out, since prose has them."""
    found = (text[start:end].strip("\"' ") for start, end in secret_spans(text, is_harmless))
    bare = {re.sub(r"^RAW[({](.*)[)}]$", r"\1", secret) for secret in found}
    bare |= {secret.partition(" ")[0] for secret in bare}  # Prose may follow a value.
    return {secret for secret in bare if len(secret) > 2 and "{{" not in secret}


def spans_in_line(source: Source, number: int, is_harmless: IsHarmless) -> list[Span]:
    """A secret's name can be lines above its value, so a file's names are searched, but once."""
    lines = source.lines
    if (named := _named_in_file.get(source)) is None:
        text = "\n".join(lines)
        named = _named_in_file[source] = _by_line(_literal(text, _named(text)), lines)

    line = lines[number - 1]
    found = _literal(line, [*shaped_secrets(line, is_harmless), *random_words(line)])
    return merged([*named.get(number, ()), *found])


def replaced(text: str, spans: Iterable[Span]) -> str:
    """Takes spans that are sorted and don't overlap."""
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], MASK]
        done = end
    return "".join([*pieces, text[done:]])


def merged(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, so that none is empty or overlaps another."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return result


def _named(text: str) -> list[Span]:
    keys = re.finditer(_PRIVATE_KEY, text) if "PRIVATE KEY" in text else ()
    return [*named_values(text), *(key.span(1) for key in keys)]


def _literal(text: str, spans: Iterable[Span]) -> list[Span]:
    """Leaves out what only refers to a secret, such as `{{db.password}}` or `${header.token}`."""
    kept = []
    for start, end in spans:
        if text.find("{", start, end) >= 0:
            if re.fullmatch(_REFERENCE, text[start:end]):
                continue
            for function in re.compile(_SIMPLE_FUNCTION).finditer(text, start, end):
                kept.append((start, function.start()))
                start = function.end()
        kept.append((start, end))
    return merged(kept)


def _by_line(spans: list[Span], lines: Sequence[str]) -> dict[int, list[Span]]:
    by_line: dict[int, list[Span]] = {}
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0)) if spans else []
    for start, end in spans:
        first = bisect_right(starts, start)
        for number in range(first, bisect_right(starts, end - 1) + 1):
            line, offset = lines[number - 1], starts[number - 1]
            low = start - offset if number == first else len(line) - len(line.lstrip())
            if low < (high := min(end - offset, len(line))):
                by_line.setdefault(number, []).append((low, high))
    return by_line
