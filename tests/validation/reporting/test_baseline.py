import json
import subprocess
import sys
from pathlib import Path

import pytest

from kit.validation import redaction
from tests.links import link
from tests.marked_projects import report_of, steps

BASELINE = ".camel-kit/baseline.json"
BOUND = {".git/HEAD": "", ".camel-kit/config.properties": "project.camelVersion=4.22.3\n"}
MISSPELT = steps("- to: kafka:orders?broker=localhost")
SECRET = "madeup" + "7x9"
LONG = "&".join(f"additionalProperties.p{number}=v" for number in range(30))

# `kit validate --write-baseline` of commit 98807cd wrote VERSION_1 for exactly these files.
VERSION_1 = Path(__file__).with_name("baseline-version-1.json")
OLD_RULES = {entry["rule"] for entry in json.loads(VERSION_1.read_bytes())["findings"]}
OLD_PROJECT = {
    **BOUND,
    "a.camel.yaml": steps(
        "- to: kafka:orders?broker=localhost",
        "- to: kafka:orders?broker=localhost",
        f"- to: ftp://h/d?binry=true&password={SECRET}",
        f"- to: ftp://me:{SECRET}@h/d?account={SECRET}&binry=true",
        f"- to: ftp://h/d?password=a&{SECRET}",
        f"- to: https://h.test/hooks/{SECRET}?key={SECRET}&lazyStartProducr=true",
        f"- to: exec:curl?args=-u bob:{SECRET} h&timout=1",
        f"- to: kafka:t?broker=h&{LONG}",
        f"- to: kafka:t?{LONG}&grupId=a&sslKeyPassword={SECRET}&{LONG}",
        f"- to: kafka:t?{LONG}&clentId=a",
        "- toD: ${header.where}",
        "- to:\t 'log:café?levl=INFO'   # and so on...",
    ),
    "sub/b.camel.xml": f"""
        <route><from uri="sftp://{SECRET}@h/in?password={SECRET}&amp;delet=true"/>
          <to uri="https://h.test/x?code={SECRET}&amp;lazyStartProducr=true"/>
        </route>""",
    "sub/R.java": f"""
        import org.apache.camel.builder.RouteBuilder;
        class R extends RouteBuilder {{ public void configure() {{
          from("ftp:h?password=" + "{SECRET}" + "&binry=true").to("log:b?shoAll=true");
        }} }}""",
    "sub/S.java": f"""
        import org.apache.camel.builder.RouteBuilder;
        class S extends RouteBuilder {{ public void configure() {{ from("timer:a")
          .to("ftp://me:{SECRET}@h?password={SECRET}&binry=true")
          .toF("ftp:h?password=%s", "{SECRET}")
          .to("log:b?levl=INFO").to("log:c");
        }} }}""",
    "application.properties": f"camel.component.kafka.sslKeyPasword = {SECRET}\n",
}


@pytest.fixture
def old_project(write):
    return write({**OLD_PROJECT, BASELINE: VERSION_1.read_bytes()})


def subjects_in(folder, rules=OLD_RULES):
    """A rule that was added later may have new findings, which no baseline knows."""
    return [finding.subject for finding in report_of(folder).findings if finding.rule in rules]


def test_version_1_excuses_what_it_did(old_project):
    assert subjects_in(old_project) == []
    assert report_of(old_project).summary.suppressed > 20


@pytest.mark.parametrize(
    ("old", "new", "reported"),
    [
        (f"binry=true&password={SECRET}", "binry=true&password=rotated99", []),
        (f"binry=true&password={SECRET}", "binry=true&password={{env:P}}", ["binry"]),
        (f"binry=true&password={SECRET}", "binry=true&password=changeme&fileName=a", ["binry"]),
        (f"hooks/{SECRET}?", "hooks/other5x5?", ["lazyStartProducr"]),
        ("'log:café", "'log:tea", ["levl"]),
        ("clentId=a", "clentId=a&lingrMs=1", ["clentId", "lingrMs"]),
        ("- toD", "- to: kafka:orders?broker=localhost\n      - toD", ["broker"]),
    ],
)
def test_version_1_excuses_no_more_than_it_did(old_project, write, old, new, reported):
    write({"a.camel.yaml": OLD_PROJECT["a.camel.yaml"].replace(old, new)})
    assert subjects_in(old_project, {"unknown-option"}) == reported


