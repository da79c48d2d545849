"""The tool that converts routes between YAML and XML."""

from typing import Annotated, Literal

from msgspec import Meta

from kit.catalog_data.catalog import Catalog
from kit.features.conversion.convert import convert
from kit.features.conversion.refusal import FaultyError, RefusedError
from kit.routes.model import Dsl
from kit.secrets.masking import masked
from kit.sources.source import MAX_FILE_BYTES, Source
from kit.tools.evidence import Quoted, Status
from kit.tools.paging import LIST_BYTES, GeneratedFile, Lines, Offset, file_fields
from kit.tools.registry import Server, tool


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
    route: Annotated[str, Meta(max_length=MAX_FILE_BYTES // 4)],
    from_format: Literal["yaml", "xml", "java"],
    to_format: Literal["yaml", "xml", "java"],
    limit: Lines | None = None,
    offset: Offset = 0,
) -> Transformed:
    """Converts a route file between YAML and XML. Refuses Java, and whatever it would lose."""
    text = None
    source = Source.of("route", route)
    try:
        conversion = convert(source, Dsl(from_format), Dsl(to_format), catalog)
        status, note = Status.VERIFIED, " ".join(conversion.notes)
        text = route if from_format == to_format else conversion.text
    except RefusedError as error:
        status = Status.INVALID if isinstance(error, FaultyError) else Status.UNVERIFIED
        note = masked(str(error))

    fields = file_fields("result", text, limit, offset, LIST_BYTES) if text else {"reason": note}
    return Transformed(
        **fields,
        status=status,
        from_format=from_format,
        to_format=to_format,
        supported=text is not None,
        note=note or None,
    )
