import pytest

from tests.marked_projects import assert_marked, steps

RULES = ["misnamed-header", "ignored-header", "never-set"]
RENAMED, IGNORED, _ = (f"  # warning: {rule}" for rule in RULES)


def setting(name, mark=""):
    return f"- setHeader: {{name: {name}, constant: PUT}}{mark}"


ROUTES = [
    [setting("kafka.KEY", RENAMED), "- to: kafka:a"],
    [setting("KafkaConstants.KEY", RENAMED), "- to: kafka:a"],
    [setting("kafka.KEY"), setting("CamelKafkaKey"), "- to: kafka:a"],
    [setting("key"), "- to: kafka:a"],
    [setting("CamelKafkaTopic"), "- to: kafka:a" + IGNORED],
    [setting("operationName", RENAMED), "- to: cxf://http://h?serviceClass=java.lang.Runnable"],
    [setting("fileName", RENAMED), "- to: file:out"],
    [setting("fileName"), "- to: file:out?fileName=${header.fileName}"],
    [setting("HTTP_METHOD", RENAMED), "- to: https://h"],
    [setting("Exchange.HTTP_METHOD"), "- to: https://h"],
    [setting("Exchange.HTTP_METHOD"), "- to: https://h?httpMethod=GET" + IGNORED],
    [setting("CamelHttpMethod"), "- to: https://h?httpMethod=PUT"],
    [setting("CamelFileName"), "- to: file:out?fileName=a" + IGNORED],
    [setting("CamelFileName"), "- to: file:out?fileName=a", "- to: file:copy"],
    [setting("CamelFileName"), "- to: file:out?fileName=${file:name}.bak"],
    [setting("Authorization", IGNORED), "- removeHeaders: {pattern: '*'}", "- to: https://h"],
    ["- removeHeaders: {pattern: '*'}", setting("Authorization"), "- to: https://h"],
    ["- to: file:out", setting("CamelFileName", IGNORED)],
    ["- to: file:out", setting("CamelFileName"), "- to: file:copy"],
    [setting("CamelHttpStatusCode", "  # warning: unknown-header")],
    [setting("To"), "- to: smtps://h  # error: ignored-header"],
    [setting("To"), "- to: smtps://h?to=a@example.org" + IGNORED],
    [setting("To"), "- to: smtps://h?useHeaderRecipients=true"],
    [setting("CamelExecCommandArgs"), "- to: exec:ls" + IGNORED],
    [setting("CamelVelocityTemplate"), "- to: velocity:https://h/a.vm" + IGNORED],
]


@pytest.mark.parametrize("lines", ROUTES, ids=lambda lines: f"{lines[0][20:40]} {lines[-1][6:40]}")
def test_a_header_for_a_producer(write, lines):
    assert_marked(write({"a.camel.yaml": steps(*lines)}), RULES)


@pytest.mark.parametrize(
    ("version", "right", "wrong"),
    [("4.22.3", "CamelKafkaTopic", "kafka.TOPIC"), ("4.14.0", "kafka.TOPIC", "CamelKafkaTopic")],
)
def test_the_bound_version_decides_what_a_consumer_sets(write, version, right, wrong):
    routes = steps(
        f"- log: ${{header[{right}]}} ${{header.{right}}}",
        f"- log: ${{header[{wrong}]}}" + RENAMED,
        f"- setBody: {{simple: '${{header.{wrong}}}'}}" + RENAMED,
        consumer="kafka:in",
    )
    findings = assert_marked(write({"a.camel.yaml": routes}), RULES, version)
    assert {each.suggestion for each in findings} == {right}


def test_an_earlier_version_obeys_the_mail_headers(write):
    routes = steps(setting("To"), "- to: smtps://h")
    assert_marked(write({"a.camel.yaml": routes}), RULES, "4.11.0")


def test_the_component_may_switch_the_headers_on(write):
    files = {
        "a.camel.yaml": steps(setting("To"), "- to: smtps://h"),
        "application.properties": "camel.component.smtps.use-header-recipients=true",
    }
    assert_marked(write(files), RULES)


@pytest.mark.parametrize("version", ["4.22.3", "4.14.0"])
def test_a_java_constant_follows_the_version(write, version):
    code = """
        import static org.apache.camel.Exchange.FILE_NAME;
        import org.apache.camel.builder.RouteBuilder;
        import org.apache.camel.component.kafka.KafkaConstants;
        class Routes extends RouteBuilder {
            public void configure() {
                from("timer:a").setHeader(KafkaConstants.KEY, constant("one")).to("kafka:a");
                from("timer:b").setHeader(KafkaConstants.TOPIC, constant("one"))
                    .to("kafka:a");  // warning: ignored-header
                from("timer:c").setHeader(FILE_NAME, constant("one"))
                    .to("file:out?fileName=two");  // warning: ignored-header
            }
        }
    """
    assert_marked(write({"Routes.java": code}), RULES, version)
