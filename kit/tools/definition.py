"""A tool: a typed function, and what its signature says about it."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, get_type_hints

from msgspec import Meta

from kit.project.binding import Runtime
from kit.tools.abridging import Abridged
from kit.tools.arguments import Parameter, input_schema
from kit.tools.evidence import Result
from kit.tools.schemas import result_schema


class Server(StrEnum):
    CAMEL = "camel"
    KNOWLEDGE = "camel-knowledge"
    CITRUS = "citrus"


class Injected(StrEnum):
    """The full names of the parameter types for which the registry supplies a value."""

    CATALOG = "kit.catalog_data.catalog.Catalog"
    BINDING = "kit.project.binding.Binding"
    REQUEST = "kit.project.binding.BindingRequest"
    PROJECT = "kit.project.project.Project"


# These are repeated in most schemas, so the server's instructions describe them, once.
_REQUEST_PARAMETERS = {
    "runtime": Annotated[str, Meta(extra_json_schema={"enum": list(map(str, Runtime))})],
    "camel_version": str,
    "platform_bom": str,
}


class Tool:
    # None of kit's tools changes anything.
    read_only = True
    destructive = False
    idempotent = True

    def __init__(
        self,
        function: Callable[..., Result],
        name: str,
        server: Server,
        tags: tuple[str, ...],
        verbatim: tuple[str, ...],
    ) -> None:
        self.function = function
        self.name = name
        self.server = server
        self.tags = tags
        self.verbatim = verbatim
        self.description = " ".join((function.__doc__ or "").split())
        # Only the knowledge tools read sources that change: Camel's website and Jira.
        self.open_world = server is Server.KNOWLEDGE

    @cached_property
    def _hints(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    @cached_property
    def injected(self) -> dict[str, Injected]:
        by_type = {member.value: member for member in Injected}
        types = {
            name: f"{hint.__module__}.{hint.__qualname__}"
            for name, hint in self._hints.items()
            if isinstance(hint, type)
        }
        return {name: by_type[hint] for name, hint in types.items() if hint in by_type}

    @cached_property
    def is_bound(self) -> bool:
        return not {Injected.CATALOG, Injected.BINDING}.isdisjoint(self.injected.values())

    @cached_property
    def takes_request(self) -> bool:
        return self.is_bound or Injected.REQUEST in self.injected.values()

    @cached_property
    def own_parameters(self) -> dict[str, Parameter]:
        return {
            name: Parameter(
                name,
                self._wire_name(name),
                self._hints[name],
                required=parameter.default is parameter.empty,
                default=None if parameter.default is parameter.empty else parameter.default,
            )
            for name, parameter in inspect.signature(self.function).parameters.items()
            if name not in self.injected
        }

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        """The function's own parameters, followed by those that the registry handles."""
        gained: dict[str, Any] = dict(_REQUEST_PARAMETERS) if self.takes_request else {}
        if self.is_bound:
            gained["path"] = str
        if issubclass(self._hints["return"], Abridged):
            gained["full"] = bool
        return (
            *self.own_parameters.values(),
            *(
                Parameter(name, self._wire_name(name), annotation)
                for name, annotation in gained.items()
                if name not in self.own_parameters
            ),
        )

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        return input_schema(self.parameters)

    @cached_property
    def output_schema(self) -> dict[str, Any]:
        return result_schema(self._hints["return"])

    def _wire_name(self, name: str) -> str:
        # A trailing underscore keeps a name such as `filter_` apart from Python's own.
        first, *rest = words = name.rstrip("_").split("_")
        if self.server is Server.KNOWLEDGE:
            return "_".join(words)
        return first + "".join(word.capitalize() for word in rest)
