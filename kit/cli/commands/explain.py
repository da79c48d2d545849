"""`kit explain`"""

from textwrap import indent
from typing import Annotated

import typer

from kit.features.upgrade.change import EXPLANATIONS
from kit.validation import explanation
from kit.validation.rule import all_rules


def explain(
    rule: Annotated[
        str | None,
        typer.Argument(
            help="A rule's id. Omit it to list all.",
            autocompletion=lambda: [*all_rules(), *EXPLANATIONS],
        ),
    ] = None,
) -> None:
    """Explain a rule of `kit validate` or `kit upgrade`."""
    if rule is None:
        for each in (*map(explanation.explain, all_rules()), *EXPLANATIONS.values()):
            print(f"{each.rule:<30} {each.level:<11} {each.summary}")
        return

    rule = rule.strip("[]")
    found = EXPLANATIONS.get(rule) or explanation.explain(rule)
    print(f"{found.rule} ({found.level})\n\n{found.summary}")
    if found.details:
        print(f"\n{found.details}")

    headings = {None: "Given", "wrong": "Reported", "right": "Not reported"}
    for file in found.files:
        print(f"\n{headings[file.verdict]}, in {file.name}:\n")
        print(indent(file.text.rstrip(), "    "))
