"""Reads a Java route builder for conversion, and checks that no call or argument is lost.

The Java reader passes over what validation doesn't need, so its steps alone prove nothing.
"""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from kit.catalog_data.catalog import Catalog
from kit.features.conversion.java_expressions import no_equivalent
from kit.features.conversion.java_steps import Completion
from kit.features.conversion.original import Comment, Comments, Original, descendants, texts_of
from kit.features.conversion.refusal import FaultyError, RefusedError
from kit.routes.java_dsl.nesting import END_TARGETS
from kit.routes.java_dsl.project_classes import ProjectClasses
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.step_builder import option_value
from kit.routes.java_dsl.syntax import Call, field, java_file, parts
from kit.routes.java_dsl.values import origin, text_of
from kit.routes.java_dsl.vocabulary import vocabulary_of
from kit.routes.model import Dsl, ParseErrorKind, Step
from kit.routes.reading import read_routes
from kit.sources.source import Source
from kit.sources.text import COMPUTED, Text
from kit.workspace.workspace import Workspace

_ENDS = ("end", "endParent", *END_TARGETS)
_FORMATTING = ("fromF", "toF", "simpleF")
_READ_INEXACTLY = ("useOriginalBody", "enrichWith", "pollEnrichWith", "pollV", "verb")
_REST_SECTIONS = {"param": "endParam", "responseMessage": "endResponseMessage"}


def read_builder(source: Source, catalog: Catalog, workspace: Workspace | None) -> Original:
    routes = read_routes(source, Dsl.JAVA, catalog, workspace)
    for error in (*routes.errors, *routes.call_errors) if routes else ():
        if error.kind is not ParseErrorKind.MISLEADING_INDENTATION:
            raise FaultyError(error.message, error.at)
    if routes is None or not routes.builders:
        raise FaultyError("read as Java, it holds no class that extends RouteBuilder")
    if routes.unread:
        raise RefusedError("kit can't read this route", routes.unread)

    file = java_file(source, workspace)
    top = Scope(file, file.root, ProjectClasses(workspace, None, file, catalog))
    body = _configure(top)
    scope = top.at(body.children[0])
    chains = list(_chains(body, scope, routes.steps))

    completion = Completion(scope)
    steps = [completion.completed(step) for step, _ in chains]
    ledger = _Ledger(scope, [step for step, _ in chains], completion.translated)
    for index, (step, calls) in enumerate(chains):
        if step.name == "rest":
            steps[index], calls = _with_sections(steps[index], calls, scope, catalog)
        ledger.check(calls)

    if not steps:
        raise FaultyError("its configure() defines no route")
    notes = ("Only configure() is converted. Remove its routes from the Java class.",)
    comments = Comments(_comments(body, scope), list(descendants(steps)), 0)
    return Original(tuple(steps), comments, (*notes, *completion.notes))


def _configure(top: Scope) -> Node:
    """Returns the body of the method that defines the routes of the file's only builder."""
    methods = [
        method
        for each in top.classes.values()
        for name in ("configure", "configuration")
        if (method := each.methods.get(name)) and not parts(field(method, "parameters"))
    ]
    if len(methods) != 1:
        raise RefusedError("the file must have exactly one top-level class with a configure()")
    return field(methods[0], "body")


def _chains(body: Node, scope: Scope, steps: tuple[Step, ...]) -> Iterator[tuple[Step, list[Call]]]:
    """Yields each statement's step and calls. Refuses a statement that is other code."""
    file = scope.file
    for statement in parts(body):
        if statement.type == "local_variable_declaration":
            values = (
                it.child_by_field_name("value")
                for it in statement.children_by_field_name("declarator")
            )
            if all(value and _is_pure(value, scope) for value in values):
                continue

        is_expression = statement.type == "expression_statement"
        receiver, calls = file.chain(parts(statement)[0]) if is_expression else (statement, [])
        start = _place(file.name(calls[0])) if calls and receiver is None else None
        found = [step for step in steps if _place(step.at) == start]
        if (
            len(found) != 1
            or found[0].name in ("pipeline", "to", "endpoint")
            or _is_own(calls[0], scope)
        ):
            cause = "this statement is code, which has no equivalent outside Java"
            raise RefusedError(cause, file.text(statement, ""))
        yield found[0], calls


