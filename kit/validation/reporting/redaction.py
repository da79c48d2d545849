"""Makes a finding's message and source line safe to show: no secret, no control character."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, islice

from kit.near_names import near_names
from kit.plain_text import one_line, plain
from kit.secrets.masking import (
    MASK,
    Span,
    is_secret_name,
    masked,
    merged,
    secret_spans,
)
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.sources.source import Source
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Excerpt

_WIDTH = 240
_MAX_COMPARED = 50


class Redaction:
    def __init__(self, semantics: Semantics, secrets: list[Text]) -> None:
        """`secrets` are those that rules found. The catalog and the names say which others are."""
        self._semantics = semantics
        self._found_by_rules = secrets
        self._spans: dict[Source, dict[int, list[Span]]] = {}
        self._carried: dict[tuple[Source, int, int], list[str]] = {}

    def sentence(self, text: str, at: Text) -> str:
        text = self._without_secrets_at(text, at)
        if COMPUTED in text:
            text = re.sub(f"{COMPUTED}+", "...", text)

        for secret in self._carried_into(at):
            whole_word = rf"(?<![^\W_]){re.escape(secret[:70])}[^\s']*"
            text = re.sub(whole_word, MASK, text, flags=re.IGNORECASE)

        text = one_line(text)
        return masked(text) if any(sign in text for sign in ("=", "@", "{", "Bearer")) else text

    def _carried_into(self, at: Text) -> list[str]:
        """A placeholder can carry a secret into any part of an endpoint or an expression."""
        place = (at.source, at.line, at.last_line)
        if place not in self._carried:
            lines = at.source.lines[at.line - 1 : at.last_line]
            keys = (key for line in lines for key in re.findall(r"\{\{[?!]*([^{}:?]+)", line))
            behind = (self._secrets_behind(key, set()) for key in dict.fromkeys(keys))
            self._carried[place] = [secret for secrets in behind for secret in secrets]
        return self._carried[place]

    def _covers(self, at: Text) -> bool:
        """Whether the text starts within a secret, and isn't just a placeholder's key there."""
        line, column = at.position()
        if not _within(self._spans_in(at.source).get(line, []), column - 1, column):
            return False
        is_key = at.source.lines[line - 1].endswith(("{{", "{{?"), 0, column - 1)
        return not is_key or ":" in at.value

    def excerpt(self, source: Source, number: int, column: int, width: int) -> Excerpt:
        skipped = max(0, column - 1 - 2 * _WIDTH)
        line = source.lines[number - 1][skipped : column + 20 * _WIDTH]
        start = column - 1 - skipped
        end = start + width

        spans = _within(self._spans_in(source).get(number, []), skipped, skipped + len(line))
        for low, high in ((max(0, low - skipped), high - skipped) for low, high in spans[::-1]):
            line = line[:low] + MASK + line[high:]
            shift = len(MASK) - (high - low)
            start = start + shift if start >= high else min(start, low)
            end = end + shift if end >= high else (low + len(MASK) if end > low else end)

        first = max(0, start - _WIDTH // 2) if len(line) > _WIDTH else 0
        before = plain(("..." if first or skipped else "") + line[first:start])
        after = plain(line[start : first + _WIDTH])
        text = before + after + ("..." if len(line) > first + _WIDTH else "")
        return Excerpt(text, len(before), max(1, min(end - start, len(after))))

    def _without_secrets_at(self, text: str, at: Text) -> str:
        """A message quotes the file's words, and those may be a secret, or hold one."""
        spans = self._spans_in(at.source)
        numbers = range(at.line, at.last_line + 1) if spans else ()
        secrets = [
            at.source.lines[number - 1][low:high].strip("\"' \\")
            for number in numbers
            for low, high in spans.get(number, [])[:_MAX_COMPARED]
        ][:_MAX_COMPARED]
        if not secrets:
            return text

        is_covered = self._covers(at)
        if is_covered and at.value and text in (at.value[: len(text)], *secrets):
            return MASK

        def without_secret(quotation: re.Match[str]) -> str:
            words = quotation[1].removesuffix("...")
            if (
                is_covered
                and len(words) > 2
                and any(words in each for each in (at.value, *secrets))
            ):
                return f"'{MASK}'"
            return quotation[0]

        text = re.sub(r"(?<!\w)'(.{1,200}?)'(?!\w)", without_secret, text)
        for secret in secrets:
            # A short or plain word would be given away by the very gap that it leaves in prose.
            if len(secret) > 3 and not secret.isalpha() and secret[:20] in text:
                text = re.sub(rf"{re.escape(secret)}|{re.escape(secret[:20])}[^']*", MASK, text)
        return text

    def _spans_in(self, source: Source) -> dict[int, list[Span]]:
        """By line. The whole file is read, since a secret's name may be lines above its value."""
        if source not in self._spans:
            lines = source.lines
            spans = _by_line(secret_spans("\n".join(lines)), lines)
            for secret in self._known_secrets.get(source, ()):
                for number, span in _spans_of(secret):
                    spans.setdefault(number, []).append(span)
            self._spans[source] = {number: merged(each) for number, each in spans.items()}
        return self._spans[source]

    def _secrets_behind(self, key: str, seen: set[str]) -> list[str]:
        secrets = []
        seen.add(key)
        for entry in self._semantics.properties.definitions(key):
            value = entry.value.value
            if value and is_secret_name(key):
                secrets += [part for part in re.split(r"[\s:?&=/]+", value) if len(part) > 2]
            for inner in re.findall(r"[{$]\{[?!]*([^{}:?]+)", value):
                if inner not in seen and len(seen) < 100:
                    secrets += self._secrets_behind(inner, seen)
        return secrets

    @cached_property
    def _known_secrets(self) -> dict[Source, list[Text]]:
        whole = self._semantics.once(whole_application)
        settings = whole.settings(lambda option: option.secret)
        settings += [entry.setting for entry in whole.properties if entry.setting]

        secrets = [*self._found_by_rules, *(each.value for each in settings if each.option.secret)]
        for endpoint in whole.endpoints:
            secrets += [
                each.value for each in endpoint.unknown if _resembles_secret(each.name, endpoint)
            ]
        for entry in whole.properties:
            # Nothing says what a misspelt key was meant to hold.
            if entry.option_name and entry.setting is None:
                near = near_names(entry.option_name.value, entry.options)
                secrets += [entry.entry.value for name in near if entry.options[name].secret]

        # A property with an innocent name is a secret if it is given to a secret option.
        for setting in settings:
            resolution = setting.resolved and setting.resolved.resolution
            if setting.option.secret and resolution:
                secrets += [
                    entry.value
                    for placeholder in resolution.placeholders
                    for entry in self._semantics.properties.definitions(placeholder.key)
                    if entry.value.value == setting.value.value
                ]

        by_source: dict[Source, list[Text]] = {}
        for secret in secrets:
            if secret.value.strip(COMPUTED):
                by_source.setdefault(secret.source, []).append(secret)
        return by_source


