"""Lists the steps of a file that need a certain kind of body."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from kit.catalog_data import body_types as tables
from kit.catalog_data.schemes import is_file_component
from kit.class_path.java_type import JavaType
from kit.record import Record
from kit.routes.walk import Expression, Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.names import Others, Presence
from kit.semantics.flow.state import State
from kit.semantics.java_types.body_types import element_types
from kit.semantics.java_types.data_formats import data_format_of
from kit.semantics.java_types.syntaxes import Syntax, syntax_of_format
from kit.semantics.java_types.type_system import Family, TypeSystem
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, simple_of
from kit.semantics.whole_application import BoundFile, per_file
from kit.sources.text import COMPUTED, Text

_STREAM = (tables.STREAM,)
_XML = (tables.XML_DOCUMENT, tables.STREAM)
_OTHER_SOURCES = frozenset({"source", "headerName", "propertyName", "variableName", "documentType"})
_OTHER_INPUTS = ("operation", "pojoRequest", "headerName")
_FIELD_PATH = re.compile(r"\$(\.\w+(\[\d+\])?)+")
_WITH_BODY = ("POST", "PUT", "PATCH")


class OnNull(Enum):
    PASSES = auto()
    MAY_FAIL = auto()
    FAILS = auto()


class Need(Record, frozen=True):
    visit: Visit
    at: Text
    subject: str
    """Words for what needs the body, such as `file` or `XPath`."""

    targets: tuple[str, ...] = ()
    """The body must convert to one of these classes."""

    syntax: Syntax | None = None
    on_null: OnNull = OnNull.PASSES
    is_certain: bool = True
    is_per_item: bool = False
    advice: str | None = None

    def items(self, body: tuple[JavaType, ...], types: TypeSystem) -> tuple[JavaType, ...]:
        """Returns the types of what is converted: the body, or each item of a collection."""
        is_collection = all(types.family(each.name) is Family.COLLECTION for each in body)
        return element_types(body, types) if self.is_per_item and is_collection else body


@per_file
def needs_in(file: BoundFile, semantics: Semantics) -> list[Need]:
    """Leaves out the steps at which the type of the body is unknown."""
    flow = flow_of(file, semantics)

    def is_typed(visit: Visit) -> bool:
        body = flow.before(visit).body
        is_conversion = visit.step.name in ("marshal", "convertBodyTo")
        return not visit.disabled and bool(body.types or (body.is_unseen and is_conversion))

    found: list[Need] = []
    for endpoint in file.endpoints:
        visit = endpoint.endpoint.visit
        if endpoint.endpoint.role is Role.PRODUCER and endpoint.component and is_typed(visit):
            found += _of_producer(endpoint, flow.before(visit))
    for expression in file.expressions:
        if is_typed(expression.visit):
            found += _of_expression(expression, semantics)
    for visit in filter(is_typed, file.named("marshal", "unmarshal", "convertBodyTo")):
        found += _of_step(visit, semantics)
    return found


def _of_producer(endpoint: BoundEndpoint, state: State) -> Iterator[Need]:
    visit, name = endpoint.endpoint.visit, endpoint.component.name if endpoint.component else ""
    at = visit.step.at
    is_sending = visit.step.name in ("to", "toD", "wireTap") or (
        visit.model is not None
        and (visit.parent is not None and visit.parent.step.name == "enrich")
    )
    if not is_sending or endpoint.partial or "onPrepare" in visit.step.options:
        return

    options = {each.option.name for each in endpoint.settings}
    if is_file_component(endpoint.component) and "operation" not in options:
        on_null = OnNull.PASSES if "allowNullBody" in options else OnNull.FAILS
        yield Need(visit, at, endpoint.scheme, _STREAM, None, on_null)
    elif name in tables.TAKING_XML and options.isdisjoint({"headerName", "source", "useJsonBody"}):
        on_null = OnNull.PASSES if "failOnNullBody" in options else OnNull.FAILS
        yield Need(visit, at, name, _XML, Syntax.XML, on_null)
    elif name in tables.HTTP_CLIENTS and name in tables.TAKING_A_STREAM:
        if _sends_body(endpoint, state):
            yield Need(visit, at, name, (*_STREAM, "byte[]") if name == "netty-http" else _STREAM)
    elif name in tables.TAKING_A_STREAM and options.isdisjoint(_OTHER_INPUTS):
        yield Need(visit, at, name, _STREAM, is_certain=name != "aws2-s3")


def _sends_body(endpoint: BoundEndpoint, state: State) -> bool:
    """Mirrors HttpMethodHelper.createMethod, which chooses GET for an address with a query."""
    if "serialized" in (state.headers.get("Content-Type").value.constant or ""):
        return False
    if method := endpoint.value_of("httpMethod"):
        return method.value.upper() in _WITH_BODY
    header = state.headers.get("CamelHttpMethod")
    if header.presence is Presence.SET:
        return (header.value.constant or "").upper() in _WITH_BODY

    named = (state.headers.get(name).presence for name in ("CamelHttpQuery", "CamelHttpUri"))
    is_steered = {header.presence, *named} & {Presence.SET, Presence.PERHAPS}
    has_query = endpoint.unknown or COMPUTED in endpoint.uri.path.value
    return not (is_steered or has_query or state.headers.others is Others.CODE)


def _of_expression(expression: Expression, semantics: Semantics) -> Iterator[Need]:
    visit, text, language = expression.visit, expression.text, expression.language
    if language in SIMPLE_LANGUAGES and "BodyAs(" in text.value:
        for function in simple_of(expression, semantics).functions:
            if function.name == "mandatoryBodyAs":
                wanted = TypeSystem(semantics, text).named(function.argument.partition(")")[0])
                at = text.part(function.start, function.end)
                yield Need(visit, at, "mandatoryBodyAs", (wanted.name,), None, OnNull.FAILS)
    if not _OTHER_SOURCES.isdisjoint(visit.step.options) or not _has_one_argument(visit, semantics):
        return

    if language in ("xpath", "xquery") and not re.match(r"\s*(\$|\w+:\w+\()", text.value):
        yield Need(visit, text, "XPath", _XML[:1], Syntax.XML, OnNull.MAY_FAIL)
    elif language == "jsonpath" or (language == "jq" and text.value.startswith(".")):
        # A lenient parser takes plain text for one value, in which a path finds no field.
        is_strict = language == "jq" or _FIELD_PATH.fullmatch(text.value.strip()) is not None
        is_certain = is_strict and "suppressExceptions" not in visit.step.options
        yield Need(visit, text, language, (), Syntax.JSON, OnNull.MAY_FAIL, is_certain)


def _has_one_argument(language: Visit, semantics: Semantics) -> bool:
    """In Java, a further argument can name a header that stands in for the body."""
    if not language.file.is_compiled or language.step.name not in (
        "xpath",
        "xquery",
        "jsonpath",
        "jq",
    ):
        return True

    from kit.routes.java_code.steps import has_one_text
    from kit.semantics.java_types.code_effects import read_code

    return bool(read_code(has_one_text, language.step.at, semantics))


def _of_step(visit: Visit, semantics: Semantics) -> Iterator[Need]:
    step = visit.step
    if step.name == "convertBodyTo":
        if "type" in step.options and "mandatory" not in step.options:
            wanted = TypeSystem(semantics, step.at).named(step.options["type"].value)
            subject = f"the conversion to {wanted.simple_name}"
            is_own = "." in wanted.name and not wanted.name.startswith(("java.", "org.w3c."))
            advice = f"unmarshal to {wanted.simple_name}" if is_own else None
            yield Need(visit, step.at, subject, (wanted.name,), advice=advice)
        return

    found = data_format_of(visit, semantics)
    name = found.name if found else step.children[0].name if step.children else ""
    if step.name == "unmarshal" and name in tables.PARSING_FORMATS:
        on_null = OnNull.PASSES if "allowNullBody" in step.options else OnNull.FAILS
        yield Need(visit, step.at, "unmarshal", _STREAM, syntax_of_format(name), on_null)
    elif name in tables.BYTE_FORMATS:
        yield Need(visit, step.at, name, _STREAM, on_null=OnNull.MAY_FAIL)
    elif found and name == "jaxb" and not found.is_on("partClass"):
        advice = "give its class @XmlRootElement"
        yield Need(visit, step.at, "JAXB", _STREAM, advice=advice)
    elif name == "csv":
        rows, advice = (
            ("java.util.Map", "java.util.List"),
            "make each row a Map or a List, or use bindy",
        )
        yield Need(visit, step.at, "csv", rows, is_per_item=True, advice=advice)
