"""How commands print JSON and choose their exit code."""

import json

import msgspec

from kit.tools.evidence import Status
from kit.validation.report import Level

EXIT_CODES = {Status.VERIFIED: 0, Status.INVALID: 1, Status.NOT_FOUND: 1, Status.UNVERIFIED: 3}


def failing_levels(fail_on: Level) -> list[Level]:
    """Returns the level that `--fail-on` names, and the more severe ones."""
    levels = list(Level)
    return levels[: levels.index(fail_on) + 1]


def print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value), indent=2))
