"""The version at which Gradle resolves Camel's core, from requests that all hold."""

from msgspec.structs import replace

from kit.errors import UnavailableError
from kit.maven.model_reader import ModelReader
from kit.maven.pom import Declaration
from kit.project.binding import (
    CAMEL,
    CAMEL_GROUPS,
    CAMEL_QUARKUS,
    CAMEL_SPRING_BOOT,
    DeclaredVersion,
    is_exact_version,
    platform_bom_of_extension,
    version_of_bom,
)
from kit.project.camel_version import managed_by, quarkus_platform
from kit.project.gradle.request import WHOLE_GROUP, Request, Role, Strength, precedence
from kit.project.gradle.values import UNKNOWN
from kit.project.libraries import is_unrelated

_STARTER = "camel-spring-boot-starter"
_QUARKUS_CORE = "camel-quarkus-core"
_IMPOSED = (Strength.STRICT, Strength.FORCED)
_SPRINGS = (Strength.IMPORTED, Strength.MANAGED)

_Candidate = tuple[Strength, str]


class Resolution:
    def __init__(self, requests: list[Request], reader: ModelReader) -> None:
        self._reader = reader
        self._problems: dict[str, str] = {}
        """The cause of each version that isn't exact."""

        self._requests = [
            each
            for each in requests
            if each.role is not Role.PLATFORM
            and (each.declaration.group in CAMEL_GROUPS or "camel" in each.declaration.artifact)
        ]
        self._by_name: dict[tuple[str, str], list[Request]] = {}
        for each in self._requests:
            name = each.declaration.group, each.declaration.artifact
            self._by_name.setdefault(name, []).append(each)

        self._used = dict.fromkeys(
            (each.declaration.group, each.declaration.artifact)
            for each in self._requests
            if each.role is Role.DEPENDENCY and each.declaration.group in CAMEL_GROUPS
        )
        self._platforms = self._selected_platforms(requests)

    def declared_version(self) -> DeclaredVersion:
        """Returns the version without a runtime. It is empty if nothing gives Camel a version."""
        if bom := self._quarkus_bom():
            return self._on_quarkus(bom)
        return self._core([])

    def _selected_platforms(self, requests: list[Request]) -> list[Request]:
        """Resolves each platform to one version. Spring's imports keep their own versions."""
        platforms = [
            each
            for each in requests
            if each.role is Role.PLATFORM and not is_unrelated(each.declaration)
        ]
        resolved = [each for each in platforms if each.strength is not Strength.IMPORTED]
        resolved.sort(key=lambda it: (it.strength, precedence(it.declaration.version)))
        highest = {each.declaration.key: each.declaration.version for each in resolved}

        selected = []
        for each in platforms:
            bom = each.declaration
            if each.strength is not Strength.IMPORTED:
                rivals = self._candidates(bom.group, bom.artifact)
                version = self._winner([(Strength.ASKED, highest[bom.key]), *rivals])
                bom = replace(bom, version=version)
            selected.append(replace(each, declaration=replace(bom, line=1)))
        # The last of two equal platforms is kept, since Spring goes by their order.
        return list(dict.fromkeys(reversed(selected)))[::-1]

    def _core(self, asked: list[str]) -> DeclaredVersion:
        """Follows the artifacts that bring the engine. All of Camel's bring its API."""
        versions = {name: self._version(*name, []) for name in self._used}
        group = next((it for it, name in versions if "spring-boot" in name), CAMEL_SPRING_BOOT)
        asked += [version for (_, name), version in versions.items() if name.endswith("-starter")]

        for name in ((group, _STARTER), (group, "camel-spring-boot")):
            if name in versions or (asked and not self._is_quarkus):
                asked.append(self._version(*name, asked))
        asked += [
            self._version(CAMEL, artifact, asked)
            for artifact in ("camel-main", "camel-core")
            if asked or (CAMEL, artifact) in versions
        ]

        # With nothing else to bring the engine, a newer component shows as a mix, not as the core.
        plain = [it for (group, _), it in versions.items() if it and group != CAMEL_QUARKUS]
        lowest = sorted(plain, key=precedence)[:1]
        engine = self._version(CAMEL, "camel-core-engine", list(filter(None, asked)) or lowest)
        engine = engine or self._version(CAMEL_SPRING_BOOT, _STARTER, [])
        api = self._version(CAMEL, "camel-api", [engine, *asked, *plain])

        for version in (engine, api):
            if version and not is_exact_version(version):
                return DeclaredVersion(problem=self._problems[version])
        if engine and api != engine:
            return DeclaredVersion(problem=f"it mixes artifacts of Camel {engine} and {api}")
        return DeclaredVersion(camel_version=api or None)

    def _version(self, group: str, artifact: str, asked: list[str]) -> str:
        """Resolves an artifact. `asked` holds the versions of the artifacts that depend on it."""
        candidates = [(Strength.ASKED, version) for version in asked]
        candidates += self._candidates(group, artifact)
        for each in self._platforms:
            candidates.append((each.strength, self._managed(each.declaration, group, artifact)))

        if any(
            each.role is Role.DEPENDENCY and each.declaration.version and not each.is_inherited
            for each in self._by_name.get((group, artifact), ())
        ):
            candidates = [it for it in candidates if it[0] not in _SPRINGS]
        return self._winner(candidates)

    def _candidates(self, group: str, artifact: str) -> list[_Candidate]:
        candidates = []
        for name in (artifact, WHOLE_GROUP):
            for each in self._by_name.get((group, name), ()):
                version = each.declaration.version
                problem = f"{str(each.declaration)[:200]!r} has no exact version"
                self._problems.setdefault(version, problem)
                candidates.append((each.strength, version))
        return candidates

    def _winner(self, candidates: list[_Candidate]) -> str:
        strongest = max((strength for strength, version in candidates if version), default=None)
        rivals = _IMPOSED if strongest in _IMPOSED else (strongest,)
        versions = [version for strength, version in candidates if version and strength in rivals]
        if strongest in (None, Strength.ASKED):
            return max(versions, key=precedence, default="")
        if strongest in _SPRINGS or len(set(versions)) == 1:
            return versions[-1]
        return self._unknown(f"it imposes both {min(versions)[:40]} and {max(versions)[:40]}")

    def _unknown(self, problem: str) -> str:
        """Returns a stand-in version that isn't exact, and remembers the problem behind it."""
        self._problems[UNKNOWN + problem] = problem
        return UNKNOWN + problem

    def _managed(self, bom: Declaration, group: str, artifact: str) -> str:
        stated = managed_by(bom, group, artifact, self._reader)
        if stated.quarkus_bom:
            try:
                platform = self._reader.artifact(_declaration(stated.quarkus_bom))
            except UnavailableError as error:
                return self._unknown(str(error))
            return platform.managed.get((group, artifact, "jar", ""), Declaration("", "")).version
        return self._unknown(stated.problem) if stated.problem else stated.camel_version or ""

    @property
    def _is_quarkus(self) -> bool:
        return any(group == CAMEL_QUARKUS for group, _ in self._used)

    def _quarkus_bom(self) -> str | None:
        """Returns the Quarkus platform that wins, or else the BOM of the highest extension."""
        boms: dict[str, str] = {}
        candidates = []
        for each in self._platforms:
            stated = managed_by(each.declaration, CAMEL_QUARKUS, _QUARKUS_CORE, self._reader)
            if stated.quarkus_bom:
                boms[version_of_bom(stated.quarkus_bom)] = stated.quarkus_bom
                candidates.append((each.strength, version_of_bom(stated.quarkus_bom)))
            elif stated.problem and self._is_quarkus:
                candidates.append((each.strength, self._unknown(stated.problem)))

        if not candidates and self._is_quarkus:
            names = [*self._used, (CAMEL_QUARKUS, _QUARKUS_CORE)]
            candidates = [
                it for name in names if name[0] == CAMEL_QUARKUS for it in self._candidates(*name)
            ]
        version = self._winner(candidates)
        if not is_exact_version(version):
            return version or None
        return boms.get(version) or platform_bom_of_extension(version)

    def _on_quarkus(self, bom: str) -> DeclaredVersion:
        """Returns the platform, or a problem if another request changes its Camel version."""
        if bom in self._problems:
            return DeclaredVersion(problem=self._problems[bom])

        stated = DeclaredVersion(quarkus_bom=bom)
        rivals = [each for each in self._requests if each.declaration.version] + [
            each
            for each in self._platforms
            if managed_by(each.declaration, CAMEL, "camel-api", self._reader) != DeclaredVersion()
            and str(each.declaration) != bom
        ]
        # The binding reports a platform that is unavailable, or maps it to another.
        if not rivals or not (own := quarkus_platform(bom, self._reader).camel_version):
            return stated

        resolved = self._core([own])
        platform = _declaration(bom)
        for group, artifact in self._used:
            managed = self._managed(platform, group, artifact) if group == CAMEL_QUARKUS else ""
            if managed and self._version(group, artifact, [managed]) != managed:
                return DeclaredVersion(problem=f"its {artifact[:80]} is not that of {bom}")
        if resolved.camel_version == own:
            return stated
        moved = f"it has Camel {resolved.camel_version}, where {bom} has {own}"
        return DeclaredVersion(problem=resolved.problem or moved)


def _declaration(bom: str) -> Declaration:
    group, artifact, version = bom.split(":")
    return Declaration(group, artifact, version)
