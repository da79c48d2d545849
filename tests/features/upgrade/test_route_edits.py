"""What `--fix` changes in routes, properties and code. `[[old|new]]` marks each change."""

import re

import pytest

from tests.features.upgrade.test_report import pom, route
from tests.features.upgrade.test_versions import BOOT, STARTER, named, project


def xml(steps):
    return f'<routes>\n<route>\n<from uri="direct:a"/>\n{steps}\n</route>\n</routes>\n'


def java(code, imports=""):
    return (
        f"import org.apache.camel.builder.RouteBuilder;\n{imports}\n"
        f"class A extends RouteBuilder {{\n  public void configure() {{\n{code}\n  }}\n}}\n"
    )


def side(text, number):
    return re.sub(r"(?s)\[\[(.*?)\|(.*?)\]\](?!\])", rf"\{number}", text)


def assert_changes(fix, files, current="4.14.9", left=(), **options):
    result = fix({name: side(text, 1) for name, text in files.items()}, current, **options)
    assert result == {name: side(text, 2) for name, text in files.items() if "[[" in text}
    assert result.left == list(left)


TO = "setHeader: {name: To, constant: a@example.org}"
SUBJECT = "setHeader: {name: subject, constant: Hi}"
SET_TO = 'from("direct:a").setHeader("To", constant("a"))'
SERIALIZED = "objectMessageEnabled=true"

FROM_4_14 = [
    # Options
    route("marshal: {csv: {[[formatName|format]]: EXCEL}}"),
    xml('<marshal><csv [[formatName|format]]="EXCEL"/></marshal>'),
    route("circuitBreaker: {resilience4jConfiguration: {waitDurationInOpenState: [[30|30000]]}}"),
    # New options, wherever an endpoint can take them
    route(TO, "to: smtp://host?to=b[[|&useHeaderRecipients=true]]"),
    route(TO, SUBJECT, "to: 'smtp://host[[|?useHeaderRecipients=true&useHeaderSubject=true]]' # a"),
    route(TO, "to: {uri: smtp, parameters: {host: a, to: b[[|, useHeaderRecipients: true]]}}"),
    route(
        TO,
        "to:\n          uri: smtp://host\n          parameters:\n            to: b # c"
        "[[|\n            useHeaderRecipients: true]]",
        "log: sent",
    ),
    route("to: smtp://host[[|?useHeaderRecipients=true]]"),
    xml(
        '<setHeader name="Cc"><constant>a</constant></setHeader>'
        '<to uri="smtp://host?to=b[[|&amp;useHeaderRecipients=true]]"/>'
    ),
    java(f'{SET_TO}.to("smtp://host"\n + "?to=b[[|&useHeaderRecipients=true]]");'),
    java(f'{SET_TO}.to("smtp://host?[[|useHeaderRecipients=true&]]to=" + System.getenv("A"));'),
    java(
        'from("direct:a").process(e -> e.getMessage().setHeader("Subject", "a"))\n'
        '.to("smtp://host?to=b[[|&useHeaderSubject=true]]");'
    ),
    # The header isn't set, is removed again, or is obeyed already.
    route("to: smtp://host?to=b", "to: exec:ls", start="timer:a"),
    route(TO, "removeHeaders: {pattern: '*'}", "to: smtp://host?to=b"),
    # Shapes
    route('marshal: {csv: {header: [[[a, b]|"a,b"]], useMaps: true}}'),
    route(
        "marshal:\n          csv:\n            header:"
        '[[\n              - a\n              - b| "a,b"]]'
    ),
    xml(
        '<marshal><csv[[| header="a,b"]]>\n'
        "[[<header>a</header>\n<header>b</header>\n|]]</csv></marshal>"
    ),
    route("saga:\n          compensation:[[\n            uri:|]] direct:a", "log: a"),
    xml(
        '<saga[[| completion="direct:a"]]>\n'
        '[[  <completion uri="direct:a"/>\n|]]</saga><log message="a"/>'
    ),
    route("[[transform|transformDataType]]: {toType: a}"),
    # Defaults that only a mock has, or that the old catalog misstated
    route("to: mock:a", "marshal: {jaxb: {contextPath: a}}"),
]


