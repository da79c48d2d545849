import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.routes.reading import read_java
from kit.sources.source import Source
from tests.routes.catalogs import catalog_of

IMPORTS = "import org.apache.camel.*; import org.apache.camel.builder.*;\n"


@pytest.mark.parametrize(
    "code",
    [
        "class A { int size() { return 1; } }",
        'class A { void a() { builder.stream("in").to("out"); Duration.from(x); } }',
        IMPORTS
        + 'class A { void a() { IntegrationFlow.from("c").get(); mail.from("a").to("b"); } }',
        IMPORTS + 'class A { void a(KafkaTemplate template) { template.send("topic", x); } }',
        IMPORTS
        + 'class A { void a() { flow(f -> f.from("a")); new NotifyBuilder(c).from("a"); } }',
        'import static x.Query.from; class A extends Dao { void a() { from("table"); } }',
        'import io.micronaut.RouteBuilder; class A { void a(RouteBuilder b) { b.from(""); } }',
        'import other.Produce; @Service class A { @Produce("x") Object o; }',
    ],
)
def test_other_libraries_are_not_camel(steps, code):
    assert steps(code) == []


@pytest.mark.parametrize(
    "member",
    [
        'LambdaRouteBuilder a() { return rb -> rb.from("a"); }',
        'LambdaRouteBuilder a = rb -> { rb.from("a"); };',
        'Object a() { return new RouteBuilder() { public void configure() { from("a"); } }; }',
        'class B extends CompanyBase { public void configure() { this.from("a"); } }',
    ],
)
def test_builders(steps, member):
    assert steps(f"{IMPORTS} class A {{ {member} }}") == ["route[from(uri=a)]"]


@pytest.mark.parametrize(
    "member",
    [
        'void a() { RouteBuilder.addRoutes(context, rb -> rb.from("a")); }',
        'void a(RouteBuilder builder) { builder.from("a"); }',
    ],
)
def test_a_route_is_conditional_in_a_method_that_nothing_calls(steps, member):
    assert steps(f"{IMPORTS} class A {{ {member} }}") == ["route(precondition=…)[from(uri=a)]"]


def test_endpoints_outside_routes(steps):
    assert steps(
        IMPORTS
        + """class A {
            @Produce("a") ProducerTemplate producer;
            @EndpointInject(value = "b") Endpoint endpoint;
            @Consume("c") void take(ConsumerTemplate consumer, CamelContext context) {
                producer.sendBody("only a body");
                producer.requestBody("only a body", String.class);
                producer.sendBodyAndHeader("body", "name", "value");
                this.producer.sendBodyAndHeader("d", "body", "name", "value");
                consumer.receiveBody("e", 100);
                context.createFluentProducerTemplate().withBody(1).to("f").send();
                context.getEndpoint("g");
            }
        }"""
    ) == [
        *("to(uri=a)", "endpoint(uri=b)", "from(uri=c)", "to(uri=d)"),
        *("poll(uri=e)", "to(uri=f)", "endpoint(uri=g)"),
    ]


def test_beans(read):
    file = read("""package shop;
        import org.apache.camel.component.jms.JmsComponent;
        import org.apache.camel.component.kafka.KafkaComponent;
        @Service class Orders {
            @Inject @Named("wanted") Object injected;
            @Named("wantedToo") Object alsoInjected;
            @Bean(name = {"one", "two"}) JmsComponent broker() { return make(); }
            @Bean Component events() { var made = new KafkaComponent(); return made; }
            @Produces @Identifier("three") Mine three() { return null; }
            void start() {
                registry.bind("four", new Orders());
                context.addComponent("five", JmsComponent.jmsComponent(factory));
                context.getComponent("kafka", KafkaComponent.class).setBrokers(brokers);
            }
        }
        @Named class Mine extends KafkaComponent {}
    """)
    jms = "org.apache.camel.component.jms.JmsComponent"
    kafka = "org.apache.camel.component.kafka.KafkaComponent"
    assert {bean.name.value: bean.type for bean in file.beans} == {
        **dict.fromkeys(("orders", "four"), "shop.Orders"),
        **dict.fromkeys(("one", "two", "five"), jms),
        **dict.fromkeys(("events", "three", "kafka", "mine"), kafka),
    }


@pytest.mark.parametrize(
    ("statements", "line", "cause"),
    [
        ('from("a).to("b");', 3, "string is never closed"),
        ('from("a".to("b");', 3, "'(' is never closed"),
        ('from("a"));', 3, "')' closes nothing"),
        ('from("a").to("b")\nfrom("c");', 3, "';' is missing"),
    ],
)
def test_syntax_errors(read, statements, line, cause):
    [error] = read(
        f"{IMPORTS}class A extends RouteBuilder {{ void a() {{\n{statements}\n}}}}"
    ).errors
    assert cause in error.message
    assert error.at.line == line


def test_newer_java_is_no_fault(read):
    file = read(
        "import module java.base;\n"
        + IMPORTS
        + """class A extends RouteBuilder {
            A(int x) { check(x); super(); }
            public void configure() {
                switch (o) { case A.Point(int x, _), Other _ -> run(); case null, default -> {} }
                from("a");
            }
        }"""
    )
    assert not file.errors
    assert [step.name for step in file.steps] == ["route"]


WORDS = """
    from( rest( routeTemplate( onException( errorHandler( .to( .toF( .toV( .when( .choice()
    .end() .endChoice() .marshal() .aggregate( .bean( .log( .otherwise() .doCatch( .id( .split()
    simple( simpleF( kafka( String.format( ) ) ) ) ; ; , + "a" "%s" x A.class new class A { }
    @Bean @Consume( var = -> return extends RouteBuilder this.
"""


@given(st.lists(st.sampled_from(WORDS.split()), max_size=30))
def test_any_text_is_read_or_refused(words):
    file = read_java(Source.of("A.java", IMPORTS + " ".join(words)), catalog_of("4.22.3"))
    assert file is None or not (file.steps and file.errors)


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ('RouteDefinition r; void more() { r.log("a"); }', "pipeline[log(message=a)]"),
        ('Object a() { return new B() { @Produce("log:a") C c; }; }', "to(uri=log:a)"),
    ],
)
def test_a_method_is_read_though_none_of_its_calls_is_telling(steps, members, expected):
    code = f"{IMPORTS}import org.apache.camel.model.*; class A {{ {members} }}"
    assert steps(code) == [expected]


@pytest.mark.parametrize(
    ("value", "times"),
    [
        ('"""\n' + "1," * 30_000 + '"""', 4),
        ('"""\n (( \\""" (( \\\\"""', 600),
        ("List.of('é','(', '\\'','{', '\\u0022','[')", 600),
        ('"\\\\" + "((" /* (( */ // {{ isn\'t\n', 600),
        ("1 << 2 < 3", 600),
    ],
    ids=["commas in text", "text blocks", "characters", "strings and comments", "shifts"],
)
def test_only_code_counts_towards_the_limits(steps, value, times):
    fields = "".join(f"Object a{number} = {value};" for number in range(times))
    code = f'{IMPORTS}class A extends RouteBuilder {{ {fields} void configure() {{ from("a"); }} }}'
    assert steps(code) == ["route[from(uri=a)]"]
