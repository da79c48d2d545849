import java.io.IOException;
import org.apache.camel.LoggingLevel;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.dataformat.JsonLibrary;
import org.apache.camel.model.rest.RestBindingMode;
import org.apache.camel.model.rest.RestParamType;

public class Orders extends RouteBuilder {
    private static final String LINES = "seda:lines";

    public static class Prices {
        public int price(String line) {
            return line.length();
        }
    }

    @Override
    public void configure() {
        errorHandler(deadLetterChannel("log:dead").maximumRedeliveries(2));
        onException(IOException.class).maximumRedeliveries(3).handled(true)
            .log("Failed: ${exception.message}");
        onCompletion().to("log:done");

        restConfiguration().component("platform-http").bindingMode(RestBindingMode.off);
        rest("/orders")
            .get("/{id}").param().name("id").type(RestParamType.path).endParam().to("direct:find")
            .post().consumes("application/json").to("direct:orders");

        routeTemplate("ticker").templateParameter("name").templateParameter("period", "60000")
            .from("timer:{{name}}?period={{period}}").log("Tick of {{name}}");
        templatedRoute("ticker").routeId("minutes").parameter("name", "minutes");

        from("direct:find").routeId("find")
            .setBody(simple("${header.id}"))
            .marshal().json(JsonLibrary.Jackson);

        from("direct:orders").routeId("orders")
            .convertBodyTo(String.class)
            .setHeader("kind").xpath("/order/@kind", String.class)
            .choice()
                .when(simple("${header.kind} == 'bulk' && ${body} != null"))
                    .split(body().tokenize(",")).streaming().to(LINES)
                .endChoice()
                .otherwise()
                    .to("log:single")
            .end()
            .wireTap("log:tapped")
            .doTry()
                .bean(Prices.class, "price")
            .doCatch(Exception.class)
                .log(LoggingLevel.WARN, "Invalid")
            .doFinally()
                .removeHeaders("Camel*")
            .end();

        from(LINES + "?concurrentConsumers=2").routeId("lines")
            .filter(simple("${body} contains 'x'")).stop().end()
            .throttle(10)
            .loop(2).to("log:loop").end()
            .multicast().parallelProcessing().to("log:a", "log:b").end()
            .loadBalance().roundRobin().to("log:c", "log:d").end()
            .enrich("language:constant:found")
            .aggregate(header("kind"), AggregationStrategies.useLatest()).completionSize(10)
                .marshal().csv()
                .marshal().zipFile()
                .to("file:target/orders?fileExist=Append");
    }
}
