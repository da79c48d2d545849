"""The application's own names as candidates: routes, properties, beans and templates."""

from collections.abc import Iterator
from pathlib import Path

from kit.features.editing.candidates import Candidate, CandidateKind
from kit.features.editing.property_names import FRAMEWORK_KEYS
from kit.features.editing.route_names import linked_names
from kit.features.editing.session import Document
from kit.routes.placeholders import resolve_placeholders
from kit.routes.walk import Role
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, per_file, whole_application
from kit.sources.text import COMPUTED, Text
from kit.spellings import folded


def link_names(document: Document, scheme: str, role: Role) -> Iterator[Candidate]:
    """Yields the consumed names for a producer, and those that lack a consumer for a consumer."""
    semantics, in_tests = document.semantics, document.in_tests
    consumers: dict[str, Text] = {}
    producers: dict[str, Text] = {}
    for each in linked_names(semantics):
        is_visible = in_tests or not semantics.in_tests(each.name)
        if each.scheme == scheme and COMPUTED not in each.name.value and is_visible:
            (consumers if each.is_consumer else producers).setdefault(each.name.value, each.name)

    for name, at in (producers | consumers).items():
        is_consumed = name in consumers
        is_offered = role is Role.EITHER or is_consumed == (role is Role.PRODUCER)
        yield Candidate(name, CandidateKind.ROUTE, place_name(at), is_offered=is_offered)


def property_keys(document: Document, suffix: str) -> Iterator[Candidate]:
    """Yields no values, since they may be secret.

    The keys that only the tests define come last. A deployment often gives them their real values.
    """
    properties = document.semantics.properties
    files: dict[str, set[Path]] = {}
    for entry in properties.entries():
        files.setdefault(entry.key.value, set()).add(entry.key.source.path)

    for key, paths in files.items():
        is_for_tests = paths <= properties.tests and not document.in_tests
        detail = (
            "only in the tests" if is_for_tests else ", ".join(sorted({it.name for it in paths}))
        )
        rank = 1 + is_for_tests + 2 * key.startswith(FRAMEWORK_KEYS)
        yield Candidate(key, CandidateKind.PROPERTY, detail, suffix=suffix, rank=rank)


def bean_names(document: Document, prefix: str = "", suffix: str = "") -> Iterator[Candidate]:
    semantics, in_tests = document.semantics, document.in_tests
    for name, bean in semantics.beans.items():
        if COMPUTED not in name and (in_tests or not semantics.in_tests(bean.name)):
            yield Candidate(
                name,
                CandidateKind.BEAN,
                bean.type or "",
                (f"The bean is declared at {place_name(bean.name)}.",),
                prefix,
                suffix,
                declared_at=bean.name,
            )


def template_names(document: Document) -> Iterator[Candidate]:
    for visit in document.semantics.once(whole_application).named("routeTemplate"):
        if (name := visit.step.options.get("id")) and COMPUTED not in name.value:
            place = place_name(name)
            description = (f"The route template is declared at {place}.",)
            yield Candidate(
                name.value, CandidateKind.ROUTE, place, description, rank=0, declared_at=name
            )


def template_parameters(document: Document, offset: int, suffix: str = "") -> Iterator[Candidate]:
    """Yields the parameters of the route template or the Kamelet that the offset is in."""
    file = document.bound()
    line, template = document.position(offset)[0], None
    for visit in file.visits if file else ():
        if visit.step.name in ("route", "routeTemplate") and visit.step.at.line <= line:
            template = visit.template

    for step in template.children if template else ():
        if step.name == "templateParameter" and (name := step.options.get("name")):
            detail, kind = "template parameter", CandidateKind.PROPERTY
            yield Candidate(name.value, kind, detail, suffix=suffix, rank=0, declared_at=name)


def undefined_keys(semantics: Semantics) -> dict[str, Text]:
    """Returns the keys of the placeholders that no properties file defines, and a use of each."""
    files, defined = semantics.once(whole_application).files, semantics.properties.folded_names()
    used = (pair for file in files for pair in _keys_in(file, semantics))
    return {key: at for key, at in used if folded(key) not in defined}


@per_file
def _keys_in(file: BoundFile, semantics: Semantics) -> list[tuple[str, Text]]:
    found = []
    for visit in file.visits:
        step = visit.step
        for text in (step.value, *step.options.values(), *(it.value for it in step.parameters)):
            if text and "{{" in text.value and not visit.template:
                resolution = resolve_placeholders(text.value, lambda _: None)
                found += [(each.key, text) for each in resolution.placeholders]
    return found


def place_name(at: Text) -> str:
    return f"{at.source.path.name}:{at.line}"
