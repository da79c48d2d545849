import org.apache.camel.builder.RouteBuilder;

public class Orders extends RouteBuilder {
    @Override
    public void configure() {
        rest("/orders")
            .get("/all").to("direct:orders")
            .get("/all").to("direct:orders"); // error: duplicate-rest-verb

        from("direct:orders")
            .to("kafak:orders") // error: unknown-component
            .to("kafka:orders?broker=localhost") // error: unknown-option
            .to("file:out?fileExist=Sometimes") // error: invalid-value
            .to("timer:tick") // error: wrong-side
            .setBody(simple("${bdy}")) // error: unknown-simple-function
            .setBody().xpath("/order[") // error: invalid-xpath
            .filter(simple("${body} === 1")).stop().end(); // error: invalid-simple
    }
}
