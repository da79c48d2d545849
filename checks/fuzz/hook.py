"""What must hold of `kit hook`, whatever the bytes on its standard input.

An input's first byte chooses the agent and `--event`. The rest is the event.
"""

import io
import json
import os
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from kit.agent_setup.hooks.events import read_event
from kit.agent_setup.hooks.protocols import PROTOCOLS, Moment
from kit.cli.commands import hook as command
from kit.errors import KitError
from kit.maven.repositories import Repositories

_GOOD = '- from: {uri: "timer:tick?period=5", steps: [log: tick]}\n'
_FILES = {
    ".git/HEAD": "",
    ".camel-kit/config.properties": "project.camelVersion=4.22.3\n",
    "a.yaml": _GOOD.replace("=5", "=soon"),
    "sub/b.yaml": _GOOD.replace("tick", "tock"),
}
_CALLS = [(agent, None) for agent in PROTOCOLS]
_CALLS += [("copilot", event) for event in PROTOCOLS["copilot"].events]

# Otherwise each execution would open the catalog again, and the process would keep every one.
_shared_repositories = cache(Repositories)

_REPLACEMENT = {"file_path": "a.yaml", "old_string": "=5", "new_string": "=soon"}
_PATCH = "*** Begin Patch\n*** Update File: a.yaml\n*** Delete File: gone/c.xml\n*** End Patch"
_EDITS = {
    "claude": {"tool_input": _REPLACEMENT, "tool_response": {"originalFile": _GOOD}},
    "codex": {"tool_input": {"command": _PATCH}},
    "copilot": {"toolArgs": json.dumps({"path": "a.yaml", "old_str": "=5", "new_str": "=soon"})},
    "cursor": {"tool_input": {"path": "a.yaml"}},
    "gemini": {"tool_input": _REPLACEMENT},
    "qwen": {"tool_input": {"file_path": "sub/../a.yaml"}},
}
_CONVERSATIONS = {
    "copilot": {"sessionId": "s", "cwd": "."},
    "cursor": {"conversation_id": "s", "workspace_roots": ["."], "status": "completed"},
}

_PARTS = r"""
    \u0000 \ud800 \n \\ ../ / .yaml .java .kt pom.xml sub [] {} null true 1e999 aborted
    "loop_count":1, "prompt":"", "cwd":"sub", "cwd":"a.yaml",
"""
_EVENTS = [event for protocol in PROTOCOLS.values() for event in protocol.events]
WORDS = [*_PARTS.split(), *_EVENTS, "*** Move to: ", "x" * 99, "é" * 49, "x" * 60 + "/"]


def seeds():
    """Returns each agent's event for each moment."""
    found = []
    for agent, protocol in PROTOCOLS.items():
        for moment in Moment:
            name = protocol.event(moment)
            fields = _CONVERSATIONS.get(agent, {"session_id": "s", "cwd": "."})
            fields = (
                fields
                | {
                    Moment.TURN_START: {"prompt": "go"},
                    Moment.AFTER_EDIT: _EDITS[agent],
                    Moment.TURN_END: {"stop_hook_active": False, "file_path": "a.yaml"},
                }[moment]
            )

            is_named = agent != "copilot"
            call = _CALLS.index((agent, None if is_named else name))
            event = {"hook_event_name": name} | fields if is_named else fields
            found.append(bytes([call]) + json.dumps(event).encode())
    return found


def hook(data):
    """Returns the text that the model is given, if any."""
    (agent, name), given = _CALLS[sum(data[:1]) % len(_CALLS)], data[1:]
    folder = Path(scratch().name).resolve()
    shutil.rmtree(folder / "cache/hooks", ignore_errors=True)

    with chdir(folder / "project"), patch.dict(os.environ, KIT_CACHE_DIR=str(folder / "cache")):
        event = None
        with suppress(KitError):
            event = read_event(io.BytesIO(given), name)
        if event and not event.folder.is_relative_to(Path.cwd()):
            return None  # The hook would check whatever this machine has there.

        output, complaint = _run(agent, name, given, debug="")
        if complaint:
            assert not output and len(complaint.splitlines()) == 1, "a failure is one line"
            with suppress(KitError):  # Only a failure that kit has a message for is right.
                _run(agent, name, given, debug="1")
        if not output:
            return None

        assert event.moment is not Moment.TURN_START, "a prompt is never answered"
        if event.moment is Moment.TURN_END:
            assert not event.is_final, "a turn that must end isn't held back"
            assert _run(agent, name, given, debug="1") == ("", ""), "it is held back only once"
    return _text_of(output, agent, event.moment)


def _text_of(output, agent, moment):
    assert output.isascii() and output.count("\n") == 1, "a reply is one line in any locale"
    reply = text = json.loads(output)
    while isinstance(text, dict):
        *_, text = text.values()

    assert reply == PROTOCOLS[agent].reply(moment, text), "a reply is in the agent's format"
    assert all(json.loads(line)["rule"] for line in text.splitlines()[1:11])
    return text


def _run(agent, name, given, debug):
    """Runs the command without the settings that it makes for a process that is about to end."""
    with (
        patch("gc.disable", lambda: None),
        patch.object(command, "allow_forking", lambda: None),
        patch("kit.agent_setup.hooks.review.Repositories", _shared_repositories),
        patch.dict(os.environ, KIT_DEBUG=debug),
        patch("sys.stdin", io.TextIOWrapper(io.BytesIO(given))),
        redirect_stdout(io.StringIO()) as output,
        redirect_stderr(io.StringIO()) as complaint,
    ):
        command.hook(agent, name)
    return output.getvalue(), complaint.getvalue()


@cache
def scratch():
    """Returns the temporary folder of the project and its cache."""
    folder = TemporaryDirectory()
    for name, text in _FILES.items():
        path = Path(folder.name, "project", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return folder
