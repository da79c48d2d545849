"""The YAML and XML readers against real projects, and against real Camel."""

import random
import re

import pytest

from checks.judge.driver import judge_files
from tests.routes.snippets import TWINS, line_mutations, read

# Camel refuses these too, as a test below shows.
BROKEN = {
    "jbang-examples/pqc-secure-file-transfer/pqc-secure-file-transfer.yaml",
    "jbang-examples/smart-log-analyzer/ui-console/rest-api.camel.yaml",
    "kamelets-examples/knative/timer-source.camel.yaml",
}

# What Camel's parsers and deserializers raise, as opposed to the model that they build.
SHAPE_ERRORS = r"snakeyaml|dsl\.yaml\.common\.exception|XmlPullParser"


def is_refused(file):
    return file is not None and any(not error.tolerated for error in file.errors)


def test_real_projects_have_no_false_fault(shared):
    projects = shared / "projects"
    paths = [path for path in projects.rglob("*") if path.suffix in (".yaml", ".xml")]
    files = {it.relative_to(projects).as_posix(): read(it.read_bytes(), it.name) for it in paths}

    assert sum(file is not None for file in files.values()) > 450
    assert {name for name, file in files.items() if is_refused(file)} == BROKEN


def test_camel_refuses_the_broken_ones(shared):
    texts = [(shared / "projects" / name).read_text() for name in sorted(BROKEN)]
    for verdict in judge_files([{"a.camel.yaml": text} for text in texts]):
        assert re.search(SHAPE_ERRORS, " ".join(verdict.causes))


@pytest.mark.parametrize("version", ["4.22.3", "4.14.9"])
def test_camel_agrees_on_slips(version):
    # The judge's XML loader lacks <dataFormats>.
    paths = [path for path in sorted(TWINS.iterdir()) if not path.name.startswith("formats")]
    slips = [(path.name, text) for path in paths for text in line_mutations(path.read_text())]
    slips = random.Random(version).sample(slips, 400)
    verdicts = judge_files([{name: text} for name, text in slips], version)

    refused, false, missed = 0, [], []
    for (name, text), verdict in zip(slips, verdicts, strict=True):
        is_error = is_refused(read(text.encode(), name, version))
        refused += is_error
        if is_error and verdict.accepted:
            false.append(text)
        if not is_error and re.search(SHAPE_ERRORS, " ".join(verdict.causes)):
            missed.append(verdict.causes)

    assert refused > 200
    assert (false, missed) == ([], [])
