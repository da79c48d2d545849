"""A pass says that every route file was read and that every rule ran."""

import json

import pytest

from kit.errors import TemporaryError
from kit.validation.rules import endpoints
from tests.links import link
from tests.marked_projects import report_of, steps

CONFIG = {".camel-kit/config.properties": "project.camelVersion=4.22.3\n"}
GOOD = {"src/main/resources/camel/good.yaml": steps("- to: log:a")}
BUILDER = "import org.apache.camel.builder.RouteBuilder\n"

UNREAD = {
    "kotlin/R.kt": BUILDER + 'class R : RouteBuilder() { fun configure() { from("timer:t").x() } }',
    "kotlin/S.kt": 'class S : Base() { fun routes() { from("timer:t").to("log:a") } }',
    "kotlin/T.kt": "class T : Base() { fun routes() { from(IN)\n.process { it.x() }.to(OUT) } }",
    "kotlin/U.kt": 'fun add(b: Dsl) = b.from("timer:t").to(OUT)',
    "groovy/S.groovy": BUILDER + "class S extends RouteBuilder { def a() { intercept().audit() } }",
    "resources/r.kts": 'camel { route { from { timer { timerName("t") } } } }',
    "clojure/r.clj": '(defn routes [b] (.. b (from "timer:t") (to "log:a")))',
    "resources/r.jsh": 'builder.from("timer:t").to("log:a");',
    "resources/application-routes.yaml": steps("- to: log:a"),
    "kubernetes/integration.yaml": """
        apiVersion: camel.apache.org/v1
        kind: Integration
        spec:
          sources:
          - content: |
              from("timer:t").to("log:a")""",
    "kubernetes/map.yaml": """
        kind: ConfigMap
        data:
          r.xml: |
            <route><from uri="timer:t"/><to uri="log:a"/></route>""",
    "groovy/R.groovy": "from 'timer:t' to 'log:a'",
    "scala/R.scala": BUILDER + 'class R extends RouteBuilder { rest("/a").get().to(OUT) }',
    "java/R.java": 'class R extends com.acme.Base { void routes() { from("timer:t").to(OUT); } }',
    "java/S.java": "class S extends Base { void routes() { from(IN).process(audit); } }",
    "java/T.java": 'class T { void add(Dsl b) { b.from("timer:t").to("log:a"); } }',
    "java/U.java": 'class U extends Base { void routes() { start("a").log("x").to("kafka:b"); } }',
    "resources/camel/anchor.yaml": steps("- to: &u log:a", consumer="&u timer:t"),
    "resources/camel/at.yaml": steps("- log: @project.version@"),
    "resources/camel/helm.yaml": steps('- to: "{{ .Values.target }}"'),
    "resources/nested.yaml": "flows:\n  - from:\n      uri: timer:t\n      steps: [to: log:a]\n",
    "resources/wrapped.xml": '<flows><route><from uri="timer:t"/><to uri="log:a"/></route></flows>',
}

NO_ROUTES = {
    "kotlin/Mail.kt": 'fun send() { mail.from("a@b.c").to("d@e.f"); val q = query.from(users) }',
    "kotlin/Note.kt": BUILDER + '// from("timer:t").to("log:a")\n/* rest("/a") */ class Note',
    "kotlin/Pairs.kt": 'val a = mapOf("at" to Instant.from(now), "url" to "https://a.test")',
    "kotlin/Event.kt": "import org.apache.camel.Exchange\nfun from(e: Exchange) = Event(e)",
    "kotlin/Image.kt": 'fun image(b: Dockerfile) = b.from("alpine:3.16").run("make").build()',
    "kotlin/Names.kt": "import org.apache.camel.model.*\nfun name(r: RouteDefinition) = r.id",
    "kubernetes/docker.yaml": "kind: ConfigMap\ndata:\n  a.py: |\n    from os import path\n",
    "groovy/enrich.groovy": "import org.apache.camel.Exchange\nDate.from(request.body)",
    "java/Query.java": "class Query extends Support { List all() { return from(user).fetch(); } }",
    "java/Mail.java": 'class Mail { void a() { mail.from("a@b.c").to("mailto:d@e.f").send(); } }',
    "java/Flow.java": BUILDER.replace("\n", ";") + "class Flow { { Flux.from(source).log(); } }",
    "java/Docs.java": 'class Docs { String a = "from(\\"timer:t\\").to(\\"log:a\\")"; }',
    "resources/notes.yaml": "a: 1\n# - from:\n#     uri: timer:t\n#     steps: []\n",
    "resources/notes.xml": '<a><!-- <from uri="timer:t"/> --></a>',
}


