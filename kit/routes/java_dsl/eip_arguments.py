"""Gives the positional arguments of an EIP's method the names that they have in the model."""

import re
from collections.abc import Callable

from tree_sitter import Node

from kit.routes.java_dsl.endpoints import endpoint_of, endpoint_step
from kit.routes.java_dsl.expressions import data_format_of, expression_of, set_bean
from kit.routes.java_dsl.receivers import CAMEL
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.step_builder import StepBuilder, option_value
from kit.routes.java_dsl.syntax import Call
from kit.routes.java_dsl.values import class_literal, elements, origin, text_of, type_of
from kit.routes.java_dsl.vocabulary import Vocabulary
from kit.routes.model import JAVA_CODE, STRATEGY_TYPE
from kit.sources.text import COMPUTED, Text

# For other EIPs, the arguments are the model's required attributes, and then its expression.
_POSITIONS = {
    "claimCheck": ("operation", "key", "filter"),
    "convertBodyTo": ("type", "charset"),
    "convertHeaderTo": ("name",),
    "convertVariableTo": ("name",),
    "interceptFrom": ("uri",),
    "multicast": ("aggregationStrategy", "parallelProcessing"),
    "pausable": ("consumerListener", "untilCheck"),
    "resumable": ("resumeStrategy",),
    "rollback": ("message",),
    "step": ("id",),
    "threads": ("poolSize", "maxPoolSize", "threadName"),
    "transacted": ("ref",),
    "transformDataType": (),
}

# The options that the arguments after an EIP's expression, or after its URI, set.
_LATER_POSITIONS = {
    "idempotentConsumer": ("idempotentRepository",),
    "recipientList": ("delimiter",),
    "routingSlip": ("uriDelimiter",),
}
_COMPLETING = re.compile(r"canPreComplete|implements[^{]*\bPredicate\b")
_NUMBERS = ("long", "int", "Long", "Integer")
_LOG_POSITIONS = ("loggingLevel", "logName", "marker")


def fill(step: StepBuilder, call: Call, scope: Scope, words: Vocabulary) -> bool:
    """Returns whether the expression or data format is still to come, as in `split().body()`."""
    if call.name == "loopDoWhile":
        step.options["doWhile"] = scope.file.text(call.at, "true")

    if step.name == "onException" and not call.arguments:
        step.add(StepBuilder("exception", step.at, step.at.becomes("java.lang.Exception")))

    if step.name in _READERS and call.arguments:
        _READERS[step.name](step, call.arguments, scope, words)
        return False

    options = words.options(step.name)
    has_expression = "expression" in options or "correlationExpression" in options
    required = [key for key, each in options.items() if each.required and each.kind == "attribute"]
    if has_expression:
        required = [name for name in required if name == "name"]

    names = _POSITIONS.get(step.name, required)
    for name, argument in zip(names, call.arguments, strict=False):
        if name != "charset" or argument.type not in ("true", "false"):
            step.options[name] = option_value(options.get(name), argument, scope)
    if step.name == "multicast" and call.arguments:
        set_strategy(step, call.arguments[0], scope)

    remaining = call.arguments[len(names) :]
    if not has_expression:
        return step.name in ("marshal", "unmarshal")
    if step.name == "aggregate":
        return _aggregate(step, remaining, scope, words)
    return not remaining or _add_expression(step, remaining, scope, words)


def _add_expression(
    step: StepBuilder, arguments: list[Node], scope: Scope, words: Vocabulary
) -> bool:
    """Returns whether an expression still follows, as in `recipientList(",").header("to")`."""
    language = expression_of(arguments[0], scope, words)
    is_text = (
        language.name == "constant" and origin(arguments[0], scope)[0].type == "string_literal"
    )

    if is_text and language.value and step.name == "recipientList":
        step.options["delimiter"] = language.value
        return True
    if is_text and language.value and step.name == "filter" and len(arguments) == 2:
        language = StepBuilder(
            "language", step.at, text_of(arguments[1], scope), language=language.value
        )
    step.add(language)

    for name, argument in zip(_LATER_POSITIONS.get(step.name, ()), arguments[1:], strict=False):
        step.options[name] = text_of(argument, scope)
    if step.name == "throttle" and len(arguments) == 2:
        correlation = step.add(StepBuilder("correlationExpression", step.at))
        correlation.add(expression_of(arguments[1], scope, words))
    elif step.name == "split" and len(arguments) == 2:
        if (second := text_of(arguments[1], scope)).value == COMPUTED:
            set_strategy(step, arguments[1], scope)
        else:
            step.options["delimiter"] = second
    return False


