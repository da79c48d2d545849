"""Completion, hover and definitions that depend on what the message holds at a step."""

import pytest

from kit.features.editing.navigation import definitions_at
from tests.features.editing.editor import Editor, java, xml
from tests.marked_projects import steps

CALLER = {
    "caller.camel.yaml": steps(
        "- setHeader: {name: orderId, constant: a}",
        "- setHeader: {name: gone, constant: a}",
        "- removeHeader: gone",
        "- setVariable: {name: total, constant: a}",
        "- setBody: {constant: a}",
        "- to: direct:in",
        "- setHeader: {name: later, constant: a}",
        consumer="file:in",
    )
}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.camel.yaml", steps('- log: "${header.‸}"', consumer="direct:in")),
        ("a.camel.yaml", steps('- log: "a ${headers[‸', consumer="direct:in")),
        ("a.camel.yaml", steps("- filter:\n    header: ‸", consumer="direct:in")),
        ("a.camel.yaml", steps("- toD: log:${header.‸", consumer="direct:in")),
        ("a.camel.xml", xml("<filter><simple>${header.‸", "</filter>", consumer="direct:in")),
        ("a.camel.xml", xml('<removeHeader name="‸', consumer="direct:in")),
        ("R.java", java('from("direct:in").log("${header.‸')),
        ("R.java", java('from("direct:in")\n.filter(header("‸\n.log("a");')),
    ],
)
def test_the_headers_are_those_that_reach_the_step(tmp_path, name, text):
    offered = Editor(tmp_path, CALLER | {name: text}).candidates()

    assert offered["orderId"].rank < offered["CamelFileName"].rank
    assert offered.keys().isdisjoint({"gone", "later", "total"})


def test_variables_and_exchange_properties(tmp_path):
    def offered(*lines):
        route = steps(*lines, consumer="direct:in")
        return Editor(tmp_path, CALLER | {"a.camel.yaml": route}).candidates()

    assert list(offered("- log: ${variable.‸}")) == ["total"]
    inside = offered('- split: {tokenize: ",", steps: [log: "${exchangeProperty.‸}"]}')
    assert "CamelSplitIndex" in inside


def test_a_header_that_is_being_set_may_be_one_that_a_later_producer_reads(tmp_path):
    route = steps("- setHeader:\n    name: ‸\n    constant: a", "- to: http://host")

    assert "CamelHttpMethod" in Editor(tmp_path, {"a.camel.yaml": route}).candidates()


def test_a_header_leads_to_the_step_that_sets_it(tmp_path):
    route = steps("- log: ${header.order‸Id}", consumer="direct:in")
    editor = Editor(tmp_path, CALLER | {"a.camel.yaml": route})

    assert [each[:2] for each in editor.shown(definitions_at(*editor.at))] == [
        ("caller.camel.yaml", 4)
    ]


@pytest.mark.parametrize(
    ("step", "expected"),
    [("- lo‸g: a", "body: String\nheaders: "), ("- log: ${bo‸dy}", "body: String")],
)
def test_hover_gives_the_type_of_the_body(tmp_path, step, expected):
    editor = Editor(tmp_path, CALLER | {"a.camel.yaml": steps(step, consumer="direct:in")})

    assert expected in editor.hover()
