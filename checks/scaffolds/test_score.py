"""Generated tests pass on working applications, and fail on broken ones."""

from contextlib import closing

from checks.judge.applications.builds import Builds
from checks.judge.applications.project import Project
from checks.scaffolds.running import ScaffoldedProject
from checks.scaffolds.score import scores

ROUTES = """
package shop;

import org.apache.camel.builder.RouteBuilder;

public class Routes extends RouteBuilder {
    public void configure() {
        errorHandler(deadLetterChannel("log:dead"));
        onException(IllegalStateException.class).handled(true);
        onException(ArithmeticException.class).continued(true);

        from("direct:dead").process(e -> work(IllegalArgumentException::new));
        from("direct:handled").process(e -> work(IllegalStateException::new));
        from("direct:continued").process(e -> work(ArithmeticException::new));
        from("direct:caught")
            .doTry().process(e -> work(RuntimeException::new))
            .doCatch(Exception.class).doFinally().log("done").end();
        from("direct:tapped").wireTap("direct:tap");
        from("direct:tap").process(e -> work(IllegalStateException::new));
    }

    static void work(java.util.function.Supplier<RuntimeException> failure) {
        /* failure */
    }
}
"""
GUESSED = """
package shop;

import java.util.Optional;

public class Routes extends org.apache.camel.builder.RouteBuilder {
    public void configure() {
        errorHandler(deadLetterChannel("log:dead"));
        from("direct:in").process(e -> Optional.of(e.getIn().getBody(String.class))
            .map(String::getBytes).filter(it -> it.length TEST).orElseThrow());
    }
}
"""


def test_a_few_shared_applications_score(shared, tmp_path):
    names = ("ok-java-dotry-onwhen-finally", "ok-yaml-rest-binding")
    found = list(scores([shared / "cases/applications" / each for each in names], tmp_path))
    assert [(each.passes, each.fails_when_broken) for each in found] == [(True, True)] * 2, found


def test_the_other_runtimes_pass(shared, tmp_path):
    names = ("ok-java-log-text-inside-filter", "ok-props-quarkus-profile-keys")
    folders = [shared / "cases/applications" / each for each in names]
    found = list(scores(folders, tmp_path, breaking=False))
    assert {it.runtime for it in found if it.passes} == {"spring-boot", "quarkus"}, found


def test_no_handler_hides_a_failure(shared, write):
    pom = (shared / "cases/applications/ok-java-loop-variables/pom.xml").read_text()
    sources = {
        "working": ROUTES,
        "failing": ROUTES.replace("/* failure */", "throw failure.get();"),
    }
    for name, routes in sources.items():
        folder = write({f"{name}/pom.xml": pom, f"{name}/src/main/java/shop/Routes.java": routes})

    with closing(Builds()) as builds:
        tested = ScaffoldedProject(Project(folder / "working"), folder / "tested", builds)
        assert tested.run("working") == (6, [], [])
        tested.use(builds.of(Project(folder / "failing"))[0])
        failures = tested.run("failing").failures
    assert len([each for each in failures if "The message failed" in each]) == 5, failures


def test_a_wrong_guess_is_skipped_unless_no_message_is_accepted(shared, write):
    pom = (shared / "cases/applications/ok-java-loop-variables/pom.xml").read_text()
    results = {}
    with closing(Builds()) as builds:
        for name, test in (("some", "> 4"), ("none", "> 400")):
            routes = GUESSED.replace("TEST", test)
            folder = write(
                {f"{name}/pom.xml": pom, f"{name}/src/main/java/shop/Routes.java": routes}
            )
            tested = ScaffoldedProject(Project(folder / name), folder / f"{name}-tested", builds)
            results[name] = tested.run(name)

    assert (results["some"].failures, len(results["some"].skipped)) == ([], 1), results
    assert "accept none of the messages" in "".join(results["none"].failures), results
