"""Parses Simple as the bound version of Camel does."""

import re
from functools import lru_cache

from kit.catalog_data.catalog import Catalog
from kit.routes.simple.dialect import dialect_of
from kit.routes.simple.model import Simple
from kit.routes.simple.predicate import PredicateParser
from kit.routes.simple.template import OPENER, StopError
from kit.sources.text import COMPUTED

_DECLARED = re.compile(r"\$(\w+)\s+~?:=")


@lru_cache(maxsize=4096)
def parse_simple(text: str, catalog: Catalog, *, predicate: bool = False) -> Simple:
    """Parses text with resolved placeholders. It omits errors that a COMPUTED part could fix."""
    if text.lstrip().startswith("resource:"):
        return Simple()

    dialect = dialect_of(catalog)
    start = 0
    if dialect.has_conditionals and "$init{" in text and "}init$" in text:
        start = text.index("}init$") + len("}init$")
        text = _without_declared_names(text, start)

    parser = PredicateParser(text, dialect, predicate=predicate)
    try:
        (parser.predicate if predicate else parser.expression)(start, len(text.rstrip(" \t\r\n")))
    except StopError as stop:
        if stop.error:
            parser.errors.append(stop.error)
        else:
            _read_remaining_functions(parser, stop.position)

    return Simple(
        tuple(sorted(parser.functions, key=lambda function: function.start)),
        tuple(parser.comparisons),
        tuple(sorted(parser.errors, key=lambda error: error.at.offset)),
    )


def _without_declared_names(text: str, start: int) -> str:
    """Masks the uses of what an `$init{` block declares, and keeps every offset."""
    names = set(_DECLARED.findall(text, 0, start))
    if not names:
        return text

    choices = "|".join(sorted(names, key=len, reverse=True))
    uses = re.compile(rf"\$(?:{choices})|(?<=\$\{{)(?:{choices})(?=[(}}])")
    return text[:start] + uses.sub(lambda use: COMPUTED * len(use[0]), text[start:])


def _read_remaining_functions(parser: PredicateParser, position: int) -> None:
    """Reads the functions after a computed part, where the rest of the grammar is unknown."""
    parser.depth = 0
    try:
        while opener := OPENER.search(parser.text, position):
            position = parser.function(opener.start(), len(parser.text))
    except StopError:
        return
