"""An OpenAPI document as plain data: its references and its operations."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import msgspec
from yaml import MappingNode, Node, ScalarNode

from kit.record import Record
from kit.sources.source import Source, UnreadableError
from kit.sources.yaml_syntax import MAX_DEPTH
from kit.sources.yaml_tree import compose, decoded

Json = dict[str, Any]
Location = tuple[str | int, ...]

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")


def read_document(source: Source) -> Json:
    """Parses a JSON or YAML document. Raises UnreadableError."""
    text = decoded(source)
    if text.lstrip().startswith("{"):
        document = _from_json(text)
    else:
        roots = compose(source)
        if len(roots) > 1:
            raise UnreadableError("it holds several YAML documents", roots[1].start_mark.line + 1)
        document = _from_yaml(roots[0]) if roots else None

    if not isinstance(document, dict):
        raise UnreadableError("it is not a JSON object or a YAML map")
    return document


def _from_json(text: str) -> object:
    too_deep = f"it is nested deeper than the limit of {MAX_DEPTH} levels"
    data = text.encode(errors="surrogateescape")
    try:
        document = msgspec.json.decode(data)
    except RecursionError as error:
        raise UnreadableError(too_deep) from error
    except (msgspec.DecodeError, UnicodeError) as error:
        cause, _, place = str(error).partition(" (byte ")
        offset = int(place[:-1]) if place else 0
        raise UnreadableError(cause, data.count(b"\n", 0, offset) + 1) from error

    if any(len(location) > MAX_DEPTH for location, _ in containers(document)):
        raise UnreadableError(too_deep)
    return document


def _from_yaml(node: Node) -> Any:
    """Converts a node with YAML 1.2's types, as OpenAPI requires: dates and `no` stay text."""
    if isinstance(node, ScalarNode):
        return node.value if node.style else _plain_value(node.value)
    if not isinstance(node, MappingNode):
        return [_from_yaml(item) for item in node.value]

    merged: Json = {}
    own: Json = {}
    for key, item in node.value:
        if not isinstance(key, ScalarNode) or key.value in own:
            cause = "this key is repeated" if isinstance(key, ScalarNode) else "a key must be text"
            raise UnreadableError(cause, key.start_mark.line + 1, key.start_mark.column + 1)

        value = _from_yaml(item)
        if key.value == "<<":
            for each in value if isinstance(value, list) else [value]:
                merged = as_map(each) | merged
        else:
            own[key.value] = value
    return merged | own


def _plain_value(text: str) -> object:
    if len(text) <= 5 and text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if number := _NUMBER.fullmatch(text):
        return float(text) if number.lastindex else int(text)
    return text


def containers(value: object) -> Iterator[tuple[Location, Json | list[Any]]]:
    """Yields every map and list, in the order written."""
    waiting: list[tuple[Location, Any]] = [((), value)]
    while waiting:
        location, container = waiting.pop()
        yield location, container
        entries = container.items() if isinstance(container, dict) else enumerate(container)
        inner = [((*location, key), it) for key, it in entries if isinstance(it, dict | list)]
        waiting += reversed(inner)


def as_map(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def target_of(document: Json, reference: str) -> object:
    """Returns the value that a reference such as `#/components/schemas/Pet` names, or None."""
    if not reference.startswith("#/"):
        return document if reference == "#" else None

    value: object = document
    for part in unquote(reference).split("/")[1:]:
        if isinstance(value, list):
            is_index = re.fullmatch("[0-9]{1,9}", part) and int(part) < len(value)
            value = value[int(part)] if is_index else None
        else:
            value = as_map(value).get(part.replace("~1", "/").replace("~0", "~"))
    return value


def followed(document: Json, value: object) -> Json:
    """Returns the map, or the one that it refers to. An unresolved `$ref` stays in the map."""
    found = as_map(value)
    for _ in range(MAX_DEPTH):
        reference = found.get("$ref")
        target = target_of(document, reference) if isinstance(reference, str) else None
        if not isinstance(target, dict):
            break
        found = target | {key: it for key, it in found.items() if key != "$ref"}
    return found


class Operation(Record, frozen=True):
    method: str
    path: str
    definition: Json
    parameters: tuple[Json, ...]
    """Its own parameters, and those of its path."""

    @property
    def has_id(self) -> bool:
        return isinstance(self.definition.get("operationId"), str | int | float)

    @property
    def id(self) -> str:
        """Returns the name of the `direct:` endpoint to which Camel sends the requests."""
        if self.has_id:
            given = self.definition["operationId"]
            return given if isinstance(given, str) else str(given).lower()
        return f"GENOPID_{self.method.upper()}" + re.sub("[{}]", "_", self.path.replace("/", "."))

    @property
    def is_routable(self) -> bool:
        """Returns whether the id survives URI encoding, since Camel compares it unencoded."""
        return re.fullmatch(r"\w[\w.:/~!*'()@,;=+$-]*", self.id, re.ASCII) is not None

    @property
    def request(self) -> str:
        return f"{self.method.upper()} {self.path}"


def path_items(document: Json) -> dict[str, Json]:
    paths = as_map(document.get("paths"))
    return {path: followed(document, paths[path]) for path in paths if not path.startswith("x-")}


def operations_of(document: Json) -> list[Operation]:
    found = []
    for path, item in path_items(document).items():
        for method, definition in item.items():
            if method in METHODS and isinstance(definition, dict):
                given = [*as_list(item.get("parameters")), *as_list(definition.get("parameters"))]
                parameters = tuple(followed(document, each) for each in given)
                found.append(Operation(method, path, definition, parameters))
    return found
