"""Splits a rule's docstring into its prose and its examples."""

import re
from inspect import cleandoc

from kit.errors import UsageError
from kit.near_names import near_names
from kit.record import Record
from kit.validation.report import Level
from kit.validation.rule import all_rules

_FENCE = r"```(\w+)([^\n]*)\n(.*?)```\n?"
_FILE_NAMES = {
    "yaml": "routes.camel.yaml",
    "xml": "routes.camel.xml",
    "java": "Routes.java",
    "properties": "application.properties",
}
_HEADINGS = {None: "Given", "wrong": "Reported", "right": "Not reported"}


class ExampleFile(Record, frozen=True):
    """One fence, such as ```` ```yaml wrong file=NAME camel=VERSION ````."""

    name: str
    language: str
    text: str
    verdict: str | None
    """`wrong` or `right`. None for a file that belongs to both examples."""

    camel_version: str | None


class Explanation(Record, frozen=True):
    rule: str
    level: Level
    summary: str
    details: str
    files: tuple[ExampleFile, ...]

    def example(self, verdict: str) -> list[ExampleFile]:
        """Returns the files of the wrong or the right example, or none if the rule lacks it."""
        files = [file for file in self.files if file.verdict in (verdict, None)]
        return files if any(file.verdict for file in files) else []

    @property
    def markdown(self) -> str:
        """The prose with its examples, as docs/rules.md and SARIF's help show it."""
        parts = [f"{self.summary}\n\n{self.details}".strip()]
        for file in self.files:
            version = f", on Camel {file.camel_version}" if file.camel_version else ""
            parts.append(f"{_HEADINGS[file.verdict]}, in `{file.name}`{version}:")
            parts.append(f"```{file.language}\n{file.text}```")
        return "\n\n".join(parts)


def explain(rule_id: str) -> Explanation:
    rules = all_rules()
    if rule_id not in rules:
        near = near_names(rule_id, rules)
        hint = f"did you mean {', '.join(near)}?" if near else "`kit explain` lists the rules."
        raise UsageError(f"there is no rule '{rule_id}': {hint}")

    rule = rules[rule_id]
    documentation = cleandoc(rule.documentation)
    files = []
    for language, info, text in re.findall(_FENCE, documentation, re.DOTALL):
        marks = dict(word.partition("=")[::2] for word in info.split())
        verdict = next((word for word in ("wrong", "right") if word in marks), None)
        name = marks.get("file") or _FILE_NAMES[language]
        files.append(ExampleFile(name, language, text, verdict, marks.get("camel")))

    summary, _, details = re.sub(_FENCE, "", documentation, flags=re.DOTALL).partition("\n\n")
    summary = " ".join(summary.split())
    return Explanation(rule_id, rule.level, summary, details.strip(), tuple(files))
