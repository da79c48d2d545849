"""Finds where messages enter the routes, and what such a message looks like before any step."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kit.catalog_data.message_effects import HTTP_SERVERS
from kit.catalog_data.schemes import CLOCKS, is_file_component
from kit.features.scaffolds.isolation import Consumer, Isolation, is_plain
from kit.features.scaffolds.samples import data_formats
from kit.features.scaffolds.samples.classes import shape
from kit.features.scaffolds.samples.message import UNKNOWN, Message, Value, exactly
from kit.features.scaffolds.samples.run import Received
from kit.features.scaffolds.samples.sample import Kind, Sample
from kit.routes.model import REST_VERBS
from kit.routes.walk import Role, Visit, is_set_to
from kit.secrets.masking import masked
from kit.semantics.flow.components import keeps_body
from kit.semantics.java_types.data_formats import DataFormat
from kit.semantics.java_types.rest_binding import binding_mode
from kit.semantics.java_types.type_system import TypeSystem
from kit.sources.text import COMPUTED

_OUTPUTS = ("mock", "file", "ftp", "sftp", "kafka", "smtp", "smtps")


class Entry(NamedTuple):
    name: str
    to: str
    """How the test finds the route: by its consumer's address, its id, or else only its scheme."""

    visit: Visit
    """The route, or the verb of a REST service."""

    consumer: Consumer | None
    expects_reply: bool
    is_called: bool = False
    """A step or an error handler sends to it."""

    @property
    def scheme(self) -> str:
        return self.consumer.endpoint.scheme if self.consumer else "rest"


def entries(isolation: Isolation) -> Iterator[Entry]:
    """Yields the routes that outside systems start, and then those that no route calls by name."""
    for verb in isolation.named(*REST_VERBS):
        paths = (each.step.options.get("path") for each in (verb.parent, verb) if each)
        address = f"rest:{verb.step.name}:" + ":".join(each.value for each in paths if each)
        if verb.parent and verb.parent.step.name == "rest" and COMPUTED not in address:
            yield Entry(address.removeprefix("rest:"), address, verb, None, True)

    called = isolation.called
    has_outputs = any(
        each.scheme in _OUTPUTS and each.endpoint.role is Role.PRODUCER and keeps_body(each)
        for each in isolation.endpoints
    )

    def rank(consumer: Consumer) -> tuple[bool, bool, bool]:
        return consumer.is_in_memory, consumer.address in called, bool(consumer.parameters)

    for each in sorted(isolation.consumers, key=rank):
        route, scheme = each.route.step, each.endpoint.scheme
        given = route.options["id"].value if "id" in route.options else ""
        given = "" if COMPUTED in given or each.route.template else given
        written = each.endpoint.endpoint.uri.value.partition("?")[0]
        if "{{" in written and not each.route.template and masked(written) == written:
            address = "" if COMPUTED in written else written
        else:
            is_shown = is_plain(each.address) and not each.endpoint.endpoint.uri.injected
            address = each.address if is_shown or each.is_in_memory else ""
        is_shared = [it.address for it in isolation.consumers].count(each.address) > 1
        to = given if given and (is_shared or not address) else address or scheme
        if COMPUTED in to or "precondition" in route.options:
            continue
        if each.route.template and not (each.parameters and is_plain(each.address)):
            continue
        expects_reply = scheme in HTTP_SERVERS or (scheme == "direct" and not has_outputs)
        name = given or to.partition(":")[2] or to
        yield Entry(
            name, to, each.route, each, expects_reply, each.is_in_memory and each.address in called
        )


def first_message(entry: Entry, types: TypeSystem) -> tuple[Received, Message]:
    is_clock, verb = entry.scheme in CLOCKS, entry.visit.step
    has_body = not is_clock and verb.name not in ("get", "head", "delete")
    received = Received(Sample("body") if has_body else None)

    def header(name: str) -> Value:
        if is_clock and not name.startswith("CamelTimer"):
            return UNKNOWN
        sample = received.header(name)
        if entry.scheme in HTTP_SERVERS:
            sample.kind = Kind.TEXT
        return exactly(sample)

    message = Message(exactly(received.body) if has_body else UNKNOWN, header)
    message.expects_reply = entry.expects_reply
    for name in re.findall(r"(?<!\{)\{(\w+)\}", entry.to):
        received.header(name).insist_on_value()
        header(name)

    endpoint = entry.consumer and entry.consumer.endpoint
    if endpoint is None:
        _bind(entry.visit, received, message, types)
    elif is_file_component(endpoint.component):
        received.header("CamelFileName").insist_on_value()
    elif endpoint.scheme == "sql" and received.body:
        received.body.is_object = received.body.ignores_case = True
        if wanted := endpoint.value_of("outputClass"):
            shape(received.body, types.named(wanted.value), types)
        message.body = message.body._replace(is_parsed=True)
    if received.body:
        received.body.insist_on_value()
    return received, message


def is_bound(entry: Entry, types: TypeSystem) -> bool:
    """Whether the REST DSL may turn the reply into JSON or XML."""
    return entry.consumer is None and binding_mode(entry.visit, types.semantics) != "off"


def _bind(verb: Visit, received: Received, message: Message, types: TypeSystem) -> None:
    for each in verb.step.children:
        is_needed = "defaultValue" in each.options or not is_set_to(each, "required", "false")
        is_header = each.name == "param" and not is_set_to(each, "type", "body")
        if is_needed and is_header and "name" in each.options:
            received.header(each.options["name"].value).insist_on_value()

    holders = (each.step.options for each in (verb, verb.parent) if each)
    consumed = next((it["consumes"].value for it in holders if "consumes" in it), "")
    mode, wanted = binding_mode(verb, types.semantics), verb.step.options.get("type")
    is_xml = mode == "xml" or (mode == "json_xml" and "json" not in consumed and "xml" in consumed)
    if received.body is None:
        return
    if mode != "off" and (mode or wanted):
        options = {"unmarshalType": wanted.value.removesuffix("[]")} if wanted else {}
        options |= {"useList": "true"} if wanted and wanted.value.endswith("[]") else {}
        format = DataFormat("jaxb" if is_xml else "json", options)
        message.body = data_formats.unmarshalled(message.body, format, types)
        consumed = "application/xml" if is_xml else "application/json"
    if re.fullmatch(r"[\w/+., -]+", consumed):
        received.header("Content-Type").allowed = [consumed.partition(",")[0]]
