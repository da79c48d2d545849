"""Decides whether it is certain that nothing supplies a consumer, bean, class, template or file.

`libraries.py` answers for the class path. This module adds all that lies outside it: unread files,
the application's own code, its build, its deployment, and the modules that depend on it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from kit.project.binding import Runtime
from kit.semantics.bean_names import may_be_named_after_code
from kit.semantics.build_steps import generating_step, goals, profile_dependencies
from kit.semantics.libraries import (
    Chance,
    Supplier,
    Wanted,
    dependent_modules,
    likeliest,
    may_be_supplied_by,
    supplier_of,
)
from kit.semantics.model import Semantics
from kit.semantics.property_sources import has_outside_source
from kit.sources.source import UnreadableError
from kit.sources.text import COMPUTED, Text
from kit.spellings import folded
from kit.workspace.query_group import memoised

# Parts of names in code that show that it makes such things by other means than kit reads.
_ROUTE_LOADERS = ("RoutesLoader", "loadRoutes", "updateRoutes", "outesIncludePattern", "unmarshalR")
_MAKERS = {
    Wanted.CONSUMER: (*_ROUTE_LOADERS, "addRouteDefinition", "FromDefinition", "RouteCollection"),
    Wanted.TEMPLATE: (*_ROUTE_LOADERS, "addRouteTemplateDefinition", "RouteTemplateLoader"),
    Wanted.BEAN: (
        *_ROUTE_LOADERS,
        *("BeanDefinition", "BeanRegistrar", "NameGenerator", "BeanRepository", "SyntheticBean"),
        *("registerAlias", "setRegistry", "JndiRegistry"),
    ),
    Wanted.CLASS: ("URLClassLoader", "ClassResolver", "defineClass"),
    Wanted.RESOURCE: (
        *("URLClassLoader", "ClassResolver", "setResourceLoader"),
        *("esourceResolver", "URIResolver", "riResolver", "llowTemplateFromHeader"),
        *("TemplateLoad", "FreemarkerComponent"),
    ),
}
# Code uses these far more often for other purposes.
_RARE_MAKERS = {
    Wanted.BEAN: ("SimpleRegistry",),
    Wanted.CLASS: ("setContextClassLoader",),
    Wanted.RESOURCE: ("setContextClassLoader",),
}
_USES_MAKER = "the application uses a name with '{}', which can supply it"
_HAS_USER = "the module {} depends on this one, and may supply it"
_BINDING_CALLS = ("bind", "bindToRegistry", "registerBean", "registerSingleton")
_RESOURCE_OPTIONS = ("allowTemplateFromHeader", "uriResolver", "resourceResolver")
_OTHER_ROUTES = r"(?:^|,)\s*(?!classpath\*?:)\w+:|[{@]"
_CLASS_PATH_OPTION = r"\s-(?:cp|classpath|-class-path)\s|CLASSPATH|(?i:loader[._]path)"
_CLASS_PATH_IN_BUILD = r"Class-Path|PropertiesLauncher|<layout>ZIP|extraClasspath"


def other_supplier(semantics: Semantics, wanted: Wanted, name: str, at: Text) -> Supplier | None:
    """Returns what is likeliest to supply a name that the application's own files don't declare.

    None means that nothing can, so that Camel is certain to fail at the place `at`.
    """
    in_tests = semantics.in_tests(at)
    if wanted is Wanted.RESOURCE and semantics.resources.has_files(f"src/main/openapi/{name}"):
        return Supplier("the build puts OpenAPI documents on the class path", Chance.FOUND)
    library = supplier_of(semantics, wanted, name, in_tests)
    if library and library.chance >= Chance.POSSIBLE:
        return library
    if in_tests:
        return Supplier("a test can supply it while it runs")
    if not at.source.path.is_relative_to(semantics.application.root / "src" / "main"):
        return Supplier("this file may be loaded by another application")
    if reason := _doubt_about_name(semantics, wanted, name):
        return Supplier(reason)
    return likeliest((library, _doubt_about_any(semantics, wanted)))


def is_ruled_out(
    supplier: Supplier | None,
    *,
    is_own: bool,
    is_near_miss: bool,
    is_slip: bool = False,
    needs_camel: bool = False,
) -> bool:
    """Whether the name is certain to be missing, given what the name itself shows.

    `is_own` says that no well-known library has such a name. `is_near_miss` says that the
    application declares what was evidently meant, which outweighs a library that kit can't see.
    `is_slip` says that the two hardly differ, which outweighs a module's users too.
    `needs_camel` says that only code that uses Camel can supply it.
    """
    outweighed = {
        Chance.WELL_KNOWN: is_own,
        Chance.WITHOUT_CAMEL: is_own and needs_camel,
        Chance.UNSEEN: is_near_miss,
        Chance.OPEN: is_slip,
    }
    return supplier is None or any(outweighed[it] for it in outweighed if it >= supplier.chance)


def doubt(supplier: Supplier | None, semantics: Semantics) -> str:
    """Returns the end of a message that says why a finding is not certain."""
    if supplier is None or semantics.application.build is None:
        return ""
    return f"; this is not certain, because {supplier.reason}"


def _doubt_about_name(semantics: Semantics, wanted: Wanted, name: str) -> str | None:
    if wanted is Wanted.BEAN:
        if may_be_named_after_code(semantics, name):
            return "a framework may name a bean after the class or the member of that name"
        if folded(name) in _key_parts(semantics):
            return "a framework may make it out of the properties of that name"
    if wanted is Wanted.RESOURCE:
        places = (f"{folder}/{name}" for folder in ("src/main/*", "target/classes", "build/*/main"))
        if name.startswith("META-INF/") or semantics.resources.has_files(*places):
            return "the build may put it on the class path"
    # `is_consumed_by_user` answers exactly for a consumer.
    for user in dependent_modules(semantics) if wanted is not Wanted.CONSUMER else ():
        if may_be_supplied_by(user, wanted, name):
            return _HAS_USER.format(user.root.name)
    return None


@memoised
def _key_parts(semantics: Semantics) -> frozenset[str]:
    """Returns the parts of keys that can be a name, as in `quarkus.datasource.NAME.username`."""
    parts = (re.split(r'[.\[\]"]+', key)[1:-1] for key in semantics.properties.names)
    return frozenset(folded(part) for each in parts for part in each)


@memoised
def _doubt_about_any(semantics: Semantics, wanted: Wanted) -> Supplier | None:
    if reason := next(_doubts(semantics, wanted), None):
        return Supplier(reason)

    suppliers = [generating_step(semantics, wanted)]
    for user in islice(dependent_modules(semantics), 1):
        suppliers.append(Supplier(_HAS_USER.format(user.root.name), Chance.OPEN))
    if not runs_by_itself(semantics):
        suppliers.append(
            Supplier("this module may be a library, or run in a container", Chance.OPEN)
        )
    if maker := next(filter(semantics.facts.uses_name, _RARE_MAKERS.get(wanted, ())), None):
        suppliers.append(Supplier(_USES_MAKER.format(maker), Chance.UNSEEN))
    for artifact in profile_dependencies(semantics):
        is_platforms = artifact.startswith(("camel-debug", "quarkus-", "spring-boot-"))
        if not (is_platforms and wanted is Wanted.CONSUMER):
            chance = Chance.WELL_KNOWN if is_platforms else Chance.UNSEEN
            reason = f"a Maven profile adds {artifact}, which may supply it"
            suppliers.append(Supplier(reason, chance))
    return likeliest(suppliers)


def _doubts(semantics: Semantics, wanted: Wanted) -> Iterator[str]:
    """Yields the reasons that hold for every name of a kind, the cheapest first."""
    facts, is_file = semantics.facts, wanted in (Wanted.CLASS, Wanted.RESOURCE)
    if wanted is not Wanted.RESOURCE and semantics.has_unread_routes():
        yield "a file of the main sources was not read"
    if maker := next(filter(facts.uses_name, _MAKERS[wanted]), None):
        yield _USES_MAKER.format(maker)
    if wanted is Wanted.RESOURCE and facts.sets_option(*_RESOURCE_OPTIONS):
        yield "a header or a resolver may supply it"
    yield from _unseen_declarations(semantics, wanted)
    if not is_file and _loads_other_routes(semantics):
        yield "the application loads routes from outside its class path"
    if is_file and _extends_class_path(semantics):
        yield "the deployment adds to the class path"


def _unseen_declarations(semantics: Semantics, wanted: Wanted) -> Iterator[str]:
    """Yields the signs of beans or consumers whose names kit can't read."""
    facts = semantics.facts
    if wanted is Wanted.BEAN and _computes_bean_names(semantics):
        yield "the application binds a bean under a computed name"
    if wanted is Wanted.BEAN and _imports_unread_beans(semantics):
        yield "the application imports a Spring file that kit did not read"
    if wanted is Wanted.BEAN and has_unseen_settings(semantics):
        yield "settings that kit can't see may declare it"
    if wanted is Wanted.CONSUMER and any(map(facts.refers_to_method, ("from", "fromF"))):
        yield "a method reference creates routes"
    if wanted is Wanted.CONSUMER and facts.has_annotation("Consume"):
        yield "a method with @Consume may take its endpoint from a property of its bean"


