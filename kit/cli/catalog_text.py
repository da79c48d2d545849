"""Calls the catalog's tools for `kit catalog` and `kit examples`, and prints their results."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from kit.cli.options import BindingOptions, Format
from kit.cli.output import EXIT_CODES, print_json
from kit.maven.resolution_error import without_repeats
from kit.plain_text import one_line
from kit.tools import registry
from kit.tools.results import as_json

Json = dict[str, Any]
PathOption = Annotated[
    Path | None, typer.Option(exists=True, help="A file or folder that picks the application.")
]

EVERYTHING = 1_000_000

_FACTS = {
    "syntax": "Syntax",
    "modelName": "In routes",
    "type": "Type",
    "label": "Labels",
    "aliases": "Aliases",
    "supportLevel": "Support",
    "dependencies": "Needs",
    "exchangeProperties": "Sets",
}
_NOTES = {
    "consumerOnly": "consumer only",
    "producerOnly": "producer only",
    "lenient": "takes options of any name",
    "deprecated": "deprecated",
    "jvmOnly": "JVM only",
}
_SECTIONS = {
    "endpointOptions": "Endpoint options",
    "componentOptions": "Component options",
    "options": "Options",
    "headers": "Headers",
    "functions": "Functions",
    "operators": "Operators",
}


def documentation(result: Json) -> Iterator[str]:
    yield from _wrapped(f"{result['name']}: {result.get('description', '')}")
    facts = {title: result.get(field) for field, title in _FACTS.items()}
    facts["Notes"] = [note for field, note in _NOTES.items() if result.get(field)]
    facts["Dependency"] = ":".join(
        result[field] for field in ("groupId", "artifactId", "version") if field in result
    )
    facts["YAML keys"] = result.get("yaml", {}).get("keys")
    facts |= {f"API {name}": methods for name, methods in result.get("apis", {}).items()}
    facts["More APIs"] = result.get("omitted", {}).get("apis")
    for title, value in facts.items():
        if value:
            text = value if isinstance(value, str) else ", ".join(value)
            yield from _wrapped(text, first=f"  {one_line(title):11} ", rest=" " * 14)

    if "example" in result:
        yield from ("", "Example", *(f"  {line}".rstrip() for line in example(result["example"])))

    for field, title in _SECTIONS.items():
        omitted = list(result.get("omitted", {}).get(field, ()))
        if unnamed := max(result.get("omittedCounts", {}).get(field, 0) - len(omitted), 0):
            omitted.append(f"{unnamed} more")
        if result.get(field) or omitted:
            yield from ("", title)
        for item in result.get(field, ()):
            yield from _wrapped(_signature(item), first="  ", rest="    ")
            yield from _wrapped(item["description"], first=" " * 6, rest=" " * 6)
        if omitted:
            yield from _wrapped(f"With --all: {', '.join(omitted)}", first="  ", rest="    ")


def example(shown: Json) -> list[str]:
    imports = [f"// import {name};" for name in shown.get("imports", ())]
    return [*imports, *shown["code"].splitlines()]


def entries(items: Sequence[Json]) -> Iterator[str]:
    """Returns a table of components, Kamelets or other entries."""
    return table(
        [
            item["name"],
            (item.get("title") or item.get("description", ""))
            + "".join(f" ({_NOTES[it]})" for it in ("deprecated", "jvmOnly") if item.get(it)),
        ]
        for item in items
    )


def releases(versions: Sequence[Json]) -> Iterator[str]:
    fields = ("releaseDate", "kind", "eolDate", "jdkVersion")
    rows = [
        [it.get("camelVersion") or it["runtimeVersion"], *(it.get(field, "") for field in fields)]
        for it in versions
    ]
    return table([["Version", "Released", "Kind", "End of life", "JDK"], *rows] if rows else [])


def fetched(bindings: Sequence[Json]) -> Iterator[str]:
    for each in bindings:
        yield one_line(_binding(each["binding"]))
        for field, word in ("artifacts", "ready"), ("problems", "missing"), ("notes", "optional"):
            for text in without_repeats(each.get(field, ())):
                yield from _wrapped(text, first=f"  {word:9}", rest=" " * 11)


def verdict(result: Json) -> Iterator[str]:
    """Yields the status, the versions that were used, and any reason or suggestions."""
    binding = result.get("binding", {})
    basis = [result["status"]]
    if "camelVersion" in binding:
        basis.append(f"for {_binding(binding)}")
    if version := result.get("kameletsVersion"):
        basis.append(f"with Kamelets {version}")
    if version := result.get("asOf"):
        basis.append(f"as of Camel {version}")
    yield one_line(" ".join(basis) + (f": {result['reason']}" if "reason" in result else ""))

    if result.get("complete") is False and "count" in result:
        yield f"These are {result['count']} of {result['total']}: --limit shows more."
    if candidates := result.get("candidates"):
        yield one_line(f"Did you mean: {', '.join(candidates)}")
    for choice in result.get("bindings", ()):
        yield one_line(f"--path {choice['path']}: {_binding(choice['binding'])}")


def _binding(binding: Json) -> str:
    version = binding.get("camelVersion", "of unknown version")
    return f"Camel {version} on {binding['runtime']} ({binding['source']})"


def table(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def _signature(item: Json) -> str:
    traits = [
        " | ".join(item.get("enumValues", ())) or item.get("javaType") or item.get("type"),
        "in the path" if item.get("kind") == "path" else None,
        *(flag for flag in ("required", "secret", "deprecated") if item.get(flag)),
        f"default {item['defaultValue']}" if item.get("defaultValue") else None,
        item.get("group") if item.get("group", "").startswith(("consumer", "producer")) else None,
    ]
    listed = ", ".join(filter(None, traits))
    return f"{item['name']} ({listed})" if listed else str(item["name"])


def _wrapped(text: str, first: str = "", rest: str = "") -> list[str]:
    return textwrap.wrap(
        one_line(text),
        width=max(40, min(shutil.get_terminal_size().columns, 100)),
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


class Tools:
    """Calls the catalog's tools, so that a person and an agent get the same answers."""

    def __init__(self, path: Path | None, options: BindingOptions) -> None:
        place = (path or Path.cwd()).resolve()
        self.project = options.project(place if place.is_dir() else place.parent)
        self.request = options.request
        self._path = None if place.is_dir() else place.name

    def call(self, name: str, **arguments: object) -> Json:
        arguments["path"] = self._path
        return as_json(registry.call(name, arguments, self.project, self.request))


def finish(result: Json, output: Format, lines: Iterable[str]) -> None:
    if output is Format.JSON:
        print_json(result)
    else:
        for line in lines:
            print(line)
        # The verdict goes to stderr, so that a list can be piped.
        sys.stdout.flush()
        print(*verdict(result), sep="\n", file=sys.stderr)
    raise typer.Exit(EXIT_CODES[result["status"]])
