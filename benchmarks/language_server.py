"""Times every kind of request of `kit lsp` in a real Java project, and its memory over many edits.

python -m benchmarks.language_server PROJECT [EDITS]

It opens each route builder, and types a new route into it. Nothing is saved. Each completion
follows its last keystroke at once, as it does in an editor. The CPU time is the server's, and
changes little on a busy machine. It is exact only on Linux.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, cycle, islice
from pathlib import Path

import psutil

CONFIGURE = re.compile(r"void configure\(\)[^{;]*\{")

# What is typed, and a name that completion must then offer. `|` is the cursor.
COMPLETIONS = {
    "schemes": ('from("direct:new").to("k|");', "kafka"),
    "options": ('from("direct:new").to("kafka:a?|");', "brokers"),
    "values": ('from("direct:new").to("log:a?level=|");', "INFO"),
    "EIPs": ('from("direct:new").|', "split"),
    "placeholders": ('from("direct:new").to("log:{{|");', None),
    "beans": ('from("direct:new").bean("a|");', None),
    "direct: names": ('from("direct:new").to("direct:|");', "new"),
    "direct: names, file half typed": ('from("direct:new").to("direct:|', "new"),
    "direct: names, line pasted": ('from("direct:new").to("direct:|");', "new"),
    "headers": ('from("direct:new").setHeader("a", body()).log("${header.|}");', "a"),
}
ROUTE = 'from("direct:new").to("log:a?levle=INFO"); from("timer:new").to("direct:n|ew");'


class Editor:
    """Speaks the protocol itself, so that the figures aren't those of a client library."""

    def __init__(self, project: Path) -> None:
        command, pipe = [sys.executable, "-P", "-m", "kit", "lsp"], subprocess.PIPE
        self.process = psutil.Popen(command, cwd=project, stdin=pipe, stdout=pipe)
        self.numbers = count(1)
        self.times: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self.diagnostics: dict[str, dict] = {}
        with self.timed("start"):
            self.request("initialize", capabilities={}, rootUri=project.as_uri())
        self.send("initialized")

    def cpu_seconds(self) -> float:
        with suppress(OSError):
            threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
            if total := sum(int(each.read_text().split()[0]) for each in threads):
                return total / 1e9
        return sum(self.process.cpu_times()[:2])

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        cpu, start = self.cpu_seconds(), time.perf_counter()
        yield
        self.times[name].append((time.perf_counter() - start, self.cpu_seconds() - cpu))

    def send(self, method: str, number: int | None = None, **params: object) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        body = json.dumps(message | ({"id": number} if number else {})).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> dict:
        headers = b"".join(iter(self.process.stdout.readline, b"\r\n"))
        message = json.loads(self.process.stdout.read(int(re.search(rb"\d+", headers)[0])))
        assert message.get("method") != "window/logMessage", message
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]
        return message

    def request(self, method: str, **params: object) -> object:
        self.send(method, number := next(self.numbers), **params)
        while (reply := self.receive()).get("id") != number:
            pass
        return reply.get("result")

    def open(self, file: Path) -> None:
        self.document = {"uri": file.as_uri(), "version": next(self.numbers)}
        opened = self.document | {"languageId": "java", "text": file.read_text()}
        self.send("textDocument/didOpen", textDocument=opened)
        self.checked()

    def type(self, file: Path, statement: str) -> dict:
        """Puts the statement on a new line in `configure()`, and returns the cursor."""
        text = file.read_text()
        end = CONFIGURE.search(text).end()
        changed = f"{text[:end]}\n{statement.replace('|', '')}\n{text[end:]}"
        self.document = {"uri": file.as_uri(), "version": next(self.numbers)}
        changes = [{"text": changed}]
        self.send("textDocument/didChange", textDocument=self.document, contentChanges=changes)
        position = {"line": text.count("\n", 0, end) + 1, "character": statement.find("|")}
        return {"textDocument": {"uri": file.as_uri()}, "position": position}

    def checked(self) -> list[dict]:
        """Waits for the whole check, which ends before the server answers another request."""
        self.shown()
        self.request("kit/nothing")
        return self.diagnostics[self.document["uri"]]["diagnostics"]

    def shown(self) -> list[dict]:
        uri = self.document["uri"]
        while self.diagnostics.get(uri, {}).get("version") != self.document["version"]:
            self.receive()
        return self.diagnostics[uri]["diagnostics"]


def measure_requests(editor: Editor, file: Path) -> None:
    for name, (statement, expected) in COMPLETIONS.items():
        editor.type(file, "" if "pasted" in name else re.sub(r".\|", "", statement))
        editor.checked()
        with editor.timed(f"keystroke and completion of {name}"):
            answer = editor.request("textDocument/completion", **editor.type(file, statement))
        labels = [item["label"] for item in answer["items"]]
        assert labels and (expected is None or expected in labels), (file, name)
        editor.checked()

    editor.type(file, "")
    editor.checked()
    with editor.timed("new routes and all diagnostics"):
        editor.type(file, ROUTE.replace("levle", "level"))
        editor.checked()
    with editor.timed("keystroke and all diagnostics"):
        with editor.timed("keystroke and its diagnostic"):
            at = editor.type(file, ROUTE)
            found = editor.shown()
        editor.checked()
    assert any("levle" in each["message"] for each in found), file

    whole_line = {"start": at["position"], "end": at["position"]}
    document = {"textDocument": at["textDocument"]}
    requests = {
        "textDocument/hover": at,
        "textDocument/definition": at,
        "textDocument/references": at | {"context": {"includeDeclaration": True}},
        "textDocument/codeAction": document | {"range": whole_line, "context": {"diagnostics": []}},
        "textDocument/documentSymbol": document,
        "workspace/symbol": {"query": "new"},
        "textDocument/prepareRename": at,
        "textDocument/rename": at | {"newName": "newer"},
    }
    for method, params in requests.items():
        with editor.timed(method):
            answer = editor.request(method, **params)
        assert answer or method == "textDocument/rename", (file, method)  # It may refuse.

    editor.type(file, "")
    editor.checked()


def main(project: Path, edits: int) -> None:
    sources = sorted(project.rglob("src/main/**/*.java"))
    builders = [file for file in sources if CONFIGURE.search(file.read_text())]

    editor = Editor(project)
    with editor.timed("first diagnostics"):
        editor.open(builders[0])
    for file in builders:
        if file is not builders[0]:
            editor.open(file)
        measure_requests(editor, file)

    print(f"{len(builders)} route builders, in ms:  median  90th percentile  median CPU")
    for name, pairs in editor.times.items():
        wall, cpu = (sorted(each * 1000 for each in column) for column in zip(*pairs, strict=True))
        figures = statistics.median(wall), wall[len(wall) * 9 // 10], statistics.median(cpu)
        print(f"{name:56}" + "".join(f"{each:9.1f}" for each in figures))

    # Each file keeps its last edit, which every subclass of an abstract builder would inherit.
    concrete = [file for file in builders if "abstract class" not in file.read_text()]
    for number, file in enumerate(islice(cycle(concrete), edits + 1)):
        if number % max(edits // 10, 1) == 0:
            print(f"after {number} more edits: {editor.process.memory_info().rss / 1e6:.0f} MB")
        statement = (
            f'from("direct:a{number}").to("log:{{{{b{number}:c}}}}").to("direct:|d{number}");'
        )
        editor.request("textDocument/completion", **editor.type(file, statement))
        editor.checked()

    editor.process.stdin.close()
    editor.process.wait()


if __name__ == "__main__":
    os.environ["KIT_OFFLINE"] = "1"
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 1000)
