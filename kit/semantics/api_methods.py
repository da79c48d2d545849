"""Finds the methods that the path of an API component names, as AbstractApiComponent does."""

import re

from kit.catalog_data.entries import Api, ApiMethod, Entry
from kit.catalog_data.schemes import PATH_ENDS_IN_RESOURCE
from kit.record import Record
from kit.sources.text import COMPUTED, Text
from kit.spellings import unseparated


class ApiCall(Record, frozen=True):
    api_name: Text | None
    """None where the component has one API, which the path needn't name."""

    method_name: Text
    api: Api | None
    methods: tuple[ApiMethod, ...]
    """All that go by the name: an alias can stand for several."""


def api_call(component: Entry, path: Text) -> ApiCall | None:
    """None if the path isn't known until the application runs."""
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
