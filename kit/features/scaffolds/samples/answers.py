"""Follows a message into a component: what that reads of it, and what its mock must answer."""

import re
from contextlib import suppress

from kit.catalog_data.message_effects import HTTP_CLIENTS, KEEPING_THE_BODY, QUEUES
from kit.catalog_data.schemes import BODY_IS_SQL
from kit.features.scaffolds.samples import data_formats
from kit.features.scaffolds.samples.classes import shape
from kit.features.scaffolds.samples.languages import Languages
from kit.features.scaffolds.samples.message import UNKNOWN, Message, Value, exactly
from kit.features.scaffolds.samples.paths import xml_path
from kit.features.scaffolds.samples.run import Received, Run
from kit.features.scaffolds.samples.sample import JSON, XML, Sample
from kit.routes.effects import Part
from kit.routes.walk import Role
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.components import keeps_body
from kit.semantics.flow.uses import written_uses
from kit.semantics.java_types.data_formats import DataFormat
from kit.semantics.java_types.type_system import TypeSystem
from kit.semantics.whole_application import bound_file
from kit.semantics.xml_resources import resource_of
from kit.sources import xml_tree
from kit.sources.source import UnreadableError

_SQL_PARAMETER = re.compile(r":#(?:in:)?(?:(\$\{.*?\})|(\w+))")
_SELECTED = re.compile(r"(?is)\s*select\s+(?:distinct\s+)?(.*?)(?:\s+from\s.*)?")
_READING_JSON = ("jslt", "jolt", "jsonata", "json-validator", "json-patch")


def answer(
    endpoint: BoundEndpoint,
    mock: str,
    message: Message,
    run: Run,
    types: TypeSystem,
    languages: Languages,
) -> None:
    """Makes the message the mock's answer, which gets its shape from the steps that follow."""
    name = endpoint.component.name if endpoint.component else ""
    query = _query(endpoint, types) if name == "sql" else ""
    _read_parameters(query, message, languages)
    _read_options(endpoint, message, types)

    is_poll = endpoint.endpoint.role is Role.CONSUMER
    is_one_way = keeps_body(endpoint) or (name in QUEUES and not message.expects_reply)
    target = _option(endpoint, "outputHeader") if name == "sql" else ""
    body = None if (is_one_way and not is_poll) or target else Sample("body")
    step = id(endpoint.endpoint.visit.step)
    received = run.answers.setdefault(mock, {}).setdefault(step, Received(body))

    run.is_guess |= not is_one_way
    result = received.header(target) if target else received.body
    if result and name in ("sql", *BODY_IS_SQL):
        _shape_rows(result, query, endpoint, types)
    if target:
        message.set(Part.HEADER, target, exactly(result)._replace(is_parsed=True))
    elif result:
        message.body = exactly(result)._replace(is_parsed=not result.is_plain)

    earlier = message.sent_header
    listed = endpoint.component.headers if endpoint.component else {}

    def header(wanted: str) -> Value:
        is_answered = (
            wanted in listed
            or is_poll
            or (name in HTTP_CLIENTS and not message.has_senders_headers)
        )
        if is_answered and wanted.startswith("Camel"):
            return exactly(received.header(wanted))
        return exactly(received.header(wanted)).loosened() if is_answered else earlier(wanted)

    message.sent_header = header


def transform(endpoint: BoundEndpoint, message: Message, run: Run, types: TypeSystem) -> None:
    """Follows a component that the test doesn't replace, such as `xslt` or `validator`."""
    name, body = endpoint.component.name if endpoint.component else "", message.body
    if name == "dataformat":
        known = {each.option.name: each.value.value for each in endpoint.settings}
        format = DataFormat(known.get("name", "").removesuffix("Jackson"), known)
        if known.get("operation") == "unmarshal":
            message.body = data_formats.unmarshalled(body, format, types)
        else:
            message.body = data_formats.marshalled(body, format)
        return

    if name in _READING_JSON:
        body.parsed(JSON)
    elif name.startswith(("xslt", "xquery", "validator")):
        run.try_malformed(id(endpoint), body, "Exception")
        body.parsed(XML)
        with suppress(UnreadableError):
            if path := resource_of(endpoint, types.semantics):
                root = xml_tree.parse(types.semantics.resources.source(path))
                if name == "validator":
                    data_formats.follow_schema(body, root)
                else:
                    _follow_stylesheet(root, "", body)
    if name not in (*KEEPING_THE_BODY, "controlbus"):
        message.loosen()
        message.body = message.body if name in ("stub", "ref", "kamelet") else UNKNOWN


def _follow_stylesheet(element: xml_tree.Element, context: str, body: Value) -> None:
    """Adds the elements that a stylesheet selects with plain paths."""
    given = element.attributes.get("select") or element.attributes.get("match")
    if given and re.fullmatch(r"[\w/@-]+", given.value):
        path = given.value if given.value[0] == "/" else f"{context or '/'}/{given.value}"
        path = path[1:] if context == "/" else path
        xml_path(body, path, {})
        context = path if element.at.value in ("template", "for-each") else context
    for child in element.children:
        _follow_stylesheet(child, context, body)


def _option(endpoint: BoundEndpoint, name: str) -> str:
    given = endpoint.value_of(name)
    return given.value if given else ""


def _read_options(endpoint: BoundEndpoint, message: Message, types: TypeSystem) -> None:
    """Gives the sample the headers that the real producer would read, as for a file's name."""
    visit, semantics = endpoint.endpoint.visit, types.semantics
    for use in written_uses(bound_file(visit.file, semantics), semantics):
        if use.visit.step is visit.step and not use.is_implied and Part.BODY not in use.also_in:
            message.get(use.part, use.name.value)


def _read_parameters(query: str, message: Message, languages: Languages) -> None:
    for expression, name in _SQL_PARAMETER.findall(query):
        sample = message.body.sample
        if expression:
            languages.simple(expression, message)
        elif sample and message.body.is_parsed and not sample.java_class and not sample.items:
            if (Part.HEADER, name.lower()) not in message.named:
                message.body.field(name)
        else:
            message.get(Part.HEADER, name)


def _query(endpoint: BoundEndpoint, types: TypeSystem) -> str:
    query, resources = _option(endpoint, "query"), types.semantics.resources
    with suppress(UnreadableError):
        if query.startswith("classpath:") and (path := resources.find(query)):
            return re.sub("--.*", "", resources.source(path).text)
    return query


def _shape_rows(result: Sample, query: str, endpoint: BoundEndpoint, types: TypeSystem) -> None:
    selected = _SELECTED.fullmatch(query)
    columns = re.sub(r"\([^()]*\)", "", selected[1]).split(",") if selected else ["*"]
    is_one = _option(endpoint, "outputType") == "SelectOne"
    row = result if is_one else result.each()
    if row and (wanted := _option(endpoint, "outputClass")):
        shape(row, types.named(wanted), types)
    elif row and not (is_one and len(columns) == 1 and "*" not in columns[0]):
        row.is_object, row.ignores_case = True, True
        for each in columns:
            if name := re.search(r"(\w+)\"?\s*$", each):
                row.field(name[1])
