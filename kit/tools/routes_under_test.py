"""Checks the routes that a test is to be written for, in their application if that loads them."""

from pathlib import Path

from kit.catalog_data.catalog import Catalog
from kit.errors import UsageError
from kit.features.scaffolds.isolation import Isolation
from kit.maven.repositories import Repositories
from kit.project.application import Application
from kit.routes.model import Dsl
from kit.semantics.route_loading import RouteLoading
from kit.validation.snippets import CheckedSnippet, check_saved, check_snippet, route_snippet


def routes_under_test(
    text: str,
    dsl: Dsl,
    saved: Path | None,
    application: Application | None,
    catalog: Catalog,
    repositories: Repositories,
) -> tuple[CheckedSnippet, Isolation | None]:
    """`saved` is the file that holds the text. The isolation is None if there are no routes."""
    is_built = saved and application and application.build
    if is_built and saved and application and saved.is_relative_to(application.root / "src/main"):
        checked = check_saved(saved, application, catalog, repositories, application.root)
        files = (it for it in checked.semantics.contents.files if it.steps) if checked else ()
        file = next((each for each in files if each.source.path == saved), None)
        if checked and file and not checked.semantics.once(RouteLoading).is_never_loaded(file):
            return checked, Isolation(checked.semantics, file)
        if dsl is Dsl.JAVA:
            raise UsageError("there is no route here: name the class that defines the routes")
    if dsl is Dsl.JAVA:
        raise UsageError("a test needs Java routes in a file under src/main of a build")

    snippet = route_snippet(text, dsl, catalog)
    checked = check_snippet(snippet, catalog, repositories, lambda: application)
    return checked, Isolation(checked.semantics, snippet.files[0]) if snippet.files else None
