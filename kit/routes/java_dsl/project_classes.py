"""Finds the files of the project's other classes, while one Java file is read."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

from kit.catalog_data.catalog import Catalog
from kit.project.modules import ModuleSources
from kit.routes.java_dsl.class_sources import source_at, source_of_class, translated_files
from kit.routes.java_dsl.syntax import JavaFile
from kit.sources.source import Source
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
        catalog: Catalog | None = None,
    ) -> None:
        self.workspace = workspace
        self.modules = modules
        self.reader = reader
        """The file that is being read."""

        self.catalog = catalog
        """It gives the values of Camel's own constants, such as `Exchange.FILE_NAME`."""

        self.cache: dict[Hashable, Any] = {}
        """The results of searches, which are the same for the whole reading."""

        self.exhausted_traces = 0
        """Each trace that runs into its limit halves the limit of the next, to bound the cost."""

        self.variant = 0
        """Which of the callers or subclasses the file is being read for."""

        self.variants = 1
        """The greatest number of callers or subclasses that any value has depended on."""

    def locate(self, full_name: str, user: JavaFile) -> tuple[Source | None, list[str]]:
        """Returns the file that may declare a class, and the names of the classes down to it."""
        if full_name.startswith(_LIBRARIES) or self.workspace is None:
            return None, []
        names = full_name.split(".")
        top = next((index for index, name in enumerate(names) if name[:1].isupper()), None)
        if top is None or not all(map(str.isidentifier, names)):
            return None, []

        # Camel JBang keeps classes side by side, whatever their package.
        beside = user.source.path.parent if ".".join(names[:top]) == user.package else None
        outermost, root = ".".join(names[: top + 1]), user.source_roots[0]
        return source_of_class(self.workspace, outermost, root, beside, self.modules), names[top:]

    def translated_files(self, full_name: str, user: JavaFile) -> list[Path]:
        """Returns the Kotlin and Groovy files that may declare a top-level name."""
        workspace, root = self.workspace, user.source_roots[0]
        return translated_files(workspace, full_name, root, self.modules) if workspace else []

    def source_at(self, path: Path) -> Source | None:
        return source_at(self.workspace, path) if self.workspace else None
