"""The beans that Spring or CDI makes of the main sources."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import chain

from kit.catalog_data import behaviours
from kit.project.binding import Runtime
from kit.project.layout import TRANSLATED_SUFFIXES
from kit.record import Record
from kit.routes.code_records import Annotations, InjectionPoint, ManagedClass, Producer
from kit.semantics.absence import runs_by_itself
from kit.semantics.java_sources import main_sources_with, managed_classes
from kit.semantics.model import Semantics
from kit.sources.source import Source
from kit.sources.text import COMPUTED, Text
from kit.workspace.query_group import memoised

SCOPES = {
    Runtime.SPRING_BOOT: {
        *("Component", "Service", "Repository", "Configuration", "Controller", "RestController"),
        "SpringBootApplication",
    },
    Runtime.QUARKUS: {"ApplicationScoped", "Singleton", "Dependent", "RequestScoped"},
    Runtime.MAIN: set(),
}
"""The annotations that make a bean of a class."""

WITHOUT_EFFECT = {
    *("Deprecated", "SuppressWarnings", "FunctionalInterface", "Override", "SafeVarargs"),
    *("Slf4j", "Log", "Log4j2", "JBossLog", "CommonsLog", "Getter", "RequiredArgsConstructor"),
    *("RegisterForReflection", "Unremovable", "Order", "Transactional", "Validated", "Handler"),
    *("Header", "Body", "ExchangeProperty", "PostConstruct", "PreDestroy"),
}
"""These neither make a bean, nor keep one from being made, nor fill a field."""

INJECTING = {"Autowired", "Inject", "Value", "ConfigProperty", "Qualifier", "Named", "Identifier"}

_PLATFORMS = ("org.apache.camel", "org.springframework.boot", "io.quarkus", "com.h2database")
_NAMING = ("Named", "Identifier", "Qualifier")
_NO_BEAN_ALONE = {"ConfigurationProperties", "BindToRegistry", "Primary"}
_SETTINGS = {"EnableConfigurationProperties", "ConfigurationPropertiesScan", "EnableScheduling"}
_SETTINGS |= {"EnableTransactionManagement", "EnableAsync", "PropertySource", "Import"}

# With these, code or XML declares or removes beans in ways that kit doesn't follow.
_OTHER_WAYS = (
    *("BeanDefinition", "BeanRegistrar", "registerBean", "registerSingleton", "ImportResource"),
    *("FactoryBean", "BeanFactoryPostProcessor", "ImportSelector", "includeFilters"),
    *("excludeFilters", "SyntheticBean", "BuildCompatibleExtension", "ResolvableDependency"),
)


class Presence(IntEnum):
    NEVER = 0
    PERHAPS = 1
    CERTAIN = 2


class ManagedBean(Record, frozen=True):
    at: Text
    name: str
    types: frozenset[str]
    annotations: Annotations
    points: tuple[InjectionPoint, ...]
    presence: Presence
    owner: ManagedClass
    producer: Producer | None = None
    absence: str = ""
    """Why a class that looks like a bean is none."""


class Container(Record, frozen=True):
    beans: tuple[ManagedBean, ...]
    by_type: dict[str, list[ManagedBean]]
    listed: frozenset[str]
    """The classes that annotations name, or that a producer may return under another type."""

    def candidates(self, point: InjectionPoint) -> list[ManagedBean]:
        return self.by_type.get(simple_name(point.type), [])


def simple_name(java_type: str) -> str:
    return java_type.replace("$", ".").rpartition(".")[2]


def qualifier_of(annotations: Annotations) -> str | None:
    return next((annotations[each] for each in _NAMING if each in annotations), None)


def ignores_javax(semantics: Semantics) -> bool:
    return semantics.runtime is not Runtime.SPRING_BOOT or (
        semantics.release in behaviours.SPRING_BOOT_4
    )


@memoised
def container(semantics: Semantics) -> Container | None:
    """Returns None unless the application's Java sources declare all of its own beans."""
    scopes = SCOPES[semantics.runtime]
    if not scopes or semantics.is_snippet or semantics.application.build is None:
        return None
    if not _is_whole(semantics):
        return None

    parts = [_beans_in(source, semantics) for source in main_sources_with(semantics, "@")]
    beans = tuple(chain.from_iterable(parts))
    classes = [bean.owner for bean in beans if bean.producer is None]
    by_type: dict[str, list[ManagedBean]] = {}
    for bean in beans:
        for name in bean.types:
            by_type.setdefault(name, []).append(bean)

    listed = {name for each in classes for name in each.listed}
    for producer in (it for each in classes for it in each.producers):
        listed |= producer.mentions - producer.types
    return Container(beans, by_type, frozenset(listed))


@memoised
def has_only_platforms(semantics: Semantics) -> bool:
    """Whether the build names no library that could declare beans of its own."""
    build = semantics.application.build
    groups = (it.group for it in build.dependencies if it.scope != "test") if build else ()
    return all(group.startswith((*_PLATFORMS, "com.fasterxml.jackson")) for group in groups)


