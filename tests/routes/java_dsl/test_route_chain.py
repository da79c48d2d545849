import pytest

from kit.routes.yaml_dsl.reader import read_yaml
from kit.sources.source import Source
from tests.routes.catalogs import catalog_of
from tests.routes.java_dsl.conftest import outline

CHAINS = {
    '.to("a", "b").toF("c:%s", 1)': "to(uri=a) to(uri=b) to(uri=c:1)",
    '.to(ExchangePattern.InOnly, "a")': "to(uri=a,pattern=InOnly)",
    '.toV("a", "out", "in")': "to(uri=a,variableReceive=in,variableSend=out)",
    '.toD("a:${body}", true).wireTap("b").poll("c")': (
        "toD(uri=a:${body}) wireTap(uri=b) poll(uri=c)"
    ),
    '.enrich("a", strategy).pollEnrich().simple("b").timeout(5)': (
        "enrich(aggregationStrategy=…)[constant<a>] pollEnrich(timeout=5)[simple<b>]"
    ),
    '.log(LoggingLevel.WARN, "x").id("l")': "log(loggingLevel=WARN,message=x,id=l)",
    '.setHeader("h", constant(1)).setBody().jsonpath("$.a")': (
        "setHeader(name=h)[constant<1>] setBody[jsonpath<$.a>]"
    ),
    '.setBody(simpleF("${header.%s}", "a")).setBody(e -> 1)': (
        "setBody[simple<${header.a}>] setBody[javaCode]"
    ),
    '.setBody(simple("a", Boolean.class))': "setBody[simple(resultType=Boolean)<a>]",
    '.filter(simple("a").isEqualTo(1)).stop().end().stop()': (
        "filter[javaCode[simple<a>] stop] stop"
    ),
    '.bean("b", "m").bean(Foo.class).process("p")': (
        "bean(ref=b,method=m) bean(beanType=Foo) process(ref=p)"
    ),
    '.recipientList(";").header("to").end().filter("jq", ".a").log("jq", ".b")': (
        "recipientList(delimiter=;)[header<to>] "
        "filter[language(language=jq)<.a> log(logLanguage=jq,message=.b)]"
    ),
    '.setHeaders("a", simple("b"), "c", 1)': (
        "setHeaders[setHeader(name=a)[simple<b>] setHeader(name=c)[constant<1>]]"
    ),
    '.validate(not(simple("a"))).setBody(expression().jq().expression(".a").source("s").end())': (
        "validate[javaCode[javaPredicate[simple<a>]]] setBody[jq(source=s)<.a>]"
    ),
    '.setBody(new org.apache.camel.model.language.JqExpression(".a"))': "setBody[jq<.a>]",
    '.marshal(new org.apache.camel.model.dataformat.CsvDataFormat()).unmarshal().grok("p")': (
        "marshal[csv] unmarshal[grok(pattern=p)]"
    ),
    '.loadBalance().sticky(header("h")).end().routingSlip(header("h"), ";")': (
        "loadBalance[stickyLoadBalancer[correlationExpression[header<h>]]] "
        "routingSlip(uriDelimiter=;)[header<h>]"
    ),
    '.aggregate(key).completionSize(header("n")).aggregationStrategy("s")': (
        "aggregate(aggregationStrategy=s)"
        "[correlationExpression[javaCode] completionSizeExpression[header<n>]]"
    ),
    '.saga().option("k", header("h")).throttle(5).correlationExpression(header("c"))': (
        "saga[option(key=k)[header<h>] throttle[constant<5> correlationExpression[header<c>]]]"
    ),
    '.transform().bean("b")': "transform[method(ref=b)]",
    '.marshal().json(JsonLibrary.Gson).unmarshal("mine")': (
        "marshal[json(library=Gson)] unmarshal[custom(ref=mine)]"
    ),
    '.split().tokenize(",").streaming().to("a").end().to("b")': (
        "split(streaming=true)[tokenize(token=,) to(uri=a)] to(uri=b)"
    ),
    '.loopDoWhile(simple("a")).stop()': "loop(doWhile=true)[simple<a> stop]",
    '.aggregate(new MyStrategy()).header("k").completionSize(2).stop()': (
        "aggregate(aggregationStrategy=…,completionSize=2)[correlationExpression[header<k>] stop]"
    ),
    '.choice().when(jq("a")).split(body()).stop().endChoice().otherwise().stop().end().stop()': (
        "choice[when[jq<a> split[simple<${body}> stop]] otherwise[stop]] stop"
    ),
    '.doTry().stop().doCatch(A.class).onWhen(simple("a")).stop().doFinally().stop().end()': (
        "doTry[stop doCatch[exception<A> onWhen[simple<a>] stop] doFinally[stop]]"
    ),
    '.filter(simple("a")).delay(5).end().stop().end().stop()': (
        "filter[simple<a> delay[constant<5>] stop] stop"
    ),
}


