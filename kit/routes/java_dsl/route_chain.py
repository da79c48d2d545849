"""Follows a chain of calls such as `from(...).choice().when(...).to(...).end()` into a tree."""

from collections.abc import Callable
from copy import copy

from tree_sitter import Node

from kit.catalog_data import behaviours
from kit.routes.java_dsl import eip_arguments
from kit.routes.java_dsl.eip_options import option_name, refusal, set_option
from kit.routes.java_dsl.endpoints import endpoint_step
from kit.routes.java_dsl.expressions import data_format_of, expression_of, language_of
from kit.routes.java_dsl.indentation import Indentation
from kit.routes.java_dsl.nesting import BRANCH_OWNERS, END_TARGETS, Definition
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.step_builder import StepBuilder
from kit.routes.java_dsl.syntax import Call
from kit.routes.java_dsl.values import elements, formatted_text, text_of
from kit.routes.java_dsl.vocabulary import Vocabulary
from kit.routes.model import JAVA_CODE, ParseError, ParseErrorKind
from kit.sources.text import COMPUTED, Text

_EIPS = {
    "loopDoWhile": "loop",
    "onFallbackViaNetwork": "onFallback",
    "markRollbackOnly": "rollback",
    "markRollbackOnlyLast": "rollback",
    "pollV": "poll",
    "enrichWith": "enrich",
    "pollEnrichWith": "pollEnrich",
}
_ROUTE_OPTIONS = {"nodePrefixId", "routeDescription", "routeGroup", "routeNote", "startupOrder"}

# These hold no steps, yet Java returns their own definition, so that an `end()` is spent on them.
_RETURN_THEMSELVES = {"delay", "dynamicRouter", "policy", "recipientList", "routingSlip", "sample"}
_RETURN_THEMSELVES |= {"threads", "throttle", "transacted", "wireTap", "kamelet"}
_RETURN_THEMSELVES_WITHOUT_ARGUMENTS = {"claimCheck", "enrich", "pollEnrich", "sort", "toD"}
_RETURN_THEMSELVES_WITHOUT_ARGUMENTS |= {"pausable", "resumable"}

_HANDLER_HOLDERS = {"routes", "routeConfiguration"}
_CONFIGURATIONS = {"resilience4jConfiguration", "faultToleranceConfiguration"}
_LAMBDA_CLAUSES = {"aggregationStrategy", "onPrepare", "process"}
_WITH_STRATEGY = {"enrichWith", "pollEnrichWith"}
_CODE_EXPRESSIONS = {"body", "exchange", "expression", "inMessage", "message"}


