"""Collects the reads and writes of a message while its code is followed along every path."""

import re
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from kit.class_path.java_type import JavaType
from kit.routes.effects import Part, Read, Throw, Write
from kit.sources.text import COMPUTED, Text


class Holder(Enum):
    EXCHANGE = auto()
    MESSAGE = auto()
    OUT = auto()
    HEADERS = auto()
    PROPERTIES = auto()
    VARIABLES = auto()


class Handle(NamedTuple):
    """An object through which code can change a message."""

    holder: Holder
    is_old: bool = False
    """It belongs to the old exchange of an aggregation strategy."""


class Incoming(NamedTuple):
    """A value that code has read from the message."""

    number: int
    """Its place in `Trace.reads`."""


class Absent(Enum):
    NULL = auto()
    GIVEN = auto()
    """The null that Camel passes, as it does for the old exchange of the first message."""


Value = Handle | Incoming | Absent | None
"""None stands for any other value."""

Path = tuple[tuple[bool, Write], ...]
"""The writes so far, each with whether it is to the old exchange."""


class Trace:
    def __init__(self) -> None:
        self.path: Path | None = ()
        """It is None where no run arrives, as after a `return`."""

        self.is_sure = True
        """Every run gets here."""

        self.reads: list[tuple[bool, Read]] = []
        self.throws: list[Throw] = []
        self.is_open = False
        self.null_use: Text | None = None
        self.has_out = False
        self.is_logging = False
        self.copies_headers = False
        self._tested: set[tuple[bool, Part, str]] = set()

    def write(self, handle: Handle, write: Write) -> None:
        if self.path is not None:
            self.path += ((handle.is_old, write),)

    def read(self, handle: Handle, read: Read) -> Incoming | None:
        """Returns None if the code itself may have written the value."""
        names = (read.name.lower(), COMPUTED)
        for is_old, write in self.path or ():
            is_same = write.name.lower() in names or COMPUTED in write.name
            if (is_old, write.part) == (handle.is_old, read.part) and is_same:
                return None

        is_tested = (handle.is_old, read.part, read.name) in self._tested
        read = replace(read, is_certain=self.is_sure, is_optional=read.is_optional or is_tested)
        self.reads.append((handle.is_old, read))
        return Incoming(len(self.reads) - 1)

    def item(self, whole: Incoming, key: str, at: Text) -> Incoming | None:
        """Returns what code takes from the body, by a key or a position."""
        is_old, read = self.reads[whole.number]
        if read.part is not Part.BODY or read.is_changed or not re.fullmatch(r"[\w-]+", key):
            return None
        path = f"{read.path}[{key}]"
        is_tested = (is_old, read.part, path) in self._tested
        item = Read(read.part, "", at, is_certain=self.is_sure, is_optional=is_tested, path=path)
        self.reads.append((is_old, item))
        return Incoming(len(self.reads) - 1)

    def test(self, value: Value) -> None:
        """Notes that code looks at a value, so that it may expect null or another class."""
        if isinstance(value, Incoming):
            is_old, read = self.reads[value.number]
            self._tested.add((is_old, read.part, read.name + read.path))
            if not (read.dereferenced_at or read.cast_to):
                self.update(value, is_optional=True)

    def dereference(self, value: Value, at: Text) -> None:
        if value is Absent.GIVEN and self.is_sure:
            self.null_use = self.null_use or at
        elif isinstance(value, Incoming):
            read = self.reads[value.number][1]
            is_weaker = not self.is_sure and (read.cast_to or read.is_mandatory)
            if not (read.is_optional or read.dereferenced_at or is_weaker):
                self.update(value, dereferenced_at=at, is_certain=self.is_sure)

    def cast(self, value: Value, java_type: JavaType) -> None:
        if isinstance(value, Incoming):
            read = self.reads[value.number][1]
            if not (read.is_optional or read.cast_to or read.converted_to):
                self.update(value, cast_to=java_type, is_certain=self.is_sure)

    def print(self, value: Value, at: Text) -> None:
        if isinstance(value, Incoming) and not self.is_logging:
            self.update(value, printed_at=at)

    def declare(self, value: Value, declared: JavaType) -> None:
        """Takes the type arguments of the variable that holds a value."""
        if isinstance(value, Incoming) and declared.arguments:
            converted = self.reads[value.number][1].converted_to
            if converted and converted.name == declared.name:
                self.update(value, converted_to=declared)

    def update(self, value: Incoming, **changes: object) -> None:
        is_old, read = self.reads[value.number]
        self.reads[value.number] = is_old, replace(read, **changes)


def merged(paths: list[Path | None]) -> Path | None:
    """Joins the paths that meet. A write stays certain only if each path makes one like it."""
    live = list(dict.fromkeys(each for each in paths if each is not None))
    if len(live) <= 1:
        return next(iter(live), None)

    columns = zip(*live, strict=False)
    shortest = min(map(len, live))
    shared = next((at for at, each in enumerate(columns) if len(set(each)) > 1), shortest)
    first, *others = (path[shared:] for path in live)
    made = ({_key(*each) for each in path if each[1].is_certain} for path in others)
    everywhere = set.intersection(*made)

    joined = [each if _key(*each) in everywhere else weakened(each) for each in first]
    later = (weakened(each) for path in others for each in path if each not in first)
    return (*live[0][:shared], *joined, *dict.fromkeys(later))


def weakened(entry: tuple[bool, Write]) -> tuple[bool, Write]:
    return entry[0], replace(entry[1], is_certain=False)


def _key(is_old: bool, write: Write) -> tuple[bool, Part, str, bool]:
    return is_old, write.part, write.name, write.is_removal
