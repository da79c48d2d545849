"""The tools for upgrading from one Camel version to another."""

import re
from typing import Annotated

from msgspec import Meta

from kit.catalog_data.catalog import Catalog, open_catalog
from kit.errors import UnavailableError, UsageError
from kit.features.upgrade.build import java_need, java_number
from kit.features.upgrade.components import Remark, component_changes
from kit.features.upgrade.guides import guide_urls, indexed_guides
from kit.features.upgrade.recipes import recipes_for
from kit.features.upgrade.report import upgrade
from kit.features.upgrade.target import current_catalog, extensions_doubt, target_binding
from kit.knowledge_index.pages import name_of
from kit.project.binding import (
    DEFAULT_CAMEL_VERSION,
    Binding,
    BindingRequest,
    Runtime,
    binding_request,
    checked_runtime,
    checked_version,
    release_of,
)
from kit.project.project import Project
from kit.record import Record
from kit.tools.evidence import Quoted, Result, Status
from kit.tools.paging import Limit, Offset, PagedResult, page
from kit.tools.registry import Server, tool
from kit.validation.report import Level

_MAX_COMPONENTS = 500
_SNIPPET_CHARACTERS = 1_500


class JavaCompatibility(Record, frozen=True):
    current_version: str | None
    required_version: str | None
    compatible: bool | None


class Compatibility(PagedResult, frozen=True, kw_only=True):
    compatible: bool
    migration_guide_urls: tuple[str, ...]
    java_compatibility: JavaCompatibility
    blockers: tuple[Quoted, ...]
    warnings: tuple[Quoted, ...]


class RecipeCommands(Result, frozen=True, kw_only=True):
    runtime: Runtime
    current_version: str | None
    target_version: str
    recipes: tuple[str, ...]
    maven_commands: tuple[str, ...]
    java_upgrade_suggestions: tuple[str, ...]
    notes: tuple[str, ...]
    dry_run: bool


class GuideHit(Record, frozen=True):
    guide: Quoted
    version: str
    section_title: Quoted
    snippet: Quoted
    url: str


class GuideHits(Result, frozen=True, kw_only=True):
    query: Quoted
    result_count: int
    results: tuple[GuideHit, ...]


@tool("camel_migration_compatibility", server=Server.CAMEL, tags=("migration",))
def migration_compatibility(
    project: Project,
    target_version: str,
    camel_components: Annotated[
        str | None, Meta(description="Comma list. Omit to check the project's files, by line")
    ] = None,
    current_version: str | None = None,
    runtime: str | None = None,
    java_version: str | None = None,
    path: str | None = None,
    offset: Offset = 0,
) -> Compatibility:
    """Compares two Camel versions: removals, changed defaults and headers, and the Java needed."""
    repositories = project.repositories
    request = binding_request(runtime, current_version)
    own, *others = project.bindings(request, path)
    if others and (camel_components or len({it.runtime for it in (own, *others)}) > 1):
        raise UnavailableError("the applications have different bindings: pick one with 'path'")

    target_bound = target_binding(own.runtime, target_version, project.root, repositories)
    target = open_catalog(target_bound, repositories)
    if camel_components:
        remarks, caveat = _component_remarks(camel_components, own, target, project)
    else:
        remarks, caveat = _project_remarks(request, target_version, project, path)

    java = java_need(java_version, target_bound, repositories)
    remarks += [(java.level, java.message)] if java.level else []
    remarks = sorted(dict.fromkeys(remarks), key=lambda remark: list(Level).index(remark[0]))
    levels = {level for level, _ in remarks}
    caveat = caveat or next((text for level, text in remarks if level is Level.UNVERIFIED), None)

    status = Status.UNVERIFIED if caveat else Status.VERIFIED
    status = Status.INVALID if Level.ERROR in levels else status
    shown = page(remarks, None, offset, budget=3_600)
    is_known = java.required and java_number(java_version)
    return Compatibility(
        status=status,
        reason=caveat and caveat[:1_000],
        binding=target_bound,
        provenance=target.provenance,
        compatible=status is Status.VERIFIED,
        migration_guide_urls=tuple(guide_urls(own.camel_version, target.version)),
        java_compatibility=JavaCompatibility(
            java_version and java_version[:20],
            str(java.required) if java.required else None,
            java.level is not Level.ERROR if is_known else None,
        ),
        blockers=tuple(text for level, text in shown.items if level is Level.ERROR),
        warnings=tuple(text for level, text in shown.items if level is not Level.ERROR),
        **shown.extent,
    )


