"""The line that a message's history leads to, and the remedy that the validator gives there."""

import json

import pytest

from kit.features.diagnosis.advice import BY_CAUSE
from kit.features.diagnosis.causes import CauseKind
from tests.features.diagnosis.test_diagnosis import ROUTES, TRACE, places

BUILDER = """package a;
import org.apache.camel.builder.RouteBuilder;
public class Routes extends RouteBuilder {
  public void configure() {
    from("direct:a")
      .setBody(simple("one"))
      .to("direct:order");
    from("direct:orders")
      .setBody(simple("one"))
      .setBody(simple("two"))
      .process(new Pay())
      .process(new Pay())
      .to("log:a").id("last");
    from("jms:queue:a").routeId("named")
      .setBody(simple("one"));
  }
}
"""
FILES = {"a/Routes.java": BUILDER, "a/App.java": "class App {\n  void main() {}\n}"}
FRAME = "\tat org.apache.camel.Runner.run(Runner.java:1)\n"


def failed(start, step, root="a.BException: no", before_trace="\n\n"):
    return (
        f"[main] ERROR DefaultErrorHandler - Failed delivery for (MessageId: 1) caught: {root}\n\n"
        "Message History (source location and message history is disabled)\n-----\n"
        f"Source    ID    Processor    Elapsed (ms)\n      {start}      12\n\t...\n"
        f"      {step}      0\n\nStacktrace\n-----{before_trace}{root}\n{FRAME}"
    )


@pytest.mark.parametrize("before_trace", ["\n\n", ": "], ids=["Logback", "Quarkus"])
@pytest.mark.parametrize(
    ("start", "step", "line"),
    [
        ("route1/route1  from[direct://a]", "route1/setBody1  setBody[simple{one}]", 6),
        ("route2/route2  from[direct://orders]", "route2/setBody2  setBody[simple{one}]", 9),
        ("route1/route1  from[direct://a]", "route2/setBody9  setBody[simple{tw", 10),
        ("route1/route1  from[direct://a]", "route2/process2  Processor@0x1", 12),
        ("route1/route1  from[direct://a]", "route2/last  to[log:a]", 13),
        ("route1/route1  from[direct://a]", "named/setBody4  setBody[simple{one}]", 15),
    ],
)
def test_the_history_leads_to_the_step(diagnosed, start, step, line, before_trace):
    found = diagnosed(failed(start, step, before_trace=before_trace), FILES)
    assert places(found) == [("a/Routes.java", line)]


def test_the_launcher_is_never_the_place(diagnosed):
    log = (
        "java.lang.IllegalArgumentException: connectionFactory must be specified\n"
        "\tat org.springframework.boot.SpringApplication.run(SpringApplication.java:1)\n"
        "\tat a.App.main(App.java:2)\n"
    )
    found = diagnosed(log, FILES)
    assert (found.cause, places(found)) == ("missing-connection-factory", [("a/Routes.java", 14)])


def test_the_finding_at_the_step_gives_the_remedy(diagnosed):
    root = "a.BException: No consumers available on endpoint: direct://order. Exchange[]"
    log = failed("route1/route1  from[direct://a]", "route1/to1  to[direct:order]", root)
    remedy = diagnosed(log, FILES).remedy
    assert (remedy.rule, remedy.line, remedy.action) == ("no-consumer", 7, "write 'orders' instead")


@pytest.mark.parametrize(
    ("step", "root"),
    [
        ("route1/to1  to[direct:order]", "java.net.ConnectException: Connection refused"),
        ("route1/setBody1  setBody[simple{one}]", "java.lang.NullPointerException"),
    ],
)
def test_a_finding_about_something_else_gives_no_remedy(diagnosed, step, root):
    found = diagnosed(failed("route1/route1  from[direct://a]", step, root), FILES)
    assert (found.findings, found.remedy.rule) == ((), None)


def test_the_message_gives_the_remedy_where_no_rule_can(diagnosed):
    root = (
        "com.fasterxml.jackson.databind.exc.MismatchedInputException: "
        "Cannot deserialize value of type `a.Order` from Array value"
    )
    assert "Order[].class" in diagnosed(f"{root}\n{FRAME}").remedy.action


def test_an_unknown_method_comes_with_those_that_exist(diagnosed):
    root = "a.BException: Method with name: x not found on bean: a.Pay@1 of type: a.Pay"
    pay = "package a; public class Pay { public void charge() {} private void hide() {} }"
    assert diagnosed(f"{root}\n{FRAME}", {"a/Pay.java": pay}).remedy.choices == ("charge",)


def test_every_named_cause_has_a_remedy():
    assert set(BY_CAUSE) == set(CauseKind) - {CauseKind.OTHER}


def test_the_command_prints_the_remedy_as_data(write, kit):
    write({"a.camel.yaml": ROUTES})
    printed = kit("diagnose", "--camel-version", "4.22.3", "--format", "json", stdin=TRACE).stdout
    remedy = json.loads(printed)["diagnosis"]["remedy"]
    assert (remedy["file"], remedy["line"], remedy["rule"]) == (
        "a.camel.yaml",
        12,
        "unknown-option",
    )
    assert "'brokers'" in remedy["action"]
