"""Rules about what the project's beans, processors and strategies take from a message."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kit.catalog_data.body_types import MAPPER_SETTINGS
from kit.class_path.java_type import JSON_VALUE, NULL, STRING, JavaType
from kit.project.binding import Runtime
from kit.routes.effects import Effect, Part, Read
from kit.routes.model import JAVA_CODE
from kit.routes.walk import Expression, Role, Visit
from kit.semantics.flow.analysis import FileFlow, flow_at, flow_of
from kit.semantics.flow.assumed import noun_of, value_read
from kit.semantics.flow.effects import after_effect
from kit.semantics.flow.numbers import is_no_number
from kit.semantics.flow.state import State
from kit.semantics.flow.values import Value
from kit.semantics.java_types.converters import Convertibility, convertibility, may_convert_objects
from kit.semantics.java_types.data_formats import JSON_OBJECT, data_format_of
from kit.semantics.java_types.ognl import BadAccess, Outcome, follow_path
from kit.semantics.java_types.type_system import Family, TypeSystem, described, not_null
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, simple_of
from kit.semantics.whole_application import BoundFile, per_file
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule

_DATE_SOURCE = re.compile(r"(header|exchangeProperty|variable)\.(\w+):")
_RARELY_PARSED = ("Long", "Float", "Short", "BigDecimal")
_NEVER_PARSED = ("java.time.", "java.util.UUID")

_Mismatch = tuple[str, str | None, bool]
"""A message, its advice, and whether the code then always fails."""


@rule("wrong-value-type", Level.ERROR)
def wrong_value_type(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Code takes a header, a property or a variable for a type that it doesn't have.

    A cast never converts, and `getHeader(name, type)` gives null if Camel has no converter.

    ```java wrong
    from("direct:orders")
        .setHeader("limit", simple("10"))
        .process(exchange -> System.out.println((Integer) exchange.getIn().getHeader("limit")));
    ```
    ```java right
    from("direct:orders")
        .setHeader("limit", simple("10"))
        .process(exchange -> System.out.println(exchange.getIn().getHeader("limit", Long.class)));
    ```
    """
    return _of_rule("wrong-value-type", file, semantics)


