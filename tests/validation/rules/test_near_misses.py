"""A name's own evidence decides what is missing, although the class path is incomplete."""

import pytest

from kit.maven.coordinate import Coordinate
from kit.near_names import extended_names, misspelt_name, reworded_names
from tests.marked_projects import report_of
from tests.maven_machine import add_repository, dependency, pom

JAVA, RESOURCES = "src/main/java/com/acme/shop/", "src/main/resources/"
STARTER = "org.apache.camel.springboot:camel-spring-boot-starter:4.22.3"
PRIVATE, WELL_KNOWN = "com.acme:private:2", "org.springframework:spring-jdbc:0"

APPLICATION = {
    "Shop": """@SpringBootApplication class Shop {
        @Bean DataSource ordersDb() { return null; }
        @Bean ExecutorService exportWorkerPool() { return null; }
        @Bean ExecutorService invoiceExecutorService() { return null; }
        @Bean HeaderFilterStrategy shopHeaderFilterStrategy() { return null; }
        Processor stamp() { return null; }
        @Custom Processor made() { return null; }
    }""",
    "OrderService": "@Service class OrderService { public void save() {} }",
    "AuthorizationHeaderProcessor": "@Component class AuthorizationHeaderProcessor {}",
    "ShopDailyPriceRule": '@Component("pricing") class ShopDailyPriceRule {}',
    "Renamed": '@Service("other") class Renamed {}',
    "Plain": "class Plain {}",
    "Marked": "@Custom class Marked {}",
    "Consumers": """@Component class Consumers extends RouteBuilder { public void configure() {
        from("direct:sanitiseName").to("direct:storeOrder").to("direct:step1");
        from("direct:batchJsonReport").to("xslt:sheets/used-order.xsl");
        from("direct:storeOrder").log("a");
        from("direct:step1").to("direct:sendLateOrderMail").process("authorizationHeaderProcessor");
        from("direct:sendLateOrderMail").to("seda:archive");
        from("seda:archive").to("kafka:a?headerFilterStrategy=#shopHeaderFilterStrategy");
    } }""",
}
SHEET = '<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"/>'
RULES = {"no-consumer", "undefined-bean", "missing-resource", "missing-class", "unregistered-class"}


@pytest.fixture
def level(write):
    """Returns the level of the one finding in a route that has the steps."""

    def run(steps, missing, more=None):
        route = f'public void configure() {{ from("timer:a"){steps}.log("a"); }}'
        routes = {"Routes": f"@Component class Routes extends RouteBuilder {{ {route} }}"}
        classes = APPLICATION | routes | (more or {})
        files = {f"{JAVA}{it}.java": f"package com.acme.shop;\n{classes[it]}" for it in classes}
        files |= {f"{RESOURCES}sheets/{it}.xsl": SHEET for it in ("used-order", "spare-invoice")}
        files[f"{RESOURCES}freemarker/templates/report.ftl"] = "a"
        report = report_of(write(files | {"pom.xml": pom(uses=[STARTER, missing])}), version=None)
        found = [each.level.value for each in report.findings if each.rule in RULES]
        assert len(found) <= 1
        return next(iter(found), None)

    return run


@pytest.mark.parametrize(
    "steps",
    [
        '.to("direct:storeOrdr")',
        '.to("direct:store-order")',
        '.to("direct:jsonBatchReport")',
        '.to("direct:cleanName")',
        '.to("direct:sendOrderMail")',
        '.to("direct:sendLateOrdMail")',
        '.to("direct:archive")',
        '.process("authHeaderProcessor")',
        '.bean("shopPriceRule")',
        '.threads().executorService("invoiceExecutor")',
        '.to("freemarker:report.ftlh")',
        '.bean("orderServce")',
        '.bean("OrderService")',
        '.bean("renamed")',
        '.process("plain")',
        '.threads().executorService("workerPool")',
        '.to("jdbc:orderDb")',
        '.setBody(simple("${bean:orderServices.save}"))',
        '.to("xslt:sheet/used-order.xsl")',
        '.to("xslt:xsl/spare-invoice.xsl")',
        '.to("xslt:sheets/new-invoice.xsl")',
        '.to("bean:com.acme.shop.service.OrderService")',
        '.to("kafka:a?valueSerializer=com.acme.shop.OrderServise")',
        ".filter(simple(\"${body} is 'com.acme.shop.model.Plain'\"))",
    ],
)
def test_a_near_miss_outweighs_a_library_that_is_not_there(steps, level):
    assert level(steps, PRIVATE) == "error"


