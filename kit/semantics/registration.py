"""Decides which classes of the sources Spring Boot, Quarkus or Camel Main finds on its own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from kit.catalog_data import behaviours
from kit.project.binding import Runtime
from kit.project.layout import TRANSLATED_SUFFIXES
from kit.routes.java_dsl.annotated_classes import (
    AnnotatedClass,
    annotated_classes,
    may_create,
    packages_given_to_main,
)
from kit.routes.java_dsl.syntax import java_file
from kit.semantics.java_sources import is_main_java
from kit.semantics.libraries import module_facts
from kit.semantics.model import Semantics
from kit.semantics.whole_application import bound_file
from kit.sources.source import Source, UnreadableError
from kit.sources.text import COMPUTED, Text
from kit.spellings import folded
from kit.workspace.query_group import memoised
from kit.workspace.stored_results import stored

_STEREOTYPES = frozenset(
    {"Component", "Service", "Repository", "Configuration", "Controller", "RestController"}
)
_DECLARING = ("ApplicationScoped", "Singleton", "Dependent", "Produces")
_KEEPING = ("Unremovable", "Named", "Startup")
_KEPT_TYPES = (
    "RouteBuilder Component DataFormat Language Predicate DefaultProducer Strategy Observes"
)

# Any other annotation, such as the project's own, may make a bean of its class.
_PLAIN_ANNOTATIONS = """
    Deprecated SuppressWarnings Slf4j Log Log4j2 JBossLog CommonsLog Getter Setter Data ToString
    RequiredArgsConstructor AllArgsConstructor NoArgsConstructor RegisterForReflection Unremovable
    Profile Order DependsOn ConditionalOnProperty
"""
_PLAIN_ON_MEMBERS = {"Inject", "ConfigProperty", "Named", "Override", "Handler", "Header", "Body"}
_SPRING_SCANS = ("SpringBootApplication", "ComponentScan")
_SPRING_LISTS = (
    "META-INF/spring.factories",
    "META-INF/spring/org.springframework.boot.autoconfigure.AutoConfiguration.imports",
)

# With these, code or XML finds classes in ways that kit doesn't follow.
_OWN_SCANS = """
    includeFilters ComponentScans ClassPathScanningCandidateComponentProvider Reflections ClassGraph
    ClassPathBeanDefinitionScanner ServiceLoader component-scan packageScan findImplementations
    withBasePackageScan setBasePackageScan
"""


def classes_in(source: Source, semantics: Semantics) -> list[AnnotatedClass]:
    """Returns the top-level classes of a Java file in the main sources of a build."""
    application = semantics.application
    if application.build and is_main_java(source, semantics) and not semantics.is_snippet:
        with suppress(UnreadableError):  # The file's own finding says so.
            compute = partial(annotated_classes, source, application.workspace)
            read = partial(stored, application.workspace, list[AnnotatedClass], compute)
            return semantics.queries.get((classes_in, source.path), read, given=source)
    return []


def _annotation_names(declared: AnnotatedClass) -> set[str]:
    """Returns the names of the class's annotations, except those that never make it a bean."""
    return {each.name for each in declared.annotations}.difference(_PLAIN_ANNOTATIONS.split())


def is_managed(declared: AnnotatedClass) -> bool:
    """Returns whether the runtime creates the class or a subclass, and fills its members."""
    injections = (each for each in declared.all_annotations() if each.name == "PropertyInject")
    return declared.is_builder or bool(_annotation_names(declared)) or any(injections)


def why_not_found(declared: AnnotatedClass, semantics: Semantics) -> tuple[str, str] | None:
    """Returns why the runtime doesn't find a class, and what to do. None means that it may."""
    if "abstract" in declared.keywords:
        return None
    if semantics.runtime is Runtime.QUARKUS:
        cause = _unknown_to_quarkus(declared, semantics)
    elif semantics.runtime is Runtime.SPRING_BOOT:
        cause = _unknown_to_spring(declared, semantics)
    else:
        cause = _unknown_to_main(declared, semantics)
    if not cause and declared.is_builder and not _annotation_names(declared):
        cause = _unlike_other_builders(declared, semantics)
    return cause if cause and not _is_added_by_code(semantics, declared.name.value) else None


def _unknown_to_spring(declared: AnnotatedClass, semantics: Semantics) -> tuple[str, str] | None:
    names, packages = _annotation_names(declared), _spring_packages(semantics)
    if not packages or not names <= _STEREOTYPES:
        return None
    if not names:
        return ("it is not a Spring bean", "add @Component") if declared.is_builder else None
    if _is_within(declared.package, packages):
        return None
    return f"Spring only scans {', '.join(packages)}", "move it there, or set scanBasePackages"


