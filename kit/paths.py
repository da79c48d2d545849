"""Remembers paths, because making one and hashing it costs more than a system call.

The modules of a large build ask for the same folders and files again and again.
"""

from functools import lru_cache
from pathlib import Path

_MAX_PATHS = 8192


@lru_cache(maxsize=_MAX_PATHS)
def path_in(folder: Path, relative: str) -> Path:
    return folder / relative


@lru_cache(maxsize=_MAX_PATHS)
def folder_above(path: Path) -> Path:
    return path.parent


@lru_cache(maxsize=_MAX_PATHS)
def is_within(path: Path, folder: Path) -> bool:
    return path.is_relative_to(folder)
