"""The loop with a memory: one conversation for each id."""

import asyncio
from weakref import WeakValueDictionary

import anyio
from msgspec.structs import replace

from kit.tool_calling.conversation import Conversation, Message, Onlooker, Stop, asking, clipped
from kit.tool_calling.loop import Loop
from kit.tool_calling.memory import Memory, Turn


class Assistant:
    def __init__(self, loop: Loop, memory: Memory) -> None:
        self._loop = loop
        self._memory = memory
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def answer(self, memory_id: str, question: str) -> Conversation:
        """Questions with one id are taken one at a time, in the order in which they came."""
        async with self._locks.setdefault(memory_id, asyncio.Lock()):
            turns = await anyio.to_thread.run_sync(self._memory.recall, memory_id)
            history = [message for turn in turns for message in turn.messages]
            found = [name for turn in turns for name in turn.found]

            finished = await self._loop.run(asking(question, history, found), Onlooker())
            if turn := self._turn(finished, len(history)):
                await anyio.to_thread.run_sync(self._memory.remember, memory_id, turn)
            return finished

    def _turn(self, finished: Conversation, start: int) -> Turn | None:
        """Even with no answer a turn is kept if it called tools, since what they did stays done."""
        assert finished.ending
        if not (finished.ending.is_answer or finished.outcomes):
            return None

        text = finished.ending.text if finished.ending.is_answer else "[no answer]"
        messages = list(finished.messages[start:])
        # The model's own answer is the last message, and may carry its reasoning.
        last = messages.pop() if finished.ending.stop is Stop.ANSWER else Message("assistant", None)
        closing = replace(last, content=clipped(text, self._loop.limits.max_result_bytes))
        found = tuple(name for outcome in finished.outcomes for name in outcome.found)
        return Turn((*messages, closing), found)
