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
from pathlib import Path

from benchmarks.processes import Server

CONFIGURE = re.compile(rb"void configure\(\)[^{;]*\{")


def main(project: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(project, Path(scratch, project.name), symlinks=True)
        sources = sorted(copy.rglob("src/main/**/*.java"))
        builders = [file for file in sources if CONFIGURE.search(file.read_bytes())]
        time.sleep(2)  # The size and the time of a newer file don't vouch for its content.

        with Server([sys.executable, "-P", "-m", "kit", "serve", "camel"], copy) as server:
            summary = server.call("camel_validate_project", {}).result["structuredContent"][
                "summary"
            ]
            times = []
            for number, file in enumerate(builders, 1):
                route = b' from("direct:added%d").to("log:added");' % number
                file.write_bytes(CONFIGURE.sub(rb"\g<0>" + route, file.read_bytes(), count=1))

                answer = server.call("camel_validate_project", {})
                endpoints = answer.result["structuredContent"]["summary"]["endpoints"]
                assert endpoints == summary["endpoints"] + 2 * number, file
                times.append(answer.seconds * 1000)

    print(
        f"{summary['endpoints']} endpoints, {len(times)} edits:"
        f" median {statistics.median(times):.1f} ms,"
        f" 90th percentile {statistics.quantiles(times, n=10)[-1]:.1f} ms"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
