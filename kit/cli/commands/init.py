"""`kit init`"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from msgspec.structs import replace

from kit.agent_setup.installation import Plan, likely_targets, plan_installation, plan_removal
from kit.agent_setup.programs import ignored_by_git
from kit.agent_setup.project_config import (
    CITRUS_ENABLED_KEY,
    CITRUS_VERSION_KEY,
    HOOKS_KEY,
    Choices,
    read_properties_flags,
    tools_properties,
)
from kit.agent_setup.readiness import check_catalogs, check_path, describe
from kit.agent_setup.starters import starter_summaries
from kit.agent_setup.targets import TARGETS, Target, targets_named
from kit.cli.options import (
    CamelVersionOption,
    OfflineOption,
    PlatformBomOption,
    ReposOption,
    RuntimeOption,
)
from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.plain_text import one_line, plain
from kit.plurals import counted
from kit.project.binding import binding_request

T = TypeVar("T")


_camel_kit_option = partial(typer.Option, rich_help_panel="As in Camel Kit")


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The project. A missing folder is created.")
    ] = Path(),
    ai: Annotated[
        list[str] | None,
        typer.Option(
            "--ai",
            "-a",
            help=f"Comma-separated agents: {', '.join(TARGETS)}, or all.",
            autocompletion=lambda: [*TARGETS, "all"],
        ),
    ] = None,
    citrus: Annotated[
        bool | None,
        typer.Option(
            "--with-citrus-mcp/--without-citrus-mcp", help="Add or remove the citrus server."
        ),
    ] = None,
    hooks: Annotated[
        bool | None,
        typer.Option(
            "--hooks/--no-hooks", help="Add or remove the hooks that check an agent's edits."
        ),
    ] = None,
    tools: Annotated[
        list[str] | None,
        typer.Option(help="Allow only these: a,b or SERVER=a,b. SERVER=all lifts the limit."),
    ] = None,
    template: Annotated[
        str | None,
        typer.Option(
            help="Copy a starter project first.", autocompletion=lambda: [*starter_summaries()]
        ),
    ] = None,
    list_templates: Annotated[
        bool, typer.Option("--list-templates", help="List the starter projects.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the diff, and write nothing.")
    ] = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove kit's setup for --ai, or for all agents.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace your own server if it has kit's name.")
    ] = False,
    runtime: RuntimeOption = None,
    camel_version: CamelVersionOption = None,
    platform_bom: PlatformBomOption = None,
    citrus_version: Annotated[
        str | None, typer.Option(help="The Citrus version to record.")
    ] = None,
    no_fetch: Annotated[bool, typer.Option("--no-fetch", help="Don't fetch the catalog.")] = False,
    silent: Annotated[bool, typer.Option("--silent", help="Only print notes; never ask.")] = False,
    repos: ReposOption = None,
    offline: OfflineOption = False,
    here: Annotated[bool, _camel_kit_option("--here", help="Set up the current folder.")] = False,
    properties: Annotated[
        list[str] | None, _camel_kit_option("--property", "-p", help="A setting, as key=value.")
    ] = None,
    config: Annotated[
        Path | None, _camel_kit_option("--config", "-c", help="A properties file of settings.")
    ] = None,
    source_platform: Annotated[
        str, _camel_kit_option(help="The platform to migrate from.")
    ] = "auto",
) -> None:
    """Bind the project to its Camel version, and set up coding agents to use kit's servers."""
    if list_templates:
        _print_templates()
        return

    root = Path() if here else folder
    if (root.exists() or remove) and not root.is_dir():
        raise UsageError(f"{root} is not a folder")

    flags = {
        "project.name": folder.name if here else None,
        "project.sourcePlatform": None if source_platform == "auto" else source_platform,
        CITRUS_VERSION_KEY: citrus_version,
        CITRUS_ENABLED_KEY: None if citrus is None else str(citrus).lower(),
        HOOKS_KEY: None if hooks is None else str(hooks).lower(),
    }
    choices = Choices(
        targets=tuple(targets_named(ai or [])),
        request=binding_request(runtime, camel_version, platform_bom),
        properties=read_properties_flags(config, properties or [])
        | {key: value for key, value in flags.items() if value}
        | tools_properties(tools or []),
        template=template,
        force=force,
    )
    repositories = Repositories(repos, offline or no_fetch)
    if remove:
        plan = plan_removal(root, choices.targets)
    else:
        may_ask = not silent and sys.stdin.isatty() and sys.stdout.isatty()
        plan = _plan(root, choices, repositories, may_ask)

    for text in plan.notes:
        _note(text)
    if dry_run:
        print(plain(plan.changes.diff()) or "Nothing to change.")
        return

    plan.changes.commit()
    say = (lambda _: None) if silent else (lambda text: print(one_line(text)))
    _report_files(plan, say)
    if not remove:
        _report_setup(plan, say)
        _report_readiness(plan, None if no_fetch else repositories, say)


