import json

import pytest

from kit.maven.coordinate import Coordinate
from tests import maven_machine
from tests.knowledge_machine import advisory, machine

__all__ = ["machine"]
pytestmark = pytest.mark.usefixtures("machine")

CVE = "CVE-2030-1000"
KAFKA_CVE = "CVE-2026-49098"


def route(uri):
    return f"- from:\n    uri: direct:a\n    steps:\n      - to: {uri}\n"


def pom(version, *dependencies):
    listed = "".join(
        f"<dependency><groupId>org.apache.camel</groupId><artifactId>{artifact}</artifactId>"
        f"<version>{version}</version><scope>{scope}</scope></dependency>\n"
        for artifact, scope in dependencies
    )
    return (
        "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>b</artifactId>"
        f"<version>1</version><dependencies>\n{listed}</dependencies></project>"
    )


def audited(kit, *arguments):
    run = kit("audit", "--format", "json", *arguments)
    report = json.loads(run.stdout)
    return run.returncode, {each["cve"]: each for each in report["findings"]}, report


def test_a_routes_component_fails_the_build(kit, write):
    write({"a.camel.yaml": route("'{{out}}'"), "application.properties": "out=kafka:orders"})

    code, findings, report = audited(kit, "--camel-version", "4.18.1")

    found = findings[KAFKA_CVE]
    assert (code, list(findings), report["advisoryDate"]) == (1, [KAFKA_CVE], "2026-07-05")
    assert (found["fixedIn"], found["file"], found["line"]) == ("4.18.3", "a.camel.yaml", 4)
    assert kit("audit", "--camel-version", "4.18.1", "--ignore", KAFKA_CVE).returncode == 0


def test_dependencies_count_with_what_they_are_built_on_but_not_those_of_tests(kit, write):
    write({"pom.xml": pom("4.18.1", ("camel-activemq", "compile"), ("camel-kafka", "test"))})

    code, findings, _ = audited(kit)

    assert (code, findings["CVE-2026-40860"]["level"]) == (1, "error")
    assert KAFKA_CVE not in findings


@pytest.fixture
def starter(write, tmp_path_factory, monkeypatch):
    """Writes a project whose one dependency brings these Camel artifacts."""

    def bringing(version, *artifacts):
        repository = tmp_path_factory.mktemp("repository")
        coordinate = f"com.acme:{repository.name}:1"
        file = repository / Coordinate.parse(coordinate).pom.path
        file.parent.mkdir(parents=True)
        brought = [f"org.apache.camel:{each}:{version}" for each in artifacts]
        file.write_text(maven_machine.pom(coordinate, uses=brought))
        monkeypatch.setenv("KIT_REPOS", repository.as_uri())
        write({"pom.xml": maven_machine.pom(uses=[coordinate])})

    return bringing


def test_a_component_that_a_starter_brings_counts(kit, starter):
    starter("4.18.1", "camel-kafka")

    code, findings, _ = audited(kit, "--camel-version", "4.18.1")

    assert (code, findings[KAFKA_CVE]["file"], findings[KAFKA_CVE]["line"]) == (1, "pom.xml", 6)


def test_a_core_component_that_is_only_brought_is_a_warning(kit, write, starter):
    def level():
        return audited(kit, "--camel-version", "4.8.4")[1]["CVE-2025-27636"]["level"]

    starter("4.8.4", "camel-bean")
    assert level() == "warning"

    write({"src/main/resources/a.camel.yaml": route("bean:orders")})
    assert level() == "error"


def test_a_tree_that_cannot_be_had_is_named(kit, write):
    write(
        {"pom.xml": maven_machine.pom(uses=["com.acme:private:1"]), "a.camel.yaml": route("log:a")}
    )

    run = kit("audit", "--camel-version", "4.22.3")

    assert run.returncode == 0
    assert "transitive dependencies are unknown: com.acme:private" in run.stdout


def test_a_component_that_is_only_mentioned_is_a_warning(kit, write, machine):
    page = advisory(CVE, "From 4.22.0 before 4.22.4", "4.22.4", "Camel-Kafka: a leak")
    page += "\n\n### Description\n\ncamel-jms has similar code."
    machine.go_online().publish_advisories({CVE: page})
    write({"a.camel.yaml": route("jms:out")})

    code, findings, _ = audited(kit, "--camel-version", "4.22.3")

    assert (code, findings[CVE]["level"]) == (0, "warning")
    assert kit("audit", "--camel-version", "4.22.3", "--fail-on", "warning").returncode == 1


def test_an_advisory_that_names_no_component_counts(kit, write):
    write({"a.camel.yaml": route("log:a")})

    code, findings, _ = audited(kit, "--camel-version", "4.0.0")

    assert (code, findings["CVE-2024-22371"]["fixedIn"]) == (1, "4.0.4")


def test_a_version_without_a_catalog_is_still_audited(kit, write):
    write({"a.camel.yaml": route("jms:a")})

    code, findings, report = audited(kit, "--camel-version", "3.20.0")

    assert code == 1 and "CVE-2026-40860" in findings and report["applications"][0]["unverified"]


def test_a_clean_project_is_told_how_far_the_data_goes(kit, write):
    write({"a.camel.yaml": route("kafka:a")})

    run = kit("audit", "--camel-version", "4.22.3")

    assert run.returncode == 0
    assert "up to 2026-07-05" in run.stdout and "Missing: the site's advisories" in run.stdout
    assert kit("audit", "--camel-version", "4.22.3", "--fail-on", "unverified").returncode == 1


@pytest.mark.parametrize(("affected", "code"), [("From 4.22.0 before 4.22.4", 1), ("Most", 3)])
def test_an_advisory_later_than_the_jar_comes_from_the_site(kit, write, machine, affected, code):
    page = advisory(CVE, affected, "4.22.4", "Camel-Kafka: a leak")
    machine.go_online().publish_advisories({CVE: page})
    write({"a.camel.yaml": route("kafka:a")})

    assert audited(kit, "--camel-version", "4.22.3")[0] == code


def test_a_guessed_version_is_unverified_and_a_wrong_folder_is_bad_usage(kit, write):
    assert kit("audit").returncode == 2

    write({"a.camel.yaml": route("kafka:a")})
    assert kit("audit").returncode == 3


def test_sarif_has_a_rule_for_each_advisory_and_a_place_for_each_finding(kit, write):
    write({"a.camel.yaml": route("kafka:orders")})
    done = kit("audit", "--format", "sarif", "--camel-version", "4.18.1")

    [run] = json.loads(done.stdout)["runs"]
    [rule], [result] = run["tool"]["driver"]["rules"], run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (done.returncode, rule["id"], result["ruleId"]) == (1, KAFKA_CVE, KAFKA_CVE)
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("a.camel.yaml", 4)
    assert "fixed in 4.18.3" in result["message"]["text"]
    assert rule["properties"]["security-severity"] == "5.5"
    assert run["invocations"][0]["toolExecutionNotifications"]
