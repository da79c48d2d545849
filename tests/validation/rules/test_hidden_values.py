"""Mistakes with headers and properties that ordinary code around them must not hide."""

import pytest

from tests.marked_projects import assert_marked, steps
from tests.validation.rules.test_frameworks import builder, java

RULES = ["mixed-up-scope", "never-set", "read-after-removal", "ignored-header"]
SCOPE, NEVER, REMOVED, IGNORED = (f" // warning: {rule}\n" for rule in RULES)
UNKNOWN = "process(new org.library.Anything())"


def check(write, body, members="", version="4.22.3"):
    files = {"Routes.java": java(builder("Routes", body, members=members))}
    assert_marked(write(files), RULES, version)


@pytest.mark.parametrize(
    ("interceptor", "between", "mark"),
    [
        ('interceptSendToEndpoint("kafka:*")', 'log("a")', REMOVED),
        ('interceptSendToEndpoint("kafka:*")', 'to("log:a")', REMOVED),
        ('interceptSendToEndpoint("log:*")', 'to("log:a")', ""),
        ('interceptSendToEndpoint("kafka:.*|log:.*")', 'to("log:a")', ""),
        ('interceptSendToEndpoint("*")', 'to("log:a")', ""),
        ('interceptSendToEndpoint("log:*")', 'wireTap("log:a")', ""),
        ("intercept()", 'log("a")', ""),
    ],
)
def test_an_interceptor_only_acts_where_it_applies(write, interceptor, between, mark):
    route = f'from("kafka:in").removeHeader("order").{between}.setBody(header("order"));{mark}'
    check(write, f"{interceptor}.{UNKNOWN};\n{route}")


@pytest.mark.parametrize(("pattern", "mark"), [(".*kafka:.*", NEVER), ("timer*", ""), (".*", "")])
def test_an_interceptor_of_other_consumers(write, pattern, mark):
    route = f'from("timer:a").setBody(header("order"));{mark}'
    check(write, f'interceptFrom("{pattern}").{UNKNOWN};\n{route}')


def test_a_removal_after_unknown_code(write):
    route = f'from("kafka:in").{UNKNOWN}.removeHeader(ORDER)\n.setBody(header(ORDER));'
    check(write, f"{route}\n", 'static final String ORDER = "order";'.replace(";", ";" + REMOVED))


@pytest.mark.parametrize(
    ("patterns", "mark"),
    [('"Camel*"', IGNORED), ('"Camel*", "CamelFile*"', IGNORED), ('"*", "CamelHttp*"', "")],
)
def test_code_that_removes_headers_by_pattern(write, patterns, mark):
    route = f'from("timer:a").setHeader("CamelHttpMethod", constant("DELETE")){mark}'
    route += '.process(this::clear).to("https://example.org");'
    check(write, route, f"void clear(Exchange e) {{ e.getIn().removeHeaders({patterns}); }}")


@pytest.mark.parametrize(("kept", "mark"), [("other", REMOVED), ("order", "")])
def test_a_header_that_code_keeps(write, kept, mark):
    route = 'from("timer:a").setHeader("order", constant("7"))'
    route += (
        f'.process(e -> e.getIn().removeHeaders("*", "{kept}")).log("${{header.order}}");{mark}'
    )
    check(write, route)


@pytest.mark.parametrize(
    ("route", "mark"),
    [
        ('.log("${header.userId}")', NEVER),
        ('.log("${header.userId} of ${header.id}")', ""),
        ('.log("${header.userId}").to("kafka:out")', ""),
        ('.log("${header.status}")', ""),
    ],
)
def test_a_path_parameter_that_only_another_service_reads(write, route, mark):
    rest = 'rest().get("/a/{id}").to("direct:a").get("/b/{id}").to("direct:b");\n'
    check(write, f'{rest}from("direct:b").log("${{header.id}}");\nfrom("direct:a"){route};{mark}')


