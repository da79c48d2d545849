"""Reads the tables that an application creates in an H2 database in memory."""

import re
from collections.abc import Iterator
from contextlib import suppress

from kit.project.binding import Runtime
from kit.routes.languages.sql import Columns, created_tables
from kit.semantics.absence import runs_by_itself
from kit.semantics.model import Semantics
from kit.sources.source import UnreadableError
from kit.sources.text import Text
from kit.workspace.query_group import memoised

_SCHEMA_WORDS = ("table", "view", "synonym")
_SCHEMA_CHANGE = re.compile(r"(?i)\b(?:create|alter)\s+(?:\w+\s+){0,4}(?:table|view|synonym)\b")
_DIALECT_CHANGE = re.compile(r"(?i)\bset\s+(?:non_keywords|mode)\b")
_SCRIPT_NAME = re.compile(r"(?<![\w.*-])[\w-]++\.sql(?![\w.])")
_OTHER_DRIVERS = re.compile(r"postgres|mysql|maria|oracle|ojdbc|mssql|sqlite|derby|hsql|db2")
_MAKING_TABLES = re.compile(r"jpa|hibernate|liquibase|flyway")


@memoised
def is_h2_in_memory(semantics: Semantics) -> bool:
    """Whether every database of the application is one, in H2's own dialect."""
    build = semantics.application.build
    used = [each for each in build.dependencies if each.scope != "test"] if build else []
    has_other = any(_OTHER_DRIVERS.search(f"{each.group}:{each.artifact}") for each in used)
    if has_other or not any("h2" in each.artifact.split("-") for each in used):
        return False

    urls = [it for it in semantics.facts.lines_with("jdbc:") if re.search(r"jdbc:\w+:", it)]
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

    try:
        scripts = [created_tables(each) for each in _scripts(semantics)]
    except UnreadableError:
        return {}
    if None in scripts or _runs_outside_script(semantics):
        return {}

    tables: dict[str, Columns] = {}
    for name, columns in (table for script in scripts for table in script or ()):
        tables[name] = columns if tables.get(name, columns) == columns else {}
    return tables


def start_scripts(semantics: Semantics) -> Iterator[Text]:
    """Yields the scripts that Spring Boot runs on H2 when it starts."""
    build, resources = semantics.application.build, semantics.resources
    if build is None or semantics.runtime is not Runtime.SPRING_BOOT or semantics.is_snippet:
        return
    paths = list(filter(None, map(resources.find, ("schema.sql", "data.sql"))))
    used = [each for each in build.dependencies if each.scope != "test"]
    if not paths or "spring-boot-starter-jdbc" not in {each.artifact for each in used}:
        return

    properties, facts = semantics.properties, semantics.facts
    settings = (key for key in properties.names if key.startswith("spring.sql.init"))
    if any(it.value.value != "always" for key in settings for it in properties.definitions(key)):
        return
    is_steered = facts.sets_option("NON_KEYWORDS", "autoconfigure") or facts.uses_name("exclude")
    is_older = any("h2" in it.artifact and (it.version or "").startswith("1.") for it in used)
    if not (is_steered or is_older) and is_h2_in_memory(semantics):
        with suppress(UnreadableError):
            sources = list(map(resources.source, paths))
            if not any(_DIALECT_CHANGE.search(each.text) for each in sources):
                yield from (Text(it.text, it, 1, 1, len(it.lines)) for it in sources)


def _scripts(semantics: Semantics) -> Iterator[str]:
    yield from filter(_SCHEMA_CHANGE.search, _lines_with(semantics, *_SCHEMA_WORDS))

    resources = semantics.resources
    names = (each for each in resources.main_files() if each.lower().endswith((".sql", ".ddl")))
    yield from (resources.source(path).text for path in map(resources.find, names) if path)


def _runs_outside_script(semantics: Semantics) -> bool:
    """Whether H2 or the framework runs a script that is not on the class path."""
    is_run = any("classpath:" not in each for each in _lines_with(semantics, "runscript"))
    named = (it for line in _lines_with(semantics, ".sql") for it in _SCRIPT_NAME.findall(line))
    own = {each.rpartition("/")[2] for each in semantics.resources.main_files()}
    return is_run or not own.issuperset(named)


def _lines_with(semantics: Semantics, *words: str) -> list[str]:
    spellings = (it for each in words for it in (each, each.upper(), each.capitalize()))
    return sorted({line for each in spellings for line in semantics.facts.lines_with(each)})
