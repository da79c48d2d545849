"""Turns text into vectors: with ONNX Runtime by default, or with sentence-transformers."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import file_digest
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

_TRUNCATION = {"max_length": 160, "strategy": "LongestFirst", "stride": 0, "direction": "Right"}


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
