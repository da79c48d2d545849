"""Rules about the objects that Camel looks up for a step, and that someone has to supply."""

from collections.abc import Iterator

from kit.project.binding import Runtime
from kit.routes.walk import Visit, is_set_to
from kit.semantics.model import Semantics
from kit.semantics.services import lacks_jaxb_index, missing_services
from kit.semantics.whole_application import WholeApplication
from kit.validation.report import Level
from kit.validation.rule import Finding, also, rule


@rule("missing-service", Level.ERROR)
def missing_service(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A step needs an object, such as a DataSource, that nothing supplies.

    `sql` and `jdbc` need a DataSource, `jpa` an EntityManagerFactory, `jms` and `sjms` a
    ConnectionFactory, `transacted` a transaction manager, `saga` a saga service, and `master` a
    cluster service. The `contextPath` of `jaxb` needs an `ObjectFactory` or a `jaxb.index`.

    kit looks in the application, its modules and its libraries, and knows what Spring Boot, Quarkus
    and Camel JBang create from dependencies and properties. The finding is an error only if the
    whole class path is known, and the application is no library.

    ```properties file=application.properties
    camel.main.name = orders
    ```
    ```yaml wrong file=orders.camel.yaml
    - from: {uri: "timer:tick", steps: [to: "sql:select 1"]}
    ```
    ```yaml right file=orders.camel.yaml
    - beans:
        - name: orders
          type: org.postgresql.ds.PGSimpleDataSource
    - from: {uri: "timer:tick", steps: [to: "sql:select 1"]}
    ```
    """
    if semantics.is_snippet:
        return

    for missing in missing_services(whole, semantics):
        service, level = missing.service, None
        article = "an" if service.name[0] in "AEIOU" else "a"
        message = f"{missing.user} needs {article} {service.name}, "
        if missing.doubt:
            message += f"and kit found none, but {missing.doubt}"
            level = Level.WARNING if missing.is_likely else Level.UNVERIFIED
        else:
            message += "which nothing in the application or its libraries supplies"
        advice = service.advice.get(semantics.runtime) or service.advice[Runtime.MAIN]
        yield Finding(missing.at, message, advice, level=level, subject=service.name)


@also("missing-service", only=["jaxb"])
def missing_jaxb_context(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    path = visit.step.options.get("contextPath")
    if path is None or is_set_to(visit.step, "contextPathIsClassName", "true"):
        return

    for package in semantics.resolve(path, visit)[0].text.value.split(":"):
        if lacks_jaxb_index(semantics, package):
            message = f"JAXB can't load {package}, which has no ObjectFactory and no jaxb.index"
            advice = "list its classes in a jaxb.index file in that package's resource folder"
            level = None if semantics.jars().is_complete else Level.WARNING
            yield Finding(path, message, advice, level=level, subject=package)
