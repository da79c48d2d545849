"""A download fault that may pass makes a run exit 3, and leaves no trace in the next run."""

import os
import shutil
import socket
from pathlib import Path

import httpx2
import pytest

from kit.errors import TemporaryError, UnavailableError
from kit.maven import download
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.maven.settings import read_settings
from tests.maven_machine import SPRING_BOOT, bom, install, jar, pom, sha1

CATALOGS = Path(os.environ["KIT_CACHE_DIR"], "catalogs")
DOWNLOADS = (read_settings().local_repository, CATALOGS.parent / "artifacts")

LIBRARY = Coordinate("com.example", "lib", "1", "pom")
PATH = f"/{LIBRARY.path}"
POM = pom(str(LIBRARY)).encode()
CAMEL = [f"org.apache.camel:camel-{name}:4.22.3" for name in ("main", "yaml-dsl", "timer")]
ROUTES = "src/main/resources/camel/r.yaml"


def route(uri):
    return f"- from: {{uri: 'timer:a', steps: [to: '{uri}']}}"


@pytest.mark.parametrize(
    ("files", "is_temporary"),
    [
        *(({PATH: status}, True) for status in (202, 204, 401, 403, 407, 408, 429, 500, 503)),
        ({PATH: PATH}, True),
        ({PATH: POM[:30]}, True),
        ({PATH: POM, f"{PATH}.sha1": sha1(b"other")}, True),
        ({PATH: POM, f"{PATH}.sha1": 500}, True),
        *(({PATH: status}, False) for status in (404, 410)),
    ],
)
def test_which_answers_may_pass(mirror, serve, files, is_temporary):
    """The mirror lacks the file, which proves nothing while the other repository fails."""
    with pytest.raises(UnavailableError) as raised:
        Repositories(serve(files).url).fetch(LIBRARY)
    assert isinstance(raised.value, TemporaryError) == is_temporary


def test_silence_and_a_refused_connection_may_pass_but_not_offline(mirror, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT", httpx2.Timeout(0.2))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(TemporaryError, match="timed out"):
            Repositories(url).fetch(LIBRARY)
    with pytest.raises(TemporaryError, match="can't connect"):
        Repositories(url).fetch(LIBRARY)

    with pytest.raises(UnavailableError) as raised:
        Repositories(url, offline=True).fetch(LIBRARY)
    assert not isinstance(raised.value, TemporaryError)


@pytest.fixture
def validate(mirror, home, write, kit):
    """Validates on a machine that has Camel's catalog, and POMs for Camel that bring nothing."""
    for name in ("camel-catalog", "camel-yaml-dsl"):
        path = Coordinate("org.apache.camel", name, "4.22.3").path
        found = next(filter(Path.exists, (each / path for each in DOWNLOADS)))
        mirror.files[f"/{path}"] = found.read_bytes()
    for each in CAMEL:
        install(home, each)

    (home / "cache/catalogs").mkdir(parents=True)
    for compiled in CATALOGS.glob("*_camel-catalog_4.22.3.sqlite"):
        shutil.copy(compiled, home / "cache/catalogs")  # This only saves time.
    return lambda files: kit("validate", cwd=write(files))


@pytest.mark.parametrize(
    "build",
    [
        {"pom.xml": pom(uses=[*CAMEL, str(LIBRARY)])},
        {"pom.xml": pom(uses=CAMEL, parent=str(LIBRARY))},
        {
            "pom.xml": pom(uses=CAMEL, manages=[bom(str(LIBRARY))]),
            ".camel-kit/config.properties": "project.camelVersion=4.22.3",
        },
        {"build.gradle": f"dependencies {{ api {str([*CAMEL, str(LIBRARY)])[1:-1]} }}"},
    ],
    ids=["dependency", "parent", "bom", "gradle"],
)
def test_a_missing_dependency_is_found_right_after_the_fault(validate, mirror, build):
    mirror.files[PATH] = 503
    during = validate(build | {ROUTES: route("kafka:a")})
    assert during.returncode == 3
    assert "HTTP 503" in during.stdout

    mirror.files[PATH] = POM
    after = validate({})
    assert after.returncode == 1
    assert "camel-kafka" in after.stdout


def test_a_library_that_the_repository_lacks_leaves_the_exit_code_alone(validate):
    run = validate({"pom.xml": pom(uses=[*CAMEL, str(LIBRARY)]), ROUTES: route("kafka:a")})
    assert run.returncode == 0


def test_a_fault_that_no_verdict_waits_for_does_no_harm(validate, mirror):
    log = Coordinate("org.apache.camel", "camel-log", "4.22.3", "pom")
    mirror.files[f"/{log.path}"] = 503
    assert (
        validate({"pom.xml": pom(uses=[*CAMEL, str(log)]), ROUTES: route("log:a")}).returncode == 0
    )


@pytest.mark.parametrize(
    ("artifact", "runtime", "uri"),
    [
        ("org.apache.camel.kamelets:camel-kamelets", "main", "kamelet:log-sink"),
        (f"{SPRING_BOOT}:camel-catalog-provider-springboot", "spring-boot", "log:a"),
    ],
    ids=["kamelets", "starters"],
)
def test_an_optional_catalog_is_no_exception(validate, mirror, home, artifact, runtime, uri):
    starters = [f"{SPRING_BOOT}:camel-{name}-starter:4.22.3" for name in ("log", "timer")]
    install(home, f"{SPRING_BOOT}:camel-spring-boot-bom:4.22.3", manages=starters)
    path = f"/{Coordinate.parse(f'{artifact}:4.22.3').path}"
    config = f"project.camelVersion=4.22.3\nproject.runtime={runtime}"

    mirror.files[path] = jar()[:30]
    assert validate({".camel-kit/config.properties": config, ROUTES: route(uri)}).returncode == 3
    del mirror.files[path]
    assert validate({}).returncode == 0


def test_a_later_run_does_not_wait_for_retries_that_have_just_failed(mirror):
    mirror.files[PATH] = 503
    for requests in (3, 4, 5):
        with pytest.raises(TemporaryError):
            Repositories().fetch(LIBRARY)
        assert [path for path, _ in mirror.requests].count(PATH) == requests

    mirror.files[PATH] = POM
    assert Repositories().fetch(LIBRARY).read_bytes() == POM


def test_missing_kamelets_are_not_asked_for_in_every_run(validate, mirror):
    config = {".camel-kit/config.properties": "project.camelVersion=4.22.3"}
    for files in (config | {ROUTES: route("kamelet:log-sink")}, {}):
        assert "camel-kamelets:4.22.3 is unavailable" in validate(files).stdout
    assert sum(path.endswith("camel-kamelets-4.22.3.jar") for path, _ in mirror.requests) == 1
