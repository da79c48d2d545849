"""Finds the applications that some paths touch, with all of their files."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.application import Application, FileKind, ProjectFile
from kit.project.binding import BindingRequest
from kit.project.config import CONFIG_FILE, DEFAULT_BASELINE, nearest_config
from kit.project.disk_names import as_listed
from kit.project.layout import (
    Root,
    existing,
    is_build_file,
    is_in_tests,
    kind_in_folder,
    root_of,
)
from kit.project.resolver import bound_application
from kit.project.walk import in_listed_order, listing_of, roots_at
from kit.sources.source import UnreadableError
from kit.workspace.stored_results import keep_results
from kit.workspace.workspace import EntryKind, Workspace, query


def find_applications(
    paths: Sequence[Path],
    request: BindingRequest,
    repositories: Repositories,
    workspace: Workspace | None = None,
) -> list[Application]:
    """Returns the applications with a file in `paths`, sorted by folder, with absolute paths.

    Each has all of its files, and `paths` as its selection. A server passes its workspace.
    Raises UsageError.
    """
    named = tuple(dict.fromkeys(as_listed(existing(path, workspace) for path in paths)))
    return list(_find(workspace or workspace_of_run(), named, request, repositories))


def workspace_of_run(*, uses_cache: bool = True) -> Workspace:
    """Returns a workspace for one command, which reuses the per-file results of earlier ones."""
    workspace = Workspace(Path(os.devnull))
    keep_results(workspace, uses_disk=uses_cache and not os.environ.get("KIT_NO_CACHE"))
    return workspace


def listed_application(
    root: Root, request: BindingRequest, repositories: Repositories
) -> Application:
    """Returns the application with all of its files, and with no file selected."""

    def compute() -> Application:
        listing = listing_of(root)
        bound = bound_application(root, request, repositories)
        return replace(bound, files=listing.files, unread=listing.unread)

    return root.workspace.get((listed_application, root, request, repositories), compute)


@query
def _find(
    workspace: Workspace,
    paths: tuple[Path, ...],
    request: BindingRequest,
    repositories: Repositories,
) -> tuple[Application, ...]:
    touched: dict[Root, list[ProjectFile]] = {}
    for path in paths:
        for root, files in _touched_by(path, workspace):
            touched.setdefault(root, []).extend(files)

    found = []
    for root in sorted(touched, key=lambda root: root.folder):
        listing = listing_of(root)
        if listing.files or listing.unread or touched[root]:
            application = listed_application(root, request, repositories)
            found.append(_with_named(replace(application, selected=paths), touched[root]))
    return tuple(found)


def _touched_by(path: Path, workspace: Workspace) -> Iterator[tuple[Root, Iterable[ProjectFile]]]:
    """Yields each application at a path, with the named files that its listing may lack."""
    kind = workspace.status(path).kind
    if CONFIG_FILE.parent.name in (path.name, path.parent.name):
        if path.name in (*CONFIG_FILE.parts, DEFAULT_BASELINE.name):
            yield from ((root, ()) for root in _configured_by(path, workspace))
    elif kind is EntryKind.FOLDER:
        yield from _touched_by_folder(str(path), workspace)
    elif is_build_file(path.name):
        yield root_of(path.parent, workspace), ()
    elif file_kind := _kind_at(path, workspace):
        if kind is not EntryKind.FILE:
            raise UsageError(f"{str(path)!r} is not a regular file")
        root = root_of(path.parent, workspace)
        file = ProjectFile(path, file_kind, is_in_tests(str(path.parent), root))
        # The application's listing has a link that leaves the repository as an unread path.
        yield root, () if any(path == each.path for each in listing_of(root).unread) else [file]


def _kind_at(path: Path, workspace: Workspace) -> FileKind | None:
    return kind_in_folder(path.name, str(path.parent), root_of(path.parent, workspace).workspace)


def _touched_by_folder(
    folder: str, workspace: Workspace
) -> Iterator[tuple[Root, Iterable[ProjectFile]]]:
    own, *below = roots_at(folder, workspace, with_sources=True)
    try:
        own.workspace.entries(folder)
    except UnreadableError as error:
        raise UsageError(f"{folder!r}: {error.cause}") from error

    part = listing_of(own, folder)
    if part.files or part.unread:
        yield own, () if folder == own.folder else part.files
    yield from ((root, ()) for root in below)


def _configured_by(config: Path, workspace: Workspace) -> Iterator[Root]:
    """Yields the applications that may use a config or a baseline, or the folder of both."""
    top = config.parent if config.name == CONFIG_FILE.parent.name else config.parent.parent
    for root in roots_at(str(top), workspace):
        nearest = nearest_config(root.workspace, Path(root.folder))
        if config.name != CONFIG_FILE.name or (nearest and nearest.file == top / CONFIG_FILE):
            yield root


def _with_named(application: Application, named: list[ProjectFile]) -> Application:
    """Adds the files that count only because the user named them, such as ignored ones."""
    unlisted = {file.path: file for file in named}
    for file in application.files if unlisted else ():
        unlisted.pop(file.path, None)
    if not unlisted:
        return application

    # A second name for a file selects that file. Listed twice, its routes would be duplicates.
    real_name = application.workspace.real_name
    files = {real_name(file.path): file for file in application.files}
    kept = [files.setdefault(real_name(path), file) for path, file in unlisted.items()]
    return replace(
        application,
        files=tuple(sorted({*application.files, *kept}, key=in_listed_order)),
        unread=tuple(it for it in application.unread if it.path not in application.selected),
        selected=tuple(dict.fromkeys((*application.selected, *(file.path for file in kept)))),
    )
