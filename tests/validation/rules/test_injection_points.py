"""Unusual wirings that Spring Boot and Quarkus accept, and Camel's own injection."""

import pytest

from tests.marked_projects import assert_marked, report_of
from tests.validation.pitfalls.applications import SOURCE, prices, quarkus, spring
from tests.validation.rules.test_pitfalls import POM

FIELD = "@Autowired Prices prices;"
PLAIN = prices("")
TWO = {
    "Source": SOURCE,
    "Prices": prices("@Component @Primary", tail="implements Source"),
    "Rates": prices("@Component", "Rates", tail="implements Source"),
}

ACCEPTED = {
    "optional": spring(
        "", "@Autowired(required = false) Prices prices;", '.log("a")', Prices=PLAIN
    ),
    "list": spring("", "@Autowired List<Prices> prices;", Prices=PLAIN),
    "imported": spring("", FIELD, scope="@Component @Import(Prices.class)", Prices=PLAIN),
    "own stereotype": spring("", FIELD, Prices=prices("@UseCase")),
    "conditional": spring("", FIELD, Prices=prices('@Component @Profile("!dev")')),
    "for a deployment": spring("", FIELD, Prices=prices('@Component @Profile("prod")')),
    "both conditional": spring(
        "", FIELD, scope='@Component @Profile("dev")', Prices=prices('@Component @Profile("dev")')
    ),
    "primary": spring("", "@Autowired Source any;", ".bean(any)", **TWO),
    "subclass": spring(
        "", FIELD, Prices=PLAIN, Rates=prices("@Component", "Rates", tail="extends Prices")
    ),
    "produced as an object": spring(
        "", FIELD + "@Bean static Object made() { return new Prices(); }", Prices=PLAIN
    ),
    "lambda": spring(
        "",
        "@Autowired Source prices; @Bean static Source made() { return () -> 1; }",
        Source=SOURCE,
    ),
    "repository": spring(
        "", FIELD, Prices="public interface Prices extends CrudRepository<Object, Long> {}"
    ),
    "setter": spring(
        "",
        "private Prices prices; @Autowired void use(Prices given) { prices = given; }",
        Prices=prices("@Component"),
    ),
    "named after a getter": quarkus(
        "",
        '@Inject @Named("prices") Prices prices;',
        Prices=PLAIN,
        Beans="@Singleton class Beans { @Produces @Named Prices getPrices() { return null; } }",
    ),
    "producer without a scope": quarkus(
        "",
        "@Inject Prices prices;",
        Prices=PLAIN,
        Beans="class Beans { @Produces Prices made() { return null; } }",
    ),
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_a_wiring_that_works_has_no_finding(write, name):
    findings = report_of(write(ACCEPTED[name].files(is_right=True)), version=None).findings
    assert [each for each in findings if each.level != "unverified"] == []


@pytest.mark.parametrize(
    ("head", "mark"), [("", "// error: undefined-bean"), ("@BindToRegistry", "")]
)
def test_camel_injects_only_a_registered_bean(write, head, mark):
    builder = f"""package shop; import org.apache.camel.builder.RouteBuilder;
        public class Routes extends RouteBuilder {{
            @BeanInject Prices prices; {mark}
            public void configure() {{ from("direct:in").bean(prices); }}
        }}"""
    files = {"pom.xml": POM, "src/main/java/shop/Routes.java": builder}
    files["src/main/java/shop/Prices.java"] = "package shop;" + prices(head)
    files["src/main/resources/application.properties"] = "camel.main.basePackageScan = shop"
    assert_marked(write(files), ["undefined-bean"], version=None)


@pytest.mark.parametrize(
    ("scan", "mark"), [("shop", "// error: missing-constructor"), ("other", "")]
)
def test_camel_main_creates_what_its_scan_finds(write, scan, mark):
    builder = f"""package shop; import org.apache.camel.builder.RouteBuilder;
        public class Routes extends RouteBuilder {{ {mark}
            public Routes(String name) {{}}
            public void configure() {{ from("direct:in").to("log:a"); }}
        }}"""
    files = {"pom.xml": POM, "src/main/java/shop/Routes.java": builder}
    files["src/main/resources/application.properties"] = f"camel.main.basePackageScan = {scan}"
    assert_marked(write(files), version=None)


@pytest.mark.parametrize(("is_indexed", "level"), [(False, "error"), (True, "unverified")])
def test_a_quarkus_library_has_an_index_of_its_beans(write, is_indexed, level):
    files = quarkus("", "", '.bean("prices")', Prices=prices("@ApplicationScoped")).files(False)
    del files["src/main/resources/application.properties"]
    files |= {"src/main/resources/META-INF/beans.xml": "<beans/>"} if is_indexed else {}
    findings = report_of(write(files), version=None).findings
    assert [each.level for each in findings if each.rule == "undefined-bean"] == [level]
