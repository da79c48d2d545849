"""The semantic model of an application: what its names, placeholders and schemes stand for.

A `Semantics` holds no state of its own. Each answer is a query of the workspace, so it is computed
when it is first needed, and again only when something that it read has changed.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from kit.catalog_data.catalog import Catalog, open_catalog
from kit.catalog_data.entries import Entry, Kind
from kit.maven.repositories import Repositories
from kit.project.application import Application, Classpath, ProjectFile, Property
from kit.project.binding import BindingSource
from kit.project.classpath import classpath
from kit.project.modules import ModuleSources, all_applications, modules_used_by
from kit.routes.model import Bean, RouteFile, Step
from kit.routes.recognition import camel_candidates, is_named_as_camels
from kit.routes.walk import Visit
from kit.semantics.contents import Contents, joined, parse_files
from kit.semantics.facts import Facts
from kit.semantics.injected_properties import resolve_injected
from kit.semantics.property_values import PropertyValues, Resolved
from kit.semantics.resources import Resources
from kit.sources.source import Source
from kit.sources.text import COMPUTED, Text
from kit.workspace.queries import Queries
from kit.workspace.query_group import QueryGroup, memoised

if TYPE_CHECKING:
    from kit.class_path.application_jars import ClassPath

T = TypeVar("T")

# What Camel adds to the parameters of every template.
_IMPLICIT_PARAMETERS = ("routeId", "templateId")


class Semantics:
    def __init__(
        self,
        application: Application,
        catalog: Catalog,
        repositories: Repositories,
        snippet: Contents | None = None,
        known_classpath: Classpath | None = None,
    ) -> None:
        """A `snippet` is text that is in no file. It stands in for the application's routes."""
        self.application = application
        self.catalog = catalog
        self.repositories = repositories
        self.runtime = application.binding.runtime
        self.release = catalog.release
        self.camel = f"Camel {catalog.version}"
        """How messages name the bound version."""

        self.is_snippet = snippet is not None
        """Whether the routes are a fragment, so that what they lack may be elsewhere."""

        self._snippet = snippet
        self._known_classpath = known_classpath

        subject = (
            application.binding,
            application.files,
            application.build,
            application.config,
            application.unread,
            application.request,
            repositories,
        )
        queries = Queries() if self.is_snippet else application.workspace.queries
        self.queries = QueryGroup(queries, (application.root, catalog), subject)
        self._all_queries = queries
        workspace, name = application.workspace, (application.root, catalog, Facts)
        self.facts = Facts(QueryGroup(queries, name, subject), workspace, self._main_contents)
        """What the main sources declare and use. They never see the tests."""

        self.facts_with_tests = Facts(self.queries, workspace, lambda: self.contents)

        self.properties = PropertyValues(
            application, self.queries, lambda: self.contents.properties, self._facts
        )
        self.resources = Resources(application)
        self.in_tests = self.properties.in_tests

    def once(self, derive: Callable[["Semantics"], T]) -> T:
        """Returns what is derived from the whole application, which is computed once in a run.

        A rule that uses it runs again after every edit. If the result is plain data, make the
        function `@memoised` instead.
        """
        return self.queries.once(derive, partial(derive, self))

    @property
    def contents(self) -> Contents:
        return self.queries.get(Contents, self._read_contents)

    def _read_contents(self) -> Contents:
        application = self.application
        contents = self.parsed(application, application.files)
        if self._snippet is None:
            return contents
        files = tuple(map(_declarations, contents.files))
        return joined([Contents(contents.sources, files, contents.properties), self._snippet])

    def parsed(self, application: Application, files: Sequence[ProjectFile]) -> Contents:
        """Returns what some files of this application, or of another module, hold."""
        modules = ModuleSources.of(application, self.repositories)
        return parse_files(application.workspace, files, self.catalog, modules)

    def resolve(self, text: Text, visit: Visit) -> list[Resolved]:
        """Returns the values that a step's text can have once its placeholders are resolved."""
        if "{{" not in text.value and not text.injected:
            return [Resolved(text, text)]
        parameters = _parameters_of(visit.template) if visit.template else frozenset()
        if text.injected:
            return resolve_injected(text, self.properties, parameters)
        return self.properties.resolve(text, parameters)

    def facts_for(self, text: Text) -> Facts:
        """Returns the facts of the files that are loaded together with the text's file."""
        return self._facts(self.in_tests(text))

    def facts_in(self, source: Source) -> Facts:
        """Returns the facts of one file."""
        queries = QueryGroup(self._all_queries, (Facts, source.path), source)
        return Facts(queries, self.application.workspace, partial(Contents, (source,)))

    def _facts(self, in_tests: bool) -> Facts:
        return self.facts_with_tests if in_tests else self.facts

    @memoised
    def _main_contents(self) -> Contents:
        contents, tests = self.contents, self.properties.tests
        sources = tuple(each for each in contents.sources if each.path not in tests)
        properties = tuple(each for each in contents.properties if not self.in_tests(each.key))
        return Contents(sources, properties=properties)

    def reports(self, path: Path) -> bool:
        """Whether a file is among those that were asked for. A rule must not depend on that."""
        if self._snippet is None:
            return self.application.reports(path)
        return any(path == source.path for source in self._snippet.sources)

    def is_reported(self, text: Text) -> bool:
        return self.reports(text.source.path)

    @memoised
    def has_unread_routes(self) -> bool:
        """Whether the main sources may have routes that are missing from this model."""
        unread = (*self.contents.unread, *self.application.unread)
        return any(each.path not in self.properties.tests for each in unread)

    def modules(self) -> list[Application]:
        """Returns the repository's other modules that are on this application's class path."""
        is_on_disk = self.application.build and self.application.files
        return modules_used_by(self.application, self.repositories) if is_on_disk else []

    def repository_applications(self) -> list[Application]:
        """Returns every application of the repository, this one too."""
        return [] if self.is_snippet else all_applications(self.application, self.repositories)

    def jars(self, in_tests: bool = False) -> "ClassPath":
        """Returns the libraries that the build has already fetched, without the other modules.

        The first call opens every jar, so ask only when a verdict needs the answer.
        """
        from kit.class_path.application_jars import class_path

        return class_path(self.application, self.repositories, in_tests=in_tests)

    @property
    def classpath(self) -> Classpath:
        return self._known_classpath or self.once(_classpath)

    @property
    def bean_types(self) -> dict[str, str | None]:
        """The class of each bean that the application or one of its modules declares."""
        return self.queries.get(
            "bean types", lambda: {name: bean.type for name, bean in self.beans.items()}
        )

    @property
    def beans(self) -> dict[str, Bean]:
        """The beans with their places, which change with every edit of their files."""
        return self.queries.get(Bean, self._declared_beans)

    def _declared_beans(self) -> dict[str, Bean]:
        """A test's bean only counts if the main sources and the modules have none of its name."""
        in_files = [bean for file in self.contents.files for bean in file.beans]
        own = [*filter(None, map(_bean_of, self.contents.properties)), *in_files]
        beans = {bean.name.value: bean for bean in own if not self.in_tests(bean.name)}

        for module in self.modules():
            shipped = [file for file in module.files if not file.in_tests]
            for file in self.parsed(module, shipped).files:
                for bean in file.beans:
                    beans.setdefault(bean.name.value, bean)
        return {bean.name.value: bean for bean in own} | beans

    @memoised
    def is_test_bean(self, name: str) -> bool:
        """Whether only the tests declare a bean of this name."""
        return name in self.beans and self.in_tests(self.beans[name].name)

    @memoised
    def declares(self, kind: Kind, name: str) -> bool:
        """Whether a bean, a module or a library gives a component, data format or language."""
        if not name or COMPUTED in name:
            return False
        if bean := next((it for it in (name, f"{name}-{kind}") if it in self.bean_types), None):
            # Camel's and Java's own classes are named for what they are.
            java_type = self.bean_types[bean] or ""
            is_known = java_type.startswith(("org.apache.camel.", "java."))
            suffixes = ("Component", "Endpoint") if kind is Kind.COMPONENT else ("",)
            if not is_known or java_type.endswith(suffixes):
                return True

        folder = f"META-INF/services/org/apache/camel/{kind}"
        if name in self.resources.services(folder):
            return True
        if self.application.build is None:
            return False

        # Camel's own artifact works on Quarkus too, although the platform has no extension for it.
        plain = None if self.catalog.entry(kind, name) else self.catalog.in_camel(kind, name)
        artifacts = (each.artifact for each in self.application.build.dependencies)
        modules = modules_used_by(self.application, self.repositories, in_tests=True)
        return (
            (plain is not None and plain.artifact_id in artifacts)
            or any(name in Resources(module).services(folder) for module in modules)
            or bool(self.jars(in_tests=True).jars_with(f"{folder}/{name}"))
        )

    @memoised
    def component(self, name: str, in_tests: bool = False) -> Entry | None:
        """Returns the catalog's component behind a scheme, which may be the name of a bean."""
        if COMPUTED in name:
            return None
        entry, java_type = self.catalog.entry(Kind.COMPONENT, name), self.bean_types.get(name)
        if java_type is None or (entry and entry.java_type == java_type):
            return entry
        if self.is_test_bean(name) and (entry or not in_tests):
            # One test may replace a component, which the other tests use as it is.
            return None if in_tests else entry
        if scheme := self._schemes_by_class().get(java_type):
            return self.catalog.entry(Kind.COMPONENT, scheme)
        # The project's own class under a known name can take any option.
        is_camels = java_type.startswith("org.apache.camel.")
        return None if java_type.endswith("Component") and not is_camels else entry

    @memoised
    def _schemes_by_class(self) -> dict[str, str]:
        schemes: dict[str, str] = {}
        for entry in self.catalog.summaries(Kind.COMPONENT):
            schemes.setdefault(entry.java_type, entry.name)
            schemes.setdefault(entry.java_type.rpartition(".")[2], entry.name)
        return schemes