def name_for(text):
    return {"-": "a.camel.yaml", "<": "a.camel.xml", "i": "A.java", "p": "A.java"}[text[0]]


@pytest.mark.parametrize("text", FROM_4_14)
def test_routes_from_4_14(fix, text):
    assert_changes(fix, {name_for(text): text})


NESTED = """from("direct:a").choice().when(header("a"))
    .choice().when(header("b")).{inner}.otherwise().log("c").[[|end().]]endChoice()
    .otherwise().log("d").end();"""
MODEL = "import org.apache.camel.model.dataformat.CsvDataFormat;"

FROM_4_8 = [
    java(
        'from("direct:a").setHeader([[Exchange.BEAN_METHOD_NAME|"CamelBeanMethod"]], body())'
        '.[[to|toD]]("bean:a[[|?method=${header.CamelBeanMethod}]]");',
        "import org.apache.camel.Exchange;",
    ),
    route("marshal: {csv: {[[format-name|format]]: EXCEL}}"),
    java('from("direct:a").marshal(dataFormat().csv().[[formatName|format]]("EXCEL").end());'),
    route('pollEnrich: {constant: "file:a?sortBy=file:name[[|&eagerMaxMessagesPerPoll=false]]"}'),
    route("pollEnrich: {constant: 'file:a'}", start="file:b?sortBy=file:name"),
    route(
        "setHeader: {name: CamelBeanMethod[[Name|]], simple: '${body}'}",
        "[[to|toD]]: bean:a[[|?method=${header.CamelBeanMethod}]]",
    ),
    route('log: "${header.[[kafka.KEY|CamelKafkaKey]]}"', start="kafka:a"),
    xml(
        '<setHeader name="[[kafka.KEY|CamelKafkaKey]]"><constant>a</constant></setHeader>'
        '<to uri="kafka:a?lingerMs=1&amp;recordMetadata=true"/>'
    ),
    java('from("kafka:a").process(e -> e.getIn().getHeader("[[kafka.OFFSET|CamelKafkaOffset]]"));'),
    route('removeHeaders: {pattern: "kafka.*[[||CamelKafka.*]]"}', start="kafka:a"),
    route(f"to: jms:b?transferExchange=true[[|&{SERIALIZED}]]", "to: jms:c")
    + route("log: a", start=f"jms:queue:b[[|?{SERIALIZED}]]"),
    java(
        'from("direct:a").setBody(e -> new A()).to("jms:b[[|?objectMessageEnabled=true'
        '&deserializationFilter=shop.**;!java.net.**;java.**;javax.**;org.apache.camel.**;!*]]");'
    ).replace("import", "package shop; import", 1),
    route("[[set-body|setBody]]: {constant: a}"),
    route("wireTap: {uri: 'log:a'[[, pattern: InOnly|]]}"),
    route("wireTap:\n[[          pattern: InOnly\n|]]          uri: log:a"),
    route(
        "to: http://host?[[authMethodPriority=Basic&|]]a=1",
        "to: http://host[[?authMethodPriority=NTLM|]]",
    ),
    route("to: netty:tcp://host:1?[[keyStoreFile=|keyStoreResource=file:]]a.jks"),
    xml(
        '<loadBalance[[ inheritErrorHandler="false"|]]>\n'
        '<failoverLoadBalancer[[| inheritErrorHandler="false"]]/><to uri="log:a"/></loadBalance>'
    ),
    "<routeConfiguration><intercept>\n<[[when|onWhen]]><simple>${body} == 1</simple>\n"
    '</[[when|onWhen]]><to uri="log:a"/></intercept></routeConfiguration>',
    java(NESTED.format(inner='log("b")')),
    java(NESTED.format(inner='split(body()).log("b").end()')),
    java(
        'from("direct:a").choice().when(header("a")).split(body()).log("a").endChoice().otherwise().log("b");'
    ),
    java(
        "", "import org.apache.camel.[[impl.engine|support.scan]].DefaultPackageScanClassResolver;"
    ),
    java("", "/*\nimport org.apache.camel.impl.engine.DefaultPackageScanClassResolver; */"),
    java('var csv = new CsvDataFormat(); csv.[[setFormatName|setFormat]]("EXCEL");', MODEL),
    java("Object span = Exchange.[[|OTEL_]]ACTIVE_SPAN;", "import org.apache.camel.*;"),
    java(
        'from("direct:a").setBody().constant(1).[[transform|transformDataType]](new DataType("a"))'
        ".transform(body());",
        "import org.apache.camel.spi.DataType;",
    ),
    route("log: a") + "- beans:\n    - name: a\n      type: org.apache.camel."
    "[[impl.engine|support.scan]].DefaultPackageScanClassResolver\n",
]


