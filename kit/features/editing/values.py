"""The slots within a value, which are the same in every DSL."""

import re
from collections.abc import Iterator

from kit.catalog_data.entries import Kind, Option
from kit.features.editing.candidates import Candidate, Slot
from kit.features.editing.declarations import (
    bean_names,
    property_keys,
    template_names,
    template_parameters,
)
from kit.features.editing.endpoints import uri_slot
from kit.features.editing.message import message_names, simple_slot
from kit.features.editing.session import Document
from kit.features.editing.typed_value import TypedValue, option_value_slot
from kit.routes.effects import Part
from kit.routes.walk import uri_role

_PLACEHOLDER = r"\{\{[?!]*([\w.\[\]-]*)\Z"

_WITH_SIMPLE = ("simple", "csimple", "log", "toD", "wireTap", "poll", "enrich", "pollEnrich")
_NAMED_PARTS = {
    **dict.fromkeys(("header", "setHeader", "removeHeader", "convertHeaderTo"), Part.HEADER),
    **dict.fromkeys(("exchangeProperty", "setProperty", "removeProperty"), Part.PROPERTY),
    **dict.fromkeys(
        ("variable", "setVariable", "removeVariable", "convertVariableTo"), Part.VARIABLE
    ),
}


def placeholder_slot(document: Document, value: TypedValue) -> Slot | None:
    if typed := re.search(_PLACEHOLDER, value.before):
        is_closed = re.match(r"[\w.\[\]-]*(?:\}\}|:)", value.after)
        suffix = "" if is_closed else "}}"

        def candidates() -> Iterator[Candidate]:
            if value.in_template:
                yield from template_parameters(document, value.offset, suffix)
            yield from property_keys(document, suffix)

        return value.slot(typed[1], r"[\w.\[\]-]*", candidates, reads_routes=value.in_template)
    return None


def step_value_slot(
    document: Document, value: TypedValue, step: str, option: str, parent: str = ""
) -> Slot | None:
    """Returns the slot in the value of a step's option. A language's text is its `expression`."""
    if slot := placeholder_slot(document, value):
        return slot

    role = uri_role(step, option, parent)
    if (role or step in _WITH_SIMPLE) and (slot := simple_slot(document, value)):
        return slot
    if role:
        return uri_slot(document, value, role)
    if (step, option) == ("kamelet", "name"):
        return uri_slot(document, value.led_by("kamelet:"), None)

    if option in ("name", "expression") and (part := _NAMED_PARTS.get(step)):
        at, is_set = value.offset, step.startswith("set")
        return value.whole(lambda: message_names(document, at, part, is_set), True)
    if option == "routeTemplateRef":
        return value.whole(lambda: template_names(document), reads_routes=True)

    model = document.catalog.described(Kind.MODEL, step)
    described = model and model.options.get(option)
    if described and _names_bean(described):
        typed = re.sub(r"\A#(bean:)?", "", value.before)
        return value.slot(typed, r"[\w.$-]*", lambda: bean_names(document), reads_routes=True)
    return option_value_slot(document, value, value.before, described) if described else None


def _names_bean(option: Option) -> bool:
    return option.name == "ref" or (option.type == "object" and option.kind == "attribute")
