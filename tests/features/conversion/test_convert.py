import json
from pathlib import Path
from textwrap import dedent

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from kit.features.conversion.convert import convert
from kit.features.conversion.refusal import FaultyError, RefusedError
from kit.routes.model import Dsl
from kit.sources.source import Source
from kit.sources.yaml_scalars import entry
from tests.features.conversion.every_element import every_element
from tests.routes.catalogs import catalog_of

TWINS = Path(__file__).parents[2] / "routes" / "twins"
CONTEXT = '<camelContext xmlns="http://camel.apache.org/schema/spring" {}>{}</camelContext>'
ROUTE = '<route><from uri="direct:a"/>{}</route>'


def to_xml(text, version="4.22.3"):
    return convert(Source.of("a", dedent(text)), Dsl.YAML, Dsl.XML, catalog_of(version)).text


def to_yaml(text, version="4.22.3"):
    return convert(Source.of("a", dedent(text)), Dsl.XML, Dsl.YAML, catalog_of(version)).text


def route(steps):
    return f"- from: {{uri: 'direct:a', steps: [{steps}]}}"


def test_every_element_goes_both_ways_and_in_the_schemas_order():
    schema = etree.XMLSchema(etree.XML(catalog_of("4.22.3").document("schemas/camel-xml-io.xsd")))
    invalid = []
    for name, text in every_element("4.22.3"):
        xml = to_xml(text)
        assert to_xml(to_yaml(xml)) == xml, name
        schema.validate(etree.XML(xml.encode()))
        invalid += [name for error in schema.error_log if "not expected" in error.message]

    # Camel's parser refuses the schema's form of the first. The second is given every tokenizer.
    assert invalid == ["dataFormats", "tokenizer"]


@pytest.mark.parametrize("version", ["4.18.1", "4.14.9"])
def test_every_element_of_earlier_versions_goes_both_ways(version):
    for name, text in every_element(version):
        if name == "kamelet":
            with pytest.raises(RefusedError, match="drops a <kamelet>"):
                to_xml(text, version)
        else:
            xml = to_xml(text, version)
            assert to_xml(to_yaml(xml, version), version) == xml, name


@pytest.mark.parametrize("name", ["application", "formats", "rest", "steps"])
def test_a_file_and_its_twin_convert_to_the_same(name):
    from_yaml = to_xml((TWINS / f"{name}.camel.yaml").read_text())
    from_xml = to_xml(to_yaml((TWINS / f"{name}.camel.xml").read_text()))
    assert etree.canonicalize(from_yaml) == etree.canonicalize(from_xml)


@pytest.mark.parametrize(
    ("endpoint", "uri"),
    [
        ("uri: jms, parameters: {destination-name: a}", "jms:a"),
        ("uri: jms, parameters: {destinationName: a, destinationType: topic}", "jms:topic:a"),
        ("uri: 'kafka:a', parameters: {key: 'a b', acks: all}", "kafka:a?acks=all&key=a b"),
        ("uri: 'ftp:h', parameters: {password: 'a&5%'}", "ftp:h?password=RAW(a&5%25)"),
        ("uri: 'ftp:h', parameters: {password: '#bean'}", "ftp:h?password=#bean"),
        ("uri: 'quartz:a', parameters: {triggerParameters: {b: 1}}", "quartz:a?trigger.b=1"),
        ("uri: 'quartz:a', parameters: {trigger.b: 1}", "quartz:a?trigger.b=1"),
    ],
)
def test_parameters_move_into_the_uri(endpoint, uri):
    xml = etree.XML(to_xml(route(f"to: {{{endpoint}}}")).encode())
    assert xml.find(".//{*}to").get("uri") == uri