@pytest.mark.parametrize("text", FROM_4_8)
def test_routes_from_4_8(fix, text):
    assert_changes(fix, {name_for(text): text}, "4.8.0")


@pytest.mark.parametrize(
    ("code", "imports", "left"),
    [
        (
            "Object a = Exchange.BEAN_METHOD_NAME;",
            "Exchange",
            ("removed-member", "BEAN_METHOD_NAME"),
        ),
        ("", "spi.ReifierStrategy", ("removed-class", "ReifierStrategy")),
        (
            "new ServiceCallDefinition();",
            "model.cloud.ServiceCallDefinition",
            ("removed-class", "ServiceCallDefinition"),
        ),
        (
            "new TransformDefinition().getToType();",
            "model.TransformDefinition",
            ("removed-member", "getToType"),
        ),
        ("Other a = null; a.setFormatName(1); getContext().nothing();", "Exchange", None),
    ],
)
def test_what_code_uses_and_the_target_lacks_is_left(fix, code, imports, left):
    text = java(code, f"import org.apache.camel.{imports};")
    assert_changes(fix, {"A.java": text}, "4.8.0", [left] if left else [])


@pytest.mark.parametrize("calls", [["to: bean:a", "to: bean:b"], ["to: bean:a?method=b"]])
def test_the_header_for_a_beans_method_is_left_where_an_option_would_differ(fix, calls):
    text = route("setHeader: {name: CamelBeanMethodName, constant: a}", *calls)
    assert_changes(
        fix, {"a.camel.yaml": text}, "4.8.0", [("removed-header", "CamelBeanMethodName")]
    )


def test_a_format_bean_of_csv_has_no_successor(fix):
    text = route("marshal: {csv: {formatRef: mine}}")
    assert_changes(fix, {"a.camel.yaml": text}, left=[("removed-option", "formatRef")])


def test_a_likely_successor_is_only_suggested(fix):
    files = {
        "a.camel.yaml": route("log: a"),
        "application.properties": "camel.server.uploadEnabled=true",
    }
    assert_changes(fix, files, "4.8.0", [("removed-option", "uploadEnabled")])


