"""Runs the code behind a step on the sample: a processor, a bean, a lambda or a strategy."""

import re
from collections.abc import Iterator, Sequence

from kit.class_path.java_type import STRING, JavaType
from kit.features.scaffolds.samples.classes import converted
from kit.features.scaffolds.samples.java_expressions import NO_EXCHANGE, Code
from kit.features.scaffolds.samples.java_frames import Frame, Handle, Held, value_of
from kit.features.scaffolds.samples.languages import Languages, namespaces_in
from kit.features.scaffolds.samples.message import (
    ANY_KEY,
    UNKNOWN,
    Message,
    Value,
    exactly,
)
from kit.features.scaffolds.samples.paths import json_path, xml_path
from kit.features.scaffolds.samples.sample import Sample
from kit.routes.effects import PART_OF_ANNOTATION, Part
from kit.routes.java_code.expression_types import written_type
from kit.routes.java_code.functions import annotated_name, function_of
from kit.routes.java_code.steps import argument_at, call_at, called_name, next_call
from kit.routes.java_dsl.members import arguments_of, parameters_of
from kit.routes.java_dsl.origins import origin
from kit.routes.java_dsl.scopes import Bound, Scope
from kit.routes.java_dsl.syntax import ancestors, field, parts
from kit.routes.walk import Visit
from kit.semantics.bound_endpoint import BoundEndpoint
from kit.semantics.flow.analysis import state_before
from kit.semantics.java_types.bean_calls import (
    BeanCall,
    call_of_endpoint,
    call_of_step,
    name_and_arguments,
)
from kit.semantics.java_types.bean_effects import PROCESSOR, code_of, concrete_class
from kit.semantics.java_types.code_effects import named_code, remembered_call, strategy_class
from kit.semantics.java_types.method_choice import Operation, simple_name, supplied_type
from kit.semantics.java_types.sources import class_scope, open_file
from kit.semantics.java_types.type_system import TypeSystem
from kit.sources.text import COMPUTED, Text

_MAPS = {"Headers": Part.HEADER, "ExchangeProperties": Part.PROPERTY, "Variables": Part.VARIABLE}
_ROUTING = ("RecipientList", "RoutingSlip", "DynamicRouter")


