"""Tells at a glance, with no catalog and no parser, whether a file could be Camel's."""

import re
from pathlib import Path

from kit.project.application import FileKind
from kit.sources.source import Source

_SIGNS = {
    FileKind.JAVA: rb"org\.apache\.camel\.",
    FileKind.XML: (
        rb"camel\.apache\.org/schema|<(?:camel|camelContext|routes?|rests?|routeTemplates?"
        rb"|templatedRoutes?|routeConfigurations?|restConfiguration)[\s>]"
    ),
    FileKind.YAML: (
        rb"camel\.apache\.org/|(?:^|[\n\[,\xbf])[ \t]*(?:-\s+\{?|\{)\s*[\"']?(?:from|route|rest"
        rb"|beans|dataFormats|on-?[EeCc]\w+|error-?[Hh]andler|intercept|templated)[\w-]*[\"']? *:"
        rb"|\n {1,12}uri: .*\n(?:.*\n){0,30}? {1,12}steps:"
    ),
    FileKind.PROPERTIES: rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*(?:%[\w,-]+\.)?camel\.",
    FileKind.APPLICATION_YAML: rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*[\"']?camel[\"']? *[:.]",
}

_CITRUS_NAME = r"\.citrus(?:[.-](?:it|test))?\.ya?ml$"
_TEST_NAME = r"(?:[.-](?:it|test)|IT|Test)\.ya?ml$"
_CITRUS_ACTION = (
    rb"(?m)^ *- +(?:camel|create-?[VvEe]\w+|echo|groovy|http|knative|kubernetes|openapi|print"
    rb"|receive|send|sleep|soap|sql|testcontainers): *\r?$"
)
_FOREIGN_KEY = (
    rb"(?m)^(?!(?:name|description|author|status|variables|endpoints|configuration|actions"
    rb"|finally):)[A-Za-z]"
)


def is_named_as_camels(path: Path) -> bool:
    return re.search(r"(^|\.)(camel|kamelet|pipe)\.(ya?ml|xml)$", path.name) is not None


def is_citrus_test(source: Source, kind: FileKind) -> bool:
    """By Citrus's own file names, or else by its actions: many other tools have `actions` too."""
    if kind is not FileKind.YAML:
        return False

    name, data = source.path.name, source.data
    if ".citrus" in name and re.search(_CITRUS_NAME, name):
        return True
    if b"actions:" not in data or is_named_as_camels(source.path):
        return False

    data = data.removeprefix(b"\xef\xbb\xbf")
    return bool(
        re.search(rb"(?m)^actions:", data)
        and re.search(_CITRUS_ACTION, data)
        and (re.search(_TEST_NAME, name) or not re.search(_FOREIGN_KEY, data))
    )


def may_be_camels(source: Source, kind: FileKind) -> bool:
    """A Citrus test counts, being of a Camel application."""
    # Dropping the zero bytes lets the signs be seen in UTF-16 too.
    data = source.data.replace(b"\0", b"").removeprefix(b"\xff\xfe").removeprefix(b"\xfe\xff")
    data = data.replace(b"\r", b"\n")
    has_signs = is_named_as_camels(source.path) or re.search(_SIGNS[kind], data) is not None
    return has_signs or is_citrus_test(source, kind)
