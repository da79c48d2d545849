package shop;

import org.apache.camel.builder.RouteBuilder;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class Shop extends RouteBuilder {
    public static void main(String[] arguments) {
        SpringApplication.run(Shop.class, arguments);
    }

    @Override
    public void configure() {
        from("direct:in").unmarshal().json().setBody(simple("${body[item]} from ${camelId}"));
    }
}
