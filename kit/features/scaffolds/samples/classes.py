"""Gives a sample the shape of the Java type that a route reads it as."""

import re
from collections.abc import Callable, Iterator

from kit.class_path.java_type import ANY, STRING, JavaType
from kit.class_path.model import Access, Field, JavaClass, Parameter
from kit.features.scaffolds.samples.conditions import Condition
from kit.features.scaffolds.samples.message import UNKNOWN, Value
from kit.features.scaffolds.samples.sample import DATE, DATE_TIME, XML, Kind, Sample
from kit.semantics.java_types.jaxb_mapping import root_name
from kit.semantics.java_types.mapping import annotation_on
from kit.semantics.java_types.type_system import Family, TypeSystem

_MAX_NESTING = 4
_WHOLE = ("Integer", "Long")
_ENUM = "java.lang.Enum"
_KINDS = {
    "String": Kind.TEXT,
    **dict.fromkeys(("Integer", "Short", "Byte", "BigInteger"), Kind.INTEGER),
    "Long": Kind.LONG,
    **dict.fromkeys(("Double", "Float"), Kind.DECIMAL),
    "BigDecimal": Kind.BIG_DECIMAL,
    "Boolean": Kind.BOOLEAN,
}
_TEXTS = {
    **dict.fromkeys(("LocalDate", "Date"), DATE),
    "LocalDateTime": DATE_TIME,
    **dict.fromkeys(("Instant", "OffsetDateTime", "ZonedDateTime"), f"{DATE_TIME}Z"),
    "LocalTime": "10:30",
    "YearMonth": "2024-01",
    "Duration": "PT5M",
    "UUID": "00000000-0000-0000-0000-000000000001",
    "Character": "A",
}
_DATE_PARTS = {"yyyy": "2024", "uuuu": "2024", "yy": "24", "MMM": "Jan", "MM": "01", "dd": "15"}
_DATE_PARTS |= {"HH": "10", "hh": "10", "mm": "30", "ss": "00", "SSS": "000", "XXX": "Z", "'": ""}
_DATE_PARTS |= {"M": "1", "d": "15", "H": "10"}
_NAMING = ("JsonProperty", "JacksonXmlProperty", "XmlElement", "XmlAttribute", "DataField")
_EXPOSING = ("Data", "Getter", "Setter", "Value", "XmlAccessorType", "JsonAutoDetect")


def date_in(pattern: str) -> str:
    """Returns the sample date in a pattern such as `dd.MM.yyyy`."""
    return re.sub("|".join(_DATE_PARTS), lambda part: _DATE_PARTS[part[0]], pattern)


class TypesWithCode(TypeSystem):
    by_converter: Callable[[Value, JavaType], Value | None]
    """Follows the project's own type converter, if it has one for the value."""

    by_method: Callable[[Value, str, str | None], Value | None]
    """Follows the method of the value's class that Simple calls, with its written arguments."""


def convert(sample: Sample, java_type: JavaType, types: TypeSystem) -> None:
    """Makes the sample a value that can be converted to the type, such as digits for a number."""
    name, own = java_type.simple_name, types.source_class(java_type.name)
    if not sample.is_plain:
        return
    if own and own.superclass == _ENUM:
        sample.allowed = sample.allowed or list(own.enum_constants)
    elif name in _TEXTS:
        sample.allowed = sample.allowed or [_TEXTS[name]]
    elif name == "Boolean":
        sample.allowed = sample.allowed or ["true", "false"]
    elif _KINDS.get(name, Kind.TEXT) is not Kind.TEXT or name == "Number":
        sample.is_numeric = True


