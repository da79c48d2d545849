"""Masks the secrets in a trace. Camel repeats a value, away from the name that gives it away."""

import re

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind
from kit.features.diagnosis.clues import decoded
from kit.near_names import certain_name
from kit.secrets.masking import MASK, is_secret_name, masked, secret_spans
from kit.spellings import folded

_PAIR = re.compile(
    r"(?<![\w.-])([\w.-]{1,200}+)=(RAW\(.{0,2000}?\)(?=[&\])}]|\s|$)|[^&\s]+?(?=&|[\])},.]*(?:\s|$)))"
)
_BOUND = re.compile(
    r"with name: (\S+) on bean: .*? with value: (.+?)(?: due to .*)?$", re.MULTILINE
)
_SCHEME = re.compile(r"(?<![\w+-])([a-z][\w+-]*+):|camel\.component\.([\w-]+)\.")
_SHORTEST = 3
_MAX_NAMES = 200


class Masking:
    def __init__(self, messages: str, catalog: Catalog | None) -> None:
        options = {"password", "secret", "token"}
        schemes = dict.fromkeys(one or other for one, other in _SCHEME.findall(messages))
        for scheme in list(schemes)[:_MAX_NAMES]:
            if entry := catalog and catalog.entry(Kind.COMPONENT, scheme):
                every = (*entry.options.values(), *entry.component_options.values())
                options |= {folded(option.name) for option in every if option.secret}

        def is_secret(key: str) -> bool:
            name = folded(key.rpartition(".")[2])
            # A misspelt option still holds what it was meant to.
            return is_secret_name(key) or name in options or bool(certain_name(name, options))

        pairs = {*_PAIR.findall(messages), *_BOUND.findall(messages)}
        names = {key for key in {key for key, _ in pairs} if is_secret(key)}
        values = {value for key, value in pairs if key in names}
        values |= {value[4:-1] for value in values if value.startswith("RAW(")}
        values |= {line[a:b] for line in messages.splitlines() for a, b in secret_spans(line)}
        values |= set(map(decoded, values))  # As the endpoint is shown.

        self._names = names
        wanted = (value for value in values if len(value) >= _SHORTEST and "{{" not in value)
        self._values = sorted(wanted, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for value in self._values:
            if value in text:
                text = re.sub(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", MASK, text)
        text = _PAIR.sub(lambda it: f"{it[1]}={MASK}" if it[1] in self._names else it[0], text)
        return text if MASK in text else masked(text)
