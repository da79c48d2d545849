"""Rules about the settings on which Spring Boot or Quarkus refuses to start."""

import re
from collections.abc import Iterator

from kit.catalog_data.frameworks import DRIVER_PACKAGES, EMBEDDED_DATABASES
from kit.project.binding import Runtime
from kit.routes.code_records import ManagedClass
from kit.semantics.build_steps import profile_dependencies
from kit.semantics.container import Container, container, has_only_platforms
from kit.semantics.model import Semantics
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import COMPUTED
from kit.spellings import folded, words_of
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule
from kit.workspace.query_group import memoised

_FLAT = {"String", "int", "long", "boolean", "double", "Integer", "Long", "Boolean", "Duration"}


@rule("refused-configuration", Level.ERROR)
def refused_configuration(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Spring Boot or Quarkus can't bind the application's properties to a class.

    Spring Boot needs the prefix of `@ConfigurationProperties` in lower case. Quarkus refuses a key
    under the prefix of a `@ConfigMapping` that the interface lacks, and takes an empty
    value or `defaultValue` for a missing one. Both need a value that they can convert to the
    member's type, and Spring Boot needs a setter unless it binds through a constructor.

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
    @SpringBootApplication
    @ConfigurationProperties("orderBook")
    public class Orders extends RouteBuilder {
        public void configure() { from("timer:tick").to("log:out"); }
    }
    ```
    ```java right file=src/main/java/Orders.java
    @SpringBootApplication
    @ConfigurationProperties("order-book")
    public class Orders extends RouteBuilder {
        public void configure() { from("timer:tick").to("log:out"); }
    }
    ```
    """
    return iter(_refused(semantics))


@memoised
def _refused(semantics: Semantics) -> list[Finding]:
    names = ("ConfigurationProperties", "ConfigMapping", "ConfigProperty")
    known = container(semantics) if any(map(semantics.facts.has_annotation, names)) else None
    found: list[Finding] = []
    for bean in (each for each in known.beans if not each.producer) if known else ():
        owner = bean.owner
        prefix = owner.annotations.get("ConfigurationProperties", "")
        is_bound = known and (bean.presence or owner.name.value in known.listed)
        if is_bound and re.fullmatch(r"[\w.-]*[A-Z_][\w.-]*", prefix) and "_" not in prefix:
            meant = re.sub("(?<=[a-z0-9])(?=[A-Z])", "-", prefix).lower()
            message = f"Spring Boot refuses the prefix {quoted(prefix)}, which has a capital letter"
            found.append(Finding(owner.name, message, meant, subject=prefix))
        elif known and semantics.runtime is Runtime.QUARKUS:
            found += _unmapped_keys(owner, known, semantics)
            found += _empty_defaults(owner, semantics) if bean.presence else ()
    return found


def _unmapped_keys(
    owner: ManagedClass, known: Container, semantics: Semantics
) -> Iterator[Finding]:
    from kit.semantics.classes import source_class

    prefix, properties = owner.annotations.get("ConfigMapping", ""), semantics.properties
    declared = source_class(semantics, owner.full_name, False) if prefix else None
    if declared is None or len(owner.types) > 1 or owner.inner_annotations - {"WithDefault"}:
        return
    is_used = any(it.type == owner.full_name for bean in known.beans for it in bean.points)
    is_alone = sum("ConfigMapping" in each.annotations for each in known.beans) == 1
    is_flat = all(each.return_type.rpartition(".")[2] in _FLAT for each in declared.methods)
    if not (is_used and is_alone and is_flat) or semantics.facts.sets_option("validateUnknown"):
        return
    if any(each.values.keys() - {"prefix"} for each in declared.annotations):
        return

    keys = [f"{prefix}.{'-'.join(words_of(each.name)).lower()}" for each in declared.methods]
    for name in properties.names:
        is_under = name.startswith(f"{prefix}.") and COMPUTED not in prefix
        is_known = name in keys or (re.search("[0-9]", name) and folded(name) in map(folded, keys))
        if is_under and not is_known and (entry := properties.effective(name, None)):
            yield Finding(
                entry.key,
                f"{owner.name.value} maps the prefix {quoted(prefix)}, but not this key",
                nearest(name, keys),
                subject=name,
                related=((owner.name, "the mapping"),),
            )


def _empty_defaults(owner: ManagedClass, semantics: Semantics) -> Iterator[Finding]:
    from kit.semantics.registration import classes_in

    is_builder = "RouteBuilder" in owner.types and "ConfigProperty" in owner.inner_annotations
    classes = classes_in(owner.name.source, semantics) if is_builder else []
    members = (it for each in classes if each.name == owner.name for it in each.members)
    for given in (it for each in members if each.type == "String" for it in each.annotations):
        names, defaults = given.values.get("name", ()), given.values.get("defaultValue", ())
        is_empty = given.name == "ConfigProperty" and names and defaults and not defaults[0].value
        if (
            is_empty
            and not semantics.facts.sets_option(f"{names[0].value}=")
            and not semantics.properties.definitions(names[0].value)
        ):
            message = "Quarkus takes an empty default for a missing value"
            yield Finding(defaults[0], message, "use Optional<String>", subject=names[0].value)


@also("missing-dependency")
def missing_driver(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Spring Boot makes a DataSource whenever its JDBC starter is there."""
    build = semantics.application.build
    used = {each.artifact for each in build.dependencies if each.scope != "test"} if build else ()
    users = whole.of_component("sql", "jdbc", "spring-jdbc")
    if users and "spring-boot-starter-jdbc" in used and _configures_data_source(semantics):
        jars, url = semantics.jars(), semantics.properties.effective("spring.datasource.url", None)
        found = re.match(r"jdbc:(\w+):", url.value.value) if url else None
        package = DRIVER_PACKAGES.get(found[1]) if found else None
        if url and found and package and not jars.has_package(package):
            message = f"the build has no JDBC driver for {found[1]}"
            related = ((users[0].uri.scheme, "this needs the database"),)
            yield Finding(url.value, message, subject=found[1], related=related)
        elif (
            not url
            and has_only_platforms(semantics)
            and not any(map(jars.has_package, EMBEDDED_DATABASES))
        ):
            message = "the build has no JDBC driver, so Spring Boot can't make a DataSource"
            yield Finding(users[0].uri.scheme, message, subject="JDBC driver")


def _configures_data_source(semantics: Semantics) -> bool:
    facts = semantics.facts
    if facts.uses_name("DataSource") or facts.sets_option(
        "autoconfigure", "driverClassName", "jndi"
    ):
        return False
    is_whole = container(semantics) is not None and not profile_dependencies(semantics)
    return is_whole and semantics.jars().is_complete
