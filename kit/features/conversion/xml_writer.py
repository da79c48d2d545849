"""Writes steps as XML, in the order of the bound version's schema."""

import re
from collections.abc import Iterable, Iterator, Sequence

from kit.catalog_data import behaviours
from kit.catalog_data.catalog import Catalog
from kit.features.conversion.comparison import name_among
from kit.features.conversion.original import Comments
from kit.features.conversion.refusal import RefusedError
from kit.routes.definitions import HANDLERS, STEP_NAMES
from kit.routes.model import Step
from kit.routes.shape_errors import Family
from kit.routes.xml_dsl.grammar import APPLICATION, TEXT, Shape, grammar_of
from kit.routes.xml_dsl.steps import CAMEL_NAMESPACE
from kit.sources.text import Text

_ELEMENTS = {step: element for (_, element), step in STEP_NAMES.items()}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", "\r": "&#13;"})
_IN_ATTRIBUTE = _IN_TEXT | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
_INDENT = "    "

# Element order that the schemas require, and that the compiled grammar does not record.
_LEADING = {Family.RESEQUENCER: -2, Family.EXPRESSION: -1}
_IN_ANY_ORDER = frozenset({"get", "post", "put", "delete", "patch", "head"})


def write_xml(steps: Sequence[Step], comments: Comments, catalog: Catalog) -> str:
    writer = _Writer(comments, catalog)
    root = "routes" if all(step.name == "route" for step in steps) else "camel"
    schema = "xml-io" if catalog.release in behaviours.XML_IO_NAMESPACE else "spring"
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        *_comment(comments.heading, ""),
        f'<{root} xmlns="{CAMEL_NAMESPACE}{schema}">',
    ]

    application = writer.grammar.shapes[APPLICATION]
    for step in writer.in_schema_order(steps, application):
        lines += ["", *writer.element(step, "", application, _INDENT)]
    return "\n".join([*lines, "", *_comment(comments.rest(), _INDENT), f"</{root}>", ""])


class _Writer:
    def __init__(self, comments: Comments, catalog: Catalog) -> None:
        self.comments = comments
        self.grammar = grammar_of(catalog, spring=False)
        self.lacks = f"the XML DSL of Camel {catalog.version} has no"

    def element(self, step: Step, owner: str, around: Shape, indent: str) -> Iterator[str]:
        name = _ELEMENTS.get(step.name, step.name)
        shape = self._shape(step, owner, around)
        children = [child for child in step.children if child.name != "namespace"]
        attributes = [_declaration(each) for each in step.children if each.name == "namespace"]

        for option, text in sorted(step.options.items(), key=lambda each: each[0] != "id"):
            if attribute := name_among(shape.attributes, option):
                attributes.append(_attribute(attribute, text))
            elif option in shape.children and shape.children[option].shape == TEXT:
                children.append(Step(option, text, value=text))
            else:
                raise RefusedError(f"{self.lacks} '{option}' on {name}", text)

        yield from _comment(self.comments.before(step), indent)
        tag = " ".join([name, *attributes])
        if children:
            yield f"{indent}<{tag}>"
            for child in self.in_schema_order(children, shape):
                yield from self.element(child, name, shape, indent + _INDENT)
            yield f"{indent}</{name}>"
        elif step.value and step.value.value:
            yield f"{indent}<{tag}>{_content(step.value)}</{name}>"
        else:
            yield f"{indent}<{tag}/>"

    def _shape(self, step: Step, owner: str, around: Shape) -> Shape:
        name = _ELEMENTS.get(step.name, step.name)
        meaning = around.children.get(name) or (around.takes_steps and self.grammar.steps.get(name))
        if meaning:
            return self.grammar.shapes[meaning.shape]

        cause = f"{self.lacks} '{name}' " + (f"in {owner}" if owner else "at the top level")
        if not owner and name in (*HANDLERS, "errorHandler"):
            # A configuration with no id applies to all files. Naming one turns the others off.
            cause += ", and a routeConfiguration would change which routes have which handlers"
        raise RefusedError(cause, step.at)

    def in_schema_order(self, steps: Iterable[Step], shape: Shape) -> list[Step]:
        """Returns the step's own elements, and then its child steps in the order that they run."""
        names = list(shape.children)

        def rank(step: Step) -> int:
            name = _ELEMENTS.get(step.name, step.name)
            part = shape.children.get(name)
            if part and part.family in _LEADING:
                return _LEADING[part.family]
            if part is None or name in _IN_ANY_ORDER or (part.repeats and part.family):
                return len(names)
            return len(names) + 1 if name == "onFallback" else names.index(name)

        return sorted(steps, key=rank)


def _declaration(namespace: Step) -> str:
    prefix, address = namespace.options.get("key"), namespace.options.get("value")
    if not (prefix and address and re.fullmatch(r"[^\W\d][\w.-]*", prefix.value)):
        raise RefusedError("XML can't declare this namespace's prefix", namespace.at)
    return _attribute(f"xmlns:{prefix.value}", address)


def _attribute(name: str, text: Text) -> str:
    return f'{name}="{_writable(text).translate(_IN_ATTRIBUTE)}"'


def _content(text: Text) -> str:
    value = _writable(text)
    if "</" in value and "]]>" not in value and "\r" not in value:
        return f"<![CDATA[{value}]]>"
    return value.translate(_IN_TEXT).replace("]]>", "]]&gt;")


def _writable(text: Text) -> str:
    if found := _NOT_XML.search(text.value):
        raise RefusedError(f"XML can't hold the character U+{ord(found[0]):04X}", text)
    return text.value


def _comment(lines: list[str], indent: str) -> list[str]:
    lines = [re.sub("-(?=-)", "- ", _NOT_XML.sub("", line)) for line in lines]
    # Camel's modelines only count as comments of one line.
    if len(lines) < 3 or any(line.startswith("camel-k:") for line in lines):
        return [f"{indent}<!-- {line} -->" for line in lines if line]
    return [f"{indent}<!--", *(f"{indent}  {line}".rstrip() for line in lines), f"{indent}-->"]
