"""Edits kit's keys in `.camel-kit/config.properties`, and leaves the other keys unchanged."""

from collections.abc import Mapping

from kit.agent_setup.documents.properties_document import PropertiesDocument
from kit.agent_setup.server_entry import split_names
from kit.agent_setup.setup_record import Edit
from kit.project.config import CONFIG_FILE
from kit.tools.registry import Server

CITRUS_ENABLED_KEY = "citrus.mcp.enabled"
CITRUS_VERSION_KEY = "citrus.version"
NO_LIMIT = ("all", "*")

_NAME = CONFIG_FILE.as_posix()


def tools_key(server: Server) -> str:
    return f"mcp.{server}.tools"


class ProjectConfig:
    def __init__(self, edit: Edit) -> None:
        self._edit = edit
        self._document = edit.changes.document(_NAME, PropertiesDocument)
        self.is_new = edit.changes.data(_NAME) is None

    def get(self, key: str) -> str | None:
        value: str | None = self._document.get((key,))
        return None if value is None else value.strip()

    def allowed_tools(self, server: Server) -> set[str] | None:
        """Returns the server's allow-list, or None if there is no limit."""
        names = self.get(tools_key(server))
        return None if names is None or names in NO_LIMIT else split_names(names)

    def wants_citrus(self) -> bool | None:
        """Returns None if the config doesn't say. As in Camel Kit, a version means yes."""
        if enabled := self.get(CITRUS_ENABLED_KEY):
            return enabled.lower() == "true"
        return True if self.get("citrus.mcp.version") else None

    def update(self, values: Mapping[str, str | None]) -> None:
        """Sets the keys, and removes those whose value is None."""
        for key, value in values.items():
            old, place = self.get(key), self._edit.place(_NAME, key)
            if old == value:
                continue
            if old is None:
                self._edit.record.created.add(place)
            else:
                now = "removing it" if value is None else f"replacing it with '{value}'"
                self._edit.notes.append(f"{_NAME}: {key} was '{old}'; {now}")

            if value is None:
                self._document.delete((key,))
                self._edit.record.created.discard(place)
            else:
                self._document.set((key,), value)
            self._edit.write(_NAME, self._document.text)

    def remove_own_keys(self) -> None:
        if self._edit.changes.data(_NAME) is None:
            return
        for key in reversed(self._document.tree):
            if self._edit.place(_NAME, key) in self._edit.record.created:
                self._document.delete((key,))
        self._edit.write_remainder(_NAME, self._document.text)
