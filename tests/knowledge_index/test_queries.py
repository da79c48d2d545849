import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.knowledge_index.embedding import load_embedder
from kit.knowledge_index.ranking import era_of, intent_of, without_setting
from kit.knowledge_index.words import without_trace_noise
from tests.knowledge_machine import PAGES, advisory

ERAS = {
    "3.20": "manual/camel-3x-upgrade-guide-3_20.html",
    "4": "manual/camel-4-migration-guide.html",
    "4.4": "manual/camel-4x-upgrade-guide-4_4.html",
    "4.6": "manual/camel-4x-upgrade-guide-4_6.html",
    "4.10": "manual/camel-4x-upgrade-guide-4_10.html",
    "quarkus": "camel-quarkus/3.15.x/migration-guide/2.7.0.html",
    "notes": "releases/release-4.4.0/index.html",
    "milestone": "releases/release-4.4.0-M1/index.html",
}


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("broken since 4.4.2", ["4.4"]),
        ("what is new in 4.4?", ["4.4", "notes"]),
        ("from 4.4.1 to 4.10", ["4.6", "4.10"]),
        ("from Camel 3 to 4.", ["4"]),
        ("from 3.14 to 4.4.1", ["3.20", "4", "4.4"]),
        ("Camel Quarkus 2.7.0", ["quarkus"]),
        ("listens on 10.4.4.1", []),
    ],
)
def test_a_query_names_the_guides_that_its_upgrade_passes(query, named):
    assert [name for name, path in ERAS.items() if intent_of(query).names(era_of(path))] == named


@pytest.mark.parametrize(
    ("query", "kinds"),
    [
        ("the option was renamed", {"upgrade-guide"}),
        ("does it exist in Camel 4?", {"upgrade-guide"}),
        ("has the leak been fixed?", {"release-notes"}),
        ("known CVEs in jms", {"advisory"}),
        ("poll with a fixed delay", set()),
        ("the file is removed after reading", set()),
    ],
)
def test_a_query_asks_for_a_kind_of_page(query, kinds):
    assert intent_of(query).kinds == kinds


@pytest.mark.parametrize(
    ("query", "kept"),
    [
        ("kafka ssl Camel 4.8.1", "kafka ssl"),
        ("how do I split in camel 4", "how do I split in"),
        ("kafka in Camel 4.7", None),
        ("how to upgrade to Camel 4.8", None),
        ("Camel 4.8", None),
    ],
)
def test_the_version_that_the_user_runs_is_not_what_is_looked_for(query, kept):
    assert without_setting(query, "4.8.0") == (kept or query)


def test_a_stack_trace_keeps_the_library_and_the_cause():
    trace = (
        "java.lang.IllegalStateException: org.apache.kafka.common.errors.TimeoutException: late\n"
        "\tat org.apache.camel.Main.run(Main.java:1)"
    )

    assert without_trace_noise(trace) == "kafka TimeoutException: late"


@given(st.lists(st.sampled_from(["camel ", "to ", "4", ".", "x", "8", " ", "was ", "é", "A."])))
def test_any_text_has_an_intent(pieces):
    intent = intent_of(without_setting(without_trace_noise("".join(pieces)), "4.8.0"))

    assert all(version and version[0] > 1 for version in intent.versions)


def test_of_two_like_pages_the_one_that_matches_link_to_wins(machine):
    text = "# Tusks\n\nA walrus has them."
    citing = "# Arctic\n\nThe walrus lives here, with its [teeth](b.md)."
    machine.add_folder(PAGES | {"manual/a.md": text, "manual/b.md": text, "manual/c.md": citing})

    assert machine.search("walrus")["results"][0]["id"] == "manual/b.html"


def test_a_cve_is_answered_with_its_summary_and_versions(machine):
    page = advisory("CVE-2030-1000", "4.8.0", "4.8.1", "Camel-Kafka: a leak")
    machine.add_folder(PAGES | {"security/CVE-2030-1000.md": page})

    content = machine.search("CVE-2030-1000")["results"][0]["content"]

    assert content.startswith("Camel-Kafka: a leak") and content.endswith("Versions fixed: 4.8.1")


def test_a_pages_name_is_answered_with_its_opening(machine):
    machine.add_folder()

    assert machine.search("kafka")["results"][0]["content"].startswith("Sends messages")


def test_a_vector_does_not_depend_on_the_texts_beside_it(machine, model):
    embedder = load_embedder(False, 2)

    together = embedder.embed(["A walrus", "Something else, and a good deal longer"])

    assert np.array_equal(together[0], embedder.embed(["A walrus"])[0])
