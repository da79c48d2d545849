"""What a hook remembers between its calls: the findings that one conversation already had.

It is derived data in the cache. It holds checksums of masked text, and no text of the project.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import msgspec

from kit import __version__
from kit.cache import cache_folder, checksummed, verified
from kit.files import folder_lock, write_atomically
from kit.plain_text import one_line
from kit.validation.report import ReportedFinding

_KEPT_SECONDS = 7 * 24 * 3600
_LIKENESSES = (
    attrgetter("rule", "file", "message", "code"),
    attrgetter("rule", "file", "message"),
    attrgetter("rule", "message", "code"),
    attrgetter("rule", "file", "code"),
)


class Mark(NamedTuple):
    """A finding without its position, which an edit above it would change."""

    rule: str
    file: int
    message: int
    code: int

    @classmethod
    def of(cls, finding: ReportedFinding) -> "Mark":
        code = finding.excerpt.text if finding.excerpt else ""
        # A message can quote a line number, and its subject doesn't change with the level.
        about = finding.subject or "".join(it for it in finding.message if not it.isdigit())
        parts = (finding.file, about, code)
        return cls(finding.rule, *(crc32(one_line(part).encode()) for part in parts))


class Known(msgspec.Struct):
    """The findings of one application."""

    at_turn_start: list[Mark]
    latest: list[Mark]


class Memory(msgspec.Struct):
    known: dict[str, Known] = {}
    fingerprints: dict[str, int] = {}
    """The state of each application's files when the whole project was last checked."""

    has_held: bool = False


def introduced(findings: Sequence[ReportedFinding], marks: list[Mark]) -> list[ReportedFinding]:
    """Returns the findings that no mark accounts for. Each mark accounts for one finding.

    An old finding stays old if its line is edited, if it moves to another file, or if its
    message changes, but not if two of those happen at once.
    """
    left = [(Mark.of(finding), finding) for finding in findings]
    for parts in _LIKENESSES:
        unused: dict[object, list[Mark]] = {}
        for mark in marks:
            unused.setdefault(parts(mark), []).append(mark)

        unmatched = []
        for mark, finding in left:
            if alike := unused.get(parts(mark)):
                alike.pop()
            else:
                unmatched.append((mark, finding))
        left, marks = unmatched, [mark for alike in unused.values() for mark in alike]
    return [finding for _, finding in left]


@contextmanager
def remembered(root: Path, session: str) -> Iterator[Memory]:
    """Yields a conversation's memory and stores it afterwards. Its other hooks wait meanwhile."""
    name = sha256(ascii((__version__, str(root), session)).encode()).hexdigest()[:32]
    file = cache_folder() / "hooks" / name / "memory"
    with folder_lock(file.parent):
        try:
            memory = msgspec.msgpack.decode(verified(file.read_bytes()) or b"", type=Memory)
        except (OSError, msgspec.MsgspecError):
            memory = Memory()
            _forget_old_conversations(file.parents[1])
        yield memory
        write_atomically(file, checksummed(msgspec.msgpack.encode(memory)), is_derived=True)


def _forget_old_conversations(folder: Path) -> None:
    for each in folder.iterdir():
        with suppress(OSError):
            if time.time() - each.stat().st_mtime > _KEPT_SECONDS:
                (each / "memory").unlink(missing_ok=True)
                each.rmdir()
