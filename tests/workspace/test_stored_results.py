"""A later run reuses the results of unchanged files, and only those."""

import os
import subprocess
import sys
from functools import partial
from random import Random

import pytest

from kit.cache import checksummed, verified
from kit.project.discovery import workspace_of_run
from kit.workspace import result_files
from kit.workspace.queries import Queries
from kit.workspace.stored_results import stored, stored_results
from tests.marked_projects import report_of, steps

SECRET = "k7Qp2vLx"
JAVA = "src/main/java/acme"


def builder(name, code):
    return f"""package acme;
    @org.springframework.stereotype.Component
    public class {name} extends org.apache.camel.builder.RouteBuilder {{
        public void configure() {{ {code}; }}
    }}"""


def constants(uri):
    return f'package acme; interface Uris {{ String OUT = "{uri}"; }}'


PROJECT = {
    ".git/HEAD": "",
    f"{JAVA}/Uris.java": constants(f"sftp:h?password={SECRET}&binry=true"),
    f"{JAVA}/Orders.java": builder(
        "Orders", 'from("timer:a").process(e -> Steps.mark(e)).log("${header.mark}").to(Uris.OUT)'
    ),
    f"{JAVA}/Steps.java": """package acme; class Steps {
        static void mark(org.apache.camel.Exchange e) { e.getIn().setHeader("marc", "a"); } }""",
    f"{JAVA}/Audit.java": builder("Audit", 'from("timer:b").to("log:{{missing}}")'),
    "src/main/resources/camel/a.yaml": steps(f"- to: sftp:h?password={SECRET}&binry=true"),
    "src/main/resources/camel/b.xml": '<route><from uri="timer:c"/><to uri="log:c?l=1"/></route>',
    "src/main/resources/application.properties": f"db.password={SECRET}",
}


@pytest.fixture
def results(tmp_path_factory, monkeypatch):
    """Returns the folder of the stored results, which is empty at first."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr(result_files, "cache_folder", lambda: folder)
    return folder / "results"


@pytest.fixture
def run(results, monkeypatch):
    """Returns a run's report, and the names of the files that it worked on."""
    traced, names = Queries.traced, set()

    def noted(queries, compute, is_wanted):
        names.add(compute.args[0].path.name)
        return traced(queries, compute, is_wanted)

    def validate(folder):
        names.clear()
        return report_of(folder), set(names)

    monkeypatch.setattr(Queries, "traced", noted)
    return validate


def test_only_an_edited_file_and_those_that_use_it_are_read_again(write, run):
    folder = write(PROJECT)
    first, _ = run(folder)
    assert run(folder) == (first, set())

    write({f"{JAVA}/Audit.java": builder("Audit", 'from("timer:b").to("log:b")')})
    assert run(folder)[1] == {"Audit.java"}

    write({f"{JAVA}/Uris.java": constants("log:a?levl=INFO")})
    report, names = run(folder)
    assert names == {"Uris.java", "Orders.java"}
    assert [it.subject for it in report.findings if it.file.endswith("Orders.java")] == [
        "mark",
        "levl",
    ]


def test_what_was_read_of_code_follows_an_edit_of_the_method_that_it_calls(write, run):
    folder = write(PROJECT)
    before = [it for it in run(folder)[0].findings if it.subject == "mark"]
    assert [place.file for it in before for place in it.related] == [f"{JAVA}/Steps.java"]

    write({f"{JAVA}/Steps.java": PROJECT[f"{JAVA}/Steps.java"].replace("marc", "mark")})
    assert not [it for it in run(folder)[0].findings if it.subject == "mark"]


def test_what_was_read_of_a_bean_is_kept_until_its_class_changes(write, run):
    route = 'from("timer:a").bean(Steps.class, "mark").log("${header.mark}")'
    steps = (
        PROJECT[f"{JAVA}/Steps.java"].replace("static", "public").replace("class", "public class")
    )
    files = {f"{JAVA}/Orders.java": builder("Orders", route), f"{JAVA}/Steps.java": steps}
    folder = write(PROJECT | files)
    first, _ = run(folder)
    assert "mark" in [it.subject for it in first.findings]
    assert run(folder) == (first, set())

    write({f"{JAVA}/Steps.java": steps.replace("marc", "mark")})
    assert "mark" not in [it.subject for it in run(folder)[0].findings]


def test_a_class_that_appears_later_is_found(write, run):
    folder = write({name: text for name, text in PROJECT.items() if "Uris" not in name})
    run(folder)
    report, _ = run(write(PROJECT))
    assert "binry" in [it.subject for it in report.findings if it.file.endswith("Orders.java")]


def test_no_text_of_a_file_is_stored_in_the_clear(write, run, results):
    run(write(PROJECT))
    everything = b"".join(file.read_bytes() for file in results.iterdir())
    assert b"Orders.java" in everything
    assert SECRET.encode() not in everything
    assert b"timer:" not in everything


@pytest.mark.parametrize("keeps_checksum", [False, True])
def test_damaged_results_are_computed_again(write, run, results, keeps_checksum):
    folder, random = write(PROJECT), Random(1)
    first, _ = run(folder)
    for _ in range(8):
        for file in sorted(results.glob("?" * 24)):
            data = bytearray(verified(file.read_bytes()) if keeps_checksum else file.read_bytes())
            start = random.randrange(len(data))
            data[start : start + random.choice([1, 1, 9, 9999])] = random.randbytes(1)
            file.write_bytes(checksummed(bytes(data)) if keeps_checksum else data)
        assert run(folder)[0] == first
        for file in results.iterdir():
            file.unlink()
        run(folder)


def test_the_results_of_other_code_are_not_used(write, run, monkeypatch):
    folder = write(PROJECT)
    _, names = run(folder)
    monkeypatch.setattr(result_files, "_installation", lambda: b"next")
    assert run(folder)[1] == names


def test_the_oldest_results_make_room(write, run, results, monkeypatch):
    monkeypatch.setattr(result_files, "MAX_BYTES", 20 * 4096)
    for number in range(26):
        folder = write({f"app{number}/a.yaml": steps("- log: a")}) / f"app{number}"
        run(folder)
        assert len(list(results.glob("?" * 24))) <= 20
    assert run(folder)[1] == set()


def test_the_cache_can_be_switched_off(write, run, results, monkeypatch):
    monkeypatch.setenv("KIT_NO_CACHE", "1")
    run(write(PROJECT))
    assert not results.exists()


def with_neighbour(source, workspace):
    return source.text + workspace.read(source.path.with_name("b")).text


def test_a_result_that_reads_past_the_checkpoints_is_not_stored(write, results):
    for text in ("1", "2"):
        folder = write({"a": "a", "b": text})
        workspace = workspace_of_run().at(str(folder))
        compute = partial(with_neighbour, workspace.read(folder / "a"), workspace)
        assert stored(workspace, str, compute) == f"a{text}"
        stored_results(workspace).save()


def test_processes_that_share_the_cache_agree_with_one_that_has_none(write, kit):
    folder = write(PROJECT)
    arguments = ["validate", "--camel-version", "4.22.3", "--format", "json"]
    expected = kit(*arguments, "--no-cache").stdout
    assert "binry" in expected

    command = [sys.executable, "-m", "kit", *arguments]
    start = partial(subprocess.Popen, cwd=folder, env=os.environ, stdout=subprocess.PIPE)
    processes = [start(command, encoding="utf-8") for _ in range(4)]
    assert [each.communicate()[0] for each in processes] == [expected] * 4
    assert kit(*arguments).stdout == expected
