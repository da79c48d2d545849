"""`kit convert`"""

from pathlib import Path
from typing import Annotated

import typer

from kit.catalog_data.catalog import open_catalog
from kit.cli.options import BindingOptions, ForceOption, OutputOption, read_named, with_options
from kit.cli.output import deliver, tell
from kit.features.conversion import convert as converting
from kit.features.conversion.refusal import RefusedError
from kit.project.resolver import bind
from kit.routes.model import Dsl
from kit.routes.reading import guess_dsl
from kit.secrets.masking import masked
from kit.sources.yaml_tree import decoded


@with_options(BindingOptions)
def convert(
    options: BindingOptions,
    file: Annotated[Path, typer.Argument(help="A route file in YAML or XML.")],
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Convert a route file from YAML to XML, or from XML to YAML.

    Exits 1, and writes nothing, if anything in the file would be lost.
    """
    source = read_named(file)
    request, repositories = options.request, options.repositories
    catalog = open_catalog(bind(file, request, repositories), repositories)

    dsl = Dsl.JAVA if file.suffix == ".java" else guess_dsl(decoded(source))
    target = Dsl.YAML if dsl is Dsl.XML else Dsl.XML
    try:
        conversion = converting.convert(source, dsl, target, catalog)
    except RefusedError as error:
        raise RefusedError(f"{file} is not converted: {masked(str(error))}") from error

    deliver(conversion.text, output, force)
    tell(conversion.notes)
