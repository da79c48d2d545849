"""The Kamelets that Apache Camel publishes, in the version that a project uses."""

from functools import cached_property

from kit.catalog_data.entries import Kamelet
from kit.catalog_data.published import Published
from kit.errors import UnavailableError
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
        """All of them, sorted by name, without their options."""
        return self._store.decoded("summaries", tuple[Kamelet, ...]) or ()


def open_kamelets(
    binding: Binding,
    repositories: Repositories,
    *,
    version: str | None = None,
    application: Application | None = None,
) -> Kamelets:
    """The Kamelets of `version`, else of the application's choice, else Camel's twin.

    Shared within the process. Raises UnavailableError.
    """
    chosen = version or (application and declared_version(application))
    if chosen:
        return Kamelets.open(chosen, repositories)

    twin = binding.required_version()
    try:
        return Kamelets.open(twin, repositories)
    except UnavailableError as error:
        raise UnavailableError(
            f"{error} Kamelets are released apart from Camel, and not for each of its versions:"
            f" {VERSION_KEY} in .camel-kit/config.properties names the one in use."
        ) from error


def declared_version(application: Application) -> str | None:
    """The version of camel-kamelets in the application's build, else in its config."""
    for dependency in application.build.dependencies if application.build else ():
        is_kamelets = (dependency.group, dependency.artifact) == (_GROUP, "camel-kamelets")
        if is_kamelets and dependency.version and "$" not in dependency.version:
            return dependency.version

    return application.configured(VERSION_KEY)
