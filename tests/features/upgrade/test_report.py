"""An upgrade's findings. checks/upgrade plants every change; these are the judgement calls."""

import json

import pytest

from kit.errors import UsageError
from kit.features.upgrade.report import upgrade
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications


def route(*steps, start="direct:a"):
    return f'- from:\n    uri: "{start}"\n    steps:\n' + "".join(f"      - {it}\n" for it in steps)


def pom(version, *modules, more=""):
    dependencies = "".join(
        f"<dependency><groupId>org.apache.camel</groupId><artifactId>camel-{module}</artifactId>"
        f"<version>{version}</version></dependency>\n"
        for module in modules
    )
    return (
        f"<project><groupId>a</groupId><artifactId>a</artifactId><version>1</version>\n{more}\n"
        f"<dependencies>\n{dependencies}</dependencies></project>"
    )


@pytest.fixture
def report(write):
    def run(files, current="4.14.9", to="4.22.3"):
        folder, repositories = write(files), Repositories()
        applications = find_applications([folder], BindingRequest(None, current), repositories)
        return upgrade(applications, to, repositories, folder)

    return run


def brief(report):
    return [(each.rule, each.line, each.subject) for each in report.findings]


LINGER = [("changed-default", 4, "lingerMs")]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, LINGER),
        ({"application.properties": "camel.component.kafka.linger-ms=0"}, []),
        ({"application.yaml": "camel:\n  component:\n    kafka:\n      lingerMs: 0"}, []),
        ({"application-dev.properties": "camel.component.kafka.linger-ms=0"}, LINGER),
        ({"application.properties": "camel.component.kafka.brokers=a:1"}, LINGER),
        ({"Setup.java": "class Setup { void of(Config it) { it.setLingerMs(0); } }"}, []),
    ],
)
def test_a_default_matters_where_nothing_sets_the_option(report, files, expected):
    assert brief(report({"a.camel.yaml": route("to: kafka:a"), **files})) == expected


def test_a_producers_default_is_nothing_to_a_consumer(report):
    assert brief(report({"a.camel.yaml": route("to: log:a", start="kafka:a")})) == []


def test_what_is_wrong_already_is_left_out(report):
    steps = route("to: log:a?levle=INFO", "to: kafak:a", "setBdy: {}", 'log: "${bdy}"')
    assert brief(report({"a.camel.yaml": steps})) == []


def test_a_removal_is_one_finding_with_its_successor(report):
    [finding] = report({"a.camel.yaml": route("marshal: {csv: {formatName: EXCEL}}")}).findings
    assert (finding.rule, finding.level, finding.suggestion) == (
        "removed-option",
        "error",
        "format",
    )
    assert (finding.line, finding.column) == (4, 25)


def test_seconds_that_become_milliseconds(report):
    files = {"application.properties": "camel.resilience4j.wait-duration-in-open-state=30"}
    [finding] = report(files).findings
    assert (finding.rule, finding.suggestion) == ("changed-unit", "30000")


def test_a_key_that_moved_to_another_group(report):
    files = {"application.properties": "camel.main.route-controller-initial-delay=5"}
    [finding] = report(files, "4.0.0", "4.14.9").findings
    assert finding.suggestion == "camel.routecontroller.initialDelay"


def test_headers_by_name_but_not_by_constant(report):
    files = {
        "a.camel.yaml": route(
            'log: "${header[kafka.KEY]} ${header.kafka.KEYS}"',
            'removeHeaders: {pattern: "kafka.*"}',
            start="kafka:a",
        ),
        "Keys.java": """
            class Keys {
              // "kafka.OFFSET"
              Object key = in.getHeader(KafkaConstants.KEY), topic = in.getHeader("kafka.TOPIC");
            }""",
    }
    findings = report(files, "4.0.0", "4.14.9").findings
    assert [(it.file, it.line) for it in findings if it.rule == "renamed-header"] == [
        ("Keys.java", 3),
        ("a.camel.yaml", 4),
        ("a.camel.yaml", 5),
    ]


