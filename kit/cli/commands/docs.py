"""Search and read Camel's documentation."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kit.cache import locked
from kit.cli.docs_text import print_result
from kit.cli.options import (
    CamelVersionOption,
    Format,
    OfflineOption,
    ProjectOption,
    ReposOption,
    ResultFormatOption,
    with_options,
)
from kit.cli.output import note, print_json
from kit.errors import UnavailableError
from kit.knowledge_index.pages import PageKind
from kit.maven.repositories import Repositories
from kit.plain_text import one_line
from kit.project.binding import BindingRequest
from kit.project.project import Project
from kit.routes.model import Dsl
from kit.tools import registry
from kit.tools.results import as_json

app = typer.Typer(help=__doc__, no_args_is_help=True)

LimitOption = Annotated[int, typer.Option("--limit", "--max-results", help="At most 25 results.")]
OffsetOption = Annotated[int, typer.Option(min=0, help="The offset at which to continue.")]


class _Tools:
    """Calls the knowledge tools, with the options that most subcommands share."""

    def __init__(
        self,
        format: ResultFormatOption = Format.TEXT,
        camel_version: CamelVersionOption = None,
        project: ProjectOption = None,
        repos: ReposOption = None,
        offline: OfflineOption = False,
    ) -> None:
        self.format = format
        self.version = camel_version
        self.project = Project(project or Path.cwd(), Repositories(repos, offline))

    def call(self, name: str, **arguments: object) -> None:
        """Prints the result. Exits 1 if there is no answer, and 3 if that is uncertain."""
        arguments.setdefault("version", self.version)
        result = as_json(registry.call(f"camel_docs_{name}", arguments, self.project))
        if self.format is Format.JSON:
            print_json(result)
        else:
            print_result(name, result)

        if not result.get("found"):
            raise typer.Exit(1 if result["status"] == "NOT_FOUND" else 3)


@app.command()
def index(
    source: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="A copy of the site, in HTML or Markdown. Repeatable."),
    ] = None,
    vectors: Annotated[bool, typer.Option(help="Build vectors for semantic search.")] = True,
    camel_version: CamelVersionOption = None,
    project: ProjectOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Build the index of the project's Camel version, and return when its vectors are complete."""
    from kit.knowledge_index import building
    from kit.knowledge_index.index import Index, built_index
    from kit.knowledge_index.refreshing import missing_of, sources_of
    from kit.knowledge_index.sources import folder

    repositories = Repositories(repos, offline)
    for version in _versions(project, camel_version, repositories):
        for each in source or ():
            count = folder.collect(each, version, note)
            note(f"Read {count:,} pages from {each}")
        if not source:
            note(f"Fetching the documentation of Camel {version}")
            building.fetch_sources(version, repositories, force=True)
            for missing in missing_of(sources_of(version), repositories):
                note(f"Missing: {missing.source} ({missing.reason})")

        built = Index(built_index(version))
        if not built.pages:
            raise UnavailableError(f"the documentation of Camel {version} is unavailable")
        note(f"{len(built.pages):,} pages can be searched by their words")

        outcome = "no vectors were built"
        if vectors:
            if building.is_running():
                note("Waiting for another process that is building vectors")
            with locked(building.builder_lock()):
                outcome = f"{_embed(version, repositories):,} newly embedded"
        size = f"{len(built.pages):,} pages, {len(built.chunk_pages):,} passages"
        print(f"Camel {version}: {size}, {outcome}")


@app.command()
@with_options(_Tools)
def search(
    tools: _Tools,
    query: Annotated[list[str], typer.Argument(help="Any text, or - to read it from stdin.")],
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, help="Show this many whole results, instead of one and four short ones."
        ),
    ] = None,
    type: Annotated[PageKind | None, typer.Option(help="Only pages of this kind.")] = None,
    dsl: Annotated[
        Dsl | None, typer.Option(help="The DSL of the examples. By default, the project's.")
    ] = None,
) -> None:
    """Find the pages that answer a question, an option's name or an error message."""
    text = sys.stdin.buffer.read().decode(errors="replace") if query == ["-"] else " ".join(query)
    tools.call("search", query=one_line(text), max_results=limit, doc_type=type, dsl=dsl)


