"""What is known about one value of a message, and how it came to be."""

from msgspec.structs import replace

from kit.class_path.java_type import OBJECT, JavaType
from kit.record import Record
from kit.routes.walk import Visit
from kit.semantics.flow.places import CodePlace, StepPlace, place_of
from kit.semantics.java_types.syntaxes import Syntax
from kit.sources.text import Text

_MAX_TYPES = 4
_MAX_CAUSES = 5


class Cause(Record, frozen=True, gc=False):
    """A place that made a value what it is. `FileFlow.related` turns it into related locations."""

    place: StepPlace | CodePlace
    note: str
    earlier: "Cause | None" = None
    length: int = 1


def caused(at: Visit | Text, note: str, earlier: Cause | None = None) -> Cause:
    place = place_of(at)
    if earlier is None or earlier.length >= _MAX_CAUSES:
        return Cause(place, note)
    return Cause(place, note, earlier, earlier.length + 1)


class Value(Record, frozen=True, gc=False):
    types: tuple[JavaType, ...] = ()
    """The value has one of these types. If there is none, it can be anything."""

    cause: Cause | None = None
    constant: str | None = None
    """Its text, if that is the same for every message."""

    is_sent: bool = False
    """The sender of the message chooses it, or a part of it."""

    is_inherited: bool = False
    """It comes from the routes that call this one. A caller that kit can't see may give another."""

    is_incoming: bool = False
    """In the summary of a route, it stands for the body that the route was given."""

    read_at: Cause | None = None
    """The step that has already read it, if it is a stream."""

    syntax: Syntax | None = None
    """Whether its text or its bytes are JSON, XML or plain text, if a step shows that."""

    is_unseen: bool = False
    """It is the body with which a route starts that nothing in the application calls."""

    likely: tuple[JavaType, ...] = ()
    """If it has no `types`: those that it has on some paths, or that code takes it to have."""

    template: str | None = None
    """Its text with `COMPUTED` for each part that differs between messages, if a step wrote it."""

    @property
    def text(self) -> str | None:
        """What is known of its text: the constant, or else the template."""
        return self.template if self.constant is None else self.constant

    @property
    def type(self) -> JavaType:
        """The one type that the value has, or else `Object`."""
        return self.types[0] if len(self.types) == 1 else JavaType(OBJECT)

    def joined(self, other: "Value") -> "Value":
        """Returns what is known of a value that is either this one or the other."""
        if self is other or self == other:
            return self
        types = tuple(dict.fromkeys((*self.types, *other.types)))
        is_known = self.types and other.types and len(types) <= _MAX_TYPES
        leading = other if other.is_sent and not self.is_sent else self
        return Value(
            types if is_known else (),
            leading.cause or other.cause,
            self.constant if self.constant == other.constant else None,
            self.is_sent or other.is_sent,
            self.is_inherited or other.is_inherited,
            read_at=self.read_at and other.read_at,
            syntax=self.syntax if self.syntax is other.syntax else None,
            is_unseen=self.is_unseen and other.is_unseen,
            likely=()
            if is_known
            else tuple(dict.fromkeys((*types, *self.likely, *other.likely)))[:_MAX_TYPES],
        )

    def copied(self, at: Visit | Text, note: str) -> "Value":
        """Returns the same value, with one more place in its chain of causes."""
        return self if self.is_incoming else replace(self, cause=caused(at, note, self.cause))


UNKNOWN = Value()


def typed(*types: JavaType) -> Value:
    """Returns a value of one of the types. Plain `Object` among them makes it unknown."""
    return UNKNOWN if any(it.name == OBJECT and not it.is_exact for it in types) else Value(types)


def shown_types(value: Value) -> str:
    """Returns a text such as `List<Order>` or `LinkedHashMap or ArrayList`, or "" if unknown."""
    return " or ".join(map(_shown, value.types))


def _shown(type: JavaType) -> str:
    arguments = ", ".join(map(_shown, type.arguments))
    return f"{type.simple_name}<{arguments}>" if arguments else type.simple_name
