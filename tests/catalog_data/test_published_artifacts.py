"""What kit must allow for in the published artifacts of older releases and of the runtimes."""

import pytest

from kit.catalog_data.catalog import open_catalog
from kit.catalog_data.entries import Kind, Support
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, BindingSource, Runtime
from kit.project.project import Project
from kit.tools import registry
from kit.tools.results import as_json
from tests.marked_projects import assert_marked, steps
from tests.maven_machine import isolated_home, repository, tags

PLATFORM = "io.quarkus.platform:quarkus-camel-bom:3.27.0"
NO_PLATFORM = {"runtime": "quarkus", "camelVersion": "4.22.3"}


@pytest.fixture
def call(tmp_path):
    project = Project(tmp_path, Repositories())
    return lambda tool, **arguments: as_json(registry.call(tool, arguments, project))


def test_xml_is_read_where_the_schema_lacks_the_camel_element(write):
    text = """
    <camel>
      <bean name="list" type="java.util.ArrayList" scoope="a"/> <!-- error: unknown-key -->
      <bean name="text" type="java.lang.StringBuilder">
        <constructors><constructor index="0" value="a"/></constructors>
      </bean>
      <route>
        <from uri="timer:tick?perod=5"/> <!-- error: unknown-option -->
        <to uri="log:out"/>
      </route>
    </camel>
    """
    assert_marked(write({"a.camel.xml": text}), version="4.4.0")


@pytest.mark.parametrize(
    ("version", "step"),
    [
        ("4.0.0", "- marshal: {jaxb: {contextPath: a, ignoreJAXBElement: true}}"),
        ("4.0.0", "- saga: {option: [{key: a, constant: b}], steps: [{log: a}]}"),
        ("4.0.0", "- setBody: {xpath: {expression: /a, resultType: java.lang.String}}"),
        ("4.4.0", "- to: {uri: 'log:a', inheritErrorHandler: false}"),
    ],
)
def test_yaml_that_camel_loads_although_its_schema_differs(write, version, step):
    assert assert_marked(write({"a.camel.yaml": steps(step)}), ["unlisted-value"], version) == []


@pytest.mark.parametrize(
    ("version", "uri"),
    [
        ("4.4.0", "azure-storage-datalake:a/b?operation=upload"),
        ("4.22.3", "minio:a?operation=getPartialObject"),
    ],
)
def test_a_constant_that_only_the_header_lists(write, version, uri):
    route = steps(f"- to: {uri}", f"- to: {uri}x # error: invalid-value")
    assert_marked(write({"a.camel.yaml": route}), version=version)


def test_an_enum_without_listed_constants_needs_no_bean(write):
    properties = "camel.main.startupSummaryLevel=Brief\ncamel.threadpool.timeUnit=SECONDS"
    folder = write({"application.properties": properties, "a.camel.yaml": steps("- log: a")})
    assert assert_marked(folder, ["missing-reference-sign"], "4.4.0") == []


def test_a_catalog_with_null_descriptions(bound):
    assert "name" in bound("4.12.0").described(Kind.PROPERTY_GROUP, "camel.main").options


def test_a_provider_that_lists_removed_components(bound):
    catalog = bound("4.4.0", Runtime.SPRING_BOOT)

    assert catalog.support(Kind.COMPONENT, "smtp") is Support.PROVIDED
    assert catalog.support(Kind.COMPONENT, "atlasmap") is None


def test_a_quarkus_catalog_with_beans_in_another_form(bound):
    catalog = bound("4.8.0", Runtime.QUARKUS, "org.apache.camel.quarkus:camel-quarkus-bom:3.15.0")

    assert catalog.gaps == ()
    assert catalog.entry(Kind.COMPONENT, "qute").artifact_id == "camel-quarkus-qute"
    assert catalog.support(Kind.COMPONENT, "jetty") is Support.NO_EXTENSION
    assert catalog.support(Kind.COMPONENT, "webhook") is Support.PROVIDED


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("component_doc", {"component": "asterisk"}),
        ("component_maven", {"component": "asterisk"}),
        ("language_doc", {"language": "python"}),
    ],
)
def test_an_extension_is_shown_as_jvm_only(call, tool, arguments):
    assert call(f"camel_catalog_{tool}", platformBom=PLATFORM, **arguments)["jvmOnly"]
    assert "jvmOnly" not in call(f"camel_catalog_{tool}", camelVersion="4.14.0", **arguments)


