import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.knowledge_index.advisories.advisory import (
    Advisory,
    Version,
    advisory_in,
    parse_affected,
    parse_fixed,
)
from kit.knowledge_index.advisories.exposure import Verdict, exposure, exposures
from kit.knowledge_index.known_advisories import known_advisories
from kit.knowledge_index.readers.formats import read_page
from tests.knowledge_machine import advisory

CVE = "CVE-2030-1000"


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        (
            "From 3.0.0 before 4.14.7, and from 4.15.0 before 4.18.2.",
            "3.0.0 4.8.3.redhat-00004 4.14.7-SNAPSHOT 4.15.0",
            "2.25.4 4.14.7 4.14.10 4.18.2",
        ),
        (
            "Apache Camel 4.10.0 before 4.10.2. Apache Camel 4.8.0 before 4.8.5.",
            "4.10.1 4.8.0",
            "4.9.0 4.8.5 4.10.2",
        ),
        ("4.10.x before 4.10.8, 4.15.0 and 4.16.0.", "4.10.0 4.15.0 4.16.0", "4.10.8 4.15.1"),
        ("4.14.0 through 4.14.7 (4.14.x line).", "4.14.7", "4.14.8"),
        ("2.9.0 up to 2.9.7, 2.12.0", "2.9.7 2.12.0", "2.9.8 2.12.1"),
        ("2.22.x, 2.25.0 and 2.25.1", "2.22.0 2.22.9 2.25.1", "2.23.0 2.25.2"),
        ("Apache Camel versions prior to 2.24.0", "1.0.0 2.23.9", "2.24.0"),
        ("4.0.0-M1 up to 4.0.0-M3", "4.0.0-M1 4.0.0-M3", "4.0.0-RC1 4.0.0 3.22.0"),
        ("This issue affects Apache Camel K: from 2.0.0 before 2.8.1", "2.8.0", "2.8.1"),
        ("from 4.19.0 before 4.19.0", "", "4.19.0"),
        ("4.2.0 and later", "4.2.0 5.0.0", "4.1.0"),
    ],
)
def test_each_spelling_of_a_range(text, inside, outside):
    ranges = parse_affected(text)

    versions = f"{inside} {outside}".split()
    held = [each for each in versions if any(Version.of(each) in one for one in ranges)]
    assert held == inside.split()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "all",
        "4.1.0 and maybe earlier",
        "4.x",
        "not 4.1.0",
        "4.2.0 before 4.1.0",
        "4.1.0 (and 4.2.0)",
    ],
)
def test_a_range_that_is_not_wholly_understood_is_unverified(text):
    assert parse_affected(text) is None
    assert exposure(Advisory(CVE, affected=text), "4.8.0").verdict is Verdict.UNVERIFIED


RELEASES = st.tuples(st.integers(2, 5), st.integers(0, 30), st.integers(0, 12))


@given(st.lists(RELEASES, min_size=2, max_size=2).map(sorted), RELEASES)
def test_a_range_holds_exactly_the_releases_between_its_ends(ends, release):
    start, end = (".".join(map(str, each)) for each in ends)
    (excluding,) = parse_affected(f"From {start} before {end}.")
    (including,) = parse_affected(f"{start} up to {end}")

    assert (Version(*release) in excluding) == (ends[0] <= release < ends[1])
    assert (Version(*release) in including) == (ends[0] <= release <= ends[1])


def test_fixed_versions_are_sorted_as_releases():
    assert parse_fixed("4.10.2, 4.0.0-RC1, 4.8.5 and newer.") == ("4.0.0-RC1", "4.8.5", "4.10.2")


@pytest.mark.parametrize(
    ("cve", "version", "verdict", "fixed_in"),
    [
        ("CVE-2026-40860", "4.14.6", Verdict.AFFECTED, "4.14.7"),
        ("CVE-2026-40860", "4.8.9", Verdict.AFFECTED, "4.14.7"),
        ("CVE-2026-40860", "4.16.0", Verdict.AFFECTED, "4.18.2"),
        ("CVE-2026-40860", "4.14.7", Verdict.NOT_AFFECTED, None),
        ("CVE-2018-8041", "2.21.1", Verdict.UNVERIFIED, "2.22.1"),
        ("CVE-2019-0194", "2.21.4", Verdict.UNVERIFIED, "2.21.5"),
        ("CVE-2025-27636", "4.9.0", Verdict.POSSIBLE, "4.10.2"),
        ("CVE-2025-27636", "4.11.0", Verdict.NOT_AFFECTED, None),
        ("CVE-2026-45760", "2.5.0", Verdict.NOT_AFFECTED, None),
    ],
)
def test_real_advisories(machine, cve, version, verdict, fixed_in):
    known = {each.cve: each for each in known_advisories(machine.repositories).advisories}

    found = exposure(known[cve], version)
    assert (found.verdict, found.fixed_in) == (verdict, fixed_in)


def test_every_range_in_the_catalog_is_parsed(machine):
    advisories = known_advisories(machine.repositories).advisories

    assert len(advisories) == 76
    assert all(parse_affected(each.affected) and parse_fixed(each.fixed) for each in advisories)


