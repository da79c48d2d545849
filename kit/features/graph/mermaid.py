"""Draws routes as a Mermaid flowchart that stays within Mermaid's default limits."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from kit.features.graph.flows import Flow
from kit.features.graph.links import Graph
from kit.plain_text import one_line

MAX_EDGES = 500
MAX_CHARACTERS = 50_000

_ADVICE = "Name a file, or use --focus, to see more."

_Part = Callable[[Graph, Sequence[Flow], str], Iterator[str]]
"""Yields the lines for some of a graph's routes. Its ids have a prefix, and hold no user text."""


class Chart(NamedTuple):
    text: str
    note: str | None = None
    """Says what was left out to stay within the limits."""


def as_mermaid(graphs: Mapping[str, Graph], is_overview: bool) -> Chart:
    """Takes each application's graph by its path, and draws as much detail as fits."""
    too_large = (
        f"the chart would exceed Mermaid's {MAX_EDGES} edges or {MAX_CHARACTERS:,} characters"
    )
    by_route = partial(_grouped, lambda flow: (id(flow), flow.title))
    by_file = partial(_grouped, lambda flow: (flow.file, flow.file.rpartition("/")[2]))
    parts: list[tuple[_Part, str]] = [(_with_endpoints, ""), (by_route, "route"), (by_file, "file")]

    total = sum(len(graph.drawn) for graph in graphs.values())
    for attempt, (part, node) in enumerate(parts[is_overview:]):
        if _fits(text := _chart(graphs, part, total)):
            note = f"{too_large}, so it has one node for each {node}. {_ADVICE}"
            return Chart(text, note if attempt else None)

    count = bisect_left(range(total), True, key=lambda n: not _fits(_chart(graphs, by_file, n + 1)))
    note = f"{too_large}, so it has only the files of {count} of the {total} routes. {_ADVICE}"
    return Chart(_chart(graphs, by_file, count), note)


def _fits(text: str) -> bool:
    # JavaScript counts the units of UTF-16.
    return text.count(" --> ") <= MAX_EDGES and len(text.encode("utf-16-le")) <= 2 * MAX_CHARACTERS


def _chart(graphs: Mapping[str, Graph], part: _Part, most_routes: int) -> str:
    lines = ["flowchart LR"]
    for number, (path, graph) in enumerate(graphs.items(), 1):
        flows = graph.drawn[:most_routes]
        most_routes -= len(flows)
        if len(graphs) == 1:
            lines += [f"  {line}" for line in part(graph, flows, "")]
        elif flows:
            lines.append(f"  subgraph a{number}[{_label(path)}]")
            lines += [f"    {line}" for line in part(graph, flows, f"a{number}")]
            lines.append("  end")
    return "\n".join(lines) + "\n"


def _with_endpoints(graph: Graph, flows: Sequence[Flow], prefix: str) -> Iterator[str]:
    """Yields routes as boxes and endpoints as rounded nodes."""
    boxes = {id(flow): f"{prefix}r{number}" for number, flow in enumerate(flows, 1)}
    drawn = set(map(id, graph.drawn))
    endpoints: dict[str, str] = {}
    edges: set[str] = set()

    def edge(box: str, end: str, is_consumed: bool) -> list[str]:
        line = f"{end} --> {box}" if is_consumed else f"{box} --> {end}"
        is_new = line not in edges
        edges.add(line)
        return [line] if is_new else []

    for flow in flows:
        yield f"{boxes[id(flow)]}[{_label(flow.title)}]"
        for address in flow.root.all_addresses():
            if address.key not in endpoints:
                endpoints[address.key] = f"{prefix}e{len(endpoints) + 1}"
                yield f"{endpoints[address.key]}([{_label(address.label)}])"
            yield from edge(boxes[id(flow)], endpoints[address.key], address.is_consumed)

            for other in graph.linked(address):
                if id(other) not in drawn and not other.is_named:
                    if id(other) not in boxes:
                        boxes[id(other)] = f"{prefix}r{len(boxes) + 1}"
                        yield _outside(boxes[id(other)], other.title)
                    yield from edge(
                        boxes[id(other)], endpoints[address.key], not address.is_consumed
                    )


def _grouped(
    group_of: Callable[[Flow], tuple[object, str]], graph: Graph, flows: Sequence[Flow], prefix: str
) -> Iterator[str]:
    """Yields one box for each group of routes. `group_of` gives a route's group and its label."""
    inside = set(map(id, flows))
    pairs = [(flow, other) for flow in flows for other in graph.callees(flow)]
    pairs += [(other, flow) for flow in flows for other in graph.callers(flow)]
    pairs = [pair for pair in pairs if all(id(it) in inside or not it.is_named for it in pair)]

    boxes: dict[object, str] = {}
    for flow in (*flows, *(each for pair in pairs for each in pair)):
        group, label = group_of(flow)
        if group not in boxes:
            box = boxes[group] = f"{prefix}r{len(boxes) + 1}"
            yield f"{box}[{_label(label)}]" if id(flow) in inside else _outside(box, label)

    ends = (
        (boxes[group_of(one)[0]], boxes[group_of(other)[0]], one is other) for one, other in pairs
    )
    yield from dict.fromkeys(
        f"{start} --> {end}" for start, end, recurs in ends if recurs or start != end
    )


def _outside(box: str, label: str) -> str:
    """Returns the box with double sides for a route that is outside the named paths."""
    return f"{box}[[{_label(label)}]]"


def _label(text: str) -> str:
    """Escapes a label, because Mermaid reads HTML, Markdown and directives even within quotes."""
    # It also mistakes `style ...:...#n;` for a colour, and `fa:fa-x` for an icon.
    colon = ":" if re.search("style|classDef|fa-|//|www", text) else ""
    unsafe = rf"[^\w .,/:()=+-]|[_{colon}]"
    escaped = re.sub(unsafe, lambda sign: f"#{ord(sign[0])};", one_line(text))
    return f'"{escaped or " "}"'
