"""Rules about the calls that build a route in code. The reader of the chain finds the errors."""

from collections.abc import Iterator

from kit.routes.model import ParseError, ParseErrorKind
from kit.semantics.model import Semantics
from kit.validation.report import Level
from kit.validation.rule import Finding, rule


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
    yield Finding(error.at, error.message, error.suggestion, subject=error.at.value)
