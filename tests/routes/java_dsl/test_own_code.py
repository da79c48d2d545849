"""Values and routes that come through the project's own methods, constructors and loops."""

import pytest


def builder(statements, members="", others=""):
    return f"""
        import lombok.*;
        class A extends RouteBuilder {{
            public void configure() {{ {statements} }}
            {members}
        }}
        {others}
    """


TASK = """class Task {
    private String uri;
    Task(int phase, String uri) { this.uri = uri; }
    Task(String name) { this(0, "direct:" + name); }
    String getUri() { return uri; }
    void setUri(String uri) { this.uri = uri; }
}"""
QUEUE = """enum Queue {
    IN("seda:in"), OUT("seda:out");
    private final String uri;
    Queue(String uri) { this.uri = uri; }
    String uri() { return uri; }
}"""


@pytest.mark.parametrize(
    ("expression", "declarations", "expected"),
    [
        ("uri()", 'String uri() { return "log:" + getClass() + "?a=1"; }', "log:…?a=1"),
        ('uri("a", 5)', 'String uri(String n, int s) { return n + ":b?s=" + s; }', "a:b?s=5"),
        ('f(f("x"))', 'String f(String n) { String m = n + "y"; return m; }', "xyy"),
        ("f(1)", 'String f(int n) { return "a:"; } String f(String n) { return "b:"; }', "a:"),
        ("f(x)", 'String f(int n) { return "a:"; } String f(String n) { return "b:"; }', "…"),
        ("f()", 'String f() { if (x) return "log:a"; return "log:b"; }', "log:…"),
        ("f()", 'String f() { run(() -> { return "b:"; }); return "a:"; }', "a:"),
        ('x ? "a:{{b}}" : "a:{{c}}"', "", "a:…"),
        ('f("a:")', 'String f(String n) { n = n + "b"; return n; }', "a:b"),
        ('f("a")', 'String f(String n) { return "a:" + f(n + n) + f(n); }', "a:a:"),
        ("f()", "String f() { return g(); } String g() { return f(); }", "…"),
        ('new Task("a").getUri()', TASK, "direct:a"),
        ("T.getUri()", f'static final Task T = new Task(1, "seda:a"); {TASK}', "seda:a"),
        ("T.getUri()", f'final Task T = new Task("a"); {{ T.setUri(x); }} {TASK}', "…"),
        ("task.getUri()", f"@Inject Task task; {TASK}", "…"),
        ("Queue.OUT", QUEUE, "…"),
        ("f(false)", 'String f(boolean tls) { return !tls ? "ftp:a" : "ftps:a"; }', "ftp:a"),
        ("Queue.OUT.uri()", QUEUE, "seda:out"),
        ('"direct:" + Queue.IN + Queue.OUT.name().toLowerCase()', QUEUE, "direct:INout"),
        (
            "Stage.IN.uri()",
            'enum Stage { IN; String uri() { return "a:" + name().toLowerCase(Locale.ROOT); } }',
            "a:in",
        ),
        ('new R("a:b").uri()', "record R(String uri) {}", "a:b"),
        ('new R("a:b").uri()', "record R(String uri) { R { uri = f(uri); } }", "…"),
        ('new L("a:").getA()', "@Getter @AllArgsConstructor class L { final String a; }", "a:"),
        ('new L("a:").getA()', "@Data @AllArgsConstructor class L { private String a; }", "…"),
        ("uri", 'private String uri = "a:b";', "a:b"),
        ("uri", 'private String uri = "a:b"; void set(String u) { uri = u; }', "…"),
        ("uri", 'private static String uri = "a:b";', "a:b"),
        ("uri", 'String uri = "a:b";', "…"),
        ('String.join("&", L)', 'static final List<String> L = List.of("a:?b", "c");', "a:?b&c"),
        ('new StringBuilder("a:").append(1).append(x).toString()', "", "a:1…"),
    ],
)
def test_values(steps, expression, declarations, expected):
    [route] = steps(builder(f"from({expression});", declarations))
    value = route.removeprefix("route[from(uri=").removesuffix(")]")
    assert value.startswith(expected) if expected == "a:a:" else value == expected


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ('String u = "a:b"; u += "?c=1"; from(u); u += "&d";', "a:b?c=1"),
        ('String u = "a:b"; if (x) { u += "?c=1"; } u += "&d"; from(u);', "a:b…&d"),
        ('String u = "a:b"; if (x) u = "c:d"; from(u);', "…"),
        ('String u = "a:b"; while (x) { from(u); u = "c:d"; }', "…"),
        ('String u; u = "a:b"; from(u);', "a:b"),
        ('var b = new StringBuilder(9); b.append("a:").append(1); from(b.toString());', "a:1"),
        ('var b = new StringBuilder("a:"); for (X x : y) b.append(x); from("" + b);', "a:…"),
        ('var b = new StringBuilder("a:"); b.insert(0, "x"); from(b.toString());', "…"),
        ('var b = new StringBuilder("a:"); fill(b); from(b.toString());', "…"),
        ('String u = "a:";' + 'u = u + "b";' * 8 + "from(u);", "a:bbbbbbbb"),
    ],
)
def test_local_variables_that_change(steps, statements, expected):
    assert steps(builder(statements)) == [f"route[from(uri={expected})]"]


