"""Handlers and blocks that silently do something other than meant."""

from tests.validation.pitfalls.case import error, warning

PARTS = 'AggregationStrategies.string("/")'
THROW = 'IN.throwException(new IOException("a"));'
CALLED = (
    'from("direct:called")«¦.errorHandler(noErrorHandler())».throwException(new IOException("a"));'
)
HANDLED = 'onException(IOException.class).handled(true).setBody(constant("handled"))'
CAUGHT = '.setBody(constant("caught")).end();'
SEEN = "new org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository()"
GATHER = 'sum.getIn().setBody(sum.getIn().getBody() + "+" + part.getIn().getBody());'


def says(word):
    return f'.setBody(constant("{word}"))'


def branches(wide, narrow, **trial):
    first, second = f".when({wide}){says('wide')}", f".when({narrow}){says('narrow')}"
    return warning("unreachable-step", f"IN.choice()«{first}¦»{second}«¦{first}»;", **trial)


CASES = {
    "after stop": warning("unreachable-step", f"IN«.stop()¦»{says('a')}«¦.stop()»;"),
    "wider number first": branches('simple("${body} > 1")', 'simple("${body} >= 5")', body="7"),
    "wider number in code": branches("body().isLessThan(9)", "body().isLessThan(5)", body="1"),
    "wider number in a placeholder": branches(
        'simple("${body} > {{low:1}}")', 'simple("${body} > {{high:5}}")', body="7"
    ),
    "change to the exchange that is dropped": warning(
        "discarded-result",
        'IN.enrich("direct:a", (old, reply) -> { old.getIn().setBody("both"); return «reply¦old»;'
        f' }}); from("direct:a"){says("a")};',
    ),
    "list with another delimiter": error(
        "wrong-delimiter",
        'getContext().getComponent("direct",'
        " org.apache.camel.component.direct.DirectComponent.class)"
        '.setBlock(false); IN.setHeader("slip", constant("direct:a«;¦,»direct:a"))'
        '.routingSlip(header("slip")); from("direct:a").log("a");',
    ),
    "one named file for all parts": warning(
        "discarded-result",
        'IN.setHeader(Exchange.FILE_NAME, constant("all")).split(body())'
        '.to("file:target/named-«wrong¦right?fileExist=Append»").end()'
        '.pollEnrich("file:target/named-«wrong¦right»?noop=true", 2000)'
        ".convertBodyTo(String.class);",
        body="a,b",
    ),
    "counter behind a method": warning(
        "computed-once",
        'IN.loop(2).setHeader("n")«.constant(next())¦.exchange(e -> next())»'
        '.setBody(simple("${body}${header.n}"));',
        classes="final java.util.concurrent.atomic.AtomicInteger count = new java.util.concurrent"
        ".atomic.AtomicInteger(); int next() { return count.incrementAndGet(); }",
    ),
    "wider text first": branches('body().contains("a")', 'body().startsWith("ab")', body="abc"),
    "parts of a split": warning(
        "discarded-result", f'IN.split(body()«¦, {PARTS}»).setBody(simple("${{body}}!")).end();'
    ),
    "parts from a route": warning(
        "discarded-result",
        f'IN.split(body()«¦, {PARTS}»).to("direct:part").end(); from("direct:part"){says("a")};',
    ),
    "branches of a multicast": warning(
        "discarded-result",
        f'IN.multicast(«¦{PARTS}»).to("direct:a", "direct:b");'
        f'from("direct:a"){says("a")}; from("direct:b"){says("b")};',
    ),
    "reply on completion": warning(
        "discarded-result", f'IN.onCompletion()«¦.modeBeforeConsumer()»{says("a")}.end().log("a");'
    ),
    "reply without handled": warning(
        "unhandled-reply", f"onException(Exception.class)«¦.handled(true)»{says('a')};{THROW}"
    ),
    "status with handled off": warning(
        "unhandled-reply",
        "onException(Exception.class).handled(«false¦true»)"
        f'.setHeader(Exchange.HTTP_RESPONSE_CODE, constant(400)).to("log:a");{THROW}',
    ),
    "catch of another class": warning(
        "missed-exception",
        'IN.doTry().process(e -> { if (e.getIn().getBody() != null) throw new IOException("a"); })'
        f".doCatch(«IllegalStateException¦IOException».class){CAUGHT}",
    ),
    "handler of another class": warning(
        "missed-exception",
        "onException(«IllegalArgumentException¦org.apache.camel.ValidationException».class)"
        ".handled(true); IN.validate(body().isNull());",
    ),
    "unchecked catch of Jackson": warning(
        "missed-exception",
        f"IN.doTry().unmarshal().json().endDoTry().doCatch(«RuntimeException¦IOException».class){CAUGHT}",
    ),
    "handled in the called route": warning(
        "missed-exception",
        f'{HANDLED}; IN.doTry().to("direct:called").doCatch(Exception.class){CAUGHT}{CALLED}',
    ),
    "handler of the caller": warning(
        "missed-exception", f'IN.{HANDLED}.end().to("direct:called");{CALLED}'
    ),
    "wider catch first": warning(
        "unreachable-step",
        'IN.doTry().throwException(new IOException("a"))«.doCatch(Exception.class).log("a")¦»'
        f".doCatch(IOException.class){CAUGHT}",
    ),
    "two handlers of one class": warning(
        "unreachable-step", f"{HANDLED};«onException(IOException.class).handled(true);¦»{THROW}"
    ),
    "exception in a handler": error(
        "cleared-exception",
        "onException(Exception.class).handled(true).process(e -> e.getIn().setBody("
        f"e.«getException(¦getProperty(Exchange.EXCEPTION_CAUGHT»).toString()));{THROW}",
    ),
    "default in a handler": warning(
        "discarded-result",
        'onException(IOException.class).«handled¦continued»(true).setHeader("zone", constant("a"));'
        'IN.process(e -> { throw new IOException("a"); }).setBody(simple("${header.zone}"));',
    ),
    "no case for the first": error(
        "null-old-exchange",
        f"IN.split(body(), (sum, part) -> {{ «¦if (sum == null) return part;» {GATHER}"
        ' return sum; }).log("a");',
    ),
    "null for the first": error(
        "null-old-exchange",
        'IN.aggregate(constant(1), (sum, part) -> «sum¦part»).completionSize(1).log("a");',
    ),
    "gathered and dropped": warning(
        "discarded-result",
        f"IN.split(body(), (sum, part) -> {{ if (sum == null) return part; {GATHER}"
        ' return «part¦sum»; }).log("a");',
        body="a,b",
    ),
    "text that is not set": warning(
        "discarded-result",
        "IN.process(e -> «¦e.getIn().setBody(»e.getIn().getBody(String.class).toUpperCase()«¦)»);",
    ),
    "one file for all parts": warning(
        "discarded-result",
        'IN.split(body()).to("file:target/«wrong¦right»?fileName=all«¦&fileExist=Append»").end()'
        '.pollEnrich("file:target/«wrong¦right»?noop=true", 2000).convertBodyTo(String.class);',
        body="a,b",
    ),
    "replies of recipients": warning(
        "discarded-result",
        f'IN.recipientList(constant("direct:a,direct:b"))«¦.aggregationStrategy({PARTS})»;'
        f'from("direct:a"){says("a")}; from("direct:b"){says("b")};',
    ),
    "route that is off": warning(
        "no-consumer",
        'IN.to("direct:a?block=false"); from("direct:a")«.autoStartup(false)¦».log("a");',
    ),
    "constant key": warning(
        "ineffective-key",
        f'IN.idempotentConsumer(simple("«id¦${{body}}»"), {SEEN}){says("new")};',
        messages=[{"body": "a"}, {"body": "b"}],
    ),
    "unique key": warning(
        "ineffective-key",
        f'IN.idempotentConsumer(simple("${{«exchangeId¦body»}}"), {SEEN}){says("new")};',
        messages=[{"body": "a"}, {"body": "a"}],
    ),
    "parts from a bean": warning(
        "discarded-result",
        f"IN.split(body()«¦, {PARTS}»).bean(Names.class);",
        classes='public static class Names { public String full(String a) { return a + "!"; } }',
    ),
    "log without append": warning(
        "discarded-result",
        'IN.to("file:target/«a¦b»?fileName=sales.log«¦&fileExist=Append»")'
        '.process(e -> e.getIn().setBody(new java.io.File("target/«a¦b»/sales.log").length()));',
        messages=[{"body": "a"}, {"body": "b"}],
    ),
    "body in doFinally": warning(
        "discarded-result",
        'IN.doTry().throwException(new IOException("a"))'
        f'.doCatch(Exception.class){says("failed")}.doFinally()«{says("done")}¦.log("a")».end();',
    ),
    "script for its result": warning(
        "discarded-result", 'IN.«script¦setBody»(simple("${body}!"));'
    ),
    "one header for all parts": warning(
        "discarded-result",
        'IN.setHeader("a", constant("all")).split(body())'
        '.to("file:target/«c¦d»?fileName=${header.a}«¦&fileExist=Append»").end()'
        '.process(e -> e.getIn().setBody(new java.io.File("target/«c¦d»/all").length()));',
        body="a,b",
    ),
    "pipeline for copies": warning(
        "replaced-body",
        'IN«¦.multicast()».to("direct:a", "direct:b");'
        f'from("direct:a"){says("a")}.to("mock:a"); from("direct:b").to("mock:b");',
    ),
}
