"""How commands print results, write generated files and choose their exit code."""

import json
import sys
from collections.abc import Iterable
from enum import Enum
from pathlib import Path
from typing import TypeVar

import msgspec

from kit.errors import UsageError
from kit.files import write_atomically
from kit.plain_text import one_line, plain
from kit.tools.evidence import Status

LevelT = TypeVar("LevelT", bound=Enum)

EXIT_CODES = {Status.VERIFIED: 0, Status.INVALID: 1, Status.NOT_FOUND: 1, Status.UNVERIFIED: 3}


def failing_levels(fail_on: LevelT) -> list[LevelT]:
    """Returns the level that `--fail-on` names, and the more severe ones."""
    levels = list(type(fail_on))
    return levels[: levels.index(fail_on) + 1]


def print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value), indent=2))


def deliver(text: str, output: Path | None, force: bool) -> None:
    """Writes or prints generated text. Files and pipes get UTF-8 on any console."""
    if output:
        refuse_existing([output], force)
        write_atomically(output, text.encode())
    elif sys.stdout.isatty():
        print(plain(text), end="")
    else:
        sys.stdout.buffer.write(text.encode())


def refuse_existing(files: Iterable[Path], force: bool) -> None:
    for file in files:
        if file.exists() and not force:
            raise UsageError(f"{file} exists: --force replaces it")


def note(text: str) -> None:
    """Prints one line on stderr, so that it doesn't mix with the command's result."""
    print(one_line(text), file=sys.stderr)


def tell(notes: Iterable[str]) -> None:
    for each in notes:
        note(each)
