"""What the classes of the JDK and of Jackson demand of a sample, and what they make of it."""

import re
from collections.abc import Sequence

from kit.class_path.java_type import JavaType
from kit.features.scaffolds.samples.classes import converted, date_in, shape
from kit.features.scaffolds.samples.java_frames import Held, Table, value_of
from kit.features.scaffolds.samples.message import (
    ANY_KEY,
    UNKNOWN,
    Value,
    constant,
    exactly,
    joined,
)
from kit.features.scaffolds.samples.paths import member
from kit.features.scaffolds.samples.sample import JSON, Format, Sample
from kit.secrets.masking import masked
from kit.secrets.names import is_secret_name
from kit.semantics.java_types.type_system import TypeSystem
from kit.semantics.model import Semantics
from kit.spellings import folded

_PARSING = re.compile(r"parse\w*|valueOf|fromString|new")
_COLLECTION = re.compile(r"\w*(List|Set|Map|Deque|Queue)|StringBuilder|StringJoiner")
_CHANGING = re.compile(
    r"(add|put|compute|replace|retain|offer|poll|insert|delete)\w*|remove\w+"
    r"|append|merge|clear|sort|set|push|pop|reverse"
)
_COMPARING = ("equals", "equalsIgnoreCase", "startsWith", "endsWith", "contains")
_UNWRAPPING = ("requireNonNull", "requireNonNullElse", "ofNullable", "asList", "stream", "copyOf")
_WRAPPERS = re.compile(r"String(Reader)?|\w*(InputStream|Reader)|InputSource|SimpleDateFormat")


def static_call(
    owner: JavaType, written: str, name: str, arguments: Sequence[Held], types: TypeSystem
) -> Held:
    """Follows a static method, or with the name `new` a constructor."""
    values = list(map(value_of, arguments))
    first = values[0] if values else UNKNOWN
    if _COLLECTION.fullmatch(written) and name in ("new", "of"):
        return _collection(written, name, arguments)
    if written in ("Collections", "Arrays") and name in ("sort", "reverse", "shuffle", "swap"):
        first.put(ANY_KEY, first.each())
    if (written, name) in (("Arrays", "stream"), ("Stream", "of")) and first.is_parsed:
        first.each()
        return first.loosened() if len(values) == 1 else UNKNOWN
    if name in _UNWRAPPING or (written, name) == ("Optional", "of"):
        return first.loosened() if len(values) < 3 else UNKNOWN
    if written == "String" and name == "format" and first.constant is not None:
        return formatted(first.constant, values[1:])
    if written == "String" and name in ("valueOf", "new"):
        return first._replace(is_text=True, is_whole=False)
    if written == "String" and name == "join" and len(values) == 2:
        values[1].each()
    elif (name == "new" and _WRAPPERS.fullmatch(written)) or name in ("ofPattern", "compile"):
        return first
    elif name == "equals" and len(values) == 2 and values[1].constant is not None:
        return first.compared("==", values[1].constant)
    elif _PARSING.fullmatch(name) and first.sample and not first.is_length:
        first.sample.insist_on_value()
        if len(values) == 2 and name == "parse" and values[1].constant:
            first.sample.allowed = [date_in(values[1].constant)]
        return converted(first, owner, types)
    return UNKNOWN


def _collection(written: str, name: str, arguments: Sequence[Held]) -> Held:
    if name == "new" and arguments and not written.startswith("String"):
        copied = arguments[0]
        if isinstance(copied, Table) or value_of(copied).constant is None:
            return Table(copied.keys) if isinstance(copied, Table) else value_of(copied).loosened()

    values, made = list(map(value_of, arguments)), exactly(Sample.made())
    keys = [each.constant for each in (values[::2] if written.endswith("Map") else values)]
    is_constant = all(each.sample is None or each.constant is not None for each in values)
    if name == "of" and keys and None not in keys and is_constant:
        return Table(tuple(filter(None, keys)), is_fixed=True)
    if written.endswith("Map"):
        for key, value in zip(keys, values[1::2], strict=False):
            made.put(key or ANY_KEY, value)
    elif name == "of" and values:
        made.put(ANY_KEY, values[0])
    return made


def configured_table(written: str, semantics: Semantics) -> Table | None:
    """Guesses the keys of a map or a list that properties fill, from its name in the code."""
    name = folded(re.sub(r"^get(?=[A-Z])|\(\)$", "", written.rpartition(".")[2]))
    keys = []
    for entry in semantics.properties.entries():
        *_, holder, last = ["", *re.split(r"[.\[]+", entry.key.value.removesuffix("]"))]
        if is_secret_name(entry.key.value) or masked(entry.value.value) != entry.value.value:
            continue
        if folded(holder) == name and not last.isdigit():
            keys.append(last)
        elif name in (folded(holder), folded(last)):
            keys += re.split(r"\s*,\s*", entry.value.value)
    return Table(tuple(keys)) if name and keys else None


