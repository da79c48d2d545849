import pytest

from tests.marked_projects import assert_marked, steps

MARK = "  # warning: unwanted-reply"
ANSWER = "- setBody: {constant: Queued}"

ROUTES = [
    ["- to: jms:queue:a" + MARK, "- log: Sent", ANSWER],
    ["- to: jms:queue:a" + MARK, "- setHeader: {name: CamelHttpResponseCode, constant: '202'}"],
    ["- to: jms:topic:a" + MARK],
    ["- to: spring-rabbitmq:a" + MARK, ANSWER],
    ["- to: jms:queue:a"],
    ["- to: jms:queue:a", "- setBody: {simple: 'Got ${body}'}"],
    ["- to: jms:queue:a", "- log: Got ${body}", ANSWER],
    ["- to: jms:queue:a?disableReplyTo=true", ANSWER],
    ["- to: jms:queue:a?requestTimeout=500", ANSWER],
    ["- to: jms:queue:a?exchangePattern=InOnly", ANSWER],
    ["- setExchangePattern: InOnly", "- to: jms:queue:a", ANSWER],
    ["- wireTap: {uri: 'jms:queue:a'}", ANSWER],
    ["- to: jms:queue:answered", ANSWER],
]


@pytest.mark.parametrize("lines", ROUTES, ids=lambda lines: " ".join(lines)[2:70])
def test_a_request_goes_to_a_queue(write, lines):
    routes = steps(*lines, consumer="platform-http:/in") + steps(
        "- log: a", consumer="jms:answered"
    )
    assert_marked(write({"a.camel.yaml": routes}), ["unwanted-reply"])


@pytest.mark.parametrize("consumer", ["timer:a", "kafka:a"])
def test_another_consumer_waits_for_no_reply(write, consumer):
    routes = steps("- to: jms:queue:a", ANSWER, consumer=consumer)
    assert_marked(write({"a.camel.yaml": routes}), ["unwanted-reply"])


def test_a_route_that_answers_a_caller_in_code(write):
    routes = steps("- to: jms:queue:a" + MARK, ANSWER, consumer="direct:answers")
    routes += steps("- to: jms:queue:a", ANSWER, "- to: log:a", consumer="direct:goes-on")
    routes += steps("- to: direct:called") + steps("- to: jms:a", ANSWER, consumer="direct:called")
    assert_marked(write({"a.camel.yaml": routes}), ["unwanted-reply"])


def test_a_header_that_jms_cannot_carry(write):
    code = """
        import java.time.LocalDate;
        import org.apache.camel.builder.RouteBuilder;
        class Routes extends RouteBuilder {
            public void configure() {
                from("timer:a").setHeader("day", () -> LocalDate.now())
                    .to("jms:read")  // warning: ignored-header
                    .to("jms:other")
                    .convertHeaderTo("day", String.class).to("jms:read");
                from("jms:read").log("${header.day}");
                from("jms:other").log("${body}");
            }
        }
    """
    assert_marked(write({"Routes.java": code}), ["ignored-header"])