def converted(value: Value, wanted: JavaType, types: TypeSystem) -> Value:
    """Returns what Camel's type converters make of a value."""
    sample = value.sample
    if sample is None or value.is_length:
        is_text = wanted.simple_name == "String"
        if value.is_whole and wanted.simple_name in (*_WHOLE, "Object"):
            return value
        value = value._replace(is_whole=False)
        return value._replace(is_text=True) if is_text else value.loosened()
    own = types.source_class(wanted.name)
    is_other = own and not (sample.java_class and types.is_subtype(sample.java_class, own.name))
    if is_other and isinstance(types, TypesWithCode) and not sample.is_unwrapped:
        if result := types.by_converter(value, wanted):
            return result
        if sample.java_class:
            return UNKNOWN
    if is_structured(wanted, types):
        if own and sample.is_unwrapped:
            return value.part(sample.only_item())
        if own and sample.is_plain and not value.is_parsed and root_name(own):
            return as_xml_class(value, own, types)
        shape(sample, wanted, types)
        return value._replace(is_parsed=True) if not sample.content else UNKNOWN
    if wanted.simple_name == "Document":
        value.parsed(XML)
    convert(sample, wanted, types)
    if wanted.simple_name == "String":
        return value._replace(is_text=True, is_parsed=False, is_whole=False)
    if wanted.simple_name in _WHOLE:
        return value._replace(is_whole=not value.is_retyped, is_text=False)
    return (
        value
        if keeps_text(wanted)
        else value._replace(is_retyped=True, is_text=False, is_whole=False)
    )


def as_xml_class(body: Value, own: JavaClass | None, types: TypeSystem) -> Value:
    document = body.parsed(XML)
    if document.sample is None:
        return UNKNOWN
    name = (root_name(own) or JavaType(own.name).simple_name) if own else "test"
    root = document.field(next(iter(document.sample.fields), name))
    if own and root.sample:
        if namespace := written(own, "XmlRootElement", "namespace"):
            root.sample.name = f"root:{name}"
            document.sample.namespaces["root"] = namespace
        shape(root.sample, JavaType(own.name), types)
    return root


def is_structured(java_type: JavaType, types: TypeSystem) -> bool:
    return types.family(java_type.name) in (Family.MAP, Family.COLLECTION, Family.OBJECT)


def keeps_text(java_type: JavaType) -> bool:
    """Whether a value has the same text after its conversion to the type."""
    return java_type.simple_name in ("String", "Integer", "Long", "Boolean", "Object")


def shape(
    sample: Sample, java_type: JavaType, types: TypeSystem, around: tuple[str, ...] = ()
) -> None:
    """Makes the sample a value of the type."""
    family, own = types.family(java_type.name), types.source_class(java_type.name)
    if sample.java_class or sample.content or sample.is_made or java_type == ANY:
        return
    if own and sample.is_unwrapped:
        sample = sample.only_item()
    if sample.java_class or (sample.allowed and is_structured(java_type, types)):
        return
    if family is Family.COLLECTION:
        is_array = java_type.name.endswith("[]")
        item = types.named(java_type.name[:-2]) if is_array else java_type.argument(0)
        is_object = is_structured(item, types) or not (item == ANY or keeps_text(item))
        if each := sample.each() if is_object else sample.item(0):
            shape(each, item, types, around)
    elif family is Family.MAP:
        sample.is_object = not sample.items
    elif own and own.superclass != _ENUM:
        _shape_as_class(sample, own, types, (*around, own.name))
    else:
        sample.kind = sample.kind or _KINDS.get(java_type.simple_name)
        sample.keeps_text &= keeps_text(java_type)
        convert(sample, java_type, types)