@pytest.mark.parametrize(
    "steps",
    [
        '.to("direct:audit")',
        '.to("direct:step2")',
        '.to("direct:cancelOrder")',
        '.to("direct:lateOrderMail")',
        '.to("direct:sendLateInvoiceMail")',
        '.to("kafka:a?headerFilterStrategy=#headerFilterStrategy")',
        '.bean("inventoryService")',
        '.process("stamp")',
        '.routePolicyRef("officeHours")',
        '.to("cxf:bean:billing")',
        '.to("sql:select 1?dataSource=#reportingDataSource")',
        '.to("xslt:sheets/new-order.xsl")',
        '.to("sql:classpath:orders.sql")',
        '.setBody(simple("${bodyAs(com.acme.shop.Invoice)}"))',
    ],
)
def test_only_an_unknown_library_could_supply_a_new_name(steps, level):
    assert level(steps, WELL_KNOWN) == "error"
    assert level(steps, PRIVATE) == "warning"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ('.bean("jdbcTemplate")', "unverified"),
        ('.to("jms:a?connectionFactory=#jmsConnectionFactory")', "unverified"),
        ('.to("aws2-s3:a?amazonS3Client=#amazonS3")', "warning"),
        ('.bean("acmeClient")', "warning"),
        ('.process("made")', "unverified"),
        ('.bean("marked")', "unverified"),
        ('.to("xslt:org/springframework/a.xsl")', "warning"),
        ('.to("bean:com.acme.common.OrderService")', "warning"),
        ('.to("kafka:a?valueSerializer=org.apache.kafka.common.ByteSerializer")', None),
        ('.to("jdbc:default").marshal("csv").bean("orderService").to("jdbc:ordersDb")', None),
    ],
)
def test_what_a_framework_may_supply_is_no_error(steps, expected, level):
    assert level(steps, WELL_KNOWN) == expected


def consumers(routes):
    method = f"public void configure() {{ {routes} }}"
    field = '@Value("${input}") String input;'
    return {"More": f"@Component class More extends RouteBuilder {{ {field} {method} }}"}


@pytest.mark.parametrize("uri", ["seda:audit", "direct:auditOldOrderLine"])
def test_a_route_that_wraps_a_librarys_is_no_near_miss_of_it(uri, level):
    sent = uri.replace("seda", "direct").replace("Old", "")
    wrapper = consumers(f'from("{uri}").to("{sent}"); from("timer:b").to("{uri}");')
    assert level("", PRIVATE, wrapper) == "warning"


@pytest.mark.parametrize(
    ("uri", "near_miss", "new_name"),
    [
        ('"{{input}}"', "error", "warning"),
        ("input", "error", "warning"),
        ('"master:lock:" + Other.uri()', "error", "error"),
        ("Other.uri()", "warning", "warning"),
        ('"direct:{{input}}"', "warning", "warning"),
    ],
)
def test_which_computed_consumers_could_be_the_missing_one(uri, near_miss, new_name, level):
    computed = consumers(f'from({uri}).log("a");')
    assert level('.to("direct:cleanName")', WELL_KNOWN, computed) == near_miss
    assert level('.to("direct:audit")', WELL_KNOWN, computed) == new_name


CAMEL_API = "org.apache.camel:camel-api:4.22.3"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("storage", {"uses": [WELL_KNOWN]}, "error"),
        ("storage", {"uses": [dependency(CAMEL_API, scope="test")]}, "error"),
        ("storage", {"uses": [dependency(CAMEL_API, scope="provided")]}, "warning"),
        ("storage", {"uses": [dependency(PRIVATE, scope="provided")]}, "warning"),
        ("storage", {"parent": "com.acme:parent:1"}, "warning"),
        ("shared-routes", {}, "warning"),
        ("orders-api-spec", None, "error"),
    ],
)
def test_a_library_without_camel_has_no_route_and_no_processor(
    name, content, expected, level, tmp_path_factory, monkeypatch
):
    library, served = f"com.acme:{name}:1", tmp_path_factory.mktemp("repository")
    add_repository(monkeypatch, served.as_uri())
    if content is not None:
        file = served / Coordinate.parse(library).pom.path
        file.parent.mkdir(parents=True)
        file.write_text(pom(library, **content))

    assert level('.to("direct:audit")', library) == expected
    assert level('.process("auditor")', library) == expected
    assert level('.bean("auditor")', library) == "warning"
    assert level('.to("xslt:audit.xsl")', library) == "warning"


