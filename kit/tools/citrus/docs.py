"""The tools that read Citrus's user manual."""

from typing import Annotated

from msgspec import Meta

from kit.catalog_data.citrus_catalog import Manual
from kit.near_names import near_names
from kit.project.project import Project
from kit.tools.citrus.catalog import Version, chosen_version
from kit.tools.evidence import Quoted, Status
from kit.tools.paging import LIST_BYTES, Limit, Listing, Offset, page, paging_of
from kit.tools.registry import Server, tool
from kit.tools.results import NoAnswerError

_HEADINGS_BYTES = 1_500


class ManualIndex(Listing, frozen=True, kw_only=True):
    version: str
    files: tuple[str, ...]


class ManualPage(Listing, frozen=True, kw_only=True):
    """`count`, `total` and the offsets are in lines."""

    file_name: str
    version: str
    title: Quoted
    adoc: Quoted
    sections: Annotated[
        tuple[Quoted, ...], Meta(description="The headings of a long page, for searchKey.")
    ] = ()


@tool("citrus_docs_index", server=Server.CITRUS, tags=("docs",))
def index(
    project: Project,
    filter_: Annotated[str, Meta(description="Part of a file name or heading")] = "",
    version: Version = None,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> ManualIndex:
    """Lists the pages of Citrus's manual."""
    manual = Manual.open(chosen_version(project, version), project.repositories)
    found = manual.files_about(filter_.strip())
    shown = page(found, limit, offset)
    return ManualIndex(
        status=Status.VERIFIED if found else Status.NOT_FOUND,
        reason=None if found else f"no page of the manual of Citrus {manual.version} matches",
        candidates=() if found else _near(manual, filter_),
        provenance=manual.provenance,
        version=manual.version,
        files=shown.items,
        **paging_of(shown, offset),
    )


@tool("citrus_docs_page", server=Server.CITRUS, tags=("docs",))
def manual_page(
    project: Project,
    kind: Annotated[str, Meta(description="Such as action, endpoint, function or matcher")],
    search_key: Annotated[str, Meta(description="A name, heading or file name")],
    version: Version = None,
    limit: Limit | None = None,
    offset: Offset = 0,
) -> ManualPage:
    """A page or section of Citrus's manual, as AsciiDoc, paged by lines."""
    manual = Manual.open(chosen_version(project, version), project.repositories)
    topic = search_key.strip()[:200].removeprefix("citrus:")
    named = manual.find(kind[:200], topic)
    # An action such as `http-sendRequest` has no heading, so its group's page is used.
    section = named or manual.find(kind[:200], topic.partition("-")[0] or topic)
    if section is None:
        raise NoAnswerError(
            f"the manual of Citrus {manual.version} has no page or heading of this name",
            candidates=_near(manual, topic),
            provenance=manual.provenance,
        )

    shown = page(manual.lines(section), limit, offset, budget=LIST_BYTES - _HEADINGS_BYTES)
    within = [
        it.title for it in manual.pages[section.file] if section.start < it.start < section.end
    ]
    return ManualPage(
        status=Status.VERIFIED if named else Status.UNVERIFIED,
        reason=None if named else "no heading has this name, so this is the page of its group",
        provenance=manual.provenance,
        file_name=section.file,
        version=manual.version,
        title=section.title,
        adoc="".join(shown.items),
        sections=() if shown.complete else page(within, budget=_HEADINGS_BYTES).items,
        **paging_of(shown, offset),
    )


def _near(manual: Manual, topic: str) -> tuple[str, ...]:
    names = [file.removesuffix(".adoc").split("-", 1)[-1] for file in manual.pages]
    names += [it.title.removesuffix("()") for page in manual.pages.values() for it in page]
    return tuple(near_names(topic[:200], names, 5))
