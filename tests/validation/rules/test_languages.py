from tests.marked_projects import assert_marked, steps

RULES = ["misread-jsonpath", "simple-in-other-language", "over-escaped-regex"]


def test_paths(write):
    routes = steps(
        '- setBody: {xpath: "/a[@b"}  # error: invalid-xpath',
        '- setBody: {xpath: "for $a in /a return in:header($a)"}',
        '- setBody: {xpath: "/a[{{env:REST}}"}',
        '- setBody: {jsonpath: " $.a."}  # error: invalid-jsonpath',
        '- setBody: {jsonpath: "$.a[?(@.b)][0]"}  # warning: misread-jsonpath',
        '- setBody: {jsonpath: "a.b > 1"}  # warning: misread-jsonpath',
        '- validate: {jsonpath: "a.b > 1"}',
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_simple_in_another_language(write):
    routes = steps(
        '- setBody: {constant: "Hi ${body}"}  # warning: simple-in-other-language',
        '- setBody: {groovy: "${header.a}"}  # warning: simple-in-other-language',
        "- setBody: {groovy: '\"Hi ${body}\"'}",
        '- setBody: {constant: "echo ${HOME}"}',
        '- setBody: {constant: "select :#${body}"}',
        '- setHeader: {name: CamelVelocityTemplate, constant: "${body}"}',
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_regular_expressions(write):
    routes = steps(
        "- validate: {simple: \"${body} regex '[a'\"}  # error: invalid-regex",
        '- setBody: {tokenize: {token: "(", regex: true}}  # error: invalid-regex',
        '- setBody: {tokenize: {token: "("}}  # error: misread-pattern',
        "- poll: file:a?exclude=*.tmp  # error: invalid-regex",
        r"- poll: file:a?include=.*\\.csv  # warning: over-escaped-regex",
        consumer=r"file:a?include=(?i).*\.csv",
    )
    findings = assert_marked(write({"a.camel.yaml": routes}), RULES)
    assert "antExclude=*.tmp" in [each.suggestion for each in findings]
