"""Findings whose cause lies in another file, or that depend on what another file says."""

import pytest

from tests.marked_projects import assert_marked, report_of
from tests.validation.rules.test_frameworks import MAIN, RESOURCES, builder, java, pom

BUILD = {"pom.xml": pom("camel-main", "camel-core")}
LAUNCHER = "public class {} {{ public static void main(String[] a) {{ {} }} }}"
ADD = "main.configure().addRoutesBuilder(new {}());"


@pytest.mark.parametrize(
    "step",
    [
        "to: 'log:a?showAll={{given}}'",
        "to: {uri: 'log:a', parameters: {showAll: '{{given}}'}}",
        "log: '${{{given}}}'",
    ],
)
def test_a_finding_points_at_the_property_that_gave_its_text(write, step):
    routes = f"- from: {{uri: 'timer:a', steps: [{step}]}}"
    folder = write({"a.camel.yaml": routes, "application.properties": "other = 1\ngiven = maybe"})
    (finding,) = (each for each in report_of(folder).findings if each.level != "unverified")
    assert [(it.file, it.line) for it in finding.related] == [("application.properties", 2)]


@pytest.mark.parametrize(
    ("launchers", "is_error"),
    [
        ({}, True),
        ({"App": ADD.format("One") + ADD.format("Two")}, True),
        ({"App": ADD.format("One") + f"if (a.length > 0) {ADD.format('Two')}"}, False),
        ({"App": ADD.format("One")}, False),
        ({"App": ADD.format("One"), "Other": ADD.format("Two")}, False),
    ],
)
def test_builders_on_camel_main_clash_if_both_are_run(write, launchers, is_error):
    route = 'from("seda:a").to("log:a");' + " // error: duplicate-consumer" * is_error
    files = {f"{MAIN}/{it}.java": java(LAUNCHER.format(it, launchers[it])) for it in launchers}
    files |= {f"{MAIN}/{name}.java": java(builder(name, route)) for name in ("One", "Two")}
    assert_marked(write(BUILD | files), ["duplicate-consumer"], version=None)


@pytest.mark.parametrize(("value", "level"), [("false", "unverified"), ("true", "warning")])
def test_a_branch_that_is_switched_off_needs_no_dependency(write, value, level):
    route = 'from("direct:a").choice().precondition().when(simple("{{on}}")).to("kafka:a");'
    files = {f"{MAIN}/One.java": java(builder("One", f"{route} // {level}: missing-dependency"))}
    files[f"{RESOURCES}/application.properties"] = f"on = {value}"
    assert_marked(write(BUILD | files), ["missing-dependency"], version=None)


@pytest.mark.parametrize(
    ("separator", "mark"), [("|", "// warning: misread-pattern"), (r"\\|", "")]
)
def test_the_separator_of_bindy_is_a_regular_expression(write, separator, mark):
    route = 'from("direct:a").unmarshal().bindy(BindyType.Csv, Rate.class);'
    files = {"pom.xml": pom("camel-main", "camel-core", "camel-bindy")}
    files[f"{MAIN}/One.java"] = java(builder("One", route))
    files[f"{MAIN}/Rate.java"] = java(
        f'@CsvRecord(separator = "{separator}") class Rate {{}} {mark}'
    )
    assert_marked(write(files), ["misread-pattern"], version=None)
