"""One real call of every tool, with what it must answer, and the project that they are about.

tests/servers/test_every_tool.py and checks/test_every_tool.py make them, and benchmarks/tools.py
times them.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kit.knowledge_index.sources import folder
from tests.knowledge_machine import release

VERSION = "4.22.3"
ROUTES = """\
- route:
    id: orders
    from:
      uri: kafka:orders?brokers={{brokers}}
      steps:
        - unmarshal: {json: {}}
        - filter:
            simple: ${body[total]} > 100
            steps:
              - toD: sql:select * from customers where id = ${header.id}
              - to: kafka:reviews?brokers={{brokers}}
"""
PROJECT = {
    ".camel-kit/config.properties": f"project.camelVersion={VERSION}\ncitrus.version=5.0.0\n",
    "application.properties": "brokers=localhost:9092\n",
    "orders.camel.yaml": ROUTES,
}
SITE = {
    "manual/camel-4x-upgrade-guide-4_19.md": "# Upgrade Guide\n\n## Upgrading Camel 4.18 to 4.19"
    "\n\n### camel-kafka\n\nThe default of `lingerMs` is now 5.",
    "releases/release-4.8.0/index.md": release("4.8.0", ("CAMEL-100", "camel-jms leaks threads")),
}
CONTRACT = (Path(__file__).parent / "features/scaffolds/pets.yaml").read_text(encoding="utf-8")
TRACE = (
    "org.apache.camel.FailedToCreateRouteException: Failed to create route: orders\n"
    + "\tat org.apache.camel.reifier.RouteReifier.doCreateRoute(RouteReifier.java:240)\n" * 60
    + "Caused by: java.lang.IllegalArgumentException: Property with key [brokers] not found\n"
)


def pom(version, *modules, packaging="jar"):
    dependencies = "".join(
        f"<dependency><groupId>org.apache.camel</groupId><artifactId>camel-{module}</artifactId>"
        f"<version>{version}</version></dependency>"
        for module in modules
    )
    return (
        "<project><groupId>a</groupId><artifactId>a</artifactId><version>1</version>"
        f"<packaging>{packaging}</packaging><dependencies>{dependencies}</dependencies></project>"
    )


KARAF = pom("2.25.4", "core", "blueprint", "http4", packaging="bundle")


class Call(NamedTuple):
    tool: str
    arguments: dict
    holds: Callable[[dict], object]
    status: str | None = "VERIFIED"
    """None where it depends on what the machine's Maven repository has."""

    @property
    def server(self):
        if self.tool.startswith("camel_docs_"):
            return "camel-knowledge"
        return self.tool.partition("_")[0]

    def make(self, client):
        result = client.call(self.tool, **self.arguments)
        assert self.status in (None, result["status"]), result
        assert self.holds(result), result


def lay_out(root):
    """Writes the project, indexes the site in the current cache, and returns the project."""
    for place, files in (("project", PROJECT), ("site", SITE)):
        for name, text in files.items():
            (root / place / name).parent.mkdir(parents=True, exist_ok=True)
            (root / place / name).write_text(text, encoding="utf-8")
    folder.collect(root / "site", VERSION, print)
    return root / "project"


def names(items, key="name"):
    return [item[key] for item in items]


