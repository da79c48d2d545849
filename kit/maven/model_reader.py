"""Finds the POMs that a model needs: beside the project, among its modules, or in a repository."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from kit.errors import UnavailableError, UsageError
from kit.maven.coordinate import Coordinate
from kit.maven.invocation import Invocation
from kit.maven.model import Gap, Interpolator, Model, effective_model
from kit.maven.pom import Declaration, Pom, parse_pom
from kit.plain_text import one_line
from kit.sources.source import Source, UnreadableError

MAX_NESTING = 32
"""Of parents, and of BOMs that import BOMs."""

Models = dict[tuple[str, str, str], Model]


class Files(Protocol):
    def read(self, path: Path) -> Source | None: ...

    def fetch(self, coordinate: Coordinate) -> Path: ...


class ModelReader:
    """Reads the models of one project and of what it refers to. Raises UnavailableError."""

    def __init__(
        self,
        files: Files,
        invocation: Invocation,
        leaves_out: Callable[[Declaration], bool] = lambda parent: False,
        releases: Models | None = None,
    ) -> None:
        """Readers can share `releases`, since a released POM never changes."""
        self._releases = {} if releases is None else releases
        self._files = files
        self._invocation = invocation
        self._leaves_out = leaves_out
        self._aggregators: list[Path] = []
        self._poms: dict[Path, Pom | None] = {}
        self._models: Models = {}

    def project(self, file: Path, folders_above: list[Path]) -> Model:
        """`folders_above` are searched for the POMs that list the project's sibling modules."""
        self._aggregators = [folder / "pom.xml" for folder in folders_above]
        pom = self._pom(file)
        if pom is None:
            raise UnavailableError(f"{file} is not a regular file")
        return self._model(pom, file)

    def artifact(self, wanted: Declaration) -> Model:
        key = wanted.group, wanted.artifact, wanted.version
        if key not in self._models:
            self._models[key] = self._module_or_published(wanted)
        return self._models[key]

    def has_read(self, wanted: Declaration) -> bool:
        """Whether its model can be had without a download."""
        key = wanted.group, wanted.artifact, wanted.version
        return key in self._models or key in self._releases

    def _module_or_published(self, wanted: Declaration) -> Model:
        if module := self.module(wanted):
            return self._model(*module)

        key = wanted.group, wanted.artifact, wanted.version
        model = self._releases.get(key) or self._model(*self._find(wanted))
        if model.gap is None and not wanted.version.endswith("SNAPSHOT"):
            self._releases[key] = model
        return model

    def module(self, wanted: Declaration) -> tuple[Pom, Path] | None:
        """The module of the same build that makes this artifact."""
        for aggregator in self._aggregators:
            top = self._pom_if_readable(aggregator)
            if top is None or wanted.group.split(".")[:2] != top.group.split(".")[:2]:
                continue

            # Reading every module is only worth it for what looks like one of them.
            version = Interpolator([top], self._invocation).text(top.version)
            is_likely = wanted.group.startswith(top.group) and wanted.version in ("", version)
            if found := self._search(wanted, aggregator, only_by_name=not is_likely):
                return found
        return None

    def _search(
        self, wanted: Declaration, top: Path, only_by_name: bool
    ) -> tuple[Pom, Path] | None:
        def is_namesake(module: str) -> bool:
            return module.rstrip("/").rpartition("/")[2] in wanted.artifact

        pending, seen = [top], set()
        while pending:
            file = pending.pop()
            pom = None if file in seen else self._pom_if_readable(file)
            seen.add(file)
            if pom is None:
                continue
            if self._is(wanted, pom):
                return pom, file

            # A module's folder is usually named for it, and is then the only one read.
            modules = [name for each in self._invocation.sections(pom) for name in each.modules]
            chosen = filter(is_namesake, modules) if only_by_name else modules
            ordered = sorted(chosen, key=lambda name: (is_namesake(name), len(name)))
            pending += (_pom_file(file, name) for name in ordered)
        return None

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
        return effective_model(chain, invocation, gap)

    def _parent_beside(self, pom: Pom, file: Path, parent: Declaration) -> tuple[Pom, Path] | None:
        path = _pom_file(file, pom.parent_path)
        found = self._pom(path) if pom.parent_path else None
        # Maven 4 lets a parent go by its path alone.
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

        pom = self._pom(self._files.fetch(coordinate))
        if pom is None:
            raise UnavailableError(f"the POM of {coordinate} has just been removed")
        return pom, None

    def _pom(self, file: Path) -> Pom | None:
        if file not in self._poms:
            try:
                source = self._files.read(file)
                self._poms[file] = parse_pom(source.data) if source else None
            except UnreadableError as error:
                cause = f"{file}:{error.line} can't be read: {error.cause}"
                raise UnavailableError(cause) from error
        return self._poms[file]

    def _pom_if_readable(self, file: Path) -> Pom | None:
        """One broken module doesn't stop the others."""
        try:
            return self._pom(file)
        except UnavailableError:
            return None


def _pom_file(beside: Path, relative: str) -> Path:
    path = Path(os.path.normpath(beside.parent / relative.replace("\\", "/")))
    return path if path.suffix == ".xml" else path / "pom.xml"
