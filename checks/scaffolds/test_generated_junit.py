"""The generated test compiles and passes under Maven, and fails once its route is broken."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools.registry import call

HERE = Path(__file__).parent
ROUTES = (HERE / "orders.camel.yaml").read_text()
WITHOUT_REST = ROUTES.partition("\n\n")[2]
BILLING = "- from: {uri: 'direct:billing', steps: [to: 'kafka:bills']}"
PROPERTIES = """
archive=kafka:archive
camel.component.kafka.brokers=127.0.0.1:1
camel.main.routesIncludePattern=classpath:camel/*
"""
BOOT_APPLICATION = """
package example.shop;

import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class Shop {}
"""


def maven_test(project):
    options = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    return subprocess.run(
        ["mvn", "--batch-mode", "test", f"-DargLine={options}"],
        cwd=project,
        env=os.environ | {"MAVEN_OPTS": options},
        capture_output=True,
        text=True,
        timeout=600,
    ).stdout


def as_xml(dependency):
    version = f"<version>{dependency.version}</version>" if dependency.version else ""
    return (
        f"<dependency><groupId>{dependency.group_id}</groupId>"
        f"<artifactId>{dependency.artifact_id}</artifactId>{version}"
        f"<scope>{dependency.scope}</scope></dependency>"
    )


@pytest.mark.parametrize(
    ("runtime", "file", "routes"),
    [
        ("main", "routes/orders.camel.yaml", ROUTES),
        ("spring-boot", "src/main/resources/camel/orders.camel.yaml", WITHOUT_REST),
    ],
    ids=["alone on main", "within a spring-boot application"],
)
def test_the_generated_test_runs_the_real_routes(runtime, file, routes, write):
    files = {file: routes, "src/main/resources/application.properties": PROPERTIES}
    if runtime == "spring-boot":
        files["src/main/resources/camel/billing.camel.yaml"] = BILLING
        files["src/main/java/example/shop/Shop.java"] = BOOT_APPLICATION
    project = write(files)
    pom = Path(shutil.copy(HERE / runtime / "pom.xml", project))

    arguments = {"route": routes, "runtime": runtime, "camelVersion": "4.22.3", "limit": 1000}
    scaffold = call("camel_route_test_scaffold", arguments, Project(project, Repositories()))
    assert scaffold.status == "VERIFIED", scaffold.findings
    needed = "".join(map(as_xml, scaffold.maven_dependencies))
    pom.write_text(pom.read_text().replace("<!-- test dependencies -->", needed))

    write({scaffold.test_file: scaffold.test_code})
    count = 5 if routes is ROUTES else 4
    output = maven_test(project)
    assert f"Tests run: {count}, Failures: 0, Errors: 0" in output, output

    write({file: routes.replace("file:/reports", "mock:nowhere")})
    output = maven_test(project)
    assert f"Tests run: {count}, Failures: 2, Errors: 0" in output, output
    assert "at mock:file-reports-daily, but got" in output
