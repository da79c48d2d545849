import pytest

from kit.maven.repositories import Repositories
from kit.project.binding import binding_request
from kit.project.discovery import find_applications
from kit.validation.runner import validate
from tests.class_path.jars import built_pom
from tests.marked_projects import assert_marked, steps
from tests.maven_machine import pom

RULES = [
    *("missing-class", "missing-constructor", "unknown-bean-property", "wrong-bean-type"),
    *("unknown-bean-method", "ambiguous-bean-method"),
]
MEMORY = "org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository"
CLASSES = {
    "Auditor.java": """
        package org.example;
        public class Auditor {
            public void audit(String body) {}
            public void setPrefix(String prefix) {}
        }
    """,
    "Maker.java": "package org.example; public class Maker { public Maker size(int n) {} }",
    "Heir.java": "package org.example; public class Heir extends Base {}",
    "Chooser.java": """
        package org.example;
        public class Chooser {
            @Handler public void a(String body) {}
            public void b(String body) {}
        }
    """,
}


def test_declarations(write):
    beans = f"""
        - beans:
            - {{name: a, type: "#class:org.example.Auditer"}}  # warning: missing-class
            - {{name: b, type: org.example.beans.Auditor}}  # warning: missing-class
            # warning: missing-class
            - {{name: c, type: org.apache.camel.processor.MemoryIdempotentRepository}}
            - {{name: d, type: com.library.Auditor}}
            - {{name: e, type: org.example.Generated}}  # warning: missing-class
            # error: missing-constructor
            - {{name: f, type: org.example.Auditor, constructors: {{0: a}}}}
            - {{name: g, type: org.example.Maker, factoryMethod: size, constructors: {{0: a}}}}
            - {{name: h, type: org.example.Auditor, properties: {{prefix: a}}}}
            # error: unknown-bean-property
            - {{name: i, type: org.example.Auditor, properties: {{size: 1}}}}
            - name: j
              type: org.example.Auditor
              builderClass: org.example.Maker
              properties: {{size: 1, prefix: a}}
            - {{name: k, type: org.example.Heir, properties: {{size: 1}}}}
            - {{name: l, type: {MEMORY}, properties: {{unlisted: 1}}}}
    """
    assert_marked(write({**CLASSES, "a.camel.yaml": beans}), RULES)


def test_uses(write):
    beans = f"""
        - beans:
            - {{name: auditor, type: org.example.Auditor}}
            - {{name: heir, type: org.example.Heir, factoryMethod: of}}
            - {{name: seen, type: {MEMORY}}}
    """
    routes = steps(
        "- bean: {ref: auditor, method: 'audt(${body})'}  # error: unknown-bean-method",
        "- to: bean:auditor?method=audt  # error: unknown-bean-method",
        "- bean: {ref: auditor}",
        "- process: {ref: auditor}  # error: wrong-bean-type",
        "- process: {ref: seen}  # warning: wrong-bean-type",
        "- idempotentConsumer: {idempotentRepository: seen, header: a, steps: [log: a]}",
        "- bean: {ref: auditor, method: audit(String)}",
        "- bean: {beanType: org.example.Chooser}",
        "- bean: {beanType: org.example.Heir, method: inherited}",
        "- process: {ref: heir}",
    )
    java = """
        package org.example;
        import org.apache.camel.builder.RouteBuilder;
        class R extends RouteBuilder {
          public void configure() {
            from("timer:a").bean(Auditor.class, "audt"); // error: unknown-bean-method
          }
        }
    """
    files = {**CLASSES, "a.camel.yaml": beans, "b.camel.yaml": routes, "R.java": java}
    assert_marked(write(files), RULES)


JAVA, ROUTES = "src/main/java/a", "src/main/resources/camel/a.camel.yaml"
SOURCES = {
    f"{JAVA}/Store.java": """
        package a;
        import b.*;
        public abstract class Store implements Closing { void open() {} private void wipe() {} }
    """,
    f"{JAVA}/Archive.java": """
        package a;
        public class Archive extends Store {
            public void save(String body) {}
            public static class Shelf { public void fill() {} }
        }
    """,
    f"{JAVA}/Point.java": "package a; public record Point(int x) {}",
    f"{JAVA}/Order.java": """
        package a;
        @lombok.Data public class Order { private boolean isOpen; private final String id; }
    """,
    f"{JAVA}/Proxy.java": """
        package a;
        public class Proxy { @lombok.experimental.Delegate private Archive archive; }
    """,
    f"{JAVA}/Client.java": "package a; public interface Client { void send(); }",
    f"{JAVA}/Foreign.java": "package a; public class Foreign extends com.lib.Base {}",
    f"{JAVA}/Listener.java": """
        package a;
        public class Listener implements com.lib.Repository { void receive() {} }
    """,
    "src/main/java/b/Closing.java": "package b; public interface Closing { default void end() {} }",
}