ON_THE_CATALOG = [
    Call("camel_catalog_kamelets", {"filter": "timer", "kameletsVersion": "4.14.0"},
         lambda it: "timer-source" in names(it["kamelets"])),
    Call("camel_catalog_kamelet_doc", {"kamelet": "timer-source", "kameletsVersion": "4.14.0"},
         lambda it: "period" in names(it["options"])),
    Call("camel_catalog_components", {"filter": "kafka"},
         lambda it: "kafka" in names(it["components"])),
    Call("camel_catalog_component_doc", {"component": "kafka", "optionsFilter": "brokers"},
         lambda it: "brokers" in names(it["endpointOptions"])),
    Call("camel_catalog_component_maven", {"component": "smtp"},
         lambda it: (it["artifactId"], it["version"]) == ("camel-mail", VERSION)),
    Call("camel_catalog_dataformats", {"filter": "csv"},
         lambda it: "csv" in names(it["dataFormats"])),
    Call("camel_catalog_dataformat_doc", {"dataformat": "csv"},
         lambda it: "delimiter" in names(it["options"])),
    Call("camel_catalog_languages", {"filter": "json"},
         lambda it: "jsonpath" in names(it["languages"])),
    Call("camel_catalog_language_doc", {"language": "xpath"},
         lambda it: it["artifactId"] == "camel-xpath"),
    Call("camel_catalog_eips", {"filter": "split"},
         lambda it: "split" in names(it["eips"])),
    Call("camel_catalog_eip_doc", {"eip": "aggregate"},
         lambda it: "completionSize" in names(it["options"])),
    Call("camel_catalog_properties", {"group": "camel.health"},
         lambda it: "exposureLevel" in names(it["options"])),
    Call("camel_catalog_verify", {"items": ["kafka", "kafak"]},
         lambda it: names(it["records"], "status") == ["VERIFIED", "NOT_FOUND"], "NOT_FOUND"),
    Call("camel_component_properties", {"component": "seda"},
         lambda it: "queueSize" in names(it["componentProperties"])),
    Call("camel_version_list", {"lts": True},
         lambda it: set(names(it["versions"], "kind")) == {"lts"}),
    Call("camel_validate_route", {"uri": "kafka:orders?broker=a"},
         lambda it: it["findings"][0]["suggestion"] == "brokers", "INVALID"),
    Call("camel_validate_yaml_dsl", {"route": ROUTES.replace("filter", "fitler")},
         lambda it: it["findings"][0]["line"] == 7, "INVALID"),
    Call("camel_validate_project", {},
         lambda it: "sql-injection" in names(it["findings"], "rule")),
    Call("camel_configuration_validate", {"properties": "camel.main.shutdownTimeout=soon"},
         lambda it: it["summary"]["errors"] == 1, "INVALID"),
    Call("camel_transform_route", {"route": ROUTES, "fromFormat": "yaml", "toFormat": "xml"},
         lambda it: "<simple>${body[total]} > 100</simple>" in it["result"]),
    Call("camel_route_context", {"route": ROUTES},
         lambda it: names(it["components"]) == ["kafka", "sql"]),
    Call("camel_route_harden_context", {"route": ROUTES},
         lambda it: names(it["securityAnalysis"]["concerns"], "rule") == ["sql-injection"]),
    Call("camel_route_test_scaffold", {"route": ROUTES},
         lambda it: '"file:orders.camel.yaml"' in it["testCode"]),
    Call("camel_dependency_check", {"pomContent": pom(VERSION, "main", "kafka"), "routes": ROUTES},
         lambda it: "camel-sql" in names(it["missingDependencies"], "artifactId"), None),
    Call("camel_error_diagnose", {"error": TRACE},
         lambda it: names(it["locations"], "line") == [4, 11], "UNVERIFIED"),
    Call("camel_properties_translate",
         {"properties": "server.port=80", "fromRuntime": "spring-boot", "toRuntime": "quarkus"},
         lambda it: it["properties"][0]["translated"] == "quarkus.http.port=80"),
    Call("camel_migration_analyze", {"pomContent": KARAF},
         lambda it: (it["majorVersion"], it["runtimeType"]) == (2, "karaf")),
    Call("camel_migration_compatibility",
         {"camelComponents": "kafka,stomp", "currentVersion": "4.14.9", "targetVersion": VERSION},
         lambda it: "stomp" in it["blockers"][0] and "lingerMs" in str(it["warnings"]), "INVALID"),
    Call("camel_migration_compatibility", {"currentVersion": "4.14.9", "targetVersion": VERSION},
         lambda it: "orders.camel.yaml:11: the default of kafka's 'lingerMs'" in str(it)),
    Call("camel_migration_recipes", {"runtime": "main", "targetVersion": VERSION},
         lambda it: ":camel-upgrade-recipes:4.22.0 " in it["mavenCommands"][0], None),
    Call("camel_migration_guide_search",
         {"query": "lingerMs", "currentVersion": "4.18.1", "targetVersion": "4.19.0"},
         lambda it: it["results"][0]["sectionTitle"] == "camel-kafka", None),
    Call("camel_migration_wildfly_karaf", {"pomContent": KARAF, "targetRuntime": "spring-boot"},
         lambda it: it["dependencyMapping"][2]["replacement"].endswith(":camel-http-starter")),
    Call("camel_openapi_validate", {"spec": CONTRACT},
         lambda it: names(it["warnings"], "code") == ["MISSING_OPERATION_ID"]),
    Call("camel_openapi_scaffold", {"spec": CONTRACT},
         lambda it: "uri: direct:listPets" in it["yaml"]),
    Call("camel_openapi_mock_guidance", {"spec": CONTRACT},
         lambda it: "camel-mock/pets.json" in names(it["mockFiles"], "filePath")),
    Call("camel_docs_search", {"query": "kafka manual commit"},
         lambda it: "kafka-component" in it["results"][0]["url"]),
    Call("camel_docs_component_info", {"component": "kafka"},
         lambda it: it["match"] == "exact"),
    Call("camel_docs_read",
         {"url": "https://camel.apache.org/components/4.22.x/timer-component.html"},
         lambda it: "java.util.Timer" in str(it) or "timer fires" in str(it)),
    Call("camel_docs_cve_search", {"cve_id": "CVE-2025-27636"},
         lambda it: it["results"][0]["verdict"] == "not-affected"),
    Call("camel_docs_release_info", {"version": "4.8.0"},
         lambda it: "camel-jms leaks threads" in str(it["results"])),
    Call("camel_docs_jira_lookup", {"jira_id": "camel-100"},
         lambda it: it["results"][0]["source_version"] == "4.8.0"),
]  # fmt: skip

