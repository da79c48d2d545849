import pytest

from tests.marked_projects import steps

ORDERS = """
    - route:
        id: orders
        from:
          uri: sftp://me:hunter2x@h/in?password=hunter2x
          steps:
            - filter:
                simple: ${header.token} == 'hunter2x'
                steps:
                  - to: direct:{{next}}
            - to: direct:nowhere
    - route:
        id: store
        from:
          uri: direct
          parameters: {name: store}
          steps:
            - setHeader: {name: Authorization, constant: hunter2x}
"""


def test_the_tree_links_routes_and_shows_no_secret(write, kit):
    write({"a.camel.yaml": ORDERS, "application.properties": "next=store"})
    result = kit("graph")
    assert result.returncode == 0
    assert result.stdout.splitlines() == [
        "route orders  (a.camel.yaml:1)",
        "├─ from sftp://me:******@h/in",
        "├─ filter ******",
        "│  └─ to direct:{{next}}  → route store",
        "└─ to direct:nowhere  → no consumer here",
        "",
        "route store  (a.camel.yaml:11)",
        "├─ from direct:store",
        "└─ setHeader Authorization",
    ]

    chart = kit("graph", "--format", "mermaid").stdout
    assert {"  r1 --> e2", "  e2 --> r2"} <= set(chart.splitlines())
    assert "hunter2x" not in chart


def test_a_users_text_stays_text(write, kit):
    write({"a.camel.yaml": steps('- to: "log:a\\"]) <b>`%%{x}\\nclick \\e[2J"')})
    label = kit("graph", "--format", "mermaid").stdout.splitlines()[-2].split('"')[1:-1]
    assert len(label) == 1
    assert not set(label[0]) & set("<>`%{}[]\x1b")
    assert "\x1b" not in kit("graph").stdout


def test_exit_codes(write, kit):
    assert kit("graph").returncode == 2

    write({"a.camel.yaml": steps("- log: a")})
    assert kit("graph", "--camel-version", "4.99.0").returncode == 3

    write({"b.camel.yaml": "- from: ["})
    result = kit("graph")
    assert (result.returncode, "timer:tick" in result.stdout) == (1, True)
    assert "b.camel.yaml" in result.stderr


def chain(first, last):
    """Routes that each send to the next one, and to a route that all of them share."""
    return "".join(
        f"- route: {{id: r{number}, from: {{uri: 'direct:d{number}', steps: [to: 'direct:shared'"
        f", to: 'direct:d{number + 1}']}}}}\n"
        for number in range(first, last + 1)
    )


SHARED = "- route: {id: shared, from: {uri: 'direct:shared', steps: [to: 'kafka:audit']}}"


@pytest.mark.parametrize(
    ("flags", "drawn"),
    [
        (["--focus", "r4"], "r3 r4 r5 shared"),
        (["--focus", "direct://d4?block=false", "--depth", "2"], "r2 r3 r4 r5 r6 shared"),
        (["--focus", "r1", "--focus", "r9", "--depth", "0"], "r1 r9"),
        (["--focus", "kafka:audit", "--depth", "0"], "shared"),
    ],
)
def test_a_focus_follows_callers_and_callees(write, kit, flags, drawn):
    write({"a.camel.yaml": chain(1, 9), "b.camel.yaml": SHARED})
    lines = kit("graph", "--overview", *flags).stdout.splitlines()
    assert [line.split()[1] for line in lines] == drawn.split()


def test_an_unknown_focus_is_refused_with_the_nearest_name(write, kit):
    write({"b.camel.yaml": SHARED})
    done = kit("graph", "--focus", "sharde")
    assert (done.returncode, "did you mean shared?" in done.stderr) == (2, True)


def test_one_file_keeps_its_links_to_the_application(write, kit):
    write({"a.camel.yaml": chain(1, 1), "b.camel.yaml": chain(2, 2), "c.camel.yaml": SHARED})
    assert kit("graph", "b.camel.yaml").stdout.splitlines()[1:] == [
        "├─ from direct:d2  ← route r1 at a.camel.yaml:1",
        "├─ to direct:shared  → route shared at c.camel.yaml:1",
        "└─ to direct:d3  → no consumer here",
    ]
    assert kit("graph", "b.camel.yaml", "--overview", "--format", "mermaid").stdout.split(
        "\n  "
    ) == [
        "flowchart LR",
        'r1["route r2"]',
        'r2[["route shared"]]',
        'r3[["route r1"]]',
        "r1 --> r2",
        "r3 --> r1\n",
    ]


def test_the_branches_of_java_show_their_conditions(write, kit):
    code = """
        import org.apache.camel.builder.RouteBuilder;
        public class R extends RouteBuilder {
            public void configure() {
                from("direct:a").choice()
                    .when(header("type") // the kind, as in (a)
                        .isEqualTo("a,b)")).to("log:a")
                    .when(e -> e.getMessage().getBody() == null).to("log:b")
                    .when().method(R.class, "isBig").to("log:c")
                    .when(header("token").isEqualTo("hunter2x")).to("log:d")
                    .when(header("urgent")).to("log:e");
            }
        }
    """
    write({"R.java": code})
    lines = kit("graph").stdout.splitlines()
    assert [line.partition("when ")[2] for line in lines if "when" in line] == [
        'header("type").isEqualTo("a,b)")',
        "e -> e.getMessage().getBody() == null",
        'method(R.class, "isBig")',
        "******",
        "header(urgent)",
    ]


@pytest.mark.parametrize(
    ("routes", "files", "said"),
    [(100, 1, ""), (200, 1, "each route"), (400, 20, "each file"), (400, 400, "of the 401 routes")],
)
def test_a_chart_stays_within_the_limits_of_mermaid(write, kit, routes, files, said):
    size = routes // files
    write({f"f{n:03}.camel.yaml": chain(n * size, n * size + size - 1) for n in range(files)})
    write({"a.camel.yaml": SHARED})

    done = kit("graph", "--format", "mermaid")
    assert 10 < done.stdout.count(" --> ") <= 500
    assert said in done.stderr if said else not done.stderr
