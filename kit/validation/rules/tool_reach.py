"""Rules about tags that select no tool, and tools that no tag selects."""

from collections.abc import Iterator

from kit.near_names import near_names
from kit.semantics.llm_tools.configured import is_known
from kit.semantics.llm_tools.model import AI_TOOL, OLD_TOOLS, Assistant, Tool, Wiring
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, nearest, quoted, rule


@rule("untagged-tool", Level.WARNING)
def untagged_tool(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """A tool has no tags, so every assistant with any tag gets it, and MCP never publishes it.

    ```yaml wrong
    - from:
        uri: ai-tool:get_order?description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml right
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    """
    for tool in wiring.tagged(AI_TOOL, None):
        message = "the tool has no tags, so every assistant with any tag gets it, but MCP does not"
        yield Finding(tool.endpoint.at, message, subject=tool.name.value)


@rule("unmatched-tool-tag", Level.ERROR)
def unmatched_tool_tag(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """A tag of an assistant or of the MCP server selects no tool, and Camel does not warn of it.

    An assistant's tags must match exactly. The server's tags ignore case, and may end in `*`. From
    Camel 4.22, `langchain4j-agent` sees only `ai-tool` routes. This is a warning if kit may not
    see all tools, for example because Java code computes their URIs.

    ```yaml file=tools.camel.yaml
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=order&maxToolIterations=5
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders&maxToolIterations=5
    ```
    """
    if semantics.is_snippet and not wiring.tools:
        return
    # `missing-option` reports these, and their tags may be the ones that seem unmatched.
    if wiring.tagged(OLD_TOOLS, None):
        return

    level = None if wiring.is_complete else Level.WARNING
    for tag, assistant in _unmatched(wiring):
        if tag.value in wiring.stranded_tags:
            continue  # `unknown-component` says why.
        takes = assistant.takes if assistant else AI_TOOL
        other = OLD_TOOLS if takes == AI_TOOL else AI_TOOL
        message = f"no {takes} route has the tag {quoted(tag.value)}"
        if assistant is None:
            message += ", so the MCP server publishes nothing for it"
        elif wiring.tagged(other, tag.value):
            owner = assistant.endpoint.component
            message += f": in {semantics.camel}, {owner} doesn't see {other} routes"
        elif "*" in tag.value:
            message += ": an assistant's tags have no wildcards"
        else:
            message += ", so the model answers without those tools"

        # No fix is made, since another tag hands a model other tools.
        meant = next(iter(near_names(tag.value, wiring.tags(takes))), None)
        yield Finding(tag, message, meant, level=level, subject=tag.value)


def _unmatched(wiring: Wiring) -> Iterator[tuple[Text, Assistant | None]]:
    """Yields each tag that selects nothing with its assistant, or with None for the MCP server."""
    for assistant in wiring.assistants:
        for tag in filter(is_known, assistant.tags):
            if not wiring.tagged(assistant.takes, tag.value):
                yield tag, assistant

    if wiring.server and wiring.server.is_on:
        for pattern in filter(is_known, wiring.server.patterns):
            if not wiring.matching(pattern.value):
                yield pattern, None


@rule("unreachable-tool", Level.WARNING)
def unreachable_tool(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """No assistant and no MCP server selects a tool, so no model is ever offered it.

    `exposed=false` on `langchain4j-tools` is an error: the search finds the tool, but the model
    can never call it.

    ```yaml file=tools.camel.yaml
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?model=small
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?model=small&tags=orders&maxToolIterations=5
    ```
    """
    for tool in wiring.tools:
        exposed = tool.endpoint.value("exposed")
        if exposed and exposed.value.lower() == "false":
            message = f"the model can find a hidden tool, but can't call it in {semantics.camel}"
            yield Finding(exposed, message, level=Level.ERROR, subject=tool.name.value)

    if not _are_all_selectors_known(wiring, semantics):
        return
    lost = _unselected(wiring)
    wanted = [tag.value for assistant in wiring.assistants for tag in assistant.tags]
    wanted += [pattern.value for pattern in wiring.server.patterns] if wiring.server else []

    if wanted:
        for tool in lost:
            tag = tool.tags[0]
            message = f"no assistant or MCP server selects a tag of {quoted(tool.name.value)}"
            meant = nearest(tag.value, wanted)
            yield Finding(tag, message, meant, subject=tool.name.value)
    elif lost and wiring.assistants:
        endpoint = wiring.assistants[0].endpoint
        message = f"{endpoint.component} has no tags, so it gets none of the application's tools"
        yield Finding(endpoint.at, message, f"set tags={lost[0].tags[0].value}")
    elif lost:
        message = "no assistant has tags and there is no MCP server, so no tool is ever offered"
        yield Finding(lost[0].endpoint.at, message)


def _are_all_selectors_known(wiring: Wiring, semantics: Semantics) -> bool:
    server, contents = wiring.server, semantics.contents
    if (
        semantics.is_snippet
        or contents.errors
        or semantics.facts.uses_name("McpServerConfiguration")
    ):
        return False
    # `unpublished-tools` reports a server that is set up wrongly.
    if server and (server.misplaced or not server.patterns or not server.is_on):
        return False
    old = (each for each in wiring.assistants if each.endpoint.component == OLD_TOOLS)
    if any(not each.tags for each in old):
        return False
    tags = [tag for assistant in wiring.assistants for tag in assistant.tags]
    return all(map(is_known, (*tags, *(server.patterns if server else ()))))


def _unselected(wiring: Wiring) -> list[Tool]:
    """Returns the tools that nothing selects, except those that a misspelt tag was meant for."""
    known = [*wiring.tags(AI_TOOL), *wiring.tags(OLD_TOOLS)]
    meant = set()
    for tag, _ in _unmatched(wiring):
        meant.update([tag.value, *near_names(tag.value, known)])
        meant.update(each.value for tool in wiring.matching(tag.value) for each in tool.tags)

    return [
        tool
        for tool in wiring.tools
        if tool.tags and not wiring.callers(tool) and not wiring.is_published(tool)
        if all(is_known(tag) and tag.value not in meant for tag in tool.tags)
    ]
