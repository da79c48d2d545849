import pytest

from tests.marked_projects import assert_marked, steps

MARK = "  # warning: stream-read-twice"
STREAM = "- convertBodyTo: {type: java.io.InputStream}"

ROUTES = [
    ["- log: ${body}", "- to: file:out" + MARK, "- to: file:copy"],
    ["- to: file:out", "- unmarshal: {json: {}}" + MARK],
    ["- filter:\n    jsonpath: $.a\n    steps:\n      - to: file:out" + MARK],
    ["- setHeader: {name: a, xpath: /a}", "- setHeader: {name: b, xpath: /b}" + MARK],
    ["- convertBodyTo: {type: String}", "- log: ${body}", "- to: file:out"],
    ["- setProperty: {name: a, simple: '${body}'}", "- to: file:out"],
    ["- filter: {simple: '${body} != null', steps: [to: 'file:out']}"],
    ["- choice: {when: [{header: a, steps: [to: 'file:a']}], otherwise: {steps: [to: 'file:b']}}"],
]


@pytest.mark.parametrize("lines", ROUTES, ids=lambda lines: " ".join(lines)[2:70])
def test_with_and_without_caching(write, lines):
    routes = steps(STREAM, *lines, consumer="direct:a")
    files = {
        "a.camel.yaml": routes,
        "application.properties": "camel.main.stream-caching-enabled=false",
    }
    assert_marked(write(files), ["stream-read-twice"])

    files = {"a.camel.yaml": routes.replace(MARK, ""), "application.properties": ""}
    assert_marked(write(files), ["stream-read-twice"])
