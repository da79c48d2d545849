"""Rules about `{{key}}` placeholders, and about the lines of properties files."""

from collections.abc import Iterator

from kit.near_names import OwnNames
from kit.project.application import Property
from kit.project.binding import Runtime
from kit.semantics.facts import Facts
from kit.semantics.libraries import dependent_modules
from kit.semantics.model import Semantics
from kit.semantics.property_sources import (
    has_outside_source,
    is_defined_nearby,
    may_come_from_deployment,
)
from kit.semantics.property_values import Resolved
from kit.semantics.whole_application import BoundFile, WholeApplication
from kit.sources.text import Text
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, also, misspelt, quoted, rule
from kit.workspace.query_group import memoised

_ROOT_LEVELS = {
    "logging.level.root": Runtime.SPRING_BOOT,
    "logging.level.ROOT": Runtime.SPRING_BOOT,
    "quarkus.log.level": Runtime.QUARKUS,
    "camel.jbang.loggingLevel": Runtime.MAIN,
    "camel.jbang.logging-level": Runtime.MAIN,
}
_CATEGORIES = ("logging.level.", "quarkus.log.category.", "camel.jbang.logging")
_SETTERS = ("setProperty", "put", "addInitialProperty", "addOverrideProperty")
_QUIET = frozenset({"WARN", "WARNING", "ERROR", "FATAL", "SEVERE", "OFF"})


@rule("invalid-placeholder", Level.ERROR)
def invalid_placeholder(resolved: Resolved, semantics: Semantics) -> Iterator[Finding]:
    """A placeholder is not closed, or its value refers back to the same placeholder.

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
        message = "no '}}' closes this placeholder, so Camel reads the rest as part of it"
        yield Finding(at, message, level=Level.WARNING)


@rule("undefined-placeholder", Level.WARNING)
def undefined_placeholder(resolved: Resolved, semantics: Semantics) -> Iterator[Finding]:
    """No properties file defines a placeholder, and it has no default.

    Camel fails to start unless the environment, a system property or code supplies it. Keys in
    capitals, which are meant to come from the environment, are not reported. If the application
    loads properties from a server or from a file of its deployment, only a likely typo is a
    warning.

    A key that only the tests define is reported if the main properties have other keys of its
    group, and it is not a secret or an address. The same holds for the key of a `@Value` or a
    `@ConfigProperty` in a route builder.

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

    facts, in_tests = semantics.facts_for(resolved.written), semantics.in_tests(resolved.written)
    for placeholder in resolved.resolution.placeholders:
        key = placeholder.key
        if (
            not placeholder.undefined
            or facts.has_string(key)
            or _is_set_elsewhere(key, facts, semantics)
        ):
            continue
        if _is_for_tests(key, semantics) and may_come_from_deployment(semantics, key):
            continue
        if not is_defined_nearby(semantics, key, in_tests):
            whole = resolved.written.part(placeholder.start, placeholder.end)
            yield _undefined(key, whole, _may_be_defined_outside(semantics), semantics)


