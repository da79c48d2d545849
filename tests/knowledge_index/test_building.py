import os
import subprocess
import sys
import time

import numpy as np
import pytest

from kit.cache import locked
from kit.errors import UnavailableError
from kit.knowledge_index import building
from kit.knowledge_index.collection import knowledge_folder
from kit.knowledge_index.embedding import load_embedder, load_reranker
from kit.knowledge_index.index import built_index
from tests.knowledge_machine import PAGES, VERSION, release, zipped
from tests.mcp_client import serving

PARAPHRASE = "restrict excessive traffic to protect against flooding"


def embed(machine, version=VERSION, progress=lambda done, total: None):
    return building.embed(version, machine.repositories, progress)


def first(result):
    return result["results"][0]["title"]


def test_vectors_find_what_words_do_not(machine, model):
    machine.add_folder()
    before = machine.search(PARAPHRASE)
    embed(machine)
    machine.restart()
    after = machine.search(PARAPHRASE)

    assert (before["search_mode"], before["found"]) == ("bm25", False)
    assert (after["search_mode"], first(after)) == ("hybrid", "Throttle")


def test_a_second_version_embeds_only_what_changed(machine, model):
    machine.add_folder()
    later = {path.replace("4.8.x", "4.9.x"): text for path, text in PAGES.items()}
    later["components/4.9.x/new-component.md"] = "# New\n\nIt is new."

    assert embed(machine) > 100
    machine.add_folder(later, "4.9.0", "later")
    assert embed(machine, "4.9.0") == 2  # The new page's title and its text.


def test_an_interrupted_build_goes_on_where_it_stopped(machine, model):
    machine.add_folder(PAGES | {f"manual/{n}.md": f"# Page\n\nNumber {n}." for n in range(300)})

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        embed(machine, progress=interrupt)
    assert 0 < embed(machine) < 300


def test_a_server_answers_at_once_and_takes_up_the_vectors_when_they_are_built(
    machine, model, monkeypatch
):
    machine.add_folder()
    monkeypatch.setenv("KIT_DOCS_BACKGROUND", "1")

    with serving("camel-knowledge", cwd=machine.root) as client:
        modes = []
        while "hybrid" not in modes and len(modes) < 600:
            result = client.call("camel_docs_search", query="kafka", version=VERSION)
            modes.append(result["search_mode"])
            time.sleep(0.1)

    assert (modes[0], modes[-1], first(result)) == ("bm25", "hybrid", "Kafka")
    with locked(building.builder_lock()):
        assert embed(machine) == 0


def test_a_second_builder_leaves_the_work_to_the_first(machine, model):
    machine.add_folder()
    with locked(building.builder_lock()):
        assert building.is_running()
        subprocess.run([sys.executable, "-m", building.__name__, VERSION], check=True, timeout=60)

    assert not building.is_running() and not (knowledge_folder() / "vectors").exists()


@pytest.mark.parametrize("damaged", ["indexes/*/*.sqlite", "vectors/*.sqlite"])
def test_a_damaged_file_is_built_again(machine, model, damaged):
    machine.add_folder()
    embed(machine)
    files = list(knowledge_folder().glob(damaged))  # Windows may have kept an outdated one.
    assert files
    for file in files:
        file.write_bytes(b"damage" * 1000)

    assert first(machine.search("kafka")) == "Kafka"
    embed(machine)
    machine.restart()
    assert machine.search("kafka")["search_mode"] == "hybrid"


def test_an_export_answers_on_a_machine_with_no_model_and_no_catalog(machine, model, kit, tmp_path):
    site = machine.write_folder()
    indexed = kit("docs", "index", "--source", site, "--camel-version", VERSION)
    assert indexed.returncode == 0 and "Embedded 0 of" in indexed.stderr
    assert kit("docs", "export", "docs.zip").returncode == 0

    bare = {"KIT_CACHE_DIR": str(tmp_path / "other"), "HF_HUB_CACHE": str(tmp_path / "empty")}
    assert kit("docs", "import", "docs.zip", env=bare).returncode == 0
    found = kit("docs", "search", PARAPHRASE, "--camel-version", "4.8", env=bare)

    assert found.stdout.startswith("1. Throttle") and "ranked by hybrid" in found.stderr


@pytest.mark.parametrize("data", [b"not a zip", zipped({"a.txt": "b"})], ids=["text", "zip"])
def test_importing_another_file_is_refused(machine, kit, tmp_path, data):
    (tmp_path / "docs.zip").write_bytes(data)

    refused = kit("docs", "import", "docs.zip")

    assert (
        refused.returncode == 2 and "is not a file that 'kit docs export' wrote" in refused.stderr
    )


