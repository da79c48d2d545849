"""Compares the project's Spring Boot, Spring and Java EE with those that the target is built on."""

import re
from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.catalog_data.upgrades import JAKARTA_PACKAGES
from kit.errors import UnavailableError
from kit.features.upgrade.change import Change
from kit.features.upgrade.rewriting.declarations import BuildText, Declared
from kit.features.upgrade.rewriting.edits import matches_in, replaced
from kit.project.binding import Runtime, release_of
from kit.project.platform_versions import spring_boot_version, spring_version
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import ChangeKind, Level

SPRING_BOOT = "org.springframework.boot"

_JAKARTA = rf"(?:{'|'.join(map(re.escape, JAKARTA_PACKAGES.split()))})\b(?!\.xa\b)"
_SPRING_6_ANNOTATIONS = r"annotation\.(?:PostConstruct|PreDestroy|Resource)\b"
"""Spring 6 still obeyed these below `javax`, and Spring 7 ignores them."""

_RENAMED_STARTERS = {"spring-boot-starter-aop": ("spring-boot-starter-aspectj", 4)}
"""The starters that Spring Boot renamed, with the major version that did so."""


def platform_changes(
    current: str | None, text: BuildText, after: Semantics, top: Text
) -> Iterator[Change]:
    """`current` is Camel's version, and `top` the place for a version that the build inherits."""
    platforms = {
        SPRING_BOOT: ("Spring Boot", spring_boot_version),
        "org.springframework": ("Spring", spring_version),
    }
    for group, (name, version_for) in platforms.items():
        declared = [it for it in text.declarations if it.group == group and release_of(it.version)]
        if group == SPRING_BOOT and after.runtime is not Runtime.SPRING_BOOT:
            continue
        if not declared:
            yield from _of_unknown_spring_boot(current, after, top) if group == SPRING_BOOT else ()
            continue
        try:
            needed = version_for(after.catalog.version, after.repositories)
        except UnavailableError as error:
            message = f"the version of {name} that {after.camel} is built on isn't known: {error}"
            at = declared[0].version_at or top
            yield Change(ChangeKind.PLATFORM_VERSION, at, message, name, level=Level.UNVERIFIED)
        else:
            yield from _older(name, declared, needed, text, after, top)
            if group == SPRING_BOOT:
                yield from _renamed_starters(text, needed)


def _of_unknown_spring_boot(current: str | None, after: Semantics, top: Text) -> Iterator[Change]:
    """Warns if a parent that can't be read may hold Spring Boot at an older major version."""
    build = after.application.build
    inherits = build and any(
        it.group == SPRING_BOOT and not it.version for it in build.dependencies
    )
    if inherits and current and reaches_spring_boot_4(current, after):
        message = f"{after.camel} is built on Spring Boot 4, and the build's version isn't known"
        advice = "check the version in the parent POM, BOM or plugin that sets it"
        yield Change(ChangeKind.PLATFORM_VERSION, top, message, "Spring Boot", advice)


def reaches_spring_boot_4(current: str, after: Semantics) -> bool:
    was, now = (it in behaviours.SPRING_BOOT_4 for it in (release_of(current), after.release))
    return after.runtime is Runtime.SPRING_BOOT and now and not was


def _older(
    name: str, declared: list[Declared], needed: str, text: BuildText, after: Semantics, top: Text
) -> Iterator[Change]:
    older = [each for each in declared if release_of(each.version)[:2] < release_of(needed)[:2]]
    if not older:
        return

    oldest = min(older, key=lambda each: release_of(each.version))
    is_major = release_of(oldest.version)[0] < release_of(needed)[0]
    yield Change(
        ChangeKind.PLATFORM_VERSION,
        oldest.version_at or top,
        f"{after.camel} is built on {name} {needed}, and the build has {oldest.version}",
        name,
        f"use {name} {needed}, and read its own release notes",
        Level.ERROR if is_major else Level.WARNING,
        edits=text.with_version(older, needed) if all(it.version_at for it in older) else (),
    )


def _renamed_starters(text: BuildText, boot: str) -> Iterator[Change]:
    for each in text.declarations:
        name, since = _RENAMED_STARTERS.get(each.artifact, ("", 0))
        if name and each.artifact_at and release_of(boot)[0] >= since:
            at, message = each.artifact_at, f"{each.artifact} is not in Spring Boot {boot}"
            kind, edits = ChangeKind.REMOVED_ARTIFACT, replaced(at, name)
            yield Change(kind, at, message, each.artifact, name, Level.ERROR, edits=edits)


def jakarta_changes(current: str, text: BuildText, after: Semantics, top: Text) -> Iterator[Change]:
    """Yields the uses of Java EE's `javax` packages, which Camel 3 was built on."""
    is_from_java_ee = () < release_of(current) < (4,)
    leaves_spring_6 = reaches_spring_boot_4(current, after)
    if not (is_from_java_ee or leaves_spring_6):
        return

    packages = _JAKARTA if is_from_java_ee else _SPRING_6_ANNOTATIONS
    kind, built_on = ChangeKind.JAKARTA_PACKAGE, f"{after.camel} is built on Jakarta EE"
    for source in after.facts_with_tests.sources_with("javax."):
        if source.path.name == "pom.xml":
            continue
        # One finding in each file is enough, since all of its names change together.
        if names := matches_in(source, rf"(?<![\w.])(javax\.{packages})"):
            old, new = names[0].value, names[0].value.replace("javax", "jakarta")
            edits = tuple(it for name in names for it in replaced(name.part(0, 5), "jakarta"))
            message = f"{built_on}, in which {old} is {new}"
            yield Change(kind, names[0], message, old, new, Level.ERROR, edits=edits)

    for each in text.declarations if is_from_java_ee else ():
        if re.match(rf"javax(\.{_JAKARTA}|\.annotation$|$)", each.group):
            message = f"{built_on}, and {each.group}:{each.artifact} has the javax packages"
            advice = "use the artifact of Jakarta EE 10 or later in its place"
            yield Change(kind, each.artifact_at or top, message, each.artifact, advice, Level.ERROR)
