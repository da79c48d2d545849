"""Times `camel_validate_project` on a running server, after one edit in a real Java project.

    python -m benchmarks.after_edit PROJECT

It works on a copy. Each call follows a new route in another of the project's route builders.
"""

import re
import shutil
import statistics
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

from benchmarks.processes import KIT, Server

_CONFIGURE = re.compile(rb"void configure\(\)[^{;]*\{")
_numbers = count(1)


def builders_of(project: Path) -> list[Path]:
    sources = sorted(project.rglob("src/main/**/*.java"))
    return [file for file in sources if _CONFIGURE.search(file.read_bytes())]


def add_route(builder: Path) -> None:
    route = b' from("direct:added%d").to("log:added");' % next(_numbers)
    builder.write_bytes(_CONFIGURE.sub(rb"\g<0>" + route, builder.read_bytes(), count=1))


def let_files_age() -> None:
    time.sleep(2)  # The size and the time of a newer file don't vouch for its content.


def edit_times(server: Server, builders: list[Path], *, only_the_file: bool = False) -> list[float]:
    """Returns the milliseconds of a call after an edit of each builder."""
    known, times = endpoints_of(server.call("camel_validate_project", {}).result), []
    for file in builders:
        add_route(file)
        answer = server.call("camel_validate_project", {"path": str(file)} if only_the_file else {})
        before, known = known, endpoints_of(answer.result)
        if not (known if only_the_file else known > before):
            raise RuntimeError(f"the server did not see the edit of {file}")
        times.append(answer.seconds * 1000)
    return times


def endpoints_of(result: dict) -> int:
    return result["structuredContent"]["summary"]["endpoints"]


def main(project: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(project, Path(scratch, project.name), symlinks=True)
        let_files_age()
        with Server([*KIT, "serve", "camel"], copy) as server:
            endpoints = endpoints_of(server.call("camel_validate_project", {}).result)
            times = edit_times(server, builders_of(copy))

    print(
        f"{endpoints} endpoints, {len(times)} edits: median {statistics.median(times):.1f} ms,"
        f" 90th percentile {statistics.quantiles(times, n=10)[-1]:.1f} ms"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
