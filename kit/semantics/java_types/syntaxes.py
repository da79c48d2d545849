"""Tells JSON, XML and plain text apart, where a step shows which of them a text is."""

import re
from enum import StrEnum


class Syntax(StrEnum):
    JSON = "JSON"
    XML = "XML"
    PLAIN = "plain text"


_FORMATS = {"json": Syntax.JSON, "jacksonXml": Syntax.XML, "jaxb": Syntax.XML}


def syntax_of_text(text: str) -> Syntax | None:
    if re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        return Syntax.JSON
    if re.match(r"\s*(?!true|false|null|resource:)[A-Za-z]+\b", text):
        return Syntax.PLAIN
    return Syntax.XML if re.match(r"\s*<[?\w]", text) else None


def root_of_text(text: str) -> str | None:
    """Returns the name of the first element, unless it has a prefix or is computed."""
    found = re.match(r"\s*(?:<\?xml[^>]*>\s*)?<([A-Za-z_][\w.-]*)[\s/>]", text)
    return found[1] if found else None


def syntax_of_format(name: str) -> Syntax | None:
    """Returns what a data format writes and reads."""
    return _FORMATS.get(name)
