"""The tree that kit reads from a chain of calls, against the one that Camel builds from it."""

import pytest

from checks.languages.oracle import run_java
from kit.routes.reading import read_java
from kit.sources.source import Source
from tests.routes.catalogs import catalog_of

CHAINS = """
.choice().when(P).to(A).when(P).log(A).otherwise().to(A).end().log(A)
.choice().when(P).split(body()).to(A).endChoice().otherwise().log(A).end().to(A)
.choice().when(P).split(body()).to(A).end().endChoice().otherwise().log(A).end().to(A)
.choice().when(P).choice().when(P).to(A).otherwise().log(A).end().log(A).end().to(A)
.choice().when(P).wireTap(A).end().log(A).end().to(A)
.choice().when(P).recipientList(body()).endChoice().otherwise().log(A)
.doTry().to(A).doCatch(Exception.class).log(A).doFinally().to(A).end().log(A)
.doTry().filter(P).to(A).endDoTry().doCatch(Exception.class).log(A).end().to(A)
.circuitBreaker().to(A).onFallback().log(A).end().to(A)
.circuitBreaker().resilience4jConfiguration().timeoutEnabled(true).end().to(A).end().log(A)
.multicast().pipeline().to(A).log(A).end().pipeline(A, A).to(A).end().log(A)
.filter(P).delay(1).to(A).end().log(A).end().to(A)
.filter(P).throttle(1).to(A).end().log(A).end().to(A)
.filter(P).threads().to(A).end().log(A).end().to(A)
.filter(P).wireTap(A).to(A).end().log(A)
.filter(P).recipientList(body()).to(A).end().log(A)
.filter(P).routingSlip(body()).to(A).end().log(A)
.filter(P).dynamicRouter(body()).to(A).end().log(A)
.filter(P).validate(P).to(A).end().log(A)
.filter(P).sample().to(A).end().log(A)
.filter(P).sort(body()).to(A).end().log(A)
.filter(P).sort().body().to(A).end().log(A)
.filter(P).claimCheck().to(A).end().log(A)
.filter(P).enrich(A).to(A).end().log(A)
.filter(P).enrich().simple(A).to(A).end().log(A)
.filter(P).pollEnrich().simple(A).to(A).end().log(A)
.filter(P).setHeader(A).simple(A).marshal().json().end().log(A)
.loop(2).step().to(A).end().log(A).end().to(A)
.loadBalance().roundRobin().to(A).to(A).end().log(A)
.aggregate(body()).completionSize(1).to(A).end().log(A)
.idempotentConsumer(body()).to(A).end().resequence(body()).log(A).end().to(A)
.doTry().to(A).doCatch(Exception.class).filter(P).to(A).end().end().log(A)
.onException(Exception.class).handled(true).to(A).end().onCompletion().log(A).end().to(A)
"""

