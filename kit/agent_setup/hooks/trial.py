"""Tries an agent's hooks for `kit doctor`, on a mistake in a temporary project."""

import json
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from kit.agent_setup.changes import Edit
from kit.agent_setup.hooks.protocols import TIME_LIMIT_SECONDS, Moment
from kit.agent_setup.hooks.settings import HookSettings
from kit.agent_setup.launch import safe_launcher
from kit.agent_setup.readiness import Check, Verdict
from kit.agent_setup.targets import Target
from kit.plain_text import one_line
from kit.project.binding import Binding, BindingSource
from kit.project.config import CONFIG_FILE, binding_keys

_ROUTE = '- from: {uri: "timer:tick?noSuchOption=1", steps: [log: tick]}\n'


def check_hooks(edit: Edit, target: Target, binding: Binding) -> Iterator[Check]:
    subject, remedy = f"{target.name}: hooks", f"kit init --ai {target.name}"
    settings = HookSettings(edit, target)
    commands = {moment: it for moment in Moment for _, it in settings.own_hooks(moment)}
    if missing := [settings.protocol.event(it) for it in Moment if it not in commands]:
        message = f"{settings.name} doesn't run kit at {', '.join(missing)}"
        yield Check(Verdict.WARN, subject, message, f"{remedy}, with --no-hooks if you want none")
        return
    if settings.document.get(("disableAllHooks",)):
        message = f"{settings.name} turns all hooks off"
        yield Check(Verdict.WARN, subject, message, "remove disableAllHooks from it")
    if binding.source is BindingSource.DEFAULT or binding.camel_version is None:
        message = "they stay silent while the project's Camel version is unknown"
        yield Check(Verdict.WARN, subject, message, "see the binding check above")
        return

    try:
        words = shlex.split(commands[Moment.AFTER_EDIT])
        words = words[: words.index("hook", 1)]
    except ValueError:
        words = [commands[Moment.AFTER_EDIT].split()[0]]
    launcher, differences = safe_launcher(words, edit.changes.root, subject)
    yield from differences

    if failure := _failure([*launcher, "hook", target.name], settings, binding):
        remedy = "see the catalog check above, and check that the kit on PATH is up to date"
        yield Check(Verdict.FAIL, subject, failure, remedy)
    else:
        yield Check(Verdict.PASS, subject, "a planted mistake is reported, and holds the turn back")


def _failure(command: list[str], settings: HookSettings, binding: Binding) -> str | None:
    with TemporaryDirectory() as folder:
        route, config = Path(folder, "trial.camel.yaml"), Path(folder, CONFIG_FILE)
        Path(folder, ".git").mkdir()  # This ends the search for builds in the folders above.
        config.parent.mkdir()
        keys = binding_keys(binding).items()
        config.write_text("".join(f"{key}={value}\n" for key, value in keys if value))
        route.write_text(_ROUTE)

        for moment in (Moment.AFTER_EDIT, Moment.TURN_END):
            name = settings.protocol.event(moment)
            event = {"hook_event_name": name, "cwd": folder, "tool_input": {"path": route.name}}
            try:
                done = subprocess.run(
                    command,
                    input=json.dumps(event).encode(),
                    capture_output=True,
                    timeout=TIME_LIMIT_SECONDS,
                    check=False,
                )
            except subprocess.TimeoutExpired:
                return f"the {name} hook gave no answer in {TIME_LIMIT_SECONDS} s"
            if b"noSuchOption" not in done.stdout:
                cause = one_line(done.stderr.decode(errors="replace"))[-300:]
                return f"the {name} hook missed a planted mistake" + (cause and f": {cause}")
    return None
