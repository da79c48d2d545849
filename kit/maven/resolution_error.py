"""Explains why an artifact is unavailable: where kit looked, and what the user can do."""

import re
from collections.abc import Iterable, Sequence

from kit.errors import TemporaryError, UnavailableError
from kit.maven.coordinate import Coordinate
from kit.maven.integrity import NOT_FOUND
from kit.plain_text import one_line

NOT_ASKED = "not asked: offline"

_NUMBERED_LIKE_A_BINDING = ("camel-catalog", "camel-yaml-dsl", "quarkus-camel-bom")


def resolution_error(
    coordinate: Coordinate, failures: Sequence[tuple[str, UnavailableError]], why_offline: str
) -> UnavailableError:
    """Combines the failure of each place. The result is temporary if any of them is."""
    places: dict[str, list[str]] = {}
    for place, failure in failures:
        places.setdefault(str(failure), []).append(place)
    attempts = "; ".join(f"{', '.join(names)} ({cause})" for cause, names in places.items())
    is_temporary = any(isinstance(failure, TemporaryError) for _, failure in failures)

    remedies = []
    if any(re.match("HTTP 40[137]", cause) for cause in places):
        remedies.append("correct the login")
    elif is_temporary:
        remedies.append("try again later")
    elif NOT_ASKED in places:
        remedies.append(f"allow the network ({why_offline})")
    elif set(places) == {NOT_FOUND}:
        remedies.append("run 'mvn install'" if coordinate.is_snapshot else "check the version")
    remedies.append("name a repository with --repos or KIT_REPOS")
    if coordinate.artifact in _NUMBERED_LIKE_A_BINDING and not is_temporary:
        key = f"camel.version.map.{coordinate.version}"
        remedies.append(f"set {key}=<release> in .camel-kit/config.properties")

    advice = ", or ".join(remedies)
    message = f"{coordinate} is unavailable. Tried {attempts}. {advice[0].upper()}{advice[1:]}."
    return (TemporaryError if is_temporary else UnavailableError)(one_line(message))


def without_repeats(messages: Iterable[str]) -> list[str]:
    """Returns the messages, each without the sentences that a later one repeats.

    Artifacts that are missing together were tried in the same places, and have the same remedy.
    """
    said: set[str] = set()
    shortened = []
    for message in reversed(list(messages)):
        sentences = [each for each in re.split(r"(?<=\.) ", message) if each not in said]
        said.update(sentences)
        if sentences:
            shortened.append(" ".join(sentences))
    return shortened[::-1]