@pytest.mark.parametrize("path", [".", "sub", "a.camel.yaml", "application.properties"])
def test_rewriting_version_1_keeps_every_entry_and_no_text(old_project, kit, path):
    assert kit("validate", "--write-baseline", path).returncode == 0

    stored = json.loads((old_project / BASELINE).read_bytes())
    assert stored["version"] == 2
    assert {key for entry in stored["findings"] for key in entry} == {
        *("file", "rule", "subjectHash", "lineHash")
    }
    assert subjects_in(old_project) == []


def test_a_baseline_says_nothing_about_a_secret(write, kit):
    stored = set()
    for secret in (SECRET, "a1-much-" + "longer-0ne"):
        route = steps(f"- to: ftp://me:{secret}@h/d?binry=true&password={secret}")
        folder = write({**BOUND, "a.yaml": route})
        kit("validate", "--write-baseline")
        stored.add((folder / BASELINE).read_text())
    assert len(stored) == 1


def test_a_baseline_survives_a_masker_that_masks_more(write, kit, monkeypatch):
    folder = write({**BOUND, "a.yaml": steps(f"- to: ftp://h/orders?password={SECRET}&binry=1")})
    kit("validate", "--write-baseline")

    monkeypatch.setattr(redaction, "spans_in_line", lambda *_: [(10, 30)])
    assert subjects_in(folder) == []


@pytest.mark.parametrize("arguments", [(), ("--write-baseline",), ("--write-baseline", "a.yaml")])
def test_a_newer_format_is_refused_and_left(write, kit, arguments):
    newer = '{"version": 3, "findings": {"a.yaml": "ticket 7"}}'
    folder = write({**BOUND, "a.yaml": MISSPELT, BASELINE: newer})

    result = kit("validate", *arguments)
    assert (result.returncode, "version 3" in result.stderr) == (2, True)
    assert (folder / BASELINE).read_text() == newer


def test_concurrent_writers_lose_nothing(write):
    names = [f"{number}.yaml" for number in range(4)]
    folder = write({**BOUND, **dict.fromkeys(names, MISSPELT)})

    command = [sys.executable, "-m", "kit", "validate", "--write-baseline"]
    runs = [subprocess.Popen([*command, name], cwd=folder) for name in names]
    assert [run.wait() for run in runs] == [0] * len(names)

    entries = json.loads((folder / BASELINE).read_bytes())["findings"]
    assert [entry["file"] for entry in entries] == names
    kept = sorted(path.name for path in (folder / ".camel-kit").iterdir())
    assert kept == ["baseline.json", "config.properties"]


def test_a_link_out_of_the_repository_is_not_followed(write, kit):
    top = write({f"repo/{name}": text for name, text in {**BOUND, "a.yaml": MISSPELT}.items()})
    repository, outside = top / "repo", top / "outside" / "known.json"
    link(repository / BASELINE, outside)

    assert kit("validate", "--write-baseline", cwd=repository).returncode == 2
    assert kit("validate", "--write-baseline", "repo", cwd=top).returncode == 2
    assert not outside.parent.exists()

    # A path that the user names is the user's own choice.
    assert (
        kit("validate", "--write-baseline", "--baseline", outside, cwd=repository).returncode == 0
    )
    assert kit("validate", "--baseline", outside, cwd=repository).returncode == 0

    assert kit("validate", cwd=repository).returncode == 1
    assert kit("validate", "--baseline", BASELINE, cwd=repository).returncode == 2


@pytest.mark.parametrize(
    ("start", "path"), [("a/src/main", "."), ("b", "../a"), (".", "a"), ("..", "repo/a")]
)
def test_later_runs_read_a_baseline_written_from_any_folder(write, kit, start, path):
    files = {**BOUND, "a/src/main/r.yaml": MISSPELT, "b/notes.txt": ""}
    folder = write({f"repo/{name}": text for name, text in files.items()}) / "repo"

    assert kit("validate", "--write-baseline", path, cwd=folder / start).returncode == 0
    assert kit("validate", cwd=folder).returncode == 0


def test_an_applications_own_baseline_is_rewritten_from_above(write, kit):
    own = {f"a/{BASELINE}": '{"findings": []}'}
    write({**BOUND, **own, "a/r.yaml": MISSPELT, "b/r.yaml": MISSPELT})

    assert kit("validate", "--write-baseline").returncode == 0
    assert kit("validate").returncode == 0