def _resembles_secret(name: Text, endpoint: BoundEndpoint) -> bool:
    near = near_names(name.value, endpoint.options)
    return any(endpoint.options[each].secret for each in near)


def _by_line(spans: list[Span], lines: list[str]) -> dict[int, list[Span]]:
    by_line: dict[int, list[Span]] = {}
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0)) if spans else []
    for start, end in spans:
        first = bisect_right(starts, start)
        for number in range(first, bisect_right(starts, end - 1) + 1):
            line, offset = lines[number - 1], starts[number - 1]
            low = start - offset if number == first else len(line) - len(line.lstrip())
            by_line.setdefault(number, []).append((low, min(end - offset, len(line))))
    return by_line


def _within(spans: list[Span], start: int, end: int) -> list[Span]:
    """Those of the sorted spans that reach into a stretch."""
    first = bisect_right(spans, start, key=lambda span: span[1])
    return spans[first : bisect_left(spans, end, key=lambda span: span[0])]


def _spans_of(secret: Text) -> Iterator[tuple[int, Span]]:
    lines = secret.source.lines
    number, column = secret.position()
    if number <= len(lines) and lines[number - 1].startswith(secret.value, column - 1):
        yield number, (column - 1, column - 1 + len(secret.value))
        return

    # It is escaped or spans lines, so only its pieces can be found.
    # A line may also end in the middle of one.
    value = secret.value.replace(COMPUTED, " ")
    pieces = re.findall(r"[^\s\\\"'&<>]{3,}", value)[:_MAX_COMPARED]
    for number, line in enumerate(lines[secret.line - 1 : secret.last_line], secret.line):
        for piece in pieces:
            yield from ((number, match.span()) for match in re.finditer(re.escape(piece), line))
        for word in islice(re.finditer(r"[^\s\\\"'&<>=]{3,}", line), _MAX_COMPARED):
            if word[0] in value:
                yield number, word.span()
