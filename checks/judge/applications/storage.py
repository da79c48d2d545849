"""Where the judge keeps what it has worked out. Every entry is named by a digest of its inputs."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

HERE = Path(__file__).parent
CACHE = user_cache_path("kit-judge")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def digest_of_sources(*patterns: str) -> str:
    """Changes with these files of the judge, and so whenever their results might."""
    files = sorted(path for pattern in patterns for path in HERE.glob(pattern))
    return digest(*(path.read_bytes() for path in files))


@contextmanager
def creating(entry: Path) -> Iterator[Path]:
    """Gives an empty folder that becomes the entry, unless another process is faster."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=entry.parent, prefix="draft-"))
    try:
        yield draft
        with suppress(OSError):
            draft.rename(entry)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
