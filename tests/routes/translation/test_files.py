"""Whole projects with Kotlin and Groovy: their declarations, and what stays unread."""

import pytest

from tests.marked_projects import assert_marked, report_of, steps
from tests.routes.translation.test_twins import BUILDERS

CONFIG = {".camel-kit/config.properties": "project.camelVersion=4.22.3\n"}
IMPORT = "import org.apache.camel.builder.RouteBuilder\n"


def kotlin(body):
    return IMPORT + BUILDERS["kt"] % body


def groovy(body):
    return IMPORT + BUILDERS["groovy"] % body


def test_constants_are_found_across_files_and_languages(write):
    files = {
        "src/main/kotlin/shared/anything.kt": """
            package com.acme.shared
            const val TOP = "seda:a?sise=1"
            object Uris { const val IN_OBJECT = "$TOP&size=1" }
            class Queues { companion object { val IN_COMPANION = "seda:c?sise=1" } }
            """,
        "src/main/kotlin/Near.kt": 'package com.acme\nval NEAR = "seda:n?sise=1"\n',
        "src/main/kotlin/Private.kt": 'package com.acme\nprivate const val OWN = "log:a"\n',
        "src/main/groovy/com/acme/Names.groovy": """
            package com.acme
            interface Names { String IN_GROOVY = 'seda:g?sise=1' }
            """,
        "src/main/kotlin/Routes.kt": """
            package com.acme
            import com.acme.shared.Queues.Companion.IN_COMPANION
            import com.acme.shared.TOP
            import com.acme.shared.Uris as U
            import org.apache.camel.builder.RouteBuilder

            class Routes : RouteBuilder() {
                override fun configure() {
                    from("timer:k")
                        .to(TOP) // error: unknown-option
                        .to(U.IN_OBJECT) // error: unknown-option
                        .to(IN_COMPANION) // error: unknown-option
                        .to(NEAR) // error: unknown-option
                        .to(Names.IN_GROOVY) // error: unknown-option
                        .to(Old.IN_JAVA) // error: unknown-option
                        .to(OWN)
                }
            }
            private const val OWN = "seda:o?sise=1" // error: unknown-option
            """,
        "src/main/java/com/acme/Old.java": """
            package com.acme;
            import com.acme.shared.*;
            import org.apache.camel.builder.RouteBuilder;

            class Old extends RouteBuilder {
                static final String IN_JAVA = "seda:j?sise=1";
                public void configure() {
                    from("timer:j")
                        .to(AnythingKt.TOP) // error: unknown-option
                        .to(Names.IN_GROOVY) // error: unknown-option
                        .to(Uris.IN_OBJECT); // error: unknown-option
                }
            }
            """,
    }

    assert_marked(write(CONFIG | files))


def test_a_value_that_can_change_is_unknown(write):
    routes = r"""
        import org.apache.camel.builder.RouteBuilder

        open class R(val given: String = "sdea:a") : RouteBuilder() {
            private var changeable = "sdea:a"
            open val overridable = "sdea:a"
            @Inject val injected = "sdea:a"
            val computed = "sdea:a"
                get() = field.replace("de", "ed")

            override fun configure() {
                from("timer:t").to(given).to(changeable).to(overridable).to(injected).to(computed)
                    .to(uri(path = "sdea:a", scheme = "seda"))
                    .process { mail { from("a@b.c") } }
            }
            fun uri(scheme: String, path: String) = "$scheme:$path"
        }
        """

    assert_marked(write(CONFIG | {"src/main/kotlin/R.kt": routes}))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("R.kt", "val r = object : RouteBuilder() { override fun configure() { %s } }"),
        ("R.kt", "@Bean fun routes() = LambdaRouteBuilder { rb -> rb.%s }"),
        ("R.kt", "fun add(b: RouteBuilder) { with(b) { %s } }"),
        ("R.kt", "fun RouteBuilder.routes() { %s }"),
        ("R.kt", "class R : RouteBuilder() { init { names.forEach { %s } } }"),
        ("R.groovy", "class C { def r() { new RouteBuilder() { void configure() { %s } } } }"),
        ("R.groovy", "class C { def r = { rb -> rb.%s } as LambdaRouteBuilder }"),
        ("R.groovy", "class R extends RouteBuilder { void configure() { names.each { %s } } }"),
    ],
)
def test_every_form_of_builder_is_read(write, name, code):
    text = IMPORT + code % 'from("timer:t?perod=1").to("log:a")' + " // error: unknown-option\n"

    assert_marked(write(CONFIG | {name: text}))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        (
            "kotlin/Beans.kt",
            """
            import org.apache.camel.component.seda.SedaComponent
            @Service("audit")
            class Auditor { fun run() {} }
            @Configuration
            class Beans {
                @Bean(name = ["queue"])
                fun component() = SedaComponent().apply { queueSize = 5 }
            }
            """,
        ),
        (
            "groovy/Beans.groovy",
            """
            import org.apache.camel.component.seda.SedaComponent
            @Service('audit')
            class Auditor { void run() {} }
            @Configuration
            class Beans {
                @Bean(name = ['queue'])
                def component() { new SedaComponent(queueSize: 5) }
            }
            """,
        ),
    ],
)
def test_annotations_declare_beans(write, name, code):
    routes = steps("- to: bean:audit", "- to: queue:a?sise=1 # error: unknown-option")
    files = {f"src/main/{name}": code, "src/main/resources/camel/a.yaml": routes}

    assert_marked(write(CONFIG | files), rules=["missing-bean", "unknown-component"])


