"""A component's classes outrank the catalog, and describe the components that it lacks."""

import pytest

from kit.catalog_data.option_quirks import UNLISTED_IN_SOME_RELEASE
from kit.class_path.component_jars import ComponentJar
from kit.class_path.jar import Jar
from kit.class_path.jar_set import JarSet
from kit.maven.repositories import Repositories
from kit.workspace.workspace import Workspace
from tests.class_path.jars import built_pom, camel, files_of, published, serve_library
from tests.marked_projects import assert_marked, report_of, steps
from tests.maven_machine import add_repository, bom, isolated_home, pom, repository

RULES = ["unknown-option", "unknown-component", "invalid-value", "missing-dependency"]
ROUTES = "src/main/resources/camel/a.camel.yaml"
SERVICES = "META-INF/services/org/apache/camel"


@pytest.fixture(autouse=True)
def jars_on_disk():
    published()


def test_options_that_a_component_takes_by_hand(write):
    routes = steps(
        "- to: sql:select 1?template.maxRows=1&serviceLocationEnabled=true",
        "- to: activemq:orders?usePooledConnection=true",
        "- to: jms:orders?usePooledConnection=true  # error: unknown-option",
        "- to: sql:select 1?consumer.delay=1  # error: unknown-option",
        consumer="sql:select 1?consumer.onConsume=delete from a",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_the_jar_of_the_bound_version_answers(write):
    routes = steps(
        "- to: cql://db/depot?cql=a&consistencyLevel=QUORUM",
        "- to: jt400://a:b@host/QSYS.LIB/A.DTAQ?connectionPool=#pool",
        "- to: aws2-sns://parcels?configuration=#settings",
        "- to: salesforce:approval?approval.actionType=Submit",
        "- to: aws2-sns://parcels?settings=#settings  # error: unknown-option",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES, version="4.14.0")


def test_without_the_jar_the_catalog_decides(write):
    routes = steps(
        "- to: thymeleaf:page?contentCache=true  # unverified: unknown-option",
        "- to: thymeleaf:page?contentStore=true  # error: unknown-option",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_a_download_that_may_pass_leaves_the_run_incomplete(write, tmp_path_factory, monkeypatch):
    folder = write({"a.camel.yaml": steps("- to: thymeleaf:page?contentStore=true")})
    served = [camel("catalog"), camel("yaml-dsl")]
    files = {f"/{each.path}": Repositories().fetch(each).read_bytes() for each in served}
    home = isolated_home(tmp_path_factory, monkeypatch)
    monkeypatch.delenv("KIT_OFFLINE")
    with repository(files | {f"/{camel('thymeleaf').path}": 503}) as server:
        mirror = f"<mirror><id>m</id><mirrorOf>*</mirrorOf><url>{server.url}</url></mirror>"
        (home / ".m2/settings.xml").write_text(f"<settings><mirrors>{mirror}</mirrors></settings>")
        report = report_of(folder)

    assert (report.summary.errors, report.coverage.is_complete) == (0, False)
    assert "camel-thymeleaf" in str(report.coverage)


def test_the_options_of_other_releases_are_in_their_jars(tmp_path):
    unproven = dict(UNLISTED_IN_SOME_RELEASE)
    for coordinate, path in published().items():
        jars = JarSet([Jar(path)])
        for scheme in unproven.keys() & jars.services("component"):
            java_type = jars.service_class("component", scheme)
            jar = ComponentJar(Workspace(tmp_path), Repositories(), coordinate, scheme, java_type)
            assert all(map(jar.takes, unproven.pop(scheme).split())), scheme
    assert list(unproven) == ["thymeleaf"]


def test_a_companys_component_is_checked_by_its_json(write, tmp_path_factory, monkeypatch):
    """The library is camel-exec under another scheme, and its JSON lacks one logging level."""
    files = files_of(camel("exec"))
    [name] = [each for each in files if each.endswith("/exec.json")]
    assert b'"WARN", ' in files[name]
    files[name.replace("exec.json", "till.json")] = files.pop(name).replace(b'"WARN", ', b"")
    files[f"{SERVICES}/component/till"] = files.pop(f"{SERVICES}/component/exec")
    files[f"{SERVICES}/language/price"] = "class=a.Price"
    served = tmp_path_factory.mktemp("repository")
    add_repository(monkeypatch, served.as_uri())
    serve_library(served, "com.lib:camel-till:1", files)

    routes = steps(
        "- to: till:open?useStderrOnEmptyStdout=true&commandLogLevel=WARN",
        "- to: till:open?commandLogLevel=LOUD  # error: invalid-value",
        "- to: till:open?timeuot=5  # error: unknown-option",
        "- to: till:open?useStderrOnEmptyStdout=yes  # error: invalid-value",
        "- to: drawer:open  # error: unknown-component",
        "- setBody: {language: {language: price, expression: a}}",
    )
    assert_marked(write({"pom.xml": built_pom("com.lib:camel-till:1"), ROUTES: routes}), RULES)


def test_a_property_may_use_any_setter_of_a_component(write):
    properties = """
        camel.component.timer.lazy-start-producer = true
        # error: unknown-option
        camel.component.timer.lazy-start-consumer = true
    """
    files = {"application.properties": properties, "a.camel.yaml": steps("- to: log:a")}
    assert_marked(write(files), RULES)


@pytest.mark.parametrize("is_used", [False, True])
def test_camels_own_artifact_needs_no_quarkus_extension(write, is_used):
    platform = bom("io.quarkus.platform:quarkus-camel-bom:3.27.0")
    uses = ["org.apache.camel.quarkus:camel-quarkus-core:3.27.0"]
    uses += ["org.apache.camel:camel-thymeleaf:4.14.0"] * is_used
    folder = write(
        {"pom.xml": pom(uses=uses, manages=[platform]), ROUTES: steps("- to: thymeleaf:a")}
    )
    rules = [each.rule for each in report_of(folder, version=None).findings]
    assert ("unknown-component" not in rules) is is_used


def test_a_library_that_is_not_on_the_machine_may_have_the_component(write):
    routes = steps("- to: xds-iti41:a  # unverified: unknown-component")
    assert_marked(write({"pom.xml": built_pom("com.lib:camel-private:1"), ROUTES: routes}), RULES)


ENDPOINT = """
    package a;
    import org.apache.camel.spi.*;
    import org.apache.camel.support.DefaultEndpoint;
    @UriEndpoint(scheme = "till", syntax = "till:name", title = "Till")
    public class TillEndpoint extends DefaultEndpoint {
        @UriParam private int drawers;
        @UriParam private Settings settings;
        public void setUnlisted(String value) {}
        void configure(Map<String, Object> parameters) { parameters.remove("byHand"); }
        MORE
    }
"""


@pytest.mark.parametrize("is_lenient", [False, True])
def test_a_component_in_another_module_is_checked_by_its_annotations(write, is_lenient):
    routes = steps(
        "- to: till:a?drawers=2&open=true&unlisted=a&byHand=a&lazyStartProducer=true",
        "- to: till:a?drawers=many  # error: invalid-value",
        "- to: till:a?open=yes  # error: invalid-value",
        "- to: till:a?colour=red" + ("" if is_lenient else "  # error: unknown-option"),
        "- to: safe:a?anything=1",
    )
    more = "public boolean isLenientProperties() { return true; }" if is_lenient else ""
    modules = "<modules><module>app</module><module>lib</module></modules>"
    files = {
        "pom.xml": pom("com.acme:top:1", more=f"<packaging>pom</packaging>{modules}"),
        "lib/pom.xml": pom("com.acme:lib:1"),
        "lib/src/main/java/a/TillEndpoint.java": ENDPOINT.replace("MORE", more),
        "lib/src/main/java/a/Settings.java": "package a; class Settings {@UriParam Boolean open;}",
        f"lib/src/main/resources/{SERVICES}/component/safe": "class=a.Safe",
        "app/pom.xml": built_pom("com.acme:lib:1"),
        f"app/{ROUTES}": routes,
    }
    assert_marked(write(files), RULES)


def test_a_computed_name_is_no_component_of_a_computed_uri(write):
    java = """
        import org.apache.camel.component.seda.SedaComponent;
        class A { void add(String name) { context.addComponent(name, new SedaComponent()); } }
    """
    assert_marked(write({"A.java": java, "a.camel.yaml": steps("- toD: ${header.uri}")}), RULES)
