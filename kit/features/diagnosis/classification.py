"""Names the cause of a chain of exceptions."""

import re

from kit.features.diagnosis.causes import Cause, CauseKind
from kit.features.diagnosis.messages import (
    AREAS,
    LOOSE_WORDINGS,
    MESSAGES,
    OUTER_MESSAGES,
    THROWERS,
    WORDINGS,
    WRAPPERS,
)
from kit.features.diagnosis.traces import Chain, Thrown

# The JVM throws these exceptions for a bug in code, and not for a wrong setting.
_DEFECT = re.compile(r"java\.lang\.(?:NullPointer|ClassCast|\w*OutOfBounds)Exception")
_LIBRARIES = ("java.", "jdk.", "sun.", "org.apache.camel.util.")
_CSV_READERS = ("org.apache.camel.dataformat.bindy.", "org.apache.commons.csv.")
_STARTERS = (".InternalRouteStartupManager", ".RouteReifier", ".RoutesConfigurer", ".RouteBuilder")

_BINDING = re.compile(r"Error binding property \(.*?\) with name: (\S+) on bean")
_STARTING = re.compile(
    r"Failed to (resolve endpoint|create route|start route)|Error (binding prop|pre-parsing)"
    r"|\.(ya?ml|xml), line \d+"
)
_VALUE = re.compile(
    r"with value:? (.*?)(?: due to .*)?$|For input string: \"(.*)\"|No enum constant \S+\.(.+)"
    r"|'([^']+)' is (?:invalid|not valid)",
    re.MULTILINE,
)
_REFUSED = re.compile(r"(?:Invalid|Illegal|Unknown|Unsupported) [\w -]+: (.+?)(?:\. |$)")


def cause_of(chain: Chain) -> Cause:
    """Returns the cause that the deepest exception with a known message gives."""
    messages = "\n".join(thrown.message for thrown in chain)
    texts = [f"{thrown.type}: {thrown.message}" for thrown in reversed(chain)]
    causes = (_known(text, MESSAGES) for text in texts)
    cause = _known(messages, OUTER_MESSAGES) or next(filter(None, causes), None)

    # During start-up, a failed conversion concerns an option's value, and not a message.
    is_vague = cause is None or cause.kind is CauseKind.TYPE_CONVERSION
    if is_vague and is_in_startup(chain):
        cause = _of_setting(chain[-1], messages) or cause

    if cause:
        return cause

    # A database's wording is about its statement, and not about Camel's options.
    area = _of_area(chain, texts)
    is_setting = is_in_startup(chain) and not (area and area.kind is CauseKind.SQL_ERROR)
    guess = _guessed(chain[-1]) if is_setting else None
    guess = guess or area or _known(messages, WRAPPERS)
    return Cause(guess.kind, guess.subject, is_guess=True) if guess else Cause(CauseKind.OTHER)


def is_in_startup(chain: Chain) -> bool:
    """Whether Camel was starting. The frames count too, as Camel doesn't wrap every failure."""
    return any(
        _STARTING.search(thrown.message)
        or any(frame.type.endswith(_STARTERS) for frame in thrown.frames)
        for thrown in chain
    )


def _of_area(chain: Chain, texts: list[str]) -> Cause | None:
    if _thrower(chain[-1]).startswith(_CSV_READERS):
        return Cause(CauseKind.CSV_MAPPING)
    return next(filter(None, (_known(text, AREAS) for text in texts)), None)


def _thrower(thrown: Thrown) -> str:
    return next((it.type for it in thrown.frames if not it.type.startswith(_LIBRARIES)), "")


def _guessed(root: Thrown) -> Cause | None:
    if _DEFECT.fullmatch(root.type):
        return None

    # Only Camel's reason is used, because the route and the excerpt around it can hold any words.
    words = re.split(r"because(?: of|:) |due to: ", root.message)[-1].partition("\n")[0]
    thrown = _known(_thrower(root), THROWERS)
    if thrown and thrown.kind in (CauseKind.UNREADABLE_FILE, CauseKind.INVALID_EXPRESSION):
        return thrown  # A parser's words are about its grammar, not about options.

    refused = _REFUSED.search(words)
    value = Cause(CauseKind.INVALID_VALUE, refused[1]) if refused else None
    return _known(words, WORDINGS) or thrown or value or _known(words, LOOSE_WORDINGS)


def _known(text: str, messages: tuple[tuple[CauseKind, str], ...]) -> Cause | None:
    for kind, pattern in messages:
        if match := re.search(pattern, text, re.MULTILINE):
            return Cause(kind, match[1] if match.lastindex else None)
    return None


def _of_setting(root: Thrown, messages: str) -> Cause | None:
    """Tells an unknown option from an invalid value, for which Camel has the same message."""
    bound = _BINDING.search(root.message)
    if bound and "due to" not in root.message[bound.end() :]:
        return Cause(CauseKind.UNKNOWN_OPTION, bound[1])
    value = _VALUE.search(messages)
    return Cause(CauseKind.INVALID_VALUE, value[value.lastindex or 0]) if value else None
