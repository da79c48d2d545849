"""Carries the pages, their vectors and the model to a machine with no network, in one zip.

Users keep these files. `export.json` gives the format version, and a zip without it has version 1,
whose members are `collections/*.jsonl`, `vectors.msgpack` and `model/`.
"""

import re
import shutil
import zlib
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec

from kit.errors import UnavailableError, UsageError
from kit.files import replacing
from kit.knowledge_index.collection import Collection, store, stored_collections
from kit.knowledge_index.embedding import (
    TOKENIZER,
    VectorStore,
    imported_model_folder,
    load_embedder,
    onnx_files,
)
from kit.knowledge_index.pages import Page
from kit.record import Record, format_version, refuse_newer_format

_FORMAT_VERSION = 1
_MANIFEST = "export.json"
_VECTORS = "vectors.msgpack"
_WEIGHTS = "model.onnx"
_COLLECTION = re.compile(r"collections/([a-z]+(?:@[\w.+-]+)?)\.jsonl")
_LARGEST_UNPACKED = 2 * 2**30
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError)


class _Vectors(Record, frozen=True):
    model: str
    vectors: list[tuple[bytes, bytes]]


class Transferred(Record, frozen=True):
    sources: tuple[str, ...]
    vectors: int


def export_to(file: Path) -> Transferred:
    """Writes everything that is indexed, for every version, to a zip file."""
    collections = stored_collections()
    if not collections:
        raise UsageError("nothing is indexed yet: run 'kit docs index' first")
    if file.is_dir():
        raise UsageError(f"{file} is a folder: name the zip file to write")
    if file.is_file():
        with suppress(*_DAMAGE), ZipFile(file) as earlier:
            _check_version(file, earlier)

    try:
        model = load_embedder(may_download=False, threads=1).name
        vectors = _Vectors(model, list(VectorStore(model).items()))
        model_files = onnx_files(may_download=False) or ()
    except UnavailableError:
        vectors, model_files = _Vectors("", []), ()

    with replacing(file) as temporary, ZipFile(temporary, "w", ZIP_DEFLATED) as archive:
        archive.writestr(_MANIFEST, msgspec.json.encode({"version": _FORMAT_VERSION}))
        for collection in collections:
            archive.write(collection.file, f"collections/{collection.file.name}")
        archive.writestr(_VECTORS, msgspec.msgpack.encode(vectors))
        for path, name in zip(model_files, (_WEIGHTS, TOKENIZER), strict=False):
            archive.writestr(f"model/{name}", path.read_bytes())

    return Transferred(tuple(each.label for each in collections), len(vectors.vectors))


def import_from(file: Path) -> Transferred:
    """Adds to what is indexed. All of the file is checked before anything is written."""
    try:
        with ZipFile(file) as archive:
            _check_version(file, archive)
            if sum(member.file_size for member in archive.infolist()) > _LARGEST_UNPACKED:
                raise BadZipFile(f"it unpacks to more than {_LARGEST_UNPACKED >> 30} GB")
            if damaged := archive.testzip():
                raise BadZipFile(f"{damaged} is damaged")

            vectors = msgspec.msgpack.decode(archive.read(_VECTORS), type=_Vectors)
            members = filter(None, map(_COLLECTION.fullmatch, archive.namelist()))
            collections = [_collection(member[1], archive.read(member[0])) for member in members]
            _import_model(archive)
    except _DAMAGE as error:
        raise UsageError(f"{file} is not a file that 'kit docs export' wrote: {error}") from error

    if vectors.vectors:
        VectorStore(vectors.model).add(vectors.vectors)
    dates = {each.name: each.date for each in stored_collections()}
    for collection, pages in collections:
        # An old export must not take away advisories that are known already.
        if collection.date >= dates.get(collection.name, ""):
            store(collection, pages)
    return Transferred(tuple(each.label for each, _ in collections), len(vectors.vectors))


def _check_version(file: Path, archive: ZipFile) -> None:
    if _MANIFEST in archive.namelist():
        with archive.open(_MANIFEST) as manifest:
            version = format_version(manifest.read(2**20))
        refuse_newer_format(str(file), version, newest=_FORMAT_VERSION)


def _collection(name: str, data: bytes) -> tuple[Collection, list[Page]]:
    first, _, rest = data.partition(b"\n")
    collection = msgspec.json.decode(first, type=Collection)
    if collection.name != name:
        raise ValueError(f"{name} describes another collection")
    return collection, msgspec.json.decode(rest, type=list[Page])


def _import_model(archive: ZipFile) -> None:
    for name in (TOKENIZER, _WEIGHTS):
        if f"model/{name}" in archive.namelist():
            with (
                replacing(imported_model_folder() / name) as temporary,
                archive.open(f"model/{name}") as packed,
                temporary.open("wb") as unpacked,
            ):
                shutil.copyfileobj(packed, unpacked)
