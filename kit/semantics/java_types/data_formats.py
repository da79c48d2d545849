"""Says which data format a step uses, and what that makes of a body."""

from kit.catalog_data import body_types as tables
from kit.class_path.java_type import ANY, BYTES, JSON_VALUE, STRING, JavaType
from kit.record import Record
from kit.routes.walk import Visit
from kit.semantics.classes import all_facts
from kit.semantics.java_types.type_system import Family, TypeSystem
from kit.semantics.model import Semantics
from kit.sources.text import COMPUTED

Types = tuple[JavaType, ...]

STREAM = JavaType(tables.STREAM)
JSON_OBJECT = JavaType("java.util.LinkedHashMap", (STRING, JSON_VALUE))
JSON_ARRAY = JavaType("java.util.ArrayList", (JSON_VALUE,))

_TYPED_BY_MESSAGE = ("allowUnmarshallType", "allowJmsType", "collectionType", "recordConverterRef")


class DataFormat(Record, frozen=True):
    name: str
    options: dict[str, str]

    def is_on(self, option: str) -> bool:
        return self.options.get(option, "false").lower() != "false"

    @property
    def is_jackson(self) -> bool:
        library = self.options.get("library", "Jackson")
        return self.name == "jacksonXml" or (self.name, library.lower()) == ("json", "jackson")


def data_format_of(
    visit: Visit, semantics: Semantics, for_its_class: bool = False
) -> DataFormat | None:
    """Returns the data format of a `marshal` or an `unmarshal`, if all its options are known.

    With `for_its_class`, a step that names a class needs only the options that could replace it.
    """
    step = visit.step
    in_code: tuple[JavaType, dict[str, str]] | bool | None = True
    if visit.file.is_compiled:
        from kit.routes.java_code.steps import format_at
        from kit.semantics.java_types.code_effects import read_code

        in_code = read_code(format_at, step.at, semantics)
    if isinstance(in_code, tuple):
        java_type, options = in_code
        # A class that is imported with a wildcard has only its simple name.
        known = tables.FORMATS_BY_CLASS.items()
        name = next((it for full, it in known if f".{full}".endswith(f".{java_type.name}")), None)
        listed = {"useList": "true"} if java_type.simple_name.startswith("List") else {}
        return DataFormat(name, options | listed) if name else None

    child = step.children[0] if in_code and len(step.children) == 1 else None
    if child is None or child.name == "custom":
        return None
    options = {name: text.value for name, text in child.options.items()}
    is_computed = any(COMPUTED in each or "{{" in each for each in options.values())

    # Properties can set a data format's options for the whole application.
    keys = ("jackson", "json") if child.name == "json" else (child.name,)
    facts = semantics.facts_for(step.at)
    is_typed = for_its_class and child.name == "json" and "unmarshalType" in options
    endings = [f".{each}" for each in (*_TYPED_BY_MESSAGE, "useList")] if is_typed else [""]
    is_configured = facts.sets_option(
        *(f"camel.dataformat.{key}{ending}" for key in keys for ending in endings)
    )
    is_customised = facts.uses_name("DataFormatCustomizer") or not set(keys).isdisjoint(
        semantics.bean_types
    )
    return (
        None if is_computed or is_configured or is_customised else DataFormat(child.name, options)
    )


def formatted_types(visit: Visit, semantics: Semantics) -> Types:
    """Returns the result of a `marshal` or an `unmarshal` step."""
    if visit.step.name == "marshal":
        # With stream caching, MarshalProcessor gives a StreamCache.
        return BYTES, STREAM
    found = data_format_of(visit, semantics, for_its_class=True)
    if found is None or any(map(found.is_on, (*_TYPED_BY_MESSAGE, "usingIterator"))):
        return ()

    types = TypeSystem(semantics, visit.step.at)
    if found.name in tables.BYTE_FORMATS:
        return BYTES, STREAM
    if found.name == "csv":
        return _rows(found)
    if found.name == "jaxb":
        return _xml_root(found, types)
    if found.name not in ("json", "jacksonXml", "yaml", "bindy"):
        return ()

    item = unmarshal_type(found, types)
    if item == ANY or (found.name == "bindy" and (item is None or _has_links(types))):
        return ()
    if found.name == "bindy" and item:
        # Bindy gives a single record on its own.
        is_always_list = found.options.get("unwrapSingleInstance") == "false"
        return (_list_of(item),) if is_always_list else (_list_of(item), item)
    if found.is_on("useList"):
        return (_list_of(item or JSON_VALUE),)
    if item:
        return (item,)
    if found.name == "jacksonXml":
        return (JSON_OBJECT,)
    return (JSON_OBJECT, JSON_ARRAY) if found.is_jackson else ()


def unmarshal_type(found: DataFormat, types: TypeSystem) -> JavaType | None:
    """Returns None if the data format names no class."""
    written = found.options.get("unmarshalType") or found.options.get("classType")
    if written in (None, "Object", "java.lang.Object"):
        return None
    named = types.named(written or "")
    untyped = {Family.MAP: (STRING, JSON_VALUE), Family.COLLECTION: (JSON_VALUE,)}
    family = types.family(named.name) if named.name.startswith("java.") else None
    return JavaType(named.name, untyped[family]) if family in untyped else named


def _list_of(item: JavaType) -> JavaType:
    return JavaType("java.util.ArrayList", (item,))


def _rows(csv: DataFormat) -> Types:
    has_maps = csv.is_on("useMaps") or csv.is_on("useOrderedMaps")
    row = JavaType("java.util.Map", (STRING, STRING)) if has_maps else _list_of(STRING)
    if csv.is_on("recordConverter"):
        return ()
    return (JavaType("java.util.Iterator", (row,)) if csv.is_on("lazyLoad") else _list_of(row),)


def _has_links(types: TypeSystem) -> bool:
    return any(it.has_annotation("Link") for it in all_facts(types.semantics, types.in_tests))


def _holds_root(name: str, types: TypeSystem) -> bool:
    classes = list(filter(None, [types.source_class(name)]))
    for owner in classes:
        marks = {each.type.rpartition(".")[2] for each in owner.annotations}
        if "XmlSeeAlso" in marks or ("XmlRootElement" in marks and owner.name != name):
            return True
        held = [types.type_of(each, owner) for each in owner.fields]
        names = (it.name.rstrip("[]") for each in held for it in (each, *each.arguments))
        found = filter(None, map(types.source_class, (*names, owner.superclass or "")))
        classes += [each for each in found if each not in classes]
    return False


def _xml_root(jaxb: DataFormat, types: TypeSystem) -> Types:
    """Returns the one class of the context's package that is a root element."""
    names = ("contextPath", "unmarshalType", "argument")
    path = next((jaxb.options[each] for each in names if each in jaxb.options), "")
    facts = types.facts
    if jaxb.is_on("partClass") or facts.has_name("ObjectFactory"):
        return ()
    classes = (each for file in facts.files_naming("XmlRootElement") for each in file.classes)
    roots = [
        each.name
        for each in classes
        if path in (each.name.rpartition(".")[0], each.name)
        if any(mark.type.endswith("XmlRootElement") for mark in each.annotations)
    ]
    # A context also has the classes that its own refer to.
    if path in roots and _holds_root(path, types):
        return ()
    return tuple(map(JavaType, roots)) if len(roots) < 4 else ()
