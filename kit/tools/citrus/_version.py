"""Which Citrus version a call is about."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

from kit.catalog_data.citrus.version import built_version, named_version, required
from kit.errors import UnavailableError
from kit.project.binding import BindingRequest
from kit.project.bindings import Binder
from kit.project.layout import Claim, root_of
from kit.project.project import Project
from kit.project.walk import walk

Version = Annotated[str | None, Meta(description="Default: the project's")]


def chosen_version(project: Project, asked: str | None = None) -> str:
    """The one that was asked for, else the builds', else the config's. Raises UnavailableError."""
    if asked:
        return asked.strip()

    repositories = project.repositories
    binder = Binder(BindingRequest(), repositories)
    own = binder.application(Path(root_of(project.root).folder))
    if version := built_version(own, repositories):
        return version

    # The tests are often in a module of their own, and a build outranks the config.
    in_modules = {
        built_version(binder.application(Path(folder.path)), repositories)
        for folder in walk(project.root, with_sources=False)
        if folder.root.claim is Claim.BUILD and folder.root.folder == folder.path
    }
    versions = sorted(filter(None, in_modules))
    if len(versions) > 1:
        raise UnavailableError(
            f"The builds here use Citrus {' and '.join(versions)}, and 'version' picks none."
        )
    return required(versions[0] if versions else named_version(own, repositories))
