"""Says which property a framework puts into a field, a parameter or a configuration class."""

from typing import NamedTuple

from tree_sitter import Node

from kit.routes.java_dsl.scopes import Bound, Instance, Scope
from kit.routes.java_dsl.syntax import annotations_of

# For each annotation, the elements that hold the key and the default.
_ELEMENTS = {
    "ConfigProperty": ("name", "defaultValue"),
    "PropertyInject": ("value", "defaultValue"),
}
_PREFIXES = ("ConfigurationProperties", "ConfigMapping")


class Injected(NamedTuple):
    key: tuple[Bound | str, ...]
    """The parts of the key, which dots join."""

    default: Bound | None = None
    is_template: bool = False
    """The key is the text of Spring's `@Value`, such as `${key:default}`."""

    group: Scope | None = None
    """The declared class, if it is the project's own and so holds further properties."""


def annotated_property(declaration: Node, scope: Scope) -> Injected | None:
    for annotation in annotations_of(declaration, scope.file):
        values = {name: Bound(node, scope) for name, node in annotation.values.items()}
        if annotation.name == "Value" and "value" in values:
            return Injected((values["value"],), is_template=True)
        if annotation.name in _ELEMENTS:
            key, default = map(values.get, _ELEMENTS[annotation.name])
            return Injected((key,), default) if key else None
    return None


def prefix_of(owner: Scope) -> tuple[Bound, ...]:
    """Returns the prefix of a class that properties fill, or nothing for any other class."""
    found = _element(owner.node, owner, *_PREFIXES)
    return (found,) if found else ()


def member_property(
    instance: Instance, name: str, declaration: Node, scope: Scope, initial: Bound | None = None
) -> Injected | None:
    """Returns the property behind a field, a record's component or a method of a mapping."""
    prefix = instance.prefix or prefix_of(instance.of)
    if not prefix or instance.creation:
        return None

    annotations = {each.name for each in annotations_of(declaration, scope.file)}
    own = _element(declaration, scope, "WithName", "Name") or name
    key = prefix if "WithParentName" in annotations else (*prefix, own)
    default = _element(declaration, scope, "WithDefault", "DefaultValue") or initial
    written = scope.file.type_name(declaration.child_by_field_name("type"))
    group = scope.find_class(written) if written else None
    is_group = group and group.node.type != "enum_declaration"
    return Injected(key, default, group=group if is_group else None)


def _element(declaration: Node, scope: Scope, *annotations: str) -> Bound | None:
    for each in annotations_of(declaration, scope.file):
        value = each.values.get("prefix") or each.values.get("value")
        if each.name in annotations and value:
            return Bound(value, scope)
    return None
