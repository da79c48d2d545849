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
