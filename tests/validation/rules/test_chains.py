import pytest

from kit.validation.report import Level
from tests.marked_projects import assert_marked, report_of
from tests.validation.refused_chains import IMPORTS, REFUSED, STARTED


def builder(code, name="Routes"):
    head = f"public class {name} extends RouteBuilder {{\npublic void configure() {{"
    return f"{IMPORTS}{head}\n{code}\n}}\n}}"


@pytest.mark.parametrize("version", ["4.22.3", "4.14.9"])
@pytest.mark.parametrize("code", [*REFUSED, *STARTED])
def test_error_if_and_only_if_camel_refuses(write, code, version):
    findings = report_of(write({"Routes.java": builder(code)}), version).findings
    errors = [each.rule for each in findings if each.level is Level.ERROR]
    assert errors == ([REFUSED[code]] if code in REFUSED else [])


@pytest.mark.parametrize(
    ("declaration", "mark"),
    [
        ("class Join implements AggregationStrategy {}", "// error: missing-key"),
        ("class Join implements AggregationStrategy, Predicate {}", ""),
        ("class Join extends com.library.Strategy {}", ""),
        ("", ""),
    ],
)
def test_strategy_may_complete_the_group(write, declaration, mark):
    code = f'from("direct:a").aggregate(body(), new Join()).log("x"); {mark}'
    assert_marked(write({"Routes.java": builder(code) + declaration}))


@pytest.mark.parametrize(
    ("version", "mark"), [("4.22.3", "// error: duplicate-id"), ("4.14.9", "")]
)
def test_step_id_twice_in_one_route(write, version, mark):
    code = f'from("direct:a").log("a").id("s").log("b").id("s"); {mark}'
    assert_marked(write({"Routes.java": builder(code)}), version=version)


MISLEADING = """
from("direct:a")
    .choice()
        .when(body().isNull())
            .log("a")
    .endChoice() // warning: misleading-indentation
    .log("b");
from("direct:b")
    .filter(body().isNull())
        .log("a")
    .log("b"); // warning: misleading-indentation
from("direct:c")
    .split(body())
        .delay(5)
        .log("a")
    .end() // warning: misleading-indentation
    .log("b");
from("direct:d")
    .split(body())
        .log("a")
        .log("b").end()
        .log("c") // warning: misleading-indentation
    .end();
from("direct:e")
    .doTry()
        .log("a")
    .doCatch(Exception.class)
        .log("b")
    .endDoTry() // warning: misleading-indentation
    .log("c");
"""
FAITHFUL = """
from("direct:a")
    .choice()
    .when(body().isNull())
    .log("a")
    .endChoice()
    .log("b");
from("direct:b").choice()
    .when(body().isNull())
        .split(body())
            .log("a")
        .endChoice()
    .otherwise()
        .log("b")
    .end()
    .log("c");
from("direct:c")
    .aggregate(body(), (a, b) -> b)
        .completionSize(2)
    .log("a");
from("direct:e")
    .split(body())
        .log("a")
    .log("b")
    .end();
from("direct:d")
    .filter(body().isNull())
\t\t.log("a")
    .log("b");
"""
NESTED = """
from("direct:a")
    .choice()
        .when(body().isNull())
            .choice()
                .when(body().isNull())
                    .log("a")
            .endChoice()
        .when(body().isNotNull()) %s
            .log("b")
    .end();
"""


@pytest.mark.parametrize("code", [MISLEADING, FAITHFUL])
def test_indentation(write, code):
    assert_marked(write({"Routes.java": builder(code)}), ["misleading-indentation"])


@pytest.mark.parametrize(
    ("version", "mark"), [("4.22.3", "// warning: misleading-indentation"), ("4.0.0", "")]
)
def test_end_choice_follows_the_bound_version(write, version, mark):
    folder = write({"Routes.java": builder(NESTED % mark)})
    assert_marked(folder, ["misleading-indentation"], version)


def test_a_rest_option_needs_a_verb_before_it(write):
    code = """
        import org.apache.camel.builder.RouteBuilder;

        public class Routes extends RouteBuilder {
            public void configure() {
                rest("/a").type(String.class).post().to("log:a"); // error: refused-call
                rest("/b").post().type(String.class).to("log:b");
            }
        }
    """
    assert_marked(write({"Routes.java": code}), ["refused-call"])
