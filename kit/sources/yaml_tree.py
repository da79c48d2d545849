"""YAML as a tree of nodes with positions, within limits of nesting and alias expansion."""

import re

import yaml
from yaml._yaml import CParser

from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text
from kit.sources.yaml_syntax import MAX_DEPTH, explain

MAX_NODES = 600_000
MAX_ALIASED_NODES = 100_000

# An alias of a long text costs as much as one of many nodes.
_CHARACTERS_PER_NODE = 32

# Indicators count as indentation. The rest are the last bytes of line breaks and of the BOM.
_AS_INDENTATION = bytes.maketrans(b"-?:\t\r\x85\xa8\xa9\xbf", b"    \n\n\n\n\n")

_SURROGATE_PAIR = rb"(?i)\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})"

# This leaves out the brackets of `${body}` and `{{name}}`, because nothing nests in them.
_OPENING_BRACKET = r"[\[{](?<!\$\{)(?!\{?[\w.?:-]*[\]}])"

_TOO_MANY_NODES = f"it has more than the limit of {MAX_NODES:,} keys and values"


def decoded(source: Source) -> str:
    """Returns the text, decoded as UTF-8 unless a byte-order mark says UTF-16."""
    if source.data.startswith((b"\xff\xfe", b"\xfe\xff")):
        source.encoding = "utf-16"
        source.text = source.data.decode("utf-16", "replace")
    return source.text


def compose(source: Source) -> list[yaml.Node]:
    """Returns one node for each document. Scalars stay text, and aliases are resolved."""
    is_risky = _may_break_limits(decoded(source))
    try:
        try:
            return _compose(source.data, is_risky)
        except yaml.scanner.ScannerError as error:
            if "Unicode character escape" not in str(error.problem):
                raise
            return _compose(re.sub(_SURROGATE_PAIR, _one_escape, source.data), is_risky)
    except yaml.YAMLError as error:
        raise explain(error, source) from error


def _compose(data: bytes, is_risky: bool) -> list[yaml.Node]:
    if is_risky:
        _check_limits(data)

    composer = (_CountingComposer if len(data) > MAX_NODES // 2 else _Composer)(data)
    documents = []
    while composer.check_node() and (document := composer.get_node()):
        documents.append(document)
    return documents


def _one_escape(pair: re.Match[bytes]) -> bytes:
    """JSON and Java write an emoji as two escapes, which libyaml refuses."""
    high, low = int(pair[1], 16) & 0x3FF, int(pair[2], 16) & 0x3FF
    return b"\\U%08X" % (0x10000 + (high << 10) + low)


def text_of(node: yaml.Node, source: Source) -> Text:
    """Returns a scalar's text and position. For a list or a map, the text is empty."""
    start = node.start_mark
    value = node.value if type(node) is yaml.ScalarNode else ""
    return Text(value, source, start.line + 1, start.column + 1, node.end_mark.line + 1)


def keys_of_maps(source: Source) -> list[list[Text]]:
    """Returns the keys of each map in a file. A file that can't be parsed has none."""
    try:
        nodes = list(compose(source))
    except UnreadableError:
        return []

    maps = []
    while nodes:
        node = nodes.pop()
        if isinstance(node, yaml.MappingNode):
            maps.append([text_of(key, source) for key, _ in node.value])
            nodes += [value for _, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            nodes += node.value
    return maps


class _Composer(CParser):
    """libyaml's composer, without the guessing of types that is half of its time."""

    # The composer calls these for each node. Built-ins that take as many arguments cost least.
    descend_resolver = slice
    ascend_resolver = tuple
    resolve = "".format


class _CountingComposer(_Composer):
    nodes = 0

    def ascend_resolver(self) -> None:  # type: ignore[override]
        self.nodes += 1
        if self.nodes > MAX_NODES:
            raise UnreadableError(_TOO_MANY_NODES)


def _may_break_limits(text: str) -> bool:
    """Returns whether the text has aliases, or could be nested too deeply."""
    if "*" in text and re.search(r"&[\w-]+[\s\[{\"']", text):
        return True

    # A column of indentation holds at most two levels, as does a bracket (`[a: b]`).
    quarter = MAX_DEPTH // 4 - 1
    lines = b"\n" + text.encode(errors="replace").translate(_AS_INDENTATION)
    if b"\n" + b" " * quarter in lines:
        return True
    if text.count("[") + text.count("{") < quarter:
        return False
    return len(re.findall(_OPENING_BRACKET, text)) >= quarter


def _check_limits(data: bytes) -> None:
    """Measures the tree from the parser's events, since the composer recurses in C."""
    nodes = aliased = deepest = 0
    unclosed: list[tuple[str | None, int, int]] = []
    measures: dict[str | None, tuple[int, int]] = {}

    for event in iter(_Composer(data).get_event, None):
        if isinstance(event, yaml.ScalarEvent):
            size = 1 + len(event.value) // _CHARACTERS_PER_NODE
            nodes += size
            measures[event.anchor] = (size, 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, nodes, deepest))
            nodes, deepest = nodes + 1, len(unclosed)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, nodes_before, deepest_before = unclosed.pop()
            measures[anchor] = (nodes - nodes_before, deepest - len(unclosed))
            deepest = max(deepest, deepest_before)
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _, _ in unclosed):
                raise _refusal(f"the alias *{event.anchor} is inside the node that it names", event)
            size, height = measures.get(event.anchor, (1, 0))
            nodes, aliased = nodes + size, aliased + size
            deepest = max(deepest, len(unclosed) + height)

        if deepest > MAX_DEPTH:
            raise _refusal(f"it is nested deeper than the limit of {MAX_DEPTH} levels", event)
        if aliased > MAX_ALIASED_NODES:
            raise _refusal(f"its aliases expand past the limit of {MAX_ALIASED_NODES} nodes", event)
        if nodes > 2 * MAX_NODES:
            raise UnreadableError(_TOO_MANY_NODES)


def _refusal(cause: str, event: yaml.Event) -> UnreadableError:
    mark = event.start_mark
    position = (mark.line + 1, mark.column + 1) if mark else ()
    return UnreadableError(cause, *position)
