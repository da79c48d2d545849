"""The rule about references to beans that nothing declares."""

import re
from collections.abc import Iterator

from kit.catalog_data.entries import Kind, Option
from kit.near_names import (
    certain_name,
    extended_names,
    misspelt_name,
    reworded_names,
    varied_names,
)
from kit.project.binding import Runtime
from kit.routes.walk import Expression
from kit.semantics.absence import doubt, is_ruled_out, other_supplier
from kit.semantics.bean_names import (
    is_in_plain_spring_file,
    is_library_kind,
    is_library_name,
    is_used_by_name,
    may_be_bound_by_code,
    namesake_class,
)
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.facts import Facts
from kit.semantics.libraries import Chance, Wanted
from kit.semantics.model import Semantics
from kit.semantics.own_names import names_to_compare
from kit.semantics.route_loading import is_loaded_by_spring
from kit.semantics.setting import Place, Setting
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, simple_of
from kit.semantics.spring_xml import spring_beans
from kit.semantics.whole_application import BoundFile, whole_application
from kit.sources.text import COMPUTED, Text
from kit.spellings import words_of
from kit.validation.report import Level
from kit.validation.rule import Finding, also, nearest, quoted, rule
from kit.workspace.query_group import memoised

# The options that name a bean although their type is plain text, by the step or component.
_BEAN_NAMES = {
    **dict.fromkeys(("process", "method", "policy", "custom", "throwException"), ("ref",)),
    **dict.fromkeys(("customLoadBalancer", "refErrorHandler", "transacted"), ("ref",)),
    **dict.fromkeys(("jdbc", "spring-jdbc"), ("dataSourceName",)),
    "bean": ("ref", "beanName"),
    "mongodb": ("connectionBean",),
    "onException": ("redeliveryPolicyRef", "onRedeliveryRef", "onExceptionOccurredRef"),
    "ref": ("name",),
    "route": ("routePolicyRef", "errorHandlerRef"),
}
_NAMING_OPTIONS = frozenset(name for names in _BEAN_NAMES.values() for name in names)
# Camel starts without these, or their component can do without them.
_OPTIONAL = ("onRedeliveryRef", "onExceptionOccurredRef", "connectionBean")
_NEEDED_BY_STEPS = (".Processor", "AggregationStrategy", "Repository", "ExecutorService")
_OWN_TYPES = re.compile(r"org\.apache\.camel\.(?!.*SSL).*|javax\.sql\.DataSource|.*ExecutorService")
# Camel adapts a plain object to some other types, such as AggregationStrategy.
_CAMELS_TYPES = (
    "org.apache.camel.Processor",
    "org.apache.camel.spi.",
    "org.apache.camel.component.",
)
_NOT_NAMES = ("#class:", "#type:", "#autowired", "#property:", "#valueAs", "class:", "type:")

_NAMING_ANNOTATIONS = {
    Runtime.MAIN: "@BindToRegistry",
    Runtime.SPRING_BOOT: "@Component",
    Runtime.QUARKUS: "@Singleton @Named",
}


def _can_name_bean(option: Option) -> bool:
    is_text = option.java_type == "java.lang.String" and option.type != "object"
    return not is_text or option.name in _NAMING_OPTIONS


