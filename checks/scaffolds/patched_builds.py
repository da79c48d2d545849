"""Builds a broken copy of a Quarkus application without repeating Quarkus's slow build."""

import shutil
from pathlib import Path

from msgspec.structs import replace

from checks.judge.applications.builds import Build, Builds
from checks.judge.applications.dependencies import Unavailable, dependency_part
from checks.judge.applications.project import Project


class PatchedBuilds(Builds):
    """The classes that differ go before the original's runner on the class path."""

    def __init__(self, builds: Builds, original: Project, output: Path) -> None:
        self.resolver, self.compiler = builds.resolver, builds.compiler
        self._original, self._output = original, output

    def of(self, project: Project) -> tuple[Path, Build]:
        if project.runtime != "quarkus":
            return super().of(project)

        built, build = super().of(self._original)
        classes, changed = self._output / "classes", self._output / "changed"
        if not classes.exists():
            self._compile(project, built / "classes", classes)
            for file in (each for each in classes.rglob("*") if each.is_file()):
                name = file.relative_to(classes)
                old = built / "classes" / name
                if not old.exists() or old.read_bytes() != file.read_bytes():
                    (changed / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(file, changed / name)
            changed.mkdir(exist_ok=True)

        own, jars = (tuple(str(built / it) for it in each) for each in (build.own, build.jars))
        return self._output, replace(build, own=("changed", *own), jars=jars)

    def _compile(self, project: Project, original: Path, classes: Path) -> None:
        shutil.copytree(original, classes)
        if (resources := project.folder / "src/main/resources").exists():
            shutil.copytree(resources, classes, dirs_exist_ok=True)
        sources = sorted(project.folder.glob("src/main/java/**/*.java"))
        jars = self.resolver.jars(dependency_part(project.pom))
        flags = ["-parameters"] * ("parameters>true" in project.pom)
        if sources and self.compiler.compile(sources, jars, classes, flags):
            raise Unavailable("the break doesn't compile")
