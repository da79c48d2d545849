"""Real Mermaid renders what `kit graph` prints, with users' words as they were written."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.cli.test_graph import SHARED, chain

INSTALL = Path(__file__).parents[2] / "build" / "mermaid"
PACKAGES = ("mermaid@11.17.2", "jsdom@24.1.3")

ROUTE_IDS = [
    "end",
    'say "hi" <b>now</b> &amp; #35;',
    "`a` **b** _c_ [d](e) $$x$$",
    "%%{init: {}}%% a --> b; c | d",
    "fa:fa-car style a fill:#f00;",
    "classDef a fill:#f00; www.example.org",
    "Zürich 注文 a\\nb",
]


@pytest.fixture(scope="module")
def render():
    if not (INSTALL / "node_modules" / "mermaid").is_dir():
        quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
        subprocess.run(["npm", "install", "--prefix", INSTALL, *quietly, *PACKAGES], check=True)
    script = shutil.copy(Path(__file__).with_name("render.mjs"), INSTALL)

    return lambda chart: json.loads(subprocess.check_output(["node", script], input=chart.encode()))


def test_words_that_mermaid_would_act_on_are_shown_as_written(render, write, kit):
    target = "https://example.org/a_b_c/*"
    routes = [
        {"route": {"id": id, "from": {"uri": f"direct:in{number}", "steps": [{"to": target}]}}}
        for number, id in enumerate(ROUTE_IDS)
    ]
    write({"a.camel.yaml": json.dumps(routes, ensure_ascii=False)})

    picture = render(kit("graph", "--format", "mermaid").stdout)

    expected = {f"route {id}" for id in ROUTE_IDS} | {target}
    assert expected - set(picture["labels"]) == set()
    assert picture["arrows"] == 2 * len(ROUTE_IDS)


def test_real_applications_render(render, shared, kit):
    chart = kit("graph", "--format", "mermaid", cwd=shared / "projects/jbang-examples").stdout
    assert render(chart)["arrows"] == chart.count(" --> ") > 100


def test_the_largest_chart_renders(render, write, kit):
    write({f"f{number:03}.camel.yaml": chain(number, number) for number in range(300)})
    write({"a.camel.yaml": SHARED})
    chart = kit("graph", "--format", "mermaid").stdout
    assert render(chart)["arrows"] == chart.count(" --> ") > 495
