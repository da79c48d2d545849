"""The rules that need Java's types. checks/java_types compares many more routes with real Camel."""

import pytest

from tests.class_path.jars import built_pom, camel
from tests.marked_projects import assert_marked, steps

RULES = [
    *("unknown-member", "unknown-map-key", "wrong-body-type", "wrong-value-type", "empty-body"),
    *("ambiguous-bean-method", "wrong-bean-arguments", "unmappable-class"),
    *("ineffective-split", "garbled-body"),
]
CLASSES = {
    "Order": "class Order { public int open; public List<Item> getItems() { return null; } }",
    "Item": "record Item(String sku, Map<String, Order> orders) {}",
    "Pet": "class Pet {}",
    "Dog": "class Dog extends Pet { public String getBreed() { return null; } }",
    "Box": "class Box<T> { public T getContent() { return null; } }",
    "Short": "@lombok.Data class Short { private String name; }",
    "Shop": """class Shop {
        public Order load() { return new Order(); }
        public Pet pet() { return find(); }
        public Box<Item> box() { return find(); }
        public String total(Order order) { return ""; }
        public String price(String item, String currency) { return currency.trim(); }
        public void mark(Exchange exchange) { exchange.getIn().setHeader("order", new Order()); }
        public void leak(Exchange exchange) { Library.use(exchange); }
    }""",
    "Twins": "class Twins { public void a(Exchange e) {} public void b(Exchange e) {} }",
    "Loader": """class Loader implements Processor {
        public void process(Exchange exchange) { fill(exchange.getMessage()); }
        private void fill(Message message) { message.setBody(new Order()); }
    }""",
    "Reader": """class Reader implements Processor {
        public void process(Exchange exchange) { exchange.getIn().getBody(Order.class).getItems(); }
    }""",
}
TEXT, ORDER = 'setBody(constant("a"))', "process(new Loader())"
BYTES = "setBody(e -> new byte[1])"
IMPORTS = "package shop; import java.util.*; import org.apache.camel.*;"


def project(*routes, classes=CLASSES):
    lines = "".join(
        f'from("direct:{number}").{code};{" //" + mark if mark else ""}\n'
        for number, (code, _, mark) in enumerate(each.partition(" //") for each in routes)
    )
    builder = (
        f"class Routes extends org.apache.camel.builder.RouteBuilder {{\n{_configure(lines)}}}"
    )
    sources = {**classes, "Routes": builder}
    files = {f"src/main/java/shop/{name}.java": _public(it) for name, it in sources.items()}
    return files | {"pom.xml": built_pom(str(camel("direct")), str(camel("file")))}


def _configure(lines):
    return f"public void configure() {{\n{lines}}}"


def _public(declaration):
    return f"{IMPORTS} public {declaration}"


def test_paths(write):
    routes = project(
        f'{ORDER}.log("${{body.items[0].sku}} ${{body.getItems().size()}} ${{body.class.name}}")',
        f'{ORDER}.log("${{body.itms}}") // error: unknown-member',
        f'{ORDER}.log("${{body.open}}") // error: unknown-member',
        f'{ORDER}.log("${{body[items]}}") // error: unknown-member',
        f'{ORDER}.log("${{body.items.sku}}") // error: unknown-member',
        f'{ORDER}.log("${{body.items[0].orders[a].id}}") // error: unknown-member',
        f'{ORDER}.log(LoggingLevel.DEBUG, "${{body.id}}") // warning: unknown-member',
        f'{ORDER}.split(simple("${{body.items}}")).log("${{body.getSku()}}")'
        " // error: unknown-member",
        'bean(Shop.class, "pet").log("${body.breed}")',
        'bean(Shop.class, "pet").log("${body.age}") // error: unknown-member',
        'bean(Shop.class, "box").log("${body.content.id}") // error: unknown-member',
        'bean(Shop.class, "mark").log("${header.order.id}") // error: unknown-member',
        f'{ORDER}.bean(Shop.class, "leak").log("${{body.id}}")',
        'process(Loader::new).log("${body.id}") // error: unknown-member',
        f'{TEXT}.process(() -> new Loader()).log("${{body.items}}")',
        f'{TEXT}.process(() -> Library.make()).log("${{body.items}}")',
        'setBody(e -> new Short()).log("${body.name}")',
        'setBody(e -> Map.of("id", 1)).log("${body[id]}")',
        'setBody(e -> Map.of("id", 1)).log("${body[key]}") // warning: unknown-map-key',
        'setBody(e -> Map.of("id", 1)).process(e -> fill(e.getIn().getBody())).log("${body[key]}")',
        'log("${bodyAs(shop.Order).id}") // error: unknown-member',
    )
    assert_marked(write(routes), RULES)


