"""Reads a Java file into the route model."""

import re
from typing import TYPE_CHECKING

from kit.routes.model import RouteFile
from kit.sources.source import Source, UnreadableError
from kit.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kit.catalog_data.catalog import Catalog

_BEAN = re.compile(
    rb"@(?:[\w.]+\.)?(?:Bean|Named|Identifier|Component|Service|Repository|Configuration"
    rb"|(?:Rest)?Controller)\b"
)

# A builder whose base class is the project's own, or a snippet, needn't import anything.
_STATEMENT = re.compile(
    rb"[\n{;=\r][ \t]*+(?:this\.)?"
    rb"(?:from[FV]?|rest|restConfiguration|routeTemplate|templatedRoute|routeConfiguration"
    rb"|onException|onCompletion|errorHandler|intercept\w*)\s*\("
    rb"""|\.routeId\s*\(|\.(?:from|to)[DF]?\s*\(\s*"[a-z][\w+-]*:"""
)


def read_java(
    source: Source, catalog: "Catalog", workspace: Workspace | None = None
) -> RouteFile | None:
    """Returns None for a file with no route, endpoint or bean, usually without parsing it."""
    data = source.data
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) and b"apache.camel" in data.replace(b"\0", b""):
        raise UnreadableError("it is saved as UTF-16: save it as UTF-8")

    names_camel = b"org.apache.camel" in data or b"RouteBuilder" in data
    code = b"\n" + data.removeprefix(b"\xef\xbb\xbf")
    if not (names_camel or _BEAN.search(code) or _STATEMENT.search(code)):
        return None

    from kit.routes.java_dsl.file_walk import walk_file

    return walk_file(source, catalog, workspace)
