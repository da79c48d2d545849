"""Reads the event that an agent gives a hook on standard input."""

import json
import os
import re
from pathlib import Path
from typing import Any, BinaryIO

from kit.agent_setup.hooks.protocols import PROTOCOLS, Moment
from kit.errors import UsageError
from kit.record import Record

MAX_EVENT_BYTES = 32 * 2**20

_NO_NAME = re.compile("[\0\ud800-\udfff]")
_PATCHED_FILE = re.compile(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\r\n]+)")


class Event(Record, frozen=True):
    moment: Moment
    session: str
    folder: Path
    edited: tuple[Path, ...] = ()

    replaced: tuple[str, str] | None = None
    """The old and the new text, if the edit replaced one part of a file."""

    original: str | None = None
    """The whole text of the edited file before the edit, if the agent gives it."""

    is_final: bool = False
    """Whether the turn must end: a hook has held it back before, or the user has stopped it."""


def read_event(stream: BinaryIO, name: str | None) -> Event | None:
    """Returns None for an event that kit has no hook for. Raises UsageError.

    Some agents also run another agent's hooks, so every agent's spelling of a field is accepted.
    """
    data = stream.read(MAX_EVENT_BYTES + 1)
    if len(data) > MAX_EVENT_BYTES:
        raise UsageError(f"the event is larger than the limit of {MAX_EVENT_BYTES >> 20} MiB")
    fields = _object(data)
    if fields is None:
        raise UsageError("standard input doesn't hold an event, which is a JSON object")

    tool = _object(fields.get("tool_input", fields.get("toolArgs")))
    name = name or _text(fields, "hook_event_name", "hookEventName")
    moments = (protocol.moment(name) for protocol in PROTOCOLS.values())
    has_tool = "tool_input" in fields or "toolArgs" in fields
    moment = next(filter(None, moments), Moment.AFTER_EDIT if has_tool and not name else None)
    # Qwen Code also submits an empty prompt with each tool's result, in the middle of a turn.
    is_mid_turn = moment is Moment.TURN_START and fields.get("prompt") == ""
    if moment is None or is_mid_turn:
        return None

    roots = fields.get("workspace_roots")
    first_root = roots[0] if isinstance(roots, list) and roots else None
    folder = Path(os.path.realpath(_text({**fields, "root": first_root}, "cwd", "root") or "."))

    tool = tool or {"command": fields.get("tool_input", fields.get("toolArgs"))}
    names = [_text(tool, "file_path", "filePath", "path") or _text(fields, "file_path")]
    if not names[0]:
        names = _PATCHED_FILE.findall(_text(tool, "command", "input", "patch"))
    old, new = _text(tool, "old_string", "old_str"), _text(tool, "new_string", "new_str")
    original = (_object(fields.get("tool_response")) or {}).get("originalFile")

    is_repeat = fields.get("stop_hook_active") or fields.get("loop_count")
    return Event(
        moment,
        session=_text(fields, "session_id", "sessionId", "conversation_id"),
        folder=folder,
        edited=tuple(_resolved(folder / name.strip()) for name in names),
        replaced=(old, new) if old and new else None,
        original=original if isinstance(original, str) else None,
        is_final=bool(is_repeat) or fields.get("status") in ("aborted", "error"),
    )


def _object(value: object) -> dict[str, Any] | None:
    """Returns a JSON object, also one that is still encoded as text."""
    try:
        value = json.loads(value) if isinstance(value, str | bytes) else value
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _text(fields: dict[str, Any], *keys: str) -> str:
    texts = (fields.get(key) for key in keys)
    return next((it for it in texts if isinstance(it, str) and it and not _NO_NAME.search(it)), "")


def _resolved(path: Path) -> Path:
    """Follows the links above a file, because agents spell the project's folder in several ways."""
    return Path(os.path.realpath(path.parent), path.name)
