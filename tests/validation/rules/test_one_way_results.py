import pytest

from tests.marked_projects import assert_marked, steps

RESULT = "- setBody: {simple: 'Dear ${body}'}"
MARK = "  # warning: discarded-result"


@pytest.mark.parametrize(
    ("consumer", "call", "called"),
    [
        ("direct:in", "wireTap: {uri: 'direct:a'}", [RESULT + MARK]),
        ("direct:in", "wireTap: {uri: 'direct:a'}", [RESULT, "- to: log:a"]),
        ("timer:in", "to: seda:a", [RESULT + MARK]),
        ("timer:in", "to: seda:a?waitForTaskToComplete=Always", [RESULT]),
        ("timer:in", "to: direct:a", [RESULT]),
        ("direct:in", "to: seda:a", [RESULT]),
    ],
)
def test_a_result_for_a_caller(write, consumer, call, called):
    routes = steps(f"- {call}", "- to: log:out", consumer=consumer)
    routes += steps(*called, consumer="seda:a" if "seda" in call else "direct:a")
    assert_marked(write({"a.camel.yaml": routes}), ["discarded-result"])
