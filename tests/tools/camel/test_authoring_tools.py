import json
import re

import pytest
import tree_sitter_java
from tree_sitter import Language, Parser

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools.registry import call
from kit.tools.results import as_json
from tests.features.upgrade.test_report import pom
from tests.marked_projects import steps

ROUTES = """\
- route:
    id: "take \\"orders\\" */"
    from:
      uri: kafka:orders?saslJaasConfig=hunter2
      steps:
        - unmarshal: {json: {}}
        - marshal: {json: {}}
        - to: direct:store
        - filter:
            simple: "${body} != null"
            steps:
              - to: kafka:some
              - stop: {}
        - to: kafka:rest
- from:
    uri: direct:store
    steps:
      - to: {uri: jms, parameters: {destinationName: stored}}
      - to: ftp:ada:hunter2@host/in
      - to: "{{archive}}"
      - to: direct:billing
      - to: log:stored
"""


@pytest.fixture
def ask(tmp_path):
    def call_tool(name, **arguments):
        arguments = {"camelVersion": "4.22.3", **arguments}
        return as_json(call(name, arguments, Project(tmp_path, Repositories())))

    return call_tool


def test_a_conversion_keeps_secrets_and_invisible_characters(ask):
    route = '<?xml version="1.0" encoding="ISO-8859-1"?><route><from uri="ftp:h?password=é1"/>'
    route += '<log message="a\u200eb"/></route>'
    converted = ask("camel_transform_route", route=route, fromFormat="xml", toFormat="yaml")
    assert (converted["status"], converted["supported"]) == ("VERIFIED", True)
    assert "password=é1" in converted["result"] and "a\u200eb" in converted["result"]


@pytest.mark.parametrize(
    "java",
    [
        'from("direct:a").to("log:a");',
        'from("direct:a").to("log:a")',
        'public void configure() { from("direct:a").to("log:a"); }',
        'class R extends RouteBuilder { public void configure() { from("direct:a").to("log:a"); }}',
    ],
)
def test_a_fragment_of_java_is_converted(ask, java):
    converted = ask("camel_transform_route", route=java, fromFormat="java", toFormat="xml")
    assert converted["status"] == "VERIFIED", converted
    assert '<to uri="log:a"/>' in converted["result"]


def test_a_refusal_names_the_fragments_own_line(ask):
    java = 'from("direct:a")\n.process(e -> {});'
    refused = ask("camel_transform_route", route=java, fromFormat="java", toFormat="xml")
    assert refused["note"].startswith("line 2: a lambda")


@pytest.mark.parametrize(
    ("route", "dsl", "status"),
    [
        ('from("direct:a").process(e -> {});', "java", "UNVERIFIED"),
        ("- form: {}", "yaml", "INVALID"),
    ],
)
def test_a_refusal_has_a_reason_and_no_result(ask, route, dsl, status):
    refused = ask("camel_transform_route", route=route, fromFormat=dsl, toFormat="xml")
    assert (refused["status"], refused["supported"], "result" in refused) == (status, False, False)
    assert refused["note"]


def test_the_test_loads_the_projects_file_and_expects_only_what_is_sure(ask, write):
    write({"routes/orders.camel.yaml": ROUTES, "application.properties": "archive=kafka:hidden"})
    scaffold = ask("camel_route_test_scaffold", route=ROUTES, limit=1000)

    assert scaffold["routeFile"] == "file:routes/orders.camel.yaml"
    assert {each["originalUri"]: each["mockUri"] for each in scaffold["mockEndpoints"]} == {
        "kafka:some": "mock:kafka-some",
        "kafka:rest": "mock:kafka-rest",
        "jms:stored": "mock:jms-stored",
        "ftp": "mock:ftp",
        "kafka": "mock:kafka",
        "direct:billing": "mock:direct-billing",
    }
    first = scaffold["testCode"].partition("testTakeOrders")[2].partition("@Test")[0]
    assert 'send("kafka:orders", ExchangePattern.InOnly, "{}", map())' in first
    assert 'assertSent("mock:jms-stored", ' in first
    assert "kafka-rest" not in first
    assert "hunter2" not in str(scaffold) and "hidden" not in str(scaffold)


@pytest.mark.parametrize(("version", "junit"), [("4.22.3", 6), ("4.14.9", 5)])
@pytest.mark.parametrize("runtime", ["main", "spring-boot"])
def test_the_test_is_java_for_the_runtime_and_version(ask, runtime, version, junit):
    scaffold = ask(
        "camel_route_test_scaffold", route=ROUTES, runtime=runtime, camelVersion=version, limit=1000
    )
    code = scaffold["testCode"]
    assert (
        not Parser(Language(tree_sitter_java.language())).parse(code.encode()).root_node.has_error
    )
    assert (scaffold["junit"], "@SpringBootTest" in code) == (junit, runtime == "spring-boot")
    assert any("line 20 is not mocked" in note for note in scaffold["notes"])