@pytest.mark.parametrize(("chain", "expected"), CHAINS.items())
def test_chain_gives_its_steps(steps, chain, expected):
    assert steps(f'from("s"){chain};') == [f"route[from(uri=s) {expected}]"]


@pytest.mark.parametrize("version", ["4.22.3", "4.14.9", "4.0.0"])
def test_same_tree_as_yaml(steps, version):
    java = """from("timer:t").routeId("r").choice().when().simple("${body}").to("log:a")
        .otherwise().setHeader("h", constant("v")).end().marshal().json();"""
    yaml = """
    - route:
        id: r
        from:
          uri: timer:t
          steps:
            - choice:
                when: [{simple: "${body}", steps: [{to: "log:a"}]}]
                otherwise: {steps: [{setHeader: {name: h, constant: v}}]}
            - marshal: {json: {}}
    """
    [route] = read_yaml(Source.of("a.camel.yaml", yaml), catalog_of(version)).steps
    assert steps(java, version) == [outline(route)]


def test_declarations_other_than_routes(steps):
    assert steps("""
        errorHandler(deadLetterChannel("jms:dead").maximumRedeliveries(3));
        onException(A.class).handled(true).to("a");
        interceptSendToEndpoint("jms*").when(simple("x")).to("b");
        routeConfiguration("c").onCompletion().to("c");
        restConfiguration().component("servlet").port(80);
        rest("/r").get("/g").param().name("n").type(path).endParam().produces("x").to("d");
        routeTemplate("t").templateParameter("p", "1").from("e").to("f");
        templatedRoute("t").routeId("i").parameter("p", 2);
    """) == [
        "errorHandler[deadLetterChannel(deadLetterUri=jms:dead)"
        "[redeliveryPolicy(maximumRedeliveries=3)]]",
        "onException[exception<A> handled[constant<true>] to(uri=a)]",
        "interceptSendToEndpoint(uri=jms*)[onWhen[simple<x>] to(uri=b)]",
        "routeConfiguration(id=c)[onCompletion[to(uri=c)]]",
        "restConfiguration(component=servlet,port=80)",
        "rest(path=/r)[get(path=/g,produces=x)[param(name=n) to(uri=d)]]",
        "routeTemplate(id=t)[templateParameter(name=p,defaultValue=1) "
        "route[from(uri=e) to(uri=f)]]",
        "templatedRoute(routeTemplateRef=t,routeId=i)[parameter(name=p,value=2)]",
    ]


def test_definitions_kept_in_variables(steps):
    assert steps("""
        RouteDefinition route = from("a");
        var choice = route.choice();
        for (String each : all) { choice.when(simple("x")).to(each); }
        route.to("b");
    """) == ["route[from(uri=a) choice[when[simple<x> to(uri=…)]] to(uri=b)]"]


def test_route_under_a_condition_may_not_exist(steps):
    assert steps('if (x) { from("a"); } from("b");') == [
        "route(precondition=…)[from(uri=a)]",
        "route[from(uri=b)]",
    ]


def test_endpoint_dsl(steps):
    assert steps("""
        import org.apache.camel.builder.endpoint.EndpointRouteBuilder;
        class A extends EndpointRouteBuilder {
            public void configure() {
                from(aws2S3("b").delay(5).advanced().exchangePattern(ExchangePattern.InOut))
                    .to(kafka("other", "t").additionalProperties("k", v)).to(log("mine"));
            }
            String log(String name) { return name; }
        }
    """) == [
        "route[from(uri=aws2-s3:b)?delay=5&exchangePattern=InOut "
        "to(uri=other:t)?additionalProperties.k=… to(uri=mine)]"
    ]


def test_long_chain_and_deep_nesting(read):
    assert len(read('from("a")' + '.to("b")' * 5000 + ";").steps[0].children) == 5001

    [error] = read('from("a")' + ".multicast()" * 500 + ";").errors
    assert "limit" in error.message

    nested = "(" * 490 + '"a"' + ")" * 490 + ' + "b"' * 3000
    assert read(f"from({nested});").steps[0].children[0].options["uri"].value == "a" + "b" * 3000
    assert read("{" * 490 + "from(URI);" + "}" * 490).steps


def test_brackets_in_texts_and_comments_nest_nothing(read):
    brackets = "(<{[" * 600
    comparisons = "if (a < b) c();" * 600
    code = f'// {brackets}\n/* {brackets} */ {comparisons} from("a").log("{brackets}");'

    assert read(code).steps[0].children[1].options["message"].value == brackets
