"""Writes completions, hovers and symbols in the protocol's types, as the editor can show them."""

import re
from collections.abc import Iterable

from lsprotocol import types

from kit.features.editing.candidates import Candidate, CandidateKind
from kit.features.editing.completion import Completion
from kit.features.editing.hover import Hover
from kit.features.editing.outline import Symbol
from kit.plain_text import one_line, plain
from kit.routes.model import REST_VERBS
from kit.servers.lsp.wire import Wire

_ITEM_KINDS = {
    CandidateKind.COMPONENT: types.CompletionItemKind.Module,
    CandidateKind.STEP: types.CompletionItemKind.Keyword,
    CandidateKind.OPTION: types.CompletionItemKind.Property,
    CandidateKind.VALUE: types.CompletionItemKind.EnumMember,
    CandidateKind.GROUP: types.CompletionItemKind.Folder,
    CandidateKind.ROUTE: types.CompletionItemKind.Reference,
    CandidateKind.PROPERTY: types.CompletionItemKind.Constant,
    CandidateKind.BEAN: types.CompletionItemKind.Class,
    CandidateKind.FUNCTION: types.CompletionItemKind.Function,
    CandidateKind.MESSAGE_PART: types.CompletionItemKind.Field,
}
_SYMBOL_KINDS = {
    "route": types.SymbolKind.Function,
    "beanFactory": types.SymbolKind.Object,
    **dict.fromkeys(REST_VERBS, types.SymbolKind.Method),
}
_MARKDOWN_SIGN = r"[\\`*\[<]|(?<!\w)_|^[#>+-]"


def completion_list(completion: Completion, wire: Wire, has_snippets: bool) -> dict[str, object]:
    """Returns plain JSON, since lsprotocol's classes take ten times as long for a long list."""
    place = wire.range(completion.span)
    start, end = ({"line": it.line, "character": it.character} for it in (place.start, place.end))
    replaced = {"start": start, "end": end}
    items = [_item(each, replaced, has_snippets) for each in completion.candidates]
    return {"isIncomplete": False, "items": items}


def _item(candidate: Candidate, replaced: object, has_snippets: bool) -> dict[str, object]:
    name = plain(candidate.name)
    item: dict[str, object] = {
        "label": name,
        "kind": _ITEM_KINDS[candidate.kind].value,
        "sortText": f"{candidate.rank}{name.lower()}",
    }
    text = candidate.prefix + name + candidate.suffix
    if candidate.closing and has_snippets:
        text = re.sub(r"[\\$}]", r"\\\g<0>", text) + "$0" + candidate.closing
        item["insertTextFormat"] = types.InsertTextFormat.Snippet.value
    item["textEdit"] = {"range": replaced, "newText": text}

    if candidate.detail:
        item["detail"] = one_line(candidate.detail)
    if candidate.description:
        item["documentation"] = plain("\n\n".join(candidate.description))
    if candidate.deprecated:
        item["tags"] = [types.CompletionItemTag.Deprecated.value]
    return item


def hover_content(hover: Hover, wire: Wire, has_markdown: bool) -> types.Hover:
    title, lines = one_line(hover.title), "\n".join(map(plain, hover.lines))
    paragraphs = list(map(one_line, hover.paragraphs))
    kind = types.MarkupKind.PlainText
    if has_markdown:
        # Text from a jar or a project must not become a link or an image.
        paragraphs = [re.sub(_MARKDOWN_SIGN, r"\\\g<0>", each) for each in paragraphs]
        title, lines, kind = _fenced(title), lines and _fenced(lines), types.MarkupKind.Markdown

    text = "\n\n".join(filter(None, (title, lines, *paragraphs)))
    return types.Hover(types.MarkupContent(kind, text), wire.range(hover.span))


def _fenced(code: str) -> str:
    fence = "`" * max([2, *map(len, re.findall("`+", code))]) + "`"
    return f"{fence}text\n{code}\n{fence}"


def document_symbols(symbols: Iterable[Symbol], wire: Wire) -> list[types.DocumentSymbol]:
    return [
        types.DocumentSymbol(
            each.name,
            _kind_of(each),
            wire.range(each.span),
            wire.range(each.name_span),
            each.detail or None,
            children=document_symbols(each.children, wire) or None,
        )
        for each in symbols
    ]


def symbol_information(symbol: Symbol, wire: Wire) -> types.SymbolInformation:
    name = f"{symbol.name} {symbol.detail}".strip()
    return types.SymbolInformation(wire.location(symbol.span), name, _kind_of(symbol))


def _kind_of(symbol: Symbol) -> types.SymbolKind:
    is_handler = symbol.step.startswith(("on", "intercept"))
    usual = types.SymbolKind.Event if is_handler else types.SymbolKind.Namespace
    return _SYMBOL_KINDS.get(symbol.step, usual)
