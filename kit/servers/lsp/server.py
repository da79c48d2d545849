"""The language server: each request is one call of `kit.features.editing`."""

import logging
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from kit import __version__
from kit.errors import KitError, UnavailableError, described
from kit.features.editing.completion import completion_at
from kit.features.editing.hover import hover_at
from kit.features.editing.navigation import definitions_at, references_at
from kit.features.editing.outline import Symbol, routes_matching, symbols_of
from kit.features.editing.quick_fixes import QuickFix, fix_all, fixes_for
from kit.features.editing.renaming import RenameRefusedError, renamable_at, renamed
from kit.features.editing.session import Document, Session
from kit.features.editing.spans import Edit
from kit.maven.deferred import DeferredRepositories
from kit.project.binding import BindingRequest
from kit.secrets.masking import masked_message
from kit.semantics.model import semantics_of
from kit.servers.lsp import presentation
from kit.servers.lsp.checker import Checker, Shown
from kit.servers.lsp.protocol import Protocol
from kit.servers.lsp.wire import Wire

_TRIGGERS = [":", "?", "&", "=", "{", ".", "#", "<", '"', "/", ";"]
_WATCHED = "**/*.{yaml,yml,xml,java,kt,kts,groovy,gradle,properties,json,toml}"
_FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.kit"
_MAX_FIXED_FINDINGS = 5


