"""The files that routes name, such as stylesheets and OpenAPI documents, and Maven's filtering."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from kit.project.application import Application, BuildTool
from kit.project.binding import Runtime
from kit.sources.source import Source, UnreadableError, without_hash_comments, without_xml_comments
from kit.sources.text import Text
from kit.workspace.workspace import EntryKind, Workspace, query

if TYPE_CHECKING:
    from kit.routes.openapi.document import Operation

_MAIN_FOLDERS = ("src/main/resources", "src/main/java")
_TEST_FOLDERS = ("src/test/resources", "src/test/java")
_SERVICE_FOLDERS = ("", "src/main/resources", "src/generated/resources", "src/test/resources")
_LAUNCH_SCRIPTS = ("*.sh", "Makefile", "Dockerfile", "scripts/*.sh", "src/main/scripts/*.sh")

_MAVEN_PLACEHOLDER = r"@[\w.-]+@|\$\{([\w.-]+)\}"
_MAVEN_PROPERTIES = ("project.", "env.", "maven.", "settings.")
_REACH = 200
_MAX_LISTED = 5000

_BASE_FOLDER = r"^\$\{?(?:project\.basedir|basedir|projectDir)\}?/?"
_GRADLE_RESOURCES = r"\bresources\s*[.{][^{}]*?\b(?:srcDirs?|setSrcDirs)\b(.*)"


class Resources:
    """Reads resources through the workspace, which remembers them until the file changes."""

    def __init__(self, application: Application) -> None:
        self._root = application.root
        self._build = application.build
        self._workspace = application.workspace
        self._is_quarkus = application.binding.runtime is Runtime.QUARKUS

    def find(self, name: str, in_tests: bool = False) -> Path | None:
        """Returns the application's own file for `classpath:x`, `file:x` or a bare `x`.

        None doesn't prove that loading fails: a jar or the build may supply a class path resource.
        A file outside the application's folder is never returned.
        """
        scheme, _, path = name.partition(":") if ":" in name else ("classpath", "", name)
        if scheme == "classpath":
            path = path.lstrip("/")
            # Camel JBang puts the application's own folder on the class path.
            folders = (*(_TEST_FOLDERS if in_tests else ()), *_MAIN_FOLDERS)
            folders += () if self._build else ("",)
        elif scheme == "file":
            folders = ("",)
        else:
            return None

        files: Iterator[Path] = (self._root / folder / path for folder in folders)
        if scheme == "classpath":
            files = chain(files, self._in_extra_folders(path, in_tests))
        return next((it for it in files if self.has(it) and self._is_inside(it)), None)

    def main_files(self) -> list[str]:
        """Returns the paths in `src/main/resources`, as a route names them, up to a limit."""
        root, names = self._root / _MAIN_FOLDERS[0], [""]
        files = []
        for folder in names:
            with suppress(UnreadableError):
                for name, kind in self._workspace.entries(root / folder).items():
                    if kind is EntryKind.FILE:
                        files.append(folder + name)
                    elif kind is EntryKind.FOLDER and len(names) + len(files) < _MAX_LISTED:
                        names.append(f"{folder}{name}/")
        return files

    def is_shared(self, path: str, in_tests: bool) -> bool:
        """Returns whether the build copies the file in, perhaps from outside the application."""
        return any(map(self.has, self._in_extra_folders(path.lstrip("/"), in_tests)))

    def extra_folders(self, in_tests: bool) -> list[tuple[Path, str]]:
        """Returns the resource folders that the build names, each with its class path folder."""
        folders = _resource_folders(self._workspace, self._build.file) if self._build else ()
        return [(it, target) for it, target, for_tests in folders if in_tests or not for_tests]

    def _in_extra_folders(self, path: str, in_tests: bool) -> Iterator[Path]:
        if self._is_quarkus and path.endswith((".ftl", ".ftlh", ".ftlx")):
            yield self._root / "src/main/resources/freemarker/templates" / path
        for folder, target in self.extra_folders(in_tests):
            if Path(path).is_relative_to(target):
                yield folder / Path(path).relative_to(target)

    def has(self, path: Path) -> bool:
        return self._workspace.is_file(path)

    def source(self, path: Path) -> Source:
        """Raises UnreadableError."""
        return self._workspace.read(path)

    def services(self, folder: str) -> frozenset[str]:
        """Returns the names in a folder of the class path, such as one in `META-INF/services`."""
        folders = (self._root / base / folder for base in _SERVICE_FOLDERS)
        return frozenset(name for each in folders for name in self._workspace.names_in(each))

    def has_files(self, *patterns: str) -> bool:
        """Whether a glob pattern, relative to the application's folder, matches anything."""
        return any(any(self._matches(pattern)) for pattern in patterns)

    def launch_commands(self) -> tuple[str, ...]:
        """Returns the commands of the application's launch scripts, without comments."""
        commands: list[str] = []
        for path in (path for pattern in _LAUNCH_SCRIPTS for path in self._matches(pattern)):
            with suppress(UnreadableError):
                text = without_hash_comments(self.source(path).text)
                commands += re.sub(r"\\\r?\n", " ", text).splitlines()
        return tuple(commands)

    def operations(self, document: Path) -> "tuple[Operation, ...]":
        """Returns the operations of an OpenAPI document. Raises UnreadableError."""
        return _operations(self._workspace, document)

    def stylesheet_error(self, path: Path) -> tuple[str, bool] | None:
        """Returns the first error with its line, and whether the build may rewrite the file."""
        from kit.semantics.xslt import stylesheet_error

        error = stylesheet_error(self._workspace, path)
        if error is None:
            return None
        content = without_xml_comments(self.source(path).text)
        return error, bool(self._build and re.search(_MAVEN_PLACEHOLDER, content))

    def is_filled_in(self, at: Text) -> bool:
        """Whether the text overlaps a placeholder that Maven replaces when it copies resources."""
        is_maven = self._build and self._build.tool is BuildTool.MAVEN
        if not is_maven or not at.value or "resources" not in at.source.path.parts:
            return False

        line, column = at.position()
        start, end = column - 1, column - 1 + min(len(at.value), _REACH)
        written = "".join(at.source.lines[line - 1 : line])
        pattern = re.compile(_MAVEN_PLACEHOLDER)
        nearby = pattern.finditer(written, max(0, start - _REACH), end + _REACH)
        names = [found[1] for found in nearby if found.start() < end and start < found.end()]
        known = _filtered_properties(self._workspace, self._root) if names else None
        # Maven leaves `${body}` alone, because it has no such property.
        return known is not None and any(
            name is None or name.startswith(_MAVEN_PROPERTIES) or name in known for name in names
        )

    def _is_inside(self, path: Path) -> bool:
        return self._workspace.real_path(path).is_relative_to(self._workspace.real_path(self._root))

    def _matches(self, pattern: str) -> Iterator[Path]:
        paths = [self._root]
        for part in pattern.split("/"):
            named = ((each, name) for each in paths for name in self._workspace.names_in(each))
            paths = [folder / name for folder, name in named if fnmatchcase(name, part)]
        return iter(paths)