def test_a_path_has_its_cause_and_the_nearest_name(write):
    folder = write(project(f'{ORDER}.log("${{body.itms}}") // error: unknown-member'))
    [finding] = assert_marked(folder, RULES)
    assert finding.message == "the body is an Order, which has no property 'itms'"
    assert finding.suggestion == "items"
    assert [each.file for each in finding.related] == ["src/main/java/shop/Loader.java"]


def test_bodies(write):
    routes = project(
        f'{ORDER}.to("file:out") // error: wrong-body-type',
        f'{ORDER}.bean(Shop.class, "total").to("file:out")',
        f'{TEXT}.bean(Shop.class, "total") // error: wrong-body-type',
        f"{TEXT}.process(new Reader()) // error: wrong-body-type",
        f"{ORDER}.process(new Reader())",
        f"{TEXT}.convertBodyTo(Map.class) // error: wrong-body-type",
        f"{TEXT}.process(e -> use(e.getIn().getBody(Order.class))) // warning: wrong-body-type",
        f"{TEXT}.process(e -> use((Order) e.getIn().getBody())) // error: wrong-body-type",
        f"{TEXT}.process(e -> {{ Object it = e.getIn().getBody(); "
        "if (it instanceof Order) use((Order) it); })",
        "setBody(e -> null).process(new Reader()) // error: empty-body",
        'setHeader("a", constant(1)).process(e -> use((Integer) e.getIn().getHeader("a")))',
        'setHeader("a", constant(1)).process(e -> use((Long) e.getIn().getHeader("a")))'
        " // error: wrong-value-type",
        f'{ORDER}.split(body()).log("a") // warning: ineffective-split',
        f"{ORDER}.convertBodyTo(String.class) // warning: garbled-body",
        f'{ORDER}.setBody(simple("Got ${{body}}")) // warning: garbled-body',
        f'{ORDER}.setBody(simple("${{body}}")).log("Got ${{body}}")',
        f'{BYTES}.process(e -> use("a" + e.getIn().getBody())) // warning: garbled-body',
        f"{BYTES}.process(e -> use(e.getIn().getBody().toString())) // warning: garbled-body",
        f'{BYTES}.process(e -> log.info("a" + e.getIn().getBody()))',
        f'{BYTES}.process(e -> use("a" + e.getIn().getBody(String.class)))',
    )
    assert_marked(write(routes), RULES)


def test_the_project_can_have_a_converter(write):
    converter = "class Maker { @Converter public static Order order(String text) { return null; } }"
    routes = project(
        f'{TEXT}.bean(Shop.class, "total")',
        f"{TEXT}.convertBodyTo(Item.class) // error: wrong-body-type",
        classes=CLASSES | {"Maker": converter},
    )
    assert_marked(write(routes), RULES)


def test_the_choice_of_a_method_and_its_arguments(write):
    routes = project(
        "bean(Twins.class) // error: ambiguous-bean-method",
        'bean(Twins.class, "a")',
        "bean(Loader.class)",
        'bean(Shop.class, "price") // error: wrong-bean-arguments',
        'bean(Shop.class, "price()") // error: wrong-bean-arguments',
        "bean(Shop.class, \"price(${body}, 'a, b')\")",
        'bean(Shop.class, "load(1)")',
    )
    assert_marked(write(routes), RULES)


def test_a_strategy_decides_the_body(write):
    merge = "(old, next) -> { old.getIn().setBody(new Order()); return old; }"
    use = "(old, next) -> { next.getIn().getBody(Order.class).getItems(); return old; }"
    routes = project(
        TEXT,
        f'enrich("direct:0", {merge}).log("${{body.items}}")',
        f'enrich("direct:0", {merge}).log("${{body.id}}") // error: unknown-member',
        f'enrich("direct:0", {use}) // error: wrong-body-type',
    )
    assert_marked(write(routes), RULES)


MAPPED = {
    "class A { public java.time.LocalDate day; }": True,
    "class A { @JsonDeserialize(using = B.class) public java.time.LocalDate day; }": False,
    "class A { public java.util.List<B> all; } class B { B(int a, int b) {} }": True,
    "class A { @JsonCreator A(int a, int b) {} }": False,
    "interface A {}": True,
    "@lombok.Data @lombok.AllArgsConstructor class A { int a; int b; }": True,
    "@lombok.Data class A { int a; }": False,
    "record A(int a) {}": False,
}


@pytest.mark.parametrize("declaration", MAPPED)
def test_what_jackson_can_read(write, declaration):
    mark = "  # warning: unmappable-class" if MAPPED[declaration] else ""
    routes = steps(
        f"- unmarshal: {{json: {{unmarshalType: A}}}}{mark}",
        "- to: direct:b",
        consumer="direct:a",
    ) + steps(
        "- marshal: {json: {autoDiscoverObjectMapper: true}}",
        "- unmarshal: {json: {unmarshalType: A, autoDiscoverObjectMapper: true}}",
        consumer="direct:b",
    )
    assert_marked(write({"A.java": declaration, "a.camel.yaml": routes}), RULES)


