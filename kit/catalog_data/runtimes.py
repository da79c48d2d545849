"""What Spring Boot and Quarkus make of a Camel version: their starters, extensions and keys."""

from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import replace

from kit.catalog_data.entries import PACKAGED_KINDS, Entry, Kind, Option, Support
from kit.catalog_data.store import Store
from kit.errors import KitError, TemporaryError, UnavailableError
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, Runtime
from kit.project.platforms import CAMEL_QUARKUS, CAMEL_SPRING_BOOT


class MainRuntime:
    """Plain Camel, which has just what camel-catalog says. The other runtimes adjust that."""

    def __init__(self) -> None:
        self.stores: list[Store] = []
        self.caveat: str | None = None
        self.keys_caveat: str | None = None
        self.gaps: list[str] = []
        self.had_temporary_error = False

    def additions(self, kind: Kind) -> Store | None:
        """Where to find entries of this kind that camel-catalog lacks."""
        return None

    def support(self, entry: Entry) -> Support:
        return Support.PROVIDED

    def packaged(self, entry: Entry) -> Entry | None:
        """The entry with this runtime's dependency, or None if the runtime lacks it."""
        return entry

    def with_own_keys(self, entry: Entry, described: bool) -> Entry:
        """Adds the runtime's own keys, if the entry is a property group."""
        return entry

    def _open(
        self, coordinate: Coordinate, repositories: Repositories, optional: bool = False
    ) -> Store:
        try:
            self.stores.append(Store(coordinate, repositories, optional=optional))
        except TemporaryError:
            self.had_temporary_error = True
            raise
        return self.stores[-1]


class SpringBootRuntime(MainRuntime):
    """Everything in Camel runs on Spring Boot, so only its starter and keys are in question."""

    def __init__(self, version: str, repositories: Repositories) -> None:
        super().__init__()
        self._version = version
        self._provider: Store | None = None
        self._bom: Store | None = None
        self._keys: Store | None = None

        try:
            provider = Coordinate(CAMEL_SPRING_BOOT, "camel-catalog-provider-springboot", version)
            self._provider = self._open(provider, repositories, optional=True)
        except UnavailableError:
            try:
                bom = Coordinate(CAMEL_SPRING_BOOT, "camel-spring-boot-bom", version, "pom")
                self._bom = self._open(bom, repositories)
            except UnavailableError as error:
                self.caveat = f"The starters of Camel {version} are not known. {error}"
                if self.had_temporary_error:
                    self.gaps.append(self.caveat)

        try:
            core = Coordinate(CAMEL_SPRING_BOOT, "camel-spring-boot", version)
            self._keys = self._open(core, repositories)
        except UnavailableError as error:
            self.keys_caveat = f"Spring Boot's own camel.* keys are not known. {error}"
            if isinstance(error, TemporaryError):
                self.gaps.append(self.keys_caveat)

    def additions(self, kind: Kind) -> Store | None:
        # Not the provider: it goes on listing components that Camel has removed.
        return self._keys if kind is Kind.PROPERTY_GROUP else None

    def support(self, entry: Entry) -> Support:
        if entry.kind not in PACKAGED_KINDS:
            return Support.PROVIDED
        if self.caveat:
            return Support.UNKNOWN
        return Support.PROVIDED if self._starter(entry) else Support.NO_STARTER

    def packaged(self, entry: Entry) -> Entry:
        starter = self._starter(entry) if entry.kind in PACKAGED_KINDS else None
        return _provided_by(entry, starter, self._version) if starter else entry

    def _starter(self, entry: Entry) -> str | None:
        if self._provider:
            return self._listed.get(f"{entry.kind}/{entry.name}")

        starter = f"{CAMEL_SPRING_BOOT}:camel-{_module_of(entry)}-starter"
        return starter if self._bom is None or starter in self._listed else None

    @cached_property
    def _listed(self) -> Mapping[str, str]:
        return _artifacts_in(self._provider or self._bom)

    def with_own_keys(self, entry: Entry, described: bool) -> Entry:
        # Spring's metadata has camel.errorregistry for Camel's camel.errorRegistry.
        key = entry_key(entry.kind, entry.name.lower(), described)
        spring = self._keys and self._keys.decoded(key, Entry)
        if not spring:
            return entry

        options = dict(entry.options)
        camels = {name.lower(): option for name, option in options.items()}
        for name, option in spring.options.items():
            camel = camels.get(name.lower())
            merged = _as_spring_binds(camel, option) if camel else option
            options[merged.name] = merged
        return replace(entry, options=options)


