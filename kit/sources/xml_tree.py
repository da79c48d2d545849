"""XML as a tree in which elements, attributes and text all know their line and column.

It is built on expat, since libxml2 gives no columns. No entity is fetched or expanded.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pyexpat import ErrorString, ExpatError, ParserCreate
from typing import Any, NoReturn

from msgspec import Struct

from kit.sources.source import Source, StrayBytesError, UnreadableError
from kit.sources.text import Text

MAX_DEPTH = 200
MAX_NODES = 250_000

_TAG_NAME = re.compile(r"<(?:[^\s/>:]+:)?")
_ATTRIBUTE = re.compile(r"""\s+([^\s=/>]+)\s*=\s*("[^"]*"|'[^']*')""")
_DECLARATION = re.compile("xmlns(:.*)?")
_BEFORE_TEXT = re.compile(r"\s*/?>(?:\s+|<!--.*?-->|<!\[CDATA\[)*+", re.DOTALL)
_PROLOG = r"(?s)(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+"

# Plain messages, keyed by the start of expat's message.
_PLAIN_WORDS = {
    "XML or text declaration": "nothing may come before <?xml ...?>, not even a blank line",
    "undefined entity": "XML has no such entity: write '&' as '&amp;'",
    "unbound prefix": "this element uses a prefix that no xmlns declares",
    "duplicate attribute": "this attribute is repeated",
    "unclosed token": "this tag, quote or comment is never closed",
    "junk after": "more follows the end of the root element",
    "no element found": "it holds no XML element",
}


class Element(Struct, eq=False, gc=False):
    """An element with its local name. A namespaced attribute has the key `namespace name`."""

    at: Text
    """Its name, within the start tag."""

    namespace: str
    prefixes: dict[str, str]
    """The namespaces in scope. The default one has the empty prefix."""

    attributes: dict[str, Text]
    children: "list[Element]"
    offset: int
    """Where its attributes end, in the lines joined by line feeds."""

    pieces: list[str]
    """The pieces of its text, as the parser reports them."""

    text: Text | None = None
    """All of its own text, unless that is blank. It is placed at the first word."""

    tags: int = 2
    """How often its name is written: once in `<stop/>`."""

    @property
    def content(self) -> str:
        """Returns the element's own text, without the white space around it."""
        return self.text.value.strip() if self.text else ""

    def find_all(self, path: str) -> "list[Element]":
        """Returns the elements at a path such as `mirrors/mirror`. `*` matches any name."""
        found = [self]
        for name in path.split("/"):
            found = [it for each in found for it in each.children if name in (it.at.value, "*")]
        return found

    def text_at(self, path: str) -> str:
        return next((found.content for found in self.find_all(path)), "")

    def child_texts(self) -> dict[str, str]:
        return {child.at.value: child.content for child in self.children}

    def descendants(self) -> "Iterator[Element]":
        for child in self.children:
            yield child
            yield from child.descendants()

    def attribute_name(self, name: str) -> Text:
        value = self.attributes[name]
        local = name.rpartition(" ")[2]
        lines = value.source.lines[self.at.line - 1 : value.line]
        written = "\n".join(lines)
        tag, quote = self.at.column - 1, len(written) - len(lines[-1]) + value.column - 1
        start = written.rfind(local, tag, written.rfind("=", tag, quote))
        line = self.at.line + written.count("\n", tag, start)
        return Text(local, value.source, line, start - written.rfind("\n", tag, start), line)


class TrailingContentError(UnreadableError):
    """The root element is whole, but something follows it."""

    root: Element


def root_name(source: Source) -> str | None:
    """Returns the root element's local name without parsing, and sets the source's encoding."""
    data = source.data
    declared = re.match(rb"<\?xml[^>]*encoding\s*=\s*[\"']([\w.-]+)", data)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        source.encoding = "utf-16"
    elif declared and not declared[1].lower().startswith((b"utf-16", b"utf-32")):
        source.encoding = declared[1].decode()

    try:
        text = source.text
    except (LookupError, UnicodeError) as error:
        encoding, source.encoding = source.encoding, "utf-8"
        raise UnreadableError(f"it can't be decoded as {encoding}") from error

    root = re.match(_PROLOG + r"<(?:[\w.-]+:)?([\w.-]+)", text)
    return root[1] if root else None


def parse(source: Source) -> Element:
    root_name(source)
    count = source.text.count
    if count("<") - count("</") + count('="') + count("='") > MAX_NODES:
        cause = f"it has more than the limit of {MAX_NODES:,} elements and attributes"
        raise UnreadableError(cause)
    return _Builder(source).build()