@memoised
def runs_by_itself(semantics: Semantics) -> bool:
    """Whether the module runs by itself. Those who use a library supply what it leaves open."""
    application, facts = semantics.application, semantics.facts
    packaging = application.build.packaging if application.build else None
    if semantics.runtime is Runtime.SPRING_BOOT and packaging in ("jar", "war"):
        has_launcher = facts.uses_name("SpringBootApplication", "SpringApplication")
        return has_launcher or (packaging == "jar" and _is_set_up(semantics))
    if packaging not in ("jar", "quarkus"):
        return False
    if semantics.runtime is Runtime.QUARKUS:
        is_built = "quarkus-maven-plugin:build" in goals(semantics)
        return is_built or _is_set_up(semantics) or _has_unindexed_beans(semantics)

    # Only Camel Main is sure to have no other container, such as Guice or Karaf, around it.
    has_main = facts.count_methods("main") > 0
    modules = semantics.modules() if has_main else []
    builds = filter(None, (application.build, *(each.build for each in modules)))
    used = (it for each in builds for it in each.dependencies if it.scope in ("compile", "runtime"))
    if any(each.artifact in ("camel-main", "camel-spring-main") for each in used):
        return True
    return has_main and _makes_own_context(semantics)


def _makes_own_context(semantics: Semantics) -> bool:
    """Whether a class with a main method creates a Camel context, and writes its routes."""
    launchers = map(semantics.facts_in, semantics.facts.sources_naming("DefaultCamelContext"))
    return any(each.count_methods("main") and each.calls("addRoutes") for each in launchers)