@pytest.mark.parametrize(
    ("summary", "mentions", "verdicts"),
    [
        ("Camel-Kafka: a leak", ["camel-kafka"], [Verdict.AFFECTED]),
        ("Camel-Mail: like camel-kafka", ["camel-mail", "camel-kafka"], [Verdict.POSSIBLE]),
        ("Camel-Mail: a leak", ["camel-mail"], []),
        ("A leak", ["camel-mail"], []),
        ("A leak", [], [Verdict.AFFECTED]),
        ("A leak in camel-core and camel-mail", ["camel-mail"], [Verdict.AFFECTED]),
        ("Camel-prefixed headers leak", ["camel-prefixed", "camel-23212"], [Verdict.AFFECTED]),
    ],
)
def test_which_components_an_advisory_concerns(summary, mentions, verdicts):
    one = Advisory(CVE, summary=summary, affected="4.8.0", components=tuple(mentions))

    assert [each.verdict for each in exposures([one], "4.8.0", ["camel-kafka-starter"])] == verdicts


def test_a_target_of_injected_headers_is_not_exposed_by_a_mention():
    mentions = ("camel-coap", "camel-file")
    one = Advisory(CVE, summary="Camel-Coap: headers", affected="4.8.0", components=mentions)
    other = Advisory(CVE, summary="Camel-File: a leak", affected="4.8.0", components=mentions)

    assert [each.advisory for each in exposures([one, other], "4.8.0", ["file"])] == [other]


def test_the_newer_layout_and_a_product_that_the_range_does_not_name():
    text = (
        f"[Back](../)\n\n# {CVE}\n\nFile names escape\n\n## Description\n\nThis issue affects"
        " Apache Camel Karavan: a range.\n\n## References\n\nSeverity\n\nHigh\n\nVersions affected"
        "\n\nFrom 3.18.0 before 4.22.1.\n\nVersions fixed\n\n4.22.1\n\nPublished\n\nOctober 7, 2026"
    )
    found = advisory_in(read_page(f"security/{CVE}.md", text.encode()))

    assert (found.summary, found.severity, found.date) == (
        "File names escape",
        "HIGH",
        "2026-10-07",
    )
    assert (found.affected, found.product) == ("From 3.18.0 before 4.22.1.", "Camel Karavan")
    assert exposures([found], "4.18.1") == []


def test_the_site_adds_to_the_jar_corrects_it_and_is_asked_once_a_day(machine):
    services = machine.go_online()
    services.publish_advisories(
        {
            CVE: advisory(CVE, "4.22.3", "4.22.4", "New"),
            "CVE-2026-40860": advisory("CVE-2026-40860", "4.1.0", "4.2.0", "Corrected"),
        }
    )

    known = known_advisories(machine.repositories)
    asked = len(services.requests)
    by_id = {each.cve: each for each in known.advisories}

    assert (len(by_id), known.is_current, known.missing) == (77, True, ())
    assert (by_id["CVE-2026-40860"].affected, by_id["CVE-2026-40860"].date[:4]) == ("4.1.0", "2026")
    assert known_advisories(machine.repositories) == known and len(services.requests) == asked


def test_a_site_that_fails_is_named(machine):
    machine.go_online().refusals.append((500, None))

    known = known_advisories(machine.repositories)

    assert not known.is_current and "HTTP 500" in known.missing[0].reason


def advisory_html(fixed):
    """The structure of the site's newer template, which has the facts beside the text."""
    facts = {
        "Severity": "<span>High</span>",
        "Versions affected": "<div>From 4.8.0 before 4.14.2.</div>",
        "Versions fixed": f"<div>{fixed}</div>",
        "Published": "<div>October 7, 2026</div>",
    }
    aside = "".join(f"<div>\n<div>{name}</div>\n{value}\n</div>" for name, value in facts.items())
    return f"""<main><article><a href="../">&larr; Security advisories</a><div><div>
        <div>Apache Camel security advisory</div><h1>{CVE}</h1><p>Camel-Mail: headers escape</p>
        <section><h2>Mitigation</h2><p>Upgrade.</p></section>
        <section><h2>References</h2><div><a href="a.asc">Signed data</a></div></section></div>
        <aside>{aside}<a href="../download/">Download</a></aside></div></article></main>""".encode()


@pytest.mark.parametrize("fixed", ["4.14.2", ""])
def test_an_html_advisory_has_its_versions_in_an_aside(fixed):
    found = advisory_in(read_page(f"security/{CVE}.html", advisory_html(fixed)))

    assert (found.affected, found.fixed) == ("From 4.8.0 before 4.14.2.", fixed)
    assert (found.severity, found.date, found.mitigation) == ("HIGH", "2026-10-07", "Upgrade.")
    assert found.summary == "Camel-Mail: headers escape"


def test_other_pages_lose_their_asides():
    page = read_page("manual/a.html", advisory_html("4.14.2"))
    assert not any("4.14.2" in section.text for section in page.sections)
