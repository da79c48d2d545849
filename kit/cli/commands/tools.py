"""`kit tools`"""

from pathlib import Path
from typing import Annotated

import typer

from kit.cli.options import BindingOptions, Format, PathsArgument, with_options
from kit.cli.output import print_json
from kit.errors import UsageError
from kit.features.llm_overview import (
    Overview,
    ShownApplication,
    ShownAssistant,
    ShownTool,
    overview,
)
from kit.plain_text import one_line
from kit.validation.report import Level


@with_options(BindingOptions)
def tools(
    options: BindingOptions,
    paths: PathsArgument = None,
    format: Annotated[Format, typer.Option(help="How to print the overview.")] = Format.TEXT,
) -> None:
    """Show which LLM tools each assistant and MCP server of the project can reach.

    Exits 1 if their applications have errors, 2 on bad usage, and 3 if a version is unverified.
    """
    paths, repositories = paths or [Path()], options.repositories
    report = overview(options.applications(paths), repositories, Path.cwd())
    if report is None:
        raise UsageError(f"there is no Camel file in {', '.join(map(str, paths))}")

    if format is Format.JSON:
        print_json(report)
    else:
        _print(report)

    has_errors = any(finding.level is Level.ERROR for finding in report.findings)
    is_unverified = any(application.unverified for application in report.applications)
    raise typer.Exit(1 if has_errors else 3 if is_unverified else 0)


def _print_line(depth: int, line: str) -> None:
    print("  " * depth + one_line(line))


def _print(report: Overview) -> None:
    for number, application in enumerate(report.applications):
        print("\n" * bool(number), end="")
        _print_application(application)
    if not report.applications:
        print("The project has no LLM tool, assistant or MCP server.")

    findings = [finding for finding in report.findings if finding.level is not Level.UNVERIFIED]
    print("\n" * bool(findings), end="")
    for each in findings:
        place = f"{each.file}:{each.line}:{each.column}"
        _print_line(0, f"{place}: {each.level}: {each.advice} [{each.rule}]")


def _print_application(application: ShownApplication) -> None:
    binding = application.binding
    version = binding.camel_version or "of an unknown version"
    _print_line(0, f"{application.path}: Camel {version} on {binding.runtime}")
    if application.unverified:
        _print_line(1, f"unverified: {application.unverified}")
    elif not application.complete:
        _print_line(1, "It may have tools or tags that are only known at run time.")

    for assistant in application.assistants:
        _print_assistant(assistant)
    for server in application.mcp_servers:
        state = "off" if not server.enabled else "protected" if server.protected else "open to all"
        place = f"{server.file}:{server.line}"
        _print_line(
            1, f"MCP server :{server.port}{server.path}, {state} ({place}), {_tags(server.tags)}"
        )
        _print_tools(2, server.tools, server.out_of_reach)

    if application.tools and not application.assistants and not application.mcp_servers:
        _print_line(1, "no assistant and no MCP server")
        _print_tools(2, (), application.tools)


def _print_assistant(assistant: ShownAssistant) -> None:
    name = f"{assistant.component} in {assistant.route}" if assistant.route else assistant.component
    _print_line(1, f"assistant {name} ({assistant.file}:{assistant.line}), {_tags(assistant.tags)}")
    if assistant.tools or assistant.out_of_reach or not assistant.connections:
        _print_tools(2, assistant.tools, assistant.out_of_reach)

    for connection in assistant.connections:
        allowed = "every tool allowed" if connection.allows_all else "by its allow-list"
        outside = "" if connection.known else ", outside this project"
        _print_line(2, f"from the MCP server {connection.name}{outside}, {allowed}")
        if connection.known or connection.tools:
            _print_tools(3, connection.tools, connection.out_of_reach)


def _tags(tags: tuple[str, ...]) -> str:
    return f"tags: {', '.join(tags)}" if tags else "no tags"


def _print_tools(
    depth: int, tools: tuple[ShownTool, ...], out_of_reach: tuple[ShownTool, ...]
) -> None:
    width = max((len(one_line(tool.name)) for tool in tools), default=0)
    for tool in tools:
        print(f"{'  ' * depth}{one_line(tool.name):{width}}  {_traits(tool)}")
    if not tools:
        _print_line(depth, "no tools")
    if out_of_reach:
        others = (f"{tool.name} ({_traits(tool)})" for tool in out_of_reach)
        _print_line(depth, f"out of reach: {', '.join(others)}")


def _traits(tool: ShownTool) -> str:
    traits = [tool.effect, "hidden" * tool.hidden, "returnDirect" * tool.return_direct]
    return ", ".join(filter(None, traits))
