"""Definitions, references, hover and symbols."""

import pytest

from kit.features.editing.navigation import definitions_at, references_at
from kit.features.editing.outline import routes_matching, symbols_of
from tests.features.editing.editor import Editor, java, xml
from tests.marked_projects import steps

PROJECT = {
    "a.camel.yaml": """
        - beans:
            - {name: auditor, type: com.acme.Auditor}
        - from:
            uri: direct
            parameters: {name: orders}
            steps:
              - to: "kafka:{{orders.topic}}"
              # Not direct:orders, and not {{orders.topic}}.
              - to: direct:orders-archive
              - to: seda:orders
        """,
    "b.camel.xml": xml('<to uri="direct://orders?timeout=5"/>', '<to uri="{{out}}"/>'),
    "Names.java": 'class Names {\n  static final String ORDERS = "direct:orders";\n}\n',
    "Routes.java": java(
        'from("timer:a").to(Names.ORDERS);', members='@Value("${orders.topic:x}") String topic;'
    ),
    "application.properties": "orders.topic=orders\nout=direct:orders\n%dev.orders.topic=dev\n",
    "application-test.yaml": "orders:\n  topic: test\n",
}


def editor_at(folder, name, word, files=PROJECT):
    """Puts the cursor within the first occurrence of a word."""
    return Editor(folder, files | {name: files[name].replace(word, f"{word[:-1]}‸{word[-1]}", 1)})


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("a.camel.yaml", "name: orders"),
        ("b.camel.xml", "direct://orders"),
        ("Names.java", "direct:orders"),
        ("Routes.java", "Names.ORDERS"),
        ("application.properties", "direct:orders"),
    ],
)
def test_a_route_name_leads_to_its_consumer_and_to_every_use(tmp_path, name, word):
    editor = editor_at(tmp_path, name, word)

    assert editor.shown(definitions_at(*editor.at)) == [("a.camel.yaml", 5, "orders")]
    assert sorted(editor.shown(references_at(*editor.at, with_declarations=False))) == [
        ("Names.java", 2, "orders"),
        ("Routes.java", 4, "Names.ORDERS"),
        ("application.properties", 2, "orders"),
        ("b.camel.xml", 4, "orders"),
        ("b.camel.xml", 5, "{{out}}"),
    ]


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("a.camel.yaml", "{{orders.topic"),
        ("Routes.java", "orders.topic"),
        ("application.properties", "orders.topic"),
        ("application-test.yaml", "topic"),
    ],
)
def test_a_key_leads_to_each_profile_and_to_every_use(tmp_path, name, word):
    editor = editor_at(tmp_path, name, word)

    assert editor.shown(definitions_at(*editor.at)) == [
        ("application-test.yaml", 2, "topic"),
        ("application.properties", 1, "orders.topic"),
        ("application.properties", 3, "orders.topic"),
    ]
    assert sorted(editor.shown(references_at(*editor.at, with_declarations=False))) == [
        ("Routes.java", 2, "orders.topic"),
        ("a.camel.yaml", 7, "orders.topic"),
    ]


def test_a_bean_leads_to_its_declaration(tmp_path):
    editor = Editor(tmp_path, PROJECT | {"c.camel.xml": xml('<process ref="audi‸tor"/>')})

    assert editor.shown(definitions_at(*editor.at)) == [("a.camel.yaml", 2, "auditor")]
    assert "com.acme.Auditor" in editor.hover()


