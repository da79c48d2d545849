"""Times compiling a catalog, opening it, and its tools. Run: python benchmarks/catalog.py"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.tools import registry
from kit.tools.results import as_json

OPEN = """
import sys, time
from kit.catalog_data.catalog import open_catalog
from kit.catalog_data.entries import Kind
from kit.maven.repositories import Repositories
from kit.project.binding import Binding, BindingSource, Runtime

start = time.perf_counter()
binding = Binding(runtime=Runtime.MAIN, camel_version=sys.argv[1], source=BindingSource.BUILD)
catalog = open_catalog(binding, Repositories())
for name in ("kafka", "timer", "log", "file", "direct"):
    catalog.entry(Kind.COMPONENT, name)
print(time.perf_counter() - start)
"""

CALLS = [
    ("camel_catalog_components", {"limit": 0}),
    ("camel_catalog_components", {"filter": "message queue"}),
    ("camel_catalog_component_doc", {"component": "timer"}),
    ("camel_catalog_component_doc", {"component": "kafka"}),
    ("camel_catalog_component_doc", {"component": "rabbitmq"}),
    ("camel_catalog_component_maven", {"component": "kafka"}),
    ("camel_component_properties", {"component": "kafka"}),
    ("camel_catalog_language_doc", {"language": "simple"}),
    ("camel_catalog_eips", {}),
    ("camel_catalog_eip_doc", {"eip": "split"}),
    ("camel_catalog_verify", {"items": [{"name": name} for name in ("kafka", "csv", "split")]}),
    ("camel_version_list", {}),
]


def seconds_to_open(version):
    return float(subprocess.check_output([sys.executable, "-c", OPEN, version]))


def seconds_to_call(name, arguments, project):
    start = time.perf_counter()
    result = as_json(registry.call(name, arguments, project))
    assert result["status"] != "UNVERIFIED", result
    return time.perf_counter() - start


def main(folder):
    os.environ["KIT_CACHE_DIR"] = str(folder / "cache")
    for version in ("4.0.0", "4.14.9", "4.18.1", "4.22.3"):
        cold = seconds_to_open(version)
        warm = median(seconds_to_open(version) for _ in range(9))
        print(f"{version:7} compile {cold:.2f} s, open and read five entries {warm * 1000:.1f} ms")

    config = folder / "project" / ".camel-kit" / "config.properties"
    config.parent.mkdir(parents=True)
    config.write_text("project.camelVersion=4.22.3")
    project = Project(folder / "project", Repositories())
    for name, arguments in CALLS:
        first, *rest = (seconds_to_call(name, arguments, project) for _ in range(101))
        print(f"{median(rest) * 1000:5.1f} ms (first {first * 1000:3.0f})  {name} {arguments}")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
