"""Masks a finding's message and source line, with what the catalog knows about its options."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import islice
from pathlib import Path

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind, Option
from kit.near_names import certain_name, near_names
from kit.plain_text import one_line, plain
from kit.secrets.masking import (
    MASK,
    masked_message,
    merged,
    replaced,
    secret_spans,
    secrets_in,
    spans_in_line,
)
from kit.secrets.names import Span, is_secret_name
from kit.secrets.shapes import command_arguments, is_literal
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting, find_option
from kit.semantics.templates import Templates
from kit.semantics.whole_application import BoundFile, per_file, whole_application
from kit.sources.source import Source
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Excerpt
from kit.workspace.query_group import memoised

_WIDTH = 240
_MAX_COMPARED = 50

Line = tuple[Source, int]


def is_harmless_parameter(catalog: Catalog, scheme: str, name: str) -> bool:
    """Whether the catalog shows that a query parameter is not a secret. It allows for typos."""
    component = catalog.entry(Kind.COMPONENT, scheme) if scheme else None
    if scheme and not component and (meant := certain_name(scheme, catalog.names(Kind.COMPONENT))):
        component = catalog.entry(Kind.COMPONENT, meant)
    return bool(component and _is_harmless(name, component.component_options | component.options))


def _is_harmless(name: str, options: Mapping[str, Option]) -> bool:
    if found := find_option(options, name):
        return not found[0].secret
    meant = certain_name(name, options)
    return meant is not None and not options[meant].secret


class Redaction:
    """Looks only at the lines that are shown, so its cost grows with the findings."""

    def __init__(self, semantics: Semantics, secrets: list[Text]) -> None:
        """`secrets` are those that rules found. The catalog and the names say which others are."""
        self._semantics = semantics
        self._found_by_rules = secrets
        self._spans_in = cache(self._find_spans)
        self._carried_into = cache(self._find_carried)
        self._secrets_by_line = cache(self._index_secrets)
        self._endpoints_by_line = cache(self._index_endpoints)

    def sentence(self, text: str, at: Text) -> str:
        """Returns a message about a place, without secrets and control characters."""
        text = self._without_secrets_at(text, at)
        if COMPUTED in text:
            text = re.sub(f"{COMPUTED}+", "...", text)

        for secret in self._carried_into(at.source, at.line, at.last_line):
            whole_word = rf"(?<![^\W_]){re.escape(secret[:70])}[^\s']*"
            text = re.sub(whole_word, MASK, text, flags=re.IGNORECASE)

        return masked_message(one_line(text), partial(self._is_harmless_at, (at.source, at.line)))

    def uri(self, text: Text) -> str:
        """Returns an endpoint's URI as it is written, without its secrets."""
        line = (text.source, text.line)
        endpoints = (each for each in self._endpoints_at(*line) if each.endpoint.uri is text)
        secrets = [secret.value for each in endpoints for secret in self._secrets_of(each)]
        spans = [
            match.span()
            for secret in filter(None, secrets[:_MAX_COMPARED])
            for match in re.finditer(rf"(?<=[=({{:/ ]){re.escape(secret)}(?!\w)", text.value)
        ]
        spans += secret_spans(text.value, partial(self._is_harmless_at, line))
        return replaced(text.value, merged(spans))

    def excerpt(self, source: Source, number: int, column: int, width: int) -> Excerpt:
        """Returns the masked line around a column, with the span of `width` characters in it."""
        skipped = max(0, column - 1 - 2 * _WIDTH)
        line = source.lines[number - 1][skipped : column + 20 * _WIDTH]
        start = column - 1 - skipped
        end = start + width

        spans = _within(self._spans_in(source, number), skipped, skipped + len(line))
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

    def hides(self, text: Text) -> bool:
        """Whether any of a text that is spelt out in one line is masked there."""
        line, column = text.position()
        spans = self._spans_in(text.source, line)
        return bool(_within(spans, column - 1, column - 1 + len(text.value)))

    def _covers(self, at: Text) -> bool:
        """Whether the text starts within a secret, and isn't just a placeholder's key there."""
        line, column = at.position()
        if not _within(self._spans_in(at.source, line), column - 1, column):
            return False
        is_key = at.source.lines[line - 1].endswith(("{{", "{{?"), 0, column - 1)
        return not is_key or ":" in at.value

    def _find_carried(self, source: Source, first: int, last: int) -> list[str]:
        """Returns the secrets that placeholders carry into the given lines."""
        lines = source.lines[first - 1 : last]
        keys = (key for line in lines for key in re.findall(r"\{\{[?!]*([^{}:?]+)", line))
        return [each for key in dict.fromkeys(keys) for each in self._secrets_behind(key, set())]

    def _secrets_at(self, at: Text) -> list[str]:
        numbers = range(at.line, min(at.last_line, len(at.source.lines)) + 1)
        secrets = (
            at.source.lines[number - 1][low:high].strip("\"' \\")
            for number in numbers
            for low, high in self._spans_in(at.source, number)
        )
        return list(islice(filter(None, secrets), _MAX_COMPARED))

    def _without_secrets_at(self, text: str, at: Text) -> str:
        """Masks the secrets of the finding's lines, because a message may quote those lines."""
        secrets = self._secrets_at(at)
        if not secrets:
            return text

        is_covered = self._covers(at)
        if is_covered and at.value and text in (at.value[: len(text)], *secrets):
            return MASK

        def without_secret(quotation: re.Match[str]) -> str:
            words = quotation[1].removesuffix("...")
            is_secret = len(words) > 2 and any(words in each for each in (at.value, *secrets))
            return f"'{MASK}'" if is_covered and is_secret else quotation[0]

        text = re.sub(r"(?<!\w)'(.{1,200}?)'(?!\w)", without_secret, text)
        for secret in secrets:
            # A short or plain word would be given away by the very gap that it leaves in prose.
            if len(secret) > 3 and not secret.isalpha() and secret[:20] in text:
                text = re.sub(rf"{re.escape(secret)}|{re.escape(secret[:20])}[^']*", MASK, text)
        return text

    def _find_spans(self, source: Source, number: int) -> list[Span]:
        if number > len(source.lines):
            return []
        spans = spans_in_line(source, number, partial(self._is_harmless_at, (source, number)))
        endpoints = self._endpoints_at(source, number)
        secrets = (secret for each in endpoints for secret in self._secrets_of(each))
        for secret in (*self._secrets_by_line(source).get(number, ()), *secrets):
            spans += _spans_of(secret, source, number)
        return merged(spans)

    def _is_harmless_at(self, line: Line, scheme: str, name: str) -> bool:
        endpoints = self._endpoints_at(*line)[:_MAX_COMPARED]
        if any(self._is_harmless_in(each, name) for each in endpoints):
            return True
        is_bound = any(each.component and each.scheme == scheme for each in endpoints)
        return not is_bound and is_harmless_parameter(self._semantics.catalog, scheme, name)

    def _is_harmless_in(self, endpoint: BoundEndpoint, name: str) -> bool:
        if endpoint.scheme == "kamelet" and (template := endpoint.value_of("templateId")):
            parameters = self._semantics.once(Templates).parameters(template.value) or {}
            return _is_harmless(name, endpoint.options | parameters)
        return _is_harmless(name, endpoint.options)

    def _secrets_of(self, endpoint: BoundEndpoint) -> Iterator[Text]:
        """Yields secret options, and unknown options and command arguments, which may be secret."""
        for each in endpoint.unknown:
            if is_literal(each.value.value) and not self._is_harmless_in(endpoint, each.name.value):
                yield each.value
        for setting in endpoint.settings:
            value = setting.value
            if setting.option.secret:
                yield value
            elif setting.option.name == "args":
                words = command_arguments(value.value, 0, len(value.value))
                yield from (value.part(*span) for span in words)

    def _secrets_behind(self, key: str, seen: set[str]) -> list[str]:
        secrets = []
        seen.add(key)
        for entry in self._semantics.properties.definitions(key):
            value = entry.value.value
            if value and is_secret_name(key):
                secrets += [part for part in re.split(r"[\s:?&=/]+", value) if len(part) > 2]
            secrets += secrets_in(value)
            for inner in re.findall(r"[{$]\{[?!]*([^{}:?]+)", value):
                if inner not in seen and len(seen) < 100:
                    secrets += self._secrets_behind(inner, seen)
        return secrets

    def _index_secrets(self, source: Source) -> dict[int, list[Text]]:
        """Returns, by line, the secrets that rules found and those among the properties."""
        by_line: dict[int, list[Text]] = {}
        found = (each for each in self._found_by_rules if each.source == source)
        for secret in (*found, *_secret_properties_in(self._semantics, source.path)):
            for number in range(secret.line, secret.last_line + 1):
                by_line.setdefault(number, []).append(secret)
        return by_line

    def _index_endpoints(self, source: Source) -> dict[int, list[BoundEndpoint]]:
        by_line: dict[int, list[BoundEndpoint]] = {}
        for bound in _endpoints_in(self._semantics, source.path):
            texts = (bound.endpoint.uri, *(each.value for each in bound.endpoint.parameters))
            for number in {each for it in texts for each in range(it.line, it.last_line + 1)}:
                by_line.setdefault(number, []).append(bound)
        return by_line

    def _endpoints_at(self, source: Source, number: int) -> list[BoundEndpoint]:
        return self._endpoints_by_line(source).get(number, [])


