"""Finds the OpenRewrite recipes for an upgrade, in their artifact if it is available."""

import re

from kit.catalog_data import jars
from kit.catalog_data.store import Artifact, locate
from kit.errors import UnavailableError
from kit.knowledge_index.pages import line_of
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, Runtime, release_of, version_of_bom
from kit.record import Record

_GROUP = "org.apache.camel.upgrade"
_ARTIFACTS = {
    Runtime.MAIN: ("camel-upgrade-recipes", "CamelMigrationRecipe"),
    Runtime.SPRING_BOOT: ("camel-spring-boot-upgrade-recipes", "CamelSpringBootMigrationRecipe"),
}
_RECIPE_FILE = re.compile(r"META-INF/rewrite/([0-9.]+|latest)\.yaml")
_RECIPE_NAME = re.compile(r"^name: *([\w.]+MigrationRecipe)\s*$", re.MULTILINE | re.ASCII)


class Recipes(Record, frozen=True):
    command: str
    names: tuple[str, ...] = ()
    """The recipe that the command runs."""

    steps: tuple[str, ...] = ()
    """The parts of the recipe that apply between the two versions, the oldest first."""

    unverified: str | None = None
    """Says which part of the command is not verified, and why."""


def recipes_for(
    current: str | None, target: Binding, repositories: Repositories, dry_run: bool = True
) -> Recipes:
    """Returns the recipes and their command. Raises UnavailableError for an unknown target."""
    if target.runtime is Runtime.QUARKUS and target.platform_bom:
        return _of_quarkus(target.platform_bom, dry_run)
    if target.camel_version is None:
        raise UnavailableError(target.problem or "the target's Camel version isn't known")

    artifact, usual = _ARTIFACTS[target.runtime]
    # The first release of a line always has recipes, and only some of its patches do.
    coordinate = Coordinate(_GROUP, artifact, f"{line_of(target.camel_version)}.0")
    try:
        found, caveat = _recipes_in(locate(coordinate, repositories, optional=True)), None
    except UnavailableError:
        found = {}
        caveat = (
            f"{coordinate} is unavailable and may not exist. The recipes are released separately"
            " from Camel, and kit assumes the usual recipe name"
        )

    top = found.get("latest", f"{_GROUP}.{usual}")
    start, end = release_of(current or "0"), release_of(target.camel_version)
    between = [each for each in found if start < (*release_of(each), 0)[:3] <= end]
    goal = "dryRun" if dry_run else "run"
    command = (
        f"mvn org.openrewrite.maven:rewrite-maven-plugin:{goal}"
        f" -Drewrite.recipeArtifactCoordinates={coordinate} -Drewrite.activeRecipes={top}"
    )
    steps = tuple(found[each] for each in sorted(between, key=release_of) if each != "latest")
    return Recipes(command, (top,), steps, caveat)


def _of_quarkus(bom: str, dry_run: bool) -> Recipes:
    group, version = bom.partition(":")[0], version_of_bom(bom)
    command = f"mvn {group}:quarkus-maven-plugin:{version}:update -DplatformVersion={version}"
    caveat = "Quarkus's plugin chooses the recipes as it runs, so kit can't list them"
    return Recipes(command + (" -DrewriteDryRun" if dry_run else ""), unverified=caveat)


def _recipes_in(artifact: Artifact) -> dict[str, str]:
    """Returns the main recipe of each file, keyed by the version in the file's name."""
    found = {}
    with jars.opened(artifact.file) as jar:
        for file in filter(None, map(_RECIPE_FILE.fullmatch, jar.namelist())):
            if name := _RECIPE_NAME.search(jar.read(file[0]).decode()):
                found[file[1]] = name[1]
        if "latest" not in found:
            raise ValueError("it holds no recipe for the latest version")
    return found
