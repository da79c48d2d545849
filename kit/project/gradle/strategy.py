"""What a resolution strategy imposes: `force`, `useVersion`, `useTarget` and `substitute`."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kit.maven.pom import Declaration
from kit.project.binding import CAMEL, CAMEL_GROUPS
from kit.project.gradle.request import WHOLE_GROUP, Request, Role, Strength, declarations_in
from kit.project.gradle.script import STRING, Line, call_of, literals, split, uncertain
from kit.project.gradle.scripts import Scripts
from kit.project.gradle.values import UNKNOWN

_IMPOSING = (
    r"(?:^|(?<=[\s.]))(?:(?:force|useVersion|useTarget|substitute|setForcedModules)\b"
    r"(?=\s*[(\w'\"])|forcedModules(?=\s*\+?=))"
)
_STRATEGY = r"\b(?:configurations|resolutionStrategy|eachDependency|dependencySubstitution)\b"
_TEST = (
    r"[\w.]*?\b(?P<part>group|name)\s*(?P<operator>==|\.equals\(|\.startsWith\()\s*"
    rf"(?P<word>{STRING})\)?"
)


def imposing_at(text: str) -> int | None:
    """Returns the offset of a resolution strategy's call in a statement, outside strings."""
    found = re.finditer(f"{STRING}|({_IMPOSING})", text)
    return next((each.start() for each in found if each[1]), None)


def imposed_by(line: Line, start: int, scripts: Scripts) -> list[Request]:
    """Returns the requests of the call at `start`, which `imposing_at` found."""
    values = scripts.values
    name, arguments = call_of(re.sub(r"^(\w+)\s*\+?=", r"\1 ", line.text[start:]))
    # What is around the strategy picks projects and configurations. What is in it picks artifacts.
    cut = max((at for at, it in enumerate(line.blocks) if re.search(_STRATEGY, it)), default=-1) + 1
    around, within = line.blocks[:cut], line.blocks[cut:]
    conditions = [*within, *re.findall(r"(.*)->", line.text[:start])]
    is_for_tests = re.search(r"\btest[A-Z]", " ".join((*around, line.text[:start])))
    scope = "test" if is_for_tests else "compile"

    if "force" in name.lower():
        return [
            Request(each, Role.CONSTRAINT, Strength.FORCED, bool(uncertain(line.blocks)))
            for each in declarations_in(arguments, values, scope, line.number)
        ]

    version = values.of(arguments) if name == "useVersion" else UNKNOWN
    rule = Declaration(CAMEL, WHOLE_GROUP, version, scope, line=line.number)
    if name == "useVersion" and (targets := _targets(conditions, rule)) is not None:
        is_conditional = bool(uncertain(around))
        return [Request(each, Role.CONSTRAINT, Strength.RULE, is_conditional) for each in targets]

    tests = conditions if name == "useVersion" else [*conditions, line.text[start:]]
    if tests and not _may_pick_camel(" ".join(tests), scripts.has_named_camel):
        return []
    return [
        Request(replace(rule, group=group), Role.CONSTRAINT, Strength.RULE, is_conditional=True)
        for group in CAMEL_GROUPS
    ]


def _may_pick_camel(tests: str, has_named_camel: bool) -> bool:
    """Returns whether the tests may select Camel. Without literals, `has_named_camel` decides."""
    words = [word for word in literals(tests) if re.search(r"\w", word)]
    if re.search(r"(?i)camel|!=|![\w(]|\belse\b(?!\s+if)", tests):
        return True
    return any(CAMEL.startswith(word) for word in words) if words else has_named_camel


def _targets(conditions: list[str], rule: Declaration) -> list[Declaration] | None:
    """Returns the Camel artifacts that the conditions select, or None if only Gradle can tell."""
    groups, artifact = list(CAMEL_GROUPS), WHOLE_GROUP
    is_plain = bool(conditions)
    for test in _tests(conditions):
        if not test or "$" in test["word"]:
            is_plain = False
            continue

        word, is_prefix = test["word"][1:-1], "startsWith" in test["operator"]
        if test["part"] == "group":
            groups = [it for it in groups if it == word or (is_prefix and it.startswith(word))]
        elif is_prefix:
            is_plain = False
        else:
            artifact = word

    # A test for another's group rules Camel out, whatever else is tested.
    if groups and not is_plain:
        return None
    return [replace(rule, group=group, artifact=artifact) for group in groups]


def _tests(conditions: list[str]) -> Iterator[re.Match[str] | None]:
    """Yields each test that must hold, or None if it isn't a plain test of group or name."""
    for condition in conditions:
        inside = re.fullmatch(r"(?:else\s+)?if\s*\((.*)\)", condition)
        if inside and len(split(inside[1], "||")) == 1:
            yield from (re.fullmatch(_TEST, part) for part in split(inside[1], "&&"))
        else:
            yield None
