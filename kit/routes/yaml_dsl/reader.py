"""Reads a YAML file: a list of routes and their like, or Kubernetes resources."""

import re
from collections.abc import Iterator

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from kit.catalog_data.catalog import Catalog
from kit.routes.definitions import HANDLERS, beans_of
from kit.routes.model import Dsl, ParseErrorKind, RouteFile, Step
from kit.routes.recognition import has_route_yaml_name, looks_like_camel_yaml, may_be_camel_yaml
from kit.routes.shape_errors import unreadable
from kit.routes.yaml_dsl.grammar import TOP_LEVEL
from kit.routes.yaml_dsl.nodes import describe, name_of, value_at
from kit.routes.yaml_dsl.recognition import holds_routes, resource_kind
from kit.routes.yaml_dsl.resources import ResourceReader
from kit.routes.yaml_dsl.step_builder import StepBuilder
from kit.routes.yaml_dsl.steps import StepReader
from kit.sources.source import Source, StrayBytesError, UnreadableError, without_hash_comments
from kit.sources.yaml_syntax import UncheckableError
from kit.sources.yaml_tree import compose, decoded

_HELM_OBJECT = r"[\s({$]\.(?:Values|Release|Chart|Files|Capabilities)\b"

_MAX_ALIASES = 50
_MAX_CHARACTERS = 3 * 2**20


def read_yaml(source: Source, catalog: Catalog) -> RouteFile | None:
    text = decoded(source)
    named = has_route_yaml_name(source.path)
    if not named and not may_be_camel_yaml(text):
        return None

    documents = None
    try:
        _refuse_helm_template(text)
        documents = compose(source)
        return _read_documents(documents, source, catalog, named)
    except StrayBytesError:
        raise
    except UnreadableError as error:
        if not (named or documents or looks_like_camel_yaml(without_hash_comments(text))):
            return None
        refusal = unreadable(error, source, tolerated=isinstance(error, UncheckableError))
        return RouteFile(source, Dsl.YAML, errors=(refusal,))


def _refuse_helm_template(text: str) -> None:
    """Helm's actions can parse as YAML, and would then pass for Camel's placeholders."""
    if not any(word in text for word in (".Values", ".Release", ".Chart", ".Files")):
        return
    for number, line in enumerate(without_hash_comments(text).splitlines(), 1):
        start = line.find("{{")
        if start >= 0 and re.search(_HELM_OBJECT, line):
            cause = "it is a Helm template: check what `helm template` makes of it"
            raise UncheckableError(cause, number, start + 1)


def _read_documents(
    documents: list[Node], source: Source, catalog: Catalog, named: bool
) -> RouteFile | None:
    # `camel pipe` runs a file as a script, after taking off its first line.
    if len(documents) > 1 and name_of(documents[0]).startswith("///usr/bin/env"):
        documents = documents[1:]

    kinds = [resource_kind(root) for root in documents]
    if documents and source.path.name.endswith(".kamelet.yaml"):
        # Camel chooses this loader by the file's name, and never looks at `kind`.
        kinds[0] = kinds[0] or ("Kamelet" if value_at(documents[0], "spec") else None)

    resources = [(root, kind) for root, kind in zip(documents, kinds, strict=True) if kind]
    if not (named or resources or any(map(holds_routes, documents))):
        return None
    if not documents:
        raise UnreadableError("it is empty, and Camel refuses an empty route file")

    reader = StepReader(source, catalog)
    steps: list[Step] = []
    if resources:
        for root, kind in resources:
            steps += _read_resource(reader, root, kind)
    else:
        for root in documents:
            steps += _read_routes(reader, root, is_first=root is documents[0])

    # Several resources in a file are a manifest, which is for kubectl and not for Camel's loader.
    if named or not resources:
        reader.errors.found += [unreadable(it, source) for it in refusals(documents, source)]

    first_kind = resources[0][1].replace("KameletBinding", "Pipe") if resources else None
    errors = reader.errors.in_order()
    return RouteFile(source, Dsl.YAML, tuple(steps), tuple(beans_of(steps)), errors, first_kind)


