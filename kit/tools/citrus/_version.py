"""Which Citrus version a call is about."""

from typing import Annotated

from msgspec import Meta

from kit.catalog_data.citrus.version import built_version, named_version, required
from kit.errors import UnavailableError
from kit.project.binding import BindingRequest
from kit.project.layout import Claim
from kit.project.project import Project
from kit.project.resolver import bound_application
from kit.project.walk import roots_at

Version = Annotated[str | None, Meta(description="Default: the project's")]


def chosen_version(project: Project, asked: str | None = None) -> str:
    """The one that was asked for, else the builds', else the config's. Raises UnavailableError."""
    if asked:
        return asked.strip()

    repositories = project.repositories
    root, *below = roots_at(str(project.root), project.workspace)
    own = bound_application(root, BindingRequest(), repositories)
    if version := built_version(own, repositories):
        return version

    # The tests are often in a module of their own, and a build outranks the config.
    in_modules = {
        built_version(bound_application(module, BindingRequest(), repositories), repositories)
        for module in below
        if module.claim is Claim.BUILD
    }
    versions = sorted(filter(None, in_modules))
    if len(versions) > 1:
        raise UnavailableError(
            f"The builds here use Citrus {' and '.join(versions)}, and 'version' picks none."
        )
    return required(versions[0] if versions else named_version(own, repositories))
