"""Why a file is not converted."""

from kit.errors import KitError
from kit.sources.text import Text


class RefusedError(KitError):
    """The file may be valid, but the other DSL cannot express all of it."""

    exit_code = 1

    def __init__(self, cause: str, at: Text | None = None) -> None:
        super().__init__(f"line {at.line}: {cause}" if at else cause)
        self.cause = cause


class FaultyError(RefusedError):
    """Camel would refuse the file, or ignore a part of it."""
