"""Rules about the classes and annotations that Spring Boot, Quarkus or Camel Main doesn't see.

They import `registration` late, because it loads the Java parser.
"""

import re
from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.project.binding import Runtime
from kit.routes.walk import Role
from kit.semantics.absence import is_ruled_out, other_supplier
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.container import container
from kit.semantics.delivery import fails_without_consumer, must_arrive
from kit.semantics.libraries import Wanted, dependent_modules
from kit.semantics.links import name_in_memory
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile, route_file_at, whole_application
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_INJECTIONS = ("Inject", "ConfigProperty")
_RENAMED = re.compile(
    r"javax\.(inject\.(Inject|Named|Singleton)|annotation\.(PostConstruct|PreDestroy|Resource)"
    r"|enterprise\.(context\.(\w+Scoped|Dependent)|inject\.Produces|event\.Observes))"
)


def _is_built_java(file: BoundFile, semantics: Semantics) -> bool:
    return file.file.is_compiled and semantics.application.build is not None


@rule("unregistered-class", Level.WARNING)
def unregistered_builder(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """The runtime doesn't find a route builder, or a bean that a route names.

    Camel starts without the builder's routes, or fails for lack of the bean. Spring Boot needs a
    bean in a scanned package, Quarkus a public builder or a CDI bean, and Camel Main a builder in
    its base package. Before Camel 4.14, Quarkus also removes an `@Identifier` bean that nothing
    injects. A class that the project's code creates or names is not reported. It is an error if a
    route that is loaded sends to a `direct:` consumer that only the missing builder has, or if a
    step calls the missing bean.

    ```xml file=pom.xml
    <project>
      <groupId>org.example</groupId>
      <artifactId>orders</artifactId>
      <version>1</version>
      <dependencies>
        <dependency>
          <groupId>org.apache.camel.springboot</groupId>
          <artifactId>camel-spring-boot-starter</artifactId>
          <version>4.22.3</version>
        </dependency>
      </dependencies>
    </project>
    ```
    ```java file=src/main/java/shop/Shop.java
    package shop;

    @SpringBootApplication
    public class Shop {}
    ```
    ```java wrong file=src/main/java/shop/Orders.java
    package shop;

    public class Orders extends RouteBuilder {
        public void configure() { from("timer:tick").to("log:out"); }
    }
    ```
    ```java right file=src/main/java/shop/Orders.java
    package shop;

    @Component
    public class Orders extends RouteBuilder {
        public void configure() { from("timer:tick").to("log:out"); }
    }
    ```
    """
    if not (_is_built_java(file, semantics) and file.file.steps):
        return
    from kit.semantics.registration import classes_in, why_not_found

    classes = classes_in(file.file.source, semantics)
    for declared in classes:
        if declared.is_builder and (cause := why_not_found(declared, semantics)):
            name = declared.name
            message = f"Camel never loads the routes of {name.value}: {cause[0]}"
            address = _needed_consumer(file, semantics) if len(classes) == 1 else None
            message += f", and another route sends to {quoted(address)}" if address else ""
            level = Level.ERROR if address else None
            yield Finding(name, message, cause[1], level=level, subject=name.value)


@also("unregistered-class")
def unregistered_heir(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A subclass has no steps of its own if its base class writes the routes for it."""
    bases = [each.name.value for each in file.file.builders if each.is_abstract]
    if not (bases and _is_built_java(file, semantics) and file.named("route")):
        return
    from kit.semantics.registration import classes_in, why_not_found

    sources = {it for base in bases for it in semantics.facts.sources_naming(base)}
    for source in sorted(sources, key=lambda each: each.path):
        if (routes := route_file_at(semantics, str(source.path))) and routes.steps:
            continue
        for declared in classes_in(source, semantics):
            if declared.is_builder and (cause := why_not_found(declared, semantics)):
                message = f"Camel never loads the routes of {declared.name.value}: {cause[0]}"
                yield Finding(declared.name, message, cause[1], subject=declared.name.value)


def _needed_consumer(file: BoundFile, semantics: Semantics) -> str | None:
    """Returns a `direct:` address that only this file consumes, and that a loaded route needs."""
    from kit.semantics.registration import classes_in, is_only_plain_builder, why_not_found

    def is_loaded(other: BoundFile) -> bool:
        classes = [it for it in classes_in(other.file.source, semantics) if it.is_builder]
        is_abstract = any("abstract" in each.keywords for each in classes)
        is_found = not is_abstract and not any(why_not_found(it, semantics) for it in classes)
        return bool(classes) and is_found and not any(it.is_conditional for it in classes)

    def consumed_in(endpoints: list[BoundEndpoint]) -> set[str]:
        consumers = (it for it in endpoints if it.endpoint.role is not Role.PRODUCER)
        return {name.value for each in consumers if (name := name_in_memory(each))}

    whole = semantics.once(whole_application)
    others = [it for it in whole.of_component("direct") if it.endpoint.visit.file is not file.file]
    others = [each for each in others if not semantics.in_tests(each.endpoint.uri)]
    # A library may leave a builder for its users to create, but not one among Spring's components.
    is_lone = is_only_plain_builder(semantics) and not any(dependent_modules(semantics))
    names = consumed_in(file.of_component("direct")) - consumed_in(others)
    for each in others:
        name, visit = name_in_memory(each), each.endpoint.visit
        if name and name.value in names and must_arrive(each, name, semantics):
            supplier = other_supplier(semantics, Wanted.CONSUMER, name.value, name)
            is_missing = is_ruled_out(supplier, is_own=True, is_near_miss=True, is_slip=is_lone)
            is_sent = is_loaded(whole.by_path[str(visit.file.source.path)])
            if is_missing and is_sent and fails_without_consumer(each, semantics):
                return f"direct:{name.value}"
    return None


@also("unregistered-class")
def unregistered_bean(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    if not (_is_built_java(file, semantics) and file.file.beans):
        return
    from kit.semantics.registration import is_named_by_route, unregistered_beans

    for at, cause, remedy in unregistered_beans(file.file.source, semantics):
        names = [bean.name.value for bean in file.file.beans]
        for name in [at.value] if at.value in names else names:
            if is_named_by_route(semantics, name):
                message = f"a route names the bean {quoted(name)}, but {cause}"
                level = Level.ERROR if _is_needed(name, at, semantics) else None
                yield Finding(at, message, remedy, level=level, subject=name)


def _is_needed(name: str, at: Text, semantics: Semantics) -> bool:
    """Whether a step calls the bean, and no other declaration or library gives the name."""
    beans = (bean for file in semantics.contents.files for bean in file.beans)
    if sum(bean.name.value == name for bean in beans) > 1:
        return False
    steps = semantics.once(whole_application).named("process", "bean", "method")
    called = (each.step.options.get("ref") for each in steps if not each.disabled)
    is_called = any(it and it.value == name and not semantics.in_tests(it) for it in called)
    is_called = is_called or _is_endpoint(name, semantics)
    supplier = other_supplier(semantics, Wanted.BEAN, name, at) if is_called else None
    return is_called and is_ruled_out(supplier, is_own=True, is_near_miss=True)


def _is_endpoint(name: str, semantics: Semantics) -> bool:
    endpoints = semantics.once(whole_application).of_component("bean")
    named = (each.endpoint for each in endpoints if each.uri.path.value == name)
    return any(not (each.visit.disabled or semantics.in_tests(each.uri)) for each in named)


@also("unregistered-class")
def switched_off_bean(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    if not (_is_built_java(file, semantics) and len(file.file.beans) == 1) or file.file.steps:
        return
    from kit.semantics.registration import classes_in
    from kit.semantics.switched_off import why_switched_off

    name = file.file.beans[0].name.value
    for declared in classes_in(file.file.source, semantics):
        cause = why_switched_off(declared, semantics)
        if cause and container(semantics) and _is_needed(name, declared.name, semantics):
            message = f"a route names the bean {quoted(name)}, but {cause}"
            yield Finding(declared.name, message, level=Level.ERROR, subject=name)


@rule("ignored-annotation", Level.WARNING)
def ignored_annotation(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """The framework ignores an annotation of a route builder or a bean, so nothing is injected.

    Quarkus and Spring Boot 4 read `jakarta.inject` and its relatives, not `javax.inject`. Quarkus
    also injects nothing into a route builder that has no scope, such as `@ApplicationScoped`.

    ```xml file=pom.xml
    <project>
      <groupId>org.example</groupId>
      <artifactId>orders</artifactId>
      <version>1</version>
      <dependencies>
        <dependency>
          <groupId>org.apache.camel.springboot</groupId>
          <artifactId>camel-spring-boot-starter</artifactId>
          <version>4.22.3</version>
        </dependency>
      </dependencies>
    </project>
    ```
    ```java wrong file=src/main/java/Orders.java
    @javax.inject.Named
    public class Orders extends RouteBuilder {
        public void configure() { from("timer:tick").to("log:out"); }
    }
    ```
    ```java right file=src/main/java/Orders.java
    @jakarta.inject.Named
    public class Orders extends RouteBuilder {
        public void configure() { from("timer:tick").to("log:out"); }
    }
    ```
    """
    if semantics.runtime is Runtime.QUARKUS:
        framework = "Quarkus"
    elif semantics.runtime is Runtime.SPRING_BOOT and semantics.release in behaviours.SPRING_BOOT_4:
        framework = "Spring Boot 4"
    else:
        return  # Spring Boot 3 still reads the old names.
    if not _is_built_java(file, semantics):
        return
    from kit.semantics.registration import classes_in

    classes = classes_in(file.file.source, semantics)
    reported = set()
    for annotation in (each for declared in classes for each in declared.all_annotations()):
        name = next(filter(_RENAMED.fullmatch, annotation.full_names), None)
        if name and name not in reported:
            reported.add(name)
            meant = name.replace("javax", "jakarta", 1)
            yield Finding(annotation.at, f"{framework} ignores {name}", meant, subject=name)


@also("ignored-annotation")
def injection_without_scope(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    if semantics.runtime is not Runtime.QUARKUS or not _is_built_java(file, semantics):
        return
    from kit.semantics.registration import classes_in, is_plain_builder

    for declared in classes_in(file.file.source, semantics):
        injections = [it for it in declared.all_annotations() if it.name in _INJECTIONS]
        if injections and is_plain_builder(declared, semantics):
            name = declared.name.value
            message = f"Quarkus injects nothing into {name}, because it is not a CDI bean"
            yield Finding(injections[0].at, message, "add @ApplicationScoped", subject=name)
