"""Lists an application's files, as its build and git see them."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from kit.project.application import ProjectFile, UnreadPath
from kit.project.git_index import is_tracked
from kit.project.ignore_rules import IgnoreRules, is_ignored, parse_rules
from kit.project.layout import (
    Claim,
    Root,
    claim_of,
    is_in_tests,
    kind_in_folder,
    kind_of,
    root_of,
    starts_another,
)
from kit.record import Record
from kit.sources.source import UnreadableError
from kit.workspace.workspace import LEAVES_THE_REPOSITORY, EntryKind, Workspace, query

_OUTPUT_FOLDERS = ("target", "build", "bin", "out")
"""Of Maven, Gradle, Eclipse and IntelliJ. Only beside a build file: elsewhere they are packages."""

_EVERYTHING = parse_rules(["*"], "")
"""The rules within an ignored folder, where only tracked files count."""


class Listing(Record, frozen=True):
    files: tuple[ProjectFile, ...]
    unread: tuple[UnreadPath, ...]
    nested: tuple[str, ...]
    """The folders at which other applications start."""


def listing_of(root: Root, start: str | None = None, *, with_sources: bool = True) -> Listing:
    """Lists an application's folder, or the folder `start`, even if git ignores that.

    Without sources, the `src` of a build that has `src/main` is passed over.
    """
    first = start or root.folder
    key = (Listing, root.folder, root.claim, first, with_sources)
    return root.workspace.get(key, lambda: _Walk(root, with_sources).run(first))


def roots_at(folder: str, workspace: Workspace, *, with_sources: bool = False) -> Iterator[Root]:
    """Yields the application that a folder belongs to, and then those below the folder."""
    pending = [folder]
    for start in pending:
        root = root_of(start, workspace)
        yield root
        pending += listing_of(root, start, with_sources=with_sources).nested


class _Walk:
    def __init__(self, root: Root, with_sources: bool) -> None:
        self._root = root
        self._workspace = root.workspace
        self._with_sources = with_sources
        self._sources = os.path.join(root.folder, "src")
        self._main = os.path.join(self._sources, "main", "")

        self._files: list[ProjectFile] = []
        self._unread: list[UnreadPath] = []
        self._nested: list[str] = []
        self._visited = [self._workspace.real_path(root.folder)]
        """The application's real folder, and the targets of the links that were followed."""

    def run(self, start: str) -> Listing:
        pending = [(start, _rules_around(self._workspace, start), False)]
        for folder, rules, through_link in pending:
            try:
                entries = self._workspace.entries(folder)
            except UnreadableError as error:
                self._pass_over_folder(folder, f"the folder can't be listed: {error.cause}")
                continue

            if folder != start and starts_another(self._root, folder):
                # Through a link, it would be a second name for that application.
                if not through_link and "pyvenv.cfg" not in entries:
                    self._nested.append(folder)
            elif self._with_sources or not self._is_source_set(folder, entries):
                rules = _with_own_rules(self._workspace, folder, rules)
                for path, inner, is_link in self._visit(folder, entries, rules):
                    pending.append((path, inner, through_link or is_link))

        files = sorted(self._files, key=in_listed_order)
        return Listing(tuple(files), tuple(self._unread), tuple(self._nested))

    def _visit(
        self, folder: str, entries: Mapping[str, EntryKind], rules: IgnoreRules
    ) -> Iterator[tuple[str, IgnoreRules, bool]]:
        """Adds the files. Yields each folder to walk, its rules, and whether it is a link."""
        parent, in_tests = Path(folder), is_in_tests(folder, self._root)
        for name, entry in entries.items():
            path = os.path.join(folder, name)
            is_link = entry is EntryKind.OTHER
            actual = self._workspace.status(path).kind if is_link else entry

            if actual is EntryKind.FOLDER and self._may_hold_sources(folder, name):
                is_excluded = is_ignored(rules, path, name, is_folder=True)
                counts = not is_excluded or self._counts_anyway(path)
                if counts and (not is_link or self._follows(path)):
                    yield path, _EVERYTHING if is_excluded else rules, is_link
            elif actual is EntryKind.FILE and (
                kind := kind_in_folder(name, folder, self._workspace)
            ):
                is_excluded = is_ignored(rules, path, name, is_folder=False)
                if name.startswith(("._", ".#")) or (is_excluded and not self._counts_anyway(path)):
                    continue
                if is_link and not self._workspace.contains(path):
                    if not in_tests:
                        self._unread.append(UnreadPath(parent / name, LEAVES_THE_REPOSITORY))
                elif not (is_link and self._is_second_name(path)):
                    self._files.append(ProjectFile(parent / name, kind, in_tests))

    def _counts_anyway(self, ignored: str) -> bool:
        """Returns whether an ignored path is tracked, or is built because it is in `src/main`."""
        path = ignored + os.sep
        is_built = path.startswith(self._main) or self._main.startswith(path)
        return is_built or is_tracked(self._workspace, ignored)

    def _is_source_set(self, folder: str, entries: Mapping[str, EntryKind]) -> bool:
        return self._root.claim is Claim.BUILD and folder == self._sources and "main" in entries

    def _may_hold_sources(self, parent: str, name: str) -> bool:
        if name.startswith(".") or name in ("node_modules", "site-packages"):
            return False

        root = self._root
        if name in _OUTPUT_FOLDERS and root.claim >= Claim.SOURCES and root.folder == parent:
            folder = os.path.join(parent, name)
            return claim_of(self._workspace, folder) is Claim.BUILD
        return True

    def _follows(self, link: str) -> bool:
        """Returns whether a linked folder adds files to the application, and repeats none."""
        if not self._workspace.contains(link):
            self._pass_over_folder(link, LEAVES_THE_REPOSITORY)
            return False

        target = self._workspace.real_path(link)
        if any(_is_listed_in(it, target) or it.is_relative_to(target) for it in self._visited):
            return False
        self._visited.append(target)
        return True

    def _is_second_name(self, link: str) -> bool:
        """Whether a link leads to a file that the application lists under its own name."""
        target, folder = self._workspace.real_path(link), self._visited[0]
        if not _is_listed_in(folder, target) or not kind_of(target.name):
            return False

        listed = Path(self._root.folder, target.relative_to(folder))
        return root_of(listed.parent, self._workspace) == self._root

    def _pass_over_folder(self, folder: str, reason: str) -> None:
        """Records an unread source folder. A build's other folders are often Docker volumes."""
        root = self._root
        is_source = root.claim < Claim.SOURCES or Path(folder).is_relative_to(self._sources)
        if is_source and not is_in_tests(folder, root):
            self._unread.append(UnreadPath(Path(folder), reason))


