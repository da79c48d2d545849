"""Rules about Java code that mixes up building a route with handling a message."""

from collections.abc import Iterator

from kit.routes.code_records import Use
from kit.routes.languages.java_regex import regex_error
from kit.routes.simple.parser import parse_simple
from kit.semantics.java_sources import value_uses
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_ADVICE = {
    "an exception": "give throwException the class and the text",
    "a message": "build the text in Java",
}


@rule("unevaluated-expression", Level.WARNING)
def unevaluated_expression(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Java code uses an expression such as `header("id")` as if it were the value.

    These methods return an object that Camel evaluates later, for each message. Joined to a
    string, given to `constant` or set on a message, it becomes a text such as `header{id}`.

    ```java wrong
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("direct:orders").log("Order " + header("id"));
        }
    }
    ```
    ```java right
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("direct:orders").log("Order ${header.id}");
        }
    }
    ```
    """
    for use in value_uses(file, semantics, Use.IN_STRING):
        message = f"{use.at.value}() gives an expression, so the string never gets the value"
        yield Finding(use.at, message, "write ${...} in a Simple text", subject=use.at.value)

    for use in value_uses(file, semantics, Use.AS_VALUE):
        message = f"{use.at.value}() gives an expression, which {use.taker} doesn't evaluate"
        advice = "leave out constant()" if use.taker == "constant" else "pass the value itself"
        yield Finding(use.at, message, advice, subject=use.at.value)


@rule("computed-once", Level.WARNING)
def computed_once(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """The time, a counter or a random value is computed in `configure()`, which runs only once.

    Every message then gets the same value. Use a Simple function or a lambda.

    ```java wrong
    import java.util.UUID;
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("direct:orders").setHeader("id", constant(UUID.randomUUID())).to("log:out");
        }
    }
    ```
    ```java right
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("direct:orders").setHeader("id", simple("${uuid}")).to("log:out");
        }
    }
    ```
    """
    for use in value_uses(file, semantics, Use.COMPUTED_ONCE):
        if not semantics.in_tests(use.at):
            name = use.at.value
            message = f"{name}() runs once, as the route is built, so all messages get one value"
            advice = "use a Simple function, such as ${uuid} or ${date:now:...}, or a lambda"
            yield Finding(use.at, message, advice, subject=name)


@also("computed-once")
def shared_collection(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    # An empty collection that nothing fills can be shared.
    for use in value_uses(file, semantics, Use.SHARED):
        facts = semantics.facts_in(use.at.source)
        if any(map(facts.calls, ("add", "put", "append", "AndGet", "merge"))):
            message = "this object is made once, as the route is built, so all messages share it"
            yield Finding(use.at, message, "make it in a lambda", subject=use.at.value)


@also("misread-pattern")
def list_in_one_string(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for use in value_uses(file, semantics, Use.LIST_AS_TEXT):
        message = f"in() takes {quoted(use.at.value)} as one value"
        yield Finding(use.at, message, "give each value as an argument", subject=use.at.value)


@also("simple-in-other-language")
def simple_in_java_string(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for use in value_uses(file, semantics, Use.PLAIN_TEXT):
        simple = parse_simple(use.at.value, semantics.catalog)
        if simple.functions and not simple.errors and not semantics.in_tests(use.at):
            at = use.at.part(simple.functions[0].start, simple.functions[0].end)
            message = f"{quoted(at.value)} is Simple, which {use.taker} doesn't evaluate"
            advice = _ADVICE.get(use.taker.partition("'")[0], "wrap the text in simple()")
            yield Finding(at, message, advice, subject=at.value)


@also("invalid-regex")
def invalid_regex_in_code(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for use in value_uses(file, semantics, Use.REGEX):
        if COMPUTED not in use.at.value and (error := regex_error(use.at.value)):
            yield Finding(error.place_in(use.at), f"invalid regular expression: {error.message}")


@rule("text-compared-by-identity", Level.WARNING)
def text_compared_by_identity(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """The Java code of a route builder compares text with `==`, as Simple does.

    In Java that compares objects, so text that comes from a message never equals the literal.

    ```java wrong
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("direct:orders").filter(e -> e.getIn().getHeader("tier") == "gold").to("log:a");
        }
    }
    ```
    ```java right
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("direct:orders").filter(header("tier").isEqualTo("gold")).to("log:a");
        }
    }
    ```
    """
    for use in value_uses(file, semantics, Use.SAME_OBJECT):
        message = f"in Java, '{use.at.value}' compares objects, and not their text"
        yield Finding(use.at, message, "use equals()")


@also("invalid-value")
def parsed_placeholder(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for use in value_uses(file, semantics, Use.PARSED):
        message = f"Java parses {quoted(use.at.value)} as a number before Camel can resolve it"
        yield Finding(use.at, message, "give the step the text", subject=use.at.value)
