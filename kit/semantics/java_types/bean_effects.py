"""Works out what the call of a bean does to a message."""

import re

from msgspec.structs import replace

from kit.class_path.java_type import ANY, NULL, JavaType, is_primitive
from kit.record import Record
from kit.routes.effects import PART_OF_ANNOTATION, Effect, Part, Read, Write
from kit.routes.java_code.expression_types import narrowed
from kit.routes.java_code.functions import annotated_name, effect_of_code, method_of
from kit.routes.java_code.trace import Absent, Holder
from kit.routes.java_dsl.scopes import Instance, Scope
from kit.semantics.java_types.bean_calls import BeanCall, name_and_arguments
from kit.semantics.java_types.method_choice import (
    Choice,
    Operation,
    choose,
    is_handler,
    operations_of,
    simple_name,
    supplied_type,
)
from kit.semantics.java_types.sources import class_scope, read_class
from kit.semantics.java_types.type_system import TypeSystem
from kit.sources.text import COMPUTED, Text

PROCESSOR = "org.apache.camel.Processor"

_HOLDERS = {
    "Exchange": Holder.EXCHANGE,
    "Message": Holder.MESSAGE,
    "Headers": Holder.HEADERS,
    "ExchangeProperties": Holder.PROPERTIES,
    "Variables": Holder.VARIABLES,
}
_ROUTING = frozenset({"RecipientList", "RoutingSlip", "DynamicRouter"})
_DEFERRED = re.compile(r"java\.util\.concurrent\.(Completion|Callable|.*Future).*")
_PLAIN_ARGUMENT = re.compile(r"\$\{(?:body|(header|exchangeProperty|variable)s?\.([\w-]+))\}")


class _Annotated(Record, frozen=True):
    """A parameter that gets what its annotation names, such as `@Header("id")`."""

    annotation: str
    read: Read


_Argument = Holder | Read | _Annotated | Absent | None


class _MethodReader(Record, frozen=True):
    name: str
    arguments: list[_Argument]

    def __call__(self, owner: Scope) -> Effect | None:
        code = _method_in(owner, self.name, len(self.arguments))
        if code is None:
            return None
        named = [
            _named(each, code, index) if isinstance(each, _Annotated) else each
            for index, each in enumerate(self.arguments)
        ]
        return effect_of_code(code, named)


class BoundCall(Record, frozen=True):
    """A bean's call, with the method that Camel chooses for it."""

    class_name: str
    choice: Choice = Choice()
    effect: Effect | None = None
    unbound: tuple[int, ...] = ()
    """The places of the parameters that always get null."""


def concrete_class(call: BeanCall, types: TypeSystem) -> str | None:
    """Returns the one class that the bean can have."""
    own = types.source_class(call.class_name)
    if own is None:
        return None if call.is_declared_type else call.class_name
    classes = types.classes_of(JavaType(own.name)) or ()
    found = [it for it in map(types.source_class, classes) if it and not it.is_abstract]
    if len(found) == 1:
        return found[0].name
    return None if call.is_declared_type or own.is_abstract else own.name


def bind_call(call: BeanCall, body: tuple[JavaType, ...], types: TypeSystem) -> BoundCall | None:
    written = name_and_arguments(call.method.value) if call.method else (None, None)
    name = concrete_class(call, types) if COMPUTED not in call.class_name else None
    if written is None or name is None or name.startswith("java."):
        return None

    bean = types.hierarchy(name)
    if not bean.classes or "org.springframework.beans.factory.FactoryBean" in bean.names:
        return None
    if call.method is None:
        if PROCESSOR in bean.names and not any(map(is_handler, operations_of(bean))):
            effect = _effect_of_method(name, "process", [Holder.EXCHANGE], call.at, types)
            return BoundCall(name, effect=effect)
        facts = types.semantics.facts_for(call.at)
        if facts.uses_name("BEAN_METHOD_NAME") or facts.has_text("BeanMethodName"):
            return None

    choice = choose(bean, written[0], written[1], body, types)
    if choice.refusal or len(choice.operations) != 1:
        return BoundCall(name, choice, _effect_of_any(choice, call.at))
    return _bound(name, choice, written[1], call.method or call.at, types)


