"""The catalog of a binding: what exists in exactly that Camel version, on that runtime."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from time import monotonic
from typing import TypeVar, cast

from kit.cache import cache_folder
from kit.catalog_data.derived import load_or_build
from kit.catalog_data.entries import Entry, Kind, Provenance, Support
from kit.catalog_data.runtimes import entry_key, open_runtime
from kit.catalog_data.store import Artifact, Store, locate
from kit.errors import UnavailableError
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.binding import CAMEL, Binding, release_of

T = TypeVar("T")

_SECONDS_BEFORE_RETRY = 60
_MAX_OPEN_CATALOGS = 16


class Catalog:
    """Looks names up. A method may raise UnavailableError, and None means that a name is absent."""

    def __init__(self, binding: Binding, repositories: Repositories) -> None:
        self.binding = binding
        self.version = _supported_version(binding)
        self.release = release_of(self.version)

        self._repositories = repositories
        self._is_snapshot = self._coordinate("camel-catalog").is_snapshot
        self._opened_at = monotonic()
        self._store = Store(self._coordinate("camel-catalog"), repositories)
        self._runtime = open_runtime(binding, self.version, repositories)
        self._stores = [self._store, *self._runtime.stores]

        self.provenance: tuple[Provenance, ...] = tuple(store.provenance for store in self._stores)
        self.caveat = self._runtime.caveat
        """Why the starters or extensions are unknown. Options can still be checked."""

        self.keys_caveat = self._runtime.keys_caveat
        """Why Spring Boot's own keys are unknown. An unlisted key may then be valid."""

        self.gaps: tuple[str, ...] = tuple(self._runtime.gaps)
        """What can't be checked, and how to fix that. Any gap makes a run incomplete."""

        self._entries: dict[tuple[Kind, str, bool], Entry] = {}
        self._in_camel: dict[tuple[Kind, str], Entry] = {}
        self._names: dict[Kind, tuple[str, ...]] = {}
        self._summaries: dict[Kind, tuple[Entry, ...]] = {}
        self._derived: dict[str, object] = {}

    def __repr__(self) -> str:
        """Shows all that the entries and the grammars depend on."""
        return self._origin

    @property
    def jar(self) -> Path:
        """The path of the camel-catalog jar, which also holds the documentation pages."""
        return self._store.locate().file

    def entry(self, kind: Kind, name: str) -> Entry | None:
        """Returns the entry of exactly this name. For speed, its options have no descriptions."""
        return self._entries.get((kind, name, False)) or self._load(kind, name, described=False)

    def described(self, kind: Kind, name: str) -> Entry | None:
        """Returns the same entry as `entry`, but with the descriptions of its options."""
        return self._entries.get((kind, name, True)) or self._load(kind, name, described=True)

    def in_camel(self, kind: Kind, name: str) -> Entry | None:
        """Returns plain Camel's entry, even if the bound runtime lacks it."""
        if entry := self._in_camel.get((kind, name)):
            return entry
        if entry := self._store.decoded(entry_key(kind, name, described=False), Entry):
            self._in_camel[kind, name] = entry
        return entry

    def support(self, kind: Kind, name: str) -> Support | None:
        """Says how the runtime provides the entry, or returns None if there is no such name."""
        if entry := self.in_camel(kind, name):
            return self._runtime.support(entry)
        return Support.PROVIDED if self.entry(kind, name) else None

    def names(self, kind: Kind) -> tuple[str, ...]:
        """Returns all the names of a kind, sorted."""
        if kind not in self._names:
            self._names[kind] = tuple(entry.name for entry in self.summaries(kind))
        return self._names[kind]

    def summaries(self, kind: Kind) -> tuple[Entry, ...]:
        """Returns all the entries of a kind, sorted by name, without their options."""
        if kind not in self._summaries:
            found: dict[str, Entry] = {}
            for store in filter(None, (self._runtime.additions(kind), self._store)):
                for entry in store.decoded(f"summaries/{kind}", list[Entry]) or ():
                    found[entry.name.lower() if kind is Kind.PROPERTY_GROUP else entry.name] = entry

            entries = sorted(found.values(), key=lambda entry: entry.name)
            self._summaries[kind] = tuple(filter(None, map(self._runtime.packaged, entries)))
        return self._summaries[kind]

    def header_names(self) -> frozenset[str]:
        """Returns the headers of all of Camel's components."""
        return self._header_names

    def exchange_property_names(self) -> frozenset[str]:
        """Returns the exchange properties that Camel's EIPs set. Older catalogs list none."""
        return self._exchange_property_names

    def quarkus_keys(self, key: str) -> dict[str, bool]:
        """Returns the keys of the extensions that may define `key`, and which are deprecated.

        Other extensions may define more keys, and older releases publish no list of theirs.
        """
        keys: dict[str, bool] = {}
        for extension in self._runtime.extensions_for_key(key):
            store = Store(extension, self._repositories, optional=True)
            keys |= store.decoded("keys", dict[str, bool]) or {}
            if key in keys:
                break
        return keys

    def document(self, name: str) -> bytes | None:
        """Returns a resource of camel-catalog, such as `main/sensitive-keys.json`, but no docs.

        The resources under `schema/` come from camel-yaml-dsl, which is fetched on demand.
        Opening that jar is slow, so use `derived` to cache what you build from them.
        """
        if not name.startswith("schema/"):
            return self._store.read(f"document/{name}")

        from kit.catalog_data import jars

        with jars.opened(self._yaml_dsl().file) as jar:
            jar.getinfo("schema/camelYamlDsl.json")  # Only a damaged jar lacks this file.
            return jar.read(name) if name in jar.namelist() else None

    def derived(self, name: str, build: Callable[[], T], type: type[T]) -> T:
        """Returns the result of `build`, which runs once and is then kept in the cache.

        It runs again when an artifact changes, or when any code in its package does.
        """
        if name not in self._derived:
            owner = f"{self.binding.runtime} {[it.artifact for it in self.provenance]} {name}"
            self._derived[name] = load_or_build(owner, self._origin, build, type)
        return cast(T, self._derived[name])

    def _load(self, kind: Kind, name: str, described: bool) -> Entry | None:
        key = entry_key(kind, name, described)
        if entry := self._store.decoded(key, Entry):
            entry = self._runtime.with_own_keys(entry, described)
        elif additions := self._runtime.additions(kind):
            entry = additions.decoded(key, Entry) if name in self.names(kind) else None

        entry = entry and self._runtime.packaged(entry)
        if entry:
            self._entries[kind, name, described] = entry
        return entry

    @cached_property
    def _origin(self) -> str:
        return f"Catalog({self.binding.runtime} {self.provenance} {self._snapshot_fingerprint})"

    @cached_property
    def _exchange_property_names(self) -> frozenset[str]:
        return self._store.decoded("exchange-property-names", frozenset[str]) or frozenset()

    @cached_property
    def _header_names(self) -> frozenset[str]:
        return self._store.decoded("header-names", frozenset[str]) or frozenset()

    @cached_property
    def _snapshot_fingerprint(self) -> tuple[int, ...]:
        """A SNAPSHOT of camel-yaml-dsl can change while camel-catalog stays as it is."""
        try:
            return self._yaml_dsl().fingerprint if self._is_snapshot else ()
        except UnavailableError:
            return ()

    def _yaml_dsl(self) -> Artifact:
        return locate(self._coordinate("camel-yaml-dsl"), self._repositories, optional=False)

    def _coordinate(self, artifact: str) -> Coordinate:
        return Coordinate(CAMEL, artifact, self.version)

    def _is_current(self) -> bool:
        """Whether no missing artifact may have arrived, and no SNAPSHOT may have a newer build."""
        if self._runtime.had_temporary_error:
            return False

        is_provisional = self.caveat or self.keys_caveat or self._is_snapshot
        if is_provisional and monotonic() - self._opened_at > _SECONDS_BEFORE_RETRY:
            return False
        return all(store.is_current() for store in self._stores)

    def _renewed(self, reopened: "Catalog") -> "Catalog":
        """Returns this catalog if nothing has changed, so that results that used it are kept."""

        def state(it: Catalog) -> tuple[object, ...]:
            doubts = it.caveat, it.keys_caveat, it.gaps, it._runtime.had_temporary_error
            return it.provenance, it._snapshot_fingerprint, doubts

        if state(self) != state(reopened) or not all(it.is_current() for it in self._stores):
            return reopened
        self._opened_at = reopened._opened_at
        return self


_open: dict[tuple[Binding, Repositories, Path], Catalog] = {}


def open_catalog(binding: Binding, repositories: Repositories) -> Catalog:
    """Returns the binding's catalog, which the whole process shares. Raises UnavailableError."""
    key = (binding, repositories, cache_folder())
    catalog = _open.get(key)
    if catalog is None or not catalog._is_current():
        reopened = Catalog(binding, repositories)
        catalog = catalog._renewed(reopened) if catalog else reopened
        if len(_open) >= _MAX_OPEN_CATALOGS:
            _open.clear()
        _open[key] = catalog
    return catalog


def _supported_version(binding: Binding) -> str:
    version = binding.required_version()
    if () < release_of(version) < (4,):
        raise UnavailableError(
            f"Camel {version} can't be checked: kit reads the catalogs of Camel 4."
            " To see what would fail after a migration, name a 4.x version with --camel-version."
        )
    return version
