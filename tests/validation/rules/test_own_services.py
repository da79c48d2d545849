"""An HTTP call to the application's own service has a method and a path that it serves."""

import pytest

from tests.marked_projects import assert_marked, steps

SERVICES = """
- from:
    uri: platform-http:/stock?httpMethodRestrict=GET
    steps: [setBody: {constant: "7"}]
- rest:
    path: /orders
    put: [{path: "/{id}", to: "log:changed"}]
    delete: [{path: "/{id}", to: "log:deleted"}]
"""
BODY = "- setBody: {constant: chairs}"
TO = "- to: http://localhost:8090"
ERROR, WARNING = " # error: unserved-request", " # warning: unserved-request"

CALLS = {
    "a body makes a POST": [BODY, f"{TO}/stock{ERROR}"],
    "no body makes a GET": [f"{TO}/stock"],
    "a query makes a GET": [BODY, f"{TO}/stock?item=chairs"],
    "the option decides": [BODY, f"{TO}/stock?httpMethod=GET"],
    "the header decides": ["- setHeader: {name: CamelHttpMethod, constant: PUT}", f"{TO}/orders/7"],
    "a computed method": [
        "- setHeader: {name: CamelHttpMethod, simple: '${id}'}",
        f"{TO}/orders/7",
    ],
    "no verb has the method": [BODY, f"{TO}/orders/7{ERROR}"],
    "a failure is expected": [BODY, f"{TO}/stock?throwExceptionOnFailure=false{WARNING}"],
    "a header adds a path": ["- setHeader: {name: CamelHttpPath, constant: /a}", f"{TO}/orders/7"],
    "a similar path": [f"{TO}/stocks{WARNING}"],
    "another port": [BODY, "- to: http://localhost:8091/stock"],
}


@pytest.mark.parametrize("name", CALLS)
def test_a_call_is_compared_with_the_services(write, name):
    files = {"a.camel.yaml": SERVICES + steps(*CALLS[name])}
    files["application.properties"] = "camel.server.port = 8090"
    assert_marked(write(files), ["unserved-request"])
