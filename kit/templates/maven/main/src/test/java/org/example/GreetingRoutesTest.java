package org.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.apache.camel.CamelContext;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.test.junit@@junit@@.CamelTestSupport;
import org.junit.jupiter.api.Test;

class GreetingRoutesTest extends CamelTestSupport {

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext context = super.createCamelContext();
        context.getPropertiesComponent().setLocation("classpath:application.properties");
        return context;
    }

    @Override
    protected RoutesBuilder createRouteBuilder() {
        return new GreetingRoutes();
    }

    @Test
    void greetsByName() {
        assertEquals("Hello, Camel!", template.requestBody("direct:greet", "Camel", String.class));
    }
}
