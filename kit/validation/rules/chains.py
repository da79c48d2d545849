"""Rules about the calls that build a route in code, and about which routes a handler covers."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from kit.routes.model import ParseError, ParseErrorKind
from kit.semantics.model import Semantics
from kit.semantics.step_content import idle_handlers
from kit.semantics.whole_application import BoundFile, WholeApplication
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule


@rule("refused-call", Level.ERROR, only=[ParseErrorKind.REFUSED_CALL])
def refused_call(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """A call in a route builder compiles, but Camel throws an exception when it runs the call.

    Examples are an `endChoice()` that doesn't arrive at a choice, a second `otherwise()`,
    `doFinally()`, `routeId()` or `from()`, and a second `to()` for one REST verb.

    ```java wrong
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("timer:tick").routeId("tick").to("log:out").routeId("out");
        }
    }
    ```
    ```java right
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("timer:tick").routeId("tick").to("log:out").id("out");
        }
    }
    ```
    """
    yield Finding(error.at, error.message, error.suggestion, subject=error.at.value)


@rule("misleading-indentation", Level.WARNING, only=[ParseErrorKind.MISLEADING_INDENTATION])
def misleading_indentation(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """The indentation of a chain shows a step in one block, but Camel puts it in another.

    Usually an `end()` is missing, or `endChoice()` stands in its place: `endChoice()` returns to a
    choice and doesn't close it. kit nests the chain as the bound version does. It says nothing
    about a block whose steps are not indented, as after an automatic formatter.

    ```java wrong
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("timer:tick")
                .choice()
                    .when(body().isNull())
                        .log("empty")
                .endChoice()
                .to("log:always");
        }
    }
    ```
    ```java right
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("timer:tick")
                .choice()
                    .when(body().isNull())
                        .log("empty")
                .end()
                .to("log:always");
        }
    }
    ```
    """
    name = error.at.value
    yield Finding(error.at, error.message, error.suggestion, subject=name, related=error.related)


@rule("late-handler", Level.ERROR, only=[ParseErrorKind.LATE_HANDLER])
def late_handler(error: ParseError, semantics: Semantics) -> Iterator[Finding]:
    """A builder calls `onException`, `errorHandler`, `onCompletion` or `intercept` after a route.

    kit follows `configure()` through base classes, the builder's own methods, and the project's
    methods that are given the builder. A route inside an `if` counts only within that branch.

    ```java wrong
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("timer:tick").to("log:out");
            onException(Exception.class).handled(true);
        }
    }
    ```
    ```java right
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            onException(Exception.class).handled(true);
            from("timer:tick").to("log:out");
        }
    }
    ```
    """
    yield Finding(error.at, error.message, error.suggestion, subject=error.at.value)


@rule("unused-handler", Level.WARNING)
def unused_handler(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """An exception handler, an interceptor or a route configuration applies to no route.

    A handler covers only the routes of its own builder or file. To share one, put it in a route
    configuration or in a base class. A route configuration that has an id covers only the routes
    that name it in `routeConfigurationId`.

    ```yaml
    - from: {uri: "timer:tick", steps: [to: "log:out"]}
    ```
    ```yaml wrong file=errors.camel.yaml
    - onException:
        exception: [java.lang.Exception]
        handled: {constant: true}
    ```
    ```yaml right file=errors.camel.yaml
    - routeConfiguration:
        onException:
          - onException:
              exception: [java.lang.Exception]
              handled: {constant: true}
    ```
    """
    # A test often hands its builder to code that adds the routes.
    if semantics.is_snippet or file.file.source.path in semantics.properties.tests:
        return
    for at, holder in idle_handlers(file.file, semantics):
        message = f"{at.value} covers only the routes of its own {holder}, which has none"
        yield Finding(at, message, "move it to a route configuration", subject=at.value)


@also("unused-handler")
def unused_route_configuration(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    configurations = (visit.step for visit in whole.named("routeConfiguration"))
    names = [step.options["id"] for step in configurations if "id" in step.options]
    if not names or semantics.is_snippet or semantics.has_unread_routes():
        return

    users = whole.with_option("routeConfigurationId")
    written = ",".join(visit.step.options["routeConfigurationId"].value for visit in users)
    if COMPUTED in written or "{{" in written or not any(whole.named("route")):
        return

    for name in names:
        # Code may name the configuration in a call that the reader didn't follow.
        facts, value = semantics.facts_for(name), name.value
        is_in_code = facts.count_literals(value) > 1 or facts.has_constant(value)
        is_used = any(fnmatchcase(value, each.strip()) for each in written.split(","))
        if re.fullmatch(r"[\w.-]+", value) and not is_used and not is_in_code:
            message = f"no route names the route configuration {quoted(value)}"
            advice = "set routeConfigurationId on a route, or remove the id to cover every route"
            yield Finding(name, message, advice, subject=value)
