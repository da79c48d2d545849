"""Mistakes with which a route starts, and then fails each of its messages."""

from tests.validation.pitfalls.case import error, warning

ORDER = "public record Order(String id, int amount) {}"
ONE_ORDER = '{"id": "a", "amount": 2}'
READ = "unmarshal().json(Order.class)"
SCHEMA = (
    '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="order"><complexType><sequence>'
    '<element name="id" type="string"/><element name="item" type="string"/>'
    "</sequence></complexType></element></schema>"
)
WITH_OWN_TYPE = (
    '<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns="urn:shop"'
    ' targetNamespace="urn:shop"><xs:element name="note" type="Note"/>'
    '<xs:simpleType name="Note"><xs:restriction base="xs:string"/></xs:simpleType></xs:schema>'
)


def with_table(name, route):
    """Each version has a database of its own, with one row."""
    return f"""
        var database = new org.h2.jdbcx.JdbcDataSource();
        database.setURL("jdbc:h2:mem:{name}«1¦2»;DB_CLOSE_DELAY=-1");
        try (var connection = database.getConnection(); var sql = connection.createStatement()) {{
            sql.execute("create table item(id varchar(9), amount int, primary key (id))");
            sql.execute("insert into item values ('x', 2)");
        }}
        bindToRegistry("database", database);
        {route};
    """


def running(code):
    return f"process(exchange -> {{ var in = exchange.getMessage(); {code}; }})"


NAMES = {
    "a parameter in another spelling": error(
        "never-set",
        with_table(
            "spelling",
            'IN.setHeader("itemId", body())'
            '.to("sql:select 1 from item where id = :#«item_id¦itemId»")',
        ),
    ),
    "a property as a parameter": error(
        "mixed-up-scope",
        with_table(
            "scope",
            'IN.«setProperty¦setHeader»("a", body()).to("sql:select 1 from item where id = :#a")',
        ),
    ),
    "a parameter that is part of a header's name": warning(
        "never-set",
        with_table(
            "part",
            'IN.setHeader("itemCode", body()).log("${header.itemCode}")'
            '.to("sql:select 1 from item where id = :#«code¦itemCode»")',
        ),
    ),
    "a property in another case": error(
        "never-set",
        'IN.setProperty("orderId", body()).'
        + running('in.setBody(exchange.getProperty("«orderID¦orderId»", String.class).trim())')
        + ";",
    ),
    "the index of a part as a header": error(
        "mixed-up-scope",
        'IN.split().tokenize(",").'
        + running(
            'int index = «in.getHeader¦exchange.getProperty»("CamelSplitIndex", Integer.class)'
        )
        + ";",
    ),
    "the name of a route as a recipient": error(
        "unknown-component",
        'IN.setHeader("next", constant("«¦direct:»pack")).recipientList(header("next"));'
        'from("direct:pack").log("x");',
    ),
}

TEXTS = {
    "a key that the class lacks": error(
        "unmappable-class",
        rf"""IN.setBody(simple("{{\"id\": \"${{body}}\", \"«total¦amount»\": 1}}")).{READ};""",
        classes=ORDER,
    ),
    "JSON of a wider class": error(
        "unmappable-class",
        f"IN.{READ}.marshal().json().unmarshal().json(«Key¦Order».class);",
        classes=ORDER + "public record Key(String id) {}",
        body=ONE_ORDER,
    ),
    "elements in the wrong order": error(
        "invalid-xml-body",
        'IN.setBody(simple("<order>«<item>a</item>¦»<id>${body}</id>«¦<item>a</item>»</order>"))'
        '.to("validator:sequence.xsd");',
        files={"sequence.xsd": SCHEMA},
    ),
    "another root than the schema has": error(
        "invalid-xml-body",
        """IN.setBody(simple("<note«¦ xmlns='urn:shop'»>${body}</note>"))
            .to("validator:note.xsd");""",
        files={"note.xsd": WITH_OWN_TYPE},
    ),
    "an element that is not closed": error(
        "invalid-xml-body",
        'IN.setBody(simple("<a><b>${body}«¦</b>»</a>")).setBody(xpath("/a/b", String.class));',
    ),
    "a sentence as a number": error(
        "wrong-body-type",
        'IN.setBody(simple("«Total ¦1»${body}")).convertBodyTo(Integer.class);',
        body="3",
    ),
    "an expression as a constant delay": error(
        "simple-in-other-language", 'IN.delay(«constant¦simple»("${body}")).log("x");', body="1"
    ),
}

