"""Compiles Citrus's JSON Schema into what its loader really takes.

The loader is SnakeYAML on Java beans: it sets whatever has a setter, and never looks at
`required` or `oneOf`. The schema lists only the setters that are annotated. The tables here hold
the others, as of Citrus 4.10 and 5.0.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from kit.catalog_data.citrus.entries import ACTION, ANYTHING, TEST, Form, Grammar, Shape
from kit.catalog_data.citrus.json_schema import Schema, flattened
from kit.project.binding import release_of

# The unlisted keys, by the key that holds them. Each has the first release that accepts it.
_UNLISTED: dict[str, dict[str, tuple[int, ...]]] = {
    # A template is a test that has `parameters` and `globalContext`.
    "test": {"configuration": (5, 0), "parameters": (), "globalContext": ()},
    "TestActions": {"purgeChannels": ()},
    "applyTemplate": {"templateName": ()},
    "assertFault": {"actions": ()},
    "body": {"builder": ()},
    "builder": {"value": ()},
    "client": {"OAuthToken": ()},
    "fail": {"messageElement": ()},
    "repeat": {"condition": ()},
    "repeatOnError": {"condition": ()},
    "script": {"value": ()},
    "sleep": {"time": ()},
    "synchronous": {"queueName": (5, 0), "channelName": (5, 0)},
    "asynchronous": {"queueName": (5, 0), "channelName": (5, 0)},
}
_HOLDERS_OF_ENDPOINTS = ("endpoints", "createEndpoint")
_SCALARS = {"string": Form.TEXT, "integer": Form.INTEGER, "boolean": Form.BOOLEAN}


def compile_grammar(schema: Schema, endpoints: Mapping[str, Schema], version: str) -> Grammar:
    """`endpoints` are the schemas of the catalog's endpoints, by names such as `http-client`."""
    compiler = _Compiler(schema["definitions"], endpoints, release_of(version))
    grammar = compiler.grammar
    grammar[TEST] = compiler.shape(schema, "test", False)
    actions = compiler.shape(schema["definitions"]["TestActions"], "TestActions", False)
    grammar[ACTION] = replace(actions, form=Form.ACTION)
    return grammar


class _Compiler:
    def __init__(
        self, definitions: Schema, endpoints: Mapping[str, Schema], release: tuple[int, ...]
    ) -> None:
        self.grammar = [Shape(Form.ANYTHING)] * 3
        self._definitions = definitions
        self._endpoints = endpoints
        self._release = release
        self._defined: dict[tuple[str, str], int] = {}
        self._indexes: dict[str, int] = {}

    def shape(self, schema: Schema, key: str, in_endpoint: bool) -> Shape:
        whole = flattened(schema)
        kind = str(whole.get("type"))
        if whole["properties"]:
            return self._bean(whole["properties"], key, in_endpoint)
        if kind in _SCALARS:
            return Shape(_SCALARS[kind], choices=tuple(whole.get("enum", ())))

        # An endpoint's lists and maps have a second setter, for comma-separated text.
        if kind == "array":
            item = self._index(whole.get("items", {}), key, in_endpoint)
            return Shape(Form.LIST, item=item, takes_text=in_endpoint)
        if isinstance(values := whole.get("additionalProperties"), dict):
            return Shape(Form.MAP, item=self._index(values, key, False), takes_text=in_endpoint)
        return Shape(Form.ANYTHING)

    def _bean(self, properties: Schema, key: str, in_endpoint: bool) -> Shape:
        unlisted = {
            name: ANYTHING
            for name, since in _UNLISTED.get(key, {}).items()
            if self._release >= since
        }
        if key in _HOLDERS_OF_ENDPOINTS and "uri" in properties:
            unlisted |= self._endpoint_builders()
            in_endpoint = True

        keys = {name: self._index(inner, name, in_endpoint) for name, inner in properties.items()}
        return Shape(Form.BEAN, keys, unlisted)

    def _endpoint_builders(self) -> dict[str, int]:
        """The loader adds a key for each builder on the class path: `httpClient`, `jmsSync`."""
        builders = {}
        for name, schema in self._endpoints.items():
            group, _, member = name.partition("-")
            builders[group] = ANYTHING
            for spelling in (member, member.removesuffix("hronous")):
                key = group + spelling[:1].upper() + spelling[1:]
                builders[key] = self._index(schema, member, True)
        return builders

    def _index(self, schema: Schema, key: str, in_endpoint: bool) -> int:
        name = flattened(schema).get("$ref", "").rpartition("/")[2]
        # The schema leaves the actions within a container open, but the loader doesn't.
        if name == "TestActions" or name.startswith("TestActionBuilder"):
            return ACTION
        if not name:
            return self._added(self.shape(schema, key, in_endpoint))

        if (name, key) not in self._defined:
            self._defined[name, key] = ANYTHING  # For a definition that refers to itself.
            self._defined[name, key] = self._index(self._definitions[name], key, in_endpoint)
        return self._defined[name, key]

    def _added(self, shape: Shape) -> int:
        index = self._indexes.setdefault(repr(shape), len(self.grammar))
        if index == len(self.grammar):
            self.grammar.append(shape)
        return index
