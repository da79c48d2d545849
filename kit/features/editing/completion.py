"""What can be written at the cursor, also in a file that is half typed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from kit.errors import UnavailableError
from kit.features.editing.candidates import Candidate, Slot
from kit.features.editing.java_slots import java_slot
from kit.features.editing.property_slots import application_yaml_slot, properties_slot
from kit.features.editing.session import Document
from kit.features.editing.spans import Span
from kit.features.editing.xml_slots import xml_slot
from kit.features.editing.yaml_slots import yaml_slot
from kit.project.application import PROPERTY_KINDS, FileKind, ProjectFile
from kit.project.modules import ModuleSources
from kit.record import Record
from kit.routes.recognition import may_be_camels
from kit.semantics.contents import parse_file

_SLOTS = {
    FileKind.YAML: yaml_slot,
    FileKind.XML: xml_slot,
    FileKind.JAVA: java_slot,
    FileKind.OTHER_JVM: java_slot,
    FileKind.PROPERTIES: properties_slot,
    FileKind.APPLICATION_YAML: application_yaml_slot,
}


class Completion(Record, frozen=True):
    span: Span
    """What a candidate replaces: the part of the word that is before the cursor."""

    candidates: tuple[Candidate, ...]


def completion_at(document: Document, line: int, column: int) -> Completion | None:
    offset = document.offset(line, column)
    slot = slot_at(document, offset)
    if slot is None or "\n" in document.text[slot.start : offset]:
        return None

    offered: dict[str, Candidate] = {}
    for candidate in candidates_of(document, slot, offset):
        if candidate.is_offered:
            offered.setdefault(candidate.name, candidate)
    return Completion(document.span(slot.start, offset), tuple(offered.values()))


def slot_at(document: Document, offset: int) -> Slot | None:
    """Returns None in a file that shows no sign of being Camel's, such as a Compose file."""
    is_empty = not document.text.strip("- \n") and document.path.parent.name in ("camel", "routes")
    has_link = document.kind is FileKind.JAVA and '"direct:' in document.text
    is_settings = document.kind in PROPERTY_KINDS
    if is_settings or is_empty or has_link or may_be_camels(document.source, document.kind):
        with suppress(UnavailableError):
            return _SLOTS[document.kind](document, offset)
    return None


def candidates_of(document: Document, slot: Slot, offset: int) -> list[Candidate]:
    """Returns those that are known so far, if the others wait for a download."""
    found: list[Candidate] = []
    with suppress(UnavailableError), _readable(document, slot, offset):
        found.extend(slot.candidates())
    return found


@contextmanager
def _readable(document: Document, slot: Slot, offset: int) -> Iterator[None]:
    """Replaces a file that doesn't parse with the nearest text that does."""
    if slot.reads_routes and not _is_parsed(document):
        for text in _repaired(document, slot, offset):
            with document.session.trying({document.path: text}):
                if _is_parsed(document):
                    yield
                    return
    yield


def _repaired(document: Document, slot: Slot, offset: int) -> Iterator[str]:
    text = document.text
    line_start = text.rfind("\n", 0, offset) + 1
    following = text[offset + len(text[offset:].partition("\n")[0]) :]

    # A chain of calls that goes on in the next line must not be ended.
    goes_on = following.lstrip().startswith(".")
    for ending in slot.repairs[::-1] if goes_on else slot.repairs:
        yield text[:offset] + ending + following
    yield text[:line_start] + following
    if earlier := document.session.readable_texts.get(document.path):
        yield earlier


def _is_parsed(document: Document) -> bool:
    semantics = document.semantics
    application = semantics.application
    file = ProjectFile(document.path, document.kind, document.in_tests)
    modules = ModuleSources.of(application, semantics.repositories)
    return not parse_file(application.workspace, file, document.catalog, modules).unread
