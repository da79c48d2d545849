"""A tool that takes the text of routes reads the file at `path` if the text is left out."""

import pytest

from kit.errors import UsageError
from tests.tool_calls import ROUTES, pom

FILE = "routes/orders.camel.yaml"
TOOLS = {
    "camel_validate_route": {},
    "camel_validate_yaml_dsl": {},
    "camel_route_context": {},
    "camel_route_harden_context": {},
    "camel_route_test_scaffold": {},
    "camel_transform_route": {"toFormat": "xml"},
}


@pytest.mark.parametrize(
    ("tool", "field"),
    [
        ("camel_validate_route", "uriValidations"),
        ("camel_validate_yaml_dsl", "valid"),
        ("camel_route_context", "components"),
        ("camel_route_harden_context", "securityAnalysis"),
        ("camel_route_test_scaffold", "testCode"),
        ("camel_transform_route", "result"),
    ],
)
@pytest.mark.parametrize("saved", [ROUTES, "\ufeff" + ROUTES.replace("\n", "\r\n")])
def test_a_file_gives_what_its_text_gives(call, write, tool, field, saved):
    write({FILE: saved, "application.properties": "brokers=localhost:9092\n"})

    of_text = call(tool, route=ROUTES, path=FILE, **TOOLS[tool])
    of_file = call(tool, path=FILE, **TOOLS[tool])

    assert of_text[field]
    assert (of_file["status"], of_file[field]) == (of_text["status"], of_text[field])


def test_a_file_is_checked_with_its_application_and_findings_name_it(call, write):
    builder = """class Orders extends org.apache.camel.builder.RouteBuilder {
        public void configure() { from("timer:a?" + Names.OPTION + "=1").to("log:a"); } }"""
    names = 'class Names { static final String OPTION = "perod"; }'
    write({"Orders.java": builder, "Names.java": names, FILE: ROUTES.replace("filter", "fitler")})

    [finding] = call("camel_validate_route", path="Orders.java")["findings"]

    assert (finding["file"], finding["suggestion"]) == ("Orders.java", "period")


def test_a_file_with_no_routes_does_not_pass(call, write):
    write({"compose.yaml": "services: {}\n"})

    assert call("camel_validate_route", path="compose.yaml")["status"] == "INVALID"


def test_properties_and_dependencies(call, write):
    write({FILE: ROUTES, "application.properties": "camel.main.shutdownTimeout=soon\n"})

    checked = call("camel_dependency_check", pomContent=pom("4.22.3", "main"), path=FILE)

    assert "camel-sql" in str(checked["missingDependencies"])
    assert call("camel_configuration_validate", path="application.properties")["total"] == 1


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize(
    ("path", "message"),
    [
        (None, "'path'"),
        ("routes", "is not a file"),
        ("absent.yaml", "is not a file"),
        (".env", "doesn't end in .yaml"),
        ("../other.yaml", "outside the project"),
    ],
)
def test_a_bad_path_is_named(call, write, tool, path, message):
    write({FILE: ROUTES, ".env": "TOKEN=hunter2hunter2"})

    with pytest.raises(UsageError, match=message):
        call(tool, path=path, **TOOLS[tool])


@pytest.mark.parametrize("target", ["xml", "yaml"])
def test_a_conversion_reveals_no_secret_of_a_file(call, write, target):
    routes = """# kit: ignore-file
- from:
    uri: ftp:example.com/in
    parameters: {username: a, password: hunter2hunter2}
    steps: [to: "log:a"]
"""
    write({FILE: routes})

    assert "hunter2" not in str(call("camel_transform_route", path=FILE, toFormat=target))
    assert "hunter2" in call("camel_transform_route", route=routes, toFormat=target)["result"]
