"""Follows an application's routes, and draws them as a tree or as a Mermaid flowchart."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kit.catalog_data.schemes import IN_MEMORY
from kit.plain_text import one_line
from kit.record import Record
from kit.routes.model import Step
from kit.routes.walk import Role, Visit, is_data_format, is_language
from kit.secrets.masking import MASK, masked
from kit.secrets.names import is_secret_name
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.route_flow import whole_flow
from kit.semantics.whole_application import whole_application
from kit.sources.text import COMPUTED, Text
from kit.validation.report import shown_path

_WIDTH = 80
_CONDITIONS = frozenset({"when", "filter", "validate", "onWhen", "split", "loop"})
_BRANCHES = ("when", "otherwise")
_WRAPPERS = ("camelContext", "routeTemplate")
_NAMING_OPTIONS = ("name", "ref", "beanType", "method", "path", "routeTemplateRef")
_NOT_DRAWN = frozenset({"beanFactory", "restConfiguration", "dataFormats", "endpoint"})


class Address(Record, frozen=True):
    label: str
    """The address without its options, which may hold secrets."""

    key: str
    """Equal for linked endpoints. Its placeholders are resolved, so it is never shown."""

    is_consumed: bool
    is_in_memory: bool


class Node(Record, frozen=True):
    label: str
    addresses: tuple[Address, ...]
    children: "tuple[Node, ...]"

    def all_addresses(self) -> Iterator[Address]:
        yield from self.addresses
        for child in self.children:
            yield from child.all_addresses()


class Flow(Record, frozen=True):
    """A route, a REST service, an error handler or whatever else sends or receives messages."""

    name: str
    place: str
    root: Node


def flows_of(semantics: Semantics, base: Path) -> list[Flow]:
    drawer = _Drawer(semantics)
    flows = []
    for visit in semantics.once(whole_application).visits:
        step, parent = visit.step, visit.parent
        is_top = parent is None or parent.step.name in _WRAPPERS
        is_wrapper = step.name in _WRAPPERS or step.name in _NOT_DRAWN
        if not is_top or is_wrapper or not semantics.is_reported(step.at):
            continue

        root = drawer.node(step)
        if step.name == "route" or any(root.all_addresses()):
            named = step.options.get("id") or (visit.template and visit.template.options.get("id"))
            kind = "template" if visit.template else step.name
            name = f"{kind} {_shown(named.value)}" if named else root.label
            place = f"{one_line(shown_path(step.at.source.path, base))}:{step.at.line}"
            flows.append(Flow(name, place, root))
    return flows


class _Drawer:
    def __init__(self, semantics: Semantics) -> None:
        whole = semantics.once(whole_application)
        self.flow = semantics.once(whole_flow)
        self.visits = {id(visit.step): visit for visit in whole.visits}
        self.endpoints: dict[int, dict[tuple[int, int], BoundEndpoint]] = {}
        for bound in whole.endpoints:
            visit, uri = bound.endpoint.visit, bound.endpoint.uri
            step = visit.parent.step if visit.parent and is_language(visit.model) else visit.step
            # An endpoint's first variant is the one that applies with no profile.
            place = (id(uri.whole or uri), uri.offset)
            self.endpoints.setdefault(id(step), {}).setdefault(place, bound)

    def node(self, step: Step) -> Node:
        addresses = tuple(map(_address, self.endpoints.get(id(step), {}).values()))
        details = [each.label for each in addresses] or self._details(step)
        children = (each for each in step.children if self._is_drawn(self.visits[id(each)]))
        label = " ".join((step.name, *details))
        return Node(label, addresses, tuple(map(self.node, children)))

    def _is_drawn(self, visit: Visit) -> bool:
        """Whether a step is a node. Expressions, data formats and configuration are not."""
        step, labels = visit.step, visit.model.label.split(",") if visit.model else []
        is_detail = is_language(visit.model) or is_data_format(visit.model)
        has_steps = step.name in _BRANCHES or bool(visit.model and visit.model.takes_steps)
        sends = any(id(each) in self.endpoints for each in (step, *step.children))
        return not is_detail and (sends or has_steps or not {"eip", "error"}.isdisjoint(labels))

    def _details(self, step: Step) -> list[str]:
        if step.name in _CONDITIONS and (expression := self.flow.expression(step)):
            written = expression.visit.step.value or expression.text
            # A literal that is compared with a token is a secret too.
            is_safe = not is_secret_name(written.value) or not {"'", '"'} & set(written.value)
            return [_shown(written.value) if is_safe else MASK]

        named = [text.value for text in map(step.options.get, _NAMING_OPTIONS) if text]
        children = (self.visits[id(each)] for each in step.children)
        named += [each.step.name for each in children if is_data_format(each.model)]
        named += [it.value.value for it in step.children if it.name == "exception" and it.value]
        return [_shown(each.partition("(")[0]) for each in named if each != COMPUTED]


def _address(bound: BoundEndpoint) -> Address:
    endpoint = bound.endpoint
    label, resolved = _without_query(endpoint.uri), bound.uri.path.value

    # YAML can give the path among the parameters.
    in_path = [name for name, option in bound.options.items() if option.kind == "path"]
    if not resolved:
        given = {each.name.value: each.value.value for each in endpoint.parameters}
        if parts := [given[name] for name in in_path if name in given]:
            label = ":".join((label.rstrip(":"), *parts))
        resolved = ":".join(text.value for text in map(bound.value_of, in_path) if text)

    for name in in_path:
        value = bound.value_of(name)
        if bound.options[name].secret and value and value.value:
            label = label.replace(value.value, MASK)

    key = f"{bound.scheme}:{resolved}"
    # Endpoints with the same unresolved placeholder are linked, because they get the same value.
    is_computed = COMPUTED in key
    return Address(
        _shown(label),
        (f"{label}#{id(endpoint)}" if COMPUTED in label else label) if is_computed else key,
        endpoint.role is Role.CONSUMER,
        bound.scheme in IN_MEMORY and not is_computed,
    )


def _without_query(uri: Text) -> str:
    """Removes the query. It masks first, because a password in the address may hold a `?`."""
    return masked(uri.value).replace("{{?", "{{").partition("?")[0]


def _shown(text: str) -> str:
    text = one_line(masked(text).replace(COMPUTED, "..."))
    return text if len(text) <= _WIDTH else f"{text[: _WIDTH - 3]}..."


Graphs = Mapping[str, Sequence[Flow]]
"""The flows of each application, by the application's path."""

