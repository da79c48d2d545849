"""The slots in an endpoint: its scheme, its path, its options and their values."""

import re
from collections.abc import Collection, Iterator

from kit.catalog_data.entries import Entry, Kind, Option
from kit.catalog_data.schemes import DELEGATING, IN_MEMORY
from kit.features.editing.candidates import (
    Candidate,
    CandidateKind,
    Slot,
    entry_candidate,
    option_candidate,
)
from kit.features.editing.declarations import bean_names, link_names, template_names
from kit.features.editing.session import Document
from kit.features.editing.typed_value import TypedValue, option_value_slot
from kit.routes.walk import Role
from kit.semantics.bound_endpoint import is_for_other_side
from kit.semantics.endpoint_path import api_call
from kit.semantics.setting import find_option
from kit.semantics.templates import Templates
from kit.sources.text import Text
from kit.spellings import folded

# A `?` or an `&` in one of these is no part of the URI's own syntax.
_OPAQUE = r"\{\{.*?\}\}|\$\{.*?\}|RAW\(.*?\)(?=&|\Z)|RAW\{.*?\}(?=&|\Z)"
_NEXT_OPTION = r"&(?:amp;)?\s*"
_NAME = r"[\w.-]*"


def uri_slot(document: Document, value: TypedValue, role: Role | None) -> Slot | None:
    before, after = _blanked(value.before).lstrip(), _blanked(value.after)
    if delegated := re.match(rf"(?:{'|'.join(DELEGATING)}):[^:?]*:", before):
        before = before[delegated.end() :]

    side = role or Role.EITHER
    if re.fullmatch(r"[\w+-]*", before):
        suffix = value.lacking(":", r"[\w+-]*")
        return value.slot(before, r"[\w+-]*", lambda: schemes(document, side, suffix))

    address, question, query = before.partition("?")
    if not question:
        return _path_slot(document, value, address, side)

    *earlier, current = re.split(_NEXT_OPTION, query.lstrip())
    name, equals, typed = current.partition("=")
    if equals:
        return parameter_value_slot(document, value, address, name, typed, side)

    later = re.split(_NEXT_OPTION, after)[1:]
    given = [pair.partition("=")[0] for pair in (*earlier, *later)]
    suffix = value.lacking("=")
    return value.slot(
        name,
        _NAME,
        lambda: option_names(document, address, side, given, suffix),
        reads_routes=address.startswith("kamelet:"),
    )


def _blanked(text: str) -> str:
    return re.sub(_OPAQUE, lambda opaque: "_" * len(opaque[0]), text)


def schemes(document: Document, role: Role, suffix: str) -> Iterator[Candidate]:
    for entry in document.catalog.summaries(Kind.COMPONENT):
        is_wrong = (role is Role.PRODUCER and entry.consumer_only) or (
            role is Role.CONSUMER and entry.producer_only
        )
        yield entry_candidate(entry, CandidateKind.COMPONENT, suffix, not is_wrong)


def option_names(
    document: Document,
    address: str,
    role: Role,
    given: Collection[str],
    suffix: str,
    takes_path: bool = False,
) -> Iterator[Candidate]:
    """`address` is the URI without its query. YAML's `parameters` can also give the path."""
    taken = set(map(folded, given))
    for option in options_of(document, address).values():
        is_placed = takes_path or option.kind != "path"
        is_free = folded(option.name) not in taken or option.multi_value
        is_offered = is_placed and is_free and not is_for_other_side(option, role)
        if option.prefix:
            yield option_candidate(option, "", is_offered, option.prefix)
        yield option_candidate(option, suffix, is_offered and not option.prefix)


def parameter_value_slot(
    document: Document, value: TypedValue, address: str, name: str, typed: str, role: Role
) -> Slot | None:
    found = find_option(options_of(document, address), name)
    if found is None or found[1]:
        return None
    if found[0].kind == "path":
        return _part_slot(document, value, address.partition(":")[0], found[0], typed, role)
    return option_value_slot(document, value, typed, found[0])


