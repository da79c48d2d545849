"""Tells Camel's own methods from the extension methods that Kotlin and Groovy add to a chain."""

import re
from functools import lru_cache

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind
from kit.routes.java_dsl.inlining import is_definition
from kit.routes.java_dsl.members import parameters_of
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import Call, field
from kit.routes.model import REST_VERBS
from kit.routes.translation.declared_names import BLOCK_RESULT, EXTENDED

# The fluent methods of camel-core-model's definitions and clauses, from Camel 4.6 to 4.22, that
# are named after no model and no option. A method that is missing here leaves its file unread.
_OTHER_METHODS = """
    accessCode application authorizationCode batch body clientCredentials collisionAvoidancePercent
    concurrentRequestsMode configure corsAllowCredentials corsHeaderProperty csvLazyLoad delayTime
    end endChoice endCircuitBreaker endDoCatch endDoTry endHeader endParam endParent
    endResponseHeader endResponseMessage endSecurityDefinition enrichWith exchange
    exchangeProperties failover fromF fromV handler headers inMessage inputTypeWithValidate
    javaClass jsonpathUnpack jsonpathWriteAsString loopDoWhile maximumRequests
    maximumRequestsPerPeriod modeAfterConsumer modeBeforeConsumer noAutoStartup noDelayer
    noMessageHistory noStreamCaching noTracing onExceptionOccurred onFallbackViaNetwork
    onRedelivery outputTypeWithValidate parameters params pollEnrichWith pollV random
    responseMessages routeDescription routeGroup routeNote routePolicy routeProperty
    sampleMessageFrequency simpleF size soap12 stream streamCaching syncDelayed
    templateOptionalParameter templateParameters toF toV tokenizePair tokenizeXML topic
    totalRequestsMode tracing typeClass validationLevelProperty verb weighted withCookie withHeader
    withQuery withScope add builder toString
"""

# Camel's methods of these names take no lambda, so one that is given a block is an extension.
_TAKE_NO_BLOCK = {"choice", "circuitBreaker", "doCatch", "doFinally", "doTry", "from", "intercept"}
_TAKE_NO_BLOCK |= {"log", "marshal", "onCompletion", "onException", "otherwise", "pipeline", "rest"}
_TAKE_NO_BLOCK |= {"restConfiguration", "routeConfiguration", "routeTemplate", "saga", "step", "to"}
_TAKE_NO_BLOCK |= {"toD", "unmarshal", *REST_VERBS}


def is_extension(call: Call, scope: Scope, catalog: Catalog) -> bool:
    """Camel's methods are named after a model or an option, set or get one, or are listed above."""
    if not scope.file.translation:
        return False

    has_block = any(argument.type == "lambda_expression" for argument in call.arguments[-1:])
    takes_only_predicate = call.name in ("filter", "when") and len(call.arguments) > 1
    if has_block and (call.name in _TAKE_NO_BLOCK or takes_only_predicate):
        return True

    accessed = re.sub("^(?:get|set|is)([A-Z])", lambda match: match[1].lower(), call.name)
    return _method_names(catalog).isdisjoint((call.name, accessed))


def is_read_elsewhere(extension: Call, scope: Scope) -> bool:
    """Returns whether the steps that an extension adds are in Kotlin code that kit reads."""
    if extension.name == BLOCK_RESULT:
        return True

    classes = (each for outer in scope.enclosing_classes for each in outer.supertypes)
    for owner in (*classes, *scope.static_holders(extension.name)):
        for method in owner.overloads.get(extension.name, ()):
            for first in parameters_of(method)[:1]:
                is_receiver = owner.file.word(field(first, "name")) == EXTENDED
                if is_receiver and is_definition(first, owner.file):
                    return True
    return False


def has_guessed_receiver(call: Call, scope: Scope) -> bool:
    """Returns whether a call in a block such as `with(x) { ... }` may go to a builder instead."""
    receiver = field(call.at.parent or call.at, "object")
    is_guessed = bool(scope.file.translation) and receiver.type == "parenthesized_expression"
    return is_guessed and scope.file.names_camel


@lru_cache(maxsize=8)
def _method_names(catalog: Catalog) -> frozenset[str]:
    def names_in_models() -> frozenset[str]:
        models = catalog.names(Kind.MODEL)
        entries = filter(None, (catalog.entry(Kind.MODEL, model) for model in models))
        return frozenset((*models, *(option for entry in entries for option in entry.options)))

    listed = frozenset(_OTHER_METHODS.split())
    return listed | catalog.derived("model-words", names_in_models, frozenset[str])
