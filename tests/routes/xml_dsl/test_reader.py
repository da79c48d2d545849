import pytest

from tests.routes.snippets import outline, read, steps_of, xml_route

SPRING = """
    <beans xmlns="http://www.springframework.org/schema/beans"
           xmlns:camel="http://camel.apache.org/schema/spring"
           xmlns:util="http://www.springframework.org/schema/util">
      <bean id="broker" name="queue, topic" class="org.apache.camel.component.jms.JmsComponent"/>
      <beans profile="test"><util:map id="prices"/></beans>
      <camel:camelContext id="shop">
        <camel:propertyPlaceholder id="properties" location="shop.properties"/>
        <camel:errorHandler id="dead" type="DeadLetterChannel" deadLetterUri="log:dead"/>
        <camel:endpoint id="tick" uri="timer:tick">
          <camel:property key="period" value="5"/>
        </camel:endpoint>
        <camel:route><camel:from uri="ref:tick"/><camel:stop/></camel:route>
      </camel:camelContext>
    </beans>
    """


@pytest.mark.parametrize("version", ["4.22.3", "4.0.0"])
def test_a_spring_file(version):
    file = read(SPRING, "context.xml", version)

    assert file.errors == ()
    assert outline(*file.steps) == (
        "camelContext[id=shop](propertyPlaceholder[id=properties location=shop.properties]"
        " errorHandler[deadLetterUri=log:dead id=dead type=DeadLetterChannel]"
        " endpoint[id=tick uri=timer:tick ?period=5] route(from[uri=ref:tick] stop))"
    )
    beans = {it.name.value: it.type for it in file.beans}
    assert beans.keys() == {
        "broker",
        "queue",
        "topic",
        "prices",
        "shop",
        "properties",
        "dead",
        "tick",
    }
    assert beans["queue"] == "org.apache.camel.component.jms.JmsComponent"


def test_in_blueprint_only_the_model_is_checked():
    file = read(
        """
        <blueprint xmlns="http://www.osgi.org/xmlns/blueprint/v1.0.0">
          <camelContext xmlns="http://camel.apache.org/schema/blueprint" osgiOnly="true">
            <route><from urii="direct:a"/></route>
          </camelContext>
        </blueprint>
        """,
        "blueprint.xml",
    )

    [error] = file.errors
    assert (error.at.position(), error.replacement) == ((3, 18), "uri")
    assert outline(*file.steps) == "camelContext[osgiOnly=true](route(from[uri=direct:a]))"


@pytest.mark.parametrize(
    ("steps", "words", "replacement", "repaired"),
    [
        ("<stpo/>", "no step", "stop", "stop"),
        ("<stpo></stpo>", "no step", None, "stop"),
        ("<log>hello</log>", "not text", None, "log"),
        ("<description>a</description>", "as an attribute", None, ""),
        ('<log xmlns="urn:other"/>', "namespace", None, ""),
        ('<from uri="direct:b"/>', "only one", None, ""),
        (
            '<marshal><json library="gson"/></marshal>',
            "'Gson'",
            None,
            "marshal(json[library=gson])",
        ),
    ],
)
def test_one_mistake_gives_one_fault(steps, words, replacement, repaired):
    file = read(xml_route(steps), "a.xml")

    [error] = file.errors
    assert words in error.message
    assert (error.replacement, error.tolerated, steps_of(file)) == (replacement, False, repaired)


def test_a_wrapper_is_reported_and_read():
    file = read('<camel><beans><bean name="a" type="B"/></beans></camel>', "a.xml")
    assert [it.at.value for it in file.errors] == ["beans"]
    assert [it.name.value for it in file.beans] == ["a"]


def test_a_uri_may_be_spread_over_lines():
    file = read(xml_route('<to uri="log:a?b=c&amp;\n    d=e"/>'), "a.xml")
    assert steps_of(file) == "to[uri=log:a?b=c&d=e]"


def test_what_follows_the_root_is_ignored_as_camel_does():
    file = read(xml_route("<stop/>") + "<route/>", "a.xml")
    assert ([it.tolerated for it in file.errors], steps_of(file)) == ([True], "stop")


@pytest.mark.parametrize(
    "text",
    [
        "<project><groupId>org.apache.camel</groupId></project>",
        "<configuration><logger name='org.apache.camel'",
        '<routes><route url="/V1/products" method="GET"/></routes>',
        '<beans xmlns="http://www.springframework.org/schema/beans"><bean class="A"/></beans>',
        '<stylesheet xmlns:c="http://camel.apache.org/schema/spring"/>',
        '<?xml version="1.0" encoding="nonsense"?><a/>',
        "",
    ],
)
def test_other_xml_is_passed_over(text):
    assert read(text, "other.xml") is None
