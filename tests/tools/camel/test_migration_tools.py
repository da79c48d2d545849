"""The tools for upgrades, dependencies and diagnosis, as a client calls them."""

import json

import pytest

from kit.errors import UsageError
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools import registry
from kit.tools.results import as_json
from tests.features.diagnosis.test_diagnosis import ROUTES, TRACE
from tests.features.upgrade.test_report import pom, route

KARAF = pom(
    "2.25.4", "core", "blueprint", "http4", "jms", more="<db.password>hunter2</db.password>"
)
PARENT = pom("4.18.1", "main").replace("<artifactId>a<", "<artifactId>top<")
CHILD = """<project><artifactId>child</artifactId>
<parent><groupId>a</groupId><artifactId>top</artifactId><version>1</version>
<relativePath>{}</relativePath></parent></project>"""


@pytest.fixture
def call(write, tmp_path):
    write({"project/.camel-kit/config.properties": "project.camelVersion=4.14.9\n"})

    def call_tool(name, repos=None, **arguments):
        project = Project(tmp_path / "project", Repositories(repos))
        result = as_json(registry.call(f"camel_{name}", arguments, project))
        assert len(json.dumps(result, separators=(",", ":"))) <= 16_000
        return result

    return call_tool


def test_analyze(call):
    result = call("migration_analyze", pomContent=KARAF)
    assert (result["camelVersion"], result["majorVersion"]) == ("2.25.4", 2)
    assert result["runtimeType"] == "karaf"
    assert "camel-blueprint is not in Camel 4.22.3" in result["warnings"]
    assert "hunter2" not in json.dumps(result)


def test_a_war_is_not_wildfly(call):
    war = pom("4.14.9", "servlet", more="<packaging>war</packaging>")
    assert call("migration_analyze", pomContent=war)["runtimeType"] == "main"


def test_a_modules_parent_is_read_inside_the_project_only(call, write, tmp_path):
    inside, outside = CHILD.format("../pom.xml"), CHILD.format(tmp_path / "elsewhere" / "pom.xml")
    write({"project/pom.xml": PARENT, "project/child/pom.xml": inside})
    assert call("migration_analyze", pomContent=inside)["camelVersion"] == "4.18.1"

    (tmp_path / "project" / "pom.xml").unlink()
    write({"elsewhere/pom.xml": PARENT, "project/child/pom.xml": outside})
    assert call("migration_analyze", pomContent=outside)["status"] == "UNVERIFIED"


def test_a_poms_own_repository_is_never_used(call, write, tmp_path):
    write({f"repository/{Coordinate('a', 'top', '1', 'pom').path}": PARENT})
    address = (tmp_path / "repository").as_uri()
    named = f"<repositories><repository><url>{address}</url></repository></repositories></project>"
    child = CHILD.format("").replace("</project>", named)

    assert call("migration_analyze", pomContent=child)["status"] == "UNVERIFIED"
    assert call("migration_analyze", address, pomContent=child)["camelVersion"] == "4.18.1"


@pytest.mark.parametrize("text", ["<project>", "plugins { id 'java' }", "<routes/>"])
def test_what_is_no_pom_is_refused(call, text):
    with pytest.raises(UsageError, match="pomContent"):
        call("dependency_check", pomContent=text)


def test_wildfly_karaf(call):
    result = call("migration_wildfly_karaf", pomContent=KARAF, targetRuntime="spring-boot")
    assert [
        each.get("replacement", "").rpartition(":")[2] for each in result["dependencyMapping"]
    ] == [
        "camel-spring-boot-starter",
        "",
        "camel-http-starter",
        "camel-jms-starter",
    ]


def test_wildfly_karaf_without_the_platform_still_reads_the_pom(call):
    result = call("migration_wildfly_karaf", pomContent=KARAF, targetVersion="3.99.0")
    assert (result["status"], result["sourceRuntime"]) == ("UNVERIFIED", "karaf")
    assert ":3.99.0:create" in result["archetypeCommand"]


@pytest.mark.parametrize(
    ("components", "java", "status"),
    [
        ("camel-kafka, timer, camel-core", "17", "VERIFIED"),
        ("camel-kafka", "11", "INVALID"),
        ("camel-stomp-starter", "21", "INVALID"),
        ("nonesuch", "21", "UNVERIFIED"),
    ],
)
def test_compatibility_reads_the_components(call, components, java, status):
    versions = {"currentVersion": "4.14.9", "targetVersion": "4.22.3", "javaVersion": java}
    result = call("migration_compatibility", camelComponents=components, **versions)
    assert (result["status"], result["compatible"]) == (status, status == "VERIFIED")


