"""The tools that list Camel's published examples and read their files."""

from typing import Annotated, Literal

from msgspec import Meta

from kit.catalog_data.entries import Example
from kit.catalog_data.examples import open_examples
from kit.near_names import near_names
from kit.project.binding import Binding
from kit.project.project import Project
from kit.record import Record
from kit.tools.evidence import Quoted, Result, Status
from kit.tools.paging import Limit, Listing, Offset, page, paging_of
from kit.tools.registry import Server, tool
from kit.tools.results import NoAnswerError, from_attributes


class ExampleSummary(Record, frozen=True):
    name: str
    title: Quoted
    description: Quoted
    level: str
    tags: tuple[str, ...]
    bundled: bool
    requires_docker: bool
    files: tuple[str, ...]


class ExampleList(Listing, frozen=True, kw_only=True):
    examples: tuple[ExampleSummary, ...]


class ExampleFile(Result, frozen=True, kw_only=True):
    example: str
    file: str
    github_url: str
    content: Quoted | None = None
    next_offset: Annotated[int | None, Meta(description="The next line, if it goes on.")] = None


@tool("camel_catalog_examples", server=Server.CAMEL, tags=("catalog",))
def examples(
    binding: Binding,
    project: Project,
    filter_: str = "",
    level: Literal["beginner", "intermediate", "advanced"] | None = None,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> ExampleList:
    """Lists or searches Camel's runnable examples (Camel 4.21 and later)."""
    published = open_examples(binding, project.repositories)
    words = filter_.lower().split()
    found = [
        from_attributes(ExampleSummary, it)
        for it in published.by_name.values()
        if level in (None, it.level) and all(word in _text_of(it) for word in words)
    ]
    topics = {word for it in published.by_name.values() for word in (it.name, *it.tags)}
    shown = page(found, limit, offset, default_limit=50)
    return ExampleList(
        status=Status.VERIFIED if found else Status.NOT_FOUND,
        reason=None if found else f"no example of Camel {published.version} matches",
        candidates=() if found else tuple(near_names(filter_[:200], topics)),
        provenance=published.provenance,
        examples=shown.items,
        **paging_of(shown, offset),
    )


@tool("camel_catalog_example_file", server=Server.CAMEL, tags=("catalog",))
def example_file(
    binding: Binding,
    project: Project,
    example: str,
    file: str,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> ExampleFile:
    """A file of an example, paged by lines: its text if it is bundled, and its link."""
    published = open_examples(binding, project.repositories)
    example, file = example.strip(), file.strip()
    found = published.by_name.get(example)
    if found is None:
        reason = f"Camel {published.version} has no example of this name"
        near = tuple(near_names(example[:200], published.by_name))
        raise NoAnswerError(reason, candidates=near, provenance=published.provenance)
    if file not in found.files:
        reason = f"the example {example} has no such file"
        near = tuple(near_names(file[:200], found.files)) or found.files
        raise NoAnswerError(reason, candidates=near, provenance=published.provenance)

    content = published.content(found, file)
    is_text = content is not None and b"\0" not in content
    text = content.decode(errors="replace") if content and is_text else ""
    shown = page(text.splitlines(keepends=True), limit, offset)

    remarks = []
    if not is_text:
        remarks.append(
            "it isn't text" if content else "Camel lists this file but doesn't bundle it"
        )
    if not published.is_tagged(found):
        remarks.append("no tag holds it, so the link follows main, which may need a later Camel")
    return ExampleFile(
        status=Status.VERIFIED,
        reason="; ".join(remarks) or None,
        provenance=published.provenance,
        example=example,
        file=file,
        github_url=published.link(found, file),
        content="".join(shown.items) if is_text else None,
        next_offset=shown.next_offset,
    )


def _text_of(it: Example) -> str:
    return " ".join((it.name, it.title, it.description, it.level, *it.tags)).lower()
