"""Decides whether Camel has a type converter from one type to another."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from kit.catalog_data import body_types
from kit.class_path.java_type import BYTES, JSON_VALUE, NULL, OBJECT, JavaType, boxed
from kit.class_path.model import JavaClass
from kit.errors import UnavailableError
from kit.project.binding import Runtime
from kit.semantics.classes import all_facts
from kit.semantics.facts import Facts
from kit.semantics.java_types.type_system import Family, TypeSystem
from kit.semantics.model import Semantics
from kit.workspace.query_group import memoised

if TYPE_CHECKING:
    from kit.class_path.jar import Jar

_LOADERS = "META-INF/services/org/apache/camel/TypeConverterLoader"
_BASE_LOADER = "org.apache.camel.converter.CamelBaseBulkConverterLoader"
_FROM_ANYTHING = ("java.lang.Boolean", "java.math.BigInteger")
_PARSED_SCALARS = ("java.lang.", "java.math.BigInteger")
_SPRING_CONVERTERS = ("Converter", "GenericConverter", "ConverterFactory", "Formatter")
_SPRING_FACTORIES = ("<init>", "valueOf", "of", "from")
_OWN_CONVERTERS = (
    *("addTypeConverter", "addFallbackTypeConverter", "TypeConverterSupport"),
    *("ENABLE_TYPE_CONVERTER", "EnableTypeConverter"),
)


class Convertibility(Enum):
    POSSIBLE = auto()
    UNLIKELY = auto()
    """Camel's core has no converter, and the rest of the class path is unknown."""

    IMPOSSIBLE = auto()


class _Converter(NamedTuple):
    source: str
    target: str
    is_bulk: bool = False
    """A bulk loader converts only to exactly the type that its converter returns."""


def convertibility(sources: Iterable[JavaType], target: str, types: TypeSystem) -> Convertibility:
    """Returns the most hopeful verdict for any of the types. With no type, anything is possible."""
    verdicts = {_convertibility(each, target, types) for each in sources}
    return next((each for each in Convertibility if each in verdicts), Convertibility.POSSIBLE)


def _convertibility(source: JavaType, target: str, types: TypeSystem) -> Convertibility:
    wanted = types.family(target)
    if wanted in (None, Family.TEXT) or target in _FROM_ANYTHING or source == NULL:
        return Convertibility.POSSIBLE
    classes = types.classes_of(source)
    if classes is None or types.may_be(source, target):
        return Convertibility.POSSIBLE

    given = {types.family(each) for each in classes}
    if not all(_is_doubtful(each, source, target, wanted) for each in given):
        return Convertibility.POSSIBLE
    if _has_own_converter(target, types) or any(
        _is_xml_root(it, types) for it in (target, *classes)
    ):
        return Convertibility.POSSIBLE

    if types.semantics.runtime is Runtime.SPRING_BOOT and _spring_converts(source, target, types):
        return Convertibility.POSSIBLE

    converters = _converters(types.semantics, types.in_tests)
    if converters is None:
        is_plain = None not in given and wanted is not Family.SCALAR
        return Convertibility.UNLIKELY if is_plain else Convertibility.POSSIBLE
    if source.name == body_types.GENERIC_FILE:
        classes += ("java.io.File", BYTES.name, body_types.STREAM)
    if any(_fits(each, classes, target, types) for each in converters):
        return Convertibility.POSSIBLE
    is_whole = not types.semantics.jars(types.in_tests).lacks_unknown
    return Convertibility.IMPOSSIBLE if is_whole else Convertibility.UNLIKELY


def _is_doubtful(
    given: Family | None, source: JavaType, target: str, wanted: Family | None
) -> bool:
    """Picks the few pairs that are worth opening the jars for."""
    if given is None or Family.OBJECT in (given, wanted):
        return given is not None or source.name == body_types.JSON_NODE
    if given is wanted or given is Family.XML or source == JSON_VALUE:
        return False
    if given is Family.TEXT and wanted is Family.SCALAR:
        return not target.startswith(_PARSED_SCALARS)
    if given in (Family.TEXT, Family.BINARY):
        # ArrayTypeConverter makes a List of any array, and an array of any collection.
        return wanted is Family.MAP or (wanted is Family.COLLECTION and source != BYTES)
    return not (given is Family.COLLECTION and target == BYTES.name)


def _fits(converter: _Converter, classes: list[str], target: str, types: TypeSystem) -> bool:
    """Mirrors TypeResolverHelper, which also takes a converter to a related type."""
    if converter.target == OBJECT:
        return converter.source == OBJECT
    pair = (converter.target, target)
    is_loose = not (converter.is_bulk or types.source_class(target))
    is_related = is_loose and any(types.is_subtype(*each) for each in (pair, pair[::-1]))
    if converter.target != target and not is_related:
        return False
    return any(types.is_subtype(each, converter.source) for each in classes)


