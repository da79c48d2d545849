"""Levels in the config, names of rules that don't exist, and entries that a baseline outlived."""

import json

import pytest

from tests.marked_projects import assert_marked, report_of, steps

CONFIG = ".camel-kit/config.properties"
BOUND = "project.camelVersion=4.22.3\n"
BASELINE = ".camel-kit/baseline.json"
GOOD, BAD = steps("- to: log:a"), steps("- to: log:a?nonsense=1")


def found(folder, *paths):
    findings = report_of(folder, paths=paths or (".",)).findings
    return [(each.file, each.level.value, each.rule) for each in findings]


@pytest.mark.parametrize(
    ("step", "rule", "level", "exit_code"),
    [
        ("- to: log:a?nonsense=1", "unknown-option", "warning", 0),
        ("- to: log:a?nonsense=1", "unknown-option", "unverified", 0),
        ("- to: seda:nobody", "no-consumer", "ERROR ", 1),
        ("- to: '{{env:TARGET}}'", "unverified-endpoint", "error", 1),
    ],
)
def test_the_config_sets_a_level(step, rule, level, exit_code, write, kit):
    write({"a.camel.yaml": steps(step), CONFIG: f"{BOUND}validate.level.{rule} = {level}\n"})
    done = kit("validate", "--format", "json")
    [finding] = json.loads(done.stdout)["findings"]
    assert (finding["rule"], finding["level"]) == (rule, level.strip().lower())
    assert done.returncode == exit_code


def test_what_a_rule_could_not_decide_stays_unverified(write):
    folder = write(
        {
            "a.camel.yaml": steps("- process: {ref: auditor}"),
            "application.properties": "forage.model = a\n",
            CONFIG: "validate.level.undefined-bean = error\n",
        }
    )
    assert found(folder) == [("a.camel.yaml", "unverified", "undefined-bean")]


def test_a_bad_level_is_bad_usage(write, kit):
    write({"a.camel.yaml": GOOD, CONFIG: BOUND + "validate.level.no-consumer = off\n"})
    done = kit("validate", "a.camel.yaml")
    assert done.returncode == 2
    assert "config.properties:2: validate.level.no-consumer: the level must be" in done.stderr


def test_a_level_does_not_outdate_the_baseline(write, kit):
    folder = write({"a.camel.yaml": BAD, CONFIG: BOUND})
    kit("validate", "--write-baseline")
    write({CONFIG: BOUND + "validate.level.unknown-option = unverified\n"})
    assert found(folder) == []


def test_names_of_rules_are_checked(write):
    config = """
        # warning: unknown-rule
        validate.ignore = deprecated-option, deprecated-optoin, changed-default
        validate.ignore.plain-text-secret = local/
        # warning: unknown-rule
        validate.ignore.secrets = local/
        # warning: unknown-rule
        validate.level.no-consumers = error
        # warning: unknown-rule
        validate.levels.no-consumer = error
    """
    route = steps(
        "# warning: unknown-rule",
        "- to: log:a  # kit: ignore[no-consumer,  unknown-optoin ]",
        "- to: log:b  # kit: ignore[*, removed-option, stale-baseline]",
        "- to: log:c  # kit: ignore",
    )
    findings = assert_marked(write({"a.camel.yaml": route, CONFIG: config}))
    assert [(each.subject, each.column, each.suggestion) for each in findings[::4]] == [
        ("deprecated-optoin", 38, "deprecated-option"),
        ("unknown-optoin", 48, "unknown-option"),
    ]


@pytest.fixture
def recorded(write, kit):
    names = ("a.camel.yaml", "b.camel.yaml", "other/c.camel.yaml")
    folder = write({**dict.fromkeys(names, BAD), "other/application.properties": "", CONFIG: BOUND})
    kit("validate", "--write-baseline")
    assert found(folder) == []
    return folder


def test_a_repaired_finding_leaves_a_stale_entry(recorded, write, kit):
    write({"a.camel.yaml": GOOD})
    stale = [("a.camel.yaml", "warning", "stale-baseline")]
    assert found(recorded) == found(recorded, "a.camel.yaml") == stale
    assert found(recorded, "b.camel.yaml") == found(recorded, "other") == []
    assert kit("validate").returncode == 0

    kit("validate", "--write-baseline")
    assert found(recorded) == []


def test_a_deleted_file_is_reported_once_in_the_baseline(recorded):
    (recorded / "a.camel.yaml").unlink()
    stale = [(BASELINE, "warning", "stale-baseline")]
    assert found(recorded) == found(recorded, BASELINE) == found(recorded, ".camel-kit") == stale
    assert found(recorded, "b.camel.yaml") == []


@pytest.mark.parametrize(
    "change",
    [
        {"a.camel.yaml": steps("- to: log:edited?nonsense=1")},
        {"a.camel.yaml": BAD + "  - ]"},
        {"a.camel.yaml": GOOD, CONFIG: BOUND + "validate.ignore = stale-baseline\n"},
    ],
    ids=["edited", "unreadable", "switched off"],
)
def test_an_entry_is_not_called_stale(change, recorded, write):
    write(change)
    assert "stale-baseline" not in [rule for *_, rule in found(recorded)]


def test_an_entry_for_an_unverified_finding_is_never_stale(write, kit):
    folder = write({"a.camel.yaml": steps("- to: '{{env:TARGET}}'"), CONFIG: BOUND})
    assert "recorded 1 finding" in kit("validate", "--write-baseline").stderr
    write({"a.camel.yaml": GOOD})
    assert found(folder) == []
