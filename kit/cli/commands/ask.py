"""`kit ask`: one question, through the bounded tool-calling loop."""

import asyncio
import json
import os
import sys
from concurrent.futures import Future
from threading import Thread
from typing import Annotated, Literal

import anyio
import msgspec
import typer

from kit.cli.loop_options import with_loop_options
from kit.errors import UsageError
from kit.plain_text import one_line, plain
from kit.tool_calling.assembly import Setup, open_loop
from kit.tool_calling.conversation import (
    Call,
    CallObserver,
    Conversation,
    Outcome,
    Stop,
    new_conversation,
    reported,
)

_SHOWN_CHARACTERS = 160


@with_loop_options
def ask(
    setup: Setup,
    question: Annotated[str, typer.Argument(help="The question, or - to read it from stdin.")],
    output: Annotated[Literal["text", "json"], typer.Option("--format")] = "text",
) -> None:
    """Ask a model a question, and let it call tools within limits.

    Exits 0 with an answer, 1 at a limit, and 3 if the model or a server can't be reached.
    """
    if question == "-":
        question = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    if not plain(question).strip():
        raise UsageError("the question is empty")

    finished = anyio.run(_run, setup, question)
    ending = finished.ending
    assert ending

    if output == "json":
        report = {
            "answer": ending.text if ending.is_answer else None,
            "stop": ending.stop,
            "reason": None if ending.is_answer else ending.text,
            "iterations": finished.iterations,
            "toolCalls": [reported(outcome) for outcome in finished.outcomes],
        }
        sys.stdout.buffer.write(msgspec.json.encode(report) + b"\n")
    elif ending.stop is Stop.RETURN_DIRECT and not sys.stdout.isatty():
        sys.stdout.buffer.write(ending.text.removesuffix("\n").encode() + b"\n")
    elif ending.is_answer:
        print(plain(ending.text))

    if not ending.is_answer:
        print(f"kit: {ending.text}", file=sys.stderr)
        raise typer.Exit(3 if ending.stop is Stop.MODEL_FAILED else 1)


async def _run(setup: Setup, question: str) -> Conversation:
    async with open_loop(setup) as loop:
        return await loop.run(new_conversation(question), _Terminal())


class _Terminal(CallObserver):
    """Shows each call on stderr, and asks for confirmation if stdin is a terminal."""

    def starting(self, call: Call) -> None:
        _show(f"> {call.name} {msgspec.json.encode(call.arguments).decode()}")

    def finished(self, outcome: Outcome) -> None:
        _show(f"< {outcome.call.name} {outcome.verdict}: {outcome.text}")

    async def confirms(self, call: Call) -> bool:
        if not (sys.stdin and sys.stdin.isatty()):
            return await super().confirms(call)

        # The user approves these arguments, so show them whole and escape invisible characters.
        arguments = json.dumps(call.arguments)
        print(f"Run {call.name} {arguments}? [y/N] ", end="", file=sys.stderr, flush=True)
        return await _line() in ("y", "yes")


async def _line() -> str:
    """Reads a line in a daemon thread, so that Ctrl-C ends the command."""
    typed: Future[bytes] = Future()
    typed.set_running_or_notify_cancel()
    Thread(target=lambda: typed.set_result(os.read(0, 4096)), daemon=True).start()
    return (await asyncio.wrap_future(typed)).decode(errors="replace").strip().lower()


def _show(line: str) -> None:
    line = one_line(line[: _SHOWN_CHARACTERS * 4])
    is_long = len(line) > _SHOWN_CHARACTERS
    print(line[:_SHOWN_CHARACTERS] + "..." * is_long, file=sys.stderr, flush=True)
