"""The messages of one question in the chat-completions format, and the ways it can end."""

import re
import sys
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, Literal

from msgspec.structs import replace

from kit.plain_text import plain
from kit.record import Record

NAME_CHARACTERS = 64


class Function(Record, frozen=True):
    name: str
    arguments: str
    """A JSON object."""


class WireCall(Record, frozen=True, rename=None):
    id: str
    type: Literal["function"]
    function: Function
    extra_content: Any = None
    """Gemini puts a signature here, and refuses a history that lacks it."""


class Message(Record, frozen=True, rename=None):
    role: Literal["system", "user", "assistant", "tool"]
    content: str | None
    tool_calls: tuple[WireCall, ...] = ()
    tool_call_id: str | None = None

    # Providers name a model's reasoning differently, and want it back exactly as they gave it.
    reasoning: Any = None
    reasoning_content: Any = None
    reasoning_details: Any = None

    author: str | None = None
    """The fingerprint of the model that wrote it. Earlier releases of kit didn't store one."""

    def without_reasoning(self) -> "Message":
        """Returns the message without the fields that only its author's provider understands."""
        calls = tuple(replace(call, extra_content=None) for call in self.tool_calls)
        return Message(self.role, self.content, calls, self.tool_call_id)


class Call(Record, frozen=True):
    """A model's request for a tool."""

    id: str
    name: str
    arguments: dict[str, Any]
    fault: str | None = None
    """Why the call can't run, whichever tool it names."""


class Verdict(StrEnum):
    OK = "ok"
    ERROR = "error"
    """The tool ran, and said that it failed."""

    REFUSED = "refused"
    """The tool didn't run."""

    LOST = "lost"
    """No answer came, so the tool may or may not have run."""


class Outcome(Record, frozen=True):
    call: Call
    verdict: Verdict
    text: str
    found: tuple[str, ...] = ()
    """The hidden tools that a search made callable."""


class Stop(StrEnum):
    ANSWER = "answer"
    RETURN_DIRECT = "return-direct"
    CEILING = "ceiling"
    TIME_LIMIT = "time-limit"
    NO_ANSWER = "no-answer"
    MODEL_FAILED = "model-failed"


class Ending(Record, frozen=True):
    stop: Stop
    text: str
    """The answer, or why there is none."""

    @property
    def is_answer(self) -> bool:
        return self.stop in (Stop.ANSWER, Stop.RETURN_DIRECT)


class Conversation(Record, frozen=True):
    """All that the loop knows between two steps, so that another process can take the next."""

    messages: tuple[Message, ...]
    found: tuple[str, ...] = ()
    iterations: int = 0
    batch: tuple[Call, ...] = ()
    """The calls of the model's last reply."""

    outcomes: tuple[Outcome, ...] = ()
    ending: Ending | None = None

    @property
    def pending(self) -> tuple[Call, ...]:
        answered = {outcome.call.id for outcome in self.outcomes}
        return tuple(call for call in self.batch if call.id not in answered)

    def with_found_tools(self, names: tuple[str, ...]) -> "Conversation":
        return replace(self, found=tuple(dict.fromkeys((*self.found, *names))))

    def answered(self, outcome: Outcome, max_bytes: int) -> "Conversation":
        prefix = "" if outcome.verdict is Verdict.OK else "Error: "
        content = clipped(prefix + outcome.text, max_bytes)
        return replace(
            self.with_found_tools(outcome.found),
            messages=(*self.messages, Message("tool", content, tool_call_id=outcome.call.id)),
            outcomes=(*self.outcomes, outcome),
        )

    def ended(self, stop: Stop, text: str) -> "Conversation":
        return replace(self, ending=Ending(stop, text))


class CallObserver:
    """Is told about each call, and asked to confirm some. This base class confirms none."""

    def starting(self, call: Call) -> None:
        pass

    def finished(self, outcome: Outcome) -> None:
        pass

    async def confirms(self, call: Call) -> bool:
        advice = "it is not read-only, and nobody can confirm it; name it in the allow-list"
        print(f"kit: {call.name} was not run: {advice}", file=sys.stderr, flush=True)
        return False


def new_conversation(
    question: str, history: Sequence[Message] = (), found: Sequence[str] = ()
) -> Conversation:
    return Conversation((*history, Message("user", plain(question))), tuple(found))


def legal_name(name: str) -> str:
    """Returns a tool name that OpenAI accepts, both in the tool list and in the history."""
    return re.sub("[^A-Za-z0-9_-]", "_", name)[:NAME_CHARACTERS] or "_"


def clipped(text: str, max_bytes: int) -> str:
    """Returns the text without control characters, cut to the limit with a note if needed."""
    encoded = plain(text).encode()
    if len(encoded) <= max_bytes:
        return encoded.decode()
    note = f"\n[cut: the result has {len(encoded)} bytes]"
    return encoded[: max_bytes - len(note)].decode(errors="ignore") + note


class CallReport(Record, frozen=True):
    name: str
    arguments: dict[str, Any]
    status: Verdict
    result: str


def reported(outcome: Outcome) -> CallReport:
    return CallReport(outcome.call.name, outcome.call.arguments, outcome.verdict, outcome.text)
