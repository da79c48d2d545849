"""Says whether a library or another module of the repository can supply what a route names."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum, IntEnum, auto
from functools import partial

from kit.catalog_data.schemes import IN_MEMORY
from kit.errors import UnavailableError
from kit.project.application import Application
from kit.project.modules import modules_used_by, modules_using
from kit.record import Record
from kit.semantics.contents import Contents
from kit.semantics.facts import Facts
from kit.semantics.model import Semantics
from kit.semantics.resources import Resources
from kit.sources.source import UnreadableError
from kit.workspace.query_group import QueryGroup, memoised


class Wanted(Enum):
    CONSUMER = auto()
    """Its name is `audit` for `direct:audit`."""

    BEAN = auto()
    CLASS = auto()
    TEMPLATE = auto()
    """A route template or a Kamelet."""

    RESOURCE = auto()
    """Its name is a path on the class path, without `classpath:`."""

    PROPERTY = auto()


class Chance(IntEnum):
    """How likely it is that something outside the application's own files has a name."""

    WELL_KNOWN = auto()
    """Only Camel's own jars and widely used libraries are unseen."""

    WITHOUT_CAMEL = auto()
    """The other unseen libraries don't use Camel, so they have no route and no processor."""

    UNSEEN = auto()
    """kit can't look into a library or a step of the build, but nothing points to it."""

    OPEN = auto()
    """The module may be a library, which leaves some names to its users."""

    POSSIBLE = auto()
    FOUND = auto()


class Supplier(Record, frozen=True):
    reason: str
    """A clause that says what supplies the name, or why that can't be ruled out."""

    chance: Chance = Chance.POSSIBLE

    @property
    def is_found(self) -> bool:
        """Whether a library or a module has the name, so that it counts as declared."""
        return self.chance is Chance.FOUND


def likeliest(suppliers: Iterable[Supplier | None]) -> Supplier | None:
    return max(filter(None, suppliers), key=lambda each: each.chance, default=None)


@memoised
def supplier_of(semantics: Semantics, wanted: Wanted, name: str, in_tests: bool) -> Supplier | None:
    """Returns None only if the whole class path is known, and nothing on it has the name.

    This doesn't cover the application's own files, generated code, or the beans that a framework
    makes out of properties.
    """
    if semantics.application.build is None:
        return Supplier("the application has no Maven or Gradle build")

    modules = module_facts(semantics, in_tests)
    suppliers = [_in_module(module, facts, wanted, name, in_tests) for module, facts in modules]
    if not any(each and each.is_found for each in suppliers):
        try:
            suppliers += _in_jars(semantics, wanted, name, in_tests)
        except UnavailableError as error:
            suppliers.append(Supplier(str(error)))
    return likeliest(suppliers)


def is_supplied(semantics: Semantics, wanted: Wanted, name: str, in_tests: bool) -> bool:
    """Whether a library or another module is known to have the name."""
    supplier = supplier_of(semantics, wanted, name, in_tests)
    return supplier is not None and supplier.is_found


def module_facts(semantics: Semantics, in_tests: bool) -> list[tuple[Application, Facts]]:
    """Returns the other modules on the class path. Tests may use another module's tests."""
    application = semantics.application
    if not application.files:
        return []

    modules = modules_used_by(application, semantics.repositories, in_tests=in_tests)
    return [(module, facts_of_module(module, in_tests)) for module in modules]


def facts_of_module(module: Application, with_tests: bool = False) -> Facts:
    workspace = module.workspace
    queries = QueryGroup(workspace.queries, (module_facts, module.root, with_tests), module.files)
    return Facts(queries, workspace, partial(_unparsed, module, with_tests))


def dependent_modules(semantics: Semantics) -> Iterator[Application]:
    """Yields the repository's applications that have this one on their class path."""
    if not semantics.is_snippet:
        yield from modules_using(semantics.application, semantics.repositories)


def may_be_supplied_by(module: Application, wanted: Wanted, name: str) -> bool:
    """Whether the module's main sources have the name, or can't be read."""
    supplier = _in_module(module, facts_of_module(module), wanted, name, in_tests=False)
    return supplier is not None and supplier.chance >= Chance.POSSIBLE