WRAPPER = 'RouteDefinition only(String uri) { return from("master:a:" + uri).routeId("r"); }'
AUDIT = 'RouteDefinition audit(RouteDefinition r, String n) { r.to("log:" + n); return r; }'


@pytest.mark.parametrize(
    ("statements", "members", "expected"),
    [
        (
            'only("timer:a").to("log:a");',
            WRAPPER,
            ["route(id=r)[from(uri=master:a:timer:a) to(uri=log:a)]"],
        ),
        (
            'audit(from("a:"), "b").to("c:");',
            AUDIT,
            ["route[from(uri=a:) to(uri=log:b) to(uri=c:)]"],
        ),
        (
            'var r = only("a:"); audit(r, "b"); r.to("c:");',
            WRAPPER + AUDIT,
            ["route(id=r)[from(uri=master:a:a:) to(uri=log:b) to(uri=c:)]"],
        ),
        (
            'link("a:", false);',
            'void link(String u, boolean b) { var r = from(u); if (b) r.to("b:"); else r.to(u); }',
            ["route[from(uri=a:) to(uri=a:)]"],
        ),
        (
            'link("a:").to("b:");',
            "RouteDefinition link(String u) { return super.from(u); }",
            ["route[from(uri=a:) to(uri=b:)]"],
        ),
        (
            'link("a:");',
            "void link(String u) { if (x) return; from(u); }",
            ["route(precondition=…)[from(uri=a:)]"],
        ),
        (
            'link("a:", "");',
            "void link(String u, String n) { var r = from(u); if (!n.isEmpty()) r.to(n); }",
            ["route[from(uri=a:) to(uri=…)]"],
        ),
        (
            'link("a"); if (x) link("b");',
            'void link(String n) { from("direct:" + n); }',
            ["route[from(uri=direct:a)]", "route(precondition=…)[from(uri=direct:b)]"],
        ),
        (
            'link("a"); names.forEach(this::link);',
            'void link(String n) { from("direct:" + n); }',
            ["route[from(uri=direct:a)]", "route(precondition=…)[from(uri=direct:…)]"],
        ),
        (
            'link("a");',
            'void link(String n) { from("direct:" + n); link(n + n); }',
            ["route[from(uri=direct:a)]"],
        ),
        (
            'for (String a : List.of("a", "b")) for (int n : new int[] {1, 2}) from(a + ":" + n);',
            "",
            [f"route[from(uri={uri})]" for uri in ("a:1", "a:2", "b:1", "b:2")],
        ),
        (
            "for (Queue each : Queue.values()) { from(each.uri()); }",
            QUEUE,
            ["route[from(uri=seda:in)]", "route[from(uri=seda:out)]"],
        ),
        (
            'Stream.of("a", "b").forEach(name -> from("direct:" + name));',
            "",
            ["route[from(uri=direct:a)]", "route[from(uri=direct:b)]"],
        ),
        ('for (String a : names) from("direct:" + a);', "", ["route[from(uri=direct:…)]"]),
    ],
)
def test_routes_from_methods_and_loops(steps, statements, members, expected):
    assert steps(builder(statements, members)) == expected


def test_each_object_of_a_builder_gives_a_variant(steps):
    assert steps("""
        abstract class Base extends RouteBuilder {
            private final String source;
            Base(String source) { this.source = source; }
            abstract String target();
            public void configure() { from(source).to(target()); from("timer:same"); }
        }
        class East extends Base {
            East() { super("direct:east"); }
            String target() { return "log:east"; }
        }
        class Main {
            Object west = new Base("direct:west") { String target() { return "log:west"; } };
        }
    """) == [
        "route[from(uri=direct:east) to(uri=log:east)]",
        "route[from(uri=timer:same)]",
        "route(precondition=…)[from(uri=direct:west) to(uri=log:west)]",
    ]


def test_a_parameter_has_the_value_of_each_call(steps):
    assert steps("""
        import org.apache.camel.ProducerTemplate;
        class Sender {
            ProducerTemplate template;
            void send(String queue) { template.sendBody("seda:" + queue, 1); }
            void run(String other) { send("a"); send("b"); send(other); }
        }
    """) == ["to(uri=seda:a)", "to(uri=seda:b)", "to(uri=seda:…)"]


def test_methods_that_call_each_other_many_times_end(read):
    body = "from(u);" + " " * 10_000
    methods = "".join(f"void m{n}(String u) {{ {body} {f'm{n + 1}(u);' * 9} }}" for n in range(7))

    file = read(builder('m0("a:");', methods))

    assert file.unread is not None