def test_a_name_that_code_may_bind_is_not_reported(level):
    assert not level('.bean("clock")', WELL_KNOWN, {"B": 'class B { { map.put("clock", 1); } }'})
    assert level('.bean("clock")', WELL_KNOWN, {"B": 'class B { { r.getBean("clock"); } }'})


def test_a_bean_that_wraps_a_librarys_is_no_near_miss_of_it(level):
    wrapper = {"OwnAuditService": "@Service class OwnAuditService { AuditService inner; }"}
    assert level('.bean("auditService")', PRIVATE, wrapper) == "warning"


@pytest.mark.parametrize(("steps", "expected"), [('.to("direct:lost")', "error"), ("", "warning")])
def test_a_builder_that_is_no_bean_is_an_error_if_a_route_needs_it(steps, expected, level):
    route = 'public void configure() { from("direct:lost").log("a"); }'
    lost = f"class Lost extends RouteBuilder {{ {route} }}"
    assert level(steps, PRIVATE, {"Lost": lost}) == expected


def test_an_expression_in_the_name_of_a_static_direct_is_an_error(write):
    route = '- from: {uri: "timer:a", steps: [to: "direct:${header.a}", to: "log:${header.a}"]}'
    findings = report_of(write({"a.camel.yaml": route})).findings
    levels = [it.level.value for it in findings if it.rule == "static-uri-expression"]
    assert levels == ["error", "warning"]


@pytest.mark.parametrize(
    ("name", "known"),
    [
        ("step1", "step2"),
        ("syncOrder", "asyncOrder"),
        ("toXml", "toXsl"),
        ("xmlToJson", "jsonToXml"),
    ],
)
def test_members_of_a_family_are_no_misspellings(name, known):
    assert misspelt_name(name, [known]) is None


def test_names_are_compared_by_their_words():
    known = ["order-audit-service", "orderService", "mailService", "orderService2", "a"]
    assert reworded_names("ORDER_SERVICE", known) == [known[1], known[0], known[2]]
    assert extended_names("auditService", known) == [known[0]]


@pytest.mark.parametrize(("steps", "expected"), [('.process("far")', "error"), ("", None)])
def test_a_bean_outside_the_scanned_packages_is_an_error_if_it_is_called(
    steps, expected, level, write
):
    write({"src/main/java/other/Far.java": "package other;\n@Component class Far {}"})
    assert level(steps, PRIVATE) == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ('bean(this, "finish")', "error"),
        ('bean(this, "getContext")', None),
        ('bean(Heir.class, "start(${body}")', "error"),
        ('bean(Listener.class, "finish")', "error"),
        ('bean(Heir.class, "finish")', None),
        ('bean(Heir.class, "stat")', "warning"),
        ('bean(Heir.class, "clearFailedOrders")', "warning"),
        ('split(body(), AggregationStrategies.bean(Listener.class, "join"))', "error"),
        ('multicast(AggregationStrategies.bean(Listener.class, "clearFailedOrders"))', None),
        ('multicast().aggregationStrategy("own").aggregationStrategyMethodName("join")', "error"),
    ],
)
def test_a_method_is_checked_as_far_as_the_supertypes_allow(step, expected, write):
    imports = "import org.apache.camel.builder.RouteBuilder;\n"
    route = f'void configure() {{ from("timer:a").{step}.log("a"); }}'
    classes = {
        "Routes": f"{imports}class Routes extends RouteBuilder {{ {route} }}",
        "Listener": "class Listener implements jakarta.A { void clearFailedOrders() {} }",
        "Heir": "class Heir extends com.lib.Base { void start() {} }",
        "Own": '@Named("own") class Own {}',
    }
    findings = report_of(write({f"{name}.java": code for name, code in classes.items()})).findings
    levels = [each.level.value for each in findings if each.rule == "unknown-bean-method"]
    assert levels == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ('.to("direct:storeOrdr")', "error"),
        ('.bean("orderServce")', "error"),
        ('.to("xslt:sheets/used_order.xsl")', "error"),
        ('.to("direct:cleanName")', "warning"),
        ('.to("xslt:xsl/spare-invoice.xsl")', "warning"),
    ],
)
def test_only_a_misspelling_is_certain_in_a_library(steps, expected, level):
    library = APPLICATION["Shop"].replace("@SpringBootApplication", "@Configuration")
    assert level(steps, WELL_KNOWN, {"Shop": library}) == expected


