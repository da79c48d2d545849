package org.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import org.apache.camel.ProducerTemplate;
import org.junit.jupiter.api.Test;

@QuarkusTest
class GreetingRoutesTest {

    @Inject
    ProducerTemplate template;

    @Test
    void greetsByName() {
        assertEquals("Hello, Camel!", template.requestBody("direct:greet", "Camel", String.class));
    }
}
