"""The bodies that consumers, producers and languages give. An empty tuple means unknown."""

import re

from msgspec.structs import replace

from kit.catalog_data import body_types as tables
from kit.catalog_data.schemes import CLOCKS, is_file_component
from kit.class_path.java_type import ANY, BYTES, JSON_VALUE, NULL, STRING, JavaType, parse_type
from kit.class_path.jdk_types import jdk_class
from kit.routes.languages.sql import Columns, code_of, table_in
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.java_types.data_formats import JSON_ARRAY, JSON_OBJECT, STREAM, Types
from kit.semantics.java_types.type_system import Family, TypeSystem
from kit.semantics.model import Semantics
from kit.semantics.sql_tables import is_h2_in_memory, tables_of
from kit.sources.text import COMPUTED

_MAP = JavaType("java.util.Map", (STRING, ANY))
_REQUEST = (STREAM, BYTES, STRING)
_SELECT = re.compile(r"(?is)\s*select\s++(?:distinct\s++)?(.*?\S)\s++from\b.*")
_COLUMN = re.compile(r"(?i)(?:\w+\.)?(\w+)|[^,]*\sas\s+(\w+)")
_AGGREGATE = re.compile(r"(?i)\b(?:count|sum|min|max|avg)\([\w*]+\)")
_MANY = re.compile(r"\[\s*(\*|\?|-?\d*:)|\.\.|\.\*")
_OWN_BINDINGS = ("HttpBinding", "httpBinding", "HttpMessage")


def _value(endpoint: BoundEndpoint, option: str) -> str:
    found = endpoint.value_of(option)
    return found.value if found else ""


def consumed_types(consumer: BoundEndpoint, semantics: Semantics) -> Types:
    name = consumer.component.name if consumer.component else ""
    facts = semantics.facts_for(consumer.uri.path)
    if name in CLOCKS:
        return (NULL,)
    if consumer.partial or _value(consumer, "sendEmptyMessageWhenIdle"):
        return ()

    if is_file_component(consumer.component):
        return (JavaType(tables.GENERIC_FILE),) if name == "file" or "ftp" in name else ()
    if name in (*tables.HTTP_SERVERS, "rest"):
        is_get = _value(consumer, "httpMethodRestrict").upper() == "GET"
        if is_get or consumer.uri.path.value.startswith("get:"):
            return (NULL,)
        is_plain = name != "rest" and not _has_own_binding(consumer, semantics)
        return request_types(_value(consumer, "consumes")) if is_plain else ()
    if name == "kafka":
        is_changed = facts.sets_option("eserializer", "batching") or facts.uses_name(
            "Deserializer", "atching"
        )
        has_own = any("eserializer" in it.name.value for it in consumer.settings)
        return () if is_changed or has_own or _value(consumer, "batching") else (STRING,)
    if name == "sql":
        is_row = _value(consumer, "useIterator").lower() != "false"
        rows = _selected(consumer, _value(consumer, "query"), semantics)
        is_list = bool(rows) and rows[0].name == "java.util.ArrayList"
        return rows[0].arguments if is_row and is_list else rows
    if name in tables.TEXT_CONSUMERS and not consumer.settings[1:]:
        return (STRING,)
    return (BYTES,) if name in tables.BYTES_CONSUMERS else ()


def _has_own_binding(endpoint: BoundEndpoint, semantics: Semantics) -> bool:
    facts = semantics.facts_for(endpoint.uri.path)
    is_set = any(_value(endpoint, each) for each in ("disableStreamCache", "transferException"))
    return is_set or facts.uses_name(*_OWN_BINDINGS) or facts.has_text("x-java-serialized")


def request_types(consumes: str) -> Types:
    """Returns the body of an HTTP request. The fields of a form arrive as a Map."""
    return (
        _REQUEST if re.fullmatch(r"(\w+/(json|xml|plain),?\s*)+", consumes) else (*_REQUEST, _MAP)
    )


def produced_types(producer: BoundEndpoint, body: str | None, semantics: Semantics) -> Types:
    """Returns a producer's result. `body` is the text that it is sent, if that is constant."""
    name = producer.component.name if producer.component else ""
    if name in tables.HTTP_CLIENTS:
        return () if _has_own_binding(producer, semantics) else (STREAM, BYTES)
    if name in tables.TEMPLATES:
        return (STRING,)
    if name in ("xslt", "xslt-saxon"):
        return (STRING,) if _value(producer, "output") in ("", "string") else ()
    if producer.partial:
        return ()
    if name == "sql" and not _value(producer, "useMessageBodyForSql"):
        return _selected(producer, _value(producer, "query"), semantics)
    return _selected(producer, body or "", semantics) if name in ("jdbc", "spring-jdbc") else ()


