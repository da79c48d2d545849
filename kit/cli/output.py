"""How commands print JSON and choose their exit code."""

import json
from enum import Enum
from typing import TypeVar

import msgspec

from kit.tools.evidence import Status

LevelT = TypeVar("LevelT", bound=Enum)

EXIT_CODES = {Status.VERIFIED: 0, Status.INVALID: 1, Status.NOT_FOUND: 1, Status.UNVERIFIED: 3}


def failing_levels(fail_on: LevelT) -> list[LevelT]:
    """Returns the level that `--fail-on` names, and the more severe ones."""
    levels = list(type(fail_on))
    return levels[: levels.index(fail_on) + 1]


def print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value), indent=2))
