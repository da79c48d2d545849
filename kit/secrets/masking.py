"""Masks secrets. Every output of kit goes through this module.

It reads text and not the route model, because a file that doesn't parse has secrets too. It masks
whatever may be a secret. A caller that has a catalog can say which query parameters are harmless.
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
    """Returns the text with every secret replaced by a mask of a fixed length."""
    return replaced(text, secret_spans(text, is_harmless))


def masked_lines(lines: Sequence[str]) -> list[str]:
    """Masks like `masked`, but keeps the number of lines when a secret spans several."""
    spans = _by_line(secret_spans("\n".join(lines)), lines)
    return [replaced(line, spans.get(number, [])) for number, line in enumerate(lines, 1)]


def masked_message(text: str, is_harmless: IsHarmless = is_no_web_address) -> str:
    """Masks one of kit's own messages. It keeps paths, and prose such as `token: it expired`."""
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
    """Returns the spans that may hold a secret. The text can have any number of lines."""
    spans, start = _named(text), 0
    for line in text.split("\n"):
        found = (*shaped_secrets(line, is_harmless), *random_words(line))
        spans += [(start + low, start + high) for low, high in found]
        start += len(line) + 1
    return _literal(text, spans)


def secrets_in(text: str, is_harmless: IsHarmless = is_no_web_address) -> set[str]:
    """Returns the secrets, for `without`. It omits very short ones, which also occur in prose."""
    found = (text[start:end].strip("\"' ") for start, end in secret_spans(text, is_harmless))
    bare = {re.sub(r"^RAW[({](.*)[)}]$", r"\1", secret) for secret in found}
    bare |= {secret.partition(" ")[0] for secret in bare}  # Prose may follow a value.
    return {secret for secret in bare if len(secret) > 2 and "{{" not in secret}


def spans_in_line(source: Source, number: int, is_harmless: IsHarmless) -> list[Span]:
    """Returns the secrets in one line. The whole file is searched, as a name can be far above."""
    lines = source.lines
    if (named := _named_in_file.get(source)) is None:
        text = "\n".join(lines)
        named = _named_in_file[source] = _by_line(_literal(text, _named(text)), lines)

    line = lines[number - 1]
    found = _literal(line, [*shaped_secrets(line, is_harmless), *random_words(line)])
    return merged([*named.get(number, ()), *found])


def replaced(text: str, spans: Iterable[Span]) -> str:
    """Replaces each span with the mask. The spans must be sorted and must not overlap."""
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], MASK]
        done = end
    return "".join([*pieces, text[done:]])


def merged(spans: Iterable[Span]) -> list[Span]:
    """Sorts the spans, joins those that overlap, and drops the empty ones."""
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
    """Drops the spans that only refer to a secret: `{{db.password}}` or `${header.token}`."""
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
