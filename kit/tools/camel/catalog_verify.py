"""The tool that checks in one call whether many names exist."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind, Option, Provenance
from kit.catalog_data.kamelets import Kamelets
from kit.catalog_data.lookup import ROUTE_KINDS, is_known, look_up
from kit.catalog_data.search import MAX_CANDIDATES, kamelet_candidates
from kit.errors import UnavailableError
from kit.near_names import near_names
from kit.project.binding import Runtime
from kit.project.project import Project
from kit.record import Record
from kit.semantics.setting import find_option
from kit.spellings import folded
from kit.tools.camel.catalog_kamelets import kamelets_of
from kit.tools.camel.catalog_models import yaml_shape
from kit.tools.camel.catalog_options import JvmOnly, evidence_of
from kit.tools.evidence import Result, Status
from kit.tools.registry import Server, tool

NameKind = Literal["component", "dataformat", "language", "eip", "kamelet", "property", "header"]

_Name = Annotated[str, Meta(min_length=1, max_length=200)]


class Question(Record, frozen=True, forbid_unknown_fields=True):
    name: _Name
    kind: NameKind | None = None
    options: Annotated[tuple[_Name, ...], Meta(max_length=500)] = ()


class OptionEvidence(Record, frozen=True):
    name: str
    status: Status
    reason: str | None = None
    candidates: tuple[str, ...] = ()
    deprecated: bool = False


class Evidence(Record, frozen=True, kw_only=True):
    name: str
    kind: str | None = None
    status: Status
    reason: str | None = None
    candidates: tuple[str, ...] = ()
    deprecated: bool = False
    dependency: str | None = None
    jvm_only: JvmOnly = False
    options: tuple[OptionEvidence, ...] = ()


class Verification(Result, frozen=True, kw_only=True):
    records: tuple[Evidence, ...]


@tool("camel_catalog_verify", server=Server.CAMEL, tags=("catalog",))
def verify(
    catalog: Catalog,
    project: Project,
    items: Annotated[tuple[Question, ...], Meta(min_length=1, max_length=1000)],
    path: str | None = None,
) -> Verification:
    """Checks that many names, and their options, exist in the bound version: a record each."""
    provenance: list[Provenance] = []

    @cache
    def kamelets() -> Kamelets:
        published = kamelets_of(catalog.binding, project, None, path)
        provenance.extend(published.provenance)
        return published

    records = tuple(_answer(catalog, kamelets, question) for question in items)
    answers: list[Evidence | OptionEvidence] = [*records]
    answers += [option for record in records for option in record.options]
    statuses = {answer.status for answer in answers}
    status = next(
        it for it in (Status.NOT_FOUND, Status.UNVERIFIED, Status.VERIFIED) if it in statuses
    )
    reasons = [each.reason for each in answers if each.status is Status.UNVERIFIED]
    return Verification(
        status=status,
        reason=reasons[0] if status is Status.UNVERIFIED else None,
        provenance=tuple(provenance),
        records=records,
    )


def _answer(catalog: Catalog, kamelets: Callable[[], Kamelets], question: Question) -> Evidence:
    # Only the name is kept of a URI or `key=value`, because the rest may hold a secret.
    question = replace(question, name=re.split(r"(?<=.)[:?=]", question.name.strip())[0])
    kind = question.kind or _kind_by_form(catalog, question.name)
    try:
        match kind:
            case "kamelet":
                return _kamelet(kamelets(), question)
            case "property":
                # Quarkus limits a key to a profile with a prefix such as `%dev.`.
                key = re.sub(r"^%[^.]*\.", "", question.name)
                return replace(_property(catalog, key), name=question.name)
            case "header":
                return _header(catalog, question.name)
            case None:
                return _any_entry(catalog, question)
            case _:
                return _entry(catalog, Kind(kind), question)
    except UnavailableError as error:
        return Evidence(name=question.name, kind=kind, status=Status.UNVERIFIED, reason=str(error))


def _kind_by_form(catalog: Catalog, name: str) -> NameKind | None:
    if "." in name:  # No component, EIP, data format or language has a dot in its name.
        return "header" if name in catalog.header_names() else "property"
    if name.endswith(("-source", "-sink", "-action")):
        return "kamelet"
    return "header" if re.match("Camel[A-Z]", name) else None


def _any_entry(catalog: Catalog, question: Question) -> Evidence:
    """If several kinds have the name, as with `log`, picks the kind that has the options."""
    kinds = [kind for kind in ROUTE_KINDS if is_known(catalog, kind, question.name)]
    if kinds:
        answers = [_entry(catalog, kind, question) for kind in kinds]
        return min(answers, key=lambda it: sum(o.status is not Status.VERIFIED for o in it.options))

    doubted = _entry(catalog, Kind.COMPONENT, question)
    names = {name for kind in ROUTE_KINDS for name in catalog.names(kind)}
    near = dict.fromkeys((*near_names(question.name, names), *doubted.candidates))
    reason = f"Camel {catalog.version} has no component, EIP, data format or language of this name"
    return Evidence(
        name=question.name,
        status=doubted.status,
        reason=reason if doubted.status is Status.NOT_FOUND else doubted.reason,
        candidates=tuple(near)[:MAX_CANDIDATES],
    )


def _entry(catalog: Catalog, kind: Kind, question: Question) -> Evidence:
    lookup = look_up(catalog, kind, question.name)
    evidence = Evidence(name=question.name, kind=kind, **evidence_of(lookup))
    if (entry := lookup.entry) is None:
        return evidence

    is_proven = entry.artifact_id and not catalog.caveat
    return replace(
        evidence,
        deprecated=entry.deprecated,
        jvm_only=entry.jvm_only,
        dependency=f"{entry.group_id}:{entry.artifact_id}:{entry.version}" if is_proven else None,
        options=tuple(_option_of(catalog, entry, name) for name in question.options),
    )


def _option_of(catalog: Catalog, entry: Entry, name: str) -> OptionEvidence:
    options = dict(entry.options)
    for api in entry.apis.values():
        for method in api.methods.values():
            options = method.options | options

    evidence = _option(name, options)
    if evidence.status is Status.VERIFIED:
        return evidence
    if find_option(entry.component_options, evidence.name):
        reason = (
            f"it is an option of the component, for camel.component.{entry.name}.*, not of URIs"
        )
        return replace(_option(name, entry.component_options), reason=reason)
    if entry.lenient:
        reason = f"{entry.name} doesn't list it, but takes options of any name"
        return replace(evidence, status=Status.UNVERIFIED, reason=reason)

    shape = yaml_shape(catalog, entry) if entry.kind is Kind.MODEL else None
    inlined = {
        word for option in options.values() for word in option.one_of if option.kind == "expression"
    }
    if evidence.name in inlined or (shape and evidence.name in shape.keys):
        return OptionEvidence(evidence.name, Status.VERIFIED)
    return evidence


def _option(name: str, options: Mapping[str, Option]) -> OptionEvidence:
    name = name.partition("=")[0].strip()
    found = find_option(options, name)
    if found is None:
        return OptionEvidence(name, Status.NOT_FOUND, candidates=_near(name, options))

    option, _ = found
    reason = None if option.name == name else f"the catalog has it as {option.name}"
    return OptionEvidence(name, Status.VERIFIED, reason, deprecated=option.deprecated)


def _kamelet(kamelets: Kamelets, question: Question) -> Evidence:
    evidence = Evidence(name=question.name, kind="kamelet", status=Status.VERIFIED)
    if kamelet := kamelets.kamelet(question.name):
        options = tuple(_option(name, kamelet.options) for name in question.options)
        return replace(evidence, deprecated=kamelet.deprecated, options=options)

    return replace(
        evidence,
        status=Status.NOT_FOUND,
        reason=f"camel-kamelets {kamelets.version} has no Kamelet of this name",
        candidates=kamelet_candidates(kamelets, question.name),
    )


def _quarkus_property(catalog: Catalog, key: str) -> Evidence:
    evidence = Evidence(name=key, kind="property", status=Status.UNVERIFIED)
    if (runtime := catalog.binding.runtime) is not Runtime.QUARKUS:
        return replace(
            evidence, reason=f"only Quarkus reads this key, and the runtime is {runtime}"
        )

    keys = catalog.quarkus_keys(key)
    for known, deprecated in keys.items():
        # A quoted part, as in quarkus.camel.servlet."servlet-name".name, is the user's own word.
        if re.fullmatch("[^.]+".join(map(re.escape, re.split('"[^"]*"', known))), key):
            return replace(evidence, status=Status.VERIFIED, deprecated=deprecated)

    reason = "no Quarkus extension lists this key, but not all extensions list their keys"
    return replace(evidence, reason=reason, candidates=_near(key, keys))


def _property(catalog: Catalog, key: str) -> Evidence:
    if key.startswith("quarkus.camel."):
        return _quarkus_property(catalog, key)

    evidence = Evidence(name=key, kind="property", status=Status.UNVERIFIED)
    if parts := re.fullmatch(r"(camel\.(component|dataformat|language)\.([^.]+))\.(.+)", key):
        prefix, kind, name, rest = parts.groups()
        # Spring Boot writes camel.dataformat.jackson-xml, and Camel ignores case.
        names = {folded(known): known for known in catalog.names(Kind(kind))}
        lookup = look_up(catalog, Kind(kind), names.get(folded(name), name))
        if name == "properties":
            return replace(evidence, reason="the catalog doesn't list the properties component")
        if lookup.entry is None or rest in ("enabled", "customizer.enabled"):
            return replace(evidence, **evidence_of(lookup))
        options = lookup.entry.component_options if kind == "component" else lookup.entry.options
    else:
        groups = catalog.names(Kind.PROPERTY_GROUP)
        holding = [name for name in groups if folded(key).startswith(f"{folded(name)}.")]
        group = catalog.entry(Kind.PROPERTY_GROUP, max(holding, key=len, default=""))
        if group is None:
            reason = "it is in no group of keys that the catalog lists"
            return replace(
                evidence, reason=reason, candidates=_near(key.rpartition(".")[0], groups)
            )
        prefix, options = group.name, group.options
        rest = key.split(".", prefix.count(".") + 1)[-1]

    found = _option(rest, options)
    in_doubt = found.status is Status.NOT_FOUND and not parts and catalog.keys_caveat
    return replace(
        evidence,
        status=Status.UNVERIFIED if in_doubt else found.status,
        reason=catalog.keys_caveat if in_doubt else found.reason,
        candidates=tuple(f"{prefix}.{name}" for name in found.candidates),
        deprecated=found.deprecated,
    )


def _header(catalog: Catalog, name: str) -> Evidence:
    known = catalog.header_names()
    # Camel's headers ignore case.
    if name in known or name.lower() in map(str.lower, known):
        return Evidence(name=name, kind="header", status=Status.VERIFIED)

    return Evidence(
        name=name,
        kind="header",
        status=Status.UNVERIFIED,
        reason=f"no component of Camel {catalog.version} lists it, but not all headers are listed",
        candidates=_near(name, known),
    )


def _near(name: str, known: Iterable[str]) -> tuple[str, ...]:
    return tuple(near_names(name, known))
