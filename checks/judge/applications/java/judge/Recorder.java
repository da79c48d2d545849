package judge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.EventNotifierSupport;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.support.LoggingExceptionHandler;
import org.apache.camel.util.json.JsonObject;

/** Listens to Camel's events, and keeps the exceptions that were handled and those that were not. */
final class Recorder {
    private record Failure(Throwable exception, boolean awaited) { }

    volatile Throwable startFailure;
    volatile long lastActivity = System.currentTimeMillis();
    volatile int finishedExchanges;
    volatile Runnable afterSending = () -> { };

    private final Set<CamelContext> started = ConcurrentHashMap.newKeySet();
    private final List<Failure> failures = new CopyOnWriteArrayList<>();
    private final List<Throwable> handled = new CopyOnWriteArrayList<>();
    private final StepTracer tracer;

    Recorder(boolean traceSteps) {
        tracer = traceSteps ? new StepTracer() : null;
    }

    void attach(CamelContext context) {
        if (tracer != null) {
            context.setSourceLocationEnabled(true);
            context.getCamelContextExtension().addInterceptStrategy(tracer);
        }
        // A runtime may replace the management strategy until the context is initialised.
        context.addLifecycleStrategy(new LifecycleStrategySupport() {
            @Override
            public void onContextInitializing(CamelContext initialising) {
                initialising.getManagementStrategy().addEventNotifier(new EventNotifierSupport() {
                    @Override
                    public void notify(CamelEvent event) {
                        record(event);
                    }
                });
            }
        });
    }

    boolean hasStarted(CamelContext context) {
        return started.contains(context);
    }

    boolean hasFailed(Throwable exception) {
        return failures.stream().anyMatch(failure -> failure.exception() == exception);
    }

    boolean hasUnawaitedFailure() {
        return failures.stream().anyMatch(failure -> !failure.awaited());
    }

    JsonObject results() {
        JsonObject results = new JsonObject();
        results.put("failures", failures.stream().limit(20).map(failure -> {
            JsonObject described = located(failure.exception());
            described.put("awaited", failure.awaited());
            return described;
        }).toList());
        results.put("handled", handled.stream().limit(20).map(this::located).toList());
        results.put("steps", tracer == null ? List.of() : tracer.steps());
        return results;
    }

    JsonObject located(Throwable exception) {
        JsonObject described = describe(exception);
        if (tracer != null) {
            described.put("step", tracer.stepThatThrew(exception));
        }
        return described;
    }

    static JsonObject describe(Throwable exception) {
        JsonObject described = new JsonObject();
        described.put("causes", chain(exception).stream().map(Throwable::toString).toList());
        return described;
    }

    /** Returns the exception and its causes, outermost first. */
    static List<Throwable> chain(Throwable exception) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable each = exception; each != null && !chain.contains(each); each = each.getCause()) {
            chain.add(each);
        }
        return chain;
    }

    private void record(CamelEvent event) {
        if (event instanceof CamelEvent.ExchangeEvent) {
            lastActivity = System.currentTimeMillis();
        }

        if (event instanceof CamelEvent.CamelContextStartedEvent it) {
            started.add(it.getContext());
        } else if (event instanceof CamelEvent.CamelContextStartupFailureEvent it) {
            startFailure = it.getCause();
        } else if (event instanceof CamelEvent.RouteStartedEvent it) {
            watchPolls(it.getRoute().getConsumer());
        } else if (event instanceof CamelEvent.ExchangeSentEvent) {
            afterSending.run();
        } else if (event instanceof CamelEvent.ExchangeFailureHandlingEvent it) {
            noteHandling(it.getExchange());
        } else if (event instanceof CamelEvent.ExchangeCompletedEvent || event instanceof CamelEvent.ExchangeFailedEvent) {
            noteEnd(((CamelEvent.ExchangeEvent) event).getExchange());
        }
    }

    private void noteEnd(Exchange exchange) {
        finishedExchanges++;
        Throwable exception = exchange.getException() != null ? exchange.getException() : sentToClient(exchange);
        if (exception != null) {
            handled.remove(exception);
            failures.add(new Failure(exception, isAwaited(exchange)));
        }
    }

    /** An HTTP consumer such as netty-http's clears an unhandled exception once it has answered with 500. */
    private static Throwable sentToClient(Exchange exchange) {
        var state = exchange.getExchangeExtension();
        // A doCatch leaves the same state, but removes the failure's route.
        boolean cleared = state.isFailureHandled() && state.isErrorHandlerHandledSet() && !state.isErrorHandlerHandled()
                && exchange.getProperty(Exchange.FAILURE_ROUTE_ID) != null;
        return cleared ? exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class) : null;
    }

    /** A handler may take over what failed another exchange. If it gives up, its own exchange fails later. */
    private void noteHandling(Exchange exchange) {
        Throwable caught = exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
        if (caught != null) {
            failures.removeIf(failure -> chain(caught).contains(failure.exception()));
            handled.add(caught);
        }
    }

    /** Says whether a caller, or the parent of a split or a multicast, gets this exchange's exception. */
    private static boolean isAwaited(Exchange exchange) {
        if (exchange.getProperty(Exchange.AGGREGATED_SIZE) != null) {
            return false;
        }
        boolean queued = exchange.getFromEndpoint() != null
                && exchange.getFromEndpoint().getEndpointUri().startsWith("seda:");
        boolean part = Stream.of(Exchange.SPLIT_INDEX, Exchange.MULTICAST_INDEX, Exchange.RECIPIENT_LIST_ENDPOINT)
                .anyMatch(name -> exchange.getProperty(name) != null);
        boolean called = Arrays.stream(new Throwable().getStackTrace())
                .anyMatch(frame -> frame.getClassName().endsWith("ProducerTemplate"));
        boolean tapped = Thread.currentThread().getName().endsWith("WireTap");
        return exchange.getPattern().isOutCapable() || called || (part && !queued && !tapped);
    }

    /** A poll that fails has no exchange, and so no event. Only the consumer's handler hears of it. */
    private void watchPolls(Object consumer) {
        if (!(consumer instanceof DefaultConsumer it && it.getExceptionHandler() instanceof LoggingExceptionHandler logger)) {
            return;
        }
        it.setExceptionHandler(new ExceptionHandler() {
            @Override
            public void handleException(Throwable exception) {
                handleException(null, null, exception);
            }

            @Override
            public void handleException(String message, Throwable exception) {
                handleException(message, null, exception);
            }

            @Override
            public void handleException(String message, Exchange exchange, Throwable exception) {
                logger.handleException(message, exchange, exception);
                boolean awaited = exchange != null && exchange.getPattern().isOutCapable();
                if (exception != null && !awaited && !hasFailed(exception)) {
                    failures.add(new Failure(exception, false));
                }
            }
        });
    }
}
