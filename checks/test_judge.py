"""The judge tells right from wrong, and the generator and scorer can be trusted."""

import socket
from collections import Counter
from itertools import islice

import pytest

from checks.judge import driver
from checks.judge.driver import Verdict, judge_files
from checks.judge.generator.catalog import catalog_of
from checks.judge.generator.variant import variant
from checks.judge.generator.variants import variants
from checks.judge.rounds import Judged
from checks.judge.score import Outcome, ReportedFinding, outcome_of


def route(start, step, name="route.camel.xml"):
    return {name: f'<route><from uri="{start}"/>{step}</route>'}


PHASES = [
    ("", route("timer:a?period=5s", '<to uri="kafka:a?brokers=localhost:1"/>')),
    ("", {"a.yaml": "- from:\n    uri: direct:a\n    steps:\n      - log: hi\n"}),
    ("", route("direct:a", '<poll uri="http://localhost/feed"/>')),
    ("message", route("direct:a", '<poll uri="exec:never-run"/>')),
    ("properties", {"application.properties": "camel.component.seda.size=1"}),
    ("load", route("direct:a", '<too uri="log:a"/>')),
    ("start", route("timer:a?perid=5s", '<to uri="log:a"/>')),
    ("start", route("direct:a", '<to uri="rss:http://localhost/feed"/>')),
    ("message", route("direct:a", '<toD uri="log:${body}?levl=INFO"/>')),
    ("message", route("direct:a", '<log message="${exchangePropery.id}"/>')),
]


def test_a_rejection_names_its_phase():
    verdicts = judge_files([files for _, files in PHASES], trace=True, model=True)

    assert [verdict.phase for verdict in verdicts] == [phase for phase, _ in PHASES]
    assert [verdict.accepted for verdict in verdicts] == [not phase for phase, _ in PHASES]
    assert '<log message="hi"' in verdicts[1].model
    assert "perid" in verdicts[6].causes[-1]
    assert "perid" in verdicts[6].catalog_errors[0]
    assert "\tat org.apache.camel" in verdicts[6].trace


def test_nothing_is_reached_even_without_a_network_namespace(tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "_without_network", tuple)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"127.0.0.1:{server.getsockname()[1]}"
        projects = [
            route(f"kafka:a?brokers={address}", f'<to uri="netty:tcp://{address}"/>'),
            route(f"ftp://{address}/a?initialDelay=0", '<to uri="log:a"/>'),
            route("timer:a?delay=0", f'<to uri="exec:mkdir?args={tmp_path}/ran"/>'),
            route(f"file:{tmp_path}/made", '<to uri="log:a"/>'),
        ]
        assert all(verdict.accepted for verdict in judge_files(projects * 3))

        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("version", driver.VERSIONS)
def test_variants_are_seeded_and_cover_the_components(version):
    real = {"a": {"a.yaml": PHASES[1][1]["a.yaml"]}}
    first, again, other = (
        list(islice(variants(seed, catalog_of(version), real), count))
        for seed, count in [(1, 1000), (1, 20), (2, 20)]
    )

    assert first[:20] == again != other
    assert len({one.subject for one in first if one.kind.startswith("endpoint/")}) >= 25
    assert min(Counter(one.file.rpartition(".")[2] for one in first).values()) > 50


@pytest.mark.parametrize(
    ("cause", "level", "line", "outcome"),
    [
        (None, "warning", 2, Outcome.PASSED),
        (None, "error", 1, Outcome.FALSE_ERROR),
        ("Unknown parameters", "error", 2, Outcome.CAUGHT),
        ("Unknown parameters", "error", 1, Outcome.WRONG_LINE),
        ("Unknown parameters", "warning", 2, Outcome.MISSED),
        ("NoSuchBeanException", "warning", 2, Outcome.WARNED),
        ("NoSuchBeanException", "unverified", 2, Outcome.UNWARNED),
    ],
)
def test_only_an_error_at_the_changed_line_is_a_catch(cause, level, line, outcome):
    changed = variant("endpoint/name-typo", "log", True, {"a": "1\n2\n3"}, {"a": "1\nx\n3"})
    verdict = Verdict(not cause, causes=(cause,) if cause else ())
    findings = [ReportedFinding("rule", level, "0/a", line, "message")]

    assert outcome_of(Judged(changed, verdict), findings, "4.22.3") is outcome
