"""What a rule knows besides its subject: the catalog, and the rest of the application."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar, cast

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Entry, Kind
from kit.maven.repositories import Repositories
from kit.project.application import Application, Classpath
from kit.routes.model import Bean, Step
from kit.routes.walk import Visit
from kit.semantics.contents import Contents
from kit.semantics.facts import Facts
from kit.semantics.mentions import Mentions
from kit.semantics.property_values import PropertyValues, Resolved
from kit.semantics.resources import Resources
from kit.sources.source import Source
from kit.sources.text import Text

T = TypeVar("T")

# What Camel adds to the parameters of every template.
_IMPLICIT_PARAMETERS = ("routeId", "templateId")


class Semantics:
    def __init__(
        self,
        application: Application,
        contents: Contents,
        catalog: Catalog,
        repositories: Repositories,
        neighbours: Sequence[Application] = (),
    ) -> None:
        self.application = application
        self.neighbours = neighbours
        """All the applications of this run, this one included."""

        self.contents = contents
        self.catalog = catalog
        self.repositories = repositories
        self.provenance = catalog.provenance
        """Grows with each artifact that a rule consults."""

        self.runtime = application.binding.runtime
        self.release = catalog.release
        self.camel = f"Camel {catalog.version}"
        """How messages name the bound version."""

        self.mentions = Mentions(contents.sources)
        self.is_mentioned = self.mentions.is_mentioned
        self.resources = Resources(application)
        self.properties = PropertyValues(application, contents.properties, self._facts)
        self._components: dict[str, Entry | None] = {}
        self._template_parameters: dict[int, frozenset[str]] = {}
        self._derived: dict[object, object] = {}

    def once(self, derive: Callable[["Semantics"], T]) -> T:
        """Something that a rule works out from the whole application, worked out once."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast("T", self._derived[derive])

    def resolve(self, text: Text, visit: Visit) -> list[Resolved]:
        """The values that a step's text can have once its placeholders are resolved."""
        if "{{" not in text.value:
            return [Resolved(text, text)]
        if visit.template is None:
            return self.properties.resolve(text)
        return self.properties.resolve(text, self._parameters_of(visit.template))

    def in_tests(self, text: Text) -> bool:
        return text.source.path in self._tests

    @cached_property
    def facts(self) -> Facts:
        """What the main sources declare and use. They never see the tests."""
        sources = (each for each in self.contents.sources if each.path not in self._tests)
        properties = [each for each in self.contents.properties if not self.in_tests(each.key)]
        scope = (self.application.root, self.contents.is_snippet, "main")
        return Facts(self.application.workspace, scope, sources, properties)

    def facts_for(self, text: Text) -> Facts:
        """Returns the facts of the files that are loaded together with the text's file."""
        return self._facts(self.in_tests(text))

    def facts_in(self, source: Source) -> Facts:
        """Returns the facts of one file."""
        return Facts(self.application.workspace, source.path, [source])

    def _facts(self, in_tests: bool) -> Facts:
        return self._facts_with_tests if in_tests else self.facts

    @cached_property
    def _facts_with_tests(self) -> Facts:
        contents = self.contents
        scope = (self.application.root, contents.is_snippet, "tests")
        return Facts(self.application.workspace, scope, contents.sources, contents.properties)

    def is_reported(self, text: Text) -> bool:
        """False outside the paths that were asked for, where a finding would go unseen."""
        return text.source.path not in self.unreported

    @cached_property
    def unreported(self) -> frozenset[Path]:
        files = self.application.files
        is_snippet = self.contents.is_snippet
        return frozenset(file.path for file in files if is_snippet or not file.reported)

    @cached_property
    def _tests(self) -> frozenset[Path]:
        return frozenset(file.path for file in self.application.files if file.in_tests)

    @cached_property
    def classpath(self) -> Classpath:
        from kit.project.classpath import classpath

        return classpath(self.application, self.repositories)

    @cached_property
    def beans(self) -> dict[str, Bean]:
        """The names that the application itself puts in the registry."""
        beans = {bean.name.value: bean for file in self.contents.files for bean in file.beans}
        for entry in self.contents.properties:
            name = entry.key.value.removeprefix("camel.beans.")
            if name != entry.key.value and (entry.value.value.startswith("#") or "." not in name):
                java_type = entry.value.value.partition("#class:")[2].partition("(")[0]
                beans.setdefault(name, Bean(entry.key.part(len("camel.beans.")), java_type or None))
        return beans

    def declares(self, kind: Kind, name: str) -> bool:
        """Whether the application brings its own component, data format or language by the name."""
        if bean := self.beans.get(name) or self.beans.get(f"{name}-{kind}"):
            # Camel's and Java's own classes are named for what they are.
            is_known = (bean.type or "").startswith(("org.apache.camel.", "java."))
            suffixes = ("Component", "Endpoint") if kind is Kind.COMPONENT else ("",)
            if not is_known or (bean.type or "").endswith(suffixes):
                return True
        return name in self.resources.services(f"META-INF/services/org/apache/camel/{kind}")

    def component(self, name: str) -> Entry | None:
        """The catalog's component behind a scheme, which may be the name of a bean of its class."""
        if name not in self._components:
            self._components[name] = self._component(name)
        return self._components[name]

    def _component(self, name: str) -> Entry | None:
        entry = self.catalog.entry(Kind.COMPONENT, name)
        bean = self.beans.get(name)
        if bean is None or bean.type is None or (entry and entry.java_type == bean.type):
            return entry
        if scheme := self._schemes_by_class.get(bean.type):
            return self.catalog.entry(Kind.COMPONENT, scheme)
        # The project's own class under a known name can take any option.
        is_camels = bean.type.startswith("org.apache.camel.")
        return None if bean.type.endswith("Component") and not is_camels else entry

    @cached_property
    def _schemes_by_class(self) -> dict[str, str]:
        schemes: dict[str, str] = {}
        for entry in self.catalog.summaries(Kind.COMPONENT):
            schemes.setdefault(entry.java_type, entry.name)
            schemes.setdefault(entry.java_type.rpartition(".")[2], entry.name)
        return schemes

    def _parameters_of(self, template: Step) -> frozenset[str]:
        if id(template) not in self._template_parameters:
            declared = (child.options.get("name") for child in template.children)
            names = (name.value for name in declared if name)
            self._template_parameters[id(template)] = frozenset((*names, *_IMPLICIT_PARAMETERS))
        return self._template_parameters[id(template)]
