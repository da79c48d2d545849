"""The benchmarks compare like with like: the corpus starts, and the JVM peer really checks it."""

import json
import subprocess

from benchmarks.corpus import write_application
from benchmarks.java_corpus import write_java_project
from benchmarks.peer.commands import validate_command
from checks.judge.driver import judge
from checks.judge.score import BODY_RULES


def peer_report(folder):
    return json.loads(subprocess.run([*validate_command(), folder], capture_output=True).stdout)


def kits_report(kit):
    """Returns the summary, and the errors that would keep the routes from starting."""
    report = json.loads(kit("validate", "--format", "json").stdout)
    errors = [each["rule"] for each in report["findings"] if each["level"] == "error"]
    return report["summary"], [each for each in errors if each not in BODY_RULES]


def test_camel_kit_and_the_peer_accept_the_corpus(tmp_path, kit):
    write_application(tmp_path, files=60)

    [verdict] = judge([tmp_path])
    ours, errors = kits_report(kit)
    theirs = peer_report(tmp_path)["summary"]

    assert verdict.accepted, verdict.causes
    assert (errors, theirs["errors"]) == ([], 0)
    assert ours["endpoints"] == theirs["endpoints"]


def test_kit_and_the_peer_accept_the_java_project(tmp_path, kit):
    write_java_project(tmp_path, builders=10)

    ours, errors = kits_report(kit)
    theirs = peer_report(tmp_path)["summary"]

    assert (errors, theirs["errors"]) == ([], 0)
    assert ours["endpoints"] > theirs["endpoints"] > 100  # The peer follows no helper.


def test_the_peer_finds_faults_in_each_kind_of_file(write):
    java = "import org.apache.camel.builder.*; class A extends RouteBuilder { void c() { %s; } }"
    files = {
        "option.yaml": "- from: {uri: 'timer:a?perid=1', steps: [log: hi]}",
        "simple.yaml": "- from: {uri: 'timer:a', steps: [log: '${bdy}']}",
        "step.yaml": "- from: {uri: 'timer:a', steps: [logg: hi]}",
        "option.xml": '<route><from uri="timer:a"/><to uri="log:a?levl=INFO"/></route>',
        "step.xml": '<route><from uri="timer:a"/><too uri="log:a"/></route>',
        "Option.java": java % 'from("timer:a" + "?perid=1").log("hi")',
        "Simple.java": java % 'from("timer:a").filter(simple("${body} = 1"))',
        "application.properties": "camel.component.seda.size=1",
    }
    folder = write(files)

    found = {finding["file"] for finding in peer_report(folder)["findings"]}

    assert found == {str(folder / name) for name in files}
