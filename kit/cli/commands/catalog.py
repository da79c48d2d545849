"""Show, list and search the catalog of the project's Camel version.

Exits 0 if found, 1 if not, 2 for bad usage and 3 if the answer is unverified.
"""

from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from kit.catalog_data.prefetch import prefetch
from kit.cli import catalog_text
from kit.cli.catalog_text import EVERYTHING, Json, PathOption, Tools, finish
from kit.cli.options import (
    BindingOptions,
    Format,
    OfflineOption,
    ReposOption,
    ResultFormatOption,
    with_options,
)
from kit.cli.output import EXIT_CODES, print_json
from kit.errors import UsageError
from kit.routes.model import Dsl
from kit.tools.evidence import Status

app = typer.Typer(help=__doc__, no_args_is_help=True)


class Kind(StrEnum):
    COMPONENT = "component"
    DATA_FORMAT = "dataformat"
    LANGUAGE = "language"
    EIP = "eip"
    KAMELET = "kamelet"
    PROPERTIES = "properties"


def _kind_named(word: str) -> Kind:
    """Accepts the plural too, as in `kit catalog list data-formats`."""
    try:
        name = word.lower().replace("-", "")
        return Kind.PROPERTIES if name.startswith("propert") else Kind(name.removesuffix("s"))
    except ValueError:
        raise UsageError(f"'{word[:100]}' is not one of {', '.join(Kind)}") from None


_KINDS = f"One of {', '.join(Kind)}."


@app.command()
@with_options(BindingOptions)
def show(
    options: BindingOptions,
    name: Annotated[str, typer.Argument(help="Such as kafka, split, csv or camel.main.")],
    kind: Annotated[
        str | None, typer.Option(help=f"{_KINDS} By default, all kinds are tried.")
    ] = None,
    option: Annotated[str, typer.Option(help="Show only options whose name contains this.")] = "",
    all_: Annotated[bool, typer.Option("--all", help="Show every option and header.")] = False,
    dsl: Annotated[
        Dsl | None, typer.Option(help="The DSL of the example. By default, the project's.")
    ] = None,
    output: ResultFormatOption = Format.TEXT,
    path: PathOption = None,
) -> None:
    """Show a component, data format, language, EIP, Kamelet or group of properties."""
    if not name.strip():
        raise UsageError("the name is empty")
    tools = Tools(path, options)

    def documentation(kind: Kind) -> Json:
        arguments: Json = {"optionsFilter": option, "includeOptions": "all" if all_ else None}
        if kind is Kind.PROPERTIES:
            return tools.call("camel_catalog_properties", group=name, **arguments)

        arguments[kind.value] = name
        arguments["includeHeaders"] = all_ if kind is Kind.COMPONENT else None
        arguments["dsl"] = None if kind is Kind.KAMELET else dsl
        return tools.call(f"camel_catalog_{kind}_doc", **arguments)

    if kind or name.startswith("camel."):
        found = _kind_named(kind or Kind.PROPERTIES)
        result = documentation(found)
    else:
        found, result = _find_in_any_kind(name, documentation, tools)

    if output is Format.TEXT and found is Kind.COMPONENT and "name" in result:
        dependency = tools.call("camel_catalog_component_maven", component=name)
        result |= dependency if dependency["status"] == Status.VERIFIED else {}
    finish(result, output, catalog_text.documentation(result) if "name" in result else ())


@app.command("list")
@with_options(BindingOptions)
def list_(
    options: BindingOptions,
    kind: Annotated[str, typer.Argument(help=_KINDS)] = "components",
    label: Annotated[
        str, typer.Option(help="List only entries with this label, or Kamelets of this type.")
    ] = "",
    output: ResultFormatOption = Format.TEXT,
    path: PathOption = None,
) -> None:
    """List all the components, or all of another kind."""
    tools = Tools(path, options)
    listed = _kind_named(kind)
    if label and listed in (Kind.DATA_FORMAT, Kind.LANGUAGE, Kind.PROPERTIES):
        raise UsageError("--label is for components, EIPs and Kamelets")

    if listed is Kind.PROPERTIES:
        result = tools.call("camel_catalog_properties", includeOptions="all")
        finish(result, output, catalog_text.entries(result.get("groups", ())))

    narrowed = {"type" if listed is Kind.KAMELET else "label": label}
    result = tools.call(f"camel_catalog_{listed}s", limit=EVERYTHING, **narrowed)
    finish(result, output, _entries(result, listed))


