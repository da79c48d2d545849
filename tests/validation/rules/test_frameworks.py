"""What Spring Boot, Quarkus and Camel Main see of an application, and what tests keep apart."""

import pytest

from tests.marked_projects import assert_marked, report_of, steps

MAIN = "src/main/java/org/example"
TESTS = "src/test/java/org/example"
RESOURCES = "src/main/resources"


def pom(*artifacts, more=""):
    dependencies = "".join(
        f"<dependency><groupId>org.apache.camel{'.springboot' * name.endswith('-starter')}"
        f"</groupId><artifactId>{name}</artifactId><version>4.22.3</version></dependency>"
        for name in artifacts
    )
    return (
        "<project><groupId>org.example</groupId><artifactId>shop</artifactId><version>1</version>"
        f"<dependencies>{dependencies}</dependencies>{more}</project>"
    )


def java(code, *imports, package="org.example"):
    names = ("org.apache.camel.*", "org.apache.camel.builder.RouteBuilder", *imports)
    return f"package {package};\n" + "".join(f"import {it};\n" for it in names) + code


def builder(name, body='from("timer:a").to("log:a");', head="public", members=""):
    return (
        f"{head} class {name} extends RouteBuilder {{\n{members}\n"
        f"public void configure() {{\n{body}\n}} }}"
    )


@pytest.mark.parametrize(
    ("declaration", "name"),
    [
        ("@Component class S3Client {}", "s3Client"),
        ("@Service class URLMapper {}", "URLMapper"),
        ("@Named class URLMapper {}", "uRLMapper"),
        ('class A { @Bean({"first", "second"}) Object make() { return null; } }', "second"),
        ("class A { @Produces @Named Object getURLMapper() { return null; } }", "URLMapper"),
        ("class A { @Produces @Named Boolean isOpen() { return true; } }", "open"),
        ("interface Orders extends JpaRepository<Order, Long> {}", "orders"),
        ("interface Repo extends JpaRepository<A, B> {} interface Cars extends Repo {}", "cars"),
        ('@Mapper(componentModel = "spring") interface CarMapper {}', "carMapperImpl"),
    ],
)
def test_the_names_that_frameworks_give_to_beans(write, declaration, name):
    routes = steps(f"- to: bean:{name}", "- to: bean:nobody  # warning: undefined-bean")
    code = java(declaration, "org.springframework.data.jpa.repository.JpaRepository")
    assert_marked(write({"a.yaml": routes, "A.java": code}))


@pytest.mark.parametrize("value", ["ENC(c2VjcmV0)", "{cipher}a1b2c3"])
def test_an_encrypted_value_is_unknown(write, value):
    properties = f"delay={value}\ncamel.component.seda.queueSize={value}\nplain=soon"
    routes = steps(
        "- to: seda:a?timeout={{delay}}", "- to: seda:a?timeout={{plain}}  # error: invalid-value"
    )
    assert_marked(write({"a.yaml": routes, "application.properties": properties}))


@pytest.mark.parametrize(
    ("artifact", "mark"),
    [("camel-http", "warning: ignored-property"), ("camel-http-starter", "error: invalid-value")],
)
def test_only_a_starter_binds_a_components_keys(write, artifact, mark):
    properties = f"# {mark}\ncamel.component.http.proxy-port=gateway"
    build = pom("camel-spring-boot-starter", artifact)
    assert_marked(write({"pom.xml": build, f"{RESOURCES}/application.properties": properties}))


def test_a_mock_resolves_no_uri(write):
    code = """class SenderTest {
        @Mock ProducerTemplate annotated;
        ProducerTemplate assigned, real;
        void sends() {
            assigned = Mockito.mock(ProducerTemplate.class);
            annotated.sendBody("anywhere:out", "x");
            this.assigned.sendBody("anywhere:out", "x");
            real.sendBody("anywhere:out", "x"); // error: unknown-component
        }
    }"""
    assert_marked(write({f"{TESTS}/SenderTest.java": java(code)}))


def test_an_added_endpoint_needs_no_component(write):
    body = """getContext().addEndpoint("ledger", one);
        getContext().addEndpoint("books:old", other);
        from("timer:a").to("ledger").to("books:old")
            .to("journal"); // error: unknown-component"""
    assert_marked(write({"A.java": java(builder("A", body))}))


def test_each_test_uses_its_own_template(write):
    def using(name, parameters, use):
        template = f'routeTemplate("greet"){parameters}.from("kamelet:source").log("a");\n'
        return {f"{TESTS}/{name}.java": java(builder(name, f'{template}from("direct:a"){use}'))}

    required = '.templateParameter("name")'
    files = using("ATest", required, '.kamelet("greet"); // error: kamelet-parameter')
    files |= using("BTest", "", '.kamelet("greet");')
    files |= using("CTest", required, '.kamelet("greet?name=Cy");')
    assert_marked(write(files | {"pom.xml": pom("camel-core", "camel-kamelet")}))


@pytest.mark.parametrize(("loader", "level"), [("jaxb", "warning"), ("io", "error")])
def test_the_jaxb_loader_skips_unknown_elements(write, loader, level):
    routes = '<routes><dataFormats/><route><from uri="timer:a"/><to uri="log:a"/></route></routes>'
    build = pom("camel-core", f"camel-xml-{loader}-dsl")
    report = report_of(write({"pom.xml": build, f"{RESOURCES}/camel/a.xml": routes}))
    assert [it.level.value for it in report.findings if it.rule == "misplaced-key"] == [level]