def _aggregate(step: StepBuilder, arguments: list[Node], scope: Scope, words: Vocabulary) -> bool:
    """Returns whether the correlation still follows."""
    if not arguments:
        return True

    correlation = expression_of(arguments[0], scope, words)
    step.add(StepBuilder("correlationExpression", correlation.at)).add(correlation)
    if len(arguments) > 1:
        set_strategy(step, arguments[1], scope)
    return False


def set_strategy(step: StepBuilder, argument: Node, scope: Scope) -> None:
    """Sets `aggregationStrategy`. A strategy may also decide when a group is complete."""
    name = step.options["aggregationStrategy"] = text_of(argument, scope)
    if step.name == "aggregate" and name.value == COMPUTED:
        step.is_open |= not _is_plain_strategy(*origin(argument, scope))

    # `AggregationStrategies.bean(Joiner.class, "join")` adapts a method of a plain class.
    if argument.type == "method_invocation" and "AggregationStrategies" in scope.file.word(
        argument
    ):
        call = scope.file.chain(argument)[1][-1]
        if call.name in ("bean", "beanAllowNull") and len(call.arguments) == 2:
            target, method = call.arguments
            if java_type := class_literal(target, scope) or type_of(target, scope):
                step.options[STRATEGY_TYPE] = scope.file.text(target, java_type)
                step.options["aggregationStrategyMethodName"] = text_of(method, scope)


def _is_plain_strategy(node: Node, scope: Scope) -> bool:
    """Returns whether the strategy's code is known, and has no say in when a group is complete."""
    if node.type in ("lambda_expression", "method_reference"):
        return True
    if node.type == "method_invocation":
        return scope.file.word(node).startswith("AggregationStrategies")

    name = type_of(node, scope)
    is_created = node.type == "object_creation_expression"
    code = [scope.file.word(node)]
    if declared := scope.find_class(name.replace("$", ".")) if name else None:
        code += [each.file.word(each.node) for each in declared.lineage]
        name = declared.library_superclass or CAMEL
        is_created |= declared.node.type == "class_declaration" and "abstract " not in code[1]
    return is_created and name.startswith(CAMEL) and not _COMPLETING.search(" ".join(code))


def set_redelivery(step: StepBuilder, call: Call, scope: Scope, words: Vocabulary) -> bool:
    """Returns whether the call sets an option of the step's redelivery policy."""
    option = words.options("redeliveryPolicy").get(call.name)
    if option is None:
        return False

    policy = next((child for child in step.children if child.name == "redeliveryPolicy"), None)
    policy = policy or step.add(StepBuilder("redeliveryPolicy", scope.file.name(call)))
    policy.set(option, call.at, call.arguments, scope)
    return True


def exchange_pattern(node: Node, scope: Scope) -> Text | None:
    name = scope.file.word(node).rpartition(".")[2]
    if name in ("InOnly", "InOut"):
        return scope.file.text(node, name)
    is_pattern = node.type == "identifier" and type_of(node, scope).endswith("ExchangePattern")
    return scope.file.text(node, COMPUTED) if is_pattern else None


def error_handler(call: Call, scope: Scope, words: Vocabulary) -> StepBuilder:
    """Reads a call such as `errorHandler(deadLetterChannel("...").maximumRedeliveries(3))`."""
    step = StepBuilder("errorHandler", scope.file.name(call))
    if (name := text_of(call.arguments[0], scope)).value != COMPUTED:
        step.add(StepBuilder("refErrorHandler", name, ref=name))

    written, home = origin(call.arguments[0], scope)
    if written.type != "method_invocation" or home.file is not scope.file:
        return step

    first, *settings = home.file.chain(written)[1]
    options = words.options(first.name)
    if first.name.endswith(("deadLetterChannel", "ErrorHandler")) and options:
        handler = step.add(StepBuilder(first.name, home.file.name(first)))
        if "deadLetterUri" in options and first.arguments:
            handler.options["deadLetterUri"] = endpoint_of(first.arguments[0], home, words)[0]
        for setting in settings:
            if setting.name in options and options[setting.name].kind == "attribute":
                handler.set(options[setting.name], setting.at, setting.arguments, home)
            elif setting.name == "retryWhile" and setting.arguments:
                condition = handler.add(StepBuilder(setting.name, home.file.name(setting)))
                condition.add(expression_of(setting.arguments[0], home, words))
            else:
                set_redelivery(handler, setting, home, words)
    return step


def _endpoint(step: StepBuilder, arguments: list[Node], scope: Scope, words: Vocabulary) -> None:
    step.options["uri"], step.parameters = endpoint_of(arguments[0], scope, words)


