import json

import pytest

from kit.errors import UsageError
from tests.marked_projects import steps


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ({"uri": "kafka:orders?brokers={{env:BROKERS}}", "route": ""}, "VERIFIED"),
        ({"uri": "kafka:orders?broker=b", "route": steps("- to: log:a")}, "INVALID"),
        ({"uri": "log:a", "role": "consumer"}, "INVALID"),
        ({"uri": "kafak:orders"}, "NOT_FOUND"),
        ({"uri": "ai-tool:a", "camelVersion": "4.18.1"}, "NOT_FOUND"),
        ({"uri": "log:a", "camelVersion": "4.99.0"}, "UNVERIFIED"),
        ({"route": steps("- toD: ${header.to}")}, "UNVERIFIED"),
        ({"route": steps("- marshal: {jsonish: {}}")}, "NOT_FOUND"),
        ({"route": steps("- setBody: {pascal: a}")}, "NOT_FOUND"),
        ({"route": '<route><from uri="timer:a?perod=1"/><to uri="log:a"/></route>'}, "INVALID"),
        ({"route": 'from("timer:a").to("direct:elsewhere")'}, "VERIFIED"),
        ({"route": "services: {}"}, "INVALID"),
        ({"route": "- to: kafak:a"}, "NOT_FOUND"),
        ({"route": '<to uri="log:a"/>\n<log message="a"/>'}, "VERIFIED"),
        ({"uri": "kafka"}, "INVALID"),
    ],
)
def test_statuses(call, arguments, status):
    result = call("camel_validate_route", **arguments)
    assert (result["status"], result.get("valid", False)) == (status, status == "VERIFIED")


def test_the_java_servers_fields(call):
    uri = "ftp://h/d?binry=true&passiveMode=y&password=hunter2&fileExist=Apend"
    result = call("camel_validate_route", uri=uri)
    assert result["errors"] == {
        "unknownOptions": "binry",
        "invalidEnumValues": "{fileExist=Apend}",
        "invalidBooleans": "{passiveMode=y}",
    }
    assert result["suggestions"] == {"binry": "binary", "fileExist": "Append"}
    assert "hunter2" not in json.dumps(result)


def test_a_java_fragment_keeps_its_line_numbers(call):
    result = call("camel_validate_route", route='from("timer:a")\n  .to("log:a?levl=1");')
    assert [(each["line"], each["column"]) for each in result["findings"]] == [(2, 14)]
    assert sorted(result["uriValidations"].values()) == [False, True]


def test_a_snippet_sees_the_projects_beans_and_properties(call, write):
    write({"application.properties": "show = maybe\ncamel.beans.acme = #class:org.example.Acme"})
    assert call("camel_validate_route", uri="acme:a")["status"] == "UNVERIFIED"
    assert call("camel_validate_route", uri="log:a?showAll={{show}}")["status"] == "INVALID"


def test_yaml_errors_say_where(call):
    result = call("camel_validate_yaml_dsl", route=steps("- to: log:a", "- log: {mesage: a}"))
    [error] = result["errors"]
    assert (error["line"], error["instancePath"], error["type"]) == (5, "/route/log", "unknown-key")
    assert result["numberOfErrors"] == 1


def test_properties_line_by_line(call):
    lines = "# Orders\ncamel.main.tracing=maybe\ncamel.component.kafka.brokerz=b\ndb.pass=hunter2"
    result = call("camel_configuration_validate", properties=lines)

    assert result["summary"] == {"total": 3, "valid": 1, "errors": 2, "warnings": 0, "unchecked": 1}
    issues = [(each["lineNumber"], each["issues"][0]["kind"]) for each in result["properties"][:2]]
    assert issues == [(2, "invalidBoolean"), (3, "unknown")]
    assert "hunter2" not in json.dumps(result)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("camel_validate_project", {}),
        ("camel_validate_route", {"route": steps(*(f"- to: log:a{n}?levl=1" for n in range(500)))}),
        ("camel_validate_yaml_dsl", {"route": steps(*["- to: log:a?levl=1"] * 500)}),
        ("camel_configuration_validate", {"properties": "camel.main.nam=a\n" * 500}),
    ],
)
def test_many_findings_page_within_the_limit(call, write, name, arguments):
    write({"a.yaml": steps(*["- to: log:a?levl=1"] * 500)})
    result = call(name, **arguments)
    assert len(json.dumps(result, separators=(",", ":"))) < 16_384
    assert (result["total"] >= 500, result["complete"]) == (True, False)
    assert call(name, **arguments, offset=result["nextOffset"])["findings"] != result["findings"]


def test_the_project_tool_stays_in_the_project(call, write):
    write({"a.yaml": steps("- to: log:a"), "b.yaml": steps("- to: log:a?levl=1")})
    assert call("camel_validate_project", files=["a.yaml"])["status"] == "VERIFIED"
    assert call("camel_validate_project")["findings"][0]["file"] == "b.yaml"
    with pytest.raises(UsageError):
        call("camel_validate_project", path="../")


def test_a_fragment_of_steps_keeps_its_places(call):
    result = call("camel_validate_route", route="- log: a\n- to: log:a?levl=1")
    assert [(each["line"], each["column"]) for each in result["findings"]] == [(2, 13)]
    assert result["uriValidations"] == {"log:a?levl=1": False}


def test_a_snippet_sees_the_projects_own_kamelets(call, write):
    template = "- routeTemplate:\n    id: greeter\n    parameters: [name: greeting]\n"
    write({"a.yaml": template + "    from: {uri: 'kamelet:source', steps: [log: a]}\n"})
    assert call("camel_validate_route", uri="kamelet:greeter?greeting=hi")["status"] == "VERIFIED"
    assert call("camel_validate_route", uri="kamelet:greeter")["status"] == "INVALID"


def test_keys_that_nothing_describes_are_not_verified(call):
    assert (
        call("camel_configuration_validate", properties="server.port=80")["status"] == "UNVERIFIED"
    )


def test_a_link_out_of_the_project_is_not_read(call, write, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "a.yaml"
    outside.write_text(steps("- to: log:a?levl=1"))
    (write({"b.yaml": steps("- to: log:a")}) / "a.yaml").symlink_to(outside)
    assert call("camel_validate_project")["summary"]["files"] == 1


def test_a_text_is_not_decoded_again_as_it_declares(call):
    start = '<?xml version="1.0" encoding="ISO-8859-1"?><route><from uri="timer:a?'
    result = call("camel_validate_route", route=f'{start}é=1"/><to uri="log:a"/></route>')

    [finding] = result["findings"]
    assert "'é'" in finding["message"]
    assert finding["column"] == len(start) + 1
