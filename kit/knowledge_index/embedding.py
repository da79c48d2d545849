"""Finds the search models, turns text into vectors with them, and stores the vectors."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from kit.errors import UnavailableError
from kit.knowledge_index.collection import knowledge_folder
from kit.plain_text import one_line

Vectors = NDArray[np.float32]

_TRUNCATION = {"max_length": 160, "strategy": "LongestFirst", "stride": 0, "direction": "Right"}

# all-MiniLM-L6-v2 in 8 bits: 23 MB, and one file for x86 and Arm. Pinned, as weights are code.
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"

_SAVED_TOGETHER = 256
"""Vectors are saved in groups, so a killed process loses about a second of work."""


class Embedder(Protocol):
    name: str
    """Vectors are kept under this name, so that those of two models are never compared."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Returns one unit vector for each text."""


class OnnxEmbedder:
    """A BERT-like encoder with mean pooling."""

    def __init__(self, model: Path, tokenizer: Path, threads: int) -> None:
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Tokenizer

        options = SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._threads = ThreadPoolExecutor(threads)

        # tokenizers 1 and the 0.x that the extra pins set these differently, but read one format.
        settings = json.loads(tokenizer.read_bytes()) | {"padding": None, "truncation": _TRUNCATION}
        loaded: Any = Tokenizer.from_str(json.dumps(settings))
        self._tokenizer = loaded.compile() if hasattr(loaded, "compile") else loaded

        with model.open("rb") as weights:
            self.name = f"onnx-{file_digest(weights, 'sha256').hexdigest()[:16]}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        return np.array(list(self._threads.map(self._vector, tokens)))

    def _vector(self, tokens: list[int]) -> Vectors:
        """Embeds one text. A batch is slower on a CPU, and in 8 bits its texts would share a scale,
        so that a vector would depend on its neighbours."""
        ids = np.array([tokens], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        outputs = self._session.run(None, {name: known[name] for name in self._inputs})
        pooled: Vectors = outputs[0][0].sum(axis=0)
        pooled /= np.linalg.norm(pooled)
        return pooled


class TransformerEmbedder:
    """Any model of sentence-transformers, with its own pooling."""

    def __init__(self, name: str, may_download: bool) -> None:
        from sentence_transformers import SentenceTransformer

        self.name = f"sentence-transformers-{name}"
        self._model = SentenceTransformer(name, local_files_only=not may_download)

    def embed(self, texts: Sequence[str]) -> Vectors:
        rows = self._model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(rows, np.float32)


class Reranker:
    """A cross-encoder of sentence-transformers."""

    def __init__(self, name: str, may_download: bool) -> None:
        from sentence_transformers import CrossEncoder

        self._model = CrossEncoder(name, max_length=256, local_files_only=not may_download)

    def scores(self, query: str, passages: Sequence[str]) -> Vectors:
        pairs = [(query, passage) for passage in passages]
        return np.asarray(self._model.predict(pairs, show_progress_bar=False), np.float32)


def imported_model_folder() -> Path:
    return knowledge_folder() / "model"


def onnx_files(may_download: bool) -> tuple[Path, Path] | None:
    """Returns the model's weights and tokenizer, or None for a sentence-transformers model."""
    chosen = os.environ.get("KIT_DOCS_MODEL")
    folder = Path(chosen).expanduser() if chosen else imported_model_folder()
    for weights in _WEIGHTS:
        if (folder / weights).is_file() and (folder / TOKENIZER).is_file():
            return folder / weights, folder / TOKENIZER
    if chosen:
        return None

    return _from_hub(_WEIGHTS[0], may_download), _from_hub(TOKENIZER, may_download)


def load_embedder(may_download: bool, threads: int) -> Embedder:
    """Loads the model that `KIT_DOCS_MODEL` names, or the default. Raises UnavailableError."""
    name = os.environ.get("KIT_DOCS_MODEL") or DEFAULT_MODEL
    with _loading(name):
        if files := onnx_files(may_download):
            return OnnxEmbedder(*files, threads)
        return TransformerEmbedder(name, may_download)


def load_reranker(may_download: bool) -> Reranker | None:
    """Loads the model that `KIT_DOCS_RERANKER` names, if any. Raises UnavailableError."""
    if not (name := os.environ.get("KIT_DOCS_RERANKER")):
        return None
    with _loading(name):
        return Reranker(name, may_download)


def _from_hub(file: str, may_download: bool) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(DEFAULT_MODEL, file, revision=_REVISION), str):
        return Path(cached)
    if not may_download:
        raise UnavailableError(
            f"the model {DEFAULT_MODEL} is not on this machine yet. Run 'kit docs index' with the"
            " network, or 'kit docs import', or name its folder in KIT_DOCS_MODEL"
        )
    return Path(hf_hub_download(DEFAULT_MODEL, file, revision=_REVISION))


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except UnavailableError:
        raise
    except ImportError as error:
        raise UnavailableError(
            f"{name} is not a folder with an ONNX model and {TOKENIZER}, so it needs the extra:"
            " pip install 'kit-for-camel[sentence-transformers]'"
        ) from error
    except Exception as error:  # The hub, ONNX Runtime and tokenizers share no narrower type.
        cause = one_line(str(error))[:300]
        raise UnavailableError(f"the model {name} can't be loaded: {cause}") from error


