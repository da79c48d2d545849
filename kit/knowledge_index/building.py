"""Brings a version's index up to date: its sources, its words, then its vectors."""

import os
from collections.abc import Callable
from pathlib import Path

from kit.knowledge_index.collection import knowledge_folder
from kit.knowledge_index.index_file import built_index
from kit.knowledge_index.models import load_embedder, load_reranker
from kit.knowledge_index.refreshing import refresh, sources_of
from kit.knowledge_index.vectors import embed_index
from kit.maven.repositories import Repositories

_MOST_THREADS = 4


def builder_lock() -> Path:
    """Returns the lock that lets only one process at a time fetch and embed."""
    return knowledge_folder() / "builder"


def fetch_sources(version: str, repositories: Repositories, force: bool = False) -> None:
    refresh(sources_of(version), repositories, force)
    # A line that turns out to have no archive gains another source for the manual.
    refresh(sources_of(version), repositories)


def embed(version: str, repositories: Repositories, progress: Callable[[int, int], None]) -> int:
    """Embeds the texts that have no vector, and counts them. Raises UnavailableError."""
    index = built_index(version)
    may_download = not repositories.offline
    embedder = load_embedder(may_download, min(os.cpu_count() or 1, _MOST_THREADS))
    embedded = embed_index(index, embedder, progress)
    load_reranker(may_download)  # Searches never download, so it is fetched here.
    return embedded
