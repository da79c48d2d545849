"""Splits an endpoint's path by its component's syntax, as far as that can be done safely.

The syntax is documentation: each component parses its own path. So a part is only named where
there is no other way to read it.
"""

import re
from functools import cache

from kit.catalog_data.entries import Entry, Option
from kit.sources.text import Text

_AUTHORITY = re.compile(
    r"(?:(?P<protocol>\w+):(?://)?(?=[^/]*:)|(?P<bare>\w+)://)?"
    r"(?:[^/]*@)?(?P<host>[^:/@,\[\]]*)(?::(?P<port>[^:/@,]*))?(?:/|$)"
)


def path_options(component: Entry) -> list[Option]:
    return [option for option in component.options.values() if option.kind == "path"]


@cache
def _syntax_parts(syntax: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names in `ftp:host:port/directoryName`, and the separators between them."""
    parts = re.split(r"(\W+)", syntax.partition(":")[2].lstrip("/"))
    return tuple(parts[::2]), tuple(parts[1::2])


def split_path(component: Entry, path: Text) -> dict[str, Text]:
    names, separators = _syntax_parts(component.syntax)
    if not path.value:
        return {}
    if len(names) == 1:
        return {names[0]: path}
    if names[:2] == ("host", "port") or names[:3] == ("protocol", "host", "port"):
        return _split_authority(path, has_protocol=names[0] == "protocol")

    parts = {}
    start = 0
    for name, separator in zip(names, separators, strict=False):
        end = path.value.find(separator, start)
        if end < 0:
            return _first_part(component, names[0], separators[0], path)
        parts[name] = path.part(start, end)
        start = end + len(separator)
    return parts | {names[-1]: path.part(start)}


def _first_part(component: Entry, name: str, separator: str, path: Text) -> dict[str, Text]:
    """With parts left out, only a required first one is sure to be where it seems."""
    if name not in component.options or not component.options[name].required:
        return {}
    return {name: path.part(0, len(path.value.partition(separator)[0]))}


def _split_authority(path: Text, has_protocol: bool) -> dict[str, Text]:
    match = _AUTHORITY.match(path.value)
    if match is None or (match["protocol"] and not has_protocol):
        return {}
    # Without a port, `tcp:host` reads as a host and a port.
    if has_protocol and not (match["protocol"] or match["bare"]):
        return {}
    # A password can hold a slash, which then seems to end the host.
    if "@" in path.value[match.end() :]:
        return {}

    groups = {
        "protocol": "protocol" if match["protocol"] else "bare",
        "host": "host",
        "port": "port",
    }
    return {name: path.part(*match.span(group)) for name, group in groups.items() if match[group]}
