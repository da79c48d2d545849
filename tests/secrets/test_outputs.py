"""No command and no tool shows any of the planted secrets."""

import json

import pytest

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.secrets.masking import MASK
from kit.tools import registry
from kit.tools.results import as_json
from tests.marked_projects import report_of, steps
from tests.secrets.planted import (
    POM,
    PROJECT,
    PROPERTIES,
    ROUTES,
    SERVER,
    URIS,
    leaks,
    plant,
    wrong,
    yaml_routes,
)

VALID_URIS = [uri for uri in URIS if uri.startswith(("https", "exec", "sftp", "telegram"))]


@pytest.fixture
def call(write):
    project = Project(write(PROJECT), Repositories())

    def call_tool(name, **arguments):
        try:
            return json.dumps(as_json(registry.call(name, arguments, project)))
        except UsageError as error:
            return str(error)

    return call_tool


def test_the_search_for_leaks_finds_every_secret():
    assert len(leaks("".join(PROJECT.values()))) > 150


@pytest.mark.parametrize(
    "command",
    [
        *(
            f"validate --show-unverified --format {each}"
            for each in ("text", "json", "sarif", "github", "gitlab")
        ),
        "validate --diff",
        "graph",
        "graph --format mermaid",
        "upgrade --from 4.18.1 --to 4.22.3 --show-unverified",
        "upgrade --from 4.18.1 --to 4.22.3 --format json",
        "audit --format json",
        "evidence",
        "evidence --format json",
        "tools",
        "tools --format json",
    ],
)
def test_a_command_shows_no_secret(write, kit, command):
    write(PROJECT)
    result = kit(*command.split())
    assert result.stdout, result.stderr
    assert leaks(result.stdout + result.stderr) == []


def test_a_baseline_is_the_same_whatever_the_secrets_are(write, kit):
    stored = set()
    for _ in range(2):
        folder = write({**PROJECT, "uris.camel.yaml": yaml_routes(wrong(URIS))})
        assert kit("validate", "--write-baseline").returncode == 0
        stored.add((folder / ".camel-kit/baseline.json").read_text())
    assert len(stored) == 1
    assert leaks(stored.pop()) == []


def test_a_scaffold_refers_to_no_secret_and_to_no_mask(write, kit):
    write({**PROJECT, "valid.camel.yaml": yaml_routes(VALID_URIS)})
    test = kit("scaffold", "test", "valid.camel.yaml").stdout
    assert '"mock:https"' in test
    assert (leaks(test), MASK in test) == ([], False)

    refused = kit("scaffold", "test", "uris.camel.yaml")
    assert leaks(refused.stdout + refused.stderr) == []


@pytest.mark.parametrize("indent", [None, 2])
def test_init_and_doctor_show_nothing_of_other_servers(write, kit, indent):
    servers = {"mcpServers": {"other": "SERVER"}}
    config = json.dumps(servers, indent=indent).replace('"SERVER"', json.dumps(SERVER))
    toml = '[mcp_servers.other]\ncommand = "x"\n[mcp_servers.other.env]\nANYTHING = "<>"'
    write({**PROJECT, ".mcp.json": plant(config), ".codex/config.toml": plant(toml)})

    planned = kit("init", "--ai", "claude,codex", "--dry-run")
    assert '"other"' in planned.stdout
    assert '"serve"' in planned.stdout
    checked = kit("doctor")
    assert leaks(planned.stdout + planned.stderr + checked.stdout + checked.stderr) == []


@pytest.mark.parametrize(
    "arguments",
    [
        ("validate", "--repos", "ftp://me:<>@h.test/<!>"),
        ("validate", "--camel-version", "https://<>@h.test/x?zz=<>"),
        ("call", "camel_validate_route", '{"uri": "log:a", "role": "<!>"}'),
    ],
)
def test_an_error_repeats_no_secret(write, kit, arguments):
    write(PROJECT)
    result = kit(*map(plant, arguments))
    assert result.stderr
    assert leaks(result.stdout + result.stderr) == []


def test_diagnose_shows_no_secret(call):
    failures = [
        *(f"Failed to resolve endpoint: {uri} due to: it is wrong" for uri in URIS),
        *(f"HTTP operation failed invoking {uri} with statusCode: 401" for uri in URIS[:12]),
        "Error binding property (camel.component.kafka.zz=SAME) with name: zz on bean: a "
        "with value: SAME",
        "Failed to resolve endpoint: kafka://a?zz=SAME due to: Unknown parameters=[{zz=SAME}]",
        "The server refused the key <!>",
    ]
    for failure in failures:
        message = plant(failure).replace("SAME", plant("<>"))
        shown = call("camel_error_diagnose", error=f"a.BException: {message}\n\tat a.B.c(B.java:1)")
        assert "BException" in shown
        assert leaks(shown) == []


def test_no_tool_shows_a_secret(call):
    """Every tool that takes a user's text or reads the project, except for the two conversions."""
    texts = {
        "route": [*ROUTES.values(), yaml_routes(VALID_URIS)],
        "uri": [plant(uri) for uri in wrong(URIS)],
        "properties": [plant(PROPERTIES)],
        "pomContent": [plant(POM)],
    }
    outputs = [call("camel_validate_project", offset=start) for start in range(0, 300, 20)]
    outputs += [call("camel_dependency_check", pomContent=plant(POM), routes=texts["route"][0])]
    outputs += [call("camel_migration_compatibility", targetVersion="4.22.3", path=".")]
    for tool in registry.tools():
        if tool.name not in ("camel_transform_route", "camel_properties_translate"):
            for name, values in texts.items():
                if name.replace("C", "_c") in tool.own_parameters:
                    outputs += [call(tool.name, **{name: value}) for value in values]

    assert sum(MASK in output for output in outputs) > len(URIS)
    assert leaks("".join(outputs)) == []


def test_a_conversion_returns_the_callers_values(call):
    route = yaml_routes(VALID_URIS)
    converted = call("camel_transform_route", route=route, fromFormat="yaml", toFormat="xml")
    assert leaks(converted) == leaks(route)


@pytest.mark.parametrize(
    "step",
    [
        "kafka:orders?broker=localhost:9092&groupId=billing",
        "kafak:orders?brokers=localhost:9092",
        "https://api.example.org/v2/orders/2024?httpMethod=PSOT&connectTimeout=5000",
        "https://h.test/x?id=${header.id}&page=2&all=true&lazyStartProducr=true",
        "bean:org.acme.Aws2S3Base64Encoder?methd=toUtf8",
        "langchain4j-chat:a?chatModl=#gpt",
        "file:/var/data/in?fileName=${date:now:yyyyMMddHHmmss}.csv&nop=true",
        "exec:ls?args=-l ${body}&timout=5000",
    ],
)
def test_an_ordinary_finding_stays_readable(write, step):
    report = report_of(write({"a.camel.yaml": steps(f"- toD: {step}")}))
    assert report.findings
    assert MASK not in repr(report.findings)
