"""Translates properties from one runtime to another."""

import re
from enum import StrEnum
from itertools import groupby

from kit.errors import UsageError
from kit.project.application import FileKind, Property
from kit.project.binding import Runtime
from kit.project.properties import read_properties
from kit.record import Record
from kit.sources.source import Source, UnreadableError
from kit.spellings import folded

_COLUMNS = (Runtime.MAIN, Runtime.SPRING_BOOT, Runtime.QUARKUS)

# The same setting on each runtime. These keys are the runtimes' own, so no catalog has them.
_EQUIVALENTS: tuple[tuple[str | None, str | None, str | None], ...] = (
    ("camel.server.port", "server.port", "quarkus.http.port"),
    ("camel.server.host", "server.address", "quarkus.http.host"),
    ("camel.server.path", "server.servlet.context-path", "quarkus.http.root-path"),
    ("camel.server.max-body-size", None, "quarkus.http.limits.max-body-size"),
    ("camel.management.port", "management.server.port", "quarkus.management.port"),
    ("camel.management.host", "management.server.address", "quarkus.management.host"),
    ("camel.management.path", "management.endpoints.web.base-path", "quarkus.management.root-path"),
    ("camel.management.enabled", None, "quarkus.management.enabled"),
    ("camel.main.profile", "spring.profiles.active", "quarkus.profile"),
    (None, "spring.application.name", "quarkus.application.name"),
    (None, "spring.datasource.url", "quarkus.datasource.jdbc.url"),
    (None, "spring.datasource.username", "quarkus.datasource.username"),
    (None, "spring.datasource.password", "quarkus.datasource.password"),
    (None, "spring.datasource.driver-class-name", "quarkus.datasource.jdbc.driver"),
    (None, "spring.datasource.hikari.maximum-pool-size", "quarkus.datasource.jdbc.max-size"),
    (None, "spring.datasource.hikari.minimum-idle", "quarkus.datasource.jdbc.min-size"),
    (None, "logging.level.root", "quarkus.log.level"),
)
_LOGGER = {
    Runtime.SPRING_BOOT: (r"logging\.level\.(.+)", "logging.level.{}"),
    Runtime.QUARKUS: (
        r'quarkus\.log\.category\."?([^"]+)"?\.level',
        'quarkus.log.category."{}".level',
    ),
}

# Keys that only one runtime reads, in lower case and without dashes.
_OWN_KEYS = {
    Runtime.MAIN: r"camel\.(server|management|jbang)\.",
    Runtime.SPRING_BOOT: (
        r"(spring|server|management|logging)\.|camel\.component\.[^.]+\.(customizer\.)?enabled$"
        r"|camel\.(main|springboot)\.((main)?runcontroller|warnonearlyshutdown|includenonsingletons)$"
    ),
    Runtime.QUARKUS: r"(quarkus|mp|smallrye)\.",
}

# Spring Boot leaves `${name}` alone if no property has that name. These names are then Simple.
_SIMPLE = r"(?:body|headers?|exchange\w*|variables?|date|file|random|bean|exception|routeId)\b"
# The indentation, the key as it is written, and the separator with the value.
_PARTS = r"(?s)(\s*)((?:\\.|[^\\=:\s])*)(.*)"
_ESCAPE = "\\\\"
_EXPANSION = r"(?<![\\$])(?P<escape>(?:\\\\)?)\$\{(?P<name>[\w.-]*)(?:(?P<default>(?::[^{}]*)?)\})?"


class Outcome(StrEnum):
    TRANSLATED = "translated"
    UNCHANGED = "unchanged"
    UNKNOWN = "unknown"
    COMMENT = "comment"


class Line(Record, frozen=True):
    """A property with its continuation lines, or a line that holds no property."""

    number: int
    original: str
    outcome: Outcome
    translated: str | None = None
    """None if the other runtime has no equivalent."""

    note: str | None = None
    key: str | None = None


