"""Reads Java stack traces out of a log."""

import re
from collections.abc import Iterator
from itertools import takewhile

import msgspec

from kit.plain_text import plain
from kit.record import Record

_MAX_LINE = 4_000
_MAX_MESSAGE_LINES = 12

_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,]*(?:Z|[+-]\d\d:?\d\d)?"

# What Docker Compose, kubectl, a CI job, journald and Maven put before every line.
_GUTTER = re.compile(
    rf"(?:[\w.-]+ +\| ?|\[pod/[^\]]+\] |{_TIME} (?:std(?:out|err) F )?|\[(?:INFO|ERROR|WARNING)\] "
    r"|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \S+ \S+: ){0,3}"
)
_LOG_ENTRY = re.compile(
    r" *(?:\[[^\]]{1,200}\] )?\[?(?:\d\d:\d\d:\d\d|(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL|SEVERE)\b)"
    r"|\s*Message History \("
)
_THROWABLE = re.compile(
    r"(?<![\w.$])((?:[a-z_]\w*+\.)++[A-Z][\w$]*(?:Exception|Error|Throwable|Fault|Failure)[\w$]*+)"
    r"(?:[:;](?: |$)(.*)|\s*$)"
)
# A class with any name is an exception if frames follow it.
_ANY_CLASS = re.compile(r"(?:^|: )((?:[a-z_]\w*+\.)++[A-Z][\w$]*+)(?:: (.*))?$")
# The YAML parser's exceptions print their message without their class.
_LINK = re.compile(
    r"(\s*)(Caused by|Suppressed|Wrapped by): *(?:((?:\w++\.)++[A-Z][\w$]*+)(?:[:;] ?|\s*$))?(.*)"
)
_YAML_MARK = re.compile(r" ?in .+, line \d+, column \d+")
_THREAD = re.compile(r'^Exception in thread "[^"]*" ')
_FRAME = re.compile(r"\s*at (?:[\w.@$-]*+/){0,2}([\w.$]+)\.[\w$<>]+ ?\(([^():]*)(?::(\d{1,9}))?\)")
_ELISION = re.compile(r"\s*\.\.\. \d+ (?:more|common frames omitted)|\s*at \S+\(")


class Frame(Record, frozen=True):
    type: str
    file: str
    line: int


class Thrown(Record, frozen=True):
    type: str
    message_lines: list[str]
    frames: list[Frame]
    start: int = 0
    """The index of its first line in the log."""

    @property
    def message(self) -> str:
        return "\n".join(self.message_lines).strip()[:_MAX_LINE]


Chain = list[Thrown]
"""An exception and its causes, the outermost first. Suppressed exceptions are left out."""


def log_lines(log: str) -> list[str]:
    """Returns the lines as the application wrote them, without the prefixes of log collectors."""
    log = log.removeprefix("\ufeff").replace("\xa0", " ")  # Copied web pages contain these.
    lines = (inner for line in log.splitlines() for inner in _unpacked(line))
    cleaned = (plain(_COLOUR.sub("", line[:_MAX_LINE])) for line in lines)
    return [_GUTTER.sub("", line, count=1) for line in cleaned]


def _unpacked(line: str) -> list[str]:
    """Unpacks a line of a JSON log, which holds a whole trace in one string."""
    if "\\n" not in line or not ("\\tat " in line or "Caused by" in line):
        return [line]
    try:
        strings = [msgspec.json.decode(it) for it in re.findall(r'"(?:[^"\\]++|\\.)*+"', line)]
    except (msgspec.DecodeError, UnicodeError):
        strings = []
    texts = [text for text in strings if "\n" in text]
    return "\n".join(texts or [line.replace("\\n", "\n").replace("\\t", "\t")]).splitlines()


def chains(lines: list[str]) -> list[Chain]:
    found: list[Chain] = []
    current: Thrown | None = None
    is_in_message = False
    loose: list[str] = []

    for at, line in _without_suppressed(lines):
        if link := _LINK.match(line):
            current, is_in_message, loose = Thrown(link[3] or "", [link[4]], [], at), True, []
            found = found or [[]]
            found[-1].insert(0 if link[2] == "Wrapped by" else len(found[-1]), current)
        elif (frame := _FRAME.match(line)) or _ELISION.match(line):
            if any(_YAML_MARK.match(each) for each in loose):
                current = Thrown("", loose[-_MAX_MESSAGE_LINES:], [], at)
                found.append([current])
            elif loose and (named := _ANY_CLASS.search(loose[-1])):
                current = Thrown(named[1], [named[2] or ""], [], at - 1)
                found.append([current])
            is_in_message, loose = False, []
            if current and frame and frame[3]:
                current.frames.append(Frame(frame[1], frame[2], int(frame[3])))
        elif current and is_in_message and not _ends_message(line, current):
            current.message_lines.append(line)
        elif thrown := _THROWABLE.search(line):
            current = Thrown(thrown[1], [thrown[2] or ""], [], at)
            is_in_message, loose = True, []
            found.append([current])
        else:
            is_in_message = False
            if _LOG_ENTRY.match(line):
                loose.clear()
            loose.append(_THREAD.sub("", line))
    return found


def is_frame(line: str) -> bool:
    return bool(_ELISION.match(line) or _FRAME.match(line))


def first_suppressed(lines: list[str]) -> Chain | None:
    """Returns the first suppressed exception of the trace that begins these lines."""
    for at, line in enumerate(lines[1:], 1):
        if (link := _LINK.match(line)) and link[2] == "Suppressed":
            inner = takewhile(lambda it: not _starts_anew(it), lines[at + 1 :])
            own = (it.removeprefix(link[1]) for it in inner if it.startswith(link[1]))
            return chains([line.replace("Suppressed", "Caused by", 1), *own])[0]
        if _starts_anew(line):
            break
    return None


def _ends_message(line: str, thrown: Thrown) -> bool:
    return len(thrown.message_lines) >= _MAX_MESSAGE_LINES or _starts_anew(line)


def _starts_anew(line: str) -> bool:
    return bool(_LOG_ENTRY.match(line) or _THROWABLE.match(line))


def _without_suppressed(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Drops suppressed exceptions and their causes, which Java indents more than the main chain."""
    depth = None
    for at, line in enumerate(lines):
        link = _LINK.match(line)
        if link and link[2] == "Suppressed":
            depth = min(len(link[1]), depth if depth is not None else _MAX_LINE)
        elif depth is not None:
            is_outer_cause = link and len(link[1]) < max(depth, 1)
            if is_outer_cause or (not link and _starts_anew(line)):
                depth = None
        if depth is None:
            yield at, line
