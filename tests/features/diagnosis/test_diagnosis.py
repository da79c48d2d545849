"""Traces in the shapes that Camel prints. checks/diagnosis has real Camel print them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.features.diagnosis.diagnosis import diagnose
from kit.features.diagnosis.traces import chains, log_lines
from kit.knowledge_index.sources.catalog import plain_catalog
from kit.maven.repositories import Repositories

ROUTES = """
- route:
    id: other
    from: {uri: "timer:a", steps: [to: "kafka:orders"]}
- route:
    id: orders
    from:
      uri: timer:b
      steps:
        - to:
            uri: kafka:orders
            parameters:
              broker: a
"""
TRACE = """\
org.apache.camel.FailedToCreateRouteException: Failed to create route: orders at: >>> \
to[kafka:orders?broker=a] <<< in route: Route(orders)[From[timer:b] -> ... because: see below
\tat org.apache.camel.reifier.RouteReifier.doCreateRoute(RouteReifier.java:240)
\tSuppressed: java.io.IOException: closing
\tCaused by: java.net.ConnectException: Connection refused
\t\t... 3 more
Caused by: org.apache.camel.ResolveEndpointFailedException: Failed to resolve endpoint: \
kafka://orders?broker=a due to: There are 1 parameters. Unknown parameters=[{broker=a}]
\t... 12 more
"""


def places(found):
    return [(each.file, each.line) for each in found.locations]


def test_the_option_is_validated_and_located_in_its_route(diagnosed):
    found = diagnosed(TRACE)
    assert (found.cause, found.subject, found.route_id) == ("unknown-option", "broker", "orders")
    assert places(found) == [("a.camel.yaml", 12)]
    assert [each.suggestion for each in found.findings] == ["brokers"]


def test_an_exception_of_the_projects_own_points_at_its_code(diagnosed):
    log = (
        "org.apache.camel.CamelExecutionException: Exception occurred during execution\n"
        "\tat org.apache.camel.Runner.run(Runner.java:1)\n"
        "Caused by: com.acme.Declined: no funds\n"
        "\tat java.base/java.util.Optional.orElseThrow(Optional.java:403)\n"
        "\tat com.acme.Pay.charge(Pay.java:2) ~[classes/:na]\n"
    )
    files = {f"{name}/Pay.java": "class Pay {\n  void charge() {}\n}" for name in ("com/acme", "b")}
    found = diagnosed(log, files)
    assert (found.cause, found.root, found.message) == (
        "uncaught-exception",
        "com.acme.Declined",
        "no funds",
    )
    assert places(found) == [("com/acme/Pay.java", 2)]


def test_spring_boots_failure_analysis_has_no_trace(diagnosed):
    log = (
        "APPLICATION FAILED TO START\n\nDescription:\n\n"
        "Failed to bind properties under 'camel.component.seda.queue-size' to int:\n\n"
        '    Property: camel.component.seda.queue-size\n    Value: "many"\n'
    )
    found = diagnosed(log, {"application.properties": "a=1\ncamel.component.seda.queueSize=many"})
    assert (found.cause, places(found)) == ("invalid-value", [("application.properties", 2)])
    assert "'many'" in found.findings[0].message


@pytest.mark.parametrize(
    "message",
    [
        "Failed to resolve endpoint: ftp://a?pasword=hunter2 due to: "
        "Unknown parameters=[{pasword=hunter2}]",
        "Failed to resolve endpoint: ftp://me:hunter2@a?password=RAW(a&hunter2) due to: no",
        "Error binding property (camel.component.kafka.sslKeyPasword=hunter2) with name: "
        "sslKeyPasword on bean: a with value: hunter2",
        "Failed to resolve endpoint: twitter-search:a?consumerKey=hunter2 due to: "
        "Invalid key: hunter2",
        "Failed to resolve endpoint: ftp://a?password=RAW(one hunter2) due to: no",
        "Failed to resolve endpoint: ftp://a?password=hunter2%21&x=1 due to: no",
        "Failed to resolve endpoint: ftp://me:hunter2%23x@a?password=xxxxxx due to: no",
        "Failed to resolve endpoint: ftp://me:one%3Fhunter2@a due to: no",
        "Failed to resolve endpoint: ftp://a?password=one%26hunter2 due to: no",
        "Failed to resolve endpoint: ftp://a?password=one%20hunter2 due to: no",
        "Unsupported field: a\n in file:a.yaml, line 1, column 2:\n    a: hunter2\n    ^",
    ],
)
def test_secrets_are_masked_wherever_camel_repeats_them(diagnosed, message):
    found = diagnosed(f"java.lang.IllegalArgumentException: {message}\n\tat a.B.c(B.java:1)")
    assert found.message
    assert "hunter2" not in repr(found)


def test_a_trace_copied_from_a_web_page(diagnosed):
    assert diagnosed(TRACE.replace(" ", "\xa0")) == diagnosed(TRACE)


def test_a_log_with_no_failure(diagnosed):
    assert diagnosed("10:15:01 INFO Apache Camel 4.22.3 started in 120ms") is None


@given(
    st.lists(st.sampled_from(["a.BException", "c.d.EError", "f.G$HException"]), min_size=1),
    st.sampled_from(["", "2026-03-02T10:15:01.3Z ", "app-1  | ", "[ERROR] "]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_printed_chain_is_read_back(types, gutter, ending):
    lines = []
    for type in types:
        lines += [f"{'Caused by: ' if lines else ''}{type}: why", "\tat a.B.c(B.java:7)"]
        lines += ["\tSuppressed: x.YException", "\tCaused by: x.ZException", "\t\t... 2 more"]
    [chain] = chains(log_lines("".join(gutter + line + ending for line in lines)))
    assert [(each.type, each.message) for each in chain] == [(type, "why") for type in types]


@given(st.lists(st.sampled_from(TRACE.split(" ")) | st.text(max_size=5), max_size=30))
def test_any_text_is_diagnosed_or_not_without_failing(words):
    repositories = Repositories()
    found = diagnose(" ".join(words), plain_catalog("4.22.3", repositories), [], repositories, None)
    assert found is None or not found.locations


def test_the_command(write, kit):
    write({"a.camel.yaml": ROUTES, "app.log": TRACE.encode("utf-16")})

    piped = kit("diagnose", "--camel-version", "4.22.3", stdin=TRACE)
    assert piped.returncode == 1
    assert "At:         a.camel.yaml:12:15" in piped.stdout

    named = json.loads(kit("diagnose", "app.log", "--format", "json").stdout)
    assert (named["diagnosis"]["cause"], "unverified" in named) == ("unknown-option", True)
    assert kit("diagnose", stdin="all is well").returncode == 0
    assert kit("diagnose", "absent.log").returncode == 2


@pytest.mark.parametrize(
    ("root", "thrower", "cause"),
    [
        ("IllegalStateException: No", "org.apache.camel.model.ChoiceDefinition", "invalid-route"),
        ("IllegalStateException: No", "org.apache.camel.language.a.Parser", "invalid-expression"),
        ("IllegalStateException: No", "com.acme.Pay", "other"),
        ("IllegalArgumentException: a and b cannot go together", "a.B", "conflicting-options"),
        (
            "ClassCastException: A cannot be cast to B (both are in one module)",
            "a.B",
            "type-conversion",
        ),
        ("IllegalStateException: Unsupported definition: null", "a.B", "missing-option"),
    ],
)
def test_an_unknown_message_is_judged_by_its_words_and_its_thrower(diagnosed, root, thrower, cause):
    log = (
        f"java.lang.{root}\n"
        "\tat org.apache.camel.util.ObjectHelper.check(ObjectHelper.java:1)\n"
        f"\tat {thrower}.make(Made.java:1)\n"
    )
    starting = "\tat org.apache.camel.main.RoutesConfigurer.configure(RoutesConfigurer.java:1)\n"
    assert diagnosed(log + starting).cause == cause


def test_a_message_body_that_is_not_yaml_is_no_unreadable_file(diagnosed):
    log = (
        "org.yaml.snakeyaml.scanner.ScannerException: mapping values are not allowed here\n"
        " in 'reader', line 1, column 5:\n"
        "\tat org.yaml.snakeyaml.scanner.ScannerImpl.fetchValue(ScannerImpl.java:1)\n"
    )
    assert diagnosed(log).cause == "other"


def test_the_frames_name_the_step_where_the_message_does_not(diagnosed):
    log = (
        "java.lang.IllegalArgumentException: Duplicate verb detected in rest-dsl: get:/a\n"
        "\tat org.apache.camel.model.rest.RestDefinition.validate(RestDefinition.java:1)\n"
        "\tat org.apache.camel.builder.RouteBuilder.populateRests(RouteBuilder.java:1)\n"
    )
    rest = "- rest:\n    get:\n" + "      - {path: /a, to: 'log:a'}\n" * 2
    found = diagnosed(log, {"a.camel.yaml": rest})
    assert (found.cause, places(found)) == ("duplicate-consumer", [("a.camel.yaml", 4)])


@pytest.mark.parametrize(("value", "rules"), [("xxxxxx", []), ("soon", ["invalid-value"])])
def test_a_value_that_camel_has_masked_is_not_validated(diagnosed, value, rules):
    message = f"Failed to resolve endpoint: timer://a?repeatCount={value} due to: no"
    found = diagnosed(f"java.lang.IllegalArgumentException: {message}\n\tat a.B.c(B.java:1)")
    assert [each.rule for each in found.findings] == rules
