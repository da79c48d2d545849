"""Fits the weights of ranking.py and passage_ranking.py to the tuning queries, and prints them.

    python -m benchmarks.fit_ranking ../shared/docs-site

It reads no held-back query. The purposes were written with the how-to questions in view, so every
third question counts with its nearest purpose hidden, as a need that nobody foresaw.
"""

import argparse
from copy import copy
from pathlib import Path

import numpy as np

from benchmarks import how_to_quality, search_quality
from kit.knowledge_index.index_tables import NO_MEANING
from kit.knowledge_index.library import opened
from kit.knowledge_index.pages import name_of
from kit.knowledge_index.passage_ranking import passage_signals
from kit.knowledge_index.ranking import Ranker


def fitted(samples, decay):
    """Maximises the softmax probability of the relevant items, by damped Newton steps.

    Each sample is a row of signals for each item, and whether each item is relevant.
    """
    weights = np.zeros(samples[0][0].shape[1])
    for _ in range(80):
        gradient, hessian = decay * weights, decay * np.eye(len(weights))
        for signals, relevant in samples:
            scores = signals @ weights
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            wanted = chances * relevant / (chances * relevant).sum()

            centred = signals - chances @ signals
            gradient += (chances - wanted) @ signals / len(samples)
            hessian += (centred.T * chances) @ centred / len(samples)

        step = np.linalg.solve(hessian, gradient)
        weights -= step / max(2, np.linalg.norm(step))
        if np.linalg.norm(step) < 0.01:
            break
    return weights


def rankers_of(site, version):
    search_quality.indexed(site, version)
    with opened(version, search_quality.OFFLINE) as library:
        return {"HYBRID": library.ranker, "BM25": Ranker(library.ranker.index, version)}


def unforeseen(ranker, question):
    """Returns a ranker that lacks the question's nearest purpose, and its twins, on each page."""
    index = ranker.index
    _, match = ranker.signals(question["query"])
    scores = match.purposes.words + match.whitened[index.purpose_meanings]
    first_chunks = np.full(len(scores), -1)
    first_chunks[index.tied_purposes] = index.tied_chunks

    hidden = np.zeros(len(scores), bool)
    for page in (each for each in index.pages if name_of(each.path) in question["relevant"]):
        if (own := index.purpose_pages == page.number).any():
            best = np.where(own, scores, -1).argmax()
            hidden |= (first_chunks == first_chunks[best]) & (first_chunks >= 0)
            hidden[best] = True

    other = copy(ranker)
    other.index = without = copy(index)
    without.purpose_meanings = np.where(hidden, NO_MEANING, index.purpose_meanings)
    without.purposes_with = lambda terms: index.purposes_with(terms) & ~hidden
    kept = ~hidden[index.tied_purposes]
    for name in ("tied_purposes", "tied_chunks", "ties"):
        setattr(without, name, getattr(index, name)[kept])
    return other


def page_samples(ranker, queries):
    """A query's relevant pages are given by their paths, or by their names."""
    paths = [page.path for page in ranker.index.pages]
    names = list(map(name_of, paths))
    for each in queries:
        relevant = np.isin(paths, each["relevant"]) | np.isin(names, each["relevant"])
        if not relevant.any():
            raise SystemExit(f"The index has none of the pages for {each['query']!r}.")
        signals = ranker.signals(each["query"])[0]
        # The pages that hardly match only make the fit slow.
        kept = relevant | (signals.passages > 0) | (signals.purpose > 0)
        yield np.transpose(signals)[kept], relevant[kept]


def passage_samples(ranker, questions):
    """Yields the chunks of each page that is known to hold a question's answer."""
    index = ranker.index
    for question in questions:
        _, match = ranker.signals(question["query"])
        for page in (each for each in index.pages if name_of(each.path) in question["relevant"]):
            chunks = index.chunks_of(page.number)
            good = np.array(
                [how_to_quality.holds(it, question) for it in index.texts(chunks)], bool
            )
            # A row holds an option's name, but explains less than a section that does too.
            explaining = good & (index.chunk_is_row[chunks] == 0)
            if good.any():
                signals = np.transpose(passage_signals(index, page, match))
                yield signals, explaining if explaining.any() else good


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    site = parser.parse_args().site

    queries = search_quality.split(site)[0] + search_quality.further_tuning()
    questions = how_to_quality.read_questions(how_to_quality.TUNING)
    of_site = rankers_of(site, search_quality.VERSION)
    for name, ranker in rankers_of(site, how_to_quality.VERSION).items():
        pages, passages = list(page_samples(of_site[name], queries)), []
        for at, question in enumerate(questions):
            each = ranker if at % 3 else unforeseen(ranker, question)
            pages += page_samples(each, [question])
            passages += passage_samples(each, [question])

        weights = fitted(pages, decay=2e-4)
        print(f"ranking.py: {name}_WEIGHTS = {tuple(weights.round(1).tolist())}")

        spread = np.concatenate([it - it.mean(axis=0) for it, _ in passages]).std(axis=0) + 1e-9
        weights = fitted([(it / spread, good) for it, good in passages], decay=0.01) / spread
        print(f"passage_ranking.py: {name}_WEIGHTS = {tuple(weights.round(1).tolist())}")


if __name__ == "__main__":
    main()
