"""A parsed Java file: the text and position of its nodes, its call chains and its annotations."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Hashable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from kit.project.layout import TRANSLATED_SUFFIXES
from kit.record import Record
from kit.routes.java_dsl.class_sources import source_roots
from kit.routes.java_dsl.parsing import parse_java
from kit.routes.recognition import may_build_routes
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text
from kit.workspace.workspace import Workspace

_IMPORT = re.compile(r"import\s+(static\s)?([^;]+)")
_COMMENT_OPENING = re.compile(rb"/[/*]")
_BLANKS = re.sub(rb"[!-~]", b" ", bytes(range(256)))
_WRAPPERS = ("parenthesized_expression", "cast_expression")

TYPE_DECLARATIONS = frozenset(
    {"class_declaration", "interface_declaration", "enum_declaration", "record_declaration"}
)
LOOPS = frozenset({"for_statement", "enhanced_for_statement", "while_statement", "do_statement"})
BRANCHES = frozenset({"if_statement", "switch_expression", "ternary_expression", "catch_clause"})


class Call(Record, frozen=True, gc=False):
    name: str
    at: Node
    arguments: list[Node]


class JavaFile:
    """A parsed file. It depends only on its own source, so every reader can share it.

    For Kotlin and Groovy, the nodes are those of a translation, and the texts are in the original.
    """

    def __init__(self, source: Source) -> None:
        self.source = source

        # tree-sitter counts only line feeds, and takes nothing but UTF-8.
        text = source.data.decode("utf-8", "replace").removeprefix("\ufeff")
        text = text.replace("\r\n", "\n").replace("\r", "\n")

        self.translation = None
        if source.path.suffix in TRANSLATED_SUFFIXES:
            from kit.routes.translation.files import translate

            self.translation = translate(source, text)

        data = self.translation.java if self.translation else text.encode()
        self.root = parse_java(data)
        if self.translation and self.root.has_error:
            line = self.text(_first_error(self.root), "").line
            raise UnreadableError("it has code that kit can't translate into Java", line)

        self.data = _without_comments(data, self.root)
        """The code with its comments blanked out, so that no search finds a word in them."""

        self.names_camel = b"org.apache.camel" in self.data
        self.may_build_routes = may_build_routes(self.data)

        self.cache: dict[Hashable, Any] = {}
        """What was worked out from this file alone, since many files may use one class."""

        # tree-sitter's columns are in bytes. These are the offsets of continuation bytes.
        later_bytes = () if self.data.isascii() else re.finditer(rb"[\x80-\xbf]", self.data)
        self._later_bytes = array("I", (byte.start() for byte in later_bytes))

    def word(self, node: Node | None) -> str:
        return self.data[node.start_byte : node.end_byte].decode() if node else ""

    def text(self, node: Node, value: str | None = None) -> Text:
        """Returns `value`, or else the node's own text, at the node's position."""
        value = self.word(node) if value is None else value
        if self.translation:
            return Text(value, self.source, *self.translation.place(node.start_byte, node.end_byte))

        row, column = node.start_point
        if later := self._later_bytes:
            start = node.start_byte
            column -= bisect_left(later, start) - bisect_left(later, start - column)
        return Text(value, self.source, row + 1, column + 1, node.end_point[0] + 1)

    def node_at(self, at: Text) -> Node | None:
        """Returns the smallest node at the place where a text starts."""
        line, column = at.position()
        if self.translation:
            offset = self.translation.java_offset(line, column)
            return self.root.descendant_for_byte_range(offset, offset)

        point = (line - 1, len(at.source.lines[line - 1][: column - 1].encode(errors="replace")))
        return self.root.descendant_for_point_range(point, point)

    @property
    def shown_in(self) -> Source:
        """Returns the source that this file's texts are positioned in."""
        return self.source

    def occurrences(self, name: str, within: Node) -> list[Node]:
        """Returns the identifiers with this name inside a node, in the order written."""
        offsets = self._offsets.get(name.encode(), [])
        first, last = (bisect_left(offsets, end) for end in (within.start_byte, within.end_byte))
        nodes = (self.root.descendant_for_byte_range(at, at + 1) for at in offsets[first:last])
        return [node for node in nodes if node and node.type.endswith("identifier")]

    @cached_property
    def _offsets(self) -> dict[bytes, list[int]]:
        offsets: dict[bytes, list[int]] = {}
        for word in re.finditer(rb"[\w$\x80-\xff]+", self.data):
            offsets.setdefault(word[0], []).append(word.start())
        return offsets

    def name(self, call: Call) -> Text:
        return self.text(call.at, call.name)

    def type_name(self, node: Node | None) -> str:
        """Returns a type as it is written, without its type arguments."""
        return self.word(node).partition("<")[0].strip()

    def chain(self, node: Node) -> tuple[Node | None, list[Call]]:
        """Returns the receiver that `a.b().c()` starts from, and its calls in running order."""
        calls = []
        receiver: Node | None = node
        while receiver is not None:
            kind = receiver.type
            if kind == "method_invocation":
                name, arguments = field(receiver, "name"), field(receiver, "arguments")
                given = parts(arguments) if arguments.named_child_count else []
                calls.append(Call(self.word(name), name, given))
                receiver = receiver.child_by_field_name("object")
            elif kind == "this":
                receiver = None
            elif kind in _WRAPPERS and (inner := parts(receiver)):
                receiver = inner[-1]
            else:
                break
        return receiver, calls[::-1]

    @cached_property
    def package(self) -> str:
        for child in self.root.named_children:
            if child.type == "package_declaration":
                return self.word(parts(child)[-1])
        return ""

    @cached_property
    def _imports(self) -> dict[tuple[bool, str], list[str]]:
        """Returns the imported paths, by whether they are static and by their last part."""
        declarations = (n for n in self.root.named_children if n.type == "import_declaration")
        found: dict[tuple[bool, str], list[str]] = {}
        for match in filter(None, (_IMPORT.match(self.word(node)) for node in declarations)):
            path = "".join(match[2].split())
            if "." in path:
                found.setdefault((bool(match[1]), path.rpartition(".")[2]), []).append(path)
        return found

    def imported(self, name: str, *, static: bool = False) -> list[str]:
        """Returns the full names that `name` may have: from its own import, or from wildcards."""
        exact = self._imports.get((static, name), ())
        return list(exact) or [path[:-1] + name for path in self._imports.get((static, "*"), ())]

    def imports(self, name: str, *, static: bool = False) -> bool:
        """Returns whether `name` is imported by name, rather than by a wildcard."""
        return (static, name) in self._imports

    @cached_property
    def source_roots(self) -> list[Path]:
        """Returns the source folders that may hold the project's other classes."""
        root = self.source.path.absolute().parent
        folders = tuple(self.package.split("."))
        if root.parts[-len(folders) :] == folders:
            root = root.parents[len(folders) - 1]
        elif self.translation:
            # Kotlin's folders may leave out the start of the package.
            inside = (each for each in (root, *root.parents) if each.parent.parent.name == "src")
            root = next(inside, root)
        return source_roots(root)


