"""The bounded loop: ask the model, run the tools that it calls, and ask again."""

from collections.abc import Collection
from copy import copy

import anyio
from msgspec.structs import replace

from kit.errors import UnavailableError
from kit.tool_calling.available_tools import found_by
from kit.tool_calling.config import Limits
from kit.tool_calling.conversation import (
    Call,
    CallObserver,
    Conversation,
    Message,
    Outcome,
    Stop,
    Verdict,
    clipped,
)
from kit.tool_calling.model import Model
from kit.tool_calling.tool_set import ToolSet

# This many calls beyond the limit each get a refusal. Any further calls are dropped.
_REFUSED_CALLS = 64
_MAX_DIRECT_BYTES = 4 * 1024 * 1024


class Loop:
    """`run` answers a question. A process engine drives `decide` and `execute` itself."""

    def __init__(self, model: Model, tool_set: ToolSet, limits: Limits, system_prompt: str) -> None:
        self.tool_set = tool_set
        self.limits = limits
        self._model = model
        self._system = (Message("system", system_prompt),) if system_prompt else ()

    def limited_to(self, names: Collection[str]) -> "Loop":
        """Returns a copy of the loop that exposes only the named tools."""
        narrowed = copy(self)
        narrowed.tool_set = self.tool_set.limited_to(names)
        return narrowed

    async def run(self, conversation: Conversation, observer: CallObserver) -> Conversation:
        """Runs the conversation to its ending. Every call in it gets a result."""
        outcomes: dict[str, Outcome] = {}
        with anyio.move_on_after(self.limits.total_seconds):
            while conversation.ending is None:
                try:
                    conversation = await self.decide(conversation, self.limits.max_tool_iterations)
                except UnavailableError as error:
                    return conversation.ended(Stop.MODEL_FAILED, str(error))

                await self._execute_batch(conversation, observer, outcomes)
                conversation = self._answered(conversation, outcomes)
            return conversation

        return self._answered(conversation, outcomes).ended(
            Stop.TIME_LIMIT, f"stopped at the time limit of {self.limits.total_seconds:g} s"
        )

    async def decide(self, conversation: Conversation, ceiling: int) -> Conversation:
        """Adds an ending or the next calls to the conversation. Raises UnavailableError."""
        at_ceiling = f"stopped at the ceiling of {ceiling} tool iterations, with no answer"
        last = conversation.outcomes[len(conversation.outcomes) - len(conversation.batch) :]
        # As in Camel, the whole batch must be return-direct, and must have succeeded.
        if last and all(o.verdict is Verdict.OK and self._is_direct(o.call) for o in last):
            return conversation.ended(Stop.RETURN_DIRECT, "\n".join(o.text for o in last))
        if conversation.iterations >= ceiling:
            return conversation.ended(Stop.CEILING, at_ceiling)

        tools = list(self.tool_set.visible(conversation.found).values())
        most = self.limits.max_calls_per_turn
        messages = (*self._system, *conversation.messages)
        reply = await self._model.reply(messages, tools, most + _REFUSED_CALLS)
        conversation = replace(conversation, iterations=conversation.iterations + 1, batch=())

        if reply.cut:
            return conversation.ended(Stop.NO_ANSWER, reply.cut)
        replied = replace(conversation, messages=(*conversation.messages, reply.message))
        if not reply.calls:
            if (answer := reply.message.content or "").strip():
                return replied.ended(Stop.ANSWER, answer)
            return conversation.ended(Stop.NO_ANSWER, "the model's reply was empty")
        if conversation.iterations == ceiling and not all(map(self._is_direct, reply.calls)):
            # Camel runs these calls, though nobody will read their results.
            return conversation.ended(Stop.CEILING, at_ceiling)

        surplus = f"not run: one reply can make at most {most} calls"
        batch = (*reply.calls[:most], *(replace(c, fault=surplus) for c in reply.calls[most:]))
        return replace(replied, batch=batch)

    async def refusal(
        self, call: Call, found: Collection[str], observer: CallObserver
    ) -> Outcome | None:
        """Returns the outcome of a call that is refused, or None if the call may run."""
        reason = self.tool_set.refusal_reason(call, found)
        needs_confirmation = not reason and self.tool_set.tools[call.name].needs_confirmation
        if needs_confirmation and not await observer.confirms(call):
            reason = f"not run: '{call.name}' is not read-only, and the user has not confirmed it"
        return Outcome(call, Verdict.REFUSED, reason) if reason else None

    async def execute(self, call: Call) -> Outcome:
        """Runs a call exactly once. The caller must have checked `refusal` first."""
        tool = self.tool_set.tools[call.name]
        seconds = self.limits.tool_timeout_seconds
        with anyio.move_on_after(seconds):
            verdict, text = await tool.run(call.arguments)
            found = found_by(call.name, text) if verdict is Verdict.OK else ()
            if not (tool.return_direct and verdict is Verdict.OK):
                text = clipped(text, self.limits.max_result_bytes)
            elif (size := len(text.encode())) > _MAX_DIRECT_BYTES:
                verdict = Verdict.ERROR
                text = f"it ran, but its {size} bytes are too many to return"
            return Outcome(call, verdict, text, found)
        return Outcome(call, Verdict.LOST, f"timed out after {seconds:g} s; it may still have run")

    async def _execute_batch(
        self, conversation: Conversation, observer: CallObserver, outcomes: dict[str, Outcome]
    ) -> None:
        """Runs the pending calls. Each outcome is stored at once, so a time-out loses none."""

        async def settle(call: Call) -> None:
            observer.starting(call)
            outcome = await self.refusal(call, conversation.found, observer)
            if outcome is None:
                late = "the time limit came first; it may still have run"
                outcomes[call.id] = Outcome(call, Verdict.LOST, late)
                outcome = await self.execute(call)
            outcomes[call.id] = outcome
            observer.finished(outcome)

        calls = conversation.pending
        tools = [self.tool_set.tools.get(call.name) for call in calls]
        if all(tool is None or tool.read_only for tool in tools):
            async with anyio.create_task_group() as tasks:
                for call in calls:
                    tasks.start_soon(settle, call)
        else:
            # A change can matter to the calls after it.
            for call in calls:
                await settle(call)

    def _answered(self, conversation: Conversation, outcomes: dict[str, Outcome]) -> Conversation:
        for call in conversation.pending:
            late = Outcome(call, Verdict.REFUSED, "not run: the time limit came first")
            outcome = outcomes.get(call.id, late)
            conversation = conversation.answered(outcome, self.limits.max_result_bytes)
        return conversation

    def _is_direct(self, call: Call) -> bool:
        tool = self.tool_set.tools.get(call.name)
        return tool is not None and tool.return_direct
