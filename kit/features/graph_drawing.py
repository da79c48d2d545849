"""Draws flows as a tree for a terminal, and as a Mermaid flowchart."""

import re
from collections.abc import Iterator, Mapping, Sequence

from kit.features.route_graph import Address, Flow, Node
from kit.plain_text import one_line

Graphs = Mapping[str, Sequence[Flow]]
"""By the application's path."""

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
    """Routes are boxes and endpoints are rounded. Ids are made up, so no user's word is one."""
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
    """Mermaid reads HTML, Markdown, icons and its own directives within quotes too."""
    # It also mistakes `style ...:...#n;` for a colour, and `fa:fa-x` for an icon.
    colon = ":" if re.search("style|classDef|fa-|//|www", text) else ""
    escaped = re.sub(
        rf"[^\w .,/:()=+-]|[_{colon}]", lambda sign: f"#{ord(sign[0])};", one_line(text)
    )
    return f'"{escaped or " "}"'
