"""Generates the files with which Camel answers the operations that have no route.

Camel picks a file by the request's own path, whatever its method: /pets/1 is answered from
camel-mock/pets/1.json.
"""

import json
import re
from typing import Any

from kit.record import Record
from kit.routes.openapi.document import Json, Operation, as_list, as_map, followed
from kit.routes.openapi.review import Contract

FOLDER = "camel-mock"

# Camel treats everything after the first dot of a name as its extension.
_SERVABLE = re.compile(r"(?:/\w[\w.-]*)*/\w[\w-]*", re.ASCII)


class MockFile(Record, frozen=True):
    path: str
    operation: str
    content_type: str
    content: str
    note: str | None


def mock_files(contract: Contract) -> list[MockFile]:
    by_path: dict[str, list[Operation]] = {}
    for operation in sorted(contract.operations, key=lambda each: each.method != "get"):
        by_path.setdefault(operation.path, []).append(operation)

    files: dict[str, MockFile] = {}
    for operations in by_path.values():
        candidates = (_mock_file(contract.document, each, operations) for each in operations)
        if file := next(filter(None, candidates), None):
            files.setdefault(file.path, file)
    return list(files.values())


def _mock_file(document: Json, operation: Operation, on_path: list[Operation]) -> MockFile | None:
    request = _request_path(document, operation)
    answer = _answer(document, operation)
    if answer is None or not _SERVABLE.fullmatch(request):
        return None

    notes = []
    if request != operation.path:
        notes.append(f"Answers only {request}.")
    if others := [each.method.upper() for each in on_path if each is not operation]:
        notes.append(f"Camel answers {' and '.join(others)} on this path with it too.")

    extension, content = answer
    content_type = "application/json" if extension == "json" else "text/xml"
    path = f"{FOLDER}{request}.{extension}"
    return MockFile(path, operation.id, content_type, content, " ".join(notes) or None)


def _request_path(document: Json, operation: Operation) -> str:
    path = operation.path.rstrip("/")
    for parameter in operation.parameters:
        if parameter.get("in") == "path":
            example = str(example_of(document, parameter))
            value = example if re.fullmatch(r"\w[\w-]*", example, re.ASCII) else "1"
            path = path.replace(f"{{{parameter.get('name')}}}", value)
    return path


def _answer(document: Json, operation: Operation) -> tuple[str, str] | None:
    """Returns the extension and the content of the first successful response with a body."""
    responses = as_map(operation.definition.get("responses"))
    for status in sorted(code for code in responses if code.startswith("2") or code == "default"):
        content = as_map(followed(document, responses[status]).get("content"))
        for media_type in sorted(content, key=lambda name: "json" not in name):
            media = as_map(content[media_type])
            if "json" in media_type or media_type == "*/*":
                return "json", json.dumps(example_of(document, media), indent=2) + "\n"
            if "xml" in media_type and isinstance(text := given_example(document, media), str):
                return "xml", text
        if status.startswith("2"):
            return None
    return None


_MAX_DEPTH = 8
_MAX_VALUES = 200

_BY_FORMAT = {
    "date": "2024-01-01",
    "date-time": "2024-01-01T00:00:00Z",
    "email": "user@example.com",
    "uri": "https://example.com",
    "uuid": "00000000-0000-0000-0000-000000000001",
}


def given_example(document: Json, owner: Json) -> Any:
    """Returns the example that a media type or a parameter states, or None."""
    examples = (followed(document, each) for each in as_map(owner.get("examples")).values())
    return owner.get("example", next((it["value"] for it in examples if "value" in it), None))


def example_of(document: Json, owner: Json) -> Any:
    given = given_example(document, owner)
    return _ExampleBuilder(document).value(owner.get("schema"), ()) if given is None else given


class _ExampleBuilder:
    def __init__(self, document: Json) -> None:
        self.document = document
        self.left = _MAX_VALUES

    def value(self, written: object, within: tuple[object, ...]) -> Any:
        """Returns None where the schema refers to itself or exceeds the limits."""
        reference = as_map(written).get("$ref")
        self.left -= 1
        if self.left < 0 or len(within) > _MAX_DEPTH or (reference and reference in within):
            return None

        schema, within = followed(self.document, written), (*within, reference)
        stated = [schema[key] for key in ("example", "const", "default") if key in schema]
        if stated := stated + as_list(schema.get("examples")) + as_list(schema.get("enum")):
            return stated[0]

        choices = as_list(schema.get("oneOf")) or as_list(schema.get("anyOf"))
        parts = [self.value(part, within) for part in as_list(schema.get("allOf")) + choices[:1]]
        if parts and not isinstance(parts[0], dict):
            return parts[0]
        if parts or "properties" in schema:
            inherited = {name: it for part in parts for name, it in as_map(part).items()}
            return inherited | self._properties(schema, within)
        return self._of_type(schema, within)

    def _properties(self, schema: Json, within: tuple[object, ...]) -> Json:
        values = (
            (name, self.value(each, within))
            for name, each in as_map(schema.get("properties")).items()
            if not as_map(each).get("writeOnly")
        )
        return {name: value for name, value in values if value is not None}

    def _of_type(self, schema: Json, within: tuple[object, ...]) -> Any:
        types = as_list(schema.get("type")) or [schema.get("type")]
        if "array" in types:
            item = self.value(schema.get("items"), within)
            return [] if item is None else [item]
        if "string" in types:
            return _BY_FORMAT.get(str(schema.get("format")), "string")
        if "integer" in types or "number" in types:
            return schema.get("minimum", 1)
        return True if "boolean" in types else {}
