"""Evaluates a route's expressions and predicates on the sample message."""

import re
from collections.abc import Callable
from itertools import pairwise

from kit.class_path.java_type import ANY, JavaType
from kit.features.scaffolds.samples.classes import TypesWithCode, converted
from kit.features.scaffolds.samples.message import (
    UNKNOWN,
    Message,
    Value,
    combined,
    constant,
    joined,
)
from kit.features.scaffolds.samples.paths import (
    comparison,
    element_as_document,
    json_path,
    member,
    separator_in,
    xml_path,
)
from kit.features.scaffolds.samples.run import Run
from kit.features.scaffolds.samples.sample import XML, Format
from kit.routes.effects import Part
from kit.routes.model import Step
from kit.routes.simple.model import Function
from kit.routes.simple.parser import parse_simple
from kit.secrets.masking import masked
from kit.semantics.flow.reads import PARTS, part_of
from kit.semantics.java_types.ognl import accesses
from kit.sources.source import Source
from kit.sources.text import COMPUTED

_OPERATORS = "==|!=~?|=~|[<>]=?|!?(?:contains|~~|regex|in|range|is|startsWith|endsWith)"
PREDICATE = re.compile(rf"(\$\{{.*?\}}) +({_OPERATORS}) +(.+)", re.DOTALL)
_FUNCTION = re.compile(r"\$\{(?:[^{}]|\{\{[^{}]*\}\})*\}")
PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}")
_NAMESPACE = re.compile(
    r"""(?:Namespaces|add)\("([\w-]+)",\s*"([^"]+)"|xmlns:([\w-]+)="([^"]+)\""""
)
_HARMLESS = re.compile(
    r"\$\{(body|(header|exchangeProperty|variable)\.[\w-]+|exception\.message|routeId|null)\}"
)

# Simple gives these a meaning, so the text around them is not copied.
_NOT_LITERAL = re.compile(rf"\\|\+\+|--|\?:| \? |[~?]>|\{{\{{|\$\{{|\$simple|{COMPUTED}|^resource:")


