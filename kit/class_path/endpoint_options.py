"""Works out from a component's classes which options its endpoints take.

It follows the map of a URI's parameters from `createEndpoint` through the calls that receive it.
An option counts if the code removes it from that map, or binds the map to an object with a setter.
"""

import re
from collections.abc import Iterator

from kit.class_path.hierarchy import Hierarchy, hierarchy_of
from kit.class_path.jar_set import JarSet
from kit.class_path.model import Access, Call, Method, Operand
from kit.record import Record
from kit.spellings import folded

_MAP = "java.util.Map"
_PARAMETERS = Operand(_MAP, parameter=-1)
"""Stands for the URI's parameters, in whichever method they are."""

_COMPONENT_HOOKS = ("createEndpoint", "afterConfiguration", "validateParameters", "setProperties")
_ENDPOINT_HOOKS = ("configureProperties", "setProperties")
_TAKES_NAME = re.compile(r"(get|resolve)AndRemove\w*Parameter")
_TAKES_PREFIX = ("extractProperties", "extractStringProperties")
_BINDS = ("setProperties", "bindProperties", "bind")
_PLAIN_TYPE = re.compile(r"[a-z]+|java\.lang\.(?!Object)\w+|java\.time\.\w+")
_MAX_METHODS = 2000


class EndpointOptions(Record, frozen=True):
    names: frozenset[str]
    """The component takes these by hand, in exactly this spelling."""

    prefixes: frozenset[str]
    """It takes every name that starts with one of these."""

    properties: dict[str, tuple[str, ...]]
    """The folded names of setters and of the configurer's cases, with the setters' types."""

    is_lenient: bool | None
    """Whether it takes any option. None if that depends on the endpoint, or is not known."""

    reason: str | None = None
    """Says which class is missing, if the endpoint may have further options."""

    def takes(self, name: str) -> bool | None:
        """Returns None if it can't be told, as for a bean's property. Leniency is not counted."""
        if name in self.names or name.startswith(tuple(self.prefixes)):
            return True
        head, *nested = re.split(r"[.\[]", folded(name), maxsplit=1)
        if not nested and head in self.properties:
            return True
        is_plain = all(map(_PLAIN_TYPE.fullmatch, self.properties.get(head, ())))
        return False if is_plain and self.reason is None else None


def endpoint_options(scheme: str, component_class: str, jars: JarSet) -> EndpointOptions:
    """Raises UnavailableError if a class is damaged."""
    component = jars.hierarchy(component_class)
    trace = _Trace(jars)
    trace.start(component, _COMPONENT_HOOKS)

    if configurer := jars.service_class("configurer", f"{scheme}-endpoint"):
        trace.targets[configurer.removesuffix("Configurer")] = None
    endpoints = _endpoints([*map(jars.hierarchy, trace.targets)])
    for endpoint in endpoints:
        trace.start(endpoint, _ENDPOINT_HOOKS)

    # A component with several schemes may register its configurer under only one of them.
    generated = (f"{each.classes[0].name}Configurer" for each in endpoints)
    configurers = [*map(jars.hierarchy, filter(jars.has_class, generated))]
    cases = (case for it in _declared(configurers, "configure") for case in it.code.strings)
    properties: dict[str, tuple[str, ...]] = dict.fromkeys(map(folded, cases), ())

    targets = [*map(jars.hierarchy, trace.targets)]
    for name, setters in (item for target in targets for item in target.setters.items()):
        types = {*properties.get(folded(name), ()), *(it.parameters[0].type for it in setters)}
        properties[folded(name)] = tuple(sorted(types))

    gaps = (it.missing[0] for it in (component, *targets) if not it.has_all_superclasses)
    reason = next((f"the class {name} was not found" for name in gaps), None)
    if not endpoints or trace.is_cut_short:
        reason = reason or f"kit can't follow how {component_class} makes its endpoints"

    # DefaultComponent refuses the options that are left over. A component that overrides that
    # check may drop it, or may excuse the options that it only reads, as Sns2Component does.
    checks = list(_declared([component], "validateParameters"))[:-1]
    is_unchecked = any(all(call.name != it.name for call in it.code.calls) for it in checks)
    is_lenient = None if reason else _leniency(endpoints)
    if is_lenient is False and (trace.is_cleared or is_unchecked):
        is_lenient = None

    names = frozenset(trace.names | trace.read_names if checks else trace.names)
    prefixes = frozenset(trace.prefixes)
    return EndpointOptions(names, prefixes, properties, is_lenient, reason)