def translate(source: Source, origin: Runtime, target: Runtime) -> list[Line]:
    """Returns each line with its translation. Raises UsageError unless it is a .properties file."""
    try:
        entries = read_properties(source, FileKind.PROPERTIES)
    except UnreadableError as error:
        raise UsageError(f"line {error.line} can't be read: {error.cause}") from error
    if re.search(r"^[\w.-]+: *\r?\n +[\w.-]+:", source.text, re.MULTILINE):
        raise UsageError("this is YAML, and only the .properties format is translated")

    written = source.lines[:-1] if source.lines[-1] == "" else source.lines
    owners = {n: it for it in entries for n in range(it.key.line, it.value.last_line + 1)}

    keys = {entry.key.value for entry in entries}

    lines = []
    for entry, group in groupby(enumerate(written, 1), lambda line: owners.get(line[0])):
        numbered = list(group)
        if entry is None:
            lines += [Line(number, text, Outcome.COMMENT, text) for number, text in numbered]
        else:
            original = "\n".join(text for _, text in numbered)
            lines.append(_translated(entry, original, origin, target, keys))
    return lines


def _translated(
    entry: Property, original: str, origin: Runtime, target: Runtime, keys: set[str]
) -> Line:
    key, number = entry.key.value, entry.key.line
    if origin is target:
        return Line(number, original, Outcome.UNCHANGED, original, key=key)

    new_key = _key_on(key, origin, target)
    if new_key is None:
        return Line(number, original, Outcome.UNKNOWN, None, f"no equivalent on {target}", key)

    indent, written_key, rest = re.findall(_PARTS, original)[0]
    text = written_key if new_key == key else new_key
    has_prefix = written_key.startswith("%")
    in_document = bool(entry.profiles) and not has_prefix and not _is_profile_file(entry)
    if target is Runtime.QUARKUS and in_document and all(map(str.isalnum, entry.profiles)):
        text = f"%{','.join(entry.profiles)}.{text}"
    elif has_prefix or in_document:
        # Without its condition, it would apply to every profile.
        files = " and ".join(f"application-{profile}.properties" for profile in entry.profiles)
        note = f"on {target}, {new_key} belongs in {files}"
        return Line(number, original, Outcome.UNKNOWN, None, note, key)

    result = indent + text + _value_on(rest, origin, target, keys)
    outcome = Outcome.UNCHANGED if result == original else Outcome.TRANSLATED
    return Line(number, original, outcome, result, key=key)


def _is_profile_file(entry: Property) -> bool:
    return entry.key.source.path.stem == f"application-{entry.profiles[0]}"


def _key_on(key: str, origin: Runtime, target: Runtime) -> str | None:
    if origin is Runtime.MAIN and key.startswith("logging.level."):
        origin = Runtime.SPRING_BOOT  # Camel JBang takes log levels in Spring Boot's spelling.

    for row in _EQUIVALENTS:
        if folded(key) == folded(row[_COLUMNS.index(origin)] or "."):
            return row[_COLUMNS.index(target)]

    if origin in _LOGGER and (logger := re.fullmatch(_LOGGER[origin][0], key)):
        return _LOGGER[target][1].format(logger[1]) if target in _LOGGER else None
    if re.match(_OWN_KEYS[origin], folded(key)):
        return None
    return re.sub(r"^camel\.springboot\.", "camel.main.", key)


def _value_on(value: str, origin: Runtime, target: Runtime, keys: set[str]) -> str:
    """Spring Boot and Quarkus expand `${key}` before Camel sees a value, and Camel Main doesn't."""

    def rewritten(match: re.Match[str]) -> str:
        escape, name, default = match["escape"], match["name"], match["default"]
        is_simple = origin is Runtime.SPRING_BOOT and name not in keys and re.match(_SIMPLE, name)
        if escape or is_simple or origin is Runtime.MAIN:
            # Quarkus fails on what it can't expand, where the others leave it to Simple.
            literal = match[0].removeprefix(escape)
            return _ESCAPE + literal if target is Runtime.QUARKUS else literal
        if target is Runtime.MAIN and default is not None:
            function = "env:" if re.fullmatch("[A-Z][A-Z0-9_]*", name) else ""
            return f"{{{{{function}{name}{default}}}}}"
        return match[0]

    return re.sub(_EXPANSION, rewritten, value)
