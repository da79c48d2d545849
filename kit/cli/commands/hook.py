"""`kit hook`"""

import gc
import json
import os
import sys
from typing import Annotated

import typer

from kit.agent_setup.hooks.events import read_event
from kit.agent_setup.hooks.protocols import PROTOCOLS
from kit.agent_setup.hooks.review import review
from kit.cores import allow_forking
from kit.errors import KitError, UsageError, described
from kit.plain_text import one_line
from kit.secrets.masking import masked_message


def hook(
    agent: Annotated[str, typer.Argument(help=f"One of {', '.join(PROTOCOLS)}.")],
    event: Annotated[
        str | None, typer.Option(help="The event's name, if its JSON doesn't state it.")
    ] = None,
) -> None:
    """Tell a coding agent what its edits broke. kit init installs this as the agent's hook.

    It reads one event as JSON on standard input. It always exits 0, so it can't block the agent.
    """
    gc.disable()
    allow_forking()
    try:
        if agent not in PROTOCOLS:
            raise UsageError(f"'{agent}' is not an agent with hooks: {', '.join(PROTOCOLS)}")
        if sys.stdin.isatty():
            raise UsageError("an agent runs this command, with an event on standard input")

        given = read_event(sys.stdin.buffer, event)
        if given and (text := review(given)):
            print(json.dumps(PROTOCOLS[agent].reply(given.moment, text)))
    except Exception as error:
        if os.environ.get("KIT_DEBUG"):
            raise
        cause = masked_message(str(error)) if isinstance(error, KitError) else described(error)
        print(f"kit: the edit was not checked: {one_line(cause)}", file=sys.stderr)
