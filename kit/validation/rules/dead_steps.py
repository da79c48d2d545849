"""Rules about steps and branches that no message can reach."""

import re
from collections.abc import Iterator

from kit.routes.code_records import Use
from kit.routes.model import JAVA_CODE
from kit.routes.walk import Visit
from kit.semantics.conditions import ORDERINGS, TEXT_TESTS, Condition, condition_of
from kit.semantics.flow.layout import Layout, layout_of
from kit.semantics.flow.uses import written_uses
from kit.semantics.java_sources import value_uses
from kit.semantics.links import address_of
from kit.semantics.model import Semantics
from kit.semantics.step_order import earlier_steps, leaves_the_body
from kit.semantics.whole_application import BoundFile, bound_file
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_NUMBER = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,9})?")
_OTHER_OUTPUTS = ("outputType", "outputHeader", "noop")
_MAX_COMPARED = 50


@rule("unreachable-step", Level.WARNING)
def step_after_the_end(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """No message can reach a step, a branch or a handler.

    A step may follow `stop`, `rollback` or `throwException`. An earlier `when` or `doCatch` may
    take every message that a later one is for. Of two `onException` for one class, the last wins.

    ```yaml wrong
    - from:
        uri: direct:orders
        steps:
          - choice:
              when:
                - {simple: "${header.total} > 100", steps: [to: "log:large"]}
                - {simple: "${header.total} > 1000", steps: [to: "log:huge"]}
    ```
    ```yaml right
    - from:
        uri: direct:orders
        steps:
          - choice:
              when:
                - {simple: "${header.total} > 1000", steps: [to: "log:huge"]}
                - {simple: "${header.total} > 100", steps: [to: "log:large"]}
    ```
    """
    # A test often puts a failure before the steps of a copied route.
    in_tests = file.file.source.path in semantics.properties.tests
    for end in file.named("stop", "rollback", *(() if in_tests else ["throwException"])):
        block = end.parent
        if block is None or block.step.is_open or end.disabled or file.file.errors:
            continue
        later = [it for it in layout_of(file, semantics).steps(block) if it.order > end.order]
        name = later[0].step.name if later else "stop"
        if name == "stop" or block.step.name in ("multicast", "loadBalance"):
            continue
        if end.step.name == "stop" or not semantics.facts_for(end.step.at).has_name("continued"):
            message = f"no message gets to this step, because of the {end.step.name} before it"
            related = ((end.step.at, "every message ends here"),)
            yield Finding(later[0].step.at, message, related=related)


@also("unreachable-step", only=["idempotentConsumer"])
def branch_for_skipped_duplicates(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    if "skipDuplicate" in visit.step.options or visit.step.is_open:
        return
    for use in written_uses(bound_file(visit.file, semantics), semantics):
        test = use.visit.parent
        test = test.parent if test and test.step.name == JAVA_CODE else test
        is_filter = test is not None and test.step.name == "filter" and test.parent is visit
        if use.name.value == "CamelDuplicateMessage" and is_filter:
            message = "no duplicate gets to this filter, because idempotentConsumer skips it"
            yield Finding(use.name, message, "set skipDuplicate to false")


@also("unreachable-step")
def shadowed_branch(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    for choice in file.named("choice"):
        layout = layout_of(file, semantics)
        branches = [it for it in layout.children(choice) if it.step.name == "when"]
        if len(branches) < 2 or choice.step.is_open:
            continue

        earlier: list[tuple[Visit, Condition]] = []
        for branch in branches:
            if branch.disabled or (condition := condition_of(branch, layout)) is None:
                continue
            recent = earlier[-_MAX_COMPARED:]
            if first := next((it for it, other in recent if _implies(condition, other)), None):
                message = f"the when at line {first.step.at.line} takes all messages for this one"
                advice = "put the narrower test first"
                related = ((first.step.at, "the wider test"),)
                yield Finding(branch.step.at, message, advice, related=related)
            earlier.append((branch, condition))


def _implies(later: Condition, earlier: Condition) -> bool:
    if later == earlier or later.left != earlier.left:
        return later == earlier
    if test := TEXT_TESTS.get(earlier.operator):
        is_narrower = later.operator in ("==", earlier.operator) or earlier.operator == "contains"
        is_text = later.operator == "==" or later.operator in TEXT_TESTS
        return is_narrower and is_text and test(later.right, earlier.right)

    holds = ORDERINGS.get(earlier.operator)
    if holds is None or not all(map(_NUMBER.fullmatch, (later.right, earlier.right))):
        return False
    is_alike = later.operator == "==" or later.operator[:1] == earlier.operator[0]
    bound, other = float(later.right), float(earlier.right)
    return is_alike and (holds(bound, other) or (bound == other and later.operator in "<>"))


@also("unreachable-step")
def rows_tested_for_null(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A select that finds no row gives an empty list."""
    if not file.of_component("sql"):
        return

    layout = layout_of(file, semantics)
    in_code = value_uses(file, semantics, Use.NULL_TEST)
    places = {(each.at.line, each.at.column) for each in in_code if each.at.value == "body"}
    for branch in file.named("when", "filter"):
        test = language.step if (language := layout.language(branch)) else branch.step
        is_simple = test.value and re.fullmatch(r"\$\{body\} [=!]= null", test.value.value.strip())
        if not is_simple and (test.at.line, test.at.column) not in places:
            continue

        owner = branch.parent if branch.step.name == "when" and branch.parent else branch
        earlier = (it for it in earlier_steps(owner, layout) if not leaves_the_body(it, layout))
        for source in layout.endpoints(next(earlier, branch))[:1]:
            query = source.value_of("query") if source.scheme == "sql" else None
            is_list = not source.partial and not any(map(source.value_of, _OTHER_OUTPUTS))
            if query and is_list and query.value.lstrip().lower().startswith("select"):
                message = "the body is never null here: a select without rows gives an empty list"
                related = ((source.uri.scheme, "the body is a List from here"),)
                yield Finding(test.at, message, "${body.size()} == 0", related=related)


@rule("endless-route", Level.ERROR)
def endless_route(file: BoundFile, semantics: Semantics) -> Iterator[Finding]:
    """A route sends every message to its own `direct:` endpoint, so it never ends.

    ```yaml wrong
    - from: {uri: "direct:orders", steps: [log: Received, to: "direct:orders"]}
    ```
    ```yaml right
    - from: {uri: "direct:orders", steps: [log: Received, to: "log:orders"]}
    ```
    """
    own = {
        id(each.endpoint.visit.route): address_of(each)
        for each in file.of_component("direct")
        if each.endpoint.visit.step.name == "from"
    }
    for endpoint in file.of_component("direct"):
        visit, address = endpoint.endpoint.visit, address_of(endpoint)
        route = visit.parent
        if visit.step.name != "to" or route is None or route.step is not visit.route:
            continue
        if address is None or COMPUTED in address or address != own.get(id(route.step)):
            continue

        layout = layout_of(file, semantics)
        earlier = (each for each in layout.steps(route) if each.order < visit.order)
        # Any other step may end the message, by a condition or by an exception.
        is_certain = all(_only_sets(each, layout) for each in earlier)
        if is_certain and not route.step.is_open and not file.named("interceptSendToEndpoint"):
            message = f"the route from {quoted(address)} sends every message to itself"
            yield Finding(endpoint.endpoint.uri, message, subject=address)


def _only_sets(visit: Visit, layout: Layout) -> bool:
    is_plain = visit.step.name in ("setBody", "transform") or leaves_the_body(visit, layout)
    return is_plain and visit.step.name != "validate"
