"""Rules about `{{key}}` placeholders, and about the lines of properties files."""

from collections.abc import Iterator

from kit.project.application import Property
from kit.project.binding import Runtime
from kit.semantics.model import Semantics
from kit.semantics.property_values import Resolved
from kit.semantics.whole_application import WholeApplication
from kit.validation.report import Level
from kit.validation.rule import Finding, rule

_ROOT_LEVELS = {
    "logging.level.root": Runtime.SPRING_BOOT,
    "logging.level.ROOT": Runtime.SPRING_BOOT,
    "quarkus.log.level": Runtime.QUARKUS,
    "camel.jbang.loggingLevel": Runtime.MAIN,
    "camel.jbang.logging-level": Runtime.MAIN,
}
_CATEGORIES = ("logging.level.", "quarkus.log.category.", "camel.jbang.logging")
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
        # Camel closes it itself, and then finds the key.
        yield Finding(at, message, level=Level.WARNING)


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
