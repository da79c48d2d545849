import pytest

from tests.marked_projects import report_of, steps

REST = "- rest: {get: [{path: /a, to: 'log:a'}]}\n"
BREAKER = steps("- circuitBreaker: {steps: [log: a]}")


def pom(*names):
    dependencies = "".join(
        f"<dependency><groupId>org.apache.camel</groupId><artifactId>camel-{name}</artifactId>"
        "<version>4.22.3</version></dependency>"
        for name in ("main", *names)
    )
    project = "<groupId>org.example</groupId><artifactId>orders</artifactId><version>1</version>"
    return f"<project>{project}<dependencies>{dependencies}</dependencies></project>"


def lacking(write, route, *names):
    folder = write({"pom.xml": pom(*names), "src/main/resources/camel/orders.yaml": route})
    findings = report_of(folder, version=None).findings
    return {each.subject for each in findings if each.rule == "missing-dependency"}


@pytest.mark.parametrize(
    ("route", "artifact", "alternative"),
    [
        (REST, "camel-platform-http-main", "netty-http"),
        (BREAKER, "camel-resilience4j", "microprofile-fault-tolerance"),
        (steps("- to: dataformat:csv:marshal"), "camel-csv", "csv"),
        (steps("- to: language:groovy:1"), "camel-groovy", "groovy"),
    ],
)
def test_what_a_step_needs_besides_its_component(write, route, artifact, alternative):
    assert artifact in lacking(write, route)
    assert artifact not in lacking(write, route, alternative)


def test_a_server_that_is_named_is_the_only_one_asked_for(write):
    found = lacking(write, "- restConfiguration: {component: jetty}\n" + REST)
    assert "camel-jetty" in found
    assert "camel-platform-http-main" not in found


def rest(options):
    return f"- rest: {{{options}, post: [{{path: /a, type: a.A, to: 'log:a'}}]}}\n"


@pytest.mark.parametrize(
    ("route", "module"),
    [
        (steps("- log: '${body[id]}'"), "bean"),
        (steps("- log: '${header.order.id}'"), "bean"),
        (steps("- log: '${exception.cause}'"), "bean"),
        (steps("- log: '${bodyAs(String).length()}'"), "bean"),
        (steps("- to: 'file:out?fileName=${body.id}'"), "bean"),
        (steps("- bean: {beanType: java.lang.Object}"), "bean"),
        (steps("- log: '${xpath(/a)}'"), "xpath"),
        (steps("- log: '${attachmentsSize}'"), "attachments"),
        (steps("- log: a", consumer="cron:a?schedule=0+0+*+*+?"), "quartz"),
        (steps("- log: a", consumer="file:in?scheduler=quartz"), "quartz"),
        (steps("- log: a", consumer="platform-http:/a"), "platform-http-main"),
        (steps("- to: rest:get:a"), "http"),
        (REST, "rest"),
        (rest("bindingMode: json"), "jackson"),
        (rest("bindingMode: json_xml"), "jaxb"),
        ("- restConfiguration: {bindingMode: json, jsonDataFormat: gson}\n" + REST, "gson"),
        ("- restConfiguration: {apiContextPath: /api}\n" + REST, "openapi-java"),
    ],
)
def test_modules_that_no_route_names(write, route, module):
    assert f"camel-{module}" in lacking(write, route)
    assert f"camel-{module}" not in lacking(write, route, module)


def test_what_needs_no_other_module(write):
    plain = "${header.a} ${header[a]} ${headers.size()} ${exception.message} ${variable.global:a}"
    route = steps(f"- log: '{plain} ${{exchangeId}} ${{bodyAs(String)}} ${{file:name.ext}}'")
    beans = "- beans: [{name: a, type: java.lang.Object}]\n"
    found = lacking(write, beans + route + rest("bindingMode: auto"))
    assert found.isdisjoint({"camel-bean", "camel-jackson", "camel-jaxb"})


@pytest.mark.parametrize(("value", "is_needed"), [("true", True), ("false", False)])
def test_a_property_can_switch_on_a_module(write, value, is_needed):
    write({"src/main/resources/application.properties": f"camel.server.enabled = {value}"})
    assert ("camel-platform-http-main" in lacking(write, steps("- log: a"))) is is_needed


def unavailable(tag, artifact, more="", group="org.example"):
    coordinates = f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId>"
    return f"<{tag}>{coordinates}<version>1</version>{more}</{tag}>"


BOM = unavailable("dependency", "bom", "<type>pom</type><scope>import</scope>")
MANAGEMENT = f"<dependencyManagement><dependencies>{BOM}</dependencies></dependencyManagement>"


