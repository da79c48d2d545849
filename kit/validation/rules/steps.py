"""Rules about what a step must contain, according to the catalog's model of it."""

from collections.abc import Iterator

from kit.catalog_data.entries import Entry, Kind, Option
from kit.routes.model import JAVA_CODE, Step
from kit.routes.walk import Visit, is_language
from kit.semantics.model import Semantics
from kit.semantics.setting import required_options
from kit.semantics.step_content import has_parse_error, has_script, has_steps, may_take_later_steps
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, also, deprecated, rule
from kit.validation.unknown_names import unknown_name

# The catalog marks these as required, but Camel has a fallback.
_OPTIONAL = frozenset({("sort", "expression"), ("delay", "expression")})

# Camel has always refused a step without these, but only recent catalogs mark them as required.
_REQUIRED = {"aggregate": "aggregationStrategy", "idempotentConsumer": "idempotentRepository"}

# Without a `name`, these steps start but do nothing.
_STARTING_NAMELESS = frozenset(
    {"removeHeader", "removeProperty", "removeVariable", "convertHeaderTo", "convertVariableTo"}
)

# Camel requires nested steps in these. The models can't tell, as all mark `outputs` as required.
_NEED_STEPS = (
    "aggregate", "doTry", "filter", "idempotentConsumer", "intercept", "interceptFrom",
    "interceptSendToEndpoint", "loop", "multicast", "onCompletion", "pipeline", "resequence",
    "route", "split", "step",
)  # fmt: skip

_TOP_LEVEL_ONLY = ("onCompletion", "onException", "saga", "transacted")

_COMPLETIONS = (
    "completionFromBatchConsumer", "completionInterval", "completionPredicate", "completionSize",
    "completionSizeExpression", "completionTimeout", "completionTimeoutExpression",
)  # fmt: skip

# Steps that need at least one of several options or children, and how to say so.
_NEED_ONE_OF: dict[str, tuple[tuple[str, ...], str]] = {
    "aggregate": (_COMPLETIONS, "a completion option, such as 'completionSize'"),
    "bean": (("ref", "beanType"), "'ref' or 'beanType'"),
    "doCatch": (("exception",), "at least one exception"),
    "onException": (("exception",), "at least one exception"),
    "setHeaders": (("setHeader",), "at least one header"),
    "setVariables": (("setVariable",), "at least one variable"),
    "throwException": (("ref", "exceptionType"), "'exceptionType' or 'ref'"),
}


def _demands_something(model: Entry) -> bool:
    return any(each.required and each.kind != "value" for each in model.options.values())


