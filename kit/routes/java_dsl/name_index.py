"""Finds the sources that may use or declare a name, from their text and without parsing them."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from kit.project.layout import TRANSLATED_SUFFIXES
from kit.routes.java_dsl.class_sources import source_roots
from kit.sources.source import Source, UnreadableError
from kit.workspace.stored_results import checkpoint, stored
from kit.workspace.workspace import EntryKind, Workspace, query

_USED_NAME = re.compile(rb"\b(\w++)\s*+[(<,{:]|(?:extends\s|implements\s|::)\s*+(?:\w++\.)*+(\w++)")
_AFTER_TYPE = re.compile(rb"(?:[\w>\]/](?<!\breturn)(?<!->)|\A)\s+\Z")
_BRACKET = re.compile(rb"\s*\(")


@checkpoint
def files_using(workspace: Workspace, root: Path, name: str) -> list[Path]:
    """Returns the sources of a source set that may call, create or extend a name."""
    wanted = name.encode()
    return [path for path, names in _index(workspace, root) if wanted in names]


@checkpoint
def files_declaring(workspace: Workspace, root: Path, name: str) -> list[Path]:
    """Returns the sources of a source set that may declare a method of the name."""
    return [path for path in files_using(workspace, root, name) if _declares(workspace, path, name)]


@query
def _declares(workspace: Workspace, path: Path, name: str) -> bool:
    return path.suffix != ".java" or count_declarations(name, workspace.read(path).data) > 0


def count_declarations(name: str, code: bytes) -> int:
    """Counts the places where the name stands between a type and a bracket. It may count more."""
    count, word, start = 0, name.encode(), -1
    while (start := code.find(word, start + 1)) >= 0:
        before = code[max(0, start - 40) : start]
        if before[-1:].isspace() and _BRACKET.match(code, start + len(word)):
            count += bool(_AFTER_TYPE.search(before))
    return count


@query
def _index(workspace: Workspace, root: Path) -> list[tuple[Path, frozenset[bytes]]]:
    """Covers the folders of the other languages beside `root` too."""
    roots = (each for each in source_roots(root) if each.parent == root.parent)
    paths = (path for each in roots for path in _sources(workspace, each))
    return [(path, _used_names(workspace, path)) for path in paths]


@query
def _sources(workspace: Workspace, root: Path) -> list[Path]:
    sources = []
    folders = [root] if workspace.contains(root) else []

    # Below a folder of loose files, as Camel JBang runs them, lie other applications.
    has_packages = root.parent.parent.name == "src"
    for folder in folders:
        with suppress(UnreadableError):
            for name, kind in sorted(workspace.entries(folder).items()):
                if has_packages and kind is EntryKind.FOLDER and name.isidentifier():
                    folders.append(folder / name)
                elif name.endswith((".java", *TRANSLATED_SUFFIXES)):
                    sources.append(folder / name)
    return sources


@query
def _used_names(workspace: Workspace, path: Path) -> frozenset[bytes]:
    try:
        return stored(workspace, frozenset[bytes], partial(_find_names, workspace.read(path)))
    except UnreadableError:
        return frozenset()


def _find_names(source: Source) -> frozenset[bytes]:
    return frozenset(map(b"".join, _USED_NAME.findall(source.data)))
