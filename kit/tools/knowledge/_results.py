"""What the knowledge tools share: their version argument, and the shape of a search result."""

from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from kit.errors import UnavailableError
from kit.knowledge_index.collection import release_meant
from kit.knowledge_index.refreshing import Missing
from kit.project.binding import Binding, BindingSource, Runtime, platform_bom_of
from kit.record import Record
from kit.tools.evidence import Quoted, Result

MOST_RESULTS = 25

VersionArgument = Annotated[
    str | None, Meta(description="Overrides the project's Camel version: 4.18 or 4.18.1.")
]


class Hit(Record, frozen=True, rename=None):
    id: Quoted
    url: Quoted
    title: Quoted
    heading_path: tuple[Quoted, ...]
    section_title: Quoted
    content: Quoted
    doc_type: str
    source: str
    source_version: str
    """Empty for the manual and the advisories, which have no version."""

    score: float | None = None
    truncated: bool = False


class Found(Result, frozen=True, kw_only=True, rename=None):
    found: bool
    total_hits: int
    missing: tuple[Missing, ...] = ()


def asked_binding(binding: Binding, version: str | None) -> tuple[Binding, str]:
    """Returns the binding for `version`, or else the project's, with its Camel version."""
    if version is None:
        if binding.camel_version is None:
            raise UnavailableError(binding.problem or "the Camel version can't be worked out")
        return binding, binding.camel_version

    version = release_meant(version, binding.camel_version)
    if version == binding.camel_version and binding.source is not BindingSource.DEFAULT:
        return binding, version
    bom = None if binding.runtime is Runtime.QUARKUS else platform_bom_of(binding.runtime, version)
    asked = Binding(runtime=binding.runtime, camel_version=version, source=BindingSource.ARGUMENT)
    return replace(asked, platform_bom=bom), version


def clamped(max_results: int) -> int:
    return min(max(max_results, 1), MOST_RESULTS)


def cut(text: str, size: int) -> str:
    """Cuts the text to `size` bytes of JSON, at a paragraph, a line or a word if possible."""
    end = min(len(text), size)
    while (excess := len(msgspec.json.encode(text[:end])) - size) > 0:
        end -= max(excess // 4, 1)
    if end == len(text):
        return text

    breaks = (text.rfind(mark, end // 2, end) for mark in ("\n\n", "\n", " "))
    return text[: next((place for place in breaks if place > 0), end)]


def unavailable_reason(missing: tuple[Missing, ...]) -> str:
    return "these sources are unavailable: " + ", ".join(each.source for each in missing)
