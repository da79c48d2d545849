"""Reads expressions, predicates and data formats: `simple("...")`, `.jq("...")`, `.json()`."""

from tree_sitter import Node

from kit.routes.java_dsl.scopes import Scope
from kit.routes.java_dsl.step_builder import StepBuilder, option_value
from kit.routes.java_dsl.syntax import Call, bare, field, parts
from kit.routes.java_dsl.values import class_literal, formatted_text, origin, text_of, type_of
from kit.routes.java_dsl.vocabulary import Vocabulary
from kit.routes.model import JAVA_CODE, JAVA_PREDICATE
from kit.sources.text import COMPUTED

_MAX_DEPTH = 20
_BUILDERS = {"Builder", "PredicateBuilder", "SimpleBuilder", "XPathBuilder", "SimpleExpression"}
_BUILDERS |= {"ExpressionBuilder"}
_LOGIC = {"and", "or", "not"}
_DATA_FORMATS = {"csvLazyLoad": "csv", "soap12": "soap"}

# The options that a data format's text arguments set.
_DATA_FORMAT_POSITIONS = {
    "beanio": ("mapping", "streamName", "encoding"),
    "custom": ("ref",),
    "dfdl": ("schemaUri",),
    "grok": ("pattern",),
    "jaxb": ("contextPath",),
    "smooks": ("smooksConfig",),
}
_LANGUAGES = {
    "bean": "method",
    "languageExpression": "language",
    "simpleExpression": "simple",
    "simpleF": "simple",
    "jsonpathWriteAsString": "jsonpath",
    "jsonpathUnpack": "jsonpath",
}


def expression_of(node: Node, scope: Scope, words: Vocabulary, depth: int = 0) -> StepBuilder:
    """Returns the language step for an argument such as `simple("...")` or `true`."""
    written, home = origin(node, scope)
    if home.file is not scope.file or depth > _MAX_DEPTH:
        return _code(node, scope)

    if written.type == "object_creation_expression":
        # An object that a variable holds may be changed by its setters.
        language = _created_language(written, home, words) if written == bare(node) else None
        return language or _code(node, scope)

    if written.type != "method_invocation":
        text = text_of(node, scope)
        return _code(node, scope) if text.value == COMPUTED else StepBuilder("constant", text, text)

    receiver, calls = home.file.chain(written)
    if not _is_camels(receiver, calls[0].name, home):
        return _code(node, scope)

    if calls[0].name == "expression" and not calls[0].arguments and len(calls) > 1:
        return _built_language(calls[1:], home, words) or _code(node, scope)

    language = language_of(calls[0], home, words)
    if language and (len(calls) > 1 or written != bare(node)):
        _allow_namespaces(language)
    if language and len(calls) == 1:
        return language
    return _code_around(language, calls, _code(node, scope), home, words, depth)


def _code_around(
    language: StepBuilder | None,
    calls: list[Call],
    code: StepBuilder,
    home: Scope,
    words: Vocabulary,
    depth: int,
) -> StepBuilder:
    """In `simple("${body}").isEqualTo(...)` the predicate is the code, not the Simple text."""
    code.children = [language] if language else []
    code.children += (_method_of_value(call, home) for call in calls[1:] if call.name == "method")
    for call in calls[1:] if language else calls:
        for argument in call.arguments:
            # Only the outermost variables are followed, since one may be shared many times over.
            value = origin(argument, home)[0] if depth == 0 else argument
            if value.type != "method_invocation":
                continue

            inner = expression_of(argument, home, words, depth + 1)
            if inner.name == JAVA_CODE:
                code.children += inner.children
            elif call.name in _LOGIC:
                code.add(StepBuilder(JAVA_PREDICATE, inner.at)).add(inner)
            else:
                code.add(inner)
    return code


def _created_language(creation: Node, scope: Scope, words: Vocabulary) -> StepBuilder | None:
    name, arguments = words.model_of_class(type_of(creation, scope)), field(creation, "arguments")
    call = Call(name or "", field(creation, "type"), parts(arguments))
    return language_of(call, scope, words) if len(call.arguments) == 1 else None


def _built_language(calls: list[Call], scope: Scope, words: Vocabulary) -> StepBuilder | None:
    """Reads the calls after `expression()`, such as `jsonpath("$.a").unpackArray(true).end()`."""
    first, *settings = calls
    name = _LANGUAGES.get(first.name, first.name)
    if name not in words.languages:
        return None

    language = language_of(first, scope, words) or StepBuilder(name, scope.file.name(first))
    options = words.options(name)
    _allow_namespaces(language)
    for call in settings:
        if call.name == "expression" and call.arguments:
            language.value = text_of(call.arguments[0], scope)
        elif call.name in options and options[call.name].kind == "attribute":
            language.set(options[call.name], call.at, call.arguments, scope)
    return language


