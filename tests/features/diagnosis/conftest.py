import pytest

from kit.features.diagnosis.diagnosis import diagnose
from kit.knowledge_index.sources.catalog import plain_catalog
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications
from tests.features.diagnosis.test_diagnosis import ROUTES


@pytest.fixture
def diagnosed(write):
    def run(log, files=None):
        folder, repositories = write(files or {"a.camel.yaml": ROUTES}), Repositories()
        applications = find_applications([folder], BindingRequest(), repositories)
        catalog = plain_catalog("4.22.3", repositories)
        return diagnose(log, catalog, applications, repositories, folder)

    return run