def _shape_as_class(
    sample: Sample, own: JavaClass, types: TypeSystem, around: tuple[str, ...]
) -> None:
    sample.is_object, sample.items = True, []
    fields = sorted(mapped_fields(own, types), key=lambda it: int(_number(it[0], "pos")))
    for member, owner in fields:
        java_type = types.type_of(member, owner)
        names = {each.name.rstrip("[]") for each in (java_type, *java_type.arguments)}
        if len(around) > _MAX_NESTING or not names.isdisjoint(around):
            continue

        # A column that the class leaves out is still in the line.
        while annotation_on(member, "DataField") and not _number(member, "length"):
            if len(sample.fields) + 1 >= _number(member, "pos"):
                break
            if not sample.field(f"column{len(sample.fields) + 1}"):
                break
        holder = sample
        if annotation_on(member, "XmlElementWrapper"):
            name = written(member, "XmlElementWrapper", "name") or member.name
            holder = sample.field(name) or sample
        if part := holder.field(_wire_name(member, own)):
            if holder is sample:
                sample.fields[member.name] = sample.fields.pop(part.name, part)
            part.width = _number(member, "length")
            is_padded = java_type == STRING and written(member, "DataField", "trim") != "true"
            part.keeps_text = is_padded or not part.width
            if part.width and is_padded:
                part.insist_on(Condition("length==", str(part.width)))
            part.is_left_aligned = written(member, "DataField", "align") == "L"
            pattern = written(member, "DataField", "pattern") or written(
                member, "JsonFormat", "pattern"
            )
            if java_type.simple_name in _TEXTS and pattern:
                part.allowed = [date_in(pattern)]
            shape(part, java_type, types, around)
    sample.java_class = own.name


def mapped_fields(own: JavaClass, types: TypeSystem) -> Iterator[tuple[Field, JavaClass]]:
    """Yields the fields that a data format fills, each with the class that declares it."""
    is_bindy = annotation_on(own, "CsvRecord", "FixedLengthRecord")
    for owner in reversed(types.hierarchy(own.name).classes):
        if types.source_class(owner.name) is None:
            continue
        if owner.superclass == "java.lang.Record" and owner.methods:
            for it in owner.methods[-1].parameters:
                component = (it.type, Access.PUBLIC, None, it.annotations, it.full_type)
                yield Field(it.name or "", *component), owner
            continue

        accessors = {re.sub("^(get|set|is)", "", each.name).lower() for each in owner.methods}
        for each in owner.fields:
            is_open = Access.PUBLIC in each.access or each.name.lower() in accessors
            is_open = (is_open or bool(annotation_on(owner, *_EXPOSING))) and not is_bindy
            is_ignored = Access.STATIC in each.access or annotation_on(
                each, "JsonIgnore", "XmlTransient"
            )
            if (is_open or annotation_on(each, *_NAMING)) and not is_ignored:
                yield _with_getters_annotations(each, owner), owner


def _with_getters_annotations(member: Field, owner: JavaClass) -> Field:
    names = [prefix + member.name.lower() for prefix in ("get", "set", "is")]
    methods = (each for each in owner.methods if each.name.lower() in names)
    marks = (*member.annotations, *(mark for each in methods for mark in each.annotations))
    return Field(member.name, member.type, member.access, None, marks, member.full_type)


def _wire_name(member: Field, own: JavaClass) -> str:
    keys = ("value", "name", "localName", "columnName")
    names = (written(member, annotation, key) for annotation in _NAMING for key in keys)
    in_creator = (
        written(each, "JsonProperty", "value")
        for method in own.methods
        for each in method.parameters
        if method.name == "<init>" and each.name == member.name
    )
    name = next(filter(None, (*names, *in_creator)), member.name)
    if "snake" in written(own, "JsonNaming", "value").lower() and name == member.name:
        name = re.sub("(?=[A-Z])", "_", name).lower()
    is_attribute = written(member, "JacksonXmlProperty", "isAttribute") == "true"
    return "@" * bool(is_attribute or annotation_on(member, "XmlAttribute")) + name


def written(holder: Field | Parameter | JavaClass, annotation: str, key: str) -> str:
    """Returns a value of an annotation, or "" if it has none."""
    mark = annotation_on(holder, annotation)
    return str(mark.values.get(key, "")).strip('"').replace("\\\\", "\\") if mark else ""


def _number(member: Field, key: str) -> int:
    digits = written(member, "DataField", key)
    return int(digits[:3]) if digits.isdigit() else 0
