"""The index, on the pages that the site really published."""

import pytest

from benchmarks import how_to_quality, search_quality
from kit.knowledge_index import building
from kit.knowledge_index.advisories.advisory import advisory_in, parse_affected, parse_fixed
from kit.knowledge_index.chunks import chunks_of
from kit.knowledge_index.collection import stored, stored_collections
from kit.knowledge_index.known_advisories import known_advisories
from kit.knowledge_index.pages import BlockKind, name_of, without_major_version
from kit.knowledge_index.purposes import all_purposes, ties_of
from kit.knowledge_index.readers.formats import read_page
from kit.knowledge_index.refreshing import catalog_source, refresh
from kit.knowledge_index.sources import folder
from kit.knowledge_index.upgrade_guides import upgrade_guides
from tests.knowledge_machine import VERSION


@pytest.fixture(scope="module")
def site(shared):
    return search_quality.unpacked(shared / "docs-site")


def test_search_quality(shared, site, machine, model):
    assert folder.collect(site, VERSION, pytest.fail) > 880
    building.embed(VERSION, machine.repositories, lambda done, total: None)

    def rank(query):
        result = machine.search(query, max_results=10)
        assert result["search_mode"] == "hybrid"
        return [hit["id"] for hit in result["results"]]

    tuning, held_back = search_quality.split(shared / "docs-site")
    reciprocal_rank, hits = search_quality.measure(rank, tuning + held_back)

    # A little under what docs/knowledge.md reports: 8-bit arithmetic differs between processors.
    assert reciprocal_rank >= 0.86 and hits >= 0.96


def test_every_advisory_is_read_and_its_range_parsed(shared, site):
    files = [*site.glob("security/CVE*"), *shared.glob("docs-site/markdown/security/*")]
    advisories = [advisory_in(read_page(f"security/{f.name}", f.read_bytes())) for f in files]

    assert len(advisories) == 33
    for each in advisories:
        assert parse_affected(each.affected) and parse_fixed(each.fixed), each.cve
        assert each.summary and each.severity in ("CRITICAL", "HIGH", "MEDIUM", "LOW"), each.cve
    assert [each.cve for each in advisories if each.product != "Camel"] == ["CVE-2026-103412"]


def test_the_sites_advisories_and_releases_over_http(site, machine):
    services = machine.go_online()
    for file in (*site.glob("security/*"), *site.glob("releases/*/*")):
        services.files[f"/site/{file.relative_to(site).as_posix()}"] = file.read_bytes()
    services.files["/site/security/"] = services.files["/site/security/index.html"]

    assert known_advisories(machine.repositories).is_current
    assert len(stored("advisories").advisories) == 25
    assert machine.call("release_info", version="4.4.2")["total"] == 32


def test_the_markdown_pages(shared, machine):
    folder.collect(shared / "docs-site" / "markdown", "4.22.3", pytest.fail)
    pages = {page.title: page for page in stored_collections()[0].pages()}
    blocks = [block for section in pages["Direct"].sections for block in section.blocks]
    options = [block.text for block in blocks if block.kind is BlockKind.OPTION]

    assert len(options) == 14 and all("\nType: " in e or ". Type: " in e for e in options)
    assert machine.call("release_info", version="4.8.5")["total"] == 6
    assert "HTTP_QUERY" in machine.call("jira_lookup", jira_id="21840")["results"][0]["content"]
    assert "CVE-2026-101259" in str(machine.call("cve_search", version="4.22.1", component="coap"))


def test_the_upgrade_guides(site, machine):
    folder.collect(site / "manual", VERSION, pytest.fail)

    guides = upgrade_guides("3.22.0", "4.8.0", machine.repositories)

    assert guides.missing == ()
    assert guides.about("crypto")[0].url.endswith("upgrade-guide-4_7.html#_camel_crypto")
    assert guides.about("rabbitmq")[0].heading == "Removed Components"


def test_the_catalogs_pages_get_the_addresses_that_the_site_has(site, machine):
    refresh([catalog_source("4.22.3")], machine.repositories)
    published = {file.name: file for file in site.glob("components/4.8.x/**/*.html")}

    paths = [page.path.replace("4.22.x", "4.8.x") for page in stored("catalog@4.22.3").pages()]
    shared_pages = [site / path for path in paths if (site / path).name in published]

    assert len(shared_pages) > 500
    assert [page for page in shared_pages if not page.is_file()] == []


def test_how_to_questions_are_answered_before_the_vectors_are_built(site, machine):
    folder.collect(site / "manual", VERSION, pytest.fail)

    def search(query, **more):
        return machine.search(query, version=how_to_quality.VERSION, **more)["results"]

    questions = how_to_quality.read_questions(how_to_quality.TUNING)[:100]
    figures, _ = how_to_quality.score(search, questions)

    assert figures["answers"] >= 0.5 and figures["has an example"] >= 0.5


def test_every_purpose_belongs_to_a_part_of_a_real_page(site, machine):
    folder.collect(site / "manual", VERSION, pytest.fail)
    refresh([catalog_source(how_to_quality.VERSION)], machine.repositories)
    pages = [page for each in stored_collections() for page in each.pages()]
    named = {without_major_version(name_of(page.path)): page for page in pages}

    assert set(all_purposes()) - set(named) == set()
    for name, purposes in all_purposes().items():
        chunks = list(chunks_of(named[name]))
        assert [term for term in purposes.parts if not any(ties_of(term, chunks))] == [], name
