"""`kit catalog`: the catalog of the project's Camel version, for a person."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from kit.cli import catalog_text
from kit.cli.catalog_calls import (
    EVERYTHING,
    FormatOption,
    PathOption,
    Tools,
    finish,
    print_json,
)
from kit.cli.catalog_text import Json
from kit.cli.exit_codes import EXIT_CODES
from kit.cli.options import (
    CamelVersionOption,
    Format,
    OfflineOption,
    PlatformBomOption,
    ReposOption,
    RuntimeOption,
)
from kit.errors import UsageError
from kit.maven.repositories import Repositories
from kit.project.binding_request import binding_request
from kit.tools.evidence import Status

app = typer.Typer(
    no_args_is_help=True,
    help="Show, list and search the catalog of the project's Camel version.\n\n"
    "Exits 0 if found, 1 if not, 2 for bad usage and 3 if the answer is unverified.",
)


class Kind(StrEnum):
    COMPONENT = "component"
    DATA_FORMAT = "dataformat"
    LANGUAGE = "language"
    EIP = "eip"
    KAMELET = "kamelet"


def _kind_named(word: str) -> Kind:
    """Also in the plural, as in `kit catalog list data-formats`."""
    try:
        return Kind(word.lower().replace("-", "").removesuffix("s"))
    except ValueError:
        raise UsageError(f"'{word[:100]}' is not one of {', '.join(Kind)}") from None


_KINDS = f"One of {', '.join(Kind)}."


@app.command()
def show(
    name: Annotated[str, typer.Argument(help="Such as kafka, split, csv or simple.")],
    kind: Annotated[
        str | None, typer.Option(help=f"{_KINDS} By default, whichever has it.")
    ] = None,
    option: Annotated[str, typer.Option(help="Only the options with this in their name.")] = "",
    all_: Annotated[bool, typer.Option("--all", help="Every option and header, in full.")] = False,
    output: FormatOption = Format.TEXT,
    path: PathOption = None,
    runtime: RuntimeOption = None,
    camel_version: CamelVersionOption = None,
    platform_bom: PlatformBomOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Show a component, data format, language, EIP or Kamelet, with its options."""
    if not name.strip():
        raise UsageError("the name is empty")
    tools = Tools(path, Repositories(repos, offline), runtime, camel_version, platform_bom)

    def documentation(kind: Kind) -> Json:
        arguments = {
            kind.value: name,
            "optionsFilter": option,
            "includeOptions": "all" if all_ else None,
        }
        headers = {"includeHeaders": all_} if kind is Kind.COMPONENT else {}
        return tools.call(f"camel_catalog_{kind}_doc", **arguments, **headers)

    if kind:
        found = _kind_named(kind)
        result = documentation(found)
    else:
        found, result = _first_that_has(name, documentation, tools)

    if output is Format.TEXT and found is Kind.COMPONENT and "name" in result:
        dependency = tools.call("camel_catalog_component_maven", component=name)
        result |= dependency if dependency["status"] == Status.VERIFIED else {}
    finish(result, output, catalog_text.documentation(result) if "name" in result else ())


@app.command("list")
def list_(
    kind: Annotated[str, typer.Argument(help=_KINDS)] = "components",
    label: Annotated[
        str, typer.Option(help="Only those with this label, or Kamelets of this type.")
    ] = "",
    output: FormatOption = Format.TEXT,
    path: PathOption = None,
    runtime: RuntimeOption = None,
    camel_version: CamelVersionOption = None,
    platform_bom: PlatformBomOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """List all the components, or all of another kind."""
    tools = Tools(path, Repositories(repos, offline), runtime, camel_version, platform_bom)
    listed = _kind_named(kind)
    if label and listed in (Kind.DATA_FORMAT, Kind.LANGUAGE):
        raise UsageError("--label is for components, EIPs and Kamelets")

    narrowed = {"type" if listed is Kind.KAMELET else "label": label}
    result = tools.call(f"camel_catalog_{listed}s", limit=EVERYTHING, **narrowed)
    finish(result, output, _entries(result, listed))


@app.command()
def search(
    words: Annotated[list[str], typer.Argument(help="A part of a name, or a phrase.")],
    kind: Annotated[str, typer.Option(help=_KINDS)] = "component",
    limit: Annotated[int, typer.Option(min=1, help="How many to show.")] = 10,
    output: FormatOption = Format.TEXT,
    path: PathOption = None,
    runtime: RuntimeOption = None,
    camel_version: CamelVersionOption = None,
    platform_bom: PlatformBomOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Search the components, or another kind, best first."""
    tools = Tools(path, Repositories(repos, offline), runtime, camel_version, platform_bom)
    searched = _kind_named(kind)
    result = tools.call(f"camel_catalog_{searched}s", filter=" ".join(words), limit=limit)
    finish(result, output, _entries(result, searched))


@app.command()
def versions(
    lts: Annotated[bool, typer.Option("--lts", help="Only long-term releases.")] = False,
    from_version: Annotated[str | None, typer.Option("--from", help="The oldest to show.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many to show.")] = 10,
    runtime: Annotated[str, typer.Option(help="main, spring-boot or quarkus.")] = "main",
    output: FormatOption = Format.TEXT,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """List Camel's releases, newest first."""
    tools = Tools(None, Repositories(repos, offline), runtime, None, None)
    arguments = {"lts": lts, "fromVersion": from_version, "limit": limit}
    result = tools.call("camel_version_list", runtime=tools.request.runtime, **arguments)
    finish(result, output, catalog_text.releases(result.get("versions", ())))


@app.command()
def fetch(
    paths: Annotated[
        list[Path] | None, typer.Argument(exists=True, help="Projects. By default, this folder.")
    ] = None,
    output: FormatOption = Format.TEXT,
    runtime: RuntimeOption = None,
    camel_version: CamelVersionOption = None,
    platform_bom: PlatformBomOption = None,
    repos: ReposOption = None,
    offline: OfflineOption = False,
) -> None:
    """Fetch and compile all that the project's Camel versions need, for offline runs and CI."""
    from kit.catalog_data.prefetch import prefetch

    request = binding_request(runtime, camel_version, platform_bom)
    fetched = prefetch(paths or [Path.cwd()], request, Repositories(repos, offline))
    status = Status.UNVERIFIED if any(each.problems for each in fetched) else Status.VERIFIED

    if output is Format.JSON:
        print_json({"status": status, "bindings": fetched})
    else:
        print(*catalog_text.fetched(msgspec.to_builtins(fetched)), sep="\n")
    raise typer.Exit(EXIT_CODES[status])


def _first_that_has(
    name: str, documentation: Callable[[Kind], Json], tools: Tools
) -> tuple[Kind, Json]:
    """The name's kind and documentation, or else the evidence of its absence from all kinds."""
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
