"""Answers questions about a type, from the sources, the jars and the JDK's common classes."""

from enum import Enum, auto
from functools import partial

from msgspec.structs import replace

from kit.catalog_data.body_types import GENERIC_FILE, IMPLEMENTATIONS, STREAM
from kit.class_path.hierarchy import Hierarchy, hierarchy_of
from kit.class_path.java_type import (
    ANY,
    BYTES,
    JSON_VALUE,
    NULL,
    OBJECT,
    JavaType,
    is_primitive,
    parse_type,
)
from kit.class_path.jdk_types import jdk_class, jdk_name, substituted
from kit.class_path.model import Access, Field, JavaClass, Method, Parameter
from kit.semantics.classes import find_class, qualified_in, source_class, subclasses
from kit.semantics.facts import Facts
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.workspace.query_group import memoised

_MAX_SUBCLASSES = 30
_ENUM = "java.lang.Enum"


class Family(Enum):
    """A group of classes that Camel's converters treat alike."""

    TEXT = auto()
    BINARY = auto()
    MAP = auto()
    COLLECTION = auto()
    SCALAR = auto()
    XML = auto()
    OBJECT = auto()
    """A class of the project that extends no class of a library."""


_FAMILIES = {
    "java.lang.CharSequence": Family.TEXT,
    "java.util.Map": Family.MAP,
    "java.util.Collection": Family.COLLECTION,
    **dict.fromkeys((BYTES.name, STREAM, GENERIC_FILE), Family.BINARY),
    **dict.fromkeys(("java.io.File", "java.io.Reader"), Family.BINARY),
    **dict.fromkeys(("java.lang.Number", "java.lang.Boolean", "java.util.UUID"), Family.SCALAR),
    **dict.fromkeys(("java.util.Date", "java.time.temporal.Temporal"), Family.SCALAR),
    **dict.fromkeys(("org.w3c.dom.Node", "org.w3c.dom.NodeList"), Family.XML),
    "java.util.Map$Entry": Family.OBJECT,
}


