from tests.marked_projects import assert_marked, steps

RULES = ["mixed-up-scope", "never-set"]


def test_mixed_up(write):
    routes = steps(
        "- setVariable: {name: a, constant: x}",
        "- setHeader: {name: b, constant: x}",
        "- setProperty: {name: c, simple: '${header.c}'}",
        "- log: ${header.a}  # warning: mixed-up-scope",
        "- setBody: {exchangeProperty: b}  # warning: mixed-up-scope",
        "- setProperty: {name: d, constant: x}",
        "- log: ${header.d}",
        "- log: ${variable.a} ${header.B} ${header.c} ${header.sent}",
        consumer="kafka:in",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_code_may_set_it(write):
    routes = steps(
        "- setVariable: {name: a, constant: x}", "- bean: {ref: b}", "- log: ${header.a}"
    )
    code = 'class B { void b(Message m) { m.setHeader("a", 1); } }'
    assert_marked(write({"a.camel.yaml": routes, "B.java": code}), RULES)


def test_never_set(write):
    routes = steps(
        "- setHeader: {name: a.b, constant: x}",
        "- log: ${header.a.b} ${header.CamelAnything}",
        "- log: ${variable.global:a}",
        "- log: ${header.c}  # warning: never-set",
        "- to: http://h",
        "- log: ${header.d}",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_path_parameters(write):
    mark = "  # warning: unset-path-parameter"
    routes = [
        steps("- to: rest-openapi:#get" + mark),
        steps("- to: rest-openapi:get" + mark),
        steps("- to:\n    uri: rest-openapi" + mark + "\n    parameters: {operationId: get}"),
        steps("- to: rest-openapi:openapi.json#get?id=1"),
        steps("- setVariable: {name: id, constant: a}", "- to: rest-openapi:#get"),
        steps("- to: rest-openapi:#get", consumer="direct:a"),
        steps("- to: rest-openapi:https://h/openapi.json#get"),
    ]
    document = '{"paths": {"/a/{id}": {"get": {"operationId": "get"}}}}'
    files = {"a.camel.yaml": "".join(routes), "openapi.json": document}
    assert_marked(write(files), ["unset-path-parameter"])


def test_a_language_is_read_through_any_number_of_wrappers(write):
    routes = steps(
        "- setVariable: {name: a, constant: x}",
        "- setBody: {expression: {expression: {header: a}}}  # warning: mixed-up-scope",
        "- setBody: {expression: {expression: a}}  # error: misplaced-key",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)
