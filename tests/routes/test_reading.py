"""What holds for the YAML and the XML reader alike."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kit.routes.model import Dsl
from kit.routes.reading import guess_dsl
from tests.routes.snippets import TWINS, line_mutations, outline, read, xml_route, yaml_route

FILES = sorted(TWINS.iterdir())


@pytest.mark.parametrize("version", ["4.22.3", "4.18.1", "4.14.9"])
@pytest.mark.parametrize("path", sorted(TWINS.glob("*.yaml")), ids=lambda path: path.name)
def test_twins_give_the_same_tree(path, version):
    yaml = read(path.read_bytes(), version=version)
    xml = read(path.with_suffix(".xml").read_bytes(), "a.xml", version)

    assert yaml.errors == xml.errors == ()
    assert yaml.steps
    assert outline(*yaml.steps) == outline(*xml.steps)
    assert [(it.name.value, it.type) for it in yaml.beans] == [
        (it.name.value, it.type) for it in xml.beans
    ]


@pytest.mark.parametrize(
    ("yaml", "xml", "message"),
    [
        ("log: {mesage: a}", '<log mesage="a"/>', "log has no option 'mesage' in Camel 4.22.3"),
        ("stpo: {}", "<stpo/>", "there is no step 'stpo' in Camel 4.22.3"),
        ("frobnicate: {}", "<frobnicate/>", "there is no step 'frobnicate' in Camel 4.22.3"),
        (
            "setBody: {simpel: a}",
            "<setBody><simpel>a</simpel></setBody>",
            "there is no language 'simpel' in Camel 4.22.3",
        ),
        (
            "marshal: {morse: {}}",
            "<marshal><morse/></marshal>",
            "marshal has no option or data format 'morse' in Camel 4.22.3",
        ),
        (
            "setBody: {simple: a, constant: b}",
            "<setBody><simple>a</simple><constant>b</constant></setBody>",
            "setBody takes one expression, but has both 'simple' and 'constant'",
        ),
        (
            "otherwise: {}",
            "<otherwise/>",
            "'otherwise' can't be directly in route: it belongs in choice",
        ),
        ("doCatch: {}", "<doCatch/>", "'doCatch' can't be directly in route: it belongs in doTry"),
        (
            "to: {uri: 'kafka:a', brokers: b}",
            '<to uri="kafka:a" brokers="b"/>',
            "'brokers' can't be directly in to: it belongs with the endpoint's options",
        ),
        (
            "marshal: {json: {library: '{{it}}'}}",
            '<marshal><json library="{{it}}"/></marshal>',
            "'library' of json can't be a placeholder: Camel converts it on loading",
        ),
    ],
)
def test_a_mistake_reads_the_same(yaml, xml, message):
    [in_yaml] = read(yaml_route(yaml)).errors
    [in_xml] = read(xml_route(xml), "a.xml").errors

    assert in_yaml.message == in_xml.message == message
    assert (in_yaml.kind, in_yaml.suggestion) == (in_xml.kind, in_xml.suggestion)
    assert (in_yaml.at.line, in_xml.at.line) == (4, 2)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_file_gives_one_result_however_it_is_saved(path):
    def places(steps):
        return [(it.at.line, it.at.column, places(it.children)) for it in steps]

    text = path.read_text()
    clean = read(text, path.name)
    for data in (
        text.encode("utf-8-sig"),
        text.encode("utf-16" if path.suffix == ".xml" else "utf-8"),
        text.replace("\n", "\r\n").encode(),
    ):
        saved = read(data, path.name)
        assert saved.errors == ()
        assert outline(*saved.steps) == outline(*clean.steps)
        assert places(saved.steps) == places(clean.steps)


def assert_sound(file):
    for error in file.errors:
        line, column = error.at.position()
        assert 1 <= line <= len(file.source.lines) + 1
        assert column >= 1
        assert error.message.isprintable()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_no_slip_in_a_line_crashes_a_reader(path):
    for text in line_mutations(path.read_text()):
        assert_sound(read(text.encode(), path.name))


FRAGMENTS = [*"{}[]<>&*:-?#|\"'\t\n\x00é= /", "{{a}}", "- ", ": ", "steps:", "<<: ", "---\n", "? "]


@settings(max_examples=600)
@given(
    st.sampled_from(FILES),
    st.sampled_from(["4.22.3", "4.0.0"]),
    st.lists(
        st.tuples(st.integers(0, 4000), st.integers(0, 30), st.sampled_from(FRAGMENTS)), max_size=3
    ),
)
def test_no_edit_crashes_a_reader(path, version, edits):
    text = path.read_text()
    for place, length, fragment in edits:
        start = place % len(text)
        text = text[:start] + fragment + text[start + length :]
    assert_sound(read(text.encode(), path.name, version))


@pytest.mark.parametrize(
    ("text", "dsl"),
    [
        ("\ufeff\n <route/>", Dsl.XML),
        ("# from(a)\n- from: {uri: 'timer:a'}", Dsl.YAML),
        ("apiVersion: camel.apache.org/v1", Dsl.YAML),
        ('from("timer:a").log("b");', Dsl.JAVA),
        ("package com.acme;", Dsl.JAVA),
    ],
)
def test_guess_dsl(text, dsl):
    assert guess_dsl(text) is dsl