def semantics_of(application: Application, repositories: Repositories) -> Semantics | None:
    """Returns None if the application has no Camel file. Raises UnavailableError."""
    # No catalog is downloaded for an application that has nothing to check.
    if not any(camel_candidates(application)) and not may_hide_routes(application):
        return None
    return Semantics(application, open_catalog(application.binding, repositories), repositories)


def may_hide_routes(application: Application) -> bool:
    """Returns whether a path that was passed over may hold the application's only routes."""
    is_bound = application.binding.source is not BindingSource.DEFAULT
    return any(is_bound or is_named_as_camels(each.path) for each in application.unread)


def _classpath(semantics: Semantics) -> Classpath:
    return classpath(semantics.application, semantics.repositories)


def _declarations(file: RouteFile) -> RouteFile:
    """Keeps only the templates and beans of a file, which are all that a snippet can use."""
    templates = tuple(step for step in file.steps if step.name == "routeTemplate")
    return replace(file, steps=templates, errors=())


def _bean_of(entry: Property) -> Bean | None:
    name, value = entry.key.value.removeprefix("camel.beans."), entry.value.value
    if name == entry.key.value or ("." in name and not value.startswith("#")):
        return None
    java_type = value.partition("#class:")[2].partition("(")[0]
    return Bean(entry.key.part(len("camel.beans.")), java_type or None)


def _parameters_of(template: Step) -> frozenset[str]:
    declared = (child.options.get("name") for child in template.children)
    return frozenset((*(name.value for name in declared if name), *_IMPLICIT_PARAMETERS))
