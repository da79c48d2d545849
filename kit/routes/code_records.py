"""What kit notes about Java code besides its routes. Importing this loads no parser."""

from enum import StrEnum, auto

from kit.record import Record
from kit.sources.text import Text


class Use(StrEnum):
    IN_STRING = auto()
    """An expression such as `header("id")` is joined to a string."""

    AS_VALUE = auto()
    """An expression is given to code that keeps the object, and never evaluates it."""

    COMPUTED_ONCE = auto()
    """The time or a random value is computed for a step."""

    SHARED = auto()
    """A new collection is given to `constant`."""

    PLAIN_TEXT = auto()
    """A string with `${` is given to a method that takes it as it is."""

    TOKEN = auto()
    LIST_AS_TEXT = auto()
    """`in` gets one string with commas."""

    NODES_COMPARED = auto()
    """An `xpath` without a result type is compared with a value."""

    REGEX = auto()
    CONDITION = auto()
    """A predicate compares an expression with a literal."""

    NULL_TEST = auto()
    """A predicate tests a value for null. The operand is its name, or "" for the body."""

    CREATED = auto()
    """A step gets an object that the builder creates. The operand is the method that it calls."""

    CLASS = auto()
    """A step gets a class, of which Camel needs an object. The operand is the method."""

    THROWN = auto()
    """`throwException` gets a new exception that has no cause. The operand is its class."""

    PARSED = auto()
    """A string with a `{{placeholder}}` is parsed as a number."""

    SAME_OBJECT = auto()
    """A string literal is compared with `==` or `!=`."""

    REPEATED = auto()
    """A loop runs a `routeId` or a `from` with the same text. The operand is how often, or ""."""


class ValueUse(Record, frozen=True):
    kind: Use
    at: Text
    taker: str = ""
    """The method that is given the value."""

    operand: str = ""


Annotations = dict[str, str]
"""The first text of each annotation, by its simple name. Java EE's start with `javax.`."""


class InjectionPoint(Record, frozen=True):
    """A field or a parameter that a framework may fill."""

    name: Text
    type: str
    """It is empty for a type that has arguments, and for an array."""

    annotations: Annotations


class Producer(Record, frozen=True):
    """A method or a field with `@Bean` or `@Produces`."""

    name: Text
    types: frozenset[str]
    """The simple names of its type, and of that type's supertypes in the project."""

    annotations: Annotations
    points: tuple[InjectionPoint, ...]
    mentions: frozenset[str]
    """The names in its code that may be classes."""


class FieldUse(Record, frozen=True):
    at: Text
    method: str
    """It is empty for a constructor or an initializer."""

    fails_on_null: bool
    """Every run of the method gets here, and throws if the field is null."""


class UnsetField(Record, frozen=True):
    """A field that its file reads, but never gives a value."""

    name: Text
    annotations: Annotations
    keywords: frozenset[str]
    uses: tuple[FieldUse, ...]


class ManagedClass(Record, frozen=True):
    """A class or an interface, as a container for dependency injection sees it."""

    name: Text
    full_name: str
    keywords: frozenset[str]
    """Its modifiers, and `interface`, `nested` or `generic` where they apply."""

    types: frozenset[str]
    """The simple names of the class and of its supertypes, as far as the project shows them."""

    annotations: Annotations
    inner_annotations: frozenset[str]
    """The annotations of its members, of their parameters and of its supertypes."""

    constructors: tuple[tuple[bool, int], ...]
    """Whether each written constructor is public, and the number of its parameters."""

    points: tuple[InjectionPoint, ...]
    producers: tuple[Producer, ...]
    unset_fields: tuple[UnsetField, ...]
    listed: frozenset[str]
    """The classes that its annotations name, as `@Import` does."""

    created: frozenset[str]
    """The classes whose constructors or static methods its code calls."""
