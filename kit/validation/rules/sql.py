"""Rules about the statements of the `sql` component."""

import re
from collections.abc import Iterator

from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule

_STATEMENTS = ("query", "onConsume", "onConsumeFailed", "onConsumeBatchComplete")
_QUOTED = r"""(?s)'[^']*+'?|"[^"]*+"?|--[^\n]*+|/\*.*?(?:\*/|\Z)|\$\{[^}]*+|\$\$.*|\[[^\]]*+"""

# Each form of upsert, and the databases that lack it.
_UPSERTS = {
    r"\bon\s+conflict\b": ("mysql", "mariadb", "oracle", "sqlserver", "db2", "derby"),
    r"\bon\s+duplicate\s+key\b": ("postgresql", "sqlite", "oracle", "sqlserver", "db2", "derby"),
    r"\binsert\s+or\s+replace\b": ("postgresql", "mysql", "mariadb", "oracle", "sqlserver"),
    r"^\s*replace\s+into\b": ("postgresql", "oracle", "sqlserver", "db2", "derby"),
    r"\bmerge\s+into\s+[\w.]+\s*(?:\([^()]*\)\s*)?key\b": ("postgresql", "oracle", "sqlserver"),
    r"^\s*merge\s+into\b": ("mysql", "mariadb", "sqlite"),
}
_OWN_UPSERTS = {
    **dict.fromkeys(("postgresql", "sqlite"), "INSERT ... ON CONFLICT (key) DO UPDATE"),
    **dict.fromkeys(("mysql", "mariadb"), "INSERT ... ON DUPLICATE KEY UPDATE"),
}


@rule("unbound-sql-parameter", Level.WARNING, only=["sql"])
def unbound_sql_parameter(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A statement has `:name` instead of `:#name`, so Camel does not bind the parameter.

    ```yaml wrong
    - from:
        uri: direct:find
        steps:
          - to: sql:select * from orders where id = :id
    ```
    ```yaml right
    - from:
        uri: direct:find
        steps:
          - to: sql:select * from orders where id = :#id
    ```
    """
    if endpoint.value_of("placeholder") or endpoint.value_of("prepareStatementStrategy"):
        return

    for statement, code in _statements(endpoint):
        for match in re.finditer(r"(?<=[\s(,=<>]):[A-Za-z_]\w*+(?!\.)", code):
            at, meant = statement.part(*match.span()), f":#{match[0][1:]}"
            message = f"{quoted(at.value)} is not a parameter to Camel, which binds '{meant}'"
            yield Finding(at, message, meant, subject=at.value)


@rule("foreign-sql-dialect", Level.WARNING, only=["sql"])
def foreign_sql_dialect(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An upsert uses syntax that the application's only database does not support.

    kit learns the database from the JDBC URLs in the application's files, excluding tests.

    ```properties
    spring.datasource.url = jdbc:postgresql://db/orders
    ```
    ```yaml wrong
    - from:
        uri: direct:save
        steps:
          - to: sql:insert into seen values (:#id, 1) on duplicate key update n = n + 1
    ```
    ```yaml right
    - from:
        uri: direct:save
        steps:
          - to: sql:insert into seen values (:#id, 1) on conflict do nothing
    ```
    """
    for statement, code in _statements(endpoint):
        names = () if semantics.in_tests(statement) else semantics.facts.databases()
        database = min(names) if len(names) == 1 else ""
        for form, lacking in _UPSERTS.items():
            if database in lacking and (match := re.search(form, code, re.IGNORECASE)):
                at = statement.part(*match.span())
                own = _OWN_UPSERTS.get(database, "MERGE INTO ... USING")
                message = f"{database}, the application's database, has no {quoted(at.value)}"
                yield Finding(at, message, f"use {own}", subject=database)


def _statements(endpoint: BoundEndpoint) -> Iterator[tuple[Text, str]]:
    """Yields each statement, and its text with strings, comments and functions blanked out."""
    for statement in filter(None, map(endpoint.value_of, _STATEMENTS)):
        yield statement, re.sub(_QUOTED, lambda match: "'" * len(match[0]), statement.value)
