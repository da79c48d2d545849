"""Repositories that never wait for the network, and download in another thread instead."""

import time
from collections.abc import Callable
from pathlib import Path

from kit.errors import TemporaryError, UnavailableError
from kit.maven.coordinate import Coordinate
from kit.maven.remotes import folder_of
from kit.maven.repositories import Repositories
from kit.maven.settings import Remote

PENDING = "not downloaded yet"

_RETRY_SECONDS = 600
_TEMPORARY_RETRY_SECONDS = 60

_Failures = dict[tuple[Remote, Coordinate], tuple[type[UnavailableError], str, float]]
"""The kind and the message of each failed download, and the time at which to try it again."""


class DeferredRepositories(Repositories):
    """Raises TemporaryError instead of downloading, so that no result is cached without the file.

    After `download` has run, `fetch` gives the file, or the error that the download ended with.
    """

    def __init__(self, repos: str | None = None, offline: bool = False) -> None:
        super().__init__(repos, offline)
        self.wanted: set[Coordinate] = set()
        """The artifacts that `fetch` would have downloaded. The caller may clear it."""

        self._failures: _Failures = {}
        self._waiting = _Recording(repos, offline, self._failures)

    def download(self, wanted: set[Coordinate], then: Callable[[Repositories], object]) -> None:
        """Downloads the artifacts, and waits for them.

        One artifact leads to others, as a POM does to its parent. So if any arrives, `then` is
        given repositories that wait, with which it can fetch the rest in one go.
        """
        has_arrived = False
        for coordinate in sorted(wanted, key=str):
            try:
                self._waiting.fetch(coordinate)
                has_arrived = True
            except UnavailableError:
                continue
        if has_arrived:
            then(self._waiting)

    def _fetch_from(self, remote: Remote, coordinate: Coordinate) -> Path:
        if remote.blocked or folder_of(remote) or self.offline:
            return super()._fetch_from(remote, coordinate)

        pending = (TemporaryError, PENDING, 0)
        kind, message, retry_at = self._failures.get((remote, coordinate), pending)
        if retry_at <= time.monotonic():
            self.wanted.add(coordinate)
        raise kind(message)


class _Recording(Repositories):
    def __init__(self, repos: str | None, offline: bool, failures: _Failures) -> None:
        super().__init__(repos, offline)
        self._failures = failures

    def _fetch_from(self, remote: Remote, coordinate: Coordinate) -> Path:
        failure = self._failures.get((remote, coordinate))
        if failure and failure[2] > time.monotonic():
            raise failure[0](failure[1])

        try:
            file = super()._fetch_from(remote, coordinate)
        except UnavailableError as error:
            is_temporary = isinstance(error, TemporaryError)
            kind = TemporaryError if is_temporary else UnavailableError
            pause = _TEMPORARY_RETRY_SECONDS if is_temporary else _RETRY_SECONDS
            self._failures[remote, coordinate] = kind, str(error), time.monotonic() + pause
            raise
        self._failures.pop((remote, coordinate), None)
        return file
