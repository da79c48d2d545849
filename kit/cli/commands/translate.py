"""`kit translate`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kit.cli.options import read_named
from kit.cli.output import tell
from kit.features.property_translation import translate as translated
from kit.project.binding import checked_runtime


def translate(
    file: Annotated[Path, typer.Argument(help="A .properties file.")],
    origin: Annotated[str, typer.Option("--from", help="main, spring-boot or quarkus.")],
    to: Annotated[str, typer.Option(help="main, spring-boot or quarkus.")],
) -> None:
    """Print a properties file for another runtime, and name the keys that have no equivalent.

    Those keys become comments. Exits 1 if there are any.
    """
    source = read_named(file)
    lines = translated(source, checked_runtime(origin), checked_runtime(to))
    texts = (
        "# " + line.original.replace("\n", "\n# ") if line.translated is None else line.translated
        for line in lines
    )
    output = "".join(f"{text}\n" for text in texts)
    sys.stdout.buffer.write(output.encode(source.encoding, "surrogateescape"))
    sys.stdout.flush()

    left = [line for line in lines if line.translated is None]
    tell(f"{file}:{line.number}: {line.key}: {line.note}" for line in left)
    raise typer.Exit(1 if left else 0)
