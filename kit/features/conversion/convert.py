"""Converts a route file to the other DSL, and reads the result back to verify it."""

from collections.abc import Iterable

from kit.catalog_data.catalog import Catalog
from kit.features.conversion import handlers
from kit.features.conversion.comparison import first_difference
from kit.features.conversion.original import read_original, read_valid
from kit.features.conversion.refusal import FaultyError, RefusedError
from kit.features.conversion.xml_writer import write_xml
from kit.features.conversion.yaml_writer import write_yaml
from kit.record import Record
from kit.routes.model import Dsl, Step
from kit.routes.yaml_dsl.grammar import STEPS, grammar_of
from kit.semantics.endpoint_uris import UriError, with_whole_uris
from kit.sources.source import Source, UnreadableError
from kit.workspace.workspace import Workspace

_WRITERS = {Dsl.XML: write_xml, Dsl.YAML: write_yaml}


class Conversion(Record, frozen=True):
    text: str
    notes: tuple[str, ...] = ()
    """Describes what the conversion changed or left out."""


def convert(
    source: Source, dsl: Dsl, target: Dsl, catalog: Catalog, workspace: Workspace | None = None
) -> Conversion:
    """Converts the file. Raises RefusedError if anything would be lost or change its meaning.

    Java takes the constants of other classes from the workspace.
    """
    if target is Dsl.JAVA:
        raise RefusedError("the target format must be YAML or XML")
    if dsl is target:
        return Conversion(read_valid(source, dsl, catalog).source.text)

    if dsl is Dsl.JAVA:
        from kit.features.conversion.java_builder import read_builder

        original = read_builder(source, catalog, workspace)
    else:
        original = read_original(source, dsl, catalog)
    try:
        steps = [with_whole_uris(step, catalog) for step in _unwrapped(original.steps)]
    except UriError as error:
        raise (FaultyError if error.is_invalid else RefusedError)(str(error), error.at) from error

    notes = original.notes
    if target is Dsl.XML and (moved := handlers.with_handlers_in_routes(steps)) != steps:
        steps, notes = moved, (*notes, handlers.NOTE)

    text = _WRITERS[target](steps, original.comments, catalog)
    _check_same(steps, text, target, catalog)
    return Conversion(text, notes)


def _unwrapped(steps: Iterable[Step]) -> list[Step]:
    """Removes `dataFormats`, as Camel's XML parser wants data formats directly in <camel>."""
    return [
        it for step in steps for it in (step.children if step.name == "dataFormats" else [step])
    ]


def _check_same(steps: list[Step], text: str, target: Dsl, catalog: Catalog) -> None:
    try:
        written = read_valid(Source.of("converted", text), target, catalog)
    except (FaultyError, UnreadableError) as error:
        cause = f"its {target.upper()} form would be invalid: {error.cause}"
        raise RefusedError(cause) from error

    running = grammar_of(catalog)[STEPS].keys
    if step := first_difference(steps, _unwrapped(written.steps), running):
        cause = f"this {step.name} would mean something else in {target.upper()}"
        raise RefusedError(cause, step.at)