@pytest.mark.parametrize("name", UNREAD)
def test_an_unread_route_file_of_the_main_sources_is_no_pass(write, name):
    folder = write(CONFIG | GOOD | {f"src/main/{name}": UNREAD[name]})

    for paths in (["."], [f"src/main/{name}"]):
        coverage = report_of(folder, paths=paths).coverage
        assert [each.file for each in coverage.unread_files] == [f"src/main/{name}"]
        assert not coverage.is_complete


@pytest.mark.parametrize("name", NO_ROUTES)
def test_a_file_without_routes_is_not_called_unread(write, name):
    folder = write(CONFIG | GOOD | {f"src/main/{name}": NO_ROUTES[name]})
    assert report_of(folder).coverage.unread_files == ()


def test_the_steps_after_the_projects_own_wrapper_of_from_are_read(write):
    base = """import org.apache.camel.model.RouteDefinition;
    abstract class Base extends org.apache.camel.builder.RouteBuilder {
        RouteDefinition once(String uri) { return from("master:lock:" + uri); }
    }"""
    routes = 'class R extends Base { public void configure() { once("timer:t").to("kafak:a"); } }'

    report = report_of(write({"src/main/java/Base.java": base, "src/main/java/R.java": routes}))

    assert "unknown-component" in [each.rule for each in report.findings]
    assert report.coverage.unread_files == ()


def test_a_hidden_folder_is_read_once_through_its_links(write):
    folder = write(CONFIG | GOOD | {".shared/a.yaml": steps("- to: kafak:a", consumer="timer:a")})
    for name in ("first", "second"):
        link(folder / "src/main/resources/camel" / name, folder / ".shared")

    errors = [each.file for each in report_of(folder).findings if each.level == "error"]
    assert errors == ["src/main/resources/camel/first/a.yaml"]


def test_an_unread_file_is_exit_3_in_every_format_and_unverified_in_the_tool(write, kit):
    write(CONFIG | GOOD | {"src/main/kotlin/R.kt": UNREAD["kotlin/R.kt"]})

    for format in ("text", "json", "sarif", "github", "gitlab"):
        run = kit("validate", "--format", format)
        assert run.returncode == 3
        assert "src/main/kotlin/R.kt" in run.stdout + run.stderr

    result = json.loads(kit("call", "camel_validate_project").stdout)
    assert (result["status"], result["valid"]) == ("UNVERIFIED", False)
    assert result["coverage"]["unreadFiles"][0]["file"] == "src/main/kotlin/R.kt"


@pytest.mark.parametrize(
    ("path", "setting"),
    [("src/main/kotlin/R.kt", "validate.exclude=*.kt"), ("src/test/kotlin/R.kt", "")],
)
def test_an_excluded_file_or_a_test_is_listed_and_passes(write, path, setting):
    config = {".camel-kit/config.properties": f"project.camelVersion=4.22.3\n{setting}"}

    coverage = report_of(write(config | GOOD | {path: UNREAD["kotlin/R.kt"]})).coverage

    assert [each.file for each in coverage.unread_files] == [path]
    assert coverage.is_complete


def test_a_suppressed_or_baselined_parse_error_is_still_no_pass(write, kit):
    write(CONFIG | GOOD | {"src/main/resources/camel/bad.yaml": steps("- log: a: b")})

    assert kit("validate", "--write-baseline").returncode == 0
    assert kit("validate").returncode == 3


