"""The allowed tools: which a model sees, and whether one of its calls may run."""

from collections.abc import Collection, Sequence
from copy import copy
from itertools import islice
from typing import NoReturn

import jsonschema_rs

from kit.near_names import near_names
from kit.tool_calling.allow_list import callable_names
from kit.tool_calling.conversation import Call
from kit.tool_calling.offer import Offer
from kit.tool_calling.tool_search import SEARCH_TOOL, search_offer

_SHOWN_VIOLATIONS = 5
_VIOLATION_CHARACTERS = 300


class Toolbox:
    def __init__(self, offers: Sequence[Offer]) -> None:
        named = callable_names(offers, reserved=SEARCH_TOOL)
        if hidden := [offer for offer in named if offer.hidden]:
            named.append(search_offer(hidden))

        self.offers = {offer.name: offer for offer in named}
        self._exposed = {offer.name: offer for offer in named if not offer.hidden}
        self._validators: dict[str, jsonschema_rs.Validator] = {}

    def exposing(self, names: Collection[str]) -> "Toolbox":
        narrowed = copy(self)
        narrowed._exposed = {name: o for name, o in self._exposed.items() if name in names}
        return narrowed

    def visible(self, found: Collection[str]) -> dict[str, Offer]:
        """The exposed tools, and the hidden ones that searches have found."""
        return self._exposed | {name: self.offers[name] for name in found if name in self.offers}

    def fault(self, call: Call, found: Collection[str]) -> str | None:
        """Why the call can't run, in words for the model. None if it can."""
        visible = self.visible(found)
        if call.name not in visible:
            near = ", ".join(near_names(call.name, visible))
            absence = f"no tool named '{call.name}' is available"
            return f"{absence} (near: {near})" if near else absence
        return call.fault or self._violations(call)

    def _violations(self, call: Call) -> str | None:
        try:
            errors = islice(
                self._validator(call.name).iter_errors(call.arguments), _SHOWN_VIOLATIONS
            )
            violations = [_violation(error) for error in errors]
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            reason = str(error).partition("\n")[0][:_VIOLATION_CHARACTERS]
            return f"the arguments can't be checked against the tool's schema: {reason}"
        return "invalid arguments: " + "; ".join(violations) if violations else None

    def _validator(self, name: str) -> "jsonschema_rs.Validator":
        if name not in self._validators:
            schema = self.offers[name].input_schema
            self._validators[name] = jsonschema_rs.validator_for(schema, retriever=_refuse_fetch)
        return self._validators[name]


def _refuse_fetch(uri: str) -> NoReturn:
    raise ValueError("kit fetches nothing that a server's schema refers to")


def _violation(error: jsonschema_rs.ValidationError) -> str:
    place = ".".join(map(str, error.instance_path))
    message = error.message
    if len(message) > _VIOLATION_CHARACTERS:
        # The message starts with the value, and ends with what is wrong with it.
        message = "..." + message[-_VIOLATION_CHARACTERS:]
    return f"{place}: {message}" if place else message
