"""How long the documentation index takes to build and to answer, from an empty cache.

    python benchmarks/search_speed.py ../shared/docs-site

Run it on a quiet machine. It prints processor time too, which other work disturbs less.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from multiprocessing import Process
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.search_quality import VERSION, read_queries, unpacked
from kit.knowledge_index.embedding import onnx_files
from tests.mcp_client import KIT, serving


def children():
    return resource.getrusage(resource.RUSAGE_CHILDREN)


def timed(label, *arguments):
    before, start = children(), time.perf_counter()
    subprocess.run([*KIT, "docs", *map(str, arguments)], check=True, capture_output=True)
    processor = sum(children()[:2]) - sum(before[:2])
    print(f"{label}: {time.perf_counter() - start:.1f} s ({processor:.1f} s of processor time)")


def serve(queries, folder):
    """In a process of its own, so that the server is the only child whose memory is counted."""
    with serving("camel-knowledge", cwd=folder) as client:

        def milliseconds(query):
            start = time.perf_counter()
            result = client.call("camel_docs_search", query=query, version=VERSION)
            assert result["search_mode"] != "bm25"
            return (time.perf_counter() - start) * 1000

        first = milliseconds("first")
        median, slow = np.percentile([milliseconds(each["query"]) for each in queries], [50, 95])

    megabytes = children().ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"a server's first search: {first:.0f} ms")
    print(f"then, over MCP: median {median:.0f} ms, p95 {slow:.0f} ms, at most {megabytes:.0f} MB")


def main(site):
    onnx_files(may_download=True)
    source = ("--source", unpacked(site), "--camel-version", VERSION)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(KIT_OFFLINE="1", KIT_DOCS_BACKGROUND="0", KIT_CACHE_DIR=f"{folder}/jar")
        timed("a first search, from the jar", "search", "kafka", "--camel-version", "4.22.3")

        os.environ["KIT_CACHE_DIR"] = f"{folder}/site"
        timed("the site, searchable by BM25", "index", *source, "--no-vectors")
        timed("the site, fully embedded", "index", *source)

        server = Process(target=serve, args=(read_queries(site / "queries.jsonl"), folder))
        server.start()
        server.join()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
