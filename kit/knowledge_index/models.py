"""Finds the models that the user has chosen, on disk or on the model hub."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kit.errors import UnavailableError
from kit.knowledge_index.collection import knowledge_folder
from kit.knowledge_index.embedding import Embedder, OnnxEmbedder, Reranker, TransformerEmbedder
from kit.plain_text import one_line

# all-MiniLM-L6-v2 in 8 bits: 23 MB, and one file for x86 and Arm. Pinned, as weights are code.
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"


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
