"""Rules about the classes that Jackson writes and reads."""

import json
import re
from collections.abc import Iterator

from msgspec.structs import replace

from kit.catalog_data.body_types import JACKSON_2, JACKSON_3, MAPPER_SETTINGS
from kit.class_path.java_type import JavaType
from kit.routes.model import REST_VERBS
from kit.routes.walk import Visit
from kit.semantics.flow.analysis import FileFlow, flow_at, flow_of, rest_reply
from kit.semantics.flow.values import Value
from kit.semantics.java_types import mapping
from kit.semantics.java_types.data_formats import STREAM, DataFormat, data_format_of, unmarshal_type
from kit.semantics.java_types.mapping import Obstacle
from kit.semantics.java_types.rest_binding import binding_mode, is_default_format, rest_types
from kit.semantics.java_types.type_system import Family, TypeSystem
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, nearest, quoted, rule

_NEW_MAPPER = re.compile(r"new\s+(?:[\w.]+\.)?ObjectMapper\(\)")
_FILLER = "90909"  # It is valid JSON both inside and outside quotes.
_UNQUOTED_KEY = re.compile(r"\s*(?:\[\s*)?\{\s*(?:'\w+'|[A-Za-z]\w*)\s*[:=]")
_MODULE_SIGNS = ("Module", "JAVA8_TIMES", "Serializer", "Deserializer", "MixIn", "Introspector")
_FRAMEWORK_SETTINGS = (
    "spring.jackson.deserialization.fail-on-unknown-properties",
    "spring.jackson.property-naming-strategy",
    "quarkus.jackson.fail-on-unknown-properties",
    "quarkus.jackson.property-naming-strategy",
)


