"""kit beside a JVM peer: interleaved, on the same inputs, with warm caches on both sides.

    python -m benchmarks.side_by_side [--seed N] [--real FOLDER] [--plot docs/performance.svg]

Needs a JDK and Maven for the peer, which benchmarks/peer/commands.py describes. Each row has two
floor: kit's libraries before any of its own code runs.
"""

import argparse
import compileall
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import corpus
from benchmarks.peer.commands import serve_command, validate_command
from benchmarks.processes import Server, megabytes_of, seconds_of

KIT = str(Path(sys.executable).with_name("kit"))
IMPORTS_FLOOR = [sys.executable, "-c", "import typer, yaml"]
SERVER_FLOOR = [sys.executable, str(Path(__file__).with_name("sdk_alone.py"))]
PARSER_FLOOR = [sys.executable, str(Path(__file__).with_name("parsers_alone.py"))]


class Row(NamedTuple):
    work: str
    unit: str
    target: float
    kit: float
    peer: float
    libraries: float


def interleaved(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """Each one's median. A first round, which is dropped, warms the caches."""
    results = [[measure() for measure in measures] for _ in range(rounds + 1)]
    return [median(column) for column in zip(*results[1:], strict=True)]


def commands_for(arguments: list[str], libraries: list[str], is_large: bool = False) -> list:
    """In the order of a row. The peer takes only the path."""
    return [
        [KIT, "validate", *arguments],
        [*validate_command(is_large), arguments[0]],
        libraries,
    ]


def time_row(work: str, target: float, folder: Path, commands: list, rounds: int = 15) -> Row:
    measures = (partial(seconds_of, command, folder) for command in commands)
    return Row(work, "ms", target, *(1000 * each for each in interleaved(rounds, *measures)))


def small_rows(work: str, folder: Path) -> Iterator[Row]:
    commands = commands_for(["."], PARSER_FLOOR)
    yield time_row(work, 10, folder, commands)
    measures = (partial(megabytes_of, command, folder) for command in commands)
    yield Row(work, "MB", 4, *interleaved(3, *measures))


def server_rows(folder: Path, routes: list[str]) -> Iterator[Row]:
    components = ["kafka", "jms", "file", "http", "sql", "timer", "aws2-s3", "smtp", "netty", "log"]
    calls = {
        "camel_validate_route": [{"route": route} for route in routes],
        "camel_catalog_component_doc": [{"component": name} for name in components * 30],
    }
    ready_made = folder.with_name("results.json")
    commands = [[KIT, "serve", "camel"], serve_command(), [*SERVER_FLOOR, str(ready_made)]]
    megabytes: dict[int, float] = {}

    def give_the_floor_kits_results(wanted: dict[str, list[dict[str, str]]]) -> None:
        with Server(commands[0], folder) as kit:
            results = {tool: [kit.call(tool, it).result for it in wanted[tool]] for tool in wanted}
        ready_made.write_text(json.dumps(results))

    def first_answer(side: int) -> float:
        with Server(commands[side], folder) as server:
            answer = server.call("camel_validate_route", {"route": routes[0]})
            seconds, megabytes[side] = time.perf_counter() - server.started, server.megabytes()
        if answer.result.get("isError"):
            raise RuntimeError(answer.result)
        return 1000 * seconds

    give_the_floor_kits_results({"camel_validate_route": [{"route": routes[0]}]})
    work = "Server start to first validated answer"
    starts = (lambda side=side: first_answer(side) for side in range(len(commands)))
    yield Row(work, "ms", 3, *interleaved(9, *starts))
    yield Row(work, "MB", 3, *megabytes.values())

    give_the_floor_kits_results(calls)
    with ExitStack() as stack:
        sides = [stack.enter_context(Server(command, folder)) for command in commands]
        for tool, arguments in calls.items():
            seconds = [[side.call(tool, each).seconds for side in sides] for each in arguments]
            figures = (1000 * median(column) for column in zip(*seconds, strict=True))
            yield Row(f"A call of {tool}", "ms", 2, *figures)


def all_rows(folder: Path, seed: int) -> Iterator[Row]:
    corpus.write_application(folder / "ten", 10, seed)
    yield from small_rows("Ten files in YAML, XML and Java", folder / "ten")

    for path in corpus.write_application(folder / "yaml", 30, seed):
        if path.suffix != ".yaml":
            path.unlink()
    yield from small_rows("Ten files in YAML", folder / "yaml")

    large = commands_for(["."], PARSER_FLOOR, is_large=True)
    routes = corpus.write_application(folder / "large", 5000, seed)
    yield time_row("5,000 files in one application", 2, folder / "large", large, rounds=5)

    named = corpus.write_modules(folder / "modules", 200, 25, seed)[2500]
    yield time_row("5,000 files in 200 modules", 2, folder / "modules", large, rounds=5)
    commands = commands_for([str(named)], IMPORTS_FLOOR)
    yield time_row("One named file among 200 modules", 10, folder / "modules", commands)

    texts = [path.read_text() for path in routes if path.suffix == ".yaml"][:300]
    yield from server_rows(folder / "ten", texts)


def real_rows(folders: list[Path]) -> Iterator[Row]:
    """The peer has one Camel version, so kit is held to that."""
    arguments = [".", "--camel-version", corpus.CAMEL_VERSION]
    for folder in folders:
        yield time_row(folder.name, 2, folder, commands_for(arguments, PARSER_FLOOR, True), 5)


def shown(figure: float, unit: str) -> str:
    return f"{figure:,.{2 if figure < 10 else 1 if unit == 'MB' else 0}f} {unit}"


def plot(rows: list[Row], file: Path) -> None:
    from matplotlib import pyplot

    labels = [row.work + (", memory" if row.unit == "MB" else "") for row in rows]
    figure, axes = pyplot.subplots(figsize=(10, 4.5), layout="constrained")
    bars = axes.barh(labels, [row.peer / row.kit for row in rows], color="#2a6f97")
    axes.bar_label(bars, fmt="%.1fx", padding=3)
    axes.scatter(
        [row.target for row in rows], labels, marker="|", s=250, color="#bc4b51", label="target"
    )
    axes.axvline(1, color="grey", linewidth=1)
    axes.invert_yaxis()
    axes.set_xlabel("The peer's figure divided by kit's: above 1, kit is ahead")
    axes.legend(loc="lower right")
    pyplot.rcParams["svg.fonttype"] = "none"
    figure.savefig(file, metadata={"Date": None} if file.suffix == ".svg" else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--real", type=Path, action="append", default=[], help="also time it")
    parser.add_argument("--plot", type=Path, help="also draw the ratios (needs matplotlib)")
    arguments = parser.parse_args()

    # As an installer does.
    compileall.compile_dir(Path(__file__).parents[1] / "kit", quiet=1)

    print(
        "| Work | kit | Peer | Ratio | Target | Libraries alone |",
        "|---" * 6 + "|",
        sep="\n",
    )
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for row in chain(all_rows(Path(folder), arguments.seed), real_rows(arguments.real)):
            rows.append(row)
            cells = [row.work, shown(row.kit, row.unit), shown(row.peer, row.unit)]
            cells += [f"{row.peer / row.kit:.1f}x", f"{row.target}x"]
            cells[-1] += f": {shown(row.peer / row.target, row.unit)}"
            cells += [shown(row.libraries, row.unit)]
            print(f"| {' | '.join(cells)} |", flush=True)
    if arguments.plot:
        plot(rows, arguments.plot)


if __name__ == "__main__":
    main()
