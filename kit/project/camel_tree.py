"""Resolves the part of a dependency tree that can hold Camel's artifacts, with few downloads.

A whole tree takes hundreds of POMs. Most belong to libraries that never depend on Camel, and
Camel's own POMs only have to be read until the needed artifacts are found.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from kit.maven.dependency_tree import DependencyTree, Focus
from kit.maven.model import Model, managed_versions
from kit.maven.model_reader import ModelReader
from kit.maven.pom import Declaration, Key
from kit.project.application import Need, unmet_needs
from kit.project.binding import CAMEL, CAMEL_GROUPS, CAMEL_QUARKUS, release_of
from kit.project.libraries import is_independent

_PLATFORM_BOMS = ("spring-boot-dependencies", "quarkus-bom")
"""They manage libraries of any group. The BOM of one library manages only that library."""

_HUBS = re.compile(r"camel-(core|main|spring-boot)(-starter)?|camel-quarkus-core")
"""They bring in the core components and languages, which builds rarely name."""

_USUAL_SUPPLIERS = {
    "camel-quarkus-platform-http": ("camel-quarkus-rest",),
    "camel-quarkus-rest": ("camel-quarkus-rest-openapi",),
}
"""These only set the order of the search, so a wrong entry costs a download and nothing else."""


class _CamelFocus(Focus):
    def __init__(self, root: Model, reader: ModelReader) -> None:
        self._root = root
        self._reader = reader

    def follows(self, model: Model, dependency: Declaration) -> bool:
        if "camel" in dependency.group + dependency.artifact or self._reader.module(dependency):
            return True

        # A library that Camel depends on doesn't depend on Camel.
        is_camels = model is not self._root and self.is_released_by_camel(model.project)
        return not is_camels and not is_independent(dependency)

    def may_manage(self, model: Model, bom: Declaration, dependency: Declaration) -> bool:
        is_platform = bom.artifact in _PLATFORM_BOMS and dependency.group not in CAMEL_GROUPS
        return is_platform or self.follows(model, bom)

    def is_released_by_camel(self, artifact: Declaration) -> bool:
        return artifact.group in CAMEL_GROUPS and not self._reader.module(artifact)


def camel_tree(
    root: Model, reader: ModelReader, highest_wins: bool, needs: Sequence[Need] | None
) -> DependencyTree:
    """Returns a tree that has all of Camel's artifacts, or with `needs` enough of them.

    That is enough to show whether each need is met, and whether Camel's versions are mixed.
    """
    focus = _CamelFocus(root, reader)
    tree = DependencyTree(root, reader, focus, highest_wins)
    if needs is None:
        tree.resolve()
        return tree

    managing = tree.management(root, Declaration(CAMEL, ""), focus)
    managed = {release for model in managing for release in _managed_releases(model)}
    opened: set[Key] = set()
    while True:
        tree.resolve(lambda each: each.key in opened or not focus.is_released_by_camel(each))
        artifacts = tree.artifacts

        # The artifacts of one release bring in only that release, so their order doesn't matter.
        releases = managed | _releases((it.group, it.version) for it in artifacts)
        if len(releases) > len({is_quarkus for is_quarkus, _ in releases}):
            tree.resolve()
            return tree

        # An exclusion can remove an artifact that another path seems to bring in.
        chosen = [each for each in tree.closed if any(map(each.excludes, artifacts))]
        if unmet := unmet_needs(needs, artifacts):
            chosen += _likely(tree.closed, unmet) or tree.closed[: max(1, len(opened) // 2)]
        if not chosen:
            return tree
        opened.update(each.key for each in chosen)


def is_managed(artifact: str, tree: DependencyTree, root: Model, reader: ModelReader) -> bool:
    """Returns whether the build or one of its BOMs gives a version to an artifact of Camel's."""
    keys = [Declaration(group, artifact).key for group in CAMEL_GROUPS]
    models = tree.management(root, Declaration(CAMEL, artifact), _CamelFocus(root, reader))
    return any(key in model.managed for model in models for key in keys)


def _likely(closed: list[Declaration], needs: list[Need]) -> list[Declaration]:
    """Returns the artifacts that usually bring in the needed ones, such as a starter for them."""
    names = {name for need in needs for name in need.artifacts}
    suppliers = {f"{name}-starter" for name in names}
    suppliers.update(supplier for name in names for supplier in _USUAL_SUPPLIERS.get(name, ()))
    named = [each for each in closed if each.artifact in suppliers]
    return named or [each for each in closed if _HUBS.fullmatch(each.artifact)]


def _releases(versions: Iterable[tuple[str, str]]) -> set[tuple[bool, tuple[int, ...]]]:
    """Returns each release, and whether it is of Camel Quarkus, which has its own numbers."""
    known = {(group, version) for group, version in versions if version and group in CAMEL_GROUPS}
    return {(group == CAMEL_QUARKUS, release_of(version)[:3]) for group, version in known}


@lru_cache(maxsize=64)  # The modules of a build share their BOMs.
def _managed_releases(model: Model) -> set[tuple[bool, tuple[int, ...]]]:
    return _releases(managed_versions(model, CAMEL_GROUPS))
