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
    """Raises UnavailableError.

    A miss is remembered until one of the places changes, if the network is off. For an
    `optional` artifact it also is with the network on, for some minutes: a mirror that lacks it
    would otherwise be asked on every run. A TemporaryError is never remembered.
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
    """Differs once the file has changed, and is empty once it is gone."""
    try:
        status = Path(os.fsdecode(path)).stat()
    except OSError:
        return ()

    if coordinate.is_snapshot:
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    # Image layers and the archives of CI caches keep whole seconds only.
    return status.st_size, int(status.st_mtime)
