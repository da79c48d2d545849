"""Describes the classes of a Java file as the compiler and Lombok would write them."""

from collections.abc import Iterator
from itertools import repeat

from tree_sitter import Node

from kit.class_path.java_type import JavaType, parse_type
from kit.class_path.model import Access, Annotation, Field, JavaClass, Method, Parameter
from kit.record import Record
from kit.routes.java_dsl.syntax import (
    TYPE_DECLARATIONS,
    JavaFile,
    annotations_of,
    field,
    modifiers,
    parts,
)

UNKNOWN_MEMBERS = "<generated>"
"""A supertype that is never found, for a class whose members can't all be listed."""

_BASES = {"enum_declaration": "java.lang.Enum", "record_declaration": "java.lang.Record"}
_ENUM_CONSTANT = Access.PUBLIC | Access.STATIC | Access.FINAL | Access.ENUM
_KEYWORDS = {"public", "private", "protected", "static", "final", "abstract", "transient"}
_GETTERS = {"Data", "Getter", "Value"}
_SETTERS = {"Data", "Setter"}
_BUILDERS = {"Builder", "SuperBuilder"}
_UNPREDICTABLE = {"Accessors", "Delegate", "StandardException", "WithBy", "Wither"}


class FileClasses(Record, frozen=True):
    classes: tuple[JavaClass, ...] = ()
    """A type keeps its simple name unless the file declares it or imports it by name."""

    prefixes: tuple[str, ...] = ()
    """What may precede such a simple name, in the compiler's order: `a.b.`, `java.lang.`."""


def classes_of(file: JavaFile) -> FileClasses:
    """Returns nothing for a file with a syntax error, since any member could be lost."""
    if file.root.has_error:
        return FileClasses()

    package = f"{file.package}.".lstrip(".")
    names: dict[Node, str] = {}
    waiting = [(file.root, package)]
    for node, prefix in waiting:
        if node.type in TYPE_DECLARATIONS:
            names[node] = prefix + file.word(field(node, "name"))
        elif node.type == "object_creation_expression" and parts(node)[-1].type == "class_body":
            names[node] = f"{prefix}{len(names)}"

        # Code without a brace declares no class.
        inner = (it for it in parts(node) if file.data.find(b"{", it.start_byte, it.end_byte) >= 0)
        waiting += zip(inner, repeat(f"{names[node]}$" if node in names else prefix))

    reader = _Reader(file, names)
    wildcards = (name.removesuffix("?") for name in file.imported("?"))
    return FileClasses(tuple(map(reader.java_class, names)), (package, *wildcards, "java.lang."))


