"""Rules about the value of an option in an endpoint, a property or a step."""

from collections.abc import Iterator

from msgspec.structs import replace

from kit.catalog_data.entries import Option
from kit.catalog_data.option_quirks import is_unconverted, takes_plain_number, takes_unlisted_value
from kit.near_names import certain_name, near_names
from kit.routes.time_pattern import to_milliseconds
from kit.semantics.conversions import Conversion, ValueType, convert, is_listed, value_type
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, Setting
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, nearest, quoted, rule

_EXPECTED = {
    ValueType.BOOLEAN: "true or false",
    ValueType.INTEGER: "a whole number",
    ValueType.SMALL_INTEGER: "a whole number",
    ValueType.DECIMAL: "a number",
    ValueType.DURATION: "milliseconds or a time such as 5s or 1h30m",
    ValueType.MAP: "a map: set its entries one by one, or refer to a bean with #name",
}
_CONVERTED_FROM_TEXT = (
    "java.time.",
    "java.math.",
    "java.net.",
    "java.nio.",
    "java.io.",
    "java.lang.Iterable",
)


def _is_converted(option: Option) -> bool:
    return option.java_type != "java.lang.String" or option.type == "duration" or bool(option.enum)


@rule("invalid-value", Level.ERROR, when=_is_converted)
def invalid_value(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """A value can't be converted to its option's type: a boolean, a number, a time or an enum.

    Placeholders are resolved first, in each profile. A `#bean` reference is accepted for any type.
    Before it reports an enum's value, kit looks for it in the enum's class.

    ```yaml wrong
    - from:
        uri: timer:tick?period=2hours
        steps:
          - to: log:out?level=WARNING
    ```
    ```yaml right
    - from:
        uri: timer:tick?period=2h
        steps:
          - to: log:out?level=WARN
    ```
    """
    option, value = setting.option, setting.value.value
    if _conversion(setting, semantics) is not Conversion.REFUSED:
        return

    kind = value_type(option, setting.place)
    if kind is ValueType.ENUM and _is_unlisted_constant(setting, semantics):
        return

    in_uri = setting.place in (Place.QUERY, Place.PARAMETERS)
    is_tolerated = is_unconverted(setting.owner, option.name, in_uri, semantics.release)
    if kind is ValueType.TEXT and setting.place is Place.PROPERTY:
        is_tolerated = is_tolerated or _is_unused(setting, semantics)
    # A component parses its own path, and may read more into it than the syntax shows.
    is_doubtful = setting.place is Place.PATH and kind is ValueType.ENUM
    level = Level.WARNING if is_tolerated or is_doubtful else None

    if kind in (ValueType.ENUM, ValueType.TEXT):
        if not is_doubtful or _is_typo(setting):
            yield _not_listed(setting, semantics, "must be", level)
        return

    takes_time = option.type == "duration" and not takes_plain_number(setting.owner, option.name)
    is_time = takes_time and setting.place is not Place.SPRING_PROPERTY
    expected = _EXPECTED[ValueType.DURATION if is_time else kind]
    suggestion = None
    if value.startswith("${") and value.endswith("}"):
        suggestion = "{{" + value[2:-1] + "}}"
    elif kind is ValueType.BOOLEAN:
        suggestion = certain_name(value, ("true", "false"))
    message = f"{_named(setting)} must be {expected}, not {_shown(setting, semantics)}"
    yield Finding(setting.at, message, suggestion, None, level, option.name)


def _is_unlisted_constant(setting: Setting, semantics: Semantics) -> bool:
    """Whether the enum's class has the value, although the catalog's list lacks it."""
    if setting.place is Place.STEP:
        return False

    from kit.semantics.component_classes import enum_constants

    constants = enum_constants(setting.owner, setting.option.java_type, semantics)
    widened = replace(setting, option=replace(setting.option, enum=constants))
    return bool(constants) and convert(widened, semantics.release) is Conversion.ACCEPTED


@rule("misread-value", Level.WARNING, when=lambda option: option.type in ("integer", "duration"))
def misread_value(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """Camel accepts a number or a time, but reads it as a different value, most often 0.

    Up to 4.22, Camel reads the digits before `d`, `h`, `m`, `s` and `ms`, and ignores the rest.

    ```yaml wrong
    - from:
        uri: timer:tick?period=5S
        steps:
          - to: log:out
    ```
    ```yaml right
    - from:
        uri: timer:tick?period=5s
        steps:
          - to: log:out
    ```
    """
    value = setting.value.value
    if _conversion(setting, semantics) is not Conversion.MISREAD:
        return

    number = to_milliseconds(value, semantics.release) or 0
    if setting.option.java_type in ("int", "java.lang.Integer"):
        number = (number + 2**31) % 2**32 - 2**31
    message = f"{_named(setting)} is {_shown(setting, semantics)}, which Camel reads as {number}"
    suggestion = "{{" + value[2:-1] + "}}" if value.startswith("${") else None
    yield Finding(setting.at, message, suggestion, subject=setting.option.name)


@rule("unlisted-value", Level.WARNING, when=lambda option: option.enum)
def unlisted_value(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """A text option has a value that the catalog doesn't list.

    Camel accepts any text for such an option and passes it to the component. The catalog's lists
    are maintained by hand and may be incomplete, so this is only a warning.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: jms:quue:orders
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - to: jms:queue:orders
    ```
    """
    option, value = setting.option, setting.value.value
    # `region=region` shows where the user is to fill a value in.
    if value in ("", option.name) or "${" in value or value.startswith("#"):
        return
    if value_type(option, setting.place) in (ValueType.ENUM, ValueType.OBJECT):
        return
    is_open = option.java_type == "java.lang.Object" or option.name == "languageName"
    if is_open or _conversion(setting, semantics) is not Conversion.ACCEPTED:
        return
    if all(is_listed(item, option) for item in value.rstrip("/").split(",")):
        return
    if not takes_unlisted_value(setting.owner, option.name, value):
        yield _not_listed(setting, semantics, "is usually", None)


def _conversion(setting: Setting, semantics: Semantics) -> Conversion | None:
    return convert(setting, semantics.release) if _is_literal(setting, semantics) else None


def _is_typo(setting: Setting) -> bool:
    """A path part that resembles no listed value is probably another part, split wrongly."""
    value, listed = setting.value.value.rstrip("/"), setting.option.enum
    spellings = {each.lower().replace("_", "") for each in listed}
    is_word = value.replace("-", "").replace("_", "").isalnum()
    return is_word and value.lower() not in spellings and bool(near_names(value, listed))


@rule("missing-reference-sign", Level.WARNING, when=lambda option: option.type == "object")
def missing_reference_sign(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """An option that takes an object is given a bare word, not a `#bean` reference.

    Camel fails, unless a type converter or the component converts the word to an object.

    ```yaml wrong
    - from:
        uri: file:inbox?filter=onlyOrders
        steps:
          - to: log:out
    ```
    ```yaml right
    - beans:
        - name: onlyOrders
          type: org.example.OnlyOrders
    - from:
        uri: file:inbox?filter=#onlyOrders
        steps:
          - to: log:out
    ```
    """
    option, value = setting.option, setting.value.value
    if setting.place in (Place.PATH, Place.STEP, Place.SPRING_PROPERTY) or not value:
        return
    is_object = value_type(option, setting.place) is ValueType.OBJECT
    if not is_object or not _is_literal(setting, semantics):
        return
    if is_listed(value, option) or not _needs_bean(option.java_type):
        return
    is_bean = value in semantics.bean_types
    if is_bean and option.name == "connectionFactory":
        return

    wanted = option.java_type.partition("<")[0].rpartition(".")[2]
    message = f"{_named(setting)} takes a bean of type {wanted}, not {_shown(setting, semantics)}"
    meant = None if option.secret else f"#{value}"
    yield Finding(setting.at, message, meant, meant if is_bean else None, subject=option.name)


def _needs_bean(java_type: str) -> bool:
    """Returns False for the types that are commonly converted from text."""
    plain = java_type.startswith(_CONVERTED_FROM_TEXT)
    collection = java_type.startswith("java.util.") and java_type.partition("<")[0].count(".") == 2
    return not plain and not collection and not java_type.endswith(("[]", "QName", "Expression"))


def _is_unused(setting: Setting, semantics: Semantics) -> bool:
    """A component looks at its text options only when a route uses it."""
    whole = semantics.once(whole_application)
    users = whole.of_component(setting.owner.name)
    return bool(whole.endpoints) and all(each.component is not setting.owner for each in users)


def _is_literal(setting: Setting, semantics: Semantics) -> bool:
    value = setting.value.value
    if setting.nested or COMPUTED in value:
        return False
    if setting.place is Place.STEP:
        # An EIP takes no Simple in a typed option, but a build or Spring may fill a `${...}` in.
        if "${" in value or "#{" in value:
            facts = semantics.facts_in(setting.value.source)
            is_filled_in = semantics.application.build or facts.has_name("camelContext")
            if is_filled_in or "eip" not in setting.owner.label:
                return False
        return setting.option.kind == "attribute"
    if setting.place in (Place.PROPERTY, Place.SPRING_PROPERTY) and not value:
        return False
    # Spring Boot's starters take a bean's name for any object, a map included.
    on_spring = setting.place is Place.SPRING_PROPERTY and setting.option.type == "object"
    return not value.startswith("#") and not (on_spring and not setting.option.enum)


def _not_listed(setting: Setting, semantics: Semantics, verb: str, level: Level | None) -> Finding:
    option, value = setting.option, setting.value.value
    listed = ", ".join(option.enum[:12]) + (", ..." if len(option.enum) > 12 else "")
    message = f"{_named(setting)} {verb} one of {listed}, not {_shown(setting, semantics)}"

    certain = certain_name(value, option.enum)
    suggestion = certain or nearest(value, option.enum)
    # What a component makes of unlisted text isn't known, so that is never replaced.
    fix = certain if setting.at is setting.value and verb == "must be" and not level else None
    return Finding(setting.at, message, suggestion, fix, level, option.name)


def _named(setting: Setting) -> str:
    return f"{setting.owner.name}'s option '{setting.option.name}'"


def _shown(setting: Setting, semantics: Semantics) -> str:
    """Returns the value as a message shows it, with the property that it came from."""
    shown = "the given value" if setting.option.secret else quoted(setting.value.value)
    resolved = setting.resolved
    for placeholder in resolved.resolution.placeholders if resolved and resolved.resolution else ():
        entry = resolved and semantics.properties.effective(placeholder.key, resolved.profile)
        if resolved and entry and entry.value.value == setting.value.value:
            profile = f", profile {resolved.profile}" if resolved.profile else ""
            place = f"{entry.key.source.path.name}:{entry.key.line}{profile}"
            return f"{shown} (from {placeholder.key} at {place})"
    return shown
