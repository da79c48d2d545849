"""What is missing is an error only if nothing can supply it."""

import pytest

from tests.class_path.jars import serve_library
from tests.marked_projects import report_of, steps
from tests.maven_machine import add_repository, pom, tags

ROUTES = "src/main/resources/camel/a.camel.yaml"
OTHER = "src/main/resources/camel/b.camel.yaml"
PROPERTIES = "src/main/resources/application.properties"
JAVA = "src/main/java/Own.java"

# These stand in for Camel Main and its dependencies, so that the class path is small and complete.
MAIN, LIBRARY = "com.lib:camel-main:1", "com.lib:shop:1"

MISSING = {
    "no-consumer": "- to: direct:audit",
    "undefined-bean": "- process: {ref: auditor}",
    "missing-resource": "- to: xslt:sheets/order.xsl",
    "undefined-route-template": "- templatedRoute: {routeTemplateRef: ticker}",
    "unknown-kamelet": "- to: kamelet:shop-sink",
}
EVERY_RULE = pytest.mark.parametrize("rule", MISSING)


@pytest.fixture
def finding(write, tmp_path_factory, monkeypatch):
    """Returns the rule's one finding, if any, in an application that has the given files too."""
    served = tmp_path_factory.mktemp("repository")
    add_repository(monkeypatch, served.as_uri())
    serve_library(served, MAIN, {"a.txt": ""})

    def run(rule, files=None, library=None, step=None):
        serve_library(served, LIBRARY, library or {"b.txt": ""})
        route = step or MISSING[rule]
        route = route if route.startswith("- templatedRoute") else steps(route)
        folder = write({"pom.xml": pom(uses=[MAIN, LIBRARY]), ROUTES: route} | (files or {}))
        report = report_of(folder)
        assert not any(each.blocking for each in report.coverage.skipped_checks)
        found = [each for each in report.findings if each.rule == rule]
        assert len(found) <= 1
        return found[0] if found else None

    return run


def with_plugin(artifact, goal):
    plugin = tags(artifactId=artifact, executions=tags(execution=tags(goals=tags(goal=goal))))
    return {"pom.xml": pom(uses=[MAIN], more=tags(build=tags(plugins=tags(plugin=plugin))))}


def with_manifest(entries):
    configuration = tags(archive=tags(manifestEntries=entries))
    plugin = tags(artifactId="maven-jar-plugin", configuration=configuration)
    return {"pom.xml": pom(uses=[MAIN], more=tags(build=tags(plugins=tags(plugin=plugin))))}


def with_profile(artifact, scope="compile", uses=(MAIN,)):
    dependency = tags(groupId="com.lib", artifactId=artifact, version="1", scope=scope)
    profile = tags(id="cloud", dependencies=tags(dependency=dependency))
    return {"pom.xml": pom(uses=uses, more=tags(profiles=tags(profile=profile)))}


def java(code):
    return {JAVA: f"import org.apache.camel.CamelContext;\nclass Own {{ {code} }}"}


@EVERY_RULE
def test_it_is_an_error_if_all_is_known(rule, finding):
    assert finding(rule).level == "error"
    assert finding(rule, with_plugin("jacoco-maven-plugin", "report")).level == "error"


@EVERY_RULE
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"pom.xml": pom(uses=[MAIN, "com.lib:private:2"])}, "com.lib:private:2"),
        ({"pom.xml": pom(uses=[LIBRARY])}, "may be a library"),
        ({"pom.xml": pom(uses=[MAIN], more="<packaging>war</packaging>")}, "container"),
        (with_plugin("maven-dependency-plugin", "unpack"), "maven-dependency-plugin"),
        (
            {
                "user/pom.xml": pom("com.acme:user:1", uses=["com.acme:app:1"]),
                "user/src/main/java/User.java": "class User {}",
            },
            "the module user depends on this one",
        ),
    ],
    ids=["missing jar", "library", "war", "unpacked", "dependent"],
)
def test_an_unknown_that_could_supply_anything_is_named(rule, files, reason, finding):
    found = finding(rule, files)
    assert found.level != "error"
    assert reason in found.message or "without the Kamelet catalog" in found.message


ROUTED = {"no-consumer", "undefined-route-template", "unknown-kamelet", "undefined-bean"}


