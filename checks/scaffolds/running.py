"""Generates the tests of an application, compiles them, and runs them with only loopback."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from checks.judge.applications import quarkus
from checks.judge.applications.builds import Builds
from checks.judge.applications.dependencies import Jars, Unavailable, dependency_part
from checks.judge.applications.jvm import Sharing, run_isolated
from checks.judge.applications.project import Project

_RUNNER = Path(__file__).with_name("RunTests.java")
_ROUTE = re.compile(
    r"(?:(?<![.\w])|\)\s*\.|\b[a-z]+\.)(fromF?|rest)\(|void configure\(\)|\bfrom:|<from\b|- rest:"
)

_MANAGING = r"<parent>.*</parent>|<dependencyManagement>.*</dependencyManagement>"
_PLATFORM_BOM = re.compile(
    r"<groupId>(io\.quarkus[\w.]*)</groupId><artifactId>([\w-]+)</artifactId><version>([^<]+)"
)
_PROPERTIES = (
    "<dependency><groupId>{}</groupId><artifactId>{}-quarkus-platform-properties</artifactId>"
    "<version>{}</version><type>properties</type></dependency>"
)

_SHARING = Sharing(
    r"(camel-(api|base|base-engine|core(-\w+)?|main|mock|support|util|management-api|spring.*)"
    r"|spring-(aop|beans|boot|boot-autoconfigure|boot-test.*|context|core|expression|test)"
    r"|junit-.*|logback-\w+|slf4j-api|maven-.*|quarkus-(bootstrap-.*|junit.*|test-common|core.*)"
    r"|plexus-.*|guice|jandex|smallrye-config.*|jboss-log\w+)-\d",
    "org/junit/platform/engine/TestExecutionResult",
)

# Loading classes is most of a run.
_NO_VERIFICATION = ("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote")

# Surefire adds this by itself.
_LAUNCHER = "org.junit.platform:junit-platform-launcher"


class Failed(Exception):
    """No test was generated, or it doesn't compile."""


class Results(NamedTuple):
    passed: int
    failures: list[str]
    skipped: list[str]


def _main_sources(project: Project) -> dict[str, str]:
    return {
        name: content.decode(errors="replace")
        for name, content in project.files.items()
        if re.fullmatch(r"src/main/.*\.(java|ya?ml|xml)", name)
    }


def routes_and_code(project: Project) -> dict[str, str]:
    code = {name: it for name, it in _main_sources(project).items() if name.endswith(".java")}
    return code | route_files(project)


def route_files(project: Project) -> dict[str, str]:
    return {
        name: text
        for name, text in _main_sources(project).items()
        if _ROUTE.search(text)
        and (not name.endswith(".java") or re.search("RouteBuilder|extends", text))
    }


class ScaffoldedProject:
    """A copy of an application, with the tests that `kit scaffold test --write` adds."""

    def __init__(self, project: Project, folder: Path, builds: Builds) -> None:
        self.folder, self._builds = folder, builds
        shutil.rmtree(folder, ignore_errors=True)
        project.copy_to(folder)

        needed = self._generate(project)
        sources = sorted(folder.glob("src/test/java/**/*.java"))
        root = folder / "src/test/java"
        self._classes = [".".join(it.relative_to(root).with_suffix("").parts) for it in sources]
        self._jars = self._test_jars(project, needed)

        self._own = [folder / "target/test-classes", folder / "target/classes"]
        self._own[0].mkdir(parents=True)
        self.use(builds.of(project)[0])
        class_path = (self._own[1], *self._jars)
        if errors := builds.compiler.compile([*sources, _RUNNER], class_path, self._own[0]):
            raise Failed(f"the test doesn't compile: {' '.join(errors.split())}")

    def use(self, built: Path) -> None:
        """Takes the application's classes and resources from a build, and keeps the tests."""
        shutil.rmtree(self._own[1], ignore_errors=True)
        shutil.copytree(built / "classes", self._own[1])

    def run(self, name: str) -> Results:
        results, log = (self.folder / "target" / f"{name}.{it}" for it in ("txt", "log"))
        options = [*_NO_VERIFICATION, f"-Dmaven.repo.local={Path.home()}/.m2/repository"]
        if any(jar.name.startswith("quarkus-core") for jar in self._jars):
            options.append(quarkus.LOG_MANAGER)
        arguments = [*options, "RunTests", str(results), *self._classes]
        run_isolated(self.folder, self._own, self._jars, arguments, log, _SHARING)
        if not results.exists():
            end = log.read_text(errors="replace")[-300:]
            return Results(0, [f"JUnit didn't finish: {end}"], [])
        passed, *lines = results.read_text().splitlines()
        failures = [each for each in lines if each.startswith("FAILED")]
        return Results(int(passed), failures, [each for each in lines if each not in failures])

    def _generate(self, project: Project) -> list[str]:
        """Returns the dependencies that kit names."""
        needed, refusal = [], "it has no route file"
        for name in route_files(project):
            command = [sys.executable, "-m", "kit", "scaffold", "test", name, "--write"]
            done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
            if named := re.search(r"In test scope it needs (.*)\.", done.stderr):
                needed = named[1].split(", ")
            elif "no route here" in done.stderr:
                refusal = done.stderr
            else:
                raise Failed(f"no test of {name}: {' '.join(done.stderr.split())[-400:]}")
        if not needed:
            raise Failed(f"no test: {refusal.strip()}")
        return needed

    def _test_jars(self, project: Project, needed: list[str]) -> Jars:
        """Many applications share their BOMs, and so the run of Maven that finds these jars."""
        resolver, part = self._builds.resolver, dependency_part(project.pom)
        managing = "".join(re.findall(_MANAGING, part))
        if "${" in managing:
            managing += "".join(re.findall("<properties>.*</properties>", part))
        added = "".join(map(_as_xml, needed + [_LAUNCHER] * (project.runtime != "main")))
        for_tests = f"{managing}<dependencies>{added}</dependencies>"
        extra = resolver.jars(for_tests)

        build = self._builds.of(project)[1]
        if build.failure or "<modules>" in project.pom:
            raise Unavailable("the judge has no build of one module")
        jars = tuple(map(Path, build.jars))
        if project.runtime == "quarkus":
            # Quarkus's test reads the POM, and finds the jars for its build in the repository.
            scoped = added.replace("</dependency>", "<scope>test</scope></dependency>")
            start, _, end = project.pom.rpartition("</dependencies>")
            (self.folder / "pom.xml").write_text(f"{start}{scoped}</dependencies>{end}")
            platform = "".join(_PROPERTIES.format(*it) for it in _PLATFORM_BOM.findall(managing))
            resolver.jars(f"{managing}<dependencies>{platform}</dependencies>")
            resolver.jars(quarkus.deployment_part(for_tests, extra))
            jars = resolver.jars(part)

        artifacts = {jar.parent.parent for jar in jars}
        # The tests don't use Mockito, whose agent takes a second to start.
        extra = tuple(jar for jar in extra if not jar.name.startswith("mockito"))
        return (*jars, *(jar for jar in extra if jar.parent.parent not in artifacts))


def _as_xml(coordinates: str) -> str:
    values = zip(("groupId", "artifactId", "version"), coordinates.split(":"), strict=False)
    return f"<dependency>{''.join(f'<{tag}>{it}</{tag}>' for tag, it in values)}</dependency>"
