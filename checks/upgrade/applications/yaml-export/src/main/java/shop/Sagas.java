package shop;

import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.saga.InMemorySagaService;

public class Sagas extends RouteBuilder {
    @Override
    public void configure() throws Exception {
        getContext().addService(new InMemorySagaService());
    }
}
