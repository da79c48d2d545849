"""Handlers and blocks that silently do something other than meant."""

from tests.validation.pitfalls.case import warning

PARTS = 'AggregationStrategies.string("/")'
THROW = 'IN.throwException(new IOException("a"));'


def says(word):
    return f'.setBody(constant("{word}"))'


def branches(wide, narrow, **trial):
    first, second = f".when({wide}){says('wide')}", f".when({narrow}){says('narrow')}"
    return warning("unreachable-step", f"IN.choice()«{first}¦»{second}«¦{first}»;", **trial)


CASES = {
    "after stop": warning("unreachable-step", f"IN«.stop()¦»{says('a')}«¦.stop()»;"),
    "wider number first": branches('simple("${body} > 1")', 'simple("${body} >= 5")', body="7"),
    "wider number in code": branches("body().isLessThan(9)", "body().isLessThan(5)", body="1"),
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
}
