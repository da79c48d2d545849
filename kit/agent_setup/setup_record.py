"""`.camel-kit/setup.json` records what `kit init` did, so that a later run in any clone can tell
its own work from the user's."""

import msgspec

from kit.agent_setup.changes import Changes
from kit.agent_setup.documents.lines import newline_of
from kit.errors import UsageError
from kit.record import format_version, refuse_newer_format

SETUP_FILE = ".camel-kit/setup.json"
_FORMAT_VERSION = 1


class OwnList(msgspec.Struct):
    """The allow-list of an entry that doesn't use the project's list."""

    written: list[str]
    chosen: list[str] | None = None
    """The tools that the user chose. None if the user only denied some tools."""


class SetupRecord(msgspec.Struct, rename="camel", omit_defaults=True):
    """The content of setup.json. A place is a file, a folder or `file#key`."""

    agents: set[str] = set()

    created: set[str] = set()
    """The places that kit created."""

    kept: set[str] = set()
    """The user's own rules among those that kit writes."""

    tools: dict[str, list[str]] = {}
    """The project's allow-list for each server, as last written."""

    own_lists: dict[str, OwnList] = {}


class Edit:
    """One run's changes with their setup record, and what the user is to be told about them."""

    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self.notes: list[str] = []
        self.has_record = changes.data(SETUP_FILE) is not None
        text = changes.text(SETUP_FILE) or "{}"
        try:
            refuse_newer_format(SETUP_FILE, format_version(text), newest=_FORMAT_VERSION)
            self.record = msgspec.json.decode(text, type=SetupRecord)
        except (ValueError, RecursionError) as error:
            message = f"{SETUP_FILE}: {error}; restore it from version control, or delete it"
            raise UsageError(message) from error

    def place(self, name: str, key: str | None = None) -> str:
        name = self.changes.real_name(name)
        return name if key is None else f"{name}#{key}"

    def write(self, name: str, text: str) -> None:
        self._note_creation(name)
        self.changes.write(name, text)

    def release(self, place: str) -> bool:
        """Forgets the place, and says whether kit created it. Without a record, it did."""
        was_created = place in self.record.created or not self.has_record
        self.record.created.discard(place)
        return was_created

    def write_remainder(self, name: str, text: str) -> None:
        """Writes what is left after a removal. Deletes an empty file that kit created."""
        if self.release(self.place(name)) and not text.strip():
            self.changes.put(name, None)
            folders = self.place(name).split("/")[:-1]
            for depth in range(len(folders)):
                folder = "/".join(folders[: depth + 1])
                if folder in self.record.created or not self.has_record:
                    self.changes.own_folders.add(folder)
        else:
            self.changes.write(name, text)

    def save_record(self) -> None:
        self._note_creation(SETUP_FILE)
        fields = {"version": _FORMAT_VERSION} | msgspec.to_builtins(self.record, order="sorted")
        text = msgspec.json.format(msgspec.json.encode(fields)).decode()
        newline = newline_of(self.changes.text(SETUP_FILE))
        self.changes.write(SETUP_FILE, f"{text}\n".replace("\n", newline))

    def _note_creation(self, name: str) -> None:
        if self.changes.data(name) is None:
            self.record.created |= {self.place(name), *self.changes.missing_folders(name)}
