"""Compares kit with a JVM program (the peer), in turns, on the same inputs and with warm caches.

    python -m benchmarks.side_by_side [--seed N] [--real FOLDER] [--plot docs/performance.svg]

It needs a JDK and Maven for the peer, which benchmarks/peer/commands.py describes.
"""

import argparse
import compileall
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


class Row(NamedTuple):
    work: str
    unit: str
    kit: float
    peer: float


def interleaved(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """Returns the median of each measure. An extra first round warms the caches."""
    results = [[measure() for measure in measures] for _ in range(rounds + 1)]
    return [median(column) for column in zip(*results[1:], strict=True)]


def commands_for(arguments: list[str], is_large: bool = False) -> list:
    """Returns kit's command and the peer's, which takes only the path."""
    return [
        [KIT, "validate", *arguments],
        [*validate_command(is_large), arguments[0]],
    ]


def time_row(work: str, folder: Path, commands: list, rounds: int = 15) -> Row:
    measures = (partial(seconds_of, command, folder) for command in commands)
    return Row(work, "ms", *(1000 * each for each in interleaved(rounds, *measures)))


def small_rows(work: str, folder: Path) -> Iterator[Row]:
    commands = commands_for(["."])
    yield time_row(work, folder, commands)
    measures = (partial(megabytes_of, command, folder) for command in commands)
    yield Row(work, "MB", *interleaved(3, *measures))


def server_rows(folder: Path, routes: list[str]) -> Iterator[Row]:
    components = ["kafka", "jms", "file", "http", "sql", "timer", "aws2-s3", "smtp", "netty", "log"]
    calls = {
        "camel_validate_route": [{"route": route} for route in routes],
        "camel_catalog_component_doc": [{"component": name} for name in components * 30],
    }
    commands = [[KIT, "serve", "camel"], serve_command()]
    megabytes: dict[int, float] = {}

    def first_answer(side: int) -> float:
        with Server(commands[side], folder) as server:
            answer = server.call("camel_validate_route", {"route": routes[0]})
            seconds, megabytes[side] = time.perf_counter() - server.started, server.megabytes()
        if answer.result.get("isError"):
            raise RuntimeError(answer.result)
        return 1000 * seconds

    work = "Server start to first validated answer"
    starts = (lambda side=side: first_answer(side) for side in range(len(commands)))
    yield Row(work, "ms", *interleaved(9, *starts))
    yield Row(work, "MB", *megabytes.values())

    with ExitStack() as stack:
        sides = [stack.enter_context(Server(command, folder)) for command in commands]
        for tool, arguments in calls.items():
            seconds = [[side.call(tool, each).seconds for side in sides] for each in arguments]
            figures = (1000 * median(column) for column in zip(*seconds, strict=True))
            yield Row(f"A call of {tool}", "ms", *figures)


def all_rows(folder: Path, seed: int) -> Iterator[Row]:
    corpus.write_application(folder / "ten", 10, seed)
    yield from small_rows("Ten files in YAML, XML and Java", folder / "ten")

    for path in corpus.write_application(folder / "yaml", 30, seed):
        if path.suffix != ".yaml":
            path.unlink()
    yield from small_rows("Ten files in YAML", folder / "yaml")

    large = commands_for(["."], is_large=True)
    routes = corpus.write_application(folder / "large", 5000, seed)
    yield time_row("5,000 files in one application", folder / "large", large, rounds=5)

    named = corpus.write_modules(folder / "modules", 200, 25, seed)[2500]
    yield time_row("5,000 files in 200 modules", folder / "modules", large, rounds=5)
    commands = commands_for([str(named)])
    yield time_row("One named file among 200 modules", folder / "modules", commands)

    texts = [path.read_text() for path in routes if path.suffix == ".yaml"][:300]
    yield from server_rows(folder / "ten", texts)


def real_rows(folders: list[Path]) -> Iterator[Row]:
    """Times real projects on the one Camel version that the peer has."""
    arguments = [".", "--camel-version", corpus.CAMEL_VERSION]
    for folder in folders:
        yield time_row(folder.name, folder, commands_for(arguments, is_large=True), rounds=5)


def shown(figure: float, unit: str) -> str:
    return f"{figure:,.{2 if figure < 10 else 1 if unit == 'MB' else 0}f} {unit}"


def plot(rows: list[Row], file: Path) -> None:
    from matplotlib import pyplot

    labels = [row.work + (", memory" if row.unit == "MB" else "") for row in rows]
    figure, axes = pyplot.subplots(figsize=(10, 4.5), layout="constrained")
    bars = axes.barh(labels, [row.peer / row.kit for row in rows], color="#2a6f97")
    axes.bar_label(bars, fmt="%.1fx", padding=3)
    axes.axvline(1, color="grey", linewidth=1)
    axes.invert_yaxis()
    axes.set_xlabel("The peer's figure divided by kit's: above 1, kit is ahead")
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

    print("| Work | kit | Peer | Ratio |", "|---|---|---|---|", sep="\n")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for row in chain(all_rows(Path(folder), arguments.seed), real_rows(arguments.real)):
            rows.append(row)
            cells = [row.work, shown(row.kit, row.unit), shown(row.peer, row.unit)]
            cells.append(f"{row.peer / row.kit:.1f}x")
            print(f"| {' | '.join(cells)} |", flush=True)
    if arguments.plot:
        plot(rows, arguments.plot)


if __name__ == "__main__":
    main()
