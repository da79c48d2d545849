"""Finds the step that failed, from Camel's message history or its description of the route."""

import re
from collections.abc import Callable, Iterator

from kit.features.diagnosis.clues import Clues
from kit.routes.model import Step
from kit.routes.walk import Visit
from kit.semantics.model import Semantics
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED, Text

_STEPS_WITH_DATA_FORMAT = ("marshal", "unmarshal")
_WRAPPERS = ("Expression", "Predicate")


def failed_steps(clues: Clues, semantics: Semantics) -> list[Visit]:
    """Returns the steps that fit the clues best. There are several if nothing tells them apart."""
    whole = semantics.once(whole_application)
    with_id = [it for it in whole.with_option("id") if it.step is not it.route]
    if same := [it for it in with_id if it.step.options["id"].value == clues.step_id]:
        return same

    for name in filter(None, (clues.step, *clues.building)):
        named = list(whole.named(name))
        near = [it for it in named if it.route is None or is_in_route(it, clues)]
        # A route's id may come from a template or a property, which the history has resolved.
        if found := near or (named if clues.step_id else []):
            found = _narrowed(found, lambda it: _has_label(it, clues.label))
            numbered = _numbered(named, clues.step_id)
            return [it for it in found if it is numbered] or found
    return []


def is_in_route(visit: Visit, clues: Clues) -> bool:
    if visit.route and "id" in visit.route.options:
        return visit.route.options["id"].value == clues.route_id
    if not re.fullmatch(r"route\d+", clues.route_id or ""):
        return False

    # Camel numbered the route, so only its consumer identifies it.
    starts = (it for it in (visit.route.children if visit.route else ()) if it.name == "from")
    uri = next((it.options["uri"].value for it in starts if "uri" in it.options), "")
    if not clues.route_from or not uri or "{{" in uri + clues.route_from or COMPUTED in uri:
        return True
    (scheme, path), (own_scheme, own_path) = address_of(clues.route_from), address_of(uri)
    # Camel cuts a long URI short, and YAML can give the path as parameters.
    return scheme == own_scheme and (not own_path or own_path.startswith(path))


def lines_of(visit: Visit, semantics: Semantics) -> set[int]:
    """Returns the lines of a step with its expression, data format or conditions."""
    expressions = semantics.once(whole_application).expression_of_step

    def parts(step: Step) -> Iterator[Text]:
        yield step.at
        yield from _own_texts(step)
        for child in step.children:
            is_wrapper = len(child.children) == 1 and id(child.children[0]) in expressions
            is_part = id(child) in expressions or step.name in _STEPS_WITH_DATA_FORMAT
            if is_part or child.name == "when" or (is_wrapper and child.name.endswith(_WRAPPERS)):
                yield from parts(child)

    own = (text for text in parts(visit.step) if text.source is visit.step.at.source)
    return {line for text in own for line in range(text.line, max(text.line, text.last_line) + 1)}


def texts_of(visit: Visit) -> list[Text]:
    return _own_texts(visit.step)


def address_of(uri: str) -> tuple[str, str]:
    """Returns the scheme and the path, which Camel does not change when it normalises a URI."""
    scheme, _, path = uri.partition("?")[0].strip().partition(":")
    return scheme, path.removeprefix("//")


def _own_texts(step: Step) -> list[Text]:
    values = (*step.options.values(), *(each.value for each in step.parameters), step.value)
    return [text for text in values if text]


def _narrowed(visits: list[Visit], fits: Callable[[Visit], bool]) -> list[Visit]:
    return list(filter(fits, visits)) or visits


def _has_label(visit: Visit, label: str) -> bool:
    """A label is like `direct:a]` or `simple{${body}}]`, and a long one has lost its end."""
    shown = re.sub(r"^\w+\{", "", label).rstrip("]}")
    texts = (*texts_of(visit), *(it.value for it in visit.step.children if it.value))
    is_whole = label.endswith("]")
    values = (text.value.rstrip("]}") for text in texts)
    return bool(shown) and any(it == shown if is_whole else it.startswith(shown) for it in values)


def _numbered(named: list[Visit], step_id: str | None) -> Visit | None:
    """Camel counts the steps of one name in the order of loading, which one file makes certain."""
    number = re.fullmatch(r"[a-zA-Z]+([1-9]\d{0,5})", step_id or "")
    counted = [it for it in named if "id" not in it.step.options]
    is_certain = all(it.file is named[0].file and it.route and not it.template for it in named)
    if number and is_certain and int(number[1]) <= len(counted):
        return counted[int(number[1]) - 1]
    return None
