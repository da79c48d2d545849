"""The keys of properties, and where each is defined and used."""

import re
from collections.abc import Iterator

from kit.features.editing.mentions import Mention, Scope, distinct, matches
from kit.features.editing.session import Document
from kit.features.editing.spans import span_in_line
from kit.project.application import PROPERTY_KINDS, FileKind, Property
from kit.project.layout import kind_of
from kit.record import Record
from kit.routes.placeholders import resolve_placeholders
from kit.sources.source import Source
from kit.sources.text import COMPUTED

KEY = r"\w(?:[\w.-]*\w)?"
"""The keys that kit finds in plain text, and accepts as a new key."""

FRAMEWORK_KEYS = (
    *("camel.", "spring.", "quarkus.", "server.", "management.", "logging.", "mp.", "smallrye."),
    *("springdoc.", "forage.", "resilience4j.", "kafka.bootstrap."),
)

CODE = (FileKind.JAVA, FileKind.OTHER_JVM)

_TAKES_A_KEY = (
    r"(?:ConfigProperty|[pP]ropertyInject|ConditionalOnProperty|(?:If|Unless)BuildProperty"
    r"|resolveProperty|add(?:Initial|Override)Property|get(?:Optional|Config)Value"
    r"|(?:[eE]nv(?:ironment)?|System)(?:\(\))?\.(?:get|set|getRequired|contains|clear)Property)"
    r"\(\s*(?:(?:name|value)\s*=\s*)?"
)


class PropertyName(Record, frozen=True):
    key: str

    def __str__(self) -> str:
        return self.key


def property_name_at(
    document: Document, line: int, column: int
) -> tuple[PropertyName, Mention] | None:
    written = "".join(document.source.lines[line - 1 : line])
    for match in re.finditer(_uses(KEY, document.kind, is_dotted=False), written):
        key, start = match[match.lastindex or 0], match.start(match.lastindex or 0)
        # `{{env:HOME}}` calls a function, and has no key.
        is_call = match[1] and written.startswith(":", match.end()) and _is_function(key)
        if match.start() <= column - 1 <= match.end() and not is_call:
            return PropertyName(key), Mention(
                span_in_line(document.path, line, start + 1, len(key))
            )

    is_settings = document.kind in (*PROPERTY_KINDS, FileKind.YAML)
    for entry in document.semantics.properties.entries() if is_settings else ():
        if entry.key.line == line and entry.key.source.path == document.path:
            mention = definition_of(entry)
            if mention.span.touches(line, column):
                return PropertyName(entry.key.value), mention
    return None


def _is_function(name: str) -> bool:
    resolution = resolve_placeholders(f"{{{{{name}:}}}}", lambda _: None)
    return resolution.value == COMPUTED


def definitions_of(key: str, scope: Scope) -> list[Property]:
    return [it for each in scope.known_models() for it in each.properties.definitions(key)]


def property_mentions(key: str, scope: Scope) -> list[Mention]:
    return distinct([*map(definition_of, definitions_of(key, scope)), *_uses_of(key, scope)])


def definition_of(entry: Property) -> Mention:
    key = entry.key
    line = key.source.lines[key.line - 1]
    word = re.compile(r"""["']?((?:[^\s"':=\\]|\\.)*)""").match(line, key.column - 1)
    assert word is not None

    span = span_in_line(key.source.path, key.line, word.start(1) + 1, len(word[1]))
    is_spelt_out = bool(word[1]) and f".{key.value}".endswith(f".{word[1]}")
    implied = key.value.removesuffix(word[1]) if is_spelt_out else ""
    return Mention(span, is_declaration=True, is_spelt_out=is_spelt_out, implied=implied)


def _uses_of(key: str, scope: Scope) -> Iterator[Mention]:
    for source in scope.sources(key):
        pattern = _uses(re.escape(key), _kind(source), is_dotted="." in key)
        yield from (mention for mention, _ in matches(source, pattern, key))


def _kind(source: Source) -> FileKind | None:
    return kind_of(source.path.name)


def _uses(key: str, kind: FileKind | None, is_dotted: bool) -> str:
    """Returns a pattern for the uses of a key. A key without a dot could be any word."""
    forms = [
        rf"\{{\{{[?!]*({key})(?=\}}\}}|[:?])",
        rf"(?:\$\{{properties|\$\{{propertiesExist|#property):!?({key})(?![\w.-])",
        rf"(?<![\w-])-D({key})(?==)",
    ]
    if is_dotted or kind in PROPERTY_KINDS:
        forms.append(rf"\$\{{({key})(?=[}}:])")
    if kind in CODE:
        forms += [rf"@Value\([^)]*?\$\{{({key})(?=[}}:])", rf'{_TAKES_A_KEY}"({key})"']
    if is_dotted and kind is not FileKind.PROPERTIES:
        # A test sets it so, and a Kubernetes resource can hold a properties file.
        start = r"""(?:["']|--)""" if kind in CODE else r"""(?:["']|--|^\s*|- )"""
        forms.append(rf"{start}({key})(?=\s*=)")
    return "|".join(forms)