_MAX_NAMED = 3


def as_tree(graphs: Graphs) -> str:
    blocks = []
    for path, flows in graphs.items():
        if len(graphs) > 1:
            blocks.append(f"Application {one_line(path)}")

        consumers: dict[str, list[Flow]] = {}
        for flow in flows:
            for address in flow.root.all_addresses():
                if address.is_consumed:
                    consumers.setdefault(address.key, []).append(flow)
        for flow in flows:
            head = f"{flow.name}  ({flow.place}){_links(flow.root, consumers)}"
            blocks.append("\n".join((head, *_branches(flow.root, "", consumers))))
    return "\n\n".join(blocks) + "\n"


def _branches(node: Node, indent: str, consumers: dict[str, list[Flow]]) -> Iterator[str]:
    for index, child in enumerate(node.children, 1):
        branch, below = ("└─ ", "   ") if index == len(node.children) else ("├─ ", "│  ")
        yield f"{indent}{branch}{child.label}{_links(child, consumers)}"
        yield from _branches(child, indent + below, consumers)


def _links(node: Node, consumers: dict[str, list[Flow]]) -> str:
    names = []
    for address in node.addresses:
        if not address.is_consumed:
            flows = consumers.get(address.key, [])
            names += [_name(flow) for flow in flows[:_MAX_NAMED]]
            if len(flows) > _MAX_NAMED:
                names.append(f"{len(flows) - _MAX_NAMED} more")
            elif address.is_in_memory and not flows:
                names.append("no consumer here")
    return f"  → {', '.join(names)}" if names else ""


def _name(flow: Flow) -> str:
    return flow.name if " " in flow.name else f"{flow.name} at {flow.place}"


def as_mermaid(graphs: Graphs) -> str:
    lines = ["flowchart LR"]
    for number, (path, flows) in enumerate(graphs.items(), 1):
        if len(graphs) == 1:
            lines += [f"  {line}" for line in _chart(flows, "")]
        else:
            lines.append(f"  subgraph a{number}[{_label(path)}]")
            lines += [f"    {line}" for line in _chart(flows, f"a{number}")]
            lines.append("  end")
    return "\n".join(lines) + "\n"


def _chart(flows: Sequence[Flow], prefix: str) -> Iterator[str]:
    """Yields routes as boxes and endpoints as rounded nodes, with ids that hold no user text."""
    endpoints: dict[str, str] = {}
    for number, flow in enumerate(flows, 1):
        box = f"{prefix}r{number}"
        yield f"{box}[{_label(_name(flow))}]"

        addresses: dict[tuple[str, bool], Address] = {
            (each.key, each.is_consumed): each for each in flow.root.all_addresses()
        }
        for address in addresses.values():
            if address.key not in endpoints:
                endpoints[address.key] = f"{prefix}e{len(endpoints) + 1}"
                yield f"{endpoints[address.key]}([{_label(address.label)}])"
            end = endpoints[address.key]
            yield f"{end} --> {box}" if address.is_consumed else f"{box} --> {end}"


def _label(text: str) -> str:
    """Escapes a label, because Mermaid reads HTML, Markdown and directives even within quotes."""
    # It also mistakes `style ...:...#n;` for a colour, and `fa:fa-x` for an icon.
    colon = ":" if re.search("style|classDef|fa-|//|www", text) else ""
    unsafe = rf"[^\w .,/:()=+-]|[_{colon}]"
    escaped = re.sub(unsafe, lambda sign: f"#{ord(sign[0])};", one_line(text))
    return f'"{escaped or " "}"'