def _plan(root: Path, choices: Choices, repositories: Repositories, may_ask: bool) -> Plan:
    if not choices.targets and (likely := likely_targets(root)) is not None:
        choices = replace(choices, targets=tuple(_ask_targets(likely) if may_ask else likely))

    plan = plan_installation(root, choices, repositories)
    if not (may_ask and plan.is_unbound):
        return plan

    question = "The project names no Camel version. Which does it use? (blank for none yet)"
    request = _ask(question, "", lambda version: binding_request(None, version))
    if not request.camel_version:
        return plan
    runtime = choices.request.runtime or _ask(
        "Runtime (main, spring-boot, quarkus)",
        plan.bindings[0].runtime.value,
        lambda name: binding_request(name).runtime,
    )
    request = replace(request, runtime=runtime)
    return plan_installation(root, replace(choices, request=request), repositories)


def _ask_targets(likely: list[Target]) -> list[Target]:
    print(f"Agents: {', '.join(TARGETS)}")
    default = ",".join(target.name for target in likely)
    return _ask("Which to set up, with commas", default, lambda names: targets_named([names]))


def _ask(question: str, default: str, read: Callable[[str], T]) -> T:
    while True:
        try:
            return read(typer.prompt(question, default=default, show_default=bool(default)))
        except UsageError as error:
            print(one_line(str(error)))


def _print_templates() -> None:
    summaries = starter_summaries()
    for name, summary in summaries.items():
        print(f"{name:{max(map(len, summaries))}}  {summary}")


def _note(text: str) -> None:
    print(f"note: {one_line(text)}", file=sys.stderr)


def _report_files(plan: Plan, say: Callable[[str], None]) -> None:
    changes = list(plan.changes)
    for name, before, after in changes:
        say(f"{'created' if before is None else 'deleted' if after is None else 'updated'} {name}")
    if not changes:
        say("Nothing to change.")

    written = [change.name for change in changes if change.after is not None and plan.bindings]
    for name in ignored_by_git(plan.changes.root, written):
        _note(f"git ignores {name}, so teammates won't get it; git add -f {name} commits it")


def _report_setup(plan: Plan, say: Callable[[str], None]) -> None:
    if plan.targets:
        servers = ", ".join(
            f"{server} ({counted(len(tools), 'tool')})" for server, tools in plan.tools.items()
        )
        say(f"Set up {', '.join(target.title for target in plan.targets)} with {servers}.")
        if plan.hooked:
            say(f"kit checks each edit by {', '.join(target.title for target in plan.hooked)}.")
    else:
        say("No coding agent was found in the project. Name yours: kit init --ai claude,codex")

    if plan.is_unbound:
        say(
            "The project is unbound: it names no Camel version, so answers will be UNVERIFIED."
            " Bind it with kit init --camel-version VERSION."
        )
    elif len(plan.bindings) > 1:
        described = "; ".join(map(describe, plan.bindings))
        say(f"No binding is recorded, since the applications differ: {described}.")
    elif plan.bindings[0].camel_version is None:
        _note(f"the Camel version can't be worked out: {plan.bindings[0].problem}")
    else:
        say(f"Bound to {describe(plan.bindings[0])}.")


def _report_readiness(
    plan: Plan, repositories: Repositories | None, say: Callable[[str], None]
) -> None:
    if repositories and not plan.is_unbound:
        for check in check_catalogs(plan.changes.root, repositories):
            if check.remedy:
                _note(check.message)
            else:
                say(f"The catalog of {check.message}.")

    if plan.targets and (path := check_path(plan.changes.root)).remedy:
        _note(f"{path.message}: {path.remedy}")
    if plan.targets and any(plan.changes):
        say("Restart your agent and approve the servers. kit doctor checks that they work.")
