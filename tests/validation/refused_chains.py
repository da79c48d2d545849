"""Statements for a builder's `configure()`. checks/languages starts each on real Camel."""

A = 'from("direct:a")'
LOG = '.log("x")'
WHEN = ".choice().when(body().isNull())"
GROUP = f"{A}.aggregate(body(), (a, b) -> b)"
CATCH = ".doCatch(Exception.class)"

# Camel refuses to start each of these, and kit reports an error of the rule.
REFUSED = {
    f"{A};": "missing-key",
    f'{A}.routeId("a").noAutoStartup().onException(Exception.class){LOG};': "missing-key",
    f"{A}.transacted();": "missing-key",
    f"{GROUP}{LOG};": "missing-key",
    f"{GROUP}.completionTimeoutCheckerInterval(5){LOG};": "missing-key",
    f"{GROUP}.completionOnNewCorrelationGroup(){LOG};": "missing-key",
    f"{A}.aggregate(AggregationStrategies.useLatest()).body(){LOG};": "missing-key",
    f"{A}.aggregate(body()).completionSize(2){LOG};": "missing-key",
    f"{GROUP}.completionSize(2).end(){LOG};": "missing-key",
    f"{A}.idempotentConsumer(body()){LOG};": "missing-key",
    f'{A}.idempotentConsumer().header("id").eager(true){LOG};': "missing-key",
    f"{A}.filter(body().isNull()).end(){LOG};": "missing-key",
    f"{A}{LOG}.split(body());": "missing-key",
    f"{A}{LOG}.multicast().parallelProcessing();": "missing-key",
    f"{A}{LOG}.loop(2);": "missing-key",
    f'{A}{LOG}.step("s");': "missing-key",
    f"{A}{LOG}.resequence(body()).stream();": "missing-key",
    f"{A}.doTry(){CATCH}{LOG};": "missing-key",
    f"{A}.loadBalance(){LOG};": "missing-key",
    f"onException(Exception.class); {A}{LOG};": "missing-key",
    f"onCompletion().onFailureOnly(); {A}{LOG};": "missing-key",
    f"intercept(); {A}{LOG};": "missing-key",
    f"interceptFrom(); {A}{LOG};": "missing-key",
    f'interceptSendToEndpoint("log:*").skipSendToOriginalEndpoint(); {A}.to("log:a");': (
        "missing-key"
    ),
    'rest("/a").get("/b").post("/c").to("log:a");': "missing-key",
    f"{A}.split(body()).onException(Exception.class){LOG}.end(){LOG};": "misplaced-key",
    f"{A}{WHEN}.transacted(){LOG};": "misplaced-key",
    f"{A}.split(body()).saga(){LOG};": "misplaced-key",
    f"{A}.multicast().timeout(5){LOG};": "conflicting-options",
    f"{GROUP}.completionInterval(5).completionTimeout(5){LOG};": "conflicting-options",
    f"{GROUP}.completionFromBatchConsumer().discardOnAggregationFailure(){LOG};": (
        "conflicting-options"
    ),
    f"{A}.threads(5, 2){LOG};": "conflicting-options",
    f"{A}.threads(5).executorService(Executors.newCachedThreadPool()){LOG};": "conflicting-options",
    f'{A}.loadBalance().weighted(true, "1,2,3"){LOG}{LOG};': "conflicting-options",
    f"onException().handled(true).continued(true); {A}{LOG};": "conflicting-options",
    f"onException().useOriginalBody().useOriginalMessage(); {A}{LOG};": "conflicting-options",
    f'{A}.id("r"){LOG}; from("direct:b").routeId("r"){LOG};': "duplicate-id",
    f'{A}{LOG}.id("s"); from("direct:b"){LOG}.id("s");': "duplicate-id",
    f'{A}.startupOrder(1){LOG}; from("direct:b"){LOG}.startupOrder(1);': "duplicate-id",
    f"{A}.resequence(body()).stream().size(5){LOG};": "refused-call",
    f"{A}.resequence(body()).capacity(5){LOG};": "refused-call",
    f"{A}.loadBalance().random().topic(){LOG};": "refused-call",
    f"{GROUP}.completion(e -> true).completionPredicate(e -> true){LOG};": "refused-call",
    f"{A}{LOG}.endChoice(){LOG};": "refused-call",
    f"{A}{WHEN}.split(body()).filter(body().isNull()){LOG}.endChoice();": "refused-call",
    f"{A}{WHEN}{WHEN}{LOG}.otherwise(){LOG}.endChoice().otherwise(){LOG};": "refused-call",
    f"{A}.doTry(){LOG}{CATCH}.split(body()){LOG}.endDoTry();": "refused-call",
    f"{A}.doTry(){LOG}.doFinally(){LOG}.doFinally(){LOG};": "refused-call",
    f'{A}.routeId("a"){LOG}.routeId("b");': "refused-call",
    f'{A}.from("direct:b"){LOG};': "refused-call",
    'rest("/a").get().to("log:a").to("log:b");': "refused-call",
}

# Camel starts each of these, and kit reports no error.
STARTED = [
    f"{GROUP}.completionSize(2){LOG};",
    f'{GROUP}.completionSize(simple("${{header.size}}")){LOG};',
    f"{GROUP}.completion().body(b -> true){LOG};",
    f"{GROUP}.completionFromBatchConsumer(){LOG};",
    f"{A}.aggregate(AggregationStrategies.useLatest()).constant(1).completionSize(2){LOG};",
    f"{A}.aggregate().body().aggregationStrategy().body((a, b) -> b).completionSize(2){LOG};",
    f"{A}.aggregate(body(), new AggregationStrategy() {{ public boolean canPreComplete() {{"
    f" return true; }} public Exchange aggregate(Exchange a, Exchange b) {{ return b; }} }}){LOG};",
    f"var group = {GROUP}; group.completionSize(2); group{LOG};",
    f"List.of({GROUP}).forEach(each -> each.completionSize(2){LOG});",
    f"var route = {A}; List.of(route).forEach(each -> each{LOG});",
    f"{A}.idempotentConsumer(body(), new MemoryIdempotentRepository()){LOG};",
    f"{A}.idempotentConsumer().body().idempotentRepository(new MemoryIdempotentRepository()){LOG};",
    f"{A}.multicast((a, b) -> b, true).timeout(5){LOG};",
    f"{A}.resequence(body()).timeout(5).size(3){LOG};",
    f'{A}.loadBalance().weighted(true, "1,2"){LOG}{LOG};',
    f"{A}.loadBalance().sticky(body()){LOG};",
    f"{A}.resequence(body()).stream().capacity(5).timeout(5).rejectOld(){LOG};",
    f"{A}.process().message(m -> m.setBody(1));",
    f'{A}.routingSlip(constant("log:a;log:b"), ";");',
    f"{A}{WHEN}.otherwise().end();",
    f"{A}.doTry(){LOG}{CATCH}.end();",
    f"{A}.onException(Error.class).handled(true).onException(Exception.class).end(){LOG};",
    f"{A}.onCompletion(){LOG}.end(){LOG};",
    f"onException().maximumRedeliveries(2); {A}{LOG};",
    f"onException(Exception.class).onRedelivery(e -> {{}}); {A}{LOG};",
    f'{A}.nodePrefixId("a"){LOG}.id("s"); from("direct:b").nodePrefixId("b"){LOG}.id("s");',
    f'var r = {A}{LOG}; if (hashCode() > 0) r.routeId("a"); else r.routeId("b");',
]

IMPORTS = """
import java.util.List;
import java.util.concurrent.Executors;
import org.apache.camel.*;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
"""
