"""How often the first passage of a search answers a how-to question, and has an example.

    python -m benchmarks.how_to_quality ../shared/docs-site [--held-back] [--misses]

The index holds the pages in the catalog of Camel 4.22.3, and the manual of the site's copy. Each
question is asked for one of the three DSLs. A passage answers it if it is on one of the question's
pages and, together with its example and its options, matches all of the question's patterns. Leave
out --held-back while you tune. A model wrote and labelled the questions.
"""

import argparse
import re
import tempfile
import time
from pathlib import Path

from benchmarks.search_quality import indexed, measure, read_queries
from kit.knowledge_index.pages import name_of
from kit.maven.repositories import Repositories
from kit.project.project import Project
from kit.routes.model import Dsl
from kit.tools import registry
from kit.tools.results import as_json

VERSION = "4.22.3"
TUNING = Path(__file__).with_name("how_to_tuning.model-labelled.jsonl")
HELD_BACK = Path(__file__).with_name("how_to_questions.model-labelled.jsonl")


def read_questions(file):
    return [each | {"dsl": list(Dsl)[at % len(Dsl)]} for at, each in enumerate(read_queries(file))]


def holds(text, question):
    return all(re.search(pattern, text, re.IGNORECASE) for pattern in question["holds"])


def answers(hit, question, with_options=True):
    options = hit.get("options", ()) if with_options else ()
    text = "\n".join((hit["content"], hit.get("example", {}).get("code", ""), *options))
    return holds(text, question) and name_of(hit["id"]) in question["relevant"]


def score(search, questions):
    """Returns the figures, and the questions that the first passage doesn't answer."""
    hits = {each["query"]: search(each["query"], dsl=each["dsl"]) for each in questions}
    firsts = [(hits[each["query"]][0], each) for each in questions]

    def pages(query):
        return [name_of(hit["id"]) for hit in search(query, max_results=10)]

    figures = {
        "answers": sum(answers(*first) for first in firsts),
        "without its options": sum(answers(*first, with_options=False) for first in firsts),
        "right page": sum(name_of(hit["id"]) in each["relevant"] for hit, each in firsts),
        "has an example": sum("example" in hit for hit, _ in firsts),
        "both": sum("example" in hit and answers(hit, each) for hit, each in firsts),
    }
    shares = {name: count / len(questions) for name, count in figures.items()}
    misses = [first for first in firsts if not answers(*first)]
    return shares | {"MRR@10": measure(pages, questions)[0]}, misses


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("--held-back", action="store_true")
    parser.add_argument("--misses", action="store_true", help="list those of the tuning questions")
    arguments = parser.parse_args()
    indexed(arguments.site, VERSION)

    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder), Repositories(offline=True))

        def search(query, **more):
            asked = {"query": query, "version": VERSION, **more}
            return as_json(registry.call("camel_docs_search", asked, project))["results"]

        search("warm up", dsl=Dsl.YAML)
        parts = {"tuning": TUNING} | ({"held back": HELD_BACK} if arguments.held_back else {})
        for name, file in parts.items():
            questions = read_questions(file)
            start = time.process_time()
            figures, misses = score(search, questions)
            each = (time.process_time() - start) / len(questions) / 2 * 1000
            print(name, *(f"{it} {value:.3f}" for it, value in figures.items()), sep=", ", end="")
            print(f", {each:.0f} ms of CPU for a search")
            for hit, question in misses if arguments.misses and file is TUNING else ():
                print(f"  {question['query']}: {name_of(hit['id'])} > {hit['section_title']}")


if __name__ == "__main__":
    main()