def builder(*lines):
    return f"""
        package a;
        import org.apache.camel.builder.RouteBuilder;
        class R extends RouteBuilder {{
          @Inject Store store;
          @Inject Client client;
          @Bean Archive archive() {{ return new Archive(); }}
          @Bean Point point() {{ return Points.any(); }}
          public void configure() {{
            from("timer:a"){"".join(lines)}
            ;
          }}
        }}
    """


@pytest.mark.parametrize(
    ("call", "level"),
    [
        ('.bean(Archive.class, "open")', None),
        ('.bean(Archive.class, "end")', None),
        ('.bean(Archive.class, "toString")', None),
        ('.bean(Archive.class, "persist")', "error"),
        ('.bean(Archive.class, "wipe")', "error"),
        ('.bean(Archive.Shelf.class, "fill")', None),
        ('.bean(Archive.Shelf.class, "save")', "error"),
        ('.bean(store, "save")', None),
        ('.bean(store, "persist")', "error"),
        ('.bean(client, "receive")', "warning"),
        ('.bean(new Client() { public void more() {} }, "more")', None),
        ('.bean(new Object() { public void more() {} }, "more")', None),
        ('.bean(Point.class, "x")', None),
        ('.bean(Point.class, "getX")', "error"),
        ('.bean(Order.class, "isOpen")', None),
        ('.bean(Order.class, "setOpen(true)")', None),
        ('.bean(Order.class, "id.length")', None),
        ('.bean(Order.class, "getName")', "error"),
        ('.bean(Proxy.class, "save")', None),
        ('.bean(Foreign.class, "anything")', None),
        ('.bean(Listener.class, "listAll")', None),
        ('.bean(Listener.class, "recieve")', "warning"),
        ('.bean("archive", "persist")', "error"),
        ('.to("bean:point?method=y")', "error"),
        ('.to("class:a.Archive?method=persist")', "error"),
        ('.setBody(method(store, "persist"))', "error"),
        ('.log("${bean:archive.open} ${bean:point?method=x}")', None),
        ('.log("${bean:archive.persist(1)}")', "error"),
        ('.log("${bean:archive::persist}")', "error"),
        ('.log("${bean:archive?method=persist}")', "error"),
    ],
)
def test_methods_in_the_sources(write, call, level):
    mark = f" // {level}: unknown-bean-method" if level else ""
    assert_marked(write(SOURCES | {f"{JAVA}/R.java": builder(call, mark)}), RULES)


def test_classes_in_libraries(write):
    source = "org.h2.jdbcx.JdbcDataSource"
    beans = f"""
        - beans:
            - {{name: a, type: {source}, properties: {{url: a, login-timeout: 1}}}}
            - {{name: b, type: {source}, properties: {{name: a}}}}  # error: unknown-bean-property
            - {{name: c, type: {source}, properties: {{username: "{{{{?user}}}}"}}}}
            - {{name: d, type: {source}, constructors: {{0: a}}}}  # error: missing-constructor
            - {{name: e, type: org.h2.value.Value}}  # error: missing-constructor
            - {{name: f, type: {MEMORY}, initMethod: start, properties: {{cacheSize: 1}}}}
            - {{name: g, type: {MEMORY}, initMethod: begin}}  # error: unknown-bean-method
            - {{name: h, type: a.Own, properties: {{cacheSize: 1}}}}
            - {{name: i, type: a.Own, properties: {{size.x: 1}}}}  # error: unknown-bean-property
            - name: j
              type: org.apache.camel.component.timer.TimerComponent
              properties:
                includeMetadata: true
                period: 1  # error: unknown-bean-property
        - from:
            uri: timer:a
            steps:
              - bean: {{ref: h, method: clear}}
              - bean: {{ref: h, method: purge}}  # error: unknown-bean-method
              - process: {{ref: a}}  # error: wrong-bean-type
              - idempotentConsumer: {{idempotentRepository: h, header: a, steps: [log: a]}}
    """
    properties = f"""
        camel.beans.orders = #class:{source}
        camel.beans.orders.user = sa
        # error: unknown-bean-property
        camel.beans.orders.username = sa
    """
    own = f"package a; import {MEMORY.rpartition('.')[0]}.*;"
    files = {
        "pom.xml": built_pom("com.h2database:h2:2.3.232"),
        ROUTES: beans,
        "src/main/resources/application.properties": properties,
        f"{JAVA}/Own.java": f"{own} public class Own extends MemoryIdempotentRepository {{}}",
    }
    assert_marked(write(files), RULES)


