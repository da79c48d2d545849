"""Compares two models for what they mean to Camel, whichever DSL each was read from."""

from collections.abc import Collection, Container, Sequence
from itertools import zip_longest

from msgspec.structs import replace

from kit.routes.model import Step


def first_difference(
    steps: Sequence[Step], others: Sequence[Step], ordered: Container[str], owner: str = ""
) -> Step | None:
    """Returns the first step that differs. `ordered` names the steps whose order matters."""
    pairs = zip_longest(_in_order(steps, ordered, owner), _in_order(others, ordered, owner))
    for step, other in pairs:
        if step is None or other is None or _without_children(step) != _without_children(other):
            return step or other
        if inner := first_difference(step.children, other.children, ordered, step.name):
            return inner if inner.at.source is step.at.source else step
    return None


def _in_order(steps: Sequence[Step], ordered: Container[str], owner: str) -> list[Step]:
    if owner == "constructors":
        # An argument without an index has the index of its position.
        return [
            replace(step, options={"index": step.at.becomes(str(index))} | step.options)
            for index, step in enumerate(steps)
        ]

    runs = () if owner in ("", "routeConfiguration") else ordered
    result = sorted(steps, key=lambda step: "~" if step.name in runs else step.name)
    for index, step in enumerate(result if owner == "route" else ()):
        # Camel moves the rest of the route into an empty saga, when it loads or starts the route.
        if step.name == "saga" and not any(child.name in ordered for child in step.children):
            return [*result[:index], replace(step, children=(*step.children, *result[index + 1 :]))]
    return result


def _without_children(step: Step) -> tuple[str, dict[str, str], str]:
    options = {identity(name): text.value for name, text in step.options.items()}
    if "script" in options:
        options["script"] = options["script"].strip()

    # Camel trims an expression, unless it is told not to.
    value = step.value.value if step.value else ""
    return step.name, options, value if options.get("trim") == "false" else value.strip()


_IN_XML = {"routePolicy": "routePolicyRef", "streamCaching": "streamCache"}


def identity(option: str) -> str:
    """Returns the same name for both spellings of an option: `enableCors` and `enableCORS`."""
    return _IN_XML.get(option, option).lower()


def name_among(known: Collection[str], option: str) -> str | None:
    if option in known:
        return option
    return next((name for name in known if identity(name) == identity(option)), None)
