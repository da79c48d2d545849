"""A Gradle project as the model that a POM would give, with one version for each artifact."""

from msgspec.structs import replace

from kit.maven.model import Model
from kit.maven.pom import Declaration, Key
from kit.project.binding import KNOWN_BOMS
from kit.project.gradle.request import WHOLE_GROUP, Request, Role, Strength, precedence
from kit.project.gradle.values import UNKNOWN

_IMPOSING = (Strength.STRICT, Strength.FORCED, Strength.RULE)


def model_of(project: Declaration, requests: list[Request]) -> Model:
    """As in a POM, the first of its imports is the one that wins."""
    strongest_first = sorted(requests, key=lambda each: each.strength)[::-1]
    imposed = dict(filter(None, map(_imposed, reversed(strongest_first))))
    dependencies = [
        replace(
            each,
            version=imposed.get((each.group, each.artifact))
            or imposed.get((each.group, WHOLE_GROUP), each.version),
        )
        for each in _selected(requests, Role.DEPENDENCY)
    ]
    return Model(
        project,
        tuple(sorted(dependencies, key=lambda each: each.line)),
        {each.key: replace(each, scope="") for each in _selected(requests, Role.CONSTRAINT)},
        tuple(replace(each, scope="import") for each in _selected(strongest_first, Role.PLATFORM)),
    )


def _imposed(request: Request) -> tuple[tuple[str, str], str] | None:
    """The version that a request gives to an artifact or a group, whatever else is asked."""
    named = request.declaration
    if request.strength not in _IMPOSING or request.is_conditional or named.scope == "test":
        return None
    if request.role is not Role.PLATFORM:
        return (named.group, named.artifact), named.version

    is_known = f"{named.group}:{named.artifact}" in KNOWN_BOMS
    return ((named.group, WHOLE_GROUP), named.version) if is_known else None


def _selected(requests: list[Request], role: Role) -> list[Declaration]:
    rivals: dict[Key, list[Request]] = {}
    for each in requests:
        if each.role is role:
            rivals.setdefault(each.declaration.key, []).append(each)

    chosen = []
    for every in rivals.values():
        running = [each for each in every if each.declaration.scope != "test"] or every
        best = max(running, key=lambda it: (it.strength, precedence(it.declaration.version)))
        versions = {each.declaration.version for each in running} - {""}
        is_in_doubt = len(versions) > 1 and any(each.is_conditional for each in running)
        chosen.append(
            replace(best.declaration, version=UNKNOWN) if is_in_doubt else best.declaration
        )
    return chosen
