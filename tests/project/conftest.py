import pytest

from kit.maven.repositories import Repositories
from kit.project.binding import binding_request
from kit.project.resolver import application_at
from tests.maven_machine import isolated_home


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    return isolated_home(tmp_path_factory, monkeypatch)


@pytest.fixture
def application(write):
    """Writes files, and gives the application at a folder among them."""

    def at(files, folder=".", **arguments):
        return application_at(write(files) / folder, binding_request(**arguments), Repositories())

    return at


@pytest.fixture
def bound(application):
    """As `application`, but gives its binding as `runtime version source`."""

    def summary(*arguments, **named):
        binding = application(*arguments, **named).binding
        assert (binding.camel_version is None) == (binding.problem is not None)
        return f"{binding.runtime} {binding.camel_version} {binding.source}"

    return summary
