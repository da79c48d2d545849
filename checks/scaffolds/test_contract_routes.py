"""Real Camel loads an OpenAPI scaffold, and starts its routes."""

from pathlib import Path

from checks.judge.driver import judge_files
from kit.features.scaffolds.contract_routes import MissingOperation, contract_routes, rest_block
from kit.routes.openapi.review import review
from kit.sources.source import Source

PETS = Path(__file__).parents[2] / "tests" / "features" / "scaffolds" / "pets.yaml"


def test_the_scaffold_starts_as_far_as_the_judge_has_jars():
    contract = review(Source.read(PETS))
    routes = contract_routes(contract, PETS.name, MissingOperation.FAIL)
    only_stubs = routes.removeprefix(rest_block(PETS.name, MissingOperation.FAIL))

    whole, stubs = judge_files([{"a.camel.yaml": routes}, {"a.camel.yaml": only_stubs}], model=True)

    # The judge has no camel-rest-openapi, so that must be what Camel misses.
    assert "rest-openapi" in whole.causes[-1], whole.causes
    assert stubs.accepted, stubs.causes
    assert stubs.model.count("<from ") == len(contract.operations) == 3
