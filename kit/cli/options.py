"""The arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.application import Application
from kit.project.binding import Runtime, binding_request
from kit.project.discovery import find_applications
from kit.project.layout import leaves_repository
from kit.project.project import Project
from kit.sources.source import Source, UnreadableError
from kit.workspace.workspace import Workspace

T = TypeVar("T")


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


PathsArgument = Annotated[
    list[Path] | None,
    typer.Argument(help="Files or folders to report on. The default is the current folder."),
]
RuntimeOption = Annotated[
    str | None,
    typer.Option(
        help="Override the runtime: main, spring-boot or quarkus.",
        autocompletion=lambda: list(map(str, Runtime)),
    ),
]
CamelVersionOption = Annotated[
    str | None, typer.Option(help="Override the project's Camel version.")
]
PlatformBomOption = Annotated[
    str | None,
    typer.Option(help="The platform BOM, as group:artifact:version. It overrides --camel-version."),
]
ReposOption = Annotated[
    str | None, typer.Option(help="Comma-separated Maven repositories to try first (KIT_REPOS).")
]
OfflineOption = Annotated[
    bool, typer.Option("--offline", help="Never use the network (KIT_OFFLINE=1).")
]

ProjectOption = Annotated[
    Path | None, typer.Option(exists=True, file_okay=False, help="The project's folder.")
]
ToolsOption = Annotated[
    list[str] | None,
    typer.Option(help="Comma-separated tools to allow. An empty list allows none."),
]
TagsOption = Annotated[
    list[str] | None, typer.Option(help="Allow only tools with one of these comma-separated tags.")
]
HostOption = Annotated[
    str, typer.Option(help="The address to listen on. Only loopback works without KIT_HTTP_TOKEN.")
]
PortOption = Annotated[
    int, typer.Option(min=0, max=65535, help="The port to listen on. 0 picks a free port.")
]
AllowedHostOption = Annotated[
    list[str] | None, typer.Option(help="Another host name to accept in Host and Origin headers.")
]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", help="The file to write, instead of printing.")
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace a file that exists.")]
ResultFormatOption = Annotated[
    Format, typer.Option("--format", help="With json, print the MCP tool's result.")
]


def listed(values: list[str] | None) -> tuple[str, ...] | None:
    """Splits a repeatable, comma-separated option. Returns None if it was not given."""
    if values is None:
        return None
    return tuple(name for value in values for name in value.replace(",", " ").split())


class BindingOptions:
    """The options that choose the Camel version, and the repositories that supply its artifacts."""

    def __init__(
        self,
        runtime: RuntimeOption = None,
        camel_version: CamelVersionOption = None,
        platform_bom: PlatformBomOption = None,
        repos: ReposOption = None,
        offline: OfflineOption = False,
    ) -> None:
        self.repos = repos
        self.repositories = Repositories(repos, offline)
        self.request = binding_request(runtime, camel_version, platform_bom)

    def applications(
        self, paths: list[Path], workspace: Workspace | None = None
    ) -> list[Application]:
        return find_applications(paths, self.request, self.repositories, workspace)

    def project(self, folder: Path | None) -> Project:
        return Project(folder or Path.cwd(), self.repositories)


def with_options(group: Callable[..., object]) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Gives a command the parameters of `group` as options, since typer cannot share a group.

    The command receives the result of calling `group` as its first argument.
    """
    shared = inspect.signature(group).parameters

    def decorate(command: Callable[..., T]) -> Callable[..., T]:
        def run(**values: Any) -> T:
            return command(group(**{name: values.pop(name) for name in shared}), **values)

        own = list(inspect.signature(command).parameters.values())[1:]
        run.__name__, run.__doc__ = command.__name__, command.__doc__
        run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
        return run

    return decorate


def read_named(file: Path) -> Source:
    """Reads a file that an argument names."""
    if leaves_repository(file.absolute()):
        raise UsageError(f"{file} is a link that leaves the repository: name the real file")
    try:
        return Source.read(file)
    except UnreadableError as error:
        raise UsageError(f"{file} can't be read: {error.cause}") from error


def refuse_folders_without_camel(paths: list[Path]) -> None:
    """Refuses folders in a run that found no Camel file. Files pass, for commit hooks."""
    if folders := [str(path) for path in paths if path.is_dir()]:
        raise UsageError(f"there is no Camel file in {', '.join(folders)}")
