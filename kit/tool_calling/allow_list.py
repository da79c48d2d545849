"""Applies the configuration to what the servers have. Nothing later can add to the result."""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase

from msgspec.structs import replace

from kit.errors import UsageError
from kit.tool_calling.available_tools import AvailableTool
from kit.tool_calling.config import Selection, ServerConfig
from kit.tool_calling.conversation import NAME_CHARACTERS, legal_name
from kit.tools.registry import refuse_unknown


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
