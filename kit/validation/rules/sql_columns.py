"""The rule that compares an SQL statement with the tables that the application creates."""

import re
from collections.abc import Iterable, Iterator

from kit.catalog_data.schemes import BODY_IS_SQL
from kit.near_names import certain_name
from kit.plurals import counted
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import flow_at
from kit.semantics.model import Semantics
from kit.semantics.sql_tables import code_of, table_in, tables_of
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule

_NAME = r"([a-z]\w*+)"
_INSERTED = re.compile(r"(?is)\s*insert\s+into\s+\w+\s*\(([\w\s,]+)\)\s*values\s*\(([^()]*)\)\s*")
_COMPARED = re.compile(rf"(?i)(?:\b(?:where|and|or|set)\s+|,\s*){_NAME}\s*(?:[=<>]|like\b)")
_SELECTED = re.compile(rf"(?i)(?:^\s*select\s+|,\s*){_NAME}(?=\s*,|\s+from\b|\s+as\s)")
_NOT_COLUMNS = re.compile(
    r"(?i)(?:current_|local|sys|session_)\w*|true|false|null|not|user|rownum|today"
)


@rule("invalid-sql-statement", Level.ERROR, only=["sql"])
def invalid_sql_statement(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An `insert` has more or fewer values than columns, or a statement names an unknown column.

    kit compares names only if the database is H2 in memory, and the application's own scripts or
    code create its tables.

    ```yaml wrong
    - from:
        uri: direct:save
        steps:
          - to: sql:insert into orders (id, item, amount) values (:#id, :#item)
    ```
    ```yaml right
    - from:
        uri: direct:save
        steps:
          - to: sql:insert into orders (id, item, amount) values (:#id, :#item, :#amount)
    ```
    """
    statement = endpoint.value_of("query")
    if statement and not endpoint.partial and not endpoint.value_of("useMessageBodyForSql"):
        yield from _findings(statement, semantics)


@also("invalid-sql-statement", only=BODY_IS_SQL)
def invalid_statement_in_body(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    visit = endpoint.endpoint.visit
    flow = flow_at(visit, semantics)
    body = flow.before(visit).body
    setter = flow.step_of(body.cause) if body.constant else None
    language = next(iter(setter.step.children), None) if setter else None
    if setter and setter.route is visit.route and language and language.value:
        yield from _findings(language.value, semantics)


def _findings(statement: Text, semantics: Semantics) -> Iterator[Finding]:
    code, facts = code_of(statement.value), semantics.facts_for(statement)
    is_open = COMPUTED in code or ":#in:" in code or re.search(r"(?<!:#)\$\{|\{\{", statement.value)
    if is_open or facts.uses_name("SQL_QUERY") or facts.has_text("CamelSqlQuery"):
        return

    inserted = _INSERTED.fullmatch(code)
    if inserted and inserted[1].count(",") != inserted[2].count(","):
        columns, values = (each.count(",") + 1 for each in inserted.groups())
        message = f"the statement has {counted(columns, 'column')}, but {counted(values, 'value')}"
        yield Finding(statement.part(*inserted.span(2)), message, subject="values")

    table = None if semantics.in_tests(statement) else table_in(code)
    tables = tables_of(semantics) if table else {}
    if table is None or not tables:
        return
    name = table[1].lower()
    if name not in tables:
        # Code that kit doesn't see may create a table of another name.
        if meant := certain_name(name, tables) or _other_number(name, tables):
            message = f"the application creates no table {quoted(table[1])}"
            yield Finding(statement.part(*table.span(1)), message, meant, subject=name)
        return

    for start, end in _column_spans(code, inserted) if tables[name] else ():
        at = statement.part(start, end)
        if at.value.lower() not in tables[name] and not _NOT_COLUMNS.fullmatch(at.value):
            message = f"the table {quoted(name)} has no column {quoted(at.value)}"
            yield Finding(at, message, nearest(at.value.lower(), tables[name]), subject=at.value)


def _other_number(name: str, tables: Iterable[str]) -> str | None:
    return next((it for it in tables if it.removesuffix("s") == name.removesuffix("s")), None)


def _column_spans(code: str, inserted: re.Match[str] | None) -> list[tuple[int, int]]:
    if inserted:
        return [it.span() for it in re.compile(r"\w+").finditer(code, *inserted.span(1))]
    # A function may take a keyword, as in `dateadd(day, 1, due)`.
    code = re.sub(r"\([^()]*\)", lambda call: "'" * len(call[0]), code)
    aliases = {each.lower() for each in re.findall(r"(?i)\bas\s+(\w+)", code)}
    columns = re.split(r"(?i)(?<=\bfrom)\b", code)[0] if code.lstrip()[:1] in "sS" else ""
    found = (*_SELECTED.finditer(columns), *_COMPARED.finditer(code))
    return sorted({it.span(1) for it in found if it[1].lower() not in aliases and "(" not in code})
