"""The rule that compares an SQL statement with the tables that the application creates."""

import re
from collections.abc import Iterable, Iterator

from kit.catalog_data.frameworks import H2_KEYWORDS
from kit.catalog_data.schemes import BODY_IS_SQL
from kit.near_names import certain_name
from kit.plurals import counted
from kit.routes.languages.sql import (
    code_of,
    column_spans,
    defined_names,
    has_other_quoting,
    insert_in,
    statement_spans,
    table_in,
)
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import flow_at
from kit.semantics.model import Semantics
from kit.semantics.sql_tables import start_scripts, tables_of
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule
from kit.workspace.query_group import memoised


@rule("invalid-sql-statement", Level.ERROR, only=["sql"])
def invalid_sql_statement(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An `insert` has more or fewer values than columns, or a statement names an unknown column.

    kit compares names only if the database is H2 in memory, and the application's own scripts or
    code create its tables. Spring Boot's `schema.sql` and `data.sql` are then checked too, also for
    a table or a column that is named with a keyword, such as `order`.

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


@also("invalid-sql-statement")
def invalid_start_script(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    return iter(_in_start_scripts(semantics))


@memoised
def _in_start_scripts(semantics: Semantics) -> list[Finding]:
    found: list[Finding] = []
    for script in start_scripts(semantics):
        for start, end in statement_spans(script.value):
            statement = script.part(start, end)
            found += _findings(statement, semantics)
            for span in defined_names(statement.value):
                name = statement.part(*span)
                if name.value.lower() in H2_KEYWORDS:
                    message = f"{quoted(name.value)} is a keyword of H2, so it can't be a name"
                    found.append(Finding(name, message, "rename it", subject=name.value))
    return found


def _findings(statement: Text, semantics: Semantics) -> Iterator[Finding]:
    code, facts = code_of(statement.value), semantics.facts_for(statement)
    is_open = COMPUTED in code or ":#in:" in code or re.search(r"(?<!:#)\$\{|\{\{", statement.value)
    is_replaced = facts.uses_name("SQL_QUERY") or facts.has_text("CamelSqlQuery")
    if is_open or is_replaced or has_other_quoting(statement.value):
        return

    if (insert := insert_in(code)) and insert.columns != insert.values:
        columns, values = counted(insert.columns, "column"), counted(insert.values, "value")
        message = f"the statement has {columns}, but {values}"
        yield Finding(statement.part(*insert.values_span), message, subject="values")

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

    for start, end in column_spans(code) if tables[name] else ():
        at = statement.part(start, end)
        if at.value.lower() not in tables[name]:
            message = f"the table {quoted(name)} has no column {quoted(at.value)}"
            yield Finding(at, message, nearest(at.value.lower(), tables[name]), subject=at.value)


def _other_number(name: str, tables: Iterable[str]) -> str | None:
    return next((it for it in tables if it.removesuffix("s") == name.removesuffix("s")), None)
