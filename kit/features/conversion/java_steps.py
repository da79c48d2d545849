"""Completes the steps of a Java builder with what validation leaves as code."""

from msgspec.structs import replace
from tree_sitter import Node

from kit.features.conversion.java_expressions import (
    as_simple,
    clause_as_simple,
    full_name,
    literal_type,
    no_equivalent,
)
from kit.features.conversion.refusal import RefusedError
from kit.routes.definitions import STEP_NAMES
from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.syntax import bare, field, parts
from kit.routes.java_dsl.values import origin, text_of, type_of
from kit.routes.model import JAVA_CODE, Parameter, Step
from kit.sources.text import COMPUTED, INJECTION, Text

# The methods that set an option by their name alone.
_IMPLIED = {
    "csvLazyLoad": {"lazyLoad": "true"},
    "jsonpathUnpack": {"unpackArray": "true"},
    "jsonpathWriteAsString": {"writeAsString": "true"},
    "markRollbackOnly": {"markRollbackOnly": "true"},
    "markRollbackOnlyLast": {"markRollbackOnlyLast": "true"},
    "onFallbackViaNetwork": {"fallbackViaNetwork": "true"},
    "soap12": {"version": "1.2"},
}
_STRATEGIES = {
    "groupedBody": "GroupedBodyAggregationStrategy",
    "groupedExchange": "GroupedExchangeAggregationStrategy",
    "useLatest": "UseLatestAggregationStrategy",
    "useOriginal": "UseOriginalAggregationStrategy",
}
_SETTERS = ("setBody", "setHeader", "setProperty", "setVariable", "transform")


