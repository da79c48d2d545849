"""The expressions of Gradle scripts that are simple enough to work out."""

import re
from typing import TypeAlias

from kit.project.gradle.script import STRING, split

UNKNOWN = "${?}"
"""Stands for a value that only Gradle can work out."""

Value: TypeAlias = str | dict[str, "Value"]
"""A list is stored as text with one item on each line."""

Variables: TypeAlias = dict[str, Value]

MAX_LENGTH = 20_000
_MAX_NESTING = 20

QUOTED_NAME = r"""\s*["']([\w.-]+)["']\s*"""
_LOOK_UPS = "property|findProperty|getProperty|gradleProperty|get|getValue"
_STEP = re.compile(
    rf"(?:^|\??\.)(?:(?:{_LOOK_UPS})\({QUOTED_NAME}\)|{QUOTED_NAME}|(\w++)(?!\())"
    rf"|\[{QUOTED_NAME}\]"
)
_CONVERSION = (
    r"(?:\??\.(?:get|toString|asProvider|orElseThrow|trim)\(\)|\.(?:requiredVersion|orNull)|!!"
    r"|\s++as\s++(?:String|Map<.*>|List<.*>)\??)$"
)
_COLLECTION = r"\[(.*)\]|(?:listOf|setOf|arrayOf|mapOf|mutableMapOf|mutableListOf)\((.*)\)"
_ENTRY = r"""(?:["']([\w.-]+)["']|(\w+))\s*(?::|\sto\s)(.+)"""
_IN_CATALOG = rf"(.+)\.find(Library|Version|Bundle|Plugin)\({QUOTED_NAME}\)"
_HOLDERS = ("project", "ext", "extra", "properties", "this")


def accessor(*parts: str) -> str:
    """Returns the name by which a script refers to an entry of a version catalog."""
    return re.sub("[-_]", ".", ".".join(parts))


def path_of(term: str) -> list[str]:
    """Returns the names in `a.b["c"].get("d")`, or no names for any other expression."""
    names, position = [], 0
    while step := _STEP.match(term, position):
        names.append(step[step.lastindex or 0])
        position = step.end()
    return names if position == len(term) else []


class Values:
    """What one script can see."""

    def __init__(self, shared: Variables, projects: list[Variables]) -> None:
        self.shared = shared
        """Catalog entries and constants by their dotted names, and `providers` and `gradle`."""

        self.projects = projects
        """The properties of the project that is being configured, and then of its parents."""

        self.locals: dict[tuple[str, ...], Variables] = {(): {}}
        """The local variables, keyed by the blocks that declare them, outermost first."""

        self.rounds = 0
        """How often loops have repeated a statement, which has a limit."""

    def of(self, expression: str) -> str:
        return _text(self.value(expression))

    def of_arguments(self, text: str) -> list[str]:
        return [self.of(part) for part in split(text, ",") if part]

    def value(self, expression: str, depth: int = 0) -> Value:
        if len(expression) > MAX_LENGTH or depth > _MAX_NESTING:
            return UNKNOWN

        # `findProperty("x") ?: "default"` falls through only where no file defines the property.
        *tried, last = split(re.sub(r"\.(?:getOrElse|orElse)(?=\()", "?:", expression), "?:")
        for choice in tried:
            is_look_up = re.search(r"(?:Property\(|properties\[)", choice)
            names = path_of(_unconverted(choice))
            if not is_look_up or not names or self._find(names, sees_locals=False) is not None:
                last = choice
                break

        terms = [self._term(term, depth + 1) for term in split(last, "+")]
        if len(terms) == 1:
            return terms[0]
        texts = list(map(_text, terms))
        is_short = sum(map(len, texts)) <= MAX_LENGTH
        return "".join(texts) if is_short and not any("\n" in it for it in texts) else UNKNOWN

    def scopes_of(self, names: list[str], sees_locals: bool) -> tuple[list[Variables], list[str]]:
        """Returns the scopes to search for a path, and the path without owners like `project`."""
        scopes = [*reversed(self.locals.values())] if sees_locals else []
        scopes += self.projects
        while len(names) > 1:
            if names[0] in _HOLDERS:
                scopes = [
                    each for each in scopes if all(each is not it for it in self.locals.values())
                ]
            elif names[0] == "rootProject":
                scopes = self.projects[-1:]
            elif names[0] == "parent":
                scopes = self.projects[1:]
            elif names[0] in ("gradle", "providers"):
                held = self.shared.setdefault(names[0], {})
                scopes = [held] if isinstance(held, dict) else []
            else:
                break
            names = names[1:]
        return scopes, names

    def _find(self, path: list[str], sees_locals: bool) -> Value | None:
        scopes, names = self.scopes_of(path, sees_locals)
        found = next((scope[names[0]] for scope in scopes if names[0] in scope), None)
        for name in names[1:]:
            found = found.get(name) if isinstance(found, dict) else None
        if found is None:
            # A property that was set under a computed name may be this one.
            absent = UNKNOWN if any(UNKNOWN in scope for scope in scopes) else None
            return self.shared.get(".".join(names), absent)
        return found

    def _term(self, term: str, depth: int) -> Value:
        term = _unconverted(term)
        if re.fullmatch(STRING, term):
            return term[1:-1] if term[0] == "'" else self._interpolated(term[1:-1], depth)
        if term.startswith("(") and term.endswith(")"):
            return self.value(term[1:-1], depth)
        if collection := re.fullmatch(_COLLECTION, term):
            return self._collection(collection[1] or collection[2] or "", depth)
        if found := re.fullmatch(_IN_CATALOG, term):
            catalog = _text(self._term(found[1], depth + 1)).replace(UNKNOWN, found[1])
            kind = () if found[2] == "Library" else (f"{found[2].lower()}s",)
            return self.shared.get(accessor(catalog, *kind, found[3]), UNKNOWN)
        if "ersionCatalogs" in term and (named := re.search(rf"\.named\({QUOTED_NAME}\)$", term)):
            return named[1]

        names = path_of(term)
        value = self._find(names, not re.match(rf"(?:{_LOOK_UPS})\(", term)) if names else None
        return UNKNOWN if value is None else value

    def _interpolated(self, text: str, depth: int) -> str:
        parts = re.split(r"(\$\{[^{}]*\}|\$\w+(?:\.[A-Za-z]\w*)*)", text)
        parts[1::2] = [_text(self.value(each[1:].strip("{}"), depth)) for each in parts[1::2]]
        return "".join(parts) if sum(map(len, parts)) <= MAX_LENGTH else UNKNOWN

    def _collection(self, inside: str, depth: int) -> Value:
        items = [item for item in split(inside, ",") if item not in ("", ":")]
        entries = [re.fullmatch(_ENTRY, item) for item in items]
        if inside.strip() == ":" or any(entries):
            return {it[1] or it[2]: self.value(it[3], depth) for it in entries if it}
        texts = [_text(self.value(item, depth)) for item in items]
        return "\n".join(texts) if sum(map(len, texts)) <= MAX_LENGTH else UNKNOWN


def _text(value: Value) -> str:
    return value if isinstance(value, str) else UNKNOWN


def _unconverted(term: str) -> str:
    for _ in range(4):
        term = re.sub(_CONVERSION, "", term)
    return term
