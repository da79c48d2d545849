"""The tool that validates the project's files, as `kit validate` does."""

from typing import Annotated

from msgspec import Meta

from kit.errors import UsageError
from kit.project.binding import BindingRequest
from kit.project.project import Project
from kit.tools.evidence import PathBinding, Status
from kit.tools.paging import Limit, Offset, page
from kit.tools.registry import Server, tool
from kit.tools.results import unverified
from kit.tools.verdicts import Verdict, verdict_fields
from kit.validation.report import Summary
from kit.validation.runner import validate


class ProjectVerdict(Verdict, frozen=True, kw_only=True):
    applications: tuple[PathBinding, ...]
    summary: Summary


@tool("camel_validate_project", server=Server.CAMEL, tags=("validation",))
def validate_project(
    project: Project,
    request: BindingRequest,
    path: Annotated[str | None, Meta(description="A file or folder. Default: the project")] = None,
    files: Annotated[tuple[str, ...], Meta(description="Several files or folders")] = (),
    limit: Limit | None = None,
    offset: Offset = 0,
) -> ProjectVerdict:
    """Validates the project's saved routes and properties, across files, as CI does."""
    paths = list(filter(None, (path, *files)))
    applications = project.applications(request, *paths)
    report = validate(applications, project.repositories, project.root)
    if not report.applications:
        raise UsageError(f"there is no Camel file in {', '.join(paths) or 'the project'}")

    checked = report.applications
    bindings = {each.binding for each in checked}
    artifacts = list(dict.fromkeys(artifact for each in checked for artifact in each.provenance))
    result = ProjectVerdict(
        **verdict_fields(report.findings, limit, offset, budget=3_400, coverage=report.coverage),
        binding=checked[0].binding if len(bindings) == 1 else None,
        provenance=page(artifacts, budget=500).items,
        applications=page(
            [PathBinding(each.path, each.binding) for each in checked], budget=700
        ).items,
        summary=report.summary,
    )

    # Proven errors in one application still count when another application is unverified.
    doubted = [each for each in checked if each.unverified]
    has_proven_errors = result.status in (Status.INVALID, Status.NOT_FOUND) and all(
        not each.provenance for each in doubted
    )
    if doubted and not has_proven_errors:
        return unverified(result, f"{doubted[0].path}: {doubted[0].unverified}"[:1_500])
    return result
