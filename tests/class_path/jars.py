"""Published jars, and small jars and classes that are written at test time."""

import struct
import zipfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from kit.maven.coordinate import Coordinate
from kit.maven.dependency_tree import DependencyTree, Focus
from kit.maven.repositories import Repositories
from kit.project.application import BuildTool
from kit.project.build_models import read_build
from kit.project.inputs import Inputs
from kit.workspace.workspace import Workspace
from tests.maven_machine import pom

LIST = Path(__file__).parents[2] / ".ci" / "artifacts" / "class-path.txt"


@cache
def published():
    """Returns the listed jars by coordinate, and downloads those that this machine lacks."""
    lines = [line for line in LIST.read_text().splitlines() if not line.startswith("#")]
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("KIT_OFFLINE")
        repositories = Repositories()
        return {each: repositories.fetch(each) for each in map(Coordinate.parse, lines)}


def built_pom(*uses, more=""):
    """Returns the POM of an application on Camel Main, whose Camel jars are on this machine."""
    return pom(uses=[*_downloaded_runtime(), *uses], more=more)


@cache
def _downloaded_runtime():
    uses = [str(camel(name)) for name in ("main", "timer", "log", "bean", "yaml-dsl")]
    published()
    with pytest.MonkeyPatch.context() as patch, TemporaryDirectory() as name:
        patch.delenv("KIT_OFFLINE")
        file, repositories = Path(name).resolve() / "pom.xml", Repositories()
        file.write_text(pom(uses=[*uses, "com.h2database:h2:2.3.232"]))
        inputs = Inputs(repositories, Workspace(file.parent))
        build = read_build(BuildTool.MAVEN, file, inputs, lambda parent: False)
        tree = DependencyTree(build.model, build.reader, Focus(), False)
        tree.resolve()
        for each in tree.artifacts:
            repositories.fetch(Coordinate(each.group, each.artifact, each.version))
    return uses


def camel(name, version="4.22.3"):
    return Coordinate("org.apache.camel", f"camel-{name}", version)


def write_jar(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def compiled(name, superclass="java.lang.Object", annotations=None):
    """A class with no members. In `annotations`, constant 6 is the type `LA;`."""

    def text(value):
        data = value.replace(".", "/").encode()
        return struct.pack(">BH", 1, len(data)) + data

    pool = text(name) + b"\7\0\1" + text(superclass) + b"\7\0\3"
    pool += text("RuntimeVisibleAnnotations") + text("LA;")
    attributes = (
        struct.pack(">HHI", 1, 5, len(annotations)) + annotations if annotations else b"\0\0"
    )
    return (
        b"\xca\xfe\xba\xbe\0\0\0\x3d\0\7" + pool + struct.pack(">6H", 1, 2, 4, 0, 0, 0) + attributes
    )


def files_of(coordinate):
    with zipfile.ZipFile(published()[coordinate]) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def serve_library(folder, coordinate, files):
    """Puts a library with no dependencies in a folder that is laid out as a Maven repository."""
    parsed = Coordinate.parse(coordinate)
    write_jar(folder / parsed.path, files)
    (folder / parsed.pom.path).write_text(pom(coordinate))
