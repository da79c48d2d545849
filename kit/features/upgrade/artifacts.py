"""What becomes of a build's Camel artifacts in the target version, and on the target runtime."""

from functools import lru_cache

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import PACKAGED_KINDS, Entry, Kind
from kit.catalog_data.upgrades import RENAMED, REPLACED
from kit.knowledge_index.advisories.exposure import artifact_name
from kit.knowledge_index.sources.catalog import plain_catalog
from kit.maven.repositories import Repositories
from kit.project.application import Dependency
from kit.project.binding import CAMEL, CAMEL_QUARKUS, CAMEL_SPRING_BOOT, Runtime
from kit.record import Record
from kit.validation.report import Level

# The catalog does not list Camel's core modules.
_CORE = frozenset(
    {"core", "core-engine", "core-model", "api", "support", "util", "base", "main", "management"}
    | {"spring", "spring-xml", "spring-boot", "health", "xml-io", "xml-jaxb", "xml-jaxp", "bom"}
)
_CORE_OF_RUNTIME = {
    Runtime.MAIN: f"{CAMEL}:camel-main",
    Runtime.SPRING_BOOT: f"{CAMEL_SPRING_BOOT}:camel-spring-boot-starter",
    Runtime.QUARKUS: f"{CAMEL_QUARKUS}:camel-quarkus-core",
}


class Fate(Record, frozen=True):
    level: Level | None
    """None if the target version has the artifact under the same module name."""

    message: str | None = None
    replacement: str | None = None
    """The group and artifact that provide it, or its successor, on the target runtime."""

    @property
    def successor(self) -> str | None:
        return f"its successor is {self.replacement}" if self.level and self.replacement else None

    @property
    def described(self) -> str:
        return "; ".join(filter(None, (self.message, self.successor)))


def is_camels(dependency: Dependency) -> bool:
    is_activemqs = dependency.artifact == "activemq-camel"
    return is_activemqs or dependency.group in (CAMEL, CAMEL_SPRING_BOOT, CAMEL_QUARKUS)


def module_of(artifact: str) -> str:
    return artifact_name(artifact).removeprefix("camel-")


def modules(version: str, repositories: Repositories) -> dict[str, list[Entry]]:
    """Returns the entries that each Camel artifact provides, by its name without `camel-`."""
    return _modules(plain_catalog(version, repositories))


@lru_cache(maxsize=8)
def _modules(catalog: Catalog) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    for kind in PACKAGED_KINDS:
        for entry in catalog.summaries(kind):
            found.setdefault(module_of(entry.artifact_id), []).append(entry)
    return found


def fate_of(
    artifact: str, current: Catalog | None, target: Catalog, repositories: Repositories
) -> Fate:
    """Says what happens to an artifact. Without `current`, an unlisted one is unverified."""
    module, known = module_of(artifact), modules(target.version, repositories)
    if module in _CORE and not (module in known and module.startswith("xml")):
        return Fate(None, replacement=_CORE_OF_RUNTIME[target.binding.runtime])

    if module in known:
        if packaged := _packaged(known[module], target):
            return Fate(None, replacement=packaged)
        if current and not _packaged(known[module], current):
            return Fate(None)  # The project already uses Camel's plain artifact.
        return Fate(Level.ERROR, f"{target.binding.platform_bom} has no extension for {artifact}")

    message = f"{artifact} is not in Camel {target.version}"
    if current:
        was_listed = module in modules(current.version, repositories)
        renamed = _packaged(known.get(RENAMED.get(module, ""), []), target)
        return Fate(Level.ERROR, message, renamed) if was_listed else Fate(None)

    heir = became(module, target)
    if heir is None:
        return Fate(Level.UNVERIFIED, f"the catalog of Camel {target.version} lacks {artifact}")
    return Fate(Level.ERROR, message, _packaged(known.get(heir, []), target))


def _packaged(entries: list[Entry], catalog: Catalog) -> str | None:
    found = filter(None, (catalog.entry(each.kind, each.name) for each in entries))
    return next((f"{entry.group_id}:{entry.artifact_id}" for entry in found), None)


def became(name: str, target: Catalog) -> str | None:
    """Returns the replacement of an old module or scheme: "" for none, and None if unknown."""
    if name in RENAMED or name in REPLACED:
        return RENAMED.get(name) or REPLACED[name]

    # The first AWS components were replaced during Camel 3 by versions for the newer SDK.
    twin = name.replace("aws-", "aws2-", 1)
    return twin if twin != name and target.in_camel(Kind.COMPONENT, twin) else None
