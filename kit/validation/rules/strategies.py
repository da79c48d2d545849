"""Rules about the code of aggregation strategies."""

from collections.abc import Iterator

from kit.routes.effects import Part, Strategy
from kit.routes.walk import Visit
from kit.semantics.model import Semantics
from kit.validation.report import Level
from kit.validation.rule import Finding, also, rule

# `enrich` and `pollEnrich` give their strategy the original message, and never null.
_GATHERING = ("aggregate", "split", "multicast", "recipientList")
_OF_MESSAGE = (Part.BODY, Part.HEADER)


def _strategy(visit: Visit, semantics: Semantics) -> Strategy | None:
    if "aggregationStrategy" not in visit.step.options:
        return None
    from kit.semantics.java_types.code_effects import strategy_of  # It loads the Java parser.

    return strategy_of(visit, semantics)


@rule("null-old-exchange", Level.ERROR, only=_GATHERING)
def null_old_exchange(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    """An aggregation strategy has no case for the first message, whose old exchange is null.

    ```java wrong
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("direct:lines").split(body(), (sum, part) -> {
                sum.getMessage().setBody(sum.getMessage().getBody() + "+");
                return sum;
            }).to("log:line");
        }
    }
    ```
    ```java right
    import org.apache.camel.builder.RouteBuilder;

    public class Routes extends RouteBuilder {
        public void configure() {
            from("direct:lines").split(body(), (sum, part) -> {
                if (sum == null) return part;
                sum.getMessage().setBody(sum.getMessage().getBody() + "+");
                return sum;
            }).to("log:line");
        }
    }
    ```
    """
    strategy, step = _strategy(visit, semantics), visit.step
    advice = "return the new exchange if the old one is null"
    related = ((step.at, f"this {step.name} uses the strategy"),)
    if strategy and strategy.null_use:
        message = "the old exchange is null for the first message, so this fails"
        yield Finding(strategy.null_use, message, advice, related=related)
    elif strategy and strategy.returns_null_first:
        # `split` and the others then go on with the original message.
        level = None if step.name == "aggregate" else Level.WARNING
        message = "the strategy returns null for the first message, so it gathers nothing"
        yield Finding(strategy.returns_null_first, message, advice, level=level, related=related)


@also("discarded-result", only=(*_GATHERING, "enrich", "pollEnrich"))
def wrong_exchange_returned(visit: Visit, semantics: Semantics) -> Iterator[Finding]:
    strategy = _strategy(visit, semantics)
    later = strategy.later if strategy else None
    if strategy is None or later is None or later.writes:
        return

    related = [(visit.step.at, f"this {visit.step.name} uses the strategy")]
    related += [(later.returned, "it returns this")] if later.returned else []
    returned, other = ("old", "new") if later.keeps_old else ("new", "old")
    message = f"the strategy returns the {returned} exchange unchanged, and drops"
    advice = f"return the {other} exchange"

    # Camel copies the result onto the original exchange, whose properties and variables stay.
    changes = [it for it in later.dropped if it.part in _OF_MESSAGE and not it.is_removal]
    if changes:
        message += f" its change to the {other} one"
        yield Finding(changes[0].at, message, advice, related=tuple(related))
    elif visit.step.name in _GATHERING and strategy.old_reads and not later.keeps_old:
        message += " what it has gathered"
        yield Finding(strategy.old_reads[0].at, message, advice, related=tuple(related))
