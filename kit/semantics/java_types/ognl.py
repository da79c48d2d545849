"""Follows an OGNL path such as `.items[0].name` through types, as BeanExpression does."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from kit.catalog_data.body_types import MEMBERS_OF_OTHER_IMPLEMENTATIONS
from kit.class_path.hierarchy import Hierarchy
from kit.class_path.java_type import ANY, JSON_VALUE, NULL, OBJECT, JavaType, parse_type
from kit.class_path.jdk_types import jdk_class
from kit.class_path.model import JavaClass, Method
from kit.near_names import extended_names, misspelt_name
from kit.record import Record
from kit.semantics.java_types.converters import Convertibility, convertibility
from kit.semantics.java_types.type_system import Family, TypeSystem
from kit.sources.text import COMPUTED

Types = tuple[JavaType, ...]

_MEMBER = re.compile(r"(\??)\.([A-Za-z_]\w*)(?=$|[.?\[(])")
_POSITION = re.compile(r"\d+|last(?:\s*-\s*\d+)?")
_GETTER = re.compile(r"(?:get|is)([A-Z].*)")
_THROWABLE = "java.lang.Throwable"
_BRACKETS = {"(": ")", "[": "]"}

# Whether Camel finds these depends on the release, and on which class declares them.
_OF_ANY_OBJECT = frozenset({"class", "getClass", "toString", "equals", "hashCode"})


class Access(NamedTuple):
    """One step of a path. `start` and `end` enclose its name or its key."""

    name: str
    start: int
    end: int
    is_index: bool = False
    arguments: str | None = None
    is_null_safe: bool = False


class Outcome(Enum):
    FAILS = auto()
    MAY_FAIL = auto()
    """It fails unless there is a converter, or a subclass, that kit can't see."""

    GIVES_NULL = auto()


class BadAccess(Record, frozen=True):
    access: Access
    types: Types
    """What the path has led to before this access."""

    outcome: Outcome
    is_first: bool


def accesses(path: str) -> Iterator[Access]:
    """Yields the steps of a path. The last has the name `COMPUTED` if the rest is unreadable."""
    at, is_null_safe = 0, False
    while at < len(path):
        member = _MEMBER.match(path, at)
        opening = member.end() if member else at
        wants = "(" if member else "["
        end = _closing(path, opening) if path.startswith(wants, opening) else opening
        if end is None or end == at:
            yield Access(COMPUTED, at, len(path))
            return

        inner = path[opening + 1 : end - 1] if end > opening else None
        if member:
            is_null_safe = bool(member[1])
            yield Access(member[2], *member.span(2), False, inner, is_null_safe)
        else:
            key = (inner or "").strip().strip("'\"")
            yield Access(key, opening + 1, end - 1, True, None, is_null_safe)
        at = end


def _closing(path: str, start: int) -> int | None:
    depth, opening = 0, path[start]
    for at in range(start, len(path)):
        depth += (path[at] == opening) - (path[at] == _BRACKETS[opening])
        if depth == 0:
            return at + 1
    return None


def follow_path(start: Types, path: str, types: TypeSystem) -> Types | BadAccess:
    """Returns the types that the path gives, or the first access that works on none of them."""
    current = start
    for number, access in enumerate(accesses(path)):
        current = tuple(each for each in current if each != NULL)
        if not current or ANY in current or COMPUTED in access.name:
            return ()

        step = _indexed if access.is_index else _member
        results = [step(each, access, types) for each in current]
        reached = [each for each in results if isinstance(each, JavaType)]
        if not reached:
            outcome = next(each for each in reversed(Outcome) if each in results)
            return BadAccess(access, current, outcome, number == 0)
        current = tuple(dict.fromkeys(reached))
    return () if ANY in current else current


def _member(receiver: JavaType, access: Access, types: TypeSystem) -> JavaType | Outcome:
    name, classes = access.name, types.classes_of(receiver)
    if name in _OF_ANY_OBJECT or name in MEMBERS_OF_OTHER_IMPLEMENTATIONS.get(receiver.name, ()):
        return ANY
    if receiver.name.endswith("[]"):
        return parse_type("int") if name == "length" else Outcome.FAILS

    hierarchies = [types.hierarchy(each) for each in classes or [receiver.name]]
    found = [each for it in hierarchies for each in _methods_named(name, it)]
    if found:
        results = {types.type_of(method, owner, receiver) for method, owner in found}
        result = results.pop() if len(results) == 1 and receiver != JSON_VALUE else ANY
        key = (access.arguments or "").strip(" '\"") if name == "get" else None
        return dict(receiver.entries).get(key or "", result)

    # The source of an enum doesn't show its methods to kit.
    is_known = all(it.is_complete and "java.lang.Enum" not in it.names for it in hierarchies)
    is_data = types.family(receiver.name) is Family.BINARY and name in ("get", "getOrDefault")
    is_open = not receiver.is_exact and jdk_class(receiver.name) and not is_data
    is_other_map = is_open and access.arguments
    if classes or not is_known:
        return Outcome.FAILS if is_known and not is_other_map else ANY
    return Outcome.MAY_FAIL if _is_near_miss(name, hierarchies[0], types) else ANY


