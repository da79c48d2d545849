"""Says whether a framework can convert a property's text to the Java type that it is bound to."""

import re

from kit.project.application import Property
from kit.project.binding import Runtime
from kit.semantics.missing_keys import is_set_elsewhere, may_be_defined_outside
from kit.semantics.model import Semantics
from kit.sources.text import COMPUTED
from kit.spellings import unseparated
from kit.workspace.query_group import memoised

# Each pattern accepts at least what all three runtimes accept.
_WHOLE = (r"[+-]?(?:\d+|(?:0[xX]|#)[\da-fA-F]+)", "a whole number")
_DECIMAL = (
    r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?[dDfF]?|NaN|Infinity|0[xX].+)",
    "a number, with a point before any decimals",
)
_DURATION = (
    r"(?i)[+-]?P.*|[-+(]*+(?:[\d.,]++(?:[num]s|[smhd])?+)++\)?",
    "a duration such as 30s, 5m or PT5M",
)
_SPRINGS_BOOLEAN = (r"(?i:true|false|on|off|yes|no|1|0)", "true or false")
_PATTERNS = {
    **dict.fromkeys(("int", "Integer", "long", "Long", "short", "Short"), _WHOLE),
    **dict.fromkeys(("double", "Double", "float", "Float", "BigDecimal"), _DECIMAL),
    "Duration": _DURATION,
}
PLAIN_TYPES = frozenset({*_PATTERNS, "boolean", "Boolean", "String"})
_JDK_PACKAGE = re.compile(r"^java\.(lang|math|time)\.")
_OF_ENUMS = ("values", "valueOf")
_OWN_CONVERSIONS = ("ConversionService", "PropertyEditor", "ConfigurationPropertiesBinding")


def short_type(java_type: str) -> str:
    return _JDK_PACKAGE.sub("", java_type)


def expected_instead(value: str, java_type: str, semantics: Semantics) -> str | None:
    """Describes the values that the type takes, if this value is certainly not one of them."""
    name, value = short_type(java_type), "".join(value.split())
    if not value or re.search(rf"[$#]\{{|{COMPUTED}", value):
        return None

    if name in ("boolean", "Boolean"):  # The other runtimes take most texts for false.
        known = _SPRINGS_BOOLEAN if semantics.runtime is Runtime.SPRING_BOOT else None
    else:
        known = _PATTERNS.get(name)
    if known:
        expected = None if re.fullmatch(known[0], value) else known[1]
    else:
        expected = None if name in PLAIN_TYPES else _other_constants(value, name, semantics)
    return expected if expected and not _has_own_conversions(semantics) else None


def _other_constants(value: str, java_type: str, semantics: Semantics) -> str | None:
    from kit.class_path.model import Access
    from kit.semantics.classes import source_class

    declared = source_class(semantics, java_type, False)
    constants = declared.enum_constants if declared else ()
    # A static method such as `of` may do the conversion, and Spring reads `true` as `ON`.
    if not (declared and constants) or value.lower() in ("true", "false"):
        return None
    if any(Access.STATIC in it.access and it.name not in _OF_ENUMS for it in declared.methods):
        return None
    is_known = re.sub(r"[\W_]", "", value.lower()) in map(unseparated, constants)
    return None if is_known or value.isdigit() else f"one of {', '.join(constants)}"


@memoised
def _has_own_conversions(semantics: Semantics) -> bool:
    return semantics.facts.uses_name(*_OWN_CONVERSIONS, "Converter")


def fixed_entry(key: str, semantics: Semantics) -> Property | None:
    """Returns the key's entry if the main sources have only one, and nothing overrides it."""
    properties = semantics.properties
    in_main = [each for each in properties.definitions(key) if not semantics.in_tests(each.key)]
    if len(in_main) != 1 or is_set_elsewhere(key, semantics.facts, semantics):
        return None
    return None if may_be_defined_outside(semantics) else properties.effective(key, None)


def is_never_assigned(class_name: str, stem: str, semantics: Semantics) -> bool:
    """Whether the getter of this stem only returns a field, to which nothing gives a value."""
    code = _code_of(class_name, semantics)
    getter = re.search(rf"\b(?:get|is){re.escape(stem)}\(\)\s*\{{\s*return (\w+);", code)
    is_field = getter is not None and getter[1].lower() == stem.lower()
    return is_field and not re.search(rf"(?i)\b{re.escape(stem)}\s*=", code)


def has_method_bodies(interface: str, semantics: Semantics) -> bool:
    return bool(re.search(r"\b(default|static|private)\s", _code_of(interface, semantics)))


def _code_of(class_name: str, semantics: Semantics) -> str:
    """Returns the class's text without its comments."""
    from kit.semantics.java_types.sources import class_scope

    owner = class_scope(class_name, semantics)
    code = owner.file.word(owner.node) if owner else ""
    return re.sub(r'(?s)("(?:\\.|[^"\\])*+")|//[^\n]*|/\*.*?\*/', r"\1", code)