def configured_value(written: str, semantics: Semantics) -> Value:
    """Guesses what a property gives to a field, from its name. Its text is never predicted."""
    name = folded(re.sub(r"^get(?=[A-Z])", "", written))
    values = {
        entry.value.value
        for entry in semantics.properties.entries()
        if folded(entry.key.value.rpartition(".")[2]) == name and not entry.profiles
        if not is_secret_name(entry.key.value)
    }
    value = values.pop() if len(values) == 1 else ""
    is_word = re.fullmatch(r"[\w.-]{1,20}", value) and masked(value) == value
    return constant(value).loosened() if is_word else UNKNOWN


def table_call(table: Table, name: str, arguments: Sequence[Held]) -> Held:
    """A lookup gets one of the table's keys."""
    key = value_of(arguments[0]) if arguments else UNKNOWN
    if name == "keySet":
        return table
    if name in ("contains", "containsKey"):
        is_exact = table.is_fixed and not any("," in each for each in table.keys)
        return (key if is_exact else key.loosened()).compared("in", ",".join(table.keys))
    if key.sample and name in ("get", "getOrDefault", "merge", "computeIfPresent", "indexOf"):
        key.sample.prefer(*table.keys, is_first=True)
    return UNKNOWN


def value_call(receiver: Value, name: str, arguments: Sequence[Held], is_sure: bool) -> Value:
    values = list(map(value_of, arguments))
    first, sample = values[0] if values else UNKNOWN, receiver.sample
    if receiver.constant is not None and first.sample and first.constant is None:
        return _constant_call(receiver.constant, name, first)
    if name in _COMPARING and len(values) == 1 and first.constant is None:
        return _compared_with_guess(receiver, name, first)
    if name == "cast":
        return first
    if name == "put" and len(values) == 2:
        receiver.put(first.constant or ANY_KEY, values[1], is_sure)
    elif re.match("set[A-Z]", name) and len(values) == 1:
        receiver.put(name[3].lower() + name[4:], first, is_sure)
    elif _CHANGING.fullmatch(name) and sample and not sample.is_plain:
        receiver.put(ANY_KEY, first)
    elif name in ("concat", "append", "prepend") and len(values) == 1:
        return joined([first, receiver] if name == "prepend" else [receiver, first])
    elif name in ("orElse", "orElseThrow", "orElseGet", "decode"):
        return first.parsed(Format("base64")) if name == "decode" else receiver.loosened()
    elif name == "formatted" and receiver.constant is not None:
        return formatted(receiver.constant, values)
    elif name == "readLine":
        return receiver.parsed(Format("separated", "\n")).each().loosened()
    else:
        return member(receiver, name, [each.constant for each in values])
    return UNKNOWN


def _compared_with_guess(receiver: Value, name: str, other: Value) -> Value:
    """Steers by the value that the other side has so far, without being sure of the result."""
    if name.startswith("equals") and receiver.sample and not receiver.sample.name:
        receiver, other = other, receiver
    operand = other.sample.value if other.sample and other.sample.is_plain else None
    return member(receiver.loosened(), name, [operand])


def _constant_call(text: str, name: str, argument: Value) -> Value:
    if name in ("equals", "equalsIgnoreCase"):
        return argument.compared("==" if name == "equals" else "=~", text)
    if name == "formatted":
        return formatted(text, [argument])
    if name == "matcher":
        matches = argument.loosened().compared("regex", text)
        matches.steer(True)
    elif name == "parse" and argument.sample:
        argument.sample.allowed = [date_in(text)]
    return UNKNOWN


def read_json(text: Value, wanted: JavaType | None, types: TypeSystem) -> Value:
    """Follows Jackson's `readValue` and `readTree`."""
    parsed = text.parsed(JSON)
    if parsed.sample and wanted:
        shape(parsed.sample, wanted, types)
    return parsed


def formatted(template: str, values: Sequence[Value]) -> Value:
    """Follows `String.format`. Only a plain `%s` keeps the text of its value."""
    pieces, waiting = [], list(values)
    for at, piece in enumerate(re.split(r"(%[^a-zA-Z%]*[a-zA-Z%])", template)):
        if at % 2 == 0:
            pieces.append(Value(parts=(piece,)))
        else:
            value = waiting.pop(0) if waiting and piece[-1] not in "n%" else UNKNOWN
            pieces.append(value if piece == "%s" and "$" not in template else UNKNOWN)
    return joined(pieces)
