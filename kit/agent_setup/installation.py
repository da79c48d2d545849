"""Plans `kit init` and `kit init --remove`. Nothing is written until the changes are committed."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from kit.agent_setup.agent_file import AgentFile, ProjectList, existing_files
from kit.agent_setup.changes import SETUP_FILE, Changes, Edit
from kit.agent_setup.hooks.settings import add_hooks, remove_hooks
from kit.agent_setup.instructions import (
    add_instructions,
    add_skill,
    remove_instructions,
    remove_skill,
)
from kit.agent_setup.project_config import (
    Choices,
    ProjectConfig,
    full_request,
    recorded_properties,
    tools_key,
    unknown_keys,
)
from kit.agent_setup.readiness import describe
from kit.agent_setup.server_entry import Owner
from kit.agent_setup.starters import copy_starter, maven_starter, starter_files, starter_runtime
from kit.agent_setup.targets import TARGETS, Target, detect_targets
from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, BindingRequest, BindingSource, Runtime
from kit.project.config import CONFIG_FILE, PLATFORM_VERSION_KEY, RUNTIME_KEY, binding_keys
from kit.project.layout import folders_up
from kit.project.project import Project
from kit.record import Record
from kit.tools import registry
from kit.tools.registry import Server


class Plan(Record, frozen=True):
    changes: Changes
    notes: list[str]
    """What the user must be told, such as which of their entries are replaced."""

    targets: list[Target] = []
    tools: dict[Server, frozenset[str]] = {}
    bindings: list[Binding] = []
    hooked: list[Target] = []

    @property
    def is_unbound(self) -> bool:
        return all(binding.source is BindingSource.DEFAULT for binding in self.bindings)


def _installed_targets(edit: Edit) -> list[Target]:
    return [target for name, target in TARGETS.items() if name in edit.record.agents]


def likely_targets(root: Path) -> list[Target] | None:
    """Returns the agents that the project seems to use, or None if kit has set up any."""
    edit = Edit(Changes(root))
    if _installed_targets(edit):
        return None
    named = ProjectConfig(edit).get("agent.name")
    found = detect_targets(root)
    return [target for name, target in TARGETS.items() if target in found or name == named]


def plan_installation(root: Path, choices: Choices, repositories: Repositories) -> Plan:
    """Sets up the chosen agents, and updates the agents that earlier runs set up."""
    changes = Changes(root)
    if runtime := starter_runtime(choices.template):
        project = Project(changes.root, repositories)
        starter = maven_starter(runtime, project, full_request(choices, runtime))
    else:
        starter = starter_files(choices.template) if choices.template else {}
    copy_starter(changes, starter)

    edit = Edit(changes)
    config = ProjectConfig(edit)
    above = [folder for folder in folders_up(changes.root) if (folder / CONFIG_FILE).is_file()]
    if config.is_new and above:
        edit.notes.append(f"{above[0] / CONFIG_FILE} will no longer apply to this folder")
    if changes.root == Path(os.path.expanduser("~")).resolve():  # noqa: PTH111 (never raises)
        edit.notes.append(
            "this is your home folder, where agents keep their settings for every project;"
            " kit init --remove undoes this run"
        )
    if config.get("project.name") is None:
        config.update({"project.name": choices.properties.get("project.name", changes.root.name)})
    if ignored := unknown_keys(choices.properties):
        edit.notes.append(f"ignoring {', '.join(ignored)}: kit has no such setting")

    request, asked, own = _find_bindings(changes.root, starter, choices, repositories)
    _record_binding(config, asked, request.runtime)
    is_built = any(each.source is BindingSource.BUILD and each.camel_version for each in own)
    bindings = own if is_built else asked
    if list(map(binding_keys, bindings)) != list(map(binding_keys, asked)):
        built = " and ".join(map(describe, bindings))
        edit.notes.append(f"the build says {built}, and outranks what you gave; change it there")
    config.update(recorded_properties(choices.properties))

    targets = [
        target
        for name, target in TARGETS.items()
        if target in choices.targets or name in edit.record.agents
    ]
    lists = _project_lists(edit, config, choices)
    installed: set[Server] = set()
    for target in targets:
        if not config.wants_hooks():
            remove_hooks(edit, target)
        installed |= _install(edit, target, lists, config.wants_citrus(), choices.force)
        add_skill(edit, target.skills)
    hooked = [target for target in targets if config.wants_hooks() and add_hooks(edit, target)]
    for name in sorted({target.instructions for target in targets}):
        add_instructions(edit, name)
    _mention_other_camel_kit_files(edit, targets)

    edit.record.agents |= {target.name for target in targets}
    edit.record.tools |= {server.value: sorted(lists[server].tools) for server in installed}
    edit.save_record()
    tools = {server: lists[server].tools for server in Server if server in installed}
    return Plan(changes, list(dict.fromkeys(edit.notes)), targets, tools, bindings, hooked)


def plan_removal(root: Path, chosen: Collection[Target]) -> Plan:
    """Removes kit from the chosen agents, or from all. The last one takes kit's config keys."""
    edit = Edit(Changes(root))
    everything = _installed_targets(edit) if edit.has_record else list(TARGETS.values())
    targets = [target for target in TARGETS.values() if target in (chosen or everything)]
    for target in reversed(targets):
        remove_hooks(edit, target)
        for file in existing_files(edit, target):
            file.uninstall(file.servers_of(Owner.KIT))
        edit.record.agents.discard(target.name)

    staying = [
        target
        for target in everything
        if target not in targets
        and any(file.servers_of(Owner.KIT) for file in existing_files(edit, target))
    ]
    needed = {edit.place(target.instructions) for target in staying}
    for name in sorted({target.instructions for target in targets}):
        if edit.place(name) not in needed:
            remove_instructions(edit, name)
    needed = {edit.place(target.skills) for target in staying}
    for folder in sorted({target.skills for target in targets}):
        if edit.place(folder) not in needed:
            remove_skill(edit, folder)

    if edit.has_record and edit.record.agents and chosen:
        edit.save_record()
    elif edit.has_record:
        ProjectConfig(edit).remove_own_keys()
        edit.record.created.add(edit.place(SETUP_FILE))
        edit.write_remainder(SETUP_FILE, "")
    return Plan(edit.changes, edit.notes, targets)


