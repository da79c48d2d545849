"""Answers what a step contains, for the rules that look for missing content."""

from collections.abc import Iterator

from kit.catalog_data.entries import Kind
from kit.routes.definitions import HANDLERS
from kit.routes.model import Dsl, ParseErrorKind, RouteFile, Step
from kit.routes.walk import Visit, is_set_to
from kit.semantics.model import Semantics
from kit.sources.text import Text

_INLINING_SWITCHES = ("nlineRoutes", "inline-routes", "INLINE_ROUTES", "INLINEROUTES")
_NOT_STEPS = frozenset({"from", "onWhen", "doCatch", "doFinally", "errorHandler", *HANDLERS})


def namespace_prefixes(visit: Visit, semantics: Semantics) -> frozenset[str] | None:
    """Returns the prefixes that an XPath step can use, or None if they can't all be known."""
    facts = semantics.facts_for(visit.step.at)
    # Properties and beans can declare them for every expression.
    if facts.sets_option("language.xpath.namespaces") or facts.uses_name("XPathLanguage"):
        return None
    if visit.file.is_compiled and facts.calls("setNamespaces"):
        return None

    keys = [each.options.get("key") for each in visit.step.children if each.name == "namespace"]
    prefixes = [key.value for key in keys if key and "{{" not in key.value]
    is_known = len(prefixes) == len(keys) and "namespacesRef" not in visit.step.options
    # The XML reader leaves out `xsi`, which nearly every file declares for its schema.
    return frozenset((*prefixes, "xsi")) if is_known and not has_parse_error(visit) else None


def idle_handlers(file: RouteFile, semantics: Semantics) -> Iterator[tuple[Text, str]]:
    """Yields each handler that has no route beside it, and the word for what holds it."""
    for builder in file.builders:
        name = builder.name.value
        if not builder.idle_handlers or (name and semantics.facts.has_subclass(name)):
            continue
        if not semantics.facts.uses_name("setRouteCollection"):
            yield from ((at, "builder") for at in builder.idle_handlers)

    # A top-level `errorHandler` is left out, since YAML gives it to the whole context.
    names = {step.name for step in file.steps}
    is_declarative = not file.is_compiled and not file.errors
    if is_declarative and names.isdisjoint(("route", "rest", "routeTemplate")):
        yield from ((step.at, "file") for step in file.steps if step.name in HANDLERS)


def has_script(bean: Step) -> bool:
    return "script" in bean.options or any(each.name == "script" for each in bean.children)


def is_step(step: Step, semantics: Semantics) -> bool:
    model = semantics.catalog.entry(Kind.MODEL, step.name)
    if model is None or step.name in _NOT_STEPS:
        return False
    # Of the elements that can stand among steps, only EIPs can be disabled.
    return "disabled" in model.options


def has_steps(block: Step, semantics: Semantics) -> bool:
    """A route's `transacted` or `policy` only wraps other steps, so it doesn't count alone."""
    return any(
        has_steps(child, semantics)
        if block.name == "route" and child.name in ("policy", "transacted")
        else is_step(child, semantics)
        for child in block.children
    )


def may_take_later_steps(visit: Visit) -> bool:
    """In YAML, a doTry that has only its clauses takes the steps that follow it."""
    step = visit.step
    is_last = visit.parent is None or visit.parent.step.children[-1] is step
    has_clauses = step.name == "doTry" and bool(step.children)
    return has_clauses and visit.file.dsl is Dsl.YAML and not is_last


def has_parse_error(visit: Visit) -> bool:
    """Whether the reader has already complained about something that the step seems to hold."""
    start = visit.step.at.line
    later: list[int] = []
    around: Visit | None = visit
    while around and not later and visit.file.errors:
        siblings = around.parent.step.children if around.parent else visit.file.steps
        later = [each.at.line for each in siblings if each.at.line > start]
        around = around.parent
    end = min(later, default=2**31)
    errors = (it for it in visit.file.errors if it.kind is not ParseErrorKind.DEPRECATED_SYNTAX)
    return any(start <= error.at.line < end for error in errors)


def inlines_routes(visit: Visit, semantics: Semantics) -> bool:
    """Whether Camel moves the steps of a `direct:` route into the REST verb that sends to it."""
    model = semantics.catalog.entry(Kind.MODEL, "restConfiguration")
    option = model.options.get("inlineRoutes") if model else None
    is_default = option is not None and option.default_value == "true"
    facts = semantics.facts_for(visit.step.at)
    is_switched = facts.uses_name(*_INLINING_SWITCHES) or facts.has_text(*_INLINING_SWITCHES)
    return is_default and not is_switched


def is_switched_off(visit: Visit, semantics: Semantics) -> bool:
    """Whether a `disabled` or a precondition keeps Camel from building the step in any profile."""
    around: Visit | None = visit
    while around:
        step, parent = around.step, around.parent
        switches = [(step.options.get("disabled"), "true")]
        if step.name == "route":
            switches.append((step.options.get("precondition"), "false"))
        elif step.name == "when" and parent and is_set_to(parent.step, "precondition", "true"):
            switches += ((each.value, "false") for each in step.children if each.name == "simple")

        for text, off in switches:
            if text and all(it.text.value == off for it in semantics.resolve(text, around)):
                return True
        around = parent
    return False
