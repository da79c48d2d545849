"""Finds the applications that a call's `path` argument selects."""

from pathlib import Path

from kit.project.application import Application
from kit.project.binding import Binding, BindingRequest
from kit.project.discovery import listed_application
from kit.project.layout import root_of
from kit.project.project import Project


def nearest_existing(project: Project, path: str | None) -> Path:
    """Returns the path or its nearest existing parent, since the file may not be written yet."""
    place = project.resolve(path or ".")
    return next(each for each in (place, *place.parents) if project.workspace.status(each).kind)


def applications_at(binding: Binding, project: Project, path: str | None) -> list[Application]:
    """Returns the applications at the path, with the call's binding instead of their own."""
    place = nearest_existing(project, path)
    if not place.is_relative_to(project.root):
        return []  # The project's folder isn't there.

    request = BindingRequest(binding.runtime, binding.camel_version, binding.platform_bom)
    return project.applications(request, str(place))


def applications_around(binding: Binding, project: Project, path: str | None) -> list[Application]:
    """Returns the applications at the path, or the one that a new file there would belong to."""
    place = nearest_existing(project, path)
    if (found := applications_at(binding, project, path)) or not place.is_relative_to(project.root):
        return found

    root = root_of(place.parent if project.workspace.is_file(place) else place, project.workspace)
    return [listed_application(root, BindingRequest(), project.repositories)]


def only_application(binding: Binding, project: Project, path: str | None) -> Application | None:
    applications = applications_at(binding, project, path)
    return applications[0] if len(applications) == 1 else None
