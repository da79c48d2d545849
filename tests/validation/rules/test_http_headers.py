import pytest

from tests.marked_projects import assert_marked, steps

RULES = ["missing-bridge-endpoint", "leftover-http-header"]
BRIDGE, LEFT = "  # error: missing-bridge-endpoint", "  # warning: leftover-http-header"

GET = "- setHeader: {name: CamelHttpMethod, constant: GET}"

AFTER_A_REQUEST = [
    ["- to: https://h/a" + BRIDGE],
    ["- toD: https://h/a/${header.id}" + BRIDGE],
    ["- enrich: {constant: 'https://h/a'}" + BRIDGE],
    ["- removeHeader: {name: CamelHttpPath}", "- to: https://h/a" + BRIDGE],
    ["- removeHeaders: {pattern: 'CamelHttp*'}", "- to: https://h/a"],
    ["- setHeader: {name: CamelHttpUri, constant: 'https://h/b'}", "- to: https://h"],
    ["- to: https://h?bridgeEndpoint=true"],
    ["- to: https://h/a?bridgeEndpoint=true" + LEFT],
    ["- toD: https://h/a/${header.id}?bridgeEndpoint=true"],
    ["- to: https://h/a?skipControlHeaders=true"],
    ["- script: {groovy: 'headers.clear()'}", "- to: https://h/a"],
    [
        "- filter: {simple: '${body} == 1', steps: [removeHeaders: {pattern: '*'}]}",
        "- to: https://h/a",
    ],
    ["- to: https://h?bridgeEndpoint=true", "- to: https://other" + BRIDGE],
]


@pytest.mark.parametrize("lines", AFTER_A_REQUEST, ids=lambda lines: lines[0][2:50])
def test_a_call_after_a_request(write, lines):
    routes = steps(*lines, consumer="platform-http:/in/{id}")
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_the_request_is_followed_into_called_routes(write):
    rest = "- rest: {get: [{path: /a, to: direct:a}]}\n"
    called = steps("- to: direct:b", consumer="direct:a") + steps(
        "- filter:\n    simple: ${body} == 1\n    steps:\n"
        "      - to: https://h/a  # warning: missing-bridge-endpoint",
        "- to: https://h/b" + BRIDGE,
        consumer="direct:b",
    )
    assert_marked(write({"a.camel.yaml": rest + called}), RULES)


def test_a_get_sends_no_body(write):
    lines = ("- removeHeader: {name: CamelHttpUri}", "- setBody: {constant: text}")
    get = "platform-http:/a?httpMethodRestrict=GET"
    routes = steps(*lines, "- to: https://h" + LEFT, consumer=get)
    routes += steps(*lines, "- to: https://h?httpMethod=POST", consumer=get.replace("/a", "/b"))
    assert_marked(write({"a.camel.yaml": routes}), RULES)


@pytest.mark.parametrize(
    "second",
    [
        "https://other/b?page=2" + LEFT,
        "https://other/b",
        "https://h/a",
        "https://other/b?skipControlHeaders=true",
    ],
)
def test_a_query_from_an_earlier_call(write, second):
    query = "- setHeader: {name: CamelHttpQuery, constant: a=1}"
    assert_marked(
        write({"a.camel.yaml": steps(query, "- to: https://h/a", f"- to: {second}")}), RULES
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["- setHeader: {name: CamelHttpQuery, constant: a=1}", "- to: https://h?key=2" + LEFT],
        ["- setHeader: {name: CamelHttpUri, constant: /orders}", "- to: https://h" + LEFT],
        [GET, "- to: https://h/a", "- setBody: {constant: text}", "- to: https://h/b" + LEFT],
        [GET, "- to: https://h/a", "- to: https://h/b"],
    ],
    ids=range(4),
)
def test_a_header_of_the_routes_own(write, lines):
    assert_marked(write({"a.camel.yaml": steps(*lines)}), RULES)
