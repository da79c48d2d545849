"""A key that code needs is reported by how certain it is that no deployment defines it."""

import pytest

from tests.marked_projects import report_of
from tests.maven_machine import pom

JAVA, PROPERTIES = "src/main/java/shop/", "src/main/resources/application.properties"
BUILDS = {
    "main": pom(uses=["org.apache.camel:camel-main:4.22.3"]),
    "spring": pom(uses=["org.apache.camel.springboot:camel-spring-boot-starter:4.22.3"]),
}
KEYS = "shop.incoming-queue=a\nshop.topic=b\nshop.size=ten\nshop.limit=5\n"
RULES = ("undefined-placeholder", "invalid-value", "invalid-placeholder", "missing-resource")


@pytest.fixture
def levels(write):
    def run(steps="", member="", runtime="spring", keys=KEYS, annotation="@Component"):
        route = f'from("timer:a").to("log:{{{{shop.incoming-queue}}}}"){steps};'
        builder = f"class Routes extends RouteBuilder {{ void configure() {{ {route} }} }}"
        classes = {
            "Shop": "@SpringBootApplication class Shop {}",
            "Routes": f"@Component {builder}",
            "Bean": f"{annotation} class Bean {{ {member} }}",
        }
        files = {f"{JAVA}{name}.java": f"package shop;\n{code}" for name, code in classes.items()}
        report = report_of(write(files | {"pom.xml": BUILDS[runtime], PROPERTIES: keys}), None)
        return [each.level.value for each in report.findings if each.rule in RULES]

    return run


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ('.to("log:{{shop.incomming-queue}}")', ["error"]),
        ('.to("log:{{shop.orders-topic}}")', ["error"]),
        ('.to("log:{{shop.incomingQueue}}")', ["error"]),
        ('.log("${properties:shop.orders-topic}")', ["error"]),
        ('.to("log:{{shop.topic}")', ["warning"]),
        ('.to("log:{{shop.topic}?level=INFO")', ["error"]),
        ('.to("log:{{shop.orders-topic}}").log("{{shop.topic}}")', ["error"]),
        ('.to("log:{{shop.orders-topic}}").log("{{deployed.name}}")', ["warning", "warning"]),
        ('.to("log:{{shop.topic-url}}")', ["warning"]),
        ('.to("log:{{shop.topic-password}}")', ["warning"]),
        ('.to("log:{{depot.region}}")', ["warning"]),
        ('.to("log:{shop.topic}")', ["warning"]),
        ('.to("log:{{shop.incomingqueue}}").log("${properties:depot.region:eu}")', []),
    ],
)
def test_a_placeholder_in_a_route(steps, expected, levels):
    assert levels(steps) == expected


def test_camel_main_finds_a_key_only_as_it_is_written(levels):
    assert levels('.to("log:{{shop.incomingqueue}}")', runtime="main") == ["error"]


def test_only_a_garbled_word_is_certain_if_a_server_gives_keys(levels):
    keys = KEYS + "spring.config.import=configserver:"
    assert levels('.log("{{shop.incomming-queue}}")', keys=keys) == ["error"]
    assert levels('.log("{{shop.orders-topic}}")', keys=keys) == ["unverified"]


@pytest.mark.parametrize(
    ("member", "expected"),
    [
        ('@Value("${shop.orders-topic}") String a;', ["error"]),
        ('Bean(@Value("${billing.url}") String a) {}', ["warning"]),
        ('@PropertyInject("{{depot.region}}") String a;', ["warning"]),
        ('@Value("${billing.url}") String a; @Value("${billing.user}") String b;', []),
        ('@Value("${depot.region:eu}") String a; @Value("{{shop.topic}}") String b;', []),
        ('@Bean @ConditionalOnProperty("a") A a(@Value("${depot.region}") String a) {}', []),
        ('void a() { context.resolvePropertyPlaceholders("{{depot.region}}"); }', ["warning"]),
        ('@Value("${shop.size}") int a;', ["error"]),
        ('@Value("${shop.limit}") boolean a;', ["error"]),
        ('@Value("{{shop.limit}}") int a;', ["error"]),
        ('@Value("shop.limit") long a;', ["error"]),
        ('@Value("${shop.limit}") int a; @Value("7") int b; @Value("#{1 + 1}") int c;', []),
    ],
)
def test_a_key_in_any_bean(member, expected, levels):
    assert levels(member=member) == expected


def test_spring_fills_no_class_that_is_not_a_bean(levels):
    assert levels(member='@Value("${shop.orders-topic}") String a;', annotation="") == []