class InlinedFile(JavaFile):
    """Another file's code, read as part of the file that calls it. Its texts are at the call."""

    def __init__(self, file: JavaFile, site: Text) -> None:
        self.__dict__.update(vars(file), _offsets=file._offsets)
        self._site = site

    @property
    def shown_in(self) -> Source:
        return self._site.source

    def text(self, node: Node, value: str | None = None) -> Text:
        return self._site.becomes(self.word(node) if value is None else value)


def _first_error(node: Node) -> Node:
    while not node.is_error and (broken := [each for each in node.children if each.has_error]):
        node = broken[0]
    return node


def _without_comments(data: bytes, root: Node) -> bytes:
    """Blanks out comments. Line breaks and non-ASCII bytes stay, so that no position changes."""
    code, end = bytearray(data), 0
    while opening := _COMMENT_OPENING.search(data, end):
        start, end = opening.span()
        node = root.descendant_for_byte_range(start, end)
        if node and node.type.endswith("_comment"):
            end = max(end, node.end_byte)
            code[start:end] = data[start:end].translate(_BLANKS)
    return bytes(code)


def java_file(source: Source, workspace: Workspace | None) -> JavaFile:
    """Parses a source once for all of a workspace's queries. Raises UnreadableError."""
    if workspace is None:
        return JavaFile(source)
    return workspace.get((JavaFile, source.path), partial(JavaFile, source), given=source)


def field(node: Node, name: str) -> Node:
    """Returns a child that the grammar requires, or the node itself if a broken file lacks it."""
    return node.child_by_field_name(name) or node


def parts(node: Node) -> list[Node]:
    """Returns a node's children, without punctuation and comments."""
    return [child for child in node.named_children if not child.is_extra or child.is_error]


def bare(node: Node) -> Node:
    """Returns an expression without the parentheses and casts around it."""
    while node.type in _WRAPPERS and (inner := parts(node)):
        node = inner[-1]
    return node


def modifiers(declaration: Node) -> list[Node]:
    """Returns the keywords and annotations before a declaration."""
    first = declaration.child(0) if declaration.child_count else None
    return first.children if first and first.type == "modifiers" else []


def has_modifier(declaration: Node, *keywords: str) -> bool:
    return any(modifier.type in keywords for modifier in modifiers(declaration))


def ancestors(node: Node, within: Node) -> list[Node]:
    """Returns the nodes between `within` and a node inside it, the outermost first."""
    found = []
    while (inner := within.child_with_descendant(node)) and inner != node:
        found.append(within := inner)
    return found


class Annotation(NamedTuple):
    name: str
    """The simple name, without the package."""

    at: Node
    values: dict[str, Node]


def annotations_of(declaration: Node, file: JavaFile) -> list[Annotation]:
    found = []
    for modifier in modifiers(declaration):
        if modifier.type.endswith("annotation"):
            arguments = modifier.child_by_field_name("arguments")
            values = {}
            for argument in parts(arguments) if arguments else ():
                if argument.type == "element_value_pair":
                    values[file.word(field(argument, "key"))] = field(argument, "value")
                else:
                    values["value"] = argument

            name = field(modifier, "name")
            found.append(Annotation(file.word(name).rpartition(".")[2], name, values))
    return found
