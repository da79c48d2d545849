"""Times discovery and binding, in CPU time, on a generated repository of 200 Maven modules.

Run it as `python benchmarks/bindings.py`.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from kit.maven.repositories import Repositories
from kit.project.binding import BindingRequest
from kit.project.discovery import find_applications
from kit.project.project import Project

MODULES = 200
NAME = "<groupId>com.acme</groupId><artifactId>top</artifactId><version>1</version>"
CAMEL = (
    "<dependencies><dependency><groupId>org.apache.camel</groupId>"
    "<artifactId>camel-main</artifactId><version>4.22.3</version></dependency></dependencies>"
)


def generate(top: Path) -> None:
    (top / ".git").mkdir(parents=True)
    (top / ".gitignore").write_text("target/\n*.log\n*.iml\n!**/src/main/**/target/\nhs_err*\n")
    modules = "".join(f"<module>m{number}</module>" for number in range(MODULES))
    (top / "pom.xml").write_text(f"<project>{NAME}<modules>{modules}</modules>{CAMEL}</project>")

    for number in range(MODULES):
        routes = top / f"m{number}" / "src" / "main" / "resources"
        routes.mkdir(parents=True)
        pom = f"<project><parent>{NAME}</parent><artifactId>m{number}</artifactId></project>"
        (top / f"m{number}" / "pom.xml").write_text(pom)
        for route in range(25):
            (routes / f"r{route}.camel.yaml").touch()


def report(name: str, work: Callable[[], object], runs: int = 11) -> None:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    print(f"{name:<52}{statistics.median(times) * 1000:9.2f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KIT_CACHE_DIR"] = str(Path(scratch, "cache"))
        top = Path(scratch, "project")
        generate(top)
        time.sleep(2.1)  # Files younger than this are compared by content.

        request, repositories = BindingRequest(), Repositories(offline=True)
        file = "m7/src/main/resources/r1.camel.yaml"
        project = Project(top, repositories)

        def find(path: Path) -> Callable[[], object]:
            return lambda: find_applications([path], request, repositories)

        report("200 modules, 5,000 files, empty cache", find(top), runs=1)
        report("200 modules, 5,000 files, warm", find(top))
        report("one named file, warm", find(top / file))
        report("a server's unchanged bindings, 200 modules", lambda: project.bindings(request))
        report("a server's unchanged binding, one path", lambda: project.bindings(request, file))


if __name__ == "__main__":
    main()
