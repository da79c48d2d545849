"""Mistakes in wiring that a base class, a missing starter or unrelated code must not hide."""

import pytest

from tests import maven_machine
from tests.marked_projects import assert_marked
from tests.validation.rules.test_frameworks import MAIN, RESOURCES, SHOP, builder, java, pom

COMPONENT = "org.springframework.stereotype.Component"
LIBRARY = pom("camel-core")


@pytest.mark.parametrize(("name", "mark"), [("a", "// error: duplicate-consumer"), ("b", "")])
def test_the_components_of_a_library_are_loaded_together(write, name, mark):
    def component(owner, address):
        route = f'from("direct:{address}").to("log:a"); {mark}'
        return java(builder(owner, route, "@Component public"), COMPONENT)

    files = {f"{MAIN}/A.java": component("A", "a"), f"{MAIN}/B.java": component("B", name)}
    assert_marked(write(files | {"pom.xml": LIBRARY}))


@pytest.mark.parametrize(
    ("other", "mark"),
    [
        ("class Other {}", "// error: null-field"),
        (
            "class Other { void map(Field it) { it.setAccessible(true); } }",
            "// warning: null-field",
        ),
        ("class Other { void inject(Field it) { it.setAccessible(true); } }", ""),
    ],
)
def test_a_field_without_its_annotation(write, other, mark):
    route = f'from("timer:a").process(audit); {mark}'
    routes = java(builder("A", route, "@Component public", "private Processor audit;"), COMPONENT)
    files = {f"{MAIN}/A.java": routes, f"{MAIN}/Other.java": other, "pom.xml": LIBRARY}
    assert_marked(write(files), ["null-field"])


@pytest.mark.parametrize("head", ["// warning: unregistered-class\n", "@Component "])
def test_a_builder_whose_base_class_writes_its_routes(write, head):
    base = builder("Base", 'from(address()).to("log:a");', "abstract", "abstract String address();")
    heir = f'{head}class Heir extends Base {{ String address() {{ return "timer:a"; }} }}'
    files = {
        "pom.xml": pom("camel-spring-boot-starter"),
        f"{MAIN}/Base.java": java(base),
        f"{MAIN}/Heir.java": f"package org.example;\n{heir}",
        f"{MAIN}/Shop.java": java(SHOP),
    }
    assert_marked(write(files), ["unregistered-class"])


@pytest.mark.parametrize(
    "parameters",
    [
        "camel.route-template[0].greeting = Hello",
        "# error: kamelet-parameter\ncamel.route-template[0].message = Hello",
    ],
)
def test_a_route_that_properties_make_of_a_template(write, parameters):
    template = 'routeTemplate("greeter").templateParameter("greeting")'
    template += '.from("timer:a").log("{{greeting}}");'
    settings = f"camel.route-template[0].template-id = greeter\n{parameters}\n"
    files = {
        "pom.xml": pom("camel-main", "camel-core"),
        f"{MAIN}/A.java": java(builder("A", template)),
        f"{RESOURCES}/application.properties": settings,
    }
    assert_marked(write(files), ["kamelet-parameter"])


@pytest.mark.parametrize(
    ("made_by", "mark"), [("", "// error: null-old-exchange"), ('factory-method="make"', "")]
)
def test_a_strategy_that_spring_xml_declares(write, made_by, mark):
    context = f"""<beans xmlns="http://www.springframework.org/schema/beans">
      <bean id="sum" class="org.example.Sum" {made_by}/>
      <camelContext xmlns="http://camel.apache.org/schema/spring"><route><from uri="direct:a"/>
        <split aggregationStrategy="sum"><tokenize token=","/><to uri="log:a"/></split>
      </route></camelContext></beans>"""
    strategy = f"""package org.example;
    import org.apache.camel.AggregationStrategy;
    import org.apache.camel.Exchange;
    public class Sum implements AggregationStrategy {{
        public Exchange aggregate(Exchange sum, Exchange part) {{
            sum.getIn().setBody("a"); {mark}
            return sum;
        }}
    }}"""
    assert_marked(write({"context.xml": context, "Sum.java": strategy}), ["null-old-exchange"])


SPRING_XML = """<beans xmlns="http://www.springframework.org/schema/beans">
  <bean id="orderStore" class="shop.data.Store"/>
  <bean id="archive" class="shop.data.Stores"/> <!-- error: missing-class -->
  <bean id="nested" class="shop.data.Store.Shelf"/>
  <bean id="spare" class="shop.data.Spare" lazy-init="true"/>
  <bean id="shop" class="shop.data.Store">
    <property name="next" ref="orderStore"/>
    <property name="first" ref="orderStores"/>
    <property name="mapper" ref="jacksonObjectMapper"/>
    <property name="last" ref="orderStor"/> <!-- error: undefined-bean -->
  </bean>
  <camelContext xmlns="http://camel.apache.org/schema/spring">
    <route>
      <from uri="timer:a"/>
      <bean ref="orderStores"/>
      <bean ref="archiv"/> <!-- error: undefined-bean -->
    </route>
  </camelContext>
</beans>"""


def test_the_beans_of_an_imported_spring_file(write):
    launcher = '@SpringBootApplication @ImportResource({"classpath:shop.xml"}) class Shop {}'
    files = {
        "pom.xml": maven_machine.pom(
            uses=["org.apache.camel.springboot:camel-spring-boot-starter:4.22.3"]
        ),
        "src/main/java/shop/Shop.java": f"package shop;\n{launcher}",
        "src/main/java/shop/data/Store.java": "package shop.data;\npublic class Store {}",
        "src/main/resources/shop.xml": SPRING_XML,
        "src/main/resources/more.xml": '<beans><bean id="orderStores" class="a.B"/></beans>',
    }
    assert_marked(write(files))
