"""Stamps that stay current for as long as the applications at a path have the same files."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from kit.errors import UsageError
from kit.project.layout import BUILD_FILES, MARKERS, existing, folders_up, root_of
from kit.project.stamps import Stamp, stamp_of, without_implied
from kit.project.walk import Folder, walk

_IGNORE_FILES = (".gitignore", ".git/info/exclude")
_NO_CHECKSUM = -1


def layout_stamps(start: Path) -> list[Stamp] | None:
    """None if they can't be had, as when a folder changed too recently for its time to tell."""
    try:
        nearest = start if existing(start).is_dir() else start.parent
        folders = [folder.path for folder in _walked(start, nearest)]
    except UsageError:
        return None

    stamps = {path: stamp_of(path) for path in _deciding_files(nearest, folders)}
    broken_links = []
    for path in dict.fromkeys(path for each in folders for path in _folders_and_links(each)):
        stamp = stamp_of(path)
        if stamp.checksum is None:
            broken_links.append(stamp)
        elif stamp.status is None:
            return None
        else:
            # The same names prove nothing: a file may have become a link to elsewhere.
            stamps[path] = replace(stamp, checksum=_NO_CHECKSUM)
    return without_implied(stamps) + broken_links


def _walked(start: Path, nearest: Path) -> Iterator[Folder]:
    yield from walk(nearest, one_application=nearest != start)
    if (root := Path(root_of(nearest).folder)) != nearest:
        yield from walk(root, one_application=True)


def _deciding_files(nearest: Path, folders: list[str]) -> Iterator[str]:
    """Those that hide files, and those with which a folder further up would claim them."""
    names = (".git", *_IGNORE_FILES, *BUILD_FILES, *MARKERS)
    yield from (str(above / name) for above in list(folders_up(nearest))[1:] for name in names)
    yield from (str(Path(folder, name)) for folder in folders for name in _IGNORE_FILES)


def _folders_and_links(folder: str) -> Iterator[str]:
    """With the folders that the walk passes over, since what they hold decides that."""
    yield folder
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_symlink() or (entry.is_dir() and not entry.name.startswith(".")):
                yield entry.path
