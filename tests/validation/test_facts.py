"""What the facts of a file hold, and which findings they remove."""

import pytest

from kit.maven.repositories import Repositories
from kit.project.binding import binding_request
from kit.project.discovery import find_applications
from kit.routes.java_dsl import facts as java_facts
from kit.semantics.facts import facts_of
from kit.semantics.model import semantics_of
from kit.sources.source import Source
from kit.workspace.workspace import Workspace
from tests.marked_projects import assert_marked, report_of, steps

JAVA = """
package a.b;
@Named("shop") public abstract class Shop extends x.Base<Order> implements Runnable {
    static final String KEY = "order\\u002eid";
    public void run() { if (open) bind("till", 1); }
    record Line(int n) {}
}
"""
BUILDER = """
import org.apache.camel.builder.RouteBuilder;
public class Routes extends RouteBuilder {
    public void configure() {
        %s
    }
}
"""


def facts(name, text, tmp_path):
    return facts_of(Source.of(name, text), Workspace(tmp_path))


def test_what_a_java_file_declares_and_uses(tmp_path):
    found = facts("Shop.java", JAVA, tmp_path)

    assert found.package == "a.b"
    assert (found.types, found.supertypes) == ({"Shop", "Line"}, {"Base", "Runnable"})
    assert (found.constants, found.annotations) == ({"order.id"}, {"Named"})
    assert found.calls == (("Named", "shop", 1), ("bind", "till", 2))
    assert (found.has_abstract_class, found.has_branch) == (True, True)


@pytest.mark.parametrize(
    ("name", "plain", "edited"),
    [
        ("Shop.java", JAVA, JAVA.replace(" (", " /* @Bean lombok */\n(").replace("x.", "x . ")),
        ("a.camel.yaml", steps("- log: a"), "# b: c\n" + steps("", "- log:   'a' # d")),
        ("a.xml", "<route><to uri='a'/></route>", "<route>\n<!-- b --><to  uri='a' /></route>"),
        ("application.properties", "a=b", "# c=d\na : b\n"),
    ],
)
def test_comments_and_layout_are_no_facts(name, plain, edited, tmp_path):
    assert facts(name, plain, tmp_path).names
    assert facts(name, edited, tmp_path) == facts(name, plain, tmp_path)


@pytest.mark.parametrize(
    ("name", "text", "is_set"),
    [
        ("compose.yaml", "services: {app: {environment: {ORDER_TOPIC: a}}}", True),
        ("compose.yaml", "services: {app: {environment: [ORDER_TOPIC=a]}}", True),
        ("app.yaml", "spec: {env: [{name: ORDER_TOPIC, value: a}]}", True),
        ("chart.yaml", "kind: Pod\n{{- if .Values.a }}\n- name: ORDER_TOPIC\n{{- end }}", True),
        ("Setup.java", 'class Setup { { System.setProperty("order.topic", "a"); } }', True),
        ("Setup.java", 'class Setup { /* "order.topic" */ }', False),
        ("test/Setup.java", 'class Setup { String key = "order.topic"; }', False),
        ("a.citrus.it.yaml", "variables: [{name: 'order.topic'}]\nactions: [sleep: {}]", True),
        ("ci.yaml", "services: [docker]\nvariables: {ORDER_TOPIC: a}", False),
    ],
)
def test_what_may_set_a_placeholder(name, text, is_set, write, tmp_path):
    route = steps("- to: log:{{order.topic}}")
    write({"a.camel.yaml": route, "application.properties": "a=b", name: text})

    rules = [each.rule for each in report_of(tmp_path).findings]

    assert ("undefined-placeholder" not in rules) is is_set


def test_a_test_sees_its_own_code(write, tmp_path):
    setup = 'class Setup { String key = "order.topic"; }'
    route = steps("- to: log:{{order.topic}}")
    write({"application.properties": "a=b", "test/a.camel.yaml": route, "test/Setup.java": setup})

    assert_marked(tmp_path, ["undefined-placeholder"])


def test_a_prefix_must_be_in_scope(write, tmp_path):
    yaml = steps(
        "- validate: {xpath: {expression: /o:a, namespace: [{key: o, value: 'urn:o'}]}}",
        "- validate: {xpath: /o:a}  # error: invalid-xpath",
    )
    xml = """
        <routes>
          <route xmlns:o="urn:o">
            <from uri="timer:a"/><validate><xpath>/o:a</xpath></validate>
          </route>
          <route>
            <!-- error: invalid-xpath -->
            <from uri="timer:b"/><validate><xpath>/o:a</xpath></validate>
          </route>
        </routes>
    """
    java = BUILDER % 'from("timer:c").validate(xpath("/o:a")); // error: invalid-xpath'
    write({"a.camel.yaml": yaml, "b.camel.xml": xml, "Routes.java": java})

    assert_marked(tmp_path)


@pytest.mark.parametrize(
    "predicate",
    ['xpath("/o:a", Library.NS)', 'xpath("/o:a").namespace("o", "urn:o")', 'NS.xpath("/o:a")'],
)
def test_java_may_pass_the_namespaces(predicate, write, tmp_path):
    write({"Routes.java": BUILDER % f'from("timer:c").validate({predicate});'})

    assert_marked(tmp_path)


def test_a_class_that_cannot_answer_is_not_parsed(write, tmp_path, monkeypatch):
    parsed, read = [], java_facts.java_facts
    monkeypatch.setattr(java_facts, "java_facts", lambda it: parsed.append(it) or read(it))
    classes = {f"C{number}.java": f"class C{number} {{}}" for number in range(20)}
    classes["Keys.java"] = 'class Keys { String a = "a.b"; }'
    write({"a.camel.yaml": steps("- to: log:{{a.b}}{{c.d}}"), **classes})

    report_of(tmp_path)

    assert [each.source.path.name for each in parsed] == ["Keys.java"]


def test_after_an_edit_a_question_reads_only_that_file(write, tmp_path, monkeypatch):
    classes = {f"C{number}.java": f"class C{number} {{}} // Marker" for number in range(5)}
    write({"a.camel.yaml": steps("- log: a"), **classes})
    repositories = Repositories()
    [application] = find_applications(
        [tmp_path], binding_request(None, "4.22.3", None), repositories
    )
    assert not semantics_of(application, repositories).facts.uses_name("Marker")

    asked = []
    monkeypatch.setattr(
        "kit.semantics.facts.facts_of", lambda *given: asked.append(given[0]) or facts_of(*given)
    )
    application.workspace.set_buffer(tmp_path / "C3.java", "class C3 extends Marker {}")

    assert semantics_of(application, repositories).facts.uses_name("Marker")
    assert [each.path.name for each in asked] == ["C3.java"]
