"""Works out the Camel version of a build's model, and fetches only the POMs that can decide it."""

from collections.abc import Iterator

from msgspec.structs import replace

from kit.errors import UnavailableError
from kit.maven.invocation import Invocation
from kit.maven.model import Model
from kit.maven.model_reader import MAX_NESTING, ModelReader
from kit.maven.pom import Declaration
from kit.project.binding import (
    CAMEL,
    CAMEL_GROUPS,
    CAMEL_QUARKUS,
    CAMEL_SPRING_BOOT,
    KNOWN_BOMS,
    DeclaredVersion,
    Runtime,
    is_exact_version,
    platform_bom_of_extension,
)
from kit.project.inputs import Inputs
from kit.project.libraries import is_unrelated

_CORE = ("camel-core-engine", "camel-core", "camel-api", "camel-main")

_OWN_POMS = {
    f"{CAMEL}:camel-bom": (CAMEL,),
    f"{CAMEL}:camel-parent": (CAMEL,),
    f"{CAMEL}:camel-dependencies": (CAMEL,),
    f"{CAMEL}:camel-spring-boot-dependencies": (CAMEL,),
    f"{CAMEL_SPRING_BOOT}:camel-spring-boot-bom": (CAMEL_SPRING_BOOT,),
    f"{CAMEL_SPRING_BOOT}:camel-spring-boot-dependencies": (CAMEL, CAMEL_SPRING_BOOT),
    f"{CAMEL_SPRING_BOOT}:spring-boot": (CAMEL, CAMEL_SPRING_BOOT),
}
"""The POMs that are released with Camel, with the groups whose version they set. None is read."""


def read_quarkus_platform(bom: str, inputs: Inputs) -> DeclaredVersion:
    """Returns the Camel version that a Quarkus platform's BOM manages."""
    return quarkus_platform(bom, ModelReader(inputs, Invocation(), is_unrelated))


def quarkus_platform(bom: str, reader: ModelReader) -> DeclaredVersion:
    group, name, version = bom.split(":")
    try:
        model = reader.artifact(Declaration(group, name, version))
    except UnavailableError as error:
        return DeclaredVersion(problem=str(error))

    search = _Search(reader)
    for artifact in ("camel-direct", "camel-catalog", *_CORE):
        found = search.managed(model, CAMEL, artifact)
        if found and not found.quarkus_bom:
            return found
    return DeclaredVersion(problem=search.obstacle or f"{bom} manages no version of Camel")


def managed_by(bom: Declaration, group: str, artifact: str, reader: ModelReader) -> DeclaredVersion:
    """Returns the version that a BOM gives to one of Camel's artifacts, if it gives one."""
    search = _Search(reader)
    found = search.managed(Model(bom, (), {}, (bom,)), group, artifact)
    return found or DeclaredVersion(problem=search.obstacle)


def declared_version_of(model: Model, reader: ModelReader) -> DeclaredVersion:
    """Returns the version that a model declares. It is empty for a build without Camel."""
    search = _Search(reader)
    model = search.module_with_camel(model) or model
    used = _camel_dependencies(model)
    runtime = _runtime_of(used)

    found = next(filter(None, search.candidates(model, used, runtime)), None)
    if found:
        return replace(found, runtime=_hosting_runtime(model, runtime, found.runtime))

    obstacle = search.obstacle or (model.gap.reason if model.gap else None)
    if not obstacle and used:
        obstacle = f"nothing gives a version to {str(used[0])[:200]!r}"
    return DeclaredVersion(runtime, problem=obstacle)


def unless_interrupted(declared: DeclaredVersion, reader: ModelReader) -> DeclaredVersion:
    """Replaces a version that was worked out without a POM whose download may succeed later."""
    if reader.interruption is None:
        return declared
    return DeclaredVersion(declared.runtime, problem=str(reader.interruption), is_temporary=True)


def _camel_dependencies(model: Model) -> list[Declaration]:
    used = [each for each in model.dependencies if each.group in CAMEL_GROUPS]
    return [each for each in used if each.scope != "test"] or used


def _runtime_of(used: list[Declaration]) -> Runtime | None:
    if any(each.group == CAMEL_QUARKUS for each in used):
        return Runtime.QUARKUS
    # Camel 2 had its starters in the main group.
    if any(each.group == CAMEL_SPRING_BOOT or each.artifact.endswith("-starter") for each in used):
        return Runtime.SPRING_BOOT
    return Runtime.MAIN if used else None


def _hosting_runtime(
    model: Model, of_dependencies: Runtime | None, of_version: Runtime | None
) -> Runtime | None:
    """Returns the runtime. A build of plain Camel without camel-main uses its BOM's runtime."""
    if of_dependencies not in (None, Runtime.MAIN):
        return of_dependencies

    main = [each for each in model.dependencies if each.scope != "test"]
    if any(each.artifact == "camel-main" for each in main):
        return Runtime.MAIN
    has_spring_boot = any(each.group == "org.springframework.boot" for each in main)
    return Runtime.SPRING_BOOT if has_spring_boot else of_version


