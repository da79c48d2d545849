"""Decides which parts of an expression the sender of a message chooses."""

import re

from msgspec.structs import replace

from kit.routes.effects import Part
from kit.routes.simple.model import Function
from kit.routes.simple.parser import parse_simple
from kit.routes.walk import Visit
from kit.semantics.flow.layout import Layout
from kit.semantics.flow.names import ABSENT, Others, Presence
from kit.semantics.flow.reads import PARTS, part_of, reads
from kit.semantics.flow.state import State
from kit.semantics.flow.values import Value
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES
from kit.sources.text import COMPUTED, Text

_BODY_LANGUAGES = frozenset({"jsonpath", "jq", "xpath", "xquery", "tokenize", "xtokenize"})
_BODY_FUNCTIONS = _BODY_LANGUAGES | {
    *("body", "bodyAs", "mandatoryBodyAs", "bodyOneLine", "prettyBody", "originalBody"),
    *("toJsonBody", "toPrettyJsonBody", "simpleJsonpath", "headers"),
}
# Whatever these are given, the sender can't choose their result's characters.
_HARMLESS_FUNCTIONS = frozenset(
    {"hash", "length", "size", "sum", "abs", "ceil", "floor", "average", "random", "date"}
    | {"isEmpty", "isAlpha", "isNumeric", "isAlphaNumeric", "contains", "properties"}
)
_HARMLESS_TYPES = ("int", "integer", "long", "short", "double", "float", "boolean", "uuid")
_CHECKED = re.compile(r"(\$\{[^{}]*\})\s+(?:regex|in|range|==)\s")

# The sender can't choose Camel's own headers, such as a counter, except those in the second list.
_CAMELS_HEADERS = ("camel", "kafka.", "operationname", COMPUTED)
_SENT_HEADERS = ("camelhttp", "camelkafkakey", "camelmqtttopic")


def sent_parts(text: Text, language: str, state: State, semantics: Semantics) -> list[Text]:
    """Returns the parts of an expression, with its placeholders resolved, that a sender chooses.

    What is set to a constant, made a number, worked out by code or checked by `validate`,
    `filter` or `when` doesn't count.
    """
    if language in _BODY_LANGUAGES:
        return [text] if state.body.is_sent else []
    if part := PARTS.get(language):
        return [text] if _is_sent(part, text.value, state, semantics) else []
    if language not in SIMPLE_LANGUAGES:
        return []

    found, done = [], 0
    for function in parse_simple(text.value, semantics.catalog).functions:
        if function.start < done:
            continue
        written = text.value[function.start : function.end]
        if _is_harmless(function) or written in state.checked:
            done = function.end
        elif _reads_sent(function, state, semantics):
            done = function.end
            found.append(text.part(function.start, function.end))
    return found


def after_check(layout: Layout, visit: Visit, state: State) -> State:
    """Returns the state of a message that has passed a `validate`, a `filter` or a `when`."""
    language = layout.language(visit)
    expression = layout.file.expression_of_step.get(id(language.step)) if language else None
    checked = _CHECKED.findall(expression.text.value) if expression else []
    if expression is None or not checked:
        return state

    # Other languages read the same names, so a plain name is marked and not only its text.
    names = (
        f"{read.part}.{read.name.value}"
        for read in reads(expression, layout.semantics)
        if any(each.endswith(f".{read.name.value}}}") for each in checked)
    )
    return replace(state, checked=state.checked.union(checked, names))


def is_harmless_type(name: str) -> bool:
    return name.strip(" ')").removesuffix(".class").rpartition(".")[2].lower() in _HARMLESS_TYPES


def _reads_sent(function: Function, state: State, semantics: Semantics) -> bool:
    if (part := part_of(function)) and function.key:
        return _is_sent(part, function.key, state, semantics)
    return function.name in _BODY_FUNCTIONS and state.body.is_sent


def _is_sent(part: Part, name: str, state: State, semantics: Semantics) -> bool:
    entry = state.names(part).get(name)
    if entry.presence in ABSENT or f"{part}.{name}" in state.checked:
        return False
    is_listed = entry.presence is not Presence.UNKNOWN and not entry.is_from_component
    if is_listed or part is not Part.HEADER:
        return entry.value.is_sent

    lower = name.lower()
    if not state.has_sender or (
        lower.startswith(_CAMELS_HEADERS) and not lower.startswith(_SENT_HEADERS)
    ):
        return False
    # Code on the way, or the route that has put the message on a queue, may have set it.
    may_be_own = state.headers.others is Others.CODE or state.is_called
    facts = semantics.facts
    return not (may_be_own and (facts.calls("setHeader", name) or facts.has_constant(name)))


def _is_harmless(function: Function) -> bool:
    is_conversion = function.name.endswith("As") or function.name == "convertTo"
    if is_conversion and is_harmless_type(function.argument.rpartition(",")[2]):
        return True
    is_size = function.argument.endswith(("size()", "length()"))
    return is_size or function.name in _HARMLESS_FUNCTIONS


def converted(part: Part, name: str, wanted: str, state: State, semantics: Semantics) -> Value:
    """Returns a value that only says whether a sender still chooses it after a conversion."""
    is_sent = state.body.is_sent if part is Part.BODY else _is_sent(part, name, state, semantics)
    return Value(is_sent=is_sent and not is_harmless_type(wanted))
