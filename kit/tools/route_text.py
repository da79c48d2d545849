"""Gives a tool the routes that the caller sent as text, or else those in the file at `path`."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from kit.catalog_data.catalog import Catalog
from kit.errors import UsageError
from kit.project.project import Project
from kit.routes.model import Dsl
from kit.routes.reading import guess_dsl
from kit.sources.source import Source, UnreadableError
from kit.tools.applications import only_application
from kit.tools.verdicts import checked_in_project
from kit.validation.snippets import CheckedSnippet, check_saved, route_snippet

RouteText = Annotated[str | None, Meta(description="Omit to read the file at path")]

DSLS = {".yaml": Dsl.YAML, ".yml": Dsl.YAML, ".xml": Dsl.XML, ".java": Dsl.JAVA}
ROUTE_SUFFIXES = tuple(DSLS)


def file_at(
    project: Project, path: str | None, argument: str, suffixes: Sequence[str] = ROUTE_SUFFIXES
) -> Source:
    """Reads the file that stands for the named argument. Raises UsageError."""
    if not path:
        raise UsageError(f"'{argument}' is required, or a file's 'path'")

    file = project.resolve(path)
    if not project.workspace.is_file(file):
        raise UsageError(f"{path[:200]!r} is not a file, so '{argument}' is required")
    # Findings quote what they are about, and another kind of file could be a list of secrets.
    if file.suffix not in suffixes:
        raise UsageError(f"{path[:200]!r} doesn't end in {' or '.join(suffixes)}")
    try:
        return project.workspace.read(file)
    except UnreadableError as error:
        raise UsageError(f"{path[:200]!r} can't be read: {error.cause}") from error


def routes_of(route: str | None, project: Project, path: str | None) -> tuple[str, Dsl]:
    """Returns the text of the routes, and the DSL that it seems to be in."""
    if route:
        return route, guess_dsl(route)
    source = file_at(project, path, "route")
    return source.without_stray_bytes().text, DSLS[source.path.suffix]


def checked_routes(
    route: str | None,
    dsl: Dsl | None,
    catalog: Catalog,
    project: Project,
    path: str | None,
    may_be_steps: bool = False,
) -> tuple[CheckedSnippet, Dsl]:
    """Checks the text as a part of the application, or the file as `kit validate` does."""
    text, seeming = routes_of(route, project, path)
    if path and not route and (application := only_application(catalog.binding, project, path)):
        file = project.resolve(path)
        if checked := check_saved(file, application, catalog, project.repositories, project.root):
            return checked, seeming

    snippet = route_snippet(text, dsl or seeming, catalog, may_be_steps and bool(route))
    return checked_in_project(snippet, catalog, project, path), dsl or seeming
