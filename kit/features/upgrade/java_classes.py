"""Finds the classes that the project names and that the target's jars lack."""

import re
from collections.abc import Iterator
from contextlib import suppress

from kit.catalog_data.upgrades import RENAMED, RENAMED_CLASSES
from kit.class_path.release_jars import Artifact, ReleaseJars
from kit.errors import UnavailableError
from kit.features.upgrade.change import Change
from kit.features.upgrade.rewriting.edits import Edits, matches_in, replaced, together
from kit.project.binding import CAMEL, CAMEL_SPRING_BOOT
from kit.record import Record
from kit.routes.java_dsl.syntax import JavaFile, java_file
from kit.semantics.model import Semantics
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text
from kit.validation.report import ChangeKind, Level

_CAMEL_CORE = """
    api core-model support util base-engine core-engine base core-processor core-languages main
"""
_CODE = (".java", ".kt", ".groovy")


class Library(Record, frozen=True):
    """Two releases of Camel, or of Spring Boot."""

    name: str
    package: str
    old: ReleaseJars
    new: ReleaseJars
    is_certain: bool = True
    """Whether `new` knows every artifact that the build will have."""


def camel_library(current: str, after: Semantics) -> Library:
    build = after.application.build
    declared = list(build.dependencies if build else ())
    with suppress(UnavailableError):
        declared += after.classpath.artifacts if build else ()

    # A starter or an extension has no classes of Camel's, but the artifact that it wraps has.
    names = (re.sub("-starter$|(?<=camel)-quarkus", "", each.artifact) for each in declared)
    modules = [name for name in dict.fromkeys(names) if name.startswith("camel-")]
    modules += [f"camel-{RENAMED[it[6:]]}" for it in modules if it[6:] in RENAMED]
    artifacts = [(CAMEL_SPRING_BOOT if it == "camel-spring-boot" else CAMEL, it) for it in modules]
    core = [(CAMEL, f"camel-{name}") for name in _CAMEL_CORE.split()]

    workspace, repositories = after.application.workspace, after.repositories
    old, new = (
        ReleaseJars(CAMEL, version, artifacts, core, workspace, repositories)
        for version in (current, after.catalog.version)
    )
    return Library(after.camel, CAMEL, old, new)


def class_changes(library: Library, after: Semantics) -> Iterator[Change]:
    """Covers imports and full names in code, and names such as `#class:...` in any other file."""
    pattern = rf"(?<![\w.])({re.escape(library.package)}(?:\.[a-z]\w*)*\.[A-Z]\w*)"
    doubts: dict[str, Change] = {}
    for source in after.facts_with_tests.sources_with(f"{library.package}."):
        for at in matches_in(source, pattern):
            is_own = after.facts_with_tests.declares_type(at.value.rpartition(".")[2])
            if is_own or library.new.load(at.value) or not _is_in_use(at, after):
                continue

            home = library.old.artifact_of(at.value) if library.old.load(at.value) else None
            if home is None:
                cause = next(iter(library.old.unavailable.values()), None)
            elif library.new.open(home) and library.new.load(at.value):
                continue
            elif (successor := _successor(at.value, library)) or library.new.open(home):
                yield _removed(at, home, successor, library, after)
                continue
            else:
                cause = library.new.unavailable[home]
            if cause:
                doubts.setdefault(cause, _doubt(at, cause))
    yield from doubts.values()


def _doubt(at: Text, cause: str) -> Change:
    message = (
        f"this class, and others in its jar, can't be compared: {cause.partition('. Tried')[0]}"
    )
    return Change(ChangeKind.REMOVED_CLASS, at, message, at.value, None, Level.UNVERIFIED)


def _removed(
    at: Text, home: Artifact, successor: str | None, library: Library, after: Semantics
) -> Change:
    edits: Edits = ()
    if successor and (library.is_certain or after.jars(after.in_tests(at)).has_class(successor)):
        edits = _renamed(at, successor, after)
    elif successor:
        _, artifact = library.new.artifact_of(successor) or home
        successor = f"use {successor}, which is in {artifact}"

    is_certain = at.source.path.suffix in _CODE and (library.is_certain or successor)
    level = Level.ERROR if is_certain else Level.WARNING
    message = f"the class {at.value} is not in {library.name}"
    subject, kind = at.value.rpartition(".")[2], ChangeKind.REMOVED_CLASS
    return Change(kind, at, message, subject, successor, level, home[1], edits=edits)


def _successor(name: str, library: Library) -> str | None:
    """Returns the one class of the same name that is new in the target, or a known rename."""
    simple_name = name.rpartition(".")[2]
    if renamed := RENAMED_CLASSES.get(simple_name):
        found = library.new.classes_named(renamed)
    else:
        found = [it for it in library.new.classes_named(simple_name) if not library.old.load(it)]
    return found[0] if len(found) == 1 else None


def _renamed(at: Text, successor: str, after: Semantics) -> Edits:
    old, new = at.value.rpartition(".")[2], successor.rpartition(".")[2]
    edits = replaced(at, successor)
    file = parsed(at.source, after)
    if old == new or file is None or not file.imports(old):
        return edits

    words = (file.text(node) for node in file.occurrences(old, file.root))
    # A full name has a finding of its own.
    alone = (it for it in words if it.source.lines[it.line - 1][: it.column - 1][-1:] != ".")
    return together(edits, *(replaced(word, new) for word in alone))


def _is_in_use(at: Text, after: Semantics) -> bool:
    """Whether a name is outside the comments of Java."""
    file = parsed(at.source, after)
    node = file.node_at(at) if file and not file.translation else None
    return node is None or not node.type.endswith("comment")


def parsed(source: Source, after: Semantics) -> JavaFile | None:
    if source.path.suffix in _CODE:
        with suppress(UnreadableError):
            return java_file(source, after.application.workspace)
    return None
