"""`{{key}}` placeholders."""

from collections.abc import Iterator

from kit.near_names import OwnNames
from kit.semantics.facts import Facts
from kit.semantics.model import Semantics
from kit.semantics.property_values import Resolved
from kit.validation.report import Level
from kit.validation.rule import Finding, misspelt, quoted, rule


@rule("invalid-placeholder", Level.ERROR)
def invalid_placeholder(resolved: Resolved, semantics: Semantics) -> Iterator[Finding]:
    """A placeholder is not closed, or its value leads back to itself.

    ```yaml wrong
    - from:
        uri: timer:tick?period={{period
        steps:
          - to: log:out
    ```
    ```yaml right
    - from:
        uri: timer:tick?period={{period:1000}}
        steps:
          - to: log:out
    ```
    """
    resolution, written = resolved.resolution, resolved.written
    if resolution is None or not (resolution.error or resolution.closed_by_camel):
        return

    at = written.part(max(0, written.value.find("{{")))
    if resolution.error:
        yield Finding(at, f"the value {resolution.error}")
    else:
        message = "no '}}' closes this placeholder, so Camel takes all the rest as part of it"
        yield Finding(at, message, level=Level.WARNING)


@rule("undefined-placeholder", Level.WARNING)
def undefined_placeholder(resolved: Resolved, semantics: Semantics) -> Iterator[Finding]:
    """No properties file defines a placeholder, and it has no default.

    Camel fails to start unless the environment, a system property or code supplies it. Keys in
    capitals, which are meant to come from the environment, are not reported.

    ```properties
    orders.topic = orders
    ```
    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: log:{{order.topic}}
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - to: log:{{orders.topic}}
    ```
    """
    if resolved.resolution is None:
        return

    facts = semantics.facts_for(resolved.written)
    for placeholder in resolved.resolution.placeholders:
        key = placeholder.key
        if not placeholder.undefined or _is_set_elsewhere(key, facts):
            continue
        whole = resolved.written.part(placeholder.start, placeholder.end)
        message = f"no properties file defines {quoted(key)}, and it has no default"
        if (start := whole.value.find(key)) < 0:
            yield Finding(whole, message, subject=key)
        else:
            known = semantics.once(_defined_keys).to_compare()
            problem = misspelt(whole.part(start, start + len(key)), message, known)
            # The environment may well define the key as it stands, so nothing is replaced.
            yield Finding(problem.at, message, problem.suggestion, subject=key)


def _defined_keys(semantics: Semantics) -> OwnNames:
    return OwnNames(semantics.properties.names)


def _is_set_elsewhere(key: str, facts: Facts) -> bool:
    """Whether code may set the key, or a Compose or Kubernetes file sets it as a variable."""
    variable = key.upper().replace(".", "_").replace("-", "_")
    return (
        key.isupper()
        or facts.has_string(key)
        or facts.sets_variable(variable)
        or facts.has_entry(key)
    )
