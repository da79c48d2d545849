"""Rules about references to beans, route configurations and resource files."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from posixpath import normpath

from kit.catalog_data.entries import Option
from kit.near_names import OwnNames, certain_name
from kit.project.binding import Runtime
from kit.routes.walk import Expression
from kit.semantics.absence import doubt, other_supplier
from kit.semantics.libraries import Supplier, Wanted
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
_CALLING_STEPS = ("process", "method", "bean")
_OWN_TYPES = (".Processor", "AggregationStrategy", "AggregationRepository", "IdempotentRepository")
# Spring and Spring Batch register these in code, so no jar's annotations name them.
_SPRINGS_BEANS = frozenset(
    {"environment", "systemEnvironment", "systemProperties", "messageSource", "entityManager"}
    | {"jobLauncher", "jobOperator", "jobExplorer", "jobRegistry", "jobRepository"}
)
_IN_PROPERTIES = (Place.PROPERTY, Place.SPRING_PROPERTY)
_NOT_NAMES = ("#class:", "#type:", "#autowired", "#property:", "#valueAs", "class:", "type:")
_RESOURCE_OPTIONS = ("resourceUri", "specificationUri", "specification")
# These load their file through Camel's resource loader, and can't work without it.
_NEEDING_RESOURCE = frozenset(
    {"xslt", "xslt-saxon", "xj", "xquery", "validator", "json-validator", "json-patch", "jolt"}
    | {"jslt", "jsonata", "velocity", "freemarker", "mustache", "mvel", "string-template"}
    | {"rest-openapi", "openApi"}
)


def _can_name_bean(option: Option) -> bool:
    is_text = option.java_type == "java.lang.String" and option.type != "object"
    return not is_text or option.name in ("ref", "beanName")


def _can_name_resource(option: Option) -> bool:
    return option.support_file_reference or option.name in _RESOURCE_OPTIONS


@rule("undefined-bean", Level.ERROR, when=_can_name_bean)
def undefined_bean(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """A route refers to a bean that the application doesn't declare.

    It is an error if [nothing else can supply the bean](validating.md#what-is-missing). Otherwise,
    in a project with a build, only a likely typo is a warning, and any other name is unverified.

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
    name = at.value
    if _is_declared(at, semantics) or not name.replace("-", "").replace("_", "").isalnum():
        return
    if _is_named_in_code(at, semantics):
        return

    supplier = other_supplier(semantics, Wanted.BEAN, name, at)
    if supplier and supplier.is_found:
        return

    typo_of, closest = _nearest_bean(semantics, name)
    if supplier is None:
        is_certain = _must_be_own_bean(setting, name, bool(typo_of), semantics)
        level = Level.ERROR if is_certain else Level.WARNING
    else:
        level = Level.UNVERIFIED if not typo_of and _has_unseen_beans(semantics) else Level.WARNING
    message = f"the application declares no bean {quoted(name)}{doubt(supplier, semantics)}"
    yield Finding(at, message, typo_of or closest, level=level, subject=name)


def _must_be_own_bean(setting: Setting, name: str, is_typo: bool, semantics: Semantics) -> bool:
    """Whether Camel fails without the bean, and no framework registers it from its own code."""
    option, owner = setting.option, setting.owner.name
    if owner in _CALLING_STEPS and option.name in _BEAN_NAMES[owner]:
        return name not in _SPRINGS_BEANS
    if setting.place is Place.STEP:
        return option.java_type.endswith(_OWN_TYPES)

    # A component that no route uses is never configured.
    is_needed = setting.place in (Place.QUERY, Place.PARAMETERS) and option.type == "object"
    is_text_too = option.java_type.startswith(("java.lang.", "java.util."))
    return is_needed and not is_text_too and (is_typo or semantics.runtime is Runtime.MAIN)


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


def _is_declared(name: Text, semantics: Semantics) -> bool:
    is_hidden = not semantics.in_tests(name) and semantics.is_test_bean(name.value)
    return name.value in _declared_names(semantics) and not is_hidden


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
    known = semantics.once(_comparable_names).to_compare() - {name}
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


@rule("missing-resource", Level.ERROR, when=_can_name_resource)
def missing_resource(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """A stylesheet, a template, a schema or a script is not among the application's files.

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
        yield from _missing(value, semantics, level)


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

    supplier: Supplier | None = Supplier("the working directory at run time may have it")
    if not is_local:
        supplier = other_supplier(semantics, Wanted.RESOURCE, normpath(path).lstrip("/"), resource)
    if not (supplier and supplier.is_found):
        message = f"the application has no file {quoted(path)}"
        message += "" if level is Level.ERROR else doubt(supplier, semantics)
        # Camel decodes a name, and takes options out of it, before it looks for the file.
        is_certain = supplier is None and not {"%", "?", " "} & set(path)
        level = level or (Level.ERROR if is_certain else Level.WARNING)
        yield Finding(resource, message, level=level, subject=path)
