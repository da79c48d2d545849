"""The slot at the cursor in XML that may be half typed, by the grammar of the bound version."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kit.features.editing.candidates import Candidate, Slot
from kit.features.editing.session import Document
from kit.features.editing.step_names import name_in_step
from kit.features.editing.typed_value import TypedValue
from kit.features.editing.values import placeholder_slot, step_value_slot
from kit.routes.definitions import STEP_NAMES
from kit.routes.xml_dsl.grammar import (
    APPLICATION,
    DEFINITION_LISTS,
    DEFINITIONS,
    GLOBAL,
    Child,
    Shape,
    grammar_of,
)

# A tag that lacks its end stops at the next tag.
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<![^>]*>?"
    r"""|<(?P<end>/?)(?:[\w.-]+:)?(?P<name>[\w.-]*)(?P<rest>(?:"[^"<]*"?|'[^'<]*'?|[^<>])*+)>?""",
    re.DOTALL,
)
_ATTRIBUTE = r"""([\w:.-]+)\s*=\s*(?:"[^"]*"|'[^']*')"""
_OPEN_VALUE = r"""([\w:.-]+)\s*=\s*(["'])(.*)"""
_ROOTS = ("camel", *DEFINITIONS, *DEFINITION_LISTS)
_WORD = r"[\w.-]*"


def xml_slot(document: Document, offset: int) -> Slot | None:
    text = document.text
    names, markup, text_start = _scan(text, offset)
    if markup is None or markup[0].startswith("<![CDATA["):
        start = markup.start() + len("<![CDATA[") if markup else text_start
        after = re.split(r"<|\]\]>", text[offset:], maxsplit=1)[0]
        closers = ("]]>" if markup else "") + "".join(f"</{name}>" for name in names[-1:])
        value = TypedValue(offset, text[start:offset], after, (closers,), "routeTemplate" in names)
        return _Place(document, names).text_slot(value)

    if markup["name"] is None or markup["end"]:
        return None
    if not markup["rest"]:
        value = TypedValue(offset, markup["name"], text[offset:])
        return value.slot(value.before, _WORD, _Place(document, names).children)

    whole = _MARKUP.match(text, markup.start()) or markup
    place = _Place(document, [*names, markup["name"]])
    unfinished = re.sub(_ATTRIBUTE, "", markup["rest"])
    if opened := re.search(_OPEN_VALUE, unfinished, re.DOTALL):
        name, quote, before = opened.groups()
        after = re.split(f"[{quote}<]", text[offset:], maxsplit=1)[0]
        repairs = (f"{quote}/>", f"{quote}>")
        value = TypedValue(offset, before, after, repairs, "routeTemplate" in names)
        return place.value_slot(value, name)

    if typed := re.search(rf"\s({_WORD})\Z", markup["rest"]):
        value = TypedValue(offset, typed[1], text[offset:])
        given = re.findall(_ATTRIBUTE, whole["rest"])
        return value.slot(typed[1], _WORD, lambda: place.attributes(given, value.lacking("=")))
    return None


def is_between_tags(text: str, offset: int) -> bool:
    """Whether only white space is between the offset and the last tag or comment."""
    _, markup, text_start = _scan(text, offset)
    return markup is None and not text[text_start:offset].strip()


def _scan(text: str, offset: int) -> tuple[list[str], re.Match[str] | None, int]:
    """Returns the open elements, the markup that the offset is in, and where the last one ends."""
    names: list[str] = []
    done = 0
    for markup in _MARKUP.finditer(text, 0, offset):
        name, written = markup["name"], markup[0]
        closer = "-->" if written.startswith("<!--") else "]]>" if written[:3] == "<![" else ">"
        is_closed = written.endswith(closer) and (name is None or markup.end("rest") < markup.end())
        if markup.end() == offset and not is_closed:
            return names, markup, done

        done = markup.end()
        if markup["end"] and name in names:
            del names[len(names) - 1 - names[::-1].index(name) :]
        elif name and is_closed and not (markup["end"] or written.endswith("/>")):
            names.append(name)
    return names, None, done


class _Place:
    """Where some nested elements lead in the grammar."""

    def __init__(self, document: Document, names: list[str]) -> None:
        self.document = document
        contexts = [index for index, name in enumerate(names) if name.endswith("Context")]
        self.grammar = grammar_of(document.catalog, spring=bool(contexts))
        self.is_root = not names

        self.steps = ["", ""]
        self.shape: Shape | None = self.grammar.shapes[GLOBAL]
        is_container = "springframework.org/schema/beans" in document.text or "blueprint" in names
        if is_container and not contexts and names[:1] != ["camel"]:
            self.shape = None

        for index, name in enumerate(names[contexts[0] if contexts else 0 :]):
            if index == 0 and name in ("camel", "beans") and self.shape:
                self.shape = self.grammar.shapes[APPLICATION]
                continue
            child = self._children().get(name)
            self.shape = self.grammar.shapes.get(child.shape) if child else None
            self.steps.append(STEP_NAMES.get((self.steps[-1], name), name))

    def _children(self) -> dict[str, Child]:
        if self.shape is None:
            return {}
        return (self.grammar.steps if self.shape.takes_steps else {}) | self.shape.children

    def children(self) -> Iterator[Candidate]:
        owner = self.steps[-1]
        for name in _ROOTS if self.is_root else self._children():
            model = STEP_NAMES.get((owner, name), name)
            yield name_in_step(self.document.catalog, owner, name, model)

    def attributes(self, given: list[str], equals: str) -> Iterator[Candidate]:
        quote = '"' if equals else ""
        for name in sorted(self.shape.attributes) if self.shape else ():
            candidate = name_in_step(self.document.catalog, self.steps[-1], name)
            is_offered = name not in given
            yield replace(candidate, suffix=equals + quote, closing=quote, is_offered=is_offered)

    def value_slot(self, value: TypedValue, option: str) -> Slot | None:
        if self.shape is None:
            return placeholder_slot(self.document, value)
        return step_value_slot(self.document, value, self.steps[-1], option, self.steps[-2])

    def text_slot(self, value: TypedValue) -> Slot | None:
        typed = re.fullmatch(rf"\s*({_WORD})", value.before)
        if typed and self.shape and not self.shape.takes_text:
            return value.slot(
                typed[1], _WORD, lambda: (replace(it, prefix="<") for it in self.children())
            )
        return self.value_slot(value, "expression")