def _is_listed_in(folder: Path, path: Path) -> bool:
    """Whether a path is below a folder, and not hidden from a walk of that folder."""
    if not path.is_relative_to(folder):
        return False
    return not any(part.startswith(".") for part in path.relative_to(folder).parts)


def in_listed_order(file: ProjectFile) -> str:
    """Returns a sort key that is the same on every system, since the order affects findings."""
    return file.path.as_posix()


@query
def _rules_around(workspace: Workspace, folder: str) -> IgnoreRules:
    """Returns the ignore rules that a folder inherits from the folders above it."""
    parent, name = os.path.split(folder)
    if len(folder) <= len(str(workspace.root)):
        return _rules_of_file(workspace, folder, ".git/info/exclude")

    rules = _with_own_rules(workspace, parent, _rules_around(workspace, parent))
    if not is_ignored(rules, folder, name, is_folder=True):
        return rules
    # Only the user can have led here if nothing is tracked, and then wants the files checked.
    return _EVERYTHING if is_tracked(workspace, folder) else ()


def _with_own_rules(workspace: Workspace, folder: str, rules: IgnoreRules) -> IgnoreRules:
    if rules == _EVERYTHING or ".gitignore" not in workspace.names_in(folder):
        return rules
    return rules + _rules_of_file(workspace, folder, ".gitignore")


@query
def _rules_of_file(workspace: Workspace, folder: str, name: str) -> IgnoreRules:
    with suppress(UnreadableError):
        if source := workspace.find(Path(folder, name)):
            return parse_rules(source.lines, folder)
    return ()
