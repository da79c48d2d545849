"""Follows a chain of calls such as `from(...).choice().when(...).to(...).end()` into a tree."""

from collections.abc import Callable
from copy import copy

from msgspec.structs import replace

from kit.catalog_data import behaviours
from kit.routes.java_dsl import eip_arguments
from kit.routes.java_dsl.endpoints import endpoint_step
from kit.routes.java_dsl.expressions import JAVA_CODE, data_format_of, expression_of, language_of
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.step_builder import MAX_NESTING, StepBuilder
from kit.routes.java_dsl.syntax import Call
from kit.routes.java_dsl.values import elements, formatted_text, text_of
from kit.routes.java_dsl.vocabulary import Vocabulary

_BRANCH_OWNERS = {
    "when": "choice",
    "otherwise": "choice",
    "doCatch": "doTry",
    "doFinally": "doTry",
    "onFallback": "circuitBreaker",
}
_RETURNS = {
    "endChoice": "choice",
    "endDoTry": "doTry",
    "endDoCatch": "doTry",
    "endCircuitBreaker": "circuitBreaker",
}
_EIPS = {
    "loopDoWhile": "loop",
    "onFallbackViaNetwork": "onFallback",
    "markRollbackOnly": "rollback",
    "markRollbackOnlyLast": "rollback",
    "pollV": "poll",
    "enrichWith": "enrich",
    "pollEnrichWith": "pollEnrich",
}
_ROUTE_OPTIONS = {
    "routeId": "id",
    "routeGroup": "group",
    "routeDescription": "description",
    "routeConfigurationId": "routeConfigurationId",
    "precondition": "precondition",
}

# These hold no steps, yet Java returns their own definition, so that an `end()` is spent on them.
_ABSORB_END = {"delay", "dynamicRouter", "policy", "recipientList", "routingSlip", "sample"}
_ABSORB_END |= {"threads", "throttle", "transacted", "wireTap", "kamelet"}
_ABSORB_END_WITHOUT_ARGUMENTS = {"claimCheck", "enrich", "pollEnrich", "sort", "toD"}
_CONFIGURATIONS = {"resilience4jConfiguration", "faultToleranceConfiguration"}


