"""Compares kit with a JVM program (the peer), in turns and on the same inputs.

    python -m benchmarks.side_by_side [--edit PROJECT] [--real FOLDER] [--update-docs]

It needs a JDK and Maven for the peer, which benchmarks/peer/commands.py describes. kit runs offline
with a cache of its own, so the artifacts of each project's version must be in the Maven repository.
"""

import argparse
import compileall
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import corpus
from benchmarks.after_edit import add_route, builders_of, edit_times, endpoints_of, let_files_age
from benchmarks.java_corpus import write_java_project
from benchmarks.peer.commands import serve_command, validate_command
from benchmarks.processes import KIT, Server, megabytes_of, seconds_of

ROOT = Path(__file__).parents[1]
HEAD = "| Input | Work | kit | Peer | Ratio |\n|---|---|---|---|---|\n"

# The peer's optimising compiler needs some calls before it is at its best.
PEER_WARM_UP_SECONDS = 8


class Row(NamedTuple):
    work: str
    kit: float
    peer: float
    unit: str = "ms"

    def line(self, input: str) -> str:
        figures = [f"{it:,.{int(it < 10)}f} {self.unit}" for it in (self.kit, self.peer)]
        return f"| {' | '.join([input, self.work, *figures])} | {self.peer / self.kit:.1f}x |\n"


