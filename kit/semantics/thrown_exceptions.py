"""Says which exceptions some steps are known to throw, and which handlers take them."""

from collections.abc import Iterable, Iterator

from kit.record import Record
from kit.routes.code_records import Use
from kit.routes.effects import Throw
from kit.routes.java_code.processor_facts import is_rethrown
from kit.routes.model import JAVA_CODE
from kit.routes.walk import Visit
from kit.semantics.flow.layout import Layout
from kit.semantics.java_sources import value_uses
from kit.semantics.java_types.code_effects import effect_of, read_code
from kit.semantics.java_types.type_system import TypeSystem
from kit.semantics.results import called_route

_OF_CAMEL = {
    "validate": "org.apache.camel.support.processor.PredicateValidationException",
    "validator": "org.apache.camel.support.processor.validation.SchemaValidationException",
}
_PARSING_JSON = "com.fasterxml.jackson.core.JsonParseException"

# Code most often throws these around another exception, by which Camel also matches a handler.
_WRAPPERS = ("Exception", "RuntimeException", "RuntimeCamelException", "UncheckedIOException")
_QUIET_STEPS = frozenset(
    {"choice", "when", "otherwise", "filter", "split", "step", "pipeline", "stop", "log", "marshal"}
    | {"setBody", "transform", "setHeader", "setProperty", "setVariable", "removeHeaders"}
)
_QUIET_SCHEMES = ("log", "mock")
_MAX_DEPTH = 4


class Thrown(Record, frozen=True):
    throws: tuple[Throw, ...]
    is_whole: bool
    """No other step is likely to throw."""


def thrown_by(steps: Iterable[Visit], layout: Layout) -> Thrown:
    """Follows the `direct:` routes of the same file too."""
    found = list(_throws(steps, layout, 0))
    throws = tuple(dict.fromkeys(each for each in found if each))
    return Thrown(throws, None not in found)


def _throws(steps: Iterable[Visit], layout: Layout, depth: int) -> Iterator[Throw | None]:
    """None stands for a step that may throw anything."""
    for visit in steps:
        step, endpoints = visit.step, layout.endpoints(visit)
        scheme = endpoints[0].scheme if step.name == "to" and len(endpoints) == 1 else ""
        language = layout.language(visit)
        if step.name in ("process", "bean") or scheme == "bean":
            yield from _of_code(visit, layout)
        elif step.name == "throwException":
            yield _of_step(visit, layout)
        elif name := _OF_CAMEL.get(scheme or step.name):
            yield Throw(name, step.at)
        elif step.name == "unmarshal" and _is_jackson(visit):
            yield Throw(_PARSING_JSON, step.at)
        elif (route := called_route(visit, layout)) and depth < _MAX_DEPTH:
            yield from _throws(layout.steps(route), layout, depth + 1)
        elif step.name in _QUIET_STEPS or scheme in _QUIET_SCHEMES:
            if language and language.step.name in ("method", JAVA_CODE):
                yield from () if language.step.children else _of_code(language, layout)
            elif language and language.step.name in ("jsonpath", "xpath", "jq", "groovy"):
                yield None
            branches = [
                it for it in layout.children(visit) if it.step.name in ("when", "otherwise")
            ]
            yield from _throws([*layout.steps(visit), *branches], layout, depth)
        else:
            yield None


def _is_jackson(unmarshal: Visit) -> bool:
    formats = [each for each in unmarshal.step.children if each.name == "json"]
    library = formats[0].options.get("library") if formats else None
    return bool(formats) and (library is None or library.value == "Jackson")


def _of_code(visit: Visit, layout: Layout) -> Iterator[Throw | None]:
    endpoint = next(iter(layout.endpoints(visit)), None)
    effect = effect_of(visit, (), layout.semantics, endpoint)
    if effect is None or effect.is_open or not effect.throws:
        yield None
    for each in effect.throws if effect else ():
        is_wrapper = each.type.rpartition(".")[2] in _WRAPPERS
        yield None if is_wrapper or read_code(is_rethrown, each.at, layout.semantics) else each


def _of_step(visit: Visit, layout: Layout) -> Throw | None:
    at = visit.step.at
    if given := visit.step.options.get("exceptionType"):
        return Throw(given.value, at, is_certain=True)
    uses = value_uses(layout.file, layout.semantics, Use.THROWN)
    created = (it for it in uses if (it.at.line, it.at.column) == (at.line, at.column))
    return next((Throw(each.operand, at, is_certain=True) for each in created), None)


def is_caught(name: str, handler: Visit, layout: Layout) -> bool | None:
    """Returns whether the class of an `onException` or a `doCatch` fits, or None if unknown."""
    types = TypeSystem(layout.semantics, handler.step.at)
    caught = [it.value.value for it in handler.step.children if it.name == "exception" and it.value]
    if name == _PARSING_JSON and any("jackson" in each for each in caught):
        return True
    answers = [types.is_subtype(types.named(name).name, types.named(it).name) for it in caught]
    is_known = all(types.hierarchy(types.named(each).name).classes for each in caught)
    return True if any(answers) else False if is_known and None not in answers else None
