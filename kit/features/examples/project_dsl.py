"""Finds the DSL in which a project writes its routes."""

from collections import Counter
from collections.abc import Sequence

from kit.project.application import Application, FileKind, ProjectFile
from kit.routes.model import Dsl
from kit.routes.recognition import shows_routes
from kit.sources.source import UnreadableError
from kit.workspace.workspace import Workspace, query

_DSLS = {
    FileKind.YAML: Dsl.YAML,
    FileKind.XML: Dsl.XML,
    FileKind.JAVA: Dsl.JAVA,
    FileKind.OTHER_JVM: Dsl.JAVA,
}
_ARTIFACTS = {"yaml-dsl": Dsl.YAML, "xml-io-dsl": Dsl.XML, "spring-boot-xml": Dsl.XML}


def dsl_of(applications: Sequence[Application], name: str = "") -> Dsl:
    """Returns the DSL of the named file, or else the DSL of most route files.

    A project with no routes gets the DSL that its build can load, or YAML if it has no build.
    """
    if name.endswith((".java", ".camel.yaml", ".camel.xml")):
        return Dsl(name.rpartition(".")[2])

    counts = Counter(
        _DSLS[file.kind]
        for application in applications
        for file in application.files
        if file.kind in _DSLS and not file.in_tests and _has_routes(application.workspace, file)
    )
    if counts:
        return max(Dsl, key=lambda dsl: counts[dsl])

    builds = [application.build for application in applications if application.build]
    artifacts = " ".join(each.artifact for build in builds for each in build.dependencies)
    loaded = (dsl for part, dsl in _ARTIFACTS.items() if part in artifacts)
    return next(loaded, Dsl.JAVA if builds else Dsl.YAML)


@query
def _has_routes(workspace: Workspace, file: ProjectFile) -> bool:
    try:
        source = workspace.read(file.path)
    except UnreadableError:
        return False
    if file.kind is FileKind.JAVA:
        return b"RouteBuilder" in source.data and b"configure" in source.data
    return shows_routes(source, file.kind)