class RouteChain:
    """A position in a route: the definition that the last call returned."""

    def __init__(self, root: StepBuilder, words: Vocabulary) -> None:
        self._words = words
        self._release = words.catalog.release
        self._root = self._current = Definition(root, self._release)
        self._last = root
        self._indentation = Indentation()

        self._clause: StepBuilder | None = None
        """The step that gets its language or data format from the next call."""

        self._configuration: StepBuilder | None = None
        """The circuit breaker's configuration, which takes every call up to its `end()`."""

        self._awaits_lambda = False
        self._aggregate_argument: tuple[Node, Scope] | None = None

        self._is_certain = True
        """The reader knows what each call of this statement has done."""

        self._own = set() if root.name == "pipeline" else {self._root}
        """The definitions that this statement made. A `pipeline` continues some unknown route."""

    def fork(self) -> "RouteChain":
        """Returns a copy of this position, for a statement that continues from a variable."""
        other = copy(self)
        other._indentation = Indentation()
        other._own = set()
        return other

    def leave_open(self) -> None:
        """Notes that other code gets the current definition, and so may add to it or around it."""
        for definition in self._current.outwards():
            definition.step.is_open = True
            if definition.branch:
                definition.branch.step.is_open = True

    def follow(self, call: Call, scope: Scope) -> None:
        name, reported = _EIPS.get(call.name, call.name), self._indentation.error
        if self._awaits_lambda:
            self._awaits_lambda = False
            return

        if self._clause:
            self._complete_clause(self._clause, call, scope)
        elif self._configuration:
            set_option(self._configuration, call, scope, self._words)
            self._configuration = None if name == "end" else self._configuration
        elif name in _SPECIAL_CALLS:
            _SPECIAL_CALLS[name](self, call, scope)
        elif name in BRANCH_OWNERS and not self._current.name.startswith("intercept"):
            self._add_branch(name, call, scope)
        elif name in self._words.eips and name != "when":
            self._add_eip(name, call, scope)
        elif not (self._take_correlation(call, scope) or self._set_option(call, scope)):
            self._is_certain = False
            self.leave_open()

        is_clause = call.name in _LAMBDA_CLAUSES and not call.arguments
        self._awaits_lambda = is_clause or call.name in _WITH_STRATEGY
        if self._indentation.error is not reported and self._is_certain:
            errors = [each for each in self._root.step.errors if each is not reported]
            self._root.step.errors = [*errors, *filter(None, [self._indentation.error])]

    def _refuse(self, about: Definition, at: Text, message: str, advice: str) -> None:
        """Reports a call on which Camel throws. What follows it is never built."""
        if self._is_certain and about in self._own:
            error = ParseError(ParseErrorKind.REFUSED_CALL, at, message, advice)
            self._root.step.errors.append(error)
        self._is_certain = False
        self.leave_open()

    def _append(self, step: StepBuilder) -> Definition:
        current = self._current
        if current.awaits_branch and self._release in behaviours.JAVA_BRANCHES_ARE_DEFINITIONS:
            message = f"the choice at line {current.step.at.line} needs when() or otherwise() here"
            self._refuse(current, step.at, message, "to leave it, use end() and not endChoice()")

        takes_steps = self._words.takes_steps(step.name) and step.name not in _RETURN_THEMSELVES
        definition = Definition(step, self._release, holds_steps=takes_steps)
        block = current.add(definition)
        self._own.add(definition)
        self._indentation.note_step(step.at, block if block in self._own else None)
        self._last = step
        return definition

    def _add_eip(self, name: str, call: Call, scope: Scope) -> None:
        if name == self._current.name == "onException" and len(call.arguments) == 1:
            eip_arguments.fill(self._current.step, call, scope, self._words)
            return
        if name == "onException" and self._root.name == "routeConfiguration":
            self._current = self._root

        is_outside_route = self._current is self._root and self._root.name in _HANDLER_HOLDERS
        definition = self._append(StepBuilder(name, scope.file.name(call)))
        if self._returns_itself(name, call):
            definition.step.is_open = False
            self._current = definition
        if is_outside_route:
            definition.parent = None
        self._fill(definition.step, call, scope)
        if call.name in _WITH_STRATEGY:
            definition.step.options["aggregationStrategy"] = scope.file.text(call.at, COMPUTED)

    def _fill(self, step: StepBuilder, call: Call, scope: Scope) -> None:
        if step.name == "aggregate" and call.arguments:
            self._aggregate_argument = call.arguments[0], scope
        if eip_arguments.fill(step, call, scope, self._words):
            if step.name == "aggregate":
                step = step.add(StepBuilder("correlationExpression", step.at))
            self._clause = step

    def _returns_itself(self, name: str, call: Call) -> bool:
        if name == "validate":
            return self._release in behaviours.JAVA_VALIDATE_ABSORBS_END
        if name == "pipeline" or name in _RETURN_THEMSELVES_WITHOUT_ARGUMENTS:
            return not call.arguments
        return name in _RETURN_THEMSELVES or self._words.takes_steps(name)

    def _add_branch(self, name: str, call: Call, scope: Scope) -> None:
        owners = (each for each in self._current.outwards() if each.name == BRANCH_OWNERS[name])
        owner = next(owners, self._root)
        self._is_certain &= owner is self._current or owner not in self._own
        step = StepBuilder(name, scope.file.name(call))

        earlier = next((each for each in owner.step.children if each.name == name), None)
        is_single = name == "otherwise" and self._release in behaviours.JAVA_ONE_OTHERWISE
        if earlier and (is_single or name == "doFinally"):
            message = f"the {owner.name} at line {owner.step.at.line} already has {name}()"
            advice = f"if this is for an outer {owner.name}, close the inner one with end() first"
            self._refuse(owner, step.at, f"{message}, at line {earlier.at.line}", advice)

        step.is_open = False
        branch = Definition(step, self._release)
        owner.add_branch(branch)
        if owner in self._own:
            self._own.add(branch)
            self._indentation.note_branch(step.at, owner)
        self._current, self._last = owner, step
        self._fill(step, call, scope)

    def _end(self, call: Call, scope: Scope) -> None:
        before, at = self._current, scope.file.name(call)
        target = END_TARGETS.get(call.name)
        after = before.end_to(target) if target else before.end()
        if target and after.name != target:
            found = f"the {after.name} at line {after.step.at.line}"
            message = f"{call.name}() must return to a {target}, but here it returns to {found}"
            self._refuse(after, at, message, "close each block inside it with one end()")
            after = next((each for each in before.outwards() if each.name == target), after)

        self._indentation.note_end(at, before, after)
        if after is not before:
            self._current, self._last = after, before.step

    def _take_correlation(self, call: Call, scope: Scope) -> bool:
        """A language after `aggregate(x)` shows that `x` is the strategy, not the correlation."""
        step = self._last
        if step.name != "aggregate" or not self._aggregate_argument or len(step.children) != 1:
            return False
        if call.name not in _CODE_EXPRESSIONS and not language_of(call, scope, self._words):
            return False

        eip_arguments.set_strategy(step, *self._aggregate_argument)
        step.children[0].children.clear()
        self._complete_clause(step.children[0], call, scope)
        return True

    def _complete_clause(self, step: StepBuilder, call: Call, scope: Scope) -> None:
        self._clause = None
        if step.name in ("marshal", "unmarshal"):
            if call.name in ("variableSend", "variableReceive", "allowNullBody"):
                set_option(step, call, scope, self._words)
                self._clause = step
            elif data_format := data_format_of(call, scope, self._words):
                step.add(data_format)
        elif call.name == "expression" and call.arguments:
            step.add(expression_of(call.arguments[0], scope, self._words))
        else:
            language = language_of(call, scope, self._words)
            step.add(language or StepBuilder(JAVA_CODE, scope.file.name(call)))

    def _set_option(self, call: Call, scope: Scope) -> bool:
        """Gives the call to the definition that it is made on, if that has such an option."""
        current = self._current
        if refused := refusal(current.step, call.name, self._words):
            self._refuse(current, scope.file.name(call), *refused)

        steps = [current.step, self._last, self._root.step]
        if call.name in ("description", "disabled", "note"):
            steps = [self._root.step if self._last.name == "from" else self._last]
        elif call.name in _ROUTE_OPTIONS:
            steps = [self._root.step]
        elif current.name == "doTry" and current.branch:
            steps.insert(0, current.branch.step)

        for step in steps:
            name = option_name(step, call.name, self._words) or ""
            if name in _CONFIGURATIONS:
                self._configuration = step.add(StepBuilder(name, scope.file.name(call)))
                self._configuration = None if call.arguments else self._configuration
            elif name == "onWhen" or (
                name and self._words.options(step.name)[name].kind == "expression"
            ):
                self._set_expression(step, name, call, scope)
            elif not set_option(step, call, scope, self._words):
                continue
            return True
        return False

    def _set_expression(self, step: StepBuilder, name: str, call: Call, scope: Scope) -> None:
        if name != "expression":
            step = step.add(StepBuilder(name, scope.file.name(call)))

        if call.arguments:
            step.add(expression_of(call.arguments[0], scope, self._words))
        else:
            self._clause = step

    def _set_id(self, call: Call, scope: Scope) -> None:
        # Straight after `from`, an id is the route's.
        is_route_id = call.name == "routeId" or self._last.name == "from"
        step = self._root.step if is_route_id else self._last
        if call.name == "setId":
            step = self._current.step
        earlier = step.options.get("id") if call.name == "routeId" else None
        if earlier and step.name == "route" and self._release in behaviours.JAVA_ONE_ROUTE_ID:
            message = f"this route already has an id, from line {earlier.line}"
            self._refuse(self._root, scope.file.name(call), message, "use id() to name a step")
        if call.arguments:
            step.options["id"] = text_of(call.arguments[0], scope)

    def _add_endpoints(self, call: Call, scope: Scope) -> None:
        """Adds `from`, `to` or a variant. The last arguments of `toV` and `fromV` are variables."""
        name = "from" if call.name.startswith("from") else "to"
        at = scope.file.name(call)
        if name == "from":
            self._start_route(at)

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
            step = endpoint_step(name, at, argument, scope, self._words)
            step.options |= options
            self._append(step)

    def _start_route(self, at: Text) -> None:
        route = self._root.step
        if any(child.name == "from" for child in route.children):
            self._refuse(self._root, at, "a route takes only one from()", "start a new statement")
        elif self._root in self._own:
            route.is_open = False

    def _set_error_handler(self, call: Call, scope: Scope) -> None:
        if call.arguments:
            self._root.step.add(eip_arguments.error_handler(call, scope, self._words))


_SPECIAL_CALLS: dict[str, Callable[[RouteChain, Call, Scope], None]] = {
    "endParent": lambda chain, call, scope: None,
    "errorHandler": RouteChain._set_error_handler,
    **dict.fromkeys(("end", *END_TARGETS), RouteChain._end),
    **dict.fromkeys(("id", "routeId", "setId"), RouteChain._set_id),
    **dict.fromkeys(("from", "fromF", "fromV", "to", "toF", "toV"), RouteChain._add_endpoints),
}