def test_offline_with_no_model_words_still_answer(machine, kit, tmp_path):
    site = machine.write_folder()
    bare = {"HF_HUB_CACHE": str(tmp_path / "empty")}

    indexed = kit("docs", "index", "--source", site, "--camel-version", VERSION, env=bare)
    found = kit("docs", "search", "kafka", "--camel-version", VERSION, env=bare)

    assert indexed.returncode == 3 and "KIT_DOCS_MODEL" in indexed.stderr
    assert found.returncode == 0 and "Missing: the search model" in found.stderr


def test_a_model_folder_shares_the_vectors_of_the_same_model(machine, model, monkeypatch):
    name = load_embedder(False, 1).name
    monkeypatch.setenv("KIT_DOCS_MODEL", str(model[1].parent))

    assert load_embedder(False, 1).name == name


def test_a_broken_model_is_named(machine, write, monkeypatch):
    monkeypatch.setenv("KIT_DOCS_MODEL", str(write({"model.onnx": "no", "tokenizer.json": "{}"})))

    with pytest.raises(UnavailableError, match="can't be loaded"):
        load_embedder(False, 1)


def test_both_back_ends_agree_on_the_default_model(machine, model, monkeypatch):
    pytest.importorskip("sentence_transformers")
    texts = [PARAPHRASE, "maxPollRecords", *list(PAGES.values())[:5]]
    default = load_embedder(False, 1).embed(texts)
    monkeypatch.setenv("KIT_DOCS_MODEL", "sentence-transformers/all-MiniLM-L6-v2")
    extra = load_embedder(True, 1).embed(texts)

    assert np.einsum("td,td->t", default, extra).min() > 0.97
    assert np.abs(default @ default.T - extra @ extra.T).max() < 0.05


def test_the_extra_runs_a_reranker(machine, model, monkeypatch):
    pytest.importorskip("sentence_transformers")

    monkeypatch.setenv("KIT_DOCS_RERANKER", "cross-encoder/ms-marco-MiniLM-L6-v2")
    load_reranker(may_download=True)
    machine.add_folder()
    result = machine.search("kafka SASL")

    assert (result["search_mode"], first(result)) == ("reranked", "Kafka")


def test_the_archive_and_the_release_notes_join_the_catalog(machine):
    services = machine.go_online()
    archived = {path.replace("4.8.x", "4.14.x"): text for path, text in PAGES.items()}
    services.files["/archives/docs-4.14/camel-docs-4.14.zip"] = zipped(archived)
    for version in ("4.14.0", "4.14.2"):
        notes = release(version, (f"CAMEL-{version[-1]}", "A walrus was fixed"))
        services.files[f"/site/releases/release-{version}/index.md"] = notes

    building.fetch_sources("4.14.9", machine.repositories)
    result = machine.search("keytab walrus", "4.14.9")

    assert {(hit["source"], hit["source_version"]) for hit in result["results"]} == {
        ("docs-archive", "4.14.x"),
        ("site-releases", "4.14.0"),
        ("site-releases", "4.14.2"),
    }
    assert "the site's advisories" in [each["source"] for each in result["missing"]]


@pytest.mark.parametrize(
    ("archive", "reason"), [(None, "none is published"), (b"half a zip", "is damaged")]
)
def test_a_line_without_an_archive_has_the_catalogs_options(machine, archive, reason):
    services = machine.go_online()
    services.files["/archives/docs-4.14/camel-docs-4.14.zip"] = archive
    services.files["/archives/docs-4.22/camel-docs-4.22.zip"] = zipped(PAGES)

    building.fetch_sources("4.14.9", machine.repositories)
    result = machine.search("max poll records", "4.14.9")

    assert (first(result), result["results"][0]["source"]) == ("Kafka", "catalog-options")
    assert reason in result["missing"][0]["reason"]
    manual = machine.call("read", url="manual/stream-caching.html", version="4.14.9")
    assert manual["found"] == (archive is None)


def test_indexing_a_folder_again_changes_only_what_changed(machine):
    site = machine.add_folder()
    before = built_index(VERSION)
    machine.add_folder()
    assert built_index(VERSION) == before

    (site / "manual" / "stream-caching.md").unlink()
    machine.add_folder({})
    assert not machine.search("stream caching")["found"]
    assert not before.exists() or os.name == "nt"


def test_a_folder_of_another_version_and_a_file_that_is_not_text_are_reported(machine, kit):
    site = machine.write_folder(PAGES | {"manual/binary.html": "\0\0"})

    run = kit("docs", "index", "--source", site, "--camel-version", "4.9.0", "--no-vectors")

    assert run.returncode == 0 and "binary.html: it is not text" in run.stderr
    assert "are of 4.4.x, 4.8.x, so Camel 4.9.0 won't show them" in run.stderr
    assert kit("docs", "forget", site).returncode == 0
    assert not machine.call("read", url="manual/stream-caching.html", version="4.9.0")["found"]
