"""`kit lsp` in its own process, with pytest-lsp's client and real editors' capabilities."""

import asyncio
import os
import sys
import threading
from contextlib import asynccontextmanager

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, client_capabilities

from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from tests.features.editing.editor import java, xml
from tests.marked_projects import steps
from tests.maven_machine import repository

pytestmark = pytest.mark.asyncio

CONFIG = ".camel-kit/config.properties"
BOUND = {CONFIG: "project.camelVersion=4.22.3\n"}


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.version = client, folder, 0

    def uri(self, name):
        return (self.folder / name).as_uri()

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def open(self, name, text=None):
        text = (self.folder / name).read_bytes().decode() if text is None else text
        item = types.TextDocumentItem(self.uri(name), "text", self.version, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, name, text):
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri(name))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def until(self, name, is_wanted):
        """Returns the file's diagnostics as soon as they are as wanted."""
        for _ in range(6000):
            found = self.client.diagnostics.get(self.uri(name))
            if found is not None and is_wanted(found):
                return found
            await asyncio.sleep(0.01)
        pytest.fail(f"{name} has {found}")

    async def findings(self, name, *rules):
        return await self.until(name, lambda found: [each.code for each in found] == list(rules))

    async def complete(self, name, line, character):
        parameters = types.CompletionParams(self.document(name), types.Position(line, character))
        answer = await self.client.text_document_completion_async(parameters)
        return {item.label: item for item in answer.items} if answer else {}


@asynccontextmanager
async def started(
    folder, client="visual-studio-code", encoding=None, start=("-m", "kit"), env=None, flags=()
):
    config = ClientServerConfig(
        [sys.executable, *start, "lsp", *flags], server_env=os.environ | (env or {})
    )
    session = await config.start()
    session.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)

    capabilities = client_capabilities(client)
    capabilities.general = types.GeneralClientCapabilities(
        position_encodings=encoding and [encoding]
    )
    try:
        await session.initialize_session(
            types.InitializeParams(capabilities, root_uri=folder.as_uri())
        )
        yield Editor(session, folder)
        await session.shutdown_session()
        assert session._server.returncode == 0
    finally:
        if session._server.returncode is None:
            session._server.kill()
        await session.stop()


def line_and_characters(range):
    return range.start.line, range.start.character, range.end.character


async def test_unsaved_text_changes_the_diagnostics_of_other_files(write):
    consumer = xml('<log message="a"/>', consumer="direct:orders")
    folder = write(BOUND | {"a.camel.yaml": steps("- to: direct:orders"), "b.camel.xml": consumer})
    async with started(folder) as editor:
        editor.open("b.camel.xml")
        await editor.findings("b.camel.xml")

        editor.change("b.camel.xml", consumer.replace("orders", "sales"))
        [missing] = await editor.findings("a.camel.yaml", "no-consumer")
        assert (missing.source, line_and_characters(missing.range)) == ("kit", (3, 19, 25))

        # A file that was never saved counts too.
        editor.open("new.camel.yaml", steps("- log: a", consumer="direct:sales"))
        [twice] = await editor.findings("new.camel.yaml", "duplicate-consumer")
        [other] = twice.related_information
        assert other.location.uri == editor.uri("b.camel.xml")
        assert line_and_characters(other.location.range) == (2, 22, 27)

        for name in ("new.camel.yaml", "b.camel.xml"):
            closed = types.DidCloseTextDocumentParams(editor.document(name))
            editor.client.text_document_did_close(closed)
        await editor.findings("a.camel.yaml")
        await editor.findings("new.camel.yaml")


@pytest.mark.parametrize(
    ("encoding", "codec", "width"),
    [(None, "utf-16-le", 2), ("utf-8", "utf-8", 1), ("utf-32", "utf-32-le", 4)],
)
async def test_positions_count_code_units(write, encoding, codec, width):
    def units(text, word):
        return len(text[: text.index(word)].encode(codec)) // width

    first = '\ufeff- from: {uri: "direct:in", steps: [log: "😀é", to: "log:a?levle=INFO"]}\r\n'
    second = '/* \f\u2028😀 */ from("timer:a").log("😀é").to("direct:in");'
    closed = '<route><from uri="timer:😀"/><to uri="direct:in"/></route>\r\n'
    folder = write(
        BOUND | {"a.camel.yaml": first.encode(), "c.camel.xml": f"\ufeff{closed}".encode()}
    )

    async with started(folder, encoding=encoding) as editor:
        editor.open("a.camel.yaml")
        editor.open("R.java", java(second).replace("        ", "").replace("\n", "\r\n"))
        [typo] = await editor.findings("a.camel.yaml", "unknown-option")
        start = units(first, "levle")
        assert line_and_characters(typo.range) == (0, start, start + 5)

        items = await editor.complete("a.camel.yaml", 0, start + 3)
        assert line_and_characters(items["level"].text_edit.range) == (0, start, start + 3)

        position = types.Position(3, units(second, 'in"'))
        edit = await editor.client.text_document_rename_async(
            types.RenameParams(editor.document("R.java"), position, "out")
        )
        places = {
            each.text_document.uri: line_and_characters(each.edits[0].range)[:2]
            for each in edit.document_changes
        }
        assert places == {
            editor.uri("a.camel.yaml"): (0, units(first, 'in"')),
            editor.uri("R.java"): (3, units(second, 'in"')),
            editor.uri("c.camel.xml"): (0, units(closed, 'in"')),
        }


