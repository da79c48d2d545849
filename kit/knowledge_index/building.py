"""Brings a version's index up to date: its sources, its words, then its vectors.

A search runs this module as a background process, so that it never waits for the work.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from kit.cache import cache_folder
from kit.errors import KitError
from kit.files import write_atomically
from kit.knowledge_index.collection import knowledge_folder
from kit.knowledge_index.embedding import embed_index, load_embedder, load_reranker
from kit.knowledge_index.index import built_index
from kit.knowledge_index.refreshing import refresh, sources_of
from kit.maven.repositories import Repositories

_MOST_THREADS = 4

_LONGEST_RUN = 1800
"""The builder's time limit in seconds. Its work is kept, and a later search resumes it."""

_SECONDS_BEFORE_RETRY = 600


def builder_lock() -> Path:
    """Returns the lock that lets only one process at a time fetch and embed."""
    return knowledge_folder() / "builder"


def fetch_sources(version: str, repositories: Repositories, force: bool = False) -> None:
    refresh(sources_of(version), repositories, force)
    # A version that turns out to have no archive, or no pages, gains the sources of a newer one.
    refresh(sources_of(version), repositories)


def embed(version: str, repositories: Repositories, progress: Callable[[int, int], None]) -> int:
    """Embeds the texts that have no vector, and counts them. Raises UnavailableError."""
    index = built_index(version)
    may_download = not repositories.offline
    embedder = load_embedder(may_download, min(os.cpu_count() or 1, _MOST_THREADS))
    embedded = embed_index(index, embedder, progress)
    load_reranker(may_download)  # Searches never download, so it is fetched here.
    return embedded


def is_enabled() -> bool:
    return os.environ.get("KIT_DOCS_BACKGROUND", "").lower() not in ("0", "false", "no", "off")


def is_running() -> bool:
    try:
        with FileLock(f"{builder_lock()}.lock", blocking=False):
            return False
    except OSError as error:
        return isinstance(error, TimeoutError)


def last_failure() -> str | None:
    """Returns why the builder failed, if it failed recently."""
    with suppress(OSError):
        if time.time() - _failure_file().stat().st_mtime < _SECONDS_BEFORE_RETRY:
            return _failure_file().read_text("utf-8")
    return None


def start_in_background(version: str, repositories: Repositories) -> None:
    """Starts a builder unless one is running. If several start together, only one goes on."""
    if not is_enabled() or not os.access(cache_folder(), os.W_OK) or is_running():
        return

    settings = {
        "KIT_CACHE_DIR": str(cache_folder()),
        "KIT_OFFLINE": str(int(repositories.offline)),
        "KIT_REPOS": repositories.repos,
    }
    # -P: a `kit` folder in the project at hand must not be taken for this package.
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, version],
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    threading.Thread(target=process.wait, daemon=True).start()


def _failure_file() -> Path:
    return builder_lock().with_suffix(".failure")


def _build(version: str) -> None:
    if sys.platform != "win32":
        os.nice(10)
    limit = threading.Timer(_LONGEST_RUN, os._exit, [1])
    limit.daemon = True
    limit.start()

    lock = Path(f"{builder_lock()}.lock")
    repositories = Repositories()

    def stop_if_unwanted(done: int, total: int) -> None:
        if not lock.exists():  # The cache was deleted.
            sys.exit()

    # Wait briefly, because `is_running` in another process may hold the lock for a moment.
    with suppress(Timeout), FileLock(lock, timeout=0.5):
        try:
            fetch_sources(version, repositories)
            embed(version, repositories, stop_if_unwanted)
            _failure_file().unlink(missing_ok=True)
        except (KitError, OSError) as error:
            write_atomically(_failure_file(), str(error).encode(errors="replace"))


if __name__ == "__main__":
    _build(sys.argv[1])