def _is_near_miss(name: str, declared: Hierarchy, types: TypeSystem) -> bool:
    """Whether a member that a subclass could add is more likely a slip for one of the class's."""
    own = declared.classes[0]
    if own.name == OBJECT or (jdk_class(own.name) and _THROWABLE not in declared.names):
        return False
    short = re.sub(r"^get([A-Z])", lambda match: match[1].lower(), name)
    stem = short[:1].upper() + short[1:]
    if any(map(types.facts.count_methods, (short, f"get{stem}", f"is{stem}"))):
        return False

    methods = (it for owner in declared.classes if owner.name != OBJECT for it in owner.methods)
    names = [each for method in methods if not method.parameters for each in _names_of(method)[:1]]
    if misspelt_name(short, names):
        return True
    # Many exceptions add a getter such as `getErrorMessage` to those of a general class.
    is_general = jdk_class(own.name) or own.name.endswith(("CamelException", "ExecutionException"))
    return not is_general and bool(extended_names(short, names))


def _methods_named(name: str, hierarchy: Hierarchy) -> list[tuple[Method, JavaClass]]:
    """Returns the nearest class's methods of the name, or else its getter for the name."""
    for owner in hierarchy.classes:
        found = [(it, owner) for it in owner.methods if name in _names_of(it)]
        if found:
            return found
    return []


def _names_of(method: Method) -> tuple[str, ...]:
    """Mirrors BeanInfo.getOperations."""
    if method.is_private or method.name.startswith("<"):
        return ()
    getter = None if method.parameters else _GETTER.fullmatch(method.name)
    is_flag = method.return_type.rpartition(".")[2].lower() == "boolean"
    if getter and (is_flag or method.name.startswith("get")):
        return getter[1][0].lower() + getter[1][1:], method.name
    return (method.name,)


def member_names(receivers: Types, types: TypeSystem) -> list[str]:
    """Returns what a path can read from a value, with each property by its short name."""
    names = (name for each in receivers for name in types.classes_of(each) or ())
    owners = (it for name in names for it in types.hierarchy(name).classes if it.name != OBJECT)
    methods = (method for owner in owners for method in owner.methods)
    readers = (each for each in methods if not each.parameters and each.return_type != "void")
    return list(dict.fromkeys(name for each in readers for name in _names_of(each)[:1]))


def _indexed(receiver: JavaType, access: Access, types: TypeSystem) -> JavaType | Outcome:
    """Camel first tries to convert the value to a Map, and then, for a position, to a List."""
    key, family = access.name, types.family(receiver.name)
    is_position = _POSITION.fullmatch(key) is not None
    if receiver == JSON_VALUE:
        return JSON_VALUE
    if family is Family.MAP:
        return _value_at(receiver, key, is_position)
    if "${" in key:
        return ANY

    is_array = receiver.name.endswith("[]")
    if is_position and (is_array or family is Family.COLLECTION):
        is_plain = jdk_class(receiver.name) is not None
        item = parse_type(receiver.name[:-2]) if is_array else receiver.argument(0)
        return item if is_array or is_plain else ANY

    wanted = ("java.util.Map", "java.util.List") if is_position else ("java.util.Map",)
    verdicts = {convertibility([receiver], each, types) for each in wanted}
    if Convertibility.POSSIBLE in verdicts:
        return ANY
    if access.is_null_safe:
        return Outcome.GIVES_NULL
    # No library makes a Map of a List.
    is_certain = family is Family.COLLECTION or verdicts == {Convertibility.IMPOSSIBLE}
    return Outcome.FAILS if is_certain else Outcome.MAY_FAIL


def _value_at(receiver: JavaType, key: str, is_position: bool) -> JavaType | Outcome:
    # A Map of an unknown class may ignore the case of its keys.
    spelt = str.lower if receiver.name == "java.util.Map" else str
    entries = {spelt(name): each for name, each in receiver.entries}
    if spelt(key) in entries:
        return entries[spelt(key)]
    if receiver.has_all_entries and "${" not in key:
        return Outcome.GIVES_NULL
    if key == "0" and is_position and receiver.argument(0).name == "java.lang.String":
        return Outcome.GIVES_NULL
    return receiver.argument(1) if jdk_class(receiver.name) else ANY
