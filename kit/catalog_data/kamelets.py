"""The Kamelets that Apache Camel publishes, in the version that a project uses."""

from functools import cached_property

from kit.catalog_data.entries import Kamelet
from kit.catalog_data.store import Published
from kit.errors import TemporaryError, UnavailableError
from kit.maven.repositories import Repositories
from kit.project.application import Application
from kit.project.binding import Binding

VERSION_KEY = "project.kameletsVersion"

_GROUP = "org.apache.camel.kamelets"


class Kamelets(Published):
    artifact = f"{_GROUP}:camel-kamelets"

    def kamelet(self, name: str) -> Kamelet | None:
        return self._store.decoded(f"kamelet/{name}", Kamelet)

    def names(self) -> tuple[str, ...]:
        return tuple(kamelet.name for kamelet in self.summaries)

    @cached_property
    def summaries(self) -> tuple[Kamelet, ...]:
        """All the Kamelets, sorted by name, without their options."""
        return self._store.decoded("summaries", tuple[Kamelet, ...]) or ()


def open_kamelets(
    binding: Binding,
    repositories: Repositories,
    *,
    version: str | None = None,
    application: Application | None = None,
    optional: bool = False,
) -> Kamelets:
    """Opens the Kamelets of `version`, of the application's version, or else of Camel's version.

    The whole process shares the result. Raises UnavailableError. If they are `optional`, kit
    remembers for some minutes that no repository has them.
    """
    chosen = version or (application and declared_version(application))
    if chosen:
        return Kamelets.open(chosen, repositories, optional=optional)

    camel_version = binding.required_version()
    try:
        return Kamelets.open(camel_version, repositories, optional=optional)
    except TemporaryError:
        raise
    except UnavailableError as error:
        raise UnavailableError(
            f"{error} Kamelets are not released for every Camel version. Name the version that you"
            f" use with {VERSION_KEY} in .camel-kit/config.properties."
        ) from error


def declared_version(application: Application) -> str | None:
    """Returns the version of camel-kamelets in the application's build, or else in its config."""
    for dependency in application.build.dependencies if application.build else ():
        is_kamelets = (dependency.group, dependency.artifact) == (_GROUP, "camel-kamelets")
        if is_kamelets and dependency.version and "$" not in dependency.version:
            return dependency.version

    return application.configured(VERSION_KEY)
