"""Decides what `kit doctor` may start for an entry.

An agent's file comes with the repository, so nothing in it is trusted: the only programs ever run
are the `kit` on the user's PATH and this one, with arguments and variables known to be harmless.
"""

import os
import re
import shutil
import sys
from pathlib import Path

from kit.agent_setup.allow_keys import is_word, strings
from kit.agent_setup.programs import installed_program
from kit.agent_setup.readiness import Check, Verdict
from kit.agent_setup.server_entry import ServerEntry
from kit.record import Record

_HARMLESS_OPTIONS = (
    *("--tools", "--tags", "--offline"),
    *("--runtime", "--camel-version", "--platform-bom"),
)
_HARMLESS_VARIABLES = ("KIT_OFFLINE", "NO_COLOR", "PYTHONUNBUFFERED", "PYTHONUTF8")
_REFERENCE = re.compile(r"\$\{(?:env:)?(\w+)(?::-)?\}|\$(\w+)|\{env:(\w+)\}")

# `-P` keeps a folder named kit in the project from being imported in place of this package.
_THIS_KIT = (sys.executable, "-P", "-m", "kit")


class Launch(Record, frozen=True):
    command_line: tuple[str, ...]
    folder: Path
    environment: tuple[tuple[str, str], ...]
    """The variables to add to the few that every client passes."""


def plan_launch(entry: ServerEntry, root: Path, subject: str) -> tuple[Launch, list[Check]]:
    """Returns the closest safe version of the entry's command, and a check per difference."""
    launcher, checks = _launcher(entry.launcher, root, subject)
    arguments, left_out = _arguments(entry, root)
    environment, unused = _environment(entry)
    left_out += unused

    folder = _project_folder(entry.get("cwd") or ".", root)
    if folder is None:
        left_out.append("cwd")
    if entry.get("envFile"):
        left_out.append("envFile")
    if left_out:
        checks.append(
            Check(
                Verdict.WARN,
                subject,
                f"started without the entry's {', '.join(left_out)}: doctor lets no repository"
                " choose code, places or addresses",
                "read those settings yourself before you let an agent start the server",
            )
        )

    command_line = (*launcher, "serve", entry.server.value, *arguments)
    return Launch(command_line, folder or root, tuple(sorted(environment.items()))), checks


def _launcher(words: list[str], root: Path, subject: str) -> tuple[tuple[str, ...], list[Check]]:
    program = words[0]
    installed = installed_program("kit", root)
    is_path = "/" in program or "\\" in program
    if installed and len(words) == 1 and program in ("kit", "kit.exe", str(installed)):
        checks = []
        if is_path:
            message = "its command is a path on this machine"
            checks.append(Check(Verdict.WARN, subject, message, "change the command to kit"))
        return (str(installed),), checks

    if is_path and (root / program).resolve().is_relative_to(root):
        verdict, problem = (
            Verdict.FAIL,
            f"'{program}' is a file of the project, not the installed kit",
        )
        remedy = "change the command to kit, and don't let an agent start it until then"
    elif shutil.which(program) is None:
        verdict, problem = Verdict.FAIL, f"'{program}' isn't on PATH"
        remedy = f"install {program}, and start the agent with its folder on PATH"
    elif not is_path and installed_program(program, root) is None:
        verdict, problem = Verdict.FAIL, f"PATH leads '{program}' to a file of the project"
        remedy = "take the project's folders, and '.', out of PATH"
    else:
        verdict, problem = (
            Verdict.WARN,
            f"it starts kit through '{program}', which may run any code",
        )
        remedy = "check the launcher's arguments yourself, or change the command to kit"
    message = f"{problem}; not run, so this kit stood in for it"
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
    environment.pop("CLAUDE_PROJECT_DIR", None)  # of the session that runs doctor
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
