"""Top-level handlers do the same when copied into XML routes, unlike in a routeConfiguration."""

from checks.judge.applications.steps import experiment
from checks.judge.driver import judge_files
from kit.features.conversion.convert import convert
from kit.routes.model import Dsl
from kit.sources.source import Source
from tests.routes.catalogs import catalog_of

HANDLER = "{exception: [%s], steps: [log: failed]}"
ROUTE = "from: {uri: 'timer:a', steps: [log: a]}"

FAILING = """
- from: {uri: "direct:in", steps: [to: "direct:next", setBody: {constant: after}]}
- from:
    uri: direct:next
    steps: [throwException: {exceptionType: java.lang.IllegalStateException, message: broken}]
"""
CATCHING = "- onException: {exception: [java.lang.Exception], %s, steps: [to: 'mock:out']}"
TRIAL = '{"observe": "mock:out", "expected": "x"}'
TOP_LEVEL = {
    "handled": CATCHING % "handled: {constant: 'true'}",
    "continued": CATCHING % "continued: {constant: 'true'}",
    "dead letters": "- errorHandler: {deadLetterChannel: {deadLetterUri: 'mock:out'}}",
}


def test_copies_in_the_routes_handle_a_message_as_the_original_does():
    catalog, blocks = catalog_of("4.22.3"), []
    for name, handler in TOP_LEVEL.items():
        xml = convert(Source.of("a", handler + FAILING), Dsl.YAML, Dsl.XML, catalog).text
        copied = convert(Source.of("a", xml), Dsl.XML, Dsl.YAML, catalog).text
        for form, text in (("original", handler + FAILING), ("copied", copied)):
            blocks.append(f"#### {name} {form} {TRIAL}\n{text}\n")

    verdicts = experiment("".join(blocks))
    assert {name: it.outcome for name, it in verdicts.items()} == dict.fromkeys(verdicts, "works")


def configuration(exception, more=""):
    return f"- routeConfiguration: {{{more}onException: [onException: {HANDLER % exception}]}}\n"


def test_neither_kind_of_route_configuration_means_the_same():
    # Camel only looks for a handler's class where the handler applies to a route.
    gone, real = "com.acme.Gone", "java.io.IOException"
    other = {"other.camel.yaml": f"- {ROUTE}"}
    shared = {"shared.camel.yaml": configuration(gone)}

    top_level, without_id, top_level_beside_shared, with_id = judge_files(
        [
            other | {"own.camel.yaml": f"- onException: {HANDLER % gone}"},
            other | {"own.camel.yaml": configuration(gone)},
            shared | {"own.camel.yaml": f"- onException: {HANDLER % real}\n- {ROUTE}"},
            shared
            | {
                "own.camel.yaml": configuration(real, "id: own, ")
                + f"- route: {{routeConfigurationId: own, {ROUTE}}}"
            },
        ]
    )

    assert top_level.accepted and gone in without_id.causes[-1]
    assert gone in top_level_beside_shared.causes[-1] and with_id.accepted
