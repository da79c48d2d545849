"""Finds the endpoints that code uses outside any route: through templates and annotations."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from kit.routes.java_dsl.annotations import Annotation
from kit.routes.java_dsl.endpoints import endpoint_step
from kit.routes.java_dsl.receivers import camel_type, is_builder, returned_type
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.step_builder import StepBuilder
from kit.routes.java_dsl.syntax import Call
from kit.routes.java_dsl.values import formatted_text, text_of
from kit.routes.java_dsl.vocabulary import Vocabulary
from kit.sources.text import COMPUTED

_ANNOTATIONS = {"Produce": "to", "Consume": "from", "EndpointInject": "endpoint"}
_SENDS = re.compile(r"(?:async)?(?:[sS]end|[rR]equest)(?:Body)?(AndHeaders|AndHeader|AndProperty)?")
_ARGUMENTS_WITH_ENDPOINT = {None: 2, "AndHeaders": 3, "AndHeader": 4, "AndProperty": 4}
_STEPS = {
    ("ProducerTemplate", "setDefaultEndpointUri"): "to",
    ("FluentProducerTemplate", "to"): "to",
    ("FluentProducerTemplate", "toF"): "to",
    ("FluentProducerTemplate", "withDefaultEndpoint"): "to",
    ("CamelContext", "getEndpoint"): "endpoint",
    ("DefaultCamelContext", "getEndpoint"): "endpoint",
}
_METHODS = re.compile(
    "send|request|async|receive|toF?$|getEndpoint|getMockEndpoint|replaceFromWith|.*DefaultEndpoint"
)


def annotated_endpoint(annotation: Annotation, scope: Scope) -> StepBuilder | None:
    name = _ANNOTATIONS.get(annotation.name)
    uri = annotation.values.get("value") or annotation.values.get("uri")
    if name is None or uri is None or not annotation.is_camels(scope):
        return None
    return StepBuilder(name, scope.file.text(annotation.at), uri=text_of(uri, scope))


def called_endpoints(
    receiver: Node | None, calls: list[Call], scope: Scope, words: Vocabulary
) -> Iterator[StepBuilder]:
    if not any(_METHODS.match(call.name) for call in calls):
        return

    owner = camel_type(receiver, scope) if receiver else ""
    if calls[0].name == "on" and scope.file.word(receiver).endswith("FluentProducerTemplate"):
        owner = "FluentProducerTemplate"

    for call in calls:
        if call.arguments and (name := _step_name(owner, receiver, call, scope)):
            at = scope.file.name(call)
            if call.name == "toF":
                yield StepBuilder(name, at, uri=formatted_text(call.arguments, scope))
                continue

            # An argument that is all computed is mostly an Endpoint, found where it was made.
            step = endpoint_step(name, at, call.arguments[0], scope, words)
            if step.options["uri"].value != COMPUTED or name != "endpoint":
                yield step

        if owner != "FluentProducerTemplate" or not call.name.startswith(("with", "to", "on")):
            owner = returned_type(call.name, scope)


def _step_name(owner: str, receiver: Node | None, call: Call, scope: Scope) -> str | None:
    if owner == "ProducerTemplate" and (sends := _SENDS.fullmatch(call.name)):
        # Each method has a twin without the first argument, which uses the default endpoint.
        count = len(call.arguments) - (call.arguments[-1].type == "class_literal")
        return "to" if count >= _ARGUMENTS_WITH_ENDPOINT[sends[1]] else None
    if owner == "ConsumerTemplate" and call.name.startswith("receive"):
        return "poll"
    if call.name == "replaceFromWith" and is_builder(receiver, call.name, scope):
        return "endpoint"
    if call.name == "getMockEndpoint" and returned_type("context", scope):
        return "endpoint"
    return _STEPS.get((owner, call.name))