def is_removed_as_unused(declared: ManagedClass, semantics: Semantics) -> bool:
    """Quarkus removes an unnamed bean that nothing injects, even if a route names its class."""
    scopes = SCOPES[Runtime.QUARKUS]
    if semantics.runtime is not Runtime.QUARKUS or scopes.isdisjoint(declared.annotations):
        return False
    is_plain = declared.annotations.keys() <= (WITHOUT_EFFECT - {"Unremovable"}) | scopes
    is_plain &= declared.inner_annotations <= WITHOUT_EFFECT | INJECTING
    if not is_plain or len(declared.types) != 1:
        return False
    is_unused = _is_never_injected(semantics, declared.full_name)
    return is_unused and not semantics.facts.has_subclass(declared.name.value)


@memoised
def _is_never_injected(semantics: Semantics, full_name: str) -> bool:
    known = container(semantics)
    if known is None:
        return False
    return all(it.type not in ("", full_name) for each in known.beans for it in each.points)


@memoised
def _is_whole(semantics: Semantics) -> bool:
    facts, keys = semantics.facts, semantics.properties.names
    is_translated = any(it.path.suffix in TRANSLATED_SUFFIXES for it in semantics.application.files)
    if is_translated or semantics.modules() or semantics.has_unread_routes():
        return False
    if facts.uses_name(*_OTHER_WAYS) or any(key.startswith("quarkus.arc.") for key in keys):
        return False
    has_lists = semantics.resources.has_files("src/main/resources/META-INF/spring*")
    return not has_lists and runs_by_itself(semantics)


def _beans_in(source: Source, semantics: Semantics) -> list[ManagedBean]:
    def compute() -> list[ManagedBean]:
        classes = managed_classes(source, semantics)
        return [bean for each in classes for bean in _beans_of(each, semantics)]

    return semantics.queries.get((_beans_in, str(source.path)), compute, given=source)


def _beans_of(declared: ManagedClass, semantics: Semantics) -> Iterator[ManagedBean]:
    presence, absence = _presence(declared, semantics)
    annotations, scopes = declared.annotations, SCOPES[semantics.runtime]
    given = (annotations.get(each) for each in (*sorted(scopes), *_NAMING))
    name = declared.name.value
    usual = name if name[:2].isupper() else name[:1].lower() + name[1:]
    usual = COMPUTED if "nested" in declared.keywords else usual
    if semantics.runtime is Runtime.QUARKUS:
        usual = name[:1].lower() + name[1:] if "Named" in annotations else ""
    yield ManagedBean(
        declared.name,
        next(filter(None, given), usual),
        declared.types,
        annotations,
        declared.points,
        presence,
        declared,
        absence=absence,
    )

    is_inherited = declared.producers and semantics.facts.has_subclass(name)
    of_owner = Presence.PERHAPS if is_inherited else presence
    for each in declared.producers:
        is_plain = each.annotations.keys() <= {"Bean", "Produces", "Primary", *_known(semantics)}
        yield ManagedBean(
            each.name,
            _name_of(each),
            each.types,
            each.annotations,
            each.points,
            of_owner if is_plain else min(of_owner, Presence.PERHAPS),
            declared,
            each,
            f"{name}, which declares it, is not a bean",
        )


def _name_of(producer: Producer) -> str:
    annotations, name = producer.annotations, producer.name.value
    if given := annotations.get("Bean") or annotations.get("Named"):
        return given
    # CDI names a getter after its property.
    return COMPUTED if "Named" in annotations and name.startswith(("get", "is")) else name


def _known(semantics: Semantics) -> set[str]:
    return {*SCOPES[semantics.runtime], *WITHOUT_EFFECT, *_NAMING, *_SETTINGS, *_NO_BEAN_ALONE}


def _presence(declared: ManagedClass, semantics: Semantics) -> tuple[Presence, str]:
    is_spring = semantics.runtime is Runtime.SPRING_BOOT
    names = set(declared.annotations)
    if ignores_javax(semantics):
        names = {each for each in names if not each.startswith("javax.")}
    if names - _known(semantics) or (is_spring and "Named" in names):
        return Presence.PERHAPS, ""

    if not names.isdisjoint(SCOPES[semantics.runtime]):
        if declared.keywords & {"abstract", "interface"}:
            return Presence.PERHAPS, ""
        if cause := _why_not_scanned(declared, semantics) if is_spring else None:
            return Presence.NEVER, cause
        is_inner = "nested" in declared.keywords
        return Presence.PERHAPS if is_inner else Presence.CERTAIN, ""

    is_bound = "ConfigurationProperties" in names
    if is_bound and semantics.facts.has_annotation("ConfigurationPropertiesScan"):
        return Presence.PERHAPS, ""
    # A member such as an observer, or a supertype, may make a bean of the class.
    others = declared.inner_annotations - WITHOUT_EFFECT - INJECTING - {"Bean"}
    if others or ("interface" in declared.keywords and len(declared.types) > 1):
        return Presence.PERHAPS, ""
    return Presence.NEVER, ""


def _why_not_scanned(declared: ManagedClass, semantics: Semantics) -> str | None:
    from kit.semantics.registration import classes_in, why_not_found

    same = (it for it in classes_in(declared.name.source, semantics) if it.name == declared.name)
    causes = filter(None, (why_not_found(each, semantics) for each in same))
    return next((cause for cause, _ in causes), None)
