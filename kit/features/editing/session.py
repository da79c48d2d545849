"""The files that an editor has open, and the applications that they belong to."""

import math
import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from kit.catalog_data.catalog import open_catalog
from kit.errors import UnavailableError
from kit.features.editing.spans import Edit, Span, edited
from kit.maven.repositories import Repositories
from kit.project.application import Application, FileKind
from kit.project.binding import BindingRequest, BindingSource
from kit.project.config import CONFIG_FILE
from kit.project.discovery import listed_application
from kit.project.layout import Claim, Root, kind_of, root_of, workspace_of
from kit.project.resolver import bound_application
from kit.routes.recognition import may_be_camels
from kit.semantics.model import Semantics, semantics_of
from kit.semantics.whole_application import BoundFile, bound_file
from kit.sources.source import Source, UnreadableError
from kit.workspace.workspace import Workspace

_WORD_SIGNS = r"[\w.:/?&=#${}-]+"

_DISK_LAG_SECONDS = 1
_REVISIONS_PER_REFRESH = 50


class Session:
    """Overlays the editor's text on the files on disk. Only one thread may use it."""

    def __init__(self, request: BindingRequest, repositories: Repositories) -> None:
        self.request = request
        self.repositories = repositories
        self.texts: dict[Path, str] = {}
        """The text of each open file, as the editor sent it."""

        self.readable_texts: dict[Path, str] = {}
        """The latest text of each open file that could be parsed."""

        self._workspace = Workspace(Path(os.devnull))
        self._workspace.queries.lasting_revisions = _REVISIONS_PER_REFRESH
        self._refreshed = -math.inf
        self._shown: dict[Path, Source] = {}
        self._pending: tuple[Path, str | None] | None = None
        """The file whose latest change the workspace has not seen, and the text that it has."""

    @property
    def workspace(self) -> Workspace:
        if self._pending:
            (path, _), self._pending = self._pending, None
            self._overlay(path, self.texts.get(path))
        return self._workspace

    def refresh(self, *, is_typing: bool = False) -> None:
        """Makes later queries see changed files. While the user types, the disk's may lag."""
        if is_typing and time.monotonic() - self._refreshed < _DISK_LAG_SECONDS:
            self.workspace.queries.revise()
        else:
            self._refreshed = time.monotonic()
            self.workspace.refresh()

    def set_text(self, path: Path, text: str | None) -> None:
        """Opens or changes a file. None closes it."""
        if self._pending and self._pending[0] != path:
            self.refresh()
        self._pending = self._pending or (path, self.texts.get(path))

        self._shown.pop(path, None)
        if text is None:
            self.texts.pop(path, None)
            self.readable_texts.pop(path, None)
        else:
            self.texts[path] = text

    def _overlay(self, path: Path, text: str | None) -> None:
        try:
            self._workspace.set_buffer(path, text if is_source(path) else None)
        except UnreadableError:
            self._workspace.set_buffer(path, None)

    @contextmanager
    def trying(self, texts: Mapping[Path, str]) -> Iterator[None]:
        """Gives some files other texts for a while."""
        try:
            for path, text in texts.items():
                self.workspace.set_buffer(path, text)
            yield
        finally:
            for path in texts:
                self._overlay(path, self.texts.get(path))

    def after(self, edits: Iterable[Edit]) -> dict[Path, str]:
        """Returns the texts that the edited files would have."""
        by_file: dict[Path, list[Edit]] = {}
        for edit in edits:
            by_file.setdefault(edit.span.path, []).append(edit)
        return {path: edited(self.shown(path).text, each) for path, each in by_file.items()}

    def source(self, path: Path) -> Source:
        """Returns the file as kit checks it. Raises UnreadableError."""
        return workspace_of(path.parent, self.workspace).read(path)

    def shown(self, path: Path) -> Source:
        """Returns the file as the editor shows it. Raises UnreadableError."""
        if path not in self.texts:
            return self.source(path)
        if path not in self._shown:
            self._shown[path] = Source(path, Source.of(path.name, self.texts[path]).data)
        return self._shown[path]

    def is_in_step(self, path: Path) -> bool:
        """Whether positions that kit finds in the file also hold in the editor."""
        with suppress(UnreadableError):
            return self.shown(path).lines == self.source(path).lines
        return False

    def root_of(self, path: Path) -> Root:
        return root_of(path.parent, self.workspace)

    def application(self, root: Root) -> Application:
        return whole(listed_application(root, self.request, self.repositories))

    def may_use_camel(self, root: Root) -> bool:
        """An editor starts kit for every Java project, and it should not read all of each."""
        binding = bound_application(root, self.request, self.repositories).binding
        if root.claim is not Claim.BUILD or binding.source is not BindingSource.DEFAULT:
            return True
        return any(
            self.looks_like_camels(it) for it in self.texts if it.is_relative_to(root.folder)
        )

    def looks_like_camels(self, path: Path) -> bool:
        with suppress(UnreadableError):
            kind = kind_of(path.name)
            return kind is not None and may_be_camels(self.shown(path), kind)
        return False

    def document(self, path: Path, typed_line: int = 0) -> "Document | None":
        """Returns None unless the file is a source of a Camel application whose catalog is here.

        If only a word in `typed_line` has changed, the application is not read again. Its answers
        then lag by that word, which makes no difference to the candidates for it.
        """
        kind = kind_of(path.name)
        if kind is None or not is_source(path):
            return None

        may_lag = self._has_only_word_changed(path, typed_line)
        with suppress(UnreadableError, UnavailableError):
            root = root_of(path.parent, self._workspace if may_lag else self.workspace)
            if not self.may_use_camel(root):
                return None
            application = self.application(root)
            semantics = semantics_of(application, self.repositories)
            if semantics is None and application.binding.source is not BindingSource.DEFAULT:
                catalog = open_catalog(application.binding, self.repositories)
                semantics = Semantics(application, catalog, self.repositories)
            if semantics:
                return Document(self, self.shown(path), kind, semantics)
        return self.document(path) if may_lag else None

    def _has_only_word_changed(self, path: Path, line: int) -> bool:
        if not line or self._pending is None or self._pending[0] != path or not self._pending[1]:
            return False
        old, new = self._pending[1].split("\n"), self.texts.get(path, "").split("\n")
        if line > len(old) or old[: line - 1] + old[line:] != new[: line - 1] + new[line:]:
            return False
        return re.sub(_WORD_SIGNS, "", old[line - 1]) == re.sub(_WORD_SIGNS, "", new[line - 1])


