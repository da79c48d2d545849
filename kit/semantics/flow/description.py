"""A state as plain data, for a tool's result or an editor's hover."""

from kit.record import Record
from kit.routes.effects import Part
from kit.semantics.flow.names import Named, Others, Presence
from kit.semantics.flow.state import State
from kit.semantics.flow.values import shown_types
from kit.sources.text import COMPUTED


class Description(Record, frozen=True):
    """Each name is written as `orderId`, `orderId: String` or `orderId?`, if it is perhaps set."""

    body: str
    """Its type, such as `List<Order>`, or `unknown`."""

    headers: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    """Each of these lists ends in `...` if there may be names that kit can't see."""

    pattern: str | None = None


def described(state: State) -> Description:
    """The headers that a component only may set are left out, because the catalog lists them."""
    return Description(
        shown_types(state.body) or "unknown",
        _names(state, Part.HEADER),
        _names(state, Part.PROPERTY),
        _names(state, Part.VARIABLE),
        state.pattern.constant,
    )


def _names(state: State, part: Part) -> tuple[str, ...]:
    names = state.names(part)
    listed = [
        it for it in names.present() if it.presence is Presence.SET or not it.is_from_component
    ]
    has_more = names.others is not Others.NOBODY or len(listed) < len(names.present())
    return (*map(_shown, listed), *(["..."] if has_more else []))


def _shown(entry: Named) -> str:
    name = entry.name.replace(COMPUTED, "*") + ("?" if entry.presence is Presence.PERHAPS else "")
    types = shown_types(entry.value)
    return f"{name}: {types}" if types else name