ON_THE_SMALL_MANUAL = [
    Call("citrus_docs_index", {"filter": "http", "version": "5.0.99"},
         lambda it: it["files"] == ["endpoint-http.adoc"]),
    Call("citrus_docs_page", {"kind": "function", "searchKey": "concat", "version": "5.0.99"},
         lambda it: "Joins." in it["adoc"] and "Adds." not in it["adoc"]),
]  # fmt: skip
"""They need tests/small_citrus.py: no copy of the real manual can be had."""

ON_ASSEMBLED_JARS = [
    Call("camel_catalog_examples", {"filter": "timer"},
         lambda it: "timer-log" in names(it["examples"])),
    Call("camel_catalog_example_file", {"example": "timer-log", "file": "timer-log.camel.yaml"},
         lambda it: "timer" in it["content"]),
    Call("citrus_catalog_actions", {"group": "http"},
         lambda it: "http-sendRequest" in names(it["components"], "fullName")),
    Call("citrus_catalog_action", {"name": "echo"},
         lambda it: "message" in names(it["properties"])),
    Call("citrus_catalog_action_schema", {"name": "sleep"},
         lambda it: "milliseconds" in str(it["propertiesSchema"])),
    Call("citrus_catalog_endpoints", {"filter": "kafka"},
         lambda it: any("kafka" in name for name in names(it["components"], "fullName"))),
    Call("citrus_catalog_endpoint", {"name": "http-client"},
         lambda it: "requestUrl" in names(it["properties"])),
    Call("citrus_catalog_endpoint_schema", {"name": "http-server"},
         lambda it: "port" in str(it["propertiesSchema"])),
]  # fmt: skip
"""They need checks/assembled_jars.py."""

CALLS = [*ON_THE_CATALOG, *ON_THE_SMALL_MANUAL, *ON_ASSEMBLED_JARS]
