"""Finds the applications that some paths touch, with all of their files."""

import os
from collections.abc import Sequence
from pathlib import Path

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.application import Application, FileKind, ProjectFile
from kit.project.binding import BindingRequest
from kit.project.bindings import Binder
from kit.project.disk_names import as_listed
from kit.project.layout import Root, existing, is_in_tests, kind_of, root_of
from kit.project.walk import Folder, walk


def find_applications(
    paths: Sequence[Path], request: BindingRequest, repositories: Repositories
) -> list[Application]:
    """The applications with a file in `paths`, sorted by folder. All paths in them are absolute.

    Their files outside `paths` are listed too, as not reported. Raises UsageError.
    """
    found: dict[Root, dict[str, ProjectFile]] = {}
    partly_seen: set[Root] = set()
    roots: dict[Path, Root] = {}

    for path in dict.fromkeys(as_listed(map(existing, paths))):
        if path.is_dir():
            for folder in walk(path):
                _add(found, folder, reported=True)
                if len(folder.root.folder) < len(str(path)):
                    partly_seen.add(folder.root)
            continue

        root = roots[path.parent] = roots.get(path.parent) or root_of(path.parent)
        if kind := _kind_of_named(path):
            _add(found, Folder(str(path.parent), root, [(path.name, kind)]), reported=True)
            partly_seen.add(root)

    for root in partly_seen & found.keys():
        for folder in walk(Path(root.folder), one_application=True):
            _add(found, folder, reported=False)

    binder = Binder(request, repositories)
    return [
        binder.application(Path(root.folder), tuple(files[name] for name in sorted(files)))
        for root, files in sorted(found.items(), key=lambda item: item[0].folder)
    ]


def _kind_of_named(path: Path) -> FileKind | None:
    kind = kind_of(path.name)
    if kind and not path.is_file():
        raise UsageError(f"{str(path)!r} is not a regular file")
    return None if path.parent.name == ".camel-kit" else kind


def _add(found: dict[Root, dict[str, ProjectFile]], folder: Folder, reported: bool) -> None:
    if not folder.files:
        return

    files = found.setdefault(folder.root, {})
    path, in_tests = Path(folder.path), is_in_tests(folder.path, folder.root)
    # A backslash sorts elsewhere than a slash, and the order decides which of two files is later.
    start = folder.path.replace(os.sep, "/")
    for name, kind in folder.files:
        key = f"{start}/{name}"
        if key not in files:
            files[key] = ProjectFile(path / name, kind, in_tests, reported)
