"""Which application a folder belongs to, and what a file's name and place say about it."""

import os
import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from pathlib import Path

from kit.errors import UsageError
from kit.project.application import FileKind
from kit.record import Record

GRADLE_SCRIPTS = ("build.gradle.kts", "build.gradle")
GRADLE_SETTINGS = ("settings.gradle.kts", "settings.gradle")
BUILD_FILES = ("pom.xml", *GRADLE_SCRIPTS, *GRADLE_SETTINGS)
MARKERS = ("application.properties", ".camel-kit")

_KINDS = {
    "yaml": FileKind.YAML,
    "yml": FileKind.YAML,
    "xml": FileKind.XML,
    "java": FileKind.JAVA,
    "properties": FileKind.PROPERTIES,
}
_NOT_THE_APPLICATIONS = ("pom.xml", "gradle.properties", "gradle-wrapper.properties")


class Claim(IntEnum):
    """How strongly a folder claims the files below it."""

    OWN_FILES = 0
    MARKER = 1
    BUILD = 2


class Root(Record, frozen=True):
    """The folder of an application."""

    folder: str
    claim: Claim


def claim_of(has: Callable[[str], bool]) -> Claim:
    if any(map(has, BUILD_FILES)):
        return Claim.BUILD
    return Claim.MARKER if any(map(has, MARKERS)) else Claim.OWN_FILES


def existing(path: Path) -> Path:
    """The path made absolute, with its links kept so that findings name what the user named."""
    absolute = Path(os.path.abspath(path))  # noqa: PTH100
    try:
        absolute.stat()
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else "not a valid path"
        raise UsageError(f"{str(path)!r}: {cause}") from error
    return absolute


def holds(folder: Path, name: str) -> bool:
    return os.path.exists(f"{folder}{os.sep}{name}")  # noqa: PTH110 (never raises)


def folders_up(folder: Path) -> Iterator[Path]:
    """The folder and those above it, up to the repository's root and short of the user's home."""
    home = os.path.normcase(os.path.expanduser("~"))  # noqa: PTH111 (never raises)
    yield folder
    while folder != folder.parent and not holds(folder, ".git"):
        folder = folder.parent
        if os.path.normcase(folder) == home:
            return
        yield folder


def root_of(folder: Path) -> Root:
    root = Root(str(folder), Claim.OWN_FILES)
    for above in folders_up(folder):
        claim = claim_of(lambda name: holds(above, name))  # noqa: B023 (called at once)
        if claim > root.claim:
            root = Root(str(above), claim)
        if claim is Claim.BUILD:
            break
    return root


def kind_of(name: str) -> FileKind | None:
    _, dot, extension = name.rpartition(".")
    kind = _KINDS.get(extension.lower()) if dot and name not in _NOT_THE_APPLICATIONS else None
    is_settings = kind is FileKind.YAML and name.startswith("application")
    if is_settings and re.fullmatch(r"application(-[^.]+)?\.\w+", name):
        return FileKind.APPLICATION_YAML
    return kind


def is_in_tests(folder: str, root: Root) -> bool:
    """In a source set of tests, or in the `test` folder where Camel JBang keeps them."""
    names = folder[len(root.folder) :].strip(os.sep).split(os.sep)  # noqa: PTH206
    if names[0] == "src" and len(names) > 1:
        source_set = names[1].lower()
        return source_set == "it" or source_set.startswith("test") or source_set.endswith("test")
    return names[0] in ("test", "tests")