class KitServer(LanguageServer):
    def __init__(
        self, request: BindingRequest, repositories: DeferredRepositories, shown: Shown
    ) -> None:
        # pygls applies partial changes wrongly after a form feed or U+2028, so texts come whole.
        super().__init__("kit", __version__, types.TextDocumentSyncKind.Full, protocol_cls=Protocol)
        self.session = Session(request, repositories)
        self.wire = Wire(self.session)
        self.checker = Checker(self, self.wire, repositories, shown, self._report)
        self.is_shut_down = False
        self._last_failure = ""

        actions = types.CodeActionOptions([types.CodeActionKind.QuickFix, _FIX_ALL])
        handlers: list[tuple[str, Callable[[Any], object], object]] = [
            (types.INITIALIZED, self._initialized, None),
            (types.SHUTDOWN, self._shut_down, None),
            (types.TEXT_DOCUMENT_DID_OPEN, self._opened, None),
            (types.TEXT_DOCUMENT_DID_CHANGE, self._changed, None),
            (types.TEXT_DOCUMENT_DID_CLOSE, self._closed, None),
            (types.TEXT_DOCUMENT_DID_SAVE, lambda _: self.checker.changed(), None),
            (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, lambda _: self.checker.changed(), None),
            (types.TEXT_DOCUMENT_COMPLETION, self._complete, types.CompletionOptions(_TRIGGERS)),
            (types.TEXT_DOCUMENT_HOVER, self._hover, None),
            (types.TEXT_DOCUMENT_DEFINITION, self._definition, None),
            (types.TEXT_DOCUMENT_REFERENCES, self._references, None),
            (types.TEXT_DOCUMENT_PREPARE_RENAME, self._prepare_rename, None),
            (types.TEXT_DOCUMENT_RENAME, self._rename, None),
            (types.TEXT_DOCUMENT_CODE_ACTION, self._code_actions, actions),
            (types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, self._document_symbols, None),
            (types.WORKSPACE_SYMBOL, self._workspace_symbols, None),
        ]
        for method, handler, options in handlers:
            self.feature(method, options)(self._guarded(handler))

    def _guarded(self, handler: Callable[[Any], object]) -> Callable[[Any], object]:
        def run(params: Any) -> object:
            try:
                return handler(params)
            except RenameRefusedError as error:
                code = types.LSPErrorCodes.RequestFailed.value
                raise JsonRpcException(masked_message(str(error)), code) from None
            except Exception as error:
                self._report(error)
                return None

        return run

    def _report(self, error: Exception) -> None:
        """Logs a failure once. A bug is named by its location, as its message may hold secrets."""
        text = masked_message(str(error)) if isinstance(error, KitError) else described(error)
        if text != self._last_failure:
            self._last_failure = text
            self.window_log_message(types.LogMessageParams(types.MessageType.Error, f"kit: {text}"))

    def report_server_error(self, error: Exception, source: object) -> None:
        """The failures that pygls meets are those of a message, which has had its answer."""

    def _supports(self, capability: str) -> Any:
        found: Any = self.client_capabilities
        return reduce(lambda outer, name: getattr(outer, name, None), capability.split("."), found)

    def _initialized(self, _: object) -> None:
        encoding = self.server_capabilities.position_encoding or "utf-16"
        self.wire.encoding = getattr(encoding, "value", encoding)
        if self._supports("workspace.did_change_watched_files.dynamic_registration"):
            method, watcher = types.WORKSPACE_DID_CHANGE_WATCHED_FILES, {"globPattern": _WATCHED}
            registration = types.Registration("kit", method, {"watchers": [watcher]})
            self.client_register_capability(types.RegistrationParams([registration]))

    def _shut_down(self, _: object) -> None:
        self.is_shut_down = True
        self.checker.stop()

    def _opened(self, params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        if path := self.wire.open(document.uri):
            self.wire.versions[path] = document.version
            self.session.set_text(path, document.text)
            self.checker.changed(path)

    def _changed(self, params: types.DidChangeTextDocumentParams) -> None:
        if (path := self.wire.path(params.text_document.uri)) and params.content_changes:
            self.wire.versions[path] = params.text_document.version
            self.session.set_text(path, params.content_changes[-1].text)
            self.checker.changed(path, is_typing=True)

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        if path := self.wire.close(params.text_document.uri):
            self.session.set_text(path, None)
            self.checker.changed()

    def _document(self, params: Any, typed_line: int = 0) -> Document | None:
        path = self.wire.path(params.text_document.uri)
        return self.session.document(path, typed_line) if path else None

    def _at(self, params: Any, is_typing: bool = False) -> tuple[Document, int, int] | None:
        document = self._document(params, params.position.line + 1 if is_typing else 0)
        return (document, *self.wire.place(document.path, params.position)) if document else None

    def _complete(self, params: types.CompletionParams) -> object:
        completion = (at := self._at(params, is_typing=True)) and completion_at(*at)
        has_snippets = self._supports("text_document.completion.completion_item.snippet_support")
        return completion and presentation.completion_list(completion, self.wire, has_snippets)

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        hover = (at := self._at(params)) and hover_at(*at)
        formats = self._supports("text_document.hover.content_format") or ()
        has_markdown = types.MarkupKind.Markdown in formats
        return presentation.hover_content(hover, self.wire, has_markdown) if hover else None

    def _definition(self, params: types.DefinitionParams) -> list[types.Location] | None:
        self.session.refresh()
        at = self._at(params)
        return at and list(map(self.wire.location, definitions_at(*at)))

    def _references(self, params: types.ReferenceParams) -> list[types.Location] | None:
        self.session.refresh()
        at, with_declarations = self._at(params), params.context.include_declaration
        return at and list(map(self.wire.location, references_at(*at, with_declarations)))

    def _prepare_rename(self, params: types.PrepareRenameParams) -> object:
        found = (at := self._at(params)) and renamable_at(*at)
        return found and types.PrepareRenamePlaceholder(self.wire.range(found[0]), found[1])

    def _rename(self, params: types.RenameParams) -> types.WorkspaceEdit | None:
        self.session.refresh()
        at = self._at(params)
        return at and self._edit(renamed(*at, params.new_name))

    def _edit(self, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        is_versioned = self._supports("workspace.workspace_edit.document_changes")
        return self.wire.workspace_edit(edits, bool(is_versioned))

    def _code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction] | None:
        path = self.wire.path(params.text_document.uri)
        return list(self._actions(path, params)) if path else None

    def _actions(self, path: Path, params: types.CodeActionParams) -> Iterator[types.CodeAction]:
        session, only = self.session, params.context.only
        root = session.root_of(path)
        everything = self.checker.diagnostics(root)
        wants_all = any(_FIX_ALL.startswith(kind) for kind in only or ())
        if wants_all and (whole := fix_all(session, root, path, everything)):
            yield types.CodeAction(whole.title, _FIX_ALL, edit=self._edit(whole.edits))
        if only and types.CodeActionKind.QuickFix not in only:
            return

        lines = range(params.range.start.line + 1, params.range.end.line + 2)
        near = [it for it in everything if it.span.path == path and it.span.line in lines]
        fixes: dict[QuickFix, types.Diagnostic] = {}
        for diagnostic in near[:_MAX_FIXED_FINDINGS]:
            for fix in fixes_for(session, root, diagnostic, everything):
                fixes.setdefault(fix, self.checker.on_wire(diagnostic))

        for fix, mended in fixes.items():
            kind, edit = types.CodeActionKind.QuickFix, self._edit(fix.edits)
            yield types.CodeAction(fix.title, kind, [mended], fix.is_safe, edit=edit)

    def _document_symbols(self, params: types.DocumentSymbolParams) -> object:
        symbols = symbols_of(document) if (document := self._document(params)) else []
        if self._supports("text_document.document_symbol.hierarchical_document_symbol_support"):
            return presentation.document_symbols(symbols, self.wire)
        for symbol in symbols:
            symbols += symbol.children
        return [presentation.symbol_information(each, self.wire) for each in symbols]

    def _workspace_symbols(self, params: types.WorkspaceSymbolParams) -> object:
        session, symbols = self.session, list[Symbol]()
        for root in filter(session.may_use_camel, {session.root_of(it) for it in session.texts}):
            with suppress(UnavailableError):
                if semantics := semantics_of(session.application(root), session.repositories):
                    symbols += routes_matching(params.query, semantics)
        return [presentation.symbol_information(each, self.wire) for each in symbols]


def serve(server: KitServer) -> NoReturn:
    # pygls would log whole messages, and so the secrets in a file.
    logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)
    # The thread that reads stdin can't be interrupted, so a KeyboardInterrupt would hang.
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    protocol, sys.stdout = sys.stdout, sys.stderr
    server.start_io(sys.stdin.buffer, protocol.buffer)

    # Python would wait for a thread that is still downloading. The cache is written atomically.
    sys.stderr.flush()
    os._exit(0 if server.is_shut_down else 1)
