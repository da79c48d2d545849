"""Chooses the reader for a file. Each is imported only when a file needs it."""

import re

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog
from kit.project.modules import ModuleSources
from kit.routes.model import Dsl, RouteFile
from kit.routes.recognition import may_be_camel_java
from kit.routes.shape_errors import unreadable
from kit.sources.source import Source, StrayBytesError, UnreadableError
from kit.workspace.workspace import Workspace


def read_routes(
    source: Source,
    dsl: Dsl,
    catalog: Catalog,
    workspace: Workspace | None = None,
    modules: ModuleSources | None = None,
) -> RouteFile | None:
    """Returns the file's steps and parse errors, or None if the file isn't Camel's.

    Java code can name constants and base classes in other files, which `workspace` supplies,
    also from other `modules`. A snippet has no workspace.
    """
    try:
        try:
            return _read(source, dsl, catalog, workspace, modules)
        except StrayBytesError as error:
            # Camel loads a file with bytes that aren't UTF-8, and garbles only those characters.
            repaired = source.without_stray_bytes()
            file = _read(repaired, dsl, catalog, workspace, modules)
            warning = unreadable(error, repaired, tolerated=True)
            return file and replace(file, errors=(warning, *file.errors))
    except UnreadableError as error:
        return RouteFile(source, dsl, errors=(unreadable(error, source),))


def _read(
    source: Source,
    dsl: Dsl,
    catalog: Catalog,
    workspace: Workspace | None,
    modules: ModuleSources | None,
) -> RouteFile | None:
    if dsl is Dsl.YAML:
        from kit.routes.yaml_dsl.reader import read_yaml

        return read_yaml(source, catalog)

    if dsl is Dsl.XML:
        from kit.routes.xml_dsl.reader import read_xml

        return read_xml(source, catalog)

    return read_java(source, catalog, workspace, modules)


def read_java(
    source: Source,
    catalog: Catalog,
    workspace: Workspace | None = None,
    modules: ModuleSources | None = None,
) -> RouteFile | None:
    """Returns None for a file with no route, endpoint or bean, usually without parsing it."""
    data = source.data
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) and b"apache.camel" in data.replace(b"\0", b""):
        raise UnreadableError("it is saved as UTF-16: save it as UTF-8")
    if not may_be_camel_java(data):
        return None

    from kit.routes.java_dsl.reader import walk_file

    return walk_file(source, catalog, workspace, modules)


def guess_dsl(text: str) -> Dsl:
    """Returns the DSL of a snippet, judged by how its first line of code starts."""
    lines = (line.strip() for line in text.removeprefix("\ufeff").splitlines())
    first = next((line for line in lines if line and not line.startswith("#")), "")

    if first.startswith("<"):
        return Dsl.XML
    if re.match(r"//|/\*|@\w|\.?[\w.]+\s*\(|\w+\s+[\w@]", first):
        return Dsl.JAVA
    return Dsl.YAML
