"""Mistakes in the text that a step gives to a bean, a trigger or Simple."""

import pytest

from tests.marked_projects import assert_marked

CLASSES = {
    "Mode.java": "package shop;\npublic enum Mode { SUBSCRIBE, REQUEST_RESPONSE }",
    "Order.java": """package shop;
        public class Order {
            public boolean isComplete() { return true; }
            public String getNumber() { return ""; }
        }""",
    "Meter.java": """package shop;
        public class Meter {
            public void count(String body, Mode mode) {}
            public void repeat(String body, int times) {}
            public void mark(String body, boolean isNew) {}
        }""",
}


@pytest.fixture
def check(write):
    def run(code, *rules, version="4.22.3"):
        builder = f"class Routes extends RouteBuilder {{ void configure() {{\n{code}\n}} }}"
        files = CLASSES | {"Routes.java": f"package shop;\n{builder}"}
        assert_marked(write(files), rules, version)

    return run


def test_the_arguments_of_a_beans_method(check):
    check("""from("kafka:a")
        .bean(Meter.class, "count(${body}, SUBSCRIBE)")
        .bean(Meter.class, "count(${body}, 'requestResponse')")
        .bean(Meter.class, "count(${body}, ${header.mode})")
        .bean(Meter.class, "count(String.class, shop.Mode.class)")
        .bean(Meter.class, "count(${body}, null)")
        .bean(Meter.class, "count(${body}, SUBSCRIPTION)") // error: wrong-bean-arguments
        .bean(Meter.class, "count(${body}, Mode.SUBSCRIBE)") // error: wrong-bean-arguments
        .bean(Meter.class, "repeat(${body}, '3')")
        .bean(Meter.class, "repeat(${body}, 'twice')") // error: wrong-bean-arguments
        .bean(Meter.class, "mark(${body}, 'TRUE')")
        .bean(Meter.class, "mark(${body}, 'yes')") // error: wrong-bean-arguments
        .bean(Meter.class, "mark(${body}, true, 1)")
        .bean(Meter.class, "mark(${bdy}, true)") // error: unknown-simple-function
        .bean(Meter.class, "mark(${body, true)"); // error: invalid-simple
    """)


def test_a_class_in_simple_needs_its_package(check):
    check("""from("kafka:a")
        .log("${bodyAs(String)} ${bodyAs(shop.Order)} ${headerAs(a, Integer)} ${bodyAs(Object)}")
        .log("${bodyAs(Order)}") // error: missing-class
        .log("${bodyAs(InputStream)}") // error: missing-class
        .log("${headerAs(a, Strng)}") // error: missing-class
        .filter(simple("${body} is 'Order'")).log("a"); // error: missing-class
    """)


def test_a_typing_error_in_a_property_of_an_unknown_body(check):
    check("""from("kafka:a").process(unknown)
        .log("${body.complete} ${body.numbers} ${body.customer}")
        .log("${body.completed}"); // warning: unknown-member
    """)


def test_an_expression_where_no_name_can_have_one(check):
    check("""from("kafka:a")
        .to("http://${header.host}/a") // error: static-uri-expression
        .to("http://shop/${header.id}") // warning: static-uri-expression
        .to("kafka:${header.topic}") // error: static-uri-expression
        .to("http:/shop/a") // error: invalid-uri
        .enrich("http://shop/${header.id}") // warning: static-uri-expression
        .enrich().simple("http://shop/${header.id}")
        .pollEnrich("file:in?fileName=${header.name}", 1000)
        .pollEnrich("file:${header.folder}", 1000); // error: static-uri-expression
    """)


def test_a_header_can_replace_the_topic(check):
    check("""from("kafka:a").setHeader(KafkaConstants.OVERRIDE_TOPIC, constant("b"))
        .to("kafka:${header.topic}"); // warning: static-uri-expression
    """)


def test_quartzs_triggers(check):
    check("""
        from("quartz:a?cron=0+0+12+?+jan-MAR+MON-FRI,SUNDAY&trigger.timeZone=UTC").log("a");
        from("quartz:b?cron=0+0+12+?+*+MON-FRY").log("a"); // error: invalid-cron
        from("quartz:c?trigger.repeatInterval=1000").log("a");
        from("quartz:d?trigger.repeatInterval=10s").log("a"); // error: invalid-value
        from("quartz:e?trigger.repeatIntervall=1").log("a"); // warning: unknown-option
        from("quartz:f_" + id() + "&trigger.repeatInterval=1").log("a"); // warning: invalid-uri
        from("quartz:" + start() + "&trigger.repeatInterval=1").log("a");
    """)


@pytest.mark.parametrize("version", ["4.14.9", "4.22.3"])
def test_a_routes_switch_is_true_or_false(version, check):
    code = """
        from("timer:a").autoStartup("{{on:true}}").log("a");
        from("timer:b").autoStartup("yes").log("a"); // error: invalid-value
    """
    check(code, version=version)


def test_names_in_rest_verbs(check):
    check("""rest("/shops/{shop}")
        .get("/{id}").id("one")
        .param().type(RestParamType.path).name("shop").endParam()
        .param().name("page").type(RestParamType.query).endParam()
        .param().name("orderId").type(RestParamType.path).endParam() // warning: invalid-uri
        .to("log:a")
        .delete("/{id}").id("one").to("log:b"); // warning: duplicate-id
    """)


def test_a_filter_for_duplicates_needs_them_to_pass(check):
    check("""
        from("kafka:a").idempotentConsumer(body()).idempotentRepository(seen).skipDuplicate(false)
            .filter(exchangeProperty("CamelDuplicateMessage").isEqualTo(true)).stop();
        from("kafka:b").idempotentConsumer(body()).idempotentRepository(seen)
            .filter(exchangeProperty("CamelDuplicateMessage")).stop(); // warning: unreachable-step
    """)


def test_jackson_reads_an_enum(check):
    check('from("kafka:a").unmarshal().json(Mode.class).log("a");', "unmappable-class")
