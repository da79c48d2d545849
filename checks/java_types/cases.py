"""Routes that give each kind of body to each kind of step. Shop.java has their classes."""

from itertools import product

JSON = "setBody(constant(ORDER))"
ARRAY = 'setBody(constant("[" + ORDER + "]"))'
XML = 'setBody(constant("<root><id>a</id></root>"))'
SELECT = "sql:select 1 as id, 2 as tier from dual"

BODIES = [
    JSON,
    XML,
    "setBody(constant(7))",
    "setBody(e -> null)",
    "setBody(e -> ORDER.getBytes())",
    "setBody(e -> new ByteArrayInputStream(ORDER.getBytes()))",
    "setBody(e -> new Order())",
    "setBody(e -> new Stored())",
    "setBody(e -> new Root())",
    'setBody(e -> new Line("a"))',
    "setBody(e -> new Order[] {new Order()})",
    'setBody(e -> Map.of("id", "a"))',
    'bean(Takers.class, "list")',
    f"{JSON}.unmarshal().json()",
    f"{JSON}.unmarshal().json(Map.class)",
    f"{JSON}.unmarshal().json(JsonNode.class)",
    f'{JSON}.unmarshal().json().split(simple("${{body[items]}}"))',
    f"{JSON}.unmarshal().json(Map.class).split(body())",
    f'{JSON}.split().jsonpath("$.items[*]")',
    f"{ARRAY}.unmarshal(new ListJacksonDataFormat())",
    f"{ARRAY}.unmarshal(new ListJacksonDataFormat(Order.class))",
    "setBody(e -> new Order()).marshal().json()",
    f'{XML}.split(xpath("/root/id"))',
    'setBody(constant("id,b")).unmarshal().csv()',
    'setBody(constant("id,b")).unmarshal().csv().split(body())',
    f'{JSON}.split(body(), AggregationStrategies.groupedExchange()).log("a").end()',
    f'{JSON}.split(body(), AggregationStrategies.groupedBody()).log("a").end()',
    'setBody(simple("Order ${exchangeId}"))',
    f'to("{SELECT}")',
    f'to("{SELECT}?outputType=SelectOne")',
]

PATHS = (".id", ".size", ".open", ".rush", ".getId()", ".items[0].sku", ".items.sku", ".length")
PATHS += ("[id]", "[0]", "[0].id", "[0][id]", "[items][0].sku", "?.id")
CLASSES = ("Order", "Map", "List", "Set", "byte[]", "InputStream", "Integer")
CLASSES += ("org.w3c.dom.Document",)
STEPS = [
    *(f'setBody(simple("${{body{path}}}"))' for path in PATHS),
    *(f"convertBodyTo({name}.class)" for name in CLASSES),
    *(f"process(e -> e.getIn().getBody({name}.class).hashCode())" for name in CLASSES[:3]),
    *(
        f"process(e -> {{ {name} cast = ({name}) e.getIn().getBody(); }})"
        for name in ("String", *CLASSES[:3], "byte[]")
    ),
    *(f'bean(Takers.class, "{name}")' for name in ("order", "line", "map", "orders", "number")),
    *(f"unmarshal().{name}" for name in ("json()", "csv()")),
    *(f"marshal().{name}" for name in ("json()", "csv()", "jaxb()")),
    'to("file:out")',
    'to("file:out?charset=utf-8")',
    'to("xslt:file:copy.xsl")',
    'setBody(xpath("/root/id"))',
    'setBody(jsonpath("$.id"))',
]

BEANS = ("Twins", "QuietTwins", "Exchanges", "Handled", "Overloads", "Idle", "Annotated")
METHODS = ("two", "two(${body})", "two(${body}, 'a')", "flag", "lenient", "text()", "text(*, 1)")
HEADER = 'setHeader("h", constant("2020-01-01"))'
FORMATTED = ("Order", "Line", "Sailing", "Hidden", "Fixed", "Shape", "Inner")
RECORDS = ("Piped", "Escaped", "FromZero", "Skipping", "Timed", "Item")
OTHERS = [
    *(
        f'setBody(constant("Welcome, Ann")).setHeader("a").jsonpath({arguments})'
        for arguments in ('"$.id"', '"$.id", true', '"$..id"')
    ),
    *(f'setBody(constant("a|b")).unmarshal().bindy(BindyType.Csv, {it}.class)' for it in RECORDS),
    *(
        f'setBody(constant("<{name}/>")).filter(xpath("/{name}"))'
        ".unmarshal(new JaxbDataFormat(JAXBContext.newInstance(Root.class)))"
        for name in ("root", "Root")
    ),
    *(f'{JSON}.bean({name}.class).log("${{body.id}}")' for name in BEANS),
    *(f'{JSON}.bean(Takers.class, "{method}")' for method in METHODS),
    *(f"{JSON}.unmarshal().json({name}.class)" for name in FORMATTED),
    f"{ARRAY}.unmarshal().json(Order.class)",
    f"{JSON}.unmarshal(new ListJacksonDataFormat(Order.class))",
    f'{HEADER}.bean(Takers.class, "day")',
    f'{HEADER}.log("${{header.h.year}}")',
    f'{HEADER}.process(e -> {{ int h = (int) e.getIn().getHeader("h"); }})',
    'setHeader("h", constant(7)).process(e -> { long h = (Long) e.getIn().getHeader("h"); })',
    *(
        'setHeader("h", constant("1"))'
        f'.process(e -> e.getIn().getHeader("h", {it}.class).hashCode())'
        for it in ("BigDecimal", "Long", "Date", "UUID", "List")
    ),
    'setBody(e -> new Sailing("a", LocalDate.now())).marshal().json()',
    'setBody(e -> Map.of("at", Instant.now())).marshal().json()',
    *(f"setBody(e -> new {name}()).marshal().json()" for name in ("Hidden", "Stamped")),
    f'{HEADER}.log("${{date:header.h:yyyy}}")',
    *(
        f"{JSON}.unmarshal().json().process(e -> {{ Object it = ({name}) "
        'e.getIn().getBody(Map.class).get("id"); })'
        for name in ("String", "Item")
    ),
    'setBody(e -> new Order()).bean(Takers.class, "touch").log("${body.id} ${header.seen}")',
    'setBody(e -> new Order()).process(e -> e.getOut().setHeader("a", 1)).to("file:out")',
    'setBody(e -> new Order()).setProperty("o", body()).log("${exchangeProperty.o.total}")',
    *(
        f'setBody(e -> new Order()).split(simple("${{body.items}}"), new Collecting()).log("a")'
        f'.end().log("${{body{path}}}")'
        for path in (".size", ".sku", "[0].length")
    ),
    f'{JSON}.split(jsonpath("$.items[*]"), new Collecting()).log("a").end()',
    f'{JSON}.unmarshal().json().process(e -> e.getIn().getBody(Map.class).put("o", new Order()))'
    '.log("${body[o].id}")',
    *(
        f"doTry().throwException(new Refusal()).doCatch(Refusal.class)"
        f'.log("${{exception.{name}}}").end()'
        for name in ("code", "message", "status")
    ),
]

ROUTES = [*(f"{body}.{step}" for body, step in product(BODIES, STEPS)), *OTHERS]
