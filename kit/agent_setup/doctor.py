"""`kit doctor`: proves that each agent's configuration starts a working server."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kit.agent_setup.agent_file import AgentFile, existing_files
from kit.agent_setup.changes import Changes, Edit
from kit.agent_setup.hooks.protocols import PROTOCOLS
from kit.agent_setup.hooks.trial import check_hooks
from kit.agent_setup.instructions import find_block, skill_file
from kit.agent_setup.launch import Handshake, Launch, plan_launch, run_handshakes
from kit.agent_setup.project_config import ProjectConfig
from kit.agent_setup.readiness import (
    Check,
    Verdict,
    check_bindings,
    check_cache,
    check_catalogs,
    check_path,
)
from kit.agent_setup.server_entry import Owner, ServerEntry
from kit.agent_setup.targets import TARGETS, Target
from kit.errors import KitError, UsageError
from kit.maven.repositories import Repositories
from kit.plurals import counted
from kit.project.binding import BindingRequest
from kit.project.config import CONFIG_FILE
from kit.project.layout import folders_up
from kit.project.project import Project
from kit.record import NewerFormatError
from kit.tools import registry
from kit.tools.evidence import Status
from kit.tools.registry import Server

_AUTO_APPROVAL = ("trust", "alwaysAllow", "autoApprove")


class _Start(NamedTuple):
    subject: str
    entry: ServerEntry
    launch: Launch


def check_project(folder: Path, repositories: Repositories) -> list[Check]:
    """Checks the nearest folder that is set up, which may be above a module's folder."""
    folder = folder.resolve()
    root = next(filter(_is_set_up, folders_up(folder)), folder)
    changes = Changes(root)
    checks = [check_path(changes.root), check_cache()]
    if root != folder:
        checks.insert(0, Check(Verdict.PASS, "project", f"it is set up in {root}"))
    try:
        edit = Edit(changes)
        config = ProjectConfig(edit)
        project = Project(changes.root, repositories)
        checks += check_bindings(project)
        checks += check_catalogs(changes.root, repositories)
    except KitError as error:
        is_newer = isinstance(error, NewerFormatError)
        remedy = "upgrade kit" if is_newer else "correct it, then run kit init"
        return [*checks, Check(Verdict.FAIL, "project", str(error), remedy)]

    starts: list[_Start] = []
    for target in TARGETS.values():
        try:
            checks += _check_target(edit, target, starts)
            if target.name in edit.record.agents & PROTOCOLS.keys() and config.wants_hooks():
                checks += check_hooks(edit, target, project.bindings(BindingRequest(), None)[0])
        except UsageError as error:
            verdict = Verdict.FAIL if target.name in edit.record.agents else Verdict.WARN
            remedy = f"correct the file, then run kit init --ai {target.name}"
            checks.append(Check(verdict, target.name, str(error), remedy))

    if not starts and not edit.record.agents:
        message = "no agent's configuration starts kit"
        checks.append(Check(Verdict.FAIL, "agents", message, "kit init --ai AGENT"))

    reported = " ".join(check.message for check in checks)
    handshakes = run_handshakes([start.launch for start in starts])
    for start in starts:
        checks += _check_server(edit, config, start, handshakes[start.launch], reported)
    return checks


def _is_set_up(folder: Path) -> bool:
    names = [str(CONFIG_FILE), *(name for target in TARGETS.values() for name in target.files)]
    return any((folder / name).is_file() for name in names)


def _check_target(edit: Edit, target: Target, starts: list[_Start]) -> Iterator[Check]:
    """Checks one agent's files, and adds its servers to `starts`."""
    files = existing_files(edit, target)
    for file in files:
        yield from _check_entries(file, starts)

    present = {server for file in files for server in file.servers_of(Owner.KIT)}
    remedy = f"kit init --ai {target.name}"
    if target.name in edit.record.agents:
        for server in sorted(set(edit.record.tools) - present - {Server.CITRUS}):
            name = files[0].name if files else target.files[-1]
            message = f"{name} doesn't start kit's {server}"
            yield Check(Verdict.FAIL, target.name, message, remedy)

    if present and not find_block(target.instructions, edit.changes.text(target.instructions)):
        yield Check(Verdict.WARN, target.name, f"{target.instructions} lacks kit's rules", remedy)
    if target.name in edit.record.agents and not edit.changes.text(skill_file(target.skills)):
        yield Check(Verdict.WARN, target.name, f"{skill_file(target.skills)} is missing", remedy)