class _Builder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = "\n".join(source.lines)
        self.line_starts = [0, *accumulate([len(line) + 1 for line in source.lines])]

        self.document = Element(Text("", source, 1, 1, 1), "", {}, {}, [], 0, [])
        self.open = [self.document]
        self.declared: dict[str, str] = {}
        self.has_prefixes = "<xml:" in self.text

        self.parser = parser = ParserCreate("utf-8", " ")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.StartNamespaceDeclHandler = self._declare
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity
        parser.specified_attributes = True

    def build(self) -> Element:
        try:
            self.parser.Parse(self.text.encode(errors="surrogatepass"), True)
        except ExpatError as error:
            raise self._explained(error) from error
        finally:
            del self.parser  # Its handlers refer back to this builder.
        return self.document.children[0]

    def _declare(self, prefix: str | None, namespace: str | None) -> None:
        self.declared[prefix or ""] = namespace or ""
        self.has_prefixes = self.has_prefixes or bool(prefix)

    def _refuse_entity(self, name: str, *_: object) -> NoReturn:
        cause = f"it has the entity '{name}', and kit never fetches or expands entities"
        raise UnreadableError(cause, self.parser.CurrentLineNumber)

    def _start(self, whole_name: str, attributes: dict[str, Any]) -> None:
        text, parser = self.text, self.parser
        line = parser.CurrentLineNumber
        column = parser.CurrentColumnNumber + 2
        line_start = self.line_starts[line - 1]
        if len(self.open) > MAX_DEPTH:
            cause = f"it is nested deeper than the limit of {MAX_DEPTH} levels"
            raise UnreadableError(cause, line, column - 1)

        namespace, _, name = whole_name.rpartition(" ")
        if self.has_prefixes and (tag := _TAG_NAME.match(text, line_start + column - 2)):
            column = tag.end() - line_start + 1
        offset = line_start + column - 1 + len(name)

        # expat gives the attributes in their order, but not their places.
        if attributes or self.declared:
            values = iter(attributes)
            while text[offset] not in "/>" and (written := _ATTRIBUTE.match(text, offset)):
                start, offset = written.span(2)
                if not (self.declared and _DECLARATION.fullmatch(written[1])):
                    key = next(values)
                    attributes[key] = self._text(attributes[key], start, offset)

        parent = self.open[-1]
        prefixes = parent.prefixes
        if self.declared:
            prefixes = prefixes | self.declared
            self.declared = {}

        at = Text(name, self.source, line, column, line)
        element = Element(at, namespace, prefixes, attributes, [], offset, [])
        parent.children.append(element)
        parser.CharacterDataHandler = element.pieces.append
        self.open.append(element)

    def _end(self, _: str) -> None:
        element = self.open.pop()
        self.parser.CharacterDataHandler = self.open[-1].pieces.append

        if not element.pieces:
            element.tags = 1 if self.text[self.text.index(">", element.offset) - 1] == "/" else 2
        elif not (content := "".join(element.pieces)).isspace():
            before = _BEFORE_TEXT.match(self.text, element.offset)
            start = before.end() if before else element.offset
            end = self.line_starts[self.parser.CurrentLineNumber - 1]
            element.text = self._text(content, start, max(start, end))

    def _text(self, value: str, start: int, end: int) -> Text:
        line = bisect_right(self.line_starts, start)
        column = start - self.line_starts[line - 1] + 1
        return Text(value, self.source, line, column, bisect_right(self.line_starts, end))

    def _explained(self, error: ExpatError) -> UnreadableError:
        reason = ErrorString(error.code)
        line, column = error.lineno, error.offset + 1
        innermost = self.open[-1].at

        if len(self.open) == 1 and self.document.children:
            trailing = TrailingContentError(_PLAIN_WORDS["junk after"], line, column)
            trailing.root = self.document.children[0]
            return trailing
        if reason.startswith("no element") and innermost.value:
            cause = f"<{innermost.value}> is never closed"
            return UnreadableError(cause, innermost.line, innermost.column)
        if reason.startswith("mismatched"):
            cause = f"<{innermost.value}> of line {innermost.line} must be closed before this tag"
            return UnreadableError(cause, line, column)
        if reason.startswith("not well-formed"):
            return self._bad_token(line, column)

        plain = (words for start, words in _PLAIN_WORDS.items() if reason.startswith(start))
        return UnreadableError(next(plain, f"it is not well-formed XML: {reason}"), line, column)

    def _bad_token(self, line: int, column: int) -> UnreadableError:
        written = "".join(self.source.lines[line - 1 : line])
        before, character = written[: column - 1], written[column - 1 : column]

        if "\udc80" <= character <= "\udcff":
            cause = f"this character is not in {self.source.encoding}: declare the file's encoding"
            return StrayBytesError(cause, line, column)

        if ampersand := re.search(r"&[\w.:-]{0,200}$", before):
            cause, column = "'&' must be written '&amp;'", ampersand.start() + 1
        elif character == "<":
            cause = "a quote or a tag before this '<' isn't closed, or it must be written '&lt;'"
        elif before.endswith("<"):
            cause, column = "'<' must be written '&lt;'", column - 1
        elif before.endswith("--"):
            cause = "a comment can't hold '--'"
        elif before.rstrip().endswith("="):
            cause = "the value of an attribute needs quotes"
        else:
            cause = "XML doesn't allow this character here"
        return UnreadableError(cause, line, column)