@pytest.mark.parametrize(
    ("name", "code", "reason"),
    [
        ("R.kt", kotlin('from("timer:t").to("log:a"'), "line 5: it has a syntax error"),
        ("R.kt", kotlin('from("timer:t").to("log:a)'), "line 4: a string is never closed"),
        ("R.kt", kotlin('from("timer:t").audit()'), "'audit' at line 4"),
        ("R.kt", kotlin('from("timer:t") { choice { log("a") } }'), "'from' at line 4"),
        ("R.kt", kotlin('from("timer:t").choice { log("a") }'), "'choice' at line 4"),
        ("R.kt", kotlin('rest("/a") { get { log("a") } }'), "'rest' at line 4"),
        ("R.kt", kotlin('other { rest("/a").get().to(A) }'), "'rest' at line 4"),
        ("R.kt", kotlin("with(settings) { from(input).to(output) }"), "'from' at line 4"),
        ("R.kt", kotlin('other { from("timer:t").to("log:a") }'), "at line 4"),
        ("R.kt", "import org.apache.camel.kotlin.*\n" + kotlin("from { timer {} }"), "Kotlin DSL"),
        ("R.groovy", groovy("from('timer:t').transmogrify { it * 2 }"), "'transmogrify' at line 4"),
        ("R.groovy", groovy("from('timer:t').unmarshal().ghl7()"), "'ghl7' at line 4"),
        ("R.groovy", "from('timer:t').to('log:a')", "it is a script"),
        ("R.scala", IMPORT + 'class R extends RouteBuilder { from("timer:t") }', "language"),
    ],
)
def test_what_is_not_certain_is_unread_and_no_error(write, name, code, reason):
    report = report_of(write(CONFIG | {f"src/main/code/{name}": code}))

    [unread] = report.coverage.unread_files
    assert reason in unread.reason
    assert not report.coverage.is_complete
    assert report.summary.errors == 0


def test_the_steps_in_and_after_a_kotlin_extension_function_are_checked(write):
    extension = """
        import org.apache.camel.model.ProcessorDefinition

        fun ProcessorDefinition<*>.audit() = to("seda:a?sise=1") // error: unknown-option
        """
    routes = """
        from("timer:t").audit()
        val route = from("timer:u").audit().let { if (a) it.log("a") else it }.apply { log("b") }
        route.to("seda:b?sise=1") // error: unknown-option
        """
    folder = write(CONFIG | {"Audit.kt": extension, "R.kt": kotlin(routes)})

    assert_marked(folder)
    assert report_of(folder).coverage.is_complete


def test_values_come_through_kotlins_functions_loops_and_injections(write):
    routes = r"""
        import org.apache.camel.builder.endpoint.EndpointRouteBuilder

        enum class Queue(val uri: String) { B("log:b?levl=OFF") } // error: unknown-option
        fun queue(name: String) = "log:$name?levl=OFF"

        @Component
        class R(@Value("\${target}") private val target: String) : EndpointRouteBuilder() {
            override fun configure() {
                from(timer("t").period(5)).to(target) // error: unknown-option
                    .to(queue("q")) // error: unknown-option
                    .to(Queue.B.uri)
                    .to(aws2Ec2("a").apply { operation("describeInstances") })
                listOf("a", "b").forEach { from("direct:$it").to("log:$it") }
                from("timer:u").to("direct:b")
            }
        }
        """
    files = {"R.kt": routes, "application.properties": "target=log:t?levl=OFF"}

    assert_marked(write(CONFIG | files), rules=["no-consumer"], runtime="spring-boot")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_comment_ends_at_any_line_end(tmp_path, line_end):
    code = "// A comment.\n" + kotlin('from("timer:t?perod=1").to("log:a")')
    (tmp_path / "R.kt").write_bytes(code.replace("\n", line_end).encode())

    assert [(it.rule, it.line) for it in report_of(tmp_path).findings] == [("unknown-option", 5)]


def test_a_kotlin_class_exists_and_may_have_any_member(write):
    files = {
        "src/main/kotlin/Types.kt": """
            package com.acme
            class Orders @JvmOverloads constructor(a: Int = 1, b: Int = 2) { var size = 0 }
            """,
        "src/main/resources/camel/a.yaml": """
            - beans:
              - {name: a, type: com.acme.Orders, properties: {size: 1}, initMethod: getSize}
              - {name: b, type: com.acme.Orders, constructors: {0: 1}}
              - {name: c, type: com.acme.Ordres} # warning: missing-class
            - from: {uri: "timer:t", steps: [to: "bean:a?method=getSize", to: "bean:b"]}
            """,
    }

    assert_marked(write(CONFIG | files))


def test_a_fix_changes_only_the_word(write, kit):
    code = kotlin(r'val q = "a"; from("timer:t").log("\${body}").to("seda:$q?timeuot=1")')
    folder = write(CONFIG | {"R.kt": code})

    assert kit("validate", "--fix").returncode == 0
    assert (folder / "R.kt").read_text() == code.replace("timeuot", "timeout")
