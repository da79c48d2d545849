from pathlib import Path

import pytest

from tests.marked_projects import assert_marked

RULES = ["missing-operation"]
PETS = (Path(__file__).parents[2] / "features" / "scaffolds" / "pets.yaml").read_text()
POM = "<project><groupId>a</groupId><artifactId>b</artifactId><version>1</version></project>"
OTHERS = """\
- from: {uri: "direct://no", steps: [log: a]}
- from: {uri: direct, parameters: {name: GENOPID_GET.pets._id_}, steps: [log: a]}
"""


def project(options="", mark="", routes="", properties="", folder="src/main/resources/"):
    rest = f"- rest: {{openApi: {{specification: '{{{{api}}}}'{options}}}}}  {mark}\n"
    return ({"pom.xml": POM} if folder else {}) | {
        f"{folder}pets.yaml": PETS,
        f"{folder}camel/api.camel.yaml": rest + OTHERS + routes,
        f"{folder}application.properties": f"api=classpath:pets.yaml\n{properties}",
    }


def test_an_operation_without_a_route(write):
    routes = '- from: {uri: "direct:listPet", steps: [log: a]}'
    files = project(mark="# error: missing-operation", routes=routes)
    [finding] = assert_marked(write(files), RULES)
    assert "'direct:listPets', for 'GET /pets', but one consumes from" in finding.message


@pytest.mark.parametrize(
    "given",
    [
        {"options": ", missingOperation: mock"},
        {"options": ", missingOperation: '{{mode}}'", "properties": "mode=ignore"},
        {"options": ", disabled: true"},
        {"properties": "camel.component.rest-openapi.missing-operation=ignore"},
        {"routes": '- from: {uri: "direct:listPets", steps: [log: a]}'},
        {"routes": '- from: {uri: "direct:{{env:NAME}}", steps: [log: a]}'},
        {"properties": "camel.main.profile=dev", "mark": "# warning: missing-operation"},
        {"folder": "", "mark": "# warning: missing-operation"},
        {"folder": "", "options": ", missingOperation: fail", "mark": "# error: missing-operation"},
    ],
)
def test_it_follows_what_camel_is_told_to_do(write, given):
    assert_marked(write(project(**given)), RULES)


def test_a_route_in_java_counts(write):
    code = """
        import org.apache.camel.builder.RouteBuilder;
        public class Pets extends RouteBuilder {
            public void configure() { from("direct:listPets").log("a"); }
        }
    """
    assert_marked(write(project() | {"src/main/java/Pets.java": code}), RULES)


def test_a_contract_that_cannot_be_read_is_unverified(write):
    files = project(mark="# unverified: missing-operation")
    assert_marked(write(files | {"src/main/resources/pets.yaml": "paths: ["}), RULES)
