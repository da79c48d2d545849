"""What a project says about rules, in comments and in its config: suppressions and levels."""

import re
from collections.abc import Iterator
from pathlib import Path

from kit.errors import UsageError
from kit.project.application import Config
from kit.project.ignore_rules import excludes
from kit.semantics.model import Semantics
from kit.sources.source import Source
from kit.sources.text import Text
from kit.validation.report import Level

_IGNORE = "validate.ignore"
_EXCLUDE = "validate.exclude"
_LEVEL = "validate.level"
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
        return self.covers_file(rule, source.path)

    def covers_file(self, rule: str, path: Path) -> bool:
        """Whether the config suppresses the rule in the whole file."""
        patterns = self._listed(f"{_IGNORE}.{rule}") + self._listed(_EXCLUDE)
        return self.is_switched_off(rule) or self._matches(patterns, path)

    def is_switched_off(self, rule: str) -> bool:
        return rule in self._listed(_IGNORE)

    def excludes(self, path: Path) -> bool:
        return self._matches(self._listed(_EXCLUDE), path)

    def _listed(self, key: str) -> list[str]:
        entry = self._config.entries.get(key) if self._config else None
        return [item.value for item in _items(entry.value)] if entry else []

    def _matches(self, patterns: list[str], path: Path) -> bool:
        config = self._config
        return bool(config and patterns and excludes(patterns, config.file.parent.parent, path))


def configured_levels(config: Config | None) -> dict[str, Level]:
    """Returns the level that the config gives to each rule. Raises UsageError for a bad level."""
    levels = {}
    for key, entry in config.entries.items() if config else ():
        value = entry.value.value.strip()
        if value and key.startswith(f"{_LEVEL}."):
            if value.lower() not in list(Level):
                raise UsageError(
                    f"{entry.key.source.path}:{entry.key.line}: {key}: the level must be error, "
                    f"warning or unverified, not {value!r}. To switch a rule off, list it in "
                    f"{_IGNORE}."
                )
            levels[key.removeprefix(f"{_LEVEL}.")] = Level(value.lower())
    return levels


def named_rules(semantics: Semantics) -> Iterator[Text]:
    """Yields each rule id that the config or a suppression comment names."""
    config = semantics.application.config
    for key, entry in config.entries.items() if config else ():
        if key == _IGNORE:
            yield from _items(entry.value)
        for prefix in (f"{_IGNORE}.", f"{_LEVEL}."):
            if key.startswith(prefix):
                yield entry.key.part(len(prefix))

    for source in semantics.facts_with_tests.sources_with("kit:"):
        for _, _, rules in _parsed_comments(source):
            yield from (each for each in rules or () if each.value != "*")


def unknown_keys(config: Config | None) -> Iterator[Text]:
    """Yields the keys of the config that begin with `validate.` and mean nothing."""
    for key, entry in config.entries.items() if config else ():
        is_known = key in (_IGNORE, _EXCLUDE) or key.startswith((f"{_IGNORE}.", f"{_LEVEL}."))
        if key.startswith("validate.") and not is_known:
            yield entry.key


def _comments(source: Source) -> dict[int, list[str]]:
    """Returns the rules that are ignored on each line. Line 0 stands for the whole file."""
    ignored: dict[int, list[str]] = {}
    for number, comment, named in _parsed_comments(source):
        is_alone = not comment.string[: comment.start()].strip()
        target = 0 if comment[1] else number + is_alone
        rules = ["*"] if named is None else [each.value for each in named]
        # Comments stack: one above another applies to the line after both.
        ignored.setdefault(target, []).extend(rules + (ignored.get(number, []) * is_alone))
    return ignored


def _parsed_comments(source: Source) -> Iterator[tuple[int, re.Match[str], list[Text] | None]]:
    """Yields each comment with its line, and with its rules unless it applies to all of them."""
    for number, line in enumerate(source.lines if "kit:" in source.text else (), 1):
        if comment := "kit:" in line and re.search(_COMMENT, line):
            listed = Text(comment[2] or "", source, number, comment.start(2) + 1, number)
            yield number, comment, None if comment[2] is None else _items(listed)


def _items(listed: Text) -> list[Text]:
    return [listed.part(*it.span()) for it in re.finditer(r"[^,\s](?:[^,]*[^,\s])?", listed.value)]
