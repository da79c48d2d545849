import pytest

from tests.marked_projects import assert_marked, steps

MARK = "  # warning: replaced-body"
BOTH = "- setBody: {simple: '${body} for ${header.tier}'}"
KEEP = "- setHeader: {name: tier, simple: '${body}'}"
LOOKUP = steps("- to: https://h", KEEP, consumer="direct:tier")

ROUTES = [
    ["- enrich: {constant: direct:tier}", BOTH + MARK],
    ["- to: direct:tier", BOTH + MARK],
    ["- to: https://h", KEEP, BOTH + MARK],
    ["- to: https://h", KEEP, "- log: ${body} for ${header.tier}"],
    ["- to: https://h", KEEP, "- to: https://other", BOTH],
    ["- to: https://h", "- setHeader: {name: tier, simple: '${body.length}'}", BOTH],
    [KEEP, BOTH],
    [KEEP, "- enrich: {constant: 'https://h'}", BOTH],
    [
        "- setVariable: {name: order, simple: '${body}'}",
        "- to: direct:tier",
        "- setBody: {variable: order}",
        BOTH,
    ],
]


@pytest.mark.parametrize("lines", ROUTES, ids=range(len(ROUTES)))
def test_a_lookup_and_the_body(write, lines):
    routes = steps(*lines, consumer="direct:in") + LOOKUP
    assert_marked(write({"a.camel.yaml": routes}), ["replaced-body"])


def test_the_boolean_of_an_action(write):
    code = """
        import org.apache.camel.builder.RouteBuilder;
        class Routes extends RouteBuilder {
            public static class Audit {
                public boolean record(String entry) { return true; }
                public boolean isKnown(String entry) { return true; }
            }
            public void configure() {
                from("direct:a").bean(Audit.class, "record")
                    .transform(simple("${body} received"));  // warning: replaced-body
                from("direct:b").bean(Audit.class, "isKnown").transform(simple("Known: ${body}"));
            }
        }
    """
    assert_marked(write({"Routes.java": code}), ["replaced-body"])


def test_several_endpoints_in_one_call(write):
    code = """
        import org.apache.camel.builder.RouteBuilder;
        class Routes extends RouteBuilder {
            public void configure() {
                from("direct:a").to("direct:claim", "direct:order");  // warning: replaced-body
                from("direct:b").multicast().to("direct:claim", "direct:order");
                from("direct:c").to("direct:trim", "direct:order");
                from("direct:d").to("direct:claim").to("direct:order");
                from("direct:trim").transform(simple("${body.trim()}"));
                from("direct:claim").setBody(simple("Claim ${body}")).to("file:claims");
                from("direct:order").setBody(simple("Order ${body}")).to("file:orders");
            }
        }
    """
    assert_marked(write({"Routes.java": code}), ["replaced-body"])