def _stated(declaration: Declaration) -> DeclaredVersion:
    version = declaration.version if "," in declaration.version else declaration.version.strip("[]")
    name = f"{declaration.group}:{declaration.artifact}"
    is_platform = KNOWN_BOMS.get(name) is Runtime.QUARKUS
    is_extension = declaration.group == CAMEL_QUARKUS
    runtime = Runtime.QUARKUS if is_platform else _runtime_of([declaration])

    if not is_exact_version(version):
        return DeclaredVersion(runtime, problem=f"{str(declaration)[:200]!r} has no exact version")
    if is_platform or is_extension:
        bom = f"{name}:{version}" if is_platform else platform_bom_of_extension(version)
        return DeclaredVersion(runtime, quarkus_bom=bom)
    return DeclaredVersion(runtime, version)


class _Search:
    def __init__(self, reader: ModelReader) -> None:
        self.obstacle: str | None = None
        """Why a POM that could have decided the version is unavailable."""

        self._reader = reader

    def candidates(
        self, model: Model, used: list[Declaration], runtime: Runtime | None
    ) -> Iterator[DeclaredVersion | None]:
        """Yields each possible source of the version, starting with that of Camel's core."""
        if runtime is Runtime.QUARKUS:
            yield self.managed(model, CAMEL_QUARKUS, "camel-quarkus-core")
            used = [each for each in used if each.group == CAMEL_QUARKUS]
        else:
            for each in used:
                if each.artifact in _CORE and each.version:
                    yield self._declared(model, each)
            yield self.managed(model, CAMEL, _CORE[0])

        for each in sorted(used, key=lambda each: "spring-boot" not in each.artifact):
            if each.version:
                yield self._declared(model, each)
            else:
                yield self.managed(model, each.group, each.artifact)

        yield self.managed(model, CAMEL_SPRING_BOOT, "camel-spring-boot-starter")
        if not self.obstacle:
            yield self._own_parent(model)

    def managed(self, model: Model, group: str, artifact: str) -> DeclaredVersion | None:
        """Looks an artifact up in dependency management. An unavailable BOM ends the search."""
        try:
            return self._managed(model, group, artifact, set(), 0)
        except UnavailableError as error:
            self.obstacle = self.obstacle or str(error)
            return None

    def _managed(
        self, model: Model, group: str, artifact: str, seen: set[Declaration], depth: int
    ) -> DeclaredVersion | None:
        if (direct := model.managed.get((group, artifact, "jar", ""))) and direct.version:
            return self._declared(model, direct)

        for bom in model.imports:
            name = f"{bom.group}:{bom.artifact}"
            if KNOWN_BOMS.get(name) is Runtime.QUARKUS or group in _OWN_POMS.get(name, ()):
                return self._declared(model, bom)
            if name in _OWN_POMS or is_unrelated(bom) or bom in seen or depth > MAX_NESTING:
                continue

            seen.add(bom)
            try:
                imported = self._reader.artifact(bom)
            except UnavailableError:
                # A vendor's copy of a Camel BOM is numbered like the Camel in it.
                if bom.group.startswith("com.redhat.camel") and bom.artifact.startswith("camel-"):
                    return replace(self._declared(model, bom), runtime=Runtime.SPRING_BOOT)
                raise
            if found := self._managed(imported, group, artifact, seen, depth + 1):
                return found
            if imported.gap and imported.gap.reason:
                raise UnavailableError(imported.gap.reason)
        return None

    def _declared(self, model: Model, declaration: Declaration) -> DeclaredVersion:
        """Returns a declaration's version, and resolves the property of Camel's parent POMs."""
        is_parents = declaration.version in ("${camel-version}", "${camel.version}")
        if is_parents and (parent := self._own_parent(model)) and parent.camel_version:
            declaration = replace(declaration, version=parent.camel_version)

        stated = _stated(declaration)
        if stated.problem and model.gap and model.gap.reason:
            return replace(stated, problem=f"{stated.problem}, and {model.gap.reason}")
        return stated

    def _own_parent(self, model: Model) -> DeclaredVersion | None:
        own = (each for each in model.parents if f"{each.group}:{each.artifact}" in _OWN_POMS)
        return next(map(_stated, own), None)

    def module_with_camel(self, model: Model) -> Model | None:
        """Returns the model, or else the nearest sibling module that it gets Camel from."""
        pending, seen = [model], {model.project.key}
        for current in pending:
            if _camel_dependencies(current):
                # The module's own management outranks its sibling's.
                return replace(
                    current,
                    managed={**current.managed, **model.managed},
                    imports=tuple(dict.fromkeys(model.imports + current.imports)),
                )
            for each in current.dependencies:
                if each.key not in seen and each.scope != "test" and self._reader.module(each):
                    seen.add(each.key)
                    pending.append(self._reader.artifact(each))
        return None
