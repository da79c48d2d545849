"""Finds artifacts by coordinate: in kit's cache, in Maven's or Gradle's, or in a repository."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import finalize

from kit.cache import cache_folder, locked
from kit.errors import TemporaryError, UnavailableError
from kit.maven.coordinate import Coordinate
from kit.maven.integrity import why_unusable
from kit.maven.remotes import (
    METADATA,
    configured_remotes,
    folder_of,
    listed_versions,
    parse_repos,
    snapshot_path,
)
from kit.maven.resolution_error import NOT_ASKED, resolution_error
from kit.maven.settings import (
    Remote,
    Server,
    Settings,
    maven_user_folder,
    read_settings,
    settings_files,
)

if TYPE_CHECKING:
    import httpx2

    from kit.maven.download import Downloader

_SNAPSHOT_SECONDS = 24 * 3600
"""Maven's default update policy is daily."""


class Repositories:
    """Fetches artifacts. It is thread-safe, and reads nothing until an artifact is needed."""

    def __init__(self, repos: str | None = None, offline: bool = False) -> None:
        self.repos = repos or os.environ.get("KIT_REPOS", "")
        switch = os.environ.get("KIT_OFFLINE", "").strip().lower()
        self.told_offline = offline or switch not in ("", "0", "false", "no", "off")
        """Whether --offline or KIT_OFFLINE is set. `offline` also reads settings.xml."""

        self._lock = threading.Lock()
        self._downloaders: dict[tuple[Remote, int], Downloader] = {}
        self._read: tuple[list[int | None], Settings] | None = None

    @property
    def offline(self) -> bool:
        return self.told_offline or self._settings.offline

    def client(self) -> "httpx2.Client":
        """Returns a new client with the user's proxies and certificates. The caller closes it."""
        if self.offline:
            raise UnavailableError(f"the network can't be used: {self._why_offline()}")

        from kit.maven.download import new_client

        try:
            return new_client(self._settings.proxies)
        except (OSError, ValueError, ImportError):
            raise UnavailableError(
                "the proxy or the certificates that the environment names can't be used"
            ) from None

    def fetch(self, coordinate: Coordinate) -> Path:
        """Returns the artifact's verified file.

        Raises TemporaryError if a later attempt may succeed, and else UnavailableError.
        """
        failures = []
        for name, file in self._places(coordinate):
            if not (cause := why_unusable(file, coordinate.extension)):
                return file
            failures.append((name, UnavailableError(cause)))

        for remote in self._remotes(coordinate):
            try:
                return self._fetch_from(remote, coordinate)
            except UnavailableError as error:
                failures.append((remote.address, error))

        # An outdated build of a SNAPSHOT is better than no build.
        if not why_unusable(cached := self._cached(coordinate), coordinate.extension):
            return cached
        raise resolution_error(coordinate, failures, self._why_offline())

    def versions(self, coordinate: Coordinate) -> set[str]:
        """Returns an artifact's versions in the repositories that answer. They are not cached."""
        folder, found = coordinate.folder.rpartition("/")[0], set[str]()
        for remote in self._remotes(coordinate):
            with suppress(UnavailableError, OSError):
                if local := folder_of(remote):
                    found.update(listed_versions((local / folder / METADATA).read_bytes()))
                elif not (self.offline or remote.blocked):
                    found.update(listed_versions(self._downloader(remote).metadata(folder) or b""))
        return found

    def deciding_files(self, coordinate: Coordinate) -> list[Path]:
        """Returns the files and folders whose change or arrival can change what `fetch` gives."""
        folders = filter(None, map(folder_of, [*self._given, *self._settings.repositories]))
        roots = [cache_folder() / "artifacts", self._settings.local_repository, *folders]
        files = (root / coordinate.path for root in roots)
        return [*self._settings_files, *files, _gradle_folder(coordinate)]

    @cached_property
    def _settings_files(self) -> list[Path]:
        return settings_files()

    @property
    def _settings(self) -> Settings:
        """The settings are read again when they change, as a user may do while a server runs."""
        times = [_changed_at(file) for file in self._settings_files]
        if self._read is None or self._read[0] != times:
            self._read = times, read_settings()
            self._downloaders = {}
        return self._read[1]

    @cached_property
    def _given(self) -> list[Remote]:
        return parse_repos(self.repos)

    def _cached(self, coordinate: Coordinate) -> Path:
        return cache_folder() / "artifacts" / coordinate.path

    def _places(self, coordinate: Coordinate) -> Iterator[tuple[str, Path]]:
        """Yields the local places to look in. An installed SNAPSHOT precedes a downloaded one."""
        cached = self._cached(coordinate)
        if not coordinate.is_snapshot:
            yield "kit's cache", cached

        local = self._settings.local_repository
        yield str(local), local / coordinate.path

        if coordinate.is_snapshot and _is_fresh(cached):
            yield "kit's cache", cached

        # Gradle keeps each file in a folder that is named for its checksum.
        if not coordinate.is_snapshot:
            for file in sorted(_gradle_folder(coordinate).glob(f"*/{cached.name}")):
                yield "Gradle's cache", file

    def _remotes(self, coordinate: Coordinate) -> Iterator[Remote]:
        yield from self._given
        for remote in configured_remotes(self._settings):
            if remote.snapshots if coordinate.is_snapshot else remote.releases:
                yield remote

    def _fetch_from(self, remote: Remote, coordinate: Coordinate) -> Path:
        if remote.blocked:
            raise UnavailableError("blocked in settings.xml")
        if folder := folder_of(remote):
            return _find_in(folder, coordinate)
        if self.offline:
            raise UnavailableError(NOT_ASKED)

        target = self._cached(coordinate)
        try:
            with locked(target):
                # Another process may have fetched it while this one waited.
                if why_unusable(target, coordinate.extension) or not _is_fresh(target):
                    for abandoned in target.parent.glob(f".{target.name}.*.part"):
                        abandoned.unlink()
                    self._downloader(remote).download(coordinate, target)
        except OSError as error:
            raise TemporaryError(
                f"can't write to {cache_folder()}: {error.strerror}; free it, or set KIT_CACHE_DIR"
            ) from error
        return target

    def _downloader(self, remote: Remote) -> "Downloader":
        from kit.maven.download import Downloader

        key = remote, os.getpid()  # A forked process must not use its parent's connections.
        with self._lock:
            if key not in self._downloaders:
                client = self.client()
                finalize(self, client.close)
                self._downloaders[key] = Downloader(client, remote, self._server_for(remote))
            return self._downloaders[key]

    def _server_for(self, remote: Remote) -> Server | None:
        """An address with no id has the login of the same address in settings.xml."""
        settings = self._settings
        known = [*settings.repositories, *(mirror.remote for mirror in settings.mirrors)]
        ids = {remote.id} if remote.id else {each.id for each in known if each.url == remote.url}
        return next((server for server in settings.servers if server.id in ids), None)

    def _why_offline(self) -> str:
        if self.told_offline:
            return "--offline or KIT_OFFLINE is set"
        return "settings.xml says <offline>"


def _gradle_folder(coordinate: Coordinate) -> Path:
    home = os.environ.get("GRADLE_USER_HOME") or maven_user_folder().with_name(".gradle")
    version = coordinate.group, coordinate.artifact, coordinate.version
    return Path(home, "caches", "modules-2", "files-2.1", *version).absolute()


def _changed_at(file: Path) -> int | None:
    try:
        return file.stat().st_mtime_ns
    except OSError:
        return None


def _is_fresh(file: Path) -> bool:
    changed_at = _changed_at(file)
    return changed_at is not None and time.time() - changed_at / 1e9 < _SNAPSHOT_SECONDS


def _find_in(folder: Path, coordinate: Coordinate) -> Path:
    path = coordinate.path
    metadata = folder / coordinate.folder / METADATA
    if coordinate.is_snapshot and not why_unusable(metadata, "xml"):
        path = snapshot_path(coordinate, metadata.read_bytes())

    if cause := why_unusable(folder / path, coordinate.extension):
        raise UnavailableError(cause)
    return folder / path
