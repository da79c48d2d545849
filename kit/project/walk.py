"""Lists the files below a folder, each with its application, as git would see them."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from kit.errors import UsageError
from kit.project.application import FileKind
from kit.project.ignore_rules import IgnoreRule, is_ignored, read_rules
from kit.project.layout import Claim, Root, claim_of, folders_up, holds, kind_of, root_of
from kit.record import Record

_OUTPUT_FOLDERS = ("target", "build", "bin", "out")
"""Of Maven, Gradle, Eclipse and IntelliJ. Only beside a build file: elsewhere they are packages."""


class Folder(Record, frozen=True):
    path: str
    root: Root
    files: list[tuple[str, FileKind]]
    """Names, in no order."""


def walk(
    start: Path, *, one_application: bool = False, with_sources: bool = True
) -> Iterator[Folder]:
    """`start` itself is listed even if it is ignored, since the user named it.

    Without sources, the `src` of a build that has `src/main` is passed over.
    """
    first = root_of(start)
    followed: set[tuple[str, Path]] = set()
    pending = [(str(start), first, _rules_above(start, first), False)]

    while pending:
        path, outer, rules, through_link = pending.pop()
        if not with_sources and _is_source_set(path, outer):
            continue

        entries = _entries(path, is_named=path == str(start))
        root = outer if path == str(start) else _root_at(path, outer, entries.__contains__)
        if root != outer and (one_application or through_link or "pyvenv.cfg" in entries):
            continue

        if ".git" in entries:
            rules = read_rules(path, ".git/info/exclude")
        if ".gitignore" in entries:
            rules += read_rules(path)

        files = []
        for name, entry in entries.items():
            with suppress(OSError):  # A link that leads to itself, or a file that has just gone.
                if entry.is_dir():
                    is_link = _is_linked_folder(entry)
                    if _is_source_folder(entry, path, root, rules) and (
                        not is_link or _leads_away(entry, root, followed)
                    ):
                        pending.append((entry.path, root, rules, is_link))
                elif (kind := kind_of(name)) and _is_source_file(entry, root, rules):
                    files.append((name, kind))
        yield Folder(path, root, files)


def _entries(path: str, is_named: bool) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(path) as listing:
            return {entry.name: entry for entry in listing}
    except OSError as error:
        # Unreadable folders are commonly the data volumes of containers.
        if is_named:
            raise UsageError(f"{path!r}: {error.strerror}") from error
        return {}


def _is_source_set(path: str, root: Root) -> bool:
    below = path[len(root.folder) :].replace(os.sep, "/")
    return root.claim is Claim.BUILD and below == "/src" and holds(Path(path), "main")


def _root_at(path: str, outer: Root, has: Callable[[str], bool]) -> Root:
    claim = claim_of(has)
    return Root(path, claim) if claim >= outer.claim or has(".git") else outer


def _is_linked_folder(entry: os.DirEntry[str]) -> bool:
    if sys.platform == "win32":
        # A junction is the link that takes no privilege to make, and `is_symlink` denies it.
        tag = entry.stat(follow_symlinks=False).st_reparse_tag
        return entry.is_symlink() or tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return entry.is_symlink()


def _is_source_folder(
    entry: os.DirEntry[str], parent: str, root: Root, rules: tuple[IgnoreRule, ...]
) -> bool:
    name = entry.name
    if name.startswith(".") or name in ("node_modules", "site-packages"):
        return False
    if name in _OUTPUT_FOLDERS and root.claim is Claim.BUILD and root.folder == parent:
        is_module = claim_of(lambda file: holds(Path(entry.path), file)) is Claim.BUILD
        if not is_module:
            return False
    return not is_ignored(rules, entry.path, name, is_folder=True)


def _is_source_file(entry: os.DirEntry[str], root: Root, rules: tuple[IgnoreRule, ...]) -> bool:
    """Never a pipe or a device, whose reading would hang, nor a second name for a listed file."""
    if not entry.is_file() or entry.name.startswith(("._", ".#")):
        return False
    if entry.is_symlink():
        target, folder = Path(entry.path).resolve(), Path(root.folder).resolve()
        if target.is_relative_to(folder) and root_of(target.parent).folder == str(folder):
            inside = target.relative_to(folder).parts
            if kind_of(target.name) and not any(part.startswith(".") for part in inside):
                return False
    return not is_ignored(rules, entry.path, entry.name, is_folder=False)


def _leads_away(link: os.DirEntry[str], root: Root, followed: set[tuple[str, Path]]) -> bool:
    """Whether a linked folder adds files to the application, rather than repeating some."""
    target, folder = Path(link.path).resolve(), Path(root.folder).resolve()
    known = [folder, *(seen for owner, seen in followed if owner == root.folder)]
    if any(target.is_relative_to(each) or each.is_relative_to(target) for each in known):
        return False
    followed.add((root.folder, target))
    return True


def _rules_above(start: Path, root: Root) -> tuple[IgnoreRule, ...]:
    above = list(folders_up(start))
    if not holds(above[-1], ".git"):
        above = above[: above.index(Path(root.folder)) + 1]

    rules = read_rules(str(above[-1]), ".git/info/exclude")
    for folder, below in zip(above[:0:-1], above[-2::-1], strict=False):
        rules += read_rules(str(folder))
        if is_ignored(rules, str(below), below.name, is_folder=True):
            rules = ()
    return rules