def _check_entries(file: AgentFile, starts: list[_Start]) -> Iterator[Check]:
    target = file.target
    if file.servers_of(Owner.KIT) and (refusal := file.refusal()):
        yield Check(Verdict.FAIL, target.name, refusal, "save the file as plain JSON")

    for entry in file.entries:
        subject = f"{target.name}: {entry.server}"
        if entry.owner is Owner.CAMEL_KIT:
            message = f"{file.name} has Camel Kit's JBang server; not run"
            yield Check(Verdict.WARN, subject, message, f"kit init --ai {target.name}")
        elif entry.owner is Owner.USER:
            message = f"{file.name} has a server of that name that isn't kit; not run"
            remedy = f"rename it, then run kit init --ai {target.name}"
            yield Check(Verdict.WARN, subject, message, remedy)
        elif entry.owner is Owner.KIT:
            if entry.is_disabled:
                yield Check(Verdict.WARN, subject, "it is turned off", f"enable it in {file.name}")
            approving = [key for key in _AUTO_APPROVAL if entry.get(key)]
            if entry.get("default_tools_approval_mode") == "approve":
                approving.append("default_tools_approval_mode")
            if approving:
                message = "the agent runs its tools without asking you"
                remedy = f"unless you want that, remove {approving[0]} from {file.name}"
                yield Check(Verdict.WARN, subject, message, remedy)

            launch, differences = plan_launch(entry, file.edit.changes.root, subject)
            starts.append(_Start(subject, entry, launch))
            yield from differences


def _check_server(
    edit: Edit, config: ProjectConfig, start: _Start, handshake: Handshake, reported: str
) -> Iterator[Check]:
    """Checks a server's answers. `reported` holds the messages of the earlier checks."""
    subject, entry = start.subject, start.entry
    if handshake.failure:
        remedy = "check that kit --version is this kit and as new as your team's, then run kit init"
        yield Check(Verdict.FAIL, subject, f"the server failed: {handshake.failure}", remedy)
        return

    yield from _check_tools(edit, config, start, handshake.tools)

    count = counted(len(handshake.tools), "tool")
    status = handshake.answer.get("status")
    if handshake.called is None:
        yield Check(Verdict.PASS, subject, "it starts, and its allow-list is empty")
    elif status == Status.UNVERIFIED:
        reason = handshake.answer.get("reason", "")
        message = f"{count}; {handshake.called} is UNVERIFIED"
        message += "" if reason in reported else f": {reason}"
        remedy = {
            Server.CAMEL: "see the binding and catalog checks above",
            Server.KNOWLEDGE: "kit docs index",
            Server.CITRUS: "kit call citrus_catalog_actions fetches its data",
        }[entry.server]
        yield Check(Verdict.WARN, subject, message, remedy)
    else:
        version = handshake.answer.get("binding", {}).get("camelVersion")
        answered = f"{handshake.called} answered {status or 'a sample call'}"
        suffix = f" for Camel {version}" if version else ""
        yield Check(Verdict.PASS, subject, f"{count}; {answered}{suffix}")


def _check_tools(
    edit: Edit, config: ProjectConfig, start: _Start, served: frozenset[str]
) -> Iterator[Check]:
    subject, entry = start.subject, start.entry
    offered = {tool.name: tool for tool in registry.tools(entry.server)}
    narrowed = config.allowed_tools(entry.server)
    project = set(offered) if narrowed is None else narrowed

    tags = entry.listed("--tags")
    lists = [project, entry.listed("--tools"), entry.client_list({*offered, *served})]
    allowed = set.intersection(*(names for names in lists if names is not None))
    untagged = {
        name for name, tool in offered.items() if tags is not None and not tags & {*tool.tags}
    }

    if extra := sorted(served - allowed - entry.denied()):
        message = f"it serves tools outside the allow-list: {', '.join(extra)}"
        yield Check(Verdict.FAIL, subject, message, "kit init")
    if missing := sorted(allowed - untagged - served):
        message = f"it lacks tools of the allow-list: {', '.join(missing)}"
        yield Check(Verdict.FAIL, subject, message, "upgrade the kit on PATH, then run kit init")

    last_written = edit.record.tools.get(entry.server)
    new = (project & set(offered)) - served - set(last_written or offered)
    if new and served >= set(last_written or ()):
        message = f"kit has tools that the entry doesn't list yet: {', '.join(sorted(new))}"
        yield Check(Verdict.WARN, subject, message, "kit init")
