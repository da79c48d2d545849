"""What one file declares and uses, beyond its routes.

Facts hold no comments, layout or positions, so they are equal after an edit that changes only
those. The exception is a JBang directive such as `//DEPS`, which is a comment that gets read.
"""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from kit.record import Record
from kit.routes.recognition import has_route_yaml_name
from kit.sources.source import Source, UnreadableError, without_hash_comments, without_xml_comments

if TYPE_CHECKING:
    from yaml import Node

_DIRECTIVE = r"(?m)^[ \t]*(?:#|<!--)?[ \t]*(//(?:DEPS|SOURCES|FILES)\b.*|(?://)? ?camel-k:.*)"
_CLASS_NAME = r"(?:#class:|#type:|[a-z0-9]\.)([A-Z]\w+)"
_CODE_COMMENT = r"(?m)(?:^|(?<=\s))(?://.*|/\*(?s:.*?)\*/)"

# The root elements of Camel's own files, Spring's, Blueprint's and a servlet container's.
_XML_ROOTS = r"beans|blueprint|web-app|persistence|camel\w*|(route|rest|templatedRoute)\w*"


class Call(NamedTuple):
    """A call of a method, or an annotation."""

    name: str
    first_argument: str
    """A string's value or a variable's name. It is empty for any other expression."""

    argument_count: int


class NameUse(StrEnum):
    """What code does with the name of a header, a property or a variable."""

    READS_HEADER = "reads header"
    READS_PROPERTY = "reads property"
    READS_VARIABLE = "reads variable"
    READS_KEY = "reads key"
    """It looks the name up in a Map, which may be that of the headers."""

    SETS_HEADER = "sets header"
    SETS_PROPERTY = "sets property"
    SETS_VARIABLE = "sets variable"
    UNKNOWN = "unknown"


class FileFacts(Record, frozen=True):
    """The facts of one file. The tuples are sorted, and keep repeated items."""

    names: frozenset[str] = frozenset()
    """Names in code, keys, elements and attributes, and the classes that values name."""

    values: frozenset[str] = frozenset()
    """String literals, and the values in YAML, XML and properties, which may be scripts."""

    entries: frozenset[str] = frozenset()
    """The names of the entries in YAML's lists, from `- name: NAME`."""

    literals: tuple[str, ...] = ()
    """Java's string literals. This and the following fields are only filled for Java."""

    constants: frozenset[str] = frozenset()
    """The literals that are assigned to a variable or to an element of an annotation."""

    name_uses: dict[str, frozenset[str]] = {}
    """What code, apart from a route's steps, does with each constant and each literal in quotes.

    An item is a `NameUse`, or the name of a constant that gets the value.
    """

    calls: tuple[Call, ...] = ()
    method_references: frozenset[str] = frozenset()
    """The names of the methods that code passes on, as in `registry::bind`."""

    annotations: frozenset[str] = frozenset()
    methods: tuple[str, ...] = ()
    """The names of the methods that any class in the file declares."""

    types: frozenset[str] = frozenset()
    """The simple names of the declared types, nested ones included."""

    supertypes: frozenset[str] = frozenset()
    """The simple names of the types that those extend or implement."""

    has_abstract_class: bool = False
    has_branch: bool = False
    package: str | None = None

    def has_text(self, part: str) -> bool:
        return any(part in value for value in self.values)

    def uses_of(self, word: str) -> frozenset[str]:
        """Code that kit doesn't parse may do anything with a constant that it names."""
        is_unparsed = word in self.names and word not in self.name_uses
        return frozenset({NameUse.UNKNOWN} if is_unparsed else self.name_uses.get(word, ()))

    def calls_of(self, method: str) -> list[Call]:
        return [call for call in self.calls if call.name == method]

    def has_call(self, method: str, argument: str) -> bool:
        """Looks for a call in code and scripts. `method` is a suffix; `argument` may be empty."""
        in_code = (call.first_argument for call in self.calls if call.name.endswith(method))
        in_script = rf"""{re.escape(method)}\s*\(\s*["']?{re.escape(argument)}"""
        return any(argument in ("", given) for given in in_code) or any(
            method in value and re.search(in_script, value) for value in self.values
        )


