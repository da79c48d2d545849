"""A file: Maven repository of artifacts that CI can't fetch, assembled from Kaoto's copies.

A check imports the fixtures: `from checks.assembled_jars import assembled, assembled_folder`.
`assembled` is a Repositories, and also sets KIT_REPOS and a KIT_CACHE_DIR of its own for the test
and its processes, so that other checks go on finding these artifacts missing.

The contents of the Kamelets and of Citrus's catalogs are real. So are the files of the examples,
which come from ../shared, but their index is made up.
"""

import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import yaml

from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from tests.maven_machine import add_repository

KAOTO = Path(__file__).parents[1] / "build/kaoto/dist/camel-catalog"

KAMELETS_VERSION = "4.22.3"
"""The shared projects and cases are bound to this version. Older Kamelets are published jars."""

CITRUS_VERSIONS = ("4.10.3", "5.0.0")

EXAMPLES_VERSION = "4.22.3"
BUNDLED_EXAMPLES = ("circuit-breaker", "groovy", "rest-api", "routes", "timer-log", "xslt")

_EXAMPLES = Path(__file__).resolve().parents[2] / "shared/projects/jbang-examples"


@pytest.fixture(scope="session")
def assembled_folder(tmp_path_factory):
    # The fixture is defined anew in each module that imports it, but the folder is made once.
    folder = tmp_path_factory.getbasetemp() / "assembled"
    if not folder.exists():
        assemble(folder / "repository")
    return folder


@pytest.fixture
def assembled(assembled_folder, monkeypatch):
    add_repository(monkeypatch, (assembled_folder / "repository").as_uri())
    monkeypatch.setenv("KIT_CACHE_DIR", str(assembled_folder / "cache"))
    return Repositories()


def assemble(repository):
    """Fills a folder, and returns its address for --repos."""
    kamelets = {
        f"kamelets/{name}.kamelet.yaml": yaml.dump(
            {key: value for key, value in kamelet.items() if key != "propertiesSchema"},
            Dumper=yaml.CSafeDumper,
            sort_keys=False,
        )
        for name, kamelet in _aggregate("camel-main/4.22.1", "kamelets-aggregate").items()
    }
    _write_jar(repository, f"org.apache.camel.kamelets:camel-kamelets:{KAMELETS_VERSION}", kamelets)

    for version in CITRUS_VERSIONS:
        files = {
            f"org/citrusframework/schema/citrus/{version}/{file.name}": file.read_bytes()
            for file in (KAOTO / "citrus" / version).iterdir()
        }
        _write_jar(repository, f"org.citrusframework:citrus-catalog-schema:{version}", files)

    _write_jar(repository, f"org.apache.camel:camel-jbang-core:{EXAMPLES_VERSION}", _examples())
    return repository.as_uri()


def _examples():
    index, files = [], {}
    for folder in sorted(path for path in _EXAMPLES.iterdir() if path.is_dir()):
        paths = {it.relative_to(folder).as_posix(): it for it in folder.rglob("*") if it.is_file()}
        is_bundled = folder.name in BUNDLED_EXAMPLES
        index.append(
            {
                "name": folder.name,
                "title": folder.name.replace("-", " ").title(),
                "description": f"The {folder.name} example",
                "level": "beginner" if is_bundled else "advanced",
                "tags": folder.name.split("-"),
                "bundled": is_bundled,
                "requiresDocker": "compose.yaml" in paths,
                "files": sorted(paths),
            }
        )
        if is_bundled:
            files |= {
                f"examples/{folder.name}/{name}": it.read_bytes() for name, it in paths.items()
            }
    return files | {"examples/camel-jbang-example-catalog.json": json.dumps(index)}


def _aggregate(folder, stem):
    (file,) = (KAOTO / folder).glob(f"{stem}-*.json")
    return json.loads(file.read_bytes())


def _write_jar(repository, name, files):
    path = repository / Coordinate.parse(name).path
    path.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as jar:
        for member, text in files.items():
            jar.writestr(member, text)
