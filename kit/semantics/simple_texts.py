"""Decides which texts Camel parses as Simple, and parses them in the same way."""

from collections.abc import Iterator

from kit.catalog_data.schemes import is_file_component
from kit.routes.simple.model import Simple
from kit.routes.simple.parser import parse_simple
from kit.routes.walk import Expression
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting

SIMPLE_LANGUAGES = ("simple", "file")

_BOOLEANS = ("boolean", "Boolean", "java.lang.Boolean")


def is_predicate(expression: Expression) -> bool:
    """Camel also parses an expression as a predicate if its result has to be a boolean."""
    result_type = expression.visit.step.options.get("resultType")
    return expression.predicate or (result_type is not None and result_type.value in _BOOLEANS)


def simple_of(expression: Expression, semantics: Semantics) -> Simple:
    """Parses the expression. The result is empty if Camel doesn't parse it as Simple."""
    step, text = expression.visit.step, expression.text.value
    if step.value is None:
        # A log message or a URI is only parsed if it has a function, and `log` can switch language.
        if "${" not in text and "$simple{" not in text:
            return Simple()
        if "logLanguage" in step.options or expression.language not in SIMPLE_LANGUAGES:
            return Simple()
    return parse_simple(text, semantics.catalog, predicate=is_predicate(expression))


def file_settings(endpoint: BoundEndpoint, names: tuple[str, ...]) -> Iterator[Setting]:
    """Yields the settings of the named options on `file`, `ftp` or a similar component."""
    if is_file_component(endpoint.component):
        yield from (setting for setting in endpoint.settings if setting.option.name in names)
