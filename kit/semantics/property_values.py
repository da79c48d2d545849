"""What an application's placeholders stand for, in each of its profiles."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from kit.project.application import Application, FileKind, Property
from kit.project.binding import Runtime
from kit.project.properties import read_properties
from kit.record import Record
from kit.routes.placeholders import MAX_DEPTH, LookUp, Resolution, resolve_placeholders
from kit.semantics.facts import Facts
from kit.semantics.resources import Resources
from kit.sources.source import UnreadableError
from kit.sources.text import COMPUTED, Text
from kit.spellings import folded
from kit.workspace.query_group import QueryGroup, memoised

_APPLICATION_FILE = re.compile(r"application(-.+)?\.(properties|ya?ml)")
_MAX_PROFILES = 16
_IMPORT_KEY = re.compile(
    r"(spring\.config\.(import|location|additional-location)|(quarkus|smallrye)\.config\.locations)"
    r"(\[\d+\])?"
)

# The other files that a runtime reads without being told to.
_DEFAULT_FILES = {
    Runtime.SPRING_BOOT: r"bootstrap(-.+)?\.(properties|ya?ml)",
    Runtime.QUARKUS: r"microprofile-config(-.+)?\.properties",
}

# The keys that the JVM or the framework defines. Quarkus has defaults, and its Dev Services.
_SYSTEM_KEYS = (
    r"java\.(home|version|vendor|io\.tmpdir|class\.path|(vm|runtime|specification)\..+)"
    r"|os\.(name|arch|version)|user\.(name|home|dir|language|country|timezone)"
    r"|(file|line|path)\.separator|file\.encoding"
)
_FRAMEWORK_KEYS = {
    Runtime.MAIN: _SYSTEM_KEYS,
    Runtime.SPRING_BOOT: rf"{_SYSTEM_KEYS}|(random|vcap)\..+|local\.(server|management)\.port"
    r"|spring\.(application\.(pid|version)|profiles\.active|embedded\..+)",
    Runtime.QUARKUS: rf"{_SYSTEM_KEYS}|quarkus\..+|kafka\.bootstrap\.servers",
}

# Jasypt and Spring Cloud Config decrypt these before Camel sees them.
_ENCRYPTED = r"ENC\([^()]*\)|^\s*'?\{cipher\}.*"

_Variants = list[tuple[Resolution, str | None]]


class Resolved(Record, frozen=True, gc=False):
    """One value that a text can have when the application runs."""

    text: Text
    written: Text
    resolution: Resolution | None = None
    profile: str | None = None


class PropertyValues:
    def __init__(
        self,
        application: Application,
        queries: QueryGroup,
        read_entries: Callable[[], tuple[Property, ...]],
        facts: Callable[[bool], Facts],
    ) -> None:
        """`facts(False)` returns the main sources' facts, and `facts(True)` adds the tests."""
        self.queries = queries
        self._application = application
        self._read_entries = read_entries
        self._facts = facts

    @memoised
    def entries(self) -> tuple[Property, ...]:
        """Returns the entries of the properties files, and of the YAML files that they import."""
        entries = list(self._read_entries())
        waiting = [it.path for it in self._application.files if it.kind is FileKind.YAML]
        while waiting:
            names = _file_names(_imports(entries))
            loaded = [it for it in waiting if it.name in names or self._is_default_file(it)]
            waiting = [it for it in waiting if it not in loaded] if loaded else []
            for path in loaded:
                with suppress(UnreadableError):
                    source = self._application.workspace.read(path)
                    entries += read_properties(source, FileKind.APPLICATION_YAML)
        return tuple(entries)

    @memoised
    def imports(self) -> tuple[str, ...]:
        """Returns the locations that `spring.config.import` and its like name in main files."""
        return _imports(each for each in self.entries() if not self.in_tests(each.key))

    def _is_default_file(self, file: Path) -> bool:
        pattern = _DEFAULT_FILES.get(self._application.binding.runtime)
        return bool(pattern and re.fullmatch(pattern, file.name) and "resources" in file.parts)

    def is_predefined(self, key: str) -> bool:
        return bool(re.fullmatch(_FRAMEWORK_KEYS[self._application.binding.runtime], key))

    @property
    def names(self) -> tuple[str, ...]:
        """Every key, in any file and profile."""
        return self.queries.get("property names", lambda: tuple(self._by_key()))

    @memoised
    def definitions(self, key: str) -> list[Property]:
        """Returns every entry for the key, in any file and profile."""
        return self._by_key().get(key, [])

    @memoised
    def is_loaded(self, file: Path) -> bool:
        """Whether the runtime reads the file: by its name and place, or because it is told to."""
        if not _APPLICATION_FILE.fullmatch(file.name):
            is_imported = self._is_default_file(file) or file.name in _file_names(self.imports())
            return is_imported or self._facts(file in self.tests).names_file(file.name)
        folder = file.parent.parent if file.parent.name == "config" else file.parent
        in_place = folder == self._application.root or folder.name == "resources"
        if in_place or not file.is_absolute() or file.name in _file_names(self.imports()):
            return True
        return (folder, "") in Resources(self._application).extra_folders(file in self.tests)

    def resolve(self, text: Text, parameters: frozenset[str] = frozenset()) -> list[Resolved]:
        """Returns the text's value with no profile, then in each profile that changes it.

        `parameters` are those of the template around the text, which outrank the properties.
        """
        variants = self._in_each_profile(text.value, self.in_tests(text), parameters)
        return [
            Resolved(text.becomes(resolution.value), text, resolution, profile)
            for resolution, profile in variants
        ]

    @memoised
    def _in_each_profile(self, text: str, in_tests: bool, parameters: frozenset[str]) -> _Variants:
        variants: dict[str, tuple[Resolution, str | None]] = {}
        profiles: list[str | None] = [None]
        for profile in profiles:
            resolution = resolve_placeholders(text, self._look_up(profile, in_tests, parameters))
            variants.setdefault(resolution.value, (resolution, profile))

            for placeholder in resolution.placeholders:
                for entry in self.definitions(placeholder.key):
                    new = [name for name in entry.profiles if name not in profiles]
                    profiles += new[: _MAX_PROFILES - len(profiles)]
        return list(variants.values())

    def value_of(self, entry: Property) -> Resolved:
        """Returns an entry's own value, as the runtime hands it to Camel."""
        profile = entry.profiles[0] if entry.profiles else None
        in_tests = entry.value.source.path in self.tests
        written = self._expanded(entry.value.value, profile, in_tests, 0)
        resolution = resolve_placeholders(written, self._look_up(profile, in_tests, frozenset()))
        text = entry.value.becomes(resolution.value)
        return Resolved(text, entry.value.becomes(written), resolution, profile)

    def effective(self, key: str, profile: str | None, in_tests: bool = False) -> Property | None:
        """Returns the entry that wins. A profile overrides the default, and so do the tests."""
        winner, best = None, (False, False, -1)
        for entry in self.definitions(key):
            file = entry.key.source.path
            if entry.profiles and profile not in entry.profiles:
                continue
            if (file in self.tests and not in_tests) or not self.is_loaded(file):
                continue
            rank = (bool(entry.profiles), file in self.tests, self._precedence(file))
            if rank >= best:
                winner, best = entry, rank
        return winner

    def _precedence(self, file: Path) -> int:
        """Ranks an imported file above application.properties, and `@PropertySource` below it."""
        if self._application.binding.runtime is Runtime.MAIN:
            return 0
        if file.name in _file_names(self.imports()):
            return 2
        return 1 if _APPLICATION_FILE.fullmatch(file.name) else 0

    def _look_up(self, profile: str | None, in_tests: bool, parameters: frozenset[str]) -> LookUp:
        def look_up(key: str) -> str | None:
            if key in parameters:
                return COMPUTED
            if entry := self.effective(key, profile, in_tests):
                return self._expanded(entry.value.value, profile, in_tests, 0)
            names = self.folded_names() if in_tests else self.folded_main_names()
            if folded(key) in names or self.is_predefined(key):
                return COMPUTED
            # `{{name:text}}` may be a call of the project's own function, not a default.
            return COMPUTED if self._is_own_function(key, in_tests) else None

        return look_up

    def _expanded(self, value: str, profile: str | None, in_tests: bool, depth: int) -> str:
        """Returns the value after Maven's filtering and the framework's own `${key:default}`."""
        value = re.sub(_ENCRYPTED, COMPUTED, value)
        if self._application.build and "@" in value:
            value = re.sub(r"@[\w.-]+@", COMPUTED, value)
        is_plain = self._application.binding.runtime is Runtime.MAIN and not self._application.build
        if is_plain or "${" not in value:
            return value

        # Only a lone reference is followed, so that no chain of them can grow a value.
        lone = re.fullmatch(r"\$\{([\w.-]+)(:[^{}]*)?\}", value)
        if lone and depth < MAX_DEPTH and (entry := self.effective(lone[1], profile, in_tests)):
            return self._expanded(entry.value.value, profile, in_tests, depth + 1)
        return value[: value.index("${")] + COMPUTED + value[value.rfind("}") + 1 or len(value) :]

    def in_tests(self, text: Text) -> bool:
        return text.source.path in self.tests

    @cached_property
    def tests(self) -> frozenset[Path]:
        files = self._application.files
        return self.queries.get("tests", lambda: frozenset(it.path for it in files if it.in_tests))

    @memoised
    def _by_key(self) -> dict[str, list[Property]]:
        by_key: dict[str, list[Property]] = {}
        for entry in self.entries():
            by_key.setdefault(entry.key.value, []).append(entry)
        return by_key

    @memoised
    def folded_names(self) -> frozenset[str]:
        return frozenset(map(folded, self.names))

    @memoised
    def folded_main_names(self) -> frozenset[str]:
        return frozenset(folded(it.key.value) for it in self.entries() if not self.in_tests(it.key))

    @memoised
    def _is_own_function(self, name: str, in_tests: bool) -> bool:
        facts = self._facts(in_tests)
        return facts.uses_name("PropertiesFunction") and facts.has_string(name)


def _imports(entries: Iterable[Property]) -> tuple[str, ...]:
    values = (each.value.value for each in entries if _IMPORT_KEY.fullmatch(each.key.value))
    return tuple(location for value in values for location in re.findall(r"[^,;\s]+", value))


def _file_names(locations: Iterable[str]) -> set[str]:
    return {re.split("[:/]", each)[-1] for each in locations}
