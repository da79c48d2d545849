import pytest

from tests.marked_projects import report_of, steps

SQL = steps("- to: 'sql:select 1'")
ROUTE = "src/main/resources/camel/orders.yaml"
PROPERTIES = "src/main/resources/application.properties"
SPRING_MAIN = {"src/main/java/a/App.java": "package a;\n@SpringBootApplication class App {}"}


def pom(*coordinates, name="orders", more=""):
    dependencies = "".join(
        "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
        "</dependency>".format(*each.split(":"))
        for each in coordinates
    )
    project = f"<groupId>org.example</groupId><artifactId>{name}</artifactId><version>1</version>"
    return f"<project>{project}{more}<dependencies>{dependencies}</dependencies></project>"


def camel(*names):
    names = ("main", "yaml-dsl", "timer", *names)
    return [f"org.apache.camel:camel-{name}:4.22.3" for name in names]


def starters(*names):
    names = ("spring-boot", *names)
    return [f"org.apache.camel.springboot:camel-{name}-starter:4.22.3" for name in names]


def missing(write, files):
    findings = report_of(write(files), version=None).findings
    return {it.subject: it.level.value for it in findings if it.rule == "missing-service"}


def bean(java_type):
    return f"- beans: [{{name: one, type: {java_type}}}]\n"


@pytest.mark.parametrize(
    ("step", "modules", "service", "supplier"),
    [
        ("to: 'sql:select 1'", ["sql"], "DataSource", "org.postgresql.ds.PGSimpleDataSource"),
        ("to: jms:orders", ["jms"], "ConnectionFactory", "a.ActiveMQConnectionFactory"),
        ("transacted: {}", [], "transaction manager", "a.DataSourceTransactionManager"),
        ("saga: {}", [], "saga service", "org.apache.camel.saga.InMemorySagaService"),
    ],
)
def test_a_step_needs_its_service(write, step, modules, service, supplier):
    route, build = steps(f"- {step}", "- log: a"), pom(*camel(*modules))
    assert missing(write, {"pom.xml": build, ROUTE: route}) == {service: "error"}
    assert missing(write, {ROUTE: bean(supplier) + route}) == {}


@pytest.mark.parametrize(
    "files",
    [
        {ROUTE: steps("- to: 'sql:select 1?dataSource=#orders'")},
        {PROPERTIES: "camel.component.sql.data-source = #orders"},
        {PROPERTIES: "camel.beans.db = #class:org.h2.jdbcx.JdbcDataSource"},
        {"src/main/java/A.java": "class A { @BindToRegistry DataSource db() { return null; } }"},
        {ROUTE: "", "src/test/resources/camel/orders.yaml": SQL},
    ],
)
def test_the_application_can_supply_it_in_many_ways(write, files):
    assert missing(write, {"pom.xml": pom(*camel("sql")), ROUTE: SQL} | files) == {}


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("class A { /* DataSource */ }", "error"),
        ('class A { void a(Main main) { main.bind("db", Pools.open()); } }', "warning"),
    ],
)
def test_only_code_can_raise_a_doubt(write, text, level):
    files = {"pom.xml": pom(*camel("sql")), ROUTE: SQL, "src/main/java/A.java": text}
    assert missing(write, files) == {"DataSource": level}


def test_an_unavailable_library_may_supply_it(write):
    build = pom(*camel("sql"), "org.example:private-library:1")
    assert missing(write, {"pom.xml": build, ROUTE: SQL}) == {"DataSource": "unverified"}


def test_a_module_that_uses_this_one_may_supply_it(write):
    files = {
        "pom.xml": pom(name="all", more="<modules><module>a</module><module>b</module></modules>"),
        "a/pom.xml": pom(*camel("sql"), name="a"),
        f"a/{ROUTE}": SQL,
        "b/pom.xml": pom("org.example:a:1", name="b"),
        "b/src/main/java/B.java": "class B {}",
        ".git/HEAD": "",
    }
    assert missing(write, files) == {"DataSource": "unverified"}


def test_spring_boot_needs_a_starter_to_make_a_data_source(write):
    files = {"pom.xml": pom(*starters("sql")), ROUTE: SQL} | SPRING_MAIN
    assert missing(write, files)["DataSource"] in ("error", "warning")

    jdbc = "org.springframework.boot:spring-boot-starter-jdbc:4.1.3"
    assert missing(write, {"pom.xml": pom(*starters("sql"), jdbc)}) == {}


def test_a_loose_file_with_no_configuration_is_not_asked_for_services(write):
    assert missing(write, {"a.camel.yaml": SQL}) == {}


def test_camel_jbang_makes_a_data_source_out_of_properties(write):
    files = {"a.camel.yaml": SQL, "application.properties": "camel.jbang.camelVersion = 4.22.3\n"}
    assert missing(write, files) == {"DataSource": "warning"}

    files["application.properties"] += "spring.datasource.url = jdbc:h2:mem:a"
    assert missing(write, files) == {}


@pytest.mark.parametrize(
    ("more", "is_missing"),
    [
        ({}, True),
        ({"src/main/resources/a/model/jaxb.index": "Order"}, False),
        (
            {"src/main/java/a/model/ObjectFactory.java": "package a.model; class ObjectFactory {}"},
            False,
        ),
        ({"src/main/xsd/order.xsd": "<schema/>"}, False),
    ],
)
def test_a_jaxb_context_needs_an_index(write, more, is_missing):
    files = {
        "pom.xml": pom(*camel("jaxb")),
        ROUTE: steps("- marshal: {jaxb: {contextPath: a.model}}"),
        "src/main/java/a/model/Order.java": "package a.model; class Order {}",
    }
    assert ("a.model" in missing(write, files | more)) is is_missing
