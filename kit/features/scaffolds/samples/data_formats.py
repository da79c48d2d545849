"""Gives a sample the format that a step unmarshals, or that a schema demands."""

import re

from kit.class_path.java_type import JavaType
from kit.class_path.model import JavaClass
from kit.features.scaffolds.samples.classes import as_xml_class, shape, written
from kit.features.scaffolds.samples.conditions import Condition
from kit.features.scaffolds.samples.message import UNKNOWN, Value
from kit.features.scaffolds.samples.sample import DATE, DATE_TIME, JSON, XML, Format, Sample
from kit.routes.java_code.steps import call_at
from kit.routes.java_dsl.members import arguments_of
from kit.routes.java_dsl.origins import origin
from kit.routes.walk import Visit
from kit.semantics.java_types.data_formats import DataFormat, data_format_of, unmarshal_type
from kit.semantics.java_types.jaxb_mapping import root_name
from kit.semantics.java_types.sources import open_file
from kit.semantics.java_types.type_system import TypeSystem
from kit.semantics.whole_application import whole_application
from kit.sources.xml_tree import Element

_JSON_FORMATS = ("json", "jackson", "gson", "jsonb", "fastjson", "johnzon", "yaml")
_WRAPPING = ("base64", "zipFile", "gzipDeflater")
_FACETS = {"pattern": "regex", "minInclusive": ">=", "maxInclusive": "<=", "minExclusive": ">"}
_FACETS |= {"maxExclusive": "<", "minLength": "length>=", "maxLength": "length<="}
_FACETS |= {"length": "length=="}
_SCHEMA_TEXTS = {"date": DATE, "dateTime": DATE_TIME, "time": "10:30:00", "boolean": "true"}
_MAX_SCHEMA_DEPTH = 25
_CREATED = {"bindy": "(?i)bindy", "csv": "(?i)csv", "jaxb": "(?i)jaxb"}
_CREATED |= {"jacksonXml": "(?i)jacksonXml", "json": "(?i)jackson|json"}
_SETTER = re.compile(r"""\.(?:set)?(\w+)\(["']?([^"'()]*)""")


def format_of(visit: Visit, types: TypeSystem) -> DataFormat | None:
    """Returns the format of a `marshal` or an `unmarshal`, with the options that can be known."""
    semantics = types.semantics
    if known := data_format_of(visit, semantics):
        return known

    step = next(iter(visit.step.children), None)
    if step and step.name == "custom" and (name := step.options.get("ref")):
        holders = semantics.once(whole_application).named("dataFormats")
        declared = (each for holder in holders for each in holder.step.children)
        ids = ((each, each.options.get("id")) for each in declared)
        step = next((each for each, id in ids if id and id.value == name.value), None)
    if step:
        values = {key: semantics.resolve(it, visit)[0] for key, it in step.options.items()}
        return DataFormat(step.name, {key: it.text.value for key, it in values.items()})
    return _format_in_code(visit, types) if visit.file.is_compiled else None


def _format_in_code(visit: Visit, types: TypeSystem) -> DataFormat | None:
    """Guesses a format that code configures, from the words of the code that creates it."""
    file = open_file(visit.step.at.source.path, types.semantics)
    call = file and call_at(visit.step.at, file)
    if not call or not (arguments := arguments_of(call)):
        return None
    variable = call.scope.variable(arguments[0].node)
    node, scope = origin(*arguments[0])
    words = scope.file.word(variable.initializer if variable and variable.initializer else node)
    if variable:
        words += " ".join(re.findall(rf"\b{variable.name}\.\w+\(.*", scope.file.data.decode()))
    name = next((name for name, it in _CREATED.items() if re.search(it, words)), None)
    options = {key[0].lower() + key[1:]: it for key, it in _SETTER.findall(words)}
    if named := re.search(r"([\w.]+)(\[\])?\.class", words):
        options["unmarshalType"] = scope.qualified(named[1]) + (named[2] or "")
    if "ListJackson" in words or "useList(" in words:
        options["useList"] = "true"
    return DataFormat(name, options) if name else None


def marshalled(body: Value, format: DataFormat | None) -> Value:
    if format and format.name in _WRAPPING:
        return body._replace(is_parsed=True).written(Format(format.name))
    return body.written(JSON) if format and format.name in _JSON_FORMATS else UNKNOWN


