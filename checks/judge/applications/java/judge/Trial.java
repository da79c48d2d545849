package judge;

import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.spi.BrowsableEndpoint;
import org.apache.camel.util.json.JsonObject;

/** Sends a trial's messages to a started context, and waits for what comes out. */
final class Trial {
    private static final Set<String> SCHEDULERS = Set.of("timer", "scheduler", "quartz", "cron", "sql");
    // Camel's own timeouts, such as that of a direct endpoint with no consumer, take 30 seconds.
    private static final long MILLIS_PER_MESSAGE = 45_000;
    private static final long MILLIS_WHILE_BUSY = 40_000;
    private static final long MILLIS_WHILE_REPEATING = 10_000;

    private final JsonObject trial;
    private final CamelContext context;
    private final Recorder recorder;
    private final BooleanSupplier exiting;
    private final Observer observer;
    private final List<JsonObject> refusals = new CopyOnWriteArrayList<>();
    private HttpClient client;

    Trial(JsonObject trial, CamelContext context, Recorder recorder, BooleanSupplier exiting) {
        this.trial = trial;
        this.context = context;
        this.recorder = recorder;
        this.exiting = exiting;
        this.observer = new Observer(context, trial.getString("observe"));
    }

    JsonObject run() throws InterruptedException {
        recorder.afterSending = observer::collect;
        List<JsonObject> messages = trial.get("entry") == null ? List.of() : trial.getCollection("messages");

        boolean unanswered = false;
        for (JsonObject message : messages) {
            Thread sender = new Thread(() -> send(message), "sender");
            sender.start();
            sender.join(MILLIS_PER_MESSAGE);
            unanswered = sender.isAlive();
            if (unanswered || !refusals.isEmpty()) {
                break;
            }
        }
        if (!unanswered) {
            awaitQuiet();
        }

        JsonObject results = new JsonObject();
        results.put("routes", context.getRoutes().size());
        results.put("unanswered", unanswered);
        results.put("refusals", refusals);
        results.put("observed", observer.outputs().stream().limit(50).map(Observer.Output::labelled).toList());
        results.put("as_expected", isAsExpected());
        return results;
    }

    private void send(JsonObject message) {
        String entry = trial.getString("entry");
        try {
            if (entry.startsWith("http://")) {
                call(request(entry, message));
                return;
            }

            var pattern = observer.wantsReplies() ? ExchangePattern.InOut : ExchangePattern.InOnly;
            Exchange reply = context.createProducerTemplate().send(entry, pattern, exchange -> {
                exchange.getIn().setBody(message.get("body"));
                headers(message).forEach((name, value) -> exchange.getIn().setHeader(name, narrowed(value)));
            });
            if (reply.getException() != null) {
                throw reply.getException();
            }
            String text = observer.wantsReplies() ? Observer.text(reply) : "";
            observer.addReply(text, text);
        } catch (Exception failure) {
            refusals.add(recorder.located(failure));
            // A caller would print what no error handler has logged.
            if (!recorder.hasFailed(failure)) {
                failure.printStackTrace();
            }
        }
    }

    private static HttpRequest request(String entry, JsonObject message) {
        try {
            return builder(entry, message).build();
        } catch (IllegalArgumentException failure) {
            throw new IllegalStateException("The judge could not write the trial's request", failure);
        }
    }

    private static HttpRequest.Builder builder(String entry, JsonObject message) {
        String body = Objects.toString(message.get("body"), "");
        String method = message.getStringOrDefault("method", body.isEmpty() ? "GET" : "POST");
        var request = HttpRequest.newBuilder(URI.create(entry).resolve(message.getStringOrDefault("path", entry)))
                .timeout(Duration.ofMillis(MILLIS_PER_MESSAGE * 2))
                .method(method.toUpperCase(), HttpRequest.BodyPublishers.ofString(body));
        if (!body.isEmpty()) {
            boolean json = body.startsWith("{") || body.startsWith("[");
            request.setHeader("Content-Type", json ? "application/json" : body.startsWith("<") ? "application/xml" : "text/plain");
        }
        headers(message).forEach((name, value) -> request.setHeader(name, String.valueOf(value)));
        return request;
    }

    private void call(HttpRequest request) throws IOException, InterruptedException {
        if (client == null) {
            client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        }
        var response = client.send(request, HttpResponse.BodyHandlers.ofString());
        observer.addReply(response.body(), response.statusCode() + " " + response.body());
    }

    /** Waits until nothing has moved for a while: a short while if the outcome is already known. */
    private void awaitQuiet() throws InterruptedException {
        long begin = System.currentTimeMillis();
        long patience = trial.getLong("patience");
        while (!exiting.getAsBoolean()) {
            long now = System.currentTimeMillis();
            boolean busy = isBusy();
            if (busy) {
                recorder.lastActivity = now;
            }
            boolean failed = !refusals.isEmpty() || recorder.hasUnawaitedFailure();
            boolean known = failed || (!busy && recorder.finishedExchanges > 0 && isAsExpected());
            long quiet = now - Math.max(begin, recorder.lastActivity);
            long wanted = failed ? Math.min(patience, 500) : known ? patience / 3 : patience;

            boolean enough = failed || (known && repeats()) ? now - begin > wanted : !busy && quiet > wanted;
            if (enough || now - begin > (repeats() && !busy ? MILLIS_WHILE_REPEATING : MILLIS_WHILE_BUSY)) {
                // The error handler logs a failure just after its event.
                Thread.sleep(failed ? patience / 20 : 0);
                return;
            }
            Thread.sleep(Math.min(100, patience / 3));
        }
    }

    /** A queue's consumer may sleep for a second after the start, so waiting messages count too. */
    private boolean isBusy() {
        return context.getInflightRepository().size() > 0 || context.getRoutes().stream().anyMatch(route ->
                route.getEndpoint().getEndpointUri().matches("(seda|stub):.*")
                        && context.getRouteController().getRouteStatus(route.getId()).isStarted()
                        && route.getEndpoint() instanceof BrowsableEndpoint queue && !queue.getExchanges().isEmpty());
    }

    private boolean isAsExpected() {
        String expected = trial.getString("expected");
        if (expected == null) {
            return true;
        }
        return matches(expected, Observer.Output::text) || matches(expected, Observer.Output::labelled);
    }

    private boolean matches(String expected, Function<Observer.Output, String> form) {
        List<String> texts = observer.outputs().stream().map(form).toList();
        String wanted = normalised(expected);
        String observed = normalised(String.join("|", texts));
        return observed.equals(wanted) || (trial.get("entry") == null && repeats() && observed.startsWith(wanted + "|"));
    }

    /** Says whether a scheduler keeps the application busy for ever. */
    private boolean repeats() {
        return context.getRoutes().stream().map(route -> route.getEndpoint().getEndpointUri())
                .anyMatch(uri -> SCHEDULERS.contains(uri.split(":")[0]) && !uri.contains("repeatCount"));
    }

    /** Line ends after a body, and their kind, make no difference. */
    private static String normalised(String text) {
        return text.replace("\r\n", "\n").replaceAll("\n+\\|", "|").strip();
    }

    private static Map<String, Object> headers(JsonObject message) {
        return message.getMapOrDefault("headers", Map.of());
    }

    private static Object narrowed(Object value) {
        if (!(value instanceof BigDecimal number)) {
            return value;
        }
        if (number.scale() > 0) {
            return number.doubleValue();
        }
        return number.longValue() == number.intValue() ? (Object) number.intValue() : (Object) number.longValue();
    }
}
