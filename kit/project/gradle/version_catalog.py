"""Version catalogs, from files such as gradle/libs.versions.toml and from the settings script."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path

from msgspec import ValidationError, convert
from msgspec.structs import replace

from kit.project.gradle.files import local_file
from kit.project.gradle.script import Line, call_of, literals, uncertain
from kit.project.gradle.values import UNKNOWN, Values, accessor
from kit.record import Record
from kit.sources.source import Source, UnreadableError

STRICT = "!!"
"""Gradle's short form: `4.18.1!!` is a strict version, and `[4,5)!!4.18.1` a preferred one."""

RICH_PARTS = ("strictly", "require", "prefer")

_ENTRY = r"(library|plugin)\s*\((.*?)\)\s*(?:\.\s*(version|versionRef|withoutVersion)\b(.*))?"


class Version(Record, frozen=True):
    ref: str = ""
    strictly: str = ""
    require: str = ""
    prefer: str = ""

    def short_form(self) -> str:
        wanted = self.strictly or self.require
        if self.prefer and (not wanted or re.search("[,+]", wanted)):
            return f"{wanted}{STRICT}{self.prefer}"
        return wanted + STRICT if self.strictly else wanted


class Library(Record, frozen=True):
    """A library, or a plugin if it has an `id`."""

    id: str = ""
    module: str = ""
    group: str = ""
    name: str = ""
    version: str | Version = ""


class VersionCatalog(Record, frozen=True):
    versions: dict[str, str | Version] = {}
    libraries: dict[str, str | Library] = {}
    plugins: dict[str, str | Library] = {}
    bundles: dict[str, list[str]] = {}


def read_version_catalog(source: Source) -> VersionCatalog:
    try:
        return convert(tomllib.loads(source.text), VersionCatalog)
    except (tomllib.TOMLDecodeError, ValidationError, RecursionError) as error:
        raise UnreadableError(f"{source.path.name} is not a version catalog ({error})") from error


def values_of(name: str, *layers: VersionCatalog) -> dict[str, str]:
    """Returns libraries as `group:artifact:version`, bundles as lines, plugins as `id:version`.

    A later layer's entry replaces an earlier one's.
    """
    versions = {accessor(key): each for layer in layers for key, each in layer.versions.items()}

    def version(written: str | Version) -> str:
        if not isinstance(written, str) and written.ref:
            written = versions.get(accessor(written.ref), UNKNOWN)
        return written if isinstance(written, str) else written.short_form()

    def library(written: str | Library) -> str:
        if isinstance(written, str):
            return written
        module = written.id or written.module or f"{written.group}:{written.name}"
        return f"{module}:{version(written.version)}"

    values = {}
    for alias, written in versions.items():
        values[accessor(name, "versions", alias)] = version(written).removesuffix(STRICT)
    for layer in layers:
        values |= {accessor(name, key): library(each) for key, each in layer.libraries.items()}
        for alias, plugin in layer.plugins.items():
            values[accessor(name, "plugins", alias)] = library(plugin)
    for alias, members in (each for layer in layers for each in layer.bundles.items()):
        libraries = (values.get(accessor(name, member), UNKNOWN) for member in members)
        values[accessor(name, "bundles", alias)] = "\n".join(libraries)
    return values


def _catalog_name(header: str) -> str:
    """Returns the name in `create("libs")`, `val libs by creating` or Groovy's bare `libs`."""
    names = literals(header) or re.findall(r"\w+", re.sub(r"^va[lr] | by .*", "", header))
    return names[-1] if names else ""


class DeclaredCatalogs:
    def __init__(self, top: Path, read: Callable[[Path], Source | None]) -> None:
        self._top = top
        self._read = read
        self._files = {"libs": top / "gradle" / "libs.versions.toml"}
        self._declared = {"libs": VersionCatalog()}

    def values(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for name, declared in self._declared.items():
            source = self._read(self._files[name]) if name in self._files else None
            imported = read_version_catalog(source) if source else VersionCatalog()
            found |= values_of(name, imported, declared)
        return found

    def read(self, line: Line, values: Values) -> None:
        """Takes any statement of the settings, and passes over those that aren't a catalog's."""
        if renamed := re.search(r"defaultLibrariesExtensionName\W+(?:set\W+)?(\w+)", line.text):
            self._files[renamed[1]] = self._files["libs"]
            self._declared.setdefault(renamed[1], VersionCatalog())

        start = next((at for at, it in enumerate(line.blocks) if "versionCatalogs" in it), None)
        if start is None:
            return
        header, *inner = line.blocks[start:]
        if header.endswith("versionCatalogs"):
            header, *inner = inner or [""]
        if not header:
            return

        name = _catalog_name(header)
        catalog = self._declared.setdefault(name, VersionCatalog())
        function, arguments = call_of(line.text)
        if function in RICH_PARTS and inner:
            self._read_rich(catalog, inner[-1], {function: values.of(arguments)})
        elif function == "from":
            self._files.pop(name, None)
            file = local_file(arguments, values, self._top, self._top)
            if file and "file" in arguments:  # Without `files(...)` it names a published catalog.
                self._files[name] = file
        else:
            self._read_entry(catalog, line.text, values, is_certain=not uncertain(tuple(inner)))

    def _read_entry(
        self, catalog: VersionCatalog, text: str, values: Values, is_certain: bool
    ) -> None:
        entry = re.fullmatch(_ENTRY, text)
        function, arguments = (entry[1], entry[2]) if entry else call_of(text)
        alias, *rest = values.of_arguments(arguments) or [""]

        if function == "version":
            catalog.versions[alias] = UNKNOWN if not is_certain else rest[0] if rest else Version()
        elif function == "bundle" and rest:
            catalog.bundles[alias] = rest[0].split("\n")
        elif function in ("library", "plugin"):
            written: str | Library = ":".join(rest)
            if entry and entry[3]:
                given = values.of(entry[4].strip()) if entry[4].strip("() ") else ""
                version = Version(ref=given) if entry[3] == "versionRef" else given
                written = Library(module=":".join(rest), version=version if is_certain else UNKNOWN)
            entries = catalog.libraries if function == "library" else catalog.plugins
            entries[alias] = written if is_certain or (entry and entry[3]) else UNKNOWN

    def _read_rich(self, catalog: VersionCatalog, holder: str, part: dict[str, str]) -> None:
        """Reads `strictly("4.18.1")` in the block of a version or of a library."""

        def with_part(version: str | Version | None) -> Version:
            return replace(version if isinstance(version, Version) else Version(), **part)

        alias = next(iter(literals(holder)), "")
        library = catalog.libraries.get(alias)
        if holder.startswith("version"):
            catalog.versions[alias] = with_part(catalog.versions.get(alias))
        elif isinstance(library, Library):
            catalog.libraries[alias] = replace(library, version=with_part(library.version))
