"""Decides when to check, publishes the diagnostics, and starts the downloads that they wait for.

Everything but a download runs on the event loop, so no two queries run at once.
"""

import asyncio
import gc
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from kit.features.editing.diagnostics import (
    Diagnostic,
    diagnostics_of,
    fetch_what_checks_need,
    own_diagnostics,
)
from kit.features.editing.session import Session
from kit.maven.coordinate import Coordinate
from kit.maven.deferred import DeferredRepositories
from kit.project.layout import Root
from kit.servers.lsp.wire import Wire
from kit.validation.report import Level

_PAUSE_SECONDS = 0.002
"""An editor asks for completion right after a change, and that request goes first."""

_SLOW_CHECK_SECONDS = 0.15
_LONG_PAUSE_SECONDS = 0.3
"""Where a check takes longer than a keystroke, as in a base class, it waits for a pause."""

_MIN_POLL_SECONDS = 1
_MAX_POLL_SECONDS = 30
_POLL_SHARE = 0.005
"""Not every editor reports changes on disk, so an idle server spends this share on looking."""

_CHANGES_PER_SWEEP = 50
"""An answer about a half-typed name keeps a whole earlier state of the application in memory."""

_SEVERITIES = {
    Level.ERROR: types.DiagnosticSeverity.Error,
    Level.WARNING: types.DiagnosticSeverity.Warning,
    Level.UNVERIFIED: types.DiagnosticSeverity.Hint,
}


class Shown(NamedTuple):
    unverified: bool
    old_findings: bool
    """Whether a file that is not open shows the findings that it had in the first whole check."""


