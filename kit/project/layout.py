"""Which repository and application a folder belongs to, and what kind each file is."""

import os
import re
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

from kit.errors import UsageError
from kit.paths import folder_above, path_in
from kit.project.application import FileKind
from kit.record import Record
from kit.workspace.workspace import Workspace, query

GRADLE_SCRIPTS = ("build.gradle.kts", "build.gradle")
GRADLE_SETTINGS = ("settings.gradle.kts", "settings.gradle")
BUILD_FILES = ("pom.xml", *GRADLE_SCRIPTS, *GRADLE_SETTINGS)
MARKERS = ("application.properties", ".camel-kit")

TRANSLATED_SUFFIXES = (".kt", ".groovy")
"""The endings of the Kotlin and Groovy files that kit reads by translating them into Java."""

_PROJECT_MARKS = (*BUILD_FILES, *MARKERS, "src/main", ".mvn", ".hg", ".svn")

_KINDS = {
    "yaml": FileKind.YAML,
    "yml": FileKind.YAML,
    "xml": FileKind.XML,
    "java": FileKind.JAVA,
    "properties": FileKind.PROPERTIES,
    **dict.fromkeys(("kt", "kts", "groovy", "scala", "clj", "jsh"), FileKind.OTHER_JVM),
}


class Claim(IntEnum):
    """How strongly a folder claims the files below it."""

    OWN_FILES = 0
    MARKER = 1
    SOURCES = 2
    """It has `src/main`, but no build file."""

    BUILD = 3


class Root(Record, frozen=True):
    """The folder of an application, and the workspace of its repository."""

    folder: str
    claim: Claim
    workspace: Workspace


def existing(path: Path, workspace: Workspace | None = None) -> Path:
    """Returns the absolute path, or raises UsageError. Links are kept, as the user named them."""
    absolute = Path(os.path.abspath(path))
    try:
        if workspace is None or workspace.status(absolute).kind is None:
            absolute.stat()
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else "not a valid path"
        raise UsageError(f"{str(path)!r}: {cause}") from error
    return absolute


def folders_up(folder: Path) -> Iterator[Path]:
    """Yields the folder and those above it, up to git's root but not the user's home."""
    yield folder
    while not os.path.exists(path_in(folder, ".git")) and _parent_of(str(folder)):
        folder = folder_above(folder)
        yield folder


def workspace_of(folder: Path | str, other: Workspace | None = None) -> Workspace:
    """Returns the workspace of the repository that holds an absolute folder.

    `other` is any workspace of the same run or server, whose memory is then shared.
    """
    other = other or Workspace(Path(os.devnull))
    return other.at(_repository_of(other.at(os.devnull), str(folder)) or str(folder))


def leaves_repository(path: Path) -> bool:
    """Returns whether an absolute path is in a repository, but a link leads it out of there."""
    outside = Workspace(Path(os.devnull))
    top = _repository_of(outside, str(path.parent))
    return top is not None and not outside.at(top).contains(path)


@query
def _repository_of(workspace: Workspace, folder: str) -> str | None:
    """Returns git's root, or else the highest folder that looks like part of a project."""

    def holds(name: str) -> bool:
        return workspace.status(os.path.join(folder, name)).kind is not None

    if holds(".git"):
        return folder
    if (parent := _parent_of(folder)) and (above := _repository_of(workspace, parent)):
        return above
    return folder if any(map(holds, _PROJECT_MARKS)) else None


def _parent_of(folder: str) -> str | None:
    parent = os.path.dirname(folder)
    is_home = os.path.normcase(parent) == os.path.normcase(os.path.expanduser("~"))
    return None if parent == folder or is_home else parent


def root_of(folder: Path | str, other: Workspace | None = None) -> Root:
    """Returns the application that a folder belongs to. `other` is as for `workspace_of`."""
    return _root_of(workspace_of(folder, other), str(folder))


@query
def _root_of(workspace: Workspace, folder: str) -> Root:
    if folder != str(workspace.root):
        outer = _root_of(workspace, os.path.dirname(folder))
        if not starts_another(outer, folder):
            return outer
    return Root(folder, claim_of(workspace, folder), workspace)


def starts_another(outer: Root, folder: str) -> bool:
    """Returns whether a folder is an application of its own, and not a part of `outer`."""
    claim = claim_of(outer.workspace, folder)
    if claim >= outer.claim or ".git" in outer.workspace.names_in(folder):
        return True
    is_source = (folder + os.sep).startswith(os.path.join(outer.folder, "src", ""))
    return claim is Claim.MARKER and outer.claim is Claim.SOURCES and not is_source


def claim_of(workspace: Workspace, folder: str) -> Claim:
    names = set(workspace.names_in(folder))
    if not names.isdisjoint(BUILD_FILES):
        return Claim.BUILD
    if "src" in names and "main" in workspace.names_in(os.path.join(folder, "src")):
        return Claim.SOURCES
    return Claim.OWN_FILES if names.isdisjoint(MARKERS) else Claim.MARKER


def is_build_file(name: str) -> bool:
    return name in ("pom.xml", "gradle.properties") or name.endswith((".gradle", ".gradle.kts"))


def kind_of(name: str) -> FileKind | None:
    _, dot, extension = name.rpartition(".")
    kind = _KINDS.get(extension.lower()) if dot else None
    if kind is None or is_build_file(name) or name == "gradle-wrapper.properties":
        return None

    if kind is FileKind.YAML and re.fullmatch(r"application(-[^.]+)?\.\w+", name):
        return FileKind.APPLICATION_YAML
    return kind


def kind_in_folder(name: str, folder: str, workspace: Workspace) -> FileKind | None:
    """Adds JavaScript to `kind_of`, but only in the places where Camel would load it."""
    if not name.endswith(".js"):
        return kind_of(name)
    beside = (it for it in workspace.names_in(folder) if ".camel." in it or it == MARKERS[0])
    is_loaded = os.path.basename(folder) == "camel" or any(beside)
    return FileKind.OTHER_JVM if is_loaded else None


def is_in_tests(folder: str, root: Root) -> bool:
    """Returns whether a folder is in a test source set, or in Camel JBang's `test` folder."""
    names = folder[len(root.folder) :].strip(os.sep).split(os.sep)
    if names[0] == "src" and len(names) > 1:
        source_set = names[1].lower()
        return source_set == "it" or source_set.startswith("test") or source_set.endswith("test")
    return names[0] in ("test", "tests")