def test_a_common_word_as_a_header_is_left_unless_the_routes_set_it(fix):
    text = route('log: "${header.operationName}"', "to: cxf:bean:a")
    assert_changes(fix, {"a.camel.yaml": text}, "4.8.0", [("renamed-header", "operationName")])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("application.properties", "a=1\n[[camel.main.lightweight = true\n|]]b=2\n"),
        ("application.properties", "camel.dataformat.csv.[[format-name|format]]=EXCEL\n"),
        ("application.properties", "camel.dataformat.jaxb.namespacePrefix[[Ref=|=#]]mine\n"),
        ("application.yaml", "camel:\n[[  main:\n    lightweight: true\n|]]  rest:\n    port: 1\n"),
        ("application.yaml", "camel:\n  dataformat.csv:\n    [[formatName|format]]: EXCEL\n"),
    ],
)
def test_properties(fix, name, text):
    assert_changes(fix, {"a.camel.yaml": route("log: a"), name: text}, "4.8.0")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "application.properties",
            "camel.[[springboot|main]].name=a\nb=${camel.[[springboot|main]].name}\n",
        ),
        (
            "application.properties",
            "camel.[[springboot.route-controller-initial-delay|routecontroller.initial-delay]]=5\n",
        ),
        ("application.yaml", "camel:\n  [[springboot|main]]:\n    name: a\n    tracing: true\n"),
        ("application.properties", "camel.[[springboot.main-|main.]]run-controller=true\n"),
        ("application.yaml", "camel.[[springboot|main]].name: a\n"),
        (
            "application.yaml",
            "camel:\n  main:\n      tracing: true[[|\n      # b\n      name: a]]\n"
            "[[  springboot:\n    # b\n    name: a\n|]]c: 1\n",
        ),
    ],
)
def test_the_keys_of_spring_boot(fix, name, text):
    build = project(dependencies=[f"{STARTER}:[[4.8.0|4.22.3]]"])
    assert_changes(fix, {"pom.xml": build, f"src/main/resources/{name}": text}, None)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "application.properties",
            "[[|spring.http.converters.preferred-json-mapper=jackson2\n]]"
            "spring.jackson[[|2]].locale=de\nspring.jackson[[|2]].time-zone=UTC\n",
        ),
        (
            "application.yaml",
            "spring:\n  jackson[[|2]]:\n    locale: de"
            "[[|\n  http.converters.preferred-json-mapper: jackson2]]\n",
        ),
    ],
)
def test_an_injected_mapper_of_jackson_2(fix, name, text):
    parent = named("parent", f"{BOOT}:spring-boot-starter-parent:[[3.4.4|4.1.3]]")
    build = project(parent, dependencies=[f"{STARTER}:[[4.14.9|4.22.3]]"])
    added = named("dependency", f"{BOOT}:spring-boot-jackson2")
    files = {
        "pom.xml": build.replace("</dependencies>", f"[[|{added}]]</dependencies>"),
        "src/main/java/A.java": "import com.fasterxml.jackson.databind.ObjectMapper;\n"
        "@Component class A { A(ObjectMapper mapper) {} }",
        f"src/main/resources/{name}": text,
    }
    assert_changes(fix, files, None)


def test_a_default_is_pinned_only_on_request(fix):
    files = {"a.camel.yaml": route("to: kafka:a[[|?lingerMs=0]]")}
    assert fix({"a.camel.yaml": route("to: kafka:a")}).left == [("changed-default", "lingerMs")]
    assert_changes(fix, files, keeps_defaults=True)


def test_an_endpoint_that_is_written_elsewhere_gets_a_property(fix):
    code = java(
        'from("direct:a").to(kafka("a"));',
        "import static org.apache.camel.builder.endpoint.StaticEndpointBuilders.kafka;",
    )
    files = {
        "pom.xml": pom("[[4.14.9|4.22.3]]", "kafka", "core", "endpointdsl"),
        "src/main/java/A.java": code,
        "src/main/resources/application.properties": "a=1[[|\ncamel.component.kafka.lingerMs=0]]",
    }
    assert_changes(fix, files, None, keeps_defaults=True)


def test_a_header_of_camel_that_jms_no_longer_carries(fix):
    classic = "#class:org.apache.camel.component.jms.ClassicJmsHeaderFilterStrategy"
    naming = "setHeader: {name: CamelFileName, constant: a}"
    text = route("to: jms:a", naming, f"to: jms:b[[|?headerFilterStrategy={classic}]]")
    assert_changes(fix, {"a.camel.yaml": text}, "4.8.0", keeps_defaults=True)


def test_a_comment_keeps_a_line_as_it_is(fix):
    text = route(TO, "to: smtp://host?to=b # kit: ignore[disabled-behaviour]")
    assert_changes(fix, {"a.camel.yaml": text})