def _method_of_value(call: Call, scope: Scope) -> StepBuilder:
    """Returns the step for `body().method("name")`, which goes through the bean language."""
    method = StepBuilder("method", scope.file.name(call))
    method.options["beanType"] = method.at.becomes(COMPUTED)
    return method


def _code(node: Node, scope: Scope) -> StepBuilder:
    return StepBuilder(JAVA_CODE, scope.file.text(node, ""))


def _is_camels(receiver: Node | None, method: str, scope: Scope) -> bool:
    if receiver is None:
        return not any(method in outer.methods for outer in scope.enclosing_classes)

    variable = scope.variable(receiver)
    if variable:
        return not variable.type or variable.type.endswith("RouteBuilder")
    return scope.file.word(receiver).rpartition(".")[2] in _BUILDERS


def language_of(call: Call, scope: Scope, words: Vocabulary) -> StepBuilder | None:
    """Returns the language that a call names, or None for a call like `exchange(e -> ...)`."""
    name = _LANGUAGES.get(call.name, call.name)
    at = scope.file.name(call)
    if name == "body" and not call.arguments:
        return StepBuilder("simple", at, scope.file.text(call.at, "${body}"))
    if name not in words.languages or not call.arguments:
        return None

    first, *others = call.arguments
    language = StepBuilder(name, at)
    if name == "method":
        set_bean(language, call.arguments, scope)
    elif name == "tokenize":
        # Camel makes the token a regular expression only when told to, by a second argument.
        language.options["token"] = text_of(first, scope)
        if others and others[0].type in ("true", "false"):
            language.options["regex"] = text_of(others[0], scope)
    elif name == "language" and others:
        language.options["language"] = text_of(first, scope)
        language.value = text_of(others[0], scope)
    elif call.name == "simpleF":
        typed = [argument for argument in others[:1] if argument.type == "class_literal"]
        language.value = formatted_text([first, *others[len(typed) :]], scope)
        _set_result_type(language, typed, scope)
    else:
        language.value = text_of(first, scope)
        _set_result_type(language, others, scope)
        if any(each.type != "class_literal" for each in others):
            _allow_namespaces(language)
    return language


def _allow_namespaces(language: StepBuilder) -> None:
    """Notes that code may give an XPath its namespaces, as an object that the model lacks."""
    if language.name == "xpath":
        language.options["namespacesRef"] = language.at.becomes(COMPUTED)


def _set_result_type(language: StepBuilder, arguments: list[Node], scope: Scope) -> None:
    for argument in arguments:
        if name := class_literal(argument, scope):
            language.options["resultType"] = scope.file.text(argument, name)


def set_bean(step: StepBuilder, arguments: list[Node], scope: Scope) -> None:
    """Reads the arguments of `bean` or `method`: a name, class or object, and then a method."""
    target = arguments[0]
    name = text_of(target, scope)
    bean_type = class_literal(target, scope) or type_of(target, scope)
    if scope.file.word(target) in ("this", "getClass()") and scope.enclosing_classes:
        bean_type = scope.qualified(scope.enclosing_classes[0].name)
    if name.value != COMPUTED or bean_type == "String":
        step.options["ref"] = name
    else:
        step.options["beanType"] = scope.file.text(target, bean_type or COMPUTED)

    if len(arguments) > 1 and "BeanScope" not in scope.file.word(arguments[1]):
        step.options["method"] = text_of(arguments[1], scope)


def data_format_of(call: Call, scope: Scope, words: Vocabulary) -> StepBuilder | None:
    """Reads the call after `marshal()`."""
    model = _DATA_FORMATS.get(call.name, call.name)
    if model not in words.data_formats:
        return None

    data_format = StepBuilder(model, scope.file.name(call))
    options = words.options(model)
    for name, argument in zip(_DATA_FORMAT_POSITIONS.get(model, ()), call.arguments, strict=False):
        if argument.type not in ("true", "false"):  # `jaxb(true)` sets `prettyPrint`.
            data_format.options[name] = text_of(argument, scope)

    for argument in call.arguments:
        if argument.type == "class_literal":
            for name in options.keys() & {"unmarshalType", "classType"}:
                data_format.options.setdefault(name, option_value(None, argument, scope))
        elif argument.type in ("field_access", "identifier"):
            for name in options.keys() & {"library", "type"}:
                value = option_value(options[name], argument, scope)
                if value.value in options[name].enum or value.value == COMPUTED:
                    data_format.options.setdefault(name, value)
    return data_format
