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


def test_a_property_that_a_slip_leaves_unread(write):
    members = """
        @Value("${shop.greting:Hello}") String misspelt; // warning: unread-property
        @Value("shop.name") String plain; // warning: unread-property
        @Value("${shop.other:a}") String optional;
        @Value("${shop.name:a}") String defined;
    """
    route = """
        from("direct:a").setBody(constant("${shop.name}")); // warning: unread-property
        from("direct:b").setBody(constant("{{shop.name}}"));
    """
    files = {"pom.xml": pom("camel-spring-boot-starter")}
    files[f"{MAIN}/One.java"] = java(builder("One", route, "@SpringBootApplication", members))
    files[f"{RESOURCES}/application.properties"] = "shop.greeting = Dear\nshop.name = Shop"
    assert_marked(write(files), ["unread-property"], version=None)


QUIET = {
    "an endpoint that is skipped": """interceptSendToEndpoint("direct:bank*")
        .skipSendToOriginalEndpoint().log("a"); from("direct:a").to("direct:bank-refund");""",
    "a bean that checks the parts": """from("direct:a").split(body()).bean(Check.class); }
        public static class Check { public String apply(String a) {
            if (a.isEmpty()) throw new IllegalStateException(); return a; }""",
    "an exception that the JDK throws": """from("direct:a").doTry().process(e -> {
        if (e.getIn().getBody() == null) throw new IllegalStateException(); Integer.parseInt("x");
        }).doCatch(NumberFormatException.class).log("a");""",
    "the cause of an exception": """from("direct:a").doTry().process(e -> { try { read(); }
        catch (java.io.IOException cause) { throw new IllegalStateException(cause); }
        }).doCatch(java.io.IOException.class).log("a");""",
    "a dash between values": 'from("direct:a").setBody(simple("${header.a} - ${header.b}"));',
    "dates": 'from("direct:a").log("${date:now:hh:mm a} ${date:now:YYYY-ww} ${date:now:yyyyDDD}");',
}


@pytest.mark.parametrize("name", QUIET)
def test_unusual_routes_that_work_have_no_warning(write, name):
    folder = write(BUILD | {f"{MAIN}/One.java": java(builder("One", QUIET[name]))})
    assert [it for it in report_of(folder, version=None).findings if it.level != "unverified"] == []


def test_scanned_builders_clash_although_one_uses_the_others_constant(write):
    route = 'from(One.QUEUE).to("log:a");'
    marks = " // error: duplicate-consumer"
    files = {
        "App": LAUNCHER.format("App", "new org.apache.camel.main.Main(App.class).run(a);"),
        "One": builder("One", route, members=f'static final String QUEUE = "seda:a";{marks}'),
        "Two": builder("Two", route + marks),
    }
    files = {f"{MAIN}/{name}.java": java(code) for name, code in files.items()}
    assert_marked(write(BUILD | files), ["duplicate-consumer"], version=None)
