"""Each mistake gives its one finding, and its mended twin none."""

import pytest

from tests.marked_projects import report_of
from tests.validation.pitfalls.applications import APPLICATIONS
from tests.validation.pitfalls.case import IMPORTS, version
from tests.validation.pitfalls.cases import ARTIFACTS, CASES
from tests.validation.rules.test_services import pom

NAMES = ("camel-core", "camel-main", *ARTIFACTS)
POM = pom(*(it if ":" in it else f"org.apache.camel:{it}:4.22.3" for it in NAMES))


@pytest.mark.parametrize("is_right", [False, True], ids=["wrong", "right"])
@pytest.mark.parametrize("name", CASES)
def test_a_mistake_is_found_and_its_twin_passes(write, name, is_right):
    case = CASES[name]
    builder = (
        f"package shop;{IMPORTS}public class Routes extends RouteBuilder {{\n{case.classes}\n"
        f"public void configure() throws Exception {{\n{case.code}\n}} }}"
    )
    files = {f"src/main/resources/{path}": text for path, text in case.files.items()}
    files |= {"pom.xml": POM, "src/main/java/shop/Routes.java": builder}
    files["src/main/resources/application.properties"] = "camel.main.name = shop"
    folder = write({version(k, is_right): version(v, is_right) for k, v in files.items()})

    findings = [it for it in report_of(folder, version=None).findings if it.level != "unverified"]
    found = [(it.level, it.rule) for it in findings]
    assert found == ([] if is_right else [(case.level, case.rule)]), findings


@pytest.mark.parametrize("is_right", [False, True], ids=["wrong", "right"])
@pytest.mark.parametrize("name", APPLICATIONS)
def test_a_mistake_in_the_wiring_is_an_error(write, name, is_right):
    findings = report_of(write(APPLICATIONS[name].files(is_right)), version=None).findings
    errors = [each.rule for each in findings if each.level == "error"]
    assert errors == ([] if is_right else [APPLICATIONS[name].rule]), findings
    assert not is_right or all(each.level == "unverified" for each in findings), findings
