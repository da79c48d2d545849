"""Brings route files back from the forked process that parsed them."""

from typing import NamedTuple

from msgspec import msgpack

from kit.routes.model import RouteFile
from kit.sources.source import Source


class Parcel(NamedTuple):
    """It is only packed if it is pickled, and then with msgpack, which is five times quicker."""

    file: RouteFile | bytes
    source: Source | int
    """Its place among the sources that both processes have, unless reading changed it."""

    def __reduce__(self) -> tuple[object, ...]:
        return Parcel, (msgpack.encode(self.file, enc_hook=bool), self.source)

    def opened(self, sources: list[Source]) -> RouteFile:
        if isinstance(self.file, RouteFile):
            return self.file

        # Every text in a file is of that file's source.
        source = sources[self.source] if isinstance(self.source, int) else self.source
        return msgpack.decode(self.file, type=RouteFile, dec_hook={Source: source}.get)


def parcels(files: tuple[RouteFile, ...], sources: list[Source]) -> list[Parcel]:
    places = {id(each): place for place, each in enumerate(sources) if each.encoding == "utf-8"}
    return [Parcel(file, places.get(id(file.source), file.source)) for file in files]
