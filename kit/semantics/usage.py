"""Everything of Camel's that an application uses, and where."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.record import Record
from kit.routes.walk import Visit, is_data_format, is_language
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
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
    """Use it through `context.once`."""
    steps = semantics.once(whole_application).visits
    eips = [
        Use(each.model, each.step.at, each)
        for each in steps
        if each.model and "eip" in each.model.label
    ]
    return artifact_uses(semantics) + eips


def artifact_uses(semantics: Semantics, is_wanted: Callable[[Entry], bool] = bool) -> list[Use]:
    """All but the EIPs, which every runtime has. It may leave out those that aren't wanted."""
    whole = semantics.once(whole_application)
    components = (endpoints[0].component for endpoints in whole.by_component.values())
    wanted = (each.name for each in components if each and is_wanted(each))
    found = [
        Use(endpoint.component, endpoint.uri.scheme, endpoint.endpoint.visit)
        for endpoint in whole.of_component(*wanted)
        if endpoint.component
    ]
    for endpoint in whole.of_component(*_NAMING_COMPONENTS):
        found += _named_in_path(endpoint, semantics)

    for name, visits in whole.by_name.items():
        model = visits[0].model
        if name in ("language", "restConfiguration") or is_data_format(model):
            found += (use for visit in visits for use in _uses_of_step(visit, semantics))
        elif is_language(model):
            language = semantics.catalog.entry(Kind.LANGUAGE, "bean" if name == "method" else name)
            if language and is_wanted(language):
                found += (Use(language, visit.step.at, visit) for visit in visits)
    found += [
        Use(entry.owner, entry.owner_name, None)
        for entry in whole.properties
        if entry.owner and entry.owner_name and entry.kind is not Kind.PROPERTY_GROUP
    ]
    return found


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

    if step.name == "language":
        named = step.options.get("language")
        if named and (language := catalog.entry(Kind.LANGUAGE, named.value)):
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
    """The Camel files that the user asked about, without Citrus tests, which use no catalog."""
    contents = semantics.contents
    tests = {source.path for source in contents.citrus_tests}
    return set(filter(semantics.reports, contents.camel_files() - tests))
