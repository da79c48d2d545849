"""Follows the chains that declare something other than a route: REST services and templates."""

from copy import copy
from typing import Self

from kit.catalog_data import behaviours
from kit.routes.java_dsl.endpoints import endpoint_step
from kit.routes.java_dsl.route_chain import RouteChain
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.step_builder import StepBuilder
from kit.routes.java_dsl.syntax import Call
from kit.routes.java_dsl.values import text_of
from kit.routes.java_dsl.vocabulary import Vocabulary
from kit.routes.model import REST_VERBS, ParseError, ParseErrorKind
from kit.sources.text import Text

_SECTIONS = {"param", "responseMessage", "securityDefinitions"}
_NEEDING_A_VERB = {"to", "type", "outType"}


class _Chain:
    def __init__(self, root: StepBuilder, words: Vocabulary) -> None:
        self._root = root
        self._current = root
        self._words = words

    def fork(self) -> Self:
        return copy(self)

    def leave_open(self) -> None:
        """Notes that other code gets the current definition, and so may add to it."""
        self._root.is_open = self._current.is_open = True

    def _add(self, name: str, call: Call, scope: Scope, *positions: str) -> StepBuilder:
        texts = (text_of(argument, scope) for argument in call.arguments)
        step = self._root.add(StepBuilder(name, scope.file.name(call)))
        step.options.update(zip(positions, texts, strict=False))
        return step

    def _set_option(self, call: Call, scope: Scope) -> None:
        option = self._words.options(self._current.name).get(call.name)
        if option and option.kind == "attribute":
            self._current.set(option, call.at, call.arguments, scope)


class RestChain(_Chain):
    """Follows the calls after `rest(...)` or `restConfiguration()`."""

    _in_section = False
    _is_shared = False
    _parameter: StepBuilder | None = None
    """The parameter that `param()` has started, until it gets its name."""

    def fork(self) -> Self:
        other = copy(self)
        other._is_shared = True
        return other

    def continue_unknown(self, computed: Text) -> None:
        """Starts at a verb that other code has declared, such as a helper method."""
        self._root.options["path"] = computed
        self._current = self._root.add(StepBuilder("verb", self._root.at))
        self._is_shared = True
        self.leave_open()

    def follow(self, call: Call, scope: Scope) -> None:
        is_own = self._current.name == "rest" and not self._is_shared
        if call.name in _NEEDING_A_VERB and is_own and not self._root.children:
            message = f"{call.name}() applies to a verb, but no verb comes before it"
            at, advice = scope.file.name(call), "call get() or post() first"
            self._root.errors.append(ParseError(ParseErrorKind.REFUSED_CALL, at, message, advice))

        if call.name in _SECTIONS and not call.arguments:
            self._in_section = True
            is_parameter = call.name == "param" and self._current is not self._root
            self._parameter = StepBuilder("param", scope.file.name(call)) if is_parameter else None
        elif self._in_section and self._parameter and call.name in ("name", "type"):
            self._describe(self._parameter, call, scope)
        elif call.name in ("endParam", "endResponseMessage", "end"):
            self._in_section = False
        elif call.name in REST_VERBS:
            self._in_section = False
            self._current = self._add(call.name, call, scope, "path")
            # A later statement on the same variable can still give the verb its target.
            self._current.is_open = self._is_shared
        elif call.name == "verb":
            self._current = self._add(call.name, call, scope)
        elif call.name == "openApi":
            self._current = self._add(call.name, call, scope, "specification")
        elif call.name in ("to", "toD") and call.arguments:
            self._add_target(call, scope)
        elif call.name.endswith("Property") and len(call.arguments) == 2:
            self._add(call.name, call, scope, "key", "value")
        elif not self._in_section:
            self._set_option(call, scope)

    def _describe(self, parameter: StepBuilder, call: Call, scope: Scope) -> None:
        for argument in call.arguments[:1]:
            if call.name == "name" and "name" not in parameter.options:
                parameter.options["name"] = text_of(argument, scope)
                self._current.add(parameter)
            elif scope.file.word(argument).endswith("RestParamType.path"):
                parameter.options["type"] = scope.file.text(argument, "path")

    def _add_target(self, call: Call, scope: Scope) -> None:
        verb, at = self._current, scope.file.name(call)
        is_single = self._words.catalog.release in behaviours.JAVA_ONE_TARGET_PER_VERB
        has_target = any(each.name != "param" for each in verb.children)
        if has_target and is_single and not verb.is_open:
            message = f"the {verb.name} at line {verb.at.line} already has a to()"
            advice = "send to a direct: route, and put the steps there"
            verb.errors.append(ParseError(ParseErrorKind.REFUSED_CALL, at, message, advice))
        verb.add(endpoint_step(call.name, at, call.arguments[0], scope, self._words))


class TemplatedRouteChain(_Chain):
    """Follows the calls after `templatedRoute(...)`."""

    def __init__(self, root: StepBuilder, words: Vocabulary) -> None:
        super().__init__(root, words)
        root.is_open = False

    def follow(self, call: Call, scope: Scope) -> None:
        # A handler or a configurer is code that can set more parameters.
        self._root.is_open |= call.name in ("configure", "handler")
        if call.name == "parameter":
            self._add("parameter", call, scope, "name", "value")
        elif call.name == "parameters":
            self._add("parameter", call, scope, "name")
        elif call.name == "bean":
            self._add("bean", call, scope, "name")
        else:
            self._set_option(call, scope)


class TemplateChain(_Chain):
    """Follows the calls after `routeTemplate(...)`: first its parameters, then its route."""

    _route: RouteChain | None = None

    def fork(self) -> Self:
        other = copy(self)
        other._route = self._route.fork() if self._route else None
        return other

    def leave_open(self) -> None:
        if self._route:
            self._route.leave_open()

    def follow(self, call: Call, scope: Scope) -> None:
        if self._route is None and call.name in ("from", "fromF", "fromV", "route"):
            self._route = RouteChain(self._add("route", call, scope), self._words)

        if self._route:
            self._route.follow(call, scope)
        elif call.name in ("templateParameter", "templateParameters"):
            self._add("templateParameter", call, scope, "name", "defaultValue")
        elif call.name == "templateOptionalParameter":
            parameter = self._add("templateParameter", call, scope, "name")
            parameter.options["required"] = scope.file.text(call.at, "false")
        elif call.name == "templateBean":
            self._add("templateBean", call, scope, "name")
