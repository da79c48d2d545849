"""The names that translated files declare. Unlike in Java, a file's path needn't show them."""

import re
from contextlib import suppress
from pathlib import Path

from kit.project.layout import TRANSLATED_SUFFIXES
from kit.sources.source import Source, UnreadableError
from kit.workspace.workspace import EntryKind, Workspace, query

BLOCK_RESULT = "$result"
"""The method that a translation calls on an object for the value of its `let` or `run` block."""

BLOCK_SUBJECT = "$subject"
"""The start of the name of a variable that holds the object of a block such as `apply`."""

EXTENDED = "$this"
"""The parameter that stands for the receiver of a Kotlin extension function."""

_COMMENT_OR_STRING = r'"""[\s\S]*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?|//.*|/\*[\s\S]*?(?:\*/|\Z)'
_PACKAGE = r"(?m)^[ \t]*+package[ \t]++([\w.`]++)"
_DECLARATION = (
    r"[{}]|\bprivate\s++(?:const\s++)?(?:val|var|fun)\b"
    r"|\b(?:(?:enum|fun)\s++(?=class|interface))?"
    r"(?:class|enum|fun|interface|object|trait|val|var)\s++"
    r"(?:<[^()\n]{1,200}?>\s++)?(?:[\w<>*?, ]{1,200}\.)?(\w++)"
)


def file_class(source: Source) -> str:
    """Returns the name under which Java sees the top level of a Kotlin file, such as `UrisKt`."""
    if chosen := re.search(r'(?m)^@file:JvmName\("([A-Z]\w*+)"\)', "\n".join(source.lines)):
        return chosen[1]
    stem = source.path.stem
    return re.sub(r"\W|^(?=\d)", "_", f"{stem[:1].upper()}{stem[1:]}Kt")


def declaring_files(workspace: Workspace, roots: list[Path]) -> dict[str, list[Path]]:
    """Returns the files that may declare each top-level class, function or property."""
    found: dict[str, list[Path]] = {}
    for root in roots:
        for full_name, paths in _index(workspace, root).items():
            found.setdefault(full_name, []).extend(paths)
    return found


@query
def _index(workspace: Workspace, root: Path) -> dict[str, list[Path]]:
    index: dict[str, list[Path]] = {}
    folders = [root] if workspace.kind(root) else []
    for folder in folders:
        with suppress(UnreadableError):
            for name, kind in sorted(workspace.entries(folder).items()):
                # Any other folder may be large, and holds loose files that stand side by side.
                if kind is EntryKind.FOLDER and root.parent.parent.name == "src":
                    folders.append(folder / name)
                elif name.endswith(TRANSLATED_SUFFIXES):
                    for declared in _declared_names(workspace, folder / name):
                        index.setdefault(declared, []).append(folder / name)
    return index


@query
def _declared_names(workspace: Workspace, path: Path) -> frozenset[str]:
    """Searches the text, so that only the files that are really used have to be translated."""
    try:
        source = workspace.read(path)
    except UnreadableError:
        return frozenset()

    code = re.sub(_COMMENT_OR_STRING, " ", "\n".join(source.lines))
    names, depth = {file_class(source)}, 0
    for match in re.finditer(_DECLARATION, code):
        depth += (match[0] == "{") - (match[0] == "}")
        if match[1] and depth <= 0:
            names.add(match[1])

    package = re.search(_PACKAGE, code)
    prefix = package[1].replace("`", "") + "." if package else ""
    return frozenset(prefix + name for name in names)