@rule("unmappable-class", Level.ERROR)
def unmappable_class(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Jackson, JAXB or Bindy can't write or read a class, in a data format or in REST binding.

    Camel makes its own `ObjectMapper`, which has no module for `java.time`, whatever Spring Boot
    or Quarkus configure for theirs. Jackson also needs a constructor that it can call, and a getter
    or a public field. For JAXB and Bindy, kit checks the annotations. This is a warning if only
    the messages that have a certain property fail, and the route can do without it.

    ```java file=Order.java
    public class Order {
        private final String id;
        private final int amount;
        public Order(String id, int amount) { this.id = id; this.amount = amount; }
    }
    ```
    ```java file=Invoice.java
    public record Invoice(String id, int amount) {}
    ```
    ```yaml wrong
    - from: {uri: "direct:read", steps: [unmarshal: {json: {unmarshalType: Order}}]}
    ```
    ```yaml right
    - from: {uri: "direct:read", steps: [unmarshal: {json: {unmarshalType: Invoice}}]}
    ```
    """
    flow = flow_of(file, semantics)
    for visit in file.named("marshal", "unmarshal", *REST_VERBS):
        if visit.disabled:
            continue
        types = TypeSystem(semantics, visit.step.at)
        is_rest = visit.step.name in REST_VERBS
        found = _of_verb(visit, file, types) if is_rest else _of_step(visit, flow, types)
        if worst := max(found, key=lambda each: each[0].is_certain, default=None):
            obstacle, body = worst
            is_certain = obstacle.is_certain and flow.before(visit).is_certain(body)
            yield Finding(
                visit.step.at,
                obstacle.message,
                obstacle.advice,
                level=None if is_certain else Level.WARNING,
                subject=obstacle.class_name,
                related=(*mapping.places_of(obstacle, types), *flow.related(body.cause)),
            )


def _of_step(visit: Visit, flow: FileFlow, types: TypeSystem) -> Iterator[tuple[Obstacle, Value]]:
    found, body = data_format_of(visit, types.semantics), flow.before(visit).body
    if found is None or not found.is_jackson:
        return

    settings = [found.options[each] for each in MAPPER_SETTINGS & found.options.keys()]
    if not settings:
        yield from _with_defaults(visit, found, body, types)
    elif all(map(_NEW_MAPPER.match, settings)) and not types.facts.uses_name(*_MODULE_SIGNS):
        # The project's own mapper may have any feature, but nothing gives it a module.
        for obstacle, value in _with_defaults(visit, found, body, types):
            if obstacle.needs_time_module:
                advice = "register JavaTimeModule with its ObjectMapper"
                yield obstacle._replace(advice=advice), value
            elif obstacle.member == "<init>":
                yield obstacle, value


def _with_defaults(
    visit: Visit, found: DataFormat, body: Value, types: TypeSystem
) -> Iterator[tuple[Obstacle, Value]]:
    wanted = unmarshal_type(found, types)
    if visit.step.name == "marshal":
        yield from _written(body, types)
    elif wanted:
        for obstacle, value in _read(wanted, types):
            yield _for_every_message(obstacle, wanted, visit, types), value
        if found.name == "json" and (text := _marshalled_text(body, visit, types)):
            body = replace(body, template=text)
        # A test may write a wrong text on purpose, and a header may name another class.
        is_open = types.in_tests or found.is_on("allowUnmarshallType")
        if found.name == "json" and body.text and not is_open:
            yield from ((each, body) for each in _of_text(body.text, wanted, found, types))


def _for_every_message(
    obstacle: Obstacle, wanted: JavaType, visit: Visit, types: TypeSystem
) -> Obstacle:
    """A message with the property fails in Jackson, and one without it where it is needed."""
    name = obstacle.property
    if not name or not _is_jackson_2(types):
        return obstacle
    from kit.semantics.needed_properties import is_needed

    return obstacle._replace(is_certain=is_needed(wanted.name, name, visit, types.semantics))


def _marshalled_text(body: Value, reader: Visit, types: TypeSystem) -> str | None:
    """Returns the outline of the JSON that an earlier step has made of the project's own class."""
    semantics = types.semantics
    writer = flow_at(reader, semantics).step_of(body.cause) if body.syntax else None
    found = data_format_of(writer, semantics) if writer and writer.step.name == "marshal" else None
    if writer is None or found is None or not found.is_jackson:
        return None
    if found.options.keys() - {"library", "unmarshalType", "prettyPrint"}:
        return None
    given = flow_at(writer, semantics).before(writer)
    if not given.is_certain(given.body):
        return None
    if types.family(given.body.type.name) is Family.COLLECTION:
        return "[]"
    keys = mapping.written_keys(given.body.type, types)
    return json.dumps(dict.fromkeys(keys)) if keys else None


def _of_verb(verb: Visit, file: BoundFile, types: TypeSystem) -> Iterator[tuple[Obstacle, Value]]:
    semantics = types.semantics
    if binding_mode(verb, semantics) != "json" or not is_default_format(verb, semantics):
        return
    for wanted in rest_types(verb, semantics):
        for obstacle, value in _read(wanted, types):
            yield _for_every_message(obstacle, wanted, verb, types), value

    if reply := rest_reply(verb, file, semantics):
        yield from _written(reply.body, types)


def _written(body: Value, types: TypeSystem) -> Iterator[tuple[Obstacle, Value]]:
    """An obstacle is only certain if each type that the body can have meets one."""
    is_cached = not (types.facts.sets_option("treamCach") or types.facts.uses_name("treamCach"))
    if body.syntax and STREAM in body.types and is_cached and _is_jackson_2(types):
        message = f"the body is already {body.syntax}, as a stream that Jackson can't write"
        yield Obstacle(message, "marshal it only once", "stream", is_certain=True), body

    each_type = [list(mapping.writing_obstacles(each, types)) for each in body.types]
    is_always = all(any(it.is_certain for it in each) for each in each_type)
    for obstacle in (it for each in each_type for it in each):
        if (is_known := _is_jackson_2(types)) is not False:
            is_certain = bool(obstacle.is_certain and is_always and is_known)
            yield obstacle._replace(is_certain=is_certain), body


def _unused_settings(wanted: JavaType, types: TypeSystem) -> Iterator[Obstacle]:
    """Spring Boot's and Quarkus's properties are for their own mapper."""
    name = (wanted.argument(0) if wanted.arguments else wanted).name
    if mapping.unknown_keys(["?"], JavaType(name), types):
        for key in (each for each in _FRAMEWORK_SETTINGS if types.facts.sets_option(each)):
            message = f"Camel reads {name} with its own ObjectMapper, which ignores {key}"
            yield Obstacle(
                message, "set 'autoDiscoverObjectMapper', or annotate the class", name, False
            )


def _read(wanted: JavaType, types: TypeSystem) -> Iterator[tuple[Obstacle, Value]]:
    yield from ((each, Value()) for each in _unused_settings(wanted, types))
    for obstacle in mapping.reading_obstacles(wanted, types):
        if (is_known := _is_jackson_2(types)) is not False:
            yield obstacle._replace(is_certain=obstacle.is_certain and bool(is_known)), Value()


def _is_jackson_2(types: TypeSystem) -> bool | None:
    """Jackson 3 has other defaults. Returns None if the jars don't show which one runs."""
    jars = types.semantics.jars(types.in_tests)
    return False if jars.has_class(JACKSON_3) else jars.has_class(JACKSON_2) or None


def _of_text(
    text: str, wanted: JavaType, found: DataFormat, types: TypeSystem
) -> Iterator[Obstacle]:
    try:
        document = json.loads(text.replace(COMPUTED, _FILLER))
    except (ValueError, RecursionError):
        if _UNQUOTED_KEY.match(text) and COMPUTED in text:
            message = "the body is not JSON, because its keys are not in double quotes"
            yield Obstacle(message, "use double quotes", wanted.name, is_certain=True)
        return
    name, is_list = wanted.name, found.is_on("useList") or found.is_on("collectionType")
    properties = mapping.properties_of(name, types)
    if types.family(name) is not Family.OBJECT or properties is None or not _is_jackson_2(types):
        return

    if isinstance(document, list) and not is_list:
        if mapping.may_be_read_from_array(name, types):
            return
        message = f"the body is a JSON array, which Jackson can't read as one {wanted.simple_name}"
        yield Obstacle(message, "set 'useList'", name, is_certain=True)
    elif isinstance(document, dict) and is_list:
        message = "the body is a single JSON object, which Jackson can't read as a List"
        yield Obstacle(message, "leave out 'useList'", name, is_certain=True)

    items = document if isinstance(document, list) else [document]
    keys = [key for each in items if isinstance(each, dict) for key in each if _FILLER not in key]
    for key in mapping.unknown_keys(keys, wanted, types):
        near = nearest(key, (each.name for each in properties))
        advice = near or "add it, or @JsonIgnoreProperties(ignoreUnknown = true)"
        yield Obstacle(f"{name} has no property for the key {quoted(key)}", advice, name, True)
