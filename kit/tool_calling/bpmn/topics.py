"""The loop's steps as external tasks: which variables each one reads, and which it writes."""

from typing import Any

import msgspec

from kit.errors import UnavailableError, UsageError
from kit.plain_text import plain
from kit.tool_calling.bpmn.engine import Engine, Task
from kit.tool_calling.conversation import (
    Call,
    CallObserver,
    Conversation,
    Outcome,
    Verdict,
    new_conversation,
)
from kit.tool_calling.loop import Loop
from kit.tool_calling.model import call_from

_FETCH, _DECIDE, _EXECUTE = "wanaku-tools-fetch", "llm-decision", "wanaku-tool-execute"
_STATE = "kitConversation"
_STARTED = "kitToolStarted"
_CEILING = "maxToolIterations"

TOPICS = {
    _FETCH: (_CEILING,),
    _DECIDE: ("userRequest", "availableTools", "toolResult", "toolError", _CEILING, _STATE),
    _EXECUTE: ("toolName", "toolArgs", "availableTools", _STATE, _STARTED),
}

Values = dict[str, object]


class Steps:
    """A step raises UnavailableError if another attempt may work, and UsageError if not."""

    def __init__(self, loop: Loop, engine: Engine) -> None:
        self._loop = loop
        self._engine = engine

    async def take(self, task: Task) -> Values:
        steps = {_FETCH: self._list_tools, _DECIDE: self._decide, _EXECUTE: self._execute}
        return await steps[task.topic_name](task)

    async def _list_tools(self, task: Task) -> Values:
        tools = [
            {"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema}
            for tool in self._loop.tool_set.visible(()).values()
        ]
        return {"availableTools": tools, _CEILING: await self._ceiling(task), _STATE: None}

    async def _decide(self, task: Task) -> Values:
        """Hands out a reply's calls one at a time, and asks the model when none is left."""
        loop = await self._narrowed(task)
        question = await self._read(task, "userRequest", str)
        if not (question and question.strip()):
            raise UsageError("the variable userRequest is missing or blank")

        conversation: Conversation | None = await self._read(task, _STATE, Conversation)
        if conversation is None or conversation.messages[0].content != plain(question):
            conversation = new_conversation(question)
        if conversation.pending:
            outcome = await self._outcome(task, conversation.pending[0])
            conversation = conversation.answered(outcome, loop.limits.max_result_bytes)

        ceiling = await self._ceiling(task)
        while conversation.ending is None:
            if not conversation.pending:
                conversation = await loop.decide(conversation, ceiling)
            elif refusal := await loop.refusal(
                conversation.pending[0], conversation.found, CallObserver()
            ):
                # The process never sees a call that may not run, whoever serves its next task.
                conversation = conversation.answered(refusal, loop.limits.max_result_bytes)
            else:
                break
        return _decision(conversation)

    async def _execute(self, task: Task) -> Values:
        """Validates and runs the call, which the process may have changed or invented."""
        loop = await self._narrowed(task)
        name = await self._read(task, "toolName", str) or ""
        call = call_from(task.id, name, await self._read(task, "toolArgs", Any))
        conversation: Conversation | None = await self._read(task, _STATE, Conversation)

        found = conversation.found if conversation else ()
        outcome = await loop.refusal(call, found, CallObserver())
        if outcome is None:
            tool = loop.tool_set.tools[name]
            if not (tool.read_only or tool.idempotent):
                await self._claim(task, name)
            outcome = await loop.execute(call)

        if outcome.verdict is Verdict.LOST:
            raise UnavailableError(f"{name}: {outcome.text}")
        if outcome.verdict is not Verdict.OK:
            return {"toolResult": None, "toolError": outcome.text}

        values: Values = {"toolResult": outcome.text, "toolError": None}
        if conversation and outcome.found:
            values[_STATE] = msgspec.json.encode(conversation.with_found_tools(outcome.found))
        return values

    async def _claim(self, task: Task, tool: str) -> None:
        """Records in the engine that the tool is about to run, unless it may have run already."""
        if await self._read(task, _STARTED, str) == task.id:
            raise UsageError(
                f"{tool} is not idempotent, and an earlier attempt may have run it. To run it "
                f"again, delete the variable {_STARTED} and give the task a retry; otherwise "
                "complete the task with toolResult or toolError"
            )
        await self._engine.note(task, _STARTED, task.id)
        # If the lock is still ours now, whoever gets the task next gets the note with it.
        await self._engine.extend_lock(task)

    async def _outcome(self, task: Task, call: Call) -> Outcome:
        if (error := await self._read(task, "toolError", str)) is not None:
            return Outcome(call, Verdict.ERROR, error)
        result = await self._read(task, "toolResult", Any)
        text = result if isinstance(result, str) else msgspec.json.encode(result).decode()
        return Outcome(call, Verdict.OK, text)

    async def _narrowed(self, task: Task) -> Loop:
        """Applies `availableTools`, with which a process can remove tools but not add any."""
        available = await self._read(task, "availableTools", list[dict[str, Any]])
        if available is None:
            return self._loop
        return self._loop.limited_to({str(tool.get("name")) for tool in available})

    async def _ceiling(self, task: Task) -> int:
        """Returns the iteration limit, which a process can lower but not raise."""
        own = self._loop.limits.max_tool_iterations
        asked: int | None = await self._read(task, _CEILING, int)
        return own if asked is None else min(own, asked)

    async def _read(self, task: Task, name: str, kind: Any) -> Any:
        """Returns the variable as a `kind`, or None. A string may hold it as JSON."""
        try:
            value = await self._engine.value(task, name)
            if isinstance(value, str) and kind not in (str, Any):
                return msgspec.json.decode(value, type=kind)
            return None if value is None else msgspec.convert(value, kind)
        except (ValueError, msgspec.DecodeError) as error:
            raise UsageError(f"the variable {name} can't be read: {error}") from None


def _decision(conversation: Conversation) -> Values:
    ending = conversation.ending
    call = None if ending else conversation.pending[0]
    return {
        "requiresTool": call is not None,
        "toolName": call and call.name,
        "toolArgs": call and call.arguments,
        "queuedCalls": len(conversation.pending[1:]),
        "finalAnswer": ending and ending.text,
        "stop": ending and ending.stop.value,
        _STATE: None if ending else msgspec.json.encode(conversation),
    }
