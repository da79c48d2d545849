"""Holds the builds that the tests read to what real Gradle resolves for them."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.gradle_builds import BUILDS

pytestmark = pytest.mark.skipif(not shutil.which("gradle"), reason="gradle is not on the PATH")


@pytest.fixture(scope="module")
def resolved(tmp_path_factory):
    """One run of Gradle, on a build that includes all the others."""
    top = tmp_path_factory.mktemp("gradle").resolve()
    for build in BUILDS:
        for name, text in build.files.items():
            file = top / build.name / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
    (top / "settings.gradle").write_text("".join(f"includeBuild '{it.name}'\n" for it in BUILDS))

    script = Path(__file__).with_name("resolve_camel.init.gradle")
    options = ["--no-daemon", "--quiet", "-Dorg.gradle.jvmargs=-Xmx2g", "--init-script", script]
    output = subprocess.check_output(["gradle", *options, "resolveCamel"], cwd=top, text=True)
    projects = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    return {Path(each["folder"]).relative_to(top): each for each in projects}


@pytest.mark.parametrize("build", BUILDS, ids=lambda build: build.name)
def test_gradle_resolves_what_the_case_says(resolved, build):
    project = resolved[Path(build.name, build.folder)]
    assert not [name for name in project["failed"] if "camel" in name]

    versions = project["versions"]
    hosts = {"camel-quarkus-core": "quarkus", "camel-spring-boot": "spring-boot"}
    runtime = next((hosts[name] for name in hosts if name in versions), "main")
    core = versions["camel-core-engine"]
    version = core if core == versions["camel-api"] else "mixed"
    assert (runtime, version) == (build.runtime, build.version), versions
