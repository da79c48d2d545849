"""The path and the arguments of a component that wraps a Java API."""

from collections.abc import Iterator

from kit.semantics.api_methods import names_of
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.validation.report import Level
from kit.validation.rule import Finding, misspelt, quoted, rule


@rule("unknown-api-method", Level.ERROR, when=lambda component: component.apis)
def unknown_api_method(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An API component has no such API or method, or no overload takes these arguments together.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: twilio:account/fetsh
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - to: twilio:account/fetch
    ```
    """
    call, component = endpoint.api_call, endpoint.component
    if call is None or component is None:
        return

    if call.api is None:
        name = call.api_name or call.method_name
        message = f"{component.name} has no API {quoted(name.value)} in {semantics.camel}"
        yield misspelt(name, message, component.apis)
        return

    if not call.methods:
        names = [
            name for method in call.api.methods.values() for name in names_of(call.api, method)
        ]
        message = f"{component.name} has no method {quoted(call.method_name.value)}"
        yield misspelt(call.method_name, f"{message} in {semantics.camel}", names)
        return

    # Arguments that aren't given can still come from headers or the body.
    overloads = [set(overload) for method in call.methods for overload in method.overloads]
    arguments = set().union(*overloads) - component.options.keys()
    given = {setting.option.name for setting in endpoint.settings} & arguments
    if given and not any(given <= overload for overload in overloads):
        together = ", ".join(sorted(given))
        message = f"no overload of {quoted(call.method_name.value)} takes {together} together"
        yield Finding(call.method_name, message, subject=call.method_name.value)
