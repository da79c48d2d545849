"""Reads a POM that a tool is given as text, and no file outside the repository for it."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from kit.errors import UsageError
from kit.maven.pom import parse_pom
from kit.maven.repositories import Repositories
from kit.project.application import Build, BuildTool, Classpath
from kit.project.binding import Binding, BindingRequest, BindingSource, DeclaredVersion, Runtime
from kit.project.build_models import read_classpath, read_facts
from kit.project.inputs import Inputs
from kit.project.layout import workspace_of
from kit.project.project import Project
from kit.project.walk import roots_at
from kit.record import Record
from kit.secrets.masking import secret_spans
from kit.sources.source import Source, UnreadableError
from kit.workspace.workspace import Workspace

_NAME = Path("pom.xml")
_MAX_CHARACTERS = 1_000_000


class _Origin(Record, frozen=True):
    text: str
    file: Path
    workspace: Workspace


class PomText(Record, frozen=True):
    origin: _Origin
    build: Build
    declared_version: DeclaredVersion

    @property
    def text(self) -> str:
        return self.origin.text

    def binding(self, project: Project) -> Binding:
        """Returns the binding that the POM itself gives, with a problem if it has no version."""
        said = self.declared_version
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
    """Reads the text in place of the POM that it stands for."""

    def __init__(self, origin: _Origin, repositories: Repositories) -> None:
        super().__init__(repositories, origin.workspace)
        self._origin = origin

    def read(self, path: Path) -> Source | None:
        origin = self._origin
        return Source(path, _encoded(origin.text)) if path == origin.file else super().read(path)


def read_pom_text(text: str, project: Project, path: str | None = None) -> PomText:
    """Reads the text as the POM of the module at `path`. Raises UsageError if it isn't a POM."""
    if len(text) > _MAX_CHARACTERS:
        raise UsageError(f"'pomContent' is longer than the limit of {_MAX_CHARACTERS:,} characters")
    try:
        parse_pom(_encoded(text))
    except UnreadableError as error:
        cause = f"line {error.line}: {error.cause}"
        raise UsageError(f"'pomContent' can't be read as a POM: {cause}") from error

    if path and (file := _file_above(project.resolve(path), project)):
        return _read(text, file, project)

    pom = _read(text, _NAME, project)
    if not pom.declared_version.gives_version and (file := _file_of(text, project)):
        return _read(text, file, project)
    return pom


def classpath_of(pom: PomText, repositories: Repositories) -> Classpath:
    def read() -> Classpath:
        return read_classpath(pom.build, _Inputs(pom.origin, repositories))

    return pom.origin.workspace.get((classpath_of, repositories), read, given=pom)


def _file_above(path: Path, project: Project) -> Path | None:
    folders = (folder for folder in (path, *path.parents) if folder.is_relative_to(project.root))
    return next(filter(project.workspace.is_file, (folder / _NAME for folder in folders)), None)


def _file_of(text: str, project: Project) -> Path | None:
    """Finds the project's POM with this text, since its local parent may give the version."""
    for root in roots_at(str(project.root), project.workspace):
        with suppress(UnreadableError):
            source = root.workspace.find(Path(root.folder, _NAME))
            if source and source.text.split() == text.split():
                return source.path
    return None


def _read(text: str, file: Path, project: Project) -> PomText:
    # A text that is none of the project's POMs gets a workspace that holds no file.
    known = project.workspace
    workspace = known.at(os.devnull) if file == _NAME else workspace_of(file.parent, known)
    origin = _Origin(text, file, workspace)

    def read() -> PomText:
        facts = read_facts(BuildTool.MAVEN, file, _Inputs(origin, project.repositories))
        build = Build(
            BuildTool.MAVEN, file, facts.dependencies, facts.java_version, facts.packaging
        )
        return PomText(origin, build, facts.declared_version)

    return workspace.get((PomText, file), read, given=text)


def _encoded(text: str) -> bytes:
    """Encodes the text, without any blank lines before its XML declaration."""
    stripped = text.lstrip("\ufeff \t\r\n")
    return Source.of("pom.xml", stripped if stripped.startswith("<?xml") else text).data
