"""What is offered at the cursor, in each DSL and in half-typed files."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kit.features.editing.completion import completion_at
from kit.features.editing.hover import hover_at
from kit.features.editing.navigation import definitions_at
from kit.features.editing.outline import symbols_of
from tests.features.editing.editor import Editor, java, xml
from tests.marked_projects import steps

YAML, XML, JAVA, PROPERTIES = "a.camel.yaml", "a.camel.xml", "Routes.java", "application.properties"
OTHERS = {
    "other.camel.yaml": """
        - beans:
            - {name: auditor, type: com.acme.Auditor}
        - routeTemplate:
            id: greeter
            parameters: [{name: greeting}]
            from: {uri: "kamelet:source", steps: [log: "{{greeting}}"]}
        - from: {uri: "direct:orders", steps: [to: "direct:unwritten", to: "log:{{log.name}}"]}
        - from: {uri: "seda:queue", steps: [to: "log:out"]}
        """,
    "extra.properties": "orders.topic=orders\n",
}


def endpoint_dsl(statement):
    return java(statement, base="EndpointRouteBuilder")


# The file, its text, the candidate to choose, the line that results, and a name that isn't offered.
CASES = [
    # Schemes, options and values
    (YAML, steps("- to: kaf‸"), "kafka", "- to: kafka:", "timer"),
    (YAML, steps("- log: a", consumer="‸"), "timer", "uri: timer:", "log"),
    (YAML, steps('- to: "kafka:a?bro‸'), "brokers", '- to: "kafka:a?brokers=', "groupId"),
    (YAML, steps("- to: kafka:a?brokers=b&‸"), "key", "- to: kafka:a?brokers=b&key=", "brokers"),
    (YAML, steps("- to: log:a?‸&level=INFO"), "marker", "- to: log:a?marker=&level=INFO", "level"),
    (YAML, steps("- to: log:a?lev‸=INFO"), "level", "- to: log:a?level=INFO", "loggerName"),
    (YAML, steps("- to: log:a?level=‸"), "WARN", "- to: log:a?level=WARN", "true"),
    (YAML, steps("- to: log:{{?a}}?showAll=‸"), "true", "- to: log:{{?a}}?showAll=true", "level"),
    (YAML, steps("- toD: log:${a?.b}?‸"), "level", "- toD: log:${a?.b}?level=", "body"),
    (YAML, steps("- to: netty:‸"), "tcp", "- to: netty:tcp", "host"),
    (YAML, steps("- to: dataformat:c‸"), "csv", "- to: dataformat:csv", "kafka"),
    (YAML, steps("- to: twilio:call/‸"), "creator", "- to: twilio:call/creator", "call"),
    (YAML, steps("- log: a", consumer="master:m:timer:t?‸"), "delay", None, "namespace"),
    (YAML, steps("- to:\n    uri: kafka\n    parameters:\n      ‸"), "topic", "topic:", "groupId"),
    (YAML, steps("- to:\n    parameters:\n      le‸\n    uri: log:a"), "level", "level:", "uri"),
    (YAML, steps("- to:\n    uri: log:a\n    parameters:\n      level: ‸"), "OFF", None, "true"),
    (YAML, steps("- to:\n    uri: ka‸\n    parameters: {}"), "kafka", "uri: kafka", "timer"),
    (YAML, steps('- to: {uri: "log:a", parameters: {level: W‸'), "WARN", None, "level"),
    (YAML, steps('- to: {uri: "log:a", parameters: {level: WARN, ‸}}'), "marker", None, "level"),
    (YAML, steps("- to:\n    uri: >-\n      log:a?level=WARN\n      &‸"), "marker", None, "level"),
    (YAML, steps("- enrich:\n    constant: log:a?‸"), "level", "constant: log:a?level=", "id"),
    (XML, xml('<to uri="kaf‸'), "kafka", '<to uri="kafka:', "timer"),
    (XML, xml('<to uri="log:a?level=INFO&amp;‸"/>'), "marker", None, "level"),
    (XML, xml('<log message="a > b" loggingLevel="‸"/>'), "WARN", None, "message"),
    (JAVA, java('from("tim‸'), "timer", 'from("timer:', "log"),
    (JAVA, java('from("timer:a").to("kafka:" + topic + "?bro‸");'), "brokers", None, "groupId"),
    (JAVA, java('from("timer:a?period=" + n\n + "&‸")'), "delay", '+ "&delay=")', "period"),
    (JAVA, java('// from("(\nfrom("timer:a").wireTap("log:a?level=‸'), "INFO", None, "level"),
    (JAVA, java("", members='String OUT = "log:a?‸";'), "level", None, "INFO"),
    (JAVA, endpoint_dsl('from(timer("a").per‸'), "period", 'from(timer("a").period', "to"),
    (JAVA, endpoint_dsl('from(timer("a")).to(kafka("a").acks‸'), "brokers", None, "groupId"),
    (JAVA, endpoint_dsl('from(timer("a")).to(log("a")).to(direct("‸'), "orders", None, "queue"),
    # Steps and their options
    (YAML, "‸", "route", "- route:", "to"),
    (YAML, "- rou‸\n", "routeTemplate", "- routeTemplate:", "split"),
    (YAML, steps("- spl‸"), "split", "- split:", "route"),
    (YAML, steps("- log: a", "‸"), "setBody", "- setBody:", "uri"),
    (YAML, "- from:\n    uri: timer:a\n    steps:\n    - log: a\n    - ‸", "to", "- to:", "uri"),
    (YAML, steps("- split:\n    ‸"), "streaming", "streaming:", "expressionType"),
    (YAML, steps("- split:\n    simple: a\n    ‸"), "steps", "steps:", "jsonpath"),
    (YAML, steps("- marshal:\n    ‸"), "csv", "csv:", "simple"),
    (YAML, steps("- choice:\n    when:\n      - simple: a\n        ‸"), "steps", None, "otherwise"),
    (YAML, steps("- log:\n    loggingLevel: ‸"), "DEBUG", "loggingLevel: DEBUG", "message"),
    (YAML, steps('- log: "never closed', "- set‸"), "setBody", "- setBody:", "message"),
    (YAML, '- from: {uri: "timer:a", steps: [{log: a}, {‸', "to", None, "uri"),
    ("k.kamelet.yaml", "kind: Kamelet\nspec:\n  template:\n    fr‸", "from", "from:", "to"),
    ("p.pipe.yaml", "kind: Pipe\nspec:\n  sink:\n    uri: log:a?‸", "level", None, "uri"),
    (XML, xml("<spl‸"), "split", "<split", "uri"),
    (XML, xml("<!-- <split> -->", "‸"), "to", "<to", "simple"),
    (XML, xml("<filter>", "<‸", "</filter>"), "simple", "<simple", "from"),
    (XML, xml('<log message="a" ‸'), "logName", '<log message="a" logName=""', "message"),
    (XML, xml('<to uri="log:a"', "<‸"), "split", "<split", "uri"),
    (XML, "<beans><c:camelContext><c:route><c:‸", "from", None, "bean2"),
    (JAVA, java('from("timer:a")\n  .spl‸'), "split", ".split", "simple"),
    (JAVA, java('from("timer:a").process(e -> { a(); }).marshal().‸'), "csv", None, "to"),
    (JAVA, java('from("timer:a").split().‸'), "jsonpath", None, "csv"),
    # The application's own names
    (YAML, steps("- to: direct:‸"), "orders", "- to: direct:orders", "queue"),
    (YAML, steps("- to: direct:or‸"), "orders", "- to: direct:orders", "unwritten"),
    (YAML, steps("- log: a", consumer="direct:u‸"), "unwritten", None, "orders"),
    (YAML, steps("- to:\n    uri: seda\n    parameters:\n      name: ‸"), "queue", None, "orders"),
    (YAML, steps('- to: "direct:‸', consumer="direct:own"), "own", None, "queue"),
    (XML, xml('<to uri="direct:‸', consumer="direct:own"), "own", None, "queue"),
    (JAVA, java('from("direct:own").to("direct:‸'), "own", None, "queue"),
    (JAVA, java('from("direct:own")\n.to("direct:‸\n.log("a");'), "own", None, "queue"),
    (JAVA, java('from("direct:own").to("direct:‸")'), "own", None, "queue"),
    (JAVA, java('template.sendBody("direct://‸", 1);'), "orders", None, "queue"),
    (YAML, steps('- to: "kafka:{{ord‸"'), "orders.topic", '- to: "kafka:{{orders.topic}}"', "key"),
    (YAML, steps('- log: "{{‸}}"'), "orders.topic", '- log: "{{orders.topic}}"', "greeting"),
    (XML, xml("<setBody><constant>{{‸"), "orders.topic", None, "auditor"),
    (JAVA, java("", members='@Value("${‸") String a;'), "orders.topic", None, "body"),
    (YAML, steps("- process:\n    ref: ‸"), "auditor", "ref: auditor", "orders"),
    (YAML, steps("- to: bean:‸"), "auditor", "- to: bean:auditor", "orders"),
    (YAML, steps("- to: log:a?exchangeFormatter=‸"), "auditor", None, "true"),
    (XML, xml('<split aggregationStrategy="#bean:‸'), "auditor", None, "true"),
    (JAVA, java('from("timer:a").bean("‸'), "auditor", None, "orders"),
    (YAML, steps("- to: kamelet:‸"), "greeter", "- to: kamelet:greeter", "orders"),
    (YAML, steps("- to: kamelet:greeter?‸"), "greeting", None, "orders"),
    (
        YAML,
        '- routeTemplate:\n    id: t\n    parameters: [{name: mine}]\n    from:\n      uri: "{{‸',
        "mine",
        None,
        "greeting",
    ),
    (YAML, steps('- log: "${‸}"'), "header", '- log: "${header.}"', "kafka"),
    (YAML, steps('- log: "${properties:‸'), "orders.topic", None, "body"),
    # Properties
    (PROPERTIES, "cam‸", "camel", "camel.", "main"),
    (PROPERTIES, "‸", "log.name", "log.name=", "greeting"),
    (PROPERTIES, "camel.‸", "component", "camel.component.", "kafka"),
    (PROPERTIES, "camel.main.shut‸", "shutdownTimeout", "camel.main.shutdownTimeout=", "main"),
    (PROPERTIES, "camel.vault.‸", "aws", "camel.vault.aws.", "main"),
    (
        PROPERTIES,
        "camel.component.ka‸.brokers=a",
        "kafka",
        "camel.component.kafka.brokers=a",
        "csv",
    ),
    (PROPERTIES, "%dev.camel.component.kafka.‸", "brokers", None, "topic"),
    (PROPERTIES, "camel.dataformat.csv.‸", "delimiter", None, "brokers"),
    (PROPERTIES, "camel.main.startup-summary-level = ‸", "Brief", None, "true"),
    (PROPERTIES, "out=log:a?\\\n  ‸", "level", "level=", "camel"),
    (PROPERTIES, "a=${or‸", "orders.topic", "a=${orders.topic}", "camel"),
    ("application.yaml", "camel:\n  component:\n    kafka:\n      br‸", "brokers", "brokers:", "a"),
    ("application.yaml", "camel.main:\n  tracing: ‸", "true", "tracing: true", "tracing"),
]


@pytest.mark.parametrize(("name", "text", "chosen", "line", "absent"), CASES)
def test_what_is_offered(tmp_path, name, text, chosen, line, absent):
    editor = Editor(tmp_path, OTHERS | {name: text})

    assert chosen in editor.candidates()
    assert absent not in editor.candidates()
    assert line in (None, editor.accept(chosen))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (YAML, steps("- to: log:a  # kaf‸")),
        (YAML, steps("- log: some words ‸")),
        (YAML, steps("- setBody:\n    constant: |\n      to: kaf‸")),
        (XML, xml('<!-- <to uri="kaf‸ -->')),
        (JAVA, java('// from("kaf‸')),
        (JAVA, java('/* from("timer:a").‸ */')),
        (JAVA, java("list.stream().‸")),
        (JAVA, java('System.out.println("kaf‸");')),
        (PROPERTIES, "# camel.‸"),
        ("compose.yaml", "services:\n  db:\n    ‸"),
        ("logback.xml", "<configuration><‸"),
    ],
)
def test_nothing_is_offered_elsewhere(tmp_path, name, text):
    assert Editor(tmp_path, OTHERS | {name: text}).candidates() == {}


def test_the_bound_version_decides(tmp_path):
    files = {YAML: steps("- ‸")}

    assert "setVariable" in Editor(tmp_path, files).candidates()
    old = Editor(tmp_path, files, version="4.0.0").candidates()
    assert "setBody" in old
    assert "setVariable" not in old


def test_spring_boots_keys_have_dashes(tmp_path):
    files = OTHERS | {PROPERTIES: "camel.component.kafka.‸"}

    assert "group-id" in Editor(tmp_path, files, "4.4.0", "spring-boot").candidates()


def test_a_bean_for_an_endpoint_is_written_as_a_reference(tmp_path):
    editor = Editor(tmp_path, OTHERS | {YAML: steps("- to: log:a?exchangeFormatter=‸")})

    assert editor.accept("auditor") == "- to: log:a?exchangeFormatter=#bean:auditor"

    editor.type(YAML, steps("- to:\n    uri: log:a\n    parameters:\n      exchangeFormatter: ‸"))
    assert editor.accept("auditor") == 'exchangeFormatter: "#bean:auditor"'


def test_the_names_of_the_tests_are_offered_only_to_tests(tmp_path):
    files = {
        "src/main/resources/a.camel.yaml": steps("- to: direct:m‸", consumer="direct:main"),
        "src/test/resources/b.camel.yaml": steps("- to: direct:x", consumer="direct:test"),
    }
    editor = Editor(tmp_path, files)
    assert list(editor.candidates()) == ["main"]

    editor.type("src/test/resources/b.camel.yaml", steps("- to: direct:‸", consumer="direct:test"))
    assert sorted(editor.candidates()) == ["main", "test"]


def test_completion_during_typing_is_that_of_a_fresh_session(tmp_path):
    editor = Editor(tmp_path, OTHERS | {JAVA: java("‸")})
    typed = 'from("direct:own").setHeader("a", body()).log("${header.a}").to("direct:own");'

    for length in range(len(typed) + 1):
        editor.type(JAVA, java(typed[:length] + "‸"))
        line, column = editor.position
        lagging = completion_at(editor.session.document(editor.path, line), line, column)
        assert names_in(lagging) == names_in(completion_at(*editor.at)), typed[:length]


def names_in(completion):
    return completion and [each.name for each in completion.candidates]


SAMPLES = {it.name: it.read_text() for it in Path(__file__).parents[2].glob("routes/twins/*")} | {
    JAVA: java(
        'from("direct:a").routeId("a") // A "comment\n.split(body()).to("kafka:{{t}}?key=" + KEY)',
        '.end().setHeader("b", simple("${header.a}")).process(e -> { e.getIn(); });',
    ),
    PROPERTIES: "t=a\ncamel.main.name=${t}\\\n  b\n%dev.camel.component.kafka.brokers {{t}}\n",
    "application.yaml": "t: a\ncamel:\n  main:\n    name: '${t}'\n    list: [a, {b: c}]\n",
}


@settings(max_examples=120, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_any_damage_at_any_position_gets_an_answer_at_the_cursor(tmp_path, data):
    name, text = data.draw(st.sampled_from(sorted(SAMPLES.items())))
    start = data.draw(st.integers(0, len(text)))
    typed = data.draw(st.text("\"'<>/{}[]$&?:-.(),;#\n a\\😀", max_size=4))
    lost = data.draw(st.sampled_from((0, 1, 20, len(text))))
    editor = Editor(tmp_path, {"other.camel.yaml": steps("- log: a")})
    editor.type(name, text[:start] + typed + "‸" + text[start + lost :])

    if completion := completion_at(*editor.at):
        span = completion.span
        assert (span.line, span.end_column) == editor.position
        assert span.end_line == span.line
        assert 1 <= span.column <= span.end_column
    if hover := hover_at(*editor.at):
        assert hover.span.line <= editor.position[0] <= hover.span.end_line
    assert all(span.path.parent == tmp_path for span in definitions_at(*editor.at))
    for symbol in symbols_of(editor.at[0]):
        assert symbol.name.strip()
        assert symbol.span.touches(symbol.name_span.end_line, symbol.name_span.end_column)