def _is_own(call: Call, scope: Scope) -> bool:
    return any(call.name in each.methods for each in scope.enclosing_classes[0].lineage)


def _is_pure(value: Node, scope: Scope) -> bool:
    """Returns whether a variable's value is text, or an expression that only its users run."""
    text = text_of(value, scope)
    receiver, calls = scope.file.chain(value)
    starts = ("header", "body", "exchangeProperty", "variable", "simple", "constant")
    is_expression = bool(calls) and receiver is None and calls[0].name in starts
    return is_expression or COMPUTED not in text.value or bool(text.injected)


def _place(text: Text) -> tuple[int, int]:
    return text.line, text.column


class _Ledger:
    """The places of the values in the steps. Each accounts for one argument."""

    def __init__(self, scope: Scope, steps: list[Step], translated: set[Node]) -> None:
        self._scope, self._file, self._translated = scope, scope.file, translated
        every = list(descendants(steps))
        self._names = {_place(it.name) for step in every for it in step.parameters}
        self._names |= {_place(step.at) for step in every}
        texts = (text for step in every for text in list(texts_of(step))[1:])
        self._values = Counter(map(_place, texts))

    def check(self, calls: list[Call]) -> None:
        for call in calls:
            if call.at in self._translated or (call.name in _ENDS and not call.arguments):
                continue

            name = self._file.name(call)
            is_read = bool(
                call.arguments or _place(name) in self._names or self._values[_place(name)]
            )
            arguments = call.arguments[:1] if call.name in _FORMATTING else call.arguments
            if call.name in _READ_INEXACTLY or not (is_read and all(map(self._is_read, arguments))):
                if code := next(
                    (it for it in call.arguments if it.type == "lambda_expression"), None
                ):
                    raise no_equivalent(code, self._scope)
                raise RefusedError(f"kit can't convert this form of {call.name}()", name)

    def _is_read(self, argument: Node) -> bool:
        if argument in self._translated:
            return True

        written, home = origin(argument, self._scope)
        calls = home.file.chain(written)[1] if home.file is self._file else []
        is_text = COMPUTED not in text_of(argument, self._scope).value
        if calls and not is_text and _place(self._file.name(calls[0])) in self._names:
            self.check(calls)
            return True

        for text in (text_of(argument, self._scope), self._file.text(argument)):
            if self._values[_place(text)]:
                self._values[_place(text)] -= 1
                return True
        return False


def _with_sections(
    rest: Step, calls: list[Call], scope: Scope, catalog: Catalog
) -> tuple[Step, list[Call]]:
    """Adds the parameters and responses to their verbs, and returns the calls outside them."""
    verbs = {
        _place(verb.at): replace(
            verb, children=tuple(it for it in verb.children if it.name not in _REST_SECTIONS)
        )
        for verb in rest.children
    }
    outside, verb, section = [], None, None
    for call in calls:
        name = scope.file.name(call)
        verb = _place(name) if _place(name) in verbs else verb
        if section is None and verb and call.name in _REST_SECTIONS and not call.arguments:
            section = Step(call.name, name, {})
            verbs[verb] = replace(verbs[verb], children=(*verbs[verb].children, section))
        elif section is None:
            outside.append(call)
        elif call.name == _REST_SECTIONS[section.name]:
            section = None
        else:
            option = vocabulary_of(catalog).options(section.name).get(call.name)
            if option is None or option.kind != "attribute" or len(call.arguments) != 1:
                raise RefusedError(f"kit can't convert this form of {call.name}()", name)
            value = section.options[option.name] = option_value(option, call.arguments[0], scope)
            if COMPUTED in value.value:
                raise no_equivalent(call.arguments[0], scope)
    return replace(rest, children=tuple(verbs.values())), outside


def _comments(node: Node, scope: Scope) -> Iterator[Comment]:
    source, pending = scope.file.source, [node]
    while pending:
        each = pending.pop()
        pending += reversed(each.children)
        if each.type.endswith("_comment"):
            at = scope.file.text(each, "")
            trails = bool(source.lines[at.line - 1][: at.column - 1].strip())
            for line in (each.text or b"").decode().removesuffix("*/").split("\n"):
                if words := line.strip().lstrip("/*").strip():
                    yield Comment(at.line, words, trails)
