package shop;

import java.io.Serializable;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.exec.ExecBinding;

public class Orders extends RouteBuilder {
    public record Order(String item) implements Serializable {}

    @Override
    public void configure() {
        var broker = new ActiveMQConnectionFactory(
            "vm://localhost?broker.persistent=false&broker.useJmx=false");
        broker.setTrustedPackages(java.util.List.of("shop", "java.lang"));
        getContext().getRegistry().bind("broker", broker);

        from("direct:in")
            .setHeader(ExecBinding.EXEC_COMMAND_ARGS, simple("-n ${body}"))
            .to("exec:echo")
            .convertBodyTo(String.class)
            .setHeader("CamelLanguageScript", constant("${body.toUpperCase()}"))
            .to("language:simple")
            .process(exchange -> exchange.getMessage().setBody(
                new Order(exchange.getMessage().getBody(String.class))))
            .to("jms:queue:orders");

        from("jms:queue:orders")
            .setBody(simple("${body.toString()}"))
            .to("mock:out");
    }
}
