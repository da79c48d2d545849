"""Decides whether a route fails if a property of the object that it has unmarshalled is null."""

import re
from collections.abc import Iterator

from kit.routes.effects import Part
from kit.routes.java_code.functions import is_needed_by, is_only_mapped
from kit.routes.model import REST_VERBS
from kit.routes.walk import Visit
from kit.semantics.flow.analysis import flow_at
from kit.semantics.flow.code import code_effect
from kit.semantics.flow.layout import Layout, layout_of
from kit.semantics.java_types.sources import class_scope
from kit.semantics.model import Semantics
from kit.semantics.results import called_route
from kit.semantics.step_order import later_steps, leaves_the_body
from kit.semantics.whole_application import bound_file

_SETTERS = ("setBody", "transform", "setHeader", "setProperty", "setVariable")
_CONDITIONAL = re.compile(r"\?|&&|\|\||iif\(")
_BODY_PATH = re.compile(r"\$\{body\.(\w+)(?:\(\))?(\.?)")


def is_needed(class_name: str, name: str, reader: Visit, semantics: Semantics) -> bool:
    """`reader` is an `unmarshal` or a REST verb. A property that code may set is not needed."""
    owner, stem = class_scope(class_name, semantics), name[:1].upper() + name[1:]
    if owner is None or semantics.facts.calls(f"set{stem}") or not is_only_mapped(name, owner):
        return False
    if re.search(r"\bnull\b|Null", owner.file.word(owner.node)):
        return False

    layout = layout_of(bound_file(reader.file, semantics), semantics)
    for call in _calls_after(reader, layout):
        getter = f"get{call[:1].upper()}{call[1:]}"
        if call in (f"{name}.", f"get{stem}."):
            return True
        if any(is_needed_by(each.rstrip("."), name, owner) for each in (call, getter)):
            return True
    return False


def _calls_after(visit: Visit, layout: Layout) -> Iterator[str]:
    """Yields what the next steps call on the body, in the form of `Read.calls`."""
    semantics = layout.semantics
    target = layout.child(visit, "to") if visit.step.name in REST_VERBS else None
    route = called_route(target, layout) if target else None
    for later in layout.steps(route) if route else later_steps(visit, layout):
        name, language = later.step.name, layout.language(later)
        if later.disabled:
            continue
        if name in ("process", "bean"):
            effect = code_effect(later, flow_at(later, semantics).before(later), semantics)
            reads = (it for it in effect.reads if it.part is Part.BODY) if effect else ()
            yield from (call for each in reads if not each.path for call in each.calls)
        elif name in _SETTERS and language and language.step.name == "simple":
            text = language.step.value.value if language.step.value else "?"
            yield from () if _CONDITIONAL.search(text) else map("".join, _BODY_PATH.findall(text))
        if not leaves_the_body(later, layout):
            return
