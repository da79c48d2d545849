"""`kit docs`: the knowledge server's tools for a person, and the care of their index."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kit.cli.options import CamelVersionOption, Format, OfflineOption, ReposOption
from kit.cli.server_options import ProjectOption
from kit.errors import UnavailableError
from kit.knowledge_index.pages import PageKind
from kit.plain_text import one_line

if TYPE_CHECKING:
    from kit.maven.repositories import Repositories

app = typer.Typer(no_args_is_help=True, help="Search and read Camel's documentation.")


FormatOption = Annotated[Format, typer.Option(help="json prints the MCP tool's result.")]
LimitOption = Annotated[int, typer.Option("--limit", "--max-results", help="At most 25.")]
OffsetOption = Annotated[int, typer.Option(min=0, help="Where to go on from.")]


@app.command()
def index(
    source: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="A copy of the site, in HTML or Markdown. Repeatable."),
    ] = None,
    vectors: Annotated[bool, typer.Option(help="Without them, search uses BM25 alone.")] = True,
    camel_version: CamelVersionOption = None,
    project: ProjectOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Build the index of the project's Camel version, and return when its vectors are complete."""
    from kit.cache import locked
    from kit.knowledge_index import background, building
    from kit.knowledge_index.index import Index
    from kit.knowledge_index.index_file import built_index
    from kit.knowledge_index.refreshing import missing_of, sources_of
    from kit.knowledge_index.sources import folder
    from kit.maven.repositories import Repositories

    repositories = Repositories(repos, offline)
    for version in _versions(project, camel_version, repositories):
        for each in source or ():
            count = folder.collect(each, version, _note)
            _note(f"Read {count:,} pages from {each}")
        if not source:
            _note(f"Fetching the documentation of Camel {version}")
            building.fetch_sources(version, repositories, force=True)
            for missing in missing_of(sources_of(version), repositories):
                _note(f"Missing: {missing.source} ({missing.reason})")

        built = Index(built_index(version))
        if not built.pages:
            raise UnavailableError(f"no documentation of Camel {version} can be had")
        _note(f"{len(built.pages):,} pages can be searched by their words")

        outcome = "no vectors were built"
        if vectors:
            if background.is_running():
                _note("Waiting for another process that is building vectors")
            with locked(building.builder_lock()):
                outcome = f"{_embed(version, repositories):,} newly embedded"
        size = f"{len(built.pages):,} pages, {len(built.chunk_pages):,} passages"
        print(f"Camel {version}: {size}, {outcome}")