def _unknown_to_quarkus(declared: AnnotatedClass, semantics: Semantics) -> tuple[str, str] | None:
    """Mirrors CamelProcessor, which discovers the public builders that are not beans."""
    if not declared.is_builder or _annotation_names(declared) or _may_be_cdi_bean(declared):
        return None
    if "public" not in declared.keywords:
        return "it is neither public nor a CDI bean", "make it public"

    switches = semantics.properties.definitions("quarkus.camel.routes-discovery.enabled")
    values = {it.value.value.strip() for it in switches if not semantics.in_tests(it.key)}
    if values == {"false"} and not any(each.profiles for each in switches):
        return "it is not a CDI bean, and routes discovery is off", "add @ApplicationScoped"
    return None


def _unknown_to_main(declared: AnnotatedClass, semantics: Semantics) -> tuple[str, str] | None:
    given = _main_packages(semantics) if declared.is_builder else ()
    packages = tuple(filter(None, given))
    if not given or _is_within(declared.package, packages):
        return None
    scanned = f"only scans {', '.join(packages)}" if packages else "scans no package"
    return f"Camel Main {scanned}", "call addRoutesBuilder, or set camel.main.basePackageScan"


def _unlike_other_builders(
    declared: AnnotatedClass, semantics: Semantics
) -> tuple[str, str] | None:
    """A library has no launcher, but its other builders show that it counts on Spring's scan."""
    if not is_only_plain_builder(semantics):
        return None
    return "it is not a Spring bean, unlike the module's other builders", "add @Component"


def is_only_plain_builder(semantics: Semantics) -> bool:
    """Whether all builders but one are Spring's components."""
    return semantics.facts.has_name("stereotype") and _plain_builders(semantics) == 1


@memoised
def _plain_builders(semantics: Semantics) -> int:
    """Counts the builders with no annotation, if at least three others are Spring's components."""
    sources = (file.source for file in semantics.contents.files if file.is_compiled and file.steps)
    classes = (each for source in sources for each in classes_in(source, semantics))
    builders = (it for it in classes if it.is_builder and "abstract" not in it.keywords)
    names = list(map(_annotation_names, builders))
    is_customary = sum(not each.isdisjoint(_STEREOTYPES) for each in names) >= 3
    return names.count(set()) if is_customary else 0


def _is_within(package: str, scanned: tuple[str, ...]) -> bool:
    is_unknown = any(mark in each for each in scanned for mark in (COMPUTED, "{", "*"))
    return is_unknown or any(not it or f"{package}.".startswith(f"{it}.") for it in scanned)


@memoised
def _spring_packages(semantics: Semantics) -> tuple[str, ...]:
    """Returns the packages that Spring scans. A library, which has no launcher, has none."""
    if not semantics.facts.has_annotation("SpringBootApplication"):
        return ()
    sources = {each for name in _SPRING_SCANS for each in semantics.facts.sources_naming(name)}
    if any(source.path.suffix in TRANSLATED_SUFFIXES for source in sources):
        return ()  # Only the annotations in Java are evaluated.
    classes = (each for source in sources for each in classes_in(source, semantics))
    return tuple(sorted({package for each in classes for package in _scanned_by(each)}))


def _scanned_by(declared: AnnotatedClass) -> Iterator[str]:
    for annotation in declared.annotations:
        if annotation.name not in _SPRING_SCANS:
            continue

        packages = []
        for key, texts in annotation.values.items():
            if key in ("value", "basePackages", "scanBasePackages"):
                packages += " ".join(it.value for it in texts).replace(",", " ").split()
            elif key in ("basePackageClasses", "scanBasePackageClasses"):
                packages += [it.value.rpartition(".")[0] for it in texts]
        yield from packages or [declared.package]


@memoised
def _main_packages(semantics: Semantics) -> tuple[str, ...]:
    """Returns the packages that Camel Main scans, and "" for a launcher that names none."""
    properties, workspace = semantics.properties, semantics.application.workspace
    packages: set[str] = set()
    for key in properties.names:
        if folded(key) == "camel.main.basepackagescan":
            values = (each.value.value for each in properties.definitions(key))
            packages.update(",".join(values).replace(",", " ").split())

    for source in semantics.facts.sources_naming("Main"):
        if source.path.suffix == ".java":
            with suppress(UnreadableError):
                packages.update(packages_given_to_main(source, workspace))
    return tuple(sorted(packages))


@memoised
def _is_added_by_code(semantics: Semantics, name: str) -> bool:
    """Returns whether code or configuration may register the class of this simple name."""
    workspace = semantics.application.workspace
    with suppress(UnreadableError):
        for source in sorted(semantics.facts.sources_naming(name), key=lambda each: each.path):
            if source.path.suffix != ".java" or may_create(java_file(source, workspace), name):
                return True

        lists = filter(None, map(semantics.resources.find, _SPRING_LISTS))
        modules = (facts for _, facts in module_facts(semantics, False))
        return (
            any(name in semantics.resources.source(path).text for path in lists)
            or any(it.has_name(name) or it.has_annotation("ComponentScan") for it in modules)
            or _has_own_scan(semantics)
        )
    return True


