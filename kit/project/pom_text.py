"""Reads a POM that a tool is given as text, and no file outside the project for it."""

import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from kit.errors import UsageError
from kit.maven.coordinate import Coordinate
from kit.maven.pom import parse_pom
from kit.maven.repositories import Repositories
from kit.project.application import Build, BuildTool, Classpath
from kit.project.binding import Binding, BindingRequest, BindingSource, Runtime
from kit.project.build_models import read_classpath, read_facts
from kit.project.inputs import Inputs
from kit.project.project import Project
from kit.project.statement import Statement
from kit.project.walk import walk
from kit.record import Record
from kit.secrets.masking import secret_spans
from kit.sources.source import Source, UnreadableError

_NAME = Path("pom.xml")
_MAX_CHARACTERS = 1_000_000
_SECONDS_REMEMBERED = 10


class _Origin(Record, frozen=True):
    text: str
    file: Path = _NAME
    project: Path | None = None
    """If the text is that of one of the project's POMs, whose parents may then be read."""


class PomText(Record, frozen=True):
    origin: _Origin
    build: Build
    statement: Statement

    @property
    def text(self) -> str:
        return self.origin.text

    def binding(self, project: Project) -> Binding:
        """What the POM itself says, with a problem if it gives no version."""
        said = self.statement
        if not said.gives_version:
            problem = said.problem or "the POM has no Camel dependency, BOM or parent"
            runtime = said.runtime or Runtime.MAIN
            return Binding(runtime=runtime, source=BindingSource.BUILD, problem=problem)

        request = BindingRequest(said.runtime, said.camel_version, said.quarkus_bom)
        return replace(project.bindings(request)[0], source=BindingSource.BUILD)

    def secret_warnings(self) -> tuple[str, ...]:
        lines = enumerate(self.text.splitlines(), 1)
        numbers = [number for number, line in lines if secret_spans(line[:2_000])]
        return tuple(f"line {number} holds what looks like a secret" for number in numbers[:10])


class _Inputs(Inputs):
    """The text, and the POMs that the user's own repositories have under its coordinates."""

    def __init__(self, origin: _Origin, repositories: Repositories) -> None:
        super().__init__(repositories)
        self._origin = origin
        self._fetched: set[Path] = set()

    def read(self, path: Path) -> Source | None:
        origin = self._origin
        if path == origin.file:
            return Source(path, _encoded(origin.text))
        is_inside = origin.project is not None and path.resolve().is_relative_to(origin.project)
        return super().read(path) if is_inside or path in self._fetched else None

    def fetch(self, coordinate: Coordinate) -> Path:
        path = super().fetch(coordinate)
        self._fetched.add(path)
        return path


def read_pom_text(text: str, project: Project, path: str | None = None) -> PomText:
    """`path` picks the module whose POM the text stands for. Raises UsageError if it is no POM."""
    if len(text) > _MAX_CHARACTERS:
        raise UsageError(f"'pomContent' is longer than the limit of {_MAX_CHARACTERS:,} characters")
    try:
        parse_pom(_encoded(text))
    except UnreadableError as error:
        cause = f"line {error.line}: {error.cause}"
        raise UsageError(f"'pomContent' can't be read as a POM: {cause}") from error

    if path and (file := _file_above(project.resolve(path), project.root)):
        return _read(_Origin(text, file, project.root), project.repositories, _period())

    pom = _read(_Origin(text), project.repositories, _period())
    if not pom.statement.gives_version and (file := _file_of(text, project.root, _period())):
        return _read(_Origin(text, file, project.root), project.repositories, _period())
    return pom


def classpath_of(pom: PomText, repositories: Repositories) -> Classpath:
    return _classpath(pom, repositories, _period())


def _file_above(path: Path, root: Path) -> Path | None:
    files = (folder / _NAME for folder in (path, *path.parents) if folder.is_relative_to(root))
    return next(filter(Path.is_file, files), None)


@lru_cache(maxsize=16)
def _file_of(text: str, root: Path, period: int) -> Path | None:
    """A module leaves its version to a parent that no repository has."""
    for folder in walk(root, with_sources=False):
        file = Path(folder.path, _NAME)
        with suppress(UnreadableError):
            is_own = file.is_file() and not file.is_symlink()
            if is_own and Source.read(file).text.split() == text.split():
                return file
    return None


@lru_cache(maxsize=16)
def _read(origin: _Origin, repositories: Repositories, period: int) -> PomText:
    tool, file = BuildTool.MAVEN, origin.file
    facts = read_facts(tool, file, _Inputs(origin, repositories))
    build = Build(tool, file, facts.dependencies, facts.java_version, facts.packaging)
    return PomText(origin, build, facts.statement)


@lru_cache(maxsize=16)
def _classpath(pom: PomText, repositories: Repositories, period: int) -> Classpath:
    return read_classpath(pom.build, _Inputs(pom.origin, repositories))


def _period() -> int:
    """A POM that was missing may be installed at any time."""
    return int(time.monotonic() // _SECONDS_REMEMBERED)


def _encoded(text: str) -> bytes:
    """A caller may well put blank lines before the declaration."""
    stripped = text.lstrip("\ufeff \t\r\n")
    return Source.of("pom.xml", stripped if stripped.startswith("<?xml") else text).data
