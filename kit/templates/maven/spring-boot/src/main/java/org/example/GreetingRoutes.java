package org.example;

import org.apache.camel.builder.RouteBuilder;
import org.springframework.stereotype.Component;

@Component
public class GreetingRoutes extends RouteBuilder {

    @Override
    public void configure() {
        from("timer:greet?period={{greeting.period}}").routeId("timer")
            .setBody(constant("World"))
            .to("direct:greet");

        from("direct:greet").routeId("greet")
            .setBody(simple("{{greeting.text}}, ${body}!"))
            .log("${body}");
    }
}