def facts_of_settings(source: Source, names: Iterable[str], values: Iterable[str]) -> FileFacts:
    """Returns the facts of a file that consists of keys and values."""
    values = frozenset((*values, *directives_in(source)))
    classes = re.findall(_CLASS_NAME, "\n".join(values))
    return FileFacts(frozenset((*names, *classes)), values)


def directives_in(source: Source) -> list[str]:
    has_sign = any(sign in source.text for sign in ("//DEPS", "//SOURCES", "//FILES", "camel-k:"))
    return [line.strip() for line in re.findall(_DIRECTIVE, source.text)] if has_sign else []


def facts_of_unparsed(source: Source, text: str | None = None) -> FileFacts:
    """Takes every word for a name and every line for a value, as in a Helm template or Kotlin.

    `text` is the source without its comments, which by default are like Java's.
    """
    text = re.sub(_CODE_COMMENT, " ", source.text) if text is None else text
    lines = (" ".join(line.split()) for line in text.splitlines())
    return facts_of_settings(source, re.findall(r"\w+", text), filter(None, lines))


def xml_facts(source: Source) -> FileFacts:
    """Returns the facts of an XML file that configures an application, and none for others."""
    from kit.sources.xml_tree import parse, root_name

    try:
        if not re.fullmatch(_XML_ROOTS, root_name(source) or ""):
            return FileFacts()
        elements = [parse(source)]
    except UnreadableError:
        return facts_of_unparsed(source, without_xml_comments(source.text))

    for element in elements:
        elements += element.children
    names = (name for each in elements for name in (each.at.value, *each.attributes))
    texts = (text for each in elements for text in (each.text, *each.attributes.values()))
    return facts_of_settings(source, names, (text.value.strip() for text in texts if text))


def yaml_facts(source: Source) -> FileFacts:
    """Returns the facts of the documents that the application loads or is deployed with."""
    from yaml import MappingNode, SequenceNode

    from kit.routes.yaml_dsl.nodes import is_placeholder, name_of, value_at
    from kit.routes.yaml_dsl.recognition import holds_routes
    from kit.sources.yaml_tree import compose

    is_named = has_route_yaml_name(source.path)
    try:
        documents = compose(source)
    except UnreadableError:
        facts = facts_of_unparsed(source, without_hash_comments(source.text))
        is_used = is_named or not facts.names.isdisjoint(("uri", "kind", "Values"))
        return facts if is_used else FileFacts()

    is_used = is_named or source.path.name.startswith("values")
    nodes = [
        document
        for document in documents
        if is_used or holds_routes(document) or _is_deployment_or_contract(document)
    ]
    if not nodes:
        return FileFacts()

    keys, values, entries = [], [], []
    for node in nodes:
        if isinstance(node, MappingNode):
            keys += [name_of(key) for key, _ in node.value]
            # To YAML, `{{name}}` without quotes is a map whose key is a map.
            if is_placeholder(node):
                values += [f"{{{{{name_of(key)}}}}}" for key, _ in node.value[0][0].value]
            nodes += [value for _, value in node.value]
        elif isinstance(node, SequenceNode):
            entries += [name_of(name) for it in node.value if (name := value_at(it, "name"))]
            nodes += node.value
        else:
            values.append(node.value)
    return replace(facts_of_settings(source, keys, values), entries=frozenset(entries))


def _is_deployment_or_contract(document: "Node") -> bool:
    """Returns whether a document is for Kubernetes or Compose, or is an OpenAPI contract."""
    from yaml import MappingNode

    from kit.routes.yaml_dsl.nodes import value_at

    # A CI job has `services` too, but as a list.
    is_compose = isinstance(value_at(document, "services"), MappingNode)
    # A Citrus test starts the routes beside it, with its variables in their placeholders.
    keys = ("actions", "apiVersion", "spec", "openapi", "swagger")
    return is_compose or any(value_at(document, key) for key in keys)
