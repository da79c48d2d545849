"""A route that may become an example, and how steps and fragments are made into whole routes."""

import re
from enum import StrEnum
from textwrap import dedent, indent

from kit.record import Record
from kit.routes.model import Dsl

START = "direct:start"

_INDENT = "    "
_XML_WRAPPER = re.compile(
    r"(?:<\?xml[^>]*>\s*)?<(camelContext|camel|routes)\b[^>]*>[ \t]*\n?(.*)</\1>", re.DOTALL
)
_XML_DEFINITION = re.compile(
    r"<(route|routeConfiguration|routeTemplate|templatedRoute|rest|restConfiguration|bean name)\b"
)


class Origin(StrEnum):
    DOCUMENTATION = "documentation"
    CATALOG = "catalog"
    """It is made from the entry's syntax and required options."""

    TEMPLATE = "template"
    """It is one of kit's own, in templates/examples/."""


class Draft(Record, frozen=True):
    """An example that is not validated yet."""

    code: str
    dsl: Dsl
    origin: Origin


def xml_route(steps: str, consumer: str = START) -> str:
    return f'<route>\n{_INDENT}<from uri="{consumer}"/>\n{indent(steps, _INDENT)}\n</route>'


def java_route(steps: str, consumer: str = START) -> str:
    return f'from("{consumer}")\n{indent(steps, _INDENT)};'


def whole(code: str, dsl: Dsl) -> str:
    """Puts steps into a route. Code that already defines something is returned as it is."""
    if dsl is Dsl.JAVA:
        return java_route(code) if code.startswith(".") else code
    return whole_xml(code)


def whole_xml(code: str) -> str:
    is_definition = _XML_DEFINITION.search(code) or _XML_WRAPPER.fullmatch(code)
    return xml_document(code) if is_definition else xml_route(code)


def xml_document(code: str) -> str:
    """Returns the shortest document for the definitions: a route alone needs no root around it."""
    code = dedent(code).strip()
    if wrapped := _XML_WRAPPER.fullmatch(code):
        code = dedent(wrapped[2]).strip()

    names = re.findall(r"^<(\w+)", code, re.MULTILINE)
    if names == ["route"]:
        return code
    root = "routes" if set(names) == {"route"} else "camel"
    return f"<{root}>\n{indent(code, _INDENT)}\n</{root}>"