def _spring_converts(source: JavaType, target: str, types: TypeSystem) -> bool:
    """SpringTypeConverter falls back on Spring's ConversionService."""
    wanted, given = types.family(target), types.family(source.name)
    facts = types.facts
    if facts.uses_name("ConversionService") or any(map(facts.has_subclass, _SPRING_CONVERTERS)):
        return True
    if wanted in (Family.COLLECTION, Family.SCALAR) or target == BYTES.name:
        return True
    if given is Family.COLLECTION and wanted is Family.OBJECT:
        # It takes the first item.
        return _convertibility(source.argument(0), target, types) is Convertibility.POSSIBLE

    # It tries a constructor, a factory method, and a method such as `toOrder()`.
    makers = (it for each in types.hierarchy(target).classes[:1] for it in each.methods)
    takers = (it for it in makers if it.name in _SPRING_FACTORIES and len(it.parameters) == 1)
    taken = (types.named(each.parameter_types[0]).name for each in takers)
    method = f"to{JavaType(target).simple_name}"
    return (wanted is Family.OBJECT and any(types.may_be(source, each) for each in taken)) or any(
        each.name == method for each in types.hierarchy(source.name).methods
    )


def _is_xml_root(name: str, types: TypeSystem) -> bool:
    """JAXB's fallback converter reads and writes such a class."""
    own = types.source_class(name)
    marks = {each.type.rpartition(".")[2] for each in own.annotations} if own else set()
    facts = types.facts
    return "XmlRootElement" in marks or ("XmlType" in marks and facts.has_name("ObjectFactory"))


def _has_own_converter(target: str, types: TypeSystem) -> bool:
    """Whether the project may convert to the type, with a converter or by a setting."""
    simple = JavaType(target).simple_name
    for facts in all_facts(types.semantics, types.in_tests):
        if facts.uses_name(*_OWN_CONVERTERS):
            return True
        if facts.sets_option("EnableTypeConverter"):
            return True
        files = facts.files_naming("Converter") if facts.has_annotation("Converter") else ()
        for each in (it for file in files for own in file.classes for it in _declared_in(own)):
            made = JavaType(each.target).simple_name
            if made in (simple, "Object") or types.is_subtype(types.named(made).name, target):
                return True
    return False


@memoised
def _converters(semantics: Semantics, in_tests: bool) -> frozenset[_Converter] | None:
    """Returns the converters in the jars, or None without Camel's core.

    One from Object to Object stands for converters that can't be listed.
    """
    jars = semantics.jars(in_tests)
    if not jars.has_class(_BASE_LOADER):
        return None

    anything = frozenset({_Converter(OBJECT, OBJECT)})
    scanned = jars.jars_with(_LOADERS.removesuffix("Loader"))
    if any(each not in jars.jars_with(_LOADERS) for each in scanned):
        return anything
    if any(each.artifact in body_types.ADDING_CONVERTERS for each in jars.libraries.values()):
        return anything
    try:
        return frozenset(each for jar in jars.jars_with(_LOADERS) for each in _converters_in(jar))
    except UnavailableError:
        return anything


def _converters_in(jar: "Jar") -> Iterator[_Converter]:
    """A generated loader calls the methods of the classes that have the converters."""

    def class_named(name: str) -> JavaClass | None:
        file = f"{name.replace('.', '/')}.class"
        return jar.read_class(file) if jar.has(file) else None

    for loader in filter(None, map(class_named, jar.read(_LOADERS).decode("latin-1").split())):
        owners = {call.owner for method in loader.methods for call in method.code.calls}
        for owner in filter(None, map(class_named, owners - {loader.name})):
            is_bulk = loader.name.endswith("BulkConverterLoader")
            yield from (each._replace(is_bulk=is_bulk) for each in _declared_in(owner))


def _declared_in(owner: JavaClass) -> Iterator[_Converter]:
    for method in owner.methods:
        marks = (it for it in method.annotations if it.type.rpartition(".")[2] == "Converter")
        if (mark := next(marks, None)) is None or not method.parameters:
            continue
        if mark.values.get("fallback") not in (True, "true"):
            yield _Converter(boxed(method.parameter_types[0]), boxed(method.return_type))
        elif owner.name.rpartition(".")[2] not in body_types.NARROW_FALLBACK_CONVERTERS:
            yield _Converter(OBJECT, OBJECT)


def has_own_converters(facts: Facts) -> bool:
    """Whether the project declares a type converter, which may replace one of Camel's."""
    return facts.has_annotation("Converter") or facts.uses_name(
        "TypeConverterSupport", "addTypeConverter"
    )


def may_convert_objects(types: TypeSystem) -> bool:
    """Whether the project may have a converter for its own classes."""
    facts = types.facts
    return facts.uses_name("Converter", "XmlRootElement") or facts.sets_option(
        "EnableTypeConverter"
    )
