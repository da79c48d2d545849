from zipfile import ZipFile

import pytest

from kit.catalog_data.catalog import open_catalog
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, BindingSource, Runtime
from tests.maven_machine import add_repository

ROOT = "org/apache/camel/catalog/"
KEPT = {
    "components": ["log", "smtp", "timer"],
    "dataformats": ["csv"],
    "languages": ["simple"],
    "models": ["split"],
}


@pytest.fixture
def bound():
    """Opens a catalog as a new process would, since no two Repositories share one."""

    def open_it(version, runtime=Runtime.MAIN, platform_bom=None):
        binding = Binding(
            runtime=runtime,
            camel_version=version,
            platform_bom=platform_bom,
            source=BindingSource.BUILD,
        )
        return open_catalog(binding, Repositories())

    return open_it


@pytest.fixture(scope="session")
def few_files():
    """A few entries of a real camel-catalog, by their path below its root."""
    names = ["main/camel-main-configuration-metadata.json"]
    names += [f"{folder}/{name}.json" for folder, kept in KEPT.items() for name in kept]
    with ZipFile(
        Repositories().fetch(Coordinate.parse("org.apache.camel:camel-catalog:4.22.3"))
    ) as jar:
        files = {name: jar.read(ROOT + name) for name in names}
    return files | {f"{folder}.properties": "\n".join(kept) for folder, kept in KEPT.items()}


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts a jar, or the text of a POM, into a repository of the test's own, with its own cache."""
    add_repository(monkeypatch, (tmp_path / "repository").as_uri())
    monkeypatch.setenv("KIT_CACHE_DIR", str(tmp_path / "cache é #1%20"))

    def publish_it(name, files, root=ROOT):
        path = tmp_path / "repository" / Coordinate.parse(name).path
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(files, str):
            path.write_text(files)
            return path
        with ZipFile(path, "w") as jar:
            for member, content in files.items():
                jar.writestr(root + member, content)
        return path

    return publish_it
