"""What Simple has in one version of Camel: its functions and its operators.

Early catalogs list no functions. Later ones do, under titles that aren't always their syntax
(`date(command)` is written `date:now`), and leave out aliases. The tables here correct that.
"""

import re
from functools import lru_cache

from kit.catalog_data import behaviours
from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind

_IN_4_0 = """
    body bodyAs( bodyOneLine camelContext camelId collate( empty( exception exchange exchangeId
    headerAs( headers hostname id join( mandatoryBodyAs( messageHistory messageTimestamp null
    originalBody prettyBody random( routeId skip( stepId threadId threadName uuid
    bean: date: date-with-timezone: env. env: file: properties: propertiesExist: ref: sys. sysenv.
    sysenv: type:
"""
_UNLISTED_AFTER_4_0 = "fromRouteId logExchange routeGroup"
_BEFORE_THE_CATALOG_LISTS_THEM = """
    hash( iif( jq( jsonpath( messageAs( pretty( replace( substring( variableAs( variables xpath(
"""
_FILE_FUNCTIONS = """
    absolute absolute.path ext length modified name name.ext name.ext.single name.noext
    name.noext.single onlyname onlyname.noext onlyname.noext.single parent path size
"""
_MISTITLED = {"not": "not(", "date(": "date:", "bean(": "bean:"}
_MISTITLED["date-with-timezone("] = "date-with-timezone:"

# Other jars supply these, and take whatever starts with the word.
_FAMILIES = ("a2a:", "attachment", "base64Decode", "base64Encode", "html")

_OPERATORS = (
    "==,=~,>=,<=,>,<,!=~,!=,~~,!~~,is,!is,in,!in,contains,!contains,regex,!regex,range,!range,"
    "startsWith,endsWith"
)
SPACED_OPERATORS = {
    "not is": "!is",
    "not in": "!in",
    "not contains": "!contains",
    "not regex": "!regex",
    "not range": "!range",
    "starts with": "startsWith",
    "ends with": "endsWith",
}


class Dialect:
    def __init__(self, catalog: Catalog) -> None:
        release = self.release = catalog.release
        self.camel = f"Camel {catalog.version}"
        self.has_conditionals = release in behaviours.SIMPLE_CONDITIONALS
        self.has_free_predicates = release in behaviours.SIMPLE_FREE_PREDICATES
        self.is_compared = release in behaviours.SIMPLE_COMPARED

        simple = catalog.entry(Kind.LANGUAGE, "simple")
        titles = list(simple.functions) if simple else []
        self.forms = frozenset(self._forms(titles))
        """A whole function (`id`), or how one starts (`random(`, `date:`, `sys.`)."""

        self.families = tuple(f for f in _FAMILIES if any(t.startswith(f) for t in titles))
        if "clearAttachments" in titles:
            self.families += ("setAttachment",)

        file = catalog.entry(Kind.LANGUAGE, "file")
        listed = (title.removeprefix("file:") for title in (file.functions if file else ()))
        self.file_functions = frozenset((*_FILE_FUNCTIONS.split(), *listed))

        self.operators = [*_OPERATORS.split(","), *SPACED_OPERATORS]
        if release in behaviours.SIMPLE_NEGATED_AFFIXES:
            self.operators += ["!startsWith", "!endsWith"]
        if self.has_free_predicates:
            self.operators += ["equals", "!equals"]

        choices = "|".join(map(re.escape, sorted(self.operators, key=len, reverse=True)))
        needs_spaces = release in behaviours.SIMPLE_OPERATORS_NEED_SPACES
        spaced = rf"(?<= )(?:{choices})(?= .)" if needs_spaces else rf"(?:{choices})(?=\s)"
        self.operator = re.compile(spaced, re.DOTALL)

    def _forms(self, titles: list[str]) -> set[str]:
        forms = set(_IN_4_0.split())
        if self.release in behaviours.SIMPLE_LATER_FUNCTIONS:
            forms.update(_UNLISTED_AFTER_4_0.split())
            if not titles:
                forms.update(_BEFORE_THE_CATALOG_LISTS_THEM.split())

        for title in titles:
            form = re.split(r"(?<=[(:.])", title)[0]
            forms.add(_MISTITLED.get(form, form))

        # The catalog spells it so, but Camel only takes `hostname`.
        return forms if self.has_free_predicates else forms - {"hostName"}


@lru_cache(maxsize=8)
def dialect_of(catalog: Catalog) -> Dialect:
    return Dialect(catalog)