def unmarshalled(body: Value, format: DataFormat | None, types: TypeSystem) -> Value:
    if format is None:
        return UNKNOWN
    if format.name in _WRAPPING:
        return body.parsed(Format(format.name))._replace(is_parsed=False).loosened()

    wanted = unmarshal_type(format, types)
    own = wanted and types.source_class(wanted.name)
    if format.name in _JSON_FORMATS:
        value = body.parsed(JSON)
        if value.sample and format.is_on("useList"):
            shape(value.sample, JavaType("java.util.List", (wanted,) if wanted else ()), types)
        elif value.sample and wanted:
            shape(value.sample, wanted, types)
        return value
    if format.name in ("jaxb", "jacksonXml"):
        return as_xml_class(body, own or _only_root(format, types), types)
    if format.name == "bindy" and own:
        return _records(body, own, types)
    return _rows(body, format) if format.name == "csv" else UNKNOWN


def _only_root(format: DataFormat, types: TypeSystem) -> JavaClass | None:
    files = types.facts.files_naming("XmlRootElement") if format.name == "jaxb" else ()
    return next((each for file in files for each in file.classes if root_name(each)), None)


def _records(body: Value, own: JavaClass, types: TypeSystem) -> Value:
    separator = written(own, "CsvRecord", "separator").replace("\\t", "\t").replace("\\", "")
    has_header = written(own, "CsvRecord", "skipFirstLine") == "true"
    rows = body.parsed(Format("csv", separator, has_header))
    if row := rows.each().sample:
        shape(row, JavaType(own.name), types)
    if rows.sample:
        rows.sample.is_unwrapped = True
    return rows


def _rows(body: Value, csv: DataFormat) -> Value:
    separator = csv.options.get("delimiter", ",").strip("'").replace("\\t", "\t")
    has_maps = csv.is_on("useMaps") or csv.is_on("useOrderedMaps")
    names = re.findall(r"[\w -]+", csv.options.get("header", ""))
    has_header = csv.is_on("skipHeaderRecord") or (has_maps and not names)
    rows = body.parsed(Format("csv", separator, has_header))
    row = rows.each()
    for name in names if has_maps else ():
        row.field(name.strip())
    return rows


def follow_schema(body: Value, schema: Element) -> None:
    """Gives an XML sample the elements and attributes of a schema's root element."""
    document, roots = body.parsed(XML).sample, schema.find_all("element")
    if document is None or not roots:
        return

    chosen = next(iter(document.fields), "").rpartition(":")[2]
    root = next((each for each in roots if _attribute(each, "name") == chosen), roots[0])
    if namespace := _attribute(schema, "targetNamespace"):
        document.namespaces[""] = namespace
    _follow(document, root, schema, 0)


def _follow(sample: Sample, node: Element, schema: Element, depth: int) -> None:
    kind = node.at.value
    if depth > _MAX_SCHEMA_DEPTH or kind == "annotation":
        return
    if kind == "enumeration":
        sample.allowed.append(_attribute(node, "value"))
    elif kind in _FACETS:
        sample.require(Condition(_FACETS[kind], _attribute(node, "value")))
    elif kind in ("element", "attribute") and (name := _attribute(node, "name")):
        key = "@" * (kind == "attribute") + name
        key = next((it for it in sample.fields if it.rpartition(":")[2] == key), key)
        is_optional = _attribute(node, "minOccurs") == "0" and key not in sample.fields
        field = None if is_optional else sample.field(key)
        if field is None:
            return
        # The elements of a sequence must be in its order.
        sample.fields[key] = sample.fields.pop(key, field)
        sample = field.items[0] if field.items else field

    used = (_attribute(node, each).rpartition(":")[2] for each in ("type", "base", "ref"))
    if name := next(filter(None, used), ""):
        is_reference = "ref" in node.attributes
        declared = (it for it in schema.children if it.at.value.endswith("Type") != is_reference)
        if target := next((it for it in declared if _attribute(it, "name") == name), None):
            _follow(sample, target, schema, depth + 1)
        elif name in _SCHEMA_TEXTS:
            sample.prefer(_SCHEMA_TEXTS[name])
        elif re.search("(?i)int|long|short|decimal|double|float", name):
            sample.is_numeric = True
    for child in node.children[:1] if kind == "choice" else node.children:
        _follow(sample, child, schema, depth + 1)


def _attribute(element: Element, name: str) -> str:
    return element.attributes[name].value if name in element.attributes else ""
