"""A POM's effective model: its parents merged in, and its properties replaced.

kit doesn't use jgo's model, which needs every parent and BOM to be there, and keeps no lines.
"""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from msgspec.structs import replace

from kit.maven.invocation import Invocation
from kit.maven.pom import Declaration, Key, Pom
from kit.record import Record

_MAX_VALUE_LENGTH = 4096
_MAX_NESTING = 50


class Gap(Record, frozen=True):
    """A parent that is not in the model. `reason` is None if it was left out on purpose."""

    parent: Declaration
    reason: str | None


class Model(Record, frozen=True, eq=False):
    """An effective model. A `${name}` that nothing defines is left as it is written."""

    project: Declaration
    dependencies: tuple[Declaration, ...]
    """An inherited dependency has the line of `<parent>`."""

    managed: Mapping[Key, Declaration]
    imports: tuple[Declaration, ...]
    """The imported BOMs. The first that manages an artifact decides."""

    parents: tuple[Declaration, ...] = ()
    gap: Gap | None = None
    java_version: str | None = None


class Interpolator:
    """Replaces properties, except `${env.*}`, with which a POM could send a secret as a version."""

    def __init__(self, chain: Sequence[Pom], invocation: Invocation) -> None:
        self._chain = tuple(chain)
        self._invocation = invocation
        self._values: dict[str, str] = {}

    @cached_property
    def _written(self) -> dict[str, str]:
        written: dict[str, str] = {}
        for pom in reversed(self._chain):
            for section in reversed(self._invocation.sections(pom)):
                written |= section.properties
        written.update(self._invocation.properties)

        pom = self._chain[0]
        version = next((each.version for each in self._chain if each.version), "")
        own = {"groupId": pom.group, "artifactId": pom.artifact, "version": version}
        if pom.parent:
            own |= {"parent.groupId": pom.parent.group, "parent.version": pom.parent.version}
        for name, value in own.items():
            written |= {f"project.{name}": value, f"pom.{name}": value}
            written.setdefault(name, value)
        return written

    def text(self, written: str, within: tuple[str, ...] = ()) -> str:
        """`within` names the properties whose values are being replaced, to stop at a cycle."""
        if "${" not in written or len(written) > _MAX_VALUE_LENGTH:
            return written
        value = re.sub(r"\$\{([^${}]+)\}", lambda found: self._value(found[1], within), written)
        return value if len(value) <= _MAX_VALUE_LENGTH else written

    def _value(self, name: str, within: tuple[str, ...]) -> str:
        if name not in self._values:
            if name not in self._written or name in within or len(within) >= _MAX_NESTING:
                return f"${{{name}}}"
            self._values[name] = self.text(self._written[name], (*within, name))
        return self._values[name]

    def declaration(self, written: Declaration) -> Declaration:
        text = self.text
        return Declaration(
            text(written.group),
            text(written.artifact),
            text(written.version),
            text(written.scope),
            text(written.type),
            text(written.classifier),
            text(written.optional),
            tuple((text(group), text(artifact)) for group, artifact in written.exclusions),
            written.line,
        )


class _Managed(Mapping[Key, Declaration]):
    """Replaces properties only in what is looked up: a parent may manage thousands of artifacts."""

    def __init__(self, sections: list[dict[Key, Declaration]], values: Interpolator) -> None:
        self._sections = list(filter(None, sections))
        self._values = values

    @property
    def _written(self) -> dict[Key, Declaration]:
        written: dict[Key, Declaration] = {}
        for section in reversed(self._sections):
            written |= section
        return written

    def __getitem__(self, key: Key) -> Declaration:
        for section in self._sections:
            if key in section:
                return self._values.declaration(section[key])
        raise KeyError(key)

    def __iter__(self) -> Iterator[Key]:
        return iter(self._written)

    def __len__(self) -> int:
        return len(self._written)

    def versions(self, groups: Container[str]) -> set[tuple[str, str]]:
        versions = {(it.group, it.version) for it in self._written.values() if it.group in groups}
        return {(group, self._values.text(version)) for group, version in versions}


def managed_versions(model: Model, groups: Container[str]) -> set[tuple[str, str]]:
    """Returns each of the groups with each version that the model manages for its artifacts."""
    if isinstance(model.managed, _Managed):
        return model.managed.versions(groups)
    return {(it.group, it.version) for it in model.managed.values() if it.group in groups}


@lru_cache(maxsize=4096)  # The modules of a build depend on each other.
def effective_model(
    chain: tuple[Pom, ...], invocation: Invocation, gap: Gap | None = None
) -> Model:
    """Merges a POM and its parents. The chain lists the nearest first."""
    values = Interpolator(chain, invocation)
    own = chain[0]

    dependencies: dict[Key, Declaration] = {}
    imports: dict[Key, Declaration] = {}
    managed: list[dict[Key, Declaration]] = []
    for pom in chain:
        for section in invocation.sections(pom):
            for dependency in map(values.declaration, section.dependencies):
                line = own.parent.line if own.parent and pom is not own else dependency.line
                dependencies.setdefault(dependency.key, replace(dependency, line=line))

            renamed: dict[Key, Declaration] = {}
            for each in map(values.declaration, section.other_managed):
                (imports if each.scope == "import" else renamed).setdefault(each.key, each)
            managed += section.managed, renamed

    java_versions = (
        *(pom.compiler_release for pom in chain),
        *(f"${{maven.compiler.{name}}}" for name in ("release", "target", "source")),
        "${java.version}",
    )
    project = Declaration(own.group, own.artifact, "${project.version}", type=own.packaging)
    return Model(
        values.declaration(project),
        tuple(dependencies.values()),
        _Managed(managed, values),
        tuple(imports.values()),
        tuple(values.declaration(pom.parent) for pom in chain if pom.parent),
        gap,
        next((text for text in map(values.text, java_versions) if text[:1].isdigit()), None),
    )
