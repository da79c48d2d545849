"""Rules about the statements of the `sql` and `jdbc` components."""

import re
from collections.abc import Iterator

from kit.catalog_data.schemes import BODY_IS_SQL
from kit.routes.languages.sql import code_of
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_STATEMENTS = ("query", "onConsume", "onConsumeFailed", "onConsumeBatchComplete")
_OWN_SYNTAX = ("placeholder", "usePlaceholder", "prepareStatementStrategy", "useMessageBodyForSql")
_RESOURCES = ("classpath:", "file:", "resource:")
_WITHOUT_NAMED_PARAMETERS = {"h2", "postgresql", "mysql", "mariadb", "sqlserver", "derby"}

# The alternatives without a name are comments and correct parameters.
_PARAMETER = re.compile(
    r"""(?P<text>'[^']*+')|"[^"]*+"|--[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|\$\$(?s:.*)"""
    r"|\b(?i:in) ?\( ?(?P<list>:#\w+) ?\)"
    r"|:#(?:in:)?\$(?:simple)?\{(?:[^{}]|\{[^{}]*\})*+\}"
    r"|:#(?P<path>(?:header|body|exchangeProperty)s?\.\w+)|:#\w+"
    r"|[:#]?(?P<function>\$\{[^{}]*\})|(?<=[\s(,=<>]):?#(?P<name>\{[\w.]+\}|[A-Za-z]\w*)"
)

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


@rule("unbound-sql-parameter", Level.ERROR, only=["sql"])
def unbound_sql_parameter(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """A parameter of a statement is not written as `:#name` or `:#${...}`, so it isn't bound.

    Examples are `:name`, `#{name}`, `?`, and a bare `${...}` outside `toD`. The `jdbc` component
    binds `:?name` instead, and only with `useHeadersAsParameters`. The finding is a warning for a
    parameter between quotes, for `in (:#list)`, and for `:name` if the database may accept it.

    ```yaml wrong
    - from:
        uri: direct:find
        steps:
          - to: sql:select * from orders where id = ${header.id}
    ```
    ```yaml right
    - from:
        uri: direct:find
        steps:
          - to: sql:select * from orders where id = :#${header.id}
    ```
    """
    if any(map(endpoint.value_of, _OWN_SYNTAX)) or endpoint.partial:
        return

    for statement, code in _statements(endpoint):
        if statement.value.startswith(_RESOURCES):
            continue
        for match in re.finditer(r"(?<=[\s(,=<>]):[A-Za-z_]\w*+(?!\.)", code):
            at, meant = statement.part(*match.span()), f":#{match[0][1:]}"
            message = f"{quoted(at.value)} is not a parameter to Camel, which binds '{meant}'"
            level = None if _refuses_named_parameters(statement, semantics) else Level.WARNING
            yield Finding(at, message, meant, level=level, subject=at.value)
        yield from _misspelt_parameters(statement, endpoint, semantics)

    path = endpoint.uri.path
    is_cut = f"{path.value}?" in endpoint.resolved.text.value
    if is_cut and re.search(r"(?i)(?:[=<>(,]|\blike)\s*$", path.value):
        message = "the '?' ends the statement, because it starts the options of the URI"
        yield Finding(path, message, "write '#' or ':#name' for a parameter", subject="?")


def _misspelt_parameters(
    statement: Text, endpoint: BoundEndpoint, semantics: Semantics
) -> Iterator[Finding]:
    # Spring fills in its own `${...}` and `#{...}` in XML.
    if endpoint.endpoint.visit.camel_context or semantics.resources.is_filled_in(statement):
        return

    for match in _PARAMETER.finditer(statement.value):
        at, level = statement.part(*match.span()), None
        if match["text"]:
            if (inner := re.search(r":#\w+|(?::#)?\$\{[^}]*\}", match[0])) is None:
                continue
            at, level = at.part(*inner.span()), Level.WARNING
            message = f"{quoted(at.value)} is between quotes, where it is not bound"
            meant = ":#" + at.value.removeprefix(":#")
        elif match["list"]:
            message = f"Camel binds {quoted(match['list'])} as one value, and not as a list"
            meant, level = f"in (:#in:{match['list'][2:]})", Level.WARNING
        elif wrong := match["function"] or match["name"] or match["path"]:
            meant = f":#${{{wrong}}}" if match["path"] else f":#{wrong.strip('{}')}"
            meant = f":#{wrong}" if match["function"] else meant
            message = f"{quoted(at.value)} is not a parameter to Camel, so the statement is invalid"
        else:
            continue
        yield Finding(at, message, meant, level=level, subject=at.value)


def _refuses_named_parameters(at: Text, semantics: Semantics) -> bool:
    """Whether the database is known, and is none of those that bind `:name` themselves."""
    build = semantics.application.build
    drivers = (it.artifact for it in build.dependencies if it.scope != "test") if build else ()
    names = semantics.facts.databases() or {"h2"}.intersection(drivers)
    return bool(names) and names <= _WITHOUT_NAMED_PARAMETERS and not semantics.in_tests(at)


@also("unbound-sql-parameter", only=BODY_IS_SQL)
def unbound_in_body(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    visit = endpoint.endpoint.visit
    if endpoint.partial or endpoint.value_of("prepareStatementStrategy"):
        return
    from kit.semantics.flow.analysis import flow_at

    flow = flow_at(visit, semantics)
    state = flow.before(visit)
    code = code_of(state.body.constant or "")
    if (found := re.search(r"(?<=[\s(,=<>]):([#?])(\w+)", code)) is None:
        return

    if found[1] == "#":
        message = f"{endpoint.scheme} doesn't bind {quoted(found[0])} in the body"
        advice = f"write :?{found[2]}, and set useHeadersAsParameters=true"
    elif not endpoint.value_of("useHeadersAsParameters"):
        message = f"{endpoint.scheme} binds {quoted(found[0])} only with useHeadersAsParameters"
        advice = "useHeadersAsParameters=true"
    else:
        return
    level = None if state.is_certain(state.body) else Level.WARNING
    related = flow.related(state.body.cause)
    yield Finding(endpoint.uri.scheme, message, advice, None, level, found[0], related=related)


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
        yield statement, code_of(statement.value)