@pytest.mark.parametrize(
    ("files", "weakened"),
    [
        ({PROPERTIES: "camel.main.routesIncludePattern=classpath:camel/*,file:/etc/*"}, ROUTED),
        ({PROPERTIES: "camel.main.routes-include-pattern=classpath:camel/*"}, set()),
        (java("void a(RoutesLoader loader) { loader.loadRoutes(upload); }"), ROUTED),
        ({OTHER: "- from: {uri: ]"}, ROUTED),
        (java("void a(String name) { registry.bind(name, this); }"), {"undefined-bean"}),
        (java('void a() { registry.bind("clock", this); }'), set()),
        ({PROPERTIES: "camel.component.direct.fail-if-no-consumers=false"}, {"no-consumer"}),
        ({OTHER: steps("- to: log:a", consumer="direct:{{env:NAME}}")}, {"no-consumer"}),
        ({OTHER: steps("- to: log:a", consumer="direct:order-{{env:NAME}}")}, set()),
        (
            {OTHER: steps("- to: log:a", consumer="ref:inbox")}
            | java('void a() { registry.bind("inbox", endpoint); }'),
            {"no-consumer"},
        ),
        (
            {OTHER: "- interceptSendToEndpoint: {uri: '*', skipSendToOriginalEndpoint: true}"},
            {"no-consumer"},
        ),
        (
            {"pom.xml": pom(uses=[MAIN, "org.slf4j:slf4j-api:0"])},
            {"undefined-route-template", "unknown-kamelet"},
        ),
        (java("void a() { beans.forEach(registry::bind); }"), {"undefined-bean"}),
        (java("void a() { uris.stream().map(this::from); }"), {"no-consumer"}),
        (java("void a() { uris.forEach(System.out::println); }"), set()),
        (java("void a() { getRouteCollection().route(made); }"), {"no-consumer"}),
        (java("@Consume void onAudit(String body) {}"), {"no-consumer"}),
        (java('void a() { main.addProperty("camel.beans." + name, type); }'), {"undefined-bean"}),
        (java("void a() { main.setPropertyPlaceholderLocations(file); }"), {"undefined-bean"}),
        ({"Dockerfile": "ENV CAMEL_BEANS_AUDITOR=x"}, {"undefined-bean"}),
        (with_manifest("<Class-Path>conf/</Class-Path>"), {"missing-resource"}),
        (with_profile("shop"), set(MISSING)),
        (with_profile("shop", scope="test"), set()),
        (with_plugin("avro-maven-plugin", "schema"), set()),
        (java("@Custom Processor auditor() { return null; }"), {"undefined-bean"}),
        ({PROPERTIES: "forage.auditor.kind=a"}, {"undefined-bean"}),
        (with_plugin("jaxb2-maven-plugin", "schemagen"), {"missing-resource"}),
        ({"Dockerfile": "CMD java -cp /config:app.jar Main"}, {"missing-resource"}),
        ({"src/main/xslt/sheets/order.xsl": "<a/>"}, {"missing-resource"}),
    ],
)
@EVERY_RULE
def test_an_unknown_weakens_only_what_it_could_change(rule, files, weakened, finding):
    assert (finding(rule, files).level != "error") == (rule in weakened)


@EVERY_RULE
def test_what_a_library_has_is_not_missing(rule, finding):
    beans = "- beans:\n    - name: auditor\n      type: a.Auditor\n"
    library = {
        "camel/audit.yaml": beans
        + "- routeTemplate:\n    id: ticker\n"
        + steps("- to: log:a", consumer="direct:audit"),
        "sheets/order.xsl": "",
        "kamelets/shop-sink.kamelet.yaml": "",
    }
    assert finding(rule, library=library) is None


@pytest.mark.parametrize(
    ("rule", "step", "level"),
    [
        ("no-consumer", "- filter: {header: a, steps: [to: 'direct:audit']}", "error"),
        ("no-consumer", "- filter: {simple: '{{on}}', steps: [to: 'direct:audit']}", "warning"),
        ("no-consumer", "- to: seda:audit", "warning"),
        ("undefined-bean", "- to: bean:auditor", "error"),
        ("undefined-bean", "- split: {simple: a, aggregationStrategy: joiner}", "error"),
        ("undefined-bean", "- to: file:out?fileExist=Move&moveExistingFileStrategy=#a", "error"),
        (
            "undefined-bean",
            "- choice: {precondition: true, when: [{simple: '{{on}}', steps: [to: 'bean:a']}]}",
            "warning",
        ),
        ("undefined-bean", "- marshal: {custom: {ref: shopFormat}}", "error"),
        ("undefined-bean", "- process: {ref: auditor, disabled: true}", "warning"),
        ("missing-resource", "- setBody: {simple: 'resource:classpath:c.txt'}", "error"),
        ("missing-resource", "- to: xslt:file:sheets/order.xsl", "warning"),
        ("missing-resource", "- to: velocity:a.vm?allowTemplateFromHeader=true", "warning"),
    ],
)
def test_it_is_an_error_only_where_the_step_fails(rule, step, level, finding):
    assert finding(rule, step=step).level == level


