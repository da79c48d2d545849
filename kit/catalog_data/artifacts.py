"""Finds an artifact's file, without asking again for what was just found to be missing."""

import os
from pathlib import Path

from kit.errors import TemporaryError, UnavailableError
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.inputs import Inputs
from kit.record import Record


class Artifact(Record, frozen=True):
    """A file, as it was when it was found."""

    path: bytes
    stamp: tuple[int, ...]

    @property
    def file(self) -> Path:
        return Path(os.fsdecode(self.path))


class _Outcome(Record, frozen=True):
    path: bytes = b""
    problem: str = ""


def locate(coordinate: Coordinate, repositories: Repositories, *, optional: bool) -> Artifact:
    """Returns the artifact's file, or raises UnavailableError.

    When offline, kit remembers that an artifact is missing until a repository folder changes.
    When online, it remembers that only for an `optional` artifact and for some minutes, so that it
    doesn't ask a mirror on every run. A TemporaryError is never remembered.
    """

    def fetch(inputs: Inputs) -> _Outcome:
        try:
            file = inputs.fetch(coordinate)
        except TemporaryError:
            raise
        except UnavailableError as error:
            return _Outcome(problem=str(error))
        inputs.watch(file)
        return _Outcome(os.fsencode(file))

    outcome = Inputs(repositories).remembered(
        f"artifact {coordinate}", fetch, _Outcome, lambda outcome: optional or not outcome.problem
    )
    if outcome.problem:
        raise UnavailableError(outcome.problem)
    return Artifact(outcome.path, stamp_of(coordinate, outcome.path))


def stamp_of(coordinate: Coordinate, path: bytes) -> tuple[int, ...]:
    """Returns a value that changes when the file changes. It is empty if the file is gone."""
    try:
        status = Path(os.fsdecode(path)).stat()
    except OSError:
        return ()

    if coordinate.is_snapshot:
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    # Image layers and the archives of CI caches keep whole seconds only.
    return status.st_size, int(status.st_mtime)