@app.command()
@with_options(_Tools)
def read(
    tools: _Tools,
    url: Annotated[str, typer.Argument(help="A result's URL. Omit #anchor for the page.")],
    section: Annotated[str | None, typer.Option(help="A heading of the page.")] = None,
    offset: OffsetOption = 0,
) -> None:
    """Print a section or a page."""
    tools.call("read", url=url, section=section, offset=offset)


@app.command()
@with_options(_Tools)
def component(
    tools: _Tools,
    name: Annotated[str, typer.Argument(help="A component, EIP, language or data format.")],
) -> None:
    """Print the opening of a component's page, and its headings."""
    tools.call("component_info", component=name)


@app.command()
@with_options(_Tools)
def cve(
    tools: _Tools,
    cve_id: Annotated[str | None, typer.Argument(metavar="[CVE]")] = None,
    component: Annotated[str | None, typer.Option(help="Only CVEs of this or the core.")] = None,
    severity: Annotated[str | None, typer.Option(help="CRITICAL, HIGH, MEDIUM or LOW.")] = None,
    limit: LimitOption = 10,
    offset: OffsetOption = 0,
) -> None:
    """List the CVEs that affect a Camel version, or check a single CVE."""
    filters = {"cve_id": cve_id, "component": component, "severity": severity}
    tools.call("cve_search", **filters, max_results=limit, offset=offset)


@app.command()
def release(
    version: Annotated[str, typer.Argument(help="Such as 4.14.1, or 4.14 for the whole line.")],
    limit: LimitOption = 20,
    offset: OffsetOption = 0,
    format: ResultFormatOption = Format.TEXT,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """List the issues that a release resolved."""
    tools = _Tools(format, repos=repos, offline=offline)
    tools.call("release_info", version=version, max_results=limit, offset=offset)


@app.command()
def jira(
    issue: Annotated[str, typer.Argument(help="Such as CAMEL-21828.")],
    format: ResultFormatOption = Format.TEXT,
    offline: OfflineOption = False,
) -> None:
    """Print an issue, from Jira or else from the release notes."""
    _Tools(format, offline=offline).call("jira_lookup", jira_id=issue)


@app.command()
def export(file: Annotated[Path, typer.Argument(help="The zip file to write.")]) -> None:
    """Export the index and its embedding model, for a machine with no network."""
    from kit.knowledge_index.transfer import export_to

    archive = export_to(file)
    print(one_line(f"Wrote {', '.join(archive.sources)} and {archive.vectors:,} vectors to {file}"))


@app.command("import")
def import_(file: Annotated[Path, typer.Argument(help="A file from 'kit docs export'.")]) -> None:
    """Add an exported index to the index on this machine."""
    from kit.knowledge_index.transfer import import_from

    archive = import_from(file)
    print(one_line(f"Read {', '.join(archive.sources)} and {archive.vectors:,} vectors"))


@app.command()
def forget(source: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Take a folder that was added with 'index --source' out of the index."""
    from kit.knowledge_index.sources import folder

    folder.forget(source)


def _versions(project: Path | None, asked: str | None, repositories: Repositories) -> list[str]:
    from kit.knowledge_index.collection import release_meant

    if asked:
        return [release_meant(asked)]

    bindings = Project(project or Path.cwd(), repositories).bindings(BindingRequest())
    if not (versions := [each.camel_version for each in bindings if each.camel_version]):
        raise UnavailableError(bindings[0].problem or "the Camel version is unknown")
    return list(dict.fromkeys(versions))


def _embed(version: str, repositories: Repositories) -> int:
    """Builds the vectors. Progress is a bar on a terminal, and otherwise a line for each 10%."""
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
                note(f"Embedded {done:,} of {total:,}")

        return building.embed(version, repositories, show)
