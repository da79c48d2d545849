"""Tells JSON, XML and plain text apart, where a step shows which of them a text is."""

import re
from enum import StrEnum


class Syntax(StrEnum):
    JSON = "JSON"
    XML = "XML"
    PLAIN = "plain text"
    CONTENT = "the text within an XML element"
    """It is only XML if the document has escaped that."""


_FORMATS = {"json": Syntax.JSON, "jacksonXml": Syntax.XML, "jaxb": Syntax.XML}


def syntax_of_text(text: str) -> Syntax | None:
    if re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        return Syntax.JSON
    if re.match(r"\s*(?!true|false|null|resource:)[A-Za-z]+\b", text):
        return Syntax.PLAIN
    return Syntax.XML if re.match(r"\s*<[?\w]", text) else None


def syntax_of_xpath(path: str, result_type: str) -> Syntax | None:
    """As a String, XPath gives an element's text with no tags."""
    is_element = re.fullmatch(r"(/+[\w:-]+(\[[^]]*\])?)+", path.strip())
    return Syntax.CONTENT if is_element and result_type in ("String", "java.lang.String") else None


def syntax_of_format(name: str) -> Syntax | None:
    """Returns what a data format writes and reads."""
    return _FORMATS.get(name)
