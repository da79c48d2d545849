"""An upgrade keeps every other byte, writes all files or none, and shows no secret."""

import json
import subprocess

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from kit.errors import UsageError
from kit.features.upgrade.rewriting import yaml_entries
from kit.features.upgrade.rewriting.edits import edited
from kit.sources.source import Source
from kit.sources.text import Text
from kit.workspace import rewriting
from tests.features.upgrade.test_report import pom, route

NAME = "src/main/resources/camel/a.yaml"
CSV = route("marshal: {csv: {header: é, formatName: EXCEL}}")
FILES = {"pom.xml": pom("4.14.9", "core", "csv", "kafka"), NAME: CSV}


def test_a_file_as_users_save_it(fix):
    text = "\ufeff" + route(
        "to:\n          uri: kafka:é\n          parameters:\n            brokers: a",
        "marshal: {csv: {formatName: EXCEL}}",
    ).replace("\n", "\r\n")
    latin = pom("4.14.9", "core", "csv", "kafka", more="<!-- \udce9 -->")
    files = {NAME: text.encode(), "pom.xml": latin.encode(errors="surrogateescape")}

    pinned = text.replace("brokers: a", "brokers: a\r\n            lingerMs: 0")
    assert fix(files, None, keeps_defaults=True) == {
        NAME: pinned.replace("formatName", "format"),
        "pom.xml": latin.replace("4.14.9", "4.22.3"),
    }


def test_a_read_only_file_stops_all_changes(write, kit):
    folder = write(FILES)
    (folder / "pom.xml").chmod(0o444)
    result = kit("upgrade", "--to", "4.22.3", "--fix")
    assert (result.returncode, (folder / NAME).read_text(encoding="utf-8")) == (2, CSV)
    assert "read-only" in result.stderr


def test_a_write_that_fails_takes_back_the_earlier_ones(fix, tmp_path, monkeypatch):
    def copy_owner(original, copy):
        if original.name == "pom.xml":
            assert "formatName" not in (tmp_path / NAME).read_text(encoding="utf-8")
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(rewriting, "_copy_owner", copy_owner)
    with pytest.raises(UsageError, match="No space left"):
        fix(FILES, None)
    assert {name: (tmp_path / name).read_text(encoding="utf-8") for name in FILES} == FILES


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (CSV, "--fix sets the version and fixes 1 finding. --diff"),
        (route("to: kafka:a"), "--fix sets the version. With --keep-defaults, it pins 1 default."),
    ],
)
def test_a_report_says_what_fix_would_do(write, kit, text, hint):
    write({**FILES, NAME: text})
    assert hint in kit("upgrade", "--to", "4.22.3").stdout


def test_git_applies_the_diff(write, kit, tmp_path):
    saga = route("saga:\n          completion:\n            uri: direct:a", "to: kafka:a")
    folder = write({**FILES, NAME: CSV + saga.replace("direct:a", "direct:b", 1)})
    diff = kit("upgrade", "--to", "4.22.3", "--diff", "--keep-defaults").stdout
    subprocess.run(["git", "apply", "--unidiff-zero"], input=diff.encode(), cwd=folder, check=True)

    again = kit("upgrade", "--to", "4.22.3", "--from", "4.14.9", "--diff", "--keep-defaults")
    assert "completion: direct:a" in (folder / NAME).read_text(encoding="utf-8")
    assert (again.returncode, again.stdout) == (0, "")


def test_no_output_has_a_secret(fix):
    result = fix({"a.camel.yaml": route("to: smtp://host?password=hunter2")})
    assert "password=hunter2&useHeaderRecipients=true" in result["a.camel.yaml"]
    assert "useHeaderRecipients" in result.diff
    assert "hunter2" not in result.diff + repr(result.plan.report)


def test_what_is_left_has_its_new_line_and_fails_the_run(write, kit):
    steps = route("saga:\n          completion:\n            uri: direct:a", "to: stomp:a")
    write({"a.camel.yaml": steps})
    result = kit("upgrade", "--from", "4.14.9", "--to", "4.22.3", "--fix", "--format", "json")
    report = json.loads(result.stdout)

    assert (result.returncode, report["changedFiles"]) == (1, ["a.camel.yaml"])
    assert [(it["rule"], it["line"]) for it in report["fixed"]] == [("changed-syntax", 5)]
    assert [(it["rule"], it["line"]) for it in report["findings"]] == [("removed-component", 6)]


def test_an_error_that_was_there_before_is_not_listed(fix):
    assert fix({"a.camel.yaml": CSV + route("to: log:a?levle=INFO", start="direct:b")}).left == []


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["--from", "4.14.9", "--to", "4.22.3", "--fix", "--diff"], 2),
        (["--from", "4.14.9", "--to", "4.22.3", "--keep-defaults"], 2),
        (["--to", "4.22.3", "--fix"], 2),
        (["--from", "4.14.9", "--to", "4.99.0", "--fix"], 3),
    ],
)
def test_a_run_that_is_refused_changes_nothing(write, kit, arguments, code):
    folder = write({"a.camel.yaml": CSV})
    assert kit("upgrade", *arguments).returncode == code
    assert (folder / "a.camel.yaml").read_text(encoding="utf-8") == CSV


KEYS = st.sampled_from("abcdef")
VALUES = st.recursive(
    st.sampled_from(["x", "two words", "a\nb\n", "", "a: b"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.dictionaries(KEYS, VALUES, min_size=1, max_size=3), st.sampled_from([True, False, None]))
def test_an_entry_of_any_map_is_added_and_removed(entries, is_flow):

    text = yaml.safe_dump([{"top": entries}, "end"], default_flow_style=is_flow)
    source = Source.of("a.yaml", text)
    key = yaml.compose(text).value[0].value[0][0].start_mark
    top = yaml_entries.entry_at(Text("top", source, key.line + 1, key.column + 1, key.line + 1))

    def after(edits):
        return yaml.safe_load(edited(source, edits))

    assert after(yaml_entries.added_below(top, "z: y")) == [{"top": {**entries, "z": "y"}}, "end"]
    for entry in top.children():
        rest = {name: value for name, value in entries.items() if name != entry.key.value}
        assert after(yaml_entries.removed(entry)) == [{"top": rest}, "end"]