def test_a_consumer_that_may_be_in_an_unread_file_is_unverified(write):
    files = {"src/main/resources/camel/a.yaml": steps("- to: direct:b")}

    report = report_of(write(files | {"src/main/kotlin/R.kt": UNREAD["kotlin/R.kt"]}))

    assert [(each.rule, each.level) for each in report.findings] == [("no-consumer", "unverified")]


def test_endpoints_are_counted_by_how_much_of_them_is_known(write, kit):
    route = steps("- to: log:a", "- toD: log:${body}", "- toD: ${header.target}")
    write(CONFIG | {"a.yaml": route})

    run = kit("validate", "--format", "json")

    assert run.returncode == 0
    assert json.loads(run.stdout)["coverage"] == {
        "complete": True,
        "endpoints": {"wholly": 2, "partly": 1, "notAtAll": 1},
        "unreadFiles": [],
        "skippedChecks": [],
    }


def _too_many_requests(component):
    raise TemporaryError("the repository is busy")


@pytest.mark.parametrize("fault", [lambda component: 1 / 0, _too_many_requests])
def test_a_rule_that_fails_is_no_pass_and_hides_nothing(write, monkeypatch, fault):
    monkeypatch.setattr(endpoints, "can_be_polled", fault)
    monkeypatch.delenv("KIT_DEBUG", raising=False)
    route = steps("- to: log:a?levl=1", consumer="https://host")
    folder = write({"a.yaml": route, "b.yaml": steps("- to: log:b")})

    findings = [(each.rule, each.level, each.line) for each in report_of(folder).findings]
    assert findings == [("wrong-side", "unverified", 1), ("unknown-option", "error", 4)]

    coverage = report_of(folder, paths=["b.yaml"]).coverage
    assert [(it.check, it.blocking) for it in coverage.skipped_checks] == [("wrong-side", True)]


SCRIPT = "from('timer:tick').to('log:a');"
XML_IN_STRING = 'class A { String routes = "<route><from uri=\\"timer:a\\"/></route>"; }'
NEW_ROUTE = 'class A { void a() { context.add(new RouteDefinition("timer:a")); } }'
USES_CAMEL = "import org.apache.camel.model.*;\n"


@pytest.mark.parametrize(
    ("name", "text", "is_unread"),
    [
        ("tick.js", SCRIPT, True),
        ("tick.js", "import { from } from 'rxjs'; from([1]).pipe(log);", False),
        ("web/tick.js", SCRIPT, False),
        ("A.java", USES_CAMEL + XML_IN_STRING, True),
        ("A.java", USES_CAMEL + '// <from uri="timer:a"/>\nclass A {}', False),
        ("A.java", USES_CAMEL + NEW_ROUTE, True),
    ],
)
def test_routes_in_a_form_that_is_not_read_are_not_silent(write, name, text, is_unread):
    folder = write({"a.camel.yaml": steps("- log: a"), name: text})
    for paths in (["."], [name]) if is_unread else (["."],):
        unread = report_of(folder, paths=paths).coverage.unread_files
        assert [each.file for each in unread if each.blocking] == [name] * is_unread


def test_a_route_on_a_new_definition_is_read(write):
    code = 'class A { void a() { c.add(new RouteDefinition().from("timer:a?perod=1").log("a")); } }'
    report = report_of(write({"A.java": USES_CAMEL + code}))
    assert [each.rule for each in report.findings] == ["unknown-option"]
    assert report.coverage.is_complete


def test_a_clash_is_reported_in_each_of_its_files(write):
    route = steps("- log: a", consumer="direct:orders")
    folder = write({"a.camel.yaml": route, "b.camel.yaml": route})
    for name in ("a.camel.yaml", "b.camel.yaml"):
        findings = report_of(folder, paths=[name]).findings
        assert [(each.file, each.rule) for each in findings] == [(name, "duplicate-consumer")]
