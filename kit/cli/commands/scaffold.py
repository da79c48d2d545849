"""Generate a test for routes, or routes and mock data for a contract."""

from collections.abc import Iterable, Sequence
from os.path import relpath
from pathlib import Path
from typing import Annotated

import typer

from kit.catalog_data.catalog import open_catalog
from kit.cli.options import BindingOptions, ForceOption, OutputOption, read_named, with_options
from kit.cli.output import deliver, refuse_existing, tell
from kit.errors import UsageError
from kit.features.scaffolds import requirements
from kit.features.scaffolds.contract_routes import MissingOperation, contract_routes, obstacles
from kit.features.scaffolds.junit import junit_test
from kit.features.scaffolds.launch import launch
from kit.features.scaffolds.mock_data import mock_files
from kit.project.layout import workspace_of
from kit.routes.openapi.review import Remark, Severity, review
from kit.tools.route_text import DSLS
from kit.tools.routes_under_test import routes_under_test
from kit.validation.report import Level

app = typer.Typer(help=__doc__)

ContractArgument = Annotated[Path, typer.Argument(help="OpenAPI 3.0 or 3.1, in JSON or YAML.")]


@app.command("test")
@with_options(BindingOptions)
def route_test(
    options: BindingOptions,
    file: Annotated[Path, typer.Argument(help="A route file in Java, YAML or XML.")],
    write: Annotated[
        bool, typer.Option("--write", help="Save the test under src/test/java.")
    ] = False,
    force: ForceOption = False,
) -> None:
    """Write a JUnit test that sends sample messages through the routes and checks the results."""
    source = read_named(file)
    repositories = options.repositories
    applications = options.applications([file])
    if not applications or file.suffix not in DSLS:
        raise UsageError(f"{file} is not a route file in Java, YAML or XML")

    application, binding = applications[0], applications[0].binding
    catalog = open_catalog(binding, repositories)
    within = Path(relpath(file.resolve(), application.root.resolve()))
    checked, isolation = routes_under_test(
        source.text,
        DSLS[file.suffix],
        application.root / within,
        application,
        catalog,
        repositories,
    )
    errors = [each for each in checked.findings if each.level is Level.ERROR]
    if errors or isolation is None:
        tell(f"{file}:{each.line}: {each.message} [{each.rule}]" for each in errors)
        raise typer.Exit(1)

    test = junit_test(isolation, launch(isolation, application, within))
    if write:
        _refuse_outside([application.root / test.file], application.root)
    deliver(test.code, application.root / test.file if write else None, force)

    junit = requirements.junit_version(catalog, application.build)
    needed = requirements.dependencies(binding.runtime, catalog.version, junit)
    names = (":".join(filter(None, (it.group_id, it.artifact_id, it.version))) for it in needed)
    verb = "Wrote" if write else "It belongs in"
    tell([f"{verb} {test.file}.", f"In test scope it needs {', '.join(names)}.", *test.notes])


@app.command()
def openapi(
    contract: ContractArgument,
    missing_operation: Annotated[
        MissingOperation, typer.Option(help="What Camel does about an operation that has no route.")
    ] = MissingOperation.FAIL,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Write YAML routes that serve a contract, with a stub for each operation."""
    reviewed, mode = review(read_named(contract)), missing_operation
    _exit_on_errors(obstacles(reviewed, mode), contract)

    # Camel finds the contract on the class path.
    _, in_resources, name = contract.resolve().as_posix().rpartition("/src/main/resources/")
    deliver(contract_routes(reviewed, name if in_resources else contract.name, mode), output, force)
    _print_remarks(reviewed.of_severity(Severity.WARNING), contract)


@app.command()
def mocks(
    contract: ContractArgument,
    into: Annotated[
        Path | None,
        typer.Option(help="The class path folder for camel-mock/. By default, the contract's."),
    ] = None,
    force: ForceOption = False,
) -> None:
    """Write the response files that Camel serves with `missingOperation: mock`."""
    reviewed = review(read_named(contract))
    _exit_on_errors(reviewed.of_severity(Severity.ERROR), contract)

    files = {(into or contract.parent) / each.path: each for each in mock_files(reviewed)}
    _refuse_outside(files, into or contract.parent)
    refuse_existing(files, force)
    for path, each in files.items():
        deliver(each.content, path, force)
        tell([f"Wrote {path}. {each.note or ''}"])
    if not files:
        tell(["No operation has a response in JSON, or an example in XML, that a file could give."])


def _refuse_outside(files: Iterable[Path], folder: Path) -> None:
    """Refuses files that a link in the project would lead out of the repository."""
    workspace = workspace_of(folder.resolve())
    for file in files:
        if not workspace.contains(file):
            raise UsageError(f"{file} is not written: a link leads it out of the repository")


def _exit_on_errors(errors: Sequence[Remark], contract: Path) -> None:
    if errors:
        _print_remarks(errors, contract)
        raise typer.Exit(1)


def _print_remarks(remarks: Sequence[Remark], contract: Path) -> None:
    tell(f"{contract}#{each.pointer}: {each.message} [{each.code}]" for each in remarks)
