"""Times the YAML and XML readers, in CPU time. Run it as `python benchmarks/readers.py`."""

import gc
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from kit.catalog_data.catalog import Catalog, open_catalog
from kit.maven.repositories import Repositories
from kit.project.binding import DEFAULT_CAMEL_VERSION, Binding, BindingSource, Runtime
from kit.routes.model import Dsl
from kit.routes.reading import read_routes
from kit.sources.source import Source

YAML_ROUTE = """\
- route:
    id: orders
    from:
      uri: timer:tick
      parameters:
        period: 1000
      steps:
        - setHeader:
            name: tenant
            constant: north
        - filter:
            simple: ${header.tenant} == 'north'
            steps:
              - log: ${body}
        - to: kafka:orders?brokers={{brokers}}
"""
XML_ROUTE = """\
  <route id="orders">
    <from uri="timer:tick?period=1000"/>
    <setHeader name="tenant">
      <constant>north</constant>
    </setHeader>
    <filter>
      <simple>${header.tenant} == 'north'</simple>
      <log message="${body}"/>
    </filter>
    <to uri="kafka:orders?brokers={{brokers}}"/>
  </route>
"""
OTHER = {Dsl.YAML: "services:\n" + "  db:\n    image: postgres\n" * 50, Dsl.XML: "<project/>"}


def routes(dsl: Dsl, count: int) -> str:
    return YAML_ROUTE * count if dsl is Dsl.YAML else f"<routes>\n{XML_ROUTE * count}</routes>"


def read(catalog: Catalog, dsl: Dsl, text: str, times: int) -> None:
    data = text.encode()
    for _ in range(times):
        file = read_routes(Source(Path(f"routes.{dsl}"), data), dsl, catalog)
        assert file is None or not file.errors


def report(label: str, work: Callable[[], object], runs: int = 3) -> None:
    timings = []
    for _ in range(runs):
        gc.collect()
        start = time.process_time()
        work()
        timings.append(time.process_time() - start)
    print(f"{label:45}{min(timings) * 1000:8.1f} ms")


def main() -> None:
    binding = Binding(
        runtime=Runtime.MAIN, camel_version=DEFAULT_CAMEL_VERSION, source=BindingSource.ARGUMENT
    )
    catalog = open_catalog(binding, Repositories())

    for dsl in (Dsl.YAML, Dsl.XML):
        reading = partial(read, catalog, dsl)
        report(f"{dsl}: the first file, with imports", partial(reading, routes(dsl, 1), 1), runs=1)
        report(f"{dsl}: 5,000 files of one route", partial(reading, routes(dsl, 1), 5000))
        report(f"{dsl}: 5,000 files that aren't Camel's", partial(reading, OTHER[dsl], 5000))
        for count in (1000, 10_000):
            report(f"{dsl}: one file of {count:,} routes", partial(reading, routes(dsl, count), 1))


if __name__ == "__main__":
    main()