def code_of(class_name: str, method: str, count: int, types: TypeSystem) -> Scope | None:
    owner = class_scope(class_name, types.semantics)
    return owner and _method_in(owner, method, count)


def _method_in(owner: Scope, method: str, count: int) -> Scope | None:
    return method_of(Instance(owner, is_exact=True), method, count)


def _effect_of_method(
    class_name: str, method: str, arguments: list[_Argument], at: Text, types: TypeSystem
) -> Effect | None:
    """Returns None if the application doesn't have the method's code."""
    reader = _MethodReader(method, arguments)
    return read_class(class_name, reader, Effect | None, at.source, types.semantics)


def _named(parameter: _Annotated, code: Scope, index: int) -> Read | None:
    name = annotated_name(code, index, parameter.annotation)
    return replace(parameter.read, name=name.value, at=name) if name else None


def _effect_of_any(choice: Choice, at: Text) -> Effect | None:
    """Methods that get only values can change nothing but the body."""
    sources = (
        _source_name(each, at) for each in choice.operations for at in range(len(each.marks))
    )
    if not choice.operations or choice.refusal or any(each in _HOLDERS for each in sources):
        return None
    return Effect((Write(Part.BODY, "", at, is_certain=False),))


def _source_name(operation: Operation, index: int) -> str | None:
    mark = operation.marks[index]
    return simple_name(mark) if mark else supplied_type(operation.method.parameters[index])


def _bound(
    name: str, choice: Choice, written: list[str] | None, at: Text, types: TypeSystem
) -> BoundCall:
    [operation] = choice.operations
    method = operation.method
    if "[]" in method.parameter_types or any(
        simple_name(it) in _ROUTING for it in method.annotations
    ):
        return BoundCall(name, choice)

    given = [*(written or ()), *["*"] * len(method.parameters)]
    arguments = [
        _argument(operation, index, given[index], at, types)
        for index in range(len(method.parameters))
    ]
    effect = _effect_of_method(name, method.name, arguments, at, types)
    if effect is None:
        reads = tuple(each for each in arguments if isinstance(each, Read))
        effect = Effect(reads=reads, is_open=any(isinstance(each, Holder) for each in arguments))

    declared = types.type_of(method, operation.owner)
    result = ANY if _DEFERRED.fullmatch(declared.name) else narrowed(declared, effect.result)
    effect = replace(effect, result=NULL if operation.is_void else result)
    if not operation.is_void:
        effect = replace(effect, writes=(*effect.writes, Write(Part.BODY, "", at, result)))

    unbound = tuple(index for index, each in enumerate(arguments) if each is Absent.GIVEN)
    return BoundCall(name, choice, effect, unbound)


def _argument(
    operation: Operation, index: int, written: str, at: Text, types: TypeSystem
) -> _Argument:
    parameter, source = operation.method.parameters[index], _source_name(operation, index)
    wanted = types.type_of(parameter, operation.owner)

    def read(part: Part, name: str) -> Read:
        unboxed = at if is_primitive(parameter.type) else None
        return Read(part, name, at, wanted, is_mandatory=True, dereferenced_at=unboxed)

    if source in _HOLDERS:
        return _HOLDERS[source]
    if plain := _PLAIN_ARGUMENT.fullmatch(written):
        return read(Part(plain[1] or "body"), plain[2] or "")
    if written != "*":
        return None

    if index == operation.body_index:
        return read(Part.BODY, "")
    if source in PART_OF_ANNOTATION:
        return _Annotated(source, read(PART_OF_ANNOTATION[source], ""))
    return Absent.GIVEN if source is None and not parameter.annotations else None
