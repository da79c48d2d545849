"""The modules that steps, Simple functions and properties need without naming them."""

import re
from collections.abc import Iterator
from functools import cache, partial

from kit.catalog_data import requirements
from kit.catalog_data.entries import Kind
from kit.project.binding import Runtime
from kit.record import Record
from kit.routes.model import REST_VERBS
from kit.routes.simple.model import Simple
from kit.routes.simple.parser import parse_simple
from kit.routes.walk import Role, Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.model import Semantics
from kit.semantics.simple_texts import SIMPLE_LANGUAGES, file_settings, simple_of
from kit.semantics.whole_application import BoundFile, WholeApplication, part_with, per_file
from kit.sources.text import COMPUTED, Text
from kit.workspace.query_group import memoised

_FILE_EXPRESSIONS = ("fileName", "move", "moveFailed", "preMove", "idempotentKey")

# The functions in which Camel finds a path of getters or keys, and leaves it to the bean language.
_OGNL = re.compile(
    r"(?:in\.)?body[.?\[]|(?:exchange|camelContext)\.|exception\.(?!(?:message|stacktrace)$)"
    r"|(?:mandatoryBody|body|message)As\([^)]*\)[.?\[]"
    r"|(?:(?:in\.)?headers?|variables?|exchangeProperty)(?:\.[\w:-]+|\[[\w'-]+\])\??[.\[]"
)


class ModuleUse(Record, frozen=True):
    user: str
    """What needs the module, in the words of a message."""

    at: Text
    modules: tuple[str, ...]
    """Any one of them will do. The first is the usual one."""

    visit: Visit | None = None
    """None for a property."""

    is_sure: bool = True
    """Whether Camel fails without the module whenever it loads the step."""

    is_choice: bool = False
    """Whether the user has to choose among the modules, so that no fix can."""


def module_uses(whole: WholeApplication, semantics: Semantics) -> Iterator[ModuleUse]:
    for file in whole.with_steps:
        yield from _uses_in(file, semantics)
    yield from _rest_uses(semantics)
    if semantics.runtime is Runtime.MAIN:
        yield from _uses_of_properties(whole, semantics)


@per_file
def _uses_in(file: BoundFile, semantics: Semantics) -> list[ModuleUse]:
    """Returns the uses in one file, without those that repeat an earlier one."""
    found = list(_uses_of_steps(file, semantics))
    for bound in file.endpoints:
        found += _uses_of_endpoint(bound, semantics)
    for each in file.expressions:
        if each.language in SIMPLE_LANGUAGES:
            found += _uses_of_simple(simple_of(each, semantics), each.text, each.visit)

    first: dict[object, ModuleUse] = {}
    for use in found:
        first.setdefault((use.modules, use.visit and use.visit.disabled), use)
    return list(first.values())


def _uses_of_steps(file: BoundFile, semantics: Semantics) -> Iterator[ModuleUse]:
    for visit in file.named(*requirements.MODULE_OF_STEP):
        step = visit.step
        # Under `beans`, and in a template, `bean` declares a bean and doesn't call one.
        if step.name != "bean" or not step.options.keys().isdisjoint(("ref", "beanType")):
            yield ModuleUse(step.name, step.at, (requirements.MODULE_OF_STEP[step.name],), visit)

    breakers = ["resilience4j", "microprofile-fault-tolerance"]
    if semantics.runtime is Runtime.QUARKUS:
        breakers.reverse()
    on_main = semantics.runtime is Runtime.MAIN
    for visit in file.named("circuitBreaker"):
        yield ModuleUse(visit.step.name, visit.step.at, tuple(breakers), visit, is_choice=on_main)

    for visit in file.with_option("scriptLanguage"):
        name = visit.step.options["scriptLanguage"]
        if language := semantics.catalog.in_camel(Kind.LANGUAGE, name.value):
            yield ModuleUse(name.value, name, (language.artifact_id.removeprefix("camel-"),), visit)


def _uses_of_endpoint(bound: BoundEndpoint, semantics: Semantics) -> Iterator[ModuleUse]:
    if bound.component is None or bound.scheme in semantics.bean_types:
        return

    name, at, visit = bound.component.name, bound.uri.scheme, bound.endpoint.visit
    facts, role = semantics.facts_for(at), bound.endpoint.role
    on_main = semantics.runtime is Runtime.MAIN
    is_rest_client = name in ("rest", "rest-openapi") and role is Role.PRODUCER
    if name == "cron" and not facts.uses_name("CronService"):
        yield ModuleUse("cron", at, ("quartz", "spring"), visit, is_choice=on_main)
    elif name == "platform-http" and on_main and not facts.uses_name("PlatformHttpEngine"):
        engines = ("platform-http-main", "platform-http-vertx")
        yield ModuleUse(name, at, engines, visit, is_choice=True)
    elif name == "rest" and role is Role.CONSUMER and _needs_server(at, semantics):
        yield ModuleUse(name, at, requirements.HTTP_SERVERS, visit, is_choice=True)
    elif is_rest_client and not facts.uses_name("RestProducerFactory"):
        yield ModuleUse(name, at, requirements.HTTP_CLIENTS, visit, is_choice=True)

    scheduler = bound.value_of("scheduler")
    if scheduler and scheduler.value in ("quartz", "spring") and role is Role.CONSUMER:
        yield ModuleUse(f"scheduler={scheduler.value}", scheduler, (scheduler.value,), visit)

    for setting in file_settings(bound, _FILE_EXPRESSIONS):
        if "${" in setting.value.value:
            simple = parse_simple(setting.value.value, semantics.catalog)
            yield from _uses_of_simple(simple, setting.value, visit)


