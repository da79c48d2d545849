"""The `kit` command: finds the subcommand's module, runs it, and turns failures into exit codes."""

import ast
import errno
import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from kit import __version__
from kit.errors import KitError, described
from kit.plain_text import plain
from kit.secrets.masking import masked_message

_COMMANDS = Path(__file__).with_name("commands")
_COMPLETING = "_KIT_COMPLETE"
_LONG_LIVED = frozenset({"serve", "lsp", "chat", "worker"})

_GROUPS = {
    "Set up": ("init", "doctor"),
    "Check": ("validate", "explain", "audit", "evidence"),
    "Look up": ("catalog", "docs", "examples", "call"),
    "Work on routes": ("graph", "diagnose", "scaffold", "convert", "translate", "upgrade"),
    "For agents and editors": ("serve", "lsp", "hook"),
    "LLM tool calling": ("tools", "ask", "chat", "worker"),
}
_GROUP_OF = {name: group for group, names in _GROUPS.items() for name in names}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"kit {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Check Apache Camel code against the project's exact Camel version."""


def build_app(arguments: list[str]) -> typer.Typer:
    """Builds the application with only the requested command, since imports are slow."""
    is_named = bool(arguments) and arguments[0] in _GROUP_OF
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=not is_named or _COMPLETING in os.environ,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in arguments[:1] if is_named else _GROUP_OF:
        if not is_named:
            group = _GROUP_OF[name]
            app.add_typer(typer.Typer(), name=name, help=_help_of(name), rich_help_panel=group)
        elif hasattr(module := import_module(f"kit.cli.commands.{name}"), "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    return app


def _arguments() -> list[str]:
    """Returns the command line, which a shell that completes it gives in a variable."""
    if _COMPLETING in os.environ:
        line = os.environ.get("COMP_WORDS") or os.environ.get("_TYPER_COMPLETE_ARGS", "")
        return line.split()[1:]
    return sys.argv[2:] if sys.argv[1:2] == ["--"] else sys.argv[1:]


def _help_of(name: str) -> str | None:
    """Reads a command's docstring from its source, because importing every command is slow."""
    module = ast.parse((_COMMANDS / f"{name}.py").read_bytes())
    functions = {it.name: it for it in module.body if isinstance(it, ast.FunctionDef)}
    return ast.get_docstring(functions.get(name, module))


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed before kit started.
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115

        stream = getattr(sys, name)
        if reconfigure := getattr(stream, "reconfigure", None):
            # Redirected output is UTF-8, and not Windows's code page or the C locale's ASCII.
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")


def _run() -> None:
    try:
        app = build_app(_arguments())
        gc.freeze()
        gc.enable()
        if _LONG_LIVED.isdisjoint(sys.argv[1:2]):
            # A command builds many small objects and keeps them, so collecting mostly costs time.
            gc.set_threshold(200_000)
        else:
            gc.set_threshold(100_000)  # Most calls of a server then have no collection.
        # On Windows, `*` and `%NAME%` are only expanded in paths, since Simple uses them too.
        app(prog_name="kit", windows_expand_args=sys.argv[1:2] == ["validate"])
    except SystemExit as ending:
        # At a closed pipe, typer and rich exit with 1, which would mean that errors were found.
        if isinstance(ending.__context__, BrokenPipeError):
            raise ending.__context__ from None
        raise
    finally:
        # Otherwise Python frees every object at exit, which takes a fifth of a large run.
        gc.freeze()
        sys.stdout.flush()


def _is_closed_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        # Windows gives the same code for a path that it refuses, but that error names the path.
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def main() -> None:
    _prepare_streams()
    try:
        _run()
    except (KitError, OSError) as error:
        if _is_closed_pipe(error):
            # Python flushes again at exit, and would complain a second time.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        print(f"kit: {plain(masked_message(str(error)))}", file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, KitError) else 2)
    except Exception as error:
        if os.environ.get("KIT_DEBUG"):
            raise
        print(f"kit: {described(error)}. KIT_DEBUG=1 shows the traceback.", file=sys.stderr)
        sys.exit(2)
