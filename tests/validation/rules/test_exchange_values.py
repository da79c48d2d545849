import pytest

from tests.marked_projects import assert_marked, steps

RULES = ["mixed-up-scope", "never-set", "read-after-removal", "lost-value"]
SCOPE, NEVER, REMOVED, LOST = (f"  # warning: {rule}" for rule in RULES)

SET_A = "setHeader: {name: a, constant: x}"
SETS_A = steps(f"- {SET_A}", consumer="direct:sets")

AFTER_A_TIMER = {
    "in a split": [f"- split: {{tokenize: ',', steps: [{SET_A}]}}", "- log: ${header.a}" + LOST],
    "a flag that a split changes": [
        "- setHeader: {name: a, constant: none}",
        f"- split: {{tokenize: ',', steps: [{SET_A}]}}",
        "- log: ${header.a}" + LOST,
    ],
    "in a split, and before": [
        "- setHeader: {name: a, simple: '${exchangeId}'}",
        f"- split: {{tokenize: ',', steps: [{SET_A}]}}",
        "- log: ${header.a}",
    ],
    "a split's size": [
        "- split: {tokenize: ',', steps: [log: '${header.CamelSplitSize}']}",
        "- log: ${exchangeProperty.CamelSplitSize}" + LOST,
    ],
    "in a wire tap": ["- wireTap: {uri: direct:sets}", "- log: ${header.a}" + LOST],
    "in a one-way queue": ["- to: seda:sets", "- log: ${header.a}" + LOST],
    "in a sibling branch": [
        "- multicast:\n    steps:\n      - to: direct:sets\n      - log: ${header.a}" + LOST
    ],
    "in the last branch": ["- multicast: {steps: [log: x, to: direct:sets]}", "- log: ${header.a}"],
    "in the first recipient": [
        "- recipientList: {constant: 'direct:sets,log:a'}",
        "- log: ${header.a}" + LOST,
    ],
    "in a called route": ["- to: direct:sets", "- log: ${header.a}"],
    "in an enricher": ["- enrich: {constant: direct:sets}", "- log: ${header.a}"],
    "in a route that is not called": ["- log: ${header.a}" + NEVER],
    "later": ["- log: ${header.a}" + NEVER, f"- {SET_A}"],
    "later in a loop": [f"- loop: {{constant: '2', steps: [log: '${{header.a}}', {SET_A}]}}"],
    "in one branch": [
        f"- filter: {{simple: '${{body}} == 1', steps: [{SET_A}]}}",
        "- log: ${header.a}",
    ],
    "before a failure": [
        f"- doTry: {{steps: [{SET_A}, to: log:a], doCatch: "
        "[{exception: [java.lang.Exception], steps: [log: '${header.a}']}]}"
    ],
    "under a computed name": ["- setHeader: {name: '${body}', constant: x}", "- log: ${header.a}"],
    "by a function": ["- log: ${setHeader(a,1)}", "- log: ${header.a}"],
    "by a script": ["- script: {groovy: 'headers.putAll(body)'}", "- log: ${header.a}"],
    "removed": [f"- {SET_A}", "- removeHeader: {name: A}", "- log: ${header.a}" + REMOVED],
    "removed before a call": [
        f"- {SET_A}",
        "- removeHeaders: {pattern: '*'}",
        "- to: http://h",
        "- log: ${header.Location} ${header.X-Id} ${header.CamelHttpResponseCode}",
        "- log: ${header.a}" + REMOVED,
    ],
    "excluded from the removal": [
        f"- {SET_A}",
        "- removeHeaders: {pattern: '*', excludePattern: a}",
        "- log: ${header.a}",
    ],
    "in a file name": ["- to: file:out?fileName=${header.b}" + NEVER],
    "the name of a file": [
        "- setHeader: {name: CamelFileName, constant: a}",
        "- removeHeaders: {pattern: 'Camel*'}",
        "- to: file:out" + REMOVED,
    ],
    "a file that gets a generated name": [
        "- setHeader: {name: CamelFileName, constant: a}",
        "- removeHeader: {name: CamelFileName}",
        "- to: file:out",
    ],
    "a producer's header as a property": [
        "- setProperty: {name: CamelHttpMethod, constant: PUT}" + SCOPE,
        "- setProperty: {name: CamelHttpPath, header: CamelHttpPath}",
        "- to: https://h",
    ],
    "in a REST call": ["- to: rest:get:orders/{b}?host=h" + NEVER],
    "as a source": ["- setBody: {jsonpath: {expression: $.a, source: 'variable:b'}}" + NEVER],
    "a timer's counter": ["- log: ${exchangeProperty.CamelTimerCounter}" + NEVER],
    "a correlation key": [
        "- aggregate:\n    aggregationStrategy: '#class:org.apache.camel.processor.aggregate."
        "UseLatestAggregationStrategy'\n    completionSize: 2\n    steps: [log: a]\n"
        "    correlationExpression: {header: b}  # error: never-set"
    ],
    "an SQL parameter": ["- to: sql:select :#b, :#in:c  # error: never-set # error: never-set"],
    "a property in SQL": [
        "- setProperty: {name: b, constant: x}",
        "- to: sql:select :#b  # error: mixed-up-scope",
        "- to: sql:select :#${exchangeProperty.b}",
    ],
    "a Map in SQL": [
        "- setBody: {constant: '{}'}",
        "- unmarshal: {json: {}}",
        "- to: sql:select :#b",
    ],
}

