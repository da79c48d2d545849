"""Says what a call on an Exchange, a Message or one of their maps reads and writes."""

import re

from kit.class_path.java_type import ANY, NULL, JavaType
from kit.routes.effects import PART_OF_ACCESSOR, Part, Read, Write
from kit.routes.java_code.expression_types import expression_type, written_type
from kit.routes.java_code.trace import Handle, Holder, Trace, Value
from kit.routes.java_dsl.members import arguments_of
from kit.routes.java_dsl.scopes import Bound
from kit.routes.java_dsl.syntax import field, parts
from kit.routes.java_dsl.values import text_of
from kit.sources.text import COMPUTED, Text

_ACCESSOR = re.compile(r"(get|set|remove)(Mandatory)?(Body|Header|Property|Variable)")
_MAPS = {Holder.HEADERS: Part.HEADER, Holder.PROPERTIES: Part.PROPERTY}
_MAPS |= {Holder.VARIABLES: Part.VARIABLE}
_HOLDERS = {
    "getExchange": Holder.EXCHANGE,
    "getHeaders": Holder.HEADERS,
    "getProperties": Holder.PROPERTIES,
    "getVariables": Holder.VARIABLES,
}
MAP_VERBS = {"get": "get", "getOrDefault": "get", "put": "set", "remove": "remove"}
_REMOVALS = {"removeHeaders": Part.HEADER, "removeProperties": Part.PROPERTY}
_LOOKS = re.compile(r"(?:get|is|has|contains)(?!ExchangeExtension)\w*|toString|size|forEach")
_VIEWS = ("keySet", "entrySet", "values")
_OF_NO_NAME = ("setMessageId", "setExchangeId")


def call_on_handle(handle: Handle, call: Bound, values: list[Value], trace: Trace) -> Value:
    """Returns the call's result. `values` are those of its arguments."""
    node, scope = call
    at, arguments = scope.file.text(field(node, "name")), arguments_of(call)
    name, part = at.value, _MAPS.get(handle.holder)
    given = [each for each in values if isinstance(each, Handle)]

    if name in ("setHeaders", "putAll") and given == [Handle(Holder.HEADERS, handle.is_old)]:
        trace.copies_headers |= trace.has_out
    elif name in ("setHeaders", "putAll") and (part or name == "setHeaders"):
        trace.write(handle, Write(part or Part.HEADER, COMPUTED, at, is_certain=False))
    elif given:
        trace.is_open = True
    elif part and name in _VIEWS and _is_only_read(call):
        return None
    elif part:
        return _call_on_map(handle, part, at, arguments, trace)
    elif name in ("getIn", "getMessage", "getOut"):
        return _message(handle, at, trace)
    elif name in _HOLDERS:
        return Handle(_HOLDERS[name], handle.is_old)
    elif accessor := _ACCESSOR.fullmatch(name):
        # What is set on the incoming message is lost once there is an outgoing one.
        trace.is_open |= trace.has_out and handle.holder is Holder.MESSAGE and accessor[1] != "get"
        return _access(handle, accessor[1], PART_OF_ACCESSOR[accessor[3]], at, arguments, trace)
    elif name in _REMOVALS and arguments:
        patterns = [text_of(*each).value for each in arguments]
        is_plain = bool(re.fullmatch(r"[\w-]*\*?", patterns[0]))
        is_plain = is_plain and not any(COMPUTED in each for each in patterns)
        pattern = patterns[0].replace("*", COMPUTED) if is_plain else COMPUTED
        kept = tuple(patterns[1:]) if is_plain else None
        trace.write(handle, Write(_REMOVALS[name], pattern, at, ANY, True, is_plain, kept))
    else:
        trace.is_open |= not _LOOKS.fullmatch(name) and name not in _OF_NO_NAME
    return None


def pass_on(handle: Handle, at: Text, trace: Trace) -> None:
    """Notes that code which kit can't follow gets the handle."""
    if part := _MAPS.get(handle.holder):
        trace.write(handle, Write(part, COMPUTED, at, is_certain=False))
    else:
        trace.is_open = True


def _is_only_read(view: Bound) -> bool:
    """Whether code just goes through a view of a map, which it could also remove from."""
    user = view.node.parent
    if user is None or user.type != "method_invocation":
        return user is not None and user.type == "enhanced_for_statement"
    is_receiver = field(user, "object") == view.node
    return is_receiver and view.scope.file.word(field(user, "name")) in ("stream", "forEach")


def _message(exchange: Handle, at: Text, trace: Trace) -> Handle:
    """The message that `getOut()` creates has no body and no headers."""
    if at.value == "getOut" and not trace.has_out:
        trace.has_out = True
        trace.write(exchange, Write(Part.HEADER, COMPUTED, at, is_removal=True))
        trace.write(exchange, Write(Part.BODY, "", at, NULL))
    is_out = trace.has_out and at.value != "getIn"
    return Handle(Holder.OUT if is_out else Holder.MESSAGE, exchange.is_old)


def _call_on_map(
    handle: Handle, part: Part, at: Text, arguments: list[Bound], trace: Trace
) -> Value:
    if at.value in MAP_VERBS:
        return _access(handle, MAP_VERBS[at.value], part, at, arguments, trace)
    if at.value == "containsKey":
        trace.test(_access(handle, "get", part, at, arguments, trace))
    elif at.value == "clear":
        trace.write(handle, Write(part, COMPUTED, at, is_removal=True))
    elif not _LOOKS.fullmatch(at.value):
        pass_on(handle, at, trace)
    return None


def _access(
    handle: Handle, verb: str, part: Part, at: Text, arguments: list[Bound], trace: Trace
) -> Value:
    name = ""
    if part is not Part.BODY:
        if not arguments:
            return None
        name, *_ = map(_name, arguments[:1])
        at = at if COMPUTED in name else arguments[0].scope.file.text(arguments[0].node, name)
        arguments = arguments[1:]

    if verb == "remove":
        is_known = COMPUTED not in name
        trace.write(handle, Write(part, name, at, is_removal=True, is_certain=is_known))
    elif verb == "set":
        java_type = expression_type(*arguments[0]) if len(arguments) == 1 else ANY
        trace.write(handle, Write(part, name, at, java_type, is_certain=COMPUTED not in name))
    elif COMPUTED not in name:
        wanted = _class_in(arguments[-1]) if arguments else None
        has_default = len(arguments) > (wanted is not None)
        # For `int.class` and the like, Camel may give a zero in place of null.
        is_lenient = wanted is not None and not _is_boxed(arguments[-1])
        read = Read(part, name, at, wanted, at.value == "getMandatoryBody")
        value = trace.read(handle, read)
        if value and (has_default or is_lenient):
            trace.update(value, is_optional=True)
        return value
    return None


def _name(argument: Bound) -> str:
    return text_of(*argument).value


def _class_in(argument: Bound) -> JavaType | None:
    node, scope = argument
    return written_type(parts(node)[0], scope) if node.type == "class_literal" else None


def _is_boxed(literal: Bound) -> bool:
    return parts(literal.node)[0].type not in (
        "integral_type",
        "floating_point_type",
        "boolean_type",
    )