def _is_set_up(semantics: Semantics) -> bool:
    """Whether it has an application's own configuration, and doesn't configure its users."""
    has_files = semantics.resources.has_files
    is_starter = has_files("src/main/resources/META-INF/spring*", "src/main/*/META-INF/beans.xml")
    return has_files("src/main/resources/application.*") and not is_starter


def _has_unindexed_beans(semantics: Semantics) -> bool:
    """Quarkus only finds a library's beans through an index or a beans.xml."""
    application = semantics.application
    if not application.build or application.build.file.name != "pom.xml" or semantics.modules():
        return False
    is_indexed = any("jandex" in it or "extension" in it for it in goals(semantics))
    is_indexed = is_indexed or semantics.resources.has_files("src/main/*/META-INF/beans.xml")
    return semantics.facts.has_annotation("ApplicationScoped") and not is_indexed


def _imports_unread_beans(semantics: Semantics) -> bool:
    """Whether an `@ImportResource` may name more than the application's own Camel files."""
    if not semantics.facts.uses_name("ImportResource"):
        return False
    sources = semantics.facts.sources_naming("ImportResource")
    lines = [line for each in sources for line in semantics.facts_in(each).lines_with(".xml")]
    read = {each.source.path.name: each.source for each in semantics.contents.files if each.beans}
    imported = [read.get(re.split("[:/]", line)[-1]) for line in lines]
    return len(lines) < len(sources) or not all(
        each and not semantics.facts_in(each).has_name("import") for each in imported
    )


def _computes_bean_names(semantics: Semantics) -> bool:
    declared = semantics.bean_types
    bound = (name for call in _BINDING_CALLS for name in semantics.facts.first_arguments(call))
    is_computed = any(COMPUTED in name or "{" in name for name in declared)
    is_passed_on = any(map(semantics.facts.refers_to_method, _BINDING_CALLS))
    return is_computed or is_passed_on or any(name not in declared for name in bound)


def has_unseen_settings(semantics: Semantics, *variables: str) -> bool:
    """Whether code, an outside file or the environment may give Camel Main its `camel.beans`.

    `variables` are the prefixes of other environment variables that count too.
    """
    facts, variables = semantics.facts, ("CAMEL_BEANS_", *variables)
    commands = "\n".join(semantics.resources.launch_commands())
    return semantics.runtime is Runtime.MAIN and (
        facts.has_text("camel.beans.", *variables)
        or facts.uses_name("PropertyPlaceholderLocation", "FileConfigurations", *variables)
        or facts.sets_option("camel.main.fileConfigurations")
        or any(each in commands for each in ("camel.beans.", *variables))
        or has_outside_source(semantics)
    )


def _loads_other_routes(semantics: Semantics) -> bool:
    properties, facts = semantics.properties, semantics.facts
    keys = (key for key in properties.names if folded(key).endswith("routesincludepattern"))
    patterns = (entry.value.value for key in keys for entry in properties.definitions(key))
    variables = ("INCLUDE_PATTERN", "INCLUDEPATTERN")
    commands = "\n".join(semantics.resources.launch_commands())
    return (
        any(re.search(_OTHER_ROUTES, pattern) for pattern in patterns)
        or facts.has_text("routes-include-pattern", "routesIncludePattern", *variables)
        or facts.uses_name(*variables)
        or facts.sets_option("routesReload")
        or "includepattern" in folded(commands)
    )


def _extends_class_path(semantics: Semantics) -> bool:
    commands, application = semantics.resources.launch_commands(), semantics.application
    with suppress(UnreadableError):
        script = application.workspace.read(application.build.file) if application.build else None
        if script and re.search(_CLASS_PATH_IN_BUILD, script.text):
            return True
    return (
        any(re.search(_CLASS_PATH_OPTION, each) for each in commands)
        or semantics.facts.sets_option("loader.path")
        or any(map(semantics.facts.sets_variable, ("CLASSPATH", "LOADER_PATH")))
    )