AFTER_A_SENDER = {
    "other separators": [
        "- setHeader: {name: orderId, constant: x}",
        "- log: ${header.order_id}" + NEVER,
        "- log: ${header.ORDERID} ${header.order} ${header.id}",
    ],
    "a typo": ["- setHeader: {name: customer, constant: x}", "- log: ${header.custmer}" + NEVER],
    "a similar name that is read too": [
        "- setHeader: {name: items, constant: x}",
        "- log: ${header.items} ${header.item}",
    ],
    "numbered names": ["- setHeader: {name: line1, constant: x}", "- log: ${header.line2}"],
    "a copy under another name": [
        "- setHeader: {name: orderId, header: order_id}",
        "- log: ${header.order_id}",
    ],
    "read before it is overwritten in a split": [
        "- log: ${header.a}",
        f"- split: {{tokenize: ',', steps: [{SET_A}]}}",
        "- log: ${header.a}",
    ],
    "short names that are alike": [
        "- setHeader: {name: code, constant: x}",
        "- log: ${header.mode}",
    ],
    "an SQL parameter like an unused header": [
        "- setHeader: {name: host, constant: x}",
        "- to: sql:select :#hostName" + NEVER,
        "- to: sql:select :#visitor",
    ],
    "a header meant for a statement": [
        "- setHeader: {name: magazine, simple: '${body}'}",
        "- to: sql:select :#title" + NEVER,
    ],
    "rows that are not split": ["- unmarshal: {csv: {}}", "- to: sql:select :#name" + NEVER],
    "an index outside its EIP": [
        "- split: {tokenize: ',', steps: [log: '${header.CamelLoopIndex}']}" + NEVER
    ],
    "a variable that is not global": [
        "- setVariable: {name: rate, constant: x}",
        "- log: ${variable.global:rate}" + NEVER,
    ],
    "a property doesn't cross a broker": ["- log: ${exchangeProperty.p}" + NEVER],
    "a consumer's header as a property": ["- log: ${exchangeProperty.CamelKafkaKey}" + SCOPE],
}


@pytest.mark.parametrize("name", AFTER_A_TIMER)
def test_where_every_name_is_known(write, name):
    routes = steps(*AFTER_A_TIMER[name]) + SETS_A + SETS_A.replace("direct:", "seda:")
    assert_marked(write({"a.camel.yaml": routes}), RULES)


@pytest.mark.parametrize("name", AFTER_A_SENDER)
def test_where_a_sender_may_set_any_header(write, name):
    routes = steps(*AFTER_A_SENDER[name], consumer="kafka:in")
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_a_parameter_of_a_rest_path(write):
    rest = "- rest:\n    get: [{path: '/a/{orderId}', to: direct:a},"
    rest += " {path: '/b/{id}', to: direct:b}]\n"
    wrong = steps("- log: ${header.id}" + NEVER, consumer="direct:a")
    right = steps("- log: ${header.status}", consumer="direct:b")
    assert_marked(write({"a.camel.yaml": rest + wrong + right}), RULES)


def test_the_finding_shows_its_chain_of_causes(write):
    caller = steps(
        "- split: {tokenize: ',', steps: [to: direct:sets]}", "- log: ${header.a}" + LOST
    )
    (finding,) = assert_marked(write({"a.camel.yaml": caller, "b.camel.yaml": SETS_A}), RULES)
    assert [(each.file, each.line) for each in finding.related] == [
        ("a.camel.yaml", 4),
        ("b.camel.yaml", 4),
    ]


