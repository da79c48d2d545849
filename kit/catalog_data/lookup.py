"""Looks up a name that a person or an agent gives, and says whether the answer is proven."""

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import PACKAGED_KINDS, Entry, Kind, Support
from kit.catalog_data.search import entry_candidates
from kit.project.binding import Runtime
from kit.record import Record
from kit.spellings import bare

NOUNS = {
    Kind.COMPONENT: "component",
    Kind.DATA_FORMAT: "data format",
    Kind.LANGUAGE: "language",
    Kind.MODEL: "EIP",
    Kind.OTHER: "module",
    Kind.PROPERTY_GROUP: "property group",
    Kind.BEAN: "bean",
    Kind.APP_MODEL: "element",
}

ROUTE_KINDS = (Kind.COMPONENT, Kind.DATA_FORMAT, Kind.LANGUAGE, Kind.MODEL)


class Lookup(Record, frozen=True):
    entry: Entry | None
    proven: bool = True
    """Whether it is certain that this runtime has the entry or, if that is None, lacks it."""

    reason: str | None = None
    candidates: tuple[str, ...] = ()


def look_up(catalog: Catalog, kind: Kind, name: str) -> Lookup:
    """Looks up the entry that has exactly this name in routes, with its descriptions."""
    doubt = doubt_about(catalog, kind)
    if entry := catalog.described(kind, name):
        return Lookup(entry, not doubt, doubt or _without_starter(catalog, entry))

    # Routes name data formats and languages by their model: `yaml` for snakeYaml.
    variants = tuple(it.name for it in catalog.summaries(kind) if it.model_name == name)
    if name and len(variants) == 1:
        return look_up(catalog, kind, variants[0])
    if name and variants:
        reason = f"routes use the name {name} for several {NOUNS[kind]}s; see the candidates"
        return Lookup(catalog.described(Kind.MODEL, name), not doubt, doubt or reason, variants)

    reason = f"Camel {catalog.version} has no {NOUNS[kind]} of this name"
    if catalog.support(kind, name) is Support.NO_EXTENSION:
        reason = (
            f"Camel {catalog.version} has this {NOUNS[kind]},"
            f" but {catalog.binding.platform_bom} has no Quarkus extension for it"
        )
    elif other := next(
        (it for it in ROUTE_KINDS if it is not kind and is_known(catalog, it, name)), None
    ):
        reason += f", but its {NOUNS[other]}s have one"
    reason = f"{reason}. {doubt}" if doubt else reason
    return Lookup(None, not doubt, reason, entry_candidates(catalog, kind, name))


def is_known(catalog: Catalog, kind: Kind, name: str) -> bool:
    """Whether Camel has the name at all, on this runtime or another."""
    is_model = any(entry.model_name == name for entry in catalog.summaries(kind))
    return bool(name and is_model) or catalog.support(kind, name) is not None


def look_up_eip(catalog: Catalog, name: str) -> Lookup:
    """Looks an EIP up by its name, by a spelling such as `circuit-breaker`, or by an alias."""
    wanted = bare(name)
    models = catalog.summaries(Kind.MODEL)
    meant = [model.name for model in models if bare(model.name) == wanted] or [
        model.name for model in models if wanted in map(bare, model.aliases)
    ]
    if len(meant) != 1 or meant[0] == name:
        return look_up(catalog, Kind.MODEL, name)
    return Lookup(catalog.described(Kind.MODEL, meant[0]), reason=f"routes spell it {meant[0]}")


def doubt_about(catalog: Catalog, kind: Kind) -> str | None:
    """Says why the runtime's names of this kind are not known for certain, if they are not."""
    on_quarkus = catalog.binding.runtime is Runtime.QUARKUS
    return catalog.caveat if on_quarkus and kind in PACKAGED_KINDS else None


def _without_starter(catalog: Catalog, entry: Entry) -> str | None:
    on_spring_boot = catalog.binding.runtime is Runtime.SPRING_BOOT
    if on_spring_boot and catalog.support(entry.kind, entry.name) is Support.NO_STARTER:
        return f"Spring Boot has no starter for it, so its dependency is {entry.artifact_id} itself"
    return None
