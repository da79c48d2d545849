"""Splits an endpoint's path into its parts, or into the API and method that it names.

A component's syntax is only documentation, because each component parses its own path. So a part
is only named if there is no other way to read it.
"""

import re

from kit.catalog_data.entries import Api, ApiMethod, Entry, Option
from kit.catalog_data.schemes import PATH_ENDS_IN_RESOURCE
from kit.record import Record
from kit.sources.text import COMPUTED, Text
from kit.spellings import unseparated

_AUTHORITY = re.compile(
    r"(?:(?P<protocol>\w+):(?://)?(?=[^/]*:)|(?P<bare>\w+)://)?"
    r"(?:[^/]*@)?(?P<host>[^:/@,\[\]]*)(?::(?P<port>[^:/@,]*))?(?:/|$)"
)


def path_options(component: Entry) -> list[Option]:
    return [option for option in component.options.values() if option.kind == "path"]


def split_path(component: Entry, path: Text) -> dict[str, Text]:
    # A syntax such as `ftp:host:port/directoryName` alternates between names and separators.
    words = re.split(r"(\W+)", component.syntax.partition(":")[2].lstrip("/"))
    names, separators = tuple(words[::2]), words[1::2]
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
    """If parts are missing, only a required first part can be identified."""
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

    protocol = "protocol" if match["protocol"] else "bare"
    groups = {"protocol": protocol, "host": "host", "port": "port"}
    return {name: path.part(*match.span(group)) for name, group in groups.items() if match[group]}


class ApiCall(Record, frozen=True):
    api_name: Text | None
    """None if the component has only one API, which the path need not name."""

    method_name: Text
    api: Api | None
    methods: tuple[ApiMethod, ...]
    """All methods with that name. An alias can stand for several."""


def api_call(component: Entry, path: Text) -> ApiCall | None:
    """Returns the API and methods that the path names, or None if the path is computed."""
    if not path.value or COMPUTED in path.value:
        return None

    first, slash, _ = path.value.partition("/")
    if component.name in PATH_ENDS_IN_RESOURCE:
        path, slash = path.part(0, len(first)), ""

    if len(component.apis) == 1 and not slash:
        api: Api | None = next(iter(component.apis.values()))
        api_name, method_name = None, path
    else:
        api_name, method_name = path.part(0, len(first)), path.part(len(first) + 1)
        apis = {unseparated(name): api for name, api in component.apis.items()}
        api = apis.get(unseparated(first))

    wanted = unseparated(method_name.value)
    methods = tuple(
        method
        for method in (api.methods.values() if api else ())
        if api and wanted in map(unseparated, names_of(api, method))
    )
    return ApiCall(api_name, method_name, api, methods)


def names_of(api: Api, method: ApiMethod) -> list[str]:
    names = [method.name]
    for pattern, replacement in api.aliases:
        if re.search(pattern, method.name):
            alias = re.sub(pattern, re.sub(r"\$(\d)", r"\\g<\1>", replacement), method.name)
            names.append(alias[:1].lower() + alias[1:])
    return names
