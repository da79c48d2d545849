"""Finds message data in places where it becomes SQL, a command, a file name or an address."""

from collections.abc import Iterator
from enum import Enum, auto

from kit.catalog_data import schemes
from kit.routes.uri import mask_functions
from kit.routes.walk import Expression, Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import flow_at, state_before
from kit.semantics.flow.layout import layout_of
from kit.semantics.flow.reads import reads
from kit.semantics.flow.sender_data import sent_parts
from kit.semantics.flow.values import Value
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import file_settings
from kit.semantics.whole_application import BoundFile, bound_file, per_file
from kit.sources.text import COMPUTED, Text


class Sink(Enum):
    SQL = auto()
    COMMAND = auto()
    FILE_NAME = auto()
    ENDPOINT = auto()


Injection = tuple[Sink, Text]

_HEADERS = {
    "camelsqlquery": Sink.SQL,
    "camelexeccommandexecutable": Sink.COMMAND,
    "camelexeccommandargs": Sink.COMMAND,
    "camelfilename": Sink.FILE_NAME,
    "cameloverrulefilename": Sink.FILE_NAME,
    "camelhttpuri": Sink.ENDPOINT,
}
_RUNNING_THE_BODY = {
    **dict.fromkeys(schemes.BODY_IS_SQL, Sink.SQL),
    **dict.fromkeys(schemes.BODY_IS_COMMAND, Sink.COMMAND),
}
_ROUTERS = frozenset({*schemes.ROUTING_EIPS, "enrich", "pollEnrich"})
_MAX_DEPTH = 3


@per_file
def injections(file: BoundFile, semantics: Semantics) -> list[Injection]:
    found: list[Injection] = []
    for expression in file.expressions:
        if expression.language != "constant" and (sink := _sink_of(expression.visit)):
            found += _in_expression(expression, sink, semantics)
    for endpoint in file.endpoints:
        if endpoint.component and endpoint.endpoint.role is Role.PRODUCER:
            found += _in_producer(endpoint, semantics)
    return [each for each in found if not semantics.in_tests(each[1])]


def _sink_of(visit: Visit) -> Sink | None:
    """Returns where the value of an expression, a `log` or a `toD` goes."""
    if not (visit.step.value and visit.parent):
        return None if visit.step.name == "log" else Sink.ENDPOINT

    step = visit.parent.step
    if step.name == "setHeader" and (name := step.options.get("name")):
        return _HEADERS.get(name.value.lower())
    return Sink.ENDPOINT if step.name in _ROUTERS else None


def _in_expression(expression: Expression, sink: Sink, semantics: Semantics) -> Iterator[Injection]:
    text = expression.text
    for part in _sent(text, expression.visit, semantics, expression.language):
        if sink is Sink.ENDPOINT:
            if meant := _sink_in_address(expression, part, semantics, 0):
                yield meant, part
        elif not (sink is Sink.SQL and _is_bound(text, part)):
            yield sink, part


def _sink_in_address(
    address: Expression, part: Text, semantics: Semantics, depth: int
) -> Sink | None:
    """A value at the start of an address is judged by the template from which a step set it."""
    if address.text.value[: part.offset - address.text.offset].strip():
        return _sink_in_uri(address.text, part, semantics)

    read = next((it for it in reads(address, semantics) if it.name.offset >= part.offset), None)
    is_plain = read and part.value.rstrip("}]'\"").endswith(read.name.value)
    state = state_before(address.visit, semantics)
    value = state.value(read.part, read.name.value) if read and is_plain else Value()
    template = _expression_behind(value, address.visit, semantics)
    if template is None or depth == _MAX_DEPTH:
        return Sink.ENDPOINT

    parts = _sent(template.text, template.visit, semantics, template.language)
    sinks = (_sink_in_address(template, each, semantics, depth + 1) for each in parts)
    return next(filter(None, sinks), None)


def _expression_behind(value: Value, visit: Visit, semantics: Semantics) -> Expression | None:
    """Returns the expression of the step that has set a value."""
    setter = flow_at(visit, semantics).step_of(value.cause)
    if setter is None or not setter.step.name.startswith(("set", "transform")):
        return None
    file = bound_file(setter.file, semantics)
    language = layout_of(file, semantics).language(setter)
    return file.expression_of_step.get(id(language.step)) if language else None


def _sent(text: Text, visit: Visit, semantics: Semantics, language: str = "simple") -> list[Text]:
    return sent_parts(text, language, state_before(visit, semantics), semantics)


def _sink_in_uri(template: Text, part: Text, semantics: Semantics) -> Sink | None:
    before = mask_functions(template).value[: part.offset - template.offset].lstrip()
    scheme, colon, rest = before.partition(":")
    if not colon:
        # A computed start is most often a base address from the properties.
        return None if COMPUTED in scheme else Sink.ENDPOINT

    component = semantics.component(scheme)
    if component is None or component.name in schemes.OBSERVERS:
        return None
    if component.name in schemes.PATH_IS_SQL:
        return None if _is_bound(template, part) else Sink.SQL
    if component.name == "exec":
        return Sink.COMMAND

    path, question, query = rest.removeprefix("//").partition("?")
    has_files = schemes.is_file_component(component)
    if question:
        is_name = has_files and query.rpartition("&")[2].startswith("fileName=")
        return Sink.FILE_NAME if is_name else None
    if component.name == "file" or (has_files and "/" in path):
        return Sink.FILE_NAME

    is_host = rest.startswith("//") and component.remote and not {"/", COMPUTED} & set(path)
    is_code = component.name in schemes.PATH_IS_CODE
    return Sink.ENDPOINT if not path or is_host or is_code else None


def _in_producer(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Injection]:
    visit = endpoint.endpoint.visit
    for setting in file_settings(endpoint, ("fileName",)):
        for part in _sent(setting.value, visit, semantics):
            yield Sink.FILE_NAME, part

    if endpoint.endpoint.dynamic:
        yield from _in_parameters(endpoint, semantics)

    sink = _RUNNING_THE_BODY.get(endpoint.scheme)
    if endpoint.scheme == "sql" and (flag := endpoint.value_of("useMessageBodyForSql")):
        sink = Sink.SQL if flag.value.lower() == "true" else None
    if sink:
        yield from ((sink, part) for part in _in_body(visit, semantics))


def _in_parameters(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Injection]:
    """YAML's `parameters` become part of the template too."""
    sinks = {"fileName": Sink.FILE_NAME, "directoryName": Sink.FILE_NAME, "query": Sink.SQL}
    sinks |= {"executable": Sink.COMMAND, "args": Sink.COMMAND}
    is_known = endpoint.scheme in ("sql", "exec") or schemes.is_file_component(endpoint.component)
    for pair in endpoint.endpoint.parameters if is_known else ():
        if sink := sinks.get(pair.name.value):
            for part in _sent(pair.value, endpoint.endpoint.visit, semantics):
                if not _is_bound(pair.value, part):
                    yield sink, part


def _in_body(visit: Visit, semantics: Semantics) -> Iterator[Text]:
    """Yields the data in a statement that the route builds, but not one that arrives whole."""
    built = _expression_behind(state_before(visit, semantics).body, visit, semantics)
    if built and built.language == "simple":
        for part in _sent(built.text, built.visit, semantics):
            if part.value != built.text.value.strip() and not _is_bound(built.text, part):
                yield part


def _is_bound(statement: Text, part: Text) -> bool:
    return statement.value.endswith((":#", ":#in:", ":?"), 0, part.offset - statement.offset)
