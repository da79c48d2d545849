"""Rules about what an exception handler sets, and that nobody gets."""

import re
from collections.abc import Iterator

from kit.routes.walk import Visit
from kit.semantics.flow.analysis import flow_of
from kit.semantics.flow.layout import Layout, layout_of
from kit.semantics.flow.names import Presence
from kit.semantics.model import Semantics
from kit.semantics.results import reads_the_body, result_of
from kit.semantics.step_order import leaves_the_body, steps_within
from kit.semantics.whole_application import BoundFile
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_NAMED_SETTERS = ("setHeader", "setProperty", "setVariable")


@rule("unhandled-reply", Level.WARNING)
def unhandled_reply(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """An `onException` prepares a reply, but doesn't mark the exception as handled.

    The caller gets the exception, or the status 500, and never the body that the handler set.
    A handler that sets an error status with `continued` is reported too: the route goes on.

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
        reply = result_of(layout.steps(handler), layout) or next(statuses, None)
        if reply := reply or _status_after(handler, layout)[0]:
            message = "this handler sets a reply, but the caller gets the exception instead"
            related = ((reply.step.at, "the reply is set here"),)
            yield Finding(handler.step.at, message, "set handled to true", related=related)


@also("unhandled-reply")
def refusal_that_goes_on(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for handler in file.named("onException"):
        layout = layout_of(file, semantics)
        switch = layout.child(handler, "continued")
        language = layout.language(switch) if switch else None
        if not (switch and language and language.step.value) or layout.child(handler, "handled"):
            continue
        setter, status = _status_after(handler, layout)
        if setter and language.step.value.value == "true" and status[:1] in ("4", "5"):
            message = f"this handler sets the status {status}, but continued lets the route go on"
            related = ((setter.step.at, "the status is set here"),)
            yield Finding(switch.step.at, message, "use handled", related=related)


def _status_after(handler: Visit, layout: Layout) -> tuple[Visit | None, str]:
    """Returns the step that sets the status, also in a called route, and its value if known."""
    flow = flow_of(layout.file, layout.semantics)
    end = flow.after(handler)
    entry = end.headers.get("CamelHttpResponseCode") if end else None
    if entry is None or entry.presence is not Presence.SET or entry.is_from_component:
        return None, ""
    return flow.step_of(entry.value.cause), entry.value.constant or ""


def _may_be_handled(handler: Visit, layout: Layout) -> bool:
    switches = filter(None, (layout.child(handler, name) for name in ("handled", "continued")))
    languages = (layout.language(each) for each in switches)
    return any(not it or not it.step.value or it.step.value.value != "false" for it in languages)


@also("discarded-result")
def default_after_the_end(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A handler that only sets what the route's steps read is meant to let them go on."""
    for handler in file.named("onException"):
        layout = layout_of(file, semantics)
        steps = [each for each in layout.steps(handler) if each.step.name != "log"]
        names = [
            each.step.options.get("name") for each in steps if each.step.name in _NAMED_SETTERS
        ]
        switch = layout.child(handler, "handled")
        if switch is None or handler.step.is_open or len(names) < len(steps):
            continue

        for name in filter(None, names):
            read = re.compile(
                rf"\$\{{(?:headers?|exchangeProperty|variable)\.{re.escape(name.value)}\}}"
            )
            own = {id(each) for each in steps_within(handler, layout)}
            others = (it for it in file.expressions if it.visit.route and id(it.visit) not in own)
            others = (each for each in others if each.visit.step.name != "log")
            if reader := next((each for each in others if read.search(each.text.value)), None):
                message = (
                    f"handled ends the route, so its steps never read this {quoted(name.value)}"
                )
                related = ((switch.step.at, "this ends it"), (reader.text, "this reads it"))
                yield Finding(name, message, "use continued", subject=name.value, related=related)
                break


@also("discarded-result")
def replaced_in_finally(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for clause in file.named("doFinally"):
        layout, block = layout_of(file, semantics), clause.parent
        first = next((it for it in layout.steps(clause) if not leaves_the_body(it, layout)), None)
        catch = layout.child(block, "doCatch") if block else None
        is_replacing = first and first.step.name == "setBody" and not reads_the_body(first, layout)
        earlier = [each for each in layout.steps(clause) if first and each.order < first.order]
        is_unused = is_replacing and all(each.step.name == "log" for each in earlier)
        if first and catch and is_unused and (result := result_of(layout.steps(catch), layout)):
            message = "doFinally always runs, so this replaces the body that doCatch has set"
            yield Finding(first.step.at, message, related=((result.step.at, "it is set here"),))