@app.command()
def search(
    query: Annotated[list[str], typer.Argument(help="Any text, or - to read it from stdin.")],
    limit: LimitOption = 5,
    type: Annotated[PageKind | None, typer.Option(help="Only pages of this kind.")] = None,
    format: FormatOption = Format.TEXT,
    camel_version: CamelVersionOption = None,
    project: ProjectOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Find the pages that answer a question, an option's name or an error message."""
    text = sys.stdin.buffer.read().decode(errors="replace") if query == ["-"] else " ".join(query)
    arguments = {"query": one_line(text), "max_results": limit, "doc_type": type}
    _call("search", arguments | {"version": camel_version}, format, project, repos, offline)


@app.command()
def read(
    url: Annotated[str, typer.Argument(help="A result's address. With no #anchor, the page.")],
    section: Annotated[str | None, typer.Option(help="A heading of the page.")] = None,
    offset: OffsetOption = 0,
    format: FormatOption = Format.TEXT,
    camel_version: CamelVersionOption = None,
    project: ProjectOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Print a section or a page."""
    arguments = {"url": url, "section": section, "offset": offset, "version": camel_version}
    _call("read", arguments, format, project, repos, offline)


@app.command()
def component(
    name: Annotated[str, typer.Argument(help="A component, EIP, language or data format.")],
    format: FormatOption = Format.TEXT,
    camel_version: CamelVersionOption = None,
    project: ProjectOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Print the opening of a component's page, and its headings."""
    arguments = {"component": name, "version": camel_version}
    _call("component_info", arguments, format, project, repos, offline)


@app.command()
def cve(
    cve_id: Annotated[str | None, typer.Argument(metavar="[CVE]")] = None,
    component: Annotated[str | None, typer.Option(help="Only its own and the core's.")] = None,
    severity: Annotated[str | None, typer.Option(help="CRITICAL, HIGH, MEDIUM or LOW.")] = None,
    limit: LimitOption = 10,
    offset: OffsetOption = 0,
    format: FormatOption = Format.TEXT,
    camel_version: CamelVersionOption = None,
    project: ProjectOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """List the CVEs that affect a Camel version, or say whether one does."""
    filters = {"cve_id": cve_id, "component": component, "severity": severity}
    arguments = {"max_results": limit, "offset": offset, "version": camel_version}
    _call("cve_search", filters | arguments, format, project, repos, offline)


@app.command()
def release(
    version: Annotated[str, typer.Argument(help="Such as 4.14.1, or 4.14 for the whole line.")],
    limit: LimitOption = 20,
    offset: OffsetOption = 0,
    format: FormatOption = Format.TEXT,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """List the issues that a release resolved."""
    arguments = {"version": version, "max_results": limit, "offset": offset}
    _call("release_info", arguments, format, None, repos, offline)


@app.command()
def jira(
    issue: Annotated[str, typer.Argument(help="Such as CAMEL-21828.")],
    format: FormatOption = Format.TEXT,
    offline: OfflineOption = False,
) -> None:
    """Print an issue, from Jira or else from the release notes."""
    _call("jira_lookup", {"jira_id": issue}, format, None, None, offline)


@app.command()
def export(file: Annotated[Path, typer.Argument(help="The zip file to write.")]) -> None:
    """Write all that is indexed, with the model, for a machine with no network."""
    from kit.knowledge_index.transfer import export_to

    carried = export_to(file)
    print(one_line(f"Wrote {', '.join(carried.sources)} and {carried.vectors:,} vectors to {file}"))


@app.command("import")
def import_(file: Annotated[Path, typer.Argument(help="What 'kit docs export' wrote.")]) -> None:
    """Add an exported index to this machine's."""
    from kit.knowledge_index.transfer import import_from

    carried = import_from(file)
    print(one_line(f"Read {', '.join(carried.sources)} and {carried.vectors:,} vectors"))


@app.command()
def forget(source: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Take a folder that was added with 'index --source' out of the index."""
    from kit.knowledge_index.sources import folder

    folder.forget(source)


def _note(text: str) -> None:
    print(one_line(text), file=sys.stderr)


def _versions(project: Path | None, asked: str | None, repositories: "Repositories") -> list[str]:
    from kit.knowledge_index.collection import release_meant
    from kit.project.binding import BindingRequest
    from kit.project.project import Project

    if asked:
        return [release_meant(asked)]

    opened = Project((project or Path.cwd()).resolve(), repositories)
    bindings = opened.bindings(BindingRequest())
    if not (versions := [each.camel_version for each in bindings if each.camel_version]):
        raise UnavailableError(bindings[0].problem or "the Camel version can't be worked out")
    return list(dict.fromkeys(versions))


def _embed(version: str, repositories: "Repositories") -> int:
    """A bar on a terminal, and a line for each tenth in a log."""
    from rich.console import Console
    from rich.progress import Progress

    from kit.knowledge_index import building

    console = Console(stderr=True)
    tenths = set()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Embedding")

        def show(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if not console.is_terminal and done < total and done * 10 // total not in tenths:
                tenths.add(done * 10 // total)
                _note(f"Embedded {done:,} of {total:,}")

        return building.embed(version, repositories, show)


def _call(
    name: str,
    arguments: Mapping[str, object],
    format: Format,
    project: Path | None,
    repos: str | None,
    offline: bool,
) -> None:
    """Exits 0 with an answer, 1 if there is provably none, and 3 if that is unknown."""
    from kit.cli.docs_text import print_result
    from kit.maven.repositories import Repositories
    from kit.project.project import Project
    from kit.tools import registry
    from kit.tools.results import as_json

    opened = Project((project or Path.cwd()).resolve(), Repositories(repos, offline))
    result = as_json(registry.call(f"camel_docs_{name}", arguments, opened))
    if format is Format.JSON:
        print(json.dumps(result, indent=2))
    else:
        print_result(name, result)

    if not result.get("found"):
        raise typer.Exit(1 if result["status"] == "NOT_FOUND" else 3)
