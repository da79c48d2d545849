"""Lists the beans, routes and properties that a library's jar declares."""

import re
from collections.abc import Iterator

from kit.class_path.class_file import read_class
from kit.class_path.jar import Jar
from kit.class_path.model import Annotation, JavaClass
from kit.errors import UnavailableError
from kit.maven.pom import Declaration
from kit.maven.repositories import Repositories
from kit.project.binding import CAMEL
from kit.project.inputs import Inputs
from kit.project.libraries import is_independent
from kit.record import Record
from kit.workspace.workspace import Workspace

# Spring Boot and Quarkus only take beans from a well-known library that has one of these files.
_BEAN_ARCHIVES = (
    "META-INF/spring.factories",
    "META-INF/spring/org.springframework.boot.autoconfigure.AutoConfiguration.imports",
    "META-INF/beans.xml",
    "META-INF/jandex.idx",
    "META-INF/quarkus-extension.properties",
)
_BEAN_ANNOTATIONS = (
    "Bean|Named|Identifier|BindToRegistry|Component|Service|Repository|Controller|RestController"
    "|Configuration|AutoConfiguration"
)
_REGISTERING = r"bind|addComponent|registerBean\w*|registerSingleton|registerAlias"
_DECLARES_BEANS = re.compile(rf"/(?:{_BEAN_ANNOTATIONS});|registerBean|registerSingleton".encode())
_BUILDS_ROUTES = re.compile(
    rb"org/apache/camel/(?:builder/[\w/]*Route\w*Builder|model/Route|RoutesBuilder|Consume\b)"
)
_ROUTE_DOCUMENT = re.compile(r"(?m)<(?:\w+:)?from\s+[^>]*uri=|^[\s-]*from:[\s{]+(?:.*\s+)?uri:")
_CODE_AND_CONFIGURATION = (".class", ".xml", ".yaml", ".yml", ".properties")
_MAKES_OBJECTS = re.compile(
    _DECLARES_BEANS.pattern
    + rb"|org/apache/camel/|io/quarkus/|jakarta/(?:enterprise|inject)/|BeanDefinition|BeanRegistr"
    + rb"|<(?:\w+:)?bean|- beans:|camel\.beans\."
)
_WORD = re.compile(r"[\w.-]+(?::[\w./-]+)?")


class Declarations(Record, frozen=True):
    beans: frozenset[str] = frozenset()
    route_words: frozenset[str] = frozenset()
    """The names and endpoints, such as `direct:audit`, in the code and the files of its routes."""

    has_routes: bool = False
    properties: frozenset[str] = frozenset()


def declarations_of(
    jar: Jar, library: Declaration, workspace: Workspace, repositories: Repositories
) -> Declarations:
    """Reads the whole jar once, and caches the result on disk. Raises UnavailableError."""
    if not may_declare_beans(jar, library):
        return Declarations()

    key = f"declarations {jar.path} {workspace.status(jar.path).signature}"
    inputs = Inputs(repositories, workspace)
    return inputs.remembered(key, lambda _: _read(jar, _is_foreign(library)), Declarations)


def may_declare_beans(jar: Jar, library: Declaration) -> bool:
    return _is_foreign(library) or any(map(jar.has, _BEAN_ARCHIVES))


def _is_foreign(library: Declaration) -> bool:
    return not (is_independent(library) or library.group.startswith(CAMEL))


def mentions(
    jar: Jar, words: tuple[str, ...], workspace: Workspace, repositories: Repositories
) -> bool:
    """Returns whether a file that can declare a bean has one of the words. The result is cached."""
    pattern = re.compile("|".join(map(re.escape, words)).encode())

    def search(_: Inputs) -> bool:
        names = (f"{it}/{file}".lstrip("/") for it in jar.folders for file in jar.files_in(it))
        files = (jar.read(name) for name in names if name.endswith(_CODE_AND_CONFIGURATION))
        return any(pattern.search(data) and _MAKES_OBJECTS.search(data) for data in files)

    key = f"mentions {jar.path} {workspace.status(jar.path).signature} {words}"
    return Inputs(repositories, workspace).remembered(key, search, bool)


def _read(jar: Jar, may_have_routes: bool) -> Declarations:
    beans: set[str] = set()
    properties: set[str] = set()
    routes: list[str] = []
    for name in (f"{it}/{file}".lstrip("/") for it in jar.folders for file in jar.files_in(it)):
        if name.endswith(".class"):
            data = jar.read(name)
            has_routes = may_have_routes and _BUILDS_ROUTES.search(data)
            uses_registry = may_have_routes and b"org/apache/camel/" in data
            if has_routes or uses_registry or _DECLARES_BEANS.search(data):
                java_class = _parsed(data, name, jar)
                beans.update(_bean_names(java_class))
                routes += [" ".join(_strings(java_class))] if has_routes else []
        elif may_have_routes and name.endswith((".xml", ".yaml", ".yml")):
            text = jar.read(name).decode(errors="replace")
            if is_route := _ROUTE_DOCUMENT.search(text):
                routes.append(text)
            if is_route or "<beans" in text or "- beans:" in text:
                beans.update(re.findall(r"""\b(?:id|name|alias)[=:] ?["']?([\w.-]+)""", text))
        elif name.endswith(".properties") and not name.startswith("META-INF/maven/"):
            text = jar.read(name).decode("latin-1")
            properties.update(re.findall(r"(?m)^[ \t]*(?:%[\w,-]+\.)?([\w.-]+)[ \t]*[=:]", text))

    keys = (key.split(".") for key in properties if key.startswith("camel.beans."))
    beans.update(key[2] for key in keys)
    words = _WORD.findall(" ".join(routes).replace("://", ":"))
    return Declarations(frozenset(beans), frozenset(words), bool(routes), frozenset(properties))


def _parsed(data: bytes, name: str, jar: Jar) -> JavaClass:
    try:
        return read_class(data)
    except ValueError as error:
        raise UnavailableError(f"{name!r} in {jar.path} can't be read: {error}") from error


def _bean_names(java_class: JavaClass) -> Iterator[str]:
    simple = re.split(r"[.$]", java_class.name)[-1]
    members = ((each.name, each.annotations) for each in java_class.methods)
    fields = ((each.name, each.annotations) for each in java_class.fields)
    for name, annotations in ((simple, java_class.annotations), *members, *fields):
        for annotation in annotations:
            if re.fullmatch(_BEAN_ANNOTATIONS, annotation.type.rpartition(".")[2]):
                bare = name.removeprefix("get")
                yield from (name, bare[:1].lower() + bare[1:], *_texts(annotation))

    for method in java_class.methods:
        if any(re.fullmatch(_REGISTERING, call.name) for call in method.code.calls):
            yield from method.code.strings


def _strings(java_class: JavaClass) -> Iterator[str]:
    yield from (field.constant for field in java_class.fields if field.constant)
    for method in java_class.methods:
        yield from method.code.strings
        yield from (text for annotation in method.annotations for text in _texts(annotation))


def _texts(annotation: Annotation) -> Iterator[str]:
    for value in annotation.values.values():
        items = value if isinstance(value, tuple) else (value,)
        yield from (item for item in items if isinstance(item, str))
