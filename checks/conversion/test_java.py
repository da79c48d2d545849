"""Real Camel builds the same model, or sends the same reply, from a Java builder and its YAML."""

import os
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

from checks.conversion.test_against_camel import loaded
from checks.judge.driver import jars
from kit.features.conversion.convert import convert
from kit.routes.model import Dsl
from kit.sources.source import Source
from tests.features.conversion.java_builders import SAME_MESSAGES, SAME_MODEL, builder
from tests.routes.catalogs import catalog_of

VERSION = "4.22.3"
LOGGER = Path.home() / ".m2/repository/org/slf4j/slf4j-simple/2.0.17/slf4j-simple-2.0.17.jar"
# Java gives these as objects, which Camel's dump leaves out, or spells out their defaults.
NOT_DUMPED = r' (?:(?:unmarshal|bean|result)Type|excludePattern)="[^"]*"'
NOT_DUMPED += r'| (?:aggregateOnException|shareUnitOfWork)="false"'
COMPACT = '- from: {uri: "direct:a", steps: [setBody: {simple: a}]}'


def run_both(folder, *names):
    class_path = os.pathsep.join([".", str(LOGGER), *map(str, jars(VERSION))])
    sources = [Path(__file__).with_name("Compare.java"), *folder.glob("*.java")]
    subprocess.run(
        ["javac", "-proc:none", "-cp", class_path, "-d", ".", *sources], cwd=folder, check=True
    )

    java = ["java", "-XX:TieredStopAtLevel=1", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"]
    done = subprocess.run(
        [*java, "-cp", class_path, "Compare", *names], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout + done.stderr


def test_builders_and_their_yaml_agree(write, tmp_path):
    bodies = {f"R{number}": body for number, body in enumerate([*SAME_MODEL, *SAME_MESSAGES])}
    for name, body in bodies.items():
        source = Source.of(f"{name}.java", builder(body, name))
        text = convert(source, Dsl.JAVA, Dsl.YAML, catalog_of(VERSION)).text
        write({f"{name}.java": source.text, f"{name}.yaml": text})
    write({"Compact.java": builder("", "Compact"), "Compact.yaml": COMPACT})

    log = run_both(tmp_path, *bodies, "Compact")
    warnings = [line for line in log.splitlines() if "compact notation" in line]
    assert ["Compact.yaml" in line for line in warnings] == [True], log

    differing = []
    for name, body in bodies.items():
        forms = [(tmp_path / f"{name}.{form}.out").read_text() for form in ("java", "yaml")]
        if body in SAME_MODEL:
            forms = [re.sub(NOT_DUMPED, "", each) for each in forms]
            forms = [loaded(SimpleNamespace(model=each), VERSION).decode() for each in forms]
        if forms[0] != forms[1]:
            differing.append("\n".join((body, *forms)))
    assert not differing, "\n\n".join(differing)