class CodeSteps:
    def __init__(self, code: Code, types: TypeSystem, languages: Languages) -> None:
        self._code, self._types, self._languages = code, types, languages
        self._semantics = types.semantics

    def _file(self, at: Text) -> Scope | None:
        return open_file(at.source.path, self._semantics)

    def process(self, visit: Visit, message: Message) -> None:
        name, at = visit.step.options.get("ref"), visit.step.at
        code = None
        if name and COMPUTED not in name.value:
            code = named_code(name, "process", 1, self._semantics)
        elif (file := self._file(at)) and (call := call_at(at, file)):
            if arguments := arguments_of(call):
                code = function_of(arguments[0], "process")
            elif clause := next_call(call):
                self._clause(clause, message)
                return
        if code:
            self._code.call(code, [Handle(message)])
        else:
            message.loosen()

    def expression(self, at: Text, message: Message) -> Value:
        """Evaluates a lambda, or a chain of Camel's builders."""
        if (file := self._file(at)) is None:
            return UNKNOWN
        if (argument := None if at.value else argument_at(at, file)) is None:
            call = call_at(at, file)
            return self._clause(call, message) if call else UNKNOWN

        functions = (function_of(argument, it) for it in ("matches", "evaluate", "apply", "get"))
        if code := next(filter(None, functions), None):
            return value_of(self._code.call(code, [Handle(message)]))
        node, scope = origin(*argument)
        outer, self._code.message = self._code.message, message
        try:
            return value_of(self._code.evaluate(node, Frame(scope)))
        finally:
            self._code.message = outer

    def _clause(self, call: Bound, message: Message) -> Value:
        """Follows a call such as `body(Order.class, order -> ...)` or `message(it -> ...)`."""
        arguments, body = arguments_of(call), message.body
        if arguments and arguments[0].node.type == "class_literal":
            wanted = written_type(parts(arguments.pop(0).node)[0], call.scope)
            body = converted(body, wanted, self._types)
        is_body = called_name(call) in ("body", "bodyAs")
        if is_body and not arguments:
            return body
        if code := arguments and function_of(arguments[0], "apply"):
            given: list[Held] = [body, Handle(message, Part.HEADER)]
            return value_of(self._code.call(code, given if is_body else [Handle(message)]))
        message.loosen()
        return UNKNOWN

    def bean(
        self, visit: Visit, message: Message, endpoint: BoundEndpoint | None = None
    ) -> Value | None:
        """Returns the result of a bean's method, or None if the body stays."""
        semantics = self._semantics
        call = call_of_endpoint(endpoint, semantics) if endpoint else call_of_step(visit, semantics)
        return self._called(call, visit, message)

    def consume(self, annotation: Text, sender: Visit, message: Message) -> Value | None:
        """Follows the method that has this `@Consume`, like `bean`."""
        file, call = self._file(annotation), None
        node = file and file.file.node_at(annotation)
        for each in ancestors(node, file.node) if file and node else ():
            if file and each.type == "method_declaration":
                owner = file.at(each).enclosing_classes[0]
                method = file.file.text(field(each, "name"))
                call = BeanCall(owner.qualified(owner.name), annotation, method)
        return self._called(call, sender, message)

    def _called(self, call: BeanCall | None, visit: Visit, message: Message) -> Value | None:
        sample, semantics = message.body.sample, self._semantics
        types = state_before(visit, semantics).body.types
        if sample and sample.java_class:
            types = (JavaType(sample.java_class, is_exact=True),)
        elif not types and sample and sample.is_plain:
            types = (STRING,)
        bound = call and remembered_call(call, types, semantics)

        name = call and concrete_class(call, self._types)
        is_processor = name and PROCESSOR in self._types.hierarchy(name).names
        code = code_of(name, "process", 1, self._types) if name and is_processor else None
        if call and code and not call.method:
            self._code.call(code, [Handle(message)])
            return None
        if not call or not bound or not bound.choice.operations:
            message.loosen()
            return message.body

        operation = bound.choice.operations[0]
        written = call.method and name_and_arguments(call.method.value)
        code = self._code_of(bound.class_name, operation)
        given = [*((written and written[1]) or ()), *["*"] * len(operation.marks)]
        arguments = [
            self._argument(operation, at, given[at], code, message)
            for at in range(len(operation.marks))
        ]
        result = value_of(self._code.call(code, arguments)) if code else UNKNOWN
        is_routing = any(simple_name(each) in _ROUTING for each in operation.method.annotations)
        if len(bound.choice.operations) > 1 or code is None or is_routing:
            message.loosen()
            return message.body if operation.is_void else result.loosened()
        returned = self._types.type_of(operation.method, operation.owner)
        return None if operation.is_void else converted(result, returned, self._types)

    def _code_of(self, bean: str, operation: Operation) -> Scope | None:
        method = operation.method
        if code := code_of(bean, method.name, len(method.parameters), self._types):
            return code
        owner = class_scope(operation.owner.name, self._semantics)
        wanted = [JavaType(each).simple_name for each in method.parameter_types]
        for each in owner.overloads.get(method.name, ()) if owner else ():
            declared = (field(it, "type") for it in parameters_of(each))
            if owner and [owner.file.type_name(it).rpartition(".")[2] for it in declared] == wanted:
                return Scope(owner.file, each, owner)
        return None

    def _argument(
        self, operation: Operation, at: int, written: str, code: Scope | None, message: Message
    ) -> Held:
        parameter, mark = operation.method.parameters[at], operation.marks[at]
        source = simple_name(mark) if mark else supplied_type(parameter)
        text = code and mark and annotated_name(code, at, source or "")
        if source in ("Exchange", "Message", *_MAPS):
            return Handle(message, _MAPS.get(source or ""))

        value = UNKNOWN
        if "${" in written:
            value = self._languages.simple(written.strip("'\""), message)
        elif written != "*" and not written.endswith(".class"):
            value = UNKNOWN if written == "null" else self._languages.literal(written.strip("'\""))
        elif at == operation.body_index:
            value = message.body
        elif text and source in PART_OF_ANNOTATION:
            value = message.get(PART_OF_ANNOTATION[source or ""], text.value)
        elif text and source == "Simple":
            value = self._languages.simple(text.value, message)
        elif text and source == "JsonPath":
            value = json_path(message.body, text.value)
        elif text and source == "XPath":
            value = xml_path(message.body, text.value, namespaces_in(text.source)).loosened()
        wanted = self._types.type_of(parameter, operation.owner)
        if value.sample and "." not in parameter.type and parameter.type.islower():
            value.sample.insist_on_value()
        return converted(value, wanted, self._types)

    def by_converter(self, value: Value, wanted: JavaType) -> Value | None:
        sample, facts = value.sample, self._types.facts
        if sample is None or not (sample.is_plain or sample.java_class):
            return None
        source = JavaType(sample.java_class or "String").simple_name
        for owner in (each for file in facts.files_naming("Converter") for each in file.classes):
            for method in owner.methods:
                types = (method.return_type, *method.parameter_types[:1])
                names = [JavaType(each).simple_name for each in types]
                is_annotated = any(simple_name(each) == "Converter" for each in method.annotations)
                code = code_of(owner.name, method.name, len(method.parameters), self._types)
                if code and is_annotated and names == [wanted.simple_name, source]:
                    return value_of(self._code.call(code, [value]))

        for code in self._general_converters() if sample.is_plain else ():
            if wanted.simple_name in code.file.word(code.node):
                text = converted(value, STRING, self._types)
                return value_of(self._code.call(code, [UNKNOWN, UNKNOWN, text]))
        return None

    def _general_converters(self) -> Iterator[Scope]:
        """Yields each `convertTo` of a TypeConverterSupport, which is often anonymous."""
        sources = self._types.facts.sources_naming("TypeConverterSupport")
        for source in sorted(sources, key=lambda it: it.path):
            file = open_file(source.path, self._semantics)
            for found in re.finditer(rb"\bconvertTo\(", source.data):
                name = file and file.node.descendant_for_byte_range(found.start(), found.end() - 1)
                if file and name and name.parent and name.parent.type == "method_declaration":
                    yield Scope(file.file, name.parent, file.at(name.parent))

    def by_method(self, value: Value, name: str, written: str | None) -> Value | None:
        whole = value.sample
        sample = whole.items[0] if whole and whole.is_unwrapped else whole
        if whole is None or sample is None or not sample.java_class:
            return None
        given = (name_and_arguments(f"{name}({written or ''})") or ("", None))[1] or []
        for method in (name, f"get{name[0].upper()}{name[1:]}", f"is{name[0].upper()}{name[1:]}"):
            if code := code_of(sample.java_class, method, len(given), self._types):
                arguments = [self._languages.literal(each.strip("'\"")) for each in given]
                this = value.part(whole.only_item()) if whole.is_unwrapped else value
                result = value_of(self._code.call(code, arguments, this))
                return converted(result, written_type(field(code.node, "type"), code), self._types)
        return None

    def construct(self, parsed: Value) -> None:
        """Follows the compact constructors of the records that a data format has made."""
        for sample in list(parsed.sample.parts()) if parsed.sample else ():
            scope = class_scope(sample.java_class, self._semantics) if sample.java_class else None
            for member in scope.members if scope else ():
                if scope and member.type == "compact_constructor_declaration":
                    self._code.call(Scope(scope.file, member, scope), [], exactly(sample))

    def strategy_name(self, visit: Visit) -> str:
        """Returns the name of a strategy of Camel's own, in lower case."""
        return strategy_class(visit, self._semantics).lower()

    def aggregated(self, visit: Visit, old: Message | None, news: Sequence[Message]) -> Message:
        """Returns what the step's strategy makes of the messages, after an earlier one if given."""
        given = visit.step.options.get("aggregationStrategy")
        code = None
        if given and COMPUTED not in given.value:
            code = named_code(given, "aggregate", 2, self._semantics)
        elif given and (file := self._file(given)) and (argument := argument_at(given, file)):
            code = function_of(argument, "aggregate")

        if code is None or "aggregationStrategyMethodName" in visit.step.options:
            result = (old or news[-1]).copy()
            result.loosen()
            maker = self.strategy_name(visit)
            if "groupedbody" in maker or "flexible" in maker:
                result.body = exactly(Sample.made())
                result.body.put(ANY_KEY, news[0].body)
            elif "uselatest" in maker:
                result.body = news[-1].body.loosened()
            elif "useoriginal" not in maker and old is None:
                result.body = UNKNOWN
            return result

        for new in news:
            returned = self._code.call(code, [Handle(old) if old else NO_EXCHANGE, Handle(new)])
            old = returned.message if isinstance(returned, Handle) else old or new
            if not isinstance(returned, Handle):
                old.loosen()
        result = old or news[-1]
        if code.instance and any("onCompletion" in it.methods for it in code.instance.of.lineage):
            result.loosen()
        return result
