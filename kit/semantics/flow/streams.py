"""Notes where a body that is a stream gets read. With stream caching off, that empties it."""

import re

from msgspec.structs import replace

from kit.catalog_data.message_effects import READING_THE_BODY
from kit.routes.walk import Visit
from kit.semantics.flow.layout import Layout
from kit.semantics.flow.state import State
from kit.semantics.flow.values import Value, caused

_BODY_LANGUAGES = ("jsonpath", "jq", "xpath", "xquery", "tokenize", "xtokenize")
_AS_TEXT = re.compile(r"\$\{(?:body|bodyOneLine|prettyBody|bodyAs\((?:java\.lang\.)?String\).*?)\}")
_NULL_TEST = re.compile(r"\$\{body\} (?:[=!]= null|!?is )")


def is_stream(value: Value) -> bool:
    return bool(value.types) and all(each.name.endswith("InputStream") for each in value.types)


def after_reading(layout: Layout, visit: Visit, state: State) -> State:
    if not is_stream(state.body) or state.body.read_at or not reads_body(layout, visit):
        return state
    cause = caused(visit, "the stream is read here first", state.body.cause)
    return state.with_body(replace(state.body, read_at=cause))


def reads_body(layout: Layout, visit: Visit) -> bool:
    """Whether the step itself is certain to take the body's content."""
    name = visit.step.name
    if name in ("unmarshal", "convertBodyTo"):
        return "InputStream" not in (layout.option(visit, "type") or "")
    if name in ("to", "toD"):
        endpoints = layout.endpoints(visit)
        return bool(endpoints) and all(each.scheme in READING_THE_BODY for each in endpoints)

    language = layout.language(visit)
    expression = layout.file.expression_of_step.get(id((language or visit).step))
    if expression is None:
        return False
    if expression.language in _BODY_LANGUAGES:
        return {"source", "headerName"}.isdisjoint(expression.visit.step.options)

    # `${body}` alone passes the stream on, unless it is logged.
    text = expression.text.value.strip()
    is_passed_on = (
        text == "${body}" and name != "log" and "resultType" not in expression.visit.step.options
    )
    is_simple = expression.language == "simple"
    return is_simple and not is_passed_on and bool(_AS_TEXT.search(_NULL_TEST.sub("", text)))
