"""Parses an application's files into routes and properties, and notes the ones it can't read."""

import os
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from kit.catalog_data.catalog import Catalog
from kit.cores import batched, can_fork, results_of
from kit.errors import KitError, UnavailableError, described
from kit.project.application import PROPERTY_KINDS, FileKind, ProjectFile, Property, UnreadPath
from kit.project.layout import TRANSLATED_SUFFIXES
from kit.project.modules import ModuleSources
from kit.project.properties import read_properties
from kit.record import Record
from kit.routes.model import Dsl, ParseError, ParseErrorKind, RouteFile
from kit.routes.reading import read_java, read_routes
from kit.routes.recognition import (
    embeds_routes,
    has_routes_in_string,
    is_citrus_test,
    may_be_camels,
    shows_routes,
)
from kit.sources.source import Source, TooLargeError, UnreadableError
from kit.sources.text import Text
from kit.workspace.stored_results import NewResults, StoredResults, stored, stored_results
from kit.workspace.workspace import Workspace, query

_DSLS = {FileKind.YAML: Dsl.YAML, FileKind.XML: Dsl.XML, FileKind.JAVA: Dsl.JAVA}
_FILES_PER_JOB = 40
_MANY_FILES = 120


class Contents(Record, frozen=True):
    """What one file holds, or what several files hold together."""

    sources: tuple[Source, ...] = ()
    """Every file, whether or not it is Camel's."""

    files: tuple[RouteFile, ...] = ()
    properties: tuple[Property, ...] = ()
    errors: tuple[ParseError, ...] = ()
    """The errors of the files that gave neither routes nor properties."""

    citrus_tests: tuple[Source, ...] = ()
    """These are left unparsed, because they are read against Citrus's catalog."""

    unread: tuple[UnreadPath, ...] = ()
    """The files that show signs of Camel's routes or properties which were not read."""

    def all_errors(self) -> list[ParseError]:
        return [*self.errors, *(error for file in self.files for error in file.errors)]

    def camel_files(self) -> set[Path]:
        routes = (file.source for file in self.files if file.steps or file.errors)
        keys = (entry.key for entry in self.properties if entry.key.value.startswith("camel."))
        others = (text.source for text in (*keys, *(error.at for error in self.errors)))
        paths = {source.path for source in (*routes, *others, *self.citrus_tests)}
        return paths | {each.path for each in self.unread}


def joined(parts: Sequence[Contents]) -> Contents:
    fields = (
        tuple(chain.from_iterable(getattr(part, name) for part in parts))
        for name in Contents.__struct_fields__
    )
    return Contents(*fields)


def parse_files(
    workspace: Workspace,
    files: Sequence[ProjectFile],
    catalog: Catalog,
    modules: ModuleSources | None = None,
) -> Contents:
    """A short-lived command shares a large number of files among the machine's cores."""
    if (results := stored_results(workspace)) and len(files) > _MANY_FILES and can_fork():
        new = [file for file in files if not results.has_any(file.path)]
        parse = partial(_parse_to_send, workspace, results, catalog, modules)
        jobs = [partial(parse, batch) for batch in batched(new, _FILES_PER_JOB)]
        for sent in results_of(jobs, len(new) > _MANY_FILES):
            results.add(sent)

    # After an edit, only the files of one batch have to be looked up again.
    batches = batched(files, _FILES_PER_JOB)
    return joined([_parse_batch(workspace, it[0], catalog, modules, files=it) for it in batches])


@query
def _parse_batch(
    workspace: Workspace,
    first: ProjectFile,
    catalog: Catalog,
    modules: ModuleSources | None,
    *,
    files: Sequence[ProjectFile],
) -> Contents:
    return joined([parse_file(workspace, file, catalog, modules) for file in files])


def _parse_to_send(
    workspace: Workspace,
    results: StoredResults,
    catalog: Catalog,
    modules: ModuleSources | None,
    files: Sequence[ProjectFile],
) -> NewResults:
    """A result that can't be stored is not sent, so the receiver parses that file itself."""
    for file in files:
        parse_file(workspace, file, catalog, modules)
    return results.take_new()


