"""Decides whether a value converts to an option's Java type, as Camel converts it."""

import re
from enum import Enum, auto

from kit.catalog_data.entries import Kind, Option
from kit.catalog_data.option_quirks import refuses_unlisted, takes_plain_number
from kit.routes.time_pattern import is_read_as_meant, parse_long, to_milliseconds
from kit.semantics.setting import Place, Setting


class ValueType(Enum):
    TEXT = auto()
    BOOLEAN = auto()
    INTEGER = auto()
    SMALL_INTEGER = auto()
    DECIMAL = auto()
    DURATION = auto()
    ENUM = auto()
    MAP = auto()
    OBJECT = auto()


class Conversion(Enum):
    ACCEPTED = auto()
    MISREAD = auto()
    REFUSED = auto()


_JAVA_TYPES = {
    "java.lang.String": ValueType.TEXT,
    "java.lang.Object": ValueType.TEXT,
    "java.time.Duration": ValueType.DURATION,
    "java.util.Map": ValueType.MAP,
    "java.util.Properties": ValueType.MAP,
    **dict.fromkeys(("boolean", "java.lang.Boolean"), ValueType.BOOLEAN),
    **dict.fromkeys(("int", "long", "java.lang.Integer", "java.lang.Long"), ValueType.INTEGER),
    **dict.fromkeys(("short", "byte", "java.lang.Short"), ValueType.SMALL_INTEGER),
    **dict.fromkeys(("float", "double", "java.lang.Float", "java.lang.Double"), ValueType.DECIMAL),
}

# These list their usual values, but are interfaces or plain classes.
_NOT_ENUMS = ("JmsKeyFormatStrategy", "AtomIdempotentStrategy", "StorageClass", "spi.Language")

_SPRING_BOOLEANS = frozenset({"true", "false", "on", "off", "yes", "no", "1", "0"})


def value_type(option: Option, place: Place) -> ValueType:
    """Returns the type according to `javaType`, because `type` changes between catalogs."""
    if place is Place.STEP and option.type == "duration":
        return ValueType.DURATION
    # A step's attribute names the bean that is its map.
    if place is Place.STEP and option.type == "object":
        return ValueType.OBJECT
    if known := _JAVA_TYPES.get(option.java_type.partition("<")[0]):
        return known
    if option.enum and not option.java_type.endswith(_NOT_ENUMS):
        return ValueType.ENUM
    return ValueType.OBJECT if option.type == "object" else ValueType.TEXT


def is_listed(value: str, option: Option) -> bool:
    """Matches as EnumTypeConverter does: in any case, with dashes or camel case for `_`."""
    wanted = value.strip()
    words = re.sub("(?<=[a-z0-9])(?=[A-Z])|-", "_", wanted)
    return any(name.lower() in (wanted.lower(), words.lower()) for name in option.enum)


def convert(setting: Setting, release: tuple[int, ...]) -> Conversion:
    """Converts a value that is not a bean reference and has no computed part."""
    value, option, place = setting.value.value, setting.option, setting.place
    kind = value_type(option, place)
    if kind in (ValueType.INTEGER, ValueType.DURATION):
        return _convert_amount(setting, kind, release)

    on_spring = place is Place.SPRING_PROPERTY
    if kind is ValueType.BOOLEAN:
        words = _SPRING_BOOLEANS if on_spring else ("true", "false")
        accepted = (value.strip() if on_spring else value).lower() in words
    elif kind is ValueType.SMALL_INTEGER:
        accepted = parse_long(value) is not None
    elif kind is ValueType.DECIMAL:
        decimal = r"[-+]?(NaN|Infinity|0[xX].+|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?[fFdD]?)"
        accepted = re.fullmatch(decimal, value.strip()) is not None
    elif kind is ValueType.ENUM:
        names = map(letters_of, option.enum)
        accepted = letters_of(value) in names if on_spring else is_listed(value, option)
    elif kind is ValueType.MAP:
        # A component collects an option with a prefix itself, in any form that it likes.
        accepted = bool(option.prefix) and "=" in value and place in (Place.QUERY, Place.PARAMETERS)
    else:
        is_closed = option.enum and refuses_unlisted(setting.owner, option.name, value)
        accepted = not is_closed or is_listed(value, option)
    return Conversion.ACCEPTED if accepted else Conversion.REFUSED


def _convert_amount(setting: Setting, kind: ValueType, release: tuple[int, ...]) -> Conversion:
    value, option, place = setting.value.value, setting.option, setting.place
    if value.isascii() and value.isdigit() and len(value) < 10:
        return Conversion.ACCEPTED
    if kind is ValueType.DURATION and re.fullmatch(r"[-+]?P[-+.,\dDTHMS]+", value, re.IGNORECASE):
        return Conversion.ACCEPTED

    is_int = option.java_type in ("int", "java.lang.Integer")
    is_plain = place in (Place.STEP, Place.SPRING_PROPERTY, Place.PATH) or (
        takes_plain_number(setting.owner, option.name)
        and (place is not Place.PROPERTY or setting.owner.kind is not Kind.COMPONENT)
    )
    if kind is ValueType.INTEGER and is_plain:
        # Only Camel's property binding reads time patterns where a number is due.
        if place is Place.SPRING_PROPERTY and value.lower().startswith("0x"):
            return Conversion.ACCEPTED
        number = parse_long(value.strip() if place is Place.SPRING_PROPERTY else value)
        fits = number is not None and (not is_int or abs(number) < 2**31 or number == -(2**31))
        return Conversion.ACCEPTED if fits else Conversion.REFUSED

    milliseconds = to_milliseconds(value or "0", release)
    if milliseconds is None:
        return Conversion.REFUSED
    overflows = is_int and not -(2**31) <= milliseconds < 2**31
    if overflows or not value or not is_read_as_meant(value, release):
        return Conversion.MISREAD
    return Conversion.ACCEPTED


def letters_of(name: str) -> str:
    """Returns a name without its case and its punctuation."""
    return re.sub(r"[\W_]", "", name).lower()
