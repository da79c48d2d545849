"""Rules about a body that a route computes, and that Camel then throws away."""

from collections.abc import Iterator

from kit.routes.walk import Visit, is_set_to
from kit.semantics.flow.layout import Layout, layout_of
from kit.semantics.model import Semantics
from kit.semantics.results import is_code, reads_the_body, result_of
from kit.semantics.step_order import later_steps, steps_within
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, also, rule

_SETTERS = ("setBody", "transform")


@rule("discarded-result", Level.WARNING)
def discarded_parts(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A block ends by setting the body, but Camel throws that body away.

    Without an aggregation strategy, `split` goes on with the original message, and `multicast`
    with the result of its last branch. What the steps of `aggregate` or `onCompletion` compute is
    never the reply.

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
def discarded_after_the_reply(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for block in file.named("aggregate", "onCompletion"):
        layout, step = layout_of(file, semantics), block.step
        if is_set_to(step, "mode", "beforeconsumer") or file.file.errors:
            continue
        if (result := result_of(layout.steps(block), layout)) and not is_code(result):
            message = f"the steps of {step.name} end by setting a body that goes nowhere"
            is_late = step.name == "onCompletion"
            advice = "set the mode BeforeConsumer" if is_late else "send it to an endpoint"
            yield _finding(block, result, f"{message}: it is not the reply", advice)


def _has_no_strategy(visit: Visit) -> bool:
    step = visit.step
    return "aggregationStrategy" not in step.options and not step.is_open and not visit.file.errors


def _is_wanted(result: Visit, block: Visit, layout: Layout) -> bool:
    """A body that is cleared, or that a called route leaves, may be meant to be dropped."""
    language = layout.language(result)
    if language and language.step.value and language.step.value.value in ("", "null", "${null}"):
        return False
    is_within = any(each is result for each in steps_within(block, layout))
    if is_within and not is_code(result):
        return True

    for later in later_steps(block, layout):
        name = later.step.name
        if name == "marshal" or (name in _SETTERS and reads_the_body(later, layout)):
            return True
        if name in ("to", "toD", "route"):
            return not is_code(result)
        if name not in ("log", "setHeader", "convertBodyTo"):
            return False
    return False


def _finding(block: Visit, result: Visit, message: str, advice: str | None = None) -> Finding:
    advice = advice or "give it an aggregationStrategy"
    related = ((result.step.at, "the body is set here"),)
    return Finding(block.step.at, message, advice, subject=block.step.name, related=related)


@rule("unhandled-reply", Level.WARNING)
def unhandled_reply(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """An `onException` prepares a reply, but doesn't mark the exception as handled.

    The caller gets the exception, or the status 500, and never the body that the handler set.

    ```yaml wrong
    - onException:
        exception: [java.lang.Exception]
        steps: [setBody: {constant: Sorry}]
    - from: {uri: "direct:orders", steps: [to: "log:out"]}
    ```
    ```yaml right
    - onException:
        exception: [java.lang.Exception]
        handled: {constant: true}
        steps: [setBody: {constant: Sorry}]
    - from: {uri: "direct:orders", steps: [to: "log:out"]}
    ```
    """
    for handler in file.named("onException"):
        layout = layout_of(file, semantics)
        if handler.step.is_open or file.file.errors or _may_be_handled(handler, layout):
            continue

        names = ((it, it.step.options.get("name")) for it in layout.steps(handler))
        statuses = (it for it, name in names if name and name.value == "CamelHttpResponseCode")
        if reply := result_of(layout.steps(handler), layout) or next(statuses, None):
            message = "this handler sets a reply, but the caller gets the exception instead"
            related = ((reply.step.at, "the reply is set here"),)
            yield Finding(handler.step.at, message, "set handled to true", related=related)


def _may_be_handled(handler: Visit, layout: Layout) -> bool:
    switches = filter(None, (layout.child(handler, name) for name in ("handled", "continued")))
    languages = (layout.language(each) for each in switches)
    return any(not it or not it.step.value or it.step.value.value != "false" for it in languages)
