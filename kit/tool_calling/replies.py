"""Reads a chat completion, allowing for the ways in which real servers differ."""

import secrets
from collections.abc import Collection
from typing import Any

import msgspec

from kit.record import Record
from kit.tool_calling.conversation import Call, Function, Message, WireCall, legal_name

# This is longer than any legal name, so cutting a name can't make it legal.
_SHOWN_NAME_CHARACTERS = 100

_CUTS = {
    "length": "the reply was cut at the model's token limit",
    "content_filter": "the reply was cut by the provider's content filter",
}


class _Function(Record, frozen=True):
    name: str | None = None
    arguments: Any = None


class _Call(Record, frozen=True, rename=None):
    id: Any = None
    function: _Function | None = None
    extra_content: Any = None


class _Part(Record, frozen=True):
    text: str = ""


class _Message(Record, frozen=True, rename=None):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None
    reasoning_details: Any = None
    tool_calls: list[_Call] | None = None


class _Choice(Record, frozen=True, rename=None):
    message: _Message | None = None
    finish_reason: str | None = None


class _Completion(Record, frozen=True):
    choices: list[_Choice]


class Reply(Record, frozen=True):
    message: Message
    """The message for the history, in a form that a server accepts back."""

    calls: tuple[Call, ...] = ()
    cut: str | None = None
    """Why the reply is incomplete, if it is."""


def read_reply(body: bytes, used_ids: Collection[str], most_calls: int) -> Reply:
    """Parses a completion, keeping up to `most_calls` calls. Raises msgspec.DecodeError."""
    choices = msgspec.json.decode(body, type=_Completion).choices
    choice = choices[0] if choices else _Choice()
    message = choice.message or _Message()

    content = message.content or message.refusal
    if isinstance(content, list):
        content = "".join(part.text for part in content)
    if cut := _CUTS.get(choice.finish_reason or ""):
        # Arguments that were cut short can still parse, and then mean something else.
        return Reply(Message("assistant", content), cut=cut)

    taken = set(used_ids)
    calls, echoed = [], []
    for raw in (message.tool_calls or ())[:most_calls]:
        call = _call(raw, taken)
        taken.add(call.id)
        calls.append(call)
        function = Function(legal_name(call.name), msgspec.json.encode(call.arguments).decode())
        echoed.append(WireCall(call.id, "function", function, raw.extra_content))

    kept = Message(
        "assistant",
        content,
        tuple(echoed),
        reasoning=message.reasoning,
        reasoning_content=message.reasoning_content,
        reasoning_details=message.reasoning_details,
    )
    return Reply(kept, tuple(calls))


def _call(raw: _Call, taken: Collection[str]) -> Call:
    # Mistral's templates want an id of exactly nine letters or digits.
    is_usable = isinstance(raw.id, str) and raw.id and raw.id not in taken
    call_id = raw.id if is_usable else secrets.token_hex(5)[:9]

    function = raw.function or _Function()
    name = (function.name or "unnamed")[:_SHOWN_NAME_CHARACTERS]
    return call_from(call_id, name, function.arguments)


def call_from(call_id: str, name: str, arguments: object) -> Call:
    """Builds a call whose arguments are JSON text, an object or missing."""
    try:
        if isinstance(arguments, str):
            arguments = msgspec.json.decode(arguments.strip() or "{}")
    except (msgspec.DecodeError, RecursionError) as error:
        return Call(call_id, name, {}, f"the arguments are not valid JSON: {error}")

    if not isinstance(arguments, dict | None):
        return Call(call_id, name, {}, "the arguments must be a JSON object")
    return Call(call_id, name, arguments or {})
