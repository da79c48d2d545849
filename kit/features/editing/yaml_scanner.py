"""Finds the keys that lead to the cursor in YAML that may be half typed, and so may not parse."""

import re
from collections.abc import Iterator

CURSOR = "\0"
ITEM = "-"

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_ITEM = re.compile(r"-(?: +|$)")
_KEY = re.compile(rf"""({_QUOTED}|[^\s"'\[{{#][^\s]*?) *:(?: +|$)""")
_PROPERTIES = re.compile(r"(?:[&!]\S* *)*")
_FLOW_TOKEN = re.compile(
    rf"""\s*(?:(?P<comment>#.*)|(?P<open>\[|\{{(?!\{{))|(?P<close>[\]}}])|(?P<comma>,)"""
    rf"""|(?P<key>{_QUOTED}|[^\s"',\[\]{{}}]+?) *:(?=\s|$|(?<=["']:))"""
    rf"""|(?P<scalar>{_QUOTED}|["'].*|(?:\{{\{{.*?\}}\}}|\$\{{[^}}]*\}}?|\{{\{{|[^,\[\]{{}}\n])+))"""
)
_MAX_DEPTH = 200


class Node:
    """A key with its value, a list item, or a bare word that may become either."""

    def __init__(self, key: str, start: int, column: int, parent: "Node | None") -> None:
        self.key = key
        """The key without its quotes, `ITEM` for an item, or empty for a bare word."""

        self.start = start
        self.column = column
        self.parent = parent
        self.children: list[Node] = []
        self.value = ""
        """The scalar as it is written, with its quotes and any further lines."""

        self.value_start = -1
        self.closers = ""
        """The brackets that would close the flow collections around it."""

        if parent:
            parent.children.append(self)

    def lineage(self) -> "list[Node]":
        """Returns the nodes from the top level down to this one."""
        found, node = [], self
        while node.parent:
            found.append(node)
            node = node.parent
        return found[::-1]

    def child(self, key: str) -> "Node | None":
        return next((each for each in self.children if each.key == key), None)

    def descendants(self) -> "Iterator[Node]":
        pending = [self]
        for node in pending:
            yield node
            pending += node.children


def node_at(text: str, offset: int) -> Node | None:
    """Returns the node whose key or value has `CURSOR` in it. There is none in a comment.

    Offsets in the nodes are those of the text before the cursor.
    """
    marked = text[:offset].replace(CURSOR, " ") + CURSOR + text[offset:].replace(CURSOR, " ")

    # A mistake in another top-level entry then does no harm.
    starts = [each.start() for each in re.finditer(r"(?m)^(?:[^\s#]|\Z)", marked)]
    first = max((each for each in starts if each <= offset), default=0)
    last = min((each for each in starts if each > offset), default=len(marked))

    root = _Scanner(marked, last).scan(first)
    return next((it for it in root.descendants() if CURSOR in it.key or CURSOR in it.value), None)


class _Scanner:
    def __init__(self, text: str, end: int) -> None:
        self.text = text
        self.end = end
        self.open = Node("", 0, -1, None)

    def scan(self, start: int) -> Node:
        root = self.open
        while start < self.end:
            start = self._line(start) + 1
        return root

    def _line_end(self, start: int) -> int:
        end = self.text.find("\n", start, self.end)
        return self.end if end < 0 else end

    def _line(self, start: int) -> int:
        """Reads a line, and the further lines of its value. Returns where they end."""
        end = self._line_end(start)
        line = self.text[start:end]
        column = len(line) - len(line.lstrip())
        if line[column : column + 1] in ("", "#"):
            return end

        owner = None
        while item := _ITEM.match(line, column):
            owner = self._add(ITEM, start + column, column)
            column = item.end()
        if key := _KEY.match(line, column):
            owner = self._add(key[1].strip("\"'"), start + column, column)
            column = key.end()

        properties = _PROPERTIES.match(line, column)
        column = properties.end() if properties else column
        rest = line[column:]
        if not rest or rest.startswith("#"):
            return end

        is_flow = re.match(r"\[|\{(?!\{)", rest)
        if not key:
            if is_flow:
                owner = owner or self._parent_for("", column)
            else:
                owner = Node("", start + column, column, owner or self._parent_for("", column))
        assert owner is not None
        if is_flow:
            return self._flow(owner, start + column, self._indented_end(end, owner.column, "]}"))
        return self._scalar(owner, start + column, end)

    def _parent_for(self, key: str, column: int) -> Node:
        # The items of a list may start in the column of its key.
        while (parent := self.open.parent) and (
            self.open.column > column
            or (self.open.column == column and (key != ITEM or self.open.key == ITEM))
        ):
            self.open = parent
        return self.open

    def _add(self, key: str, start: int, column: int) -> Node:
        self.open = Node(key, start, column, self._parent_for(key, column))
        return self.open

    def _indented_end(self, end: int, column: int, closers: str = "") -> int:
        """Returns the end of the lines after `end` that are indented beyond the column."""
        deeper = rf" {{{column + 1}}}" + (rf"| *[{re.escape(closers)}]" if closers else "")
        lines = re.compile(rf"(?:\n(?:(?:{deeper}).*| *(?=\n)))*").match(self.text, end, self.end)
        return lines.end() if lines else end

    def _scalar(self, owner: Node, start: int, end: int) -> int:
        written = self.text[start:end]
        if re.match(r"[|>][+\d-]*\s*(?:#|$)", written):
            holder = owner if owner.key else owner.parent or owner
            start, end = end, self._indented_end(end, holder.column)
            written = self.text[start:end]
        elif quoted := re.match(_QUOTED, written):
            written = quoted[0]
        else:
            if owner.key and CURSOR not in written:
                end = self._indented_end(end, owner.column)
            written = self.text[start:end]
            if written[0] not in "\"'":
                written = re.split(r"\s#", written)[0]

        owner.value, owner.value_start = written, start
        return end

    def _flow(self, owner: Node, start: int, end: int) -> int:
        """Reads `{...}` or `[...]`, which may lack its closing brackets."""
        holders: list[tuple[Node, str]] = []
        current: Node | None = owner
        while (token := _FLOW_TOKEN.match(self.text, start, end)) and len(holders) < _MAX_DEPTH:
            kind, start = token.lastgroup or "", token.end()
            word, at = token[kind], token.start(kind)
            if kind in ("close", "comma"):
                holders, current = holders[: -1 if kind == "close" else None], None
            elif kind != "comment":
                holder, closers = holders[-1] if holders else (owner, "")
                if current is None:
                    current = Node(ITEM, at, -1, holder) if closers.startswith("]") else holder

                if kind == "open":
                    holders.append((current, {"[": "]", "{": "}"}[word] + closers))
                    current = None
                    continue
                if kind == "key" or current is holder or current.key == ITEM:
                    current = Node(word.strip("\"'") if kind == "key" else "", at, -1, current)
                if kind == "scalar":
                    current.value, current.value_start = word.rstrip(), at
                current.closers = closers
            if not holders:
                break
        return self._line_end(start)