class VectorStore:
    """Keeps a model's vectors under the digests of their texts, so that none is made twice."""

    def __init__(self, model: str) -> None:
        name = sha256(model.encode()).hexdigest()[:16]
        self.file = knowledge_folder() / "vectors" / f"{name}.sqlite"

    def digests(self) -> set[bytes]:
        return {digest for (digest,) in self._read("select digest from vectors")}

    def items(self) -> Iterator[tuple[bytes, bytes]]:
        return self._read("select digest, vector from vectors")

    def add(self, items: Iterable[tuple[bytes, bytes]]) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with self._connection() as connection, connection:
            connection.execute("create table if not exists vectors (digest blob unique, vector)")
            connection.executemany("insert or ignore into vectors values (?, ?)", items)

    def matrix(self, digests: Sequence[bytes], width: int) -> Vectors:
        """Returns a row for each digest, zero if unknown, and a last zero row for no text."""
        places = {digest: place for place, digest in enumerate(digests)}
        matrix = np.zeros((len(digests) + 1, width), np.float32)
        for digest, vector in self.items():
            if digest in places and len(vector) == 2 * width:
                matrix[places[digest]] = np.frombuffer(vector, "<f2")
        return matrix

    def _read(self, query: str) -> Iterator[Any]:
        if not self.file.is_file():
            return
        try:
            with self._connection() as connection:
                yield from connection.execute(query)
        except sqlite3.OperationalError:
            return  # The table isn't there yet.
        except sqlite3.DatabaseError:
            with suppress(OSError):  # On Windows, another process may have it open.
                self.file.unlink()

    def _connection(self) -> "closing[sqlite3.Connection]":
        return closing(sqlite3.connect(self.file, timeout=30))


def embed_index(index: Path, embedder: Embedder, progress: Callable[[int, int], None]) -> int:
    """Embeds the index's texts that have no vector yet, and counts them."""
    with closing(sqlite3.connect(index)) as connection:
        texts = connection.execute("select digest, text from meanings").fetchall()

    store = VectorStore(embedder.name)
    known = store.digests()
    waiting = [each for each in texts if each[0] not in known]

    for start in range(0, len(waiting), _SAVED_TOGETHER):
        progress(len(texts) - len(waiting) + start, len(texts))
        digests, group = zip(*waiting[start : start + _SAVED_TOGETHER], strict=True)
        vectors = embedder.embed(group).astype("<f2")
        store.add(zip(digests, (vector.tobytes() for vector in vectors), strict=True))

    progress(len(texts), len(texts))
    return len(waiting)