def test_a_route_that_nothing_calls(write):
    routes = project(
        'log("${body.guests}") // error: unknown-member',
        'log("${body.items}") // warning: unknown-member',
        'log("${body.length} ${body.trim()}")',
        "convertBodyTo(Order.class) // warning: wrong-body-type",
        'bean(Shop.class, "total") // warning: wrong-body-type',
        "process(e -> { if (e.getIn().getBody(Order.class) != null) use(); })",
    )
    assert_marked(write(routes), RULES)


def test_code_may_call_a_route_with_anything(write):
    caller = "class Caller { ProducerTemplate template; }"
    routes = project('log("${body.guests}")', classes={"Caller": caller})
    assert_marked(write(routes), RULES)


def test_what_code_takes_from_a_map(write):
    fill = 'setBody(e -> Map.of("id", "a"))'
    get = "e.getIn().getBody(Map.class).get"
    routes = project(
        f'{fill}.setProperty("m", body()).process(e -> use(e.getProperty("m")))'
        '.log("${body[b]}")',
        f'{fill}.process(e -> use((String) {get}("id")))',
        f'{fill}.process(e -> use((Integer) {get}("id"))) // error: wrong-body-type',
        f'{fill}.process(e -> {get}("key").toString()) // warning: wrong-body-type',
    )
    assert_marked(write(routes), RULES)


@pytest.mark.parametrize(
    ("mode", "code", "mark"),
    [
        (
            "off",
            'process(e -> use((Integer) e.getIn().getHeader("id")))',
            "error: wrong-value-type",
        ),
        ("off", 'process(e -> use((Long) e.getIn().getHeader("max")))', "error: wrong-value-type"),
        ("off", 'process(e -> use((String) e.getIn().getHeader("max")))', ""),
        ("off", 'log("${body.id}")', "error: unknown-member"),
        ("off", 'setBody(e -> Map.of("a", 1))', "warning: garbled-body"),
        ("json", 'setBody(e -> Map.of("a", 1))', ""),
        ("json", 'log("${body.id}")', ""),
        ("json", "unmarshal().json()", "warning: wrong-body-type"),
        ("json", 'setBody(constant("{\\"a\\": 1}"))', "warning: garbled-body"),
    ],
)
def test_rest(write, mode, code, mark):
    source = f"""import java.util.*; import org.apache.camel.builder.RouteBuilder;
        class Api extends RouteBuilder {{ public void configure() {{
            restConfiguration().bindingMode(RestBindingMode.{mode});
            // {mark}
            rest().post("/{{id}}").type(Order.class).to("direct:a"); from("direct:a").{code};
        }} }}
        record Order(String id) {{}}"""
    assert_marked(write({"Api.java": source}), RULES)


ACCESSORS = "public String getId() { return id; } public void setId(String id) {}"
ANNOTATED = {
    f"class A {{ @XmlElement private String id; {ACCESSORS} }}": "twice",
    f"class A {{ private String id; {ACCESSORS} }}": None,
    f"@XmlAccessorType(XmlAccessType.FIELD) class A {{ @XmlElement String id; {ACCESSORS} }}": None,
    "class A { private String id; public String getId() { return id; } }": "nothing",
    "record A(String id) {}": "constructor",
    "class A { public java.time.LocalDate day; }": "empty",
    "class A { @XmlJavaTypeAdapter(B.class) public java.time.LocalDate day; }": None,
}


@pytest.mark.parametrize("declaration", ANNOTATED)
def test_what_jaxb_can_map(write, declaration):
    word = ANNOTATED[declaration]
    mark = "  # warning: unmappable-class" if word else ""
    routes = steps(f"- unmarshal: {{jaxb: {{contextPath: a}}}}{mark}", consumer="direct:a")
    folder = write({"A.java": f"package a; @XmlRootElement {declaration}", "a.camel.yaml": routes})
    for finding in assert_marked(folder, RULES):
        assert word in finding.message
        assert finding.related[0].file == "A.java"


def test_bindy(write):
    record = '@CsvRecord(separator = "|") class A { '
    record += "@DataField(pos = 1) int a; @DataField(pos = 2) int b; }"
    routes = steps(
        "- unmarshal: {bindy: {type: Csv, classType: A}}  # error: unmappable-class",
        "- marshal: {bindy: {type: Csv, classType: A}}",
        "- marshal: {bindy: {type: Csv, classType: A}}  # warning: garbled-body",
        consumer="direct:a",
    )
    assert_marked(write({"A.java": record, "a.camel.yaml": routes}), RULES)


