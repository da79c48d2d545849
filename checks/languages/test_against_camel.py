"""kit's parsers of languages, against the real ones. Raise LANGUAGE_SAMPLES for a long round."""

import json
import os
import re

import pytest

from checks.languages.oracle import verdicts
from checks.languages.samples import other_samples, simple_samples
from kit.routes.languages.java_regex import regex_error
from kit.routes.languages.jsonpath import jsonpath_error
from kit.routes.languages.xpath import xpath_error
from kit.routes.placeholders import resolve_placeholders
from kit.routes.simple.parser import parse_simple
from tests.routes.catalogs import catalog_of

SEED = int(os.environ.get("LANGUAGE_SEED", 1))
COUNT = int(os.environ.get("LANGUAGE_SAMPLES", 2000))

# Failures that come from the oracle's small class path and empty registry.
ENVIRONMENT = re.compile(
    "No language|ClassNotFound|simple-function-factory|Cannot find|NoSuchBean|No bean|No custom"
    "|Property with key"
)

# Camel evaluates these lazily, so that a broken part may be out of the oracle's messages' reach.
BRANCHES = re.compile(r"&&|\|\||\?|in ")


def branches_of(kind, text):
    operands = [(kind, part) for part in re.split(r" (?:&&|\|\||\?:?|:) +", text)]
    functions = re.findall(r"\$\{(?:[^{}]|\{[^{}]*\})*\}", text)
    return [each for each in operands if each[1][:1] == "$"] + [
        ("expression", f) for f in functions
    ]


@pytest.mark.parametrize("version", ["4.22.3", "4.18.1", "4.14.9", "4.0.0"])
def test_simple(version):
    samples = simple_samples(SEED, COUNT)
    catalog = catalog_of(version)

    false_errors, unreached, refused, missed = [], [], 0, []
    for (kind, text), verdict in zip(samples, verdicts(version, samples), strict=True):
        errors = parse_simple(text, catalog, predicate=kind == "predicate").errors
        if errors and verdict == "ok":
            (unreached if BRANCHES.search(text) else false_errors).append((kind, text))
        elif verdict.startswith("start") and not ENVIRONMENT.search(verdict):
            refused += 1
            missed += [] if errors else [text]

    # Each of those has to have a branch that Camel refuses when it stands alone.
    branches = {sample: branches_of(*sample) for sample in unreached}
    asked = [branch for each in branches.values() for branch in each]
    accepted = {
        b for b, verdict in zip(asked, verdicts(version, asked), strict=True) if verdict == "ok"
    }
    false_errors += [sample for sample, each in branches.items() if accepted.issuperset(each)]

    print(f"{version}: {len(samples)} texts, {refused} refused at start, {len(missed)} missed")
    assert not false_errors, str(false_errors)
    assert len(missed) <= refused / 100, missed


@pytest.mark.parametrize(
    ("kind", "find_error"),
    [("regex", regex_error), ("xpath", xpath_error), ("jsonpath", jsonpath_error)],
)
def test_other_languages_have_no_false_error(kind, find_error):
    samples = other_samples(kind, SEED, COUNT)
    answers = dict(zip(samples, verdicts("4.22.3", samples), strict=True))
    reported = {text: answer for (_, text), answer in answers.items() if find_error(text)}

    refused = sum(answer != "ok" for answer in answers.values())
    print(f"{kind}: {len(samples)} texts, {refused} refused, {len(reported)} found")
    assert [text for text, answer in reported.items() if answer == "ok"] == []
    assert len(reported) > refused / 5


def test_shared_cases(shared):
    cases = map(json.loads, (shared / "cases/catalog.jsonl").read_text().splitlines())
    simple = [case for case in cases if case["kind"].startswith("simple")]
    assert simple

    for case in simple:
        predicate = case["kind"] == "simple-predicate"
        text = resolve_placeholders(case["input"], lambda key: None).value
        parsed = parse_simple(text, catalog_of("4.22.3"), predicate=predicate)
        assert bool(parsed.errors) == (case["expect"] == "error"), case
