"""Rules about the dependency injection of Spring Boot and Quarkus, which fails the whole start."""

from collections.abc import Iterator

from kit.catalog_data import behaviours
from kit.catalog_data.frameworks import CONFIGURED_BY_MODULE, NEVER_CONFIGURED
from kit.project.binding import Runtime
from kit.routes.code_records import InjectionPoint
from kit.semantics.container import (
    SCOPES,
    WITHOUT_EFFECT,
    Container,
    ManagedBean,
    Presence,
    container,
    has_only_platforms,
    qualifier_of,
    simple_name,
)
from kit.semantics.java_sources import managed_class
from kit.semantics.model import Semantics
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, nearest, quoted, rule
from kit.workspace.query_group import memoised

_PLAIN = {"Autowired", "Inject", "Qualifier", "Named", *WITHOUT_EFFECT}
_VALUES = ("String", "int", "long", "boolean", "double", "Integer", "Long", "Boolean", "Double")


@rule("unresolved-injection", Level.ERROR)
def unresolved_injection(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """Spring Boot or Quarkus can't inject a bean, so the application doesn't start.

    No bean may have the type or the qualifier, or several may. Spring Boot also refuses beans that
    need each other, and two beans of one name. Quarkus refuses such names too, and a bean with two
    scopes. A bean whose profile or condition is off counts as missing. kit checks only an
    application of one module whose beans are all declared by annotations in Java.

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
    ```java file=src/main/java/shop/Orders.java
    package shop;

    @SpringBootApplication
    public class Orders extends RouteBuilder {
        @Autowired Prices prices;

        public void configure() { from("timer:tick").bean(prices); }
    }
    ```
    ```java wrong file=src/main/java/shop/Prices.java
    package shop;

    public class Prices {}
    ```
    ```java right file=src/main/java/shop/Prices.java
    package shop;

    @Component
    public class Prices {}
    ```
    """
    return iter(_findings(semantics))


@memoised
def _findings(semantics: Semantics) -> list[Finding]:
    known = container(semantics)
    is_spring = semantics.runtime is Runtime.SPRING_BOOT
    if known is None or semantics.facts.sets_option("lazyInitialization"):
        return []

    found = []
    certain = [each for each in known.beans if each.presence is Presence.CERTAIN]
    for bean in certain:
        for point in filter(_is_required, bean.points):
            found.append(_unresolved(point, bean, known, semantics))
    found += map(_without_constructor, certain if is_spring else ())
    found += (_refused_class(each, semantics) for each in certain if is_spring)
    if is_spring and not semantics.facts.sets_option("allowCircularReferences"):
        found.append(_cycle(certain, known))
    if not is_spring:
        found += _refused_by_quarkus(certain, known)
    if is_spring and not semantics.facts.sets_option("allowBeanDefinitionOverriding"):
        found += _repeated_names(certain)
    return list(filter(None, found))


def _refused_by_quarkus(beans: list[ManagedBean], known: Container) -> Iterator[Finding]:
    named: dict[str, ManagedBean] = {}
    for bean in beans:
        scopes = sorted(SCOPES[Runtime.QUARKUS].intersection(bean.annotations))
        is_value = bean.producer is not None and not bean.types.isdisjoint(_VALUES)
        is_named_value = is_value and "Named" in bean.annotations
        if len(scopes) > 1:
            message = f"{bean.at.value} has more than one scope: {', '.join(scopes)}"
            yield Finding(bean.at, message, "keep one", subject=bean.at.value)
        elif scopes == ["ApplicationScoped"] and is_named_value:
            message = f"Quarkus can't make a proxy for the type of {bean.at.value}"
            yield Finding(bean.at, message, "use @Singleton", subject=bean.at.value)

        is_named = "Named" in bean.annotations and COMPUTED not in bean.name
        other = named.setdefault(bean.name, bean) if is_named else bean
        # An alternative, which is never certain, would settle it.
        rivals = (each for each in known.beans if each.name == bean.name)
        if other is not bean and all(each.presence is Presence.CERTAIN for each in rivals):
            message = f"two beans have the name {quoted(bean.name)}, which Quarkus refuses"
            related = ((other.at, "the other bean"),)
            yield Finding(bean.at, message, "rename one", subject=bean.name, related=related)


def _without_constructor(bean: ManagedBean) -> Finding | None:
    owner, counts = bean.owner, [count for _, count in bean.owner.constructors]
    is_chosen = not owner.inner_annotations.isdisjoint(("Autowired", "Inject"))
    if bean.producer or is_chosen or len(counts) < 2 or 0 in counts:
        return None
    message = f"{owner.name.value} has several constructors, and nothing says which one to use"
    return Finding(owner.name, message, "add @Autowired to one", subject=owner.name.value)


def _is_required(point: InjectionPoint) -> bool:
    is_plain = point.annotations.keys() <= _PLAIN and not point.annotations.get("Autowired")
    return bool(point.type) and is_plain and qualifier_of(point.annotations) not in ("", COMPUTED)


def _matches(point: InjectionPoint, known: Container) -> list[ManagedBean]:
    wanted = qualifier_of(point.annotations)
    return [
        each
        for each in known.candidates(point)
        if each.presence
        and (wanted in (None, each.name, qualifier_of(each.annotations)) or COMPUTED in each.name)
    ]


def _unresolved(
    point: InjectionPoint, bean: ManagedBean, known: Container, semantics: Semantics
) -> Finding | None:
    matches, name = _matches(point, known), simple_name(point.type)
    if len(matches) == 1 and (finding := _switched_off(point, matches[0], known, semantics)):
        return finding
    if matches:
        return _ambiguous(point, [each for each in matches if each is not bean], semantics)

    candidates = known.candidates(point)
    if any(
        it in known.listed for each in candidates for it in (each.owner.name.value, *each.types)
    ):
        return None
    if name in known.listed or any(it.presence is Presence.PERHAPS for it in candidates):
        return None
    if point.type in _VALUES or _is_never_configured(point.type, semantics):
        is_alone = has_only_platforms(semantics) and not qualifier_of(point.annotations)
        return _missing(point, candidates, semantics) if is_alone else None

    own = managed_class(semantics, point.type)
    if own is None or _may_be_generated(own.name.value, known, semantics):
        return None
    is_library_type = "interface" in own.keywords and len(own.types) > 1
    return None if is_library_type else _missing(point, candidates, semantics)


def _switched_off(
    point: InjectionPoint, bean: ManagedBean, known: Container, semantics: Semantics
) -> Finding | None:
    name, own = simple_name(point.type), managed_class(semantics, point.type)
    if bean.presence is not Presence.PERHAPS or bean.producer or own is None:
        return None
    if name in known.listed or _may_be_generated(name, known, semantics):
        return None
    if "interface" in own.keywords and len(own.types) > 1:
        return None
    from kit.semantics.registration import classes_in
    from kit.semantics.switched_off import why_switched_off

    same = (it for it in classes_in(bean.at.source, semantics) if it.name == bean.at)
    cause = next((why_switched_off(each, semantics) for each in same), None)
    message, related = f"there is no bean of the type {name}: {cause}", ((bean.at, "the class"),)
    return Finding(point.name, message, subject=name, related=related) if cause else None


def _refused_class(bean: ManagedBean, semantics: Semantics) -> Finding | None:
    """Spring extends a `@Configuration` class that has `@Bean` methods."""
    owner = bean.owner
    if bean.producer or "final" not in owner.keywords or not owner.producers:
        return None
    if "Configuration" not in owner.annotations or semantics.facts.uses_name("proxyBeanMethods"):
        return None
    from kit.class_path.model import Access
    from kit.semantics.classes import source_class

    declared = source_class(semantics, owner.full_name, False)
    names = {each.name.value for each in owner.producers}
    methods = (it for it in declared.methods if it.name in names) if declared else ()
    if all(Access.STATIC in each.access for each in methods):
        return None
    message = f"Spring can't extend {owner.name.value}, because it is final"
    return Finding(owner.name, message, "remove final", subject=owner.name.value)


def _is_never_configured(java_type: str, semantics: Semantics) -> bool:
    if semantics.runtime is not Runtime.SPRING_BOOT:
        return False
    package = CONFIGURED_BY_MODULE.get(java_type)
    if package is None or semantics.release not in behaviours.SPRING_BOOT_4:
        return java_type in NEVER_CONFIGURED
    return semantics.jars().is_complete and not semantics.jars().has_package(package)


def _may_be_generated(name: str, known: Container, semantics: Semantics) -> bool:
    """A producer may make a subclass, and a scan such as MyBatis's may implement an interface."""
    from kit.semantics.classes import subclasses

    annotations = {each for bean in known.beans for each in bean.annotations}
    scans = {it for it in annotations if it.endswith("Scan")} - {"ConfigurationPropertiesScan"}
    heirs = map(simple_name, subclasses(semantics, name, False))
    return bool(scans) or not known.listed.isdisjoint(heirs)


def _missing(point: InjectionPoint, near: list[ManagedBean], semantics: Semantics) -> Finding:
    name, wanted = simple_name(point.type), qualifier_of(point.annotations)
    is_spring = semantics.runtime is Runtime.SPRING_BOOT
    message = f"{'Spring' if is_spring else 'Quarkus'} has no bean of the type {name}"
    related = tuple((each.at, each.absence or "this is not a bean") for each in near[:3])

    if wanted and (names := [each.name for each in near if each.presence]):
        message += f" that is named {quoted(wanted)}"
        return Finding(point.name, message, nearest(wanted, filter(None, names)), subject=wanted)
    if point.type in _VALUES:
        advice = f"to inject a property, add {'@Value' if is_spring else '@ConfigProperty'}"
    elif cause := next((each.absence for each in near if each.absence), None):
        message, advice = f"{message}: {cause}", "make it a bean in a scanned package"
    elif own := managed_class(semantics, point.type):
        advice = f"add {'@Component' if is_spring else '@ApplicationScoped'} to its class"
        related = related or ((own.name, "this is not a bean"),)
    else:
        advice = "declare one in a @Bean method"
    return Finding(point.name, message, advice, subject=name, related=related)


def _ambiguous(
    point: InjectionPoint, matches: list[ManagedBean], semantics: Semantics
) -> Finding | None:
    is_spring = semantics.runtime is Runtime.SPRING_BOOT
    is_open = any(
        it.presence is not Presence.CERTAIN or "Primary" in it.annotations for it in matches
    )
    if len(matches) < 2 or is_open or qualifier_of(point.annotations):
        return None
    if is_spring and any(each.name in (point.name.value, COMPUTED) for each in matches):
        return None
    if any("Identifier" in each.annotations for each in matches):
        return None
    # Types are compared by simple name, and a library may have a primary bean of its own type.
    name = simple_name(point.type)
    declared = semantics.facts.classes_named(name)
    if declared != (point.type,) and (declared or not has_only_platforms(semantics)):
        return None

    message = f"{len(matches)} beans have the type {name}, and nothing says which one to inject"
    advice = "add @Qualifier here, or @Primary to one" if is_spring else "add @Named here"
    related = tuple((each.at, "this is one of them") for each in matches[:5])
    return Finding(point.name, message, advice, subject=name, related=related)


def _cycle(beans: list[ManagedBean], known: Container) -> Finding | None:
    """Removes the beans that need no other, until only cycles and what leads to them are left."""
    needs: dict[int, list[tuple[InjectionPoint, ManagedBean]]] = {}
    for bean in beans:
        found = ((it, _matches(it, known)) for it in filter(_is_required, bean.points))
        needs[id(bean)] = [
            (point, matches[0])
            for point, matches in found
            if len(matches) == 1 and matches[0] is not bean and not matches[0].producer
            if matches[0].owner.full_name.rpartition(".")[0] == point.type.rpartition(".")[0]
            or matches[0].owner.name.value != simple_name(point.type)
        ]
    while ends := [key for key, it in needs.items() if all(id(to) not in needs for _, to in it)]:
        for key in ends:
            del needs[key]
    if not needs:
        return None

    path: dict[int, tuple[InjectionPoint, ManagedBean]] = {}
    key = next(iter(needs))
    while key not in path:
        path[key] = next(edge for edge in needs[key] if id(edge[1]) in needs)
        key = id(path[key][1])
    edges = list(path.values())[list(path).index(key) :]
    names = ", ".join(bean.at.value for _, bean in edges)
    related = tuple((point.name, f"this needs {bean.at.value}") for point, bean in edges[1:])
    message = f"these beans need each other, which Spring Boot refuses: {names}"
    return Finding(edges[0][0].name, message, "add @Lazy here", subject=names, related=related)


def _repeated_names(beans: list[ManagedBean]) -> Iterator[Finding]:
    """A `@Bean` method may replace a scanned class, except its own, or overload another method."""
    by_name: dict[str, list[ManagedBean]] = {}
    for bean in beans:
        for other in by_name.setdefault(bean.name, []):
            is_alike = (bean.producer is None) == (other.producer is None)
            if is_alike != (bean.owner is other.owner) and COMPUTED not in bean.name:
                message = f"two beans have the name {quoted(bean.name)}, which Spring Boot refuses"
                related = ((other.at, "the other bean"),)
                yield Finding(bean.at, message, "rename one", subject=bean.name, related=related)
                break
        by_name[bean.name].append(bean)
