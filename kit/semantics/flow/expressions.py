"""Works out the value of an expression."""

import re

from msgspec.structs import replace

from kit.class_path.java_type import NULL, STRING
from kit.routes.effects import Part
from kit.routes.model import Dsl
from kit.routes.simple.model import Function
from kit.routes.walk import Expression, Visit
from kit.semantics.flow import code
from kit.semantics.flow.effects import after_effect
from kit.semantics.flow.layout import Layout, is_code
from kit.semantics.flow.names import Presence
from kit.semantics.flow.reads import PARTS, part_of
from kit.semantics.flow.sender_data import is_harmless_type, sent_parts
from kit.semantics.flow.state import State
from kit.semantics.flow.values import UNKNOWN, Value, typed
from kit.semantics.java_types.syntaxes import syntax_of_text
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, simple_of
from kit.sources.text import COMPUTED

# These languages only read the message.
_PURE = frozenset(
    {"constant", "jsonpath", "jq", "xpath", "xquery", "tokenize", "xtokenize", "hl7terser", *PARTS}
)
_ACTING_FUNCTION = re.compile(
    r"\{(?:bean[:(]|set[A-Z]|function|(?:list|map)(?:Add|Remove))|\$init\{|^\s*resource:"
    r"|\.(?:set|put|remove|clear)\w*\("
)
_OPERATOR = re.compile(r" \?:? |~>|\+\+|--")
_JAVA_LITERAL = re.compile(r"[-+\d.]+[a-zA-Z]?|true|false|null|.")


def evaluated(layout: Layout, language: Visit | None, state: State) -> tuple[Value, State]:
    """Returns the value of an expression, and the state after any code that it calls."""
    if language is None:
        return UNKNOWN, state.blurred()

    semantics = layout.semantics
    expression = layout.file.expression_of_step.get(id(language.step))
    name = expression.language if expression else language.step.name
    if expression and name in SIMPLE_LANGUAGES:
        value = _simple(expression, state, semantics)
        state = after_text(expression.text.value, state)
    elif name in _PURE:
        value = _pure(name, language, expression, state, semantics)
    else:
        value, state = _of_code(layout, language, state)

    wanted = layout.option(language, "resultType")
    if wanted:
        value = Value(code.named_type(wanted, language, semantics))
    if expression and not value.is_incoming and not is_harmless_type(wanted or ""):
        is_sent = bool(sent_parts(expression.text, name, state, semantics))
        value = value if is_sent == value.is_sent else replace(value, is_sent=is_sent)
    return value, state


def after_text(simple: str, state: State) -> State:
    """Returns the state after a text in Simple, which may call a bean or a setter."""
    return state.blurred() if _ACTING_FUNCTION.search(simple) else state


def _of_code(layout: Layout, language: Visit, state: State) -> tuple[Value, State]:
    is_java = is_code(language) or language.step.name == "method"
    effect = code.code_effect(language, state, layout.semantics) if is_java else None
    if effect is None or effect.is_open:
        # Camel's own builders, as in `header("a").isEqualTo(1)`, run no code of the project.
        inner = layout.children(language) if is_code(language) else []
        if inner and all(it.step.name in (*_PURE, "simple", "javaPredicate") for it in inner):
            return UNKNOWN, state
        return UNKNOWN, state.blurred()

    if not is_code(language):
        # BeanExpression calls the bean on a copy of the exchange, and takes back only some names.
        writes = (replace(it, is_certain=False) for it in effect.writes if it.part is not Part.BODY)
        effect = replace(effect, writes=tuple(writes))
    return typed(effect.result), after_effect(state, effect)


def _pure(
    name: str, language: Visit, expression: Expression | None, state: State, semantics: Semantics
) -> Value:
    text = expression.text.value if expression else COMPUTED
    if name in PARTS:
        return named_value(PARTS[name], text, state)
    body = state.body
    if name == "jsonpath" and not (body.types or body.is_sent or body.is_unseen):
        return UNKNOWN  # A producer may have given a List of objects, which JSONPath leaves alone.
    if name != "constant":
        return Value(code.language_types(language, state, semantics))

    # Java's `constant(5)` and `constant("5")` are the same to the reader.
    is_unsure = language.file.dsl is Dsl.JAVA and _JAVA_LITERAL.fullmatch(text)
    is_known = COMPUTED not in text and not text.startswith("resource:")
    types = code.constant_types(language, semantics) if is_unsure else (STRING,)
    return Value(types, constant=text if is_known else None, syntax=syntax_of_text(text))


def named_value(part: Part, name: str, state: State) -> Value:
    entry = state.names(part).get(name)
    return entry.value if entry.presence is Presence.SET else UNKNOWN


def _simple(expression: Expression, state: State, semantics: Semantics) -> Value:
    text = expression.text.value.strip()
    parsed = simple_of(expression, semantics)
    outer = [each for each in parsed.functions if each.depth == 0]
    if parsed.errors or expression.predicate or text.startswith("resource:"):
        return UNKNOWN
    if not outer:
        is_plain = COMPUTED not in text and "${" not in text
        return Value((STRING,), constant=text, syntax=syntax_of_text(text)) if is_plain else UNKNOWN

    if len(outer) == 1 and outer[0].end - outer[0].start == len(text):
        return _function(outer[0], expression, state, semantics)
    is_text = not _OPERATOR.search(text) and "$init{" not in text
    if not is_text:
        return UNKNOWN
    edges = [0, *sorted(it for each in outer for it in (each.start, each.end)), None]
    literals = map(slice, edges[::2], edges[1::2])
    template = COMPUTED.join(expression.text.value[each] for each in literals)
    is_literal = "\\" not in template and "{{" not in template
    return Value(
        (STRING,), syntax=syntax_of_text(text), template=template.strip() if is_literal else None
    )


def _function(
    function: Function, expression: Expression, state: State, semantics: Semantics
) -> Value:
    name, visit, text = function.name, expression.visit, expression.text.value
    if name == "null":
        return Value((NULL,))
    if name in ("bodyAs", "mandatoryBodyAs", "headerAs", "variableAs"):
        is_last = text[: function.end - 1].endswith(f"({function.argument})")
        wanted = function.argument.rpartition(",")[2].strip(" '\"")
        return Value(code.named_type(wanted, visit, semantics) if is_last else ())

    # A prefix such as `int:` converts the result.
    if ":" in text[function.start : function.argument_start - 1]:
        return UNKNOWN
    if name == "body":
        value, path = state.body, function.argument
    elif (part := part_of(function)) and function.key:
        value = named_value(part, function.key, state)
        path = text[function.key_start + len(function.key) : function.end - 1]
        path = path.lstrip("'\"").removeprefix("]")
    else:
        return UNKNOWN

    if not path:
        return value
    types = code.ognl_types(value.types, path, visit, semantics) if value.types else ()
    return Value(types, value.cause if types else None, is_inherited=value.is_inherited)
