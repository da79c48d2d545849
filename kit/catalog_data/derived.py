"""Keeps what other packages compile from a catalog, such as a DSL's grammar, in the cache."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar
from zlib import crc32

from msgspec import DecodeError, msgpack

from kit.cache import cache_folder
from kit.catalog_data.code_version import code_version, format_version
from kit.files import write_atomically
from kit.project.sealed import seal, unseal

T = TypeVar("T")

_KIT = Path(__file__).parents[1]


def load_or_build(name: str, inputs: str, build: Callable[[], T], shape: type[T]) -> T:
    """The value saved as `name`, if the same code built it from the same `inputs`."""
    path = cache_folder() / "catalogs" / "derived" / f"{crc32(name.encode()):08x}.msgpack"
    origin = f"{name} {inputs} {format_version()} {code_version(_source_of(build))}\n".encode()

    with suppress(OSError, DecodeError):
        body = unseal(path.read_bytes())
        if body and body.startswith(origin):
            return msgpack.decode(memoryview(body)[len(origin) :], type=shape)

    value = build()
    with suppress(OSError):  # A cache that is read-only or full only costs time.
        write_atomically(path, seal(origin + msgpack.encode(value)), is_derived=True)
    return value


def _source_of(build: Callable[..., object]) -> Path:
    """The whole package of kit that defines `build`, since it calls on its neighbours."""
    while isinstance(build, partial):
        build = build.func

    module = Path(getattr(sys.modules.get(build.__module__), "__file__", None) or __file__)
    return _KIT / module.relative_to(_KIT).parts[0] if module.is_relative_to(_KIT) else module