def test_an_executor_may_be_a_profile_that_code_registers(level):
    pools = 'class Pools { static final String ID = "big"; Object a = new ThreadPoolProfile(ID); }'
    assert level(".threads().executorService(Pools.ID)", WELL_KNOWN, {"Pools": pools}) is None


@pytest.mark.parametrize(("method", "expected"), [("quotePrice", "error"), ("run", "warning")])
def test_the_called_method_shows_which_bean_was_meant(method, expected, level):
    code = "@Component class PriceCalculator { public void quotePrice() {} public void run() {} }"
    steps = f'.bean("priceService", "{method}")'
    assert level(steps, PRIVATE, {"PriceCalculator": code}) == expected


def builder(name, code, annotation="@Component"):
    imports = "package com.acme.shop;\nimport org.springframework.stereotype.Component;\n"
    body = f"public void configure() {{ {code}; }}"
    return {
        f"{JAVA}{name}.java": f"{imports}{annotation} class {name} extends RouteBuilder {{{body}}}"
    }


def levels_in(folder):
    return [it.level.value for it in report_of(folder).findings if it.rule in RULES]


LIBRARY = (
    {"pom.xml": pom(uses=["org.apache.camel:camel-core:4.22.3"])}
    | builder("First", 'from("direct:send-late-order-mail").log("a")')
    | builder("Second", 'from("direct:order-in").log("a")')
    | builder("Third", 'from("seda:archive").log("a")')
)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ('.to("direct:send-order-mail")', ["error"]),
        ('.to("direct:archive")', ["error"]),
        ('.to("direct:order-out")', ["warning"]),
        ('.to("direct:send-order-mail").to("direct:audit")', ["warning", "warning"]),
    ],
)
def test_a_library_leaves_no_slip_to_its_users(steps, expected, write):
    assert levels_in(write(LIBRARY | builder("Routes", f'from("timer:a"){steps}'))) == expected


def test_a_library_needs_the_one_builder_that_is_no_component(write):
    sender = builder("Routes", 'from("timer:a").to("direct:audit")')
    plain = builder("Audit", 'from("direct:audit").log("a")', annotation="")
    assert levels_in(write(LIBRARY | sender | plain)) == ["error"]


@pytest.mark.parametrize(
    ("code", "packaging", "uses"),
    [
        ("class Shop { static void main() { new DefaultCamelContext().addRoutes(a); } }", "", ""),
        ("@SpringBootApplication class Shop {}", "<packaging>war</packaging>", STARTER),
    ],
)
def test_a_module_with_a_launcher_is_no_library(code, packaging, uses, write):
    build = pom(uses=[uses or "org.apache.camel:camel-core:4.22.3"], more=packaging)
    files = {"pom.xml": build, f"{JAVA}Shop.java": f"package com.acme.shop;\n{code}"}
    routes = builder("Routes", 'from("timer:a").to("direct:audit")')
    assert levels_in(write(files | routes)) == ["error"]


@pytest.mark.parametrize(
    ("parent", "library", "scheme", "expected"),
    [
        ("", "com.acme:gtfs-converter:2", "quartz", "error"),
        ("com.acme:parent:2", "com.acme:gtfs-converter:2", "quartz", "warning"),
        ("", "com.acme:quartz-jobs:2", "quartz", "warning"),
        ("", "com.acme:acme-commons:2", "quartz", "warning"),
        ("", "com.acme:gtfs-converter:2", "http", "warning"),
    ],
)
def test_a_pom_for_another_purpose_brings_no_component(parent, library, scheme, expected, write):
    camels = [f"org.apache.camel:camel-{it}:4.22.3" for it in ("main", "timer", "log")]
    files = {"pom.xml": pom(parent=parent, uses=[*camels, library])}
    code = 'from("quartz:a").log("a")' if scheme == "quartz" else 'from("timer:a").to("http://a")'
    findings = report_of(write(files | builder("Routes", code))).findings
    assert [it.level.value for it in findings if it.rule == "missing-dependency"] == [expected]
