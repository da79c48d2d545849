"""Routes that work, although they resemble a mistake with which every message fails."""

import pytest

from tests.marked_projects import report_of
from tests.validation.pitfalls.case import IMPORTS, version
from tests.validation.pitfalls.messages import ORDER, SCHEMA, WITH_OWN_TYPE, running, with_table
from tests.validation.rules.test_pitfalls import POM

RESOURCES = "src/main/resources"


def builder(name, code, classes=""):
    return (
        f"package shop;{IMPORTS}import java.time.*; import com.fasterxml.jackson.annotation.*;\n"
        f"public class {name} extends RouteBuilder {{ {classes}\n"
        f"public void configure() throws Exception {{\n{version(code, True)};\n}} }}"
    )


@pytest.fixture
def errors(write):
    def run(code, classes="", properties="", resources=(), test=""):
        files = {"a.xsd": SCHEMA, "note.xsd": WITH_OWN_TYPE, **dict(resources)}
        files["application.properties"] = f"camel.main.name = shop\n{properties}"
        files = {f"{RESOURCES}/{name}": text for name, text in files.items()}
        files["src/main/java/shop/Routes.java"] = builder("Routes", code, ORDER + classes)
        if test:
            files["src/test/java/shop/TestRoutes.java"] = builder("TestRoutes", test)

        findings = report_of(write({"pom.xml": POM, **files}), version=None).findings
        assert [each for each in findings if "internal error" in each.message] == []
        return [it for it in findings if it.level == "error" and it.rule != "missing-dependency"]

    return run


def sending(*statements):
    return with_table("shop", "IN" + "".join(f'.to("sql:{each}")' for each in statements))


@pytest.mark.parametrize(
    "statements",
    [
        ["insert into other (a, b) values (1, ARRAY[[1,2],[3,4]])"],
        ["insert into other (a, b) values (1, $x$a,b$x$)"],
        [r"insert into other (a, b) values (1, 'it\\'s, or isn\\'t')"],
        ["update item set amount = 1; update audit set changes = 2"],
        ["select id, sum(amount) total from item group by id having total > 1 and total < 5"],
        ["create local temporary table items (id int)", "select id from items"],
        ["select id from item where (amount > 1) is unknown or unknown = unknown"],
        ["select id // the key, total\\n from item"],
        ["ALTER table item add price int", "select price from item"],
        ["runscript from '/etc/shop/tables'", "select price from item"],
    ],
)
def test_statements(errors, statements):
    assert errors(sending(*statements)) == []


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("schema.sql", "create table items (id int, index int);"),
        ("schema.sql", "create table public.items (id int, index int);"),
        ("schema.sql", "create table other (id int)\ncreate table items (id int, index int)"),
        ("schema.sql", "create table items as select * from csvread('items.csv');"),
        ("schema.ddl", "create table items (id int, index int);"),
    ],
)
def test_scripts(errors, name, script):
    assert errors(sending("select id, index from items"), resources={name: script}) == []


def test_a_script_on_the_class_path_is_still_compared(errors):
    route = sending("runscript from 'classpath:a.sql'", "select price from shelf")
    script = "create table public.shelf (id int, check (id > 0));"
    assert [it.rule for it in errors(route, resources={"a.sql": script})] == [
        "invalid-sql-statement"
    ]


def test_a_script_outside_the_class_path(errors):
    assert errors(sending("select price from item"), "", "shop.script = db/changes.sql") == []


def test_a_column_of_arrays(errors):
    route = 'IN.to("sql:select tags from shelf?outputType=SelectOne").'
    route += running("var tags = (java.sql.Array) in.getBody()")
    script = "create table shelf (id int, tags int array);"
    assert errors(with_table("shop", route), resources={"schema.sql": script}) == []


def test_a_computed_namespace(errors):
    route = """IN.setBody(simple("<note xmlns='${header.a}'>a</note>")).to("validator:note.xsd")"""
    assert errors(route) == []


@pytest.mark.parametrize(
    "steps",
    [
        'setBody(constant("<order/>")).to("validator:a.xsd")',
        'setBody(constant("ten")).convertBodyTo(Integer.class)',
        'setBody(simple("[${body}]")).unmarshal().json(Routes.Order.class)',
    ],
)
def test_a_test_may_send_a_wrong_text(errors, steps):
    assert errors('IN.log("x")', test=f'from("direct:wrong").{steps}') == []


def test_a_converter_of_the_project(errors):
    route = 'IN.setBody(simple("EUR ${body}")).convertBodyTo(Double.class)'
    converter = """@Converter public static class Prices {
        @Converter public static Double parse(String text) { return 1.0; } }"""
    assert errors(route, converter) == []


@pytest.mark.parametrize(
    "route",
    [
        'IN.setBody(simple("{{shop.password}}"))\n.convertBodyTo(Integer.class)',
        'IN.setHeader("password", constant("hunter2Xy9"))\n.'
        + running('int pin = in.getHeader("password", Integer.class)'),
    ],
)
def test_text_that_is_no_number_is_not_quoted(errors, route):
    [finding] = errors(route, properties="shop.password = hunter2Xy9")
    assert "not a number" in finding.message
    assert "hunter2" not in finding.message


DUE = "private LocalDate due; public LocalDate getDue() { return due; }"


