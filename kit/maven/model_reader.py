"""Finds the POMs that a model needs: beside the project, among its modules, or in a repository."""

import os
import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from kit.errors import TemporaryError, UnavailableError, UsageError
from kit.maven.coordinate import Coordinate
from kit.maven.invocation import Invocation
from kit.maven.model import Gap, Interpolator, Model, effective_model
from kit.maven.pom import Declaration, Pom, parse_pom
from kit.paths import path_in
from kit.plain_text import one_line
from kit.sources.source import Source, UnreadableError

MAX_NESTING = 32
"""The limit for parents of parents, and for BOMs that import BOMs."""

Models = dict[str, Model]
"""Models by their `group:artifact:version`."""

ModuleIndex = dict[str, list[str]]
"""The paths of a build's POMs, by their artifact id."""


class Files(Protocol):
    def read(self, path: Path) -> Source | None:
        """Reads a file of the project or a fetched artifact, and no other file."""

    def fetch(self, coordinate: Coordinate) -> Path: ...

    @property
    def is_offline(self) -> bool: ...


class ModelReader:
    """Reads the models of one project and of what it refers to. Raises UnavailableError."""

    def __init__(
        self,
        files: Files,
        invocation: Invocation,
        leaves_out: Callable[[Declaration], bool] = lambda parent: False,
        releases: Models | None = None,
        shared_index: Callable[[Path], ModuleIndex] | None = None,
    ) -> None:
        """Readers can share `releases`, which never change, and the results of `index`."""
        self.interruption: TemporaryError | None = None
        """A download that failed and may succeed later. Models may be incomplete because of it."""

        self._releases = {} if releases is None else releases
        self._index = shared_index or self.index
        self._files = files
        self._invocation = invocation
        self._leaves_out = leaves_out
        self._aggregators: list[Path] = []
        self._poms: dict[Path, Pom | None] = {}
        self._parsing = threading.Lock()
        self._models: Models = {}
        self._modules: dict[str, tuple[Pom, Path] | None] = {}

    def project(self, file: Path, folders_above: list[Path]) -> Model:
        """`folders_above` are searched for the POMs that list the project's sibling modules."""
        self._aggregators = [path_in(folder, "pom.xml") for folder in folders_above]
        pom = self._pom(file)
        if pom is None:
            raise UnavailableError(f"{file} is not a regular file")
        return self._model(pom, file)

    def artifact(self, wanted: Declaration) -> Model:
        if (key := str(wanted)) not in self._models:
            module = self.module(wanted)
            self._models[key] = self._model(*module) if module else self._published(wanted)
        return self._models[key]

    def may_download(self, wanted: Declaration) -> bool:
        """Whether `artifact` may have to wait for a repository."""
        key = str(wanted)
        is_at_hand = self._files.is_offline or key in self._models or key in self._releases
        return not (is_at_hand or self.module(wanted))

    def _published(self, wanted: Declaration) -> Model:
        if model := self._releases.get(str(wanted)):
            return model

        model = self._model(*self._find(wanted))
        chain = wanted, *model.parents
        may_change = any(it.version.endswith("SNAPSHOT") or self.module(it) for it in chain)
        if model.gap is None and not may_change:
            self._releases[str(wanted)] = model
        return model

    def module(self, wanted: Declaration) -> tuple[Pom, Path] | None:
        """Returns the module of the same build that makes this artifact."""
        if (key := str(wanted)) not in self._modules:
            matches = (each for each in self._candidates(wanted) if self._is(wanted, each[0]))
            self._modules[key] = next(matches, None)
        return self._modules[key]

    def index(self, top: Path) -> ModuleIndex:
        """Reads all modules below an aggregator."""
        index: ModuleIndex = {}
        for pom, file in self._walk(top, None):
            index.setdefault(pom.artifact, []).append(str(file))
        return index

    def _candidates(self, wanted: Declaration) -> Iterator[tuple[Pom, Path]]:
        for aggregator in self._aggregators:
            top = self._pom_if_readable(aggregator)
            if top is None or wanted.group.split(".")[:2] != top.group.split(".")[:2]:
                continue

            # A module's folder usually has the module's name, so those folders are read first.
            yield from self._walk(aggregator, wanted.artifact)

            # All modules are read only if the group and the version suggest one of them.
            version = Interpolator([top], self._invocation).text(top.version)
            if wanted.group.startswith(top.group) and wanted.version in ("", version):
                for file in map(Path, self._index(aggregator).get(wanted.artifact, ())):
                    if pom := self._pom_if_readable(file):
                        yield pom, file

    def _walk(self, top: Path, artifact: str | None) -> Iterator[tuple[Pom, Path]]:
        pending, seen = [top], set()
        while pending:
            file = pending.pop()
            pom = None if file in seen else self._pom_if_readable(file)
            seen.add(file)
            if pom:
                yield pom, file
                pending += _module_files(pom, file, self._invocation, artifact)

    def _model(self, pom: Pom, file: Path | None) -> Model:
        """`file` is None for a POM from a repository, which refers to no file beside it."""
        invocation = self._invocation if file else Invocation()
        chain, gap = [pom], None
        while chain[-1].parent and gap is None:
            if len(chain) > MAX_NESTING:
                raise UnavailableError(one_line(f"the parents of {pom.artifact} never end"))

            written = chain[-1].parent
            parent = Interpolator(chain, invocation).declaration(written)
            try:
                if file and (beside := self._parent_beside(chain[-1], file, parent)):
                    found, file = beside
                elif self._leaves_out(parent):
                    gap = Gap(parent, None)
                    continue
                else:
                    found, file = self._find(parent)
                chain.append(found)
            except UnavailableError as error:
                gap = Gap(parent, str(error))
        return effective_model(tuple(chain), invocation, gap)

    def _parent_beside(self, pom: Pom, file: Path, parent: Declaration) -> tuple[Pom, Path] | None:
        path = _pom_file(file, pom.parent_path)
        found = self._pom(path) if pom.parent_path else None
        # In Maven 4, a parent can be named by its path alone.
        return (found, path) if found and (not parent.artifact or self._is(parent, found)) else None

    def _is(self, wanted: Declaration, pom: Pom) -> bool:
        if wanted.artifact != pom.artifact:
            return False

        values = Interpolator([pom], self._invocation)
        versions = wanted.version, values.text(pom.version)
        is_open = any(not each or "${" in each or each[0] in "[(" for each in versions)
        return wanted.group == values.text(pom.group) and (is_open or versions[0] == versions[1])

    def _find(self, wanted: Declaration) -> tuple[Pom, Path | None]:
        if module := self.module(wanted):
            return module

        try:
            coordinate = Coordinate(wanted.group, wanted.artifact, wanted.version, "pom")
        except UsageError:
            raise UnavailableError(f"{str(wanted)[:200]!r} has no exact version") from None

        try:
            pom = self._pom(self._files.fetch(coordinate))
        except TemporaryError as error:
            self.interruption = error
            raise
        if pom is None:
            raise UnavailableError(f"the POM of {coordinate} has just been removed")
        return pom, None

    def _pom(self, file: Path) -> Pom | None:
        if file not in self._poms:
            try:
                source = self._files.read(file)
                with self._parsing:  # Several threads often wait for the same parent.
                    self._poms[file] = parse_pom(source.data) if source else None
            except UnreadableError as error:
                cause = f"{file}:{error.line} can't be read: {error.cause}"
                raise UnavailableError(cause) from error
        return self._poms[file]

    def _pom_if_readable(self, file: Path) -> Pom | None:
        """Returns None for an unreadable POM, so that one broken module doesn't stop the others."""
        try:
            return self._pom(file)
        except UnavailableError:
            return None


@lru_cache(maxsize=16384)  # Each module of a build searches for much the same others.
def _module_files(pom: Pom, file: Path, invocation: Invocation, artifact: str | None) -> list[Path]:
    """With an artifact, it returns only the modules whose folder has a part of its name."""
    names = [name for each in invocation.sections(pom) for name in each.modules]
    if artifact is not None:
        names = [name for name in names if name.rstrip("/").rpartition("/")[2] in artifact]
    return [_pom_file(file, name) for name in sorted(names, key=len)]


@lru_cache(maxsize=8192)
def _pom_file(beside: Path, relative: str) -> Path:
    path = Path(os.path.normpath(beside.parent / relative.replace("\\", "/")))
    return path if path.suffix == ".xml" else path / "pom.xml"