@pytest.mark.parametrize(
    ("declaration", "arguments"),
    [
        ("record A(int a, int b) {}", 2),
        ("@lombok.Data class A { final int a; int b; static final int C = 1; }", 1),
        ("@lombok.Value class A { int a, b; int c = 1; }", 2),
        ("@lombok.AllArgsConstructor class A { int a = 1; final int b = 1; int c; }", 2),
        ("@lombok.Data @FieldDefaults(makeFinal = true) class A { int a; int b; }", 2),
    ],
)
def test_generated_constructors(write, declaration, arguments):
    given = dict.fromkeys(range(arguments), "x")
    beans = f"""
        - beans:
            - {{name: a, type: A, constructors: {given}}}
            - {{name: b, type: A}}  # error: missing-constructor
    """
    assert_marked(write({"A.java": declaration, "a.camel.yaml": beans}), RULES)


def test_a_builder_that_is_its_own_bean(write):
    calls = (
        '.bean(this, "point").bean(getClass(), "getContext")\n',
        '.bean(this, "line") // error: unknown-bean-method',
    )
    anonymous = """
        package a;
        import org.apache.camel.builder.RouteBuilder;
        class Outer {
          RouteBuilder routes = new RouteBuilder() {
            public void configure() { from("timer:b").bean(this, "inner"); }
            public void inner() {}
          };
        }
    """
    files = {f"{JAVA}/R.java": builder(*calls), f"{JAVA}/Outer.java": anonymous}
    assert_marked(write(files | {"pom.xml": built_pom()}), RULES)


GENERATOR = """
    <build><plugins><plugin><artifactId>avro-maven-plugin</artifactId>
    <executions><execution><goals><goal>schema</goal></goals></execution></executions>
    </plugin></plugins></build>
"""


@pytest.mark.parametrize(
    ("name", "uses", "more", "level"),
    [
        ("org.apache.camel.CamelException", (), "", None),
        ("javax.naming.NamingException", (), "", None),
        ("a.Archive$Shelf", (), "", None),
        ("a.Archive.Shelf", (), "", "error"),
        ("a.Failure", (), "", "error"),
        ("a.Failure", (), GENERATOR, None),
        ("org.apache.camel.CamelFailure", (), "", "error"),
        ("a.ClientImpl", (), "", None),
        ("a.Failure", ("com.lib:private:1",), "", None),
    ],
)
def test_a_class_is_missing_if_nothing_can_supply_it(write, name, uses, more, level):
    mark = f"  # {level}: missing-class" if level else ""
    routes = steps(f"- throwException: {{exceptionType: {name}, message: a}}{mark}")
    files = SOURCES | {"pom.xml": built_pom(*uses, more=more), ROUTES: routes}
    assert_marked(write(files), RULES)


def test_a_superclass_in_another_module(write):
    modules = (
        "<packaging>pom</packaging><modules><module>app</module><module>lib</module></modules>"
    )
    calls = '.bean(Heir.class, "open").bean(Heir.class, "shut") // error: unknown-bean-method'
    files = {
        "pom.xml": pom("com.acme:top:1", more=modules),
        "lib/pom.xml": pom("com.acme:lib:1"),
        **{f"lib/{name}": text for name, text in SOURCES.items()},
        "app/pom.xml": built_pom("com.acme:lib:1"),
        f"app/{JAVA}/Heir.java": "package a; public class Heir extends Archive {}",
        f"app/{JAVA}/R.java": builder(calls),
    }
    assert_marked(write(files), RULES)


def test_a_running_server_follows_an_edit_of_a_supertype(write):
    folder = write(SOURCES | {f"{JAVA}/R.java": builder('.bean(Archive.class, "shut")')})
    repositories = Repositories()
    [application] = find_applications([folder], binding_request(None, "4.22.3", None), repositories)

    def errors():
        application.workspace.refresh()
        return validate([application], repositories, folder).summary.errors

    assert errors() == 1
    write({"src/main/java/b/Closing.java": "package b; interface Closing { void shut(); }"})
    assert errors() == 0