def masked_line(source: Source, number: int, redactions: list[Redaction]) -> str:
    """Returns a whole line without the secrets that any of the redactions knows of."""
    spans = [span for each in redactions for span in each._spans_in(source, number)]
    return replaced(source.lines[number - 1], merged(spans))


@memoised
def _endpoints_in(semantics: Semantics, path: Path) -> list[BoundEndpoint]:
    file = semantics.once(whole_application).by_path.get(str(path))
    return file.endpoints if file else []


@memoised
def _secret_properties_in(semantics: Semantics, path: Path) -> list[Text]:
    return [each for each in _secret_properties(semantics) if each.source.path == path]


@memoised
def _secret_properties(semantics: Semantics) -> list[Text]:
    """Returns the values of the properties that are given to secret options."""
    whole = semantics.once(whole_application)
    settings = [each for file in whole.with_steps for each in _secret_settings(file, semantics)]
    secrets = []
    for each in whole.properties:
        if each.setting and each.setting.option.secret:
            settings.append(each.setting)
            secrets.append(each.setting.value)
        elif each.option_name and not each.setting and is_literal(each.entry.value.value):
            # Nothing says what an unknown key was meant to hold.
            near = near_names(each.option_name.value, each.options)
            if not near or any(each.options[name].secret for name in near):
                secrets.append(each.entry.value)

    for setting in settings:
        if resolution := setting.resolved and setting.resolved.resolution:
            secrets += [
                entry.value
                for placeholder in resolution.placeholders
                for entry in semantics.properties.definitions(placeholder.key)
                if entry.value.value == setting.value.value
            ]
    return secrets


