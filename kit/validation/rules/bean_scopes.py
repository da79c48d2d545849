"""The rule about beans that live only as long as an HTTP request."""

from collections.abc import Iterator

from kit.catalog_data.schemes import CLOCKS
from kit.project.binding import Runtime
from kit.routes.walk import Role
from kit.semantics.java_sources import managed_class
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, rule

_REQUEST_SCOPES = {Runtime.SPRING_BOOT: "RequestScope", Runtime.QUARKUS: "RequestScoped"}
_OWN_THREADS = (*CLOCKS, "seda", "file", "ftp", "ftps", "sftp", "sql", "kafka", "jms", "activemq")
_ACTIVATORS = ("RequestContext", "requestContext", "ThreadContext", "ManagedExecutor")


@rule("inactive-scope", Level.ERROR)
def inactive_scope(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A route calls a request-scoped bean, but its consumer's thread serves no HTTP request.

    This concerns Spring's `@RequestScope` and CDI's `@RequestScoped`, in a route from a timer, a
    queue or a file. kit says nothing if the application activates a request context itself.

    ```xml file=pom.xml
    <project>
      <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
      <dependencies>
        <dependency>
          <groupId>org.apache.camel.springboot</groupId>
          <artifactId>camel-spring-boot-starter</artifactId>
          <version>4.22.3</version>
        </dependency>
      </dependencies>
    </project>
    ```
    ```java file=src/main/java/shop/Orders.java
    package shop;

    @SpringBootApplication
    public class Orders extends RouteBuilder {
        public void configure() { from("timer:tick").bean("basket"); }
    }
    ```
    ```java wrong file=src/main/java/shop/Basket.java
    package shop;

    @Component @RequestScope
    public class Basket { public int total() { return 0; } }
    ```
    ```java right file=src/main/java/shop/Basket.java
    package shop;

    @Component
    public class Basket { public int total() { return 0; } }
    ```
    """
    scope, facts = _REQUEST_SCOPES.get(semantics.runtime), semantics.facts
    if scope is None or not facts.has_annotation(scope) or facts.uses_name(*_ACTIVATORS):
        return
    from kit.semantics.java_types.bean_calls import call_of_endpoint, call_of_step

    consumers = {
        id(each.endpoint.visit.route): each
        for each in file.of_component(*_OWN_THREADS)
        if each.endpoint.visit.step.name == "from"
    }
    sent = (each for each in file.of_component("bean") if each.endpoint.role is Role.PRODUCER)
    calls = [(each.endpoint.visit, call_of_endpoint(each, semantics)) for each in sent]
    steps = file.named("bean", "method", "process")
    calls += [(it, call_of_step(it, semantics)) for it in steps if "ref" in it.step.options]

    for visit, call in calls:
        consumer = None if visit.disabled else consumers.get(id(visit.route))
        declared = managed_class(semantics, call.class_name) if call and consumer else None
        if call and consumer and declared and scope in declared.annotations:
            name = declared.name.value
            yield Finding(
                call.at,
                f"{name} is @{scope}, but no request is active on this route's thread",
                "give the bean the application's scope",
                subject=name,
                related=(
                    (declared.name, "the bean's class"),
                    (consumer.uri.scheme, "this consumer has threads of its own"),
                ),
            )
