"""The allowed tools: which a model sees, and whether one of its calls may run."""

from collections.abc import Collection, Sequence
from copy import copy
from itertools import islice
from typing import NoReturn

import jsonschema_rs

from kit.near_names import near_names
from kit.tool_calling.allow_list import callable_names
from kit.tool_calling.available_tools import AvailableTool
from kit.tool_calling.conversation import Call
from kit.tool_calling.tool_search import SEARCH_TOOL, search_tool

_SHOWN_VIOLATIONS = 5
_VIOLATION_CHARACTERS = 300


class ToolSet:
    def __init__(self, tools: Sequence[AvailableTool]) -> None:
        named = callable_names(tools, reserved=SEARCH_TOOL)
        if hidden := [tool for tool in named if tool.hidden]:
            named.append(search_tool(hidden))

        self.tools = {tool.name: tool for tool in named}
        self._exposed = {tool.name: tool for tool in named if not tool.hidden}
        self._validators: dict[str, jsonschema_rs.Validator] = {}

    def limited_to(self, names: Collection[str]) -> "ToolSet":
        narrowed = copy(self)
        narrowed._exposed = {name: o for name, o in self._exposed.items() if name in names}
        return narrowed

    def visible(self, found: Collection[str]) -> dict[str, AvailableTool]:
        """Returns the exposed tools, and the hidden ones that searches have found."""
        return self._exposed | {name: self.tools[name] for name in found if name in self.tools}

    def refusal_reason(self, call: Call, found: Collection[str]) -> str | None:
        """Returns a message for the model if the call can't run, or else None."""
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
            schema = self.tools[name].input_schema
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