@pytest.mark.parametrize("version", ["4.14.0", "4.22.3"])
@pytest.mark.parametrize(("name", "mark"), [("orderId", NEVER), ("id", "")])
def test_a_path_parameter_that_code_reads_by_a_constant(write, name, mark, version):
    route = f'rest().put("/{{{name}}}").to("direct:a");\nfrom("direct:a")'
    route += f".process(e -> System.out.println(e.getIn().getHeader(ID)));{mark}"
    check(write, route, 'static final String ID = "id";', version)


@pytest.mark.parametrize(("step", "mark"), [("setHeader", SCOPE), ("setProperty", "")])
def test_the_first_round_of_a_loop(write, step, mark):
    route = f'from("timer:a").{step}("page", constant(0)).loop(3).process(e -> {{\n'
    route += f'int page = e.getProperty("page", Integer.class);{mark}'
    check(write, route + 'e.setProperty("page", page + 1); });')


@pytest.mark.parametrize(("read", "mark"), [("jsonReport", NEVER), ("jsonContent", ""), ("x", "")])
def test_a_property_that_is_set_for_one_read(write, read, mark):
    route = f'from("kafka:in").routeId("{read}").setProperty("jsonContent", body()).{UNKNOWN}'
    check(write, f'{route}.setBody(exchangeProperty("{read}"));{mark}')


@pytest.mark.parametrize(
    ("step", "rule"),
    [
        ("to: '{{env:BASE}}/jobs?days=${header.days}'", "static-uri-expression"),
        ("toD: '{{env:BASE}}/jobs?days=${header.days}'", ""),
        ("to: '{{env:BASE}}/out?fileName=${header.name}'", ""),
        ("to: 'smtp://mail?username=${mail.user}'", "static-uri-expression"),
        ("to: 'smtp://mail?username={{mail.user}}'", ""),
        ("to: 'file:out?fileName=${id}'", ""),
        ("to: 'sftp://host/books&username=a'", "invalid-uri"),
        ("to: 'sftp://host/books?username=a'", ""),
        ("to: 'file:r&d=1'", ""),
        ("to: 'kafka:a?valueSerializer=io.a.AvroDeserializer'", "invalid-value"),
        ("to: 'kafka:a?valueSerializer=io.a.AvroSerializer'", ""),
    ],
)
def test_text_in_a_uri(write, step, rule):
    route = steps(f"- {step}" + (f"  # warning: {rule}" if rule else ""), consumer="kafka:in")
    files = {"a.camel.yaml": route, "application.properties": "mail.user=a\nid=1\n"}
    assert_marked(write(files), ["static-uri-expression", "invalid-uri", "invalid-value"])


ORDER = 'static final String ORDER = "order";'


@pytest.mark.parametrize(
    ("before", "after", "mark"),
    [
        ('removeHeaders("*")', "", REMOVED),
        ('removeHeaders("*", ORDER)', "", ""),
        ('removeHeaders("*")', '.setHeader(ORDER, constant("8"))', ""),
        ('removeHeaders("*")', ".process(e -> e.getIn().setHeaders(saved))", ""),
        ('removeHeaders("*")', ".process(e -> new org.library.Task(e).put(ORDER))", ""),
    ],
)
def test_a_removal_before_unknown_code(write, before, after, mark):
    route = f'from("kafka:in").setHeader(ORDER, body()).{before}.{UNKNOWN}{after}\n'
    check(
        write,
        f'{route}.to("direct:log");\nfrom("direct:log").log("${{header.order}}");{mark}',
        ORDER,
    )


def test_a_removal_by_one_of_several_callers(write):
    routes = 'from("kafka:a").setHeader("order", body()).to("direct:send");\n'
    routes += 'from("kafka:b").setHeader("order", body()).removeHeaders("*").to("direct:send");\n'
    check(write, f'{routes}from("direct:send").toD("log:${{header.order}}");{REMOVED}')


def test_a_step_may_test_which_path_has_removed_a_header(write):
    routes = 'from("kafka:a").setHeader("order", body()).to("direct:send");\n'
    routes += 'from("kafka:b").setHeader("order", body()).removeHeaders("*").to("direct:send");\n'
    check(write, f'{routes}from("direct:send").filter(header("order").isNull()).log("none");')