def _selected(endpoint: BoundEndpoint, query: str, semantics: Semantics) -> Types:
    select = _SELECT.fullmatch(query)
    facts = semantics.facts_for(endpoint.uri.path)
    if (
        select is None
        or facts.uses_name("RowMapper", "SQL_QUERY")
        or facts.has_text("CamelSqlQuery")
    ):
        return ()

    found = None if semantics.in_tests(endpoint.uri.path) else table_in(code_of(query))
    table = tables_of(semantics).get(found[1].lower(), {}) if found else {}
    selected = ",".join(table) if table and select[1] == "*" else select[1]

    columns = [_COLUMN.fullmatch(each.strip()) for each in selected.split(",")]
    names = [each[1] or each[2] for each in columns if each]
    row, values = _MAP, [_column_type(each, table) for each in selected.split(",")]
    if written := _value(endpoint, "outputClass"):
        row = TypeSystem(semantics, endpoint.uri.path).named(written)
    elif len(names) == len(columns) and "(" not in _AGGREGATE.sub("", select[1]):
        row = replace(row, entries=tuple(zip(names, values, strict=True)), has_all_entries=True)
        if _keeps_the_case(endpoint, semantics):
            entries = tuple((name.upper(), each) for name, each in row.entries)
            row = replace(row, name="java.util.LinkedHashMap", entries=entries)

    match _value(endpoint, "outputType").lower():
        case "" | "selectlist":
            return (JavaType("java.util.ArrayList", (row,)),)
        case "streamlist":
            return (JavaType("java.util.Iterator", (row,)),)
        case "selectone" if written or len(names) > 1 or selected == "*":
            # A single column is given as a plain value.
            return () if row == ANY else (row,)
        case "selectone" if len(values) == 1 and values != [ANY]:
            return (values[0],)
    return ()


def _keeps_the_case(endpoint: BoundEndpoint, semantics: Semantics) -> bool:
    """H2 gives its labels in capitals, and only the rows of `sql` ignore the case of a key."""
    is_plain = endpoint.scheme == "jdbc" and not _value(
        endpoint, "useJDBC4ColumnNameAndLabelSemantics"
    )
    return is_plain and not semantics.in_tests(endpoint.uri.path) and is_h2_in_memory(semantics)


def _column_type(selected: str, table: Columns) -> JavaType:
    source = " ".join(selected.lower().split()).partition(" as ")[0]
    is_count = table and re.fullmatch(r"count\([\w* ]+\)", source)
    name = tables.H2_TYPES.get("bigint" if is_count else table.get(source, ""))
    return JavaType(name, is_exact=True) if name else ANY


def language_types(language: Visit, body: Types, semantics: Semantics) -> Types:
    """Returns the result of a language that has no `resultType`."""
    step = language.step
    text, options = step.value.value if step.value else "", step.options.keys() - {"id", "trim"}
    if step.name == "tokenize":
        return () if "group" in options else (JavaType("java.util.Iterator", (STRING,)),)
    if step.name == "xpath" and step.at.value == "xpath":
        is_nodes = options <= {"namespace", "saxon"} and "(" not in text.replace("text()", "")
        return (JavaType("org.w3c.dom.NodeList"),) if is_nodes else ()
    if step.name != "jsonpath" or step.at.value != "jsonpath" or COMPUTED in text:
        return ()

    # JsonPathEngine leaves the values of a Map or a List as they are.
    types = TypeSystem(semantics, step.at)
    families = {types.family(each.name) for each in body if each not in (JSON_OBJECT, JSON_ARRAY)}
    if options - {"suppressExceptions"} or families & {Family.MAP, Family.COLLECTION}:
        return ()
    return (
        JSON_ARRAY if _MANY.search(text) and "(" not in text.rpartition("]")[2] else JSON_VALUE,
    )


def element_types(whole: Types, types: TypeSystem) -> Types:
    """Returns the parts that `split` makes of a value, as ObjectHelper.createIterable does."""
    found = [each for java_type in whole for each in _elements(java_type, types)]
    return () if ANY in found else tuple(dict.fromkeys(found))


def _elements(whole: JavaType, types: TypeSystem) -> Types:
    family = types.family(whole.name)
    if whole == JSON_VALUE:
        return JSON_VALUE, *_elements(JSON_OBJECT, types)
    if whole.name.endswith("[]"):
        return (parse_type(whole.name[:-2]),)
    if family is Family.MAP:
        return (JavaType("java.util.Map$Entry", whole.arguments),)
    if whole.name == "org.w3c.dom.NodeList":
        return (JavaType("org.w3c.dom.Node"),)
    if family is Family.COLLECTION or whole.name == "java.util.Iterator":
        # Splitter makes a part that is a Message the message of its exchange.
        is_plain = jdk_class(whole.name) and whole.argument(0).name != "org.apache.camel.Message"
        return (whole.argument(0) if is_plain else ANY,)
    return (whole if whole == STRING or family is Family.OBJECT else ANY,)
