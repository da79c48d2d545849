"""Real Camel loads the same model from a file and from its conversion."""

import re
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import pytest
from lxml import etree

from checks.judge.driver import jars, judge_files
from kit.catalog_data.entries import Kind
from kit.features.conversion import handlers
from kit.features.conversion.convert import convert
from kit.features.conversion.refusal import RefusedError
from kit.routes.model import Dsl
from kit.routes.reading import read_routes
from kit.sources.source import Source
from tests.features.conversion.every_element import every_element
from tests.routes.catalogs import catalog_of

VERSIONS = ["4.22.3", "4.18.1"]
TWINS = Path(__file__).parents[2] / "tests" / "routes" / "twins"

ENDPOINTS = [
    "{uri: kafka, parameters: {topic: a, brokers: 'h:1,i:2', acks: all}}",
    "{uri: 'kafka:a', parameters: {sslKeyPassword: 'p&%41+)', key: 'a b+c%20'}}",
    "{uri: 'kafka:a', parameters: {sslKeyPassword: '{{key:none}}', saslJaasConfig: '#bean'}}",
    "{uri: 'kafka:a', parameters: {sslKeyPassword: 'RAW(5%)', key: 'RAW{5%}', clientId: ''}}",
    "{uri: 'kafka:a', parameters: {sslKeyPassword: 'RAW{5%}'}}",
    "{uri: 'kafka:a', parameters: {client-id: a, additionalProperties.linger.ms: 1}}",
    "{uri: kafka, parameters: {topic: a, additionalProperties: {linger.ms: 1, a-b: c}}}",
    "{uri: quartz, parameters: {triggerName: a}}",
    "{uri: quartz, parameters: {groupName: g, triggerName: a, cron: '0/2 * * * * ?'}}",
    "{uri: jms, parameters: {destinationName: a}}",
    "{uri: jms, parameters: {destinationType: topic, destination-name: a}}",
    "{uri: https, parameters: {httpUri: 'example.invalid/a?b=c', httpMethod: GET}}",
    "{uri: netty, parameters: {protocol: tcp, host: h, port: 1}}",
    "{uri: rest, parameters: {method: get, path: a}}",
    "{uri: sql, parameters: {query: 'select * from query where a = :#a'}}",
    "{uri: language, parameters: {languageName: simple}}",
    "{uri: log, parameters: {loggerName: a}}",
    "{uri: 'own:a', parameters: {z: 1, a: 2, m: 3}}",
    "{uri: '{{target:log:a}}', parameters: {showAll: true}}",
]


def route(step):
    return f"- from: {{uri: 'direct:a', steps: [{step}]}}"


@cache
def lacking(version):
    """The components whose jar the judge lacks: without it, Camel builds their URIs otherwise."""
    names = (name for jar in jars(version) if jar.is_file() for name in ZipFile(jar).namelist())
    present = {name.rpartition("/")[2] for name in names if "/camel/component/" in name}
    return set(catalog_of(version).names(Kind.COMPONENT)) - present


def comparable(uri, version):
    scheme = re.split("[:?]", uri)[0]
    address, _, query = uri.partition("?")
    return scheme if scheme in lacking(version) else f"{address}?{sorted(query.split('&'))}"


def loaded(verdict, version):
    """Camel's dump, without the differences that mean nothing to it."""
    root = etree.fromstring(verdict.model, etree.XMLParser(remove_blank_text=True))
    # The dump leaves out the clauses that YAML gives under keys of their own.
    etree.strip_elements(root, "{*}doCatch", "{*}doFinally")
    # In YAML, Camel puts an id that follows a choice's branches on the last step within them.
    for choice in root.iter("{*}choice"):
        etree.strip_attributes(choice, "id")

    # YAML ignores an error handler's id, and keeps the file's order of security definitions.
    for handler in root.iter("{*}errorHandler"):
        handler.attrib.pop("id", None)
    for definitions in root.iter("{*}securityDefinitions"):
        definitions[:] = sorted(definitions, key=lambda each: each.tag)

    for element in list(root.iter("{*}*")):
        element.text = (element.text or "").strip()
        element.attrib.pop("customId", None)
        for generated in ("id", "nodePrefixId"):
            if re.fullmatch(r"route-?\d+", element.get(generated, "")):
                del element.attrib[generated]

        name = etree.QName(element).localname
        if uri := element.get(option := "name" if name == "kamelet" else "uri"):
            element.set(option, comparable(uri, version))
        if name in ("kamelet", "transacted"):
            for child in reversed(element):
                element.addnext(child)
    return etree.canonicalize(root).encode()


def compare(yaml_texts, version):
    """Returns how many Camel loaded, and those whose three forms differ."""
    catalog, projects = catalog_of(version), []
    for text in yaml_texts:
        xml = convert(Source.of("a", text), Dsl.YAML, Dsl.XML, catalog).text
        back = convert(Source.of("a", xml), Dsl.XML, Dsl.YAML, catalog).text
        projects += [{"a.camel.yaml": text}, {"a.camel.xml": xml}, {"a.camel.yaml": back}]

    verdicts = judge_files(projects, version, model=True)
    count, differing = 0, []
    for index in range(0, len(verdicts), 3):
        forms = verdicts[index : index + 3]
        if forms[0].model:
            count += 1
            models = [loaded(form, version) if form.model else form.causes for form in forms]
            if len({*models}) > 1:
                differing.append(models)
    return count, differing


@pytest.mark.parametrize("version", VERSIONS)
def test_parameters_become_the_uri_that_camel_builds(version):
    texts = [route(f"to: {each}") for each in ENDPOINTS]
    texts.append(route("step: {steps: [kamelet: {name: a, parameters: {z: 1, a: 2}}]}"))
    if version == "4.22.3":
        texts.append(route("to: {uri: 'quartz:a', parameters: {triggerParameters: {b: 1}}}"))
    assert compare(texts, version) == (len(texts), [])


@pytest.mark.parametrize("version", VERSIONS)
def test_real_routes_survive_both_ways(shared, version):
    catalog, texts, refused = catalog_of(version), [], []
    for path in [*sorted((shared / "projects").rglob("*.yaml")), *TWINS.glob("*.yaml")]:
        file = read_routes(Source.read(path), Dsl.YAML, catalog)
        if file and not file.resource_kind and not file.errors:
            try:
                # Copied handlers change the model. test_handlers.py compares what they do.
                if handlers.NOTE not in convert(file.source, Dsl.YAML, Dsl.XML, catalog).notes:
                    texts.append(file.source.text)
            except RefusedError as error:
                refused.append(str(error))

    assert [it for it in refused if "at the top level" not in it and "shell script" not in it] == []
    count, differing = compare(texts, version)
    print(f"{len(texts)} converted, {len(refused)} refused, {count} loaded by Camel")
    assert count > 100
    assert differing == []


def test_every_element_with_every_option():
    texts = [text for _, text in every_element("4.22.3")]
    count, differing = compare(texts, "4.22.3")
    print(f"{len(texts)} converted, {count} loaded by Camel")
    assert count > 0.9 * len(texts)
    assert differing == []
