import json

import pytest

from tests.marked_projects import steps


@pytest.mark.parametrize(
    ("route", "format"),
    [
        (steps("- log: to kafka:a, split", "- to: mock:b"), "yaml"),
        ('<route><from uri="timer:a"/><log message="a"/><to uri="mock:b"/></route>', "xml"),
        ('from("timer:a").log("a").to("mock:b");', "java"),
    ],
)
def test_context_is_from_the_model(call, route, format):
    result = call("camel_route_context", route=route)
    assert (result["status"], result["format"]) == ("VERIFIED", format)
    assert [each["name"] for each in result["components"]] == ["timer", "mock"]
    assert [each["name"] for each in result["eips"]] == ["from", "log", "to"]
    assert result["components"][0]["consumerOnly"] and result["eips"][0]["description"]


@pytest.mark.parametrize("tool", ["camel_route_context", "camel_route_harden_context"])
def test_a_broken_route_is_not_verified(call, tool):
    assert call(tool, route="- from: [")["status"] == "INVALID"
    result = call(tool, route=steps("- to: kafak:a"))
    assert (result["status"], result["candidates"]) == ("NOT_FOUND", ["kafka"])


def test_each_concern_is_its_own_endpoints(call):
    route = """from("kafka:a").toD("exec:${body}").to("ftp://h?password=hunter2x")
        .to("https://h?authPassword={{a}}").to("http://localhost/a");"""
    result = call("camel_route_harden_context", route=route)

    concerns = result["securityAnalysis"]["concerns"]
    assert [(each["rule"], each["component"], each["line"]) for each in concerns] == [
        ("command-injection", "exec", 1),
        ("plain-text-secret", "ftp", 1),
        ("clear-text", "ftp", 1),
    ]
    summary = result["summary"]
    assert summary["usesTLS"] and summary["hasSecretsManagement"]
    assert summary["criticalRiskComponents"] == 2
    assert "hunter2x" not in json.dumps(result)


def test_advisories_are_those_of_the_version(call):
    route = 'from("undertow:http://h/a").log("a");'
    old = call("camel_route_harden_context", route=route, camelVersion="4.8.0")
    new = call("camel_route_harden_context", route=route)
    assert "CVE-2025-30177" in [each["cve"] for each in old["knownSecurityAdvisories"]]
    assert "CVE-2025-30177" not in json.dumps(new)


@pytest.mark.parametrize("tool", ["camel_route_context", "camel_route_harden_context"])
def test_a_large_route_fits_one_result(call, tool):
    names = [each["name"] for each in call("camel_catalog_components", limit=200)["components"]]
    route = steps(*(f"- to: {name}:a?password=hunter2x" for name in names))
    result = call(tool, route=route, camelVersion="4.14.9")
    assert len(json.dumps(result, separators=(",", ":"))) < 16_000
    assert not result["complete"]


def test_the_practices_are_those_that_bear_on_the_route(call):
    def practices(*written):
        result = call("camel_route_harden_context", route=steps(*written))
        return " ".join(result["securityBestPractices"])

    assert practices("- to: log:a") == ""
    assert ":#id" in practices("- to: sql:select 1")
    assert ":#id" not in practices("- to: sftp:host/in")
    assert "vault" in practices("- to: sftp:host/in")


@pytest.mark.parametrize("host", ["localhost:8080", "LOCALHOST", "127.0.0.2", "[::1]", "[::1]:80"])
def test_clear_text_within_the_machine_is_no_concern(call, host):
    result = call("camel_route_harden_context", route=steps(f'- to: "http://{host}/a"'))
    assert result["securityAnalysis"]["concerns"] == []


def test_the_projects_templates_are_no_part_of_the_callers_route(call, write):
    template = """
    - routeTemplate:
        id: sender
        from: {uri: "kamelet:source", steps: [to: "ftp://far/in", to: "https://far/in"]}
    """
    write({"sender.camel.yaml": template})
    route = steps("- to: kamelet:sender")

    analysis = call("camel_route_harden_context", route=route)["securityAnalysis"]
    scaffold = call("camel_route_test_scaffold", route=route)

    assert (analysis["concerns"], analysis["positives"]) == ([], [])
    assert [each["originalUri"] for each in scaffold["mockEndpoints"]] == ["kamelet:sender"]


@pytest.mark.parametrize("tool", ["camel_validate_route", "camel_route_test_scaffold"])
def test_the_path_may_be_of_a_file_that_is_yet_to_be_written(call, write, tool):
    write({"application.properties": "out=kafak:a"})
    result = call(tool, route=steps('- to: "{{out}}"'), path="routes/new.camel.yaml")
    assert (result["status"], result["candidates"]) == ("NOT_FOUND", ["kafka"])


@pytest.mark.parametrize(
    "tool", ["camel_route_context", "camel_route_harden_context", "camel_route_test_scaffold"]
)
@pytest.mark.parametrize("route", [steps("- to: mock:a"), steps("- toD: ${body}"), "- from: ["])
def test_the_coverage_is_that_of_validation(call, tool, route):
    expected = call("camel_validate_yaml_dsl", route=route)["coverage"]
    assert call(tool, route=route)["coverage"] == expected


def test_the_message_at_each_step(call):
    route = """from("platform-http:/orders/{id}").removeHeaders("Camel*")
        .setBody(constant("text"))
        .filter(header("fast")).setVariable("lane", body()).end()
        .log("done");"""
    items = call("camel_route_context", route=route)["steps"]
    assert (items[0]["step"], items[0]["pattern"], items[0]["variables"]) == ("from", "InOut", [])
    assert items[2:] == [
        {"line": 2, "step": "setBody", "headers": ["id: String", "..."]},
        {"line": 3, "step": "filter", "body": "String"},
        {"line": 3, "step": "setVariable"},
        {"line": 4, "step": "log", "variables": ["lane?: String"]},
        {"line": 4, "step": "end"},
    ]
    first = call("camel_route_context", route=route, fromLine=4)["steps"][0]
    assert (first["step"], first["body"], first["pattern"]) == ("log", "String", "InOut")
