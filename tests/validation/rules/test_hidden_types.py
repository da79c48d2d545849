"""Mistakes with the body and with replies that the usual code of a large project must not hide."""

import pytest

from tests.marked_projects import assert_marked
from tests.validation.rules.test_frameworks import builder, java

RULES = ["unknown-member", "garbled-body", "unhandled-reply"]
ORDER = "public class Order { public String getCustomerId() { return null; } }"
FAILS, MAY_FAIL = " // error: unknown-member\n", " // warning: unknown-member\n"
REPLY = " // warning: unhandled-reply\n"


def check(write, body, files=None):
    sources = {"Routes.java": java(builder("Routes", body)), "Order.java": java(ORDER)}
    assert_marked(write(sources | (files or {})), RULES)


@pytest.mark.parametrize(
    ("member", "mark"), [("customer", MAY_FAIL), ("customerId", ""), ("name", "")]
)
@pytest.mark.parametrize(
    "caller",
    [
        'from("kafka:a").process(e -> e.getIn().getBody(Order.class).hashCode()).to("direct:log");',
        'from("kafka:a").setBody(e -> new Order()).to("direct:log");'
        'from("kafka:b").process(new org.library.Anything()).to("direct:log");',
    ],
)
def test_a_body_that_is_probably_of_one_class(write, caller, member, mark):
    caller = caller.replace('"kafka:a")', '"kafka:a").process(new org.library.Anything())')
    check(write, f'{caller}\nfrom("direct:log").log("${{body.{member}}}");{mark}')


@pytest.mark.parametrize(("option", "mark"), [("module-refs=time", FAILS), ("use-list=true", "")])
def test_settings_of_jackson_that_leave_the_class_alone(write, option, mark):
    route = f'from("kafka:a").unmarshal().json(Order.class).log("${{body.size}}");{mark}'
    check(write, route, {"application.properties": f"camel.dataformat.jackson.{option}\n"})


def test_a_null_test_of_a_property_says_nothing_about_the_class(write):
    route = 'from("kafka:a").unmarshal().json(Order.class)'
    check(write, route + '.filter(simple("${body.customerId} != null")).log("${body.id}");' + FAILS)


def test_a_sorted_list_keeps_its_items(write):
    route = 'from("kafka:a").setBody(e -> new java.util.ArrayList<Order>()).sort(body())'
    check(write, route + '.split(body()).log("${body.id}");' + FAILS)


@pytest.mark.parametrize(("member", "mark"), [("mesage", MAY_FAIL), ("statusCode", "")])
def test_a_member_that_only_a_subclass_could_have(write, member, mark):
    check(write, f'onException(Exception.class).log("${{exception.{member}}}");{mark}')


@pytest.mark.parametrize(
    ("named", "mark"), [("", " // warning: garbled-body\n"), ("Order.class", "")]
)
def test_bean_validation_of_a_map(write, named, mark):
    check(write, f'from("kafka:a").unmarshal().json({named}).to("bean-validator:a");{mark}')


@pytest.mark.parametrize(
    ("switch", "status", "mark"),
    [
        ("handled(false)", 403, REPLY),
        ("continued(true)", 403, REPLY),
        ("continued(true)", 200, ""),
        ("handled(true)", 403, ""),
    ],
)
def test_a_status_that_a_handler_sets_in_another_route(write, switch, status, mark):
    refusal = f'from("direct:refuse").setHeader("CamelHttpResponseCode", constant({status}));'
    handler = f'onException(Exception.class).{switch}.to("direct:refuse");{mark}'
    files = {"Refusal.java": java(builder("Refusal", refusal))}
    check(write, f'{handler}from("platform-http:/a").log("a");', files)


@pytest.mark.parametrize(
    ("method", "between", "mark"),
    [
        ("GET", "", " // warning: leftover-http-header"),
        ("POST", "", ""),
        ("GET", '.to("file:a")', ""),
    ],
)
def test_a_get_drops_a_body_that_was_marshalled_for_it(write, method, between, mark):
    route = f'from("timer:a").setBody(e -> new Order()).marshal().json(){between}'
    route += (
        f'.setHeader("CamelHttpMethod", constant("{method}")).to("https://example.org");{mark}\n'
    )
    sources = {"Routes.java": java(builder("Routes", route)), "Order.java": java(ORDER)}
    assert_marked(write(sources), ["leftover-http-header"])