@rule("undefined-bean", Level.ERROR, when=_can_name_bean)
def undefined_bean(setting: Setting, semantics: Semantics) -> Iterator[Finding]:
    """A route refers to a bean that the application doesn't declare.

    It is an error if [nothing else can supply the bean](validating.md#what-is-missing), or if the
    name is a near miss of one of your beans. If the name could be one that Spring Boot, Quarkus or
    a well-known library gives to a bean, it is a warning or unverified.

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
    at = _bean_name(setting, semantics)
    option = setting.option
    if at is None or ("ExecutorService" in option.java_type and _may_be_profile(at, semantics)):
        return

    is_own_type = bool(_OWN_TYPES.fullmatch(option.java_type.partition("<")[0]))
    if option.name in _BEAN_NAMES.get(setting.owner.name, ()):
        is_needed, is_own_type = option.name not in _OPTIONAL, True
    elif setting.place is Place.STEP:
        is_needed = option.java_type.endswith(_NEEDED_BY_STEPS)
    else:
        # A component that no route uses is never configured.
        is_in_uri = setting.place in (Place.QUERY, Place.PARAMETERS) and option.type == "object"
        is_text_too = re.match(r"java\.(lang|util)\.(?!concurrent)", option.java_type)
        is_needed = is_in_uri and not is_text_too
    needs_camel = setting.owner.name == "process" or option.java_type.startswith(_CAMELS_TYPES)
    yield from _undefined(at, semantics, is_needed, is_own_type, needs_camel)


@also("undefined-bean", only=["cxf", "cxfrs"])
def undefined_endpoint_bean(endpoint: BoundEndpoint, semantics: Semantics) -> Iterator[Finding]:
    if prefix := re.match("bean:(//)?", endpoint.uri.path.value):
        yield from _undefined(endpoint.uri.path.part(prefix.end()), semantics, True, True)


@also("undefined-bean", only=SIMPLE_LANGUAGES)
def undefined_bean_in_simple(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    if "bean:" not in expression.text.value:
        return
    functions = simple_of(expression, semantics).functions
    for function in (each for each in functions if each.name == "bean"):
        # Further dots may be part of the bean's name, or of a class's name.
        found = re.match(r"([\w-]+)(?:$|::|\?|\.\w+(?:$|\())", function.argument)
        if found and not any(it.startswith(f"{found[1]}.") for it in semantics.bean_types):
            at = expression.text.part(function.argument_start).part(*found.span(1))
            yield from _undefined(at, semantics, True, True)


@also("undefined-bean")
def undefined_bean_in_spring_xml(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """Spring's namespaces declare beans that kit doesn't know, so only a similar name counts."""
    for at in spring_beans(file.file, semantics.application.workspace).references:
        if not _is_declared(at, semantics) and _nearest_bean(semantics, at.value)[1]:
            is_misspelt = bool(_meant_bean(semantics, at.value))
            is_needed = is_misspelt and is_loaded_by_spring(file.file, semantics)
            yield from _undefined(at, semantics, is_needed, is_own_type=False)


def _undefined(
    at: Text, semantics: Semantics, is_needed: bool, is_own_type: bool, needs_camel: bool = False
) -> Iterator[Finding]:
    """`is_own_type` says that frameworks supply hardly any bean that fits this place."""
    name = at.value
    if semantics.is_snippet or not name.replace("-", "").replace("_", "").isalnum():
        return
    if _is_declared(at, semantics) or may_be_bound_by_code(at, semantics):
        return
    if is_in_plain_spring_file(semantics, name, semantics.in_tests(at)):
        return
    supplier = other_supplier(semantics, Wanted.BEAN, name, at)
    if supplier and supplier.is_found:
        return

    typo_of, closest = _nearest_bean(semantics, name)
    meant = _meant_bean(semantics, name) if semantics.application.build else None
    if _has_no_container(semantics):
        is_own = is_plain = True
    else:
        # These frameworks also register beans from code, which no jar's annotations show.
        is_plain = not is_library_name(name)
        is_own = is_plain and is_own_type and not (supplier and is_library_kind(name))
    is_misspelt = bool(meant and misspelt_name(name, [meant]))
    is_unclaimed = is_ruled_out(
        supplier,
        is_own=is_own,
        is_near_miss=bool(meant),
        is_slip=is_misspelt,
        needs_camel=needs_camel,
    )
    is_unclaimed = is_unclaimed and bool(is_own or meant)

    message = f"the application declares no bean {quoted(name)}"
    if is_needed and is_unclaimed:
        level = Level.ERROR
    else:
        message += doubt(supplier, semantics)
        is_unseen = supplier is None or supplier.chance <= Chance.UNSEEN
        is_likely = (is_unseen and (is_plain or meant)) or typo_of or supplier is None
        is_likely = is_likely or not _has_unseen_beans(semantics)
        level = Level.WARNING if is_likely else Level.UNVERIFIED
    yield Finding(at, message, meant or typo_of or closest, level=level, subject=name)


def _may_be_profile(name: Text, semantics: Semantics) -> bool:
    """Whether the name of an executor may be the id of a thread pool profile."""
    facts, properties = semantics.facts_for(name), semantics.properties
    keys = (key for key in properties.names if key.startswith("camel.threadpool."))
    ids = {entry.value.value for key in keys for entry in properties.definitions(key)}
    is_in_code = facts.uses_name("ThreadPoolProfile") and facts.has_constant(name.value)
    return is_in_code or name.value in (*ids, "defaultThreadPoolProfile")


def _has_no_container(semantics: Semantics) -> bool:
    build = semantics.application.build
    has_spring = build and any("spring" in each.artifact for each in build.dependencies)
    return semantics.runtime is Runtime.MAIN and not has_spring


def _bean_name(setting: Setting, semantics: Semantics) -> Text | None:
    value, option, owner = setting.value, setting.option, setting.owner.name
    if value.value.startswith("#"):
        is_reference = option.java_type != "java.lang.String"
    else:
        is_object = option.type == "object" and option.kind == "attribute"
        is_reference = setting.place is Place.STEP and is_object
    is_named = option.name in _BEAN_NAMES.get(owner, ()) and not _needs_no_bean(setting, semantics)
    if not (is_reference or is_named) or setting.nested or value.value.startswith(_NOT_NAMES):
        return None
    return value.part(len(value.value) - len(value.value.removeprefix("#").removeprefix("bean:")))


def _needs_no_bean(setting: Setting, semantics: Semantics) -> bool:
    """Whether Camel makes something else of the name than a bean, or ignores it."""
    owner, name, facts = setting.owner, setting.value.value, semantics.facts_for(setting.value)
    if owner.name == "custom":
        known = semantics.catalog.entry(Kind.DATA_FORMAT, name)
        return known is not None or semantics.declares(Kind.DATA_FORMAT, name)
    if setting.option.name not in ("dataSourceName", "connectionBean"):
        return False
    # A component that is given its connection ignores the name.
    is_given = owner.name in semantics.bean_types or facts.sets_option(f"component.{owner.name}.")
    is_given = is_given or facts.uses_name(owner.java_type.rpartition(".")[2], "MongoClient")
    return is_given or name in ("default", "dataSource", "datasource", "camelMongoClient")


def _is_declared(name: Text, semantics: Semantics) -> bool:
    is_hidden = not semantics.in_tests(name) and semantics.is_test_bean(name.value)
    return name.value in _declared_names(semantics) and not is_hidden


@memoised
def _declared_names(semantics: Semantics) -> frozenset[str]:
    """Returns the beans' names, and the ids of everything else that is declared outside routes."""
    by_option = semantics.once(whole_application).by_option
    named = ((key, visit) for key in ("id", "name") for visit in by_option.get(key, ()))
    ids = (visit.step.options[key].value for key, visit in named if visit.route is None)
    return frozenset((*semantics.bean_types, *ids))


