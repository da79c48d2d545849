"""The shared cases' labels hold on real Camel, and the scorer counts only what it should."""

import json
import shutil
import subprocess
import sys

import pytest

from checks.judge.applications.label import expectation, labelled
from checks.judge.applications.records import Outcome, Verdict
from checks.judge.applications.relevance import Fault
from checks.judge.applications.run import judge
from checks.judge.driver import ROOT, write_project

# Between them these have each outcome, each DSL, and each form of trial.
SHARED_CASES = (
    *("java-aggregate-no-completion", "yaml-otherwise-outside-choice", "xml-setheader-headername"),
    *("java-csv-rows-are-lists", "java-strategy-null-old-exchange", "yaml-map-to-file-no-marshal"),
    *("java-endchoice-instead-of-end", "java-http-timeout-sent-as-query", "java-stream-read-twice"),
    *("ok-java-onexception-redelivery", "ok-java-rest-json-binding", "ok-yaml-enrich-http"),
    *("ok-java-sql-map-body-parameters", "ok-xml-tokenize-xml-split"),
)

JAVA = """class Shop extends RouteBuilder {
    public void configure() {
        from("direct:in")
            .to("sql:select * from orders "
                + "where id = :#id")
            .log("found");
    }
}
"""
YAML = """- from:
    uri: direct:in
    steps:
      - setHeader:
          name: id
          simple: ${body.id}
      - log: found
"""


def finding(file, line, message="", related=()):
    return {"file": file, "line": line, "message": message, "related": related}


def test_real_camel_confirms_the_labels_of_shared_cases(shared):
    folders = [shared / "cases" / "applications" / name for name in SHARED_CASES]
    outcomes = [verdict.outcome for verdict in judge(folders)]
    labels = [expectation(folder)["camel"] for folder in folders]
    assert dict(zip(SHARED_CASES, outcomes, strict=True)) == dict(
        zip(SHARED_CASES, labels, strict=True)
    )


def test_the_command_labels_and_scores(shared, tmp_path):
    for name in ("java-aggregate-no-completion", "ok-java-onexception-redelivery"):
        shutil.copytree(shared / "cases" / "applications" / name, tmp_path / name)
        case = expectation(tmp_path / name)
        del case["camel"]
        (tmp_path / name / "expect.json").write_text(json.dumps(case))

    command = [sys.executable, "-m", "checks.judge.applications.score", tmp_path]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout

    assert "| start | an error | 1 of 1, 100% | none | none | 1 of 1, 100% |" in printed
    assert "| works | an error | 0 of 1, 0% |" in printed
    assert "completionSize" in (tmp_path / "java-aggregate-no-completion/camel.log").read_text()


@pytest.mark.parametrize(
    ("name", "text", "marked", "counted"),
    [("Shop.java", JAVA, 5, [4, 5]), ("Shop.java", JAVA, 3, [3]), ("a.yaml", YAML, 6, [4, 5, 6])],
)
def test_a_finding_counts_only_within_the_marked_step(tmp_path, name, text, marked, counted):
    write_project(tmp_path, {name: text})
    fault = Fault(tmp_path, {"file": name, "line": marked})
    assert [line for line in range(1, 8) if fault.is_subject_of(finding(name, line))] == counted
    assert fault.is_subject_of(finding("other", 1, related=[finding(name, marked)]))


def test_a_finding_counts_where_camel_failed_or_on_what_it_names(tmp_path):
    file = "src/main/java/Shop.java"
    write_project(tmp_path, {file: JAVA})
    cause = "Failed in route: Route(a)[To[bean:stock]] because: No bean could be found for: prices"
    fault = Fault(tmp_path, {"judged": {"failed_steps": ["shop.Shop:6"], "causes": [cause]}})

    assert fault.is_subject_of(finding(file, 6))
    assert fault.is_subject_of(finding(file, 1, "no bean has the name 'prices'"))
    assert not fault.is_subject_of(finding(file, 1, "no bean has the name 'stock'"))


@pytest.mark.parametrize(
    ("outcome", "case", "is_scored"),
    [
        (Outcome.COMPILE, {"file": "A.java"}, False),
        (Outcome.ENVIRONMENT, {"file": "A.java"}, False),
        (Outcome.WRONG_OUTPUT, {}, False),
        (Outcome.WRONG_OUTPUT, {"file": "A.java", "set_aside": "An earlier reason."}, True),
        (Outcome.MESSAGE, {}, True),
    ],
)
def test_what_is_set_aside(outcome, case, is_scored):
    assert ("set_aside" not in labelled(case, Verdict(outcome))) == is_scored


def test_the_step_that_camel_refuses_to_create_is_a_place_of_the_fault(tmp_path):
    file = "src/main/java/Shop.java"
    write_project(tmp_path, {file: JAVA})
    cause = "Failed to create route: a at: >>> To[sql:select * from orders ...] <<<"
    fault = Fault(tmp_path, {"judged": {"causes": [cause]}})
    assert fault.is_subject_of(finding(file, 4))
    assert not fault.is_subject_of(finding(file, 6))
