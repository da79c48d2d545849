"""Findings on values that come from injected properties, other classes and other modules."""

import pytest

from tests.marked_projects import assert_marked, report_of

JAVA = "src/main/java/shop"
PROPERTIES = "src/main/resources/application.properties"


def builder(statements, members="", name="Routes", base="RouteBuilder"):
    return f"""package shop;
        import org.apache.camel.builder.RouteBuilder;
        public class {name} extends {base} {{
            public void configure() {{
                {statements}
            }}
            {members}
        }}
    """


def pom(name, uses=""):
    coordinates = "<groupId>shop</groupId><artifactId>{}</artifactId><version>1</version>"
    dependency = uses and f"<dependency>{coordinates.format(uses)}</dependency>"
    return f"<project>{coordinates.format(name)}<dependencies>{dependency}</dependencies></project>"


@pytest.mark.parametrize(
    ("expression", "members"),
    [
        ("uri", '@Value("${shop.export-target}") String uri;'),
        ("uri", 'static final String K = "shop.export-target"; @Value("${" + K + "}") String uri;'),
        ("uri", '@ConfigProperty(name = "shop.export-target") String uri;'),
        ("uri", '@PropertyInject("shop.export-target") String uri;'),
        ("uri", 'final String uri; Routes(@Value("${shop.export-target}") String u) { uri = u; }'),
        ("uri", 'String uri; @Value("${shop.export-target}") void set(String u) { uri = u; }'),
        (
            "shop.getExportTarget()",
            """@Inject Shop shop;
            @ConfigurationProperties(prefix = "shop") static class Shop {
                private String exportTarget;
                String getExportTarget() { return exportTarget; }
                void setExportTarget(String it) { exportTarget = it; }
            }""",
        ),
        (
            "shop.exportTarget()",
            """@Inject Shop shop;
            @ConfigurationProperties("shop") record Shop(String exportTarget) {}""",
        ),
        (
            "shop.uri()",
            """@Inject Shop shop; @ConfigMapping(prefix = "shop") interface Shop {
                @WithName("export-target") String uri();
            }""",
        ),
        (
            "shop.inner().uri()",
            """@Inject Shop shop; interface Inner { String uri(); }
            @ConfigMapping(prefix = "shop") interface Shop { Inner inner(); }""",
        ),
    ],
)
def test_an_injected_property_is_checked_and_pointed_at(write, expression, members):
    route = f'from("timer:a").to({expression}); // error: unknown-option'
    values = "shop.export-target=file:out?overwrite=1\nshop.inner.uri=file:out?overwrite=1"

    [finding] = assert_marked(
        write({f"{JAVA}/Routes.java": builder(route, members), PROPERTIES: values})
    )

    assert [place.file for place in finding.related] == [PROPERTIES]
    assert finding.fix is None


def test_an_injected_property_is_checked_in_each_profile(write):
    route = 'from("timer:a?period=" + period).to("log:a"); // warning: misread-value'
    files = {
        f"{JAVA}/Routes.java": builder(route, '@Value("${period}") String period;'),
        PROPERTIES: "period=500",
        PROPERTIES.replace(".prop", "-night.prop"): "period=often",
    }

    [finding] = assert_marked(write(files))

    assert [place.file for place in finding.related] == [PROPERTIES.replace(".p", "-night.p")]


@pytest.mark.parametrize(
    "value", ["${missing}", "${missing:}", "${missing:none}", "#{a.b}", "${e}"]
)
def test_a_property_with_no_usable_value_stays_unknown(write, value):
    route = 'from("timer:a").setBody(constant("{a:{b:" + uri + "}}")).to(uri).to(uri + "/a");'
    source = builder(route, f'@Value("{value}") String uri;')
    folder = write({f"{JAVA}/Routes.java": source, PROPERTIES: "e="})

    assert_marked(folder, ["undefined-placeholder"])
    assert report_of(folder).coverage.endpoints.not_at_all == 2


def test_an_injected_secret_is_not_shown(write):
    route = 'from("ftp:host?username=a&delay=x&password=" + word).to("log:a");'
    source = builder(route, '@Value("${word}") String word;')
    folder = write({f"{JAVA}/Routes.java": source, PROPERTIES: "word=Zq81hunter"})

    report = report_of(folder)

    assert "Zq81hunter" not in repr(report)
    assert "plain-secret" not in {it.rule for it in report.findings if it.file.endswith(".java")}


def test_a_computed_consumer_weakens_only_what_it_could_be(write):
    routes = """from("direct:eu-" + region()).to("direct:eu-north").to("direct:us-west");"""

    findings = report_of(write({f"{JAVA}/Routes.java": builder(routes)})).findings

    related = {it.subject: len(it.related) for it in findings if it.rule == "no-consumer"}
    assert related == {"direct:eu-north": 1, "direct:us-west": 0}


BASE = """package shop;
    public abstract class Base extends org.apache.camel.builder.RouteBuilder {
        public static final String OUT = "log:out?showAl=true";
        public void configure() { from(source()).to("log:base"); from("direct:audit").to("log:a"); }
        protected abstract String source();
        protected RouteDefinition guarded(String uri) { return from(uri).autoStartup(true); }
    }
"""


def test_a_base_builder_in_another_module(write):
    child = """package shop;
        public class Child extends Base {
            protected String source() { return "timer:a?interval=1"; }
        }
    """
    other = """guarded("timer:b?interval=1")
        .to("direct:audit")
        .to(OUT);"""
    folder = write(
        {
            "pom.xml": "<project><modules><module>app</module></modules></project>",
            ".git/HEAD": "",
            "common/pom.xml": pom("common"),
            f"common/{JAVA}/Base.java": BASE,
            "app/pom.xml": pom("app", uses="common"),
            f"app/{JAVA}/Child.java": child,
            f"app/{JAVA}/Other.java": builder(other, name="Other", base="Base"),
        }
    )

    report = report_of(folder)

    found = [(it.file, it.line) for it in report.findings if it.rule == "unknown-option"]
    expected = [("Child", 3), ("Other", 5), ("Other", 7)]
    assert found == [(f"app/{JAVA}/{name}.java", line) for name, line in expected]
    assert "no-consumer" not in {it.rule for it in report.findings}
