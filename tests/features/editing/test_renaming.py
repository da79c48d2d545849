"""A rename changes every use, or it refuses and says where it could not."""

import pytest

from kit.features.editing.renaming import RenameRefusedError, renamable_at, renamed
from tests.features.editing.editor import Editor, java, xml
from tests.marked_projects import steps
from tests.maven_machine import pom

ROUTE = {"a.camel.yaml": steps("- log: a", consumer="direct:ord‸ers")}
KEY = {
    "a.camel.yaml": steps('- to: "kafka:{{orders.to‸pic}}"'),
    "application.properties": "orders.topic=orders\n",
}
WORD = {"a.camel.yaml": steps('- log: "{{cr‸on}}"'), "application.properties": "cron=a"}


def assert_renames(folder, files, old, new):
    """`§` marks each place that must change. Nothing else may."""
    editor = Editor(folder, {name: text.replace("§", old) for name, text in files.items()})
    edits = renamed(*editor.at, new)

    texts = {
        it.relative_to(folder).as_posix(): text for it, text in editor.session.after(edits).items()
    }
    marked = {name: text for name, text in files.items() if "§" in text}
    assert texts == {name: text.replace("‸", "").replace("§", new) for name, text in marked.items()}


def test_a_route_name_changes_wherever_it_is_written(tmp_path):
    files = {
        "a.camel.yaml": steps(
            "- to: direct:§?timeout=5",
            "- to: direct:orders-archive",
            "- to: seda:orders",
            "- to: kafka:orders",
            "- to: {uri: direct, parameters: {name: §}}",
            '- to: "{{orders}}"',
            "- setHeader: {name: next, constant: 'direct:§,direct://§'}",
            consumer="direct:‸§",
        ).replace("\n", "\r\n"),
        "b.camel.xml": xml('<log message="😀 orders"/><to uri="direct:§"/>'),
        "application.properties": "orders=direct:§\nescaped=direct\\:§\n",
        "Names.java": 'class Names { static final String ORDERS = "direct:§"; }',
        "Routes.java": java(
            'interceptSendToEndpoint("direct:*").log("a");',
            'from(timer("a")).to(Names.ORDERS).to(direct("§")).log("orders");',
            base="EndpointRouteBuilder",
        ),
        "test/RoutesTest.java": 'class RoutesTest { String mock = "mock:direct:§"; }',
        "README.md": "Send to direct:orders.",
    }
    assert_renames(tmp_path, files, "orders", "new-orders")


def test_a_key_changes_wherever_it_is_written(tmp_path):
    files = {
        "a.camel.yaml": steps(
            '- to: "kafka:{{‸§}}?key={{?§}}&clientId={{§:a}}"',
            '- log: "${properties:§} {{orders.topic.dead:a}} {{orders.topics:b}}"',
        ),
        "Routes.java": java(
            'from("timer:a").to("kafka:" + topic);',
            members='@Value("${§}") String topic; @ConfigProperty(name = "§") String ORDERS_TOPIC;',
        ),
        "application.properties": "# orders.topic\n§=a\n%dev.§ = b\nc=${§}.d\n",
        "application-test.yaml": "§: test\n",
        "test/RoutesTest.java": '@SpringBootTest(properties = "§=a") class RoutesTest {}',
        "map.yaml": "kind: ConfigMap\ndata:\n  application.properties: |\n    §=production\n",
    }
    assert_renames(tmp_path, files, "orders.topic", "sales.subject")


def test_a_key_without_a_dot_leaves_the_same_word_alone(tmp_path):
    files = {
        "a.camel.yaml": steps("- log: ${header.period}", consumer='"timer:a?period={{‸§}}"'),
        "Routes.java": java('from("timer:b").setHeader("period", simple("{{§}}"));'),
        "application.properties": "§=5\n",
    }
    assert_renames(tmp_path, files, "period", "pause")


def test_a_nested_key_changes_its_last_word(tmp_path):
    editor = Editor(tmp_path, KEY | {"application.yaml": "orders:\n  topic: a\n"})

    texts = editor.session.after(renamed(*editor.at, "orders.subject"))

    assert texts[tmp_path / "application.yaml"] == "orders:\n  subject: a\n"


def test_a_rename_follows_modules_and_leaves_other_applications_alone(tmp_path):
    routes = "src/main/resources/a.camel.yaml"
    files = {
        "pom.xml": pom("com.acme:all:1", more="<packaging>pom</packaging>"),
        "library/pom.xml": pom("com.acme:library:1"),
        f"library/{routes}": steps("- log: a", consumer="direct:§"),
        "shop/pom.xml": pom("com.acme:shop:1", uses=["com.acme:library:1"]),
        f"shop/{routes}": steps("- to: direct:‸§"),
        "till/pom.xml": pom("com.acme:till:1", uses=["com.acme:library:1"]),
        f"till/{routes}": steps("- to: direct:§"),
        "other/pom.xml": pom("com.acme:other:1"),
        f"other/{routes}": steps("- log: a", consumer="direct:orders"),
    }
    assert_renames(tmp_path, files, "orders", "sales")