@pytest.mark.parametrize(
    ("keys", "annotation", "expected"),
    [
        ("spring.config.import=classpath:more.yaml", "", ["error"]),
        ("spring.config.import=optional:classpath:more.yaml", "", []),
        ("camel.main.routes-include-pattern=classpath:camel/a.yaml", "", ["error"]),
        ("camel.main.routes-include-pattern=classpath:camel/*.yaml", "", []),
        ("", '@PropertySource("classpath:sql.properties")', ["error"]),
        ("", '@PropertySource("classpath:application.properties")', []),
        ("", '@PropertySource(value = "classpath:a.b", ignoreResourceNotFound = true)', []),
    ],
)
def test_a_file_that_must_be_loaded(keys, annotation, expected, levels):
    assert levels(keys=KEYS + keys, annotation=f"@Configuration {annotation}") == expected


def test_a_property_may_leave_its_whole_value_to_the_deployment(levels):
    assert levels('.log("{{shop.owner}}")', keys=KEYS + "shop.owner={{account}}") == ["unverified"]
    assert levels('.log("{{shop.owner}}")', keys=KEYS + "shop.owner=a {{account}}") == ["warning"]


@pytest.mark.parametrize(
    ("annotation", "expected"),
    [("", ["warning"]), ('@PropertySource("classpath:sql.properties")', [])],
)
def test_a_key_in_a_file_that_nothing_loads(annotation, expected, levels, write):
    write({"src/main/resources/sql.properties": "sql.all=select 1"})
    assert levels('.log("{{sql.all}}")', annotation=f"@Configuration {annotation}") == expected


def test_the_only_key_of_an_application_with_no_properties(levels):
    assert levels(member='@Value("${shop.incoming-queue}") String a;', keys="") == ["warning"] * 2


@pytest.mark.parametrize(
    ("settings", "key", "expected"),
    [
        ("spring.profiles.active=dev", "tax.rate", ["error"]),
        ("spring.profiles.active=dev,prod", "tax.rate", []),
        ("spring.profiles.active=${STAGE:dev}", "tax.rate", []),
        ("spring.profiles.active=dev\nspring.profiles.group.dev=prod", "tax.rate", []),
        ("", "tax.rate", []),
        ("spring.profiles.active=dev", "tax.url", []),
    ],
)
def test_a_key_that_only_an_inactive_profile_has(levels, write, settings, key, expected):
    write({"src/main/resources/application-prod.properties": f"{key}=4"})
    assert levels(f'.log("{{{{{key}}}}}")', keys=KEYS + settings) == expected


def needing(*keys):
    """Returns steps that need the keys, and the properties that define them."""
    steps = "".join(f'.log("{{{{{key}}}}}")' for key in keys)
    return steps, KEYS + "".join(f"{key}=a\n" for key in keys)


@pytest.mark.parametrize(
    ("key", "others", "expected"),
    [
        ("shop.greeting", ["shop.topic"], "warning"),
        ("shop.greeting", [], "warning"),
        ("depot.greeting", [f"shop.{it}" for it in "abcdefg"], "warning"),
        ("bus.project.name", ["bus.project.id"], "error"),
        ("api.bank.url", ["api.tax.url"], "warning"),
        ("api.bank.url", ["api.tax.url", "mail.host"], "error"),
        ("api.bank.token", ["api.bank.url", "mail.host"], "warning"),
    ],
)
def test_a_key_is_forgotten_if_the_repository_supplies_all_others(key, others, expected, levels):
    steps, keys = needing(*others)
    assert levels(f'{steps}.log("{{{{{key}}}}}")', keys=keys) == [expected]


def test_an_address_is_certain_if_its_definition_was_renamed(levels):
    assert levels('.log("{{api.bank.host}}")', keys=KEYS + "api.bank.url=a") == ["error"]


def test_a_key_in_a_branch_of_code_may_never_be_needed(levels):
    steps, keys = needing("shop.topic")
    branch = '; if (on) from("timer:b").log("{{shop.greeting}}")'
    assert levels(steps + branch, keys=keys) == ["warning"]


@pytest.mark.parametrize(
    "member",
    [
        "EnvironmentPostProcessor keys;",
        'void a() { component.setLocation("file:/etc/shop.properties"); }',
        'String a = "-Dspring.config.location=/config/";',
    ],
)
def test_a_key_may_come_from_a_source_that_code_names(member, levels):
    steps, keys = needing("shop.topic")
    assert levels(steps + '.log("{{shop.greeting}}")', member, keys=keys) == ["warning"]
