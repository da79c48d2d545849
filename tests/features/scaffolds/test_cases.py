"""The messages and assertions of generated tests. checks/scaffolds runs them on real Camel."""

import re

import pytest

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools.registry import call
from tests.features.upgrade.test_report import pom

MODULES = ("main", "core", "yaml-dsl", "jackson", "sql", "http", "xpath")
ROUTES = "src/main/java/shop/Routes.java"
BUILDER = """
package shop;
import java.util.*;
import org.apache.camel.*;
import org.apache.camel.builder.RouteBuilder;
public class Routes extends RouteBuilder {
    public void configure() { %s }
    %s
}
"""
DATABASE = "camel.beans.store=#class:org.h2.jdbcx.JdbcDataSource"
ORDER = """
    public enum Tier { GOLD, BASIC }
    public record Order(String id, int quantity, Tier tier) {}
"""


@pytest.fixture
def scaffold(write):
    def generate(files, path=ROUTES):
        project = write({"pom.xml": pom("4.22.3", *MODULES), **files})
        arguments = {"path": path, "limit": 1000}
        result = call("camel_route_test_scaffold", arguments, Project(project, Repositories()))
        assert result.test_code, result.findings
        return result

    return generate


@pytest.fixture
def methods(scaffold):
    """Returns the statements of each test method, on one line."""

    def generate(routes, members="", files=None):
        code = scaffold({ROUTES: BUILDER % (routes, members), **(files or {})}).test_code
        found = re.findall(r"(?s)void test\w+\(\).*?\{(.*?)assertAsRecorded", code)
        plain = (re.sub(r"(?s)assertGuess.*?\{(.*)\}\);", r"\1", each) for each in found)
        return [" ".join(each.replace('"""', "").split()) for each in plain]

    return generate


@pytest.fixture
def written(write, kit):
    """Returns the test methods that the command writes, on one line."""

    def generate(routes, members="", files=None):
        sources = {ROUTES: BUILDER % (routes, members), **(files or {})}
        write({"pom.xml": pom("4.22.3", *MODULES), **sources})
        run = kit("scaffold", "test", ROUTES)
        assert run.returncode == 0, run.stderr
        return " ".join(run.stdout.replace('"""', "").partition("SETTINGS")[0].split())

    return generate


def test_the_body_has_what_the_route_reads(methods):
    [test] = methods("""
        from("direct:in").unmarshal().json()
            .setBody(simple("${body[id]} for ${body[customer][name]}")).to("mock:out");""")
    assert '{"id": 1, "customer": {"name": "Ann"}}' in test
    assert test.endswith('assertNoFailure(); assertSent("mock:out", "1 for Ann");')


def test_a_class_gives_the_fields_and_their_types(methods):
    [test] = methods('from("direct:in").unmarshal().json(Order.class);', ORDER)
    assert re.search(r'\{"id": "1", "quantity": \d, "tier": "GOLD"\}', test)


def test_each_branch_gets_a_message(methods):
    large, small = methods("""
        from("direct:in").choice()
            .when(header("total").isGreaterThan(100)).to("mock:large")
            .otherwise().to("mock:small");""")
    assert 'map("total", 101)' in large and "mock:small" not in large
    assert 'assertSent("mock:small", "test")' in small and "mock:large" not in small


def test_a_bean_gets_a_message_that_it_accepts_and_one_that_it_rejects(methods):
    accepted, rejected = methods(
        """errorHandler(deadLetterChannel("mock:dead"));
        from("direct:in").bean(Checker.class).to("mock:out");""",
        """public static class Checker {
            public String check(String line, @Header("region") String region) {
                String[] parts = line.split(";");
                if (!"north".equals(region)) throw new IllegalArgumentException();
                return parts[1] + " in " + region.toUpperCase();
            }
        }""",
    )
    sent = re.search(r'"\d;(\d)", map\("region", "north"\)', accepted)
    assert f'assertNoFailure(); assertSent("mock:out", "{sent[1]} in NORTH")' in accepted
    assert rejected.endswith('assertFailure("IllegalArgumentException");')


def test_a_mock_answers_with_what_later_steps_read(methods):
    [test] = methods("""
        from("direct:in").to("http://prices/a").unmarshal().json()
            .setBody(simple("in ${body[currency]}"));""")
    assert test.startswith('answer("mock:http-prices-a", with( {"currency": "EUR"}, map()));')
    assert 'assertSent("reply", "in EUR")' in test


def test_nothing_is_expected_of_a_branch_that_unknown_code_decides(methods):
    [test] = methods("""
        from("direct:in").filter(e -> Math.random() > 0.5).to("mock:some").end().to("mock:all");""")
    assert "mock:some" not in test and 'assertSent("mock:all"' in test


def test_a_property_is_named_and_its_value_is_not_copied(methods):
    properties = {"src/main/resources/application.properties": "greeting=Bonjour"}
    [test] = methods('from("direct:in").setBody(simple("{{greeting}} ${body}"));', "", properties)
    assert 'assertSent("reply", "{{greeting}} test")' in test