class _Reader:
    def __init__(self, file: JavaFile, names: dict[Node, str]) -> None:
        self._file = file
        self._names = names
        self._has_lombok = b"lombok" in file.data
        self._declared: dict[str, str] = {}
        for name in names.values():
            simple = name.replace("$", ".").rpartition(".")[2]
            self._declared[simple] = UNKNOWN_MEMBERS if simple in self._declared else name

    def java_class(self, node: Node) -> JavaClass:
        """The supertype of an anonymous class is given as an interface, which it may be."""
        is_anonymous, is_interface = node.type not in TYPE_DECLARATIONS, "interface" in node.type
        members = parts(parts(node)[-1])
        base = node.child_by_field_name("superclass")
        lists = (it for it in parts(node) if it.type in ("super_interfaces", "extends_interfaces"))
        listed = [field(node, "type")] if is_anonymous else []
        listed += (each for it in lists for each in parts(parts(it)[0]))
        interfaces = list(map(self._type, listed))
        access = self._access(node) | (Access.INTERFACE | Access.ABSTRACT if is_interface else 0)
        if self._file.translation:
            # Kotlin and Groovy generate accessors and overloads, which a translation lacks.
            supertypes = (*interfaces, *([self._type(parts(base)[0])] if base else []))
            creator = Method("<init>", parameters=(Parameter("[]"),))
            return JavaClass(self._names[node], access, UNKNOWN_MEMBERS, supertypes, (), (creator,))

        methods = [self._method(it) for it in members if it.type.startswith(("method", "construc"))]
        fields = [each for each in members if each.type == "field_declaration"]
        if node.type == "record_declaration":
            components = self._parameters(node)
            methods += (_getter(it.name or "", it) for it in components)
            methods.append(Method("<init>", parameters=components))
        if self._has_lombok:
            methods += self._lombok_methods(node, fields)
            if any(self._annotated(each) & _UNPREDICTABLE for each in (node, *members)):
                interfaces.append(UNKNOWN_MEMBERS)
        if not is_interface and all(each.name != "<init>" for each in methods):
            methods.append(Method("<init>"))

        constants = (
            Field(self._file.word(field(each, "name")), self._names[node], _ENUM_CONSTANT)
            for each in members
            if each.type == "enum_constant"
        )
        variables = node.child_by_field_name("type_parameters")
        return JavaClass(
            self._names[node],
            access,
            self._type(parts(base)[0]) if base else _BASES.get(node.type, "java.lang.Object"),
            tuple(interfaces),
            (*constants, *(each for declaration in fields for each in self._fields(declaration))),
            tuple(methods),
            self._annotations(node),
            tuple(self._file.word(parts(each)[0]) for each in parts(variables))
            if variables
            else (),
        )

    def _lombok_methods(self, node: Node, fields: list[Node]) -> Iterator[Method]:
        """Errs towards too many methods, where an argument or lombok.config could change them."""
        on_class = self._annotated(node)
        has_final_fields = "Value" in on_class or any(
            each.values.get("makeFinal") == "true" for each in self._annotations(node)
        )
        every: list[Parameter] = []
        required = 0
        for declaration in fields:
            present, access = on_class | self._annotated(declaration), self._access(declaration)
            for declarator in declaration.children_by_field_name("declarator"):
                name = self._file.word(field(declarator, "name"))
                written = field(declaration, "type")
                value = Parameter(self._type(written), name, (), self._full_type(written))
                yield from _accessors(value, present)
                if Access.STATIC not in access:
                    is_unset = declarator.child_by_field_name("value") is None
                    is_final = Access.FINAL in access or has_final_fields
                    every += [value] if is_unset or not is_final or "Default" in present else []
                    required += is_unset and (is_final or "NonNull" in present)

        if on_class & _BUILDERS or b"@Builder" in self._file.data:
            yield from map(Method, ("builder", "toBuilder"))
        if "NoArgsConstructor" in on_class:
            yield Method("<init>")
        if on_class & {"Data", "RequiredArgsConstructor"}:
            yield Method("<init>", parameters=(Parameter("java.lang.Object"),) * required)
        if on_class & {"AllArgsConstructor", "Value", "Builder"}:
            yield Method("<init>", parameters=tuple(every))

        # These arguments name static methods that Lombok adds.
        for annotation in annotations_of(node, self._file):
            for key in annotation.values.keys() & {"staticName", "staticConstructor"}:
                yield Method(self._file.word(annotation.values[key]).strip('"'))

    def _fields(self, node: Node) -> Iterator[Field]:
        written, annotations = self._type(field(node, "type")), self._annotations(node)
        for declarator in node.children_by_field_name("declarator"):
            name = self._file.word(field(declarator, "name"))
            full_type = self._full_type(field(node, "type"))
            yield Field(name, written, self._access(node), None, annotations, full_type)

    def _method(self, node: Node) -> Method:
        result = node.child_by_field_name("type")
        return Method(
            self._file.word(field(node, "name")) if result else "<init>",
            self._access(node),
            self._parameters(node),
            self._type(result) if result else "void",
            self._annotations(node),
            full_type=self._full_type(result),
        )

    def _parameters(self, node: Node) -> tuple[Parameter, ...]:
        return tuple(
            Parameter(
                self._type(field(each, "type")) if each.type == "formal_parameter" else "[]",
                self._file.word(field(parts(each)[-1], "name")),
                self._annotations(each),
                self._full_type(each.child_by_field_name("type")),
            )
            for each in parts(field(node, "parameters"))
        )

    def _type(self, node: Node) -> str:
        node = parts(node)[-1] if node.type == "annotated_type" else node
        return self._qualified(self._file.type_name(node))

    def _full_type(self, node: Node | None) -> JavaType | None:
        return parse_type(self._file.word(node), self._qualified) if node else None

    def _qualified(self, written: str) -> str:
        first, dot, rest = written.partition(".")
        if first in self._declared:
            return self._declared[first] + dot + rest
        return self._file.imported(first)[0] + dot + rest if self._file.imports(first) else written

    def _access(self, node: Node) -> Access:
        keywords = {each.type for each in modifiers(node)}
        return Access(sum(Access[word.upper()] for word in keywords & _KEYWORDS))

    def _annotated(self, node: Node) -> set[str]:
        return {each.name for each in annotations_of(node, self._file)}

    def _annotations(self, node: Node) -> tuple[Annotation, ...]:
        """An annotation's values are given as they are written."""
        word = self._file.word
        return tuple(
            Annotation(self._qualified(it.name), {key: word(it.values[key]) for key in it.values})
            for it in annotations_of(node, self._file)
        )


def _getter(name: str, value: Parameter) -> Method:
    return Method(name, return_type=value.type, full_type=value.full_type)


def _accessors(value: Parameter, annotations: set[str]) -> Iterator[Method]:
    name = value.name or ""
    # The accessors of `boolean isOpen` are `isOpen` and `setOpen`.
    is_flag = value.type == "boolean" and name[:2] == "is" and name[2:3].isupper()
    stem = name[2:] if is_flag else name[:1].upper() + name[1:]
    if annotations & _GETTERS:
        yield _getter(("is" if value.type == "boolean" else "get") + stem, value)
    if annotations & _SETTERS:
        yield Method(f"set{stem}", parameters=(value,))
    if "With" in annotations:
        yield Method(f"with{stem}", parameters=(value,))
