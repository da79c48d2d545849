"""Rules about references to beans, route configurations and resource files."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from kit.catalog_data.entries import Option
from kit.near_names import OwnNames, certain_name
from kit.project.binding import Runtime
from kit.routes.walk import Expression
from kit.semantics.llm_tools.wiring import is_own_schema
from kit.semantics.model import Semantics
from kit.semantics.setting import Place, Setting
from kit.semantics.whole_application import WholeApplication, whole_application
from kit.sources.text import COMPUTED, Text
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule
from kit.workspace.query_group import memoised

# The options that name a bean though their type is plain text, by the step or component.
_BEAN_NAMES = {
    **dict.fromkeys(("process", "method", "policy", "custom", "throwException"), ("ref",)),
    **dict.fromkeys(("customLoadBalancer", "refErrorHandler"), ("ref",)),
    "bean": ("ref", "beanName"),
}
_NOT_NAMES = ("#class:", "#type:", "#autowired", "#property:", "#valueAs", "class:", "type:")
_RESOURCE_OPTIONS = ("resourceUri", "specificationUri", "specification")


def _can_name_bean(option: Option) -> bool:
    is_text = option.java_type == "java.lang.String" and option.type != "object"
    return not is_text or option.name in ("ref", "beanName")


def _can_name_resource(option: Option) -> bool:
    return option.support_file_reference or option.name in _RESOURCE_OPTIONS


@rule("undefined-bean", Level.WARNING, when=_can_name_bean)
def undefined_bean(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """A route refers to a bean that the application doesn't declare.

    A framework or a library can declare beans that kit does not see. So if the project has a
    build, only a likely typo of a declared name is a warning, and any other name is unverified.

    ```yaml wrong
    - beans:
        - name: auditor
          type: org.example.Auditor
    - from:
        uri: timer:tick
        steps:
          - process: {ref: auditer}
    ```
    ```yaml right
    - beans:
        - name: auditor
          type: org.example.Auditor
    - from:
        uri: timer:tick
        steps:
          - process: {ref: auditor}
    ```
    """
    at = _bean_name(setting)
    if at is None or semantics.is_snippet:
        return
    name, declared = at.value, _declared_names(semantics)
    if name in declared or not name.replace("-", "").replace("_", "").isalnum():
        return
    if _is_named_in_code(at, semantics):
        return

    typo_of, closest = _nearest_bean(semantics, name)
    level = Level.UNVERIFIED if not typo_of and _has_unseen_beans(semantics) else None
    message = f"the application declares no bean {quoted(name)}"
    yield Finding(at, message, typo_of or closest, level=level, subject=name)


def _bean_name(setting: Setting) -> Text | None:
    value, option, owner = setting.value, setting.option, setting.owner.name
    if value.value.startswith("#"):
        is_reference = option.java_type != "java.lang.String"
    else:
        is_object = option.type == "object" and option.kind == "attribute"
        is_reference = setting.place is Place.STEP and is_object
    is_named = option.name in _BEAN_NAMES.get(owner, ())
    if not (is_reference or is_named) or setting.nested or value.value.startswith(_NOT_NAMES):
        return None
    return value.part(len(value.value) - len(value.value.removeprefix("#").removeprefix("bean:")))


@memoised
def _declared_names(semantics: Semantics) -> frozenset[str]:
    """Returns the beans' names, and the ids of everything else that is declared outside routes."""
    visits = semantics.once(whole_application).with_option("id", "name")
    options = (each.step.options for each in visits if each.route is None)
    ids = (each[key].value for each in options for key in ("id", "name") if key in each)
    return frozenset((*semantics.bean_types, *ids))


@memoised
def _nearest_bean(semantics: Semantics, name: str) -> tuple[str | None, str | None]:
    """Returns the declared name that this one is surely a typo of, and the nearest one."""
    known = semantics.once(_comparable_names).to_compare()
    return certain_name(name, known), nearest(name, known)


def _comparable_names(semantics: Semantics) -> OwnNames:
    return OwnNames(_declared_names(semantics))


def _is_named_in_code(name: Text, semantics: Semantics) -> bool:
    """Whether code binds the name, or has it twice, since one use may be this reference."""
    facts = semantics.facts_for(name)
    is_bound = any(facts.calls(each, name.value) for each in ("bind", "Named", "Identifier"))
    return is_bound or facts.count_literals(name.value) > 1


@memoised
def _has_unseen_beans(semantics: Semantics) -> bool:
    if semantics.application.build or semantics.runtime is not Runtime.MAIN:
        return True
    # Forage and Camel JBang make beans out of properties.
    makers = ("forage.", "spring.", "quarkus.", "camel.datasource.")
    has_maker = any(key.startswith(makers) for key in semantics.properties.names)
    return has_maker or any(COMPUTED in name for name in semantics.bean_types)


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

    for visit in whole.named("route"):
        if named := visit.step.options.get("routeConfigurationId"):
            for pattern in semantics.resolve(named, visit)[0].text.value.split(","):
                is_plain = pattern.replace("-", "").replace("_", "").rstrip("*").isalnum()
                if is_plain and not any(fnmatchcase(each.lower(), pattern.lower()) for each in ids):
                    message = f"the application has no route configuration {quoted(pattern)}"
                    suggestion = nearest(pattern, ids)
                    yield Finding(named, message, suggestion, subject=pattern)


@rule("missing-resource", Level.WARNING, when=_can_name_resource)
def missing_resource(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """A stylesheet, a template, a schema or a script is not among the application's files.

    Camel fails, unless a library or the build supplies the file. If the file is a tool's
    `argSchema`, this is an error.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - to: xslt:order.xsl
    ```
    """
    value, option = setting.value, setting.option
    if option.name in _RESOURCE_OPTIONS and setting.owner.name != "language":
        if not setting.owner.name.startswith(("rest-", "chunk")) or "." in value.value:
            yield from _missing(value.part(0, len(value.value.partition("#")[0])), semantics)
    elif option.support_file_reference and value.value.startswith(("classpath:", "file:")):
        level = Level.ERROR if is_own_schema(setting, semantics) else None
        yield from _missing(value, semantics, level)


@also("missing-resource")
def missing_script(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    if expression.text.value.startswith("resource:"):
        yield from _missing(expression.text.part(len("resource:")), semantics)


def _missing(resource: Text, semantics: Semantics, level: Level | None = None) -> Iterator[Finding]:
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
    if not resources.find(name, semantics.in_tests(resource)) and not resources.has(beside):
        message = f"the application has no file {quoted(path)}"
        yield Finding(resource, message, level=level, subject=path)