def _project_lists(
    edit: Edit, config: ProjectConfig, choices: Choices
) -> dict[Server, ProjectList]:
    lists = {}
    for server in Server:
        tools = offered = frozenset(tool.name for tool in registry.tools(server))
        if (narrowed := config.allowed_tools(server)) is not None:
            tools = offered & narrowed
            try:
                registry.select(server, sorted(narrowed))
            except UsageError as error:
                edit.notes.append(f"{tools_key(server)} in config.properties names an {error}")
        previous = frozenset(edit.record.tools.get(server, tools))
        lists[server] = ProjectList(tools, previous, tools_key(server) in choices.properties)
    return lists


def _install(
    edit: Edit, target: Target, lists: dict[Server, ProjectList], citrus: bool | None, force: bool
) -> set[Server]:
    files = existing_files(edit, target) or [AgentFile(edit, target, target.files[-1])]
    main = next((file for file in files if file.servers_of(Owner.KIT)), files[0])

    has_citrus = any(Server.CITRUS in file.servers_of(Owner.KIT, Owner.CAMEL_KIT) for file in files)
    wanted = dict(lists)
    if not (has_citrus if citrus is None else citrus):
        wanted.pop(Server.CITRUS, None)

    for file in files:
        if file is not main:
            file.remove_conflicts(wanted, force)
    main.install(wanted, force)
    if citrus is False and Server.CITRUS in main.servers_of(Owner.KIT):
        main.uninstall([Server.CITRUS])
    return set(wanted)


def _mention_other_camel_kit_files(edit: Edit, targets: list[Target]) -> None:
    """Warns about other agents' files, because several clients read those and start JBang."""
    for target in TARGETS.values():
        # A file that this run doesn't touch must not stop it.
        with suppress(UsageError):
            for file in [] if target in targets else existing_files(edit, target):
                if file.servers_of(Owner.CAMEL_KIT):
                    edit.notes.append(
                        f"{file.name} still starts Camel Kit's JBang servers; "
                        f"kit init --ai {target.name} replaces them"
                    )


def _find_bindings(
    root: Path, starter: dict[str, bytes], choices: Choices, repositories: Repositories
) -> tuple[BindingRequest, list[Binding], list[Binding]]:
    """Returns the user's request, and the project's bindings with it and without it."""
    # The starter isn't in the project yet, so it is read in a temporary folder.
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / ".git").mkdir()  # This ends the search for builds in the folders above.
        for name, data in starter.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(data)

        def bindings(request: BindingRequest) -> list[Binding]:
            present = Project(root, repositories).bindings(request, None)
            copied = Project(scratch, repositories).bindings(request, None) if starter else []
            if not copied or copied[0].source is BindingSource.DEFAULT:
                return present
            built = [one for one in present if one.source is BindingSource.BUILD and root.is_dir()]
            return list(dict.fromkeys(copied + built))

        own = bindings(BindingRequest())
        request = full_request(choices, own[0].runtime)
        return request, own if request == BindingRequest() else bindings(request), own


def _record_binding(
    config: ProjectConfig, bindings: list[Binding], runtime: Runtime | None
) -> None:
    """Stores the project's binding if it has exactly one. A guess is never stored."""
    binding = bindings[0]
    is_stated = binding.source in (BindingSource.ARGUMENT, BindingSource.BUILD)
    # A new config hides the one in a folder above, so it takes over that one's binding.
    is_stated |= binding.source is BindingSource.CONFIG and config.is_new
    if len(bindings) == 1 and is_stated and (binding.camel_version or binding.platform_bom):
        keys = binding_keys(binding)
        if binding.problem and keys[PLATFORM_VERSION_KEY] == config.get(PLATFORM_VERSION_KEY):
            # The platform's BOM can't be read on this machine, but was on another.
            keys = {key: value for key, value in keys.items() if value}
        config.update(keys)
    elif runtime and runtime != config.get(RUNTIME_KEY):
        was_quarkus = config.get(RUNTIME_KEY) == Runtime.QUARKUS
        stale = {PLATFORM_VERSION_KEY: None} if was_quarkus or runtime is Runtime.QUARKUS else {}
        config.update({RUNTIME_KEY: runtime.value, **stale})
