"""Finds the tables and the columns in plain SQL, and gives up on any other syntax."""

import re
from typing import NamedTuple

Columns = dict[str, str]
"""The SQL type of each column, by its name. Both are in lower case."""

Span = tuple[int, int]

_STRING_OR_COMMENT = r"(?s)'[^']*+'?|--[^\n]*+|/\*.*?(?:\*/|\Z)"
_QUOTED = _STRING_OR_COMMENT + r"""|"[^"]*+"?|\$\{[^}]*+|\$\w*+\$.*|\[[^\]]*+"""
_BRACKETS = re.compile(r"\([^()]*+\)")

_CREATE = re.compile(r"create\s+table\s+(?:if\s+not\s+exists\s+)?+(?:\w+\.)?(\w++)\s*(\(.*)", re.S)
_DEFINITIONS = re.compile(r"\(((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+)\)\s*")
_OTHER_CHANGE = re.compile(r"\b(?:alter\s+table|create\s++(?!(?:unique\s+)?index|sequence))")
_CONSTRAINTS = ("primary", "foreign", "unique", "constraint", "check")
_COLUMN_OR_INDEX = ("key", "index")

# H2 also starts a comment with two slashes.
_NOT_PLAIN = re.compile(r"(?i)\b(?:join|union|using|with|merge)\b|;\s*+\S|//")
_TABLE = re.compile(
    r"(?i)(?:^\s*insert\s+into|^\s*update|\bfrom)\s++(\w++)"
    r"(?=\s*+(?:$|[;(]|(?:where|set|values|order|group|limit)\b))"
)
_INSERT = re.compile(r"(?i)\s*insert\s+into\s+\w+\s*\(([\w\s,]+)\)\s*values\s*\(([^()\]{]*)\)\s*")
_SELECT = re.compile(r"(?is)\s*select\s(.*?)\bfrom\b")
_COMPARED = re.compile(r"(?i)(?:\b(?:where|and|or|set)\s|,)\s*+([a-z]\w*+)\s*+(?:[=<>]|like\b)")
_SELECTED = re.compile(r"(?i)(?:^|,)\s*+([a-z]\w*+)(?=\s*+(?:,|$|as\s))")
_NOT_A_COLUMN = re.compile(
    r"(?i)(?:current_|local|sys|session_)\w*|true|false|unknown|null|not|user|rownum|today"
)


class Insert(NamedTuple):
    columns: int
    values: int
    values_span: Span


def code_of(statement: str) -> str:
    """Returns a statement with its strings, comments and functions of Simple blanked out."""
    return re.sub(_QUOTED, _blank, statement)


def _blank(found: re.Match[str]) -> str:
    return "'" * len(found[0])


def has_other_quoting(statement: str) -> bool:
    """Whether a string may hold a quote in the way of MySQL or Oracle, which `code_of` misreads."""
    return re.search(r"(?i)\\'|\bn?q'", statement) is not None


def created_tables(script: str) -> list[tuple[str, Columns]] | None:
    """Returns None if the script may create or change a table in any other way than the plain one.

    A table has no columns unless all of them are understood.
    """
    tables = []
    code = re.sub(_STRING_OR_COMMENT, " ", script.lower())
    for statement in re.split(r";|(?=\bcreate\s)", code):
        found = _CREATE.fullmatch(statement)
        if _OTHER_CHANGE.search(found[2] if found else statement):
            return None
        if found:
            tables.append((found[1], _columns(found[2])))
    return tables


def _columns(definitions: str) -> Columns:
    whole = _DEFINITIONS.fullmatch(definitions)
    columns = {}
    for definition in _BRACKETS.sub(" ", whole[1]).split(",") if whole else ():
        name, *words = definition.split() or [""]
        if name in _CONSTRAINTS:
            continue
        if not (words and name.isidentifier()) or name in _COLUMN_OR_INDEX or "invisible" in words:
            return {}
        # `int array` and `char large object` are not the type that they start with.
        columns[name] = "" if {"array", "large"}.intersection(words) else words[0]
    return columns


def table_in(code: str) -> re.Match[str] | None:
    """Finds the name of the one table of a single statement with no join and no nested query."""
    words = re.findall(r"\w+", code.lower())
    if _NOT_PLAIN.search(code) or "select" in words[1:] or words.count("from") > 1:
        return None
    return _TABLE.search(code)


def insert_in(code: str) -> Insert | None:
    """Counts the columns and the values of an `insert` of one row that calls no function."""
    found = _INSERT.fullmatch(code)
    if found is None:
        return None
    return Insert(found[1].count(",") + 1, found[2].count(",") + 1, found.span(2))


def column_spans(code: str) -> list[Span]:
    """Returns the places of names that can only be columns of the statement's one table."""
    if inserted := _INSERT.fullmatch(code):
        return [each.span() for each in re.compile(r"\w+").finditer(code, *inserted.span(1))]

    # A function may take a keyword, as in `dateadd(day, 1, due)`.
    code = _BRACKETS.sub(_blank, code)
    if "(" in code:
        return []

    select = _SELECT.match(code)
    items, offset = (select[1], select.start(1)) if select else ("", 0)
    aliases = {words[-1] for words in map(str.split, items.lower().split(",")) if len(words) > 1}
    spans = {(offset + it.start(1), offset + it.end(1)) for it in _SELECTED.finditer(items)}
    spans.update(each.span(1) for each in _COMPARED.finditer(code))

    names = ((code[start:end].lower(), (start, end)) for start, end in sorted(spans))
    return [span for name, span in names if not (name in aliases or _NOT_A_COLUMN.fullmatch(name))]


def statement_spans(script: str) -> list[Span]:
    """Returns the places of a script's statements, without the comments before them."""
    code = re.sub(
        _STRING_OR_COMMENT, lambda it: ("'" if it[0][0] == "'" else " ") * len(it[0]), script
    )
    return [each.span() for each in re.finditer(r"[^;\s][^;]*+", code)]


def defined_names(statement: str) -> list[Span]:
    """Returns the places of the unquoted names that a `create table` gives."""
    code = re.sub(r"(?a)\w+", lambda word: word[0].lower(), code_of(statement))
    found = _CREATE.fullmatch(code)
    if found is None or not _DEFINITIONS.fullmatch(found[2]):
        return []

    inner = code[found.start(2) + 1 :]
    for _ in range(2):
        inner = _BRACKETS.sub(_blank, inner)
    columns = re.finditer(r"(?:^|,)\s*+(\w++)\s++[a-z]", inner)
    offset = found.start(2) + 1
    return [found.span(1), *((offset + it.start(1), offset + it.end(1)) for it in columns)]