class Completion:
    def __init__(self, scope: Scope) -> None:
        """Takes the scope of the body of `configure()`."""
        self._scope, self._file = scope, scope.file
        self.translated: set[Node] = set()
        """The arguments, and the names of the calls, whose whole meaning is in the steps."""

        self.notes: dict[str, None] = {}

    def completed(self, step: Step, owner: str = "") -> Step:
        if step.name == JAVA_CODE:
            return self._code(step)
        if step.name == "constant" and (typed := self._constant(step, owner)):
            return typed

        options = {name: self._value(text, step, name) for name, text in step.options.items()}
        implied = _IMPLIED.get(step.at.value, {})
        options |= {name: step.at.becomes(value) for name, value in implied.items()}
        if step.name == "throwException" and not options:
            options = self._exception(step)

        return replace(
            step,
            name=STEP_NAMES.get((owner, step.name), step.name) if owner else step.name,
            options=options,
            value=step.value and self._value(step.value, step),
            parameters=tuple(
                Parameter(it.name, self._value(it.value, step)) for it in step.parameters
            ),
            children=tuple(self.completed(child, step.name) for child in step.children),
            is_open=False,
        )

    def _argument_at(self, at: Text) -> Node | None:
        """Returns the argument of a call that starts at a place."""
        node = self._file.node_at(Text("", at.source, at.line, at.column, at.last_line))
        start = node.start_byte if node else 0
        while node and node.parent and node.parent.start_byte == start:
            node = node.parent
        return node if node and node.parent and node.parent.type == "argument_list" else None

    def _arguments_of(self, step: Step) -> list[Node]:
        name = self._file.node_at(step.at)
        is_call = name and name.parent and name.parent.type == "method_invocation"
        return parts(field(name.parent, "arguments")) if name and name.parent and is_call else []

    def _code(self, step: Step) -> Step:
        if argument := self._argument_at(step.at):
            text = as_simple(argument, self._scope)
            self.translated.add(argument)
        elif (name := self._file.node_at(step.at)) and name.parent:
            call = self._file.chain(name.parent)[1][-1]
            text = clause_as_simple(call, self._scope)
            self.translated |= {call.at, *call.arguments}
        else:
            raise RefusedError("this code has no equivalent outside Java", step.at)

        self.notes["Expressions such as header(...).isEqualTo(...) are converted to Simple."] = None
        trim = {} if text == text.strip() else {"trim": step.at.becomes("false")}
        return Step("simple", step.at, trim, value=step.at.becomes(text))

    def _constant(self, step: Step, owner: str) -> Step | None:
        """Keeps the type of a constant that is not text, where that goes into the message."""
        arguments = self._arguments_of(step)
        if step.at.value != "constant" or len(arguments) != 1 or owner not in _SETTERS:
            return None

        if bare(arguments[0]).type == "null_literal":
            self.translated.add(arguments[0])
            return Step("simple", step.at, value=step.at.becomes("${null}"))
        if (name := literal_type(arguments[0], self._scope)) and step.value:
            options = {"resultType": step.at.becomes(name)}
            return Step("constant", step.at, options, value=self._value(step.value, step))
        if origin(arguments[0], self._scope)[0].type in ("class_literal", "character_literal"):
            raise no_equivalent(arguments[0], self._scope)
        return None

    def _exception(self, step: Step) -> dict[str, Text]:
        """Reads `throwException(new Some("text"))`. Other DSLs take the text as Simple."""
        [argument] = self._arguments_of(step) or [self._file.root]
        created, home = origin(argument, self._scope)
        texts = [text_of(each, home) for each in parts(field(created, "arguments"))]
        is_plain = len(texts) < 2 and not any({COMPUTED, "$"} & set(it.value) for it in texts)
        if not (_is_creation(created) and is_plain):
            raise no_equivalent(argument, self._scope)

        self.translated.add(argument)
        options = {"exceptionType": step.at.becomes(self._class_of(argument))}
        return options | ({"message": step.at.becomes(texts[0].value)} if texts else {})

    def _value(self, text: Text, step: Step, option: str = "") -> Text:
        if option == "beanType":
            self._check_bean(text)
        if COMPUTED not in text.value:
            argument = self._argument_at(text)
            if argument and (option == "beanType" or argument.type == "class_literal"):
                return text.becomes(full_name(text.value, argument, self._scope))
            return text

        marked = INJECTION.sub(
            lambda it: f"{{{{{':'.join(filter(None, it.groups()))}}}}}", text.injected
        )
        if marked and COMPUTED not in marked:
            self.notes["Injected properties are placeholders now."] = None
            return replace(text, value=marked, injected="")

        argument = self._argument_at(text)
        if argument is None:
            raise RefusedError(f"a value of this {step.name} is computed when the code runs", text)
        reference = self._class_reference(argument) if option not in ("", "uri") else None
        if reference is None:
            raise no_equivalent(argument, self._scope)
        self.translated.add(argument)
        return text.becomes(f"#class:{reference}")

    def _class_reference(self, argument: Node) -> str | None:
        """Returns the class of an object that Camel can create just as the code does."""
        written, home = origin(argument, self._scope)
        receiver, calls = home.file.chain(written)
        if home.file.word(receiver) == "AggregationStrategies" and len(calls) == 1:
            name = None if calls[0].arguments else _STRATEGIES.get(calls[0].name)
            return name and f"org.apache.camel.processor.aggregate.{name}"

        # An object in a variable may be shared, or changed by its setters.
        is_plain = written == bare(argument) and _is_creation(written)
        if not is_plain or parts(field(written, "arguments")):
            return None
        name = self._class_of(argument)
        self.notes[
            f"Camel creates {name}, so it must be public and have no enclosing instance."
        ] = None
        return name

    def _class_of(self, argument: Node) -> str:
        return full_name(type_of(argument, self._scope), argument, self._scope)

    def _check_bean(self, name: Text) -> None:
        """A class stands for the registry's only bean of that class, or else for a new one."""
        argument = self._argument_at(name)
        if argument is None or argument.type == "class_literal":
            return
        written = origin(argument, self._scope)[0]
        if self._scope.variable(written) and COMPUTED not in name.value:
            self.notes[
                f"Camel looks {name.value} up by its class, so only one bean may have it."
            ] = None
        elif self._class_reference(argument) is None:
            raise no_equivalent(argument, self._scope)
        self.translated.add(argument)


def _is_creation(node: Node) -> bool:
    is_anonymous = any(each.type == "class_body" for each in node.named_children)
    return node.type == "object_creation_expression" and not is_anonymous
