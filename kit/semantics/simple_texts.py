"""Decides which texts Camel parses as Simple, and parses them in the same way."""

from collections.abc import Iterator

from kit.catalog_data.schemes import is_file_component
from kit.errors import UnavailableError
from kit.routes.simple.model import Simple
from kit.routes.simple.parser import parse_simple
from kit.routes.walk import Expression
from kit.semantics.absence import is_ruled_out, other_supplier
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.libraries import Wanted, module_facts
from kit.semantics.model import Semantics
from kit.semantics.setting import Setting
from kit.sources.text import Text

SIMPLE_LANGUAGES = ("simple", "file")

_FUNCTION_TYPE = "SimpleFunction"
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


def may_be_custom_function(name: str, at: Text, semantics: Semantics) -> bool:
    """Returns whether anything outside the application's own code may add a Simple function."""
    from kit.class_path.declarations import may_declare_beans, mentions

    supplier = other_supplier(semantics, Wanted.BEAN, name, at)
    if not is_ruled_out(supplier, is_own=True, is_near_miss=False, needs_camel=True):
        return True
    if any(facts.uses_name(_FUNCTION_TYPE) for _, facts in module_facts(semantics, False)):
        return True

    workspace, repositories = semantics.application.workspace, semantics.repositories
    try:
        return any(
            mentions(jar, (_FUNCTION_TYPE,), workspace, repositories)
            for jar, library in semantics.jars().libraries.items()
            if may_declare_beans(jar, library) and not library.group.startswith("org.apache.camel")
        )
    except UnavailableError:
        return True


def file_settings(endpoint: BoundEndpoint, names: tuple[str, ...]) -> Iterator[Setting]:
    """Yields the settings of the named options on `file`, `ftp` or a similar component."""
    if is_file_component(endpoint.component):
        yield from (setting for setting in endpoint.settings if setting.option.name in names)


def outline(text: str, simple: Simple) -> str:
    """Returns the text with each function blanked out as `$___`, so that offsets stay the same."""
    for each in simple.functions:
        if each.depth == 0:
            text = text[: each.start] + "$".ljust(each.end - each.start, "_") + text[each.end :]
    return text