@memoised
def _nearest_bean(semantics: Semantics, name: str) -> tuple[str | None, str | None]:
    """Returns the declared name that this one is surely a typo of, and the nearest one."""
    known = _beans_to_compare(semantics) - {name}
    return certain_name(name, known), nearest(name, known)


@memoised
def _meant_bean(semantics: Semantics, name: str) -> str | None:
    """Returns the bean that the name is a near miss of, or how to make that bean."""
    facts, known = semantics.facts, _beans_to_compare(semantics) - {name}
    if meant := misspelt_name(name, known):
        return meant
    if is_library_name(name):
        return None
    if namesake := namesake_class(semantics, name):
        renamed = (it for it in sorted(known) if semantics.bean_types.get(it) == namesake)
        annotation = _NAMING_ANNOTATIONS[semantics.runtime]
        return next(renamed, f'annotate {namesake.rpartition(".")[2]} with {annotation}("{name}")')

    for each in extended_names(name, known):
        is_same_kind = _kind(each) == _kind(name) or words_of(each)[-1] in ("impl", "bean")
        if is_same_kind and not (is_used_by_name(each, semantics) or _may_wrap(each, name, facts)):
            return each

    reworded = reworded_names(name, known)
    if reworded and (meant := _with_called_methods(name, reworded, semantics)):
        return meant

    # The name may also be taken from the bean's class.
    types = {it: (semantics.bean_types.get(it) or "").rpartition(".")[2] for it in sorted(known)}
    aliases = {simple: it for it, simple in types.items() if simple and facts.declares_type(simple)}
    aliases |= {each: each for each in known}
    varied = (aliases[it] for it in varied_names(name, aliases) if _kind(it) == _kind(name))
    return next((each for each in varied if not _may_wrap(each, name, facts)), None)


def _with_called_methods(name: str, beans: list[str], semantics: Semantics) -> str | None:
    """Returns the bean whose class has the methods that steps call under the missing name."""
    from kit.semantics.classes import source_class

    steps = (
        each.step.options for each in semantics.once(whole_application).named("bean", "method")
    )
    calls = (
        it["method"] for it in steps if "method" in it and "ref" in it and it["ref"].value == name
    )
    called = {each.value.partition("(")[0].strip() for each in calls}
    # Any class may have a method such as `process`.
    is_telling = any(len(words_of(each)) > 1 for each in called)
    for bean in beans if is_telling else ():
        own = source_class(semantics, semantics.bean_types.get(bean) or "", False)
        if own and called <= {it.name for it in own.methods}:
            return None if _may_wrap(bean, name, semantics.facts) else bean
    return None


def _kind(name: str) -> str:
    """Returns the word that says what a bean is, which is the same for all thread pools."""
    words = " ".join(words_of(name))
    return re.sub(r"(executor service|pool)$", "executor", words).rpartition(" ")[2]


def _may_wrap(own: str, name: str, facts: Facts) -> bool:
    """Whether code uses a library's class of that name, other than as the type of the own bean."""
    capitalised = name[:1].upper() + name[1:]
    if not facts.names_in_code(capitalised) or facts.declares_type(capitalised):
        return False
    classes = (each for file in facts.files_naming(own) for each in file.classes)
    types = (it.return_type for each in classes for it in each.methods if it.name == own)
    return not any(f".{each}".endswith(f".{capitalised}") for each in types)


def _beans_to_compare(semantics: Semantics) -> frozenset[str]:
    return names_to_compare(semantics, "beans", _declared_names(semantics))


@memoised
def _has_unseen_beans(semantics: Semantics) -> bool:
    if semantics.application.build or semantics.runtime is not Runtime.MAIN:
        return True
    # Forage and Camel JBang make beans out of properties.
    makers = ("forage.", "spring.", "quarkus.", "camel.datasource.")
    has_maker = any(key.startswith(makers) for key in semantics.properties.names)
    return has_maker or any(COMPUTED in name for name in semantics.bean_types)
