import ast
from pathlib import Path

import pytest

import kit
from kit.catalog_data import behaviours
from kit.catalog_data.behaviours import Releases

KIT = Path(kit.__file__).parent
RANGES = {name: it for name, it in vars(behaviours).items() if isinstance(it, Releases)}


def releases_named_in(code):
    """The lines with a tuple such as (4, 18) or (4, 18, 1). `in (3, 4)` tests for a member."""
    nodes = list(ast.walk(ast.parse(code)))
    comparisons = (it for it in nodes if isinstance(it, ast.Compare))
    members = [it.comparators[0] for it in comparisons if isinstance(it.ops[0], ast.In | ast.NotIn)]
    exempt = {inner for it in members for inner in ast.walk(it)}
    return sorted(
        node.lineno
        for node in nodes
        if isinstance(node, ast.Tuple) and len(node.elts) in (2, 3) and node not in exempt
        if all(type(getattr(it, "value", None)) is int for it in node.elts)
        if node.elts[0].value == 4
    )


def test_the_search_for_releases_finds_them():
    assert releases_named_in("a = release >= (4, 18)\nB = (4, 3, 1)\nc = n in (4, 5)") == [1, 2]


def test_no_other_module_names_a_release_of_camel():
    # Citrus has version numbers of its own.
    modules = (it for it in KIT.rglob("*.py") if it.parent.name != "citrus")
    named = {it.name for it in modules if releases_named_in(it.read_text(encoding="utf-8"))}
    assert named == {"behaviours.py"}


def test_every_range_is_used():
    code = "".join(it.read_text(encoding="utf-8") for it in KIT.rglob("*.py"))
    assert [name for name in RANGES if f"behaviours.{name}" not in code] == []


@pytest.mark.parametrize(
    ("release", "is_within"),
    [((4, 13, 9), False), ((4, 14, 0), True), ((4, 21, 7), True), ((4, 22, 0), False)],
)
def test_a_range_holds_whole_lines_of_releases(release, is_within):
    assert (release in Releases((4, 14), (4, 22))) is is_within


def test_comparing_with_a_new_release_switches_nothing_off():
    code = Path(behaviours.__file__).read_text(encoding="utf-8")
    raised = {}
    exec(code.replace(f"= {behaviours.FIRST_UNCOMPARED}\n", "= (4, 99)\n"), raised)
    assert raised["FIRST_UNCOMPARED"] == (4, 99)

    for release in [(4, minor, 0) for minor in range(40)]:
        assert all(release in raised[name] for name, it in RANGES.items() if release in it)
