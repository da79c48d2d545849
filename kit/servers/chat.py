"""The chat endpoint: `POST /api/ai/agent/chat`."""

import sys
from codecs import BOM_UTF8
from datetime import UTC, datetime
from functools import partial
from typing import Annotated

import msgspec
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from kit.errors import KitError
from kit.plain_text import plain
from kit.record import Record
from kit.servers.http import Listener, failure, serve_http
from kit.tool_calling.assembly import Setup, open_loop
from kit.tool_calling.conversation import CallReport, Stop, Verdict, reported
from kit.tool_calling.memory import Assistant, Memory

_PATH = "/api/ai/agent/chat"
_MAX_BODY_BYTES = 256 * 1024


class ChatRequest(Record, frozen=True):
    memory_id: Annotated[str, msgspec.Meta(max_length=256)]
    message: str


class ChatResponse(Record, frozen=True):
    success: bool
    memory_id: str
    response_text: str
    tool_data: tuple[CallReport, ...] | None
    timestamp: datetime
    stop: Stop


async def serve_chat(setup: Setup, memory: Memory, listener: Listener) -> None:
    async with open_loop(setup) as loop:
        chat = partial(_respond, Assistant(loop, memory))
        app = Starlette(routes=[Route(_PATH, chat, methods=["POST"])])
        await serve_http(app, listener, _PATH, _MAX_BODY_BYTES, loop.limits.total_seconds)


async def _respond(assistant: Assistant, request: Request) -> Response:
    try:
        asked = msgspec.json.decode((await request.body()).removeprefix(BOM_UTF8), type=ChatRequest)
    except (msgspec.DecodeError, UnicodeError, RecursionError, ClientDisconnect) as error:
        return failure(400, f"the body must be JSON with memoryId and message: {error}")
    if not (asked.memory_id.strip() and plain(asked.message).strip()):
        return failure(400, "neither memoryId nor message may be blank")

    try:
        finished = await assistant.answer(asked.memory_id, asked.message)
    except KitError as error:
        print(f"kit: {plain(str(error))}", file=sys.stderr)
        return failure(500, "the conversation's memory can't be used")

    assert finished.ending
    text, stop = finished.ending.text, finished.ending.stop
    if stop is Stop.MODEL_FAILED:
        # Only the operator should see the provider's address and its error message.
        print(f"kit: {text}", file=sys.stderr)
        text = "the model is unavailable"

    ran = tuple(reported(o) for o in finished.outcomes if o.verdict is not Verdict.REFUSED)
    now = datetime.now(UTC)
    body = ChatResponse(finished.ending.is_answer, asked.memory_id, text, ran or None, now, stop)
    status = 502 if stop is Stop.MODEL_FAILED else 200
    return Response(msgspec.json.encode(body), status, media_type="application/json")
