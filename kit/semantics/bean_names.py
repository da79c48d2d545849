"""What the name of a missing bean shows: whose it can be, and which bean was meant."""

import re
from typing import TYPE_CHECKING

from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.spellings import words_of
from kit.workspace.query_group import memoised

if TYPE_CHECKING:
    from kit.class_path.model import Annotation, JavaClass

# kit reads every name that these give to a bean. Any other annotation may give one too.
_UNDERSTOOD = """
    Component Service Repository Configuration Bean Named Identifier BindToRegistry Produces
    ApplicationScoped Singleton Dependent RequestScoped Unremovable RegisterForReflection Startup
    Primary Lazy Scope Order DependsOn Profile Transactional Validated Override Deprecated
    SuppressWarnings FunctionalInterface Slf4j Log Log4j2 JBossLog CommonsLog Getter Setter Data
    ToString RequiredArgsConstructor AllArgsConstructor NoArgsConstructor
"""
# With these, a class becomes a bean although it has no annotation.
_SCANS = ("includeFilters", "ClassPathBeanDefinitionScanner", "MapperScan", "registerBean")

# The names that Spring Boot, Quarkus and well-known libraries give to beans consist of these.
_LIBRARY_WORDS = """
    admin amqp application artemis async batch bean cache caching camel cassandra chat context
    conversion cxf data default details elasticsearch embedding entity environment explorer flyway
    gson hazelcast http influx instance jackson jdbc jms job jpa json jta kafka launcher ldap
    liquibase mail mandatory message messaging meter micrometer mongo mvc named neo never new not
    object operator parameter parameters pooled producer prometheus propagation pulsar quartz rabbit
    reactive redis repository required requires rest service source spring sql ssl stream string
    supported supports system task transaction user validator vertx web connection s sqs sns
"""
_ONE_WORD_NAMES = ("cxf", "environment", "flyway", "gson", "jsonb", "liquibase", "mongo", "vertx")
_LIBRARY_KINDS = """
    bridge builder client driver encoder endpoint executor factory indicator manager mapper model
    operations properties registry scheduler sender store template
"""

# These Java calls and annotations declare no bean under the name that they are given.
_REFERRING = re.compile(
    r"(?:.*\.)?(?:bean|method|process|policy|transacted|(?:un)?marshal|errorHandler|onPrepare"
    r"|aggregationStrategy|\w*[eE]xecutorService|\w+Repository|\w+Ref|getBean|lookupByName\w*"
    r"|BeanInject|DependsOn|routeId|id|log|build|threadName)"
)


def is_library_name(name: str) -> bool:
    """Whether the name is like `jmsConnectionFactory`, with no word of the application's own."""
    if len(words_of(name)) == 1:
        return name in _ONE_WORD_NAMES
    known = f"{_LIBRARY_WORDS} {_LIBRARY_KINDS}".split()
    return all(word in known or word.isdigit() for word in words_of(name))


def is_library_kind(name: str) -> bool:
    """Whether the name ends like those of the objects that libraries make, as `acmeClient` does."""
    return "".join(words_of(name)[-1:]) in _LIBRARY_KINDS.split()


@memoised
def may_be_named_after_code(semantics: Semantics, name: str) -> bool:
    """Whether a framework may make a bean of this name out of a class or a method."""
    facts, capitalised = semantics.facts, name[:1].upper() + name[1:]
    if facts.declares_type(capitalised) and not namesake_class(semantics, name):
        return True
    if capitalised.endswith("Impl") and facts.declares_type(capitalised.removesuffix("Impl")):
        return not facts.declares_type(capitalised)

    for method in filter(facts.count_methods, (name, f"get{capitalised}")):
        classes = (each for file in facts.files_naming(method) for each in file.classes)
        found = [it for each in classes for it in each.methods if it.name == method]
        is_read = len(found) >= facts.count_methods(method)
        if not is_read or not all(_are_understood(each.annotations) for each in found):
            return True
    return False


@memoised
def namesake_class(semantics: Semantics, name: str) -> str | None:
    """Returns the class that the name is derived from, if that is surely no bean of this name."""
    facts, simple = semantics.facts, name[:1].upper() + name[1:]
    classes = (each for file in facts.files_declaring(simple) for each in file.classes)
    found = [it for it in classes if f".{it.name}".replace("$", ".").endswith(f".{simple}")]
    is_sure = found and all(map(_is_plain, found)) and not facts.uses_name(*_SCANS)
    return found[0].name if is_sure else None


def _is_plain(declared: "JavaClass") -> bool:
    """Frameworks implement interfaces that extend their own, as Spring Data does."""
    is_implemented = declared.is_abstract and declared.interfaces
    is_java = not (declared.superclass or "").startswith("<")
    return is_java and not is_implemented and _are_understood(declared.annotations)


def _are_understood(annotations: "tuple[Annotation, ...]") -> bool:
    names = {each.type.rpartition(".")[2] for each in annotations}
    return all(it in _UNDERSTOOD.split() or it.startswith("ConditionalOn") for it in names)


def is_used_by_name(name: str, semantics: Semantics) -> bool:
    """Whether a URI or a call in the main sources refers to a bean by this name."""
    facts = semantics.facts
    is_in_uri = facts.has_text(f"#{name}", f"bean:{name}", f"jdbc:{name}", f"ref:{name}")
    return is_in_uri or any(
        at.value == name and _REFERRING.fullmatch(call) for at, call in facts.placed_literals(name)
    )


def may_be_bound_by_code(name: Text, semantics: Semantics) -> bool:
    """Whether code binds the name, or passes it to a method that may."""
    facts = semantics.facts_for(name)
    if any(facts.calls(each, name.value) for each in ("bind", "Named", "Identifier")):
        return True
    if facts.count_literals(name.value) < 2:
        return False  # The only literal may be this reference.
    calls = (call for at, call in facts.placed_literals(name.value) if at.value == name.value)
    return not all(map(_REFERRING.fullmatch, calls))


@memoised
def is_in_plain_spring_file(semantics: Semantics, name: str, in_tests: bool) -> bool:
    """Whether a Spring file without routes, whose beans kit doesn't list, has the name."""
    facts = semantics.facts_with_tests if in_tests else semantics.facts
    sources = (each for each in facts.sources_naming(name) if each.path.suffix == ".xml")
    files = map(semantics.facts_in, sources)
    plain = (it for it in files if it.has_name("beans") and not it.has_name("camelContext"))
    lines = (line for each in plain if not each.has_name("route") for line in each.lines_with(name))
    return any(name in re.split(r"[\s,;]+", line) for line in lines)