def _component_remarks(
    listed: str, own: Binding, target: Catalog, project: Project
) -> tuple[list[Remark], str | None]:
    names = list(dict.fromkeys(name[:200] for name in re.findall(r"[^\s,]+", listed)))
    if len(names) > _MAX_COMPONENTS:
        raise UsageError(f"'camelComponents' has more than the limit of {_MAX_COMPONENTS} names")

    current, caveat = None, None
    try:
        current = current_catalog(own, project.repositories)
    except UnavailableError as error:
        caveat = f"options, defaults and headers were not compared: {error}"

    changes = (component_changes(name, current, target, project.repositories) for name in names)
    return [remark for each in changes for remark in each], caveat or extensions_doubt(target)


def _project_remarks(
    request: BindingRequest, version: str, project: Project, path: str | None
) -> tuple[list[Remark], str | None]:
    applications = project.applications(request, path)
    report = upgrade(applications, version, project.repositories, project.root)
    if not report.applications:
        raise UsageError("there is no Camel file in the project, and no 'camelComponents'")

    remarks = [
        (it.level, " ".join(filter(None, (f"{it.file}:{it.line}: {it.advice}", it.guide))))
        for it in report.findings
    ]
    return remarks, next((it.unverified for it in report.applications if it.unverified), None)


@tool("camel_migration_recipes", server=Server.CAMEL, tags=("migration",))
def migration_recipes(
    project: Project,
    runtime: str,
    target_version: str,
    current_version: str | None = None,
    java_version: str | None = None,
    dry_run: bool = True,
) -> RecipeCommands:
    """Names the OpenRewrite recipes of an upgrade, and the Maven command that runs them."""
    repositories = project.repositories
    current = checked_version(current_version) if current_version else None
    target = target_binding(checked_runtime(runtime), target_version, project.root, repositories)
    recipes = recipes_for(current, target, repositories, dry_run)

    notes = []
    if current and target.runtime is not Runtime.QUARKUS and release_of(current) < (3,):
        notes.append("the recipes start at Camel 3, so none covers the upgrade from Camel 2")
    java = java_need(java_version, target, repositories)
    return RecipeCommands(
        status=Status.UNVERIFIED if recipes.unverified else Status.VERIFIED,
        reason=recipes.unverified,
        binding=target,
        runtime=target.runtime,
        current_version=current,
        target_version=target_version,
        recipes=(*recipes.names, *recipes.steps),
        maven_commands=(recipes.command,),
        java_upgrade_suggestions=(java.message,) if java.level else (),
        notes=tuple(notes),
        dry_run=dry_run,
    )


@tool("camel_migration_guide_search", server=Server.CAMEL, tags=("migration",))
def migration_guide_search(
    project: Project,
    query: str,
    limit: Limit = 3,
    current_version: str = "2.0",
    target_version: str = DEFAULT_CAMEL_VERSION,
) -> GuideHits:
    """Searches the upgrade guides between two versions."""
    old, new = checked_version(current_version), checked_version(target_version)
    if release_of(new)[1:2] > (99,):
        raise UsageError(f"{new} is not a Camel version")

    guides = indexed_guides(old, new, project.repositories)
    hits = [
        GuideHit(
            name_of(section.url.partition("#")[0]),
            section.version,
            section.heading,
            section.text[:_SNIPPET_CHARACTERS],
            section.url,
        )
        for section in guides.search(query[:1_000], limit or 3)
    ]

    status, reason = Status.VERIFIED if hits else Status.NOT_FOUND, None
    if guides.missing:
        status = Status.UNVERIFIED
        lines = ", ".join(guides.missing)
        reason = f"the index lacks the guides of {lines}: {guides.reason}"[:1_500]
    shown = page(hits, limit if limit > 3 else None).items
    return GuideHits(
        status=status, reason=reason, query=query[:1_000], result_count=len(shown), results=shown
    )