@pytest.mark.parametrize(
    ("code", "mark"),
    [
        ("e.getOut().setBody(1);", REMOVED),
        ("e.getIn().setHeaders(e.getIn().getHeaders()); e.getOut().setBody(1);", REMOVED),
        ("e.getOut().setHeaders(e.getIn().getHeaders());", ""),
        ('e.getOut().setHeader("order", 1);', ""),
    ],
)
def test_get_out_on_one_path(write, code, mark):
    route = 'from("kafka:in").setHeader("order", body()).filter(body().isNotNull())'
    check(write, f'{route}.process(e -> {{ {code} }}).end().log("${{header.order}}");{mark}')


@pytest.mark.parametrize(
    ("message", "mark"), [("getOut", " // warning: lost-value"), ("getIn", "")]
)
def test_a_header_that_is_set_before_get_out(write, message, mark):
    code = f'e.getIn().setHeader("order", 1); e.{message}().setBody(1);'
    route = f'from("kafka:in").process(e -> {{ {code} }}).to("kafka:out");{mark}\n'
    assert_marked(write({"Routes.java": java(builder("Routes", route))}), ["lost-value"])


@pytest.mark.parametrize(
    ("setter", "mark"),
    [
        ("e.getIn().setHeader(ORDER, 1)", SCOPE),
        ("e.setProperty(ORDER, 1)", ""),
        ("{ e.getIn().setHeader(ORDER, 1); org.library.Names.put(e, ORDER); }", ""),
    ],
)
def test_a_constant_is_followed_to_its_uses(write, setter, mark):
    route = f'from("kafka:in").process(e -> {setter}).to("kafka:out");\n'
    route += f'from("direct:a").{UNKNOWN}.log("${{exchangeProperty.order}}");{mark}'
    check(write, route, ORDER)


def test_code_that_keeps_a_senders_header_as_a_property(write):
    code = "e.setProperty(ORDER, e.getIn().getHeader(ORDER))"
    route = f'from("kafka:in").process(e -> {code}).process(e -> e.getIn().getHeader(ORDER));'
    check(write, route, ORDER)


@pytest.mark.parametrize(
    ("setter", "mark"),
    [
        ('setProperty("orderId"', ""),
        ('setProperty("orderID"', NEVER),
        ('setHeader("orderId"', SCOPE),
    ],
)
def test_one_of_several_callers_sets_the_wrong_name(write, setter, mark):
    routes = 'from("kafka:a").setProperty("orderId", body()).to("direct:send");\n'
    routes += f'from("kafka:b").{setter}, body()).to("direct:send");\n'
    check(write, f'{routes}from("direct:send").log("${{exchangeProperty.orderId}}");{mark}')


@pytest.mark.parametrize(
    ("harmless", "members"),
    [
        ("delay(pause)", "long pause;"),
        ("setBody(exceptionMessage())", ""),
        ('split().tokenizeXML("a")', ""),
        ("process(e -> { for (String name : e.getIn().getHeaders().keySet()) {} })", ""),
    ],
)
def test_steps_that_set_no_names(write, harmless, members):
    check(write, f'from("timer:a").{harmless}.log("${{exchangeProperty.order}}");{NEVER}', members)


@pytest.mark.parametrize(("factory", "mark"), [("Micrometer", NEVER), ("Tenant", "")])
def test_a_route_policy_that_only_measures(write, factory, mark):
    routes = f"getContext().addRoutePolicyFactory(new {factory}RoutePolicyFactory());\n"
    check(write, f'{routes}from("timer:a").log("${{header.order}}");{mark}')


def test_an_interceptor_of_another_scheme_than_a_computed_address(write):
    routes = f'interceptSendToEndpoint("kafka:*").{UNKNOWN};\n'
    routes += f'from("timer:a").to("log:" + System.nanoTime()).log("${{header.order}}");{NEVER}'
    check(write, routes)
