"""Reads a class file (JVM specification, chapter 4)."""

from collections.abc import Iterator

from kit.class_path.bytecode import read_code
from kit.class_path.constant_pool import ConstantPool, Cursor, signature, type_name
from kit.class_path.model import (
    Access,
    Annotation,
    AnnotationValue,
    Code,
    Field,
    JavaClass,
    Method,
    Operand,
    Parameter,
)

MAX_CLASS_BYTES = 4 * 2**20
MAX_PARAMETERS = 500_000
"""For all methods and calls of a class together. Five bytes of code can name 255 of them."""

MAX_ANNOTATION_DEPTH = 32

_Attributes = dict[str, Cursor]


def read_class(data: bytes) -> JavaClass:
    """Raises ValueError, with a clause that says why, if the class is damaged or too large."""
    if len(data) > MAX_CLASS_BYTES:
        raise ValueError(f"it is larger than {MAX_CLASS_BYTES >> 20} MB")
    if not data.startswith(b"\xca\xfe\xba\xbe"):
        raise ValueError("it is not a class file")
    return _Reader(Cursor(data[8:])).java_class()


class _Reader:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._pool = ConstantPool(cursor)
        self._parameter_count = 0

    def java_class(self) -> JavaClass:
        cursor, pool = self._cursor, self._pool
        access, name = Access(cursor.number()), pool.class_name(cursor.number())
        superclass = pool.class_name(index) if (index := cursor.number()) else None
        interfaces = tuple(pool.class_name(cursor.number()) for _ in range(cursor.number()))
        fields = tuple(self._field(*member) for member in self._members())
        methods = tuple(self._method(name, *member) for member in self._members())
        annotations = self._annotations_in(self._attributes(cursor))
        return JavaClass(name, access, superclass, interfaces, fields, methods, annotations)

    def _members(self) -> Iterator[tuple[Access, str, str, _Attributes]]:
        cursor, text = self._cursor, self._pool.text
        for _ in range(cursor.number()):
            access, name, descriptor = cursor.number(), cursor.number(), cursor.number()
            yield Access(access), text(name), text(descriptor), self._attributes(cursor)

    def _attributes(self, cursor: Cursor) -> _Attributes:
        return {
            self._pool.text(cursor.number()): Cursor(cursor.take(cursor.number(4)))
            for _ in range(cursor.number())
        }

    def _field(self, access: Access, name: str, descriptor: str, attributes: _Attributes) -> Field:
        value = attributes.get("ConstantValue")
        constant = self._pool.string(value.number()) if value else None
        annotations = self._annotations_in(attributes)
        return Field(name, type_name(descriptor), access, constant, annotations)

    def _method(
        self, owner: str, access: Access, name: str, descriptor: str, attributes: _Attributes
    ) -> Method:
        types, result = signature(descriptor)
        arguments = {} if Access.STATIC in access else {0: Operand(owner, parameter=0)}
        slots, slot = [], len(arguments)
        for position, java_type in enumerate(types, start=1):
            arguments[slot] = Operand(java_type, parameter=position)
            slots.append(slot)
            slot += 2 if java_type in ("long", "double") else 1

        code, names = Code(), {}
        if body := attributes.get("Code"):
            body.take(4)  # The sizes of the stack and of the variables.
            size = body.number(4)
            if size > 0xFFFF:
                raise ValueError("a method has more than the 64 KB of code that Java allows")
            code = read_code(body.take(size), self._pool, arguments)
            body.take(8 * body.number())  # The exception handlers.
            names = dict(self._variable_names(self._attributes(body)))
        if table := attributes.get("MethodParameters"):
            indexes = [table.number(4) >> 16 for _ in range(table.number(1))]
            names |= {at: self._pool.text(it) for at, it in zip(slots, indexes, strict=False) if it}

        self._parameter_count += len(types) + sum(len(call.operands) for call in code.calls)
        if self._parameter_count > MAX_PARAMETERS:
            raise ValueError(f"its methods and calls have more than {MAX_PARAMETERS:,} parameters")

        # The parameters that the compiler adds to a constructor come first, and have no entry.
        marks: list[tuple[Annotation, ...]] = [()] * len(types)
        if table := attributes.get("RuntimeVisibleParameterAnnotations"):
            marks += [self._annotations(table) for _ in range(table.number(1))]
        parameters = map(Parameter, types, map(names.get, slots), marks[-len(types) :])
        annotations = self._annotations_in(attributes)
        return Method(name, access, tuple(parameters), result, annotations, code)

    def _variable_names(self, attributes: _Attributes) -> Iterator[tuple[int, str]]:
        """Yields the slot and the name of each variable that exists when the method starts."""
        if table := attributes.get("LocalVariableTable"):
            for _ in range(table.number()):
                start, _, name, _, slot = (table.number() for _ in range(5))
                if start == 0:
                    yield slot, self._pool.text(name)

    def _annotations_in(self, attributes: _Attributes) -> tuple[Annotation, ...]:
        table = attributes.get("RuntimeVisibleAnnotations")
        return self._annotations(table) if table else ()

    def _annotations(self, table: Cursor) -> tuple[Annotation, ...]:
        return tuple(self._annotation(table, 0) for _ in range(table.number()))

    def _annotation(self, table: Cursor, depth: int) -> Annotation:
        text = self._pool.text
        name, count = type_name(text(table.number())), table.number()
        values = {text(table.number()): self._value(table, depth) for _ in range(count)}
        return Annotation(name, values)

    def _value(self, table: Cursor, depth: int) -> AnnotationValue:
        if depth > MAX_ANNOTATION_DEPTH:
            raise ValueError(f"its annotations are nested more than {MAX_ANNOTATION_DEPTH} deep")

        pool = self._pool
        match chr(table.number(1)):
            case "s":
                return pool.text(table.number())
            case "e":
                return pool.text(table.number(4) & 0xFFFF)  # The enum's type comes first.
            case "c":
                return type_name(pool.text(table.number()))
            case "@":
                return self._annotation(table, depth + 1)
            case "[":
                items = [self._value(table, depth + 1) for _ in range(table.number())]
                return tuple(each for each in items if not isinstance(each, tuple))
            case "Z":
                return bool(pool.number(table.number()))
            case "C":
                code = pool.number(table.number())
                return chr(code & 0xFFFF) if isinstance(code, int) else code
            case "B" | "D" | "F" | "I" | "J" | "S":
                return pool.number(table.number())
        raise ValueError("an annotation has a value of an unknown kind")
