"""A Java file as a framework scans it: its top-level classes, with their annotations."""

import re
from collections.abc import Container, Iterator

from tree_sitter import Node

from kit.catalog_data.frameworks import CONDITION_PREFIXES
from kit.record import Record
from kit.routes.java_dsl.members import parameters_of
from kit.routes.java_dsl.project_classes import ProjectClasses
from kit.routes.java_dsl.receivers import BUILDER_SUFFIXES, CAMEL
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import JavaFile, annotations_of, field, java_file, modifiers, parts
from kit.routes.java_dsl.values import class_literal, elements, text_of
from kit.sources.source import Source
from kit.sources.text import COMPUTED, Text
from kit.workspace.workspace import Workspace

_OPTIONAL_TYPES = ("Optional", "Provider", "Supplier", "Instance", "ConfigValue")
_KEY = re.compile(r"(?<![:{])\$\{([\w.-]+)\}")
_WHOLE_KEY = re.compile(r"[${]*([\w.-]+)\}*")


class Annotation(Record, frozen=True):
    at: Text
    name: str
    """The simple name."""

    full_names: tuple[str, ...]
    """The names that it may have. Imports with wildcards allow several."""

    values: dict[str, tuple[Text, ...]]
    """The strings of each element. A class literal is the full name of its class."""


class Member(Record, frozen=True):
    """A field, a method, a constructor or a parameter that has annotations."""

    type: str
    annotations: tuple[Annotation, ...]


class AnnotatedClass(Record, frozen=True):
    name: Text
    package: str
    keywords: frozenset[str]
    annotations: tuple[Annotation, ...]
    inherited: frozenset[str]
    """The names of the annotations on its superclasses in the project."""

    members: tuple[Member, ...]
    is_builder: bool
    """It extends one of Camel's route builders, directly or through the project's classes."""

    def all_annotations(self) -> list[Annotation]:
        return [*self.annotations, *(each for it in self.members for each in it.annotations)]

    @property
    def is_conditional(self) -> bool:
        """Whether an annotation such as `@Profile` may keep the framework from using it."""
        return any(each.name.startswith(CONDITION_PREFIXES) for each in self.all_annotations())

    def required_keys(self, annotations: Container[str]) -> Iterator[Text]:
        """Yields the keys that such annotations as `@Value` need, since they have no default."""
        for member in () if self.is_conditional else self.members:
            is_optional = member.type.rpartition(".")[2].startswith(_OPTIONAL_TYPES)
            for each in member.annotations:
                if each.name not in annotations or "defaultValue" in each.values:
                    continue
                element = "name" if each.name == "ConfigProperty" else "value"
                for text in each.values.get(element, ()):
                    if each.name == "Value":
                        yield from (text.part(*it.span(1)) for it in _KEY.finditer(text.value))
                    elif not is_optional and (key := _WHOLE_KEY.fullmatch(text.value)):
                        is_camels = each.name == "PropertyInject" and text.value.startswith("{{")
                        yield text.part(*key.span(1)) if is_camels else text


def annotated_classes(source: Source, workspace: Workspace) -> list[AnnotatedClass]:
    """Raises UnreadableError."""
    file = java_file(source, workspace)
    top = Scope(file, file.root, ProjectClasses(workspace))
    return [_class(it) for it in top.classes.values() if it.node.type == "class_declaration"]


def _class(scope: Scope) -> AnnotatedClass:
    file, node, base = scope.file, scope.node, scope.library_superclass
    ancestors = (annotations_of(each.node, each.file) for each in scope.lineage[1:])
    return AnnotatedClass(
        file.text(field(node, "name")),
        file.package,
        frozenset(each.type for each in modifiers(node)),
        _annotations(node, scope),
        frozenset(each.name for annotations in ancestors for each in annotations),
        tuple(_members(scope)),
        base.endswith(BUILDER_SUFFIXES) and (base.startswith(CAMEL) or "." not in base),
    )


def _members(scope: Scope) -> Iterator[Member]:
    for member in parts(field(scope.node, "body")):
        for node in (member, *parameters_of(member)):
            if annotations := _annotations(node, scope):
                yield Member(scope.file.type_name(node.child_by_field_name("type")), annotations)


def _annotations(declaration: Node, scope: Scope) -> tuple[Annotation, ...]:
    found = []
    for name, at, given in annotations_of(declaration, scope.file):
        written = scope.file.text(at)
        full_names = [written.value] if "." in written.value else scope.file.imported(name)
        values = {
            key: tuple(_value(each, scope) for each in elements([node], scope))
            for key, node in given.items()
        }
        found.append(Annotation(written, name, tuple(full_names), values))
    return tuple(found)


def _value(node: Node, scope: Scope) -> Text:
    name = class_literal(node, scope)
    return scope.file.text(node, name) if name else text_of(node, scope)


def may_create(file: JavaFile, name: str) -> bool:
    """Returns whether code creates or extends the class, or hands it to something that may."""
    name = re.escape(name)
    uses = (
        rf"\b(?:new|extends)\s+[\w.]*\b{name}\b(?!\.)",
        rf"\b{name}\s*::\s*new",
        rf"(?<!Logger\()(?<!Log\()\b{name}\s*\.\s*class\b(?!\s*\.getSimpleName)",
        rf'\.{name}[",]',
    )
    return re.search("|".join(uses), file.data.decode()) is not None


def packages_given_to_main(source: Source, workspace: Workspace) -> list[str]:
    """Returns the package that each `new Main(Some.class)` scans, and "" for a `new Main()`."""
    file = java_file(source, workspace)
    if "org.apache.camel.main.Main" not in file.imported("Main"):
        return []

    top = Scope(file, file.root, ProjectClasses(workspace))
    packages = []
    for made in re.finditer(r"\bnew\s+Main\s*\(\s*(?:(\))|([\w.]+)\.class)?", file.data.decode()):
        declared = top.find_class(made[2]) if made[2] else None
        packages.append("" if made[1] else (declared and declared.file.package) or COMPUTED)
    return packages