@app.command()
@with_options(BindingOptions)
def search(
    options: BindingOptions,
    words: Annotated[list[str], typer.Argument(help="A part of a name, or a phrase.")],
    kind: Annotated[str, typer.Option(help=_KINDS)] = "component",
    limit: Annotated[int, typer.Option(min=1, help="The number of results to show.")] = 10,
    output: ResultFormatOption = Format.TEXT,
    path: PathOption = None,
) -> None:
    """Search the components or another kind of entry. The best match comes first."""
    tools = Tools(path, options)
    searched = _kind_named(kind)
    if searched is Kind.PROPERTIES:
        arguments = {"optionsFilter": "".join(words), "includeOptions": "all"}
        result = tools.call("camel_catalog_properties", **arguments)
        finish(result, output, catalog_text.entries(result.get("options", ())))

    result = tools.call(f"camel_catalog_{searched}s", filter=" ".join(words), limit=limit)
    finish(result, output, _entries(result, searched))


@app.command()
def versions(
    lts: Annotated[bool, typer.Option("--lts", help="Only long-term releases.")] = False,
    from_version: Annotated[str | None, typer.Option("--from", help="The oldest release.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The number of results to show.")] = 10,
    runtime: Annotated[str, typer.Option(help="main, spring-boot or quarkus.")] = "main",
    output: ResultFormatOption = Format.TEXT,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """List Camel's releases, newest first."""
    tools = Tools(None, BindingOptions(runtime, repos=repos, offline=offline))
    arguments = {"lts": lts, "fromVersion": from_version, "limit": limit}
    result = tools.call("camel_version_list", runtime=tools.request.runtime, **arguments)
    finish(result, output, catalog_text.releases(result.get("versions", ())))


@app.command()
@with_options(BindingOptions)
def fetch(
    options: BindingOptions,
    paths: Annotated[
        list[Path] | None, typer.Argument(exists=True, help="Projects. By default, this folder.")
    ] = None,
    output: ResultFormatOption = Format.TEXT,
) -> None:
    """Download and compile the catalogs that the project needs, for offline runs and CI."""
    fetched = prefetch(paths or [Path.cwd()], options.request, options.repositories)
    status = Status.UNVERIFIED if any(each.problems for each in fetched) else Status.VERIFIED

    if output is Format.JSON:
        print_json({"status": status, "bindings": fetched})
    else:
        print(*catalog_text.fetched(msgspec.to_builtins(fetched)), sep="\n")
    raise typer.Exit(EXIT_CODES[status])


def _find_in_any_kind(
    name: str, documentation: Callable[[Kind], Json], tools: Tools
) -> tuple[Kind, Json]:
    """Returns the name's kind and documentation, or the evidence that no kind has the name."""
    verification = tools.call("camel_catalog_verify", items=[{"name": name[:200]}])
    (record,) = verification.pop("records", [{}])
    if record.get("kind") in list(Kind):
        return Kind(record["kind"]), documentation(Kind(record["kind"]))

    # EIPs also go by aliases and dashed names.
    if record and "name" in (eip := documentation(Kind.EIP)):
        return Kind.EIP, eip
    evidence = {field: record[field] for field in ("reason", "candidates") if field in record}
    if record.get("kind") and record["status"] == Status.VERIFIED:
        evidence.setdefault("reason", f"it is a {record['kind']}, which has no page of its own")
    if reasons := {each["reason"]: None for each in (evidence, verification) if "reason" in each}:
        evidence["reason"] = "; ".join(reasons)
    return Kind.COMPONENT, verification | evidence


def _entries(result: Json, kind: Kind) -> Iterable[str]:
    field = "dataFormats" if kind is Kind.DATA_FORMAT else f"{kind}s"
    return catalog_text.entries(result.get(field, ()))
