"""Rules about exception handlers that never get the exception that they were written for.

They import `thrown_exceptions` late, because it loads the Java parser.
"""

from collections.abc import Iterator

from kit.routes.effects import Throw
from kit.routes.walk import Visit
from kit.semantics.flow.layout import Layout, layout_of
from kit.semantics.model import Semantics
from kit.semantics.results import called_route
from kit.semantics.step_order import steps_within
from kit.semantics.whole_application import BoundFile
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, rule

_EVERYTHING = ("Exception", "Throwable", "java.lang.Exception", "java.lang.Throwable")

# Code throws these without a `throw` of its own.
_IMPLICIT = ("NumberFormat", "NullPointer", "Arithmetic", "ClassCast", "OutOfBounds", "DateTime")
_PASS_ON = "give the called route errorHandler(noErrorHandler())"
_MAX_COMPARED = 20


@rule("missed-exception", Level.WARNING)
def missed_by_catch(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A `doCatch` or an `onException` doesn't get the exception that its steps throw.

    It may name another class. Or the exception is thrown in a route that is called with
    `direct:`, which has its own error handler: that handler gets the exception first, and the
    caller's `onException` never does. `noErrorHandler` on the called route passes it on.

    ```yaml wrong
    - from:
        uri: direct:orders
        steps:
          - doTry:
              steps: [throwException: {exceptionType: java.lang.IllegalStateException}]
              doCatch: [{exception: [java.io.IOException], steps: [log: Failed]}]
    ```
    ```yaml right
    - from:
        uri: direct:orders
        steps:
          - doTry:
              steps: [throwException: {exceptionType: java.lang.IllegalStateException}]
              doCatch: [{exception: [java.lang.RuntimeException], steps: [log: Failed]}]
    ```
    """
    for block in file.named("doTry"):
        layout = layout_of(file, semantics)
        catches = _children(block, "doCatch", layout)
        if catches and not block.step.is_open:
            yield from _wrong_classes(catches, layout.steps(block), layout)
            yield from _taken_by_callee(catches, block, layout)


@also("missed-exception")
def missed_by_handler(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    handlers = file.named("onException")
    names = (each.name.value for each in file.file.builders)
    if not handlers or any(map(semantics.facts.has_subclass, filter(None, names))):
        return

    layout, routes = layout_of(file, semantics), file.named("route")
    if any(each.step.is_open for each in routes) or file.named("routeConfiguration"):
        return
    shared = [each for each in handlers if each.route is None]
    if len(shared) == len(handlers):
        yield from _wrong_classes(
            shared, [it for each in routes for it in layout.steps(each)], layout
        )

    for route in routes:
        if own := _children(route, "onException", layout):
            yield from _wrong_classes([*own, *shared], layout.steps(route), layout)
            yield from _kept_by_callee(own, route, layout)


def _children(visit: Visit, name: str, layout: Layout) -> list[Visit]:
    return [each for each in layout.children(visit) if each.step.name == name]


def _classes(handler: Visit) -> list[Text]:
    return [it.value for it in handler.step.children if it.name == "exception" and it.value]


def _wrong_classes(handlers: list[Visit], steps: list[Visit], layout: Layout) -> Iterator[Finding]:
    classes = [name for each in handlers for name in _classes(each)]
    if not classes or any(each.value in (*_EVERYTHING, COMPUTED) for each in classes):
        return
    if any(word in each.value for each in classes for word in _IMPLICIT):
        return
    from kit.semantics.thrown_exceptions import is_caught, thrown_by

    thrown = thrown_by(steps, layout)
    answers = (is_caught(it.type, each, layout) for it in thrown.throws for each in handlers)
    if thrown.throws and thrown.is_whole and all(each is False for each in answers):
        first, name = thrown.throws[0], handlers[0].step.name
        message = f"the steps throw {_shown(first)}, which no {name} here takes"
        related = tuple(map(_place, thrown.throws[:5]))
        yield Finding(classes[0], message, first.type, subject=classes[0].value, related=related)


def _calls(block: Visit, layout: Layout) -> Iterator[tuple[Visit, Throw]]:
    """Yields what is thrown in each called route that has no error handler of its own."""
    for visit in steps_within(block, layout):
        route = called_route(visit, layout)
        is_in_clause = visit.parent and visit.parent.step.name in ("doCatch", "onException")
        if route and not is_in_clause and not layout.child(route, "errorHandler"):
            from kit.semantics.thrown_exceptions import thrown_by

            yield from ((route, each) for each in thrown_by(layout.steps(route), layout).throws)


def _handlers_of(route: Visit, layout: Layout) -> list[Visit]:
    return [it for it in layout.file.named("onException") if not it.parent or it.parent is route]


def _taken_by_callee(catches: list[Visit], block: Visit, layout: Layout) -> Iterator[Finding]:
    channels = layout.file.named("deadLetterChannel")
    channel = next((each for each in channels if each.route is None), None)
    if not channel and (layout.file.named("errorHandler") or not layout.file.named("handled")):
        return

    for route, throw in _calls(block, layout):
        from kit.semantics.thrown_exceptions import is_caught

        catch = next((each for each in catches if is_caught(throw.type, each, layout)), None)
        fitting = [it for it in _handlers_of(route, layout) if is_caught(throw.type, it, layout)]
        is_handled = fitting and all(_is_handled(each, layout) for each in fitting)
        if catch and (taker := fitting[0] if is_handled else None if fitting else channel):
            name = taker.step.name
            message = f"the called route's {name} handles {_shown(throw)} before this doCatch can"
            related = (_place(throw), (taker.step.at, "it is handled here"))
            yield Finding(catch.step.at, message, _PASS_ON, subject=throw.type, related=related)
            return


def _is_handled(handler: Visit, layout: Layout) -> bool:
    switch = layout.child(handler, "handled")
    language = layout.language(switch) if switch and not layout.child(handler, "onWhen") else None
    return bool(language and language.step.value and language.step.value.value == "true")


def _kept_by_callee(own: list[Visit], caller: Visit, layout: Layout) -> Iterator[Finding]:
    if layout.file.named("errorHandler", "doTry"):
        return

    for route, throw in _calls(caller, layout):
        from kit.semantics.thrown_exceptions import is_caught

        handler = next((each for each in own if is_caught(throw.type, each, layout)), None)
        others = (is_caught(throw.type, each, layout) for each in _handlers_of(route, layout))
        if handler and all(each is False for each in others):
            message = f"a called route throws {_shown(throw)}, which this handler doesn't cover"
            related = (_place(throw),)
            yield Finding(handler.step.at, message, _PASS_ON, subject=throw.type, related=related)
            return


def _shown(throw: Throw) -> str:
    return throw.type.replace("$", ".").rpartition(".")[2]


def _place(throw: Throw) -> tuple[Text, str]:
    return throw.at, f"{_shown(throw)} is thrown here"


@also("unreachable-step")
def shadowed_handler(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for block in file.named("doTry"):
        layout = layout_of(file, semantics)
        catches = _children(block, "doCatch", layout)[:_MAX_COMPARED]
        for index, later in enumerate(catches[1:], 1):
            from kit.semantics.thrown_exceptions import is_caught

            for each in (it for it in catches[:index] if not layout.child(it, "onWhen")):
                names = _classes(later)
                if names and all(is_caught(name.value, each, layout) for name in names):
                    message = f"the doCatch at line {each.step.at.line} takes this class first"
                    related = ((each.step.at, "the wider doCatch"),)
                    yield Finding(names[0], message, "put this one first", related=related)
                    break


@also("unreachable-step")
def repeated_handler(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    if len(file.file.builders) > 1:
        return

    last: dict[tuple[int, str], Visit] = {}
    for handler in reversed(file.named("onException")):
        step, names = handler.step, _classes(handler)
        is_plain = not step.is_open and all(each.name != "onWhen" for each in step.children)
        if len(names) != 1 or not is_plain or handler.disabled or names[0].value == COMPUTED:
            continue
        later = last.setdefault((id(handler.parent), names[0].value), handler)
        if later.step.at.line == step.at.line and later.step.at.column == step.at.column:
            continue
        places = (step.at, later.step.at) if file.file.is_compiled else ()
        if not any(map(semantics.facts_for(step.at).may_be_skipped, places)):
            message = f"the onException at line {later.step.at.line} replaces this one"
            related = ((later.step.at, "the later handler for the same class"),)
            yield Finding(step.at, message, "join the two", subject=names[0].value, related=related)


@rule("cleared-exception", Level.ERROR, only=["process"])
def cleared_exception(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A handler's processor calls `getException()`, which gives null there.

    Before Camel runs the steps of an `onException` or a `doCatch`, it moves the exception to the
    exchange property `CamelExceptionCaught`. This is a warning if the code tests for null.

    ```java wrong
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            onException(Exception.class).handled(true)
                .process(e -> e.getMessage().setBody(e.getException().getMessage()));
            from("timer:tick").to("log:out");
        }
    }
    ```
    ```java right
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            onException(Exception.class).handled(true).setBody(exceptionMessage());
            from("timer:tick").to("log:out");
        }
    }
    ```
    """
    handler = visit.parent
    if handler is None or handler.step.name not in ("onException", "doCatch"):
        return
    if not visit.file.is_compiled or not semantics.facts_for(visit.step.at).calls("getException"):
        return
    from kit.routes.java_code.processor_facts import exception_read
    from kit.semantics.java_types.code_effects import read_code

    if read := read_code(exception_read, visit.step.at, semantics):
        yield Finding(
            read.at,
            f"getException() gives null within {handler.step.name}",
            "getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class)",
            level=None if read.fails_on_null else Level.WARNING,
            related=((visit.step.at, "the handler runs the processor here"),),
        )
