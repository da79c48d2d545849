"""The slot at the cursor in Java that may be half typed. It looks at calls and strings only."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kit.catalog_data.entries import Kind
from kit.features.editing.candidates import Candidate, CandidateKind, Slot, entry_candidate
from kit.features.editing.declarations import property_keys
from kit.features.editing.endpoints import option_names, parameter_value_slot, uri_slot
from kit.features.editing.message import simple_slot
from kit.features.editing.session import Document
from kit.features.editing.step_names import name_in_step
from kit.features.editing.typed_value import TypedValue
from kit.features.editing.values import placeholder_slot, step_value_slot
from kit.routes.definitions import HANDLERS
from kit.routes.java_dsl.vocabulary import vocabulary_of
from kit.routes.walk import Role, uri_role

_STRING = r'"""(?:[^"\\]|\\.|"(?!""))*+(?:""")?|"(?:[^"\\\n]|\\.)*+"?'
_TOKEN = re.compile(
    rf"//[^\n]*|/\*.*?(?:\*/|\Z)|{_STRING}|'(?:[^'\\\n]|\\.){{1,6}}'|[(){{}},;]", re.DOTALL
)
_LAST_NAME = re.compile(r"(\.\s*)?([\w$]*)\s*\Z")
_NAME_LENGTH = 120

_ROUTE_OPENERS = ("from", "fromF", "fromV", "routeConfiguration", "routeTemplate", *HANDLERS)

# The step and the option that a method's first argument gives.
_FIRST_ARGUMENTS = {
    **dict.fromkeys(("from", "fromF", "fromV", "Consume"), ("from", "uri")),
    **dict.fromkeys(("toF", "toV", "Produce", "interceptSendToEndpoint"), ("to", "uri")),
    **dict.fromkeys(("endpoint", "getEndpoint", "EndpointInject"), ("endpoint", "uri")),
    **dict.fromkeys(("interceptFrom", "replaceFromWith", "weaveByToUri"), ("endpoint", "uri")),
    **dict.fromkeys(("toD", "wireTap", "enrich"), ("toD", "uri")),
    **dict.fromkeys(("poll", "pollV", "pollEnrich"), ("poll", "uri")),
    **dict.fromkeys(("deadLetterChannel", "compensation", "completion"), ("to", "uri")),
    **dict.fromkeys(("simple", "simpleF", "csimple"), ("simple", "expression")),
    **dict.fromkeys(("header", "getHeader", "Header"), ("header", "expression")),
    **dict.fromkeys(("exchangeProperty", "ExchangeProperty"), ("exchangeProperty", "expression")),
    **dict.fromkeys(("variable", "getVariable", "Variable"), ("variable", "expression")),
    **{name: (name, "ref") for name in ("bean", "process", "method", "policy", "transacted")},
    "templatedRoute": ("templatedRoute", "routeTemplateRef"),
}
_SENDS = r"(?:async)?(?:[sS]end|[rR]equest)(?:Body\w*)?"
_TAKE_A_KEY = ("ConfigProperty", "PropertyInject", "propertyInject")


class _Call:
    """An argument list or a block that is open at the cursor."""

    def __init__(self, name: str, earlier: "list[_Call]") -> None:
        self.name = name
        self.earlier = earlier
        """The calls that come before it in its chain."""

        self.argument = 0
        self.literals: list[str] = []
        """The strings of the current argument, which `+` may join."""

        self.chain: list[_Call] = []
        """The calls of the chain that is being written within it."""


def java_slot(document: Document, offset: int) -> Slot | None:
    text = document.text
    calls, token = _scan(text, offset)
    if token is None:
        return _method_slot(document, offset, calls)
    if not token[0].startswith('"'):
        return None

    quote = '"""' if token[0].startswith('"""') else '"'
    whole = _TOKEN.match(text, token.start()) or token
    depth = next(index for index, call in enumerate(calls[::-1]) if call.name == "{")
    closers = quote + ")" * depth
    value = TypedValue(
        offset,
        token[0][len(quote) :],
        text[offset : whole.end()].removesuffix(quote),
        (closers + ";", closers),
        any(each.name == "routeTemplate" for call in calls for each in call.chain),
    )
    return placeholder_slot(document, value) or _string_slot(document, value, calls)


def is_in_code(text: str, offset: int) -> bool:
    """Whether the offset is outside strings and comments."""
    return _scan(text, offset)[1] is None


def _scan(text: str, offset: int) -> tuple[list[_Call], re.Match[str] | None]:
    """Returns what is open at the offset, and the string or the comment that it is in."""
    calls = [_Call("{", [])]
    for token in _TOKEN.finditer(text, 0, offset):
        word, inner = token[0], calls[-1]
        if len(word) > 1 or word == '"':
            if token.end() == offset and _is_unfinished(word):
                return calls, token
            if word[0] == '"':
                inner.literals.append(word.strip('"'))
        elif word == "(":
            name = _LAST_NAME.search(text, max(0, token.start() - _NAME_LENGTH), token.start())
            earlier = inner.chain if name and name[1] else []
            calls.append(_Call(name[2] if name else "", earlier))
            inner.chain = [*earlier, calls[-1]]
        elif word == "{":
            calls.append(_Call("{", []))
        elif word == ",":
            inner.argument, inner.literals, inner.chain = inner.argument + 1, [], []
        elif word == ")":
            del calls[len(calls) - (inner.name != "{") :]
        else:
            _end_statement(calls, word)
    return calls, None


def _end_statement(calls: list[_Call], word: str) -> None:
    """A `;` or a `}` also ends the calls that an earlier mistake left open."""
    while calls[-1].name not in ("{", "for", "try"):
        calls.pop()
    if word == "}" and len(calls) > 1:
        calls.pop()
    if calls[-1].name == "{":
        calls[-1].literals, calls[-1].chain = [], []


def _is_unfinished(token: str) -> bool:
    if token[0] == '"':
        return not re.fullmatch(r'(?s)""".*"""|"(?:[^"\\]|\\.)*+"', token)
    return token.startswith("//") or (token[0] == "/" and not token[2:].endswith("*/"))


def _string_slot(document: Document, value: TypedValue, calls: list[_Call]) -> Slot | None:
    call = calls[-1]
    spring = re.search(r"\$\{([\w.-]*)\Z", value.before) if call.name == "Value" else None
    if spring or call.name in _TAKE_A_KEY:
        suffix = "" if not spring or re.match(r"[\w.-]*[}:]", value.after) else "}"
        typed = spring[1] if spring else value.before
        return value.slot(typed, r"[\w.-]*", lambda: property_keys(document, suffix))

    if address := _endpoint_dsl_address(document, [*call.earlier, call]):
        role = _role_of(calls)
        if call.earlier:
            return simple_slot(document, value) or parameter_value_slot(
                document, value, address, call.name, value.before, role
            )
        return uri_slot(document, value.led_by(address.partition(":")[0] + ":"), role)

    # What `+` joins to the earlier strings is unknown, and is taken for a part of a name.
    earlier = (each if each.endswith(("?", "&")) else f"{each}_" for each in call.literals)
    joined = value.led_by("".join(earlier))
    if meaning := _meaning(document, call):
        is_text = uri_role(*meaning) or meaning[0] in ("simple", "log")
        slot = step_value_slot(document, joined if is_text else value, *meaning)
        return slot if slot and value.offset - slot.start <= len(value.before) else None

    # A constant may hold a URI, and a method of the application may take one.
    scheme = re.match(r"[\w+-]+(?=:)", value.before)
    if scheme and scheme[0] not in ("http", "https"):
        return uri_slot(document, value, None)
    return None


def _meaning(document: Document, call: _Call) -> tuple[str, str] | None:
    """Returns the step and the option that an argument gives."""
    name = call.name
    if name in ("to", "log"):
        return name, "uri" if name == "to" else "message"
    if call.argument:
        return None
    if name in _FIRST_ARGUMENTS:
        return _FIRST_ARGUMENTS[name]
    if re.fullmatch(_SENDS, name):
        return "to", "uri"

    words = vocabulary_of(document.catalog)
    if name in words.eips and "name" in words.options(name):
        return name, "name"
    steps = (each.name for each in call.earlier[::-1] if name in words.options(each.name))
    return next(((step, name) for step in steps), None)


def _endpoint_dsl_address(document: Document, chain: list[_Call]) -> str | None:
    """Returns the URI of a chain such as `kafka("orders").brokers(...)`, without its options."""
    first, words = chain[0], vocabulary_of(document.catalog)
    scheme = words.scheme(first.name)
    is_ambiguous = first.name in words.languages or first.name in words.eips
    if not scheme or is_ambiguous or ".builder.endpoint." not in document.text:
        return None
    return f"{scheme}:{''.join(first.literals[-1:])}"


def _role_of(calls: list[_Call]) -> Role:
    """Returns the role of an endpoint that is an argument of the innermost step."""
    meanings = (_FIRST_ARGUMENTS.get(call.name, (call.name, "uri")) for call in calls[::-1])
    return next(filter(None, (uri_role(*each) for each in meanings)), Role.EITHER)


def _method_slot(document: Document, offset: int, calls: list[_Call]) -> Slot | None:
    text = document.text
    start = max(0, offset - _NAME_LENGTH)
    typed = re.compile(r"(\)\s*\.\s*)?(?<![\w$])([\w$]*)\Z").search(text, start, offset)
    if typed is None:
        return None

    value = TypedValue(offset, typed[2], text[offset : offset + _NAME_LENGTH])
    chain = calls[-1].chain if typed[1] else []
    if chain and (address := _endpoint_dsl_address(document, chain)):
        given, role = [each.name for each in chain], _role_of(calls)
        return value.slot(
            typed[2], r"\w*", lambda: option_names(document, address, role, given, "")
        )

    is_in_route = any(each.chain and each.chain[0].name in _ROUTE_OPENERS for each in calls[:-1])
    if chain and chain[0].name in _ROUTE_OPENERS:
        return value.slot(typed[2], r"\w*", lambda: _chain_methods(document, chain))
    is_call = re.match(r"\w*\s*\(", value.after) and text[typed.start() - 1] != "."
    if is_call and not typed[1]:
        return value.slot(typed[2], r"\w*", lambda: _first_methods(document, is_in_route))
    return None


def _chain_methods(document: Document, chain: list[_Call]) -> Iterator[Candidate]:
    """Yields what the last step takes, and then the steps that may follow it."""
    catalog, words = document.catalog, vocabulary_of(document.catalog)
    last = chain[-1]
    is_clause = not last.argument and not last.literals and not last.chain
    if is_clause and last.name in ("marshal", "unmarshal"):
        yield from (name_in_step(catalog, "", name, name) for name in sorted(words.data_formats))
        return

    takes_language = is_clause and "expression" in words.options(last.name)
    for name in sorted(words.languages) if takes_language else ():
        yield replace(name_in_step(catalog, "", name, name), rank=0)
    for name in sorted(words.eips):
        yield name_in_step(catalog, "", name, name)

    # Java's own language server knows which of the options are methods, so these are not offered.
    step = next((each.name for each in chain[::-1] if each.name in words.eips), "route")
    for name in words.options(step):
        yield replace(name_in_step(catalog, step, name), is_offered=False)


def _first_methods(document: Document, is_in_route: bool) -> Iterator[Candidate]:
    """Yields the methods that start a chain, for hover only."""
    catalog, words = document.catalog, vocabulary_of(document.catalog)
    for name in words.languages if is_in_route else (*_ROUTE_OPENERS, "rest", "restConfiguration"):
        yield replace(name_in_step(catalog, "", name, name), is_offered=False)
    if is_in_route and ".builder.endpoint." in document.text:
        for entry in catalog.summaries(Kind.COMPONENT):
            yield entry_candidate(entry, CandidateKind.COMPONENT, is_offered=False)
