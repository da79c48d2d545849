"""Tells whether Java code compiles in `configure()` with no class or variable of its own."""

import re

_PACKAGES = {
    "java.lang": "String Integer Long Boolean Exception IllegalArgumentException",
    "java.io": "IOException InputStream",
    "java.util": "List Map",
    "org.apache.camel": "Exchange ExchangePattern LoggingLevel",
    "org.apache.camel.builder": "AggregationStrategies",
    "org.apache.camel.http.base": "HttpOperationFailedException",
    "org.apache.camel.model": "ClaimCheckOperation",
    "org.apache.camel.model.dataformat": "AvroLibrary JsonLibrary ProtobufLibrary",
    "org.apache.camel.model.rest": "RestBindingMode",
    "org.apache.camel.support.processor.idempotent": "MemoryIdempotentRepository",
}
_CLASSES = {name: package for package, names in _PACKAGES.items() for name in names.split()}

# The methods of org.apache.camel.builder.RouteBuilder that an example may call.
_BUILDER_METHODS = """
    from rest restConfiguration routeTemplate templatedRoute onException onCompletion errorHandler
    intercept interceptFrom interceptSendToEndpoint deadLetterChannel defaultErrorHandler
    noErrorHandler dataFormat expression body bodyAs constant csimple datasonnet exchangeProperty
    header jq jsonpath method simple variable xpath
"""
_KNOWN_WORDS = frozenset((*_BUILDER_METHODS.split(), *_CLASSES, "true", "false"))

_NOT_CODE = re.compile(r'''"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'\\?.'|//.*|/\*[\s\S]*?\*/''')
_FIRST_WORD = re.compile(r"(?<![\w.])[A-Za-z_]\w*")

# Calls that Camel's pages show, and that don't compile: text for an expression, `body(Type)`,
# and a data format that org.apache.camel.builder.DataFormatClause has no plain method for.
_MISSING_METHOD = re.compile(
    r"\.(setBody|transform|filter|when|split|validate)\(\s*0\s*\)"
    r"|\.set(Header|Property|Variable)\([^(),]*,\s*0\s*\)|\bbody\(\w"
    r"|marshal\(\)\s*\.(?!(asn1|avro|base64|cbor|csv|fhir\w+|hl7|jacksonXml|jaxb|json\w*|lzf"
    r"|mimeMultipart|parquetAvro|protobuf|rss|soap|swift\w+|syslog|thrift|\w+File|\w+Deflater)\()"
    r"\w+\(\)"
)
_CALLS = re.compile(r"(?:[\w\s(),;+*-]|\.(?!\s*\.))*")


def imports_of(code: str) -> tuple[str, ...] | None:
    """Returns the classes to import, or None unless the code is only calls with known arguments."""
    bare = re.sub(r"\.\s+", ".", _NOT_CODE.sub("0", re.sub(r"(?m)^\s*//.*", "", code)))
    words = set(_FIRST_WORD.findall(bare))
    if not _CALLS.fullmatch(bare) or not words <= _KNOWN_WORDS or not _ends_its_statements(code):
        return None
    if _MISSING_METHOD.search(bare):
        return None

    classes = (f"{_CLASSES[word]}.{word}" for word in words & _CLASSES.keys())
    return tuple(sorted(name for name in classes if not name.startswith("java.lang.")))


def qualified(name: str) -> str | None:
    """Returns the full name of a known class, or of one that a page made up, such as `MyBean`."""
    package = _CLASSES.get(name) or ("com.example" if re.match("My[A-Z]", name) else None)
    return f"{package}.{name}" if package else None


def _ends_its_statements(code: str) -> bool:
    """Camel's pages often leave out a semicolon, and sometimes a dot."""
    bare = _NOT_CODE.sub(lambda found: "" if found[0].startswith("/") else "0", code).strip()
    return bare.endswith(";") and not re.search(r"\)\s*\w|;\s*\.", bare)


def with_semicolon(code: str) -> str:
    return f"{code};" if code.endswith(")") and "//" not in code.rpartition("\n")[2] else code
