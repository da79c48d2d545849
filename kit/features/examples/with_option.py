"""Makes examples that set the very option which an answer names."""

import re
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import quoteattr

from kit.catalog_data.entries import Entry, Kind, Option
from kit.features.examples.draft import Draft, Origin
from kit.features.examples.made import endpoints_of, made, routes_with, templated
from kit.routes.model import Dsl
from kit.secrets.names import is_secret_name

_SENDING = re.compile(
    r"\b(send|produc|publish|writ|upload|call|marshal|serializ|print|encrypt|compress)", re.I
)
_RECEIVING = re.compile(
    r"\b(consum|receiv|read|subscri|listen|poll|download|unmarshal|deserializ|pars|decrypt)", re.I
)
_NEGATION = re.compile(r"n't\b|\b(not?|never|without|stop|disable|off|prevent|avoid)\b", re.I)
_MOST_VALUES = 2


def with_option(
    entries: Sequence[Entry], option: Option, question: str, text: str
) -> Iterator[Draft]:
    """Yields routes that set the option. The entries share it, as `smtp` and `imap` do."""
    is_sending = _is_sending(option, question)
    for value in _values(option, entries[0].name, question, text):
        if entries[0].kind is Kind.COMPONENT:
            yield from _on_endpoints(entries, option, value, is_sending)
        else:
            yield from _as_attribute(entries[0], option, value, is_sending)


def _is_sending(option: Option, question: str) -> bool | None:
    """Says whether the option is for sending or for receiving, or None if nothing tells."""
    if len(sides := {"producer", "consumer"} & set(option.labels)) == 1:
        return "producer" in sides
    for text in (question, option.description):
        if bool(_SENDING.search(text)) != bool(_RECEIVING.search(text)):
            return bool(_SENDING.search(text))
    return None


def _values(option: Option, owner: str, question: str, text: str) -> list[str]:
    """Returns the values that the question names or the text sets, and then a stand-in."""
    placeholder = f"{{{{{owner}.{option.name}}}}}"
    if option.secret or is_secret_name(option.name):
        return [placeholder]
    if option.type == "boolean":
        # Someone who asks about a feature that is on by default may want it on or off.
        is_on = option.default_value == "true"
        return ["false"] * bool(_NEGATION.search(question)) if is_on else ["true"]

    words = re.findall(r"\w{3,}", question.lower())
    asked = [value for value in option.enum if value.lower() in words]
    written = re.findall(rf'[?&;`\s]{option.name}="?([\w#$/.][^\s&"`<,;)]*+)(?!`\w|`")', text)
    shown = [value.rstrip(".") for value in written]
    shown = [it for it in shown if it and it.count("{") == it.count("}")]
    values = [it for it in dict.fromkeys((*asked, *shown)) if it != option.default_value]

    if option.type == "object":
        stand_in = f"#my{option.name[0].upper()}{option.name[1:]}"
    elif amount := re.fullmatch(r"[1-9]\d{0,6}[a-z]{0,2}", option.default_value or ""):
        stand_in = amount[0]
    else:
        stand_in = placeholder
    return [*values[:_MOST_VALUES], stand_in]


def _on_endpoints(
    components: Sequence[Entry], option: Option, value: str, is_sending: bool | None
) -> Iterator[Draft]:
    for component, side, uri in endpoints_of(components):
        if option.kind != "path" and is_sending in (None, side == "to"):
            path, _, query = uri.partition("?")
            pairs = dict(pair.split("=", 1) for pair in query.split("&") if pair)
            kept = {name: pairs[name] for name in pairs if _is_basic(component, name)}
            own = value.replace(f"{{{{{components[0].name}.", f"{{{{{component.name}.")
            query = "&".join(map("=".join, (kept | {option.name: own}).items()))
            yield from routes_with(side, f"{path}?{query}", Origin.CATALOG)


def _is_basic(component: Entry, name: str) -> bool:
    """Says whether an endpoint needs the option. Any other may conflict with the one to show."""
    option = component.options.get(name)
    return not option or option.required or not {"consumer", "producer"} & set(option.labels)


def _as_attribute(
    entry: Entry, option: Option, value: str, is_sending: bool | None
) -> Iterator[Draft]:
    """Yields only XML, because Java's methods often have other names than the options."""
    for draft in (*templated(entry), *made(entry)) if option.kind == "attribute" else ():
        tag = re.search(rf"<{entry.model_name or entry.name}\b[^>]*?(?=/?>)", draft.code)
        if tag and draft.dsl is Dsl.XML:
            added = "" if f" {option.name}=" in tag[0] else f" {option.name}={quoteattr(value)}"
            code = draft.code.replace(tag[0], tag[0] + added, 1)
            if entry.kind is Kind.DATA_FORMAT and is_sending:
                code = code.replace("unmarshal>", "marshal>")
            yield Draft(code, Dsl.XML, Origin.CATALOG)
