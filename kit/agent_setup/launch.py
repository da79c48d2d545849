"""Starts the server of an entry for `kit doctor`, lists its tools and makes one call.

An agent's file comes with the repository, so nothing in it is trusted: the only programs ever run
are the `kit` on the user's PATH and this one, with arguments and variables known to be harmless.
"""

import asyncio
import os
import re
import shutil
import sys
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO, cast

import anyio
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import TextContent, Tool

from kit.agent_setup.programs import installed_program
from kit.agent_setup.readiness import Check, Verdict
from kit.agent_setup.server_entry import ServerEntry
from kit.agent_setup.targets import is_word, strings
from kit.errors import first_error
from kit.record import Record

_HARMLESS_OPTIONS = (
    *("--tools", "--tags", "--offline"),
    *("--runtime", "--camel-version", "--platform-bom"),
)
_HARMLESS_VARIABLES = ("KIT_OFFLINE", "NO_COLOR", "PYTHONUNBUFFERED", "PYTHONUTF8")
_REFERENCE = re.compile(r"\$\{(?:env:)?(\w+)(?::-)?\}|\$(\w+)|\{env:(\w+)\}")

# `-P` keeps a folder named kit in the project from being imported in place of this package.
_THIS_KIT = (sys.executable, "-P", "-m", "kit")

_SECONDS = 60
_AT_ONCE = 4


class Launch(Record, frozen=True):
    command_line: tuple[str, ...]
    folder: Path
    environment: tuple[tuple[str, str], ...]
    """The variables to add to the few that every client passes."""


def plan_launch(entry: ServerEntry, root: Path, subject: str) -> tuple[Launch, list[Check]]:
    """Returns the closest safe version of the entry's command, and a check per difference."""
    launcher, checks = safe_launcher(entry.launcher, root, subject)
    arguments, left_out = _arguments(entry, root)
    environment, unused = _environment(entry)
    left_out += unused

    folder = _project_folder(entry.get("cwd") or ".", root)
    if folder is None:
        left_out.append("cwd")
    if entry.get("envFile"):
        left_out.append("envFile")
    if left_out:
        names = ", ".join(left_out)
        message = f"started without the entry's {names}, which could run code or reach other places"
        remedy = "read those settings yourself before you let an agent start the server"
        checks.append(Check(Verdict.WARN, subject, message, remedy))

    command_line = (*launcher, "serve", entry.server.value, *arguments)
    return Launch(command_line, folder or root, tuple(sorted(environment.items()))), checks


def safe_launcher(
    words: list[str], root: Path, subject: str
) -> tuple[tuple[str, ...], list[Check]]:
    """Returns the kit to run in place of the words, and a check if it is another program."""
    program = words[0]
    installed = installed_program("kit", root)
    is_path = "/" in program or "\\" in program
    if installed and len(words) == 1 and program in ("kit", "kit.exe", str(installed)):
        checks = []
        if is_path:
            message = "its command is a path on this machine"
            checks.append(Check(Verdict.WARN, subject, message, "change the command to kit"))
        return (str(installed),), checks

    verdict = Verdict.FAIL
    if is_path and (root / program).resolve().is_relative_to(root):
        problem = f"'{program}' is a file of the project, not the installed kit"
        remedy = "change the command to kit, and don't let an agent start it until then"
    elif shutil.which(program) is None:
        problem = f"'{program}' isn't on PATH"
        remedy = f"install {program}, and start the agent with its folder on PATH"
    elif not is_path and installed_program(program, root) is None:
        problem = f"PATH resolves '{program}' to a file of the project"
        remedy = "take the project's folders, and '.', out of PATH"
    else:
        verdict = Verdict.WARN
        problem = f"it starts kit through '{program}', which may run any code"
        remedy = "check the launcher's arguments yourself, or change the command to kit"
    message = f"{problem}; not run, so doctor checked its own kit instead"
    return _THIS_KIT, [Check(verdict, subject, message, remedy)]


def _arguments(entry: ServerEntry, root: Path) -> tuple[list[str], list[str]]:
    arguments, left_out = [], []
    for flag, value in entry.options:
        if flag in _HARMLESS_OPTIONS:
            arguments.append(flag if value is None else f"{flag}={value}")
        elif flag == "--project" and (folder := _project_folder(value, root)):
            arguments.append(f"{flag}={folder}")
        else:
            left_out.append(flag)
    return arguments, left_out


