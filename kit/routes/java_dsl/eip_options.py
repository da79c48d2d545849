"""Reads the calls that set an option of a step, such as `completionSize(5)` or `roundRobin()`."""

from kit.routes.java_dsl.eip_arguments import set_redelivery, set_strategy
from kit.routes.java_dsl.expressions import expression_of
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.step_builder import StepBuilder
from kit.routes.java_dsl.syntax import Call
from kit.routes.java_dsl.values import text_of
from kit.routes.java_dsl.vocabulary import Vocabulary
from kit.routes.model import JAVA_CODE
from kit.sources.text import COMPUTED

# The methods whose option has another name in the model.
_RENAMED = {
    "completion": "completionPredicate",
    "onExceptionOccurred": "onExceptionOccurredRef",
    "onRedelivery": "onRedeliveryRef",
    "routeDescription": "description",
    "routeGroup": "group",
    "routeId": "id",
    "routeNote": "note",
    "routePolicy": "routePolicyRef",
    "streamCaching": "streamCache",
    "tracing": "trace",
    "useOriginalBody": "useOriginalMessage",
    "when": "onWhen",
}

# The methods without arguments that give an option a fixed value.
_FIXED = {
    "asyncDelayed": ("asyncDelayed", "true"),
    "concurrentRequestsMode": ("mode", "ConcurrentRequests"),
    "modeAfterConsumer": ("mode", "AfterConsumer"),
    "modeBeforeConsumer": ("mode", "BeforeConsumer"),
    "noAutoStartup": ("autoStartup", "false"),
    "noMessageHistory": ("messageHistory", "false"),
    "noStreamCaching": ("streamCache", "false"),
    "noTracing": ("trace", "false"),
    "syncDelayed": ("asyncDelayed", "false"),
    "totalRequestsMode": ("mode", "TotalRequests"),
}
_RESEQUENCER_OPTIONS = {"size": "batchSize", "timeout": "batchTimeout"}
_RESEQUENCER_MODES = {
    **dict.fromkeys(("allowDuplicates", "reverse", "size"), "batch"),
    **dict.fromkeys(("capacity", "comparator", "deliveryAttemptInterval", "rejectOld"), "stream"),
}


def refusal(step: StepBuilder, method: str, words: Vocabulary) -> tuple[str, str] | None:
    """Returns why Camel throws on this option after the step's earlier ones, and what to do."""
    names = [child.name for child in step.children]
    if step.name == "resequence" and (mode := _RESEQUENCER_MODES.get(method)):
        if (mode == "stream") != ("streamConfig" in names):
            return f"{method}() is only for a {mode} resequencer", f"call {mode}() first"
    elif step.name == "loadBalance" and _balancer_name(method, words):
        if any(_balancer_name(name, words) for name in names):
            return "this loadBalance already has a load balancer", "keep one of the two"
    elif "completionPredicate" in names and method in ("completion", "completionPredicate"):
        return "this aggregate already has a completion predicate", "join the two with or()"
    return None


def option_name(step: StepBuilder, method: str, words: Vocabulary) -> str | None:
    """Returns the option of the step's model that a method sets, if it sets one."""
    options = words.options(step.name)
    names = (method, _RENAMED.get(method), _FIXED.get(method, (None,))[0])
    return next((name for name in names if name in options), None)


def set_option(step: StepBuilder, call: Call, scope: Scope, words: Vocabulary) -> bool:
    """Returns whether the call sets an option of the step. Expressions are not read here."""
    if step.name == "loadBalance" and _set_load_balancer(step, call, scope, words):
        return True
    if step.name == "resequence" and _set_resequencer(step, call, scope, words):
        return True
    if step.name == "saga" and call.name == "option" and len(call.arguments) == 2:
        key = text_of(call.arguments[0], scope)
        option_step = step.add(StepBuilder("option", scope.file.name(call), key=key))
        option_step.add(expression_of(call.arguments[1], scope, words))
        return True

    name = option_name(step, call.name, words)
    if name is None:
        return step.name == "onException" and set_redelivery(step, call, scope, words)

    option = words.options(step.name)[name]
    if call.name in _FIXED and not call.arguments:
        step.options[name] = scope.file.text(call.at, _FIXED[call.name][1])
    elif name == "aggregationStrategy" and call.arguments:
        set_strategy(step, call.arguments[0], scope)
    elif option.type == "object" and option.kind == "attribute" and not call.arguments:
        step.options[name] = scope.file.text(call.at, COMPUTED)
    elif option.kind == "attribute" or name in ("compensation", "completion"):
        step.set(option, call.at, call.arguments, scope)

    # `completionSize` and `completionTimeout` take an expression as well as a number.
    if f"{name}Expression" in words.options(step.name) and call.arguments:
        language = expression_of(call.arguments[0], scope, words)
        if language.name not in ("constant", JAVA_CODE) or language.children:
            step.add(StepBuilder(f"{name}Expression", step.options.pop(name))).add(language)
    return True


def _balancer_name(method: str, words: Vocabulary) -> str | None:
    # Early releases name the models `failover` and `weighted`, without the suffix.
    kinds = words.options("loadBalance")["loadBalancerType"].one_of
    return next((each for each in (f"{method}LoadBalancer", method) if each in kinds), None)


def _set_load_balancer(step: StepBuilder, call: Call, scope: Scope, words: Vocabulary) -> bool:
    name = _balancer_name(call.name, words)
    if name is None:
        return False

    balancer = step.add(StepBuilder(name, scope.file.name(call)))
    arguments = call.arguments
    if call.name == "weighted":
        names = ("distributionRatio", "distributionRatioDelimiter")
        texts = (text_of(each, scope) for each in arguments[1:] or arguments)
        balancer.options.update(zip(names, texts, strict=False))
    elif call.name == "custom" and arguments:
        balancer.options["ref"] = text_of(arguments[0], scope)
    elif call.name == "sticky" and arguments:
        correlation = balancer.add(StepBuilder("correlationExpression", balancer.at))
        correlation.add(expression_of(arguments[0], scope, words))
    return True


def _set_resequencer(step: StepBuilder, call: Call, scope: Scope, words: Vocabulary) -> bool:
    """A resequencer is in batch mode unless `stream()` comes before its options."""
    at = scope.file.name(call)
    if call.name in ("batch", "stream"):
        step.add(StepBuilder(f"{call.name}Config", at))
        return True

    configs = [each for each in step.children if each.name in ("batchConfig", "streamConfig")]
    config = configs[-1] if configs else StepBuilder("batchConfig", at)
    options = words.options(config.name)
    name = call.name if call.name in options else _RESEQUENCER_OPTIONS.get(call.name, "")
    if name not in options or name == "id":
        return False

    config.set(options[name], call.at, call.arguments, scope)
    if not configs:
        step.add(config)
    return True