TYPES = {
    "a date that the route needs": error(
        "unmappable-class",
        'IN.unmarshal().json(Loan.class).setBody(simple("${body.label}"));',
        classes="public record Loan(«java.time.LocalDate¦String» due) {"
        " public String label() { return due.toString(); } }",
        body='{"due": "2024-01-01"}',
    ),
    "a class whose object is not bound": error(
        "missing-constructor",
        'var till = new Till(1); IN.bean(«Till.class¦till», "add");',
        classes="public static class Till { public Till(int start) {} public void add() {} }",
    ),
    "an Optional to Jackson": error(
        "unmappable-class",
        'IN.bean(Shelf.class, "find").marshal().json();',
        classes="public static class Shelf { public «Optional<Integer>¦Integer» find(String id) {"
        " return «Optional.of(1)¦1»; } }",
    ),
    "a decimal from JSON": error(
        "wrong-body-type",
        "IN.unmarshal().json(Map.class)."
        + running('var price = («java.math.BigDecimal¦Number») in.getBody(Map.class).get("a")')
        + ";",
        body='{"a": 1.5}',
    ),
    "a LocalDate to the date function": error(
        "wrong-value-type",
        "IN."
        + running(
            "«java.time.LocalDate day = java.time.LocalDate.now()¦Date day = new Date()»;"
            'in.setHeader("day", day)'
        )
        + '.setBody(simple("${date:header.day:yyyy}"));',
    ),
    "text nodes as text": error(
        "wrong-value-type",
        'IN.setHeader("b", xpath("/a/text()"«¦, String.class»)).'
        + running('var text = (String) in.getHeader("b")')
        + ";",
        body="<a>1</a>",
    ),
    "the first part as the sum": error(
        "wrong-body-type",
        """IN.unmarshal().json(Order[].class).split(body(), (sum, part) -> {
            int amount = part.getMessage().getBody(Order.class).amount();
            if (sum == null) { «¦part.getMessage().setBody(amount);» return part; }
            int total = sum.getMessage().getBody(Integer.class);
            sum.getMessage().setBody(total + amount);
            return sum;
        }).log("x");""",
        classes=ORDER,
        body=f"[{ONE_ORDER}, {ONE_ORDER}]",
    ),
    "untyped JSON as a list of objects": error(
        "wrong-body-type",
        'IN.unmarshal().json(«¦Order[].class»).bean(Till.class, "add");',
        classes=ORDER + "public static class Till { public void add(List<Order> orders) {"
        " for (Order each : orders) each.amount(); } }",
        body=f"[{ONE_ORDER}]",
    ),
}

TABLES = {
    "an unknown column": error(
        "invalid-sql-statement",
        with_table("column", 'IN.to("sql:select «total¦amount» from item")'),
    ),
    "a table in the plural": error(
        "invalid-sql-statement", with_table("table", 'IN.to("sql:select id from item«s¦»")')
    ),
    "a value too few": error(
        "invalid-sql-statement",
        with_table("values", "IN.to(\"sql:insert into item (id, amount) values ('y'«¦, 1»)\")"),
    ),
    "a count as an Integer": error(
        "wrong-body-type",
        with_table(
            "count",
            'IN.to("sql:select count(*) from item?outputType=SelectOne").'
            + running("var count = («Integer¦Long») in.getBody()"),
        ),
    ),
    "a single column as a row": error(
        "unknown-member",
        with_table(
            "single",
            'IN.to("sql:select id«¦, amount» from item?outputType=SelectOne")'
            '.setBody(simple("${body[id]}"))',
        ),
    ),
    "an unknown property in a statement": error(
        "unknown-member",
        with_table(
            "path", f'IN.{READ}.to("sql:select 1 from item where id = :#${{body.«code¦id»}}")'
        ),
        classes=ORDER,
        body=ONE_ORDER,
    ),
}

CASES = {**NAMES, **TEXTS, **TYPES, **TABLES}
