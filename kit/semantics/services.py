"""Finds the services, such as a DataSource, that steps need and that nothing supplies."""

import re
from collections.abc import Iterator

from kit.catalog_data.requirements import SERVICES, AutoConfiguration, Service
from kit.errors import UnavailableError
from kit.project.application import Build
from kit.project.binding import CAMEL_GROUPS, Runtime
from kit.project.classpath import classpath
from kit.record import Record
from kit.routes.walk import Visit
from kit.semantics.absence import has_unseen_settings
from kit.semantics.build_steps import profile_dependencies
from kit.semantics.dependencies import is_launched, is_used_by_sibling, loading_of
from kit.semantics.facts import Facts
from kit.semantics.libraries import module_facts
from kit.semantics.model import Semantics
from kit.semantics.route_loading import Loading, RouteLoading
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import Text
from kit.spellings import folded
from kit.workspace.query_group import memoised

# With these, an application can supply an object without naming its type.
_BINDING_CALLS = (
    "bind",
    "bindToRegistry",
    "registerBean",
    "registerSingleton",
    "addService",
    "addComponent",
)
_BINDING_NAMES = ("Jndi", "jndi", "BeanDefinition", "BeanRegistrar", "FactoryBean", "factoryMethod")

# The table of services describes what these do.
_PLATFORMS = re.compile(r"org\.springframework(\.boot)?|io\.quarkus|org\.apache\.camel(\..*)?")


class MissingService(Record, frozen=True):
    service: Service
    user: str
    at: Text
    doubt: str | None
    """Why the service may be there all the same."""

    is_likely: bool = True
    """False if kit knows too little of the application to expect that the service is missing."""


def missing_services(whole: WholeApplication, semantics: Semantics) -> Iterator[MissingService]:
    """Yields each service that the main sources lack, at the first place that needs it."""
    loading = semantics.once(RouteLoading)
    for index, service in enumerate(SERVICES):
        users = [
            (user, at, loading_of(visit, loading))
            for user, at, visit in _users(service, whole, semantics)
            # Whoever installs a Kamelet or a Kubernetes resource also configures it.
            if not semantics.in_tests(at) and not visit.file.resource_kind
        ]
        users = [each for each in users if each[2] is not Loading.NEVER]
        if users and (verdict := _verdict(semantics, index)):
            user, at, loaded = min(users, key=lambda each: each[2] is not Loading.ALWAYS)
            doubt, is_likely = verdict
            if doubt is None and loaded is not Loading.ALWAYS:
                doubt = "this step may never be loaded"
            yield MissingService(service, user, at, doubt, is_likely)


def _users(
    service: Service, whole: WholeApplication, semantics: Semantics
) -> Iterator[tuple[str, Text, Visit]]:
    for visit in whole.named(*service.steps):
        if visit.step.options.keys().isdisjoint(service.options) and not visit.template:
            yield visit.step.name, visit.step.at, visit

    for bound in whole.of_component(*service.components):
        visit, scheme = bound.endpoint.visit, bound.scheme
        is_open = bound.partial or visit.template or scheme in semantics.bean_types
        is_given = any(each.option.name in service.options for each in bound.settings)
        keys = (f"camel.component.{scheme}.{option}" for option in service.options)
        if not (is_open or is_given or semantics.facts.sets_option(*keys)):
            yield scheme, bound.uri.scheme, visit


@memoised
def _verdict(semantics: Semantics, index: int) -> tuple[str | None, bool] | None:
    """Returns the doubt and whether the lack is likely, or None if the service is supplied."""
    service, build = SERVICES[index], semantics.application.build
    if _is_named(service, semantics.facts):
        return None
    if build is None:
        # Camel JBang makes a DataSource out of properties, and brings a saga service.
        hints = ("datasource", "forage.", "camel.cluster", "artemis", "qpid")
        is_hinted = semantics.facts.sets_option(*hints) or semantics.facts.names_libraries()
        is_fragment = not semantics.properties.names or semantics.runtime is not Runtime.MAIN
        if is_hinted or is_fragment or service.steps:
            return None
        return "another file may be run together with this one", not semantics.bean_types

    modules = [facts for _, facts in module_facts(semantics, in_tests=False)]
    if any(_is_named(service, facts) for facts in modules):
        return None

    ways = [it for it in service.auto_configurations if it.runtime is semantics.runtime]
    if any(_applies(way, build, modules, semantics) for way in ways):
        return None
    try:
        if _is_in_library(service, semantics):
            return None
    except UnavailableError as error:
        return str(error), False
    return _doubt(build, [semantics.facts, *modules], semantics)


def _is_named(service: Service, facts: Facts) -> bool:
    return facts.uses_name(*service.words) or facts.has_text(*service.words)