class Languages:
    def __init__(
        self,
        run: Run,
        types: TypesWithCode,
        with_parameters: Callable[[str], str],
        resolved: Callable[[str], str],
    ) -> None:
        """The two functions replace a template's parameters, and then also the known properties."""
        self._with_parameters = with_parameters
        self.addresses: list[str] = []
        """Those of the routes that other routes can call."""

        self._run = run
        self._types = types
        self._resolved = resolved

    def value(self, step: Step, message: Message, use: str) -> Value:
        """`use` is `predicate`, `split` or `value`."""
        text = step.value.value.strip() if step.value else ""
        options = {name: each.value for name, each in step.options.items()}
        body = message.body
        if source := options.get("source") or options.get("headerName"):
            kind, _, name = source.rpartition(":")
            part = {"property": Part.PROPERTY, "": Part.VARIABLE, **PARTS}.get(kind, Part.HEADER)
            body = message.get(Part.HEADER if "headerName" in options else part, name)

        if step.name in PARTS:
            value = message.get(PARTS[step.name], text)
        elif step.name in ("simple", "csimple"):
            value = (self.predicate if use == "predicate" else self.simple)(text, message)
        elif step.name == "constant":
            value = self.literal(text) if step.value and text == step.value.value else UNKNOWN
        elif step.name in ("jsonpath", "jq"):
            value = json_path(body, self._resolved(text))
            value = value.loosened() if step.name == "jq" else value
        elif step.name in ("xpath", "xquery"):
            value = xml_path(body, self._resolved(text), _namespaces(step), use == "split")
            is_text = options.get("resultType", "").endswith("String") or text.endswith(")")
            value = value if is_text or use != "value" else value.loosened()
        elif step.name == "tokenize":
            return self.tokenized(body, options, use)
        else:
            return UNKNOWN
        return self.converted(value, options["resultType"]) if "resultType" in options else value

    def converted(self, value: Value, written: str) -> Value:
        wanted = self._types.named(written)
        if wanted == ANY and not written.endswith("Object"):
            wanted = JavaType(written.removesuffix(".class"))
        return converted(value, wanted, self._types)

    def tokenized(self, body: Value, options: dict[str, str], use: str) -> Value:
        token = self._resolved(options.get("token", ","))
        if options.get("xml") == "true":
            return tokenized_xml(body, token.strip("<>"))
        is_pattern = options.get("regex") == "true" or "\\" in token
        parts = body.parsed(Format("separated", separator_in(token) if is_pattern else token))
        if use != "split":
            return parts
        is_grouped = "group" in options or "skipFirst" in options
        item = parts.each()._replace(is_parsed=False)
        return item.loosened() if is_grouped else item

    def literal(self, text: str) -> Value:
        written, resolved = self._with_parameters(text), self._resolved(text)
        if masked(written) != written or _NOT_LITERAL.search(resolved):
            return UNKNOWN
        value = constant(resolved)
        if value.sample and written != resolved:
            value.sample.placeholder = written
        return value

    def join(self, values: list[Value]) -> Value:
        """Joins texts. A value that completes an address prefers one that a route has."""
        for before, value in pairwise(values):
            start = re.search(r"\w+:[\w.-]*$", before.constant or "")
            if value.sample and start and start[0].startswith(("direct:", "seda:")):
                value.sample.is_key = True
            for each in self.addresses if start and value.sample else ():
                if start and value.sample and each.startswith(start[0]):
                    value.sample.prefer(each.removeprefix(start[0]))
        return joined(values)

    def simple(self, text: str, message: Message) -> Value:
        # Camel replaces the placeholders first, so one within a function is a part of it.
        text = _FUNCTION.sub(lambda it: PLACEHOLDER.sub(COMPUTED, self._resolved(it[0])), text)

        values, at = [], 0
        for function in parse_simple(text, self._types.semantics.catalog).functions:
            value = self._function(function, text, message)
            is_harmless = _HARMLESS.fullmatch(text, function.start, function.end)
            self._run.is_guess |= value.parts == (None,) and not is_harmless
            if function.depth == 0:
                values += [self.literal(text[at : function.start])] * (function.start > at)
                values.append(value)
                at = function.end
        values += [self.literal(text[at:])] * (at < len(text))

        if len(values) == 1:
            return values[0]
        if not values:
            return UNKNOWN
        is_plain = not re.search(r"\+\+|--|\?:| \? |[~?]>", text) and masked(text) == text
        return self.join(values) if is_plain else UNKNOWN

    def _function(self, function: Function, text: str, message: Message) -> Value:
        name, argument, end = function.name, function.argument, function.end - 1
        if (part := part_of(function)) and function.key:
            value = message.get(part, function.key)
            rest = text[function.key_start + len(function.key) : end].lstrip("'\"]")
        elif name in ("body", "bodyAs", "mandatoryBodyAs"):
            value = message.body
            rest = argument if name == "body" else "," + text[function.argument_start : end]
        elif name == "file":
            file = message.get(Part.HEADER, "CamelFileName")
            if argument in ("ext", "name.ext"):
                return file.parsed(Format("separated", ".")).item(1)
            return file.loosened() if argument in ("name", "onlyname") else UNKNOWN
        else:
            return self._lookup(name, argument, message)

        if rest.startswith(","):
            written, _, rest = rest[1:].partition(")")
            value = self.converted(value, written)
        for each in accesses(rest):
            if COMPUTED in each.name + (each.arguments or "") or "${" in each.name:
                return UNKNOWN
            if (
                called := None
                if each.is_index
                else self._types.by_method(value, each.name, each.arguments)
            ):
                value = called
            elif each.is_index:
                is_last = each.name.startswith("last")
                value = value.each() if is_last else member(value, "get", [each.name])
            elif each.arguments is None and each.name not in ("size", "length"):
                is_field = value.is_parsed and value.sample and not value.sample.java_class
                value = value.field(each.name) if is_field else member(value, each.name, [])
            else:
                written_arguments = re.findall(
                    r"'([^']*)'|\"([^\"]*)\"|([^,\s]+)", each.arguments or ""
                )
                value = member(value, each.name, ["".join(it) for it in written_arguments])
        return value

    def _lookup(self, function: str, argument: str, message: Message) -> Value:
        if function in ("jsonpath", "jq"):
            return json_path(message.body, argument).loosened()
        if function == "xpath":
            return xml_path(message.body, argument, {}).loosened()

        # A value that completes the key of a property prefers one that is defined.
        computed = re.match(r"([\w.-]+)(\$\{[^{}]*\})", argument)
        if (
            function == "properties"
            and computed
            and (part := self.simple(computed[2], message).sample)
        ):
            keys = (each.key.value for each in self._types.semantics.properties.entries())
            ends = (key.removeprefix(computed[1]) for key in keys if key.startswith(computed[1]))
            part.prefer(*(each.partition(".")[0] for each in ends))
        return UNKNOWN

    def predicate(self, text: str, message: Message) -> Value:
        # Simple applies && and || from left to right.
        first, *rest = re.split(r" +(&&|\|\|) +", text)
        value = self._comparison(first, message)
        for operator, right in zip(rest[:20:2], rest[1::2], strict=False):
            value = combined([value, self._comparison(right, message)], deciding=operator == "||")
        return value if len(rest) <= 20 else UNKNOWN

    def _comparison(self, text: str, message: Message) -> Value:
        found = PREDICATE.fullmatch(text.strip())
        if found is None:
            return self.simple(text.strip(), message)

        left, operator = self.simple(found[1], message), found[2]
        right = self._resolved(re.sub(r"""^(['"])(.*)\1$""", r"\2", found[3]))
        if "${" in right:
            return compared_values(left, operator, self.simple(right, message))
        is_unknown = operator.endswith("is") or "{{" in right or COMPUTED in right
        if left.sample:
            left.sample.is_inspected = True
        return UNKNOWN if is_unknown else comparison(left, operator, right)


def compared_values(left: Value, operator: str, right: Value) -> Value:
    """Compares with the value that the right side has so far."""
    operand = right.sample.value if right.sample and right.sample.is_plain else None
    if operand is None or right.is_length:
        return UNKNOWN
    is_fixed = right.constant is not None
    return comparison(left if is_fixed else left.loosened(), operator, operand)


def tokenized_xml(body: Value, tag: str) -> Value:
    document = body.parsed(XML)
    root = next(iter(document.sample.fields), f"{tag}s") if document.sample else ""
    return element_as_document(document.field(root).field(tag), document)


def namespaces_in(source: Source) -> dict[str, str]:
    return {each[0] or each[2]: each[1] or each[3] for each in _NAMESPACE.findall(source.text)}


def _namespaces(xpath: Step) -> dict[str, str]:
    declared = [each.options for each in xpath.children if {"key", "value"} <= each.options.keys()]
    return namespaces_in(xpath.at.source) | {
        each["key"].value: each["value"].value for each in declared
    }