@memoised
def _has_own_scan(semantics: Semantics) -> bool:
    facts = semantics.facts
    if any(map(facts.has_name, _OWN_SCANS.split())):
        return True
    # A class whose name is computed can be any class.
    if facts.calls("addRoutes") and (facts.calls("forName") or facts.calls("loadClass")):
        return True
    contexts = semantics.facts.sources_naming("camelContext")
    xml = (semantics.facts_in(source) for source in contexts if source.path.suffix == ".xml")
    return any(each.has_name("package") for each in xml)


def unregistered_beans(source: Source, semantics: Semantics) -> Iterator[tuple[Text, str, str]]:
    """Yields each bean name in a class that the runtime drops, with the cause and the remedy."""
    for declared in classes_in(source, semantics):
        if semantics.runtime is Runtime.QUARKUS:
            yield from _dropped_by_quarkus(declared, semantics)
        elif semantics.runtime is Runtime.SPRING_BOOT and not declared.is_builder:
            cause = why_not_found(declared, semantics)
            if cause:
                yield declared.name, *cause


def _dropped_by_quarkus(
    declared: AnnotatedClass, semantics: Semantics
) -> Iterator[tuple[Text, str, str]]:
    names = _annotation_names(declared)
    if names and names <= {"Named", "Identifier"} and not _may_be_cdi_bean(declared):
        if not _is_added_by_code(semantics, declared.name.value):
            yield declared.name, "a name without a scope makes no CDI bean", "add @Singleton"
    elif _removes_identified_beans(semantics):
        for annotations in (declared.annotations, *(it.annotations for it in declared.members)):
            present = {each.name: each for each in annotations}
            is_bean = "Identifier" in present and not present.keys().isdisjoint(_DECLARING)
            if is_bean and present.keys().isdisjoint(_KEEPING):
                for name in present["Identifier"].values.get("value", ()):
                    if _is_unused(name, semantics):
                        yield name, "Quarkus removes it as unused", "add @Unremovable"


def is_plain_builder(declared: AnnotatedClass, semantics: Semantics) -> bool:
    """Returns whether Camel Quarkus creates the builder itself, outside the CDI container."""
    if not declared.is_builder or "abstract" in declared.keywords:
        return False
    is_bean = _annotation_names(declared) or _may_be_cdi_bean(declared)
    return not is_bean and not _is_added_by_code(semantics, declared.name.value)


def _may_be_cdi_bean(declared: AnnotatedClass) -> bool:
    """Returns whether a superclass or a member, such as a producer, may make the class a bean."""
    on_members = {each.name for member in declared.members for each in member.annotations}
    return bool(declared.inherited or on_members - _PLAIN_ON_MEMBERS)


@memoised
def _removes_identified_beans(semantics: Semantics) -> bool:
    if semantics.release not in behaviours.QUARKUS_REMOVES_IDENTIFIED_BEANS:
        return False
    is_configured = any(key.startswith("quarkus.arc.") for key in semantics.properties.names)
    return not is_configured and not any(map(semantics.facts.has_annotation, ("All", "Any")))


def _is_unused(name: Text, semantics: Semantics) -> bool:
    """Returns whether nothing injects the bean, and Camel Quarkus doesn't keep it for its type."""
    if semantics.facts_in(name.source).uses_name(*_KEPT_TYPES.split()):
        return False
    identifiers = [
        text.value
        for source in semantics.facts.sources_naming("Identifier")
        for declared in classes_in(source, semantics)
        for annotation in declared.all_annotations()
        if annotation.name == "Identifier"
        for text in annotation.values.get("value", ())
    ]
    return identifiers.count(name.value) == 1


@memoised
def is_named_by_route(semantics: Semantics, name: str) -> bool:
    """Returns whether a step of the main sources has the name as a word in one of its options."""
    word = re.compile(rf"(?<![\w/-]){re.escape(name)}(?![\w/-])")
    sources = semantics.facts.sources_naming(name)
    files = (bound_file(it, semantics) for it in semantics.contents.files if it.source in sources)
    steps = (visit.step for file in files for visit in file.visits if visit.step.name != "log")
    texts = (
        text.value
        for step in steps
        for text in (*step.options.values(), *(each.value for each in step.parameters))
    )
    return any(word.search(each) for each in texts)


def scanned_packages(semantics: Semantics) -> list[str]:
    """Returns the packages that Camel Main is certain to scan."""
    is_steered = semantics.facts.sets_option("basePackageScanEnabled", "javaRoutes")
    return [] if is_steered else list(filter(None, _main_packages(semantics)))