@pytest.mark.parametrize("client", ["visual-studio-code", "neovim@v0.11.0", "emacs"])
async def test_every_request_is_answered_within_the_clients_capabilities(write, client):
    route = xml('<to uri="direct:in"/>', '<to uri="log:a?levle=INFO"/>', consumer="direct:in")
    async with started(write(BOUND | {"a.camel.xml": route}), client) as editor:
        editor.open("a.camel.xml")
        ask, document, name = editor.client, editor.document("a.camel.xml"), types.Position(3, 21)

        attributes = await editor.complete("a.camel.xml", 3, 8)
        assert attributes["id"].text_edit.new_text == "id"
        hover = await ask.text_document_hover_async(
            types.HoverParams(document, types.Position(4, 14))
        )
        assert "Camel 4.22.3" in hover.contents.value

        [consumer] = await ask.text_document_definition_async(
            types.DefinitionParams(document, name)
        )
        assert line_and_characters(consumer.range) == (2, 22, 24)
        both = types.ReferenceParams(types.ReferenceContext(True), document, name)
        assert len(await ask.text_document_references_async(both)) == 2

        old = await ask.text_document_prepare_rename_async(
            types.PrepareRenameParams(document, name)
        )
        assert old.placeholder == "in"
        with pytest.raises(JsonRpcException, match="kit did not rename 'direct:in'"):
            await ask.text_document_rename_async(types.RenameParams(document, name, "a b"))

        line = types.Range(types.Position(4, 0), types.Position(4, 0))
        actions = await ask.text_document_code_action_async(
            types.CodeActionParams(document, line, types.CodeActionContext([]))
        )
        assert [(each.title, each.is_preferred) for each in actions] == [
            ("Replace with 'level'", True),
            ("Ignore unknown-option on this line", False),
        ]
        on_save = types.CodeActionContext([], [types.CodeActionKind.SourceFixAll])
        [whole] = await ask.text_document_code_action_async(
            types.CodeActionParams(document, line, on_save)
        )
        assert whole.edit == actions[0].edit

        [own] = await ask.text_document_document_symbol_async(types.DocumentSymbolParams(document))
        [anywhere] = await ask.workspace_symbol_async(types.WorkspaceSymbolParams("in"))
        assert own.name == anywhere.name == "direct:in"
        assert editor.client.log_messages == []


async def test_it_follows_the_disk_and_the_binding_without_being_told(write):
    route = steps("- setVariable: {name: a, constant: b}", "- to: direct:out")
    folder = write(BOUND | {"a.camel.yaml": route})
    async with started(folder) as editor:
        editor.open("a.camel.yaml")
        await editor.findings("a.camel.yaml", "no-consumer")

        write({"b.camel.yaml": steps("- log: ${variable.a}", consumer="direct:out")})
        await editor.findings("a.camel.yaml")

        write({CONFIG: "project.camelVersion=4.0.0\n"})
        await editor.until("a.camel.yaml", lambda found: any("4.0.0" in it.message for it in found))
        assert "setVariable" not in await editor.complete("a.camel.yaml", 3, 10)

        write({CONFIG: "validate.level.no-consumer=loud\n"})
        [notice] = await editor.findings("a.camel.yaml", None)
        assert "the level must be error, warning or unverified" in notice.message

        (folder / CONFIG).unlink()
        await editor.until("a.camel.yaml", lambda found: "against the default" in found[-1].message)


async def test_it_answers_while_a_download_hangs_and_checks_when_it_ends(write, tmp_path_factory):
    may_answer = threading.Event()

    def held_back(data):
        def answer(handler):
            may_answer.wait(120)
            handler.send_response(200)
            handler.send_header("Content-Length", str(len(data)))
            handler.end_headers()
            handler.wfile.write(data)

        return answer

    jars = [
        Coordinate("org.apache.camel", it, "4.0.0") for it in ("camel-catalog", "camel-yaml-dsl")
    ]
    files = {f"/{it.path}": held_back(Repositories().fetch(it).read_bytes()) for it in jars}
    folder = write({CONFIG: "project.camelVersion=4.0.0", "a.camel.yaml": steps("- to: log:a?x=1")})
    home = tmp_path_factory.mktemp("home")

    with repository(files) as mirror:
        (home / ".m2").mkdir()
        (home / ".m2" / "settings.xml").write_text(
            f"<settings><mirrors><mirror><id>only</id><mirrorOf>*</mirrorOf><url>{mirror.url}</url>"
            "</mirror></mirrors></settings>"
        )
        env = dict.fromkeys(("HOME", "USERPROFILE", "MAVEN_HOME", "KIT_CACHE_DIR"), str(home))
        env |= {"KIT_OFFLINE": "0", "KIT_REPOS": "", "no_proxy": "127.0.0.1"}
        async with started(folder, env=env) as editor:
            editor.open("a.camel.yaml")
            [notice] = await editor.findings("a.camel.yaml", None)
            assert "downloading" in notice.message
            assert await editor.complete("a.camel.yaml", 3, 14) == {}

            may_answer.set()
            await editor.findings("a.camel.yaml", "unknown-option")
            assert "log" in await editor.complete("a.camel.yaml", 3, 14)

            # A version that the repository lacks is asked for once, and is then reported as such.
            write({CONFIG: "project.camelVersion=4.0.99"})
            await editor.until(
                "a.camel.yaml", lambda found: "Check the version" in found[0].message
            )
            assert sum(path.endswith("catalog-4.0.99.jar") for path, _ in mirror.requests) == 1


