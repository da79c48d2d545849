from kit.validation.rules import endpoints
from tests.marked_projects import report_of, steps


def test_a_rule_that_fails_is_unverified_and_hides_nothing(write, monkeypatch):
    monkeypatch.setattr(endpoints, "can_be_polled", lambda component: 1 / 0)
    monkeypatch.delenv("KIT_DEBUG", raising=False)
    folder = write({"a.yaml": steps("- to: log:a?levl=1", consumer="https://host")})

    findings = [(each.rule, each.level, each.line) for each in report_of(folder).findings]
    assert findings == [("wrong-side", "unverified", 1), ("unknown-option", "error", 4)]
