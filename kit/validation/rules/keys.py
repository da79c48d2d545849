"""Rules about expressions that must differ between messages, or be the same for some."""

import re
from collections.abc import Iterator

from kit.routes.walk import Expression
from kit.semantics.model import Semantics
from kit.sources.text import COMPUTED
from kit.validation.report import Level
from kit.validation.rule import Finding, also, quoted, rule

_UNIQUE = re.compile(r"\$\{(?:exchangeId|id|uuid(?:\([^()]*\))?)\}")


def _is_constant(expression: Expression) -> bool:
    """A constant with `${` has a finding of its own."""
    return not re.search(f"[$#{COMPUTED}]|resource:", expression.text.value)


@rule("ineffective-key", Level.WARNING, only=["simple", "constant"])
def ineffective_key(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    """The key of `aggregate` or `idempotentConsumer` differs for every message, or never differs.

    ```yaml
    - beans:
        - name: seen
          type: org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository
    ```
    ```yaml wrong file=orders.camel.yaml
    - from:
        uri: direct:orders
        steps:
          - idempotentConsumer: {simple: orderId, idempotentRepository: seen, steps: [log: New]}
    ```
    ```yaml right file=orders.camel.yaml
    - from:
        uri: direct:orders
        steps:
          - idempotentConsumer: {header: orderId, idempotentRepository: seen, steps: [log: New]}
    ```
    """
    text, holder = expression.text, expression.visit.parent
    is_correlation = holder is not None and holder.step.name == "correlationExpression"
    owner = holder.parent if holder and is_correlation else holder
    name = owner.step.name if owner and expression.visit.step.value else ""
    if name not in ("aggregate", "idempotentConsumer") or is_correlation != (name == "aggregate"):
        return

    # A broker's message id can come twice.
    unique = _UNIQUE.search(text.value) if expression.language == "simple" else None
    if unique and (name == "aggregate" or unique[0] != "${id}") and not _may_repeat(expression):
        effect = "every group has one message" if is_correlation else "no duplicate is ever found"
        message = f"{quoted(unique[0])} differs for every message, so {effect}"
        yield Finding(text.part(*unique.span()), message, "use a key from the message")
    elif name == "idempotentConsumer" and _is_constant(expression):
        message = f"the key is always {quoted(text.value)}, so only the first message gets through"
        yield Finding(text, message, "use a key from the message")


def _may_repeat(expression: Expression) -> bool:
    """Whether a step around it may bring one message to the expression again."""
    around = expression.visit.parent
    while around and around.step.name not in ("loop", "split", "onException"):
        around = around.parent
    return around is not None


@also("endless-route", only=["simple", "constant"])
def router_without_end(expression: Expression, semantics: Semantics) -> Iterator[Finding]:
    router = expression.visit.parent
    if router and router.step.name == "dynamicRouter" and _is_constant(expression):
        message = "dynamicRouter repeats until its expression gives null, which this never does"
        yield Finding(expression.text, message, "use to or routingSlip", level=Level.WARNING)
