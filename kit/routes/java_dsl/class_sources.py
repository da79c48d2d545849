"""Finds the source file of a class by its name, in a module and in the modules that it uses."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from kit.project.modules import ModuleSources
from kit.routes.translation.declared_names import declaring_files
from kit.sources.source import Source, UnreadableError
from kit.workspace.stored_results import checkpoint
from kit.workspace.workspace import Workspace, query


@lru_cache(maxsize=256)
def source_roots(root: Path) -> list[Path]:
    """Returns the source folders whose classes the code in `root` can see, and `root` first."""
    if root.parent.parent.name != "src":
        return [root]
    source_sets = (root.parent, root.parent.with_name("main"))
    languages = (root.name, "java", "kotlin", "groovy")
    return list(dict.fromkeys(each / name for each in source_sets for name in languages))


@checkpoint
def source_at(workspace: Workspace, path: Path) -> Source | None:
    """Returns None if the file is missing or can't be read."""
    with suppress(UnreadableError):
        return workspace.read(path) if workspace.is_file(path) else None
    return None


@checkpoint
def source_of_class(
    workspace: Workspace,
    full_name: str,
    root: Path,
    beside: Path | None,
    modules: ModuleSources | None,
) -> Source | None:
    """Returns the file of a top-level class. `beside` is one more folder that may have it."""
    relative = full_name.replace(".", "/") + ".java"
    top, name = relative.partition("/")[0], relative.rpartition("/")[2]

    def paths() -> Iterator[Path]:
        yield from (each / relative for each in _roots_with(workspace, top, root))
        if beside:
            yield beside / name
        if modules:
            yield from (each / relative for each in _modules_with(workspace, top, modules))
        yield from _translated_names(workspace, root, modules).get(full_name, ())

    return next(filter(None, (source_at(workspace, path) for path in paths())), None)


@checkpoint
def translated_files(
    workspace: Workspace, full_name: str, root: Path, modules: ModuleSources | None
) -> list[Path]:
    """Returns the Kotlin and Groovy files that may declare a top-level name."""
    return _translated_names(workspace, root, modules).get(full_name, [])


@query
def _translated_names(
    workspace: Workspace, root: Path, modules: ModuleSources | None
) -> dict[str, list[Path]]:
    folders = modules.folders(workspace) if modules else []
    others = [each.with_name(name) for each in folders for name in ("kotlin", "groovy")]
    return declaring_files(workspace, [*source_roots(root), *others])


@query
def _roots_with(workspace: Workspace, name: str, root: Path) -> list[Path]:
    """Most classes are in libraries, and this spares a look into every folder for each of them."""
    return [each for each in source_roots(root) if workspace.kind(each / name)]


@query
def _modules_with(workspace: Workspace, name: str, modules: ModuleSources) -> list[Path]:
    return [each for each in modules.folders(workspace) if workspace.kind(each / name)]
