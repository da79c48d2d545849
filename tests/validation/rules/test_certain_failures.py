"""The line between the errors of `pitfalls/messages.py` and routes that some messages pass."""

import pytest

from tests.marked_projects import report_of
from tests.validation.pitfalls.applications import prices, spring
from tests.validation.pitfalls.case import IMPORTS, version
from tests.validation.pitfalls.messages import ORDER, READ, SCHEMA, running, with_table
from tests.validation.rules.test_pitfalls import POM

LOAN = """
public record Loan(String id, java.time.LocalDate due) {}
public static class Slip {
    private java.time.LocalDate day;
    public java.time.LocalDate getDay() { return day; }
    public void stamp() { day = java.time.LocalDate.now(); }
}
"""
OTHER_SPELLING = '.setHeader("itemId", body()).to("sql:select 1 from item where id = :#item_id")'


def sql(statement):
    return with_table("shop", f'IN.to("sql:{statement}")')


ROUTES = {
    "a reply may give the header": with_table(
        "shop", f'IN.to("http://localhost/a").convertBodyTo(String.class){OTHER_SPELLING}'
    ),
    "code may give the header": with_table(
        "shop",
        f"IN{OTHER_SPELLING}; getContext().createProducerTemplate()"
        '.sendBodyAndHeader("direct:in", "x", "item_id", "x")',
    ),
    "another route may give the property": 'from("direct:a").setProperty("who", body()); IN.'
    + running('exchange.getProperty("who", String.class).trim()')
    + ";",
    "a key beside the body's fields": with_table(
        "shop", f'IN.{READ}.to("sql:update item set amount = :#${{body.amount}} where id = :#id")'
    ),
    "one field that may be a header too": with_table(
        "shop", f'IN.{READ}.to("sql:insert into item (id) values (:#id)")'
    ),
    "a column that code adds": with_table(
        "shop",
        'IN.to("sql:select id, amount from item?outputType=SelectOne").'
        + running('in.getBody(Map.class).put("b", 2); in.getBody(Map.class).get("b").toString()'),
    ),
    "a date that code sets": "IN.unmarshal().json(Slip.class)."
    + running("var slip = in.getBody(Slip.class); slip.stamp(); slip.getDay().getYear()")
    + ";",
    "a date that the route doesn't need": 'IN.unmarshal().json(Loan.class).log("${body.id}");',
    "a date that code tests": "IN.unmarshal().json(Loan.class)."
    + running("var loan = in.getBody(Loan.class); if (loan.due() != null) loan.due().getYear()")
    + ";",
    "elements from the message": 'IN.setBody(simple("<order>${body}</order>"))'
    '.to("validator:a.xsd");',
    "an element from the message": 'IN.setBody(simple("<order>${body}<item>a</item></order>"))'
    '.to("validator:a.xsd");',
    "a computed tag": 'IN.setBody(simple("<${body}>a</order>")).setBody(xpath("/order"));',
    "a computed key": rf"""IN.setBody(simple("{{\"${{body}}\": 1}}")).{READ};""",
    "a failure on purpose": 'IN.doTry().setBody(constant("ten")).convertBodyTo(Integer.class)'
    '.doCatch(Exception.class).log("No number");',
    "a keyword in a function": sql("select dateadd(day, 1, now()), current_date from item"),
    "an alias": sql("select id as code, amount from item where amount > 1 order by code"),
    "a join": sql("select id, price from item join prices using (id)"),
    "a function among the values": sql(
        "insert into item (id, amount) values (concat('a', 'b'), 1)"
    ),
    "a comma in a text": sql("insert into item (id, amount) values ('a,b', 1)"),
    "a column that is added": with_table(
        "shop",
        'IN.to("sql:alter table item add price int").to("sql:select price from item")',
    ),
    "a strategy that tests the class": """IN.unmarshal().json(Order[].class)
    .split(body(), (sum, part) -> {
        if (sum == null) return part;
        Object held = sum.getMessage().getBody();
        int total = held instanceof Order first ? first.amount() : (Integer) held;
        sum.getMessage().setBody(total + 1);
        return sum;
    }).log("x");""",
}


def errors_of(route, write):
    builder = (
        f"package shop;{IMPORTS}public class Routes extends RouteBuilder {{ {ORDER}{LOAN}\n"
        f"public void configure() throws Exception {{\n{version(route, True)}\n}} }}"
    )
    files = {"pom.xml": POM, "src/main/java/shop/Routes.java": builder}
    files["src/main/resources/a.xsd"] = SCHEMA
    files["src/main/resources/application.properties"] = "camel.main.name = shop"

    findings = report_of(write(files), version=None).findings
    return [it.rule for it in findings if it.level == "error" or "internal" in it.message]


@pytest.mark.parametrize("name", ROUTES)
def test_a_route_that_may_work_has_no_error(write, name):
    assert errors_of(ROUTES[name], write) == []


def test_the_fields_of_an_object_are_no_parameters(write):
    route = f'IN.{READ}.to("sql:insert into item (id, amount) values (:#id, :#amount)")'
    assert errors_of(with_table("shop", route), write) == ["never-set", "never-set"]


def test_a_list_that_is_set_earlier_needs_consumers(write):
    route = 'IN.setHeader("next", constant("direct:in,direct:pack")).routingSlip(header("next"));'
    assert errors_of(route, write) == ["no-consumer"]


@pytest.mark.parametrize(
    ("code", "level"),
    [
        ("for (String each : items) prices.get();", "error"),
        ("items.stream().map(each -> prices.get()).toList();", "error"),
        ("if (prices.get() == null) items.clear();", "error"),
        ("if (items.isEmpty()) prices.get();", "warning"),
        ("for (String each : items) { if (each.isBlank()) continue; prices.get(); }", "warning"),
        ("try { prices.get(); } catch (Exception failure) {}", "warning"),
        ("Runnable later = () -> prices.get();", "warning"),
    ],
)
def test_a_field_that_is_not_injected(write, code, level):
    till = f"""public class Till implements Processor {{ @Autowired Prices prices;
        public void process(Exchange exchange) {{
            java.util.List<String> items = exchange.getIn().getBody(java.util.List.class); {code}
        }}
    }}"""
    application = spring("", "", ".process(new Till())", Till=till, Prices=prices("@Component"))
    findings = report_of(write(application.files(True)), version=None).findings
    assert [each.level for each in findings if each.rule == "null-field"] == [level]


@pytest.mark.parametrize(("path", "fails"), [("due.year", True), ("id", False)])
def test_a_date_that_a_rest_service_needs(write, path, fails):
    route = (
        'rest("/loans").bindingMode("json").post().type(Loan.class).to("direct:in");'
        f'IN.setBody(simple("${{body.{path}}}"));'
    )
    assert ("unmappable-class" in errors_of(route, write)) is fails
