import pytest

from tests.marked_projects import assert_marked, report_of, steps

RULES = ["duplicate-id", "duplicate-consumer", "no-consumer"]


def route(id, consumer, to="log:a", mark=""):
    return f"- route: {{id: {id}, from: {{uri: '{consumer}', steps: [to: '{to}']}}}}{mark}\n"


def test_clashes_across_files_and_dsls(write):
    xml = """
        <routes>
          <route id="a"> <!-- error: duplicate-id -->
            <from uri="direct://in?block=false"/> <!-- error: duplicate-consumer -->
            <to uri="log:a"/>
          </route>
        </routes>
    """
    east = route("a", "direct:in", mark="  # error: duplicate-id # error: duplicate-consumer")
    assert_marked(write({"east.yaml": east, "west.xml": xml}), RULES)


def test_each_side_of_a_clash_points_at_the_other(write):
    folder = write({"east.yaml": route("a", "timer:a"), "west.yaml": route("a", "timer:b")})

    [finding] = report_of(folder, paths=["west.yaml"]).findings

    assert [place.file for place in finding.related] == ["east.yaml"]
    east, west = report_of(folder).findings
    assert (west, [place.file for place in east.related]) == (finding, ["west.yaml"])


@pytest.mark.parametrize(
    "files",
    [
        {"a.yaml": route("a", "direct:a"), "a.camel.yaml": route("a", "direct:a")},
        {
            "a.yaml": route("a", "timer:a"),
            "b.yaml": route("a", "timer:a"),
            "run.sh": "camel run a.yaml",
        },
        {
            "a.yaml": route("a", "timer:a"),
            "test/b.yaml": route("a", "timer:a"),
            "application.properties": "",
        },
        {"a.yaml": route("a", "direct:a") + route("b, precondition: 'false'", "direct:a")},
        {"a.yaml": route("a", "direct:a") + route("b, autoStartup: false", "direct:a")},
        {"a.yaml": route("a", "seda:a") + route("b", "seda:a?concurrentConsumers=2")},
    ],
    ids=["twins", "launches", "tests", "precondition", "not started", "other options"],
)
def test_routes_that_never_meet(write, files):
    assert_marked(write(files), RULES)


def test_variants_of_one_file_get_a_warning(write):
    marked = route("a", "timer:a", mark="  # warning: duplicate-id")
    assert_marked(write({"orders-tls.yaml": marked, "orders.yaml": marked}), RULES)


def test_consumers(write):
    senders = steps(
        "- to: direct:order  # warning: no-consumer",
        "- to: seda:orders  # warning: no-consumer",
        "- to: {uri: direct, parameters: {name: orders}}",
        "- to: direct:audit?failIfNoConsumers=false",
        "- toD: direct:${header.next}",
        "- to: seda:region-north  # warning: no-consumer",
    )
    consumers = route("a", "direct:orders") + route("b", "seda:region-{{env:REGION}}")
    findings = assert_marked(write({"a.yaml": senders, "b.yaml": consumers}), RULES)
    assert findings[0].suggestion == "orders"
    assert "unless the computed URI at b.yaml:2" in findings[-1].message


def test_a_template_consumes_from_what_its_parameters_say(write):
    routes = """
        - routeTemplate:
            id: greeter
            parameters: [name: language]
            from: {uri: "direct:greet-{{language}}", steps: [to: "log:a"]}
        - templatedRoute:
            routeTemplateRef: greeter
            parameters: [{name: language, value: nl}]
        - from:
            uri: timer:tick
            steps:
              - to: direct:greet-nl
              - to: direct:greet-de  # warning: no-consumer
    """
    assert_marked(write({"a.camel.yaml": routes}))
