"""What one Gradle project asks for: its dependencies, constraints and platforms."""

import re
from pathlib import Path

from msgspec.structs import replace

from kit.maven.pom import Declaration
from kit.project.binding import CAMEL, KNOWN_BOMS
from kit.project.gradle.request import WHOLE_GROUP, Request, Role, Strength, declarations_in
from kit.project.gradle.script import Line, call_of, split, uncertain
from kit.project.gradle.scripts import Scripts
from kit.project.gradle.settings import Settings
from kit.project.gradle.strategy import imposed_by, imposing_at
from kit.project.gradle.values import UNKNOWN
from kit.project.gradle.version_catalog import RICH_PARTS, STRICT, Version
from kit.project.libraries import is_unrelated

_SCOPES = {
    "api": "compile",
    "implementation": "compile",
    "compile": "compile",
    "dependency": "compile",
    "runtime": "runtime",
    "runtimeOnly": "runtime",
    "developmentOnly": "runtime",
    "compileOnly": "provided",
    "compileOnlyApi": "provided",
    "providedCompile": "provided",
    "providedRuntime": "provided",
}
_TOOL_CONFIGURATIONS = r"(?i).*(annotationProcessor|kapt|ksp|checkstyle|pmd|errorprone|classpath)"
_TEST_CONFIGURATIONS = r"(?i)\w*test\w*(Implementation|Api|Only|Compile|Runtime)"
JAVA_VERSION = (
    r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|"
    r"(?:(?:source|target)Compatibility|options\.release(?:\.set)?)[\s=(]+"
    r"(?:JavaVersion\.(?:VERSION_|toVersion\())?)\s*['\"]?(\d+(?:[._]\d+)?)"
)
_COMPUTED_JAVA_VERSION = (
    r"(?:JavaLanguageVersion\.of|jvmToolchain|JavaVersion\.toVersion)\((.+?)(?:\.toInt\w*\(\))?\)+$"
    r"|(?:source|target)Compatibility\s*=\s*(?!JavaVersion)(.+)"
)
_DEPENDENCIES = r"(?:\w+\.)?dependencies(?:\.constraints)?(?: \w+ ->)?"
_UNRELATED_PLATFORM = r"(?:[\w.]+\.)?BOM_COORDINATES|kotlin\(.*\)"
"""Spring Boot's and Kotlin's BOMs, as their plugins name them."""

_SETS_A_PROPERTY = r"[\w.]+\s*=(?!=)"
_FORCES = r"(?:\w+\.)?(?:force|isForce|setForce)[\s=(]+(?!false)\w.*"
_LOCKING = "lockAllConfigurations|activateDependencyLocking"
_MAX_PROJECTS = 200


def read_project(folder: Path, settings: Settings) -> "Project":
    """Reads a project with what its sibling projects add. Raises UnreadableError."""
    own = Project(folder, settings)
    seen = {folder}
    for sibling, scope, line in own.siblings:
        if sibling in seen:
            continue
        seen.add(sibling)
        settings.inputs.watch(sibling / "build.gradle")
        is_there = settings.reaches(sibling) and settings.inputs.workspace.names_in(sibling)
        if len(seen) > _MAX_PROJECTS or not is_there:
            own.scripts.give_up_on(Line("project", (), line), may_be_camel=scope != "test")
        else:
            own.inherit(Project(sibling, settings), scope, line)

    # Code that kit can't read may be what switches locking on.
    if own.is_locked or own.doubt:
        own.read_locks()
    return own


