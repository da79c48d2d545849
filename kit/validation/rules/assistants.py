"""Rules about an assistant's tool-calling loop and its memory."""

import re
from collections.abc import Iterator

from kit.routes.effects import Part
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.mentions import count_setters
from kit.semantics.flow.names import Others, Presence
from kit.semantics.llm_tools.model import AGENT, OPENAI, Assistant, Wiring
from kit.semantics.model import Semantics
from kit.sources.text import Text
from kit.validation.report import Level
from kit.validation.rule import Finding, quoted, rule

_MEMORY_ID = "CamelLangChain4jAgentMemoryId"


def _runs_tools(assistant: Assistant) -> bool:
    """Whether it is an `openai` endpoint that runs the loop by itself."""
    endpoint = assistant.endpoint
    is_chat = endpoint.component == OPENAI and endpoint.is_set_to("operation", "chat-completion")
    has_tools = bool(assistant.tags or assistant.connections)
    return is_chat and has_tools and not endpoint.is_set_to("autoToolExecution", "false")


@rule("tool-iterations", Level.ERROR)
def tool_iterations(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """`maxToolIterations` is too low for the model to answer. If it is unset, this is a warning.

    The option counts model calls, so N allows N-1 rounds of tool calls. The value 1 only works
    with `returnDirect` tools.

    ```yaml file=tools.camel.yaml
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders&maxToolIterations=1
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders&maxToolIterations=5
    ```
    """
    for assistant in filter(_runs_tools, wiring.assistants):
        limits = assistant.endpoint.values("maxToolIterations")
        openai = semantics.component(OPENAI)
        if not limits and openai and (option := openai.options.get("maxToolIterations")):
            message = f"one message can cost {option.default_value} model calls"
            advice = "set maxToolIterations"
            yield Finding(assistant.endpoint.at, message, advice, level=Level.WARNING)

        for limit in limits:
            if re.fullmatch(r"0+|-[0-9]+", limit.value):
                message = f"with maxToolIterations={limit.value}, Camel fails before any model call"
                yield Finding(limit, message)
            elif limit.value == "1":
                yield from _single_call(limit, assistant, wiring)


def _single_call(limit: Text, assistant: Assistant, wiring: Wiring) -> Iterator[Finding]:
    tools = wiring.selected_by(assistant)
    given = (value.value for tool in tools for value in tool.endpoint.values("returnDirect"))
    if all(value.lower() == "false" for value in given):
        is_sure = wiring.is_complete and not assistant.connections
        message = (
            "maxToolIterations counts model calls, so with 1 a tool runs and then the exchange "
            "fails, unless the tool has returnDirect"
        )
        yield Finding(limit, message, "allow at least 2", None, None if is_sure else Level.WARNING)


@rule("leaked-tool-error", Level.WARNING)
def leaked_tool_error(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """`toolExecutionErrorStrategy=repromptModel` sends exceptions' text to the model's provider.

    That text can hold SQL, addresses and customers' data.

    ```yaml file=tools.camel.yaml
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders&toolExecutionErrorStrategy=repromptModel
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders
    ```
    """
    for assistant in wiring.assistants:
        for strategy in assistant.endpoint.values("toolExecutionErrorStrategy"):
            if strategy.value.lower() == "repromptmodel":
                message = "the text of a tool's exception is sent to the model's provider as it is"
                yield Finding(strategy, message, "catch it in the tool and return a safe message")


@rule("ineffective-tool-option", Level.WARNING)
def ineffective_tool_option(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """`streaming` is set while tools run automatically, or `searchable` without `toolSearch`.

    Camel ignores the option.

    ```yaml file=tools.camel.yaml
    - from:
        uri: ai-tool:get_order?tags=orders&description=Shows an order
        steps: [setBody: {constant: done}]
    ```
    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders&streaming=true
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?tags=orders
    ```
    """
    for assistant in filter(_runs_tools, wiring.assistants):
        for streaming in assistant.endpoint.values("streaming"):
            if streaming.value.lower() == "true":
                yield Finding(streaming, "openai doesn't stream while it runs tools itself")

    for tool in wiring.tools:
        name, callers = tool.name.value, wiring.callers(tool)
        searchable = tool.endpoint.value("searchable")
        switches = (each for caller in callers for each in caller.endpoint.values("toolSearch"))
        is_unsearched = callers and all(each.value.lower() == "false" for each in switches)
        if searchable and searchable.value.lower() == "true" and is_unsearched:
            message = f"{quoted(name)} stays visible, because no assistant has toolSearch=true"
            yield Finding(searchable, message, subject=name)


@rule("conversation-memory", Level.WARNING)
def conversation_memory(wiring: Wiring, semantics: Semantics) -> Iterator[Finding]:
    """An assistant's memory is wiped on each call, has no id, or is shared by all users.

    `openai` clears the history whenever `systemMessage` is set. A `langchain4j-agent` with memory
    needs the header `CamelLangChain4jAgentMemoryId`, with a different value for each conversation.

    ```yaml wrong
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?conversationMemory=true&systemMessage=Be brief
    ```
    ```yaml right
    - from:
        uri: direct:ask
        steps:
          - to: openai:chat-completion?conversationMemory=true
    ```
    """
    for assistant in wiring.assistants:
        endpoint = assistant.endpoint
        prompt = endpoint.value("systemMessage")
        if prompt and prompt.value and endpoint.is_set_to("conversationMemory", "true"):
            message = "systemMessage wipes the history that conversationMemory keeps, on each call"
            yield Finding(prompt, message, subject="systemMessage")
        elif endpoint.component == AGENT and _has_memory(assistant, semantics):
            yield from _memory_id(assistant, semantics)


def _has_memory(assistant: Assistant, semantics: Semantics) -> bool:
    reference = assistant.endpoint.value("agent")
    name = reference.value.removeprefix("#").removeprefix("bean:") if reference else ""
    java_type = semantics.bean_types.get(name) or ""
    if java_type.endswith(("AgentWithMemory", "AgentWithoutMemory")):
        return java_type.endswith("AgentWithMemory")

    # Otherwise only an application with no other kind of agent proves it.
    facts = semantics.facts_for(assistant.endpoint.at)
    has_memory = facts.uses_name("AgentWithMemory", "ChatMemoryProvider")
    return has_memory and not facts.uses_name("AgentWithoutMemory")


def _memory_id(assistant: Assistant, semantics: Semantics) -> Iterator[Finding]:
    visit = assistant.endpoint.visit
    flow = flow_at(visit, semantics)
    state = flow.before(visit)
    header = state.headers.get(_MEMORY_ID)
    if header.presence in (Presence.SET, Presence.PERHAPS) and not header.is_from_component:
        setter = flow.step_of(header.value.cause)
        value = setter.step.children[0].value if setter and setter.step.children else None
        if value and header.value.constant is not None and state.has_sender:
            message = "the memory id is a constant, so all users share one history"
            yield Finding(value, message, subject=_MEMORY_ID)
        return

    is_open = state.properties.others is not Others.NOBODY
    is_handed_on = is_open and count_setters(semantics, Part.HEADER, _MEMORY_ID)
    facts = semantics.facts_for(assistant.endpoint.at)
    is_in_code = facts.uses_name("MEMORY_ID", "MemoryId", "AiAgentBody")
    if not (is_handed_on or is_in_code or facts.has_string(_MEMORY_ID) or semantics.is_snippet):
        message = f"an agent with memory fails unless the header {_MEMORY_ID} is set"
        yield Finding(assistant.endpoint.at, message, subject=_MEMORY_ID)