@query
def _operations(workspace: Workspace, document: Path) -> "tuple[Operation, ...]":
    from kit.routes.openapi.document import operations_of, read_document

    return tuple(operations_of(read_document(workspace.read(document))))


@query
def _resource_folders(workspace: Workspace, build_file: Path) -> tuple[tuple[Path, str, bool], ...]:
    """Returns each folder, where it lands on the class path, and whether it is only for tests."""
    from kit.maven.pom import parse_xml

    root, named = build_file.parent, []
    if build_file.name == "pom.xml":
        # A parent's folders are relative to the module that inherits them.
        for folder in (root, *root.parents):
            with suppress(UnreadableError):
                source = workspace.find(folder / "pom.xml")
                for each in parse_xml(source.data, "project").descendants() if source else ():
                    if each.at.value in ("resource", "testResource"):
                        texts = each.text_at("directory"), each.text_at("targetPath").strip("/")
                        named.append((*texts, each.at.value == "testResource"))
    else:
        with suppress(UnreadableError):
            script = re.sub(r"(?m)(?:^|\s)//.*", "", workspace.read(build_file).text)
            lists = " ".join(re.findall(_GRADLE_RESOURCES, script))
            named = [(it, "", "test" in it) for it in re.findall(r"""["']([^"']+)["']""", lists)]

    return tuple(
        (Path(os.path.normpath(root / re.sub(_BASE_FOLDER, "", folder))), target, for_tests)
        for folder, target, for_tests in named
        if folder
    )


@query
def _filtered_properties(workspace: Workspace, root: Path) -> frozenset[str] | None:
    """Returns the properties of the POMs in and above a folder, or None if they filter nothing."""
    from kit.maven.pom import parse_pom

    poms = []
    for folder in (root, *root.parents):
        with suppress(UnreadableError):
            if source := workspace.find(folder / "pom.xml"):
                poms.append(parse_pom(source.data))

    sections = [it for pom in poms for it in (pom.section, *(p.section for p in pom.profiles))]
    names = frozenset(name for section in sections for name in section.properties)
    return names if any(pom.filters_resources for pom in poms) else None
