"""The failures that users are told about in one sentence, with no traceback."""

from pathlib import Path


class KitError(Exception):
    """A failure whose message names the cause and, if there is one, the remedy."""

    exit_code = 2


class UsageError(KitError):
    """Bad arguments or configuration: exit code 2, and an error result over MCP."""


class UnavailableError(KitError):
    """Data that an answer depends on is unavailable: exit code 3, and UNVERIFIED over MCP."""

    exit_code = 3


class TemporaryError(UnavailableError):
    """A download failed for a reason that may pass, such as a rate limit or a time-out.

    The next run may succeed, so no result that depends on this failure may be cached or
    replaced by a fallback. A file that the repository doesn't have is no such failure.
    """


def described(error: Exception) -> str:
    """Describes a bug in kit by its location only, because its message could quote secrets."""
    from traceback import extract_tb

    if isinstance(error, MemoryError):
        return "kit ran out of memory"
    place = extract_tb(error.__traceback__)[-1]
    return f"internal error: {type(error).__name__} at {Path(place.filename).name}:{place.lineno}"


def first_error(error: BaseException) -> BaseException:
    """Returns the failure itself, without the exception groups in which task groups wrap it."""
    return first_error(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
