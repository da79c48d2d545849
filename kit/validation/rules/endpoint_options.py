"""Options that an endpoint has, but that are repeated, misspelt, deprecated or without effect."""

from collections.abc import Iterator

from kit.routes.walk import Role
from kit.semantics.bound_endpoint import BoundEndpoint, is_for_other_side
from kit.semantics.conversions import ValueType, value_type
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, Setting
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule


@also("duplicate-key")
def repeated_option(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    if len(endpoint.uri.query) < 2:
        return

    seen: set[str] = set()
    for setting in endpoint.settings:
        name, kind = setting.name.value, value_type(setting.option, setting.place)
        takes_list = setting.nested or setting.option.type in ("object", "array")
        if name in seen and setting.place is Place.QUERY and not takes_list:
            message = f"{quoted(name)} is given twice, which makes its value a list"
            level = Level.WARNING if kind is ValueType.TEXT else None
            yield Finding(setting.name, message, level=level, subject=name)
        seen.add(name if setting.place is Place.QUERY else "")


@rule("wrong-side-option", Level.WARNING)
def wrong_side_option(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An endpoint sets an option that only affects the other side, so it does nothing.

    ```yaml wrong
    - from:
        uri: file:inbox
        steps:
          - to: file:outbox?delete=true
    ```
    ```yaml right
    - from:
        uri: file:inbox?delete=true
        steps:
          - to: file:outbox
    ```
    """
    component, role = endpoint.component, endpoint.endpoint.role
    if component is None or component.consumer_only or component.producer_only:
        return

    for setting in endpoint.settings:
        if setting.option.kind != "path" and is_for_other_side(setting.option, role):
            side = "producers" if role is Role.CONSUMER else "consumers"
            name = setting.option.name
            message = (
                f"{endpoint.scheme}'s option '{name}' only affects {side}, and this is a {role}"
            )
            yield Finding(setting.name, message, subject=name)


@rule("option-spelling", Level.WARNING)
def option_spelling(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    """An endpoint's option is written in another case, or with dashes.

    Camel binds most options whatever their spelling, but misses those that a component reads by
    itself.

    ```yaml wrong
    - from:
        uri: timer:tick?repeatcount=1
        steps:
          - to: log:out
    ```
    ```yaml right
    - from:
        uri: timer:tick?repeatCount=1
        steps:
          - to: log:out
    ```
    """
    for setting in endpoint.settings:
        is_named = setting.place is not Place.PATH and setting.option.kind in ("path", "parameter")
        if is_named and setting.name.value != setting.option.name and not setting.nested:
            yield from _respelt(setting)


def _respelt(setting: Setting) -> Iterator[Finding]:
    written, name = setting.name.value, setting.option.name
    # The YAML loader turns dashes into camel case itself.
    if setting.place is Place.QUERY or "-" not in written:
        message = f"{setting.owner.name} spells the option {quoted(written)} as '{name}'"
        # The YAML loader looks for the parts of the path by their exact names.
        is_lost = (
            setting.place is Place.PARAMETERS
            and setting.option.kind == "path"
            and setting.option.required
        )
        yield Finding(setting.name, message, name, name, Level.ERROR if is_lost else None, name)


@rule("deprecated-option", Level.WARNING, when=lambda option: option.deprecated)
def deprecated_option(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """An option is deprecated, so a later Camel will drop it.

    ```properties wrong
    camel.component.kafka.queueBufferingMaxMessages = 100
    ```
    """
    option = setting.option
    if not setting.owner.deprecated and setting.place is not Place.PATH:
        note = f": {option.deprecation_note}" if option.deprecation_note else ""
        named = f"{setting.owner.name}'s option '{option.name}'"
        yield Finding(
            setting.name, f"{named} is deprecated in {semantics.camel}{note}", subject=option.name
        )
