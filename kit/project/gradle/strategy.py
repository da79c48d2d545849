"""What a resolution strategy imposes: `force`, `useVersion`, `useTarget` and `substitute`."""

import re

from msgspec.structs import replace

from kit.maven.pom import Declaration
from kit.project.gradle.notation import declarations_in
from kit.project.gradle.request import WHOLE_GROUP, Request, Role, Strength
from kit.project.gradle.script import STRING, Line, call_of, literals, uncertain
from kit.project.gradle.scripts import Scripts
from kit.project.gradle.values import UNKNOWN
from kit.project.platforms import CAMEL, CAMEL_GROUPS

IMPOSING = (
    r"(?:^|(?<=[\s.]))(?:(?:force|useVersion|useTarget|substitute|setForcedModules)\b"
    r"(?=\s*[(\w'\"])|forcedModules(?=\s*\+?=))"
)
_STRATEGY = r"\b(?:configurations|resolutionStrategy|eachDependency|dependencySubstitution)\b"
_TEST = rf"[\w.]*?\b(group|name)\s*(==|\.equals\(|\.startsWith\()\s*({STRING})\)?"


def imposed_by(line: Line, start: int, scripts: Scripts) -> list[Request]:
    """`start` is where IMPOSING matches the statement."""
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
    """A rule that goes by a table or a variable needs Camel's group to be written somewhere."""
    words = [word for word in literals(tests) if re.search(r"\w", word)]
    if re.search(r"(?i)camel|!=|![\w(]|\belse\b(?!\s+if)", tests):
        return True
    return any(CAMEL.startswith(word) for word in words) if words else has_named_camel


def _targets(conditions: list[str], rule: Declaration) -> list[Declaration] | None:
    """Camel's artifacts that plain tests of the group and the name pick. None for other tests."""
    groups, artifact = list(CAMEL_GROUPS), WHOLE_GROUP
    for condition in conditions:
        inside = re.fullmatch(r"(?:else\s+)?if\s*\((.*)\)", condition)
        for part in inside[1].split("&&") if inside else [""]:
            test = re.fullmatch(_TEST, part.strip())
            if not test or "$" in test[3] or (test[1] == "name" and "starts" in test[2]):
                return None

            word = test[3][1:-1]
            if test[1] == "name":
                artifact = word
            else:
                is_prefix = "starts" in test[2]
                groups = [it for it in groups if it == word or (is_prefix and it.startswith(word))]
    return [replace(rule, group=it, artifact=artifact) for it in groups] if conditions else None
