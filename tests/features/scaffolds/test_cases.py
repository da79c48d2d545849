"""The messages and assertions of generated tests. checks/scaffolds runs them on real Camel."""

import re

import pytest

from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools.registry import call
from tests.features.upgrade.test_report import pom

MODULES = ("main", "core", "yaml-dsl", "jackson", "sql", "http")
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
        assert result.test_code, result
        return result

    return generate


@pytest.fixture
def methods(scaffold):
    """Returns the statements of each test method, on one line."""

    def generate(routes, members="", files=None):
        code = scaffold({ROUTES: BUILDER % (routes, members), **(files or {})}).test_code
        found = re.findall(r"(?s)@Test\n.*?\{(.*?)assertAsRecorded", code)
        return [" ".join(each.replace('"""', "").split()) for each in found]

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
