import pytest

from tests.marked_projects import assert_marked, steps

RULES = ["sql-injection", "command-injection", "file-name-injection", "endpoint-injection"]
SQL, COMMAND, FILE, ENDPOINT = (f"  # warning: {rule}" for rule in RULES)

ROUTES = [
    ["- toD: sql:select * from t where a = '${body}'" + SQL],
    ["- toD: sql:select * from t where a = :#${body} and b in (:#in:${header.b})"],
    ["- toD: sql:select * from t where a = ${headerAs(a,Integer)}"],
    [
        "- setBody: {simple: 'delete from t where a = ${header.a}'}" + SQL,
        "- log: a",
        "- to: jdbc:d",
    ],
    ["- setBody: {simple: '<a>${header.a}</a>'}", "- to: xslt:a.xsl", "- to: jdbc:d"],
    ["- setHeader: {name: CamelSqlQuery, simple: 'select ${header.a}'}" + SQL],
    ["- setVariable: {name: a, jsonpath: $.a}", "- toD: sql:select ${variable.a}" + SQL],
    ["- setHeader: {name: a, simple: 'x${header.a}'}", "- toD: sql:select ${header.A}" + SQL],
    ["- setHeader: {name: a, constant: orders}", "- toD: sql:select * from ${header.a}"],
    ["- convertHeaderTo: {name: a, type: int}", "- toD: sql:select ${header.a}"],
    ["- toD: exec:ls?args=${body}" + COMMAND],
    ["- toD: {uri: exec, parameters: {executable: ls, args: '${body}'}}" + COMMAND],
    ["- setHeader: {name: CamelExecCommandArgs, header: a}" + COMMAND],
    ["- setBody: {simple: 'cat ${body}'}" + COMMAND, "- to: ssh://h"],
    ["- filter:\n    simple: ${header.a} in 'a,b'\n    steps: [toD: 'exec:${header.a}']"],
    ["- to: file:out?fileName=${header.a}.txt" + FILE],
    ["- toD: file:out?fileName=${header.a}.txt" + FILE],
    ["- toD: file:out/${header.a}" + FILE],
    ["- pollEnrich: {simple: 'file:in?fileName=${body}'}" + FILE],
    ["- to: file:out?fileName=${file:name}-${header.CamelFileName}-${date:now:yyyy}"],
    ["- to: file:out?fileName=${hash(${body})}"],
    ["- toD: ${header.to}" + ENDPOINT],
    ["- setProperty: {name: u, simple: 'https://h/${header.a}'}", "- toD: ${exchangeProperty.u}"],
    ["- setHeader: {name: u, simple: '{{env:BASE}}/${body}'}", "- recipientList: {header: u}"],
    [
        "- setHeader: {name: u, simple: 'https://h/${header.a}'}",
        "- setVariable: {name: v, header: u}",
        "- toD: ${variable.v}?q=1",
    ],
    ["- setHeader: {name: u, simple: 'https://${header.a}/'}", "- toD: ${header.u}" + ENDPOINT],
    ["- setHeader: {name: u, simple: '${header.u}/a'}", "- toD: ${header.u}" + ENDPOINT],
    ["- setHeader: {name: u, jsonpath: $.url}", "- toD: ${header.u}" + ENDPOINT],
    ["- setHeader: {name: u, simple: 'sql:select ${body}'}", "- toD: ${header.u}" + SQL],
    [
        "- setHeader: {name: u, simple: 'https://h/${header.a}'}",
        "- toD: ${header.u.substring(10)}" + ENDPOINT,
    ],
    ["- toD: http://api.${header.zone}/a" + ENDPOINT],
    ["- wireTap: {uri: 'kafka:${header.topic}'}" + ENDPOINT],
    ["- recipientList: {header: to}" + ENDPOINT],
    ["- toD: http://h/${header.id}?q=${body}"],
    ["- toD: '{{env:BASE}}/${header.id}'"],
    ["- toD: http://{{env:HOST}}${header.CamelHttpPath}"],
    ["- toD: direct:handle-${header.kind}"],
    ["- toD: log:${header.kind}"],
]


@pytest.mark.parametrize("lines", ROUTES, ids=lambda lines: lines[0][2:50])
def test_what_a_sender_chooses(write, lines):
    assert_marked(write({"a.camel.yaml": steps(*lines, consumer="kafka:in")}), RULES)


def test_nobody_sends_a_timers_message(write):
    routes = steps("- toD: sql:select ${header.a}", "- toD: exec:${body}")
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_a_header_is_followed_into_the_calling_route(write):
    caller = steps(
        "- setHeader: {name: a, constant: x}",
        "- setHeader: {name: b, simple: '${body}'}",
        "- to: direct:run",
        consumer="kafka:in",
    )
    called = steps(
        "- toD: exec:${header.a}", "- toD: exec:${header.b}" + COMMAND, consumer="direct:run"
    )
    assert_marked(write({"a.camel.yaml": caller + called}), RULES)


def test_in_xml_and_java(write):
    files = {
        "a.camel.xml": """
            <route>
              <from uri="kafka:a"/>
              <toD uri="sql:select ${header.a}"/> <!-- warning: sql-injection -->
            </route>
        """,
        "R.java": """
            import org.apache.camel.builder.RouteBuilder;
            class R extends RouteBuilder {
              public void configure() {
                from("kafka:b").toD("sql:select " + "${header.a}"); // warning: sql-injection
              }
            }
        """,
    }
    assert len({each.message for each in assert_marked(write(files), RULES)}) == 1


def test_a_header_that_a_processor_sets_is_not_the_senders(write):
    code = """
        import org.apache.camel.builder.RouteBuilder;
        class Routes extends RouteBuilder {
            public void configure() {
                from("platform-http:/a")
                    .process(e -> e.getMessage().setHeader("next", pick()))
                    .toD("${header.next}")
                    .toD("${header.other}")  // warning: endpoint-injection
                    .to("direct:b");
                from("direct:b").toD("${header.next}");
                from("platform-http:/c").toD("${header.next}");  // warning: endpoint-injection
            }
        }
    """
    assert_marked(write({"Routes.java": code}), RULES)
