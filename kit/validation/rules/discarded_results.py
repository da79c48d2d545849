"""Rules about a body that a route computes, and that Camel then throws away."""

import re
from collections.abc import Iterator

from kit.routes.walk import Expression, Visit, is_set_to
from kit.semantics.flow.layout import Layout, layout_of
from kit.semantics.model import Semantics
from kit.semantics.results import only_computes, reads_the_body, result_of, route_from
from kit.semantics.step_order import later_steps, steps_within
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, also, rule

_READERS = ("setBody", "transform", "log")


@rule("discarded-result", Level.WARNING)
def discarded_parts(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A block ends by setting the body, but Camel throws that body away.

    Without an aggregation strategy, `split` goes on with the original message, and `multicast`
    with the result of its last branch. What the steps of `aggregate` or `onCompletion` compute is
    never the reply. Also reported are a text that a processor computes but doesn't set, a file that
    each part of a `split` overwrites, and a default that a handler sets before it ends the route.

    ```yaml wrong
    - from:
        uri: direct:names
        steps:
          - split:
              simple: "${body}"
              steps: [setBody: {simple: "Dear ${body}"}]
    ```
    ```yaml right
    - from:
        uri: direct:names
        steps:
          - split:
              simple: "${body}"
              steps: [setBody: {simple: "Dear ${body}"}, to: "log:letters"]
    ```
    """
    for split in filter(_has_no_strategy, file.named("split")):
        layout = layout_of(file, semantics)
        if (result := result_of(layout.steps(split), layout)) and _is_wanted(result, split, layout):
            message = "split has no aggregation strategy, so it goes on with the original body"
            yield _finding(split, result, f"{message}, and drops what its steps compute")


@also("discarded-result")
def discarded_branches(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for multicast in filter(_has_no_strategy, file.named("multicast")):
        layout = layout_of(file, semantics)
        results = filter(None, (result_of([it], layout) for it in layout.steps(multicast)[:-1]))
        if result := next((it for it in results if _is_wanted(it, multicast, layout)), None):
            message = "multicast gives each step its own copy, and has no aggregation strategy"
            yield _finding(multicast, result, f"{message}, so only the last result is kept")


@also("discarded-result")
def discarded_replies(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for block in filter(_has_no_strategy, file.named("recipientList")):
        layout = layout_of(file, semantics)
        routes = filter(None, (route_from(each, layout) for each in layout.endpoints(block)[:-1]))
        results = filter(None, (result_of(layout.steps(each), layout) for each in routes))
        if result := next((it for it in results if _is_wanted(it, block, layout)), None):
            message = "recipientList has no aggregation strategy, so only the last reply is kept"
            yield _finding(block, result, message)


@also("discarded-result")
def discarded_after_the_reply(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for block in file.named("aggregate", "onCompletion"):
        layout, step = layout_of(file, semantics), block.step
        if is_set_to(step, "mode", "beforeconsumer") or file.file.errors:
            continue
        if (result := result_of(layout.steps(block), layout)) and only_computes(result, layout):
            message = f"the steps of {step.name} end by setting a body that goes nowhere"
            is_late = step.name == "onCompletion"
            advice = "set the mode BeforeConsumer" if is_late else "send it to an endpoint"
            yield _finding(block, result, f"{message}: it is not the reply", advice)


@also("discarded-result", only=["simple", "constant"])
def result_of_script(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    parent, text = expression.visit.parent, expression.text.value
    if (
        parent
        and parent.step.name == "script"
        and not re.search(r"\(|bean:|\w\.\w+\.|body\.|resource:", text)
    ):
        message = "script drops the result of its expression, and this one does nothing else"
        yield Finding(parent.step.at, message, "use setBody or transform", subject="script")


@also("discarded-result", only=["process"])
def text_that_is_not_set(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    if not visit.file.is_compiled:
        return
    from kit.routes.java_code.processor_facts import dropped_text
    from kit.semantics.java_types.code_effects import read_code

    if at := read_code(dropped_text, visit.step.at, semantics):
        message = f"{at.value}() returns a new text, which the processor doesn't set as the body"
        related = ((visit.step.at, "the processor runs here"),)
        yield Finding(at, message, "pass it to setBody()", subject=at.value, related=related)


def _has_no_strategy(visit: Visit) -> bool:
    step = visit.step
    return "aggregationStrategy" not in step.options and not step.is_open and not visit.file.errors


def _is_wanted(result: Visit, block: Visit, layout: Layout) -> bool:
    """A body that is cleared, or that a called route leaves, may be meant to be dropped."""
    language = layout.language(result)
    if language and language.step.value and language.step.value.value in ("", "null", "${null}"):
        return False
    is_within = any(each is result for each in steps_within(block, layout))
    is_computed = only_computes(result, layout)
    if is_within and result.step.name not in ("bean", "process"):
        return True

    for later in later_steps(block, layout):
        name = later.step.name
        if name == "marshal" or (name in _READERS and reads_the_body(later, layout)):
            return True
        if name in ("to", "toD", "route", "process", "bean"):
            return is_computed
        if name not in ("log", "setHeader", "convertBodyTo"):
            return False
    return False


def _finding(block: Visit, result: Visit, message: str, advice: str | None = None) -> Finding:
    advice = advice or "give it an aggregationStrategy"
    related = ((result.step.at, "the body is set here"),)
    return Finding(block.step.at, message, advice, subject=block.step.name, related=related)
