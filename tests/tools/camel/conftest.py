import pytest

from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools import registry
from kit.tools.results import as_json


@pytest.fixture
def call(write):
    folder = write({".camel-kit/config.properties": "project.camelVersion=4.22.3\n"})

    def call_tool(name, **arguments):
        return as_json(registry.call(name, arguments, Project(folder, Repositories())))

    return call_tool