@also("missing-key", when=_demands_something)
def missing_key(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    step, model = visit.step, visit.model
    if model is None or step.is_open:
        return

    required = {each.name: each for each in required_options(model)}
    if name := _REQUIRED.get(step.name):
        required[name] = model.options[name]

    for option in required.values():
        if option.name in step.options or (step.name, option.name) in _OPTIONAL:
            continue
        lacking = _lacking(step, option, semantics)
        if lacking and not has_parse_error(visit):
            # Only the EIPs check what they require. Data formats and REST often do without.
            is_eip = "eip" in model.label.split(",") or step.name == "deadLetterChannel"
            is_enforced = is_eip and step.name not in _STARTING_NAMELESS
            level = None if is_enforced or option.kind == "expression" else Level.WARNING
            yield Finding(step.at, f"{step.name} needs {lacking}", level=level, subject=option.name)


def _lacking(step: Step, option: Option, semantics: Semantics) -> str | None:
    if option.kind == "attribute":
        return f"'{option.name}'"

    # Before `transformDataType`, `transform` took data types in place of an expression.
    if option.kind == "expression" and "toType" not in step.options:
        for child in step.children:
            is_expression = is_language(semantics.catalog.entry(Kind.MODEL, child.name))
            is_expression |= child.name == JAVA_CODE
            if child.name == option.name or (is_expression and option.name == "expression"):
                return None
        return "an expression" if option.name == "expression" else f"a {option.name}"

    if option.name == "dataFormatType" and not step.children:
        return "a data format"
    has_choice = any(each.name in option.one_of for each in step.children)
    return "a load balancer" if option.name == "loadBalancerType" and not has_choice else None


@also("missing-key", only=[*_NEED_STEPS, *_NEED_ONE_OF, "log"])
def missing_content(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    step = visit.step
    if step.is_open or (step.name == "route" and visit.file.resource_kind == "Pipe"):
        return

    lacking = None
    names = [*step.options, *(child.name for child in step.children)]
    wanted, description = _NEED_ONE_OF.get(step.name, ((), ""))
    if wanted and set(wanted).isdisjoint(names) and not _may_complete_itself(step, semantics):
        lacking = description
    elif step.name in _NEED_STEPS and not has_steps(step, semantics):
        lacking = "at least one step"
    elif step.name == "log" and "message" in step.options and not step.options["message"].value:
        lacking = "a message"
    elif step.name == "onException" and set(names) <= {"exception", "id", "description"}:
        lacking = "steps, or an option such as 'handled'"

    if lacking and not has_parse_error(visit):
        # A route's steps are written under its `from`.
        at = next((child.at for child in step.children if child.name == "from"), step.at)
        level = Level.WARNING if may_take_later_steps(visit) else None
        yield Finding(at, f"{step.name} needs {lacking}", level=level, subject=step.name)


def _may_complete_itself(step: Step, semantics: Semantics) -> bool:
    """Returns whether an aggregate names a strategy that may decide when a group is complete."""
    strategy = step.options.get("aggregationStrategy")
    if strategy is None or strategy.value == COMPUTED or "org.apache.camel." in strategy.value:
        return False
    facts = semantics.facts_for(strategy)
    return facts.uses_name("canPreComplete") or facts.has_subclass("Predicate")


@also("misplaced-key", only=_TOP_LEVEL_ONLY)
def handler_within_step(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """The DSLs allow these among any steps, but Camel only at a route's top level."""
    outer = visit.parent.step if visit.parent else None
    if outer and visit.route and outer is not visit.route and outer.name not in _TOP_LEVEL_ONLY:
        name = visit.step.name
        message = f"'{name}' can't be in {outer.name}: it belongs among the route's own steps"
        yield Finding(visit.step.at, message, subject=name)


@also("missing-key", only=["templateBean"])
def template_bean_without_type(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """The model doesn't require it, since Java can give a supplier."""
    step = visit.step
    is_typed = has_script(step) or "type" in step.options or "beanType" in step.options
    if not is_typed and not step.is_open and not has_parse_error(visit):
        yield Finding(step.at, "bean needs 'type'", subject="type")


@rule("deprecated-step", Level.WARNING, when=lambda model: model.deprecated)
def deprecated_step(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """An EIP, a language or a data format is deprecated, so a later Camel version will remove it.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setBody:
              joor: '"hello"'
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setBody:
              java: '"hello"'
    ```
    """
    if model := visit.model:
        yield deprecated(visit.step.at, model.name, model, semantics.camel)


@rule("unknown-language", Level.ERROR, only=["language"])
def unknown_language(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """The bound Camel version has no language of this name.

    ```yaml wrong
    - from:
        uri: timer:tick
        steps:
          - setBody:
              language: {language: grovy, expression: "1 + 1"}
    ```
    ```yaml right
    - from:
        uri: timer:tick
        steps:
          - setBody:
              language: {language: groovy, expression: "1 + 1"}
    ```
    """
    name = visit.step.options.get("language")
    if name is None or not name.value.replace("-", "").isalnum():
        return
    is_known = semantics.catalog.entry(Kind.LANGUAGE, name.value)
    if not is_known and not semantics.declares(Kind.LANGUAGE, name.value):
        yield unknown_name(Kind.LANGUAGE, name, semantics)
