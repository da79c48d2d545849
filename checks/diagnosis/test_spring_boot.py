"""Diagnoses the whole log of a real Spring Boot application, at its start and at a message."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The project's folder, and the class path that runs it."""
    folder = tmp_path_factory.mktemp("spring-boot")
    shutil.copytree(Path(__file__).with_name("spring_boot"), folder, dirs_exist_ok=True)

    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
    subprocess.run(["mvn", "-B", "-q", goal, "-Dmdep.outputFile=jars"], cwd=folder, check=True)
    jars = (folder / "jars").read_text()
    compiler = ["javac", "-proc:none", "-d", "target", "-cp", jars, "src/main/java/acme/App.java"]
    subprocess.run(compiler, cwd=folder, check=True)
    return folder, os.pathsep.join(("target", "src/main/resources", jars))


@pytest.mark.parametrize(
    "fault", ["unknown-option", "invalid-value", "no-consumer", "type-conversion", "number"]
)
def test_cause_and_line(built, kit, fault):
    folder, class_path = built
    flags = ["-XX:TieredStopAtLevel=1", f"-Dfault={fault}", f"-Dspring.profiles.active={fault}"]
    command = ["java", *flags, "-cp", class_path, "acme.App"]
    log = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120).stdout

    found = json.loads(kit("diagnose", "--format", "json", cwd=folder, stdin=log).stdout)

    assert found["diagnosis"]["cause"] == ("type-conversion" if fault == "number" else fault)
    [place] = found["diagnosis"]["locations"]
    line = (folder / place["file"]).read_text().splitlines()[place["line"] - 1]
    assert line.endswith(f"// {fault}") or fault in place["file"]