@pytest.mark.parametrize(
    "other",
    [
        steps(f"- {SET_A}", "- to: direct:reads", consumer="timer:other"),
        steps("- toD: direct:${body}", consumer="kafka:in"),
        steps("- routingSlip: {header: slip}", consumer="kafka:in"),
        f"- interceptFrom: {{steps: [{SET_A}]}}\n",
        f"- onException: {{exception: [java.lang.Exception], continued: {{constant: 'true'}},"
        f" steps: [{SET_A}]}}\n",
    ],
    ids=["a second caller", "a computed call", "a slip", "an interceptor", "a handler"],
)
def test_another_way_into_a_called_route(write, other):
    routes = steps("- to: direct:reads") + steps("- log: ${header.a}", consumer="direct:reads")
    assert_marked(write({"a.camel.yaml": other + routes}), RULES)
    assert_marked(write({"a.camel.yaml": routes.replace("a}", "a}" + NEVER)}), RULES)


def test_a_branch_of_a_called_route_may_be_for_another_caller(write):
    called = steps(
        "- filter:\n    simple: ${body} == 1\n    steps:\n"
        "      - loop: {header: n, steps: [log: a]}" + NEVER,
        "- loop: {header: m, steps: [log: a]}  # error: never-set",
        consumer="direct:a",
    )
    assert_marked(write({"a.camel.yaml": steps("- to: direct:a") + called}), RULES)


def test_code_that_reads_a_header(write):
    code = """
        import org.apache.camel.builder.RouteBuilder;
        class Routes extends RouteBuilder {
            public void configure() {
                from("timer:a")
                    .setProperty("id", constant("one"))
                    // error: mixed-up-scope
                    .process(e -> e.getIn().getHeader("id", String.class).trim());
                from("timer:b")
                    .process(e -> e.getIn().setHeader("total", 1))
                    .log("${header.total}")
                    .log("${header.sum}");  // warning: never-set
            }
        }
    """
    assert_marked(write({"Routes.java": code}), RULES)


