package org.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.apache.camel.ProducerTemplate;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
class GreetingRoutesTest {

    @Autowired
    ProducerTemplate template;

    @Test
    void greetsByName() {
        assertEquals("Hello, Camel!", template.requestBody("direct:greet", "Camel", String.class));
    }
}
