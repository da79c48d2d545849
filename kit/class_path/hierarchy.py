"""A class with all that it inherits. The JDK's own classes are in no jar."""

from collections.abc import Callable

from kit.class_path.model import Access, JavaClass, Method, Parameter
from kit.record import Record

_JDK_PACKAGES = """
    java jdk sun com.sun org.ietf.jgss org.w3c.dom org.xml.sax javax.accessibility
    javax.annotation.processing javax.crypto javax.imageio javax.lang.model javax.management
    javax.naming javax.net javax.print javax.rmi.ssl javax.script javax.security javax.smartcardio
    javax.sound javax.sql javax.swing javax.tools javax.transaction.xa javax.xml
"""
_JDK_PREFIXES = tuple(f"{package}." for package in _JDK_PACKAGES.split())

_OBJECT = "java.lang.Object"
_OBJECT_METHODS = (
    Method("equals", parameters=(Parameter(_OBJECT),), return_type="boolean"),
    Method("getClass", return_type="java.lang.Class"),
    Method("hashCode", return_type="int"),
    Method("toString", return_type="java.lang.String"),
    *map(Method, ("notify", "notifyAll", "wait")),
)
_INTERFACE = Access.PUBLIC | Access.INTERFACE | Access.ABSTRACT
_CLOSE = Method("close", Access.PUBLIC | Access.ABSTRACT)

# The methods of these interfaces, by name only. Camel's are here for projects without jars.
_INTERFACES = {
    "java.io.Serializable": "",
    "java.lang.Cloneable": "",
    "java.lang.Comparable": "compareTo",
    "java.lang.Runnable": "run",
    "java.util.concurrent.Callable": "call",
    "java.util.function.BiConsumer": "accept andThen",
    "java.util.function.BiFunction": "apply andThen",
    "java.util.function.Consumer": "accept andThen",
    "java.util.function.Function": "apply andThen compose",
    "java.util.function.Predicate": "test and or negate",
    "java.util.function.Supplier": "get",
    "org.apache.camel.AggregationStrategy": (
        "aggregate canPreComplete preComplete onCompletion timeout onOptimisticLockFailure"
    ),
    "org.apache.camel.Processor": "process",
}

# Without these, hardly any hierarchy would be complete.
_WELL_KNOWN = {
    each.name: each
    for each in (
        JavaClass(_OBJECT, methods=_OBJECT_METHODS),
        JavaClass("java.lang.Record", Access.PUBLIC | Access.ABSTRACT, _OBJECT),
        JavaClass("java.lang.AutoCloseable", _INTERFACE, _OBJECT, methods=(_CLOSE,)),
        JavaClass("java.io.Closeable", _INTERFACE, _OBJECT, ("java.lang.AutoCloseable",)),
        *(
            JavaClass(name, _INTERFACE, _OBJECT, methods=tuple(map(Method, methods.split())))
            for name, methods in _INTERFACES.items()
        ),
    )
}


def well_known_class(name: str) -> JavaClass | None:
    return _WELL_KNOWN.get(name)


def may_be_in_jdk(name: str) -> bool:
    """Whether a class or a package may be the JDK's, so that no jar needs to have it."""
    return f"{name}.".startswith(_JDK_PREFIXES)


class Hierarchy(Record, frozen=True):
    classes: tuple[JavaClass, ...]
    """The class itself and its superclasses, the nearest first, and then all their interfaces."""

    missing: tuple[str, ...]
    """The types that were not found. They may have any methods and any supertypes."""

    @property
    def is_complete(self) -> bool:
        return not self.missing

    @property
    def has_all_superclasses(self) -> bool:
        return bool(self.classes) and all(it.superclass not in self.missing for it in self.classes)

    @property
    def lacks_only_jdk_interfaces(self) -> bool:
        """Whether all is known but some of the JDK's interfaces, which add few default methods."""
        return self.has_all_superclasses and all(map(may_be_in_jdk, self.missing))

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the class and of all its known supertypes, found or not."""
        return (*(each.name for each in self.classes), *self.missing)

    @property
    def methods(self) -> list[Method]:
        """The methods of any access, without constructors, generated and overridden ones."""
        found: dict[tuple[str, tuple[str, ...]], Method] = {}
        for owner in self.classes:
            for method in owner.methods:
                if Access.SYNTHETIC not in method.access and not method.name.startswith("<"):
                    found.setdefault((method.name, method.parameter_types), method)
        return list(found.values())

    @property
    def setters(self) -> dict[str, list[Method]]:
        """The methods that Camel binds a property with, by the property's name.

        As in IntrospectionSupport, they may be private, or fluent with `with` or no prefix.
        """
        found: dict[str, list[Method]] = {}
        own_types = set(self.names) - {_OBJECT}
        for method in self.methods:
            name, is_fluent = method.name, method.return_type in own_types
            if len(method.parameters) != 1:
                continue
            if name[:3] == "set" and name[3:4].isupper():
                if is_fluent or method.return_type == "void":
                    found.setdefault(name[3].lower() + name[4:], []).append(method)
            elif is_fluent:
                found.setdefault(name, []).append(method)
                if name[:4] == "with" and name[4:5].isupper():
                    found.setdefault(name[4].lower() + name[5:], []).append(method)
        return found


def hierarchy_of(name: str, find_class: Callable[[str], JavaClass | None]) -> Hierarchy:
    found: dict[str, JavaClass | None] = {}
    pending = [name]
    while pending:
        name = pending.pop(0)
        if name not in found:
            found[name] = java_class = well_known_class(name) or find_class(name)
            if java_class:
                pending = [*filter(None, [java_class.superclass]), *pending, *java_class.interfaces]

    missing = tuple(name for name, java_class in found.items() if java_class is None)
    return Hierarchy(tuple(filter(None, found.values())), missing)
