"""Decides whether a text is derived from message data, which a message's sender chooses."""

import re

from kit.catalog_data.schemes import CLOCKS, IN_MEMORY
from kit.routes.simple.model import Function
from kit.routes.simple.parser import parse_simple
from kit.routes.walk import Expression, Visit
from kit.semantics.model import Semantics
from kit.semantics.route_flow import RouteFlow, Scope, file_flow, scope_of, writes_anywhere
from kit.semantics.simple_texts import SIMPLE_LANGUAGES
from kit.semantics.whole_application import bound_file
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
_CHECKS = r"\s+(?:regex|in|range|==)\s"

# The sender can't choose Camel's own headers, such as a counter, except those in the second list.
_CAMELS_HEADERS = ("camel", "kafka.", "operationname", COMPUTED)
_SENT_HEADERS = ("camelhttp", "camelkafkakey", "camelmqtttopic")

_MAX_DEPTH = 8
_MAX_STEPS_BACK = 200


def message_data(
    text: Text, visit: Visit, semantics: Semantics, language: str = "simple"
) -> list[Text]:
    """Returns the parts of an expression that the sender of a message chooses.

    A header, a property or a variable is followed back to the step that sets it. What is set to
    a constant, made a number, worked out by code or checked by `validate`, `filter` or `when`
    doesn't count. `text` has its placeholders resolved.
    """
    return _Tracer(semantics).parts(text, language, visit, 0)


def origins(part: Text, visit: Visit, semantics: Semantics, language: str) -> list[Expression]:
    """Returns the expressions that give a value, such as `${header.url}`, all of its text.

    The list is empty if the value is not a plain name, or if its origin is not an expression.
    """
    if language in SIMPLE_LANGUAGES:
        function = parse_simple(part.value, semantics.catalog).functions[0]
        scope, name = scope_of(function), function.key
        if not (name and part.value.rstrip("}]'\"").endswith(name)):
            return []
    else:
        scope, name = Scope(language) if language in list(Scope) else None, part.value

    tracer = _Tracer(semantics)
    writes = tracer.writes(scope, name, visit) if scope else []
    found = [tracer.flow_at(write).expression(write.step) for write in writes]
    return list(filter(None, found)) if all(found) else []


class _Tracer:
    def __init__(self, semantics: Semantics) -> None:
        self.semantics = semantics
        self.verdicts: dict[int, bool] = {}

    def parts(self, text: Text, language: str, visit: Visit, depth: int) -> list[Text]:
        if language not in SIMPLE_LANGUAGES:
            if language in _BODY_LANGUAGES:
                return [text] if self._is_sent(Scope.BODY, "", visit, depth) else []
            is_named = language in (Scope.HEADER, Scope.PROPERTY, Scope.VARIABLE)
            is_sent = is_named and self._is_sent(Scope(language), text.value, visit, depth)
            return [text] if is_sent and not self._is_checked(f".{text.value}}}", visit) else []

        found = []
        done = 0
        for function in parse_simple(text.value, self.semantics.catalog).functions:
            if function.start < done:
                continue
            part = text.part(function.start, function.end)
            if _is_harmless(function) or self._is_checked(part.value, visit):
                done = function.end
            elif self._reads_sent(function, visit, depth):
                done = function.end
                found.append(part)
        return found

    def flow_at(self, visit: Visit) -> RouteFlow:
        return file_flow(bound_file(visit.file, self.semantics), self.semantics)

    def _reads_sent(self, function: Function, visit: Visit, depth: int) -> bool:
        if (scope := scope_of(function)) and function.key:
            return self._is_sent(scope, function.key, visit, depth)
        return function.name in _BODY_FUNCTIONS and self._is_sent(Scope.BODY, "", visit, depth)

    def writes(self, scope: Scope, name: str, visit: Visit) -> list[Visit]:
        """Returns the steps that may have been the last to set the name."""
        if write := self.flow_at(visit).last_write(scope, name, visit):
            return [write]
        # The route that calls this one has most likely set it.
        is_called = self._scheme_at(visit) in IN_MEMORY and scope is not Scope.BODY
        return writes_anywhere(self.semantics, scope, name)[:_MAX_DEPTH] if is_called else []

    def _scheme_at(self, visit: Visit) -> str:
        consumer = self.flow_at(visit).consumer(visit)
        return consumer.scheme if consumer else ""

    def _is_sent(self, scope: Scope, name: str, visit: Visit, depth: int) -> bool:
        if writes := self.writes(scope, name, visit):
            return any(self._writes_sent(write, depth) for write in writes)
        scheme = self._scheme_at(visit)
        if scope is Scope.HEADER and self._is_set_by_code(name, visit, scheme in IN_MEMORY):
            return False

        lower = name.lower()
        is_camels = lower.startswith(_CAMELS_HEADERS) and not lower.startswith(_SENT_HEADERS)
        return scope in (Scope.BODY, Scope.HEADER) and scheme not in CLOCKS and not is_camels

    def _is_set_by_code(self, header: str, visit: Visit, is_called: bool) -> bool:
        """Whether code sets the header, in this route or in one that may call it."""
        semantics, flow = self.semantics, self.flow_at(visit)
        if not semantics.facts.calls("setHeader", header):
            return False
        # The facts don't tell a processor's `setHeader` from the step of that name.
        if writes_anywhere(semantics, Scope.HEADER, header):
            return False
        earlier = flow.earlier(visit, _MAX_STEPS_BACK)
        return is_called or any(each.step.name in ("process", "bean") for each in earlier)

    def _writes_sent(self, write: Visit, depth: int) -> bool:
        step = write.step
        if id(step) in self.verdicts or depth >= _MAX_DEPTH:
            return self.verdicts.get(id(step), False)

        self.verdicts[id(step)] = False
        expression = self.flow_at(write).expression(step)
        options = (expression.visit.step if expression else step).options
        result_type = options.get("resultType") or options.get("type")
        if result_type and _is_harmless_type(result_type.value):
            return False

        if "variableReceive" in step.options or step.name == "convertBodyTo":
            is_sent = self._is_sent(Scope.BODY, "", write, depth + 1)
        elif step.name.startswith("convert") and (name := step.options.get("name")):
            scope = Scope.HEADER if step.name == "convertHeaderTo" else Scope.VARIABLE
            is_sent = self._is_sent(scope, name.value, write, depth + 1)
        else:
            is_sent = expression is not None and bool(
                self.parts(expression.text, expression.language, write, depth + 1)
            )
        self.verdicts[id(step)] = is_sent
        return is_sent

    def _is_checked(self, function: str, visit: Visit) -> bool:
        """Whether an earlier `validate`, or an enclosing `filter` or `when`, checks the value."""
        earlier = self.flow_at(visit).earlier(visit, _MAX_STEPS_BACK)
        guards = [each.step for each in earlier if each.step.name == "validate"]
        around: Visit | None = visit
        while around := around and around.parent:
            if around.step.name in ("filter", "when"):
                guards.append(around.step)

        predicates = filter(None, map(self.flow_at(visit).expression, guards))
        return any(re.search(re.escape(function) + _CHECKS, it.text.value) for it in predicates)


def _is_harmless(function: Function) -> bool:
    is_conversion = function.name.endswith("As") or function.name == "convertTo"
    if is_conversion and _is_harmless_type(function.argument.rpartition(",")[2]):
        return True
    is_size = function.argument.endswith(("size()", "length()"))
    return is_size or function.name in _HARMLESS_FUNCTIONS


def _is_harmless_type(name: str) -> bool:
    return name.strip(" ')").removesuffix(".class").rpartition(".")[2].lower() in _HARMLESS_TYPES
