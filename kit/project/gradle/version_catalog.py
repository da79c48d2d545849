"""A version catalog, such as gradle/libs.versions.toml, under the names that scripts use."""

import re
import tomllib

from msgspec import ValidationError, convert

from kit.project.gradle.values import UNKNOWN, accessor
from kit.record import Record
from kit.sources.source import Source, UnreadableError

STRICT = "!!"
"""Gradle's short form: `4.18.1!!` is a strict version, and `[4,5)!!4.18.1` a preferred one."""

RICH_PARTS = ("strictly", "require", "prefer")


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
    """Or a plugin, which has an `id`."""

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
    """A library is `group:artifact:version`, a bundle has one a line, a plugin is `id:version`.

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
