"""A `direct:` route that Camel inlines into a REST verb is gone for other senders."""

from tests.marked_projects import assert_marked

ROUTES = """
- rest: {path: /orders, get: [{to: "direct:find"}]}
- from: {uri: "direct:find", steps: [to: "log:found"]}
- from: {uri: "timer:tick", steps: [to: "direct:find"]}
"""


def test_another_sender_has_no_consumer(write):
    folder = write({"a.camel.yaml": ROUTES.rstrip() + "  # error: no-consumer"})
    (finding,) = assert_marked(folder, ["no-consumer"])
    assert [each.message for each in finding.related] == ["the REST verb takes the route"]


def test_the_route_stays_if_inlining_is_off(write):
    routes = "- restConfiguration: {inlineRoutes: false}" + ROUTES
    assert_marked(write({"a.camel.yaml": routes}), ["no-consumer"])


def test_the_route_stays_before_inlining_was_the_default(write):
    assert_marked(write({"a.camel.yaml": ROUTES}), ["no-consumer"], version="4.0.0")