def test_without_a_near_name_the_properties_are_listed(write):
    folder = write(project(f'{ORDER}.log("${{body.total}}") // error: unknown-member'))
    assert assert_marked(folder, RULES)[0].suggestion == "its properties are items"


def test_a_data_format_that_code_creates(write):
    source = """import org.apache.camel.component.jackson.JacksonDataFormat;
        class Api extends org.apache.camel.builder.RouteBuilder {
            JacksonDataFormat made() { return new JacksonDataFormat(Order.class); }
            public void configure() {
                var jackson = new org.apache.camel.component.jackson.JacksonDataFormat(Order.class);
                var list = made();
                list.useList();
                from("direct:a").unmarshal(jackson).log("${body.sum}"); // error: unknown-member
                from("direct:b").unmarshal(made()).log("${body.sum}"); // error: unknown-member
                from("direct:c").unmarshal(list).log("${body.size}");
            }
        }
        record Order(String id) {}"""
    assert_marked(write({"Api.java": source}), RULES)


@pytest.mark.parametrize(
    ("more", "mark"),
    [("", "// warning: unmappable-class"), ("mapper.findAndRegisterModules();", "")],
)
def test_a_mapper_that_code_creates(write, more, mark):
    source = f"""import org.apache.camel.component.jackson.JacksonDataFormat;
        class Api extends org.apache.camel.builder.RouteBuilder {{
            public void configure() {{
                var mapper = new ObjectMapper(); {more}
                from("direct:a").unmarshal(new JacksonDataFormat(mapper, Order.class)); {mark}
                from("direct:b").unmarshal(new JacksonDataFormat(mapper, Closed.class));
            }}
        }}
        record Order(java.time.LocalDate day) {{}}
        class Closed {{ private int id; }}"""
    assert_marked(write({"Api.java": source}), RULES)


def test_parsed_json_is_neither_objects_nor_written_json_a_map(write):
    items = "process(e -> { List<Item> all = e.getIn().getBody(List.class); all.forEach(%s); })"
    parsed = "unmarshal().json(List.class)"
    files = project(
        f"{parsed}.{items % 'Item::sku'} // error: wrong-body-type",
        f"{parsed}.{items % 'System.out::println'}",
        """marshal().json().log("${body.get('id')}") // error: unknown-member""",
    )
    files["pom.xml"] = built_pom(str(camel("direct")), str(camel("jackson")))
    assert_marked(write(files), RULES)


def test_text_that_a_step_gives(write):
    source = """class Api extends org.apache.camel.builder.RouteBuilder { public void configure() {
        from("direct:b").setBody(simple("Hello ${body}"))
            .setHeader("c").jsonpath("$.c", true)
            .setHeader("c").jsonpath("$.c"); // error: wrong-body-type
        from("direct:c").setBody(e -> new Order("a"))
            .to("jms:a?jmsMessageType=Object"); // error: wrong-body-type
        from("direct:f").setBody(e -> new Order("a")).to("jms:a?jmsMessageType=Text");
        from("direct:d").to("sql:select a from b")
            .filter(body().isNull()).log("a"); // warning: never-null
        from("direct:e").to("sql:select * from b?outputType=SelectOne")
            .filter(body().isNull()).log("a");
    } }
    record Order(String id) {}"""
    assert_marked(write({"Api.java": source}), [*RULES, "never-null"])


def test_jms(write):
    source = """class Api extends org.apache.camel.builder.RouteBuilder { public void configure() {
        from("direct:a").setBody(e -> new Plain()).to("jms:a"); // warning: garbled-body
        from("direct:b").setBody(e -> new Stored()).to("jms:a"); // error: wrong-body-type
        from("direct:c").setBody(e -> java.util.Map.of("a", 1)).to("jms:a");
    } }
    record Plain() {}
    record Stored() implements java.io.Serializable {}"""
    assert_marked(write({"Api.java": source}), RULES)


@pytest.mark.parametrize("annotation", ["", "@JsonIgnoreProperties(ignoreUnknown = true)"])
def test_the_frameworks_mapper_is_not_camels(write, annotation):
    mark = "" if annotation else "  # warning: unmappable-class"
    files = {
        "A.java": f"{annotation} record A(String id) {{}}",
        "application.properties": "quarkus.jackson.fail-on-unknown-properties=false",
        "a.camel.yaml": steps(
            f"- unmarshal: {{json: {{unmarshalType: A}}}}{mark}", consumer="direct:a"
        ),
    }
    assert_marked(write(files), RULES)


def test_jsonpath_leaves_the_objects_of_a_producer_alone(write):
    route = steps(
        "- to: dropbox:search?accessToken=a&clientIdentifier=b",
        "- split: {jsonpath: '$.*', steps: [log: '${body.metadata}']}",
    )
    assert_marked(write({"a.camel.yaml": route}), RULES)
