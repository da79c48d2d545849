"""Which Citrus an application's tests run on."""

from collections.abc import Iterable

from kit.errors import UnavailableError
from kit.maven.coordinate import is_well_formed
from kit.maven.repositories import Repositories
from kit.project.application import Application, Dependency
from kit.project.classpath import classpath

GROUP = "org.citrusframework"
VERSION_KEY = "citrus.version"

# These projects share Citrus's group, but have their own versions.
_OTHER_PROJECTS = ("citrus-simulator", "citrus-remote", "citrus-db", "citrus-admin")


def built_version(application: Application, repositories: Repositories) -> str | None:
    """Returns the version of the build's Citrus dependency, if it has one."""
    declared = _of_citrus(application.build.dependencies if application.build else ())
    if declared and not any(each.version for each in declared):
        # Only the resolved tree has the versions that citrus-bom manages.
        declared = _of_citrus(classpath(application, repositories, needs=()).artifacts)
    return next((each.version for each in declared if each.version), None)


def named_version(application: Application, repositories: Repositories) -> str | None:
    """Returns the version in the build, or else the version in the config."""
    return built_version(application, repositories) or application.configured(VERSION_KEY)


def required(version: str | None) -> str:
    """Raises UnavailableError unless the project names a version. kit has no default."""
    if version is None:
        raise UnavailableError(
            "No Citrus version is named. Add Citrus to the build,"
            f" or set {VERSION_KEY} in .camel-kit/config.properties."
        )
    if not is_well_formed(version):
        raise UnavailableError(
            f"{VERSION_KEY} in .camel-kit/config.properties must be one exact version."
        )
    return version


def _of_citrus(dependencies: Iterable[Dependency]) -> list[Dependency]:
    return [
        each
        for each in dependencies
        if each.group == GROUP and not each.artifact.startswith(_OTHER_PROJECTS)
    ]
