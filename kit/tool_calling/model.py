"""The client of an OpenAI-compatible chat API, which allows for how real servers differ."""

import os
import random
import re
import secrets
from collections.abc import Collection, Mapping, Sequence
from hashlib import sha256
from typing import Any

import anyio
import httpx2
import msgspec
from msgspec.structs import replace

from kit.errors import UnavailableError, UsageError
from kit.record import Record
from kit.retry_after import asked_seconds
from kit.tool_calling.available_tools import AvailableTool
from kit.tool_calling.config import ModelConfig
from kit.tool_calling.conversation import Call, Function, Message, WireCall, legal_name
from kit.tool_calling.endpoints import Endpoint, bearer

_KEY_VARIABLE = "OPENAI_API_KEY"
_PATH = "chat/completions"
_RETRIES = 2
_LONGEST_WAIT_SECONDS = 120
_MAX_REPLY_BYTES = 4 * 1024 * 1024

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


class _TransientError(UnavailableError):
    """A temporary failure. `wait` is the delay in seconds that the server asked for."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class _RefusedError(UnavailableError):
    """The provider refused the content of the request."""


class _MaxTokensRefusedError(_RefusedError):
    """The model takes its limit only as `max_completion_tokens`."""


class Model:
    def __init__(self, config: ModelConfig) -> None:
        if not (config.base_url and config.name):
            raise UsageError(
                "name a model with --base-url and --model, or with base_url and name "
                "under [model] in the file given to --config"
            )
        has_key = config.api_key_env or os.environ.get(_KEY_VARIABLE, "").strip()
        key = bearer(config.api_key_env or _KEY_VARIABLE, "api_key_env") if has_key else None
        self._endpoint = Endpoint(config.base_url, "the model's base URL", key)

        is_whole = self._endpoint.url.path.rstrip("/").endswith(_PATH)
        self._url = self._endpoint.url if is_whole else self._endpoint.below(_PATH)
        self._config = config
        self._limit_field = "max_tokens"
        identity = (self._url.host, self._url.port, self._url.path, config.name)
        self._fingerprint = sha256(ascii(identity).encode()).hexdigest()[:16]
        self.http = self._endpoint.client(timeout=None)

    async def reply(
        self, messages: Sequence[Message], tools: Sequence[AvailableTool], most_calls: int
    ) -> Reply:
        """Asks the model for its next message. Raises UnavailableError after the last retry."""
        request = {
            "model": self._config.name,
            "messages": _history(messages, authors=(self._fingerprint, None)),
            "tools": [{"type": "function", "function": tool.function} for tool in tools] or None,
            "temperature": self._config.temperature,
        }
        try:
            body = await self._post_with_limit(request)
        except _RefusedError:
            # Stored reasoning with no known author may have come from another provider.
            own = _history(messages, authors=(self._fingerprint,))
            if own == request["messages"]:
                raise
            body = await self._post_with_limit(request | {"messages": own})

        used_ids = {call.id for message in messages for call in message.tool_calls}
        try:
            reply = read_reply(body, used_ids, most_calls)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise UnavailableError(self._failure("sent no chat completion", body)) from None
        return replace(reply, message=replace(reply.message, author=self._fingerprint))

    async def _post_with_limit(self, request: Mapping[str, object]) -> bytes:
        """Sends `max_tokens` until the model refuses it, as OpenAI's reasoning models do.

        The other order is unsafe: some servers silently ignore `max_completion_tokens`.
        """
        try:
            return await self._post_with_retries(request)
        except _MaxTokensRefusedError:
            self._limit_field = "max_completion_tokens"
            return await self._post_with_retries(request)

    async def _post_with_retries(self, fields: Mapping[str, object]) -> bytes:
        fields = {**fields, self._limit_field: self._config.max_tokens}
        request = msgspec.json.encode({key: it for key, it in fields.items() if it is not None})
        for attempt in range(_RETRIES):
            try:
                return await self._post(request)
            except _TransientError as error:
                backoff = 0.5 * 2**attempt * random.uniform(0.75, 1)
                wait = backoff if error.wait is None else error.wait
                if wait > _LONGEST_WAIT_SECONDS:
                    raise
            await anyio.sleep(wait)
        return await self._post(request)

    async def _post(self, request: bytes) -> bytes:
        headers = {"Content-Type": "application/json"}
        seconds = self._config.timeout_seconds
        try:
            # The limit covers the whole exchange, so a slowly arriving reply can't exceed it.
            with anyio.fail_after(seconds):
                async with self.http.stream(
                    "POST", self._url, content=request, headers=headers
                ) as response:
                    body = await self._body(response)
        except TimeoutError:
            raise _TransientError(self._failure(f"timed out after {seconds:g} s")) from None
        except httpx2.HTTPError as error:
            detail = (str(error) or type(error).__name__).encode()
            raise _TransientError(self._failure("can't be reached", detail)) from None

        if response.is_success:
            return body
        failure = self._failure(f"answered {response.status_code}", body)
        if response.status_code in (400, 422):
            raise (_MaxTokensRefusedError if _refuses_max_tokens(body) else _RefusedError)(failure)
        is_temporary = response.status_code in (408, 409, 429) or response.is_server_error
        if is_temporary and b"insufficient_quota" not in body:
            raise _TransientError(failure, asked_seconds(response.headers))
        raise UnavailableError(failure)

    async def _body(self, response: httpx2.Response) -> bytes:
        body = bytearray()
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > _MAX_REPLY_BYTES:
                raise UnavailableError(self._failure(f"sent over {_MAX_REPLY_BYTES} bytes"))
        return bytes(body)

    def _failure(self, what: str, detail: bytes = b"") -> str:
        said = self._endpoint.quoted(detail.decode(errors="replace"))
        return f"the model at {self._endpoint} {what}" + (f": {said}" if said else "")


def _history(messages: Sequence[Message], authors: Sequence[str | None]) -> list[Message]:
    """Returns the messages to send. Only those that `authors` wrote keep their reasoning."""
    return [
        replace(message, author=None) if message.author in authors else message.without_reasoning()
        for message in messages
    ]


def _refuses_max_tokens(error: bytes) -> bool:
    """Says whether the error rejects the field itself, rather than a value that is too large."""
    if b"unsupported_parameter" in error:
        return b"max_tokens" in error
    is_refusal = re.search(rb"(?i)unsupported|not supported|instead|deprecated", error)
    return bool(is_refusal) and b"max_completion_tokens" in error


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