def _applies(
    way: AutoConfiguration, build: Build, modules: list[Facts], semantics: Semantics
) -> bool:
    if way.key and not (
        semantics.facts.sets_option(way.key)
        or any(facts.uses_name(way.key) for facts in modules)
        or semantics.facts.sets_variable(folded(way.key).upper().replace(".", "_"))
    ):
        return False

    direct = [each.artifact for each in build.dependencies if each.scope != "test"]
    if not way.spring_class and any(re.match(way.artifact, name) for name in direct):
        return True

    jars = semantics.jars()
    names = (*direct, *(library.artifact for library in jars.libraries.values()))
    if way.artifact and not any(re.match(way.artifact, name) for name in names):
        return False
    if not way.spring_class or not jars.is_complete:
        return True
    return any(name.endswith(f".{way.spring_class}") for name in jars.auto_configurations())


def _is_in_library(service: Service, semantics: Semantics) -> bool:
    """Returns whether a library that can declare beans, or a bean's class, names the service."""
    from kit.class_path.declarations import may_declare_beans, mentions

    jars = semantics.jars()
    if service.resource and jars.jars_with(service.resource):
        return True
    for name in filter(None, semantics.bean_types.values()):
        if any(word in it for it in jars.hierarchy(name).names for word in service.words):
            return True

    return any(
        mentions(jar, service.words, semantics.application.workspace, semantics.repositories)
        for jar, library in jars.libraries.items()
        if not _PLATFORMS.fullmatch(library.group) and may_declare_beans(jar, library)
    )


def _doubt(build: Build, sources: list[Facts], semantics: Semantics) -> tuple[str | None, bool]:
    tree = classpath(semantics.application, semantics.repositories, needs=())
    if not is_launched(build, tree) or _is_library(semantics):
        return "this module may be a library", False
    if semantics.has_unread_routes():
        return "a file of the main sources was not read", False

    if reason := semantics.jars().reason:
        # Only the well-known libraries are left out of the tree, and the table covers those.
        is_plain = tree.is_bounded and not tree.missing_parents
        is_plain = is_plain and all(each.group in CAMEL_GROUPS for each in tree.main)
        keys = ("datasource", "spring.jpa", "artemis", "activemq", "jms.", "ibm.mq")
        # On Camel Main, none of those supplies anything unless a bean's class comes from it.
        is_inert = semantics.runtime is Runtime.MAIN and tree.complete and not semantics.bean_types
        if semantics.runtime is Runtime.MAIN and not semantics.properties.names:
            return reason, False  # With no settings of its own, it is set up by whoever starts it.
        if not (is_plain and is_inert):
            return reason, is_plain and not semantics.facts.sets_option(*keys)

    if has_unseen_settings(semantics, "CAMEL_COMPONENT_"):
        return "settings that kit can't see may declare it", True
    if optional := profile_dependencies(semantics):
        return f"a Maven profile adds {optional[0]}, which may supply it", True
    if any(map(semantics.facts.refers_to_method, _BINDING_CALLS)):
        return "a method reference registers objects", True
    if any(it.uses_name(*_BINDING_NAMES) or any(map(it.calls, _BINDING_CALLS)) for it in sources):
        return "the application registers objects whose types kit can't see", True
    return None, True


def _is_library(semantics: Semantics) -> bool:
    on_spring = semantics.runtime is Runtime.SPRING_BOOT
    if on_spring and not semantics.facts.uses_name("SpringBootApplication", "SpringApplication"):
        return True
    is_bean_archive = semantics.resources.has_files("src/main/resources/META-INF/beans.xml")
    return is_bean_archive or is_used_by_sibling(semantics)


@memoised
def lacks_jaxb_index(semantics: Semantics, package: str) -> bool:
    """Returns whether JAXB can't make a context for a package of the application's own classes."""
    classes, resources = semantics.facts.classes_in(package), semantics.resources
    # Quarkus writes the index itself, and a build can generate an ObjectFactory from a schema.
    if not classes or "ObjectFactory" in classes or semantics.runtime is Runtime.QUARKUS:
        return False
    if semantics.facts.has_text("eclipse.persistence", "JAXBContextFactory"):
        return False

    folder = package.replace(".", "/")
    schemas = (f"src/{'*/' * depth}*.{kind}" for depth in range(1, 6) for kind in ("xsd", "wsdl"))
    if resources.has_files(f"src/*/*/{folder}/jaxb.*", f"{folder}/jaxb.*", *schemas):
        return False
    modules = module_facts(semantics, in_tests=False)
    return not any(facts.classes_in(package) for _, facts in modules) and not (
        semantics.jars().has_package(package)
    )
