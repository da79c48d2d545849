"""The bodies of `configure()` that convert, each with the class that is around it."""

CLASS = """
import java.io.IOException;
import org.apache.camel.*;
import org.apache.camel.builder.*;
import org.apache.camel.model.dataformat.JsonLibrary;
import org.apache.camel.model.rest.*;

public class %s extends RouteBuilder {
    static final String OUT = "mock:out";

    public void configure() {
%s
    }
}
"""


def paragraphs(text):
    return text.strip().split("\n\n")


# Camel builds the same model from these and from their YAML.
SAME_MODEL = paragraphs("""
from("direct:a").routeId("a").autoStartup(false).log(LoggingLevel.WARN, "n", "m")
    .to(OUT, OUT + 2);

String queue = "seda:" + "q";
from(queue).toD("mock:${header.a}").toF("mock:%s", "b");

from("direct:a").choice().when(simple("${body} == 1")).to("mock:a").when()
    .simple("${body} == 2").stop().otherwise().removeHeader("a").end().to("mock:c");

from("direct:a").split(simple("${body}")).streaming().parallelProcessing().to("mock:a").end()
    .to(OUT);

from("direct:a").split().tokenize(",").convertBodyTo(String.class).end();

from("direct:a").filter().xpath("/a").setHeader("h", constant("v")).setProperty("p").header("h");

from("direct:a").unmarshal().json(JsonLibrary.Jackson, java.util.Map.class).marshal().json();

from("direct:a").multicast().stopOnException().to("mock:a", "mock:b").end().wireTap("mock:c");

from("direct:a").loop(3).copy().to("mock:a").end().to(ExchangePattern.InOnly, "seda:b");

from("direct:a").recipientList(header("to")).parallelProcessing().end().enrich("direct:b");

from("direct:a").bean(IOException.class, "toString")
    .throwException(IOException.class, "no ${body}");

from("direct:a").removeHeaders("Camel*", "CamelFileName")
    .setExchangePattern(ExchangePattern.InOut);

from("direct:a").loadBalance().roundRobin().to("mock:a").to("mock:b").end().markRollbackOnly();

from("direct:a").id("a").transform(simple("${body}", String.class)).id("t").description("d");

onException(IOException.class).maximumRedeliveries(2).redeliveryDelay(10).to("mock:failed");
from("direct:a").to(OUT);

rest("/a").get("/{id}").produces("text/plain").param().name("id").type(RestParamType.path)
    .description("The id").endParam().to("direct:a");
from("direct:a").to(OUT);
""")

# Camel's model holds Java objects for these, so their messages are compared.
SAME_MESSAGES = paragraphs("""
from("direct:in").choice().when(header("n").isGreaterThan(3)).setBody(constant("big"))
    .otherwise().setBody(constant("small"));

from("direct:in").filter(PredicateBuilder.and(header("n").isEqualTo("5"), body()
    .contains("b"), PredicateBuilder.not(header("x.y").isNotNull()))).setBody(body()
    .prepend("<").append(header("n")).append("> "));

from("direct:in").filter(header("n").in(1, 5)).setHeader("m", constant(7))
    .setHeader("f", constant(true)).setBody(constant(null));

from("direct:in").filter(PredicateBuilder.not(header("n").in(1, 5))).setBody(constant("other"));

from("direct:in").split(body(), AggregationStrategies.groupedBody())
    .setBody(bodyAs(String.class).append("!"));

from("direct:in").doTry().throwException(new IOException("gone")).doCatch(IOException.class)
    .setBody(exceptionMessage()).doFinally().setHeader("done", constant("yes")).end();

onException(IOException.class).handled(true).setBody(constant("handled"));
from("direct:in").to("direct:b").setBody(constant("late"));
from("direct:b").throwException(IOException.class, "gone");

errorHandler(deadLetterChannel("direct:dead").maximumRedeliveries(1).redeliveryDelay(1));
from("direct:in").throwException(IOException.class, "gone");
from("direct:dead").setBody(constant("dead"));
""")


def builder(body, name="Routes"):
    return CLASS % (name, body)