@per_file
def _secret_settings(file: BoundFile, semantics: Semantics) -> list[Setting]:
    return file.settings(lambda option: option.secret)


def _within(spans: list[Span], start: int, end: int) -> list[Span]:
    """Returns the sorted spans that overlap the range from `start` to `end`."""
    first = bisect_right(spans, start, key=lambda span: span[1])
    return spans[first : bisect_left(spans, end, key=lambda span: span[0])]


def _spans_of(secret: Text, source: Source, number: int) -> Iterator[Span]:
    """Yields the places in one line where a secret value is written."""
    if secret.source != source or not secret.value.strip(COMPUTED):
        return

    first, column = secret.position()
    if first <= len(source.lines) and source.lines[first - 1].startswith(secret.value, column - 1):
        if first == number:
            yield column - 1, column - 1 + len(secret.value)
    elif secret.line <= number <= secret.last_line:
        # It is escaped or spans lines, so only its pieces can be found.
        # A line may also end in the middle of one.
        line, value = source.lines[number - 1], secret.value.replace(COMPUTED, " ")
        for piece in re.findall(r"[^\s\\\"'&<>]{3,}", value)[:_MAX_COMPARED]:
            yield from (match.span() for match in re.finditer(re.escape(piece), line))
        for word in islice(re.finditer(r"[^\s\\\"'&<>=]{3,}", line), _MAX_COMPARED):
            if word[0] in value:
                yield word.span()
