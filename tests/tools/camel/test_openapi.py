import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.routes.openapi.document import containers
from kit.tools.registry import call
from kit.tools.results import as_json

PETS = (Path(__file__).parents[2] / "features" / "scaffolds" / "pets.yaml").read_text()
PETS_JSON = json.dumps(yaml.safe_load(PETS))
PET = "#/components/schemas/Pet"


def ask(tool, spec, **arguments):
    project = Project(Path(__file__).parent, Repositories())
    return as_json(call(f"camel_openapi_{tool}", {"spec": spec, **arguments}, project))


def codes(result, severity="errors"):
    return {message["code"] for message in result[severity]}


@pytest.mark.parametrize("spec", [PETS, PETS_JSON, "\ufeff" + PETS_JSON])
@pytest.mark.parametrize("version", ["3.0.3", "3.1.0"])
def test_a_right_contract_is_valid(spec, version):
    result = ask("validate", spec.replace("3.0.3", version))
    assert (result["status"], result["valid"], result["operationCount"]) == ("VERIFIED", True, 3)
    assert codes(result, "warnings") == {"MISSING_OPERATION_ID"}


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("openapi: 3.0.3", "swagger: '2.0'", "UNSUPPORTED_VERSION"),
        ("paths:", "paths: [", "UNREADABLE"),
        ("paths:", "paths: {}\nx-paths:", "NO_PATHS"),
        ("title: Pets, ", "", "SCHEMA"),
        ("    Pet:", "    Dog:", "UNRESOLVED_REF"),
        ("    Pet:", f"    Pet: {{$ref: '{PET}'}}\n    Dog:", "UNRESOLVED_REF"),
        ('"no"', "listPets", "DUPLICATE_OPERATION_ID"),
        ("name: id", "name: key", "PATH_PARAMETER"),
        ("paths:", "security: [staff: []]\npaths:", "UNDECLARED_SECURITY"),
    ],
)
def test_each_kind_of_error(old, new, code):
    result = ask("validate", PETS.replace(old, new))
    assert (result["status"], result["valid"], codes(result)) == ("INVALID", False, {code})


def test_a_schema_error_names_the_innermost_place():
    [error] = ask("validate", PETS.replace("type: integer", "type: int"))["errors"]
    assert error["path"] == "/paths/~1pets~1{id}/parameters/0/schema/type"


def test_another_document_is_not_read_and_leaves_the_verdict_open():
    result = ask("validate", PETS.replace(PET, "pet.yaml#/Pet"))
    assert (result["status"], result["valid"]) == ("UNVERIFIED", False)
    assert "EXTERNAL_REF" in codes(result, "warnings")


@pytest.mark.parametrize("depth", [300, 100_000])
def test_deep_nesting_is_refused(depth):
    assert "limit" in ask("validate", '{"a":' * depth + "1" + "}" * depth)["errors"][0]["message"]


@given(st.data(), st.sampled_from([None, 1, "a", [], [1], {}, {"$ref": 1}, {"$ref": "#"}]))
def test_no_wrong_type_breaks_a_tool(data, value):
    document = json.loads(
        PETS_JSON.replace("3.0.3", data.draw(st.sampled_from(["3.0.3", "3.1.0"])))
    )
    container = data.draw(st.sampled_from([each for _, each in containers(document)]))
    keys = list(container) if isinstance(container, dict) else range(len(container))
    container[data.draw(st.sampled_from(keys))] = value
    for tool in ("validate", "scaffold", "mock_guidance"):
        assert "inside kit" not in ask(tool, json.dumps(document)).get("reason", "")


def test_the_scaffold_names_routes_as_camel_does_and_validates(kit, write):
    routes = ask("scaffold", PETS, specFilename="my # pets.yaml")["yaml"]
    rest, *stubs = yaml.safe_load(routes)
    assert rest["rest"]["openApi"] == {
        "specification": "my # pets.yaml",
        "missingOperation": "fail",
    }
    assert [stub["route"]["from"]["uri"] for stub in stubs] == [
        "direct:listPets",
        "direct:no",
        "direct:GENOPID_GET.pets._id_",
    ]

    write({"my # pets.yaml": PETS, "api.camel.yaml": routes})
    checked = kit("validate", "--camel-version", "4.22.3", "--fail-on", "unverified")
    assert checked.returncode == 0, checked.stdout


def test_an_id_that_no_route_can_have_gets_no_stub():
    spec = PETS.replace("listPets", "'list?x={{secret}}'")
    assert codes(ask("scaffold", spec)) == {"UNROUTABLE_OPERATION_ID"}

    mocked = ask("scaffold", spec, missingOperation="mock")
    assert (mocked["unrouted"], "secret" in mocked["yaml"]) == (["GET /pets"], False)
    with pytest.raises(UsageError):
        ask("scaffold", PETS, specFilename="a\n- from: x")


def test_mock_files_are_named_like_real_requests():
    files = ask("mock_guidance", PETS)["mockFiles"]
    pet = {"name": "Rex", "born": "2024-01-01"}
    assert {each["filePath"]: json.loads(each["exampleContent"]) for each in files} == {
        "camel-mock/pets.json": [pet],
        "camel-mock/pets/7.json": pet,
    }
    assert "POST" in files[0]["note"]
    assert ask("mock_guidance", PETS, mode="fail")["mockFiles"] == []


def test_the_commands_write_routes_and_only_files_below_the_mock_folder(kit, write):
    project = write({"api/pets.yaml": PETS.replace("/pets:", "/../../pets:")})
    assert "specification: pets.yaml" in kit("scaffold", "openapi", "api/pets.yaml").stdout
    assert kit("scaffold", "mocks", "api/pets.yaml").returncode == 0
    assert list(project.rglob("*.json")) == [project / "api/camel-mock/pets/7.json"]


def contract_of(operations, version="1"):
    paths = {f"/p{number}": {"get": each} for number, each in enumerate(operations)}
    info = {"title": "Shop", "version": version}
    return json.dumps({"openapi": "3.0.3", "info": info, "paths": paths})


def test_a_number_in_the_place_of_text_stops_nothing():
    spec = contract_of([{"operationId": 12, "responses": {"200": {"description": 200}}}], 1.0)

    verdict = ask("validate", spec)
    assert (verdict["valid"], codes(verdict, "warnings")) == (True, {"UNQUOTED_TEXT"})
    assert "uri: direct:12\n" in ask("scaffold", spec)["yaml"]
    assert codes(ask("validate", spec.replace("1.0}", "[1]}"))) == {"SCHEMA"}


def test_large_files_only_come_when_asked_for():
    content = {"application/json": {"example": ["some words"] * 2_000}}
    large = {"responses": {"200": {"description": "A list", "content": content}}}
    spec = contract_of([large] + [{"responses": {"204": {"description": "None"}}}] * 100)

    scaffold, mocks = ask("scaffold", spec), ask("mock_guidance", spec)
    assert max(len(json.dumps(scaffold)), len(json.dumps(mocks))) < 16_000
    assert "yaml" not in scaffold and "exampleContent" not in mocks["mockFiles"][0]

    assert ask("scaffold", spec, limit=scaffold["total"])["yaml"].count("- route:") == 101
    [file] = ask("mock_guidance", spec, limit=1)["mockFiles"]
    assert len(json.loads(file["exampleContent"])) == 2_000
