"""Decides which findings the project suppresses, with a comment or in its config."""

import re
from pathlib import Path

from kit.project.application import Config
from kit.project.ignore_rules import excludes
from kit.sources.source import Source

_KEY = "validate.ignore"
_EXCLUDE = "validate.exclude"
_COMMENT = r"(?:#|//|/\*|<!--)\s*kit:\s*ignore(-file)?(?:\[([^\]]*)\]|(?![\w\[-]))"


class Suppression:
    def __init__(self, config: Config | None) -> None:
        self._config = config
        self._comments: dict[Source, dict[int, list[str]]] = {}

    def covers(self, rule: str, source: Source, line: int) -> bool:
        if source not in self._comments:
            self._comments[source] = _comments(source)
        by_line = self._comments[source]
        if not {rule, "*"}.isdisjoint((*by_line.get(0, ()), *by_line.get(line, ()))):
            return True

        if self.is_switched_off(rule):
            return True
        return self._matches(self._listed(f"{_KEY}.{rule}") + self._listed(_EXCLUDE), source.path)

    def is_switched_off(self, rule: str) -> bool:
        return rule in self._listed(_KEY)

    def excludes(self, path: Path) -> bool:
        return self._matches(self._listed(_EXCLUDE), path)

    def _listed(self, key: str) -> list[str]:
        entry = self._config.entries.get(key) if self._config else None
        return _items(entry.value.value) if entry else []

    def _matches(self, patterns: list[str], path: Path) -> bool:
        config = self._config
        return bool(config and patterns and excludes(patterns, config.file.parent.parent, path))


def _comments(source: Source) -> dict[int, list[str]]:
    """Returns the rules that are ignored on each line. Line 0 stands for the whole file."""
    ignored: dict[int, list[str]] = {}
    for number, line in enumerate(source.lines, 1):
        if comment := "kit:" in line and re.search(_COMMENT, line):
            is_alone = not line[: comment.start()].strip()
            target = 0 if comment[1] else number + is_alone
            rules = ["*"] if comment[2] is None else _items(comment[2])
            # Comments stack: one above another applies to the line after both.
            ignored.setdefault(target, []).extend(rules + (ignored.get(number, []) * is_alone))
    return ignored


def _items(listed: str) -> list[str]:
    return [item.strip() for item in listed.split(",") if item.strip()]
