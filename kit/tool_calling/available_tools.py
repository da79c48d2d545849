"""A tool as the loop sees it, and those that run in its process: kit's own and the tool search."""

import re
from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property, partial
from typing import Any

import anyio
import msgspec

from kit.catalog_data.ranking import words_of
from kit.errors import UsageError
from kit.project.binding import BindingRequest
from kit.project.project import Project
from kit.record import Record
from kit.tool_calling.conversation import Verdict
from kit.tools.registry import Server, call, tools
from kit.tools.results import as_json

Run = Callable[[dict[str, Any]], Awaitable[tuple[Verdict, str]]]

SEARCH_TOOL = "tool_search_tool"
"""Camel uses the same name for its search tool."""

_MAX_RESULTS = 5
_MAX_QUERY_WORDS = 32
_SHOWN_TAGS = 40
_SUMMARY_CHARACTERS = 200

_SCHEMA = {
    "type": "object",
    "properties": {
        "query": {"type": "string", "description": "Words for what the tool does."},
        "tags": {"type": "array", "items": {"type": "string"}},
    },
    "additionalProperties": False,
}


class AvailableTool(Record, frozen=True, kw_only=True):
    name: str
    server: str
    description: str
    input_schema: dict[str, Any]
    run: Run
    tags: tuple[str, ...] = ()
    read_only: bool = False
    idempotent: bool = False
    hidden: bool = False
    return_direct: bool = False
    named: bool = False
    """Whether the allow-list has its exact name. Only the configuration can set this."""

    @property
    def needs_confirmation(self) -> bool:
        return not (self.read_only or self.named)

    @property
    def function(self) -> dict[str, Any]:
        """Returns the definition for the model. OpenAI requires a `properties` key."""
        parameters = {"type": "object", "properties": {}} | self.input_schema
        return {"name": self.name, "description": self.description, "parameters": parameters}


def own_tools(
    name: str, server: Server, project: Project, flags: BindingRequest
) -> list[AvailableTool]:
    def answer(tool: str, arguments: dict[str, Any]) -> tuple[Verdict, str]:
        try:
            result = call(tool, arguments, project, flags)
        except UsageError as error:
            return Verdict.ERROR, str(error)
        return Verdict.OK, msgspec.json.encode(as_json(result)).decode()

    async def run(tool: str, arguments: dict[str, Any]) -> tuple[Verdict, str]:
        return await anyio.to_thread.run_sync(answer, tool, arguments, abandon_on_cancel=True)

    return [
        AvailableTool(
            name=tool.name,
            server=name,
            description=tool.description,
            input_schema=tool.input_schema,
            run=partial(run, tool.name),
            tags=tool.tags,
            read_only=tool.read_only,
            idempotent=tool.idempotent,
        )
        for tool in tools(server)
    ]


class _Match(Record, frozen=True):
    name: str
    description: str


class _Matches(Record, frozen=True):
    tools: tuple[_Match, ...]
    total: int
    known_tags: tuple[str, ...] = ()


def search_tool(hidden: Sequence[AvailableTool]) -> AvailableTool:
    """Builds the search tool. Its description names no tools, so the prompt stays small."""
    index = _Index(hidden)

    async def run(arguments: dict[str, Any]) -> tuple[Verdict, str]:
        query, tags = arguments.get("query", ""), arguments.get("tags", ())
        matches = await anyio.to_thread.run_sync(index.search, query, tags)
        return Verdict.OK, msgspec.json.encode(matches).decode()

    return AvailableTool(
        name=SEARCH_TOOL,
        server="kit",
        description="Finds more tools, by words, by tags or both. Those found can then be called.",
        input_schema=_SCHEMA,
        run=run,
        read_only=True,
    )


def found_by(tool: str, result: str) -> tuple[str, ...]:
    """Returns the tools that a result makes callable. Only the search tool finds any."""
    if tool != SEARCH_TOOL:
        return ()
    return tuple(match.name for match in msgspec.json.decode(result, type=_Matches).tools)


class _Index:
    def __init__(self, tools: Sequence[AvailableTool]) -> None:
        self._tools = tools

    @cached_property
    def _ranking(self) -> Any:
        from rank_bm25 import BM25Plus

        # Plain BM25 gives no weight to a word that half of the tools have, as in any short list.
        documents = [_words(f"{o.name} {o.name} {o.tags} {o.description}") for o in self._tools]
        return BM25Plus([document or [""] for document in documents], delta=0)

    def search(self, query: str, tags: Sequence[str]) -> _Matches:
        wanted = {tag.strip().casefold() for tag in tags} - {""}
        numbers = [
            number
            for number, tool in enumerate(self._tools)
            if not wanted or not wanted.isdisjoint(map(str.casefold, tool.tags))
        ]

        if words := list(dict.fromkeys(_words(query)))[:_MAX_QUERY_WORDS]:
            scores = self._ranking.get_scores(words).tolist()
            # A matching tag is enough, and then the words only decide the order.
            numbers = [number for number in numbers if wanted or scores[number] > 0]
            numbers.sort(key=lambda n: (self._tools[n].name != query.strip(), -scores[n]))

        best = [self._tools[number] for number in numbers[:_MAX_RESULTS]]
        known = () if best else sorted({tag for tool in self._tools for tag in tool.tags})
        return _Matches(
            tuple(_Match(tool.name, tool.description[:_SUMMARY_CHARACTERS]) for tool in best),
            len(numbers),
            tuple(known[:_SHOWN_TAGS]),
        )


def _words(text: str) -> list[str]:
    """Returns word stems, so that `listOrders` and `list_order` give the same two words."""
    return [re.sub(r"(?<=\w{3})(ies|e?s|e|y)$", "", word) for word in words_of(text)]
