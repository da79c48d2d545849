"""Rules about a tool's name, description and hints."""

import re
from collections.abc import Iterator

from kit.semantics.llm_tools.configured import is_known
from kit.semantics.llm_tools.model import AI_TOOL, Wiring
from kit.semantics.model import Semantics
from kit.validation.clashes import Claim, clashes
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule

_LEGAL_NAME = r"[A-Za-z0-9_-]{1,64}"
_LIMIT = "OpenAI rejects the whole request unless it is 1 to 64 letters, digits, '_' or '-'"
_SEARCH_TOOL = "tool_search_tool"


@rule("invalid-tool-name", Level.ERROR)
def invalid_tool_name(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """A tool's name is not 1 to 64 letters, digits, `_` or `-`, so OpenAI rejects every request.

    This is a warning if only MCP offers the tool, or if `langchain4j-tools` makes the name from
    the description. With `toolSearch`, the name `tool_search_tool` is reserved.

    ```yaml wrong
    - from:
        uri: ai-tool:orders.get?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    """
    for tool in wiring.tools:
        name, callers = tool.name, wiring.callers(tool)
        is_searched = any(each.endpoint.is_set_to("toolSearch", "true") for each in callers)
        if name.value == _SEARCH_TOOL and is_searched:
            message = f"'{_SEARCH_TOOL}' is the name of the tool that toolSearch adds"
            yield Finding(name, message, subject=name.value)
        elif re.fullmatch(_LEGAL_NAME, name.value) or not is_known(name) or not name.value:
            continue
        elif tool.is_old and not tool.endpoint.value("name"):
            message = f"the description makes the tool's name {quoted(name.value)}, and {_LIMIT}"
            advice = "set name, or shorten the description to plain words"
            yield Finding(name, message, advice, level=Level.WARNING, subject=name.value)
        else:
            level = Level.WARNING if wiring.is_published(tool) and not callers else None
            message = f"the tool's name is {quoted(name.value)}, and {_LIMIT}"
            legal = re.sub(r"[^A-Za-z0-9_-]", "_", name.value)[:64]
            yield Finding(name, message, legal, level=level, subject=name.value)


@rule("duplicate-tool", Level.ERROR)
def duplicate_tool(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """Two tools have the same name.

    If they have the same tag or no tags, Camel fails to start. If one assistant or the MCP server
    selects both through different tags, one of the two is lost.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    - from:
        uri: ai-tool:get_order?tags=orders&description=Lists orders
        steps: [setBody: {constant: done}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    - from:
        uri: ai-tool:list_orders?tags=orders&description=Lists orders
        steps: [setBody: {constant: done}]
    ```
    """
    selections = [(tools, "so Camel fails to start") for tools in wiring.groups(AI_TOOL)]
    selections += [
        (wiring.selected_by(each), f"and {each.endpoint.component} only gets one of the two")
        for each in wiring.assistants
        if each.takes == AI_TOOL
    ]
    selections.append((wiring.published, "and the MCP server only publishes one of the two"))

    reported: set[frozenset[int]] = set()
    for tools, outcome in selections:
        by_name: dict[str, list[Claim]] = {}
        for tool in (each for each in tools if is_known(each.name)):
            by_name.setdefault(tool.name.value, []).append((tool.name, tool.endpoint.visit))

        for _, clash in clashes(by_name, semantics):
            if (pair := frozenset((id(clash.at), id(clash.other)))) not in reported:
                reported.add(pair)
                name, place = clash.at.value, f"{clash.other.source.path.name}:{clash.other.line}"
                message = f"there is another tool {quoted(name)} at {place}, {outcome}"
                yield Finding(clash.at, message, subject=name)


@rule("undescribed-tool", Level.WARNING)
def undescribed_tool(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """A tool has no description, so the model sees only its name.

    For `langchain4j-tools` this is an error, since the route fails to start.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order?tags=orders
        steps: [setBody: {constant: done}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    """
    for tool in wiring.tools:
        endpoint = tool.endpoint
        if any(each.value.strip() for each in endpoint.values("description")):
            continue
        if not tool.is_old:
            message = "the tool has no description, so the model sees only its name"
            yield Finding(endpoint.at, message, subject=tool.name.value)
        elif not endpoint.value("camelToolParameter"):
            message = f"{endpoint.component} needs a description to start a tool"
            yield Finding(endpoint.at, message, level=Level.ERROR)


@rule("misleading-tool-hint", Level.WARNING)
def misleading_tool_hint(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """A tool is marked read-only, but is also marked destructive or has a step that writes.

    Clients may run it without asking. kit also checks the routes it calls with `direct` or `seda`.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order&readOnlyHint=true
        steps: [to: "sql:delete from orders"]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order&readOnlyHint=true
        steps: [to: "sql:select * from orders"]
    ```
    """
    for tool in wiring.tools:
        hint = tool.endpoint.value("readOnlyHint")
        if hint is None or hint.value.lower() != "true":
            continue
        if tool.endpoint.is_set_to("destructiveHint", "true"):
            contradiction = "is also marked destructive"
        elif tool.writer:
            uri = tool.writer.endpoint.uri
            contradiction = f"writes with {tool.writer.scheme} at {uri.source.path.name}:{uri.line}"
        else:
            continue
        message = f"a client may run a read-only tool without asking, but this one {contradiction}"
        yield Finding(hint, message, subject=tool.name.value)
