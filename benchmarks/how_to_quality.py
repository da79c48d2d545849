"""How often the first passage of a search answers a how-to question, and has an example.

    python -m benchmarks.how_to_quality ../shared/docs-site [--held-back] [--misses] [--fit]

The index holds the pages in the catalog of Camel 4.22.3, and the manual of the site's copy. Each
question is asked for one of the three DSLs. A passage answers it if it is on one of the question's
pages and, together with its example, matches all of the question's patterns. Leave out --held-back
while you tune. A model wrote and labelled the questions.
"""

import argparse
import random
import re
import tempfile
import time
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.search_quality import OFFLINE, fitted, indexed, measure, read_queries
from kit.knowledge_index.library import opened
from kit.knowledge_index.pages import name_of
from kit.knowledge_index.passage_ranking import passage_signals
from kit.knowledge_index.ranking import Ranker
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.routes.model import Dsl
from kit.tools import registry
from kit.tools.knowledge._hits import Hits
from kit.tools.results import as_json

VERSION = "4.22.3"
SEED = 16


def split():
    """The tuning half and the held-back half."""
    questions = read_queries(Path(__file__).with_name("how_to_questions.model-labelled.jsonl"))
    random.Random(SEED).shuffle(questions)
    asked = [each | {"dsl": list(Dsl)[at % len(Dsl)]} for at, each in enumerate(questions)]
    return asked[:50], asked[50:]


def further_tuning():
    questions = read_queries(Path(__file__).with_name("how_to_tuning.model-labelled.jsonl"))
    return [each | {"dsl": list(Dsl)[at % len(Dsl)]} for at, each in enumerate(questions)]


def answers(hit, question):
    text = "\n".join((hit["content"], (hit.get("example") or {}).get("code", "")))
    holds = all(re.search(pattern, text, re.IGNORECASE) for pattern in question["holds"])
    return holds and name_of(hit["id"]) in question["relevant"]


def score(search, questions):
    """Returns the figures, and the questions that the first passage doesn't answer."""
    hits = {each["query"]: search(each["query"], dsl=each["dsl"]) for each in questions}
    firsts = [(hits[each["query"]][0], each) for each in questions]

    def pages(query):
        return [name_of(hit["id"]) for hit in search(query, max_results=10)]

    figures = {
        "answers": sum(answers(*first) for first in firsts),
        "has an example": sum("example" in hit for hit, _ in firsts),
        "both": sum("example" in hit and answers(hit, each) for hit, each in firsts),
    }
    shares = {name: count / len(questions) for name, count in figures.items()}
    misses = [first for first in firsts if not answers(*first)]
    return shares | {"MRR@10": measure(pages, questions)[0]}, misses


def fitted_weights(library, ranker, questions):
    """Fits the weights that pick a passage, on the pages that are known to hold the answer."""
    index, samples = ranker.index, []
    for question in questions:
        hits = Hits(library, OFFLINE, lambda question=question: question["dsl"])
        _, match = ranker.signals(question["query"])
        for page in (each for each in index.pages if name_of(each.path) in question["relevant"]):
            chunks = index.chunks_of(page.number)
            shown = (hits.of(index.passage(at, 0)) for at in range(chunks.start, chunks.stop))
            good = np.array([answers(msgspec.to_builtins(hit), question) for hit in shown])
            # A row holds an option's name, but explains less than a section that does too.
            explaining = good & (index.chunk_is_row[chunks] == 0)
            if good.any():
                signals = np.transpose(passage_signals(index, page, match))
                samples.append((signals, explaining if explaining.any() else good))

    spread = np.concatenate([it - it.mean(axis=0) for it, _ in samples]).std(axis=0) + 1e-9
    weights = fitted([(signals / spread, good) for signals, good in samples], decay=0.01)
    return tuple((weights / spread).round(1).tolist())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("--held-back", action="store_true")
    parser.add_argument("--misses", action="store_true", help="list those of the tuning questions")
    parser.add_argument("--fit", action="store_true", help="print weights for passage_ranking.py")
    arguments = parser.parse_args()
    indexed(arguments.site, VERSION)

    if arguments.fit:
        with opened(VERSION, OFFLINE) as library:
            rankers = {"HYBRID": library.ranker, "BM25": Ranker(library.ranker.index, VERSION)}
            for name, ranker in rankers.items():
                weights = fitted_weights(library, ranker, split()[0] + further_tuning())
                print(f"{name}_WEIGHTS = {weights}")
        return

    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder), Repositories(offline=True))

        def search(query, **more):
            asked = {"query": query, "version": VERSION, **more}
            return as_json(registry.call("camel_docs_search", asked, project))["results"]

        search("warm up", dsl=Dsl.YAML)
        tuning, held_back = split()
        parts = {"tuning half": tuning, "further tuning": further_tuning()}
        parts |= {"held back": held_back} if arguments.held_back else {}
        for name, questions in parts.items():
            start = time.process_time()
            figures, misses = score(search, questions)
            each = (time.process_time() - start) / len(questions) / 2 * 1000
            print(name, *(f"{it} {value:.3f}" for it, value in figures.items()), sep=", ", end="")
            print(f", {each:.0f} ms of CPU for a search")
            for hit, question in misses if arguments.misses and questions is not held_back else ():
                print(f"  {question['query']}: {name_of(hit['id'])} > {hit['section_title']}")


if __name__ == "__main__":
    main()