async def test_an_agent_is_told_of_new_findings_and_of_its_own_files_only(write):
    old = steps("- to: log:a?levle=INFO", "- to: direct:in")
    folder = write(
        BOUND | {"old.camel.yaml": old, "a.camel.xml": xml("<stop/>", consumer="direct:in")}
    )
    async with started(folder, flags=["--hide-old-findings"]) as editor:
        editor.open("a.camel.xml")
        await editor.findings("a.camel.xml")
        assert editor.uri("old.camel.yaml") not in editor.client.diagnostics

        editor.change("a.camel.xml", xml("<stop/>", consumer="direct:other"))
        await editor.findings("old.camel.yaml", "no-consumer")

        editor.open("old.camel.yaml")
        await editor.findings("old.camel.yaml", "unknown-option", "no-consumer")


FAULTY = """
import kit.features.editing.diagnostics as diagnostics, kit.servers.lsp.server as server
from kit.__main__ import main

def fail_on_a_word(real, has_word):
    def run(*arguments, **more):
        if has_word(*arguments):
            print("noise")
            raise ValueError("password=tr0ub4dor")
        return real(*arguments, **more)
    return run

server.completion_at = fail_on_a_word(server.completion_at, lambda it, *_: "crash" in it.text)
diagnostics.validate = fail_on_a_word(
    diagnostics.validate,
    lambda found, *_: b"crash" in found[0].workspace.read(found[0].files[0].path).data,
)
main()
"""


async def test_it_survives_a_failure_of_kit_and_bad_input(write, capfd):
    folder = write(BOUND | {"a.camel.yaml": steps("- to: log:crash")})
    async with started(folder, start=("-c", FAULTY)) as editor:
        editor.open("a.camel.yaml")
        [notice] = await editor.findings("a.camel.yaml", None)
        assert "internal error: ValueError" in notice.message
        assert await editor.complete("a.camel.yaml", 3, 14) == {}

        editor.change("a.camel.yaml", steps("- log: a") + "#" * 2**23)
        await editor.until("a.camel.yaml", lambda found: "limit of 8 MiB" in found[-1].message)

        item = types.TextDocumentItem("untitled:Untitled-1", "yaml", 1, "- from:")
        editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        assert await editor.complete("never-opened.camel.yaml", 0, 0) == {}

        editor.change("a.camel.yaml", steps("- to: ftp:host?pasword=tr0ub4dor"))
        found = await editor.until("a.camel.yaml", lambda found: found and found[0].code)
        assert "route" in await editor.complete("a.camel.yaml", 1000, 1000)

        [logged] = editor.client.log_messages
        assert "internal error: ValueError" in logged.message
        assert "tr0ub4dor" not in repr((notice, found, logged, capfd.readouterr()))


async def test_a_files_own_findings_come_first_and_the_others_never_blink(write):
    route = '- route: {id: %s, from: {uri: "timer:%s", steps: [to: "log:a?%s=INFO"]}}\n'
    files = {f"{it}.camel.yaml": route % (it, it, "level") for it in "ab"}
    async with started(write(BOUND | files)) as editor:
        editor.open("a.camel.yaml")
        await editor.findings("a.camel.yaml")
        history = editor.client.diagnostics = History(editor.uri("a.camel.yaml"))

        editor.change("a.camel.yaml", route % ("b", "a", "levle"))
        await editor.findings("a.camel.yaml", "duplicate-id", "unknown-option")
        editor.change("a.camel.yaml", route % ("b", "a", "level"))
        await editor.findings("a.camel.yaml", "duplicate-id")

    assert history.codes == [
        ["unknown-option"],
        ["duplicate-id", "unknown-option"],
        ["duplicate-id"],
    ]


class History(dict):
    """Stands in for the client's diagnostics, and notes each version of one file's."""

    def __init__(self, uri):
        self.uri, self.codes = uri, []

    def __setitem__(self, uri, found):
        super().__setitem__(uri, found)
        self.codes += [[each.code for each in found]] * (uri == self.uri)