def _enrich(step: StepBuilder, arguments: list[Node], scope: Scope, words: Vocabulary) -> None:
    uri, step.parameters = endpoint_of(arguments[0], scope, words)
    language = expression_of(arguments[0], scope, words)
    is_expression = uri.value == COMPUTED and language.name != JAVA_CODE
    step.add(language if is_expression else StepBuilder("constant", uri, uri))

    # Only a timeout can stand before the strategy, and only flags after it.
    for argument in arguments[1:3]:
        strategy = text_of(argument, scope)
        is_number = strategy.value.lstrip("-")[:1].isdigit() or type_of(argument, scope) in _NUMBERS
        if not is_number and strategy.value not in ("true", "false"):
            step.options["aggregationStrategy"] = strategy


def _removal(step: StepBuilder, arguments: list[Node], scope: Scope, words: Vocabulary) -> None:
    """The patterns after the first are those to keep. They are joined as in YAML and XML."""
    step.options["pattern"], *kept = (text_of(each, scope) for each in arguments)
    if kept:
        step.options["excludePattern"] = kept[0].becomes(",".join(each.value for each in kept))


def _load_balancer(
    step: StepBuilder, arguments: list[Node], scope: Scope, words: Vocabulary
) -> None:
    step.add(StepBuilder("customLoadBalancer", step.at))


def _pipeline(step: StepBuilder, arguments: list[Node], scope: Scope, words: Vocabulary) -> None:
    for argument in elements(arguments, scope):
        step.add(endpoint_step("to", step.at, argument, scope, words))


def _log(step: StepBuilder, arguments: list[Node], scope: Scope, words: Vocabulary) -> None:
    if len(arguments) > 1:
        options = words.options("log")
        is_level = scope.file.word(arguments[0]).startswith("LoggingLevel.")
        is_language = not is_level and text_of(arguments[0], scope).value != COMPUTED
        names = ("logLanguage", *_LOG_POSITIONS) if is_language else _LOG_POSITIONS
        for name, argument in zip(names, arguments[:-1], strict=False):
            step.options[name] = option_value(options.get(name), argument, scope)
    step.options["message"] = text_of(arguments[-1], scope)


def _pairs(step: StepBuilder, arguments: list[Node], scope: Scope, words: Vocabulary) -> None:
    """`setHeaders` and `setVariables` take names and values in turn, or one map."""
    for name, value in zip(arguments[::2], arguments[1::2] or arguments, strict=False):
        setter = StepBuilder(step.name[:-1], scope.file.text(name), name=text_of(name, scope))
        step.add(setter).add(expression_of(value, scope, words))


def _exceptions(step: StepBuilder, arguments: list[Node], scope: Scope, words: Vocabulary) -> None:
    for argument in elements(arguments, scope):
        name = option_value(None, argument, scope)
        step.add(StepBuilder("exception", name, name))


def _throw(step: StepBuilder, arguments: list[Node], scope: Scope, words: Vocabulary) -> None:
    if len(arguments) == 2:
        step.options["exceptionType"] = option_value(None, arguments[0], scope)
        step.options["message"] = text_of(arguments[1], scope)


def _marshal(step: StepBuilder, arguments: list[Node], scope: Scope, words: Vocabulary) -> None:
    name = text_of(arguments[0], scope)
    if name.value != COMPUTED:
        step.add(StepBuilder("custom", name, ref=name))
        return

    # A class of Camel's model only names the data format, as `marshal().csv()` does.
    written, home = origin(arguments[0], scope)
    if created := words.model_of_class(type_of(arguments[0], scope)):
        data_format = step.add(StepBuilder(created, scope.file.text(arguments[0], created)))
        for option in words.options(created).keys() & {"library", "type"}:
            data_format.options[option] = scope.file.text(arguments[0], COMPUTED)
        return

    # The data format DSL: `dataFormat().csv().delimiter(",").end()`.
    calls = home.file.chain(written)[1] if home.file is scope.file else []
    if len(calls) > 1 and calls[0].name == "dataFormat":
        built = data_format_of(calls[1], home, words)
        if built:
            options = words.options(step.add(built).name)
            for call in calls[2:]:
                if call.name in options:
                    built.set(options[call.name], call.at, call.arguments, home)


_READERS: dict[str, Callable[[StepBuilder, list[Node], Scope, Vocabulary], None]] = {
    "bean": lambda step, arguments, scope, _: set_bean(step, arguments, scope),
    "doCatch": _exceptions,
    "enrich": _enrich,
    "loadBalance": _load_balancer,
    "log": _log,
    "marshal": _marshal,
    "onException": _exceptions,
    "pipeline": _pipeline,
    "poll": _endpoint,
    "pollEnrich": _enrich,
    "removeHeaders": _removal,
    "removeProperties": _removal,
    "setHeaders": _pairs,
    "setVariables": _pairs,
    "throwException": _throw,
    "toD": _endpoint,
    "unmarshal": _marshal,
    "wireTap": _endpoint,
}
