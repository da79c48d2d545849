"""A huge or damaged jar is refused within 512 MB, and the report says what was not checked."""

import os
import struct

import pytest

from kit.maven.coordinate import Coordinate
from tests.class_path.jars import built_pom, write_jar
from tests.maven_machine import pom
from tests.test_limits import validate_in_512_mb

LIBRARY = Coordinate("org.lib", "huge", "1")
ROUTE = "- from: {uri: 'timer:a', steps: [bean: {beanType: lib.Main, method: run}]}"


def many_files(jar):
    entry = struct.pack("<4s6H3I5H2I", b"PK\1\2", *[0] * 9, 1, *[0] * 6) + b"a"
    listing = entry * 400_000
    jar.write_bytes(listing + struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, 1, 1, len(listing), 0, 0))


def bomb(jar):
    write_jar(jar, {"lib/Main.class": bytes(2**26)})


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (many_files, "list of files is larger than 16 MB"),
        (lambda jar: jar.write_bytes(b"PK\3\4 and no more"), "not a zip file"),
        (bomb, "unpacks to more than 8 MB"),
    ],
)
def test_the_report_names_the_jar(write, spoil, reason):
    folder = write(
        {
            "app/pom.xml": built_pom(str(LIBRARY)),
            "app/src/main/resources/camel/a.yaml": ROUTE,
            f"repository/{LIBRARY.folder}/huge-1.pom": pom(str(LIBRARY)),
        }
    )
    spoil(folder / "repository" / LIBRARY.path)
    repos = f"{os.environ['KIT_REPOS']},{(folder / 'repository').as_uri()}"

    report = validate_in_512_mb(folder / "app", "--repos", repos)

    assert report["summary"]["errors"] == 0
    [skipped] = [it for it in report["coverage"]["skippedChecks"] if "huge-1.jar" in it["reason"]]
    assert reason in skipped["reason"]
