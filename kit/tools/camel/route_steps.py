"""What is known about the message at each step of a file, as `camel_route_context` shows it."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict

from kit.record import Record
from kit.routes.walk import Visit
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.description import Description, described
from kit.semantics.model import Semantics
from kit.semantics.whole_application import BoundFile
from kit.tools.evidence import Quoted
from kit.validation.snippets import CheckedSnippet

_Names = Annotated[
    tuple[Quoted, ...] | None,
    Meta(description="`a?` is perhaps set, and `...` stands for names that kit can't see."),
]


class StepMessage(Record, frozen=True):
    """The message that a step gets. A field that is left out is as in the item before."""

    line: int
    step: Annotated[str, Meta(description="`end` is what the route passes on.")]
    body: Quoted | None = None
    headers: _Names = None
    properties: _Names = None
    variables: _Names = None
    pattern: str | None = None


def step_messages(checked: CheckedSnippet, first_line: int) -> tuple[StepMessage, ...]:
    """Returns the steps from a line on. The first item, and each `from`, has every field."""
    semantics, items = checked.semantics, []
    files = (each for each in checked.whole.files if semantics.reports(each.file.source.path))
    previous: dict[str, object] = {}
    for visit, name, description in (each for file in files for each in _steps(file, semantics)):
        if (line := visit.step.at.line - checked.lines_added) < first_line:
            continue
        fields: dict[str, Any] = asdict(description) | {"pattern": description.pattern or "unknown"}
        changed = {
            key: it for key, it in fields.items() if name == "from" or previous.get(key) != it
        }
        items.append(StepMessage(line, name, **changed))
        previous = fields
    return tuple(items)


def _steps(file: BoundFile, semantics: Semantics) -> Iterator[tuple[Visit, str, Description]]:
    flow = flow_of(file, semantics)
    for route in file.named("route"):
        visits = file.route_around(route)
        for visit in visits[1:]:
            if flow.is_reached(visit) or visit.step.name == "from":
                yield visit, visit.step.name, described(flow.before(visit))
        if end := flow.after(route):
            yield max(visits, key=lambda visit: visit.step.at.line), "end", described(end)
