"""Chooses a bean's method and says where its arguments come from, as BeanInfo does."""

import re
from enum import Enum, auto

from kit.class_path.hierarchy import Hierarchy, well_known_class
from kit.class_path.java_type import NULL, OBJECT, JavaType
from kit.class_path.model import Annotation, JavaClass, Method, Parameter
from kit.record import Record
from kit.semantics.java_types.type_system import Family, TypeSystem
from kit.spellings import words_of

_EXCLUDED = frozenset({"equals", "finalize", "hashCode"})
_ACCESSOR = re.compile(r"(get|is|set)[A-Z].*")
_GENERATING = frozenset({"Data", "Value", "EqualsAndHashCode", "ToString", "Builder"})

SUPPLIED_TYPES = frozenset(
    {"Exchange", "Message", "Exception", "TypeConverter", "Registry", "CamelContext"}
)
"""DefaultParameterMappingStrategy gives a parameter of one of these types its value."""


class Operation(Record, frozen=True):
    method: Method
    owner: JavaClass
    marks: tuple[Annotation | None, ...]
    """Camel's annotation on each parameter, here or in a method that this one overrides."""

    @property
    def is_void(self) -> bool:
        return self.method.return_type == "void"

    @property
    def body_index(self) -> int | None:
        """The first parameter that has no other source gets the body."""
        pairs = enumerate(zip(self.method.parameters, self.marks, strict=True))
        return next((at for at, (it, mark) in pairs if not _has_own_source(it, mark)), None)

    @property
    def is_custom(self) -> bool:
        return any(self.marks) or any(map(supplied_type, self.method.parameters))


class Refusal(Enum):
    AMBIGUOUS = auto()
    MAY_BE_AMBIGUOUS = auto()
    """Camel can choose only for some bodies or exchange patterns."""

    NO_METHOD = auto()
    NEEDS_ARGUMENTS = auto()


class Choice(Record, frozen=True):
    operations: tuple[Operation, ...] = ()
    """The methods of which Camel calls one, or between which it can't choose."""

    refusal: Refusal | None = None


def simple_name(annotation: Annotation) -> str:
    return annotation.type.rpartition(".")[2]


def supplied_type(parameter: Parameter) -> str | None:
    package, _, name = parameter.type.rpartition(".")
    is_camels = package in ("", "java.lang", "org.apache.camel", "org.apache.camel.spi")
    return name if is_camels and name in SUPPLIED_TYPES else None


def _has_own_source(parameter: Parameter, mark: Annotation | None) -> bool:
    return bool(supplied_type(parameter) or (mark and simple_name(mark) != "Body"))


def _is_camels(annotation: Annotation) -> bool:
    """An annotation that is imported with a wildcard has only its simple name."""
    known = ("Body", "Header", "Variable", "Exchange", "Simple", "XPath", "JsonPath", "Property")
    return annotation.type.startswith(("org.apache.camel.", *known))


def operations_of(bean: Hierarchy) -> list[Operation]:
    found: list[Operation] = []
    declared = [(it, owner) for owner in bean.classes for it in owner.methods]
    callable_methods = bean.methods
    for method, owner in declared:
        if method.is_private or method.name in _EXCLUDED or method not in callable_methods:
            continue
        if well_known_class(owner.name) or method.return_type.rpartition(".")[2] == "Exchange":
            continue

        count = len(method.parameters)
        alike = [it for it, _ in declared if (it.name, len(it.parameters)) == (method.name, count)]
        # A generic method of a supertype has other parameter types than its implementation.
        is_overridden = any(it.owner is not owner and it.method in alike for it in found)
        if is_overridden and owner.is_abstract:
            continue
        same = [each for each in alike if each.parameter_types == method.parameter_types]
        marks = (
            next(
                (it for each in same for it in each.parameters[at].annotations if _is_camels(it)),
                None,
            )
            for at in range(count)
        )
        found.append(Operation(method, owner, tuple(marks)))
    return found


def is_handler(operation: Operation) -> bool:
    return any(simple_name(each) == "Handler" for each in operation.method.annotations)


