"""`kit convert`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from kit.catalog_data.catalog import open_catalog
from kit.cli.options import BindingOptions, ForceOption, OutputOption, read_named, with_options
from kit.cli.output import deliver, tell
from kit.features.conversion import convert as converting
from kit.features.conversion.refusal import RefusedError
from kit.project.layout import workspace_of
from kit.project.resolver import bind
from kit.routes.model import Dsl
from kit.routes.reading import guess_dsl
from kit.secrets.masking import masked
from kit.sources.source import Source
from kit.sources.yaml_tree import decoded


@with_options(BindingOptions)
def convert(
    options: BindingOptions,
    file: Annotated[Path, typer.Argument(help="A route file in YAML, XML or Java.")],
    to: Annotated[
        Literal["yaml", "xml"] | None,
        typer.Option(help="The DSL to write. The default is XML for YAML, and else YAML."),
    ] = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Convert a route file between YAML and XML, or from Java.

    Exits 1, and writes nothing, if anything in the file would be lost.
    """
    source = Source(file.absolute(), read_named(file).data)
    request, repositories = options.request, options.repositories
    catalog = open_catalog(bind(file, request, repositories), repositories)

    dsl = Dsl.JAVA if file.suffix == ".java" else guess_dsl(decoded(source))
    target = Dsl(to) if to else Dsl.XML if dsl is Dsl.YAML else Dsl.YAML
    try:
        conversion = converting.convert(
            source, dsl, target, catalog, workspace_of(source.path.parent)
        )
    except RefusedError as error:
        raise RefusedError(f"{file} is not converted: {masked(str(error))}") from error

    deliver(conversion.text, output, force)
    tell(conversion.notes)
