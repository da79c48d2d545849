"""Writes a sample out: as JSON, XML or CSV, or as the maps and lists that a route gets."""

import base64
import gzip
import io
import json
import zipfile
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from kit.features.scaffolds.samples.conditions import is_number
from kit.features.scaffolds.samples.sample import Format, Kind, Sample

_MAX_REPEATED_DEPTH = 5


class Long(int):
    """A number that Java code casts to `Long`."""


class BigDecimal(float):
    """A number that Java code casts to `BigDecimal`."""


class Instance(NamedTuple):
    """An object of one of the project's classes."""

    java_class: str
    properties: "dict[str, Data]"


class Row(dict[str, "Data"]):
    """A map whose keys have no case."""


class Failure(NamedTuple):
    """An exception that a mock throws."""

    java: str


Data = str | bytes | int | float | None | Instance | Failure | list["Data"] | dict[str, "Data"]


def data_of(sample: Sample, with_classes: bool = True) -> Data:
    """A plain value of no known kind is a number if it looks like one."""
    if sample.format and sample.content:
        return _formatted(sample.content, sample.format)
    if sample.items:
        return [data_of(each, with_classes) for each in items_of(sample)]
    if sample.java_class and with_classes:
        return Instance(sample.java_class, {key: data_of(it) for key, it in sample.fields.items()})
    if sample.fields or sample.is_object:
        fields = {each.name: data_of(each, with_classes) for each in sample.fields.values()}
        present: dict[str, Data] = {
            name: value for name, value in fields.items() if value is not None
        }
        return Row(present) if sample.ignores_case else present

    value = sample.value
    if value is None or sample.kind is Kind.TEXT:
        return value
    if value in ("true", "false"):
        return value == "true"
    if not is_number(value):
        return value
    if sample.kind is Kind.BIG_DECIMAL:
        return BigDecimal(value)
    if sample.kind is Kind.DECIMAL or "." in value:
        return float(value)
    return Long(value) if sample.kind is Kind.LONG or abs(int(value)) >= 2**31 else int(value)


def text_of(sample: Sample) -> str | None:
    """Returns None if the sample is not text."""
    data = sample.value if sample.is_plain else data_of(sample)
    return data if isinstance(data, str) else None


def is_consistent(sample: Sample) -> bool:
    """Whether every part has a value for which each test gives the result that was assumed."""
    for part in sample.parts():
        if part.is_plain and not part.has_value:
            return False
        if not part.is_plain and part.conditions:
            text = text_of(part) or "object"
            if not all(each.holds_for(text) for each in part.conditions):
                return False
    return True


def items_of(sample: Sample) -> list[Sample]:
    """Two items make a route use its aggregation strategy."""
    if not sample.is_iterated:
        return sample.items
    return sample.items[:1] * max(len(sample.items), 1 + (sample.depth < _MAX_REPEATED_DEPTH))


def _formatted(content: Sample, format: Format) -> str | bytes:
    match format.name:
        case "json":
            return "{}" if content.is_plain else json.dumps(data_of(content, False), default=repr)
        case "xml":
            root = next(iter(content.fields.values()), None)
            declared = (f" xmlns:{key}={quoteattr(it)}" for key, it in content.namespaces.items())
            return _element(root, "".join(declared).replace(":=", "=")) if root else "<test/>"
        case "csv":
            return _rows(content, format)
        case "separated":
            return format.separator.join(_cells(content) or ("1", "2"))

    text = data_of(content) if content.content else "test" if content.is_plain else None
    data = text if isinstance(text, bytes) else str(text).encode()
    if format.name == "base64":
        return base64.b64encode(data).decode()
    if format.name == "gzipDeflater":
        return gzip.compress(data, mtime=0)
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as file:
        file.writestr(zipfile.ZipInfo("sample.txt"), data)
    return archive.getvalue()


def _cells(row: Sample) -> list[str]:
    return [text_of(each) or "" for each in (*row.fields.values(), *items_of(row))]


def _rows(table: Sample, format: Format) -> str:
    rows = items_of(table) or [table]
    lines = [_line(each, format) for each in rows]
    if format.has_header:
        names = [each.name for each in rows[0].fields.values()]
        count = len(_cells(rows[0])) or 2
        lines.insert(0, format.separator.join(names or (f"column{n + 1}" for n in range(count))))
    return "\n".join(lines)


def _line(row: Sample, format: Format) -> str:
    if format.separator:
        return format.separator.join(_cells(row) or ("1", "2"))
    return "".join(_padded(each)[: each.width] for each in row.fields.values())


def _padded(cell: Sample) -> str:
    text = text_of(cell) or ""
    if cell.kind in (Kind.INTEGER, Kind.LONG, Kind.DECIMAL, Kind.BIG_DECIMAL):
        return text.zfill(cell.width)
    return text.ljust(cell.width) if cell.is_left_aligned else text.rjust(cell.width)


def _element(sample: Sample, declarations: str = "", name: str = "") -> str:
    name = name or sample.name
    if sample.items:
        return "".join(_element(each, declarations, name) for each in items_of(sample))

    attributes, children = declarations, ""
    for each in sample.fields.values():
        if not each.name.startswith("@"):
            children += _element(each)
        elif each.value is not None:
            attributes += f" {each.name[1:]}={quoteattr(each.value)}"
    if not children and not sample.is_object:
        if (text := text_of(sample) if sample.content else sample.value) is None:
            return ""
        children = escape(text)
    return f"<{name}{attributes}>{children}</{name}>"
