"""CPU time to read the Java files under a folder: python -m benchmarks.java_reader FOLDER"""

import sys
import time
from pathlib import Path

from kit.catalog_data.catalog import open_catalog
from kit.maven.repositories import Repositories
from kit.project.binding import DEFAULT_CAMEL_VERSION, Binding, BindingSource, Runtime
from kit.routes.reading import read_java
from kit.sources.source import Source

ROUNDS = 5


def main(folder: str) -> None:
    binding = Binding(
        runtime=Runtime.MAIN, camel_version=DEFAULT_CAMEL_VERSION, source=BindingSource.ARGUMENT
    )
    catalog = open_catalog(binding, Repositories())
    sources = [Source.read(path) for path in sorted(Path(folder).rglob("*.java"))]

    seconds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        read = sum(read_java(source, catalog) is not None for source in sources)
        seconds.append(time.process_time() - start)

    each = min(seconds) / len(sources) * 1000
    print(f"{len(sources)} files, {read} read: {each:.2f} ms each, best of {ROUNDS}")


if __name__ == "__main__":
    main(sys.argv[1])