class RouteChain:
    """A position in a route, like Camel's `ProcessorDefinition`. It tracks the open blocks."""

    def __init__(self, root: StepBuilder, words: Vocabulary) -> None:
        self._words = words
        self._open = [root]
        self._last = root
        self._clause: StepBuilder | None = None
        """The step that gets its language or data format from the next call."""

    def fork(self) -> "RouteChain":
        """Returns a copy of this position, for a statement that continues from a variable."""
        other = copy(self)
        other._open = self._open.copy()
        return other

    def follow(self, call: Call, scope: Scope) -> None:
        name = call.name
        if self._clause:
            self._complete_clause(self._clause, call, scope)
        elif name in _SPECIAL_CALLS:
            _SPECIAL_CALLS[name](self, call, scope)
        elif name in _RETURNS:
            self._return_to(_RETURNS[name], keep_branch=True)
        elif not self._set_option(call, scope):
            name = _EIPS.get(name, name)
            if name in self._words.eips or name in _BRANCH_OWNERS:
                self._add_eip(name, call, scope)

    def _append(self, step: StepBuilder) -> StepBuilder:
        holders = (block for block in reversed(self._open) if self._holds_steps(block.name))
        self._last = next(holders, self._open[0]).add(step)
        return step

    def _holds_steps(self, name: str) -> bool:
        return name not in _ABSORB_END and self._words.takes_steps(name)

    def _add_eip(self, name: str, call: Call, scope: Scope) -> None:
        if name in _BRANCH_OWNERS:
            if name == "when" and self._open[-1].name.startswith("intercept"):
                self._set_option(replace(call, name="onWhen"), scope)
                return
            self._return_to(_BRANCH_OWNERS[name], keep_branch=False)

        step = self._append(StepBuilder(name, scope.file.name(call)))
        if eip_arguments.fill(step, call, scope, self._words):
            if name == "aggregate":
                self._clause = step.add(StepBuilder("correlationExpression", step.at))
            else:
                self._clause = step

        is_complete = name == "pipeline" and call.arguments
        if not is_complete and (self._holds_steps(name) or self._absorbs_end(name, call)):
            self._open.append(step)

    def _absorbs_end(self, name: str, call: Call) -> bool:
        if len(self._open) > MAX_NESTING:
            return False
        if name == "validate":
            return self._words.catalog.release in behaviours.JAVA_VALIDATE_ABSORBS_END
        return name in _ABSORB_END or (name in _ABSORB_END_WITHOUT_ARGUMENTS and not call.arguments)

    def _return_to(self, owner: str, *, keep_branch: bool) -> None:
        for index in range(len(self._open) - 1, -1, -1):
            step = self._open[index]

            # Before Camel 4.10, `endChoice()` also left a nested choice that was finished.
            is_finished = not keep_branch and any(c.name == "otherwise" for c in step.children[-1:])
            if step.name == owner and not is_finished:
                in_branch = any(s.name in _BRANCH_OWNERS for s in self._open[index + 1 : index + 2])
                del self._open[index + 1 + (keep_branch and in_branch) :]
                return

    def _end(self, call: Call, scope: Scope) -> None:
        if len(self._open) > 1:
            self._last = self._open.pop()
            if _BRANCH_OWNERS.get(self._last.name) == self._open[-1].name and len(self._open) > 1:
                self._last = self._open.pop()

    def _complete_clause(self, step: StepBuilder, call: Call, scope: Scope) -> None:
        self._clause = None
        if step.name in ("marshal", "unmarshal"):
            if call.name in ("variableSend", "variableReceive", "allowNullBody"):
                self._clause = step
            elif data_format := data_format_of(call, scope, self._words):
                step.add(data_format)
        elif call.name == "expression" and call.arguments:
            step.add(expression_of(call.arguments[0], scope, self._words))
        else:
            language = language_of(call, scope, self._words)
            step.add(language or StepBuilder(JAVA_CODE, scope.file.name(call)))

    def _set_option(self, call: Call, scope: Scope) -> bool:
        """Gives the call to the last step, or to the block around it, if it has such an option."""
        is_eip = call.name in self._words.eips or call.name in _BRANCH_OWNERS
        if is_eip and self._open[-1].name not in _CONFIGURATIONS:
            return False

        for step in (self._last, self._open[-1], self._open[0]):
            option = self._words.options(step.name).get(call.name)
            if option is None:
                continue

            if option.kind == "expression" or option.name == "onWhen":
                self._set_expression(step, call, scope)
            elif option.name in _CONFIGURATIONS:
                self._last = step.add(StepBuilder(option.name, scope.file.name(call)))
                self._open.append(self._last)
            elif option.kind == "attribute" or option.name in ("compensation", "completion"):
                step.set(option, call.at, call.arguments, scope)
            return True
        return False

    def _set_expression(self, step: StepBuilder, call: Call, scope: Scope) -> None:
        if call.name != "expression":
            step = step.add(StepBuilder(call.name, scope.file.name(call)))

        if call.arguments:
            step.add(expression_of(call.arguments[0], scope, self._words))
        else:
            self._clause = step

    def _set_route_option(self, call: Call, scope: Scope) -> None:
        if call.name == "precondition" and not call.arguments:
            self._set_option(call, scope)
        elif call.arguments:
            self._open[0].options[_ROUTE_OPTIONS[call.name]] = text_of(call.arguments[0], scope)

    def _set_id(self, call: Call, scope: Scope) -> None:
        # Straight after `from`, an id is the route's.
        step = self._open[0] if self._last.name == "from" else self._last
        if call.arguments:
            step.options["id"] = text_of(call.arguments[0], scope)

    def _add_endpoints(self, call: Call, scope: Scope) -> None:
        """Adds `from`, `to` or a variant. The last arguments of `toV` and `fromV` are variables."""
        name = "from" if call.name.startswith("from") else "to"
        at = scope.file.name(call)
        arguments = call.arguments
        if call.name.endswith("F") and arguments:
            self._append(StepBuilder(name, at, uri=formatted_text(arguments, scope)))
            return

        options = {}
        if len(arguments) > 1 and (pattern := eip_arguments.exchange_pattern(arguments[0], scope)):
            options["pattern"] = pattern
            arguments = arguments[1:]
        if call.name.endswith("V"):
            names = ("variableReceive", "variableSend")
            texts = (text_of(argument, scope) for argument in arguments[:0:-1])
            options |= zip(names, texts, strict=False)
            arguments = arguments[:1]

        for argument in elements(arguments, scope):
            self._append(endpoint_step(name, at, argument, scope, self._words)).options |= options

    def _set_error_handler(self, call: Call, scope: Scope) -> None:
        if call.arguments:
            self._open[0].add(eip_arguments.error_handler(call, scope, self._words))


_SPECIAL_CALLS: dict[str, Callable[[RouteChain, Call, Scope], None]] = {
    "end": RouteChain._end,
    "endParent": RouteChain._end,
    "id": RouteChain._set_id,
    "errorHandler": RouteChain._set_error_handler,
    **dict.fromkeys(("from", "fromF", "fromV", "to", "toF", "toV"), RouteChain._add_endpoints),
    **dict.fromkeys(_ROUTE_OPTIONS, RouteChain._set_route_option),
}
