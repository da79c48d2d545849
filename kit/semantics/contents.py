"""Reads an application's files into routes and properties."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog
from kit.cores import batched, results_of
from kit.errors import KitError, described
from kit.project.application import FileKind, ProjectFile, Property
from kit.project.layout import folders_up
from kit.project.properties import read_properties
from kit.record import Record
from kit.routes.model import Dsl, ParseError, ParseErrorKind, RouteFile
from kit.routes.reading import read_routes
from kit.semantics.parcels import Parcel, parcels
from kit.semantics.recognition import is_citrus_test, may_be_camels
from kit.sources.source import Source, TooLargeError, UnreadableError
from kit.sources.text import Text
from kit.workspace.workspace import Workspace

_DSLS = {FileKind.YAML: Dsl.YAML, FileKind.XML: Dsl.XML, FileKind.JAVA: Dsl.JAVA}
_BATCH = 40
_MANY_BATCHES = 3


class Input(Record, frozen=True):
    """A file that may be Camel's, before it is parsed."""

    source: Source
    kind: FileKind
    unreadable: UnreadableError | None = None
    workspace: Workspace | None = None


class Contents(Record, frozen=True):
    sources: tuple[Source, ...]
    """Of every file, whether or not it is Camel's."""

    files: tuple[RouteFile, ...]
    properties: tuple[Property, ...]
    errors: tuple[ParseError, ...]
    """Of the files that gave neither routes nor properties."""

    is_snippet: bool = False
    """The routes are a fragment that a tool was given, so what they lack may be elsewhere."""

    citrus_tests: tuple[Source, ...] = ()
    """Left unparsed: they are read against Citrus's catalog, not Camel's."""

    def all_errors(self) -> list[ParseError]:
        return [*self.errors, *(error for file in self.files for error in file.errors)]

    def has_unreadable_file(self) -> bool:
        return any(error.kind is ParseErrorKind.UNREADABLE for error in self.all_errors())

    def camel_files(self) -> set[Path]:
        routes = (file.source for file in self.files if file.steps or file.errors)
        keys = (entry.key for entry in self.properties if entry.key.value.startswith("camel."))
        errors = (error.at for error in self.errors)
        others = (text.source for text in (*keys, *errors))
        return {source.path for source in (*routes, *others, *self.citrus_tests)}


def load(files: Iterable[ProjectFile], workspace: Workspace | None = None) -> list[Input]:
    inputs = []
    for file in files:
        workspace = workspace or Workspace(list(folders_up(file.path.parent))[-1])
        try:
            inputs.append(Input(workspace.read(file.path), file.kind, workspace=workspace))
        except UnreadableError as error:
            head = error.head if isinstance(error, TooLargeError) else b""
            inputs.append(Input(Source(file.path, head), file.kind, error))
    return inputs


def parse(inputs: list[Input], catalog: Catalog) -> Contents:
    return joined(inputs, list(parse_in_batches(inputs, catalog)))


def parse_in_batches(inputs: list[Input], catalog: Catalog) -> Iterator[Contents]:
    """Each is without its sources. While one is used, other cores go on to the next."""
    batches = batched(inputs, _BATCH)
    jobs = [partial(_parse_to_send, batch, catalog) for batch in batches]
    results = results_of(jobs, is_worth_it=len(jobs) > _MANY_BATCHES)
    for batch, (rest, files) in zip(batches, results, strict=True):
        sources = [each.source for each in batch]
        yield replace(rest, files=tuple(file.opened(sources) for file in files))


def _parse_to_send(inputs: Sequence[Input], catalog: Catalog) -> tuple[Contents, list[Parcel]]:
    contents = _parse(inputs, catalog)
    return replace(contents, files=()), parcels(contents.files, [each.source for each in inputs])


def joined(inputs: list[Input], batches: list[Contents]) -> Contents:
    return Contents(
        tuple(each.source for each in inputs),
        tuple(file for batch in batches for file in batch.files),
        tuple(entry for batch in batches for entry in batch.properties),
        tuple(error for batch in batches for error in batch.errors),
        citrus_tests=tuple(test for batch in batches for test in batch.citrus_tests),
    )


def _parse(inputs: Sequence[Input], catalog: Catalog) -> Contents:
    files: list[RouteFile] = []
    properties: list[Property] = []
    errors: list[ParseError] = []
    citrus_tests: list[Source] = []

    for each in inputs:
        if each.kind is FileKind.OTHER_JVM:
            continue
        try:
            if each.unreadable:
                raise each.unreadable
            if each.kind not in _DSLS:
                properties += read_properties(each.source, each.kind)
            elif is_citrus_test(each.source, each.kind):
                citrus_tests.append(each.source)
            elif file := read_routes(each.source, _DSLS[each.kind], catalog, each.workspace):
                files.append(file)
        except UnreadableError as error:
            # Of a file that couldn't be opened, nothing says that it isn't Camel's.
            if not each.source.data or may_be_camels(each.source, each.kind):
                errors.append(_unreadable(each, error))
        except Exception as error:
            if isinstance(error, KitError) or os.environ.get("KIT_DEBUG"):
                raise
            errors.append(_unreadable(each, UnreadableError(described(error))))

    return Contents(
        (), tuple(files), tuple(properties), tuple(errors), citrus_tests=tuple(citrus_tests)
    )


def _unreadable(file: Input, error: UnreadableError) -> ParseError:
    at = Text("", file.source, error.line, error.column, error.line)
    message = f"the file can't be read: {error.cause}"
    is_camels = may_be_camels(file.source, file.kind)
    return ParseError(ParseErrorKind.UNREADABLE, at, message, tolerated=not is_camels)