@pytest.mark.parametrize(
    ("files", "new", "cause"),
    [
        (ROUTE, "a b", "may only have letters"),
        (ROUTE | {"b.camel.xml": xml(consumer="direct:new")}, "new", "b.camel.xml:3 already uses"),
        (ROUTE | {"b.camel.xml": "<routes><route>"}, "new", "b.camel.xml was not read"),
        (ROUTE | {"b.camel.xml": xml('<toD uri="direct:${body}"/>')}, "new", "xml:4 is computed"),
        (ROUTE | {"R.java": java('from("timer:a").to("direct:ord" + "ers");')}, "new", "R.java:4"),
        (
            ROUTE | {"P.java": 'class P { String a(String b) { return "direct:" + b; } }'},
            "new",
            "P.java:1",
        ),
        (ROUTE | {"R.java": java('interceptFrom("direct:ord*").log("a");')}, "new", "R.java:4"),
        (
            ROUTE
            | {
                "b.camel.xml": xml('<to uri="direct:{{n}}"/>'),
                "application.properties": "n=orders",
            },
            "new",
            "b.camel.xml:4",
        ),
        (
            ROUTE | {"api.json": '{"operationId": "orders"}'},
            "new",
            "OpenAPI operation at api.json:1",
        ),
        (ROUTE | {"slip.json": '["direct:orders"]'}, "new", "slip.json:1"),
        ({"a.camel.yaml": steps("- to: direct:ord‸ers")}, "new", "its consumer is elsewhere"),
        ({"a.camel.yaml": steps("- log: a‸")}, "new", "renames only"),
        ({"a.camel.yaml": KEY["a.camel.yaml"]}, "new", "no properties file defines it"),
        (KEY | {"b.properties": "new=a"}, "new", "b.properties:1 already defines"),
        (KEY | {"b.camel.xml": xml('<log message="{{new:a}}"/>')}, "new", "xml:4 already uses"),
        (KEY | {"b.properties": "orders.Topic=a"}, "new", "another spelling"),
        (KEY | {"application.yaml": "orders:\n  topic: a"}, "new", "nested under 'orders'"),
        (KEY | {"values.yaml": "config:\n  orders:\n    topic: a"}, "new", "values.yaml may set"),
        (KEY | {"Dockerfile": "ENV ORDERS_TOPIC=a"}, "new", "Dockerfile:1"),
        (KEY | {"run.sh": "java -Dorders.topic=a"}, "new", "run.sh:1"),
        (KEY | {"C.java": 'class C { String a = read("orders.topic"); }'}, "new", "C.java:1"),
        (KEY | {"C.java": 'class C { String a = read("orders." + b); }'}, "new", "C.java:1"),
        (KEY | {"C.java": '@ConfigurationProperties("orders") class C {}'}, "new", "C.java:1"),
        (KEY | {"b.camel.xml": xml('<log message="{{orders.{{a}}}}"/>')}, "new", "b.camel.xml:4"),
        (ROUTE | {"b.camel.xml": xml('<to uri="{{env:BUS}}:orders"/>')}, "new", "b.camel.xml:4"),
        (WORD | {"C.java": '@Scheduled(cron = "${cron}") class C {}'}, "new", "C.java:1"),
        (WORD | {"C.java": '@SpringBootTest("cron=a") class C {}'}, "new", "C.java:1"),
        (WORD | {"map.yaml": "data:\n  a: |\n    cron=a"}, "new", "map.yaml:3"),
        (WORD | {"b.camel.xml": xml('<log message="{{Cron}}"/>')}, "new", "b.camel.xml:4"),
        (KEY, "camel.main.name", "the framework reads"),
        (
            KEY | {"a.camel.yaml": steps("- log: a"), "b.properties": "un‸used=a"},
            "new",
            "no placeholder",
        ),
    ],
)
def test_refusals(tmp_path, files, new, cause):
    editor = Editor(tmp_path, files)
    before = editor.session.source(editor.path).text

    with pytest.raises(RenameRefusedError, match=cause):
        renamed(*editor.at, new)
    assert editor.session.source(editor.path).text == before


def test_a_read_only_file_refuses_the_rename(tmp_path):
    editor = Editor(tmp_path, ROUTE | {"b.camel.xml": xml('<to uri="direct:orders"/>')})
    (tmp_path / "b.camel.xml").chmod(0o444)

    with pytest.raises(RenameRefusedError, match="read-only"):
        renamed(*editor.at, "new")


def test_a_java_constant_is_left_to_javas_language_server(tmp_path):
    editor = Editor(
        tmp_path, {"R.java": java("from(I‸N).stop();", members='String IN = "direct:a";')}
    )

    assert renamable_at(*editor.at) is None