def test_a_change_of_the_yaml_dsl(report):
    found = report({"a.camel.yaml": route("set-body: {constant: a}")}, "4.0.0")
    assert [(each.line, each.suggestion) for each in found.findings] == [(4, "setBody")]


def test_a_data_format_that_moved_to_another_artifact(report):
    files = {
        "pom.xml": pom("4.0.0", "crypto"),
        "src/main/resources/camel/a.yaml": route("marshal: {pgp: {}}"),
    }
    [finding] = report(files, None, "4.14.9").findings
    assert "camel-crypto-pgp</artifactId><version>4.14.9" in finding.suggestion


def test_camel_2_on_karaf_gets_what_the_build_and_the_routes_show(report):
    more = "<packaging>bundle</packaging><properties><java.version>1.8</java.version></properties>"
    blueprint = """
        <blueprint xmlns="http://www.osgi.org/xmlns/blueprint/v1.0.0">
          <camelContext xmlns="http://camel.apache.org/schema/blueprint">
            <route><from uri="timer:a"/><to uri="http4://example.org"/></route>
          </camelContext>
        </blueprint>"""
    files = {
        "pom.xml": pom("2.25.4", "core", "http4", more=more),
        "src/main/resources/a.xml": blueprint,
    }
    found = report(files, None)

    assert {(each.rule, each.suggestion) for each in found.findings} == {
        ("unsupported-container", None),
        ("java-version", None),
        ("removed-artifact", "its successor is org.apache.camel:camel-http"),
        ("unknown-component", "http"),
    }
    assert "2.25.4" in found.applications[0].unverified
    assert found.applications[0].guides[0].endswith("camel-3-migration-guide.html")


def test_a_secret_that_the_target_no_longer_knows_stays_masked(report):
    steps = route("to: splunk-hec:host:8088/00000000-aaaa-bbbb-cccc-000000000000")
    found = report({"a.camel.yaml": steps}, "4.0.0")
    assert found.findings
    assert "aaaa" not in repr(found)


def test_a_comment_accepts_a_change(report):
    steps = route("to: kafka:a  # kit: ignore[changed-default]")
    assert brief(report({"a.camel.yaml": steps})) == []


@pytest.mark.parametrize("target", ["3.22.0", "4.22", "newest", "../4.22.3"])
def test_bad_targets(report, target):
    with pytest.raises(UsageError):
        report({"a.camel.yaml": route("to: log:a")}, to=target)


@pytest.mark.parametrize(
    ("step", "arguments", "code"),
    [
        ("to: kafka:a", ["--from", "4.14.9", "--to", "4.22.3"], 0),
        ("to: kafka:a", ["--from", "4.14.9", "--to", "4.22.3", "--fail-on", "warning"], 1),
        ("to: stomp:a", ["--from", "4.14.9", "--to", "4.22.3"], 1),
        ("to: log:a", ["--from", "4.14.9", "--to", "4.99.0"], 3),
        ("to: log:a", ["--to", "4.22.3"], 3),
        ("to: [", ["--from", "4.14.9", "--to", "4.22.3"], 3),
    ],
)
def test_exit_codes(write, kit, step, arguments, code):
    write({"a.camel.yaml": route(step)})
    result = kit("upgrade", *arguments, "--format", "json")
    assert result.returncode == code
    assert bool(json.loads(result.stdout)["applications"][0].get("unverified")) == (code == 3)


def test_text_output_and_an_empty_folder(write, kit):
    assert kit("upgrade", "--to", "4.22.3").returncode == 2

    write({"a.camel.yaml": route("to: stomp:a")})
    output = kit("upgrade", "--from", "4.14.9", "--to", "4.22.3").stdout
    assert output.startswith("Camel 4.14.9 -> Camel 4.22.3 on main\n  Java:    17, 21, 25\n")
    assert "a.camel.yaml:4:13: error: the component 'stomp' is not in Camel 4.22.3" in output
