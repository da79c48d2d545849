"""The application's own Java classes, as far as their sources tell."""

from functools import cached_property
from typing import TYPE_CHECKING

from kit.catalog_data.entries import Entry, Kind
from kit.record import Record
from kit.routes.model import Dsl
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text

if TYPE_CHECKING:
    from tree_sitter import Node

    from kit.routes.java_dsl.syntax import JavaFile

MADE_OTHERWISE = frozenset({"factoryMethod", "factoryBean", "builderClass", "scriptLanguage"})
"""The options of a bean that isn't made by its class's constructor."""


class Method(Record, frozen=True):
    name: str
    parameters: tuple[str, ...]
    """Their types, as written, and `...` for a variable number."""

    is_public: bool
    is_annotated: bool


class JavaClass(Record, frozen=True):
    name: str
    """With its package."""

    methods: tuple[Method, ...]
    constructors: tuple[Method, ...]
    fields: frozenset[str]
    is_whole: bool
    """It inherits nothing, and nothing generates members for it, so these are all that it has."""


class JavaClasses:
    """Use it through `context.once`. A file is only parsed when its class is asked for."""

    def __init__(self, semantics: Semantics) -> None:
        self._sources = [each for each in semantics.contents.sources if each.path.suffix == ".java"]
        self._named: dict[str, list[JavaClass]] = {}

    @cached_property
    def by_name(self) -> dict[str, list[Source]]:
        """The files, by the simple name of the class that each must hold."""
        by_name: dict[str, list[Source]] = {}
        for source in self._sources:
            by_name.setdefault(source.path.stem, []).append(source)
        return by_name

    def named(self, simple_name: str) -> list[JavaClass]:
        """In any package."""
        if simple_name not in self._named:
            self._named[simple_name] = list(
                filter(None, map(_read, self.by_name.get(simple_name, ())))
            )
        return self._named[simple_name]

    def find(self, name: str) -> JavaClass | None:
        found = [each for each in self.named(name.rpartition(".")[2]) if each.name == name]
        return found[0] if len(found) == 1 else None

    def in_package(self, package: str) -> list[str]:
        """The simple names."""
        declaration = f"package {package};".encode()
        return [each.path.stem for each in self._sources if declaration in each.data]

    def may_declare(self, simple_name: str) -> bool:
        """Also as a nested class, or as a second one in its file."""
        words = [
            f"{kind} {simple_name}".encode() for kind in ("class", "record", "enum", "interface")
        ]
        return any(word in source.data for source in self._sources for word in words)


def _read(source: Source) -> JavaClass | None:
    from kit.routes.java_dsl.syntax import JavaFile, field, parts

    try:
        file = JavaFile(source)
    except UnreadableError:
        return None
    classes = (node for node in parts(file.root) if node.type == "class_declaration")
    node = next(
        (each for each in classes if file.word(field(each, "name")) == source.path.stem), None
    )
    if node is None or file.root.has_error:
        return None

    members = parts(field(node, "body"))
    inherits = node.child_by_field_name("superclass") or node.child_by_field_name("interfaces")
    return JavaClass(
        f"{file.package}.{source.path.stem}".lstrip("."),
        tuple(_method(each, file) for each in members if each.type == "method_declaration"),
        tuple(_method(each, file) for each in members if each.type == "constructor_declaration"),
        frozenset(
            file.word(field(declarator, "name"))
            for each in members
            for declarator in each.children_by_field_name("declarator")
        ),
        is_whole=not inherits and b"lombok" not in file.data,
    )


def _method(node: "Node", file: "JavaFile") -> Method:
    from kit.routes.java_dsl.syntax import field, modifiers, parts

    parameters = field(node, "parameters")
    types = [
        file.type_name(field(each, "type")) if each.type == "formal_parameter" else "..."
        for each in parts(parameters)
    ]
    words = [file.word(each) for each in modifiers(node)]
    is_annotated = "@" in "".join([*words, file.word(parameters)])
    return Method(file.word(field(node, "name")), tuple(types), "public" in words, is_annotated)


def class_name(given: Text) -> Text:
    """Of `a.B`, `#class:a.B`, `#class:a.B('x')` and `#class:a.B#factory`."""
    name = given.part(len("#class:")) if given.value.startswith("#class:") else given
    return name.part(0, len(name.value.replace("(", "#").partition("#")[0]))


def class_of_bean(reference: str, semantics: Semantics) -> str | None:
    """The very class of a bean. None if it is only known to be that class or a subclass."""
    if reference.startswith("#class:"):
        return reference.removeprefix("#class:")
    return semantics.once(_declared_classes).get(reference.removeprefix("#").removeprefix("bean:"))


def catalog_bean(name: str, semantics: Semantics) -> Entry | None:
    is_camels = name.startswith("org.apache.camel.")
    bean = semantics.catalog.entry(Kind.BEAN, name.rpartition(".")[2]) if is_camels else None
    return bean if bean and bean.java_type == name else None


def _declared_classes(semantics: Semantics) -> dict[str, str | None]:
    """None for a name that is declared in more than one way."""
    declared: list[tuple[str, str | None]] = []
    made_here = set()
    for visit in semantics.once(whole_application).visits:
        options = visit.step.options
        if visit.step.name == "beanFactory" and "name" in options:
            is_plain = "type" in options and not MADE_OTHERWISE & set(options)
            made = options["type"].value.removeprefix("#class:") if is_plain else None
            declared.append((options["name"].value, made))
            made_here.add(options["name"].value)

    for file in semantics.contents.files:
        for bean in file.beans:
            # A method or a Spring factory may return a subclass of what it declares.
            is_class = bean.type and bean.type.rpartition(".")[2] == file.source.path.stem
            if is_class or file.dsl is Dsl.JAVA or bean.name.value not in made_here:
                declared.append((bean.name.value, bean.type if is_class else None))

    for entry in semantics.contents.properties:
        if entry.key.value.startswith("camel.beans."):
            name = entry.key.value.removeprefix("camel.beans.")
            declared.append((name, entry.value.value.removeprefix("#class:")))

    classes: dict[str, str | None] = {}
    for name, made in declared:
        classes[name] = made if classes.get(name, made) == made else None
    return classes