def _uses_of_simple(simple: Simple, text: Text, visit: Visit) -> Iterator[ModuleUse]:
    for function in simple.functions:
        at = text.part(function.start, function.end)
        content = at.value.partition("{")[2].removesuffix("}")
        if _OGNL.match(content):
            yield ModuleUse("OGNL in Simple", at, ("bean",), visit)
        elif module := _module_of_function(content):
            yield ModuleUse(f"the Simple function {function.name}", at, (module,), visit)


def _module_of_function(written: str) -> str | None:
    modules = requirements.MODULE_OF_FUNCTION
    return next((module for start, module in modules.items() if written.startswith(start)), None)


def _needs_server(at: Text, semantics: Semantics) -> bool:
    """Quarkus's `rest` brings its own server, and one that is named is needed as a component."""
    facts = semantics.facts_for(at)
    is_supplied = facts.uses_name("RestConsumerFactory") or facts.sets_option("rest.component")
    return semantics.runtime is not Runtime.QUARKUS and not is_supplied


@memoised
def _rest_uses(semantics: Semantics) -> list[ModuleUse]:
    part = part_with(semantics, ("rest", "restConfiguration", *REST_VERBS))
    return list(_uses_of_rest(part, semantics))


def _uses_of_rest(whole: WholeApplication, semantics: Semantics) -> Iterator[ModuleUse]:
    rests = whole.named("rest")
    if not rests:
        return

    shared = cache(partial(_configured_for_rests, whole, semantics))

    def configured(option: str, visit: Visit) -> Text | None:
        own = _own_option(option, visit, semantics)
        return own or shared(option, semantics.in_tests(visit.step.at))

    is_named = any("component" in it.step.options for it in whole.named("restConfiguration"))
    for visit in rests:
        at, facts = visit.step.at, semantics.facts_for(visit.step.at)
        if not is_named and _needs_server(at, semantics):
            yield ModuleUse("rest", at, requirements.HTTP_SERVERS, visit, is_choice=True)

        server = None if is_named else configured("component", visit)
        entry = server and semantics.catalog.in_camel(Kind.COMPONENT, server.value)
        if server and entry and server.value not in semantics.bean_types:
            module = entry.artifact_id.removeprefix("camel-")
            is_always_set = semantics.properties.effective("camel.rest.component", None) is not None
            yield ModuleUse(server.value, server, (module,), visit, is_always_set)

        path = configured("apiContextPath", visit)
        if path and path.value and not facts.uses_name("RestApiProcessorFactory"):
            yield ModuleUse(
                "apiContextPath", path, ("openapi-java",), visit, path.value != COMPUTED
            )

    for visit in whole.named(*REST_VERBS):
        mode = configured("bindingMode", visit)
        for kind, default in (("json", "jackson"), ("xml", "jaxb")):
            if mode is None or kind not in mode.value.lower().split("_"):
                continue
            chosen = configured(f"{kind}DataFormat", visit)
            name = chosen.value if chosen else default
            entry = semantics.catalog.in_camel(Kind.DATA_FORMAT, name)
            is_set_by_code = semantics.facts_for(mode).uses_name(f"set{kind.title()}DataFormat")
            if entry and not is_set_by_code and not semantics.declares(Kind.DATA_FORMAT, name):
                # Without its JSON data format Camel starts, and fails the messages that it binds.
                is_sure = kind == "xml" or not {"type", "outType"}.isdisjoint(visit.step.options)
                module = entry.artifact_id.removeprefix("camel-")
                yield ModuleUse(f"{kind.upper()} binding", mode, (module,), visit, is_sure)


def _own_option(option: str, visit: Visit, semantics: Semantics) -> Text | None:
    """Returns the value that a verb has, or the `rest` around it."""
    for holder in filter(None, (visit, visit.parent)):
        if text := holder.step.options.get(option):
            return semantics.resolve(text, holder)[0].text
    return None


def _configured_for_rests(
    whole: WholeApplication, semantics: Semantics, option: str, in_tests: bool
) -> Text | None:
    """Returns COMPUTED if the configurations differ."""
    values = [
        semantics.resolve(each.step.options[option], each)[0].text
        for each in whole.named("restConfiguration")
        if option in each.step.options
    ]
    values += [
        each.setting.value
        for each in whole.properties
        if each.setting
        and (each.setting.owner.name, each.setting.option.name) == ("camel.rest", option)
    ]
    values = [it for it in values if in_tests or not semantics.in_tests(it)]
    if len({each.value for each in values}) > 1:
        return values[0].becomes(COMPUTED)
    return next(iter(values), None)


def _uses_of_properties(whole: WholeApplication, semantics: Semantics) -> Iterator[ModuleUse]:
    for each in whole.properties:
        setting, key = each.setting, each.entry.key
        if not setting or setting.option.name != "enabled" or setting.value.value != "true":
            continue
        if module := requirements.MODULE_OF_PROPERTY_GROUP.get(setting.owner.name):
            is_sure = semantics.properties.effective(key.value, None) is each.entry
            yield ModuleUse(key.value, key, (module,), is_sure=is_sure)
