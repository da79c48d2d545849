"""The names of Camel's own headers."""

import re
from collections.abc import Iterator

from kit.near_names import certain_name
from kit.routes.walk import Expression, Visit
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule
from kit.workspace.query_group import memoised

_IN_SIMPLE = re.compile(
    r"""(?:\$|simple)\{(?:in\.)?headers?(?:[.:]|\[['"]?|As\(['"]?)(Camel[\w.]*\w)"""
)


@rule(
    "unknown-header", Level.WARNING, only=["setHeader", "removeHeader", "convertHeaderTo", "header"]
)
def unknown_header(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """A `Camel*` header is one slip from a real one.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: CamelFilenme, constant: out.txt}
          - to: file:out
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setHeader: {name: CamelFileName, constant: out.txt}
          - to: file:out
    ```
    """
    name = visit.step.options.get("name") or visit.step.value
    if name and name.value.startswith("Camel"):
        yield from _check(name, semantics)


@also("unknown-header", only=["simple"])
def unknown_header_in_simple(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    if "Camel" in expression.text.value:
        for match in _IN_SIMPLE.finditer(expression.text.value):
            name = expression.text.part(*match.span(1))
            # What follows a dot may be part of the name, or a method.
            if name.value.lower() not in _known(semantics):
                yield from _check(name.part(0, len(name.value.partition(".")[0])), semantics)


def _check(name: Text, semantics: Semantics) -> Iterator[Finding]:
    # Reading a header that isn't set gives the exchange property of that name.
    is_property = name.value in semantics.catalog.exchange_property_names()
    if is_property or "." in name.value or name.value.lower() in _known(semantics):
        return

    if meant := certain_name(name.value, semantics.catalog.header_names()):
        message = f"no component of {semantics.camel} has the header {quoted(name.value)}"
        yield Finding(name, message, meant, subject=name.value)


@memoised
def _known(semantics: Semantics) -> frozenset[str]:
    """Camel finds a header whatever its case."""
    return frozenset(name.lower() for name in semantics.catalog.header_names())
