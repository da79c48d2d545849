"""Finds the names that Java code puts in the registry, by annotation or by call."""

from collections.abc import Iterator

from tree_sitter import Node

from kit.catalog_data.entries import Kind
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import TYPE_DECLARATIONS, Annotation, Call, bare, field, parts
from kit.routes.java_dsl.values import class_literal, elements, origin, text_of, type_of
from kit.routes.java_dsl.vocabulary import Vocabulary
from kit.routes.model import Bean
from kit.sources.text import COMPUTED

_NAME_KEYS = {"value", "name", "scheme"}
_QUALIFIERS = {"Named", "Identifier"}
_ON_MEMBERS = _QUALIFIERS | {"Bean", "BindToRegistry"}
_ON_CLASSES = _ON_MEMBERS | {"Component", "Service", "Repository", "Configuration", "UriEndpoint"}
_ON_CLASSES |= {"Controller", "RestController", "Dataformat"}
_BINDING_CALLS = {"bind", "bindToRegistry", "addComponent", "registerBean", "registerSingleton"}


def annotated_beans(node: Node, annotations: list[Annotation], scope: Scope) -> Iterator[Bean]:
    """Yields the beans of a declaration. For a field, `scope` is the scope of its class."""
    is_class = node.type in TYPE_DECLARATIONS
    present = {annotation.name for annotation in annotations}

    # On a field or a setter, a qualifier asks for a bean rather than declaring one.
    is_field = node.type == "field_declaration"
    if "Inject" in present or (is_field and not present & {"Produces", "BindToRegistry"}):
        return

    declared = field(field(node, "declarator") if is_field else node, "name")
    for annotation in annotations:
        if annotation.name not in (_ON_CLASSES if is_class else _ON_MEMBERS):
            continue

        bean_type = _produced_type(node, scope)
        given = [annotation.values[key] for key in annotation.values.keys() & _NAME_KEYS]
        names = [text_of(name, scope) for name in elements(given, scope)]
        if not any(name.value for name in names):
            default = _default_name(scope.file.word(declared), annotation.name, is_class)
            names = [scope.file.text(declared, default)]

        for name in names:
            # An endpoint class lists its schemes in one string.
            for each in name.value.split(",") if annotation.name == "UriEndpoint" else [name.value]:
                yield Bean(name.becomes(each), bean_type or None)


def _default_name(declared: str, annotation: str, is_class: bool) -> str:
    if annotation == "BindToRegistry":
        return declared
    if annotation == "Named" and declared.startswith("get") and declared[3:4].isupper():
        declared = declared[3:]
    elif not is_class:
        return declared

    # Spring follows JavaBeans, which leaves `URLMapper` as it is. CDI doesn't.
    is_acronym = declared[:2].isupper() and annotation not in _QUALIFIERS
    return declared if is_acronym else declared[:1].lower() + declared[1:]


def called_beans(calls: list[Call], scope: Scope, words: Vocabulary) -> Iterator[Bean]:
    """Yields the beans that calls register, and the components that `getComponent` configures."""
    if not scope.file.names_camel:
        return

    for call in calls:
        if call.name in _BINDING_CALLS and len(call.arguments) > 1:
            name = text_of(call.arguments[0], scope)
            bean_type = class_literal(call.arguments[1], scope)
            if name.value != COMPUTED or call.name == "addComponent":
                yield Bean(name, bean_type or _made_type(call.arguments[-1], scope) or None)
        elif call.name == "getComponent" and call.arguments:
            name = text_of(call.arguments[0], scope)
            if component := words.catalog.entry(Kind.COMPONENT, name.value):
                yield Bean(name, component.java_type)
        elif call.name == "register" and len(call.arguments) == 2:
            # The Component DSL: `kafka().brokers("...").register(context, "name")`.
            scheme = words.scheme(calls[0].name)
            if scheme and (component := words.catalog.entry(Kind.COMPONENT, scheme)):
                yield Bean(text_of(call.arguments[1], scope), component.java_type)


def _produced_type(member: Node, scope: Scope) -> str:
    """Returns the class that a declaration creates, or else its declared type."""
    if member.type in TYPE_DECLARATIONS:
        return _component_base(scope) or scope.qualified(scope.name)

    if member.type == "field_declaration":
        made = field(member, "declarator").child_by_field_name("value")
        home = scope
    else:
        body = field(member, "body")
        last = parts(body)[-1:]
        is_plain = last and last[0].type == "return_statement" and parts(last[0])
        has_one_return = scope.file.data.count(b"return", body.start_byte, body.end_byte) == 1
        made = parts(last[0])[0] if is_plain and has_one_return else None
        home = Scope(scope.file, body, scope)

    declared = scope.qualified(scope.file.type_name(member.child_by_field_name("type")))
    return (made and _made_type(made, home)) or _as_component(declared, scope)


def _made_type(node: Node, scope: Scope) -> str:
    if found := type_of(node, scope):
        return _as_component(found, scope)

    # A factory such as `JmsComponent.jmsComponentAutoAcknowledge(factory)`.
    written, home = origin(bare(node), scope)
    receiver, calls = home.file.chain(written)
    owner = home.file.word(receiver)
    is_factory = len(calls) == 1 and owner[:1].isupper() and owner.endswith("Component")
    return home.qualified(owner) if is_factory else ""


def _as_component(full_name: str, scope: Scope) -> str:
    declared = scope.find_class(full_name.rpartition(".")[2].rpartition("$")[2])
    return (_component_base(declared) if declared else None) or full_name


def _component_base(scope: Scope) -> str | None:
    """Returns the Camel component that a class extends, unless it overrides `createEndpoint`."""
    base = scope.library_superclass
    is_component = base.startswith("org.apache.camel.component.") and base.endswith("Component")
    if not is_component or any("createEndpoint" in each.methods for each in scope.lineage):
        return None
    return base