@pytest.mark.parametrize(
    "loan",
    [
        f"class Loan {{ {DUE} public void setDue(String day) {{ due = LocalDate.parse(day); }} }}",
        f"""class Loan {{ {DUE}
            @JsonDeserialize(using = Days.class) public void setDue(LocalDate day) {{ due = day; }}
        }}""",
        """record Loan(LocalDate due) { @JsonCreator
            static Loan of(@JsonProperty("due") String a) { return new Loan(LocalDate.parse(a)); }
        }""",
    ],
)
def test_a_date_that_its_class_parses(errors, loan):
    route = 'IN.unmarshal().json(Loan.class).setBody(simple("${body.due.year}"))'
    assert errors(route, f"public static {loan}") == []


@pytest.mark.parametrize(
    "point",
    [
        "@JsonFormat(shape = JsonFormat.Shape.ARRAY) public record Point(int x, int y) {}",
        "public static class Point { public int x; @JsonCreator Point(List<Integer> all) {} }",
    ],
)
def test_a_class_that_is_read_from_an_array(errors, point):
    assert errors('IN.setBody(simple("[${body}, 2]")).unmarshal().json(Point.class)', point) == []


def test_members_that_jackson_does_not_write(errors):
    classes = """public record Key(String id) {} public static class Item {
        public String id; public transient String cached; public String isNew() { return "Y"; } }"""
    route = "IN.unmarshal().json(Item.class).marshal().json().unmarshal().json(Key.class)"
    assert errors(route, classes) == []


@pytest.mark.parametrize(
    ("step", "fails"),
    [
        (running("Period.between(in.getBody(Loan.class).due(), LocalDate.now())"), True),
        (running("Dates.between(in.getBody(Loan.class).due(), LocalDate.now())"), False),
        ('setBody(simple("${body.due.year}")).disabled()', False),
        ("""setBody(simple("${iif(${body.id} == 'x', ${body.due.year}, 0)}"))""", False),
        ("""setBody(simple("${body.id} == 'x' && ${body.due.year} > 1", Boolean.class))""", False),
    ],
)
def test_a_date_that_only_some_messages_need(errors, step, fails):
    loan = "public record Loan(String id, LocalDate due) {}"
    assert bool(errors(f"IN.unmarshal().json(Loan.class).{step}", loan)) is fails


def test_a_constructor_that_names_its_keys(errors):
    route = r'IN.setBody(simple("{\"total\": ${body}}")).unmarshal().json(Bill.class)'
    bill = """public static class Bill { public int sum;
        @java.beans.ConstructorProperties("total") public Bill(int total) { sum = total; } }"""
    assert errors(route, bill) == []


def test_a_header_names_the_class(errors):
    route = r"""IN.setBody(simple("{\"total\": ${body}}"))
        .unmarshal(dataFormat().json().unmarshalType(Order.class).allowUnmarshallType(true).end())"""
    assert errors(route) == []


def test_an_escape_of_simple_in_a_tag(errors):
    assert errors(r'IN.setBody(simple("<a\\n/>")).setBody(xpath("/a"))') == []


def test_a_notifier_sets_properties(errors):
    notifier = """public static class Tenants extends EventNotifierSupport {
        public void notify(CamelEvent event) {
            ((ExchangeEvent) event).getExchange().getProperties().putAll(System.getenv()); } }"""
    route = "IN." + running('exchange.getProperty("tenant", String.class).trim()')
    assert errors(route, notifier) == []


@pytest.mark.parametrize(("split", "fails"), [("", False), (".split(body())", True)])
def test_a_sender_passes_its_index_on(errors, split, fails):
    read = running("int index = in.getHeader(Exchange.SPLIT_INDEX, Integer.class)")
    assert bool(errors(f'from("kafka:parts"){split}.{read}')) is fails


PORT = "camel.server.port = 8090"
SERVICE = 'rest("/stock").get().to("log:a");'
CALL = 'from("timer:tick").setBody(constant("a")).to("http://localhost:8090/stock{}");'


def test_the_call_that_the_next_tests_vary_is_refused(errors):
    assert [it.rule for it in errors(SERVICE + CALL.format(""), "", PORT)] == ["unserved-request"]


@pytest.mark.parametrize("query", ["?httpMethod=OPTIONS", "?proxyHost=gateway&proxyPort=80"])
def test_a_call_that_no_route_answers(errors, query):
    assert errors(SERVICE + CALL.format(query), "", PORT) == []


@pytest.mark.parametrize(
    "other",
    [
        'rest("/stock").verb("post").to("log:b")',
        'rest().post("/stock?item={item}").to("log:b")',
        'from("rest-openapi:http://localhost/api.json").log("b")',
        'restConfiguration().endpointProperty("matchOnUriPrefix", "true");'
        'rest().post().to("log:b")',
        'io.vertx.ext.web.Router router = Server.router(); router.post("/stock")',
    ],
)
def test_another_service_takes_the_call(errors, other):
    assert errors(SERVICE + CALL.format("") + other, "", PORT) == []


def test_a_profile_leaves_the_port_to_another_application(errors):
    profile = {"application-dev.properties": "camel.server.port = 8091"}
    assert errors(SERVICE + CALL.format(""), "", PORT, profile) == []


def test_a_service_of_a_test_is_not_the_applications(errors):
    service = 'from("netty-http:http://localhost:8090/stock?httpMethodRestrict=GET").log("a")'
    assert errors(CALL.format(""), test=service) == []


def test_a_header_replaces_an_address_without_a_host(errors):
    assert errors('IN.setHeader(Exchange.HTTP_URI, body()).to("http:/unused")') == []


def test_a_listed_endpoint_has_its_consumer_outside_the_class_path(errors):
    route = 'IN.setHeader("next", constant("direct:pack")).routingSlip(header("next"))'
    assert errors(route, "", "camel.main.routes-include-pattern = file:/etc/routes/*") == []
