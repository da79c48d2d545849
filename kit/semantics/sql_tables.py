"""Reads the tables that an application creates in an H2 database in memory, and their uses."""

import re
from collections.abc import Iterator
from contextlib import suppress

from kit.project.binding import Runtime
from kit.semantics.absence import runs_by_itself
from kit.semantics.model import Semantics
from kit.sources.source import UnreadableError
from kit.workspace.query_group import memoised

Columns = dict[str, str]
"""The SQL type of each column, by its name. Both are in lower case."""

_QUOTED = r"""(?s)'[^']*+'?|"[^"]*+"?|--[^\n]*+|/\*.*?(?:\*/|\Z)|\$\{[^}]*+|\$\$.*|\[[^\]]*+"""
_CREATE = re.compile(r"create\s+table\s+(?:if\s+not\s+exists\s+)?(\w+)\s*(.*)", re.S)
_COLUMNS = re.compile(r"\(((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+)\)\s*")
_OTHER_CHANGES = re.compile(
    r"\b(?:alter\s+table|create\s+(?!table\s+\w|(?:unique\s+)?index|sequence))"
)
_NO_COLUMNS = ("primary", "foreign", "unique", "constraint", "check", "key", "index")
_OTHER_DRIVERS = re.compile(r"postgres|mysql|maria|oracle|ojdbc|mssql|sqlite|derby|hsql|db2")
_MAKING_TABLES = re.compile(r"jpa|hibernate|liquibase|flyway")


@memoised
def is_h2_in_memory(semantics: Semantics) -> bool:
    """Whether every database of the application is one, in H2's own dialect."""
    build = semantics.application.build
    artifacts = [it.artifact for it in build.dependencies if it.scope != "test"] if build else []
    if "h2" not in "-".join(artifacts).split("-") or any(map(_OTHER_DRIVERS.search, artifacts)):
        return False

    urls = semantics.facts.lines_with("jdbc:")
    urls = frozenset(each for each in urls if re.search(r"jdbc:\w+:", each))
    is_plain = all(
        re.search(r"(?i)jdbc:h2:mem:(?!.*(?:mode=|database_to|case_))", it) for it in urls
    )
    is_default = semantics.runtime is Runtime.SPRING_BOOT and not semantics.facts.sets_option(
        "datasource"
    )
    return is_plain and (bool(urls) or is_default) and runs_by_itself(semantics)


@memoised
def tables_of(semantics: Semantics) -> dict[str, Columns]:
    """Returns the tables by their names. A table has no columns if kit can't read all of them."""
    build = semantics.application.build
    if build is None or not is_h2_in_memory(semantics) or semantics.modules():
        return {}
    if any(_MAKING_TABLES.search(each.artifact) for each in build.dependencies):
        return {}

    tables: dict[str, Columns] = {}
    for script in map(str.lower, _scripts(semantics)):
        script = re.sub(r"(?s)--[^\n]*|/\*.*?\*/|'[^']*'", " ", script)
        if _OTHER_CHANGES.search(script):
            return {}
        for found in filter(None, map(_CREATE.search, script.split(";"))):
            columns = _columns(found[2])
            tables[found[1]] = columns if tables.get(found[1], columns) == columns else {}
    return tables


def _scripts(semantics: Semantics) -> Iterator[str]:
    for word in ("create table", "create view", "create or replace", "alter table"):
        for spelling in (word, word.upper(), word.capitalize()):
            yield from sorted(semantics.facts.lines_with(spelling))

    resources = semantics.resources
    for path in (resources.find(it) for it in resources.main_files() if it.endswith(".sql")):
        with suppress(UnreadableError):
            yield resources.source(path).text if path else ""


def _columns(definition: str) -> Columns:
    whole = _COLUMNS.fullmatch(definition)
    items = [it.split() for it in re.sub(r"\([^()]*\)", " ", whole[1]).split(",")] if whole else []
    if not all(
        (len(each) > 1 and each[0].isidentifier()) or each[:1] in (["unique"], ["check"])
        for each in items
    ):
        return {}
    is_column = (len(it) > 1 and it[0] not in _NO_COLUMNS for it in items)
    return {it[0]: it[1] for it, is_wanted in zip(items, is_column, strict=True) if is_wanted}


def code_of(statement: str) -> str:
    """Returns a statement with its strings, comments and functions of Simple blanked out."""
    return re.sub(_QUOTED, lambda match: "'" * len(match[0]), statement)


def table_in(statement: str) -> re.Match[str] | None:
    """Finds the name of the one table of a statement that has no join and no nested query."""
    if re.search(
        r"(?is)\b(?:join|union|using|with|merge)\b|\S.*\bselect\b|\bfrom\b.*\bfrom\b", statement
    ):
        return None
    return re.search(
        r"(?i)(?:^\s*insert\s+into|^\s*update|\bfrom)\s+(\w++)"
        r"(?=\s*(?:$|;)|\s+(?:where|set|values|order|group|limit)\b|\s*\()",
        statement,
    )