def test_a_templates_parameter_outranks_a_property(tmp_path):
    template = """
        - routeTemplate:
            id: t
            parameters: [{name: out}]
            from: {uri: "timer:a", steps: [to: "{{o‸ut}}"]}
        """
    editor = Editor(tmp_path, PROJECT | {"c.camel.yaml": template})

    assert editor.shown(definitions_at(*editor.at)) == [("c.camel.yaml", 3, "out")]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("c.camel.yaml", steps("- to: ka‸fka:a"), ["Syntax: kafka:topic", "Camel 4.22.3"]),
        ("c.camel.yaml", steps("- to: log:a?le‸vel=INFO"), ["level: enum", "Default: INFO"]),
        ("c.camel.yaml", steps("- to: log:a?show-‸all=true"), ["showAll: boolean"]),
        ("c.camel.yaml", steps("- sp‸lit: {simple: a}"), ["split: Split", "Splits a"]),
        ("c.camel.yaml", steps("- split: {stream‸ing: true}"), ["streaming: boolean"]),
        ("c.camel.yaml", steps("- log: ${exchange‸Id}"), ["exchangeId", "Camel 4.22.3"]),
        ("c.camel.xml", xml('<log log‸Name="a" message="b"/>'), ["logName: string"]),
        ("c.camel.xml", xml("<st‸op/>"), ["stop: Stop"]),
        ("C.java", java('from("timer:a").mul‸ticast();'), ["multicast: Multicast"]),
        ("C.java", java('from("timer:a").split(body()).stre‸aming();'), ["streaming: boolean"]),
        ("C.java", java('from("timer:a").filter(jsonp‸ath("$"));'), ["jsonpath: JSONPath"]),
        ("c.properties", "camel.main.shutdown-‸timeout=5", ["shutdownTimeout: integer"]),
        ("c.camel.yaml", steps("- to: direct:or‸ders"), ["consumed at a.camel.yaml:3"]),
        ("c.camel.yaml", steps('- log: "{{no‸ne}}"'), ["None of the application's"]),
        (
            "c.camel.yaml",
            steps('- log: "{{orders.t‸opic}}"'),
            ["orders    (application.properties:1)", "dev    (application.properties:3, profile"],
        ),
    ],
)
def test_hover(tmp_path, name, text, expected):
    hover = Editor(tmp_path, PROJECT | {name: text}).hover()

    assert [each for each in expected if each not in hover] == [], hover


@pytest.mark.parametrize(
    ("properties", "use"),
    [
        ("db.password=tr0ub4dor", "log:{{db.pass‸word}}"),
        ("word=tr0ub4dor", "ftp:host?password={{wo‸rd}}"),
        ("word=tr0ub4dor\ndb.password={{word}}", "log:{{wo‸rd}}"),
        ("word=tr0ub4dor\nother={{word}}", "ftp:host?password={{other}}&username={{wo‸rd}}"),
        ("out=ftp://ann:tr0ub4dor@host/in", "{{o‸ut}}"),
        ("out=ftp:host/in?password=a1b2c3&username=tr0ub4dor", "{{o‸ut}}"),
        ("out=jira:a?password=a1b2c3&verificationCode=tr0ub4dor", "{{o‸ut}}"),
        ("word=tr0ub4dor\nout=ftp:host?password={{word}}", "log:{{wo‸rd}}"),
        ("out=ftp:host/in?password=RAW(tr0ub4dor)", "{{o‸ut}}"),
        ("out=aws2-s3:bucket?customerKeyId=a&secretKey=tr0ub4dor", "{{o‸ut}}"),
        (
            "camel.component.kafka.sasl-jaas-config=tr0ub4dor",
            "log:{{camel.component.kafka.sas‸l-jaas-config}}",
        ),
    ],
)
def test_no_answer_shows_a_secret(tmp_path, properties, use):
    route = steps(f'- to: "{use}"', consumer="ftp://ann:tr0ub4dor@host/in?password=tr0ub4dor")
    editor = Editor(tmp_path, {"application.properties": properties, "a.camel.yaml": route})

    assert "******" in editor.hover()
    assert "tr0ub4dor" not in repr((editor.hover(), editor.candidates(), symbols_of(editor.at[0])))


def test_routes_are_symbols_in_every_dsl(tmp_path):
    files = {
        "a.camel.yaml": """
            - onException: {exception: [java.io.IOException], steps: [log: a]}
            - route:
                id: orders‸
                from:
                  uri: kafka:orders?brokers=a
                  steps:
                    - log: |
                        a
            - rest:
                path: /api
                get: [{path: /orders, to: "direct:a"}]
            """,
        "b.camel.xml": xml('<to uri="log:a"/>', consumer="direct:a"),
        "Routes.java": java(
            'from(IN)\n.routeId("in")\n.log("a");', members='static final String IN = "seda:in";'
        ),
    }
    editor = Editor(tmp_path, files)

    def outline(name):
        symbols = symbols_of(editor.session.document(tmp_path / name))
        return [(it.name, it.detail, it.span.line, it.span.end_line) for it in symbols]

    assert outline("a.camel.yaml") == [
        ("onException", "java.io.IOException", 1, 1),
        ("orders", "kafka:orders", 2, 8),
        ("rest", "/api", 9, 11),
    ]
    assert [each.name for each in symbols_of(editor.at[0])[2].children] == ["GET /orders"]
    assert outline("b.camel.xml") == [("direct:a", "", 2, 4)]
    assert outline("Routes.java") == [("in", "seda:in", 4, 6)]
    assert [each.name for each in routes_matching("SEDin", editor.at[0].semantics)] == ["in"]