def choose(
    bean: Hierarchy,
    name: str | None,
    arguments: list[str] | None,
    body: tuple[JavaType, ...],
    types: TypeSystem,
) -> Choice:
    """`arguments` are those in the brackets after the method's name, if it has brackets."""
    every = operations_of(bean)
    if name is None:
        marks = {simple_name(each) for owner in bean.classes for each in owner.annotations}
        if not bean.is_complete or marks & _GENERATING or _has_unlisted_methods(bean):
            return Choice()
        if len(every) <= 1:
            return Choice(tuple(every))
        return _among([each for each in every if not _is_accessor(each.method)], body, types)

    capitalised = name[:1].upper() + name[1:]
    named = [each for each in every if each.method.name == name] or [
        each
        for each in every
        if each.method.name in (f"get{capitalised}", f"is{capitalised}") and not each.marks
    ]
    # An unknown superclass hardly overloads a method with so specific a name.
    if not named or not (bean.has_all_superclasses or len(words_of(name)) > 2):
        return Choice()
    if arguments == [] and all(each.marks for each in named):
        return Choice(tuple(named), Refusal.NEEDS_ARGUMENTS)
    if len(named) > 1 and arguments is not None:
        return Choice(tuple(each for each in named if len(each.marks) == len(arguments)))
    if len(named) == 1 or not any(each.marks for each in named):
        return Choice(tuple(named))
    return _among(named, body, types)


def _has_unlisted_methods(bean: Hierarchy) -> bool:
    """Of an interface such as Function, only the names of the methods are known."""
    return any(
        it.name != OBJECT and well_known_class(it.name) and it.methods for it in bean.classes
    )


def _is_accessor(method: Method) -> bool:
    match = _ACCESSOR.fullmatch(method.name)
    if match is None:
        return False
    if match[1] == "set":
        return len(method.parameters) == 1 and method.return_type == "void"
    is_flag = method.return_type.rpartition(".")[2].lower() == "boolean"
    return not method.parameters and (is_flag if match[1] == "is" else method.return_type != "void")


def _among(operations: list[Operation], body: tuple[JavaType, ...], types: TypeSystem) -> Choice:
    """Mirrors BeanInfo.chooseMethod."""
    handlers = tuple(filter(is_handler, operations))
    custom = tuple(each for each in operations if each.is_custom)
    possible = tuple(each for each in operations if each.marks)
    if handlers:
        return Choice(handlers, Refusal.AMBIGUOUS if len(handlers) > 1 else None)
    if len(custom) == 1 or len(possible) == 1:
        return Choice(custom or possible)
    if not possible:
        return Choice(tuple(operations), Refusal.NO_METHOD)

    taking = [
        (each, types.type_of(each.method.parameters[index], each.owner))
        for each in possible
        if (index := each.body_index) is not None
    ]
    if not taking or body == (NULL,):
        return Choice(possible, Refusal.AMBIGUOUS)

    wanted = {java_type.name for _, java_type in taking}
    if len(body) == 1 and types.classes_of(body[0]) == [body[0].name] and body[0].name in wanted:
        taking = [each for each in taking if each[1].name == body[0].name]
        wanted = {body[0].name}
    if len(taking) == 1 and (body or len(possible) == 1):
        return Choice((taking[0][0],)) if not taking[0][0].is_void else Choice(possible)
    if len(wanted) > 1 or len(taking) == 1 or any(each.is_custom for each, _ in taking):
        return Choice(possible)

    # Under InOut, Camel passes over the methods that return nothing.
    tied, shared = tuple(each for each, _ in taking), taking[0][1]
    is_one_class = types.classes_of(shared) == [shared.name] and types.family(shared.name) in (
        Family.TEXT,
        Family.OBJECT,
    )
    is_certain = is_one_class and sum(not each.is_void for each in tied) > 1
    return Choice(tied, Refusal.AMBIGUOUS if is_certain else Refusal.MAY_BE_AMBIGUOUS)