@query
def parse_file(
    workspace: Workspace, file: ProjectFile, catalog: Catalog, modules: ModuleSources | None
) -> Contents:
    try:
        source = workspace.read(file.path)
    except UnreadableError as error:
        head = error.head if isinstance(error, TooLargeError) else b""
        return _unreadable(Source(file.path, head), file.kind, error)

    try:
        parse = partial(parse_source, source, file.kind, catalog, workspace, modules)
        return stored(workspace, Contents, parse, _was_read)
    except UnavailableError as error:
        workspace.expire_in(0)
        return Contents((source,), unread=(UnreadPath(file.path, str(error)),))


def _was_read(contents: Contents) -> bool:
    """A limit of time or memory may be why a file was not read, so the next run tries again."""
    return all(error.kind is not ParseErrorKind.UNREADABLE for error in contents.all_errors())


def parse_source(
    source: Source,
    kind: FileKind,
    catalog: Catalog,
    workspace: Workspace | None = None,
    modules: ModuleSources | None = None,
) -> Contents:
    """Raises UnavailableError if the grammar of the file's DSL is unavailable."""
    try:
        properties = tuple(read_properties(source, kind)) if kind in PROPERTY_KINDS else ()
        if is_citrus_test(source, kind):
            return Contents((source,), citrus_tests=(source,))
        if source.path.suffix in TRANSLATED_SUFFIXES:
            return _parse_translated(source, catalog, workspace, modules)
        file = (
            read_routes(source, _DSLS[kind], catalog, workspace, modules) if kind in _DSLS else None
        )
    except UnreadableError as error:
        return _unreadable(source, kind, error)
    except Exception as error:
        if isinstance(error, KitError) or os.environ.get("KIT_DEBUG"):
            raise
        return _unreadable(source, kind, UnreadableError(described(error)))

    reason = _why_unread(file) if file else _why_passed_over(source, kind)
    if kind is FileKind.JAVA and not reason and has_routes_in_string(source):
        reason = "kit doesn't read the routes in XML or YAML that its strings hold"
    unread = (UnreadPath(source.path, reason),) if reason else ()
    return Contents((source,), (file,) if file else (), properties, unread=unread)


def _parse_translated(
    source: Source, catalog: Catalog, workspace: Workspace | None, modules: ModuleSources | None
) -> Contents:
    """Kotlin or Groovy that kit can't parse may be valid, so it is unread but has no error."""
    try:
        file = read_java(source, catalog, workspace, modules)
    except UnreadableError as error:
        file, reason = None, _why_passed_over(source, FileKind.OTHER_JVM)
        reason = reason and f"kit stopped reading at line {error.line}: {error.cause}"
    else:
        if file and (at := file.unread):
            reason = f"kit can't tell what '{at.value}' at line {at.line} adds to the routes"
        elif file and (file.steps or file.errors):
            reason = _why_unread(file)
        else:
            reason = _why_passed_over(source, FileKind.OTHER_JVM)

    unread = (UnreadPath(source.path, reason),) if reason else ()
    return Contents((source,), (file,) if file else (), unread=unread)


def _why_unread(file: RouteFile) -> str | None:
    if file.unread:
        return f"kit can't tell that the route at line {file.unread.line} is on a route builder"
    if file.dsl is Dsl.YAML and embeds_routes(file.source):
        return "kit doesn't read route files that are embedded in a Kubernetes resource"
    errors = [error for error in file.errors if error.kind is ParseErrorKind.UNREADABLE]
    # A file with stray bytes was read all the same, from a source in which they are replaced.
    if errors and not file.steps and not (errors[-1].tolerated and file.beans):
        return f"it can't be parsed at line {errors[-1].at.line}"
    return None


def _why_passed_over(source: Source, kind: FileKind) -> str | None:
    if not shows_routes(source, kind):
        return None
    if kind is FileKind.OTHER_JVM and source.path.suffix not in TRANSLATED_SUFFIXES:
        return (
            "kit doesn't read routes in Kotlin scripts, Scala, JavaScript or in a similar language"
        )
    return "it seems to hold routes, but not in a form that kit reads"


def _unreadable(source: Source, kind: FileKind, error: UnreadableError) -> Contents:
    is_camels = may_be_camels(source, kind)
    # If a file couldn't even be opened, nothing shows that it isn't Camel's.
    if source.data and not is_camels:
        return Contents((source,))

    at = Text("", source, error.line, error.column, error.line)
    message = f"the file can't be read: {error.cause}"
    return Contents(
        (source,),
        errors=(ParseError(ParseErrorKind.UNREADABLE, at, message, tolerated=not is_camels),),
        unread=(UnreadPath(source.path, "it can't be parsed" if source.data else error.cause),),
    )
