"""The type of a value, with its type arguments."""

from kit.record import Record

OBJECT = "java.lang.Object"


class JavaType(Record, frozen=True):
    name: str
    """The full name: `java.util.Map`, `byte[]`, `a.Outer$Inner`. A primitive is given boxed."""

    arguments: "tuple[JavaType, ...]" = ()
    """The type arguments, if they are known. An unknown one among them is `ANY`."""

    is_exact: bool = False
    """The value is of this very class. Otherwise it may be of a subclass."""

    @property
    def simple_name(self) -> str:
        return self.name.replace("$", ".").rpartition(".")[2]


ANY = JavaType(OBJECT)
NULL = JavaType("null", is_exact=True)
STRING = JavaType("java.lang.String", is_exact=True)
BYTES = JavaType("byte[]", is_exact=True)