def test_compatibility_of_the_project_pages(call, write):
    write({"project/a.camel.yaml": route(*["to: stomp:a"] * 400)})
    result = call("migration_compatibility", targetVersion="4.22.3")
    assert result["blockers"][0].startswith("a.camel.yaml:4: the component 'stomp'")
    assert (result["total"], result["complete"]) == (400, False)


def test_recipes_are_the_runtimes_own(call):
    result = call("migration_recipes", runtime="spring-boot", targetVersion="4.22.77", dryRun=False)
    assert result["status"] == "UNVERIFIED"
    assert result["mavenCommands"][0].endswith("CamelSpringBootMigrationRecipe")
    assert "plugin:run " in result["mavenCommands"][0]


def test_no_guide_proves_no_absence(call):
    assert call("migration_guide_search", query="zzzz")["status"] == "UNVERIFIED"


def test_dependency_check(call, write, tmp_path):
    # A repository of leaves, so that the tree resolves on a machine with no Camel POMs.
    for module in ("main", "direct"):
        coordinate = Coordinate("org.example", f"camel-{module}", "1", "pom")
        write({f"repository/{coordinate.path}": pom("1")})
    text = pom("1", "main", "direct").replace("org.apache.camel", "org.example")
    routes = route("to: kafka:a", "marshal: {csv: {}}", "setBody: {jq: .a}")

    repository = (tmp_path / "repository").as_uri()
    result = call("dependency_check", repository, pomContent=text, routes=routes)

    missing = {each["artifactId"] for each in result["missingDependencies"]}
    assert missing == {"camel-kafka", "camel-csv", "camel-jq"}
    assert (result["status"], result["summary"]["healthy"]) == ("INVALID", False)


def test_dependency_check_finds_mixed_versions(call):
    text = pom("4.18.1", "main", "jms").replace(
        "jms</artifactId><version>4.18.1", "jms</artifactId><version>4.18.10"
    )
    result = call("dependency_check", pomContent=text, camelVersion="4.22.3")
    assert [each["artifactId"] for each in result["versionConflicts"]] == ["camel-jms"]
    assert result["versionStatus"]["status"] == "outdated"


def test_diagnose(call, write):
    write({"project/a.camel.yaml": ROUTES})
    result = call("error_diagnose", error=TRACE)
    assert (result["status"], result["routeId"]) == ("INVALID", "orders")
    assert result["locations"] == [{"file": "a.camel.yaml", "line": 12, "column": 15}]
    assert "/4.14.x/kafka-component" in result["identifiedComponents"][0]["documentationUrl"]


def test_diagnose_needs_no_catalog_for_the_cause(call):
    result = call("error_diagnose", error=TRACE, camelVersion="4.99.0")
    assert (result["status"], result["rootCause"]["subject"]) == ("UNVERIFIED", "broker")


def test_a_long_chain_fits_a_result(call):
    trace = (
        "a.BException: x\n"
        + f"Caused by: a.CException: {'語 ' * 3000}\n" * 50
        + TRACE.partition("more\n")[2]
    )
    assert call("error_diagnose", error=trace)["rootCause"]["kind"] == "unknown-option"


def test_translate_masks_all_but_what_will_be_saved(call):
    text = "spring.datasource.password=hunter2\nspring.jpa.show-sql=true"
    result = call(
        "properties_translate", properties=text, fromRuntime="springboot", toRuntime="quarkus"
    )
    assert result["properties"][0]["translated"] == "quarkus.datasource.password=hunter2"
    assert json.dumps(result).count("hunter2") == 1
    assert result["withoutEquivalent"] == ["spring.jpa.show-sql"]


def test_a_path_finds_the_parent_of_a_pom_that_is_not_saved_yet(call, write):
    child = CHILD.format("../pom.xml")
    write({"project/pom.xml": PARENT, "project/child/pom.xml": child})
    edited = child.replace("</project>", "<name>Edited</name></project>")

    result = call("dependency_check", pomContent=edited, path="child")
    assert result["projectInfo"]["camelVersion"] == "4.18.1"


def test_a_pom_is_not_healthy_by_a_guessed_version(call, tmp_path):
    (tmp_path / "project/.camel-kit/config.properties").unlink()
    result = call("dependency_check", pomContent=pom("1"))
    assert (result["status"], result["summary"]["healthy"]) == ("UNVERIFIED", False)


def test_an_artifact_with_no_scheme_is_called_a_module(call):
    result = call(
        "migration_compatibility",
        currentVersion="4.0.0",
        targetVersion="4.22.3",
        camelComponents="camel-elytron",
    )
    assert result["blockers"] == ["the module 'elytron' is not in Camel 4.22.3"]