class Project:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder = folder
        self.scripts = Scripts(folder, settings)
        self.requests: list[Request] = []
        self.locks: list[Request] = []
        self.siblings: list[tuple[Path, str, int]] = []
        self.java_version: str | None = None
        self.packaging = "jar"

        self._last = ""
        """The latest dependency statement, which the statements in its block are about."""

        self._last_indexes = range(0)
        """The indexes of that statement's requests."""

        self._rich = Version()
        """What its `version` block has said so far."""

        self.is_locked = False
        for line in self.scripts.lines():
            self._read(_unqualified(line))
            self.is_locked |= bool(re.search(_LOCKING, line.text))
            if line.text.startswith("bomPropert") and "camel" in line.text:
                self.scripts.give_up_on(line, may_be_camel=True)
        self._read_plugins()
        self._read_bom_properties()
        self.requests = [part for each in self.requests for part in _taken_apart(each)]

    @property
    def doubt(self) -> str | None:
        """Describes the first thing that kit can't read and that may change Camel's version."""
        settings = self.scripts.settings
        file = settings.logic.code_with_camel
        in_logic = file and f"only Gradle can work out what {file} adds"
        return settings.refusal or self.scripts.doubt or in_logic

    def inherit(self, sibling: "Project", scope: str, line: int) -> None:
        """Adds a sibling's requests, except for Spring's management and resolution strategies."""

        def passed_on(inner: str) -> str:
            return inner if scope == "compile" else scope

        for each in sibling.requests:
            inner = each.declaration.scope
            is_published = each.strength in (Strength.ASKED, Strength.STRICT)
            if is_published and inner in ("compile", "runtime"):
                declaration = replace(each.declaration, scope=passed_on(inner), line=line)
                self.requests.append(replace(each, declaration=declaration, is_inherited=True))
        self.siblings += [
            (folder, passed_on(inner), line)
            for folder, inner, _ in sibling.siblings
            if inner in ("compile", "runtime")
        ]
        self.scripts.unread = self.scripts.unread or sibling.scripts.unread
        if scope != "test":
            self.scripts.doubt = self.scripts.doubt or sibling.scripts.doubt

    def _read(self, line: Line) -> None:
        name, arguments = call_of(line.text)
        block = line.blocks[-1] if line.blocks else ""

        if name == "mavenBom":
            if not re.fullmatch(_UNRELATED_PLATFORM, arguments):
                self._ask(line, arguments, "compile", Role.PLATFORM, Strength.IMPORTED)
        elif block == "version" and name in RICH_PARTS:
            self._read_rich_version(line, name, arguments)
        elif re.fullmatch(_FORCES, line.text) and self._is_about_last(line):
            self._read_force(line)
        elif (start := imposing_at(line.text)) is not None:
            self.scripts.give_up_on(line)
            self.requests += imposed_by(line, start, self.scripts)
        elif name == "entry" and block.startswith("dependencySet"):
            self._read_set_entry(line, block, arguments)
        elif name in ("exclude", "dependencySet"):
            self.scripts.give_up_on(line)
        elif any(re.fullmatch(_DEPENDENCIES, each) for each in line.blocks):
            if name not in ("constraints", "because"):
                self._read_dependency(line, name, arguments)
        elif java := re.search(JAVA_VERSION, line.text):
            self.java_version = java[1].replace("_", ".")
        elif java := re.search(_COMPUTED_JAVA_VERSION, line.text):
            value = self.scripts.values.of(java[1] or java[2])
            self.java_version = value if value[:1].isdigit() else self.java_version

    def _is_about_last(self, line: Line) -> bool:
        """Returns whether it is in the block of the latest dependency."""
        return bool(self._last_indexes) and any(self._last in block for block in line.blocks)

    def _read_force(self, line: Line) -> None:
        """Reads `force = true` on a dependency, which Gradle had before version 8."""
        self.scripts.give_up_on(line)
        is_certain = re.search(r"\btrue\)?$", line.text) and self._last in line.blocks[-1]
        for each in [self.requests[index] for index in self._last_indexes]:
            is_conditional = each.is_conditional or not is_certain
            self.requests.append(
                Request(each.declaration, Role.CONSTRAINT, Strength.FORCED, is_conditional)
            )

    def _read_rich_version(self, line: Line, name: str, arguments: str) -> None:
        """Reads `version { strictly("4.18.1") }` in the block of a dependency."""
        self.scripts.give_up_on(line)
        self._rich = replace(self._rich, **{name: self.scripts.values.of(arguments)})
        if self._is_about_last(line):
            for index in self._last_indexes:
                each = self.requests[index]
                declaration = replace(each.declaration, version=self._rich.short_form())
                self.requests[index] = replace(each, declaration=declaration)

    def _read_set_entry(self, line: Line, header: str, arguments: str) -> None:
        values = self.scripts.values
        artifact = values.of(arguments)
        for each in declarations_in(call_of(header)[1], values, "compile", line.number):
            # The short form is `group:version`.
            managed = replace(each, artifact=artifact, version=each.version or each.artifact)
            self.requests.append(Request(managed, Role.CONSTRAINT, Strength.MANAGED))

    def _read_bom_properties(self) -> None:
        """Reads the properties that override a BOM's under Spring. Camel's BOMs have none."""
        imported = (it.declaration for it in self.requests if it.strength is Strength.IMPORTED)
        if all(is_unrelated(it) or f"{it.group}:{it.artifact}" in KNOWN_BOMS for it in imported):
            return

        for name in ("camel.version", "camel-version"):
            if any(name in properties for properties in self.scripts.values.projects):
                version = self.scripts.values.of(f"property('{name}')")
                every = Declaration(CAMEL, WHOLE_GROUP, version, "compile")
                self.requests.append(Request(every, Role.CONSTRAINT, Strength.MANAGED, True))

    def read_locks(self) -> None:
        source = self.scripts.settings.inputs.read(self.folder / "gradle.lockfile")
        for text in source.lines if source else ():
            if locked := re.fullmatch(r"([^#:]+):(.+):(.+)=(?:.*,)?runtimeClasspath(?:,.*)?", text):
                declaration = Declaration(locked[1], locked[2], locked[3], "compile")
                self.locks.append(Request(declaration, Role.CONSTRAINT, Strength.FORCED))
        self.requests += self.locks

    def _read_plugins(self) -> None:
        for plugin in self.scripts.plugins:
            if plugin.id in ("war", "org.gradle.war", "WarPlugin"):
                self.packaging = "war"
            elif plugin.id == "org.springframework.boot":
                # Spring Boot's plugin brings the BOM of its own version.
                bom = Declaration(plugin.id, "spring-boot-dependencies", plugin.version, "compile")
                self.requests.insert(0, Request(bom, Role.PLATFORM, Strength.IMPORTED))

    def _read_dependency(self, line: Line, name: str, arguments: str) -> None:
        if name == "add":
            first, *rest = split(arguments, ",")
            name, arguments = self.scripts.values.of(first), ", ".join(rest)
        if re.fullmatch(_TOOL_CONFIGURATIONS, name) or re.match(r"(def|va[lr]) |@", line.text):
            return

        is_test = re.fullmatch(_TEST_CONFIGURATIONS, name) or any(
            re.search(r"^testing\b|\bsuites\b", block) for block in line.blocks
        )
        scope = "test" if is_test else _SCOPES.get(name)
        if not scope and (self._is_about_last(line) or re.match(_SETS_A_PROPERTY, line.text)):
            # Such as `transitive = false`, which changes the class path but not a version.
            self.scripts.give_up_on(line)
            return
        if not scope:
            # Another configuration may be among those that the class path extends.
            is_opaque = not (arguments or re.search("[eE]ach$", line.text))
            self.scripts.give_up_on(line, may_be_camel=is_opaque and CAMEL in line.text)
            if not arguments or name in ("if", "for", "when", "include", "dependencySet"):
                return
            line, scope = Line(line.text, (*line.blocks, "if"), line.number), "unknown"
        self._read_notation(line, arguments, scope)

    def _read_notation(self, line: Line, arguments: str, scope: str) -> None:
        """Reads what is added to a configuration: a platform, files, projects or artifacts."""
        function, inner = call_of(re.sub(rf"^{_DEPENDENCIES}\.", "", arguments))
        if function in ("platform", "enforcedPlatform"):
            strength = Strength.ASKED if function == "platform" else Strength.STRICT
            if re.fullmatch(_UNRELATED_PLATFORM, inner):
                self.scripts.give_up_on(line)
            elif not self._read_sibling(inner, scope, line):
                self._ask(line, inner, scope, Role.PLATFORM, strength)
        elif any(re.search("[dD]ependencyManagement", block) for block in line.blocks):
            self._ask(line, arguments, scope, Role.CONSTRAINT, Strength.MANAGED)
        elif any(block.endswith("constraints") for block in line.blocks):
            self._ask(line, arguments, scope, Role.CONSTRAINT, Strength.ASKED)
        elif function in ("files", "fileTree"):
            self.scripts.give_up_on(line)
        elif function != "kotlin":
            parts = [it for it in split(arguments, ",") if not self._read_sibling(it, scope, line)]
            self._ask(line, ", ".join(parts), scope, Role.DEPENDENCY, Strength.ASKED)

    def _read_sibling(self, argument: str, scope: str, line: Line) -> bool:
        settings = self.scripts.settings
        function, inner = call_of(argument)
        if function.startswith("projects."):
            self.siblings.append((settings.folder_of_accessor(function), scope, line.number))
        elif function == "project" and inner:  # With no path it is this project itself.
            path = self.scripts.values.of(re.sub(r"^path\s*[:=]", "", split(inner, ",")[0]))
            if UNKNOWN in path or ".." in path:
                self.scripts.give_up_on(line, may_be_camel=scope != "test")
            else:
                self.siblings.append((settings.folder_of(path), scope, line.number))
        return function == "project" or function.startswith("projects.")

    def _ask(self, line: Line, arguments: str, scope: str, role: Role, strength: Strength) -> None:
        blocks = tuple(block for block in line.blocks if not re.fullmatch(_DEPENDENCIES, block))
        before = len(self.requests)
        for each in declarations_in(arguments, self.scripts.values, scope, line.number):
            if not each.artifact or UNKNOWN in each.group + each.artifact:
                about = " ".join((*uncertain(blocks), arguments, each.artifact)).lower()
                is_relevant = "camel" in about or (role is Role.PLATFORM and scope != "unknown")
                is_hidden = UNKNOWN in each.group and scope != "test"
                self.scripts.give_up_on(line, may_be_camel=is_hidden and is_relevant)
            if each.artifact and UNKNOWN not in each.group:
                self.requests.append(Request(each, role, strength, bool(uncertain(blocks))))

        self._last, self._rich = line.text, Version()
        self._last_indexes = range(before, len(self.requests))


def _unqualified(line: Line) -> Line:
    """Rewrites `dependencies.add(...)` as if it were in a `dependencies` block."""
    if qualified := re.match(rf"({_DEPENDENCIES})\.(?=\w+[\s(])", line.text):
        return Line(line.text[qualified.end() :], (*line.blocks, qualified[1]), line.number)
    return line


def _taken_apart(request: Request) -> list[Request]:
    """Splits a request with a strict or preferred version into itself and a constraint."""
    wanted, is_rich, preferred = request.declaration.version.partition(STRICT)
    if not is_rich:
        return [request]

    declaration = replace(request.declaration, version=preferred or wanted)
    # A preference gives way to others, or not, by ranges that kit doesn't compare.
    is_conditional = request.is_conditional or bool(preferred)
    return [
        replace(request, declaration=declaration),
        Request(declaration, Role.CONSTRAINT, Strength.STRICT, is_conditional),
    ]
