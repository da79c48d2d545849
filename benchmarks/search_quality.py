"""How well the documentation search ranks: MRR@10 and hit@5, counting distinct pages.

    python benchmarks/search_quality.py ../shared/docs-site [--held-back]

The site's 80 queries are split in two. fit_ranking.py uses the tuning half, together with
search_queries.model-labelled.jsonl. Leave out --held-back while you tune. A model wrote and
labelled all of the queries.
"""

import argparse
import json
import os
import tarfile
from hashlib import sha256
from pathlib import Path

import numpy as np

from kit.knowledge_index import building
from kit.knowledge_index.embedding import onnx_files
from kit.knowledge_index.library import opened
from kit.knowledge_index.ranking import Ranker
from kit.knowledge_index.sources import folder
from kit.knowledge_index.words import query_terms
from kit.maven.repositories import Repositories

VERSION = "4.8.0"
WORK = Path(__file__).parents[1] / "build" / "search-quality"
PEERS_HITS = 90
OFFLINE = Repositories(offline=True)


def read_queries(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def split(site):
    """The tuning half and the held-back half, with like shares of each kind of query."""
    queries = read_queries(site / "queries.jsonl")
    queries.sort(key=lambda each: (each["kind"], sha256(each["query"].encode()).hexdigest()))
    return queries[0::2], queries[1::2]


def further_tuning():
    return read_queries(Path(__file__).with_name("search_queries.model-labelled.jsonl"))


def unpacked(site):
    pages = WORK / "site"
    if not pages.is_dir():
        with tarfile.open(site / "site-4.8.tar.xz") as archive:
            archive.extractall(WORK / "site.part", filter="data")
        (WORK / "site.part").rename(pages)
    return pages


def indexed(site, version):
    """Builds the version's index and vectors in a cache of the benchmarks' own."""
    os.environ.update(KIT_CACHE_DIR=str(WORK / "cache"), KIT_DOCS_BACKGROUND="0")
    onnx_files(may_download=True)
    folder.collect(unpacked(site), VERSION, print)
    building.fetch_sources(version, OFFLINE)
    building.embed(version, OFFLINE, lambda done, total: None)


def measure(rank, queries):
    """MRR@10 and hit@5 of a function from a query to the paths of pages."""
    ranks = []
    for each in queries:
        found = (
            place for place, path in enumerate(rank(each["query"]), 1) if path in each["relevant"]
        )
        ranks.append(next(found, np.inf))

    ranks = np.array(ranks)
    return float(np.where(ranks <= 10, 1 / ranks, 0).mean()), float((ranks <= 5).mean())


def baselines(ranker):
    """Plain rankings of the same passages, with none of kit's other signals."""
    index = ranker.index

    def best_hits(scores):
        kept = np.where(scores >= np.sort(scores)[-PEERS_HITS], scores, 0)
        return kept / (kept.max() or 1)

    def words(query):
        return best_hits(index.chunk_bm25(query_terms(query)))

    def vectors(query):
        return best_hits(ranker.nearness(query).texts[index.chunk_meanings])

    def pages_by(score):
        def rank(query):
            best = ranker.best_of_each_page(score(query))
            return [index.pages[page].path for page in np.argsort(-best)[:10] if best[page]]

        return rank

    return {
        "BM25 alone": pages_by(words),
        "vectors alone": pages_by(vectors),
        "the peer's 0.2/0.8 fusion": pages_by(
            lambda query: 0.2 * words(query) + 0.8 * vectors(query)
        ),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("--held-back", action="store_true")
    arguments = parser.parse_args()

    indexed(arguments.site, VERSION)

    tuning, held_back = split(arguments.site)
    parts = {"tuning half": tuning, "own tuning": further_tuning()}
    if arguments.held_back:
        parts |= {"held back": held_back, "both halves": tuning + held_back}

    with opened(VERSION, OFFLINE) as library:
        without_vectors = Ranker(library.ranker.index, VERSION)

        def paths_of(search):
            return lambda query: [passage.page.path for passage in search(query, 10)]

        methods = baselines(library.ranker) | {
            "kit before its vectors": paths_of(without_vectors.best_passages),
            f"kit ({library.mode})": paths_of(library.search),
        }
        print(f"{'MRR@10 / hit@5':28}", *(f"{f'{name} ({len(parts[name])})':18}" for name in parts))
        for name, rank in methods.items():
            figures = ("{:.3f} / {:.2f}".format(*measure(rank, part)) for part in parts.values())
            print(f"{name:28}", *(f"{each:18}" for each in figures))


if __name__ == "__main__":
    main()