def test_comments_are_carried_to_their_steps():
    xml = to_xml("""\
        # heading -- one
        - from:
            uri: direct:a
            steps:
              # before
              - log: "not # a comment"
              - setBody: # beside
                  constant: | # on a block
                    # nor this
        # last
        """)
    assert [line.strip() for line in xml.splitlines() if "<!--" in line or "#" in line] == [
        "<!-- heading - - one -->",
        "<!-- before -->",
        '<log message="not # a comment"/>',
        "<!-- beside -->",
        "<!-- on a block -->",
        "<constant># nor this",
        "<!-- last -->",
    ]
    back = to_yaml(xml)
    assert "        # before\n        - log:" in back
    assert back.startswith("# heading") and back.endswith("# last\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- onException: {exception: [a.B], steps: [log: a]}", "no 'onException' at the top"),
        (route('log: "a\\x01"'), "U\\+0001"),
        (route("setBody: {constant: {expression: ' ', trim: false}}"), "mean something else"),
        (route("to: {uri: 'log:a', parameters: {level: {a: b}}}"), "'level' is a map"),
        (route("circuitBreaker: {onFallback: {steps: [log: a]}, steps: [log: b]}"), "fallback"),
        (route("to: 'log:a?a=b& c=d'"), "mean something else"),
        ("apiVersion: camel.apache.org/v1\nkind: Pipe\nspec: {source: {uri: 'timer:a'}}", "Pipe"),
    ],
)
def test_what_xml_cannot_say_is_refused(text, cause):
    with pytest.raises(RefusedError, match=cause):
        to_xml(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROUTE.format('<filter><simple>a</simple></filter><to uri="log:a"/>'), "has no steps"),
        (ROUTE.format('<wireTap uri="log:a" pattern="InOnly"/>'), "no 'pattern' on wireTap"),
        (ROUTE.format("<step>" * 190 + "</step>" * 190), "limit of 60"),
        (CONTEXT.format('trace="true"', ROUTE.format("")), "'trace' of <camelContext>"),
        (
            '<beans xmlns="http://www.springframework.org/schema/beans"><bean class="a.B"/>'
            + CONTEXT.format("", ROUTE.format(""))
            + "</beans>",
            "<bean>, which is not a Camel element",
        ),
    ],
)
def test_what_yaml_cannot_say_is_refused(text, cause):
    with pytest.raises(RefusedError, match=cause):
        to_yaml(text)


@pytest.mark.parametrize(
    "text", ["", "[]", "a: b", "- from: [", route("lgo: a"), route("log: {message: a, message: b}")]
)
def test_a_faulty_file_is_not_repaired_in_silence(text):
    with pytest.raises(FaultyError):
        to_xml(text)


def test_a_context_that_only_holds_routes_is_unwrapped_with_a_note():
    source = Source.of("a", CONTEXT.format('id="shop"', ROUTE.format('<to uri="log:a"/>')))
    conversion = convert(source, Dsl.XML, Dsl.YAML, catalog_of("4.22.3"))
    assert conversion.text.startswith("- route:")
    assert "<camelContext>" in conversion.notes[0]


AWKWARD = st.text(st.sampled_from("a1 \n\t\r\"'\\:#&<>]-|*{}é😀\x85\u2028\ufeff") | st.characters())


@given(AWKWARD.filter(lambda text: not any("\ud800" <= it <= "\udfff" for it in text)))
def test_any_text_is_read_back_from_yaml(text):
    assert yaml.load("\n".join([*entry("k", text), ""]), yaml.CSafeLoader) == {"k": text}


@given(st.text(st.sampled_from("a1 \n\t\r\"'\\:#&<>/]-|*{}é😀\x85\u2028"), max_size=12))
def test_any_value_survives_both_ways(text):
    constant = {"expression": f"[{text}]", "trim": "false"}
    steps = [{"log": text}, {"setBody": {"constant": constant}}]
    back = to_yaml(to_xml(json.dumps([{"from": {"uri": "direct:a", "steps": steps}}])))
    log, set_body = yaml.load(back, yaml.CBaseLoader)[0]["route"]["from"]["steps"]
    assert log["log"]["message"] == text
    assert set_body["setBody"]["expression"]["constant"] == constant


def test_the_command_writes_a_file_and_overwrites_none(kit, write):
    project = write({"é a.yaml": b"\xef\xbb\xbf- from: {uri: 'direct:a', steps: [log: \xc3\xa9]}"})
    assert kit("convert", "é a.yaml", "-o", "a.xml").returncode == 0
    assert '<log message="é"/>' in (project / "a.xml").read_text(encoding="utf-8")
    assert "--force" in kit("convert", "é a.yaml", "-o", "a.xml").stderr

    (project / "é a.yaml").unlink()
    assert kit("validate", "a.xml", "--camel-version", "4.22.3").returncode == 0


def test_the_command_refuses_with_exit_code_1(kit, write):
    write({"a.yaml": route("lgo: a")})
    refused = kit("convert", "a.yaml")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "line 1" in refused.stderr
