"""Reads endpoints from URIs and Endpoint DSL builders, and finds those used outside routes."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from kit.catalog_data.entries import Kind
from kit.routes.java_dsl.receivers import CAMEL, camel_type, is_builder, returned_type
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.step_builder import StepBuilder, option_value
from kit.routes.java_dsl.syntax import Annotation, Call, annotations_of, field
from kit.routes.java_dsl.values import formatted_text, marked_value, origin, text_of
from kit.routes.java_dsl.vocabulary import Vocabulary
from kit.routes.model import Parameter
from kit.routes.translation.declared_names import BLOCK_SUBJECT
from kit.sources.text import COMPUTED, Text

_NOT_OPTIONS = {"advanced", "basic", "getUri", "getRawUri", "resolve", "expr", "toString"}
_LOOK_UPS = {"endpoint", "getEndpoint"}
_MOCKS = {"Mock", "MockBean", "MockitoBean", "InjectMock", "Mocked"}
_MOCK_CALL = re.compile(rb"ock\s*\(")
_ASSIGNED = re.compile(rb"\b(\w++)\s*=\s*(?:\w+\.)*(?:mock|\w+Mock)\s*\($")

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


def endpoint_step(name: str, at: Text, node: Node, scope: Scope, words: Vocabulary) -> StepBuilder:
    uri, parameters = endpoint_of(node, scope, words)
    step = StepBuilder(name, at, uri=uri)
    step.parameters = parameters
    return step


def endpoint_of(node: Node, scope: Scope, words: Vocabulary) -> tuple[Text, tuple[Parameter, ...]]:
    written, home = origin(node, scope)

    # A block such as Kotlin's `apply` may give the endpoint more options.
    declarator = written.parent if home.file.translation else None
    holder = home.file.word(declarator and declarator.child_by_field_name("name"))
    if written.type == "method_invocation" and not holder.startswith(BLOCK_SUBJECT):
        home = home.shown_at(scope.file.text(node))
        receiver, calls = home.file.chain(written)
        if calls[-1].name in _LOOK_UPS and calls[-1].arguments:
            return text_of(calls[-1].arguments[0], home), ()

        if calls[0].name == "endpoints" and len(calls) > 1:
            calls = calls[1:]
        scheme = words.scheme(calls[0].name)
        if scheme and calls[0].arguments and _is_endpoint_dsl(receiver, calls[0].name, home):
            return _built(scheme, calls, home, words)
    return text_of(node, scope), ()


def _is_endpoint_dsl(receiver: Node | None, method: str, scope: Scope) -> bool:
    file = scope.file
    if receiver is not None:
        variable = scope.variable(receiver)
        owner = variable.type if variable else file.word(receiver)
        if variable and not owner:
            return b"EndpointRouteBuilder" in file.data
        return owner.endswith(("EndpointRouteBuilder", "StaticEndpointBuilders"))

    classes = scope.enclosing_classes
    if any(method in ancestor.methods for outer in classes for ancestor in outer.lineage):
        return False

    is_snippet = not classes
    imported = file.imported(method, static=True)
    return (
        is_snippet
        or any(".builder.endpoint." in path for path in imported)
        or any("EndpointRoute" in outer.library_superclass for outer in classes)
    )


def _built(
    scheme: str, calls: list[Call], scope: Scope, words: Vocabulary
) -> tuple[Text, tuple[Parameter, ...]]:
    file = scope.file
    component = words.catalog.entry(Kind.COMPONENT, scheme)
    options = component.options if component else {}

    # With two arguments, the first is the name under which the component is registered.
    *names, path = (marked_value(text_of(argument, scope)) for argument in calls[0].arguments)
    last_line = file.text(calls[0].arguments[-1], "").last_line
    start = replace(file.name(calls[0]), last_line=last_line)
    uri = start.with_injections(f"{names[0] if names else scheme}:{path}")

    parameters = []
    for call in calls[1:]:
        if call.name in _NOT_OPTIONS or not call.arguments:
            continue

        option = options.get(call.name)
        name = call.name
        if option and option.multi_value:
            is_pair = len(call.arguments) == 2
            key = text_of(call.arguments[0], scope).value if is_pair else COMPUTED
            name = option.prefix + key if option.prefix else name
        setting = option_value(option, call.arguments[-1], scope)
        parameters.append(Parameter(file.text(call.at, name), setting))
    return uri, tuple(parameters)


def annotated_endpoint(annotation: Annotation, scope: Scope) -> StepBuilder | None:
    name = _ANNOTATIONS.get(annotation.name)
    uri = annotation.values.get("value") or annotation.values.get("uri")
    written = scope.file.word(annotation.at)
    full_names = (written, *scope.file.imported(written))
    if name is None or uri is None or not any(each.startswith(CAMEL) for each in full_names):
        return None
    return StepBuilder(name, scope.file.text(annotation.at), uri=text_of(uri, scope))


def called_endpoints(
    receiver: Node | None, calls: list[Call], scope: Scope, words: Vocabulary
) -> Iterator[StepBuilder]:
    if not any(_METHODS.match(call.name) for call in calls):
        return

    owner = camel_type(receiver, scope) if receiver else ""
    if owner and receiver and _is_mock(receiver, scope):
        return
    if calls[0].name == "on" and scope.file.word(receiver).endswith("FluentProducerTemplate"):
        owner = "FluentProducerTemplate"

    for call in calls:
        if call.arguments and (name := _step_name(owner, receiver, call, scope)):
            at = scope.file.name(call)
            if call.name == "toF":
                yield StepBuilder(name, at, uri=formatted_text(call.arguments, scope))
                continue

            if scope.file.word(field(call.arguments[0], "name")) == "getDefaultEndpoint":
                continue  # That endpoint is read where the template gets it.

            # A fully computed argument is usually an Endpoint, which is read where it is created.
            step = endpoint_step(name, at, call.arguments[0], scope, words)
            if step.options["uri"].value != COMPUTED or name != "endpoint":
                yield step

        if owner != "FluentProducerTemplate" or not call.name.startswith(("with", "to", "on")):
            owner = returned_type(call.name, scope)


def _is_mock(receiver: Node, scope: Scope) -> bool:
    """Returns whether a variable holds a mock object, which resolves no URI."""
    variable = scope.variable(receiver)
    if variable is None:
        return False

    home = variable.scope
    if any(each.name in _MOCKS for each in annotations_of(variable.declaration, home.file)):
        return True
    code, name = home.file.data, variable.name.encode()
    mocks = _MOCK_CALL.finditer(code, home.node.start_byte, home.node.end_byte)
    assigned = (_ASSIGNED.search(code, max(0, it.start() - 200), it.end()) for it in mocks)
    return any(each and each[1] == name for each in assigned)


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
