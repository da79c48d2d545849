"""What must hold of each of kit's own parsers, whatever the text. Each raises if it doesn't."""

import re
from functools import cache
from urllib.parse import parse_qsl

from kit.knowledge_index.advisories.advisory import Version, parse_affected, parse_fixed
from kit.routes.placeholders import MAX_EXPANSION, resolve_placeholders
from kit.routes.simple.parser import parse_simple
from kit.routes.uri import mask_functions, parse_uri, without_raw
from kit.sources.source import Source
from kit.sources.text import COMPUTED, Text
from tests.routes.catalogs import catalog_of


def uri(text):
    whole = Text(text, Source.of("fuzzed", text), 1, 1, text.count("\n") + 1)
    parsed = parse_uri(whole)

    parts = [parsed.scheme, parsed.path]
    parts += [part for pair in parsed.query for part in (pair.name, pair.value)]
    end = 0
    for part in parts:
        assert end <= part.offset, "parts come in order and don't overlap"
        assert set(text[end : part.offset]) <= set(":/?&="), "only separators are dropped"
        end = part.offset + len(part.value)
    assert set(text[end:]) <= set("?&"), "nothing is lost at the end"

    for part in (*parts, *map(without_raw, parts)):
        assert text.startswith(part.value, part.offset), "a part knows its offset"
        _check_position(part)

    if parsed.stray_ampersand:
        assert set(parsed.stray_ampersand.value) == {"&"}, "a stray ampersand is one"

    query = text.partition("?")[2].lstrip("?")
    if not re.search("RAW|[%+]", query):
        pairs = [(pair.name.value, pair.value.value) for pair in parsed.query]
        assert pairs == parse_qsl(query, keep_blank_values=True), "a plain query is urllib's"

    masked = mask_functions(whole).value
    assert all(new in (old, COMPUTED) for old, new in zip(text, masked, strict=True))
    assert "${" not in masked, "every function is masked"


def _check_position(part):
    if (
        part.value
        and not re.search("[\r\n\ufeff]", part.source.text)
        and "\ufeff" not in part.whole.value
    ):
        assert part.position() == (1, part.offset + 1), "a part that is spelt out is found exactly"


@cache
def _catalogs():
    return [catalog_of(version) for version in ("4.0.0", "4.14.9", "4.18.1", "4.22.3")]


def simple(text):
    """The first character chooses the version, and whether the rest is a predicate."""
    choice, text = ord(text[:1] or "0"), text[1:]
    catalog, is_predicate = _catalogs()[choice % 4], bool(choice & 4)
    parsed = parse_simple.__wrapped__(text, catalog, predicate=is_predicate)

    for function in parsed.functions:
        assert 0 <= function.start < function.end <= len(text), "a function is within the text"
        assert function.start <= function.argument_start <= function.end
        if function.key and COMPUTED not in function.key:
            assert text.startswith(function.key, function.key_start), "a key knows its offset"

    for comparison in parsed.comparisons:
        assert text.startswith(comparison.operator, comparison.start)
        if comparison.literal and COMPUTED not in comparison.literal:
            assert text.startswith(comparison.literal, comparison.literal_start)

    for error in parsed.errors:
        assert 0 <= error.at.offset <= len(text) - len(error.at.value), (
            "an error is within the text"
        )
        assert error.replacement != error.at.value, "a fix changes the text"
        assert COMPUTED not in (error.replacement or ""), "a fix holds no stand-in"

    if not is_predicate and not re.search(r"\$|~>|\?:", text):
        assert not (parsed.errors or parsed.functions), "plain text is a right expression"


def placeholders(text):
    """The first line is resolved against the `key=value` lines that follow it."""
    text, *lines = text.split("\n")
    properties = dict(line.partition("=")[::2] for line in lines)
    resolved = resolve_placeholders(text, properties.get)

    assert len(resolved.value) <= len(text) + MAX_EXPANSION + 2, "expansion is bounded"
    if "{{" not in text:
        assert (resolved.value, resolved.error) == (text, None)
    if resolved.error:
        assert resolved.value == COMPUTED

    for each in resolved.placeholders:
        assert text.startswith("{{", each.start), "a placeholder knows its offset"
        assert each.start < each.end <= len(text) + 2 * resolved.closed_by_camel
        assert not (each.undefined and each.key in properties), "a defined key is never undefined"

    plain = r"\{\{([a-z.]+)\}\}"
    values = [properties.get(key, COMPUTED) for key in re.findall(plain, text)]
    if not re.search("[{}\\\\]", re.sub(plain, "", text) + "".join(values)):
        expected = re.sub(plain, lambda found: properties.get(found[1], COMPUTED), text)
        assert resolved.value == expected, "plain keys are replaced by their values"


def ranges(text):
    affected = parse_affected(text)
    assert affected is None or affected, "no range at all is `not understood`"
    assert parse_affected(f"  {text}\n".replace(" ", "  ")) == affected, "spacing changes nothing"
    if text.isascii():
        assert parse_affected(text.upper()) == affected, "case changes nothing"

    for each in affected or ():
        assert each.start <= each.end, "a range doesn't run backwards"
        assert each.end not in each
    if affected:
        assert parse_affected(f"{text} except 1.2.3") is None, "no word is passed over"

    fixed = parse_fixed(text)
    versions = [Version.of(version) for version in fixed]
    assert versions == sorted(versions)
    assert set(parse_fixed(", ".join(fixed))) == set(fixed), "fixed versions read back the same"


INVARIANTS = {"uri": uri, "simple": simple, "placeholders": placeholders, "ranges": ranges}
