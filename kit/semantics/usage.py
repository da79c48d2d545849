"""Everything of Camel's that an application uses, and where."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.record import Record
from kit.routes.walk import Visit, is_data_format, is_language
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, bound_properties, per_file, whole_application
from kit.sources.text import Text

_REST_COMPONENTS = ("component", "producerComponent")
_NAMING_COMPONENTS = {
    "dataformat": (Kind.DATA_FORMAT, "name"),
    "language": (Kind.LANGUAGE, "languageName"),
}


class Use(Record, frozen=True):
    entry: Entry
    """A component, a data format, a language or an EIP."""

    at: Text
    visit: Visit | None
    """None for a property."""


def uses(semantics: Semantics) -> list[Use]:
    """Returns every use of a catalog entry. Call it through `semantics.once`."""
    steps = semantics.once(whole_application).visits
    eips = [Use(it.model, it.step.at, it) for it in steps if it.model and "eip" in it.model.label]
    return artifact_uses(semantics) + eips


def artifact_uses(semantics: Semantics) -> list[Use]:
    """Returns all uses but those of EIPs, which every runtime has."""
    files = semantics.once(whole_application).with_steps
    in_routes = [use for file in files for use in _uses_in(file, semantics)]
    return in_routes + _uses_by_properties(semantics)


def first_artifact_uses(semantics: Semantics) -> list[Use]:
    """Like `artifact_uses`, but has only the first use of each name in each file."""
    files = semantics.once(whole_application).with_steps
    in_routes = [use for file in files for use in _first_uses_in(file, semantics)]
    return in_routes + _uses_by_properties(semantics)


@per_file
def _first_uses_in(file: BoundFile, semantics: Semantics) -> list[Use]:
    first: dict[tuple[Kind, str], Use] = {}
    for use in _uses_in(file, semantics):
        first.setdefault((use.entry.kind, use.entry.name), use)
    return list(first.values())


def _uses_in(file: BoundFile, semantics: Semantics) -> Iterator[Use]:
    for endpoint in file.endpoints:
        if endpoint.component and not endpoint.component.is_custom:
            yield Use(endpoint.component, endpoint.uri.scheme, endpoint.endpoint.visit)
            yield from _named_in_path(endpoint, semantics)

    for visits in file.by_name.values():
        yield from (use for visit in visits for use in _uses_of_step(visit, semantics))


def _uses_by_properties(semantics: Semantics) -> list[Use]:
    return [
        Use(entry.owner, entry.owner_name, None)
        for entry in bound_properties(semantics)
        if entry.owner and entry.owner_name and entry.kind is not Kind.PROPERTY_GROUP
    ]


def _named_in_path(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Use]:
    if endpoint.scheme in _NAMING_COMPONENTS:
        kind, option = _NAMING_COMPONENTS[endpoint.scheme]
        name = endpoint.value_of(option)
        if name and (entry := semantics.catalog.entry(kind, name.value)):
            yield Use(entry, name, endpoint.endpoint.visit)


def _uses_of_step(visit: Visit, semantics: Semantics) -> Iterator[Use]:
    step, model, catalog = visit.step, visit.model, semantics.catalog
    if model is None:
        return

    if step.name == "language" or is_language(model):
        named = step.options.get("language") if step.name == "language" else None
        name = named.value if named else "bean" if step.name == "method" else step.name
        if language := catalog.entry(Kind.LANGUAGE, name):
            yield Use(language, step.at, visit)
    elif is_data_format(model):
        if data_format := _data_format(visit, model, semantics):
            yield Use(data_format, step.at, visit)
    elif step.name == "restConfiguration":
        for text in filter(None, map(step.options.get, _REST_COMPONENTS)):
            if component := semantics.component(semantics.resolve(text, visit)[0].text.value):
                yield Use(component, text, visit)


def _data_format(visit: Visit, model: Entry, semantics: Semantics) -> Entry | None:
    """One model can stand for several data formats: `json` is jackson, gson and others."""
    candidates = _data_formats_of(model.name, semantics.catalog)
    if len(candidates) < 2:
        return next(iter(candidates), None)

    choosing = "library" if "library" in model.options else "type"
    given, option = visit.step.options.get(choosing), model.options.get(choosing)
    choice = given.value if given else option and option.default_value
    if choice and choice.lower() in ("apacheavro", "googleprotobuf"):
        choice = model.name
    chosen = (each for each in candidates if choice and each.name.lower().endswith(choice.lower()))
    return next(chosen, None)


@lru_cache(maxsize=256)
def _data_formats_of(model: str, catalog: Catalog) -> list[Entry]:
    return [entry for entry in catalog.summaries(Kind.DATA_FORMAT) if entry.model_name == model]


def reported_camel_files(semantics: Semantics) -> set[Path]:
    """Returns the reported Camel files, without Citrus tests, which don't use Camel's catalog."""
    contents = semantics.contents
    tests = {source.path for source in contents.citrus_tests}
    return set(filter(semantics.reports, contents.camel_files() - tests))
