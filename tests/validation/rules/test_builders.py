"""What a builder's `configure()` does as a whole, with its base classes and helpers."""

import pytest

from tests.marked_projects import assert_marked, report_of

IMPORT = "import org.apache.camel.builder.RouteBuilder;\n"
ROUTE = 'from("timer:a").log("a");'
HANDLER = "onException(Exception.class).handled(true);"
LATE = "// error: late-handler\n"
POM = "<project><groupId>a</groupId><artifactId>a</artifactId><version>1</version></project>"
RULES = ["unused-handler"]


def builder(code, name="Routes", base="RouteBuilder", members="", before="public"):
    head = f"{IMPORT}{before} class {name} extends {base} {{\n"
    return f"{head}public void configure() {{\n{code}\n}}\n{members}\n}}\n"


@pytest.mark.parametrize(
    ("code", "members"),
    [
        (f"{ROUTE} {HANDLER} {LATE}", ""),
        (f"{ROUTE} errorHandler(noErrorHandler()); {LATE}", ""),
        (f'{ROUTE} this.interceptFrom().log("a"); {LATE}', ""),
        (f'{ROUTE} if (on) onCompletion().log("a"); {LATE}', ""),
        (f"if (on) {{ {ROUTE} {HANDLER} }} {LATE}", ""),
        ("routes(); errors();", f"void errors() {{ {HANDLER} }} {LATE} void routes() {{{ROUTE}}}"),
        ("errors(); routes();", f"void routes() {{ {ROUTE} }} void errors() {{ {HANDLER} }}"),
        (f"if (on) {{ {ROUTE} }} else {{ {HANDLER} }}", ""),
        (f"switch (mode) {{ case 1: {ROUTE} break; default: {HANDLER} }}", ""),
        (f"routes(); {HANDLER}", f"void routes() {{ if (off) return; {ROUTE} }}"),
        (f'rest("/a").get().to("log:a"); {HANDLER}', ""),
        (f"Runnable later = () -> {{ {ROUTE} }}; {HANDLER} later.run();", ""),
        (f"{HANDLER} again();", f"void again() {{ {ROUTE} again(); }}"),
        (f"{ROUTE}", builder(f'{HANDLER} from("timer:b").log("b");', "B").removeprefix(IMPORT)),
    ],
)
def test_handler_after_a_route(write, code, members):
    assert_marked(write({"Routes.java": builder(code, members=members)}), RULES)


def test_handler_in_another_class(write):
    helper = f"{IMPORT}class Errors {{ static void add(RouteBuilder to) {{ to.{HANDLER} }} }}"
    files = {
        "Base.java": builder(HANDLER, "Base"),
        "Errors.java": helper,
        "Early.java": builder(f"super.configure(); {ROUTE}", "Early", "Base"),
        "Late.java": builder(f"{ROUTE}\nsuper.configure(); {LATE}", "Late", "Base"),
        "Helped.java": builder(f'from("timer:c").log("c");\nErrors.add(this); {LATE}', "Helped"),
    }
    assert_marked(write(files), RULES)


def test_wrong_order_in_a_base_class_is_reported_once(write):
    files = {
        "Base.java": builder(f"{ROUTE} {HANDLER} {LATE}", "Base"),
        "Routes.java": builder("super.configure();", base="Base"),
    }
    assert_marked(write(files), RULES)


def test_handler_in_a_lambda(write):
    code = f"Object a() {{ RouteBuilder.addRoutes(c, b -> {{ b.{ROUTE} b.{HANDLER} }}); }} {LATE}"
    assert_marked(write({"Routes.java": f"{IMPORT}class Routes {{ {code} }}"}), RULES)


def test_handlers_that_cover_no_route(write):
    configuration = "- routeConfiguration: {id: %s, intercept: [intercept: {steps: [log: a]}]}"
    files = {
        "Errors.java": builder(f"{HANDLER} // warning: unused-handler", "Errors"),
        "Handed.java": builder(f"{HANDLER} Library.addRoutes(this);", "Handed"),
        "Inherits.java": builder(HANDLER, "Inherits", "com.library.Base"),
        "Routes.java": builder('from("timer:a").routeConfigurationId("us*").log("a");'),
        "a.camel.yaml": "- intercept: {steps: [log: a]}  # warning: unused-handler",
        "b.camel.yaml": configuration % "spare" + "  # warning: unused-handler",
        "c.camel.yaml": configuration % "used",
    }
    assert_marked(write(files), RULES)


def test_builders_in_one_file_are_checked_apart(write):
    route = 'from("timer:%s").routeId("same").log("a");'
    twice = f"{route % 'a'}\n{route % 'b'} // error: duplicate-id"
    other = builder(route % "c", "Other", before="").removeprefix(IMPORT)
    assert_marked(write({"Routes.java": builder(twice) + other}))


