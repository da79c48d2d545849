"""List and read Camel's examples, from Camel 4.21 on.

Exits 0 if found, 1 if not, 2 for bad usage and 3 if the answer is unverified.
"""

from collections.abc import Iterator
from typing import Annotated

import typer

from kit.cli.catalog_text import EVERYTHING, Json, PathOption, Tools, finish, table
from kit.cli.options import BindingOptions, Format, ResultFormatOption, with_options
from kit.plain_text import one_line

app = typer.Typer(help=__doc__, no_args_is_help=True)


@app.command("list")
@with_options(BindingOptions)
def list_(
    options: BindingOptions,
    words: Annotated[list[str] | None, typer.Argument(help="Words to search for.")] = None,
    level: Annotated[str, typer.Option(help="beginner, intermediate or advanced.")] = "",
    files: Annotated[bool, typer.Option("--files", help="Also list the files.")] = False,
    output: ResultFormatOption = Format.TEXT,
    path: PathOption = None,
) -> None:
    """List the examples."""
    tools = Tools(path, options)
    filter_ = " ".join(words or ())
    result = tools.call("camel_catalog_examples", filter=filter_, level=level, limit=EVERYTHING)
    finish(result, output, _listing(result.get("examples", []), files))


@app.command()
@with_options(BindingOptions)
def show(
    options: BindingOptions,
    example: Annotated[str, typer.Argument(help="Such as timer-log.")],
    file: Annotated[str, typer.Argument(help="A file of the example.")] = "README.md",
    output: ResultFormatOption = Format.TEXT,
    path: PathOption = None,
) -> None:
    """Print a file of an example, or its link if Camel doesn't bundle it."""
    tools = Tools(path, options)
    result = tools.call("camel_catalog_example_file", example=example, file=file, limit=EVERYTHING)
    text = result["content"] if "content" in result else result.get("githubUrl", "")
    finish(result, output, text.splitlines())


def _listing(examples: list[Json], with_files: bool) -> Iterator[str]:
    rows = table((it["name"], it["level"], it["description"]) for it in examples)
    for example, row in zip(examples, rows, strict=True):
        yield row
        if with_files:
            yield from (f"    {one_line(file)}" for file in example["files"])
