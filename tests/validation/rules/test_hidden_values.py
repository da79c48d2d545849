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