class Document:
    """One file at one moment. An offset counts characters in `text`."""

    def __init__(
        self, session: Session, source: Source, kind: FileKind, semantics: Semantics
    ) -> None:
        self.session = session
        self.source = source
        self.path = source.path
        self.kind = kind
        self.semantics = semantics
        self.catalog = semantics.catalog

    @cached_property
    def text(self) -> str:
        """The text with line feeds for its line ends."""
        return "\n".join(self.source.lines)

    @property
    def in_tests(self) -> bool:
        return self.path in self.semantics.properties.tests

    def bound(self) -> BoundFile | None:
        """Returns the file's routes, or None if it has none."""
        files = (it for it in self.semantics.contents.files if it.source.path == self.path)
        return next((bound_file(file, self.semantics) for file in files), None)

    def offset(self, line: int, column: int) -> int:
        lines = self.source.lines
        if line > len(lines):
            return len(self.text)
        return sum(map(len, lines[: line - 1])) + line - 1 + min(column - 1, len(lines[line - 1]))

    def position(self, offset: int) -> tuple[int, int]:
        return self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset)

    def span(self, start: int, end: int) -> Span:
        return Span(self.path, *self.position(start), *self.position(end))


def is_source(path: Path) -> bool:
    """Whether the file's unsaved text counts.

    A build file and the config count only when they are saved. Otherwise kit would try to download
    every half-typed version.
    """
    return kind_of(path.name) is not None and path.parent.name != CONFIG_FILE.parent.name


def whole(application: Application) -> Application:
    """Selects all of the application's files, and its config and baseline."""
    config = application.config
    folders = (application.root, *([config.file.parent] if config else []))
    return replace(application, selected=folders)
