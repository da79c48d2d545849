"""The tool that translates properties between runtimes."""

from collections import Counter

from kit.errors import UsageError
from kit.features.property_translation import Line, Outcome, translate
from kit.plain_text import plain
from kit.project.binding import Runtime, checked_runtime
from kit.record import Record
from kit.secrets.masking import MASK, masked
from kit.secrets.names import is_secret_name
from kit.sources.source import Source, UnreadableError
from kit.tools.evidence import Quoted, Result, Status
from kit.tools.paging import Limit, Offset, page
from kit.tools.registry import Server, tool


class TranslatedProperty(Record, frozen=True):
    line_number: int
    original: Quoted
    translated: Quoted | None
    """The translated line. Its value is not masked, since the caller will save it."""

    status: Outcome
    note: Quoted | None


class TranslationSummary(Record, frozen=True):
    total: int
    translated: int
    unchanged: int
    unknown: int
    comments: int


class Translation(Result, frozen=True, kw_only=True):
    from_runtime: Runtime
    to_runtime: Runtime
    summary: TranslationSummary
    without_equivalent: tuple[Quoted, ...]
    properties: tuple[TranslatedProperty, ...]
    complete: bool
    next_offset: int | None = None


@tool(
    "camel_properties_translate",
    server=Server.CAMEL,
    tags=("configuration", "migration"),
    verbatim=("properties",),
)
def properties_translate(
    properties: str,
    from_runtime: str,
    to_runtime: str,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> Translation:
    """Converts properties between main, spring-boot and quarkus; names keys with no equivalent."""
    origin, target = checked_runtime(from_runtime), checked_runtime(to_runtime)
    try:
        source = Source.of("application.properties", properties)
    except UnreadableError as error:
        raise UsageError(f"'properties' can't be read: {error.cause}") from error

    lines = translate(source, origin, target)
    counts = Counter(line.outcome for line in lines)
    left = [line.key[:200] for line in lines if line.key and line.outcome is Outcome.UNKNOWN]

    shown = page([_shown(line) for line in lines], limit, offset, budget=4_400)
    return Translation(
        status=Status.UNVERIFIED if left else Status.VERIFIED,
        reason=f"kit knows no equivalent on {target} for {len(left)} of the keys" if left else None,
        from_runtime=origin,
        to_runtime=target,
        summary=TranslationSummary(len(lines), *(counts[outcome] for outcome in Outcome)),
        without_equivalent=page(left, budget=900).items,
        properties=shown.items,
        complete=shown.complete,
        next_offset=shown.next_offset,
    )


def _shown(line: Line) -> TranslatedProperty:
    is_secret = line.key and is_secret_name(line.key)
    original = f"{line.key}={MASK}" if is_secret else masked(plain(line.original[:2_000]))
    return TranslatedProperty(line.number, original, line.translated, line.outcome, line.note)
