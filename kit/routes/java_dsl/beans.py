"""Finds the names that Java code puts in the registry, by annotation or by call."""

import re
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
_ON_CLASSES |= {"AutoConfiguration", "SpringBootApplication", "TestConfiguration"}
_SPRING_DATA = "org.springframework.data."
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
    if is_class:
        yield from _generated_beans(node, annotations, scope)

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


def _generated_beans(node: Node, annotations: list[Annotation], scope: Scope) -> Iterator[Bean]:
    """Yields the beans that Spring Boot, Spring Data or MapStruct makes out of a type."""
    file, declared = scope.file, field(node, "name")
    present = {annotation.name: annotation.values for annotation in annotations}

    if (values := present.get("ConfigurationProperties")) is not None:
        java_type = scope.qualified(scope.name)
        given = values.get("prefix") or values.get("value")
        prefix = f"{text_of(given, scope).value}-" if given else ""
        yield Bean(file.text(declared, prefix + java_type), java_type)
    elif "componentModel" in present.get("Mapper", ()):
        yield Bean(file.text(declared, _decapitalised(f"{scope.name}Impl")))
    elif present.keys().isdisjoint({"NoRepositoryBean", "Repository"}) and _is_repository(scope):
        yield Bean(file.text(declared, _decapitalised(scope.name)))


def _is_repository(scope: Scope, depth: int = 0) -> bool:
    """Returns whether an interface extends one of Spring Data's, directly or through others."""
    clause = next((it for it in parts(scope.node) if it.type == "extends_interfaces"), None)
    for name in map(scope.file.type_name, parts(parts(clause)[-1]) if clause else []):
        if any(each.startswith(_SPRING_DATA) for each in (name, *scope.file.imported(name))):
            return True
        base = scope.find_class(name) if depth < 5 and "Repo" in name else None
        if base and _is_repository(base, depth + 1):
            return True
    return False


def _default_name(declared: str, annotation: str, is_class: bool) -> str:
    if annotation == "BindToRegistry":
        return declared
    if not is_class:
        getter = re.match("(?:get|is)([A-Z].*)", declared) if annotation == "Named" else None
        return _decapitalised(getter[1]) if getter else declared

    # For a class, Spring follows JavaBeans and CDI doesn't.
    is_cdi = annotation in _QUALIFIERS
    return declared[:1].lower() + declared[1:] if is_cdi else _decapitalised(declared)


def _decapitalised(name: str) -> str:
    """Mirrors JavaBeans, which keeps `URLMapper` as it is, but turns `S3Client` into `s3Client`."""
    return name if name[:1].isupper() and name[1:2].isupper() else name[:1].lower() + name[1:]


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
        elif call.name == "addEndpoint" and len(call.arguments) == 2:
            # Camel finds an added endpoint before it looks for a component of that name.
            uri = text_of(call.arguments[0], scope)
            name = uri.part(0, len(uri.value.partition(":")[0]))
            if COMPUTED not in name.value and not words.catalog.entry(Kind.COMPONENT, name.value):
                yield Bean(name)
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