@pytest.mark.parametrize(
    ("before", "addition", "level"),
    [
        ("<dependencies>", MANAGEMENT, "error"),
        ("</dependencies>", unavailable("dependency", "fixtures", "<scope>test</scope>"), "error"),
        ("<dependencies>", unavailable("parent", "parent"), "warning"),
        ("</dependencies>", unavailable("dependency", "library"), "warning"),
        ("</dependencies>", unavailable("dependency", "orders-model"), "error"),
        ("</dependencies>", unavailable("dependency", "camel-routes"), "unverified"),
    ],
)
def test_an_unavailable_pom_only_matters_if_it_can_bring_the_artifact(
    write, before, addition, level
):
    build = pom("yaml-dsl", "timer").replace(before, addition + before)
    folder = write({"pom.xml": build, "src/main/resources/camel/a.yaml": steps("- to: kafka:a")})
    findings = report_of(folder).findings
    assert [it.level for it in findings if it.rule == "missing-dependency"] == [level]


@pytest.mark.parametrize(
    ("chain", "module"),
    [
        ('filter(body().method("isLarge").isEqualTo(true)).log("a")', "bean"),
        ("bean(Object.class)", "bean"),
        ('setHeader("a", xpath("/a"))', "xpath"),
        ('to(kafka("orders"))', "kafka"),
    ],
)
def test_what_java_builder_methods_need(write, chain, module):
    method = f'public void configure() {{ from("timer:a").{chain}; }}'
    java = "import org.apache.camel.builder.endpoint.EndpointRouteBuilder;\n"
    write({"src/main/java/A.java": f"{java}class A extends EndpointRouteBuilder {{ {method} }}"})
    assert f"camel-{module}" in lacking(write, "")
    assert f"camel-{module}" not in lacking(write, "", module)


@pytest.mark.parametrize(
    ("module", "levels"),
    [("core", []), ("sql", ["error"]), ("fhir", ["warning"]), ("kamelet-main", ["unverified"])],
)
def test_what_a_module_brings_is_often_known_without_its_pom(write, module, levels):
    unserved = unavailable("dependency", f"camel-{module}", group="org.apache.camel")
    build = pom("yaml-dsl", "timer").replace("</dependencies>", f"{unserved}</dependencies>")
    folder = write({"pom.xml": build, "src/main/resources/camel/a.yaml": steps("- to: seda:a")})
    findings = report_of(folder).findings
    assert [it.level for it in findings if it.rule == "missing-dependency"] == levels


@pytest.mark.parametrize(
    ("group", "artifact", "uri", "level"),
    [
        ("org.apache.camel", "camel-jcache", "quartz:a", "error"),
        ("org.apache.camel", "camel-jcache", "https://example.org", "error"),
        ("org.apache.camel", "camel-core-model", "kafka:a", "error"),
        ("org.apache.camel.quarkus", "camel-quarkus-jolt", "seda:a", "error"),
        ("org.apache.camel", "camel-jcache", "ssh:a", "warning"),
        ("org.apache.camel", "camel-aws2-eventbridge", "aws2-sqs:a", "warning"),
        ("org.apache.camel", "camel-sap-netweaver", "https://example.org", "unverified"),
        ("org.example", "orders-model", "bean-validator:a", "warning"),
    ],
)
def test_few_modules_are_built_on_others(write, group, artifact, uri, level):
    unserved = unavailable("dependency", artifact, group=group)
    build = pom("yaml-dsl", "timer")
    build = build.replace("</dependencies>", f"{unserved}</dependencies>")
    folder = write({"pom.xml": build, "src/main/resources/camel/a.yaml": steps(f"- to: {uri}")})
    findings = report_of(folder).findings
    assert [it.level for it in findings if it.rule == "missing-dependency"] == [level]


def test_a_server_that_a_property_names_is_needed(write):
    write({"src/main/resources/application.properties": "camel.rest.component=jetty"})
    assert "camel-jetty" in lacking(write, REST)
    assert "camel-jetty" not in lacking(write, REST, "jetty")


def test_a_test_scope_outranks_what_an_unavailable_pom_could_bring(write):
    build = pom("unheard-of", "kafka").replace(
        "kafka</artifactId>", "kafka</artifactId><scope>test</scope>"
    )
    folder = write({"pom.xml": build, "src/main/resources/camel/a.yaml": steps("- to: kafka:a")})
    [found] = [it for it in report_of(folder, version=None).findings if it.subject == "camel-kafka"]
    assert (found.level, found.insertion) == ("error", None)
    assert "only a test dependency" in found.message


def test_camel_k_works_out_its_own_dependencies(write):
    assert not lacking(write, "# camel-k: language=yaml\n" + steps("- to: kafka:a"))
