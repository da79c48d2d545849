"""The ways in which clients spell a list of allowed tools."""

from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import Any, TypeGuard

from kit.agent_setup.documents.document import Document, KeyPath
from kit.plain_text import plain
from kit.record import Record


def is_word(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and plain(value) == value


def strings(value: Any) -> list[str] | None:
    """Returns the value if it is a list of strings that a command line could hold."""
    is_list = isinstance(value, list) and all(map(is_word, value))
    return value if is_list else None


class ListKey(Record, frozen=True):
    """A list of names in the server's entry."""

    key: str

    def allowed(
        self, document: Document, entry: KeyPath, known: Collection[str]
    ) -> set[str] | None:
        """Returns the allowed tools, or None if the file sets no limit."""
        names = strings(document.get((*entry, self.key)))
        return None if names is None or "*" in names else set(names)

    def write(self, document: Document, entry: KeyPath, tools: list[str]) -> None:
        if self.allowed(document, entry, tools) != set(tools):
            document.set((*entry, self.key), tools)


class RuleTable(Record, frozen=True, kw_only=True):
    """A table with a rule for each tool, and a default that denies all other tools."""

    key: str
    allow: str
    deny: str

    default_key: str | None = None
    """Where the entry keeps the default. Without it the table is shared by all servers: it is
    at the top of the file, its rules are named `<server>_<tool>`, and `<server>_*` is the default.
    """

    def table(self, entry: KeyPath) -> KeyPath:
        return (*entry, self.key) if self.default_key else (self.key,)

    def prefix(self, entry: KeyPath) -> str:
        return "" if self.default_key else f"{entry[-1]}_"

    def rules(self, document: Document, entry: KeyPath) -> dict[str, Any]:
        """Returns the server's rules by tool name or pattern."""
        table, prefix = document.get(self.table(entry)), self.prefix(entry)
        rules = table.items() if isinstance(table, dict) else ()
        return {key.removeprefix(prefix): rule for key, rule in rules if key.startswith(prefix)}

    def denied(self, document: Document, entry: KeyPath) -> set[str]:
        return {name for name, rule in self.rules(document, entry).items() if rule == self.deny}

    def allowed(
        self, document: Document, entry: KeyPath, known: Collection[str]
    ) -> set[str] | None:
        """Returns the allowed tools, or None if the file sets no limit."""
        rules = self.rules(document, entry)
        default = document.get((*entry, self.default_key)) if self.default_key else rules.get("*")
        if default != self.deny:
            return None
        patterns = [name for name, rule in rules.items() if rule != self.deny]
        matched = {name for name in known if any(fnmatchcase(name, one) for one in patterns)}
        return matched | {name for name in patterns if "*" not in name}

    def write(
        self, document: Document, entry: KeyPath, tools: list[str], kept: Collection[str] = ()
    ) -> None:
        """Adds and removes kit's own rules, and leaves the user's rules unchanged."""
        table, prefix = self.table(entry), self.prefix(entry)
        if not self.default_key and not isinstance(document.get(table), dict | None):
            return  # One rule for all of the client's tools, which isn't kit's to change.

        rules = self.rules(document, entry)
        if not self.default_key and not rules:
            # The last rule that matches wins, so after the user's rules this would void them.
            document.set((*table, f"{prefix}*"), self.deny)
        for name, rule in rules.items():
            if rule == self.allow and name not in (*tools, *kept) and "*" not in name:
                document.delete((*table, prefix + name))
        for name in tools:
            if name not in rules:
                document.set((*table, prefix + name), self.allow)
