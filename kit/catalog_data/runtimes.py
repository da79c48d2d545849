"""How Spring Boot and Quarkus package a Camel version: their starters, extensions and keys."""

from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import asdict, replace

from kit.catalog_data.entries import PACKAGED_KINDS, Entry, Kind, Option, Packaging, Support
from kit.catalog_data.store import Store
from kit.errors import KitError, TemporaryError, UnavailableError
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.binding import CAMEL_QUARKUS, CAMEL_SPRING_BOOT, Binding, Runtime

# This component has no extension of its own. camel-quarkus-telegram and others depend on it.
_PART_OF_OTHER_EXTENSIONS = ("camel-webhook",)


class MainRuntime:
    """Plain Camel, which has exactly what camel-catalog lists. The other runtimes adjust that."""

    def __init__(self, repositories: Repositories) -> None:
        self.stores: list[Store] = []
        self.caveat: str | None = None
        self.keys_caveat: str | None = None
        self.gaps: list[str] = []
        self.had_temporary_error = False

        self._repositories = repositories
        self._catalog: Store | None = None
        self._version = ""

    def additions(self, kind: Kind) -> Store | None:
        """Returns the store that has the entries of this kind that camel-catalog lacks."""
        return None

    def support(self, entry: Entry) -> Support:
        if entry.kind not in PACKAGED_KINDS:
            return Support.PROVIDED
        return Support.UNKNOWN if self.caveat else self._known_support(entry)

    def _known_support(self, entry: Entry) -> Support:
        return Support.PROVIDED

    def packaged(self, entry: Entry) -> Entry | None:
        """Returns the entry with this runtime's dependency, or None if the runtime lacks it."""
        return entry

    def with_own_keys(self, entry: Entry, described: bool) -> Entry:
        """Adds the runtime's own keys, if the entry is a property group."""
        return entry

    def extensions_for_key(self, key: str) -> list[Coordinate]:
        """Returns the Quarkus extensions that are likely to define a `quarkus.camel.*` key."""
        return []

    def _open(self, coordinate: Coordinate, optional: bool = False) -> Store:
        try:
            self.stores.append(Store(coordinate, self._repositories, optional=optional))
        except TemporaryError:
            self.had_temporary_error = True
            raise
        return self.stores[-1]

    @cached_property
    def _packagings(self) -> Mapping[str, Packaging]:
        return (self._catalog and self._catalog.decoded("packagings", dict[str, Packaging])) or {}

    def _packaging_of(self, entry: Entry) -> Packaging | None:
        return self._packagings.get(f"{entry.kind}/{entry.name}")

    def _provided_by(self, entry: Entry, packaging: Packaging) -> Entry:
        fields = {name: value for name, value in asdict(packaging).items() if value}
        return replace(entry, **fields, version=self._version)