class Checker:
    """Checks each application that has an open file."""

    def __init__(
        self,
        server: LanguageServer,
        wire: Wire,
        repositories: DeferredRepositories,
        shown: Shown,
        report_failure: Callable[[Exception], None],
    ) -> None:
        self._server = server
        self._wire = wire
        self._session: Session = wire.session
        self._repositories = repositories
        self._shown = shown
        self._report_failure = report_failure

        self._found: dict[Root, list[Diagnostic]] = {}
        self._old: dict[Root, set[tuple[Path, object]]] = {}
        self._roots: dict[Path, Root] = {}
        self._current: set[Root] = set()
        self._published: dict[Path, tuple[int | None, list[types.Diagnostic]]] = {}
        self._task: asyncio.Task[None] | None = None
        self._is_downloading = False
        self._changes = 0
        self._has_only_typed = False
        """Whether nothing but keystrokes has come since the last check."""

        self._slow_file: Path | None = None
        self._early_file: Path | None = None

    def changed(self, path: Path | None = None, is_typing: bool = False) -> None:
        """Checks again, starting with the application of `path`."""
        self._current.clear()
        self._changes += 1
        self._has_only_typed &= is_typing and path is not None
        self.stop()
        self._task = asyncio.get_running_loop().create_task(self._run(path, is_typing))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def diagnostics(self, root: Root) -> list[Diagnostic]:
        """Returns the application's diagnostics for the latest text."""
        if root not in self._current:
            found = diagnostics_of(self._session, root, self._shown.unverified)
            self._found[root] = found if self._shown.old_findings else self._new(root, found)
            self._current.add(root)
        return self._found[root]

    def _new(self, root: Root, found: list[Diagnostic]) -> list[Diagnostic]:
        """An agent's client tells its model of every file's errors after each edit."""
        names = [
            (it.span.path, it.finding and (it.finding.rule, it.finding.subject or it.message))
            for it in found
        ]
        if root not in self._old and not self._repositories.wanted:
            self._old[root] = set(names)

        old, opened = self._old.get(root, names), self._session.texts
        pairs = zip(found, names, strict=True)
        return [each for each, name in pairs if each.span.path in opened or name not in old]

    async def _run(self, first: Path | None, is_typing: bool) -> None:
        is_slow = is_typing and first is not None and first == self._slow_file
        await asyncio.sleep(_LONG_PAUSE_SECONDS if is_slow else _PAUSE_SECONDS)
        pause, is_idle = float(_MIN_POLL_SECONDS), False
        while True:
            try:
                seconds = await self._check_all(first)
                if is_typing:
                    self._slow_file = first if seconds > _SLOW_CHECK_SECONDS else None
                elif is_idle:
                    pause = min(max(seconds / _POLL_SHARE, _MIN_POLL_SECONDS), _MAX_POLL_SECONDS)
                # While the user types, a version may be half typed and not worth downloading.
                if not is_typing:
                    self._start_downloads()
                self._free_memory(is_typing)
            except Exception as error:
                self._report_failure(error)
            if not self._session.texts:
                return

            await asyncio.sleep(pause)
            is_typing, is_idle, self._has_only_typed = False, True, False
            self._current.clear()

    async def _check_all(self, first: Path | None) -> float:
        """Returns the CPU time that it took."""
        session, started = self._session, time.thread_time()
        session.refresh(is_typing=self._has_only_typed)
        self._has_only_typed = True
        self._repositories.wanted.clear()

        own = self._check_alone(first) if first and first in session.texts else None
        self._early_file = None

        paths = sorted(session.texts, key=lambda path: path != first)
        self._roots = {path: session.root_of(path) for path in paths}
        roots = list(dict.fromkeys(self._roots.values()))
        self._found = {root: found for root, found in self._found.items() if root in roots}
        for root in roots:
            self.diagnostics(root)
            self._publish()
            if first and root == self._roots.get(first):
                is_all = own == {each for each in self._found[root] if each.span.path == first}
                self._early_file = first if is_all else None
            await asyncio.sleep(0)
        if not roots:
            self._publish()
        return time.thread_time() - started

    def _check_alone(self, path: Path) -> set[Diagnostic] | None:
        """Shows the edited file's own diagnostics before the rest of the application is checked.

        It waits if the file had others last time, because those would blink. An agent's client
        always waits, as it takes the first answer for the whole one.
        """
        if not self._shown.old_findings:
            return None
        own = own_diagnostics(self._session, path, self._shown.unverified)
        if path == self._early_file:
            self._send(path, dict.fromkeys(own))
        return set(own)

    def _free_memory(self, is_typing: bool) -> None:
        """Waits for a pause if it can, because collecting takes as long as several checks."""
        if self._changes >= _CHANGES_PER_SWEEP * (2 if is_typing else 1):
            self._changes = 0
            self._session.workspace.queries.drop_unused()
            gc.collect()

    def _publish(self) -> None:
        """Sends each file's diagnostics if they or the file's version have changed."""
        by_file: dict[Path, dict[Diagnostic, None]] = {}
        waiting = set()
        for root, found in self._found.items():
            for each in found:
                by_file.setdefault(each.span.path, {})[each] = None
                waiting |= set() if root in self._current else {each.span.path}

        opened = (path for path, root in self._roots.items() if root in self._current)
        for path in dict.fromkeys((*by_file, *self._published, *opened)):
            if path not in waiting:
                self._send(path, by_file.get(path, ()))
        self._published = {it: was for it, was in self._published.items() if was != (None, [])}

    def _send(self, path: Path, diagnostics: Iterable[Diagnostic]) -> None:
        version, found = state = self._wire.versions.get(path), list(map(self.on_wire, diagnostics))
        if state != self._published.get(path, (None, [])):
            parameters = types.PublishDiagnosticsParams(self._wire.uri(path), found, version)
            self._server.text_document_publish_diagnostics(parameters)
            self._published[path] = state

    def on_wire(self, diagnostic: Diagnostic) -> types.Diagnostic:
        finding, wire = diagnostic.finding, self._wire
        is_deprecated = finding is not None and finding.rule.startswith("deprecated")
        related = [
            types.DiagnosticRelatedInformation(wire.location(span), words)
            for span, words in diagnostic.related
        ]
        return types.Diagnostic(
            wire.range(diagnostic.span),
            diagnostic.message,
            _SEVERITIES[finding.level] if finding else types.DiagnosticSeverity.Information,
            code=finding.rule if finding else None,
            source="kit",
            tags=[types.DiagnosticTag.Deprecated] if is_deprecated else None,
            related_information=related or None,
        )

    def _start_downloads(self) -> None:
        wanted = set(self._repositories.wanted)
        if wanted and not self._is_downloading:
            self._is_downloading = True
            folders = [root.folder for root in self._found]
            work = partial(self._download, wanted, folders, asyncio.get_running_loop())
            threading.Thread(target=work, daemon=True).start()

    def _download(
        self, wanted: set[Coordinate], folders: list[str], loop: asyncio.AbstractEventLoop
    ) -> None:
        # Whatever fails here fails again in the next check, which can tell the user why.
        with suppress(Exception):
            rest = partial(fetch_what_checks_need, folders, self._session.request)
            self._repositories.download(wanted, rest)
        with suppress(RuntimeError):  # The server has stopped.
            loop.call_soon_threadsafe(self._downloaded)

    def _downloaded(self) -> None:
        self._is_downloading = False
        self.changed(is_typing=True)