def _unparsed(module: Application, with_tests: bool) -> Contents:
    sources = []
    for file in module.files:
        if with_tests or not file.in_tests:
            with suppress(UnreadableError):  # That module's own report says so.
                sources.append(module.workspace.read(file.path))
    return Contents(tuple(sources))


def _in_module(
    module: Application, facts: Facts, wanted: Wanted, name: str, in_tests: bool
) -> Supplier | None:
    subject, resources = f"the module {module.root.name}", Resources(module)
    if wanted is Wanted.CLASS:
        simple = name.replace("$", ".").rpartition(".")[2]
        is_found = name in facts.classes_named(simple)
        is_possible = facts.has_name(simple)
    elif wanted is Wanted.RESOURCE:
        is_found, is_possible = bool(resources.find(name, in_tests)), False
    elif wanted is Wanted.TEMPLATE:
        is_found = bool(resources.find(f"kamelets/{name}.kamelet.yaml", in_tests))
        is_possible = facts.has_text(name) or facts.uses_name("routeTemplate")
    elif wanted is Wanted.PROPERTY:
        is_found, is_possible = facts.has_name(name) and "." in name, facts.has_text(name)
    elif wanted is Wanted.BEAN:
        is_found = False  # `Semantics.beans` has those that a module is known to declare.
        is_possible = facts.has_text(name) or facts.uses_name(name, name[:1].upper() + name[1:])
    else:
        is_found = False
        is_possible = facts.has_text(name)

    if is_found:
        return Supplier(f"{subject} has it", Chance.FOUND)
    if is_possible or module.unread:
        return Supplier(f"{subject} may supply it")
    if wanted is Wanted.CONSUMER and (facts.calls("from") or facts.calls("fromF")):
        return Supplier(f"{subject} may supply it", Chance.UNSEEN)
    # Such a module, if it isn't only a list of dependencies, generates or copies all it holds.
    is_generated = not module.files and module.build and module.build.packaging != "pom"
    reason = f"{subject} has no sources that kit can read"
    return Supplier(reason, Chance.UNSEEN) if is_generated else None


def _in_jars(semantics: Semantics, wanted: Wanted, name: str, in_tests: bool) -> list[Supplier]:
    from kit.class_path.declarations import declarations_of
    from kit.class_path.hierarchy import may_be_in_jdk

    jars = semantics.jars(in_tests)
    chance = Chance.WITHOUT_CAMEL if jars.lacks_unknown else Chance.WELL_KNOWN
    chance = Chance.UNSEEN if jars.lacks_camel_code else chance
    is_gap = jars.lacks_unknown or wanted is not Wanted.CONSUMER
    suppliers = [Supplier(jars.reason, chance)] if jars.reason and is_gap else []
    file = f"kamelets/{name}.kamelet.yaml" if wanted is Wanted.TEMPLATE else name.lstrip("/")
    is_file = wanted in (Wanted.RESOURCE, Wanted.TEMPLATE) and jars.jars_with(file)
    if is_file or (wanted is Wanted.CLASS and jars.has_class(name)):
        return [Supplier("a library has it", Chance.FOUND)]
    if wanted is Wanted.CLASS and may_be_in_jdk(name):
        return [Supplier("the JDK may have it")]
    if wanted in (Wanted.CLASS, Wanted.RESOURCE):
        return suppliers

    words = [f"{scheme}:{name}" for scheme in IN_MEMORY] if wanted is Wanted.CONSUMER else [name]
    for jar, library in jars.libraries.items():
        has = declarations_of(jar, library, semantics.application.workspace, semantics.repositories)
        names = {Wanted.BEAN: has.beans, Wanted.PROPERTY: has.properties}.get(wanted)
        if not (has.route_words if names is None else names).isdisjoint(words):
            return [Supplier(f"{library} has it", Chance.FOUND)]
        if names is None and has.has_routes:
            reason = f"{library} has routes, and may compute their names"
            suppliers.append(Supplier(reason, Chance.UNSEEN))
    return suppliers