@EVERY_RULE
def test_a_test_can_supply_anything(rule, finding):
    route = MISSING[rule] if "templated" in MISSING[rule] else steps(MISSING[rule])
    found = finding(rule, {ROUTES.replace("main", "test"): route}, step="- to: log:a")
    assert found is None or found.level != "error"


def test_the_main_sources_do_not_see_the_beans_of_a_test(finding):
    beans = "- beans:\n    - name: auditor\n      type: a.Auditor\n"
    found = finding("undefined-bean", {ROUTES.replace("main", "test"): beans})
    assert (found.level, found.suggestion) == ("error", None)


@pytest.mark.parametrize(
    ("step", "file"),
    [
        ("- to: thymeleaf:mail.html", "src/main/resources/templates/mail.html"),
        ("- to: rest-openapi:shop.json#list", "src/main/openapi/shop.json"),
    ],
)
def test_a_file_in_its_conventional_folder_is_not_missing(step, file, finding):
    assert finding("missing-resource", step=step)
    assert finding("missing-resource", {file: "{}"}, step=step) is None


def test_a_module_that_depends_on_this_one_can_be_the_consumer(finding):
    user = {
        "user/pom.xml": pom("com.acme:user:1", uses=["com.acme:app:1"]),
        f"user/{ROUTES}": steps("- to: log:a", consumer="direct:audit"),
    }
    assert finding("no-consumer", user) is None


@pytest.mark.parametrize(
    ("library", "level"),
    [(None, "error"), ({"beans.xml": '<bean class="com.lib.ShoutSimpleFunction"/>'}, "warning")],
)
def test_a_library_may_add_a_simple_function(finding, library, level):
    step = "- log: ${shout(${body})}"
    assert finding("unknown-simple-function", library=library, step=step).level == level


def test_a_module_that_depends_on_this_one_may_define_its_placeholders(finding):
    step = "- to: file:{{input.dir}}"
    assert finding("undefined-placeholder", step=step).level == "warning"
    user = {
        "user/pom.xml": pom("com.acme:user:1", uses=["com.acme:app:1"]),
        "user/src/main/java/User.java": "class User {}",
    }
    assert finding("undefined-placeholder", user, step=step).level == "unverified"


@pytest.mark.parametrize(
    ("scheme", "level"), [("acme-http", "unverified"), ("rabbitmq", "warning")]
)
def test_an_unavailable_library_may_extend_a_known_name(scheme, level, finding):
    files = {"pom.xml": pom(uses=[MAIN, "com.lib:camel-private:2"])}
    assert finding("unknown-component", files, step=f"- to: {scheme}:a").level == level


def test_an_unavailable_library_may_have_a_data_format(finding):
    files = {"pom.xml": pom(uses=[MAIN, "com.lib:camel-private:2"])}
    found = finding("unknown-data-format", files, step="- to: dataformat:edifact:marshal")
    assert found.level == "unverified"


CAMEL_MAIN = [f"org.apache.camel:camel-{name}:4.22.3" for name in ("main", "yaml-dsl", "timer")]


@pytest.mark.parametrize(("artifact", "level"), [("camel-sql", "warning"), ("shop", "error")])
def test_a_profile_may_add_the_missing_dependency(artifact, level, write):
    files = with_profile(artifact, uses=CAMEL_MAIN) | {ROUTES: steps("- to: sql:select 1")}
    findings = report_of(write(files), version=None).findings
    assert [each.level for each in findings if each.subject == "camel-sql"] == [level]


@pytest.mark.parametrize(
    ("files", "level"),
    [
        ({}, "error"),
        ({"Dockerfile": "ENV CAMEL_COMPONENT_SQL_DATASOURCE=x"}, "warning"),
        (java("void a() { main.setPropertyPlaceholderLocations(file); }"), "warning"),
        (java("void a() { beans.forEach(main::bind); }"), "warning"),
    ],
)
def test_unseen_settings_and_bindings_may_supply_a_service(files, level, write):
    build = pom(uses=[*CAMEL_MAIN, "org.apache.camel:camel-sql:4.22.3"])
    folder = write({"pom.xml": build, ROUTES: steps("- to: sql:select 1")} | files)
    findings = report_of(folder, version=None).findings
    assert [each.level for each in findings if each.rule == "missing-service"] == [level]
