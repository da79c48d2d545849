"""Real Camel's verdict on the statements that the tests of Java chains use."""

import pytest

from checks.languages.oracle import run_java
from tests.validation.refused_chains import IMPORTS, REFUSED, STARTED

START = "start(new RouteBuilder() { public void configure() { %s } });"
PROGRAM = """
public class Routes {
    static void start(RouteBuilder builder) {
        try (var context = new org.apache.camel.impl.DefaultCamelContext()) {
            context.addRoutes(builder);
            context.start();
            System.out.println("ok");
        } catch (Throwable error) {
            while (error.getCause() != null) error = error.getCause();
            System.out.println(error.toString().replace('\\n', ' '));
        }
    }

    public static void main(String[] arguments) {
        %s
        System.exit(0);
    }
}
"""


@pytest.mark.parametrize("version", ["4.22.3", "4.14.9"])
def test_camel_agrees(version, write):
    cases = [*REFUSED, *STARTED]
    starts = "\n".join(START % case for case in cases)
    path = write({"Routes.java": IMPORTS + PROGRAM % starts}) / "Routes.java"

    verdicts = dict(zip(cases, run_java(version, path).splitlines(), strict=True))
    assert {case: it for case, it in verdicts.items() if (it == "ok") != (case in STARTED)} == {}