@also("wrong-value-type", only=SIMPLE_LANGUAGES)
def text_as_date(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    visit = expression.visit
    for function in (
        simple_of(expression, semantics).functions if "{date" in expression.text.value else ()
    ):
        source = _DATE_SOURCE.match(function.argument) if function.name == "date" else None
        if source is None or visit.disabled:
            continue
        flow = flow_at(visit, semantics)
        state, part = flow.before(visit), Part(source[1])
        value = value_read(state, part, source[2], visit, semantics)
        is_text = STRING in value.types and all(
            it.name.endswith(("String", "List")) for it in value.types
        )
        is_time = value.type.name.startswith("java.time.") and not may_convert_objects(
            TypeSystem(semantics, visit.step.at)
        )
        # Spring's ConversionService makes a Date of an Instant.
        is_time &= semantics.runtime is not Runtime.SPRING_BOOT or "Local" in value.type.name
        if is_text or is_time:
            kind = "text" if is_text else described(value.types)
            yield Finding(
                expression.text.part(function.start, function.end),
                f"{noun_of(value, part, source[2])} is {kind}, but 'date' needs a Date or a number",
                "parse it first" if is_text else "format it in code",
                level=None if state.is_certain(value) else Level.WARNING,
                subject=source[2],
                related=flow.related(value.cause),
            )


@also("wrong-body-type")
def wrong_body_in_code(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    return _of_rule("wrong-body-type", file, semantics)


@also("empty-body")
def empty_body_in_code(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    return _of_rule("empty-body", file, semantics)


@also("garbled-body")
def garbled_body_in_code(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    return _of_rule("garbled-body", file, semantics)


def _of_rule(wanted: str, file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    return (finding for rule_id, finding in _findings(file, semantics) if rule_id == wanted)


@per_file
def _findings(file: BoundFile, semantics: Semantics) -> list[tuple[str, Finding]]:
    flow = flow_of(file, semantics)
    found: dict[object, tuple[str, Finding]] = {}
    for visit, state, reads in _code_reads(file, flow, semantics):
        is_changed = any(it.is_changed and it.part is Part.BODY and not it.path for it in reads)
        for read in reads:
            if is_changed and read.path:
                read = replace(read, is_certain=False)
            if checked := _checked(read, visit, state, flow, semantics):
                found.setdefault((checked[1].at, checked[1].subject), checked)
    return list(found.values())


def _code_reads(
    file: BoundFile, flow: FileFlow, semantics: Semantics
) -> Iterator[tuple[Visit, State, tuple[Read, ...]]]:
    calls = [(it, None) for it in file.named("process", "bean", "method", JAVA_CODE)]
    beans = [it for it in file.of_component("bean", "class") if it.endpoint.role is Role.PRODUCER]
    merging = file.with_option("aggregationStrategy")
    if not (calls or beans or merging):
        return

    from kit.semantics.java_types.code_effects import effect_of, strategy_of

    for visit, endpoint in (*calls, *((each.endpoint.visit, each) for each in beans)):
        state = flow.before(visit)
        effect = None if visit.disabled else effect_of(visit, state.body.types, semantics, endpoint)
        yield visit, state, effect.reads if effect else ()

    for visit in merging:
        reply = flow.reply(visit)
        if reply and not visit.disabled and (strategy := strategy_of(visit, semantics)):
            if visit.step.name.endswith("nrich"):
                yield visit, flow.before(visit), strategy.old_reads
                yield visit, reply, strategy.new_reads
            else:
                yield visit, reply, (*strategy.first_reads, *strategy.new_reads)
                # The second call gets what the first has returned as its old exchange.
                if strategy.first:
                    first = after_effect(reply, Effect(strategy.first.writes))
                    is_changed = any(each.is_changed for each in strategy.first_reads)
                    needed = tuple(each for each in strategy.old_reads if not each.is_optional)
                    yield visit, first, () if is_changed else needed


def _checked(
    read: Read, visit: Visit, state: State, flow: FileFlow, semantics: Semantics
) -> tuple[str, Finding] | None:
    is_body = read.part is Part.BODY
    if not (read.converted_to or read.cast_to or read.dereferenced_at or read.printed_at):
        return None
    value = value_read(state, read.part, read.name, visit, semantics)
    if not value.types or (value.is_unseen and (read.is_optional or read.path)):
        return None

    noun = noun_of(value, read.part, read.name)
    rule_id = "wrong-body-type" if is_body else "wrong-value-type"
    types = TypeSystem(semantics, visit.step.at)
    if read.path:
        mismatch = _mismatch_of_item(read, value, flow, types)
    elif _prints_identity(read, value.types, types):
        rule_id, message = "garbled-body", f"{noun} is {described(value.types)}"
        mismatch = (
            f"{message}, whose toString() is not its content",
            "read it as String.class",
            False,
        )
    elif read.converted_to and is_no_number(value, read.converted_to.name, visit, semantics):
        mismatch = f"{noun} is text that is not a number", None, True
    elif value.types != (NULL,):
        mismatch = _mismatch(read, not_null(value.types), noun, types)
    elif is_body and read.dereferenced_at and not _wraps_message(read, types):
        rule_id = "empty-body"
        mismatch = "the body is null here, but this code uses it", None, not value.is_sent
    else:
        return None
    if mismatch is None:
        return None

    # A finding belongs to the file of its step, and the code in another file is a related place.
    message, advice, fails = mismatch
    fails = fails and (NULL not in value.types or read.dereferenced_at is not None)
    at = read.at if read.at.source == visit.file.source else visit.step.at
    places: list[tuple[Text | None, str]] = [
        (read.at, "the code reads it here"),
        (read.items_used_at or read.dereferenced_at, "the code uses it here"),
        (visit.step.at, "this step runs the code"),
    ]
    own = {(it.source, it.line): (it, note) for it, note in reversed(places) if it}
    related = [each for key, each in reversed(own.items()) if key != (at.source, at.line)]

    is_certain = fails and read.is_certain and state.is_certain(value) and not value.is_unseen
    level = Level.ERROR if is_certain else Level.WARNING
    causes = (*related, *flow.related(value.cause))
    return rule_id, Finding(
        at, message, advice, None, level, read.name or f"body{read.path}", related=causes
    )


def _mismatch_of_item(
    read: Read, whole: Value, flow: FileFlow, types: TypeSystem
) -> _Mismatch | None:
    found = follow_path(whole.types, read.path, types)
    noun = f"the value at {read.path} in the body"
    if isinstance(found, BadAccess):
        keys = [key for each in found.types for key, _ in each.entries]
        if not (keys and read.dereferenced_at):
            return None
        message = f"the body has no key {quoted(found.access.name)}, so the code gets null"
        # Code that holds a Map of its own may add to it at any time.
        origin = flow.step_of(whole.cause)
        is_row = origin is not None and origin.step.name == "to"
        return (
            message,
            nearest(found.access.name, keys),
            is_row and found.outcome is Outcome.GIVES_NULL,
        )

    cast = read.cast_to.simple_name if read.cast_to and found == (JSON_VALUE,) else ""
    if cast in _RARELY_PARSED:
        message = f"Jackson gives an Integer or a Double, so the cast to {cast} fails"
        # Only a number beyond the range of an Integer is a Long.
        is_never = cast != "Long" and _is_parsed_with_defaults(whole, flow, types)
        return message, "cast it to Number", is_never
    if read.cast_to and cast and read.cast_to.name.startswith(_NEVER_PARSED):
        return f"JSON has no {cast}, so the cast fails", "parse it from its text", True
    return _mismatch(read, found, noun, types) if found else None


def _is_parsed_with_defaults(body: Value, flow: FileFlow, types: TypeSystem) -> bool:
    step = flow.step_of(body.cause)
    is_parsed = step is not None and step.step.name == "unmarshal"
    found = data_format_of(step, types.semantics) if step and is_parsed else None
    return found is not None and found.is_jackson and MAPPER_SETTINGS.isdisjoint(found.options)


def _prints_identity(read: Read, given: tuple[JavaType, ...], types: TypeSystem) -> bool:
    is_raw = read.printed_at and not (read.converted_to or read.cast_to or read.is_optional)
    is_binary = (
        types.family(it.name) is Family.BINARY and it.simple_name != "File" for it in given
    )
    return bool(is_raw) and all(is_binary)


def _wraps_message(read: Read, types: TypeSystem) -> bool:
    """For a null body Camel converts the message itself, and Spring puts that in a collection."""
    wanted = read.converted_to and types.family(read.converted_to.name)
    return wanted is Family.COLLECTION and types.semantics.runtime is Runtime.SPRING_BOOT


def _mismatch(
    read: Read, given: tuple[JavaType, ...], noun: str, types: TypeSystem
) -> _Mismatch | None:
    opening = f"{noun} is {described(given)}"
    if (cast := read.cast_to) and not any(types.may_be(each, cast.name) for each in given):
        is_convertible = convertibility(given, cast.name, types) is Convertibility.POSSIBLE
        advice = (
            f"ask Camel to convert it, with {cast.simple_name}.class" if is_convertible else None
        )
        return f"{opening}, so the cast to {cast.simple_name} fails", advice, True

    wanted = read.converted_to
    verdict = convertibility(given, wanted.name, types) if wanted else Convertibility.POSSIBLE
    if wanted and verdict is not Convertibility.POSSIBLE:
        # Code that tests the result may expect several types.
        if read.is_optional and not read.is_mandatory and read.part is not Part.BODY:
            return None
        message = f"{opening}, which Camel can't convert to {wanted.simple_name}"
        fails = read.is_mandatory or read.dereferenced_at is not None
        is_own = types.family(wanted.name) is Family.OBJECT and read.part is Part.BODY
        return (
            message if read.is_mandatory else f"{message}, so the code gets null",
            _advice(given, wanted, types) if is_own else None,
            fails and verdict is Convertibility.IMPOSSIBLE,
        )

    held = wanted or read.cast_to
    if held and read.items_used_at and types.family(held.name) is Family.COLLECTION:
        item = held.argument(0)
        lists = [each for each in given if types.family(each.name) is Family.COLLECTION]
        items = tuple(each.argument(0) for each in lists if each.name.startswith("java."))
        # A JSON object is no List at all.
        is_all = items and len(items) == len(given) - (JSON_OBJECT in given)
        if is_all and not any(types.may_be(each, item.name) for each in items):
            message = f"each item of {noun} is {described(items)}, and not {described((item,))}"
            return message, None, True
    return None


def _advice(given: tuple[JavaType, ...], wanted: JavaType, types: TypeSystem) -> str | None:
    if all(each.argument(0).name == wanted.name for each in given):
        return "split it first"
    is_object = any(types.family(each.name) is Family.OBJECT for each in given)
    return None if is_object else f"unmarshal it to {wanted.simple_name} first"
