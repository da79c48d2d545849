"""Finds the files of the project's other classes, while one Java file is read."""

from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any

from kit.project.modules import ModuleSources
from kit.routes.java_dsl.syntax import JavaFile, java_file
from kit.routes.translation.declared_names import declaring_files
from kit.sources.source import UnreadableError
from kit.workspace.workspace import Workspace

_LIBRARIES = (
    "java.",
    "javax.",
    "jakarta.",
    "org.apache.camel.builder.",
    "org.apache.camel.Exchange",
)


class ProjectClasses:
    """It remembers what it found in other files, so it must not outlive that reading."""

    def __init__(
        self,
        workspace: Workspace | None,
        modules: ModuleSources | None = None,
        reader: JavaFile | None = None,
    ) -> None:
        self.workspace = workspace
        self._modules = modules
        self.reader = reader
        """The file that is being read."""

        self._files: dict[Path, JavaFile | None] = {}
        self.cache: dict[Hashable, Any] = {}
        """The results of searches, which are the same for the whole reading."""

        self.exhausted_traces = 0
        """Each trace that runs into its limit halves the limit of the next, to bound the cost."""

        self.variant = 0
        """Which of the callers or subclasses the file is being read for."""

        self.variants = 1
        """The greatest number of callers or subclasses that any value has depended on."""

    def locate(self, full_name: str, user: JavaFile) -> tuple[Path | None, list[str]]:
        """Returns the file that may declare a class, and the names of the classes down to it."""
        names = full_name.split(".")
        top = next((index for index, name in enumerate(names) if name[:1].isupper()), None)
        if top is None or not all(map(str.isidentifier, names)) or full_name.startswith(_LIBRARIES):
            return None, []
        return next(filter(self.file_at, self._paths(names[: top + 1], user)), None), names[top:]

    def _paths(self, names: list[str], user: JavaFile) -> Iterator[Path]:
        relative = "/".join(names) + ".java"
        yield from (root / relative for root in user.source_roots)
        if ".".join(names[:-1]) == user.package:
            # Camel JBang keeps classes side by side, whatever their package.
            yield user.source.path.parent / f"{names[-1]}.java"
        if self._modules and self.workspace:
            yield from (root / relative for root in self._modules.folders(self.workspace))
        yield from self.translated_files(".".join(names), user)

    def translated_files(self, full_name: str, user: JavaFile) -> Iterator[Path]:
        """Yields the Kotlin and Groovy files that may declare a top-level name."""
        if self.workspace:
            yield from declaring_files(self.workspace, user.source_roots, full_name)
            folders = self._modules.folders(self.workspace) if self._modules else []
            others = [it.with_name(name) for it in folders for name in ("kotlin", "groovy")]
            yield from declaring_files(self.workspace, others, full_name)

    def file_at(self, path: Path) -> JavaFile | None:
        if path not in self._files:
            try:
                source = self.workspace.find(path) if self.workspace else None
                file = java_file(source, self.workspace) if source else None
            except UnreadableError:
                file = None
            self._files[path] = file
        return self._files[path]
