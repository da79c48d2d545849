"""What is wrong with a contract, and what in it Camel's contract-first REST DSL won't do."""

import re
from collections.abc import Iterator
from enum import StrEnum

from kit.record import Record
from kit.routes.openapi.document import (
    METHODS,
    Json,
    Location,
    Operation,
    as_list,
    as_map,
    containers,
    followed,
    operations_of,
    path_items,
    read_document,
    target_of,
)
from kit.routes.openapi.official_schema import schema_errors
from kit.sources.source import Source, UnreadableError

_SECURITY_CODES = {
    "http": "SECURITY_HTTP",
    "oauth2": "SECURITY_OAUTH2",
    "openIdConnect": "SECURITY_OPENIDCONNECT",
    "mutualTLS": "SECURITY_MUTUALTLS",
}

# What stands under these keys is data, unless the key is itself a name.
_DATA = frozenset({"example", "value", "default", "const", "enum"})
_MAPS_OF_NAMES = frozenset({"properties", "responses", "schemas", "parameters", "headers"})


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class Remark(Record, frozen=True):
    severity: Severity
    code: str
    message: str
    location: Location = ()

    @property
    def pointer(self) -> str:
        parts = (str(part).replace("~", "~0").replace("/", "~1") for part in self.location)
        return "".join(f"/{part}" for part in parts)


class Contract(Record, frozen=True):
    document: Json
    operations: list[Operation]
    remarks: list[Remark]

    @property
    def title(self) -> str:
        return str(as_map(self.document.get("info")).get("title") or "")

    def of_severity(self, severity: Severity) -> list[Remark]:
        return [remark for remark in self.remarks if remark.severity is severity]


def review(source: Source) -> Contract:
    try:
        document = read_document(source)
    except UnreadableError as error:
        message = f"line {error.line}: {error.cause}"
        return Contract({}, [], [Remark(Severity.ERROR, "UNREADABLE", message)])

    version = re.match(r"3\.[01]\b", str(document.get("openapi")))
    if version is None:
        found = (
            "this is Swagger 2" if "swagger" in document else "the 'openapi' field names neither"
        )
        message = f"only OpenAPI 3.0 and 3.1 are read, and {found}"
        return Contract({}, [], [Remark(Severity.ERROR, "UNSUPPORTED_VERSION", message)])

    operations = operations_of(document)
    remarks = [
        *_against_schema(document, version[0]),
        *_references(document),
        *_paths(document, operations),
        *_ids(operations),
        *(remark for operation in operations for remark in _path_parameters(operation)),
        *_security(document, operations),
    ]
    if version[0] == "3.1":
        message = "the official schema of OpenAPI 3.1 leaves the content of schemas unchecked"
        remarks.append(Remark(Severity.INFO, "OPENAPI_31", message, ("openapi",)))
    return Contract(document, operations, list(dict.fromkeys(remarks)))


def _against_schema(document: Json, version: str) -> Iterator[Remark]:
    for location, message, is_unquoted in schema_errors(document, version):
        if is_unquoted:
            # Camel reads contracts with swagger-parser, which takes `version: 1.0` as text.
            message = "OpenAPI wants this value in quotes, though Camel reads it without"
            yield Remark(Severity.WARNING, "UNQUOTED_TEXT", message, location)
        else:
            yield Remark(Severity.ERROR, "SCHEMA", message, location)


def _references(document: Json) -> Iterator[Remark]:
    for location, container in containers(document):
        reference = container.get("$ref") if isinstance(container, dict) else None
        if not isinstance(reference, str) or _is_data(location):
            continue

        if not reference.startswith("#/"):
            message = "this reference is not a path within the document, so kit did not follow it"
            yield Remark(Severity.WARNING, "EXTERNAL_REF", message, location)
        elif target_of(document, reference) is None:
            message = f"'{reference}' names nothing in the document"
            yield Remark(Severity.ERROR, "UNRESOLVED_REF", message, location)
        elif _is_circular(document, reference):
            message = f"'{reference}' leads to nothing but references"
            yield Remark(Severity.ERROR, "UNRESOLVED_REF", message, location)


def _is_circular(document: Json, reference: str) -> bool:
    last = followed(document, {"$ref": reference}).get("$ref")
    return isinstance(last, str) and isinstance(target_of(document, last), dict)


def _is_data(location: Location) -> bool:
    return any(
        (key in _DATA or str(key).startswith("x-")) and parent not in _MAPS_OF_NAMES
        for parent, key in zip(("", *location), location, strict=False)
    )


def _paths(document: Json, operations: list[Operation]) -> Iterator[Remark]:
    items = path_items(document)
    if not operations and not any("$ref" in item for item in items.values()):
        yield Remark(Severity.ERROR, "NO_PATHS", "it has no operation to serve", ("paths",))
    for path, item in items.items():
        if item.keys().isdisjoint((*METHODS, "$ref")):
            message = f"{path} has no operation"
            yield Remark(Severity.WARNING, "EMPTY_PATH_ITEM", message, ("paths", path))
    if document.get("webhooks"):
        message = "Camel serves only paths, and does nothing with webhooks"
        yield Remark(Severity.WARNING, "WEBHOOKS_PRESENT", message, ("webhooks",))


def _ids(operations: list[Operation]) -> Iterator[Remark]:
    first: dict[str, Operation] = {}
    for operation in operations:
        location = ("paths", operation.path, operation.method)
        if (other := first.setdefault(operation.id, operation)) is not operation:
            message = f"'{operation.id}' is also the id of {other.request}"
            yield Remark(Severity.ERROR, "DUPLICATE_OPERATION_ID", message, location)
        if not operation.is_routable:
            message = f"'{operation.id}' can't be used unchanged in the URI of a direct: route"
            yield Remark(Severity.WARNING, "UNROUTABLE_OPERATION_ID", message, location)
        if not operation.has_id:
            message = (
                f"{operation.request} has no operationId: Camel looks for direct:{operation.id}"
            )
            yield Remark(Severity.WARNING, "MISSING_OPERATION_ID", message, location)


def _path_parameters(operation: Operation) -> Iterator[Remark]:
    if any("$ref" in parameter for parameter in operation.parameters):
        return

    in_path = set(re.findall(r"\{([^{}/]+)\}", operation.path))
    declared = {str(it.get("name")) for it in operation.parameters if it.get("in") == "path"}
    location = ("paths", operation.path, operation.method)
    for name in sorted(in_path ^ declared):
        cause = "is in the path, but not declared" if name in in_path else "is not in the path"
        message = f"the path parameter '{name}' of {operation.request} {cause}"
        yield Remark(Severity.ERROR, "PATH_PARAMETER", message, location)


def _security(document: Json, operations: list[Operation]) -> Iterator[Remark]:
    schemes = as_map(as_map(document.get("components")).get("securitySchemes"))
    owners = [document, *(operation.definition for operation in operations)]
    required = (as_map(each) for owner in owners for each in as_list(owner.get("security")))

    for name in dict.fromkeys(name for requirement in required for name in requirement):
        location = ("components", "securitySchemes", name)
        if name not in schemes:
            message = f"the security scheme '{name}' is required, but not declared"
            yield Remark(Severity.ERROR, "UNDECLARED_SECURITY", message, location)
            continue

        scheme = followed(document, schemes[name])
        api_key = "QUERY" if scheme.get("in") == "query" else "NOT_QUERY"
        code = _SECURITY_CODES.get(str(scheme.get("type")), f"SECURITY_APIKEY_{api_key}")
        message = f"Camel doesn't enforce the security scheme '{name}'"
        yield Remark(Severity.WARNING, code, message, location)