@also("undefined-placeholder")
def undefined_injection(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    is_injected = semantics.runtime is not Runtime.MAIN and file.file.is_compiled
    if not (is_injected and file.file.steps):
        return
    from kit.semantics.registration import classes_in  # It loads the Java parser.

    facts, properties = semantics.facts, semantics.properties
    classes = classes_in(file.file.source, semantics)
    for at in (key for declared in classes for key in declared.required_keys()):
        key = at.value
        spellings = (folded(key), folded(f"{key}[0]"))
        if not properties.folded_main_names().isdisjoint(spellings) or properties.is_predefined(
            key
        ):
            continue
        is_set = _is_set_elsewhere(key, facts, semantics) or any(
            facts.calls(it, key) for it in _SETTERS
        )
        if not is_set and not is_defined_nearby(semantics, key, False):
            yield _undefined(key, at, may_come_from_deployment(semantics, key), semantics)


def _undefined(key: str, within: Text, may_be_outside: bool, semantics: Semantics) -> Finding:
    start = within.value.find(key)
    at = within.part(start, start + len(key)) if start >= 0 else within
    if _is_for_tests(key, semantics):
        message = f"only the tests define {quoted(key)}, and it has no default"
        return Finding(at, message, level=Level.UNVERIFIED if may_be_outside else None, subject=key)

    message = f"no properties file defines {quoted(key)}, and it has no default"
    near = misspelt(at.becomes(key), message, semantics.once(_defined_keys).to_compare())
    level = Level.UNVERIFIED if may_be_outside and not near.replacement else None
    # The environment may well define the key as it stands, so nothing is replaced.
    return Finding(at, message, near.suggestion if start >= 0 else None, level=level, subject=key)


def _is_for_tests(key: str, semantics: Semantics) -> bool:
    """Returns whether the tests define a key that the main sources lack."""
    return folded(key) in semantics.properties.folded_names()


def _defined_keys(semantics: Semantics) -> OwnNames:
    return OwnNames(semantics.properties.names)


def _is_set_elsewhere(key: str, facts: Facts, semantics: Semantics) -> bool:
    """Returns whether a command line, a Compose file or a Kubernetes file may set the key."""
    variable = key.upper().replace(".", "_").replace("-", "_")
    is_named = facts.has_entry(key) or facts.has_text(f"{key}=")
    if key.isupper() or is_named or facts.sets_variable(variable):
        return True
    settings = (f"-D{key}=", f"--{key}=", f"{variable}=")
    return any(it in command for command in _launch_commands(semantics) for it in settings)


@memoised
def _may_be_defined_outside(semantics: Semantics) -> bool:
    """A module that others depend on gets its properties from wherever they are launched."""
    is_used = semantics.application.build and any(dependent_modules(semantics))
    return bool(is_used) or has_outside_source(semantics)


@memoised
def _launch_commands(semantics: Semantics) -> tuple[str, ...]:
    return semantics.resources.launch_commands()


@rule("hidden-log", Level.WARNING)
def hidden_log(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """The root log level is above INFO in every profile, so the routes' `log` steps print nothing.

    A `log` step logs under its route's id or file name, so Camel's log categories don't apply.

    ```yaml
    - from: {uri: "timer:tick", steps: [log: Hello]}
    ```
    ```properties wrong
    camel.jbang.loggingLevel = WARN
    ```
    ```properties right
    camel.jbang.loggingLevel = INFO
    ```
    """
    for key, runtime in _ROOT_LEVELS.items():
        # Camel JBang also reads Spring Boot's key.
        is_jbang = semantics.runtime is Runtime.MAIN and not semantics.application.build
        is_read = runtime is semantics.runtime or (is_jbang and key == "logging.level.root")
        entry = semantics.properties.effective(key, None) if is_read else None
        if entry is None or entry.value.value.strip().upper() not in _QUIET:
            continue

        in_main = (each.step for each in whole.named("log") if not semantics.in_tests(each.step.at))
        logs = [step for step in in_main if not {"loggingLevel", "logger"} & set(step.options)]
        if logs and not any(map(_may_show_routes, semantics.contents.properties)):
            steps = "the log step" if len(logs) == 1 else f"{len(logs)} log steps"
            message = f"the root log level is above INFO, so it hides {steps}"
            yield Finding(entry.value, message, "raise the level of single categories", subject=key)


def _may_show_routes(entry: Property) -> bool:
    key = entry.key.value
    is_level = key.startswith(_CATEGORIES) or key in _ROOT_LEVELS
    is_quiet = entry.value.value.strip().upper() in _QUIET
    return is_level and not is_quiet and "org.apache.camel" not in key


@rule("prose-in-properties", Level.WARNING)
def prose_in_properties(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    """A line of `application.properties` is a sentence, a `//` comment or a Markdown fence.

    Java reads its first word as a key, and the rest as the value.

    ```properties wrong
    Here is the configuration you asked for
    camel.main.name = orders
    ```
    ```properties right
    # Here is the configuration you asked for
    camel.main.name = orders
    ```
    """
    for entry in semantics.contents.properties:
        key = entry.key
        if key.value.startswith(("```", "//")) or (key.value.isalpha() and _is_sentence(entry)):
            path = key.source.path
            if path.suffix == ".properties" and path.name.startswith("application"):
                yield Finding(key, "this line is read as a property", "start a comment with #")


def _is_sentence(entry: Property) -> bool:
    key, value = entry.key, entry.value
    return not entry.has_separator and key.value.istitle() and len(value.value.split()) > 1
