"""Suggestions from an application's own names have a limit, unless the names are few."""

from kit.semantics import own_names
from tests.marked_projects import report_of, steps


def suggestions(write, keys):
    properties = "".join(f"shop.key{number}.address=a\n" for number in range(keys))
    typos = (f"- log: '{{{{shop.key{number}.adress}}}}'" for number in range(20))
    folder = write({"application.properties": properties, "a.camel.yaml": steps(*typos)})
    findings = [it for it in report_of(folder).findings if it.rule == "undefined-placeholder"]
    assert len(findings) == 20
    return [each.suggestion for each in findings if each.suggestion]


def test_many_names_are_compared_up_to_a_limit(write, monkeypatch):
    monkeypatch.setattr(own_names, "MAX_COMPARISONS", 6000)

    assert 0 < len(suggestions(write, 600)) < 20


def test_few_names_are_always_compared(write, monkeypatch):
    monkeypatch.setattr(own_names, "MAX_COMPARISONS", 0)

    assert len(suggestions(write, 30)) == 20
