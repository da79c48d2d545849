import pytest

from tests.marked_projects import assert_marked, steps

MARK = "  # warning: thrown-http-status"


def branch_for(comparison, mark=""):
    predicate = f"${{header.CamelHttpResponseCode}} {comparison}"
    return f"- filter: {{simple: '{predicate}', steps: [log: a]}}{mark}"


CATCH = "doCatch: [{exception: [java.lang.Exception], steps: [log: a]}]"

ROUTES = [
    ["- to: https://h", branch_for("== 404", MARK)],
    ["- toD: https://h/${body}", branch_for(">= 400", MARK)],
    [
        "- to: https://h?throwExceptionOnFailure=false",
        "- to: https://other",
        branch_for("== 500", MARK),
    ],
    ["- to: https://other", "- to: https://h?throwExceptionOnFailure=false", branch_for("== 500")],
    ["- to: https://h?okStatusCodeRange=200-404", branch_for("== 404")],
    ["- to: https://h", branch_for("== 204")],
    [f"- doTry: {{steps: [to: 'https://h'], {CATCH}}}", branch_for("== 404")],
    [branch_for("== 404")],
]


@pytest.mark.parametrize("lines", ROUTES, ids=range(len(ROUTES)))
def test_a_branch_for_a_status(write, lines):
    routes = steps(*lines, consumer="direct:a")
    assert_marked(write({"a.camel.yaml": routes}), ["thrown-http-status"])
