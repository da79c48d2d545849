"""The files that Gradle scripts name, and the few that every build may have."""

import os
import re
from pathlib import Path

from kit.project.application import FileKind
from kit.project.gradle.script import STRING
from kit.project.gradle.values import UNKNOWN, Values, Variables
from kit.project.inputs import Inputs
from kit.project.properties import read_properties
from kit.sources.source import Source

_FOLDER = r"""^"\$(?:\{[\w.]*(?:Dir|path|Path)\}|[\w.]*(?:Dir|path|Path))/"""


def local_file(expression: str, values: Values, folder: Path, top: Path) -> Path | None:
    """Returns the file that `file("a")` or `"$rootDir/a"` names, unless computed or remote."""
    written = re.findall(STRING, expression)
    if len(written) != 1:
        return None

    name = values.of(re.sub(_FOLDER, '"', written[0]))
    if UNKNOWN in name or "://" in name or "\0" in name:
        return None
    is_from_top = re.search(r"\b(?:rootDir|rootProject|settingsDir)\b", expression)
    relative = name.lstrip("/") if "+" in expression else name
    return Path(os.path.normpath((top if is_from_top else folder) / relative))


def script_in(folder: Path, names: tuple[str, ...], inputs: Inputs) -> Source | None:
    """Returns a folder's script. Like Gradle, it prefers Groovy if there are two."""
    ordered = sorted(names, key=lambda name: name.endswith(".kts"))
    return next(filter(None, (inputs.read(folder / name) for name in ordered)), None)


def properties_in(folder: Path, inputs: Inputs) -> Variables:
    source = inputs.read(folder / "gradle.properties")
    entries = read_properties(source, FileKind.PROPERTIES) if source else ()
    return {each.key.value: each.value.value.strip() for each in entries}