def test_base_class_is_part_of_its_subclass(write):
    route = 'from("timer:%s").routeId("same").log("a");'
    files = {
        "Base.java": builder(f"{route % 'a'} // error: duplicate-id", "Base", before="abstract"),
        "Calls.java": builder(
            f"super.configure();\n{route % 'b'} // error: duplicate-id", "Calls", "Base"
        ),
        "Replaces.java": builder(route % "c", "Replaces", "Base"),
    }
    sources = {f"src/main/java/{name}": code for name, code in files.items()}
    assert_marked(write({**sources, "pom.xml": POM}), ["duplicate-id"])


@pytest.mark.parametrize(
    ("annotation", "mark"),
    [("@Component", "// error: duplicate-consumer"), ('@Component @Profile("b")', ""), ("", "")],
)
def test_two_beans_run_one_base_class(write, annotation, mark):
    component = "import org.springframework.stereotype.Component;\n"
    classes = {
        "Base": builder(f'from("direct:a").log("a"); {mark}', "Base", before="abstract"),
        "A": builder("super.configure();", "A", "Base", before=f"{component}@Component"),
        "B": builder("super.configure();", "B", "Base", before=f"{component}{annotation}"),
    }
    files = {f"src/main/java/{name}.java": code for name, code in classes.items()}
    findings = report_of(write({**files, "pom.xml": POM}), runtime="spring-boot").findings
    assert [each.rule for each in findings].count("duplicate-consumer") == bool(mark)


NAMED = 'from("direct:a").routeId("r").log("a");'
OVERRIDE = "@Override public RouteDefinition from(String name) { return super.from(%s)%s; }"
ENUM = 'enum K { A("log:a"), NONE("n/a"); final String uri; K(String uri) { this.uri = uri; } }'


@pytest.mark.parametrize(
    ("code", "members"),
    [
        ('var r = switch (n) { default -> from("direct:a"); }; r.log("a");', ""),
        ('from("direct:a"); getRouteCollection().getRoutes().forEach(r -> r.log("a"));', ""),
        (NAMED, f"void unused() {{ {NAMED} }}"),
        ("run(on ? this::a : this::b);", f"void a() {{ {NAMED} }} void b() {{ {NAMED} }}"),
        (f'var r = from("direct:b").routeId("r").log("b"); r.setId("s"); {NAMED}', ""),
        (f'{ROUTE} onCompletion("done");', "void onCompletion(String text) {}"),
        (f"from(5); {ROUTE}", "void from(int number) {}"),
        ('from("a").log("a");', OVERRIDE % ('"direct:" + name', "")),
        ('from("direct:a");', OVERRIDE % ("name", '.log("a")')),
        ('String[] all = {"a"}; all[0] = "log:a"; for (var u : all) from("timer:a").to(u);', ""),
        ('for (K k : K.values()) if (k != K.NONE) from("timer:a").to(k.uri);', ENUM),
        ("add(K.NONE);", ENUM + 'void add(K k) { if (k != K.NONE) from("timer:a").to(k.uri); }'),
        (
            'from(K.A).log("a"); from("timer:a").to("direct:A");',
            ENUM + 'RouteDefinition from(K k) { return from("direct:" + k.name()); }',
        ),
    ],
)
def test_unusual_builder_that_works(write, code, members):
    assert_marked(write({"Routes.java": builder(code, members=members)}), RULES)


def test_duplicate_in_a_method_that_is_called(write):
    members = 'void more() { from("timer:b").routeId("r").log("b"); } // error: duplicate-id'
    assert_marked(write({"Routes.java": builder(f"{NAMED} more();", members=members)}), RULES)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Routes.kt", 'val r = if (on) { from("direct:a") } else { from("direct:b") }; r.log("a")'),
        ("Routes.kt", 'val r = "a".let { from("direct:$it") }; r.log("a")'),
        ("Routes.kt", 'val r = when { on -> from("seda:a"); else -> from("seda:b") }; r.log("a")'),
        ("Routes.kt", 'listOf("a").map { from("direct:$it") }.forEach { it.log("a") }'),
        ("Routes.kt", 'from("direct:a") // error: missing-key'),
        ("Routes.groovy", 'def start = { n -> from("direct:$n") }; start("a").log("a")'),
        ("Routes.groovy", 'from("direct:a") // error: missing-key'),
    ],
)
def test_last_statement_gives_a_block_its_value(write, name, code):
    kotlin = (
        f"{IMPORT}class Routes : RouteBuilder() {{\noverride fun configure() {{\n{code}\n}}\n}}"
    )
    assert_marked(write({name: kotlin if name.endswith(".kt") else builder(code)}), RULES)
