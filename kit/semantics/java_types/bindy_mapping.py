"""Finds what keeps Bindy from reading or writing a class of the project."""

import re
from collections.abc import Iterator

from kit.catalog_data.body_types import BINDY_DATES, BINDY_RECORDS
from kit.class_path.model import Annotation, Field, JavaClass
from kit.semantics.java_types.mapping import Obstacle, annotation_on
from kit.semantics.java_types.type_system import TypeSystem

_UNSUPPORTED = re.compile(r"java\.time\.(Instant|Offset\w+|Duration|Year\w*)|java\.util\.UUID")


def bindy_obstacles(
    record: JavaClass, kind: str, is_reading: bool, types: TypeSystem
) -> Iterator[Obstacle]:
    """`kind` is the data format's `type`, such as `Csv`."""
    name, wanted = record.name, BINDY_RECORDS.get(kind.lower())
    mark = annotation_on(record, wanted) if wanted else None
    is_linked = any(annotation_on(each, "Link", "OneToMany") for each in record.fields)
    if (
        wanted is None
        or is_linked
        or record.superclass not in ("java.lang.Object", "java.lang.Record")
    ):
        return
    if mark is None:
        yield Obstacle(f"Bindy can't map {name}, which has no @{wanted}", "add it", name, True)
        return

    fields = [(it, column) for it in record.fields if (column := annotation_on(it, "DataField"))]
    for field, column in fields:
        yield from _of_field(record, field, column, types)
    if not is_reading:
        return

    if not any(each.name == "<init>" and not each.parameters for each in record.methods):
        message = f"Bindy can't create {name}, which has no constructor without parameters"
        yield Obstacle(message, "add one", name, True)
    if wanted == "CsvRecord":
        yield from _of_columns(name, mark, [each.values.get("pos") for _, each in fields])


def _of_field(
    record: JavaClass, field: Field, column: Annotation, types: TypeSystem
) -> Iterator[Obstacle]:
    if annotation_on(field, "BindyConverter") or types.facts.uses_name("FormatFactor"):
        return
    java_type = types.type_of(field, record)
    what = f"the {java_type.simple_name} in the field '{field.name}'"
    if _UNSUPPORTED.fullmatch(java_type.name):
        advice = "use another type, or a @BindyConverter"
        yield Obstacle(f"Bindy has no format for {what}", advice, record.name, True, field.name)
    elif java_type.name in BINDY_DATES and "pattern" not in column.values:
        # Only an empty column needs none.
        message, advice = f"Bindy needs a pattern for {what}", 'add pattern = "yyyy-MM-dd"'
        yield Obstacle(message, advice, record.name, False, field.name)


def _of_columns(name: str, mark: Annotation, positions: list[object]) -> Iterator[Obstacle]:
    is_lenient = any(
        mark.values.get(each, "false") != "false" for each in ("skipField", "autospanLine")
    )
    separator = str(mark.values.get("separator", "")).strip('"')
    if re.fullmatch(r"[|.*+?]+", separator):
        message = f"Bindy takes the separator '{separator}' of {name} for a regular expression"
        escaped = "".join(f"\\\\{each}" for each in separator)
        yield Obstacle(
            message, f'write "{escaped}"', name, not is_lenient and len(positions) > 1, "@CsvRecord"
        )

    if is_lenient or not all(isinstance(each, str) and each.isdecimal() for each in positions):
        return
    taken = {int(str(each)) for each in positions}
    missing = next((it for it in range(1, max(len(positions), 1) + 1) if it not in taken), None)
    if missing:
        message = f"{name} has no @DataField at position {missing}, so Bindy can't read that column"
        advice = "count the positions from 1, or set skipField = true"
        yield Obstacle(message, advice, name, True, "@CsvRecord")
