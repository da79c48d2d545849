"""The rule about a file that each message overwrites, where all were meant to be kept."""

import re
from collections.abc import Iterator

from kit.catalog_data.schemes import is_file_component
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.layout import layout_of
from kit.semantics.flow.names import Presence
from kit.semantics.model import Semantics
from kit.semantics.whole_application import bound_file
from kit.sources.text import COMPUTED, Text
from kit.validation.rule import Finding, also, quoted

_UNIQUE_NAME = re.compile(rf"{COMPUTED}|\$\{{(?:uuid|file:|date:[^}}]*ss|[\w.]*(?:[iI]d|Index)\}})")
_LOG_NAME = re.compile(
    r"(?i)\.(?:log|journal|ledger)$|\b(?:journal|ledger|history|log)\.(?:txt|csv)$"
)
_NAMED_READ = re.compile(r"\$\{(?:headers?|exchangeProperty)\.(\w+)\}")


@also("discarded-result", when=is_file_component)
def overwritten_file(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    visit = endpoint.endpoint.visit
    if visit.step.name != "to" or visit.parent is None or endpoint.partial:
        return
    if endpoint.value_of("fileExist"):
        return
    name, setter = _file_name(endpoint, semantics)
    if name is None or _UNIQUE_NAME.search(name.value):
        return
    if semantics.facts_for(name).uses_name("OVERRULE_FILE_NAME", "OverruleFileName"):
        return

    block, written = visit.parent.step, (endpoint.uri.scheme, "this writes the file")
    is_set_before = setter is not None and setter.order < visit.parent.order
    if block.name in ("split", "loop") and (
        is_set_before or _is_same_for_all(name.value, visit.parent, semantics)
    ):
        message = f"each message of the {block.name} overwrites {quoted(name.value)}"
        related = ((block.at, "this makes several messages"), written)
        yield Finding(name, message, "fileExist=Append", subject=name.value, related=related)
    elif _LOG_NAME.search(name.value):
        message = f"each message replaces the content of {quoted(name.value)}, which seems a log"
        yield Finding(name, message, "fileExist=Append", subject=name.value, related=(written,))


def _file_name(endpoint: BoundEndpoint, semantics: Semantics) -> tuple[Text | None, Visit | None]:
    """Returns the option `fileName`, or else the header's text and the step that sets it."""
    if name := endpoint.value_of("fileName"):
        return name, None
    visit = endpoint.endpoint.visit
    flow, layout = (
        flow_at(visit, semantics),
        layout_of(bound_file(visit.file, semantics), semantics),
    )
    header = flow.before(visit).headers.get("CamelFileName")
    setter = flow.step_of(header.value.cause) if header.presence is Presence.SET else None
    is_own = setter and setter.step.name == "setHeader" and setter.route is visit.route
    language = layout.language(setter) if setter and is_own else None

    # The parts of an archive, or those that code makes, can have names of their own.
    parts = layout.language(visit.parent) if visit.parent else None
    has_own_names = layout.file.named("zipFile", "tarFile") or (
        parts and parts.step.name == "method"
    )
    is_text = language and language.step.name in ("simple", "constant") and not has_own_names
    return (language.step.value, setter) if language and is_text else (None, None)


def _is_same_for_all(name: str, block: Visit, semantics: Semantics) -> bool:
    """Whether a file's name reads only headers and properties that the block leaves alone."""
    keys = _NAMED_READ.findall(name)
    if "$" in _NAMED_READ.sub("", name) or any(each.startswith("Camel") for each in keys):
        return False

    layout = layout_of(bound_file(block.file, semantics), semantics)
    language = layout.language(block)
    # The parts of a zip file, or those that a bean makes, can have headers of their own.
    is_text = (
        language is not None and language.step.name != "method" and not layout.file.named("zipFile")
    )
    steps = layout.steps(block)
    is_plain = all(it.step.name in ("setBody", "transform", "log", "marshal", "to") for it in steps)
    is_sent = all(
        it.scheme in ("file", "log", "mock") for each in steps for it in layout.endpoints(each)
    )
    return not keys or (is_text and is_plain and is_sent)
