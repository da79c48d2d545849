"""The tool that writes a JUnit test for routes."""

from typing import Any, Literal

from kit.catalog_data.catalog import Catalog
from kit.features.scaffolds import requirements
from kit.features.scaffolds.junit import junit_test
from kit.features.scaffolds.launch import file_holding, launch, usual_file
from kit.project.application import FileKind
from kit.project.project import Project
from kit.record import Record
from kit.routes.model import Dsl
from kit.routes.walk import Role
from kit.tools.applications import only_application
from kit.tools.evidence import Quoted, Status
from kit.tools.paging import GeneratedFile, Lines, Offset, file_fields, page, size_of
from kit.tools.registry import Server, tool
from kit.tools.results import from_attributes
from kit.tools.route_text import RouteText, routes_of
from kit.tools.routes_under_test import routes_under_test
from kit.tools.verdicts import ShownCoverage, ShownFinding, shown_coverage, verdict_fields
from kit.validation.report import Level

_SHORTENED = "To fit one result, the test has no variations. With 'limit' at 1000, it has them."


class DetectedComponent(Record, frozen=True):
    scheme: str
    title: str
    producer_only: bool
    consumer_only: bool


class MockEndpoint(Record, frozen=True):
    original_uri: Quoted
    """The URI without its options, or only its scheme if the rest is computed or secret."""

    mock_uri: Quoted


class ScaffoldSummary(Record, frozen=True):
    component_count: int
    mock_endpoint_count: int
    test_infra_service_count: int
    from_endpoint_count: int
    to_endpoint_count: int


class RouteTestScaffold(GeneratedFile, frozen=True, kw_only=True):
    runtime: str
    format: str
    test_code: Quoted | None = None
    test_file: Quoted | None = None
    route_file: Quoted | None = None
    """Where the test loads the routes from."""

    junit: int | None = None
    detected_components: tuple[DetectedComponent, ...] | None = None
    mock_endpoints: tuple[MockEndpoint, ...] | None = None
    test_infra_services: tuple[requirements.InfraService, ...] | None = None
    """Services that could replace the mocks. The generated test does not use them."""

    maven_dependencies: tuple[requirements.MavenDependency, ...] | None = None
    summary: ScaffoldSummary | None = None
    """Counts the complete lists, even where the result shows only a part."""

    notes: tuple[str, ...] = ()
    findings: tuple[ShownFinding, ...] = ()
    coverage: ShownCoverage | None = None


@tool("camel_route_test_scaffold", server=Server.CAMEL, tags=("route", "authoring"))
def route_test_scaffold(
    catalog: Catalog,
    project: Project,
    route: RouteText = None,
    format: Literal["yaml", "xml", "java"] | None = None,
    path: str | None = None,
    limit: Lines | None = None,
    offset: Offset = 0,
) -> RouteTestScaffold:
    """Writes a JUnit test that sends sample messages through routes and checks the results."""
    binding = catalog.binding
    text, seeming = routes_of(route, project, path)
    dsl, application = Dsl(format or seeming), only_application(binding, project, path)
    saved = project.resolve(path) if path and not route else None
    if route and application:
        saved = file_holding(application, text, FileKind(dsl))

    repositories = project.repositories
    checked, isolation = routes_under_test(text, dsl, saved, application, catalog, repositories)
    errors = [finding for finding in checked.findings if finding.level is Level.ERROR]
    if errors or isolation is None:
        verdict = verdict_fields(errors)
        return RouteTestScaffold(
            **{name: verdict[name] for name in ("status", "candidates", "findings")},
            reason="the routes have errors, so no test of them could pass",
            runtime=binding.runtime,
            format=dsl,
            coverage=shown_coverage(checked.coverage),
        )

    place = launch(isolation, application, saved or usual_file(dsl))
    test = junit_test(isolation, place)
    unsaved = f"No file holds these routes, so the test expects {usual_file(dsl).as_posix()}."

    endpoints = isolation.endpoints
    components = {each.component.name: each.component for each in endpoints if each.component}
    mocks = tuple(dict.fromkeys(MockEndpoint(it.address, it.uri) for it in isolation.mocks))
    services = requirements.infra_services(components, catalog)
    junit = requirements.junit_version(catalog, application.build if application else None)
    roles = [each.endpoint.role for each in endpoints]
    detected = [
        from_attributes(DetectedComponent, it, scheme=it.name) for it in components.values()
    ]

    lists: dict[str, Any] = {
        "detected_components": page(detected, budget=1_300).items,
        "mock_endpoints": page(mocks, budget=1_500).items,
        "test_infra_services": page(services, budget=1_400).items,
        "notes": page(test.notes if saved else (unsaved, *test.notes), budget=700).items,
    }
    budget = 15_000 - size_of(lists)
    code = file_fields("test_code", test.code, limit, offset, budget)
    if "test_code" not in code:
        short = junit_test(isolation, place, with_variations=False).code
        if "test_code" in (fitting := file_fields("test_code", short, limit, offset, budget)):
            code, lists["notes"] = fitting, (*lists["notes"], _SHORTENED)
    return RouteTestScaffold(
        **code,
        **lists,
        status=Status.VERIFIED,
        runtime=binding.runtime,
        format=dsl,
        coverage=shown_coverage(checked.coverage),
        test_file=test.file,
        route_file=place.location,
        junit=junit,
        maven_dependencies=requirements.dependencies(binding.runtime, catalog.version, junit),
        summary=ScaffoldSummary(
            len(components),
            len(mocks),
            len(services),
            roles.count(Role.CONSUMER),
            roles.count(Role.PRODUCER),
        ),
    )
