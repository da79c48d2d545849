"""`kit lsp`: the language server."""

import sys
from typing import Annotated

import typer

from kit.cli.options import BindingOptions, with_options
from kit.cli.output import note
from kit.maven.deferred import DeferredRepositories
from kit.maven.remotes import parse_repos
from kit.servers.lsp.checker import Shown
from kit.servers.lsp.server import KitServer, serve


@with_options(BindingOptions)
def lsp(
    options: BindingOptions,
    show_unverified: Annotated[
        bool, typer.Option("--show-unverified", help="Show what could not be verified as hints.")
    ] = False,
    hide_old_findings: Annotated[
        bool,
        typer.Option(
            "--hide-old-findings",
            help="In files that are not open, hide the findings that were there at the start.",
        ),
    ] = False,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,
) -> None:
    """Run the language server for an editor, on stdio."""
    # A mistyped repository must stop the server now, and not fail each check later.
    parse_repos(options.repos or "")
    if sys.stdin.isatty():
        note("Waiting for an editor on stdin. kit validate runs the same checks by hand.")

    repositories = DeferredRepositories(options.repos, options.repositories.told_offline)
    serve(KitServer(options.request, repositories, Shown(show_unverified, not hide_old_findings)))
