"""A trial, the record of what happened in it, and the verdict that follows from the record."""

import re
from enum import StrEnum
from typing import Any

import msgspec

_UNREACHABLE = re.compile(
    r"ConnectException|UnknownHostException|UnresolvedAddressException|Network is unreachable"
    r"|OutOfMemoryError|The judge could not"
)
_LOGGED_EXCEPTION = re.compile(
    r"^(Caused by: )?(?:\S.*?[:\"] )??((?:[a-z]\w*\.)+[A-Z][\w$]*(?:Exception|Error)\b.*)", re.M
)


class Outcome(StrEnum):
    ENVIRONMENT = "environment"
    COMPILE = "compile"
    START = "start"
    MESSAGE = "message"
    WRONG_OUTPUT = "wrong-output"
    WORKS = "works"
    # The application started and nothing failed, but no trial says what should come out.
    STARTED = "started"


class Trial(msgspec.Struct, frozen=True):
    entry: str | None = None
    observe: str | None = "reply"
    messages: list[dict[str, Any]] | None = None
    expected: str | None = None
    # The ports of an HTTP backend that echoes requests, and of a server for platform-http on Main.
    backend: int | None = None
    server: int | None = None
    # How many milliseconds without activity end the wait for the expected output.
    patience: int = 5000


class Failure(msgspec.Struct, frozen=True, omit_defaults=True):
    # The exception chain, outermost first, each as "class: message".
    causes: tuple[str, ...]
    # The file name and line of the step that threw it, where steps were traced.
    step: str = ""
    # Whether a caller got the exception, and so may have dealt with it.
    awaited: bool = False


class Value(msgspec.Struct, frozen=True):
    type: str
    text: str


class Step(msgspec.Struct, frozen=True):
    """What the exchange holds after a step. A block comes after the steps within it."""

    eip: str
    label: str
    location: str
    pattern: str
    body: Value
    headers: dict[str, Value]
    properties: dict[str, Value]
    variables: dict[str, Value]
    exception: str


class Record(msgspec.Struct, frozen=True):
    started: bool = False
    start_failure: Failure | None = None
    routes: int = 0
    # The exceptions that came back to the sender of the trial.
    refusals: tuple[Failure, ...] = ()
    # The exceptions that ended any exchange or poll, and those that a handler took.
    failures: tuple[Failure, ...] = ()
    handled: tuple[Failure, ...] = ()
    unanswered: bool = False
    observed: tuple[str, ...] = ()
    as_expected: bool = False
    steps: tuple[Step, ...] = ()


class Verdict(msgspec.Struct, frozen=True, omit_defaults=True):
    outcome: Outcome
    causes: tuple[str, ...] = ()
    failed_step: str = ""
    observed: tuple[str, ...] = ()
    handled: tuple[Failure, ...] = ()
    steps: tuple[Step, ...] = ()
    # The file with all that the compiler, or the application, printed.
    log: str = ""


def verdict_of(record: Record, trial: Trial, log: str = "") -> Verdict:
    outcome, failure = _outcome(record, trial, log)
    if failure and _UNREACHABLE.search("\n".join(failure.causes)):
        outcome = Outcome.ENVIRONMENT
    return Verdict(
        outcome,
        failure.causes if failure else (),
        failure.step if failure else "",
        record.observed,
        record.handled,
        record.steps,
    )


def _outcome(record: Record, trial: Trial, log: str) -> tuple[Outcome, Failure | None]:
    if not record.started:
        causes = _last_logged_chain(log) or ("The application ended before Camel had started.",)
        return Outcome.START, record.start_failure or Failure(causes)

    # A caller that got an exception has dealt with it if the right output still came.
    is_right = record.as_expected and trial.expected is not None
    unresolved = [it for it in record.failures if not (it.awaited and is_right)]
    if failures := (*record.refusals, *unresolved):
        return Outcome.MESSAGE, failures[0]
    if record.unanswered:
        return Outcome.MESSAGE, Failure(("The application never answered the message.",))
    if trial.expected is None:
        return Outcome.STARTED, None
    return Outcome.WORKS if is_right else Outcome.WRONG_OUTPUT, None


def _last_logged_chain(log: str) -> tuple[str, ...]:
    """Quarkus logs why it doesn't build or start, and throws nothing."""
    chain: tuple[str, ...] = ()
    for is_cause, exception in _LOGGED_EXCEPTION.findall(log):
        chain = (*chain, exception) if is_cause else (exception,)
    return chain
