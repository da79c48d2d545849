"""Resolves `{{key}}` placeholders, as Camel's DefaultPropertiesParser does."""

import re
from collections.abc import Callable

from kit.record import Record
from kit.sources.text import COMPUTED

MAX_DEPTH = 32
MAX_EXPANSION = 2**20

# The properties functions that Camel ships. No catalog lists them.
_FUNCTIONS = frozenset(
    {"env", "sys", "bean", "base64", "boolean", "secret", "secret-binary", "configmap"}
    | {"configmap-binary", "service", "service.host", "service.name", "service.port"}
    | {"aws", "aws-parameterstore", "azure", "cyberark", "gcp", "hashicorp", "ibm"}
)

# A token is literal after a backslash, or between two quotes of one kind.
_TOKEN = re.compile(r"""\\(?:\{\{|\}\})|(['"])(?:\{\{|\}\})\1|\{\{(?=(?:\{\{){0,32}(?!\{))|\}\}""")

_UNCLOSED = "has a '{{' that no '}}' closes"

LookUp = Callable[[str], str | None]
"""Gives a key's value (COMPUTED if it has one that can't be known), or None if it has none."""


class Placeholder(Record, frozen=True):
    """One key that a text depends on, directly or through another key's value."""

    key: str
    start: int
    end: int
    """With `start`, the span of the placeholder in the text that was resolved."""

    undefined: bool
    """It has no value and no default, and isn't optional."""


class Resolution(Record, frozen=True):
    value: str
    placeholders: tuple[Placeholder, ...] = ()
    error: str | None = None
    """Why Camel refuses the text. The value is then COMPUTED."""

    closed_by_camel: bool = False


class _RefusedError(Exception):
    pass


def resolve_placeholders(text: str, look_up: LookUp) -> Resolution:
    if "{{" not in text:
        return Resolution(text)

    # In a text with no `}}` at all, Camel closes the placeholder at the end.
    is_open = "}}" not in text and any(token[0] == "{{" for token in _TOKEN.finditer(text))
    resolver = _Resolver(look_up)
    try:
        value = resolver.expand(text + "}}" * is_open, ())
    except _RefusedError as refused:
        return Resolution(COMPUTED, error=str(refused))

    if is_open and any(each.undefined for each in resolver.placeholders):
        return Resolution(COMPUTED, error=_UNCLOSED)
    return Resolution(value, tuple(resolver.placeholders), closed_by_camel=is_open)


class _Resolver:
    def __init__(self, look_up: LookUp) -> None:
        self.look_up = look_up
        self.placeholders: list[Placeholder] = []
        self.span = (0, 0)
        self.budget = MAX_EXPANSION

    def expand(self, text: str, enclosing_keys: tuple[str, ...]) -> str:
        """Expands from the inside out, so that `{{a.{{b}}}}` looks up `b` and then `a.<b>`."""
        levels: list[tuple[int, list[str]]] = [(0, [])]
        done = 0
        for token in _TOKEN.finditer(text):
            if token[0] not in ("{{", "}}"):
                continue
            levels[-1][1].append(text[done : token.start()])
            done = token.end()

            if token[0] == "{{":
                levels.append((token.start(), []))
            elif len(levels) == 1:
                raise _RefusedError("has a '}}' that no '{{' opens")
            else:
                start, parts = levels.pop()
                if not enclosing_keys:
                    self.span = (start, done)
                levels[-1][1].append(self._value_of("".join(parts), enclosing_keys))

        if len(levels) > 1:
            raise _RefusedError(_UNCLOSED)
        return "".join(levels[0][1]) + text[done:]

    def _value_of(self, content: str, enclosing_keys: tuple[str, ...]) -> str:
        nested = not content.endswith("?nested=false")
        content = content.removesuffix("?nested=false").removesuffix("?nested=true")
        optional = content.startswith("?")
        negated = content.lstrip("?").startswith("!")
        key, has_default, default = content.lstrip("?!").partition(":")
        if (has_default and key in _FUNCTIONS) or COMPUTED in key:
            return COMPUTED

        value = self.look_up(key)
        undefined = value is None and not has_default and not optional
        self.placeholders.append(Placeholder(key, *self.span, undefined))
        if value is None:
            value = default if has_default else COMPUTED
        elif nested and "{{" in value:
            value = self._expand_value(key, value, enclosing_keys)

        self.budget -= len(value) + 100
        if negated:
            return {"true": "false", "false": "true"}.get(value.lower(), value)
        return value if self.budget > 0 else COMPUTED

    def _expand_value(self, key: str, value: str, enclosing_keys: tuple[str, ...]) -> str:
        if key in enclosing_keys:
            cycle = " -> ".join((*enclosing_keys, key))
            raise _RefusedError(f"has a placeholder that refers to itself: {cycle}")
        if len(enclosing_keys) >= MAX_DEPTH or self.budget <= 0:
            return COMPUTED
        return self.expand(value, (*enclosing_keys, key))