def interleaved(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """Returns the median of each measure. An extra first round warms the caches."""
    results = [[measure() for measure in measures] for _ in range(rounds + 1)]
    return [median(column) for column in zip(*results[1:], strict=True)]


def forget_the_files() -> None:
    """Leaves only what kit knows of Camel's catalogs and of jars."""
    for name in ("results", "builds"):
        shutil.rmtree(Path(os.environ["KIT_CACHE_DIR"], name), ignore_errors=True)


def unseen_row(folder: Path, rounds: int, *flags: str, is_large: bool = True) -> Row:
    def kit() -> float:
        forget_the_files()
        return 1000 * seconds_of([*KIT, "validate", *flags], folder)

    def peer() -> float:
        return 1000 * seconds_of([*validate_command(is_large), "."], folder)

    return Row("No file seen before", *interleaved(rounds, kit, peer))


def small_rows(folder: Path) -> Iterator[Row]:
    yield unseen_row(folder, 11, is_large=False)
    forget_the_files()
    commands = ([*KIT, "validate"], [*validate_command(), "."])
    yield Row("The same, memory", *(megabytes_of(each, folder) for each in commands), "MB")


def command_rows(folder: Path, builders: list[Path], peer: float) -> Iterator[Row]:
    def validate(file: Path) -> float:
        return seconds_of([*KIT, "validate"], folder)

    def hook(file: Path) -> float:
        event = {"session_id": "a", "cwd": str(folder), "tool_input": {"file_path": str(file)}}
        return seconds_of([*KIT, "hook", "claude"], folder, json.dumps(event).encode())

    def after_edit(check: Callable[[Path], float], files: Iterator[Path]) -> float:
        add_route(file := next(files))
        return 1000 * check(file)

    sample = builders[:: max(1, len(builders) // 12)]
    for check in (validate, hook):
        [time] = interleaved(len(sample), partial(after_edit, check, cycle(sample)))
        yield Row(f"One edit, `kit {check.__name__}`", time, peer)


def running_rows(folder: Path, builders: list[Path], peer: float) -> Iterator[Row]:
    """The servers run one after the other, since the peer's compiler works in the background."""
    with Server([*KIT, "serve", "camel"], folder) as server:
        whole = median(edit_times(server, builders))
        own = median(edit_times(server, builders, only_the_file=True))
    with Server(serve_command(), folder) as server:
        while time.perf_counter() - server.started < PEER_WARM_UP_SECONDS:
            endpoints_of(server.call("camel_validate_project", {}).result)
        running = median(edit_times(server, builders))

    yield Row("One edit, MCP call for that file's findings", own, peer)
    yield Row("One edit, MCP call for all findings", whole, peer)
    yield Row("The same, with the peer kept running", whole, running)


def project_rows(folder: Path) -> Iterator[Row]:
    # The peer passes over a builder that imports nothing of Camel's.
    builders = [each for each in builders_of(folder) if b"org.apache.camel" in each.read_bytes()]
    yield (unseen := unseen_row(folder, 5))
    yield from command_rows(folder, builders, unseen.peer)
    yield from running_rows(folder, builders, unseen.peer)


def large_rows(folder: Path) -> Iterator[Row]:
    yield (unseen := unseen_row(folder, 2))
    yield from running_rows(folder, builders_of(folder)[:9], unseen.peer)


def server_rows(folder: Path, routes: list[str]) -> Iterator[Row]:
    components = ["kafka", "jms", "file", "http", "sql", "timer", "aws2-s3", "smtp", "netty", "log"]
    calls = {
        "camel_validate_route": [{"route": route} for route in routes],
        "camel_catalog_component_doc": [{"component": name} for name in components * 30],
    }
    commands = [[*KIT, "serve", "camel"], serve_command()]

    def first_answer(command: list[str]) -> float:
        with Server(command, folder) as server:
            answer = server.call("camel_validate_route", {"route": routes[0]})
            seconds = time.perf_counter() - server.started
        if answer.result.get("isError"):
            raise RuntimeError(answer.result)
        return 1000 * seconds

    starts = (partial(first_answer, command) for command in commands)
    yield Row("From the start to the first answer", *interleaved(5, *starts))

    with ExitStack() as stack:
        sides = [stack.enter_context(Server(command, folder)) for command in commands]
        for tool, arguments in calls.items():
            seconds = [[side.call(tool, each).seconds for side in sides] for each in arguments]
            figures = (1000 * median(column) for column in zip(*seconds, strict=True))
            yield Row(f"A call of `{tool}`", *figures)


def all_rows(folder: Path, given: argparse.Namespace) -> Iterator[tuple[str, Row]]:
    copies = [shutil.copytree(it, folder / it.name, symlinks=True) for it in given.edit]
    write_java_project(folder / "java", seed=given.seed)
    corpus.write_application(folder / "ten", 10, given.seed)
    routes = corpus.write_application(folder / "large", 5000, given.seed)
    texts = [path.read_text() for path in routes if path.suffix == ".yaml"][:300]
    let_files_age()

    inputs = {
        **{copy.name: project_rows(copy) for copy in copies},
        "Generated Java project": project_rows(folder / "java"),
        "Ten files": small_rows(folder / "ten"),
        "5,000 files": large_rows(folder / "large"),
        "A server": server_rows(folder / "ten", texts),
    }
    yield from ((name, row) for name, rows in inputs.items() for row in rows)
    for real in given.real:
        yield real.name, unseen_row(real, 3, "--camel-version", corpus.CAMEL_VERSION)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    folders = {"type": lambda name: Path(name).resolve(), "action": "append", "default": []}
    parser.add_argument("--edit", **folders, help="a Java project to time, also after edits")
    parser.add_argument("--real", **folders, help="a folder to time on the peer's Camel version")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--update-docs", action="store_true", help="rewrite the table in docs/")
    given = parser.parse_args()

    compileall.compile_dir(ROOT / "kit", quiet=1)  # An installer does so too.
    validate_command()  # This builds the peer.
    print(table := HEAD, end="")
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"KIT_CACHE_DIR": f"{folder}/cache", "KIT_OFFLINE": "1"}
        for name, row in all_rows(Path(folder).resolve(), given):
            print(line := row.line(name), end="", flush=True)
            table += line

    if given.update_docs:
        page = ROOT / "docs" / "performance.md"
        page.write_text(re.sub(rf"{re.escape(HEAD)}(\|.*\n)*", table, page.read_text()))


if __name__ == "__main__":
    main()
