"""The patterns of .gitignore files, which the config's `validate.exclude` also uses.

Nearly every project has one, so this is on every run's path. Most patterns are ruled out by a
substring, and none is compiled until a path comes close to it.
"""

import os
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from kit.record import Record


class IgnoreRule(Record, frozen=True):
    start: int
    """Where, in an absolute path, the part below the folder of the .gitignore starts."""

    segments: tuple[str, ...]
    literal: str
    """A piece of the last segment that every matching name holds."""

    negated: bool
    only_folders: bool


IgnoreRules = tuple[IgnoreRule, ...]


def parse_rules(lines: Iterable[str], folder: str) -> IgnoreRules:
    """Parses patterns that apply to the absolute paths below `folder`."""
    start = len(folder.rstrip(os.sep)) + 1
    return tuple(_rule(line, start) for line in lines if line.strip("/! ") and line[0] != "#")


def excludes(patterns: Iterable[str], folder: Path, path: Path) -> bool:
    """Returns whether patterns in the syntax of .gitignore match a path below `folder`.

    Unlike in git, a `!` pattern can bring back a file of an excluded folder.
    """
    rules = parse_rules(patterns, str(folder))
    for each in (path, *path.parents):
        if folder not in each.parents:
            break
        if rule := _deciding_rule(rules, str(each), each.name, each != path or path.is_dir()):
            return not rule.negated
    return False


def _rule(line: str, start: int) -> IgnoreRule:
    pattern = line.rstrip(" ")
    if pattern.endswith("\\") and pattern != line:
        pattern += " "
    negated, only_folders = pattern.startswith("!"), pattern.endswith("/")
    pattern = pattern.removeprefix("!").removesuffix("/")

    if "\\" in pattern:
        pattern = re.sub(r"\\([*?\[])|\\(.)", lambda c: c[2] or f"[{c[1]}]", pattern)
    segments = pattern.replace("[^", "[!").removeprefix("/").split("/")
    if "/" not in pattern:
        segments = ["**", "*" if pattern == "**" else pattern]
    elif segments[-1] == "**":
        segments.append("*")

    literal = max(segments[-1].partition("[")[0].replace("?", "*").split("*"), key=len)
    return IgnoreRule(start, tuple(segments), literal, negated, only_folders)


def is_ignored(rules: IgnoreRules, path: str, name: str, is_folder: bool) -> bool:
    """Returns whether the rules ignore a path, assuming that its folders are not ignored."""
    rule = _deciding_rule(rules, path, name, is_folder)
    return rule is not None and not rule.negated


def _deciding_rule(rules: IgnoreRules, path: str, name: str, is_folder: bool) -> IgnoreRule | None:
    """Returns the last rule that matches, which decides as it does in git."""
    for rule in reversed(rules):
        may_match = rule.literal in name and (is_folder or not rule.only_folders)
        if may_match and _matches(rule.segments, path[rule.start :].split(os.sep)):
            return rule
    return None


def _matches(segments: tuple[str, ...], names: list[str]) -> bool:
    reached = {0}
    for segment in segments:
        if segment == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and _fits(names[at], segment)}
        if not reached:
            return False
    return len(names) in reached


def _fits(name: str, segment: str) -> bool:
    is_pattern = "*" in segment or "?" in segment or "[" in segment
    return fnmatchcase(name, segment) if is_pattern else name == segment
