"""Reads the routes, beans and endpoints of a Java file."""

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog
from kit.project.modules import ModuleSources
from kit.routes.java_dsl.file_walk import Walk
from kit.routes.java_dsl.parsing import check_syntax
from kit.routes.java_dsl.project_classes import ProjectClasses
from kit.routes.java_dsl.signs import is_relevant
from kit.routes.java_dsl.syntax import (
    JavaFile,
    java_file,
)
from kit.routes.java_dsl.vocabulary import Vocabulary, vocabulary_of
from kit.routes.model import Dsl, RouteFile, Step
from kit.routes.recognition import may_build_routes
from kit.routes.shape_errors import unreadable
from kit.sources.source import Source, UnreadableError
from kit.sources.text import COMPUTED, Text
from kit.workspace.workspace import Workspace

_WITH_VARIANTS = {"route", "pipeline", "to", "from", "poll", "endpoint"}


def walk_file(
    source: Source, catalog: Catalog, workspace: Workspace | None, modules: ModuleSources | None
) -> RouteFile | None:
    if not (is_relevant(source.data, 0, len(source.data)) or may_build_routes(source.data)):
        return None

    file = java_file(source, workspace)
    walk = Walk(file, vocabulary_of(catalog))
    project = ProjectClasses(workspace, modules, file, catalog)
    walk.run(project)
    top, unread = walk.chains.top, walk.chains.unread
    if not (top.children or walk.beans or unread or b"RouteBuilder" in file.data):
        return None

    beans = tuple(walk.beans)
    is_camels = top.children or unread or file.names_camel
    try:
        if is_camels:
            check_syntax(file.root, file.data)
        steps = tuple(step.build() for step in top.children)
        steps += _other_variants(steps, file, vocabulary_of(catalog), project)
    except UnreadableError as error:
        return RouteFile(source, Dsl.JAVA, beans=beans, errors=(unreadable(error, source),))
    routes = RouteFile(
        source,
        Dsl.JAVA,
        steps,
        beans,
        unread=unread,
        call_errors=tuple(top.all_errors()),
        builders=tuple(walk.builders),
    )
    return routes if is_camels or beans else None


def _other_variants(
    first: tuple[Step, ...], file: JavaFile, words: Vocabulary, project: ProjectClasses
) -> tuple[Step, ...]:
    """Reads the file for each further caller or subclass, and returns the steps that differ."""
    known: dict[Text, list[Step]] = {}
    for step in first if project.variants > 1 else ():
        known.setdefault(step.at, []).append(step)

    found = []
    while project.variant + 1 < project.variants:
        project.variant += 1
        walk = Walk(file, words)
        walk.run(project)
        top = walk.chains.top
        for step in (each.build() for each in top.children if each.name in _WITH_VARIANTS):
            if step not in known.setdefault(step.at, []):
                known[step.at].append(step)
                # The variants may never run together, so they must not count as duplicates.
                condition = {"precondition": step.at.becomes(COMPUTED)}
                is_route = step.name == "route"
                found.append(replace(step, options=step.options | condition) if is_route else step)
    return tuple(found)