def options_of(document: Document, address: str) -> dict[str, Option]:
    """Returns the component's options, and those of what its path names."""
    scheme, _, path = address.partition(":")
    component = _component(document, scheme)
    if component is None:
        return {}

    path = path.removeprefix("//")
    more: dict[str, Option] = {}
    if component.apis and (call := api_call(component, Text(path, document.source, 1, 1, 1))):
        more = {name: it for method in call.methods for name, it in method.options.items()}
    elif component.name == "dataformat":
        data_format = document.catalog.described(Kind.DATA_FORMAT, path.partition(":")[0])
        more = data_format.options if data_format else {}
    elif component.name == "kamelet" and path:
        more = document.semantics.once(Templates).parameters(path.partition("/")[0]) or {}
    return more | component.options


def _component(document: Document, scheme: str) -> Entry | None:
    if entry := document.catalog.described(Kind.COMPONENT, scheme):
        return entry
    entry = document.semantics.component(scheme, document.in_tests)
    return entry and document.catalog.described(Kind.COMPONENT, entry.name)


def _path_slot(document: Document, value: TypedValue, address: str, role: Role) -> Slot | None:
    scheme, _, typed = address.partition(":")
    component = _component(document, scheme)
    if component is None:
        return None

    typed = typed.removeprefix("//")
    if component.apis:
        return _api_slot(value, component, typed)

    # A syntax such as `ftp:host:port/directoryName` alternates between names and separators.
    name, *words = re.split(r"(\W+)", component.syntax.partition(":")[2].lstrip("/"))
    for separator, following in zip(words[::2], words[1::2], strict=False):
        if separator in typed:
            name, typed = following, typed.partition(separator)[2]

    option = component.options.get(name)
    return _part_slot(document, value, scheme, option, typed, role) if option else None


def _part_slot(
    document: Document, value: TypedValue, scheme: str, option: Option, typed: str, role: Role
) -> Slot | None:
    rest = r"[^\s?,]*"
    if scheme in IN_MEMORY:
        return value.slot(typed, rest, lambda: link_names(document, scheme, role), True)
    if (scheme, option.name) in (("bean", "beanName"), ("ref", "name")):
        return value.slot(typed, r"[\w$-]*", lambda: bean_names(document), True)
    if (scheme, option.name) == ("kamelet", "templateId"):
        return value.slot(typed, _NAME, lambda: _kamelets(document, role), True)
    if (scheme, option.name) == ("dataformat", "name"):
        formats = document.catalog.summaries(Kind.DATA_FORMAT)
        candidates = (entry_candidate(each, CandidateKind.COMPONENT) for each in formats)
        return value.slot(typed, _NAME, lambda: candidates)
    return option_value_slot(document, value, typed, option) if option.enum else None


def _api_slot(value: TypedValue, component: Entry, typed: str) -> Slot:
    api_name, slash, method = typed.partition("/")
    if slash or len(component.apis) == 1:
        apis = [it for it in component.apis.values() if not slash or it.name == api_name]
        names = [name for api in apis for name in api.methods]
        methods = [Candidate(name, CandidateKind.FUNCTION) for name in names]
        return value.slot(method if slash else typed, _NAME, lambda: methods)

    suffix = value.lacking("/")
    groups = [Candidate(name, CandidateKind.GROUP, suffix=suffix) for name in component.apis]
    return value.slot(typed, _NAME, lambda: groups)


def _kamelets(document: Document, role: Role) -> Iterator[Candidate]:
    yield from template_names(document)

    published = document.semantics.once(Templates).published()
    for each in () if isinstance(published, str) else published.summaries:
        is_offered = role is Role.EITHER or (each.type == "source") == (role is Role.CONSUMER)
        yield Candidate(
            each.name,
            CandidateKind.COMPONENT,
            each.title,
            (each.description,),
            deprecated=each.deprecated,
            is_offered=is_offered,
        )