def test_a_records_constructor_and_a_converter_decide_the_message(methods):
    converter = """package shop; import org.apache.camel.Converter;
        @Converter public class Codes { @Converter public static Routes.Code code(String text) {
            return new Routes.Code(text.split("/")[1]); } }"""
    parsed, *_, text = methods(
        """from("direct:json").unmarshal().json(Stock.class);
        from("direct:text").convertBodyTo(Code.class).setBody(simple("${body.name}"));""",
        """public record Code(String name) {}
        public record Stock(int count) {
            public Stock { if (count < 50) throw new IllegalStateException(); }
        }""",
        {"src/main/java/shop/Codes.java": converter},
    )
    assert int(re.search(r'"count": (\d+)', parsed)[1]) >= 50
    assert re.search(r'"\d/(\d)", .*assertSent\("reply", "\1"\)', text)


def test_a_handler_gets_a_malformed_message(methods):
    number, malformed = methods("""
        onException(NumberFormatException.class).handled(true).setBody(constant("no number"));
        from("direct:in").setBody(e -> Integer.parseInt(e.getIn().getBody(String.class)) * 2);""")
    assert ' 4, map()); assertNoFailure(); assertSent("reply", "8");' in number
    assert malformed.endswith('("NumberFormatException"); assertSent("reply", "no number");')


def test_properties_within_a_function_are_read(methods):
    properties = {"src/main/resources/application.properties": "length=2\nfees.gold=5"}
    [test] = methods(
        """from("direct:in").log("${properties:fees.${header.tier}}")
            .setBody(simple("${body.substring({{length}})}!"));""",
        files=properties,
    )
    assert '"1234", map("tier", "gold")' in test and 'assertSent("reply", "34!")' in test


def test_a_computed_getter_decides_a_branch(methods):
    home, abroad = methods(
        """from("direct:in").unmarshal().json(Bag.class)
            .filter(simple("${body.domestic}")).to("mock:home");""",
        """public record Bag(String airport) {
            public boolean isDomestic() { return "BGO".equals(airport); }
        }""",
    )
    assert '"BGO"' in home and "mock:home" in home and "mock:home" not in abroad


def test_an_anonymous_converter_gets_text(methods):
    [test] = methods(
        """getContext().getTypeConverterRegistry().addTypeConverter(Code.class, String.class,
            new org.apache.camel.support.TypeConverterSupport() {
                public <T> T convertTo(Class<T> type, Exchange exchange, Object value) {
                    return type.cast(new Code(value.toString().split("/")[1]));
                }
            });
        from("direct:in").convertBodyTo(Code.class).setBody(simple("${body.name}"));""",
        "public record Code(String name) {}",
    )
    assert re.search(r'"\d/(\d)", .*assertSent\("reply", "\1"\)', test)


def test_a_method_that_consumes_an_address_is_followed(methods):
    [test] = methods(
        'from("direct:in").to("direct:print");',
        """public static class Printer {
            @Consume("direct:print")
            public String print(String text, @Header("user") String user) { return user + text; }
        }""",
    )
    assert 'map("user", "Ann")' in test and 'assertSent("reply", "Anntest")' in test


def test_the_name_of_a_file_gets_its_header(methods):
    [test] = methods('from("direct:in").to("file:out?fileName=${header.user}.txt");')
    assert 'map("user", "Ann")' in test


def test_only_a_message_that_passes_unknown_code_is_a_guess(written):
    tests = written("""
        from("direct:known").setBody(simple("${body}!"));
        from("direct:unknown").setBody(e -> UUID.fromString(Objects.toString(e.getIn())));""")
    assert re.findall(r'assertGuess\("(\w+)', tests) == ["testUnknown"]
    assert "assertTrue(anyAccepted" in tests


def test_variations_try_a_limit_and_items_that_differ(written):
    tests = written("""
        from("direct:in").split(body().tokenize(";"))
            .filter(simple("${body} > 100")).to("mock:large");""")
    variations = tests.partition("void variations")[2]
    assert '"100;101;101"' in variations
    assert any(len(set(it)) == 3 for it in re.findall(r'"(\d+);(\d+);(\d+)"', variations))


def test_variations_try_the_words_and_numbers_of_code_but_no_secret(written):
    tests = written(
        'from("direct:in").bean(Fees.class);',
        """public static class Fees {
            final List<String> zones = List.of("inner", "outer");
            final String password = "hunter2";
            public int fee(int days, @Header("zone") String zone) {
                return Math.min(days * Collections.binarySearch(zones, zone), 480);
            }
        }""",
    )
    assert '"zone", "inner"' in tests and '"zone", "outer"' in tests
    assert re.search(r'with\("?481', tests) and "hunter2" not in tests


def test_a_timer_fires_several_times(written):
    tests = written('from("timer:a").setBody(simple("${header.CamelTimerCounter}")).to("mock:a");')
    assert set(re.findall(r'"CamelTimerCounter", "?(\d)', tests)) == {"1", "2", "3", "4"}


def test_a_property_that_a_statement_reads_is_recorded(scaffold):
    routes = """from("direct:in").setProperty("key", body())
        .to("sql:delete from a where id = :#${exchangeProperty.key}");"""
    properties = {"src/main/resources/application.properties": DATABASE}
    code = scaffold({ROUTES: BUILDER % (routes, ""), **properties}).test_code
    assert 'List.of("key").contains(name)' in code


