"""A POM as it is written: nothing inherited, and no property replaced."""

import re
from functools import lru_cache
from html.entities import name2codepoint
from pathlib import Path

from kit.record import Record
from kit.sources.source import Source, StrayBytesError, UnreadableError
from kit.sources.xml_tree import Element, parse

Key = tuple[str, str, str, str]


class Declaration(Record, frozen=True):
    """A dependency, a managed dependency or a parent. An omitted field is empty."""

    group: str
    artifact: str
    version: str = ""
    scope: str = ""
    type: str = "jar"
    classifier: str = ""
    optional: str = ""
    exclusions: tuple[tuple[str, str], ...] = ()
    line: int = 1

    @property
    def key(self) -> Key:
        return self.group, self.artifact, self.type, self.classifier

    def excludes(self, other: "Declaration") -> bool:
        return any(
            group in ("*", other.group) and artifact in ("*", other.artifact)
            for group, artifact in self.exclusions
        )

    def __str__(self) -> str:
        return f"{self.group}:{self.artifact}:{self.version}".rstrip(":")


class Section(Record, frozen=True):
    """The elements that can appear both in a project and in a profile."""

    properties: dict[str, str] = {}
    dependencies: tuple[Declaration, ...] = ()
    managed: dict[Key, Declaration] = {}
    """The managed dependencies that can be looked up before any property is replaced."""

    other_managed: tuple[Declaration, ...] = ()
    """The imported BOMs, and the managed dependencies with a property in their name or scope."""

    modules: tuple[str, ...] = ()


class Profile(Record, frozen=True):
    id: str
    section: Section
    by_default: bool
    property_name: str
    property_value: str
    jdk: str
    on_some_machines: bool
    """Whether the operating system or a file activates the profile."""


class Pom(Record, frozen=True, eq=False):
    """`parse_pom` gives the same object for the same content, so it is a cheap key."""

    group: str
    artifact: str
    version: str
    section: Section
    packaging: str = "jar"
    parent: Declaration | None = None
    parent_path: str = ""
    profiles: tuple[Profile, ...] = ()
    compiler_release: str = ""
    filters_resources: bool = False


def parse_xml(data: bytes, root_name: str) -> Element:
    """Parses any of Maven's XML files as leniently as Maven does. Raises UnreadableError."""
    # Maven knows HTML's entities, and published POMs spell their authors' names with them.
    data = re.sub(rb"&([A-Za-z][A-Za-z0-9]{1,8});", _character_reference, data)
    source = Source(Path(root_name), data)
    try:
        root = parse(source)
    except StrayBytesError:
        # Maven ignores a byte that doesn't fit the encoding, as in a comment saved on Windows.
        root = parse(Source.of(root_name, source.without_stray_bytes().text))

    if root.at.value != root_name:
        raise UnreadableError(f"its root element is not <{root_name}>")
    return root


def _character_reference(entity: re.Match[bytes]) -> bytes:
    number = name2codepoint.get(entity[1].decode())
    return b"&#%d;" % number if number else entity[0]


@lru_cache(maxsize=4096)  # The modules of a build read each other and share their parents.
def parse_pom(data: bytes) -> Pom:
    """Raises UnreadableError. A POM's repositories are not read, because kit never uses them."""
    root = parse_xml(data, "project")
    fields = root.child_texts()
    parent = next(map(_declaration, root.find_all("parent")), None)
    has_path = bool(root.find_all("parent/relativePath"))
    return Pom(
        group=fields.get("groupId") or (parent.group if parent else ""),
        artifact=fields.get("artifactId", ""),
        version=fields.get("version") or (parent.version if parent else ""),
        section=_section(root),
        packaging=fields.get("packaging") or "jar",
        parent=parent,
        parent_path=root.text_at("parent/relativePath") if has_path else "..",
        profiles=tuple(map(_profile, root.find_all("profiles/profile"))),
        compiler_release=_compiler_release(root),
        filters_resources=any(map(_turns_on_filtering, root.descendants())),
    )


def _section(element: Element) -> Section:
    modules = element.find_all("modules/module") + element.find_all("subprojects/subproject")
    managed: dict[Key, Declaration] = {}
    other_managed = []
    for child in element.find_all("dependencyManagement/dependencies/dependency"):
        each = _declaration(child)
        if each.scope == "import" or "${" in "".join((*each.key, each.scope)):
            other_managed.append(each)
        else:
            managed.setdefault(each.key, each)

    return Section(
        next(map(Element.child_texts, element.find_all("properties")), {}),
        tuple(map(_declaration, element.find_all("dependencies/dependency"))),
        managed,
        tuple(other_managed),
        tuple(module.content for module in modules),
    )


def _declaration(element: Element) -> Declaration:
    fields = element.child_texts()
    exclusions = element.find_all("exclusions/exclusion") if "exclusions" in fields else []
    return Declaration(
        fields.get("groupId", ""),
        fields.get("artifactId", ""),
        fields.get("version", ""),
        fields.get("scope", ""),
        fields.get("type") or "jar",
        fields.get("classifier", ""),
        fields.get("optional", ""),
        tuple((each.text_at("groupId"), each.text_at("artifactId")) for each in exclusions),
        element.at.line,
    )


def _profile(element: Element) -> Profile:
    return Profile(
        element.text_at("id"),
        _section(element),
        element.text_at("activation/activeByDefault") == "true",
        element.text_at("activation/property/name"),
        element.text_at("activation/property/value"),
        element.text_at("activation/jdk"),
        bool(element.find_all("activation/os") or element.find_all("activation/file")),
    )


def _turns_on_filtering(element: Element) -> bool:
    return element.at.value == "filtering" and "true" in element.content


def _compiler_release(root: Element) -> str:
    plugins = root.find_all("build/plugins/plugin")
    plugins += root.find_all("build/pluginManagement/plugins/plugin")
    releases = (
        plugin.text_at(f"configuration/{name}")
        for plugin in plugins
        if plugin.text_at("artifactId") == "maven-compiler-plugin"
        for name in ("release", "target", "source")
    )
    return next(filter(None, releases), "")
