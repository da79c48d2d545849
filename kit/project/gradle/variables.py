"""The statements that give a variable its value: assignments and loops."""

import re
from collections.abc import Iterator

from kit.project.gradle.script import Line, uncertain
from kit.project.gradle.values import MAX_LENGTH, QUOTED_NAME, UNKNOWN, Value, Values, path_of

_DECLARATION = (
    r"(?:@\w+(?:\([^()]*\))?\s+)*(?:(?:def|va[lr]|const|public|private|internal|static|final"
    r"|String|Map|List)\s+)+(\w+)(?:\s*:[^=]+?)?\s*(?:=(.*)|\sby\s+(.+))"
)
_ASSIGNMENT = r"""([\w.\[\]"'-]++)\s*+(\+=|<<|=(?!=))(.*)"""
_SETTER = r"""((?:\w++\.)*)(?:set|put|setProperty)\s*\(?\s*["']([\w.-]+)["']\s*,(.+?)\)?"""
_EXTRA = r"(?P<owner>(?:\w++\.)*?(?:ext|extra))"
_COMPUTED_NAME = (
    rf"{_EXTRA}\[(?P<name>[^\]]+)\]\s*=(?!=)(?P<value>.*)",
    rf"""{_EXTRA}\.(?P<name>".+?")\s*=(?!=)(?P<value>.*)""",
    rf"{_EXTRA}\.set[\s(]++(?P<name>[^,]+),(?P<value>.+?)\)?",
)
_IF_ABSENT = r"if\s*\(\s*![\w.]*\bhas(?:Property)?\([^()]*\)\s*\)"
_LOOP = r"(.+)\.(?:each|forEach)(?: (\w+) ->)?"
_FOR = r"for\s*\((?:\w+\s+)?(\w+)\s*(?::|\sin\s)(.+)\)"
_FLOW = r"(?:if|else|when|switch|try|catch|for|while|afterEvaluate)\b"
_MAX_ROUNDS = 2000


def assign(line: Line, values: Values) -> None:
    """Notes what a statement sets, and forgets the variables of the blocks that have ended."""
    for blocks in list(values.locals):
        if line.blocks[: len(blocks)] != blocks:
            del values.locals[blocks]

    if len(line.text) > MAX_LENGTH:
        return
    if line.blocks and (lazy := re.fullmatch(r"va[lr]\s+(\w+).*\sby\s+extra", line.blocks[-1])):
        values.projects[0][lazy[1]] = values.value(line.text)
    elif declared := re.fullmatch(_DECLARATION, line.text):
        _declare(line, declared, values)
    elif found := _with_computed_name(line.text):
        for each in rounds(line, values):
            _set_computed(each, found, values)
    elif found := re.fullmatch(_ASSIGNMENT, line.text):
        _set(line, path_of(found[1]), values.value(found[3]), values, adds=found[2] != "=")
    elif found := re.fullmatch(_SETTER, line.text):
        names = [*(path_of(found[1].rstrip(".")) or ["ext"]), found[2]]
        _set(line, names, values.value(found[3]), values, adds=False)


def rounds(line: Line, values: Values) -> Iterator[Line]:
    """Yields a statement once for each item of a known list that it loops over, or just once."""
    for index, block in reversed(list(enumerate(line.blocks))):
        if loop := re.fullmatch(_FOR, block):
            name, items = loop[1], values.of(loop[2])
        elif loop := re.fullmatch(_LOOP, block):
            name, items = loop[2] or "it", values.of(loop[1])
        else:
            continue

        scope = values.locals.setdefault(line.blocks[: index + 1], {})
        values.rounds += items.count("\n")
        if items == UNKNOWN or values.rounds > _MAX_ROUNDS:
            scope[name] = UNKNOWN
            break
        for scope[name] in items.split("\n"):
            yield Line(line.text, line.blocks[:index] + line.blocks[index + 1 :], line.number)
        return
    yield line


def _declare(line: Line, declared: re.Match[str], values: Values) -> None:
    name, expression, delegate = declared.groups()
    if not delegate:
        value = values.value(expression)
    elif initial := re.fullmatch(r"((?:\w+\.)*extra)\((.+)\)", delegate):
        value = values.value(initial[2])
        _set(line, [*path_of(initial[1]), name], value, values, adds=False)
    elif delegate == "extra":
        return  # It may have a block, which gives its value.
    else:
        value = values.value(f"{delegate.replace('settings', 'project')}.{name}")
    values.locals.setdefault(line.blocks, {})[name] = value


def _with_computed_name(text: str) -> re.Match[str] | None:
    """Matches `ext[key] = value`, `ext."$key" = value` or `ext.set(key, value)`."""
    found = (re.fullmatch(form, text) for form in _COMPUTED_NAME if "ext" in text)
    return next((it for it in found if it and not re.fullmatch(QUOTED_NAME, it["name"])), None)


def _set_computed(line: Line, found: re.Match[str], values: Values) -> None:
    """Sets a property by a computed name. Each property that the name may fit becomes UNKNOWN."""
    owner, name = path_of(found["owner"]), values.of(found["name"])
    if UNKNOWN not in name:
        _set(line, [*owner, name], values.value(found["value"]), values, adds=False)
        return

    scopes, _ = values.scopes_of([*owner, name], sees_locals=False)
    pattern = ".*".join(map(re.escape, name.split(UNKNOWN)))
    replaced = [each for scope in scopes for each in scope if re.fullmatch(pattern, each)]
    if any(re.fullmatch(_IF_ABSENT, block) for block in line.blocks):
        replaced = []
    for each in (name, *replaced):
        _set(line, [*owner, each], UNKNOWN, values, adds=False)


def _set(line: Line, path: list[str], value: Value, values: Values, adds: bool) -> None:
    if not path:
        return
    block = line.blocks[-1] if line.blocks else ""
    is_extra = bool(re.search(r"\b(?:ext|extra)\b", block))
    scopes, (name, *keys) = values.scopes_of(path, sees_locals=not is_extra)
    holder = next((scope for scope in scopes if name in scope), None)
    depth = next((len(key) for key, scope in values.locals.items() if scope is holder), None)
    doubts = uncertain(line.blocks[depth:])

    if depth is None and not keys:
        # In `publishing { version = ... }`, the version is not the project's.
        is_anothers = doubts and path == [name] and not is_extra and not re.match(_FLOW, block)
        if not scopes or (is_anothers and (holder is None or name in ("version", "group"))):
            return
        holder = values.projects[0] if path == [name] else scopes[0]

    for key in keys:
        inner = holder.get(name) if holder else None
        holder, name = inner if isinstance(inner, dict) else None, key
    if holder is not None:
        holder[name] = UNKNOWN if doubts else _added(holder.get(name), value) if adds else value


def _added(old: Value | None, more: Value) -> Value:
    return old | more if isinstance(old, dict) and isinstance(more, dict) else UNKNOWN
