"""Shows that the time and memory of `kit validate` grow no faster than its input.

    python -m benchmarks.growth [CASE...]

Each case runs at one size and at ten times that size, as a whole process. Time is CPU time, of all
cores. Growth is what the large run costs beyond a tiny one, over what the small run does:
10 is linear, and 100 is quadratic. The exit code is 1 if any passes 20.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from multiprocessing import Process
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from benchmarks.corpus import (
    CAMEL_VERSION,
    DSLS,
    write,
    write_application,
    write_long_file,
    write_modules,
)
from benchmarks.java_corpus import write_java_project

WORST_GROWTH = 20

# Below these, a difference between two runs is noise.
LEAST_SECONDS = 0.1
LEAST_MEGABYTES = 5

Writer = Callable[[Path, int], object]

MISTAKEN_ROUTES = {
    "yaml": ("[", '{from: {uri: "seda:é%d?sise=1", steps: [{log: "${bodyy}"}]}},', "]"),
    "xml": (
        "<routes>",
        '<route><from uri="seda:é%d?sise=1"/><log mesage="a"/></route>',
        "</routes>",
    ),
    "java": (
        "class A extends org.apache.camel.builder.RouteBuilder { public void configure() {",
        'from("seda:é%d?sise=1").log("${bodyy}");',
        "}}",
    ),
}
ROUTE = "- from:\n    uri: timer:tick\n    steps:\n      - log: done\n"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def mistakes(folder: Path, findings: int, dsl: str, separator: str) -> None:
    head, route, tail = MISTAKEN_ROUTES[dsl]
    routes = [route % number for number in range(findings // 2)]
    (folder / f"a.camel.{dsl}").write_text(separator.join([head, *routes, tail]), "utf-8")


def properties(folder: Path, count: int) -> None:
    """Each is used by a route, and a third of them are misspelt options."""
    keys = ["shop.host%d=a", "shop.url%d={{shop.host0}}", "camel.component.seda.sise%d=1"]
    lines = [keys[number % 3] % number for number in range(count)]
    (folder / "application.properties").write_text("\n".join(lines))
    steps = "".join(f'      - log: "{{{{shop.host{each}}}}}"\n' for each in range(0, count, 3))
    (folder / "a.camel.yaml").write_text(ROUTE + steps)


def long_value(folder: Path, size: int, step: str, piece: str) -> None:
    value = "".join(piece.replace("#", f"{each:06}") for each in range(size // (len(piece) + 5)))
    (folder / "a.camel.yaml").write_text(f"{ROUTE}      - {step % value}\n")


def undefined_names(folder: Path, files: int) -> None:
    """Each is looked for in all the other files."""
    for number in range(files):
        steps = (
            f'      - log: "{{{{shop.host{number}}}}}"\n      - process: {{ref: bean{number}}}\n'
        )
        (folder / f"route{number}.camel.yaml").write_text(ROUTE + steps)


def unconsumed(folder: Path, files: int) -> None:
    """Each is compared with the names that have a consumer."""
    for number in range(files):
        route = ROUTE.replace("timer:tick", f"direct:in{number}")
        (folder / f"route{number}.camel.yaml").write_text(f"{route}      - to: direct:to{number}\n")


def loose_folders(folder: Path, count: int) -> None:
    for number in range(count):
        (folder / f"example-{number}").mkdir()
        route = ROUTE.replace("log: done", f"to: direct:step{number}")
        (folder / f"example-{number}" / "a.camel.yaml").write_text(route)


def chained(folder: Path, links: int) -> None:
    """Each route sets a header and calls the next, and the last calls the first again."""
    routes = [ROUTE.replace("log: done", "to: direct:step0")]
    for number in range(links):
        route = ROUTE.replace("timer:tick", f"direct:step{number}")
        steps = [
            f"setHeader: {{name: h{number}, constant: a}}",
            f"to: direct:step{(number + 1) % links}",
        ]
        routes.append(route + "".join(f"      - {step}\n" for step in steps))
    for start in range(0, len(routes), 10):
        (folder / f"a{start}.camel.yaml").write_text("".join(routes[start : start + 10]))


def helpers(folder: Path, depth: int) -> None:
    """Each method uses the next for a route's URI, and the last uses the first again."""
    methods = (
        f'String uri{it}(String name) {{ return uri{(it + 1) % depth}(name + "a"); }}'
        for it in range(depth)
    )
    routes = (f'from("timer:t{it}").to(uri{it}("log:"));' for it in range(depth))
    head, _, tail = MISTAKEN_ROUTES["java"]
    (folder / "A.java").write_text("\n".join([head, *routes, tail[0], *methods, tail[1]]))


