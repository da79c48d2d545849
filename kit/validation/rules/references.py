"""Rules about references to route configurations and resource files."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from posixpath import basename, dirname, normpath, splitext

from kit.catalog_data.entries import Option
from kit.catalog_data.schemes import PATH_IS_SQL
from kit.near_names import misspelt_name, reworded_names, varied_names
from kit.project.binding import Runtime
from kit.routes.walk import Expression
from kit.semantics.absence import doubt, is_ruled_out, other_supplier
from kit.semantics.libraries import Supplier, Wanted
from kit.semantics.llm_tools.wiring import is_own_schema
from kit.semantics.missing_keys import injected_classes
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, Setting
from kit.semantics.whole_application import WholeApplication
from kit.sources.text import COMPUTED, Text
from kit.spellings import folded
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule
from kit.workspace.query_group import memoised

_IN_PROPERTIES = (Place.PROPERTY, Place.SPRING_PROPERTY)
# The folders in which well-known libraries keep their own files.
_LIBRARY_FOLDERS = ("org/", "com/", "io/", "net/", "jakarta/", "javax/", "schemas/", "kamelets/")
_IN_TEMPLATE_FOLDER = r"(?:\w+/)?templates/(.+)"
_LOADING_KEYS = {
    "camel.main.routesincludepattern": (Runtime.MAIN, Runtime.SPRING_BOOT),
    "camel.component.properties.location": (Runtime.MAIN,),
    "spring.config.import": (Runtime.SPRING_BOOT,),
}
_RESOURCE_OPTIONS = ("resourceUri", "specificationUri", "specification")
# These load their file through Camel's resource loader, and can't work without it.
_NEEDING_RESOURCE = frozenset(
    {"xslt", "xslt-saxon", "xj", "xquery", "validator", "json-validator", "json-patch", "jolt"}
    | {"jslt", "jsonata", "velocity", "freemarker", "mustache", "mvel", "string-template"}
    | {"rest-openapi", "openApi"}
)


def _can_name_resource(option: Option) -> bool:
    return option.support_file_reference or option.name in _RESOURCE_OPTIONS


@rule("undefined-route-configuration", Level.WARNING)
def undefined_route_configuration(
    whole: WholeApplication, semantics: Semantics
) -> Iterator[Finding]:
    """A route names a route configuration that the application doesn't have.

    Camel starts the route without it, and so without its error handling.

    ```yaml wrong
    - routeConfiguration:
        id: retries
    - route:
        routeConfigurationId: retry
        from: {uri: "timer:tick", steps: [to: "log:out"]}
    ```
    ```yaml right
    - routeConfiguration:
        id: retries
    - route:
        routeConfigurationId: retries
        from: {uri: "timer:tick", steps: [to: "log:out"]}
    ```
    """
    configurations = (each.step for each in whole.named("routeConfiguration"))
    ids = [step.options["id"].value for step in configurations if "id" in step.options]
    if semantics.is_snippet or any(COMPUTED in each or "{{" in each for each in ids):
        return

    for visit in whole.with_option("routeConfigurationId"):
        if visit.step.name == "route":
            named = visit.step.options["routeConfigurationId"]
            for pattern in semantics.resolve(named, visit)[0].text.value.split(","):
                is_plain = pattern.replace("-", "").replace("_", "").rstrip("*").isalnum()
                if is_plain and not any(fnmatchcase(each.lower(), pattern.lower()) for each in ids):
                    message = f"the application has no route configuration {quoted(pattern)}"
                    suggestion = nearest(pattern, ids)
                    yield Finding(named, message, suggestion, subject=pattern)


@rule("missing-resource", Level.ERROR, when=_can_name_resource)
def missing_resource(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """A stylesheet, a template, a script or a properties file is not among the application's files.

    It is an error if the step can't work without the file, and
    [nothing else can supply it](validating.md#what-is-missing), or if it is a tool's `argSchema`.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: xslt:order.xsl
    ```
    """
    value, option, owner = setting.value, setting.option, setting.owner.name
    if option.name in _RESOURCE_OPTIONS and owner != "language":
        if not owner.startswith(("rest-", "chunk")) or "." in value.value:
            is_needed = owner in _NEEDING_RESOURCE and setting.place not in _IN_PROPERTIES
            name = value.part(0, len(value.value.partition("#")[0]))
            if not _is_in_template_folder(name.value, owner, semantics):
                yield from _missing(name, semantics, None if is_needed else Level.WARNING)
    elif option.support_file_reference and value.value.startswith(("classpath:", "file:")):
        level = Level.ERROR if is_own_schema(setting, semantics) else Level.WARNING
        is_statement = owner in PATH_IS_SQL and setting.place is Place.PATH
        yield from _missing(value, semantics, None if is_statement else level)


def _is_in_template_folder(name: str, component: str, semantics: Semantics) -> bool:
    """Some template engines have a folder of their own, such as `freemarker/templates`."""
    places = (f"src/main/resources/{folder}/{name}" for folder in ("*", "*/*"))
    has_folder = component in ("thymeleaf", "jte", "chunk") or (
        component == "freemarker" and semantics.runtime is Runtime.QUARKUS
    )
    return has_folder and semantics.resources.has_files(*places)


@also("missing-resource")
def missing_script(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    if expression.text.value.startswith("resource:"):
        yield from _missing(expression.text.part(len("resource:")), semantics)


@also("missing-resource")
def missing_configuration_file(whole: WholeApplication, semantics: Semantics) -> Iterator[Finding]:
    return iter(_missing_configuration_files(semantics))


@memoised
def _missing_configuration_files(semantics: Semantics) -> list[Finding]:
    """The application doesn't start without a file that it is told to load."""
    properties, facts, places = semantics.properties, semantics.facts, list[Text]()
    for key in (each for each in properties.names if folded(each) in _LOADING_KEYS):
        entry = properties.effective(key, None)
        if entry and semantics.runtime in _LOADING_KEYS[folded(key)]:
            places.append(entry.value)
    if facts.has_annotation("PropertySource") and not facts.has_name("ignoreResourceNotFound"):
        classes = (each for each in injected_classes(semantics) if not each.is_conditional)
        sources = (it for each in classes for it in each.annotations if it.name == "PropertySource")
        places += (text for each in sources for text in each.values.get("value", ()))

    if not places or facts.sets_option("ignoreMissingLocation"):
        return []
    return [
        finding
        for text in places
        for found in re.finditer(r"(?:^|,)\s*(classpath:[\w./-]+)(?=\s*(?:,|$))", text.value)
        for finding in _missing(text.part(*found.span(1)), semantics)
    ]


def _missing(resource: Text, semantics: Semantics, level: Level | None = None) -> Iterator[Finding]:
    """With no `level`, it is an error only if nothing can supply the file."""
    name = resource.value.strip()
    scheme, _, path = name.rpartition(":")
    is_placeholder = "." not in path or any(mark in name for mark in (COMPUTED, "${", "*"))
    # A file outside the class path belongs to the machine that it runs on.
    is_local = scheme == "file" and not path.startswith(("/", "..", "target/"))
    is_ours = is_local or scheme in ("", "classpath")
    if is_placeholder or not is_ours or semantics.is_snippet:
        return

    resources = semantics.resources
    beside = resource.source.path.parent / path.lstrip("/")
    in_tests = semantics.in_tests(resource)
    if resources.find(name, in_tests) or resources.has(beside):
        return
    if not is_local and resources.is_shared(path, in_tests):
        return

    wanted = normpath(path).lstrip("/")
    supplier: Supplier | None = Supplier("the working directory at run time may have it")
    if not is_local:
        supplier = other_supplier(semantics, Wanted.RESOURCE, wanted, resource)
    if supplier and supplier.is_found:
        return

    meant = None if is_local else _meant_file(semantics, wanted)
    is_own = not wanted.startswith(_LIBRARY_FOLDERS)
    is_misspelt = bool(meant and misspelt_name(wanted, [meant]))
    is_missing = is_ruled_out(
        supplier, is_own=is_own, is_near_miss=bool(meant), is_slip=is_misspelt
    )
    # Camel decodes a name, and takes options out of it, before it looks for the file.
    is_certain = is_missing and not {"%", "?", " "} & set(path)
    level = level or (Level.ERROR if is_certain else Level.WARNING)
    message = f"the application has no file {quoted(path)}"
    message += "" if level is Level.ERROR or is_missing else doubt(supplier, semantics)
    yield Finding(resource, message, meant, level=level, subject=path)


@memoised
def _meant_file(semantics: Semantics, path: str) -> str | None:
    """Returns the resource that the path misspells, or a similar one that nothing names."""
    files = semantics.resources.main_files()
    if meant := misspelt_name(path, files):
        return meant

    stem, suffix = splitext(basename(path))
    beside = {splitext(basename(it))[0]: it for it in files if dirname(it) == dirname(path)}
    similar = [each for each in files if basename(each) == basename(path)]
    similar += [beside[stem]] if stem in beside else []
    similar += (beside[it] for it in reworded_names(stem, beside) if beside[it].endswith(suffix))
    # The path itself may end in the name of the file that was meant.
    lines = semantics.facts.lines_with
    if meant := next((it for it in similar if all(path in line for line in lines(it))), None):
        return meant
    varied = (beside[it] for it in varied_names(stem, beside) if beside[it].endswith(suffix))
    if dirname(path) and (meant := next(varied, None)):
        return meant

    # A template engine's folder is not a part of the name.
    templates = {found[1] for it in files if (found := re.match(_IN_TEMPLATE_FOLDER, it))} - {path}
    retyped = (it for it in sorted(templates) if splitext(it)[0] == splitext(path)[0])
    unused = (it for it in retyped if all(path in line for line in lines(it)))
    return misspelt_name(path, templates) or next(unused, None)
