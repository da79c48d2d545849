"""Tells from a file's name and text, with no catalog and no parser, whether it may be Camel's.

`may_be_camels` is the first and widest test. Each reader then applies a test for its own DSL.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from kit.near_names import certain_name
from kit.project.application import Application, FileKind, ProjectFile
from kit.project.layout import TRANSLATED_SUFFIXES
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

# Other libraries have a `from` and a `to` as well, and `to` makes a pair in Kotlin. So a route
# needs two signs together: a bare `from`, an endpoint's URI, or a call of one of Camel's steps.
_URI = r"""\s*\(?\s*["'](?:(?!mailto:|tel:|urn:)[a-z][\w+-]*:[^\s"']|\{\{)"""
_STEP = (
    r"(?:routeId|toD|wireTap|convertBodyTo|recipientList|pollEnrich|bean|choice|process|setBody"
    r"|setHeader|marshal|unmarshal)\s*[({]"
)
_ROUTE_IN_CODE = (
    rf"(?<![\w.])from[FV]?{_URI}"
    rf"|(?<![\w.])from[FV]?\s*\([^;{{}}]{{0,200}}?\)\s*\.{_STEP}"
    rf"|\.from[FV]?{_URI}[^;{{}}]{{0,200}}?\.(?:to\(|log\(|{_STEP})"
    rf"|\bfrom[FV]?\s*\([^;]{{0,1000}}?\.(?:to{_URI}|routeId\(|toD\()"
    r"|\broute\s*\{[^{}]{0,200}\bfrom\s*\{"
)
# A function that is given a route adds steps to it.
_STEPS_IN_CODE = (
    rf"\b(?:Route|Processor|Choice)Definition\b[\s\S]{{0,500}}?\b(?:to\({_URI}|{_STEP})"
)
_BUILDER_IN_CODE = (
    r"(?<![\w.])(?<!fun )(?<!def )(?:from[FV]?|rest(?:Configuration)?|templatedRoute"
    r"|route(?:Template|Configuration)?|onException|onCompletion|errorHandler"
    r"|intercept(?:From|SendToEndpoint)?)\s*[({]|\bScalaRouteBuilder\("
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

_JAVA_BEAN = (
    rb"@(?:[\w.]+\.)?(?:Bean|Named|Identifier|Component|Service|Repository|Configuration"
    rb"|(?:Rest)?Controller)\b"
)

# A builder whose base class is the project's own, or a snippet, needn't import anything.
_JAVA_STATEMENT = (
    rb"[\n{;=\r][ \t]*+(?:this\.)?"
    rb"(?:from[FV]?|rest|restConfiguration|routeTemplate|templatedRoute|routeConfiguration"
    rb"|onException|onCompletion|errorHandler|intercept\w*)\s*\("
    rb"""|\.routeId\s*\(|\.(?:from|to)[DF]?\s*\(\s*"[a-z][\w+-]*:"""
)

_JAVA_URI = rb'"(?!https?:|urn:|classpath:)[a-z][\w+-]*:[^\s"]'

# Other formats have <routes> and <beans> too.
_CAMEL_XML = (
    r"camel\.apache\.org/schema|org\.apache\.camel|routeTemplateRef|<(?:camel|rests|onException)\b"
    r"|<(?:from|to|toD)\s[^<>]*uri|<(?:setBody|simple|log message)\b"
)

RESOURCE_KINDS = ("Kamelet", "Pipe", "KameletBinding", "Integration")

# For each top-level entry, keys that show it to be Camel's. Alone, its name shows little: Istio
# has `route`, lists of redirects have `from`, and so on.
_YAML_ENTRY_KEYS = {
    "route": "from steps",
    "from": "uri steps",
    "beans": "type",
    "rest": "get post put delete patch head openApi bindingMode",
    "restConfiguration": None,
    "routeConfiguration": None,
    "routeTemplate": None,
    "templatedRoute": None,
    "errorHandler": "deadLetterChannel defaultErrorHandler noErrorHandler refErrorHandler"
    " jtaTransactionErrorHandler springTransactionErrorHandler",
    "onException": "exception steps",
    "onCompletion": "steps",
    "intercept": "steps",
    "interceptFrom": None,
    "interceptSendToEndpoint": None,
    "dataFormats": None,
    "sslContextParameters": None,
    "transformers": "dataFormatTransformer endpointTransformer loadTransformer customTransformer",
    "validators": "endpointValidator predicateValidator customValidator",
}

_YAML_PREAMBLE = r"(?:[ \t]*(?:#[^\r\n]*|%[^\r\n]*|---|\{\{[^\r\n]*)?[\r\n]+)*+[ \t]*"
_YAML_ENTRY = "|".join(re.sub("([A-Z])", r"-?\1", name) for name in _YAML_ENTRY_KEYS)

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
    """Recognises a Citrus test by its name or its actions. Other tools have `actions` too."""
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
    """Returns whether a file may belong to a Camel application. Citrus tests count too."""
    signs = _SIGNS[FileKind.JAVA if source.path.suffix in TRANSLATED_SUFFIXES else kind]
    has_signs = is_named_as_camels(source.path) or re.search(signs, _for_signs(source))
    return bool(has_signs) or is_citrus_test(source, kind) or shows_routes(source, kind)


def _for_signs(source: Source) -> bytes:
    """Ends lines with line feeds, and drops zero bytes so that the signs show in UTF-16 too."""
    data = source.data.replace(b"\0", b"").removeprefix(b"\xff\xfe").removeprefix(b"\xfe\xff")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def shows_routes(source: Source, kind: FileKind) -> bool:
    """Returns whether a file's text, without its comments, seems to define routes.

    Java is left to its reader, which has the syntax tree.
    """
    if kind is FileKind.OTHER_JVM:
        data = _for_signs(source)
        if not re.search(rb"from|RouteBuilder|camel", data):
            return False
        code = re.sub(_CODE_COMMENT, r"\1", data.decode(errors="replace"))
        is_camels = "org.apache.camel" in code or "RouteBuilder" in code
        if is_camels and re.search(f"{_BUILDER_IN_CODE}|{_STEPS_IN_CODE}", code):
            return True
        return bool(re.search(_ROUTE_IN_CODE, code))

    kind = FileKind.YAML if kind is FileKind.APPLICATION_YAML else kind
    if kind not in _ROUTES or b"from" not in source.data:
        return False
    text = re.sub(_COMMENTS[kind], "", source.text)
    return bool(re.search(_ROUTES[kind], text)) or embeds_routes(source)


def embeds_routes(source: Source) -> bool:
    """Returns whether a Kubernetes resource holds the text of a route file, in any language."""
    if not re.search(rb"(?m)^kind: *(?:Integration|ConfigMap)\b", source.data):
        return False
    text = re.sub(_COMMENTS[FileKind.YAML], "", source.text)
    blocks = re.finditer(r"(?m)^( +)\S.*: *[|>].*\n((?:\1 .*\n?|\s*\n)+)", text)
    signs = "|".join((_ROUTE_IN_CODE, *_ROUTES.values()))
    return any(re.search(signs, block[2]) for block in blocks)


def has_routes_in_string(source: Source) -> bool:
    """Returns whether Java code that uses Camel has the text of a route file in a string."""
    if b"org.apache.camel." not in source.data or not re.search(rb"<from\s|from:", source.data):
        return False
    strings = "\n".join(re.findall(_CODE_COMMENT, source.text)).replace("\\n", "\n")
    return any(re.search(each, strings.replace('\\"', '"')) for each in _ROUTES.values())


def may_be_camel_java(data: bytes) -> bool:
    """Returns False if the code can't hold a route, an endpoint or a bean."""
    if b"org.apache.camel" in data or may_build_routes(data):
        return True
    code = b"\n" + data.removeprefix(b"\xef\xbb\xbf")
    return bool(re.search(_JAVA_BEAN, code) or re.search(_JAVA_STATEMENT, code))


def may_build_routes(data: bytes) -> bool:
    """Returns whether Java code may be a route builder, or may work on one or on its routes."""
    if any(sign in data for sign in (b"RouteBuilder", b"apache.camel.model.", b"configure()")):
        return True

    # A subclass of the project's own builder may supply nothing but a URI.
    return b" extends " in data and re.search(_JAVA_URI, data) is not None


def has_camel_xml(text: str) -> bool:
    return re.search(_CAMEL_XML, text) is not None


def has_route_yaml_name(path: Path) -> bool:
    return path.name.endswith((".camel.yaml", ".kamelet.yaml", ".pipe.yaml", ".camelk.yaml"))


def may_be_camel_yaml(text: str) -> bool:
    """Returns False only if the text is certainly not Camel's YAML."""
    if "camel.apache.org/" in text:
        return True
    if re.match(_YAML_PREAMBLE + r"(?:-(?!--)|\[|--- )", text):
        return "uri" in text or re.search(rf"(?i)(?:{_YAML_ENTRY})[\"']?\s*:", text) is not None

    # A route that lacks its dash.
    return "uri:" in text and re.search(r"(?m)^(?:routes?|from):", text) is not None


def looks_like_camel_yaml(text: str) -> bool:
    """Returns whether the top-level entries of a file that doesn't parse are Camel's."""
    if re.search(r"(?m)^apiVersion:\s*[\"']?camel\.apache\.org/", text):
        return re.search(rf"(?m)^kind:\s*[\"']?(?:{'|'.join(RESOURCE_KINDS)})\b", text) is not None

    first = re.match(_YAML_PREAMBLE + "- ", text)
    indent = first[0].rpartition("\n")[2] if first else "- "
    entries = re.findall(rf"(?mi)^{indent} *({_YAML_ENTRY}):[ \t]*(?:[#{{].*)?\r?$", text)
    keys = set(re.findall(r"(\w+):", text))
    return bool(first) and any(is_yaml_entry(entry, keys) for entry in entries)


def is_yaml_entry(entry: str, keys: set[str]) -> bool:
    """Returns whether a top-level entry with these keys is Camel's, allowing for typos."""
    name = entry if entry in _YAML_ENTRY_KEYS else certain_name(entry, _YAML_ENTRY_KEYS)
    if name is None or not keys:
        return False

    typical = _YAML_ENTRY_KEYS[name]
    if typical is None or not keys.isdisjoint(typical.split()):
        return True
    return any(certain_name(key, typical.split()) for key in keys)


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
