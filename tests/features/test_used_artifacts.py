import pytest

from kit.features.audit import used_by_routes
from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications
from kit.semantics.model import semantics_of
from tests.marked_projects import steps


@pytest.fixture
def used(write):
    def run(step):
        folder, repositories = write({"a.camel.yaml": steps(step)}), Repositories()
        [application] = find_applications([folder], BindingRequest(None, "4.22.3"), repositories)
        return used_by_routes(semantics_of(application, repositories))

    return run


@pytest.mark.parametrize(
    ("step", "artifact"),
    [
        ("- unmarshal: {json: {}}", "camel-jackson"),
        ("- unmarshal: {yaml: {library: SnakeYAML}}", "camel-snakeyaml"),
        ("- unmarshal: {bindy: {type: Csv, classType: a.B}}", "camel-bindy"),
        ("- unmarshal: {avro: {library: Jackson}}", "camel-jackson-avro"),
        ("- to: dataformat:jaxb:unmarshal", "camel-jaxb"),
        ("- to: language:groovy:1", "camel-groovy"),
        ("- setBody: {language: {language: mvel, expression: a}}", "camel-mvel"),
        ("- setBody: {method: {ref: a}}", "camel-bean"),
        ("- bean: {ref: a}", "camel-bean"),
        ("- to: netty4:tcp://a", "camel-netty4"),
    ],
)
def test_an_artifact_counts_however_a_route_names_it(used, step, artifact):
    assert artifact in used(step)