class TypeSystem:
    """The classes that the code at one place can see."""

    def __init__(self, semantics: Semantics, at: Text) -> None:
        self.semantics = semantics
        self.in_tests = semantics.in_tests(at)

    @property
    def facts(self) -> Facts:
        return self.semantics.facts_with_tests if self.in_tests else self.semantics.facts

    def hierarchy(self, name: str) -> Hierarchy:
        return _hierarchy(self.semantics, name, self.in_tests)

    def source_class(self, name: str) -> JavaClass | None:
        return source_class(self.semantics, name, self.in_tests)

    def named(self, written: str) -> JavaType:
        """Returns the type that an option names, such as `String` or `com.acme.Order[]`."""
        return parse_type(written.strip().removesuffix(".class"), self._full_name)

    def _full_name(self, written: str) -> str:
        if known := jdk_name(written, ("java.lang.", "java.util.", "java.io.")):
            return known
        if (own := self.source_class(written)) or "." in written:
            return own.name if own else written
        # The Java reader leaves the item of an array, and a class of the default package, simple.
        found = self.facts.classes_named(written)
        return found[0] if len(found) == 1 else ""

    def is_subtype(self, name: str, other: str) -> bool | None:
        """Returns None if a supertype is unknown."""
        if other in (name, OBJECT):
            return True
        if name.endswith("[]"):
            return None if other.endswith("[]") and "." in name else other == "java.io.Serializable"
        found = self.hierarchy(name)
        if _dotted(other) in map(_dotted, found.names):
            return True
        return False if found.is_complete else None

    def family(self, name: str) -> Family | None:
        if name.endswith("[]") and not is_primitive(name.rstrip("[]")):
            return Family.COLLECTION
        if name in _FAMILIES or name.endswith("[]") or name in (JSON_VALUE.name, NULL.name):
            return _FAMILIES.get(name)
        if not (jdk_class(name) or self.source_class(name)):
            return None

        found = self.hierarchy(name)
        if known := next((_FAMILIES[each] for each in found.names if each in _FAMILIES), None):
            return known
        is_own = all(self.source_class(it) or it.startswith("java.") for it in found.names)
        is_special = {_ENUM, "java.lang.Iterable", STREAM, "java.lang.Throwable"} & {*found.names}
        is_plain = is_own and found.is_complete and not is_special
        return Family.OBJECT if is_plain and self.source_class(name) else None

    def classes_of(self, java_type: JavaType) -> list[str] | None:
        """Returns the classes that a value of the type can have, or None if there may be more."""
        name = java_type.name
        if java_type.is_exact or name.endswith("[]"):
            return [name]
        if name in IMPLEMENTATIONS:
            return list(IMPLEMENTATIONS[name])
        if own := self.source_class(name):
            heirs = subclasses(self.semantics, own.name, self.in_tests)
            is_unseen = own.is_abstract and not heirs
            return None if is_unseen or len(heirs) > _MAX_SUBCLASSES else [own.name, *heirs]
        declared = None if name == OBJECT else next(iter(self.hierarchy(name).classes), None)
        return [name] if declared and Access.FINAL in declared.access else None

    def may_be(self, java_type: JavaType, target: str) -> bool:
        """Returns whether a cast to `target` may succeed."""
        classes = self.classes_of(java_type)
        if classes is None or java_type == NULL:
            return True
        if any(self.is_subtype(each, target) is not False for each in classes):
            # The jar of a file's class is not needed to tell it from the JDK's and the project's.
            return java_type.name != GENERIC_FILE or self.family(target) is None or "File" in target
        if java_type.is_exact or java_type.name not in IMPLEMENTATIONS:
            return False

        # The listed implementations only stand for the real ones.
        family = self.family(target)
        is_heir = self.is_subtype(target, java_type.name) is not False
        return is_heir or family is None or (java_type == JSON_VALUE and family is Family.SCALAR)

    def type_of(
        self, member: Method | Field | Parameter, owner: JavaClass, receiver: JavaType = ANY
    ) -> JavaType:
        """Returns a method's result, or the type of a field or a parameter."""
        if member.full_type is None:
            erased = member.return_type if isinstance(member, Method) else member.type
            return parse_type(erased, lambda name: name if "." in name else "")

        is_own = receiver.name == owner.name or jdk_class(receiver.name) is not None
        declared = (
            member.full_type if jdk_class(owner.name) else self._full(member.full_type, owner)
        )
        return substituted(declared, owner, receiver if is_own else ANY)

    def _full(self, written: JavaType, owner: JavaClass) -> JavaType:
        element = written.name.rstrip("[]")
        if element in owner.type_parameters:
            return written if element == written.name else ANY
        if written.is_exact:
            return written

        name = qualified_in(self.semantics, owner.name, element, self.in_tests)
        is_found = "." in name or self.source_class(name)
        full = self.named(name + written.name[len(element) :]) if is_found else ANY
        arguments = tuple(self._full(each, owner) for each in written.arguments)
        return full if full == ANY else replace(full, arguments=arguments)


@memoised
def _hierarchy(semantics: Semantics, name: str, in_tests: bool) -> Hierarchy:
    return hierarchy_of(jdk_name(name, ()) or name, partial(_find, semantics, in_tests))


def _find(semantics: Semantics, in_tests: bool, name: str) -> JavaClass | None:
    return jdk_class(name) or find_class(semantics, name, in_tests)


def _dotted(name: str) -> str:
    return name.replace("$", ".")


def not_null(types: tuple[JavaType, ...]) -> tuple[JavaType, ...]:
    return tuple(each for each in types if each != NULL)


def described(types: tuple[JavaType, ...]) -> str:
    """Returns words such as `a Map or a List`, for a message."""
    return " or ".join(dict.fromkeys(map(_described, types)))


def _described(java_type: JavaType) -> str:
    special = {
        JSON_VALUE.name: "a part of parsed JSON",
        NULL.name: "null",
        "java.lang.String": "text",
        BYTES.name: "bytes",
        STREAM: "a stream",
        GENERIC_FILE: "a file",
        "java.util.LinkedHashMap": "a Map",
        "java.util.HashMap": "a Map",
        "java.util.ArrayList": "a List",
        "java.util.Map$Entry": "an entry of a Map",
    }
    name = java_type.simple_name
    return special.get(java_type.name) or f"{'an' if name[:1] in 'AEIO' else 'a'} {name}"