def test_the_list_marks_only_jvm_only_extensions(kit):
    lines = kit("catalog", "list", "--platform-bom", PLATFORM).stdout.splitlines()
    marked = {line.split()[0] for line in lines if "(JVM only)" in line}
    assert marked & {"asterisk", "kafka"} == {"asterisk"}


@pytest.mark.parametrize(
    ("key", "binding", "status"),
    [
        ("quarkus.camel.trace.enabled", {"platformBom": PLATFORM}, "VERIFIED"),
        ("%dev.quarkus.camel.main.shutdown.timeout", {"platformBom": PLATFORM}, "VERIFIED"),
        ("quarkus.camel.trace.enabeld", {"platformBom": PLATFORM}, "UNVERIFIED"),
        ("quarkus.http.port", {"platformBom": PLATFORM}, "UNVERIFIED"),
        ("quarkus.camel.trace.enabled", {"camelVersion": "4.22.3"}, "UNVERIFIED"),
        ("quarkus.camel.trace.enabled", NO_PLATFORM, "UNVERIFIED"),
    ],
)
def test_a_quarkus_key_is_never_not_found(call, key, binding, status):
    assert call("camel_catalog_verify", items=[key], **binding)["status"] == status


@pytest.mark.parametrize(
    ("version", "name", "key"),
    [
        ("4.0.0", "beans", "type"),
        ("4.4.0", "beans", "type"),
        ("4.22.3", "beans", "type"),
        ("4.22.3", "sslContextParameters", "keyStore"),
    ],
)
def test_a_top_level_yaml_entry_is_found(call, version, name, key):
    shape = call("camel_catalog_eip_doc", eip=name, camelVersion=version)["yaml"]
    listed = call("camel_catalog_eips", filter=name, camelVersion=version)["eips"]
    items = [{"name": name, "options": [key]}]

    assert shape["topLevel"]
    assert key in shape["keys"]
    assert listed[0]["name"] == name
    assert call("camel_catalog_verify", items=items, camelVersion=version)["status"] == "VERIFIED"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("camel_catalog_components", {}),
        ("camel_catalog_verify", {"items": ["spring-batch"]}),
        ("camel_validate_route", {"uri": "spring-batch:a"}),
        ("camel_validate_yaml_dsl", {"route": steps("- to: spring-batch:a")}),
        ("camel_route_context", {"route": steps("- to: spring-batch:a")}),
        ("camel_route_harden_context", {"route": steps("- to: spring-batch:a")}),
        (
            "camel_configuration_validate",
            {"properties": "camel.component.log.lazyStartProducer=true"},
        ),
    ],
)
def test_no_tool_vouches_for_an_extension_without_the_platforms_list(call, tool, arguments):
    result = call(tool, **arguments, **NO_PLATFORM)

    assert result["status"] == "UNVERIFIED"
    assert "Quarkus extensions" in result["reason"]


def test_a_passing_download_fault_is_a_gap_that_is_not_remembered(tmp_path_factory, monkeypatch):
    provider = "org.apache.camel.springboot:camel-catalog-provider-springboot:4.4.0"
    wanted = map(Coordinate.parse, (provider, "org.apache.camel:camel-catalog:4.4.0"))
    files = {f"/{each.path}": Repositories().fetch(each).read_bytes() for each in wanted}
    path = f"/{Coordinate.parse(provider).path}"
    binding = Binding(
        runtime=Runtime.SPRING_BOOT, camel_version="4.4.0", source=BindingSource.BUILD
    )

    home = isolated_home(tmp_path_factory, monkeypatch)
    monkeypatch.delenv("KIT_OFFLINE")
    with repository(files | {path: b"a truncated download"}) as server:
        mirror = tags(mirror=tags(id="company", url=server.url, mirrorOf="*"))
        (home / ".m2/settings.xml").write_text(tags(settings=tags(mirrors=mirror)))
        repositories = Repositories()
        assert "starters" in open_catalog(binding, repositories).gaps[0]

        server.files[path] = files[path]
        assert open_catalog(binding, repositories).gaps == ()
