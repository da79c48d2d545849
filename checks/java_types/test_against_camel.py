"""kit's verdicts on the types of bodies agree with what real Camel does to a message."""

import re
from pathlib import Path

import pytest

from checks.java_types.cases import ROUTES
from checks.judge.applications.steps import experiment
from kit.validation.report import Level
from tests.marked_projects import report_of

# Each version's artifacts, and a pattern for the routes that need another.
VERSIONS = {
    "4.22.3": (
        ("camel-jackson", "camel-jaxb", "camel-csv", "camel-sql", "camel-bindy"),
        "jsonpath",
    ),
    "4.14.0": (("camel-jackson", "camel-jaxb", "camel-jsonpath", "camel-bindy"), r"csv\(|sql:"),
}
RULES = {"unknown-member", "wrong-body-type", "wrong-value-type", "empty-body", "unmappable-class"}
RULES |= {"ambiguous-bean-method", "wrong-bean-arguments"}

ROUTES_PER_METHOD = 100
SHOP = Path(__file__).with_name("Shop.java").read_text().rstrip().removesuffix("}")
STYLESHEET = "<stylesheet xmlns='http://www.w3.org/1999/XSL/Transform' version='1.0'/>"

# It gives each route one message, and replies with the exception of each.
DRIVER = f"""
#### all {{"patience": 120000}}
java.nio.file.Files.writeString(java.nio.file.Path.of("copy.xsl"), "{STYLESHEET}");
var source = new org.h2.jdbcx.JdbcDataSource();
source.setURL("jdbc:h2:mem:shop");
bindToRegistry("source", source);
getContext().addRoutes(new Shop());
from("direct:in").process(e -> {{
    var template = e.getContext().createProducerTemplate();
    var failures = new StringJoiner("|");
    for (int i = 0; e.getContext().hasEndpoint("direct:" + i) != null; i++) {{
        var failure = template.request("direct:" + i, sent -> {{}}).getException();
        failures.add(failure == null ? "" : failure.getClass().getSimpleName());
    }}
    e.getMessage().setBody(failures.toString());
}});
"""


def routes_for(version):
    return [each for each in ROUTES if not re.search(VERSIONS[version][1], each)]


def shop_with(routes):
    """Returns the source, and the line of the first route."""
    starts = range(0, len(routes), ROUTES_PER_METHOD)
    calls = " ".join(f"part{each}();" for each in starts)
    head = f"{SHOP}public void configure() throws Exception {{ {calls}\n"
    lines = (
        (f"}} void part{number}() throws Exception {{ " if number in starts else "")
        + f'from("direct:{number}").errorHandler(noErrorHandler()).{route};\n'
        for number, route in enumerate(routes)
    )
    return f"{head}{''.join(lines)}}} }}\n", head.count("\n") + 1


def failures_on_camel(routes, version):
    source = shop_with(routes)[0].replace("public class Shop", "public static class Shop")
    artifacts = [*VERSIONS[version][0], "com.h2database:h2:2.3.232"]
    verdict = experiment(source + DRIVER, artifacts, version)["all"]
    assert verdict.observed, verdict
    return verdict.observed[0].split("|")


def findings_of_kit(routes, version, folder):
    source, first_line = shop_with(routes)
    dependencies = "".join(
        f"<dependency><groupId>org.apache.camel</groupId><artifactId>{name}</artifactId>"
        f"<version>{version}</version></dependency>"
        for name in ("camel-core", "camel-main", *VERSIONS[version][0])
    )
    (folder / "src/main/java").mkdir(parents=True, exist_ok=True)
    (folder / "src/main/java/Shop.java").write_text(source)
    (folder / "pom.xml").write_text(
        "<project><groupId>a</groupId><artifactId>shop</artifactId><version>1</version>"
        f"<dependencies>{dependencies}</dependencies></project>"
    )

    found = [[] for _ in routes]
    for finding in report_of(folder, None).findings:
        assert "internal error" not in finding.message, finding
        if finding.rule in RULES:
            lines = (each.line for each in (finding, *finding.related))
            found[next(it for it in lines if it >= first_line) - first_line].append(finding)
    return found


@pytest.fixture(scope="module", params=VERSIONS)
def verdicts(request, tmp_path_factory):
    """Returns each route, whether it fails on Camel, and whether kit has an error for it."""
    routes = routes_for(request.param)
    failures = failures_on_camel(routes, request.param)
    findings = findings_of_kit(routes, request.param, tmp_path_factory.mktemp("shop"))
    errors = (any(each.level is Level.ERROR for each in found) for found in findings)
    return list(zip(routes, map(bool, failures), errors, strict=True))


def test_every_error_is_on_a_route_that_fails(verdicts):
    assert [route for route, fails, has_error in verdicts if has_error and not fails] == []


def test_most_routes_that_fail_have_an_error(verdicts):
    errors = [has_error for _, fails, has_error in verdicts if fails]
    assert sum(errors) >= 0.8 * len(errors) > 300