def test_mixed_up(write):
    routes = steps(
        "- setVariable: {name: a, constant: x}",
        "- setHeader: {name: b, constant: x}",
        "- setProperty: {name: c, simple: '${header.c}'}",
        "- log: ${header.a}  # warning: mixed-up-scope",
        "- setBody: {exchangeProperty: b}  # warning: mixed-up-scope",
        "- setProperty: {name: d, constant: x}",
        "- log: ${header.d}",
        "- log: ${variable.a} ${header.B} ${header.c} ${header.sent}",
        consumer="kafka:in",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_code_may_set_it(write):
    routes = steps(
        "- setVariable: {name: a, constant: x}", "- bean: {ref: b}", "- log: ${header.a}"
    )
    code = 'class B { void b(Message m) { m.setHeader("a", 1); } }'
    assert_marked(write({"a.camel.yaml": routes, "B.java": code}), RULES)


def test_never_set(write):
    routes = steps(
        "- setHeader: {name: a.b, constant: x}",
        "- log: ${header.a.b} ${header.CamelAnything}",
        "- log: ${variable.global:a}",
        "- log: ${header.c}  # warning: never-set",
        "- to: http://h",
        "- log: ${header.d}",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_path_parameters(write):
    mark = "  # warning: unset-path-parameter"
    routes = [
        steps("- to: rest-openapi:#get" + mark),
        steps("- to: rest-openapi:get" + mark),
        steps("- to:\n    uri: rest-openapi" + mark + "\n    parameters: {operationId: get}"),
        steps("- to: rest-openapi:openapi.json#get?id=1"),
        steps("- setVariable: {name: id, constant: a}", "- to: rest-openapi:#get"),
        steps("- to: rest-openapi:#get", consumer="direct:a"),
        steps("- to: rest-openapi:https://h/openapi.json#get"),
    ]
    document = '{"paths": {"/a/{id}": {"get": {"operationId": "get"}}}}'
    files = {"a.camel.yaml": "".join(routes), "openapi.json": document}
    assert_marked(write(files), ["unset-path-parameter"])


def test_a_language_is_read_through_any_number_of_wrappers(write):
    routes = steps(
        "- setVariable: {name: a, constant: x}",
        "- setBody: {expression: {expression: {header: a}}}  # warning: mixed-up-scope",
        "- setBody: {expression: {expression: a}}  # error: misplaced-key",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_what_code_and_strategies_leave_of_a_message(write):
    code = """
        package shop;
        import org.apache.camel.builder.AggregationStrategies;
        import org.apache.camel.builder.RouteBuilder;
        class Routes extends RouteBuilder {
            public record Order(String id) {}
            public void configure() {
                from("direct:a").process(e -> e.getOut().setBody("text"))
                    .log("${header.account}");  // warning: read-after-removal
                from("direct:b").setHeader("batch", body())
                    // error: mixed-up-scope
                    .process(e -> e.getProperty("batch", String.class).trim());
                from("direct:c").enrich("direct:tier", (original, reply) -> original)
                    .log("${header.tier}");  // warning: lost-value
                from("direct:tier").setHeader("tier", constant("gold"));
                from("direct:d").aggregate(header("shop"), AggregationStrategies.groupedExchange())
                    .completionSize(2)
                    .log("${header.shop}");  // warning: read-after-removal
                from("direct:e").unmarshal().json(Order.class)
                    .to("sql:select :#tenant, :#id");  // warning: never-set
                from("file:in").unmarshal().json(Order.class)
                    .to("sql:select :#id");  // error: never-set
            }
        }
    """
    assert_marked(write({"Routes.java": code}), RULES)


def test_a_handler_and_the_far_side_of_a_queue(write):
    handler = """\
- onException:
    exception: [java.lang.Exception]
    steps:
      - log: ${exchangeProperty.orderId}  # warning: mixed-up-scope
      - log: ${header.orderId} ${header.other}
"""
    sender = steps(
        "- setHeader: {name: orderId, constant: x}",
        "- setHeader: {name: shopName, constant: x}",
        "- setHeader: {name: userId, header: user_id}",
        "- to: jms:a",
        consumer="kafka:in",
    )
    reader = steps(
        "- log: ${header.shop_name}" + NEVER, "- log: ${header.user_id}", consumer="jms:a"
    )
    assert_marked(write({"a.camel.yaml": handler + sender + reader}), RULES)


def test_the_parameters_of_a_contract(write):
    contract = '{"openapi": "3.0.3", "paths": {"/a/{petId}": {"get": {"operationId": "pet"}}}}'
    routes = "- rest: {openApi: {specification: pets.json}}\n" + steps(
        "- log: ${header.id}" + NEVER,
        "- to: https://h  # error: missing-bridge-endpoint",
        consumer="direct:pet",
    )
    assert_marked(write({"a.camel.yaml": routes, "pets.json": contract}), RULES)


def test_a_files_name_does_not_cross_jms(write):
    read = "- log: ${header.CamelFileName}"
    routes = steps(read + NEVER, "- to: file:out", consumer="jms:a")
    routes += steps("- unmarshal: {zipFile: {}}", read, consumer="jms:b")
    assert_marked(write({"a.camel.yaml": routes}), RULES)


def test_unusual_routes_that_work(write):
    code = """
        import org.apache.camel.builder.RouteBuilder;
        class Routes extends RouteBuilder {
            public void configure() {
                onException(Exception.class).handled(true).setProperty("failed", constant(true));
                getContext().setVariable("rate", 2);
                from("timer:a").split(constant("a,b"), (old, next) -> next).to("https://h").end()
                    .log("${exchangeProperty.failed}");
                from("timer:b").setVariable("rate", constant(1)).log("${variable.global:rate}");
                from("timer:c").setHeader("CamelSqlQuery", constant("select 1"))
                    .to("sql:select :#unused");
                from("timer:d")
                    .aggregate(constant(1), (a, b) -> { b.getIn().setHeader("n", 1); return b; })
                    .completionPredicate(simple("${header.n} > ${header.CamelAggregatedSize}"))
                    .log("done");
                from("direct:a").wireTap("direct:audit").log("${header.user}")
                    .removeHeaders("secret*").validate(simple("${header.secretKey} == null"));
                from("direct:audit").setHeader("user", simple("${header.user.trim()}"));
            }
        }
    """
    assert_marked(write({"Routes.java": code}), RULES)


def test_what_a_bean_is_given(write):
    code = """
        import org.apache.camel.Header;
        import org.apache.camel.builder.RouteBuilder;
        class Routes extends RouteBuilder {
            public static class Shop {
                // warning: never-set
                public String find(@Header("min_price") String price) { return "from " + price; }
                public String greet(String name) { return name; }
            }
            public void configure() {
                rest("/a").get().param().name("minPrice").endParam().to("direct:find");
                from("direct:find").bean(Shop.class, "find");
                from("direct:greet").setVariable("name", body())
                    .bean(Shop.class, "greet(${header.name})");  // warning: mixed-up-scope
            }
        }
    """
    assert_marked(write({"Routes.java": code}), RULES)
