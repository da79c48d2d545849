"""Picks the failure to diagnose among all that a log holds."""

import re
from itertools import takewhile
from typing import NamedTuple, TypeVar

from kit.features.diagnosis.build_output import build_failure
from kit.features.diagnosis.causes import Cause, CauseKind
from kit.features.diagnosis.classification import cause_of
from kit.features.diagnosis.clues import FileLine
from kit.features.diagnosis.traces import Chain, Thrown, chains, first_suppressed, is_frame

T = TypeVar("T")

_MAX_CHAINS = 40
_MAX_BARE_LINES = 200
_MAX_DEPTH = 12
_MAX_LINES_ABOVE = 60

_SPRINGS_ANALYSIS = "APPLICATION FAILED TO START"
_STARTING = re.compile(r"Failed to (create|start) route|, line \d+, column")
_STOPPED = re.compile(r'Application run failed|Failed to start application|in thread "main"')

# Camel's error handlers and consumers write these words above the trace of a failed message.
_FAILED_MESSAGE = re.compile(
    r"Failed delivery for|--> Previous exception|Error processing exchange|[Ff]ailed polling"
    r"|Message History \("
)
_HANDLERS_FAILURE = re.compile(r"New exception (?:on exchangeId|occurred during processing)")
_ROUTES = re.compile(r"Routes startup \((?:total:(\d+))?(?: ?started:(\d+))?")
_ROUTE_STARTED = re.compile(r"Started \S+ \(\S+://|Route: \S+ started and consuming")


class Failure(NamedTuple):
    chain: Chain
    cause: Cause
    history: str = ""
    place: FileLine | None = None
    """Where a compiler stopped."""


def first_failure(lines: list[str]) -> Failure | None:
    """Returns what stopped the build or the start, or else the first message that failed."""
    if built := build_failure(lines):
        return Failure([Thrown("", [built.message], [])], built.cause, place=built.place)

    found = [_both_ends(chain, _MAX_DEPTH) for chain in _both_ends(chains(lines), _MAX_CHAINS)]
    if _SPRINGS_ANALYSIS in lines:
        # Spring Boot prints this in place of the trace that stopped it.
        analysis = lines[lines.index(_SPRINGS_ANALYSIS) :][:_MAX_BARE_LINES]
        found = _bare_message(analysis) or found
    found = found or _bare_message(_both_ends(lines, _MAX_BARE_LINES))

    # On a tie the first chain wins, since later failures tend to follow from it.
    chain = max(found, key=lambda each: _weight(each, lines), default=None)
    if (summary := _no_routes(lines)) and not (chain and _stops_start(chain, lines)):
        return Failure([Thrown("", [summary], [])], Cause(CauseKind.NO_ROUTES))
    if chain is None:
        return None

    above = _above(chain, lines)
    # Camel adds the first failure to the exception of a handler that fails too, as suppressed.
    if _HANDLERS_FAILURE.search(above) and (first := first_suppressed(lines[chain[0].start :])):
        return Failure(_both_ends(first, _MAX_DEPTH), cause_of(first))
    _, title, history = above.rpartition("Message History")
    return Failure(chain, cause_of(chain), history if title else "")


def _weight(chain: Chain, lines: list[str]) -> tuple[bool, ...]:
    is_whole = any(thrown.frames for thrown in chain)
    stops_route = is_whole and any("RouteException" in thrown.type for thrown in chain)
    stops_start = is_whole and _stops_start(chain, lines)
    fails_message = is_whole and bool(_FAILED_MESSAGE.search(_above(chain, lines)))
    # That kit knows a later failure better is no reason to pass over the first.
    is_known = fails_message or cause_of(chain).kind is not CauseKind.OTHER
    return stops_route, fails_message, stops_start, is_whole, is_known


def _stops_start(chain: Chain, lines: list[str]) -> bool:
    is_routes = any("RouteException" in thrown.type for thrown in chain)
    return is_routes or bool(_STOPPED.search(_above(chain, lines)))


def _above(chain: Chain, lines: list[str]) -> str:
    """Returns the lines from the end of the previous trace to the first line of this one."""
    start = min(thrown.start for thrown in chain)
    near = lines[max(0, start - _MAX_LINES_ABOVE) : start + 1]
    return "\n".join(list(takewhile(lambda it: not is_frame(it), reversed(near)))[::-1])


def _no_routes(lines: list[str]) -> str | None:
    """Returns Camel's summary of its start, if that counts no route and none starts later."""
    summaries = [(found, line) for line in lines if (found := _ROUTES.search(line))]
    if not summaries or any(map(_ROUTE_STARTED.search, lines)):
        return None
    if all((found[2] or found[1]) == "0" for found, _ in summaries):
        found, line = summaries[-1]
        return line[found.start() :]
    return None


def _bare_message(lines: list[str]) -> list[Chain]:
    """Returns the first known Camel message that was logged without an exception."""
    for at, line in enumerate(lines):
        if _STARTING.search(line) or cause_of([Thrown("", [line], [])]).kind is not CauseKind.OTHER:
            return [[Thrown("", lines[at : at + _MAX_DEPTH], [])]]
    return []


def _both_ends(items: list[T], most: int) -> list[T]:
    return items if len(items) <= most else [*items[: most // 2], *items[-most // 2 :]]
