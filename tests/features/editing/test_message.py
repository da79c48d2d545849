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


ORDER = {
    "Order.java": """
        package com.acme;
        import java.util.List;
        public class Order {
            public String getId() { return ""; }
            public List<Line> getLines() { return null; }
            public void setId(String id) {}
            public record Line(String sku, int count) {}
        }
        """,
    "caller.camel.yaml": steps(
        "- unmarshal: {json: {unmarshalType: com.acme.Order}}",
        "- setHeader: {name: order, simple: '${body}'}",
        "- to: direct:in",
        consumer="file:in",
    ),
}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("${body.‸}", {"id": "String", "lines": "List<Line>"}),
        ("${body?.li‸", {"id": "String", "lines": "List<Line>"}),
        ("${header.order.‸}", {"id": "String", "lines": "List<Line>"}),
        ("${body.lines[0].‸}", {"sku": "String", "count": "Integer"}),
        ("${body.none.‸}", {}),
    ],
)
@pytest.mark.parametrize("dsl", ["yaml", "java"])
def test_the_properties_of_the_body_come_from_its_class(tmp_path, typed, expected, dsl):
    route = {
        "yaml": {"a.camel.yaml": steps(f"- log: {typed}", consumer="direct:in")},
        "java": {"R.java": java(f'from("direct:in").log("{typed}')},
    }
    offered = Editor(tmp_path, ORDER | route[dsl]).candidates()

    assert {name: each.detail for name, each in offered.items()} == expected


def test_a_header_with_a_dot_is_offered_whole(tmp_path):
    route = steps("- log: ${header.kafka.K‸}", consumer="kafka:in")
    editor = Editor(tmp_path, {"a.camel.yaml": route}, version="4.18.1")

    assert editor.accept("KEY") == "- log: ${header.kafka.KEY}"