class SpringBootRuntime(MainRuntime):
    """Everything in Camel runs on Spring Boot, so only the starters and the keys differ."""

    def __init__(self, version: str, repositories: Repositories) -> None:
        super().__init__(repositories)
        self._version = version
        self._starters: Mapping[str, str] | None = None
        self._keys: Store | None = None

        try:
            self._open_starters()
        except UnavailableError as error:
            self.caveat = f"The starters of Camel {version} are not known. {error}"
            if isinstance(error, TemporaryError):
                self.gaps.append(self.caveat)

        try:
            self._keys = self._open(Coordinate(CAMEL_SPRING_BOOT, "camel-spring-boot", version))
        except UnavailableError as error:
            self.keys_caveat = f"Spring Boot's own camel.* keys are not known. {error}"
            if isinstance(error, TemporaryError):
                self.gaps.append(self.keys_caveat)

    def _open_starters(self) -> None:
        group, version = CAMEL_SPRING_BOOT, self._version
        try:
            provider = Coordinate(group, "camel-catalog-provider-springboot", version)
            self._catalog = self._open(provider, optional=True)
        except TemporaryError:
            raise  # The BOM is less exact, so it only replaces a provider that doesn't exist.
        except UnavailableError:
            bom = Coordinate(group, "camel-spring-boot-bom", version, "pom")
            self._starters = _managed_versions(self._open(bom))

    def additions(self, kind: Kind) -> Store | None:
        # The provider is no source of entries, because it lists components that Camel has removed.
        return self._keys if kind is Kind.PROPERTY_GROUP else None

    def _known_support(self, entry: Entry) -> Support:
        return Support.PROVIDED if self._starter(entry) else Support.NO_STARTER

    def packaged(self, entry: Entry) -> Entry:
        starter = self._starter(entry) if entry.kind in PACKAGED_KINDS else None
        return self._provided_by(entry, starter) if starter else entry

    def _starter(self, entry: Entry) -> Packaging | None:
        if self._catalog:
            return self._packaging_of(entry)

        name = f"camel-{_module_of(entry)}-starter"
        exists = self._starters is None or f"{CAMEL_SPRING_BOOT}:{name}" in self._starters
        return Packaging(CAMEL_SPRING_BOOT, name, "") if exists else None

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
    """On Quarkus, only the entries that the platform has an extension for exist."""

    def __init__(self, binding: Binding, repositories: Repositories) -> None:
        super().__init__(repositories)
        try:
            coordinate = self._catalog_of(binding.platform_bom)
            self._catalog = self._open(coordinate)
            self._version = coordinate.version
        except KitError as error:
            self.caveat = f"The Quarkus extensions of this application are not known. {error}"
            self.gaps.append(self.caveat)

    def _catalog_of(self, platform_bom: str | None) -> Coordinate:
        if platform_bom is None:
            raise UnavailableError(
                "Name the Quarkus platform's BOM with --platform-bom (platformBom in a tool call),"
                " or set project.platformBomVersion in .camel-kit/config.properties."
            )

        bom = Coordinate.parse(platform_bom)
        catalog = f"{CAMEL_QUARKUS}:camel-quarkus-catalog"
        if bom.group == CAMEL_QUARKUS:
            return Coordinate.parse(f"{catalog}:{bom.version}")

        managed = _managed_versions(self._open(bom.pom))
        version = managed.get(catalog) or managed.get(f"{CAMEL_QUARKUS}:camel-quarkus-core")
        if not version:
            raise UnavailableError(f"{platform_bom} does not include Camel Quarkus.")
        return Coordinate.parse(f"{catalog}:{version}")

    def additions(self, kind: Kind) -> Store | None:
        # An example is the component qute, which only Camel Quarkus has.
        return self._catalog if kind in PACKAGED_KINDS else None

    def _known_support(self, entry: Entry) -> Support:
        return Support.PROVIDED if self.packaged(entry) else Support.NO_EXTENSION

    def packaged(self, entry: Entry) -> Entry | None:
        if entry.kind not in PACKAGED_KINDS or entry.artifact_id in _PART_OF_OTHER_EXTENSIONS:
            return entry
        if self.caveat:
            guess = Packaging(CAMEL_QUARKUS, f"camel-quarkus-{_module_of(entry)}", "")
            return self._provided_by(entry, guess)

        extension = self._packaging_of(entry)
        return self._provided_by(entry, extension) if extension else None

    def extensions_for_key(self, key: str) -> list[Coordinate]:
        if self.caveat:
            raise UnavailableError(self.caveat)

        # By convention, camel-quarkus-servlet defines quarkus.camel.servlet.*.
        own = "camel-quarkus-" + key.removeprefix("quarkus.camel.").partition(".")[0]
        exists = any(each.artifact_id == own for each in self._packagings.values())
        names = ["camel-quarkus-core", own] if exists else ["camel-quarkus-core"]
        return [Coordinate(CAMEL_QUARKUS, name, self._version) for name in names]


def open_runtime(binding: Binding, version: str, repositories: Repositories) -> MainRuntime:
    match binding.runtime:
        case Runtime.SPRING_BOOT:
            return SpringBootRuntime(version, repositories)
        case Runtime.QUARKUS:
            return QuarkusRuntime(binding, repositories)
        case Runtime.MAIN:
            return MainRuntime(repositories)


def entry_key(kind: Kind, name: str, described: bool) -> str:
    return f"{'described' if described else 'entry'}/{kind}/{name}"


def _managed_versions(bom: Store) -> Mapping[str, str]:
    return bom.decoded("versions", dict[str, str]) or {}


def _module_of(entry: Entry) -> str:
    """Returns the word that a starter or an extension is conventionally named after."""
    module = entry.artifact_id.removeprefix("camel-")
    return "core" if module == "core-languages" else module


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
