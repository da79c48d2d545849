"""Runs a tool: binds it to the project, and reports any failure as UNVERIFIED."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from kit.catalog_data.catalog import open_catalog
from kit.errors import KitError, UsageError, described
from kit.project.binding import Binding, BindingRequest, BindingSource, Runtime, binding_request
from kit.project.project import Project
from kit.secrets.masking import masked_message
from kit.tools.abridging import Abridged, abridged
from kit.tools.arguments import checked
from kit.tools.definition import Injected, Server, Tool
from kit.tools.evidence import PathBinding, Result, Status
from kit.tools.paging import page
from kit.tools.results import NoAnswerError, cleaned, unverified

_REASON_CHARACTERS = 2_000


def invoke(
    tool: Tool, arguments: Mapping[str, object], project: Project, flags: BindingRequest
) -> Result:
    """Returns the tool's result. The only exception is a UsageError for bad arguments."""
    project.refresh()
    supplied: dict[Injected, Any] = {Injected.PROJECT: project}
    values: dict[str, Any] = {}
    try:
        values = checked(tool.name, tool.parameters, arguments)
        result = _run(tool, values, supplied, flags)
    except NoAnswerError as error:
        result = error.result
    except UsageError as error:
        raise UsageError(masked_message(str(error))) from None
    except Exception as error:
        result = Result(status=Status.UNVERIFIED, reason=_reason(tool, error))

    result = cleaned(_with_evidence(result, supplied), tool.verbatim)
    return abridged(result) if isinstance(result, Abridged) and not values.get("full") else result


def _run(
    tool: Tool, values: dict[str, Any], supplied: dict[Injected, Any], flags: BindingRequest
) -> Result:
    """Adds to `supplied` at each step, so that a failed call still reports its binding."""
    project: Project = supplied[Injected.PROJECT]
    if tool.takes_request:
        request = supplied[Injected.REQUEST] = _request(values, flags)

    if tool.is_bound:
        path = values.get("path")
        bindings = project.bindings(request, path)
        if len(bindings) > 1 and tool.server is Server.KNOWLEDGE and values.get("version"):
            bindings = _of_version(bindings, values["version"])
        if len(bindings) > 1:
            return _differing(project.picking_paths(request, path))
        supplied[Injected.BINDING] = bindings[0]

    if Injected.CATALOG in tool.injected.values():
        catalog = open_catalog(supplied[Injected.BINDING], project.repositories)
        supplied[Injected.CATALOG] = catalog

    own = {name: value for name, value in values.items() if name in tool.own_parameters}
    return tool.function(**own, **{name: supplied[kind] for name, kind in tool.injected.items()})


def _request(values: Mapping[str, Any], flags: BindingRequest) -> BindingRequest:
    """Overrides the server's flags with the call's arguments. A BOM implies its version."""
    given = [values.get(name) for name in ("runtime", "camel_version", "platform_bom")]
    if not any(given):
        return flags

    asked = binding_request(*given)
    if asked.platform_bom:
        return asked
    if asked.camel_version:
        return replace(asked, runtime=asked.runtime or flags.runtime)
    if flags.runtime in (None, asked.runtime):
        return replace(flags, runtime=asked.runtime)
    return replace(asked, camel_version=flags.camel_version)


def _of_version(bindings: list[Binding], version: str) -> list[Binding]:
    """Narrows the bindings to a release or line. Documentation is the same for all runtimes."""
    start = f"{version.strip().removesuffix('.x')}."
    fitting = [each for each in bindings if f"{each.camel_version}.".startswith(start)]
    releases = {each.camel_version for each in fitting}
    if len(fitting) == 1 or len(releases) > 1:
        return fitting

    release = next(iter(releases), None)
    return [Binding(runtime=Runtime.MAIN, camel_version=release, source=BindingSource.ARGUMENT)]


def _differing(bindings: Mapping[str, Binding]) -> Result:
    listed = [PathBinding(path, binding) for path, binding in bindings.items()]
    return Result(
        status=Status.UNVERIFIED,
        reason=f"the applications here have {len(bindings)} different bindings, "
        "and the call's 'path', 'runtime' and version don't pick one",
        bindings=page(listed).items,
    )


def _reason(tool: Tool, error: Exception) -> str:
    if isinstance(error, KitError | OSError):
        return masked_message(str(error))[:_REASON_CHARACTERS]
    return f"{tool.name}: {described(error)}"


def _with_evidence(result: Result, supplied: Mapping[Injected, Any]) -> Result:
    binding: Binding | None = result.binding or supplied.get(Injected.BINDING)
    own = supplied[Injected.CATALOG].provenance if Injected.CATALOG in supplied else ()
    provenance = tuple(dict.fromkeys((*own, *result.provenance)))
    result = replace(result, binding=binding, provenance=provenance)

    if binding and binding.problem and binding.problem not in (result.reason or ""):
        return unverified(result, binding.problem)
    if binding and binding.source is BindingSource.DEFAULT:
        return unverified(
            result,
            "no build file, config or argument names a Camel version, so this answer is from "
            f"the default, {binding.camel_version or binding.platform_bom}",
        )
    return result
