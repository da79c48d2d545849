package acme;

import org.apache.camel.builder.RouteBuilder;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Fails in the way that the property "fault" names, on the line whose comment names it too. */
@SpringBootApplication
public class App extends RouteBuilder {
    private static final String ONCE = "timer:once?repeatCount=1&delay=1";

    public static void main(String[] arguments) {
        SpringApplication.run(App.class, arguments);
    }

    @Override
    public void configure() {
        switch (System.getProperty("fault")) {
            case "unknown-option" -> from(ONCE).routeId("one")
                    .to("file:out?filname=a.txt"); // unknown-option
            case "no-consumer" -> from(ONCE).routeId("two")
                    .to("direct:nobody?timeout=10"); // no-consumer
            case "number" -> from(ONCE).routeId("three")
                    .process(exchange -> Integer.parseInt("a")); // number
            case "type-conversion" -> from(ONCE).setBody(constant("x"))
                    .convertBodyTo(java.util.Date.class); // type-conversion
            default -> { }
        }
    }
}
