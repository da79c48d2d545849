"""The reader of XML that a route writes takes any text, and opens no file that the text names."""

from hypothesis import given
from hypothesis import strategies as st

from kit.semantics.xml_templates import syntax_error
from kit.sources.text import COMPUTED
from tests.marked_projects import assert_marked, steps

PIECES = [
    "<a>",
    "</a>",
    "<b c='",
    "'>",
    "<![CDATA[",
    "]]>",
    "<!--",
    "-->",
    "<?xml ",
    *"<>&;\0\ud800",
]
CONTENT = st.sampled_from(["", "a", COMPUTED, "&amp;", "<![CDATA[<&]]>", "<!-- <a> & -->"])
DOCUMENTS = st.recursive(
    CONTENT,
    lambda inner: st.lists(inner).map(lambda parts: f"<a b='{COMPUTED}'>{''.join(parts)}</a>"),
)


@given(st.lists(st.sampled_from([*PIECES, COMPUTED])).map("".join))
def test_any_text_is_read(text):
    assert syntax_error(f"<a>{text}</a>") != ""


@given(DOCUMENTS)
def test_a_document_passes_until_its_end_tag_is_changed(content):
    assert syntax_error(f"<root>{content}</root>") is None
    assert "end tag" in syntax_error(f"<root>{content}</other>")


def test_a_document_that_is_too_deep_is_not_judged():
    assert syntax_error("<a>" * 5000 + "</a>" * 5000) is None


def test_an_entity_is_not_read(tmp_path):
    (tmp_path / "part.xml").write_text("<b></c>")
    entity = f'<!ENTITY part SYSTEM "{(tmp_path / "part.xml").as_uri()}">'
    assert syntax_error(f"<?xml version='1.0'?><!DOCTYPE a [{entity}]><a>&part;</a>") is None


def test_an_included_schema_is_not_read(write):
    schema = '<schema xmlns="http://www.w3.org/2001/XMLSchema">{}</schema>'
    files = {
        "a.xsd": schema.format('<include schemaLocation="b.xsd"/>'),
        "b.xsd": schema.format('<element name="order"/>'),
        "a.camel.yaml": steps('- setBody: {constant: "<note/>"}', "- to: validator:a.xsd"),
    }
    assert_marked(write(files), ["invalid-xml-body"])


def test_a_pattern_that_takes_too_many_steps_gives_no_finding(write):
    schema = """<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="a"><simpleType>
        <restriction base="string"><pattern value="(a{1,9}|a+)*(a|aa)*b"/></restriction>
    </simpleType></element></schema>"""
    route = steps(f'- setBody: {{constant: "<a>{"a" * 60}</a>"}}', "- to: validator:a.xsd")
    assert_marked(write({"a.xsd": schema, "a.camel.yaml": route}), ["invalid-xml-body"])
