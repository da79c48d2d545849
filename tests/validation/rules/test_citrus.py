import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from kit.catalog_data.citrus.grammar_compiler import compile_grammar
from kit.project.application import FileKind
from kit.routes.recognition import is_citrus_test
from kit.sources.source import Source
from kit.validation.citrus_tests import CitrusTest
from tests.marked_projects import assert_marked, report_of
from tests.small_citrus import TEST, small_repository  # noqa: F401

CONFIG = {".camel-kit/config.properties": "citrus.version=5.0.99\nproject.camelVersion=4.22.3"}
ECHO = "name: a\nactions:\n  - echo:\n      mesage: hello\n"


def test_each_mistake_is_reported_once(write):
    test = """
        name: orders
        status: final  # error: citrus-test
        actions:
          - ecko:  # error: citrus-test
              mesage: hello  # error: citrus-test
          - echo:
            message: hello  # error: citrus-test
            description: displaced with it
          - echo: hello  # error: citrus-test
          - sleep  # error: citrus-test
          - send:
              body: {data: a}  # error: citrus-test
              headers: []
          - send:
              timeout: ${timeout}  # error: citrus-test
              message:
                headers:  # error: citrus-test
                  name: a
                body:
                  resource: {fil: a}  # error: citrus-test
            echo:  # warning: citrus-test
              message: {"a": 1}  # error: citrus-test
          - iterate:
              actions:
                - unheardOf: {any: thing}  # error: citrus-test
                - createVariables: {quiet: maybe}  # error: citrus-test
        """
    findings = assert_marked(write(CONFIG | {"a.citrus.it.yaml": test}))
    assert [(it.column, it.message, it.suggestion) for it in findings[1:4]] == [
        (5, "Citrus 5.0.99 has no action 'ecko'", "echo"),
        (7, "'echo' has no key 'mesage' in Citrus 5.0.99", "message"),
        (5, "'message' belongs under 'echo'", "indent it further"),
    ]


def test_what_only_the_loader_takes_is_silent(write):
    test = """
        endpoints:
          - httpClient: {requestUrl: a, interceptors: "a,b"}
          - jmsSync: {}
        configuration: {beans: []}
        actions:
          - create-variables: {quiet: "Yes"}
          - sleep: {time: 500}
          - echo: &echo {message: 42, description: }
          - echo: {<<: *echo, message: again}
          - send: {timeout: "1_000"}
          - purgeChannels: {channel: a}
          - own-action: {a: b}
        """
    own = {"META-INF/citrus/yaml/builder/own-action": "type=org.example.OwnAction"}
    assert assert_marked(write(CONFIG | own | {"a.citrus.yaml": test}), ["citrus-test"]) == []


@pytest.mark.parametrize("text", ["", "actions: [", "- echo: {}", "name: a\n---\nname: b"])
def test_a_file_that_is_no_test_is_one_error(write, text):
    (finding,) = report_of(write(CONFIG | {"a.citrus.yaml": text})).findings
    assert (finding.rule, finding.level) == ("citrus-test", "error")


@pytest.mark.parametrize("citrus", ["", "citrus.version=5.0.98"])
def test_without_data_the_tests_are_one_skipped_check(write, kit, citrus):
    config = {".camel-kit/config.properties": f"project.camelVersion=4.22.3\n{citrus}"}
    write(config | {"a.citrus.it.yaml": ECHO, "b.citrus.it.yaml": "actions: ["})

    run = kit("validate", "--format", "json")
    report = json.loads(run.stdout)
    assert run.returncode == 0
    assert [each["level"] for each in report["findings"]] == ["unverified", "unverified"]
    assert [each["check"] for each in report["coverage"]["skippedChecks"]] == ["citrus-test"]


def test_a_fix_and_a_secret_under_a_misspelt_key(write, kit):
    secret = "endpoints:\n  - http:\n      client:\n        passwrd: hunter2\n"
    folder = write(CONFIG | {"a.citrus.yaml": ECHO + secret})

    run = kit("validate", "--fix")
    assert "message: hello" in (folder / "a.citrus.yaml").read_text()
    assert ("passwrd" in run.stdout, "hunter2" in run.stdout) == (True, False)


def test_a_run_without_citrus_tests_imports_nothing_for_them(write, kit):
    write(CONFIG | {"a.camel.yaml": "- from: {uri: 'timer:tick', steps: [to: 'log:out']}"})
    run = kit("validate", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "kit.validation.runner" in run.stderr
    assert not [name for name in ("catalog_data.citrus", "citrus_tests") if name in run.stderr]


@pytest.mark.parametrize(
    ("name", "text", "is_test"),
    [
        ("a.citrus-it.yml", "", True),
        ("orders.yaml", ECHO, True),
        ("orders.yaml", "\ufeffactions:\r\n- send:\r\n    endpoint: a\r\n", True),
        ("orders.camel.it.yaml", f"{ECHO}varaibles: []", True),
        ("automation.yaml", f"{ECHO}triggers: []", False),
        ("alerts.yaml", "name: a\nactions:\n  - restart:\n      service: a\n", False),
    ],
)
def test_recognition(name, text, is_test):
    assert is_citrus_test(Source.of(name, text), FileKind.YAML) is is_test


KEYS = st.sampled_from(["actions", "echo", "send", "iterate", "message", "mesage", "<<", "-", ""])
TREES = st.recursive(
    st.none() | st.integers() | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(TREES)
def test_any_tree_gives_problems_within_the_file(tree):
    source = Source(Path("a.citrus.yaml"), yaml.safe_dump({"actions": [tree]}).encode())
    problems = CitrusTest(source, compile_grammar(TEST, {}, "5.0.0"), "5.0.0", ()).findings()
    assert all(1 <= problem.at.line <= len(source.lines) for problem in problems)
