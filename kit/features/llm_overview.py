"""Shows which tools each assistant and each MCP server of a project can reach."""

from collections.abc import Sequence
from pathlib import Path

from kit.errors import UnavailableError
from kit.maven.repositories import Repositories
from kit.project.application import Application
from kit.project.binding import Binding
from kit.record import Record
from kit.secrets.masking import masked
from kit.semantics.llm_tools.configured import listed
from kit.semantics.llm_tools.model import (
    TOOL_NAMES,
    Assistant,
    Connection,
    Effect,
    McpServer,
    Tool,
    Wiring,
)
from kit.semantics.llm_tools.wiring import known_server, llm_wiring, takes_a_list
from kit.semantics.model import Semantics, semantics_of
from kit.sources.text import COMPUTED, Text
from kit.validation.report import ReportedFinding, shown_path
from kit.validation.runner import validate


class ShownTool(Record, frozen=True):
    name: str
    effect: Effect
    hidden: bool
    """Whether the tool is left out of the prompt, so that only a tool search finds it."""

    return_direct: bool
    tags: tuple[str, ...] = ()
    file: str | None = None
    line: int | None = None


class ShownConnection(Record, frozen=True):
    name: str
    allows_all: bool
    known: bool
    """Whether the server is in this project. If not, only the allowed names are known."""

    tools: tuple[ShownTool, ...]
    out_of_reach: tuple[ShownTool, ...]


class ShownAssistant(Record, frozen=True):
    component: str
    route: str | None
    file: str
    line: int
    tags: tuple[str, ...]
    tools: tuple[ShownTool, ...]
    out_of_reach: tuple[ShownTool, ...]
    connections: tuple[ShownConnection, ...]


class ShownServer(Record, frozen=True):
    file: str
    line: int
    port: str
    path: str
    enabled: bool
    protected: bool
    tags: tuple[str, ...]
    tools: tuple[ShownTool, ...]
    out_of_reach: tuple[ShownTool, ...]


class ShownApplication(Record, frozen=True):
    path: str
    binding: Binding
    unverified: str | None
    complete: bool
    """False if there may be tools or tags that can't be seen."""

    tools: tuple[ShownTool, ...]
    assistants: tuple[ShownAssistant, ...]
    mcp_servers: tuple[ShownServer, ...]


class Overview(Record, frozen=True):
    applications: tuple[ShownApplication, ...]
    """The applications that have tools, assistants or an MCP server, or that are unverified."""

    findings: tuple[ReportedFinding, ...]
    """What `kit validate` finds in those applications."""


def overview(
    applications: Sequence[Application], repositories: Repositories, base: Path
) -> Overview | None:
    """Returns None if there is no Camel file."""
    report = validate(applications, repositories, base)
    checked = {each.path: each for each in report.applications}
    shown = []
    files: set[str] = set()
    for application in applications:
        path = shown_path(application.root, base)
        if path not in checked:
            continue
        try:
            semantics = semantics_of(application, repositories)
        except UnavailableError:
            semantics = None

        unverified = checked[path].unverified
        if semantics and (wiring := semantics.once(llm_wiring)):
            shown.append(_View(wiring, semantics, base).application(path, unverified))
            files.update(shown_path(file.path, base) for file in application.files)
        elif unverified:
            shown.append(ShownApplication(path, application.binding, unverified, False, (), (), ()))

    findings = tuple(finding for finding in report.findings if finding.file in files)
    return Overview(tuple(shown), findings) if checked else None


def _word(text: Text | str) -> str:
    return masked(text if isinstance(text, str) else text.value).replace(COMPUTED, "?")


class _View:
    def __init__(self, wiring: Wiring, semantics: Semantics, base: Path) -> None:
        self.wiring = wiring
        self.semantics = semantics
        self.base = base

    def application(self, path: str, unverified: str | None) -> ShownApplication:
        wiring = self.wiring
        return ShownApplication(
            path,
            self.semantics.application.binding,
            unverified,
            wiring.is_complete,
            tuple(map(self._tool, wiring.tools)),
            tuple(map(self._assistant, wiring.assistants)),
            (self._server(wiring.server),) if wiring.server else (),
        )

    def _server(self, server: McpServer) -> ShownServer:
        return ShownServer(
            *self._place(server.at),
            _word(server.port),
            _word(server.path),
            server.is_on,
            server.is_protected,
            tuple(map(_word, server.patterns)),
            *self._divided(self.wiring.tools, self.wiring.published),
        )

    def _assistant(self, assistant: Assistant) -> ShownAssistant:
        endpoint = assistant.endpoint
        route_id = endpoint.visit.route and endpoint.visit.route.options.get("id")
        searches = endpoint.is_set_to("toolSearch", "true")
        return ShownAssistant(
            endpoint.component,
            _word(route_id) if route_id else None,
            *self._place(endpoint.at),
            tuple(map(_word, assistant.tags)),
            *self._divided(self.wiring.tools, self.wiring.selected_by(assistant), searches),
            tuple(self._connection(each, endpoint.component) for each in assistant.connections),
        )

    def _connection(self, connection: Connection, component: str) -> ShownConnection:
        lists = connection.values.get(TOOL_NAMES, ())
        names = list(map(_word, listed(lists))) if takes_a_list(component, self.semantics) else []
        name = _word(connection.name)
        if server := known_server(connection, self.semantics):
            allowed = [tool for tool in server.published if not names or tool.name.value in names]
            return ShownConnection(name, not names, True, *self._divided(server.published, allowed))

        tools = tuple(ShownTool(each, Effect.UNDECLARED, False, False) for each in names)
        return ShownConnection(name, not names, False, tools, ())

    def _divided(
        self, tools: list[Tool], reached: list[Tool], searches: bool = False
    ) -> tuple[tuple[ShownTool, ...], tuple[ShownTool, ...]]:
        """Splits the tools into those that are reached and the others."""
        within = set(map(id, reached))
        return (
            tuple(self._tool(tool, searches) for tool in tools if id(tool) in within),
            tuple(self._tool(tool) for tool in tools if id(tool) not in within),
        )

    def _tool(self, tool: Tool, searches: bool = False) -> ShownTool:
        endpoint = tool.endpoint
        is_searched = searches and endpoint.is_set_to("searchable", "true")
        return ShownTool(
            _word(tool.name),
            tool.effect,
            is_searched or endpoint.is_set_to("exposed", "false"),
            endpoint.is_set_to("returnDirect", "true"),
            tuple(map(_word, tool.tags)),
            *self._place(endpoint.at),
        )

    def _place(self, at: Text) -> tuple[str, int]:
        return shown_path(at.source.path, self.base), at.line
