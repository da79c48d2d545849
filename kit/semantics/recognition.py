"""Tells at a glance, with no catalog and no parser, whether a file could be Camel's."""

import re
from collections.abc import Iterator
from pathlib import Path

from kit.project.application import Application, FileKind, ProjectFile
from kit.sources.source import Source, TooLargeError, UnreadableError
from kit.workspace.workspace import Workspace, query

_SIGNS = {
    FileKind.JAVA: (
        rb"org\.apache\.camel\.|RouteBuilder|\.routeId\(|void configure\(\)[^}]{0,999}\bfrom\("
        rb'|\b(?:from|to)\(\s*"\w[\w-]*:'
    ),
    FileKind.OTHER_JVM: rb"(?!)",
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

# A chain of calls that starts like a route. Other libraries have a `from` and a `to` as well, so it
# takes an endpoint's URI or a call that only Camel has.
_URI = r"""\s*\(?\s*["'](?:[a-z][\w+-]*:[^\s"']|\{\{)"""
_ROUTE_IN_CODE = (
    rf"\b(?:from[FV]?|to[DF]?|wireTap){_URI}"
    r"|\.(?:routeId|toD|wireTap|endChoice|convertBodyTo|recipientList|pollEnrich)\s*\("
)
_BUILDER_IN_CODE = (
    r"(?<![\w.])(?:from[FV]?|rest|routeTemplate|templatedRoute|routeConfiguration|onException"
    r"|route)\s*[({]"
)
_CODE_COMMENT = (
    r'''("""[\s\S]*?"""|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')|//.*|/\*[\s\S]*?(?:\*/|\Z)'''
)

_COMMENTS = {FileKind.XML: r"()<!--[\s\S]*?(?:-->|\Z)", FileKind.YAML: r"()(?m:^|[ \t])#.*"}
_ROUTES = {
    FileKind.XML: r"<(?:\w+:)?from\s[^<>]*\buri\s*=",
    FileKind.YAML: (
        r"""\bfrom["']?:[\s{]+(?:.*\n){0,5}?.*\buri["']?: *["']?[\w{]"""
        r"""[\s\S]{0,3000}?\bsteps["']?:"""
    ),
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
    return has_signs or is_citrus_test(source, kind) or shows_routes(source, kind)


def shows_routes(source: Source, kind: FileKind) -> bool:
    """Whether a file's text, without its comments, seems to define routes.

    Java is left to its reader, which has the syntax tree.
    """
    if kind is FileKind.OTHER_JVM:
        if not re.search(rb"from|RouteBuilder|camel", source.data):
            return False
        code = re.sub(_CODE_COMMENT, r"\1", source.text)
        is_camels = "org.apache.camel" in code or "RouteBuilder" in code
        if is_camels and re.search(_BUILDER_IN_CODE, code):
            return True
        return bool(re.search(r"\bfrom[FV]?\b", code) and re.search(_ROUTE_IN_CODE, code))

    if kind not in _ROUTES or b"uri" not in source.data or b"from" not in source.data:
        return False
    return bool(re.search(_ROUTES[kind], re.sub(_COMMENTS[kind], "", source.text)))


def camel_candidates(application: Application) -> Iterator[ProjectFile]:
    """Yields the files that may be Camel's."""
    return (file for file in application.files if _is_candidate(application.workspace, file))


@query
def _is_candidate(workspace: Workspace, file: ProjectFile) -> bool:
    try:
        return may_be_camels(workspace.read(file.path), file.kind)
    except UnreadableError as error:
        head = error.head if isinstance(error, TooLargeError) else b""
        return may_be_camels(Source(file.path, head), file.kind)