class _Trace:
    def __init__(self, jars: JarSet) -> None:
        self.names: set[str] = set()
        self.read_names: set[str] = set()
        self.prefixes: set[str] = set()
        self.targets: dict[str, None] = {}
        """The classes of the objects that the parameters are bound to."""

        self.is_cleared = False
        self.is_cut_short = False
        self._jars = jars
        self._seen: set[tuple[int, tuple[Operand, ...]]] = set()
        self._pending: list[tuple[Method, tuple[Operand, ...]]] = []

    def start(self, owner: Hierarchy, hooks: tuple[str, ...]) -> None:
        for method in owner.methods:
            if method.name in hooks and _MAP in method.parameter_types:
                maps = (_PARAMETERS if it == _MAP else Operand() for it in method.parameter_types)
                self._pending.append((method, (Operand(owner.classes[0].name), *maps)))

        while self._pending and not self.is_cut_short:
            method, given = self._pending.pop()
            if (id(method), given) not in self._seen:
                self._seen.add((id(method), given))
                self.is_cut_short = len(self._seen) > _MAX_METHODS
                for call in method.code.calls:
                    self._note(call, tuple(_substituted(it, given) for it in call.operands))

    def _note(self, call: Call, operands: tuple[Operand, ...]) -> None:
        receiver, *arguments = operands
        # The name comes before any default value.
        texts = (it for at, it in enumerate(arguments) if call.parameter_types[at] != _MAP)
        text = next(texts, Operand()).string

        if _TAKES_NAME.fullmatch(call.name) or (receiver == _PARAMETERS and call.name == "remove"):
            self.names.update([text] if text else ())
        elif receiver == _PARAMETERS:
            self.is_cleared |= call.name == "clear"
            self.read_names.update([text] if text and call.name in ("get", "containsKey") else ())
        elif call.name == "withTarget" and arguments:
            self._bind(arguments[0])
        elif _PARAMETERS in arguments:
            if call.name in _TAKES_PREFIX:
                self.prefixes.update([text] if text else ())
            elif call.name in _BINDS:
                self._bind(operands[operands.index(_PARAMETERS) - 1])
            self._follow(call, operands)

    def _bind(self, target: Operand) -> None:
        if target.type and not target.type.startswith(("java.", "org.apache.camel.Endpoint")):
            self.targets[target.type] = None

    def _follow(self, call: Call, operands: tuple[Operand, ...]) -> None:
        owner = (call.is_virtual and operands[0].type) or call.owner
        wanted = call.name, call.parameter_types
        # Unlike `JarSet.hierarchy`, this never downloads a jar.
        for java_class in hierarchy_of(owner, self._jars.find_class).classes:
            for method in java_class.methods:
                if (method.name, method.parameter_types) == wanted:
                    self._pending.append((method, operands))
                    if Access.SYNTHETIC not in method.access:
                        return


def _substituted(operand: Operand, given: tuple[Operand, ...]) -> Operand:
    if operand.parameter is None:
        return operand
    value = given[operand.parameter]
    return value if value.type else Operand(operand.type)


def _declared(hierarchies: list[Hierarchy], name: str) -> Iterator[Method]:
    """Yields the methods of a name, also the overridden ones."""
    classes = (java_class for each in hierarchies for java_class in each.classes)
    return (method for each in classes for method in each.methods if method.name == name)


def _endpoints(targets: list[Hierarchy]) -> list[Hierarchy]:
    """Returns the endpoint classes, without those that another one extends."""
    inherited = {name for each in targets for name in each.names[1:]}
    specific = (each for each in targets if each.classes and each.names[0] not in inherited)
    return [each for each in specific if any(name.endswith("Endpoint") for name in each.names)]


def _leniency(endpoints: list[Hierarchy]) -> bool | None:
    methods = (next(_declared([each], "isLenientProperties"), None) for each in endpoints)
    answers = {method.code.returned_flag if method else None for method in methods}
    return answers.pop() if len(answers) == 1 else None
