import pytest

from tests.marked_projects import assert_marked, steps

RULES = ["empty-body", "wrong-body-type"]
EMPTY, WRONG = (f"  # warning: {rule}" for rule in RULES)
JSON = """- setBody: {constant: '{"a": 1}'}"""

ROUTES = [
    ["- log: a", "- unmarshal: {json: {}}  # error: empty-body"],
    ["- to: file:out  # error: empty-body"],
    ["- to: file:out?allowNullBody=true"],
    ["- setHeader: {name: a, jsonpath: $.a}" + EMPTY],
    ["- filter:\n    simple: ${body.a} == 1" + EMPTY + "\n    steps: [log: a]"],
    ["- setBody: {jq: '{a: 1}'}"],
    ["- bean: {ref: a}", "- log: ${body.a}"],
    ["- setHeader: {name: a, groovy: 'exchange.in.body = [a: 1]'}", "- log: ${body.a}"],
    ["- choice:\n    when: [{constant: true, steps: [to: 'direct:a']}]", "- log: ${body.a}"],
    [JSON, "- log: ${body.a}  # error: unknown-member"],
    [JSON, "- setHeader: {name: a, xpath: /a}  # error: wrong-body-type"],
    ["- setBody: {constant: <a/>}", "- unmarshal: {json: {}}  # error: wrong-body-type"],
    [JSON, "- unmarshal: {json: {}}", "- to: http://localhost/a" + WRONG],
    [JSON, "- unmarshal: {json: {}}", "- to: http://localhost/a?httpMethod=GET"],
    [JSON, "- log: ${body.length} ${body.trim()} ${body}"],
    [JSON, "- unmarshal: {json: {}}", "- unmarshal: {json: {}}" + WRONG],
    [JSON, "- unmarshal: {json: {}}", "- to: file:out" + WRONG],
    [JSON, "- unmarshal: {json: {}}", "- marshal: {json: {}}", "- to: file:out"],
]


@pytest.mark.parametrize("lines", ROUTES, ids=lambda lines: lines[-1][2:40])
def test_the_body_is_followed(write, lines):
    assert_marked(write({"a.camel.yaml": steps(*lines)}), RULES)


def test_a_get_has_no_body(write):
    get = steps("- log: ${body[a]}" + EMPTY, consumer="platform-http:/a?httpMethodRestrict=GET")
    assert_marked(
        write({"a.camel.yaml": get + steps("- log: ${body[a]}", consumer="platform-http:/b")}),
        RULES,
    )


def test_an_interceptor_may_set_it(write):
    routes = "- interceptFrom: {steps: [bean: {ref: a}]}\n" + steps("- log: ${body.a}")
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_a_route_that_only_a_get_calls(write):
    rest = (
        "- rest: {get: [to: 'direct:a', {path: /b, to: 'direct:b'}]}\n"
        "- rest: {post: [to: 'direct:b']}\n"
    )
    only_get = steps("- log: ${body[a]}" + EMPTY, consumer="direct:a")
    both = steps("- log: ${body[a]}", consumer="direct:b")
    assert_marked(write({"a.camel.yaml": rest + only_get + both}), RULES)