def _read_resource(reader: StepReader, root: Node, kind: str) -> list[Step]:
    resource = ResourceReader(reader, root)
    if kind == "Kamelet":
        return list(resource.kamelet())
    if kind == "Integration":
        return _read_entries(reader, root, resource.flows())
    return list(resource.pipe())


def _read_routes(reader: StepReader, root: Node, is_first: bool) -> list[Step]:
    if isinstance(root, SequenceNode):
        return _read_entries(reader, root, root.value)

    if is_first:
        message = (
            f"Camel loads nothing from this file: its top level is {describe(root)},"
            " and must be a list, with '- ' before each entry"
        )
        at = reader.nodes.place(root)
        reader.errors.add(ParseErrorKind.IGNORED_CONTENT, at, message, tolerated=True)
    if isinstance(routes := value_at(root, "routes"), SequenceNode):
        return _read_entries(reader, root, routes.value) if holds_routes(root) else []
    if isinstance(root, MappingNode) and holds_routes(root):
        return _read_entries(reader, root, [root])
    return []


def _read_entries(reader: StepReader, root: Node, items: list[Node]) -> list[Step]:
    shape = reader.grammar[TOP_LEVEL]
    file = StepBuilder("", reader.nodes.place(root), shape, None)
    reader.put_entries(file, shape, items)

    after_route = False
    for step in file.children:
        if after_route and step.name in HANDLERS:
            message = f"'{step.name}' must come before the routes of its file"
            reader.errors.add(ParseErrorKind.MISPLACED_KEY, step.at, message)
        after_route = after_route or step.name == "route"
    return file.children


def refusals(documents: list[Node], source: Source) -> Iterator[UnreadableError]:
    """Yields the reasons why Camel's parser, SnakeYAML Engine, refuses a valid YAML file."""
    if source.encoding != "utf-8":
        yield UnreadableError("it is saved as UTF-16, which Camel doesn't read: save it as UTF-8")
    if documents[0].end_mark.index > _MAX_CHARACTERS:
        cause = f"Camel reads at most {_MAX_CHARACTERS:,} characters of YAML: split it"
        yield UnreadableError(cause)

    if len(documents) > 1:
        before = source.lines[: documents[1].start_mark.line + 1]
        markers = (number for number, line in enumerate(before, 1) if line.startswith("---"))
        cause = "a second YAML document starts here, and Camel reads files of only one"
        yield UnreadableError(cause, max(markers, default=1))

    if "\t" in source.text or source.text.count("*") > _MAX_ALIASES:
        yield from _tabs_and_aliases(documents[0], source)


def _tabs_and_aliases(root: Node, source: Source) -> Iterator[UnreadableError]:
    seen, aliases = set(), 0
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ScalarNode):
            continue
        if node in seen:
            aliases += 1
            continue

        seen.add(node)
        if isinstance(node, MappingNode):
            waiting += [value for _, value in node.value]
            if not node.flow_style:
                yield from _tabs_after_keys(node, source)
        else:
            waiting += node.value

    if aliases > _MAX_ALIASES:
        cause = f"it has {aliases} aliases of maps and lists, and Camel takes {_MAX_ALIASES}"
        yield UnreadableError(cause)


def _tabs_after_keys(node: MappingNode, source: Source) -> Iterator[UnreadableError]:
    for key, value in node.value:
        end, start = key.end_mark, value.start_mark
        line = "".join(source.lines[end.line : end.line + 1])
        tab = line.find("\t", end.column, start.column) if start.line == end.line else -1
        if tab >= 0:
            cause = "Camel takes only spaces between a key and its value, and this is a tab"
            yield UnreadableError(cause, end.line + 1, tab + 1)
