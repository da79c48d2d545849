import pytest

from kit.features.examples.java_code import imports_of

YAML = "- from:\n    uri: timer:a\n    steps:\n      - to: log:a\n"
XML = '<route><from uri="timer:b"/><to uri="log:b"/></route>'
JAVA = """import org.apache.camel.builder.RouteBuilder;
class {0} extends RouteBuilder {{ public void configure() {{ from("timer:{0}").to("log:c"); }} }}
"""


def pom(artifact):
    return (
        "<project><groupId>a</groupId><artifactId>a</artifactId><version>1</version><dependencies>"
        f"<dependency><groupId>org.apache.camel</groupId><artifactId>{artifact}</artifactId>"
        "<version>4.22.3</version></dependency></dependencies></project>"
    )


@pytest.mark.parametrize("version", ["4.22.3", "4.14.9", "4.0.0"])
@pytest.mark.parametrize("dsl", ["yaml", "xml", "java"])
def test_each_kind_has_an_example_that_uses_it_and_is_valid(call, version, dsl):
    for kind, name, field in [
        ("component", "jms", "components"),
        ("component", "aws2-sqs", "components"),
        ("eip", "aggregate", "eips"),
        ("dataformat", "zipFile", "dataFormats"),
        ("language", "jsonpath", "languages"),
    ]:
        answer = call(f"camel_catalog_{kind}_doc", **{kind: name}, dsl=dsl, camelVersion=version)
        context = call("camel_route_context", route=answer["example"]["code"], camelVersion=version)

        assert (answer["example"]["dsl"], context["format"]) == (dsl, dsl)
        assert name in [it if isinstance(it, str) else it["name"] for it in context[field]]
        assert not context.get("findings")


def test_the_documentation_is_used_where_the_jar_has_it(call):
    def source(version):
        answer = call("camel_catalog_component_doc", component="jms", camelVersion=version)
        return answer["example"]["source"]

    assert (source("4.22.3"), source("4.14.9")) == ("documentation", "catalog")


def test_a_template_that_the_version_refuses_is_passed_over(call):
    def code(version):
        return call("camel_catalog_eip_doc", eip="loadBalance", camelVersion=version)["example"]

    assert "roundRobinLoadBalancer:" in code("4.22.3")["code"]
    assert "roundRobin:" in code("4.0.0")["code"]


def test_a_required_secret_is_a_placeholder(call):
    answer = call("camel_catalog_component_doc", component="debezium-mysql", camelVersion="4.14.9")

    assert "databasePassword={{debezium-mysql.databasePassword}}" in answer["example"]["code"]


@pytest.mark.parametrize(
    ("files", "path", "dsl"),
    [
        ({}, None, "yaml"),
        ({"a.camel.xml": XML, "compose.yaml": "services: {}"}, None, "xml"),
        ({"a.camel.yaml": YAML} | {f"{it}.java": JAVA.format(it) for it in "AB"}, None, "java"),
        ({"a.camel.yaml": YAML, "src/test/java/A.java": JAVA.format("A")}, None, "yaml"),
        ({"a.camel.yaml": YAML}, "New.java", "java"),
        ({"pom.xml": pom("camel-main")}, "pom.xml", "java"),
        ({"a.camel.xml": XML, "new/.keep": "", "pom.xml": pom("camel-main")}, "new/a", "xml"),
        ({"pom.xml": pom("camel-yaml-dsl")}, None, "yaml"),
    ],
)  # fmt: skip
def test_the_example_is_in_the_projects_dsl(call, write, files, path, dsl):
    write(files)

    assert call("camel_catalog_eip_doc", eip="filter", path=path)["example"]["dsl"] == dsl


@pytest.mark.parametrize(
    ("code", "imports"),
    [
        ('from("a").log(LoggingLevel.INFO, "new X"); // x=y', ("org.apache.camel.LoggingLevel",)),
        ('from("a").\n    convertBodyTo(String.class);', ()),
        ('from("a").process(new MyProcessor());', None),
        ('from("a").to(target);', None),
        ('from("a").bean(Orders.class);', None),
        ('from("a")\n    ...\n    .to("b");', None),
        ('from("a").to("b")\nfrom("c").to("d");', None),
        ('from("a").setBody("text");', None),
        ('from("a").marshal().univocityCsv();', None),
    ],
)  # fmt: skip
def test_java_that_needs_more_than_imports_is_no_example(code, imports):
    assert imports_of(code) == imports
