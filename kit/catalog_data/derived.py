"""Caches data that is derived from a catalog, such as a grammar, until kit's code changes."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TypeVar
from zlib import crc32

from msgspec import DecodeError, msgpack

from kit import __version__
from kit.cache import cache_folder, checksummed, verified
from kit.files import write_atomically

T = TypeVar("T")

_KIT = Path(__file__).parents[1]


def load_or_build(name: str, inputs: str, build: Callable[[], T], shape: type[T]) -> T:
    """Loads the value `name` if the same code built it from the same `inputs`, or builds it."""
    path = cache_folder() / "catalogs" / "derived" / f"{crc32(name.encode()):08x}.msgpack"
    origin = f"{name} {inputs} {format_version()} {code_version(_source_of(build))}\n".encode()

    with suppress(OSError, DecodeError):
        body = verified(path.read_bytes())
        if body and body.startswith(origin):
            return msgpack.decode(memoryview(body)[len(origin) :], type=shape)

    value = build()
    with suppress(OSError):  # A cache that is read-only or full only costs time.
        write_atomically(path, checksummed(origin + msgpack.encode(value)), is_derived=True)
    return value


def _source_of(build: Callable[..., object]) -> Path:
    """Returns the package of kit that defines `build`, as `build` may call any module in it."""
    while isinstance(build, partial):
        build = build.func

    module = Path(getattr(sys.modules.get(build.__module__), "__file__", None) or __file__)
    return _KIT / module.relative_to(_KIT).parts[0] if module.is_relative_to(_KIT) else module


@cache
def code_version(source: Path) -> int:
    """Returns a checksum of a module, or of all the modules in a folder.

    File dates would not do, because CI restores a cache beside a fresh installation.
    """
    checksum = crc32(__version__.encode())
    for module in sorted(source.rglob("*.py")) if source.is_dir() else [source]:
        checksum = crc32(module.read_bytes(), checksum)
    return checksum


def format_version() -> int:
    """Returns a number that changes whenever the format of a compiled catalog may have changed."""
    return code_version(Path(__file__).parent)