def jars(folder: Path, count: int) -> None:
    """A route names a class that none of the libraries has."""
    write_application(folder, 3)
    dependencies = ""
    for name in (f"lib{number}" for number in range(count)):
        coordinate = f"<groupId>acme</groupId><artifactId>{name}</artifactId><version>1</version>"
        dependencies += f"<dependency>{coordinate}</dependency>"
        pom = write(
            folder / f".repo/acme/{name}/1/{name}-1.pom", f"<project>{coordinate}</project>"
        )
        with ZipFile(pom.with_suffix(".jar"), "w") as jar:
            for number in range(100):
                jar.writestr(f"acme/{name}/part{number % 10}/Class{number}.class", "")

    build = (folder / "pom.xml").read_text()
    write(folder / "pom.xml", build.replace("</dependencies>", f"{dependencies}</dependencies>"))


CASES: dict[str, tuple[Writer, int]] = {
    "files": (write_application, 5000),
    **{f"routes-{dsl}": (partial(write_long_file, dsl=dsl), 10_000) for dsl in DSLS},
    **{f"findings-{dsl}": (partial(mistakes, dsl=dsl, separator="\n"), 10_000) for dsl in DSLS},
    **{f"one-line-{dsl}": (partial(mistakes, dsl=dsl, separator=" "), 30_000) for dsl in DSLS},
    "properties": (properties, 10_000),
    "long-text": (partial(long_value, step='log: "%s"', piece="word # "), 2**20),
    "long-simple": (partial(long_value, step='log: "%s"', piece="${header.a#} "), 2**20),
    "long-uri": (partial(long_value, step='to: "http:host?%sa=b"', piece="a#=b&"), 2**20),
    "long-placeholders": (partial(long_value, step='log: "%s"', piece="{{a#:b}} "), 2**20),
    "undefined-names": (undefined_names, 5000),
    "unconsumed": (unconsumed, 5000),
    "builders": (write_java_project, 400),
    "modules": (partial(write_modules, files=3), 500),
    "links": (chained, 5000),
    "helpers": (helpers, 200),
    "jars": (jars, 1000),
    "folders": (loose_folders, 3000),
}


def cost_of(fill: Writer, size: int) -> Cost:
    """The lesser of two runs. The first also reads the build, which the second finds cached."""
    with tempfile.TemporaryDirectory() as folder:
        # A process starts with its parent's peak of memory, so this one has to stay small.
        writer = Process(target=fill, args=(Path(folder), size))
        writer.start()
        writer.join()
        return Cost(*map(min, zip(*(cost_of_run(folder) for _ in range(2)), strict=True)))


def cost_of_run(folder: str) -> Cost:
    command = [sys.executable, "-m", "kit", "validate", "--camel-version", CAMEL_VERSION]
    command += ["--no-cache", "--offline", "--repos", Path(folder, ".repo").as_uri()]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)

    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"kit validate ended with {process.returncode}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def main(names: list[str]) -> None:
    print("| Case | Sizes | CPU seconds | Growth | MB | Growth |\n|---|---|---|---|---|---|")

    worst = 0.0
    for name in names or CASES:
        fill, size = CASES[name]
        floor = cost_of(fill, size // 1000 + 2)
        small, large = cost_of(fill, size // 10), cost_of(fill, size)
        time, memory = (
            (high - base) / max(low - base, least)
            for low, high, base, least in zip(
                small, large, floor, (LEAST_SECONDS, LEAST_MEGABYTES), strict=True
            )
        )
        worst = max(worst, time, memory)
        print(
            f"| {name} | {size // 10:,}, {size:,} | {small.seconds:.2f}, {large.seconds:.2f}"
            f" | {time:.1f} | {small.megabytes:.0f}, {large.megabytes:.0f} | {memory:.1f} |",
            flush=True,
        )
    sys.exit(worst > WORST_GROWTH)


if __name__ == "__main__":
    main(sys.argv[1:])
