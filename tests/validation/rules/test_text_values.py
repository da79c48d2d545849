import pytest

from kit.catalog_data.text_formats import meant_charset
from tests.marked_projects import assert_marked, steps
from tests.maven_machine import pom

KAFKA = "org.apache.kafka.common.serialization."


def builder(code):
    return {
        "Routes.java": f"class Routes extends RouteBuilder {{ void configure() {{\n{code}\n}} }}"
    }


def test_text_that_names_something(write):
    route = steps(
        "- convertBodyTo: {type: String, charset: UTF_8}  # error: invalid-value",
        "- to: file:out?charset=latin-1  # error: invalid-value",
        "- to: file:out?charset=utf8",
        "- setHeader: {name: CamelCharsetName, constant: ANSI}  # warning: invalid-value",
        "- to: google-pubsub:orders  # error: missing-option",
        "- to: localhost:8080/orders  # error: unknown-component",
        "- to: google-pubsub:shop:orders",
        "- to: google-pubsub:{{env:TOPIC}}",
        "- to: http://shop:port/orders  # warning: invalid-uri",
        "- to: http://user:{{env:PASSWORD}}@shop:80/orders",
        "- to: kafka:a?brokers=b:1&compressionCodec=zip  # error: invalid-value",
        f"- to: kafka:a?brokers=b:1&keySerializer={KAFKA}StringDeserializer # error: invalid-value",
        f"- to: kafka:a?brokers=b:1&keySerializer={KAFKA}JsonSerializer # error: invalid-value",
        f"- to: kafka:a?brokers=b:1&keySerializer={KAFKA}LongSerializer",
        "- poll: kafka:a?brokers=b:1&autoOffsetReset=by_duration:PT1H",
        "- marshal: {json: {timezone: Europe/Olso}}  # warning: misread-value",
        "- marshal: {json: {timezone: Europe/Oslo}}",
        "- to: controlbus:route?routeId=none&action=stop  # warning: undefined-route",
        "- to: controlbus:route?routeId=current&action=stop",
    )
    assert_marked(write({"a.camel.yaml": route}))


@pytest.mark.parametrize("name", ["UTF_16", "ISO8859_1", "Latin-9", "Shift_JIS", "x-MacRoman"])
def test_javas_own_spellings_are_accepted(name):
    assert meant_charset(name) is None


def test_a_rest_service_needs_a_server(write):
    code = """
        restConfiguration().component("http");  // error: invalid-value
        rest("/a").get().bindingMode("jsn").to("log:a");  // error: invalid-value
    """
    assert_marked(write(builder(code)))


def test_each_xpath_in_java_has_its_own_namespaces(write):
    code = """
        Namespaces ns = new Namespaces("s", "urn:s");
        var kept = xpath("/s:a");
        from("timer:a").filter(xpath("/s:a", ns)).filter(kept).filter(ns.xpath("/s:a"))
            .filter(xpath("/s:a").namespaces(ns)).filter().xpath("/s:a", String.class, ns)
            .filter(expression().xpath("/s:a").namespaces(ns).end())
            .filter(xpath("/s:a"))  // error: invalid-xpath
            .filter().xpath("/s:a", String.class)  // error: invalid-xpath
            .log("a");
    """
    assert_marked(write(builder(code)))


def test_a_rest_service_that_a_helper_starts_is_read(write):
    code = """import org.apache.camel.model.rest.RestDefinition;
        abstract class Routes extends RouteBuilder {
            abstract RestDefinition service();
            void configure() {
                service().id("a").to("direct:orders?timout=1");  // error: unknown-option
                from("direct:orders").log("a");
            }
            void finish(RestDefinition given) {
                given.post("/a").to("direct:lost");  // warning: no-consumer
            }
        }"""
    assert_marked(write({"Routes.java": code}))


def test_a_charset_in_java(write):
    code = """
        from("timer:a").convertBodyTo(String.class, false).convertBodyTo(String.class, "UTF-8")
            .convertBodyTo(String.class, "UTF_8");  // error: invalid-value
    """
    assert_marked(write(builder(code)))


def test_a_component_that_is_a_bean_is_checked_by_its_endpoints_class(write):
    route = 'from("timer:a").to("depot:a?open=big"); // error: invalid-value'
    classes = {
        "DepotComponent": '@Component("depot") class DepotComponent {}',
        "Endpoint": """import org.apache.camel.support.DefaultEndpoint;
            @UriEndpoint(scheme = "depot")
            class Endpoint extends DefaultEndpoint { @UriParam boolean open; }""",
        "Routes": builder(route)["Routes.java"],
    }
    files = {f"src/main/java/{name}.java": code for name, code in classes.items()}
    assert_marked(write(files | {"pom.xml": pom(uses=["com.acme:private:1"])}))
