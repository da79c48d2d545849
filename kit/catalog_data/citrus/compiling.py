"""Turns Citrus's artifacts into the records of a store."""

import re
from pathlib import Path

from msgspec import field, json, msgpack

from kit.catalog_data import jars
from kit.catalog_data.camel_json import as_text
from kit.catalog_data.citrus.entries import (
    XML_SCHEMA,
    YAML_SCHEMA,
    Component,
    Family,
    Property,
    Section,
)
from kit.catalog_data.citrus.grammar_compiler import compile_grammar
from kit.catalog_data.citrus.json_schema import Schema, flattened, properties_of
from kit.record import Record

_AGGREGATES = {Family.ACTION: ("test-actions", "test-containers"), Family.ENDPOINT: ("endpoints",)}


class _Entry(Record, frozen=True):
    kind: str
    group: str | None = None
    module: str | None = None
    title: str = ""
    description: str = ""
    properties_schema: Schema = field(default_factory=dict)


def catalog_records(path: Path, version: str) -> dict[str, bytes]:
    root = f"org/citrusframework/schema/citrus/{version}/"
    with jars.opened(path) as jar:
        entries: dict[Family, dict[str, _Entry]] = {family: {} for family in Family}
        for family, stems in _AGGREGATES.items():
            for stem in stems:
                aggregate = jar.read(f"{root}citrus-catalog-aggregate-{stem}.json")
                entries[family] |= json.decode(aggregate, type=dict[str, _Entry])
            if not entries[family]:
                raise ValueError(f"it lists no {family}s")

        schema = json.decode(jar.read(root + YAML_SCHEMA), type=Schema)
        endpoints = {name: it.properties_schema for name, it in entries[Family.ENDPOINT].items()}
        records = {
            "grammar": msgpack.encode(compile_grammar(schema, endpoints, version)),
            f"document/{YAML_SCHEMA}": json.encode(schema),
        }
        if root + XML_SCHEMA in jar.namelist():
            records[f"document/{XML_SCHEMA}"] = jar.read(root + XML_SCHEMA)

    components: dict[Family, list[Component]] = {family: [] for family in Family}
    for family, named in entries.items():
        for name, entry in sorted(named.items()):
            records[f"document/{family}/{name}"] = json.encode(entry.properties_schema)
            components[family].append(_component(name, entry))
    return records | {"components": msgpack.encode(components)}


def _component(name: str, entry: _Entry) -> Component:
    schema = entry.properties_schema
    properties = tuple(
        _property(key, flattened(inner), key in schema.get("required", ()))
        for key, inner in properties_of(schema).items()
    )
    return Component(
        name, entry.kind, entry.group, entry.module, entry.title, entry.description, properties
    )


def _property(name: str, schema: Schema, required: bool) -> Property:
    return Property(
        name,
        schema.get("description", ""),
        str(schema.get("type", "object")),
        required,
        as_text(schema.get("default")),
        tuple(map(str, schema.get("enum", ()))),
        tuple(properties_of(schema)),
    )


def manual_records(path: Path) -> dict[str, bytes]:
    with jars.opened(path) as jar:
        files = sorted(jar.read("manual/index.txt").decode().split())
        texts = {file: jar.read(f"manual/{file}").decode(errors="replace") for file in files}
        if not texts:
            raise ValueError("its manual has no pages")

    pages = {file: _sections(file, text.splitlines()) for file, text in texts.items()}
    records = {f"page/{file}": text.encode() for file, text in texts.items()}
    return records | {"pages": msgpack.encode(pages)}


def _sections(file: str, lines: list[str]) -> list[Section]:
    headings = []
    in_listing = False
    for number, line in enumerate(lines):
        in_listing ^= line.rstrip() == "----"
        if not in_listing and (heading := re.fullmatch(r"(=+) +(\S.*)", line)):
            anchor = re.fullmatch(r"\[\[(.+)\]\]\s*", lines[number - 1]) if number else None
            start = number - 1 if anchor else number
            headings.append(
                (len(heading[1]), heading[2].strip(), anchor[1] if anchor else "", start)
            )

    _, title, name, _ = headings[0] if headings else (0, "", "", 0)
    sections = [Section(file, title, name, 0, len(lines))]
    for place, (level, title, name, start) in enumerate(headings[1:], 2):
        ends = (later[3] for later in headings[place:] if later[0] <= level)
        sections.append(Section(file, title, name, start, next(ends, len(lines))))
    return sections
