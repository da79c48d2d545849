"""Spells paths as their folders list them.

On Windows and macOS a file answers to its name in any case, and on macOS with its accents composed
or not. Under two spellings it would be read as two files.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path


def as_listed(paths: Iterable[Path]) -> list[Path]:
    """Returns existing absolute paths as their folders list them. Links are not followed."""
    names_in = cache(_names_in)

    # Findings are named relative to the working folder, so its spelling is the one to keep.
    working: dict[Path, Path] = {}
    with suppress(OSError):
        working = {each: each for each in (Path.cwd(), *Path.cwd().parents)}

    @cache
    def spelt(path: Path) -> Path:
        if path in working or path == path.parent:
            return Path(path.anchor, *working.get(path, path).parts[1:])

        folder, name = spelt(path.parent), path.name
        is_exact = name.isascii() and not os.path.lexists(folder / name.swapcase())
        return folder / (name if is_exact else _listed_name(name, names_in(folder)))

    return [spelt(path) for path in paths]


def _names_in(folder: Path) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))  # noqa: PTH208 (only the names are wanted)
    except OSError:
        return frozenset()


def _listed_name(name: str, listed: frozenset[str]) -> str:
    if name in listed:
        return name

    from unicodedata import normalize

    wanted = normalize("NFD", name.casefold())
    return next((each for each in listed if normalize("NFD", each.casefold()) == wanted), name)
