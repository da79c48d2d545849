package judge;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

import org.apache.camel.AsyncCallback;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.spi.InterceptStrategy;
import org.apache.camel.support.LoggerHelper;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.apache.camel.util.json.JsonObject;

/** Notes what the exchange holds after each step, and which step threw each exception. It reads no stream. */
final class StepTracer implements InterceptStrategy {
    private static final int MOST_STEPS = 300;
    private static final int LONGEST_TEXT = 120;

    private final List<JsonObject> steps = new CopyOnWriteArrayList<>();
    private final Map<Throwable, String> throwers = Collections.synchronizedMap(new IdentityHashMap<>());

    @Override
    public Processor wrapProcessorInInterceptors(CamelContext context, NamedNode node, Processor target, Processor next) {
        return new DelegateAsyncProcessor(target) {
            @Override
            public boolean process(Exchange exchange, AsyncCallback callback) {
                try {
                    return processor.process(exchange, synchronous -> {
                        note(node, exchange, exchange.getException());
                        callback.done(synchronous);
                    });
                } catch (RuntimeException | Error failure) {
                    note(node, exchange, failure);
                    throw failure;
                }
            }
        };
    }

    List<JsonObject> steps() {
        return List.copyOf(steps);
    }

    /** Returns the source location of the innermost step that threw the exception or one of its causes. */
    String stepThatThrew(Throwable exception) {
        return Recorder.chain(exception).stream().map(throwers::get).filter(Objects::nonNull)
                .reduce((outer, inner) -> inner).orElse("");
    }

    private void note(NamedNode node, Exchange exchange, Throwable exception) {
        String location = Objects.toString(LoggerHelper.getLineNumberLoggerName(node), "");
        if (exception != null) {
            throwers.putIfAbsent(exception, location);
        }
        if (steps.size() >= MOST_STEPS) {
            return;
        }

        JsonObject step = new JsonObject();
        step.put("eip", node.getShortName());
        step.put("label", shortened(node.getLabel()));
        step.put("location", location);
        step.put("pattern", exchange.getPattern().name());
        step.put("body", value(exchange.getMessage().getBody()));
        step.put("headers", values(exchange.getMessage().getHeaders()));
        step.put("properties", values(exchange.getAllProperties()));
        step.put("variables", values(exchange.hasVariables() ? exchange.getVariables() : Map.of()));
        step.put("exception", exception == null ? "" : exception.toString());
        steps.add(step);
    }

    private static Map<String, JsonObject> values(Map<String, Object> named) {
        Map<String, JsonObject> values = new TreeMap<>();
        named.forEach((name, value) -> values.put(name, value(value)));
        return values;
    }

    private static JsonObject value(Object value) {
        JsonObject described = new JsonObject();
        described.put("type", value == null ? "null" : value.getClass().getTypeName());
        try {
            described.put("text", value == null ? "" : shortened(value.toString()));
        } catch (RuntimeException failure) {
            described.put("text", "");
        }
        return described;
    }

    private static String shortened(String text) {
        return text == null ? "" : text.substring(0, Math.min(text.length(), LONGEST_TEXT));
    }
}