def test_a_small_test_fits_one_result(ask):
    scaffold = ask("camel_route_test_scaffold", route=steps("- to: kafka:a", "- to: http://b"))
    assert scaffold["complete"] and len(json.dumps(scaffold)) < 16_000


def test_routes_with_errors_get_findings_in_place_of_a_test(ask):
    scaffold = ask("camel_route_test_scaffold", route=ROUTES.replace("kafka:rest", "kafka:a?x=1"))
    assert (scaffold["status"], "testCode" in scaffold) == ("INVALID", False)
    assert scaffold["findings"][0]["rule"] == "unknown-option"


def test_a_spring_context_is_no_route_file(ask):
    context = """<camelContext xmlns="http://camel.apache.org/schema/spring">
        <route><from uri="direct:a"/><to uri="log:a"/></route></camelContext>"""
    with pytest.raises(UsageError, match="camelContext"):
        ask("camel_route_test_scaffold", route=context)


def test_the_command_refuses_a_wrong_route_by_its_absolute_path(kit, write):
    route = "- from: {uri: 'timer:a?perod=1', steps: [log: '{{greeting}}']}"
    project = write({"a.camel.yaml": route, "application.properties": "greeting=hi"})

    run = kit("scaffold", "test", str(project / "a.camel.yaml"))

    assert (run.returncode, run.stdout) == (1, "")
    assert "perod" in run.stderr


def test_the_command_saves_a_test_that_validates(kit, write):
    project = write({"orders.camel.yaml": ROUTES, "application.properties": "archive=log:a"})
    assert kit("scaffold", "test", "orders.camel.yaml", "--write").returncode == 0
    assert '"file:orders.camel.yaml"' in (project / "src/test/java/OrdersTest.java").read_text()
    assert kit("scaffold", "test", "orders.camel.yaml", "--write").returncode == 2

    checked = kit("validate", "src", "--camel-version", "4.22.3", "--fail-on", "warning")
    assert checked.returncode == 0, checked.stdout


@pytest.mark.parametrize(
    ("tool", "field", "more"),
    [
        ("camel_transform_route", "result", {"fromFormat": "yaml", "toFormat": "xml"}),
        ("camel_route_test_scaffold", "testCode", {}),
    ],
)
def test_a_large_file_only_comes_when_asked_for(ask, tool, field, more):
    routes = "".join(
        f"- from: {{uri: 'kafka:a{n}', steps: [to: 'kafka:b{n}']}}\n" for n in range(200)
    )

    unasked = ask(tool, route=routes, **more)
    assert len(json.dumps(unasked)) < 16_000
    assert (field in unasked, unasked["complete"]) == (False, False)

    whole = ask(tool, route=routes, limit=unasked["total"], **more)
    assert whole["complete"] and re.search("kafka[:-]b199", whole[field])

    first = ask(tool, route=routes, limit=700, **more)
    rest = ask(tool, route=routes, offset=first["nextOffset"], limit=10_000, **more)
    assert first[field] + rest[field] == whole[field]


def test_java_is_no_target(ask):
    refused = ask("camel_transform_route", route=ROUTES, fromFormat="yaml", toFormat="java")
    assert (refused["supported"], refused["note"]) == (
        False,
        "the target format must be YAML or XML",
    )


def test_the_services_are_those_of_the_versions_catalog(ask):
    def services(version):
        route = steps("- to: aws2-s3:a", "- to: jms:a", "- to: spring-rabbitmq:a", "- to: kafka:a")
        found = ask("camel_route_test_scaffold", route=route, camelVersion=version)
        return [(it["artifactId"], it.get("factory")) for it in found["testInfraServices"]]

    assert services("4.22.3") == [
        ("camel-test-infra-aws-v2", None),
        ("camel-test-infra-artemis", "ArtemisServiceFactory"),
        ("camel-test-infra-rabbitmq", "RabbitMQServiceFactory"),
        ("camel-test-infra-kafka", "KafkaServiceFactory"),
    ]
    assert services("4.0.0") == []


def test_the_builds_own_junit_is_kept(ask, write):
    build = pom("4.22.3", "main", "core", "yaml-dsl", "test-main-junit5")
    route = steps("- to: log:a")
    write({"pom.xml": build, "src/main/resources/camel/a.yaml": route})
    scaffold = ask("camel_route_test_scaffold", route=route)
    assert scaffold["mavenDependencies"][0]["artifactId"] == "camel-test-junit5"
