"""Gets class paths from Maven: one run for all the POMs whose dependencies are new."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.etree import ElementTree

from checks.judge.applications.storage import CACHE, creating, digest

BUILD_CLASS_PATH = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
LIGHT_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
_DECIDING = ("parent", "properties", "dependencyManagement", "dependencies", "profiles")

Jars = tuple[Path, ...]


class Unavailable(Exception):
    """The application needs something that the judge doesn't have here."""


def dependency_part(pom: str) -> str:
    """The part of a POM that decides its class path, without the project's own name."""
    project = ElementTree.fromstring(pom)
    for element in project.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.text, element.tail = (element.text or "").strip(), None
    return "".join(ElementTree.tostring(it, "unicode") for it in project if it.tag in _DECIDING)


def adding(part: str, coordinates: Iterable[str]) -> str:
    """Adds dependencies, each given as group:artifact:version."""
    project = ElementTree.fromstring(f"<project>{part}</project>")
    if (dependencies := project.find("dependencies")) is None:
        dependencies = ElementTree.SubElement(project, "dependencies")
    for each in coordinates:
        dependency = ElementTree.SubElement(dependencies, "dependency")
        for tag, text in zip(("groupId", "artifactId", "version"), each.split(":"), strict=True):
            ElementTree.SubElement(dependency, tag).text = text
    return "".join(ElementTree.tostring(it, "unicode") for it in project)


class Resolver:
    """Remembers class paths on disk, and failures only for its own life."""

    def __init__(self) -> None:
        self._failures: dict[tuple[str, str], str] = {}

    def jars(self, part: str, scope: str = "runtime") -> Jars:
        self.prepare([part], scope)
        if (jars := _remembered(part, scope)) is None:
            raise Unavailable(self._failures[part, scope])
        return jars

    def prepare(self, parts: Iterable[str], scope: str = "runtime") -> None:
        new = [
            part
            for part in dict.fromkeys(parts)
            if (part, scope) not in self._failures and _remembered(part, scope) is None
        ]
        if not new:
            return

        log = _resolve(new, scope)
        if len(new) > 1 and "Reactor Summary" not in log:
            # One POM that Maven can't read stops them all.
            self.prepare(new[: len(new) // 2], scope)
            self.prepare(new[len(new) // 2 :], scope)
            return
        for number, part in enumerate(new):
            reason = re.search(rf"on project m{number}: (.*)", log) or re.search(
                r"ERROR] (.*)", log
            )
            self._failures[part, scope] = reason[1] if reason else log[-500:]


def maven(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    options = " ".join((*LIGHT_JVM, os.environ.get("MAVEN_OPTS", "")))
    return subprocess.run(
        ["mvn", "--batch-mode", *arguments],
        cwd=folder,
        env=os.environ | {"MAVEN_OPTS": options},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )


def read_class_path(listing: Path) -> Jars:
    return tuple(Path(entry) for entry in listing.read_text().split(os.pathsep) if entry)


def joined(entries: Iterable[Path]) -> str:
    return os.pathsep.join(map(str, entries))


def _entry(part: str, scope: str) -> Path:
    return CACHE / "class-paths" / digest(part, scope, Path.home())


def _remembered(part: str, scope: str) -> Jars | None:
    listing = _entry(part, scope) / "jars"
    jars = read_class_path(listing) if listing.exists() else None
    return jars if jars is not None and all(jar.exists() for jar in jars) else None


def _resolve(parts: Sequence[str], scope: str) -> str:
    def write_pom(folder: Path, name: str, content: str) -> None:
        folder.mkdir(exist_ok=True)
        (folder / "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>judged</groupId>"
            f"<artifactId>{name}</artifactId><version>1</version>{content}</project>"
        )

    with tempfile.TemporaryDirectory(prefix="judge-") as scratch:
        modules = {f"m{number}": part for number, part in enumerate(parts)}
        for name, part in modules.items():
            write_pom(Path(scratch, name), name, part)
        listed = "".join(f"<module>{name}</module>" for name in modules)
        write_pom(Path(scratch), "all", f"<packaging>pom</packaging><modules>{listed}</modules>")

        flags = ("--fail-never", "-Dmdep.outputFile=jars", f"-DincludeScope={scope}")
        log = maven(Path(scratch), *flags, BUILD_CLASS_PATH).stdout
        for name, part in modules.items():
            if (listing := Path(scratch, name, "jars")).exists():
                with creating(_entry(part, scope)) as draft:
                    (draft / "jars").write_text(listing.read_text())
        return log
