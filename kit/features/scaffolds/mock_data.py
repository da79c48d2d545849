"""The files that Camel answers with for operations that have no route.

Camel picks a file by the request's own path, whatever its method: /pets/1 is answered from
camel-mock/pets/1.json.
"""

import json
import re

from kit.features.scaffolds.example_values import example_of, given_example
from kit.record import Record
from kit.routes.openapi.document import Json, as_map, followed
from kit.routes.openapi.operations import Operation
from kit.routes.openapi.review import Contract

FOLDER = "camel-mock"

# Camel takes all from a name's first dot for its extension.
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
    """The extension and the content of the first successful response that has a body."""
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
