"""The tool that converts routes to YAML or XML."""

from typing import Annotated, Literal

from msgspec import Meta

from kit.catalog_data.catalog import Catalog
from kit.features.conversion.convert import convert
from kit.features.conversion.refusal import FaultyError, RefusedError
from kit.project.layout import workspace_of
from kit.project.project import Project
from kit.routes.model import Dsl
from kit.secrets.masking import masked
from kit.sources.source import MAX_FILE_BYTES, Source
from kit.tools.evidence import Quoted, Status
from kit.tools.paging import GeneratedFile, Lines, Offset, file_fields
from kit.tools.registry import Server, tool
from kit.tools.route_text import file_at, routes_of
from kit.validation.snippets import as_java_file, check_snippet, route_snippet


class Transformed(GeneratedFile, frozen=True, kw_only=True):
    from_format: str
    to_format: str
    supported: bool
    result: Quoted | None = None
    note: Quoted | None = None


@tool(
    "camel_transform_route", server=Server.CAMEL, tags=("route", "authoring"), verbatim=("result",)
)
def transform_route(
    catalog: Catalog,
    project: Project,
    to_format: Literal["yaml", "xml", "java"],
    route: Annotated[str, Meta(max_length=MAX_FILE_BYTES // 4)] | None = None,
    from_format: Literal["yaml", "xml", "java"] | None = None,
    path: str | None = None,
    limit: Lines | None = None,
    offset: Offset = 0,
) -> Transformed:
    """Converts routes or path's file to YAML or XML, also from Java. Refuses any loss."""
    text = None
    original, seeming = routes_of(route, project, path)
    dsl = Dsl(from_format or seeming)
    if route and dsl is Dsl.JAVA:
        route = as_java_file(route, " ")
    source = Source.of("route", route) if route else file_at(project, path, "route")
    try:
        conversion = convert(
            source, dsl, Dsl(to_format), catalog, None if route else workspace_of(project.root)
        )
        # Java can take a value from another file, so the result is searched too.
        texts = ((original, dsl), (conversion.text, Dsl(to_format)))
        if not route and any(_has_secret(*each, catalog, project) for each in texts):
            raise RefusedError(
                "the file seems to hold a secret, and kit returns no secret that it read itself."
                " The same text is converted when it is given as 'route'"
            )
        status, note = Status.VERIFIED, " ".join(conversion.notes)
        text = original if dsl == to_format else conversion.text
    except RefusedError as error:
        status = Status.INVALID if isinstance(error, FaultyError) else Status.UNVERIFIED
        note = masked(str(error))

    fields = file_fields("result", text, limit, offset) if text else {"reason": note}
    return Transformed(
        **fields,
        status=status,
        from_format=dsl,
        to_format=to_format,
        supported=text is not None,
        note=note or None,
    )


def _has_secret(text: str, dsl: Dsl, catalog: Catalog, project: Project) -> bool:
    """Checks the text without the project, whose settings could hide the finding."""
    unsuppressed = text.replace("kit:", "")  # A comment could suppress the finding.
    snippet = route_snippet(unsuppressed, dsl, catalog)
    findings = check_snippet(snippet, catalog, project.repositories, lambda: None).findings
    return masked(text) != text or any(each.rule == "plain-text-secret" for each in findings)
