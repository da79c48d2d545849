"""Builds a project as Maven would, and keeps the result by the project's content."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import ParseError

import msgspec

from checks.judge.applications import quarkus
from checks.judge.applications.dependencies import (
    BUILD_CLASS_PATH,
    Jars,
    Resolver,
    Unavailable,
    adding,
    dependency_part,
    maven,
    read_class_path,
)
from checks.judge.applications.jvm import Compiler
from checks.judge.applications.project import Project
from checks.judge.applications.records import Outcome
from checks.judge.applications.storage import CACHE, HERE, creating, digest, digest_of_sources

_LOGGER = adding("", ["org.slf4j:slf4j-simple:2.0.17"])
_LOGGING_JAR = re.compile(r"logback-classic|log4j-slf4j2|slf4j-(simple|nop|jdk14|jboss|reload4j)")

# This release of the XML loader stands in where the project's own release is unavailable.
_XML_LOADER = adding("", ["org.apache.camel:camel-xml-io-dsl:4.14.0"])


class Build(msgspec.Struct, frozen=True):
    # The project's own class path entries, relative to the build's folder, and then its jars.
    own: tuple[str, ...] = ()
    jars: tuple[str, ...] = ()
    main_class: str = ""
    # How the build failed, if it did. The file `log` then has its output.
    failure: Outcome | None = None


class Builds:
    def __init__(self) -> None:
        self.resolver = Resolver()
        self.compiler = Compiler()

    def close(self) -> None:
        self.compiler.close()

    def prepare(self, projects: Sequence[Project]) -> None:
        """Resolves the dependencies of many projects at once, which saves starts of Maven."""
        parts = {}
        for project in projects:
            with suppress(ParseError):
                parts[project] = dependency_part(project.pom)
        self.resolver.prepare([_LOGGER, *parts.values()])

        deployments = []
        for project, part in parts.items():
            if project.runtime == "quarkus":
                with suppress(Unavailable):
                    deployments.append(quarkus.deployment_part(part, self.resolver.jars(part)))
        self.resolver.prepare(deployments)

    def of(self, project: Project) -> tuple[Path, Build]:
        sources = digest_of_sources("builds.py", "quarkus.py", "java/Augmentor.java")
        entry = CACHE / "builds" / digest(project.content_digest, sources, Path.home())
        if not entry.exists():
            with creating(entry) as draft:
                build = self._build(project, draft)
                (draft / "build.json").write_bytes(msgspec.json.encode(build))
        return entry, msgspec.json.decode((entry / "build.json").read_bytes(), type=Build)

    def additions(self, jars: Jars) -> Jars:
        """The judge's own classes, and a logger for an application that would print no log."""
        camel = tuple(jar for jar in jars if re.search(r"camel-(api|core-engine)-\d", jar.name))
        boot = [HERE / "java" / "BootApplication.java"] * _has(jars, "spring-boot-autoconfigure")
        if len(camel) < 2:
            raise Unavailable("Camel's engine is not among the dependencies")

        entry = self._tool([*sorted(HERE.glob("java/judge/*.java")), *boot], jars, camel)
        if any(_LOGGING_JAR.match(jar.name) for jar in jars):
            return (entry,)
        return entry, self.resolver.jars(_LOGGER)[0]

    def _tool(self, sources: Sequence[Path], jars: Jars, deciding: Jars) -> Path:
        """Compiles classes of the judge, once for each release of the deciding jars."""
        entry = CACHE / "tools" / digest(deciding, [source.read_bytes() for source in sources])
        if not entry.exists():
            with creating(entry) as draft:
                # Joining strings through method handles would slow down the start of each run.
                flags = ["-proc:none", "-XDstringConcat=inline"]
                if errors := self.compiler.compile(sources, jars, draft, flags):
                    raise Unavailable(f"the judge doesn't compile on this class path: {errors}")
        return entry

    def _build(self, project: Project, output: Path) -> Build:
        if any(re.search(r"src/main/(groovy|kotlin)/", name) for name in project.files):
            raise Unavailable("the judge compiles only Java")
        source = output / "source"
        project.copy_to(source)
        if "<modules>" in project.pom:
            if project.runtime == "quarkus":
                raise Unavailable("the judge builds only one module on Quarkus")
            return _build_with_maven(source, output)

        try:
            part = dependency_part(project.pom)
        except ParseError as error:
            return _failed(output, Outcome.COMPILE, f"pom.xml is not well-formed: {error}")
        jars = self._jars(part)
        provided = self.resolver.jars(part, "compile") if "<scope>provided" in part else ()

        classes = output / "classes"
        (source / "src/main/resources").mkdir(parents=True, exist_ok=True)
        shutil.copytree(source / "src/main/resources", classes)
        flags = ["-parameters"] * bool(re.search("starter-parent|parameters>true", project.pom))
        java = sorted(source.glob("src/main/java/**/*.java"))
        if java and (errors := self.compiler.compile(java, jars + provided, classes, flags)):
            return _failed(output, Outcome.COMPILE, errors.replace(f"{source}/", ""))

        if project.runtime == "quarkus":
            return self._augment(part, jars, output)
        return Build(("classes",), tuple(map(str, jars)))

    def _augment(self, part: str, jars: Jars, output: Path) -> Build:
        deployment = self.resolver.jars(quarkus.deployment_part(part, jars))
        bootstrap = tuple(jar for jar in deployment if jar.name.startswith("quarkus-bootstrap"))
        augmentor = self._tool([HERE / "java" / "Augmentor.java"], deployment, bootstrap)
        if (packaged := quarkus.augment(output, augmentor, jars, deployment)) is None:
            return Build(failure=Outcome.START)
        return Build((quarkus.RUNNER,), tuple(packaged), quarkus.main_class(output))

    def _jars(self, part: str) -> Jars:
        try:
            return self.resolver.jars(part)
        except Unavailable as error:
            if "camel-xml-io-dsl" not in str(error):
                raise
        jars = self.resolver.jars(part.replace(">camel-xml-io-dsl<", ">camel-dsl-support<"))
        return *jars, self.resolver.jars(_XML_LOADER)[0]


def _build_with_maven(source: Path, output: Path) -> Build:
    """Builds a project of several modules, of which the last one built is the application."""
    goals = ("-Dmaven.compiler.source=17", "-Dmaven.compiler.target=17", "compile")
    listing = output / "jars"
    built = maven(source, *goals, BUILD_CLASS_PATH, f"-Dmdep.outputFile={listing}")
    if "COMPILATION ERROR" in built.stdout:
        return _failed(output, Outcome.COMPILE, built.stdout)
    if built.returncode:
        raise Unavailable(built.stdout[-1000:])

    own = sorted(it.relative_to(output).as_posix() for it in source.glob("**/target/classes"))
    jars = (str(it) for it in read_class_path(listing) if it.suffix == ".jar")
    return Build(tuple(own), tuple(jars))


def _failed(output: Path, outcome: Outcome, log: str) -> Build:
    (output / "log").write_text(log)
    return Build(failure=outcome)


def _has(jars: Jars, artifact: str) -> bool:
    return any(jar.parent.parent.name == artifact for jar in jars)
