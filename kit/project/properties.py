"""An application's properties, from .properties files and application.yaml."""

import re
from bisect import bisect_right
from itertools import accumulate

from msgspec.structs import replace

from kit.project.application import FileKind, Property
from kit.sources.source import Source, UnreadableError
from kit.sources.text import Text

_BLANKS = " \t\f"
_KEY_AND_SEPARATOR = re.compile(r"((?:[^\\=: \t\f]++|\\.)*+)[ \t\f]*[=:]?[ \t\f]*")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


def read_properties(source: Source, kind: FileKind) -> list[Property]:
    """Returns every entry in the order written, with repeated keys. Raises UnreadableError."""
    if kind is FileKind.APPLICATION_YAML:
        from kit.project.application_yaml import flatten_yaml

        documents = flatten_yaml(source)
    else:
        documents = scan_properties(source)

    named = re.fullmatch(r"(?i)application-(.+)\.(?:properties|ya?ml)", source.path.name)
    of_file = (named[1],) if named else ()

    properties: list[Property] = []
    for document in documents:
        profiles = _profiles_of(document) or of_file
        properties.extend(_with_profiles(entry, profiles) for entry in document)
    return properties


def _profiles_of(document: list[Property]) -> tuple[str, ...]:
    """Returns the profiles or cloud platforms that activate a document, as they are written."""
    switch = r"spring\.(config\.activate\.on[\w-]+|profiles)(\[\d+\])?"
    return tuple(
        name.strip()
        for entry in document
        if entry.key.value.startswith("spring.") and re.fullmatch(switch, entry.key.value)
        for name in re.split("[,|]", entry.value.value)
        if name.strip()
    )


def _with_profiles(entry: Property, profiles: tuple[str, ...]) -> Property:
    key = entry.key
    prefix, dot, rest = key.value.partition(".")
    if not (prefix.startswith("%") and dot):
        return replace(entry, profiles=profiles) if profiles else entry

    names = tuple(name.strip() for name in prefix[1:].split(","))
    is_spelt_out = key.source.lines[key.line - 1].startswith(key.value, key.column - 1)
    column = key.column + len(prefix) + 1 if is_spelt_out else key.column
    return Property(replace(key, value=rest, column=column), entry.value, names)


def scan_properties(source: Source) -> list[list[Property]]:
    """Returns the entries of each document. Spring Boot starts another at a line of `#---`.

    This follows java.util.Properties. The javaproperties library does too, but gives no columns.
    """
    _choose_encoding(source)
    documents: list[list[Property]] = [[]]

    lines = enumerate(source.lines, 1)
    for number, line in lines:
        if line in ("#---", "!---"):
            documents.append([])
        piece = line.lstrip(_BLANKS)
        if not piece or piece[0] in "#!":
            continue

        pieces, columns = [piece], [len(line) - len(piece) + 1]
        while (len(piece) - len(piece.rstrip("\\"))) % 2:
            pieces[-1] = piece[:-1]
            _, line = next(lines, (0, ""))
            piece = line.lstrip(_BLANKS)
            pieces.append(piece)
            columns.append(len(line) - len(piece) + 1)

        if any(pieces):
            documents[-1].append(_entry(source, number, pieces, columns))
    return documents


def _choose_encoding(source: Source) -> None:
    """Mirrors Java's PropertyResourceBundle: UTF-8, or else ISO-8859-1."""
    if source.data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise UnreadableError("it is saved as UTF-16, which Java doesn't read; save it as UTF-8")
    try:
        source.data.decode()
    except UnicodeDecodeError:
        if not source.data.startswith(b"\xef\xbb\xbf"):
            source.encoding = "latin-1"


def _entry(source: Source, line: int, pieces: list[str], columns: list[int]) -> Property:
    """Builds a property from its physical lines, and the column at which each starts."""
    joined = "".join(pieces)
    starts = list(accumulate(map(len, pieces[:-1]), initial=0))

    def text(start: int, end: int) -> Text:
        first = bisect_right(starts, start) - 1
        last = bisect_right(starts, max(start, end - 1)) - 1
        column = columns[first] + start - starts[first]
        value = _unescaped(joined[start:end], line + first, column)
        final = len(source.lines)  # A backslash may end the file.
        return Text(value, source, min(line + first, final), column, min(line + last, final))

    head = _KEY_AND_SEPARATOR.match(joined)
    assert head is not None
    key, value = text(0, head.end(1)), text(head.end(), len(joined))
    return Property(key, value, has_separator=not joined[head.end(1) : head.end()].isspace())


def _unescaped(written: str, line: int, column: int) -> str:
    if "\\" not in written:
        return written

    def character(escape: re.Match[str]) -> str:
        if escape[1] == "u":
            cause = "\\u is not followed by four hexadecimal digits; write a backslash as \\\\"
            raise UnreadableError(cause, line, column)
        if len(escape[1]) > 1:
            return chr(int(escape[1][1:], 16))
        return _ESCAPES.get(escape[1], escape[1])

    value = re.sub(r"\\(u[0-9A-Fa-f]{4}|.)", character, written)
    # Java writes a character beyond the basic plane as two escapes.
    return value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