def test_a_loop_gets_no_large_or_negative_count(written):
    tests = written('from("direct:in").loop(header("times")).to("mock:out");')
    counts = [int(each) for each in re.findall(r'"times", "?(-?\d+)', tests)]
    assert len(set(counts)) > 1 and all(0 < each <= 20 for each in counts)


def test_a_handler_gets_the_failure_of_another_system(written):
    tests = written("""
        from("direct:in").doTry().to("http://prices/a").doCatch(Exception.class).to("mock:a");""")
    assert 'answer("mock:http-prices-a", with(new java.net.ConnectException(' in tests


def test_a_computed_address_gets_a_key_of_the_properties(methods):
    properties = {"src/main/resources/application.properties": "extras.spa=4\nextras.bar=2"}
    [test] = methods('from("direct:in").toD("direct:extra-${header.extra}");', files=properties)
    assert 'map("extra", "spa")' in test


def test_an_xpath_with_any_element_and_alternatives_gets_a_match(methods):
    [test] = methods("""
        from("direct:in").split(xpath("/readings/*[@celsius > 80 or @celsius < 2]"))
            .setBody(xpath("/*/@name", String.class)).to("mock:out");""")
    assert '<readings><item celsius="81" name="Ann">' in test


def test_a_property_with_a_fields_name_steers_the_message(methods):
    accepted, *_ = methods(
        'from("direct:in").bean(Vouchers.class);',
        """public static class Vouchers {
            String prefix;
            public String check(String code) {
                if (!code.startsWith(prefix)) throw new IllegalArgumentException();
                return prefix;
            }
        }""",
        {"src/main/resources/application.properties": "voucher.prefix=SPRING"},
    )
    assert '"SPRING11"' in accepted and "assertSent" not in accepted


def test_dates_and_the_pieces_of_a_text_get_what_code_needs(methods):
    stay, code, *_ = methods("""
        from("direct:stay").process(e -> {
            String[] days = e.getIn().getBody(String.class).split("/");
            java.time.LocalDate.parse(days[0]).until(java.time.LocalDate.parse(days[1]));
        });
        from("direct:code")
            .filter(e -> e.getIn().getBody(String.class).substring(2, 4).equals("DE"))
            .to("mock:german");""")
    assert '"2024-01-15/2024-01-18"' in stay and '"12DE5"' in code


def test_a_container_that_unknown_code_changes_is_not_predicted(methods):
    [test] = methods("""
        from("direct:in").unmarshal().json()
            .process(e -> e.getIn().getBody(Map.class).compute("name", (key, it) -> it + "!"))
            .setBody(simple("to ${body[name]}"));""")
    assert 'assertSent("reply", "to *")' in test


def test_code_that_calls_itself_ends(methods):
    [test] = methods(
        'from("direct:in").process(e -> again(e)).to("direct:in");',
        "void again(Exchange e) { again(e); again(e); }",
    )
    assert "assertNoFailure" in test


def test_a_file_is_tested_through_the_routes_that_call_it(scaffold):
    path = "src/main/resources/camel/store.yaml"
    files = {
        ROUTES: BUILDER % ('from("timer:a").setBody(constant("x")).to("direct:store");', ""),
        path: "- from: {uri: 'direct:store', steps: [to: 'mock:stored']}",
    }
    result = scaffold(files, path)
    assert result.test_file == "src/test/java/shop/StoreTest.java"
    assert 'send("timer:a"' in result.test_code
    assert 'assertSent("mock:stored", "x")' in result.test_code


def test_a_large_application_tests_a_file_through_its_nearest_callers(scaffold):
    path = "src/main/resources/camel/store.yaml"
    routes = ['from("direct:via").to("direct:store");']
    routes += [f'from("timer:far{n}").to("direct:via");' for n in range(10)]
    routes += [f'from("timer:other{n}").to("log:a");' for n in range(10)]
    routes += ['from("timer:near").to("direct:store");']
    files = {
        ROUTES: BUILDER % ("".join(routes), ""),
        path: "- from: {uri: 'direct:store', steps: [to: 'mock:stored']}",
    }
    sent = re.findall(r'send\("timer:(\w+)', scaffold(files, path).test_code)
    assert sent == ["far0", "far1", "near"]


def test_the_applications_own_main_method_starts_camel(scaffold):
    main = """package shop; import org.apache.camel.main.Main;
        class App { public static void main(String[] it) throws Exception {
            new Main().run(it); } }"""
    files = {
        ROUTES: BUILDER % ('from("direct:a").log("a");', ""),
        "src/main/java/shop/App.java": main,
    }
    assert "App.main(new String[0])" in scaffold(files).test_code


def test_java_outside_a_build_is_refused(tmp_path):
    arguments = {"route": 'from("direct:a").to("log:a");', "camelVersion": "4.22.3"}
    with pytest.raises(UsageError, match="under src/main of a build"):
        call("camel_route_test_scaffold", arguments, Project(tmp_path, Repositories()))