def _environment(entry: ServerEntry) -> tuple[dict[str, str], list[str]]:
    environment = dict(os.environ)
    environment.pop("CLAUDE_PROJECT_DIR", None)  # It belongs to the agent that runs doctor.
    if entry.target.forwarded_names:
        names = strings(entry.get("env_vars")) or []
        environment = {name: os.environ[name] for name in names if name in os.environ}

    left_out = []
    given = entry.get(entry.target.environment_key)
    for name, value in given.items() if isinstance(given, dict) else ():
        reference = _REFERENCE.fullmatch(str(value))
        if value == os.environ.get(name) or (reference and name in reference.groups()):
            environment |= {name: os.environ[name]} if name in os.environ else {}
        elif name in _HARMLESS_VARIABLES:
            environment[name] = str(value)
        else:
            left_out.append(name)

    # Doctor fetches with the user's own settings beforehand, and leaves no indexing running behind.
    return environment | {"KIT_OFFLINE": "1", "KIT_DOCS_BACKGROUND": "0"}, left_out


def _project_folder(value: object, root: Path) -> Path | None:
    if not is_word(value):
        return None
    value = re.sub(r"^\$\{(workspaceFolder|CLAUDE_PROJECT_DIR)[^}]*\}", ".", value)
    folder = Path(os.path.realpath(root / value))
    return folder if folder.is_relative_to(root) and folder.is_dir() else None


class Handshake(Record, frozen=True):
    tools: frozenset[str] = frozenset()
    called: str | None = None
    answer: dict[str, Any] = {}
    failure: str | None = None


def run_handshakes(launches: Collection[Launch]) -> dict[Launch, Handshake]:
    """Starts each distinct launch once."""
    return anyio.run(_run_all, set(launches))


async def _run_all(launches: set[Launch]) -> dict[Launch, Handshake]:
    limit = anyio.CapacityLimiter(_AT_ONCE)

    async def start(launch: Launch) -> tuple[Launch, Handshake]:
        async with limit:
            return launch, await _try(launch)

    return dict(await asyncio.gather(*map(start, launches)))


async def _try(launch: Launch) -> Handshake:
    parameters = StdioServerParameters(
        command=launch.command_line[0],
        args=list(launch.command_line[1:]),
        env=dict(launch.environment),
        cwd=launch.folder,
    )
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as file:
        errors = cast("TextIO", file)  # On Windows it is a wrapper around one.
        try:
            with anyio.move_on_after(_SECONDS):
                # Most agents still open with `initialize`, which is the SDK's legacy mode.
                async with Client(stdio_client(parameters, errors), mode="legacy") as client:
                    return await _talk(client)
            return Handshake(failure=f"no answer in {_SECONDS} s")
        except Exception as error:
            errors.seek(0)
            said = [line.strip("│╭╮╰╯─ \n") for line in errors]
            cause = next(filter(None, reversed(said)), str(first_error(error)))
            return Handshake(failure=cause[:500])


async def _talk(client: Client) -> Handshake:
    tools = (await client.list_tools()).tools
    names = frozenset(tool.name for tool in tools)
    if not tools:
        return Handshake(names)

    tool = min(tools, key=_cost)
    arguments = _sample_arguments(tool)
    result = await client.call_tool(tool.name, arguments)
    if differing := (result.structured_content or {}).get("bindings"):
        # That answer opened no catalog. An agent would pick an application, and so does this.
        result = await client.call_tool(tool.name, arguments | {"path": differing[0]["path"]})

    if result.is_error and not tool.input_schema.get("required"):
        said = " ".join(part.text for part in result.content if isinstance(part, TextContent))
        return Handshake(names, failure=f"{tool.name} failed: {said[:500]}")
    return Handshake(names, tool.name, result.structured_content or {})


def _cost(tool: Tool) -> tuple[bool, int, str]:
    """Ranks a tool as a probe. A catalog list is best: it is quick and opens the bound data."""
    is_list = "catalog" in tool.name or "search" in tool.name
    return not is_list, len(tool.input_schema.get("required", ())), tool.name


def _sample_arguments(tool: Tool) -> dict[str, object]:
    samples: dict[str, object] = {"string": "timer", "array": ["timer"], "object": {}}
    properties = tool.input_schema.get("properties", {})
    return {
        name: properties[name].get("enum", [samples.get(properties[name].get("type"), 1)])[0]
        for name in tool.input_schema.get("required", ())
    }
