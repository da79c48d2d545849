"""A model's streamed answer in each vendor's wire format: one tool call, or a closing word."""

import json
from uuid import uuid4

CLOSING_WORD = "Done."


def stream_of(path, call):
    """Takes the request's path, and a call as `[name, arguments]` or None."""
    if "/messages" in path:
        events = anthropic(call)
    elif "/responses" in path:
        events = openai_responses(call)
    elif "/chat/completions" in path:
        return "".join(f"data: {json.dumps(it)}\n\n" for it in chat(call)) + "data: [DONE]\n\n"
    else:
        return f"data: {json.dumps(gemini(call))}\n\n"
    return "".join(f"event: {it['type']}\ndata: {json.dumps(it)}\n\n" for it in events)


def anthropic(call):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": uuid4().hex, "type": "message", "role": "assistant", "model": "scripted"}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": CLOSING_WORD}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    reason = "tool_use" if call else "end_turn"
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_responses(call):
    content = [{"type": "output_text", "text": CLOSING_WORD}]
    item = {"type": "message", "role": "assistant", "content": content}
    if call and isinstance(call[1], str):
        item = {"type": "custom_tool_call", "name": call[0], "input": call[1]}
    elif call:
        item = {"type": "function_call", "name": call[0], "arguments": json.dumps(call[1])}
    response = {"id": uuid4().hex}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item | {"call_id": uuid4().hex}},
        {"type": "response.completed", "response": response},
    ]


def chat(call):
    delta = {"role": "assistant", "content": CLOSING_WORD}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        calls = [{"index": 0, "id": uuid4().hex, "type": "function", "function": function}]
        delta = {"role": "assistant", "tool_calls": calls}
    chunk = {"id": uuid4().hex, "object": "chat.completion.chunk", "model": "scripted"}
    ending = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
    return [chunk | {"choices": [{"index": 0, "delta": delta}]}, chunk | {"choices": [ending]}]


def gemini(call):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": CLOSING_WORD}
    content = {"role": "model", "parts": [part]}
    return {"candidates": [{"content": content, "finishReason": "STOP"}]}
