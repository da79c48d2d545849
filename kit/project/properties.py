"""An application's properties, from .properties files and application.yaml."""

import re

from msgspec.structs import replace

from kit.project.application import FileKind, Property
from kit.project.properties_file import scan_properties
from kit.sources.source import Source
from kit.sources.text import Text


def read_properties(source: Source, kind: FileKind) -> list[Property]:
    """Every entry in the order written, repeated keys too. Raises UnreadableError."""
    if kind is FileKind.APPLICATION_YAML:
        from kit.project.application_yaml import flatten_yaml

        documents = flatten_yaml(source)
    else:
        documents = scan_properties(source)

    named = re.fullmatch(r"(?i)application-(.+)\.(?:properties|ya?ml)", source.path.name)
    of_file = (named[1],) if named else ()

    properties: list[Property] = []
    for document in documents:
        profiles = _profiles_of(document) or of_file
        properties.extend(_with_profiles(entry, profiles) for entry in document)
    return properties


def _profiles_of(document: list[Property]) -> tuple[str, ...]:
    """Spring's profile expressions, such as `!prod`, stay as written. A cloud counts as one."""
    switch = r"spring\.(config\.activate\.on[\w-]+|profiles)(\[\d+\])?"
    return tuple(
        name.strip()
        for entry in document
        if entry.key.value.startswith("spring.") and re.fullmatch(switch, entry.key.value)
        for name in re.split("[,|]", entry.value.value)
        if name.strip()
    )


def _with_profiles(entry: Property, profiles: tuple[str, ...]) -> Property:
    key = entry.key
    prefix, dot, rest = key.value.partition(".")
    if not (prefix.startswith("%") and dot):
        return replace(entry, profiles=profiles) if profiles else entry

    names = tuple(name.strip() for name in prefix[1:].split(","))
    is_spelt_out = key.source.lines[key.line - 1].startswith(key.value, key.column - 1)
    column = key.column + len(prefix) + 1 if is_spelt_out else key.column
    return Property(Text(rest, key.source, key.line, column, key.last_line), entry.value, names)
