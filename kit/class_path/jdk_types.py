"""The JDK's classes that messages commonly hold. They are in no jar, and kit needs no JDK."""

from functools import cache
from pathlib import Path

from kit.class_path.java_type import ANY, OBJECT, JavaType, parse_type
from kit.class_path.model import Access, JavaClass, Method, Parameter

_ACCESS = {
    "class": Access.PUBLIC,
    "final": Access.PUBLIC | Access.FINAL,
    "interface": Access.PUBLIC | Access.INTERFACE | Access.ABSTRACT,
}


@cache
def _lines() -> dict[str, str]:
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    return {line.partition("|")[0]: line for line in text.splitlines()[1:]}


def jdk_name(written: str, packages: tuple[str, ...] = ("java.lang.", "java.util.")) -> str:
    """Returns the full name of a class that is written with or without its package, or ""."""
    names = (each + written.replace("Map.Entry", "Map$Entry") for each in ("", *packages))
    return next((name for name in names if name in _lines() or name == OBJECT), "")


@cache
def jdk_class(name: str) -> JavaClass | None:
    """Returns the public methods. One with a single parameter stands for all that have any."""
    if name not in _lines():
        return None
    _, kind, variables, supertypes, methods = _lines()[name].split("|")

    def method(written: str) -> Method:
        called, _, result = written.partition(":")
        full_type = parse_type(result, lambda it: it if it in variables.split() else jdk_name(it))
        parameters = (Parameter(OBJECT),) if called.endswith("(") else ()
        return Method(called.rstrip("("), Access.PUBLIC, parameters, result, full_type=full_type)

    return JavaClass(
        name,
        _ACCESS[kind],
        OBJECT,
        tuple(supertypes.split()),
        methods=tuple(map(method, methods.split())),
        type_parameters=tuple(variables.split()),
    )


def jdk_result(receiver: JavaType, method: str) -> JavaType:
    """Returns the type that a method of one of these classes gives."""
    owners = [jdk_class(receiver.name)]
    for owner in filter(None, owners):
        results = {each.full_type or ANY for each in owner.methods if each.name == method}
        if results:
            return substituted(results.pop(), owner, receiver) if len(results) == 1 else ANY
        owners += map(jdk_class, owner.interfaces)
    return ANY


def substituted(declared: JavaType, owner: JavaClass, receiver: JavaType) -> JavaType:
    """Puts the receiver's type arguments in place of the type parameters of `owner`."""
    if declared.name in owner.type_parameters:
        is_same = len(owner.type_parameters) == len(receiver.arguments)
        return receiver.argument(owner.type_parameters.index(declared.name)) if is_same else ANY
    arguments = tuple(substituted(each, owner, receiver) for each in declared.arguments)
    return JavaType(declared.name, arguments, declared.is_exact)
