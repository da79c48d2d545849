"""Draws routes as trees of their steps, or as one line each."""

from collections.abc import Iterator, Mapping

from kit.features.graph.flows import Flow, Node
from kit.features.graph.links import Graph
from kit.plain_text import one_line

_MAX_NAMED = 3


def as_tree(graphs: Mapping[str, Graph], is_overview: bool) -> str:
    """Takes each application's graph by its path."""
    blocks = []
    for path, graph in graphs.items():
        if len(graphs) > 1:
            blocks.append(f"Application {one_line(path)}")

        tree = _Tree(graph)
        if is_overview:
            blocks.append("\n".join(map(tree.summary, graph.drawn)))
        else:
            blocks += map(tree.whole, graph.drawn)
    return "\n\n".join(blocks) + "\n"


class _Tree:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._drawn = set(map(id, graph.drawn))

    def summary(self, flow: Flow) -> str:
        inputs = [each.label for each in flow.root.all_addresses() if each.is_consumed]
        start = f"  from {', '.join(inputs)}" if inputs else ""
        callees = self._arrow("→", self._graph.callees(flow), most=len(self._graph.flows))
        return f"{flow.name}  ({flow.place}){start}{callees}"

    def whole(self, flow: Flow) -> str:
        head = f"{flow.name}  ({flow.place}){self._links(flow.root)}"
        return "\n".join((head, *self._branches(flow.root, "")))

    def _branches(self, node: Node, indent: str) -> Iterator[str]:
        for index, child in enumerate(node.children, 1):
            branch, below = ("└─ ", "   ") if index == len(node.children) else ("├─ ", "│  ")
            yield f"{indent}{branch}{child.label}{self._links(child)}"
            yield from self._branches(child, indent + below)

    def _links(self, node: Node) -> str:
        """Names the consumers of what a step sends, and the senders that are not drawn."""
        links = ""
        for address in node.addresses:
            flows = self._graph.linked(address)
            if address.is_consumed:
                links += self._arrow("←", [it for it in flows if id(it) not in self._drawn])
            elif flows or not address.is_in_memory:
                links += self._arrow("→", flows)
            else:
                links += "  → no consumer here"
        return links

    def _arrow(self, sign: str, flows: list[Flow], most: int = _MAX_NAMED) -> str:
        names = [
            flow.title if id(flow) in self._drawn else f"{flow.name} at {flow.place}"
            for flow in flows[:most]
        ]
        if len(flows) > most:
            names.append(f"{len(flows) - most} more")
        return f"  {sign} {', '.join(names)}" if names else ""
