import pytest

from tests.marked_projects import assert_marked, report_of, steps
from tests.validation.start_failures import CASES, consumer


def findings_of(write, text):
    return report_of(write({"orders.camel.yaml": text})).findings


@pytest.mark.parametrize("case", CASES)
def test_one_mistake_gives_one_error_and_its_twin_none(write, case):
    rule, wrong, right = CASES[case]
    assert [each.rule for each in findings_of(write, wrong) if each.level == "error"] == [rule]
    findings = [each for each in findings_of(write, right) if each.rule != "unused-handler"]
    assert [each for each in findings if each.level != "unverified"] == []


@pytest.mark.parametrize(
    ("cron", "advice"),
    [
        ("30+2+*+*+*", "write 0 30 2 * * ?"),
        ("0+0+9+*+*+MON", "write 0 0 9 ? * MON"),
        ("0+9+*+*+1", None),
    ],
)
def test_a_cron_expression_is_translated_where_it_keeps_its_meaning(write, cron, advice):
    [finding] = findings_of(write, consumer(f"quartz:a?cron={cron}"))
    assert finding.suggestion == advice


def test_java_clashes_only_where_both_are_sure_to_run(write):
    java = """
        import org.apache.camel.builder.RouteBuilder;
        public class Orders extends RouteBuilder {
          public void configure() {
            if (secure) { rest("/a").get().to("log:a"); from("direct:a").to("log:a"); }
            if (!secure) { rest("/a").get().to("log:b"); from("direct:a").to("log:b"); }
            if (secure) first(); else second();
            rest("/b").get().to("log:a")
              .get().to("log:b") // error: duplicate-rest-verb
              .post(); // error: missing-key
            from("direct:b").process(e -> { if (a) b(); else c(); });
            from("direct:b").to("log:b"); // error: duplicate-consumer
            from("direct:c").multicast(strategy, true).timeout(500).to("log:a");
            from("direct:d").filter().xpath("/c:a", Shop.NS).to("log:a");
          }
          void first() { from("file:in").to("log:a"); }
          void second() { from("file:in").to("log:b"); }
        }
    """
    assert_marked(write({"Orders.java": java}), ["conflicting-options"])


@pytest.mark.parametrize(
    ("name", "others", "is_reported"),
    [
        ("com.acme.Auditor", {}, True),
        ("com.acme.Auditor", {"Auditor.java": "package com.acme; class Auditor {}"}, False),
        ("com.acme.Auditor", {"application.properties": "camel.jbang.dependencies=a:b:1"}, False),
        ("org.postgresql.ds.PGSimpleDataSource", {}, False),
    ],
)
def test_a_class_that_nothing_could_supply(write, name, others, is_reported):
    folder = write({"beans.camel.yaml": f"- beans: [{{name: a, type: '#class:{name}'}}]", **others})
    found = [(each.rule, each.level) for each in report_of(folder).findings]
    assert found == [("missing-class", "warning")] * is_reported


@pytest.mark.parametrize(
    "uri",
    [
        "olingo2://read/Manufacturers",
        "fop:application/pdf",
        "metrics:simple.meter",
    ],
)
def test_what_camels_own_manual_writes_is_accepted(write, uri):
    found = findings_of(write, steps(f"- to: {uri}"))
    assert [each for each in found if not each.rule.startswith("deprecated")] == []


def test_spring_takes_the_line_breaks_out_of_a_uri(write):
    xml = """
        <camelContext xmlns="http://camel.apache.org/schema/spring">
          <route>
            <from uri="timer:tick?fixedRate=true
                       &amp;period=5"/>
            <to uri="log:a"/>
          </route>
        </camelContext>
    """
    assert report_of(write({"context.xml": xml})).findings == ()


def test_a_quoted_suggestion_is_not_quoted_again(write):
    text = steps("- validate: {simple: '${header.tier} == gold'}", consumer="direct:a")
    assert [each.hint for each in findings_of(write, text)] == ["did you mean 'gold'?"]


def test_mistakes_beside_values_that_are_not_literals(write):
    java = """
        import org.apache.camel.builder.RouteBuilder;
        public class Orders extends RouteBuilder {
          public void configure() {
            rest("/a").get().id("a").routeId("orders").to("log:a")
              .post().id("b").routeId("orders").to("log:b"); // error: duplicate-id
            from("direct:a").aggregate(body(), strategy).completionInterval(5)
              .completionTimeout("{{wait}}").log("a"); // error: conflicting-options
            from("direct:b").aggregate(body(), strategy).completionInterval(5)
              .completionTimeout(Other.millis()).log("a"); // warning: conflicting-options
            from("direct:c").aggregate(body(), strategy).completionInterval(5)
              .completionTimeout("{{never}}").log("a");
            from("direct:d").aggregate(body(), strategy).completionInterval(Other.first())
              .completionTimeout(Other.second()).log("a");
            from("kafka:a?groupId=a?brokers=b") // warning: invalid-uri
              .to("cxf:bean:a?address=http://example.org/a?username=b")
              .to("cxf:bean:a?address=${header.url}") // warning: static-uri-expression
              .toD("cxf:bean:a?address=${header.url}");
          }
        }
    """
    folder = write({"Orders.java": java, "application.properties": "wait=100\nnever=0"})
    rules = ("duplicate-id", "conflicting-options", "invalid-uri", "static-uri-expression")
    assert_marked(folder, rules)
