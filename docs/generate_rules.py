"""Writes docs/rules.md from the rules' docstrings: `python docs/generate_rules.py`."""

from pathlib import Path

from kit.validation.explanation import explain
from kit.validation.rule import all_rules

PAGE = Path(__file__).with_name("rules.md")

INTRODUCTION = """\
# Rules

`kit explain RULE` prints the same in a terminal. The tests run every example here, on Camel 4.22.3
unless it says otherwise. A rule's level is its usual one: the text says where it differs.
[Validating](validating.md) says what the levels mean, and how to suppress a finding.

| Rule | Level | Reports |
|---|---|---|"""


def page():
    rules = [explain(rule) for rule in all_rules()]
    lines = [INTRODUCTION]
    lines += [f"| [{each.rule}](#{each.rule}) | {each.level} | {each.summary} |" for each in rules]

    for each in rules:
        lines += ["", f"## {each.rule}", "", each.markdown]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
