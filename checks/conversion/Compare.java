import java.nio.file.*;
import java.util.*;
import org.apache.camel.*;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.*;
import org.apache.camel.support.*;
import org.apache.camel.xml.LwModelToXMLDumper;

/** Writes the model of each builder and of its YAML, and what both do with a message. */
public class Compare {
    public static void main(String[] names) throws Exception {
        for (String name : names) {
            for (String form : List.of("java", "yaml")) {
                try (var context = new DefaultCamelContext()) {
                    if (form.equals("java")) {
                        context.addRoutes((RoutesBuilder) Class.forName(name).getConstructor().newInstance());
                    } else {
                        var file = ResourceHelper.resolveResource(context, "file:" + name + ".yaml");
                        PluginHelper.getRoutesLoader(context).loadRoutes(file);
                    }
                    Files.writeString(Path.of(name + "." + form + ".out"), describe(context));
                }
            }
        }
    }

    /** Replaces a clause, as in when().simple(...), with its language, as a start does. */
    static void settle(ProcessorDefinition<?> step) {
        step.preCreateProcessor();
        if (step instanceof ChoiceDefinition choice) choice.getWhenClauses().forEach(WhenDefinition::preCreateProcessor);
        step.getOutputs().forEach(Compare::settle);
    }

    static String describe(DefaultCamelContext context) throws Exception {
        var routes = context.getRouteDefinitions();
        if (routes.stream().noneMatch(each -> each.getEndpointUrl().equals("direct:in"))) {
            var model = new StringBuilder("<all>");
            for (var each : routes) each.getOutputs().forEach(Compare::settle);
            for (var each : routes) model.append(new LwModelToXMLDumper().dumpModelAsXml(context, each));
            for (var each : context.getRestDefinitions()) model.append(new LwModelToXMLDumper().dumpModelAsXml(context, each));
            return model + "</all>";
        }

        context.start();
        Exchange reply = context.createProducerTemplate().request("direct:in", exchange -> {
            exchange.getIn().setBody("a,b");
            exchange.getIn().setHeader("n", 5);
        });
        var parts = new TreeMap<>(reply.getMessage().getHeaders());
        parts.put("body", reply.getMessage().getBody());
        parts.put("exception", reply.getException());
        parts.replaceAll((key, value) -> value == null ? "null" : value.getClass().getName() + " " + value);
        return parts.toString();
    }
}
