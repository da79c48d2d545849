"""Applies the allow-lists, and decides which tools a model sees and which calls may run."""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from fnmatch import fnmatchcase
from itertools import islice
from typing import NoReturn

import jsonschema_rs
from msgspec.structs import replace

from kit.errors import UsageError
from kit.near_names import near_names
from kit.tool_calling.available_tools import SEARCH_TOOL, AvailableTool, search_tool
from kit.tool_calling.config import Selection, ServerConfig
from kit.tool_calling.conversation import NAME_CHARACTERS, Call, legal_name
from kit.tools.registry import refuse_unknown

_SHOWN_VIOLATIONS = 5
_VIOLATION_CHARACTERS = 300


def allowed(name: str, tools: Sequence[AvailableTool], config: ServerConfig) -> list[AvailableTool]:
    """Returns the tools of one server that its section of the configuration allows."""
    try:
        tagged = {tag: _matching(names, tools) for tag, names in config.tool_tags.items()}
        marked = [replace(tool, tags=_tags(tool, tagged)) for tool in tools]
        return selected(marked, config)
    except UsageError as error:
        raise UsageError(f"the server '{name}': {error}") from None


def _tags(tool: AvailableTool, tagged: Mapping[str, Collection[str]]) -> tuple[str, ...]:
    """Returns the tool's tags. For a tag in `tool_tags`, the server's claim is ignored."""
    claimed = (tag for tag in tool.tags if tag not in tagged)
    return (*claimed, *(tag for tag, names in tagged.items() if tool.name in names))


def selected(tools: Sequence[AvailableTool], selection: Selection) -> list[AvailableTool]:
    """Returns the tools that pass `tools` and `tags`. An unknown name or tag is an error."""
    refuse_unknown("tag", selection.tags or (), {tag for tool in tools for tag in tool.tags})
    listed = _matching(("*",) if selection.tools is None else selection.tools, tools)
    hidden = _matching(selection.hidden, tools)
    direct = _matching(selection.return_direct, tools)

    # A name that two servers share doesn't say which of their tools the user means.
    counts = Counter(tool.name for tool in tools)
    named = {name for name in selection.tools or () if "*" not in name and counts[name] == 1}
    return [
        replace(
            tool,
            named=tool.named or tool.name in named,
            hidden=tool.hidden or tool.name in hidden,
            return_direct=tool.return_direct or tool.name in direct,
        )
        for tool in tools
        if tool.name in listed
        and (selection.tags is None or not set(selection.tags).isdisjoint(tool.tags))
    ]


def _matching(patterns: Collection[str], tools: Sequence[AvailableTool]) -> set[str]:
    names = {tool.name for tool in tools}
    matching: set[str] = set()
    for pattern in patterns:
        if "*" not in pattern:
            refuse_unknown("tool", [pattern], names)
            matching.add(pattern)
        elif matches := {name for name in names if fnmatchcase(name, pattern)}:
            matching |= matches
        elif pattern != "*":
            raise UsageError(f"no tool matches '{pattern}'")
    return matching


def callable_names(tools: Sequence[AvailableTool], reserved: str) -> list[AvailableTool]:
    """Renames the tools to distinct names that OpenAI accepts. MCP allows more names."""
    counts = Counter([reserved, *(tool.name for tool in tools)])
    renamed = []
    for tool in tools:
        name = tool.name
        if counts[name] > 1 or legal_name(name) != name:
            name = legal_name(f"{tool.server}_{name}" if counts[name] > 1 else name)
            if counts[name]:
                digest = hashlib.sha256(ascii((tool.server, tool.name)).encode()).hexdigest()
                name = f"{name[: NAME_CHARACTERS - 9]}_{digest[:8]}"
            counts[name] += 1
        renamed.append(replace(tool, name=name))
    return renamed


class ToolSet:
    def __init__(self, tools: Sequence[AvailableTool]) -> None:
        named = callable_names(tools, reserved=SEARCH_TOOL)
        if hidden := [tool for tool in named if tool.hidden]:
            named.append(search_tool(hidden))

        self.tools = {tool.name: tool for tool in named}
        self._exposed = {tool.name: tool for tool in named if not tool.hidden}

    def limited_to(self, names: Collection[str]) -> "ToolSet":
        narrowed = copy(self)
        narrowed._exposed = {name: tool for name, tool in self._exposed.items() if name in names}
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
            schema = self.tools[call.name].input_schema
            validator = jsonschema_rs.validator_for(schema, retriever=_refuse_fetch)
            errors = islice(validator.iter_errors(call.arguments), _SHOWN_VIOLATIONS)
            violations = [_violation(error) for error in errors]
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            reason = str(error).partition("\n")[0][:_VIOLATION_CHARACTERS]
            return f"the arguments can't be checked against the tool's schema: {reason}"
        return "invalid arguments: " + "; ".join(violations) if violations else None


def _refuse_fetch(uri: str) -> NoReturn:
    raise ValueError("kit fetches nothing that a server's schema refers to")


def _violation(error: jsonschema_rs.ValidationError) -> str:
    place = ".".join(map(str, error.instance_path))
    message = error.message
    if len(message) > _VIOLATION_CHARACTERS:
        # The message starts with the value, and ends with what is wrong with it.
        message = "..." + message[-_VIOLATION_CHARACTERS:]
    return f"{place}: {message}" if place else message
