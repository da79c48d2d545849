"""What a class declares. Types are written as `int`, `byte[]` or `a.b.Outer$Inner`."""

from enum import IntFlag

from kit.class_path.java_type import JavaType
from kit.record import Record


class Access(IntFlag):
    PUBLIC = 0x1
    PRIVATE = 0x2
    PROTECTED = 0x4
    STATIC = 0x8
    FINAL = 0x10
    TRANSIENT = 0x80
    INTERFACE = 0x200
    ABSTRACT = 0x400
    SYNTHETIC = 0x1000
    ANNOTATION = 0x2000
    ENUM = 0x4000


class Annotation(Record, frozen=True):
    type: str
    values: "dict[str, AnnotationValue]"
    """Only the values that are written. An enum constant or a class is given by its name."""


_Element = str | int | float | bool | Annotation
AnnotationValue = _Element | tuple[_Element, ...]


class Field(Record, frozen=True):
    name: str
    type: str
    access: Access
    constant: str | None = None
    """The value of a `final String` that the compiler knew."""

    annotations: tuple[Annotation, ...] = ()
    full_type: JavaType | None = None
    """The type with its type arguments, which is only known from source code."""


class Parameter(Record, frozen=True):
    type: str
    name: str | None = None
    """It is known if the class was compiled with `-parameters` or with debug information."""

    annotations: tuple[Annotation, ...] = ()
    full_type: JavaType | None = None


class Operand(Record, frozen=True):
    """What is known about a value that a method's code passes on."""

    type: str = ""
    string: str | None = None
    parameter: int | None = None
    """Which of the method's own arguments it is: 0 for `this`, and 1 for the first parameter."""


class Call(Record, frozen=True):
    owner: str
    """It is empty for `invokedynamic`, which makes a lambda or joins strings."""

    name: str
    parameter_types: tuple[str, ...]
    operands: tuple[Operand, ...]
    """The receiver, which is empty for a static method, and then the arguments."""

    is_virtual: bool


class Code(Record, frozen=True):
    strings: tuple[str, ...] = ()
    """The string constants that the code loads, in order."""

    calls: tuple[Call, ...] = ()
    returned_flag: bool | None = None
    """The result, if the whole body is `return true` or `return false`."""


class Method(Record, frozen=True):
    name: str
    """A constructor is called `<init>`."""

    access: Access = Access.PUBLIC
    parameters: tuple[Parameter, ...] = ()
    return_type: str = "void"
    annotations: tuple[Annotation, ...] = ()
    code: Code = Code()
    full_type: JavaType | None = None
    """The return type with its type arguments, which a class file doesn't give."""

    @property
    def is_private(self) -> bool:
        return Access.PRIVATE in self.access

    @property
    def parameter_types(self) -> tuple[str, ...]:
        return tuple(each.type for each in self.parameters)


class JavaClass(Record, frozen=True):
    name: str
    access: Access = Access.PUBLIC
    superclass: str | None = None
    interfaces: tuple[str, ...] = ()
    fields: tuple[Field, ...] = ()
    methods: tuple[Method, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    type_parameters: tuple[str, ...] = ()

    @property
    def is_abstract(self) -> bool:
        """Whether it is an abstract class or an interface."""
        return Access.ABSTRACT in self.access

    @property
    def enum_constants(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.fields if Access.ENUM in each.access)