PROGRAM = """
import java.util.stream.Collectors;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.*;

public class Routes extends RouteBuilder {
    static final String A = "a";

    public void configure() {
        org.apache.camel.Predicate P = body().isNull();
        %s
    }

    static String tree(OptionalIdentifiedDefinition<?> step) {
        var children = new java.util.ArrayList<OptionalIdentifiedDefinition<?>>();
        if (step instanceof ChoiceDefinition choice) {
            children.addAll(choice.getWhenClauses());
            children.add(choice.getOtherwise());
        } else if (step instanceof ProcessorDefinition<?> block) {
            children.addAll(block.getOutputs());
        } else if ((Object) step instanceof WhenDefinition when) {
            children.addAll(when.getOutputs());
        } else if ((Object) step instanceof OtherwiseDefinition otherwise) {
            children.addAll(otherwise.getOutputs());
        } else if ((Object) step instanceof OnFallbackDefinition fallback) {
            children.addAll(fallback.getOutputs());
        }
        if (step instanceof CircuitBreakerDefinition breaker) {
            children.remove(breaker.getOnFallback());
            children.add(breaker.getOnFallback());
        }
        var trees = children.stream().filter(child -> child != null).map(Routes::tree);
        return step.getShortName() + trees.collect(Collectors.joining(" ", "[", "]"));
    }

    public static void main(String[] arguments) {
        Routes routes = new Routes();
        routes.setCamelContext(new org.apache.camel.impl.DefaultCamelContext());
        routes.configure();
        routes.getRouteCollection().getRoutes().forEach(route -> System.out.println(tree(route)));

        var random = new java.util.Random(1);
        for (int count = Integer.parseInt(arguments[0]); count > 0; count--) {
            routes.printRandomChain(random);
        }
    }

    // Makes random calls among those that the last result has, and prints them with their tree.
    void printRandomChain(java.util.Random random) {
        String[] calls = ("choice choice when(P) when(P) when(P) when(P) otherwise otherwise log(A)"
            + " log(A) log(A) filter(P) wireTap(A) threads doTry doCatch(X) doCatch(X) doFinally"
            + " end end end endChoice endChoice endDoTry circuitBreaker onFallback").split(" ");
        var values = java.util.Map.of("P", body().isNull(), "A", A, "X", Exception.class);
        var types = java.util.Map.of(
            "P", org.apache.camel.Predicate.class, "A", String.class, "X", Class.class);

        RouteDefinition route = from(A);
        Object current = route;
        String chain = "";
        for (int length = 0; length < 14; ) {
            String[] call = calls[random.nextInt(calls.length)].split("[()]");

            // These calls would mostly fail, and leave few long chains.
            boolean isRisky = call[0].equals("endChoice") && !chain.contains("when")
                || call[0].equals("endDoTry") && !chain.contains("doTry")
                || chain.endsWith("choice()") && !call[0].equals("when");
            if (isRisky && random.nextInt(30) > 0) continue;

            String text = "." + call[0] + "(" + (call.length > 1 ? call[1] : "") + ")";
            try {
                Class<?> type = current.getClass();
                current = call.length > 1
                    ? type.getMethod(call[0], types.get(call[1]))
                        .invoke(current, values.get(call[1]))
                    : type.getMethod(call[0]).invoke(current);
                chain += text;
                length++;
            } catch (java.lang.reflect.InvocationTargetException refusal) {
                System.out.println(chain + text + " refused");
                return;
            } catch (ReflectiveOperationException absent) {
                continue;
            }
        }
        System.out.println(chain + " " + tree(route));
    }
}
"""

NOT_STEPS = {"from", "simple", "constant", "javaCode", "json", "exception", "handled"}
NOT_STEPS |= {"correlationExpression", "resilience4jConfiguration", "roundRobinLoadBalancer"}


def tree(step):
    children = [child for child in step.children if child.name not in NOT_STEPS]
    children.sort(key=lambda child: child.name == "otherwise")
    return f"{step.name}[{' '.join(map(tree, children))}]"


@pytest.mark.parametrize("version", ["4.22.3", "4.14.9"])
def test_nesting(version, write):
    chains = CHAINS.strip().splitlines()
    code = PROGRAM % "\n".join(f"from(A){chain};" for chain in chains)
    path = write({"Routes.java": code}) / "Routes.java"

    real = run_java(version, path, "0").splitlines()
    read = map(tree, read_java(Source.read(path), catalog_of(version)).steps[: len(chains)])
    differences = [each for each in zip(chains, read, real, strict=True) if each[1] != each[2]]
    assert differences == []


def repeats_a_single_branch(step):
    names = [child.name for child in step.children]
    is_repeated = any(names.count(name) > 1 for name in ("otherwise", "onFallback", "doFinally"))
    return is_repeated or any(map(repeats_a_single_branch, step.children))


@pytest.mark.parametrize("version", ["4.22.3", "4.14.9", "4.11.0", "4.6.0"])
def test_random_chains(version, write):
    path = write({"Routes.java": PROGRAM % ""}) / "Routes.java"
    differences = []
    for line in run_java(version, path, "3000").splitlines():
        chain, real = line.split(" ", 1)
        if version in ("4.14.9", "4.11.0") and "onFallback" in chain:
            continue  # These releases forget the parent of a fallback's steps, and then may fail.

        file = read_java(Source.of("A.java", f"from(A){chain};"), catalog_of(version))
        read = "refused" if file.call_errors else tree(file.steps[0])

        # Camel keeps only the last of such branches, or refuses them when it starts the route.
        if read != real and not repeats_a_single_branch(file.steps[0]):
            differences.append(f"{chain}\nkit:   {read}\nCamel: {real}")
    assert not differences, "\n".join(sorted(differences, key=len)[:4])
