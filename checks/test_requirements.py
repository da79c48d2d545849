"""Real Camel, on exactly the build's jars, refuses to start where kit says that a need is unmet."""

import subprocess
from pathlib import Path

from checks.judge.driver import write_project
from kit.class_path.application_jars import class_path
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications
from tests.marked_projects import report_of, steps
from tests.validation.rules.test_services import PROPERTIES, ROUTE, bean, camel, pom

RULES = ("missing-dependency", "missing-service")
SAGA = "org.apache.camel.saga.InMemorySagaService"


def route(*lines):
    return steps(*lines, "- log: done", consumer="direct:a")


def logged(text):
    return route(f"- log: '{text}'")


# Each has a route, its modules, its properties, and a word of Camel's refusal if it refuses.
CASES = [
    (logged("${body[id]}"), [], "", "bean"),
    (logged("${body[id]}"), ["bean"], "", None),
    (logged("${header.order.id}"), [], "", "bean"),
    (logged("${exception.stackTrace}"), [], "", "bean"),
    (logged("${bodyAs(String).length()}"), [], "", "bean"),
    (logged("${header[a]} ${headers.size()} ${exception.stacktrace}"), [], "", None),
    (logged("${xpath(/a)}"), [], "", "xpath"),
    (logged("${base64Encode(a)}"), [], "", "camel-base64"),
    (route("- bean: {beanType: java.lang.Object, method: toString}"), [], "", "camel-bean"),
    (route(), [], "camel.server.enabled=true", "camel-platform-http-main"),
    (route(), [], "camel.server.port=8080", None),
    (route("- to: 'sql:select 1'"), ["sql"], "", "dataSource"),
    (route("- transacted: {}"), ["sql"], "", "TransactionManager"),
    (route("- saga: {}"), [], "", "SagaService"),
    (bean(SAGA) + route("- saga: {}"), [], "", None),
]


def test_kit_and_camel_agree(tmp_path):
    listings, has_error = [], []
    for number, (text, modules, properties, _) in enumerate(CASES):
        folder = tmp_path / str(number)
        files = {"pom.xml": pom(*camel("direct", *modules)), ROUTE: text, PROPERTIES: properties}
        write_project(folder, files)
        findings = report_of(folder, version=None).findings
        has_error.append(any(it.rule in RULES and it.level == "error" for it in findings))

        [application] = find_applications([folder], BindingRequest(), Repositories())
        jars = class_path(application, Repositories())
        assert jars.is_complete, jars.reason
        entries = [folder / "src/main/resources", *(jar.path for jar in jars.jars)]
        listings.append(tmp_path / f"{number}.txt")
        listings[-1].write_text("\n".join(map(str, entries)))

    starter = Path(__file__).parent / "judge" / "Starter.java"
    command = ["java", "-XX:TieredStopAtLevel=1", starter, *listings]
    verdicts = subprocess.run(command, capture_output=True, text=True, check=True).stdout

    for case, verdict, is_error in zip(CASES, verdicts.splitlines(), has_error, strict=True):
        refusal = case[-1]
        assert (refusal or "started") in verdict, case
        assert is_error is bool(refusal), case