class QuarkusRuntime(MainRuntime):
    """Only what the platform has an extension for exists."""

    def __init__(self, binding: Binding, repositories: Repositories) -> None:
        super().__init__()
        self._extensions: Store | None = None
        self._version = ""

        try:
            coordinate = self._catalog_of(binding.platform_bom, repositories)
            self._extensions = self._open(coordinate, repositories)
            self._version = coordinate.version
        except KitError as error:
            self.caveat = f"The Quarkus extensions of this application are not known. {error}"
            self.gaps.append(self.caveat)

    def _catalog_of(self, platform_bom: str | None, repositories: Repositories) -> Coordinate:
        if platform_bom is None:
            raise UnavailableError(
                "Name the Quarkus platform's BOM with --platform-bom (platformBom in a tool call),"
                " or set project.platformBomVersion in .camel-kit/config.properties."
            )

        bom = Coordinate.parse(platform_bom)
        catalog = f"{CAMEL_QUARKUS}:camel-quarkus-catalog"
        if bom.group == CAMEL_QUARKUS:
            return Coordinate.parse(f"{catalog}:{bom.version}")

        store = self._open(bom.pom, repositories)
        managed = _artifacts_in(store)
        version = managed.get(catalog) or managed.get(f"{CAMEL_QUARKUS}:camel-quarkus-core")
        if not version:
            raise UnavailableError(f"{platform_bom} manages no Camel Quarkus.")
        return Coordinate.parse(f"{catalog}:{version}")

    def additions(self, kind: Kind) -> Store | None:
        # Such as the component qute, which only Camel Quarkus has.
        return self._extensions if kind in PACKAGED_KINDS else None

    def support(self, entry: Entry) -> Support:
        if entry.kind not in PACKAGED_KINDS:
            return Support.PROVIDED
        if self.caveat:
            return Support.UNKNOWN
        listed = f"{entry.kind}/{entry.name}" in self._listed
        return Support.PROVIDED if listed else Support.NO_EXTENSION

    def packaged(self, entry: Entry) -> Entry | None:
        if entry.kind not in PACKAGED_KINDS:
            return entry
        if self.caveat:
            return _provided_by(entry, f"{CAMEL_QUARKUS}:camel-quarkus-{_module_of(entry)}", "")

        extension = self._listed.get(f"{entry.kind}/{entry.name}")
        return _provided_by(entry, extension, self._version) if extension else None

    @cached_property
    def _listed(self) -> Mapping[str, str]:
        return _artifacts_in(self._extensions)


def open_runtime(binding: Binding, version: str, repositories: Repositories) -> MainRuntime:
    match binding.runtime:
        case Runtime.SPRING_BOOT:
            return SpringBootRuntime(version, repositories)
        case Runtime.QUARKUS:
            return QuarkusRuntime(binding, repositories)
        case Runtime.MAIN:
            return MainRuntime()


def entry_key(kind: Kind, name: str, described: bool) -> str:
    return f"{'described' if described else 'entry'}/{kind}/{name}"


def _artifacts_in(store: Store | None) -> Mapping[str, str]:
    return (store and store.decoded("artifacts", dict[str, str])) or {}


def _module_of(entry: Entry) -> str:
    """The word that a starter or an extension is conventionally named after."""
    module = entry.artifact_id.removeprefix("camel-")
    return "core" if module == "core-languages" else module


def _provided_by(entry: Entry, artifact: str, version: str) -> Entry:
    group_id, _, artifact_id = artifact.partition(":")
    return replace(entry, group_id=group_id, artifact_id=artifact_id, version=version)


def _as_spring_binds(camel: Option, spring: Option) -> Option:
    """Spring converts the value to its own type, but only Camel lists the enums and secrets."""
    typed = spring if spring.type == "duration" else camel
    return replace(
        camel,
        type=typed.type,
        java_type=typed.java_type,
        labels=camel.labels + spring.labels,
        deprecated=camel.deprecated or spring.deprecated,
        deprecation_note=camel.deprecation_note or spring.deprecation_note,
    )
