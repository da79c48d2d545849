"""Looks up the fields of a class in one release, and the methods that may take some arguments."""

from collections.abc import Iterator

from kit.class_path.model import Access, Method
from kit.class_path.release_jars import ReleaseJars
from kit.project.binding import CAMEL

STRING, OBJECT = "java.lang.String", "java.lang.Object"
LIST = "java.util.List"

Arguments = list[str | None]
"""The type of each argument, where it is known."""


def is_whole(jars: ReleaseJars, owner: str) -> bool:
    hierarchy = jars.hierarchy(owner)
    return bool(hierarchy.classes) and not any(it.startswith(CAMEL) for it in hierarchy.missing)


def methods_of(jars: ReleaseJars, owner: str) -> Iterator[Method]:
    for index, declaring in enumerate(jars.hierarchy(owner).classes):
        for method in declaring.methods:
            is_visible = not method.is_private and Access.SYNTHETIC not in method.access
            if is_visible and (index == 0 or method.name != "<init>"):
                yield method


def fields_of(jars: ReleaseJars, owner: str) -> set[str]:
    fields = (each for it in jars.hierarchy(owner).classes for each in it.fields)
    return {each.name for each in fields if Access.PRIVATE not in each.access}


def overloads(jars: ReleaseJars, owner: str, name: str, arguments: Arguments) -> list[Method]:
    """Returns the methods that may take the arguments. Any array may stand for varargs."""

    def takes(parameter: str, argument: str | None) -> bool:
        parameter = parameter.removesuffix("[]")
        if argument is None or argument == parameter or parameter == OBJECT:
            return True
        if argument == STRING:
            return parameter in ("java.lang.CharSequence", "java.lang.Comparable")
        is_known = argument == LIST or is_whole(jars, argument)
        is_known &= parameter.startswith((CAMEL, STRING))
        return not is_known or parameter in jars.hierarchy(argument).names

    def fits(parameters: tuple[str, ...]) -> bool:
        if parameters and parameters[-1].endswith("[]"):
            parameters = parameters[:-1] + parameters[-1:] * (len(arguments) - len(parameters) + 1)
        return len(parameters) == len(arguments) and all(map(takes, parameters, arguments))

    return [it for it in methods_of(jars, owner) if it.name == name and fits(it.parameter_types)]
